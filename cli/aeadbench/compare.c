/* aeadbench compare: what changed between two saved runs. */
#include <math.h>
#include <stdlib.h>

#include "commands.h"
#include "common/output.h"
#include "output/answer.h"
#include "timing/machine.h"
#include "timing/results.h"
#include "timing/stats.h"

static const char *const with_engine[] = { "alg",     "kind",	 "impl",  "op",	    "size", "ad",
					   "key_len", "tag_len", "batch", "engine", NULL };
static const char *const any_engine[] = {
	"alg", "kind", "impl", "op", "size", "ad", "key_len", "tag_len", "batch", NULL
};

static const struct column columns[] = {
	{ "alg", "algorithm" }, { "impl", "library" },	  { "engine", "engine" },   { "op", "op" },
	{ "size", "size" },	{ "ad", "ad" },		  { "tag_len", "tag" },	    { "batch", "batch" },
	{ "old_ns", "old ns" }, { "new_ns", "new ns" },	  { "ratio", "new / old" }, { "ratio_low", "95% from" },
	{ "ratio_high", "to" }, { "verdict", "verdict" }, { "key_len", "key" },	    { 0 },
};

/* Each result under its key with the engine, and the first of its kind under the key without. */
static json_t *index_results(const json_t *results)
{
	json_t *index = must_have(json_object());

	for (size_t i = json_array_size(results); i--;) {
		json_t *result = json_array_get(results, i);
		char *exact = result_key(result, with_engine), *loose = result_key(result, any_engine);

		json_object_set(index, exact, result);
		json_object_set(index, loose, result);
		free(exact);
		free(loose);
	}
	return index;
}

static const json_t *look_up(const json_t *index, const json_t *result, const char *const fields[])
{
	char *key = result_key(result, fields);
	const json_t *found = json_object_get(index, key);

	free(key);
	return found;
}

/* The squared standard error of a mean, relative to it. */
static double relative_variance(const json_t *result, double *degrees)
{
	*degrees = number_field(result, "runs") - 1;
	if (!(*degrees >= 1))
		return NAN;
	return pow(number_field(result, "ci95_ns") / student_t95(*degrees) / number_field(result, "mean_ns"), 2);
}

/* Welch's interval, on the logarithm of the ratio: the factor that it reaches either way. */
static double interval_factor(const json_t *old, const json_t *new)
{
	double old_degrees, new_degrees;
	double a = relative_variance(old, &old_degrees), b = relative_variance(new, &new_degrees);

	if (!(a + b > 0))
		return a + b == 0 ? 1 : NAN;
	return exp(sqrt(a + b) * student_t95((a + b) * (a + b) / (a * a / old_degrees + b * b / new_degrees)));
}

/* A change must pass the threshold in the medians too, since one stalled run can move a mean. */
static const char *verdict(double low, double high, double median_ratio, double threshold)
{
	if (low > 1 && median_ratio > 1 + threshold)
		return "slower";
	if (high < 1 && median_ratio < 1 / (1 + threshold))
		return "faster";
	return fabs(log(median_ratio)) <= log1p(threshold) && !isnan(low) ? "same" : "unclear";
}

static json_t *compare_pair(const json_t *old, const json_t *new, double threshold)
{
	double ratio = number_field(new, "mean_ns") / number_field(old, "mean_ns"), factor = interval_factor(old, new);
	double median_ratio = number_field(new, "ns") / number_field(old, "ns");
	json_t *row = must_have(json_object());

	for (const char *const *field = with_engine; *field; field++)
		json_object_set(row, *field, json_object_get(new, *field));
	if (!json_equal(json_object_get(old, "engine"), json_object_get(new, "engine")))
		json_object_set_new(row, "engine",
				    json_sprintf("%s to %s", text_field(old, "engine"), text_field(new, "engine")));
	set_number(row, "old_ns", number_field(old, "mean_ns"));
	set_number(row, "new_ns", number_field(new, "mean_ns"));
	set_number(row, "ratio", ratio);
	set_number(row, "ratio_low", ratio / factor);
	set_number(row, "ratio_high", ratio * factor);
	set_number(row, "median_ratio", median_ratio);
	json_object_set_new(row, "verdict",
			    json_string(verdict(ratio / factor, ratio * factor, median_ratio, threshold)));
	return row;
}

static void carry_warnings(json_t *document, const json_t *run, const char *which)
{
	const json_t *warnings = json_object_get(run, "warnings");

	for (size_t i = 0; i < json_array_size(warnings); i++)
		results_warn(document, text_field(json_array_get(warnings, i), "flag"), "in the %s run, %s", which,
			     text_field(json_array_get(warnings, i), "text"));
}

static json_t *compare_runs(const json_t *old, const json_t *new, double threshold, json_t *tables)
{
	json_t *index = index_results(results_of(old)), *document = results_new(NULL), *result;
	json_t *table = table_new(tables, "compare", columns, "Mean time per packet, old against new");
	size_t i;

	json_array_foreach(results_of(new), i, result) {
		const json_t *before = look_up(index, result, with_engine);

		if (before || (before = look_up(index, result, any_engine)))
			json_array_append(results_of(document),
					  table_add(table, compare_pair(before, result, threshold)));
	}
	json_decref(index);
	if (!table_size(table)) {
		report_error("the two runs have no algorithm, operation and size in common");
		json_decref(document);
		return NULL;
	}
	table_note(table, "Faster or slower: the interval excludes 1, and the medians differ by over %g%%.",
		   100 * threshold);
	if (table_size(table) != json_array_size(results_of(old)) ||
	    table_size(table) != json_array_size(results_of(new)))
		table_note(table, "%zu pairs, of %zu old and %zu new results.", table_size(table),
			   json_array_size(results_of(old)), json_array_size(results_of(new)));
	if (!machine_same(json_object_get(old, "machine"), json_object_get(new, "machine"))) {
		table_note(table, "The old run was on %s.", machine_name(old));
		table_note(table, "The new run was on %s.", machine_name(new));
	}
	carry_warnings(document, old, "old");
	carry_warnings(document, new, "new");
	table_note_run(table, document);
	return document;
}

int compare_main(int argc, char **argv)
{
	static const struct usage usage = { "OLD.json NEW.json", 2, 2, "Compare two saved runs, with intervals.",
					    NULL };
	struct answer answer;
	double percent = 3;
	const struct option_row rows[] = {
		{ "threshold", "PERCENT", "The least change that counts (default 3)", .real = &percent },
		{ .include = answer_options(&answer) },
		{ 0 },
	};
	char **paths = options_parse(argc, argv, &usage, rows);
	bool ok = (percent >= 0 || report_error("--threshold must not be negative")) &&
		  output_spares(answer.save.path, paths[0]) && output_spares(answer.save.path, paths[1]);
	json_t *old = ok ? results_load(paths[0]) : NULL, *new = old ? results_load(paths[1]) : NULL;
	json_t *tables = must_have(json_object());
	json_t *document = new &&answer_open(&answer) ? compare_runs(old, new, percent / 100, tables) : NULL;

	json_decref(old);
	json_decref(new);
	return answer_finish(&answer, document, tables);
}
