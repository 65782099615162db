#include "report/advice.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "output/table.h"
#include "timing/impl.h"
#include "timing/results.h"

#define CLOSE_RATIO 1.05
#define CURVE_FIRST 12
#define CURVE_LAST 108
#define CURVE_STEP 24
#define GCM_LEAST_TAG_LEN 12 /* for general use: NIST SP 800-38D, section 5.2.1.2 */
#define LINK_LAYER_ALG "ccm-aes128"

static bool suits_tag(const struct wsn_info *info, size_t tag_len)
{
	return wsn_sizes_allow(&info->tag, tag_len) &&
	       (tag_len >= GCM_LEAST_TAG_LEN || strncmp(info->name, "gcm-", 4) != 0);
}

json_t *advice_candidates(size_t tag_len)
{
	json_t *names = must_have(json_array());
	struct algorithm alg;

	/* AES-192 and AES-256 only add rounds, so they could come first by noise alone. */
	for (size_t i = 0; algorithm_at(&alg, FAMILY_AEAD, i); i++)
		if (alg.info->grade == WSN_GRADE_RECOMMENDED && alg.info->constant_time &&
		    suits_tag(alg.info, tag_len) && !strstr(alg.info->name, "aes192") &&
		    !strstr(alg.info->name, "aes256"))
			json_array_append_new(names, json_string(alg.info->name));
	return names;
}

static json_t *choice_row(const struct source *gateway, const struct scenario *scenario, const char *alg)
{
	struct ask ask = { alg, OP_FORWARD, (size_t)scenario->network.size,
			   .ad_len = (size_t)scenario->network.ad_len };
	const json_t *seal = source_get(gateway, ask);

	ask.op = OP_BACKWARD;
	const json_t *open = source_get(gateway, ask);

	ask.peer = &impl_openssl;
	double peer_ns = source_ns(gateway, ask);

	if (!seal || !open)
		return NULL;
	json_t *row = json_pack("{ss ss sO*}", "alg", alg, "engine", text_field(open, "engine"), "flags",
				json_object_get(open, "flags"));

	set_number(row, "seal_ns", number_field(seal, "ns"));
	set_number(row, "open_ns", number_field(open, "ns"));
	set_number(row, "ci95_ns", number_field(open, "ci95_ns"));
	set_number(row, "both_ns", number_field(seal, "ns") + number_field(open, "ns"));
	set_number(row, "openssl_ns", peer_ns);
	if (scenario->platforms.count) {
		const struct platform *mote = &scenario->platforms.at[0];
		double ms = platform_us(mote, alg, OP_FORWARD, ask.size, ask.ad_len) / 1e3;

		set_number(row, "mote_ms", ms);
		set_number(row, "mote_uj", ms * mote->power.active_mw);
	}
	return row;
}

/* Rows with a mote's timing come first, in its order. */
static bool ranks_before(const json_t *a, const json_t *b)
{
	double mote_a = number_field(a, "mote_ms"), mote_b = number_field(b, "mote_ms");

	if (isnan(mote_a) != isnan(mote_b))
		return isnan(mote_b);
	return isnan(mote_a) ? number_field(a, "both_ns") < number_field(b, "both_ns") : mote_a < mote_b;
}

static void add_choice(json_t *tables, const struct source *gateway, const struct scenario *scenario)
{
	static const struct column columns[] = {
		{ "alg", "algorithm" },
		{ "mote_ms", "mote: seal ms" },
		{ "mote_uj", "mote: µJ" },
		{ "engine", "engine" },
		{ "seal_ns", "seal ns" },
		{ "open_ns", "open ns" },
		{ "ci95_ns", "± 95%" },
		{ "both_ns", "both ns" },
		{ "openssl_ns", "OpenSSL: open ns" },
		{ "flags", "flags" },
		{ 0 },
	};
	json_t *table =
		table_new(tables, "choice", columns, "Recommended AEADs for %d bytes and a %d-byte header, best first",
			  (int)scenario->network.size, (int)scenario->network.ad_len);
	json_t *rows = json_object_get(table, "rows"), *name;
	size_t i;

	json_array_foreach(scenario->algs, i, name) {
		json_t *row = choice_row(gateway, scenario, json_string_value(name));
		size_t at = 0;

		while (row && at < json_array_size(rows) && !ranks_before(row, json_array_get(rows, at)))
			at++;
		json_array_insert_new(rows, at, row);
	}
	if (scenario->platforms.count)
		table_note(table,
			   "The mote is %s, with no operating system; between the sizes that were run, its times are "
			   "fitted. Its energy is modelled.",
			   scenario->platforms.at[0].name);
	table_note(
		table,
		"Times are medians; the interval is that of the mean time to open. AES-192 and AES-256 are left out, "
		"since they only add rounds.");
	if (scenario->network.tag_len < FULL_TAG_LEN)
		table_note(table,
			   "Only those that suit a tag of %d bytes are listed; GCM needs %d. Times are for full tags.",
			   (int)scenario->network.tag_len, GCM_LEAST_TAG_LEN);
}

static void add_curve(json_t *table, const struct source *gateway, struct ask ask)
{
	for (ask.size = CURVE_FIRST; ask.size <= CURVE_LAST; ask.size += CURVE_STEP) {
		double ns = source_ns(gateway, ask);

		if (!isnan(ns))
			table_add(table, json_pack("{ss+ si sf}", "alg", ask.alg, ask.peer ? ", OpenSSL" : "", "size",
						   (int)ask.size, "ns", ns));
	}
}

void advice_tables(json_t *tables, const struct source *gateway, const struct scenario *scenario)
{
	static const struct column columns[] = {
		{ "alg", "algorithm" }, { "size", "size" }, { "ns", "median ns" }, { 0 }
	};
	struct ask ask = { .op = OP_BACKWARD, .ad_len = (size_t)scenario->network.ad_len };
	json_t *name;
	size_t i;

	add_choice(tables, gateway, scenario);

	json_t *table = table_new(tables, "open", columns, "Time to open a packet with a %zu-byte header", ask.ad_len);

	table_plot(table, "ns", "ns per packet (lower is better)");
	json_array_foreach(scenario->algs, i, name) {
		ask.alg = json_string_value(name);
		ask.peer = NULL;
		add_curve(table, gateway, ask);
		ask.peer = &impl_openssl;
		add_curve(table, gateway, ask);
	}
}

static void print_reason(FILE *out, const json_t *rows, const struct scenario *scenario)
{
	const json_t *best = json_array_get(rows, 0);
	size_t on_mote = 0;

	while (!isnan(number_field(json_array_get(rows, on_mote), "mote_ms")))
		on_mote++;
	fputs("<p>Of the recommended algorithms", out);
	if (on_mote && on_mote < json_array_size(rows))
		fprintf(out, " that the motes' results cover (%zu of %zu)", on_mote, json_array_size(rows));
	fprintf(out, ", for %d-byte packets with a %d-byte header and %d-byte tags, it ", (int)scenario->network.size,
		(int)scenario->network.ad_len, (int)scenario->network.tag_len);
	if (isnan(number_field(best, "mote_ms"))) {
		fputs("takes the least time here. The gateway", out);
	} else {
		fputs("costs the mote least, and the mote runs on a battery: ", out);
		print_escaped(out, scenario->platforms.at[0].name, FORMAT_HTML);
		fprintf(out, " seals one in %s ms. The gateway", figure(number_field(best, "mote_ms")).text);
	}
	fprintf(out, " seals one in %s ns and opens it in %s ns", figure(number_field(best, "seal_ns")).text,
		figure(number_field(best, "open_ns")).text);
	if (!isnan(number_field(best, "openssl_ns")))
		fprintf(out, "; OpenSSL opens it in %s ns", figure(number_field(best, "openssl_ns")).text);
	fputs(".</p>\n", out);
}

static void print_alternatives(FILE *out, const json_t *rows)
{
	const json_t *best = json_array_get(rows, 0), *second = json_array_get(rows, 1), *row, *fastest = best;
	const char *key = isnan(number_field(best, "mote_ms")) ? "both_ns" : "mote_ms";
	double ratio = number_field(second, key) / number_field(best, key);
	size_t i;

	if (!isnan(ratio))
		fprintf(out, "<li><b>%s</b> comes next, and takes %.2f times as long%s.</li>\n",
			text_field(second, "alg"), ratio,
			ratio < CLOSE_RATIO ? ": too close to call, so either will do" : "");
	json_array_foreach(rows, i, row) {
		fastest = number_field(row, "both_ns") < number_field(fastest, "both_ns") ? row : fastest;
		if (i && strcmp(text_field(row, "alg"), LINK_LAYER_ALG) == 0)
			fprintf(out,
				"<li>IEEE 802.15.4 link security allows only <b>" LINK_LAYER_ALG
				"</b>, which many radios "
				"do in hardware. The gateway opens it in %s ns.</li>\n",
				figure(number_field(row, "open_ns")).text);
	}
	if (fastest != best)
		fprintf(out, "<li>On the gateway alone, <b>%s</b> is fastest.</li>\n", text_field(fastest, "alg"));
	if (isnan(number_field(best, "mote_ms")))
		fputs("<li>This weighs the gateway alone, and a mote may rank them otherwise. Give "
		      "<code>--motes</code> to "
		      "cover both ends of the link.</li>\n",
		      out);
	else if (isnan(number_field(json_array_get(rows, json_array_size(rows) - 1), "mote_ms")))
		fputs("<li>Candidates that the motes' results do not cover are ranked last.</li>\n", out);
}

void advice_print(FILE *out, const json_t *choice, const struct scenario *scenario)
{
	const json_t *rows = json_object_get(choice, "rows"), *best = json_array_get(rows, 0);
	const char *alg = text_field(best, "alg");

	fprintf(out,
		"<section class=\"advice\" id=\"recommendation\">\n<p class=\"kicker\">Recommendation</p>\n<h1>Use "
		"%s</h1>\n",
		alg);
	print_reason(out, rows, scenario);
	fputs("<ul>\n", out);
	print_alternatives(out, rows);
	if (json_array_size(rows) < json_array_size(scenario->algs))
		fprintf(out, "<li>Only %zu of the %zu candidates have figures at this size.</li>\n",
			json_array_size(rows), json_array_size(scenario->algs));
	fprintf(out, "<li>Limits of %s: ", alg);
	print_escaped(out, wsn_aead_describe(wsn_aead_find(alg, NULL))->caveats, FORMAT_HTML);
	fputs("</li>\n</ul>\n</section>\n", out);
}
