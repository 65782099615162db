/* Pereira, Alves, da Silva, Azevedo, Albertini and Margi, "Performance Evaluation of Cryptographic Algorithms over IoT
 * Platforms and Operating Systems", Security and Communication Networks, 2017. Its text holds the Edison's init and
 * final tables and the TelosB's; the Edison's other values are only in its plots. */
#include <math.h>
#include <string.h>

#include "output/table.h"
#include "paper/papers.h"
#include "timing/results.h"

#define MAX_SERIES 4
#define AEAD_SIZES 12, 108, 24

/* N, the operations in a run for time and for energy (section 4.4). */
static const struct loop_counts {
	size_t time, energy;
} cipher_n = { 200000, 250000 }, hash_n = { 200000, 80000 }, mac_n = { 100000, 500000 }, aead_n = { 30000, 40000 };

struct series {
	const char *alg;
	size_t first, last, step;
	double edison_us, edison_joules; /* the joules are for N operations */
	double telosb_ms[5]; /* at each size in turn */
};

/* clang-format off */
static const struct figure_spec {
	const char *id, *title;
	enum op op;
	bool with_ad; /* a header as long as the message */
	const struct loop_counts *n;
	struct series series[MAX_SERIES];
} figures[] = {
	{ "cipher-init", "Tables 14 and 15: cipher init", OP_INIT, false, &cipher_n, {
		{ "aes128", 16, 16, 1, 7.33, 0.49, { 0 } },
		{ "curupira2", 12, 12, 1, 13.90, 1.12, { 0 } },
		{ "trivium", 16, 16, 1, 11.32, 0.89, { 0 } },
		{ "grain-v1", 16, 16, 1, 8.58, 0.62, { 0 } } } },
	{ "cipher-encrypt", "Figure 10: encryption", OP_FORWARD, false, &cipher_n, {
		{ "aes128", 16, 112, 16, 0, 0, { 0 } },
		{ "curupira2", 12, 108, 24, 0, 0, { 0 } },
		{ "trivium", 16, 112, 16, 0, 0, { 0 } },
		{ "grain-v1", 16, 112, 16, 0, 0, { 0 } } } },
	{ "cipher-decrypt", "decryption", OP_BACKWARD, false, &cipher_n, {
		{ "aes128", 16, 112, 48, 0, 0, { 0 } },
		{ "curupira2", 12, 108, 48, 0, 0, { 0 } },
		{ "trivium", 16, 112, 48, 0, 0, { 0 } },
		{ "grain-v1", 16, 112, 48, 0, 0, { 0 } } } },
	{ "mode-init", "Table 3: CBC and CTR init", OP_INIT, false, &cipher_n, {
		{ "cbc-aes128", 16, 16, 1, 0, 0, { 1.28 } },
		{ "ctr-aes128", 16, 16, 1, 0, 0, { 0.47 } } } },
	{ "mode-encrypt", "Table 3: CBC and CTR encryption", OP_FORWARD, false, &cipher_n, {
		{ "cbc-aes128", 16, 16, 1, 0, 0, { 2.69 } },
		{ "ctr-aes128", 16, 16, 1, 0, 0, { 0.91 } } } },
	{ "mode-decrypt", "Table 3: CBC and CTR decryption", OP_BACKWARD, false, &cipher_n, {
		{ "cbc-aes128", 16, 16, 1, 0, 0, { 2.82 } },
		{ "ctr-aes128", 16, 16, 1, 0, 0, { 0.91 } } } },
	{ "hash-init", "Tables 4, 16 and 17: hash init", OP_INIT, false, &hash_n, {
		{ "blake2s", 128, 128, 1, 5.95, 0.12, { 0.96 } },
		{ "keccak256", 128, 128, 1, 27.23, 0.79, { 6.96 } } } },
	{ "hash-update", "Table 5 and Figure 11: hash update", OP_UPDATE, false, &hash_n, {
		{ "blake2s", 32, 128, 32, 0, 0, { 3.03, 6.00, 8.98, 11.94 } },
		{ "keccak256", 32, 128, 32, 0, 0, { 72.8, 149.5, 226.1, 303.0 } } } },
	{ "hash-final", "Tables 7, 18 and 19: hash final", OP_FINAL, false, &hash_n, {
		{ "blake2s", 128, 128, 1, 24.09, 0.59, { 6.27 } },
		{ "keccak256", 128, 128, 1, 2.13, 0.01, { 4.1 } } } },
	{ "mac-init", "Tables 8, 20 and 21: MAC init", OP_INIT, false, &mac_n, {
		{ "marvin-curupira2", 108, 108, 1, 62.84, 11.32, { 5.62 } },
		{ "hmac-sha256", 128, 128, 1, 32.90, 5.82, { 28.95 } } } },
	{ "mac-update", "Table 9 and Figure 12: MAC update", OP_UPDATE, false, &mac_n, {
		{ "marvin-curupira2", 12, 108, 24, 0, 0, { 1.68, 4.88, 8.08, 11.28, 14.50 } },
		{ "hmac-sha256", 64, 128, 64, 0, 0, { 0, 28.37 } } } },
	{ "mac-final", "Tables 10, 22 and 23: MAC final", OP_FINAL, false, &mac_n, {
		{ "marvin-curupira2", 108, 108, 1, 80.26, 14.77, { 7.04 } },
		{ "hmac-sha256", 128, 128, 1, 39.15, 7.06, { 35.43 } } } },
	{ "aead-init", "Tables 11, 24 and 25: AEAD init", OP_INIT, false, &aead_n, {
		{ "eax-curupira2", 108, 108, 1, 33.25, 0.46, { 7.67 } },
		{ "ocb-curupira2", 108, 108, 1, 20.98, 0.28, { 4.88 } },
		{ "lettersoup-curupira2", 108, 108, 1, 20.30, 0.27, { 3.04 } },
		{ "ketje-sr-v1", 108, 108, 1, 70.98, 1.01, { 18.4 } } } },
	{ "aead-seal", "Table 12: AEAD encryption, no header", OP_FORWARD, false, &aead_n, {
		{ "eax-curupira2", AEAD_SIZES, 0, 0, { 7.85, 15.43, 23.00, 30.80, 38.18 } },
		{ "ocb-curupira2", AEAD_SIZES, 0, 0, { 6.58, 11.10, 15.60, 20.12, 24.65 } },
		{ "lettersoup-curupira2", AEAD_SIZES, 0, 0, { 4.94, 8.66, 12.38, 16.08, 19.78 } },
		{ "ketje-sr-v1", AEAD_SIZES, 0, 0, { 93.2, 167.6, 242.4, 316.6, 391.2 } } } },
	{ "aead-seal-ad", "Table 13 and Figure 13: AEAD encryption, header as long as the message",
	  OP_FORWARD, true, &aead_n, {
		{ "eax-curupira2", AEAD_SIZES, 0, 0, { 9.86, 21.33, 32.8, 44.2, 55.7 } },
		{ "ocb-curupira2", AEAD_SIZES, 0, 0, { 8.76, 17.50, 26.24, 34.98, 43.68 } },
		{ "lettersoup-curupira2", AEAD_SIZES, 0, 0, { 4.96, 10.30, 14.86, 19.40, 23.96 } },
		{ "ketje-sr-v1", AEAD_SIZES, 0, 0, { 118.4, 267.4, 416.0, 566.0, 714.8 } } } },
	{ "aead-open-ad", "AEAD decryption, header as long as the message", OP_BACKWARD, true, &aead_n, {
		{ "eax-curupira2", 12, 108, 48, 0, 0, { 0 } },
		{ "ocb-curupira2", 12, 108, 48, 0, 0, { 0 } },
		{ "lettersoup-curupira2", 12, 108, 48, 0, 0, { 0 } },
		{ "ketje-sr-v1", 12, 108, 48, 0, 0, { 0 } } } },
};
/* clang-format on */

/* Section 7's advice for the Edison. The sizes are ours, and whole blocks of each cipher that competes. */
static const struct contest {
	const char *question, *published;
	size_t size, ad_len;
	const struct loop_counts *n;
	const char *algs[MAX_SERIES];
} contests[] = {
	{ "cipher, 32 bytes", "aes128", 32, 0, &cipher_n, { "aes128", "trivium", "grain-v1" } },
	{ "cipher, 96 bytes", "trivium", 96, 0, &cipher_n, { "aes128", "curupira2", "trivium", "grain-v1" } },
	{ "hash, 64 bytes", "blake2s", 64, 0, &hash_n, { "blake2s", "keccak256" } },
	{ "MAC, 60 bytes", "hmac-sha256", 60, 0, &mac_n, { "marvin-curupira2", "hmac-sha256" } },
	{ "AEAD, 60 bytes",
	  "ocb-curupira2",
	  60,
	  0,
	  &aead_n,
	  { "eax-curupira2", "ocb-curupira2", "lettersoup-curupira2", "ketje-sr-v1" } },
	{ "AEAD, 60 bytes and header",
	  "lettersoup-curupira2",
	  60,
	  60,
	  &aead_n,
	  { "eax-curupira2", "ocb-curupira2", "lettersoup-curupira2", "ketje-sr-v1" } },
};

static const char *const departures[] = {
	"The code is this library's, in constant time where it can be. The paper timed each algorithm's "
	"reference code, built by GCC 5.1, on a 500 MHz Edison.",
	"The five runs of all operations take turns, after a warm-up. Nothing stops other programs; a run that they "
	"disturb is flagged.",
	"Each packet has its own nonce or IV. Setting it up counts as encryption, not init, which moves the start-up "
	"rounds of Trivium, Grain and Ketje from the one to the other.",
	"Trivium has its standard 80-bit key and IV, not the 112 and 96 bits that the paper states. Grain is taken "
	"to be Grain v1.",
	"EAX and OCB3 over Curupira-2 are the usual forms of those modes for 96-bit blocks. The paper's code could "
	"not be compared, and its OCB may be an older version.",
	"A MAC's init is key setup and the start of a message. Update feeds one long message, so it is the average "
	"cost of that many bytes. Final follows an untimed init and update, and includes the last block, which the "
	"paper's Keccak times are too short to include.",
	"Energy is for one operation and includes idle power, as the paper's does; its joules are divided by its N. "
	"Ours comes from a sensor or a power profile, not a multimeter, and runs for a sensor last a set time, not "
	"N loops.",
	"The Edison's encryption and update times were published only as plots, so none is shown.",
};

/* The paper's key lengths, where an algorithm has several. */
static size_t key_len_of(const char *alg)
{
	return strstr(alg, "curupira") ? 12 : strstr(alg, "hmac") ? 16 : 0;
}

static double published(double value)
{
	return value > 0 ? value : NAN;
}

static void add_point(json_t *table, const struct source *source, const struct figure_spec *spec,
		      const struct series *series, size_t index)
{
	size_t size = series->first + index * series->step;
	const json_t *result =
		source_get(source, (struct ask){ series->alg, spec->op, size, spec->with_ad ? size : 0,
						 .key_len = key_len_of(series->alg), .loops = spec->n->time });

	if (!result)
		return;
	json_t *row =
		table_add(table, json_pack("{ss si sO* sO* sO*}", "alg", series->alg, "size", (int)size, "loops",
					   json_object_get(result, "loops"), "flags", json_object_get(result, "flags"),
					   "energy_source", json_object_get(result, "energy_source")));
	double us = number_field(result, "mean_ns") / 1e3;

	set_number(row, "us", us);
	set_number(row, "ci95_us", number_field(result, "ci95_ns") / 1e3);
	set_number(row, "uj", number_field(result, "total_uj"));
	set_number(row, "edison_us", published(series->edison_us));
	set_number(row, "edison_uj", 1e6 * published(series->edison_joules) / (double)spec->n->energy);
	if (index < COUNT_OF(series->telosb_ms))
		set_number(row, "telosb_ms", published(series->telosb_ms[index]));
}

static void add_figure(json_t *tables, const struct source *source, const struct figure_spec *spec)
{
	static const struct column columns[] = {
		{ "alg", "algorithm" },	      { "size", "size" },     { "loops", "N" },
		{ "us", "here µs" },	      { "ci95_us", "± 95%" }, { "edison_us", "Edison µs" },
		{ "telosb_ms", "TelosB ms" }, { "uj", "here µJ" },    { "energy_source", "µJ from" },
		{ "edison_uj", "Edison µJ" }, { "flags", "flags" },   { 0 },
	};
	json_t *table = table_new(tables, spec->id, columns, PEREIRA ", %s", spec->title);

	for (const struct series *series = spec->series; series < spec->series + MAX_SERIES && series->alg; series++)
		for (size_t i = 0; series->first + i * series->step <= series->last; i++)
			add_point(table, source, spec, series, i);
	if (strstr(spec->title, "Figure"))
		table_plot(table, "us", "µs");
}

static void add_contest(json_t *table, const struct source *source, const struct contest *contest)
{
	const char *best = NULL;
	double best_ns = INFINITY, published_ns = NAN;
	bool complete = true;

	for (const char *const *alg = contest->algs; alg < contest->algs + MAX_SERIES && *alg; alg++) {
		double ns = source_ns(source, (struct ask){ *alg, OP_FORWARD, contest->size, contest->ad_len,
							    .key_len = key_len_of(*alg), .loops = contest->n->time });

		complete &= !isnan(ns);
		best = ns < best_ns ? *alg : best;
		best_ns = fmin(ns, best_ns);
		published_ns = strcmp(*alg, contest->published) == 0 ? ns : published_ns;
	}
	if (complete)
		set_number(table_add(table, json_pack("{ss ss ss}", "question", contest->question, "published",
						      contest->published, "fastest", best)),
			   "ratio", published_ns / best_ns);
}

void pereira_tables(json_t *tables, const struct source *source)
{
	static const struct column columns[] = {
		{ "question", "for" },
		{ "published", "the paper's choice" },
		{ "fastest", "fastest here" },
		{ "ratio", "its choice / fastest" },
		{ 0 },
	};

	for (size_t i = 0; i < COUNT_OF(figures); i++)
		add_figure(tables, source, &figures[i]);

	json_t *table = table_new(tables, "advice", columns, PEREIRA ", section 7: which is fastest");

	for (size_t i = 0; i < COUNT_OF(contests); i++)
		add_contest(table, source, &contests[i]);
	for (size_t i = 0; i < COUNT_OF(departures); i++)
		table_note(table, "Departure: %s", departures[i]);
}

json_t *pereira_telosb_results(void)
{
	json_t *results = must_have(json_array());

	for (const struct figure_spec *spec = figures; spec < figures + COUNT_OF(figures); spec++) {
		for (size_t i = 0; spec->n == &aead_n && spec->op == OP_FORWARD && i < MAX_SERIES; i++) {
			const struct series *series = &spec->series[i];

			for (size_t at = 0; at < COUNT_OF(series->telosb_ms); at++) {
				int size = (int)(series->first + at * series->step);

				json_array_append_new(results,
						      json_pack("{ss ss si si sf}", "alg", series->alg, "op", "seal",
								"size", size, "ad", spec->with_ad ? size : 0, "ns",
								1e6 * series->telosb_ms[at]));
			}
		}
	}
	return results;
}
