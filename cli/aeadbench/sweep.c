/* The default command: time every combination that the options name. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "output/answer.h"
#include "selection.h"
#include "timing/measure.h"
#include "timing/results.h"

#define MAX_SECONDS 86400

static const struct column columns[] = {
	{ "alg", "algorithm" }, { "impl", "library" }, { "engine", "engine" },	 { "op", "op" },
	{ "size", "size" },	{ "ad", "ad" },	       { "key_len", "key" },	 { "tag_len", "tag" },
	{ "batch", "batch" },	{ "ns", "median ns" }, { "mean_ns", "mean ns" }, { "ci95_ns", "± 95%" },
	{ "cycles", "cycles" }, { "ratio", "ratio" },  { "flags", "flags" },	 { 0 },
};

/* Each time over that of the first result of ours for the same work. */
static void add_ratios(json_t *results)
{
	static const char *const same_work[] = { "alg", "op", "size", "ad", "key_len", "tag_len", "kind", NULL };
	json_t *firsts = must_have(json_object()), *result;
	size_t i;

	for (int pass = 0; pass < 2; pass++)
		json_array_foreach(results, i, result) {
			char *key = result_key(result, same_work);
			const json_t *first = json_object_get(firsts, key);

			if (!first && strcmp(text_field(result, "impl"), "wsncrypto") == 0)
				json_object_set(firsts, key, result);
			else if (first != result)
				set_number(result, "ratio", number_field(result, "ns") / number_field(first, "ns"));
			free(key);
		}
	json_decref(firsts);
}

static json_t *sweep_tables(const json_t *document)
{
	json_t *tables = must_have(json_object()), *table = table_new(tables, "sweep", columns, "Time per packet");
	bool has_ratio = false, estimated = false, measured = false;
	json_t *result;
	size_t i;

	json_array_foreach(results_of(document), i, result) {
		table_add(table, json_incref(result));
		has_ratio |= !isnan(number_field(result, "ratio"));
		estimated |= strcmp(text_field(result, "cycles_source"), "estimated") == 0;
		measured |= strcmp(text_field(result, "cycles_source"), "measured") == 0;
	}
	if (has_ratio)
		table_note(table, "The ratio is a row's median over that of wsncrypto's first row for the same work.");
	if (estimated)
		table_note(table, "Cycles are estimated, from a clock of about %.0f MHz.",
			   number_field(json_object_get(document, "machine"), "estimated_mhz"));
	else if (measured)
		table_note(table, "Cycles are measured, by the CPU's counter.");
	table_note_run(table, document);
	return tables;
}

static json_t *run_sweep(const struct selection *selection, struct plan plan, size_t loops)
{
	struct job_list list = { 0 };
	json_t *document = NULL;

	if (selection_expand(selection, true, &list)) {
		job_list_set_loops(&list, loops);
		document = measure(&list, plan);
		add_ratios(results_of(document));
	}
	job_list_free(&list);
	return document;
}

int sweep_main(int argc, char **argv)
{
	static const struct usage usage = {
		.about = "Time ciphers, MACs, hashes and AEADs on sensor-sized packets, beside OpenSSL and libsodium.",
		.notes = "A LIST is separated by commas. For example:\n"
			 "  aeadbench --alg ocb --size 64\n"
			 "  aeadbench --alg ccm,gcm --size 12:108:24 --ad 13 --op seal,open --format csv",
	};
	struct selection selection;
	struct answer answer;
	const char *from = NULL;
	uint64_t runs = 0, loops = 0;
	double seconds = 0;
	bool timed = false;
	const struct option_row rows[] = {
		{ .include = selection_options(&selection) },
		{ "seconds", "S", "Time for the whole sweep (default: 1.5, more for long lists)", .real = &seconds,
		  .given = &timed },
		{ "runs", "N", "Runs of each (default: as many short ones as fit)", .number = &runs, .min = 2,
		  .max = MAX_RUNS },
		{ "loops", "N", "Packets in a run (default: fitted)", .number = &loops, .min = 1, .max = MAX_LOOPS },
		{ "from", "FILE", "Show a saved run instead of measuring", .text = &from },
		{ .include = answer_options(&answer) },
		{ 0 },
	};
	json_t *document = NULL;

	options_parse(argc, argv, &usage, rows);
	if (timed && !(seconds > 0 && seconds <= MAX_SECONDS))
		report_error("--seconds must be above 0 and at most %d", MAX_SECONDS);
	else if (from && !selection_is_empty(&selection))
		report_error("--from shows the whole of a saved run, and measures nothing");
	else if (answer_open(&answer))
		document = from ? results_load(from)
				: run_sweep(&selection, (struct plan){ seconds, (size_t)runs, NULL }, (size_t)loops);
	selection_free(&selection);
	if (from && document && !json_array_size(results_of(document)))
		report_note("%s holds no timings", from);
	return answer_finish(&answer, document, sweep_tables(document));
}
