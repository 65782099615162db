/* aeadbench report: measure whatever the saved runs lack, and write the page. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "commands.h"
#include "common/output.h"
#include "energy/energy.h"
#include "output/answer.h"
#include "output/plot.h"
#include "paper/papers.h"
#include "report/advice.h"
#include "report/page.h"
#include "timing/impl.h"
#include "timing/machine.h"
#include "timing/measure.h"
#include "timing/results.h"

#define SECONDS_A_JOB 0.025

struct request {
	struct scenario scenario; /* its platforms are the motes */
	struct power_options profile;
	const char *motes_path, *cpu, *plots;
	struct late_file page, save;
	json_t *motes;
};

/* Every algorithm's row nearest to the user's packet size. */
static void add_mote_table(json_t *tables, const json_t *motes, double size)
{
	static const struct column columns[] = {
		{ "cpu", "CPU" }, { "alg", "algorithm" }, { "op", "op" }, { "size", "size" },
		{ "ad", "ad" },	  { "cycles", "cycles" }, { "uj", "µJ" }, { "flash", "flash" },
		{ "ram", "RAM" }, { "stack", "stack" },	  { 0 },
	};
	json_t *table = table_new(tables, "motes", columns, "%s, at the size nearest to yours",
				  json_is_true(json_object_get(motes, "simulated")) ? "Simulated motes" : "Motes");
	json_t *nearest = must_have(json_object()), *row;
	const char *key;
	enum op op;
	size_t i;

	json_array_foreach(results_of(motes), i, row) {
		char *name = result_key(row, (const char *const[]){ "cpu", "alg", NULL });
		double rival = fabs(number_field(json_object_get(nearest, name), "size") - size);

		if (op_parse(text_field(row, "op"), &op) && op == OP_FORWARD &&
		    !(fabs(number_field(row, "size") - size) >= rival))
			json_object_set(nearest, name, row);
		free(name);
	}
	json_object_foreach(nearest, key, row)
		table_add(table, json_incref(row));
	json_decref(nearest);
	table_note(table, "Flash, static RAM and peak stack are in bytes. Energy is modelled from cycles.");
}

static struct sections make_sections(const struct request *request, json_t *results, struct job_list *wanted)
{
	struct sections s = { json_object(), json_object(), json_object(), json_object() };
	struct source source = { results, wanted };
	struct scenario everyone = request->scenario;
	struct platform *gateway = platforms_add(&everyone.platforms, "gateway", results, request->profile.power);

	gateway->wanted = wanted;
	advice_tables(s.evidence, &source, &request->scenario);
	slot_tables(s.network, &everyone);
	/* A battery's life needs a power profile: the motes', or else the one given for this board. */
	if (request->motes || gateway->power.board)
		line_tables(s.network, request->motes ? &request->scenario : &everyone);
	add_mote_table(s.motes, request->motes, (double)request->scenario.network.size);
	papers_tables(s.papers, &source);
	tables_drop_empty(s.evidence);
	tables_drop_empty(s.network);
	tables_drop_empty(s.motes);
	tables_drop_empty(s.papers);
	return s;
}

static void sections_free(struct sections sections)
{
	json_decref(sections.evidence);
	json_decref(sections.network);
	json_decref(sections.motes);
	json_decref(sections.papers);
}

static json_t *load_run(const struct request *request, const char *path)
{
	return energy_load_run(path, &request->profile.power, request->save.path);
}

static json_t *load_runs(const struct request *request, char **paths)
{
	json_t *document = *paths ? load_run(request, *paths++) : results_new(machine_describe());

	for (; document && *paths; paths++) {
		json_t *other = load_run(request, *paths);

		if (other && machine_same(json_object_get(document, "machine"), json_object_get(other, "machine"))) {
			results_merge(document, other);
			continue;
		}
		if (other)
			report_error("%s is from another machine; `aeadbench compare` sets two side by side", *paths);
		json_decref(other);
		json_decref(document);
		document = NULL;
	}
	return document;
}

/* Whether a result is of one of our AEADs, on an engine other than the one that it gets here. */
static bool is_on_other_engine(const json_t *result)
{
	const struct wsn_aead *aead = wsn_aead_find(text_field(result, "alg"), NULL);

	return aead && strcmp(text_field(result, "impl"), impl_wsncrypto.name) == 0 &&
	       strcmp(text_field(result, "engine"), wsn_aead_describe(aead)->engine) != 0;
}

/* Only the machine that a run came from can add to it. Candidates are ranked on their best engines, so results on any
 * other fill no gap in the advice; they go last, since the first result that fits is the one used. */
static void fill_gaps(const struct request *request, json_t *document)
{
	json_t *usual = must_have(json_array()), *others = must_have(json_array()), *result;
	json_t *unused = must_have(json_object());
	struct job_list wanted = { 0 };
	size_t i;

	json_array_foreach(results_of(document), i, result)
		json_array_append(is_on_other_engine(result) ? others : usual, result);
	advice_tables(unused, &(struct source){ usual, &wanted }, &request->scenario);
	json_decref(unused);
	sections_free(make_sections(request, results_of(document), &wanted));
	json_object_set_new(document, "results", usual);
	job_list_set_loops(&wanted, 0);
	if (wanted.count)
		results_merge(document,
			      measure(&wanted, (struct plan){ .seconds = SECONDS_A_JOB * (double)wanted.count }));
	json_array_extend(usual, others);
	json_decref(others);
	job_list_free(&wanted);
}

static bool write_report(struct request *request, json_t *document)
{
	const struct network *network = &request->scenario.network;
	json_t *here = machine_describe();

	if (machine_same(here, json_object_get(document, "machine")))
		fill_gaps(request, document);
	json_decref(here);
	json_object_del(document, "tables");
	if (request->profile.power.board)
		energy_model(results_of(document), &request->profile.power);

	bool saved = save_close(&request->save, document);
	struct sections sections = make_sections(request, results_of(document), NULL);
	bool ok = json_object_get(sections.evidence, "choice");

	if (ok)
		page_print(request->page.file, document, &sections, &request->scenario);
	else
		report_error(
			"no recommended AEAD has figures for %d bytes with a %d-byte header; on the machine that it is "
			"about, run `aeadbench report --size %d --ad %d --save FILE`",
			(int)network->size, (int)network->ad_len, (int)network->size, (int)network->ad_len);
	if (ok && request->plots)
		ok = plots_save(sections.evidence, request->plots) && plots_save(sections.papers, request->plots);
	sections_free(sections);
	return ok && saved && results_complete(document);
}

static bool prepare(struct request *r)
{
	if (!r->page.path && isatty(STDOUT_FILENO))
		return report_error("the report is a web page; name a file for it, as in --out report.html");
	if (r->cpu && !r->motes_path)
		return report_error("--cpu chooses among the results of --motes");
	if (!(r->scenario.network.period > 0 && r->scenario.network.battery_mah > 0))
		return report_error("--period and --battery-mah must be above 0");
	r->page.path = r->page.path ? r->page.path : "-";
	if (!output_spares(r->save.path, r->motes_path))
		return false;
	r->motes = r->motes_path ? motes_load(r->motes_path) : NULL;
	return (!r->motes_path || (r->motes && platforms_add_motes(&r->scenario.platforms, r->motes, r->cpu))) &&
	       power_settle(&r->profile.power) && (!r->plots || plots_prepare(r->plots)) && late_file_open(&r->page) &&
	       save_open(&r->save) &&
	       (!late_files_clash(&r->page, &r->save) ||
		report_error("the page and --save cannot go to the same place"));
}

int report_main(int argc, char **argv)
{
	static const struct usage usage = {
		"[RUN.json...]", 0, SIZE_MAX, "Write one web page that recommends an algorithm, with the evidence.",
		"What the saved runs lack is measured now, unless they are from another machine."
	};
	struct request r = { .scenario.network = usual_network, .page.first = HTML_FIRST, .save.first = JSON_FIRST };
	struct network *n = &r.scenario.network;
	const struct option_row rows[] = {
		{ "out", "FILE", "Where the page goes (default: standard output)", .text = &r.page.path },
		{ "size", "N", "Your payload's length (default 64)", .number = &n->size, .max = MAX_SIZE },
		{ "ad", "N", "Your header's length (default 21)", .number = &n->ad_len, .max = MAX_SIZE },
		{ "tag-len", "N", "Your tags' length (default 16)", .number = &n->tag_len, .min = 4,
		  .max = FULL_TAG_LEN },
		{ "motes", "FILE", "The motes' results, to cover both ends of the link", .text = &r.motes_path },
		{ "cpu", "NAME", "Your mote's CPU (default: the first in that file)", .text = &r.cpu },
		{ "period", "S", "Seconds between a mote's readings (default 60)", .real = &n->period },
		{ "battery-mah", "MAH", "Its battery, at 3 V (default 2500)", .real = &n->battery_mah },
		{ .include = power_options(&r.profile) },
		{ "plots", "FOLDER", "Also write each plot there, as SVG", .text = &r.plots },
		{ "save", "FILE", "Also write the measurements, as JSON", .text = &r.save.path },
		{ 0 },
	};

	n->tag_len = FULL_TAG_LEN;
	char **paths = options_parse(argc, argv, &usage, rows);
	json_t *document = prepare(&r) ? load_runs(&r, paths) : NULL;

	r.scenario.algs = advice_candidates((size_t)n->tag_len);
	bool ok = document && write_report(&r, document);

	ok &= late_file_close(&r.page);
	ok &= save_close(&r.save, NULL);
	platforms_free(&r.scenario.platforms);
	json_decref(r.scenario.algs);
	json_decref(r.motes);
	json_decref(document);
	return ok ? EXIT_SUCCESS : EXIT_TROUBLE;
}
