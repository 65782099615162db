/* aeadbench paper: redo the published studies on this machine. */
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "common/text.h"
#include "energy/energy.h"
#include "output/answer.h"
#include "output/plot.h"
#include "paper/papers.h"
#include "timing/measure.h"
#include "timing/results.h"

#define PAPER_RUNS 5
#define RUN_SECONDS 0.05 /* where a paper gives no loop count */
#define QUICK_RUN_SECONDS 0.002
#define SENSOR_SECONDS 1
#define QUICK_SENSOR_SECONDS 0.05

static const struct paper {
	const char *name;
	void (*add_tables)(json_t *tables, const struct source *source);
} papers[] = {
	{ "pereira", pereira_tables },
	{ "shah", shah_tables },
	{ "jariwala", jariwala_tables },
	{ "mulle", mulle_tables },
};

#define ALL_PAPERS ((1U << COUNT_OF(papers)) - 1)

struct request {
	unsigned chosen; /* a bit for each paper */
	bool quick;
	const char *engine, *from, *sensor, *plots;
	struct power_options profile;
};

static void add_chosen(json_t *tables, const struct source *source, unsigned chosen)
{
	for (size_t i = 0; i < COUNT_OF(papers); i++)
		if (chosen >> i & 1)
			papers[i].add_tables(tables, source);
}

void papers_tables(json_t *tables, const struct source *source)
{
	add_chosen(tables, source, ALL_PAPERS);
}

static bool choose(unsigned *chosen, char **names)
{
	for (*chosen = *names ? 0 : ALL_PAPERS; *names; names++) {
		size_t i = 0;

		while (i < COUNT_OF(papers) && !same_word(*names, papers[i].name))
			i++;
		if (i == COUNT_OF(papers))
			return report_error("the papers are pereira, shah, jariwala and mulle, not \"%s\"; for that of "
					    "Sciancalepore et al., see `aeadbench model slot`",
					    *names);
		*chosen |= 1U << i;
	}
	return true;
}

/* The engine is NULL, or one that this CPU runs. */
static void collect_jobs(struct job_list *list, unsigned chosen, const char *engine)
{
	json_t *unused = must_have(json_object());

	add_chosen(unused, &(struct source){ NULL, list }, chosen);
	json_decref(unused);
	for (size_t i = 0; i < list->count; i++)
		algorithm_find(&list->jobs[i].alg, FAMILY_ANY, list->jobs[i].alg.info->name, engine);
}

/* Pereira et al. ran separate loops for energy. A meter cannot see final alone, so that is left out. */
static json_t *measure_energy(const struct request *request)
{
	struct metering metering = { NULL, request->sensor, PAPER_RUNS,
				     request->quick ? QUICK_SENSOR_SECONDS : SENSOR_SECONDS };
	struct job_list all = { 0 }, list = { 0 };

	collect_jobs(&all, 1, request->engine);
	job_list_set_loops(&all, 0);
	for (size_t i = 0; i < all.count; i++)
		if (all.jobs[i].op != OP_FINAL)
			job_list_add(&list, &all.jobs[i]);
	json_t *document = energy_measure(&list, &metering);

	job_list_free(&all);
	job_list_free(&list);
	return document;
}

/* Takes over the energy run. */
static void join_energy(json_t *document, json_t *energy)
{
	json_t *results = results_of(document), *result;
	size_t i;

	json_array_foreach(results_of(energy), i, result) {
		struct ask ask = { text_field(result, "alg"), .size = (size_t)number_field(result, "size"),
				   .ad_len = (size_t)number_field(result, "ad") };

		op_parse(text_field(result, "op"), &ask.op);
		json_object_update_missing(source_get(&(struct source){ results, NULL }, ask), result);
	}
	json_array_clear(results_of(energy));
	results_merge(document, energy);
}

static json_t *run_papers(const struct request *request)
{
	json_t *energy = request->sensor ? measure_energy(request) : NULL;
	struct job_list list = { 0 };

	if (request->sensor && (!energy || !results_complete(energy)))
		return energy;
	collect_jobs(&list, request->chosen, request->engine);
	if (request->quick)
		job_list_set_loops(&list, 0);
	double run_seconds = request->quick ? QUICK_RUN_SECONDS : RUN_SECONDS;
	json_t *document =
		measure(&list, (struct plan){ run_seconds * PAPER_RUNS * (double)list.count, PAPER_RUNS, NULL });

	json_object_set_new(document, "quick", json_boolean(request->quick));
	if (request->engine)
		json_object_set_new(document, "engine", json_string(request->engine));
	if (energy)
		join_energy(document, energy);
	job_list_free(&list);
	return document;
}

static json_t *paper_tables(json_t *document, const struct request *request)
{
	json_t *tables = must_have(json_object()), *table, *last = NULL;
	const char *id;

	if (request->profile.power.board)
		energy_model(results_of(document), &request->profile.power);
	add_chosen(tables, &(struct source){ results_of(document), NULL }, request->chosen);
	tables_drop_empty(tables);
	json_object_foreach(tables, id, table)
		last = table;
	if (json_is_true(json_object_get(document, "quick")))
		table_note(last, "Departure: --quick fits N to runs of %g ms, instead of the paper's loop counts.",
			   1e3 * QUICK_RUN_SECONDS);
	if (*text_field(document, "engine"))
		table_note(last, "The engine was chosen by name: %s.", text_field(document, "engine"));
	table_note_run(last, document);
	json_object_set(document, "tables", tables);
	return tables;
}

int paper_main(int argc, char **argv)
{
	static const struct usage usage = {
		"[PAPER...]", 0, SIZE_MAX,
		"Redo published studies on this machine, and show their figures beside yours.",
		"A PAPER is pereira (the Edison's tables), shah (block ciphers ranked), jariwala (TinySec and GCM)\n"
		"or mulle (SCM and CCM). The default is all four."
	};
	struct request r = { 0 };
	struct answer answer;
	const struct option_row rows[] = {
		{ "quick", NULL, "Short runs, instead of the paper's loop counts", .flag = &r.quick },
		{ "engine", "NAME", "A code path, such as table for software AES (default: the best here)",
		  .text = &r.engine },
		{ "plots", "FOLDER", "Draw the figures there, as SVG (needs gnuplot)", .text = &r.plots },
		{ "from", "FILE", "Use a saved run instead of measuring", .text = &r.from },
		{ "sensor", "PATH", "Measure energy too, with a hwmon or powercap device", .text = &r.sensor },
		{ .include = power_options(&r.profile) },
		{ .include = answer_options(&answer) },
		{ 0 },
	};
	json_t *document = NULL, *tables = NULL;
	bool ok = choose(&r.chosen, options_parse(argc, argv, &usage, rows)) && power_settle(&r.profile.power);

	if (ok && r.engine)
		ok = r.from ? report_error("--from measures nothing, so it takes no --engine")
			    : algorithm_find(&(struct algorithm){ 0 }, FAMILY_CIPHER, "aes128", r.engine);
	if (ok && r.sensor && (r.from || r.profile.power.board || !(r.chosen & 1)))
		ok = report_error(
			"--sensor measures the energy tables of pereira, so it goes with neither --from nor a profile");
	if (ok && (!r.plots || plots_prepare(r.plots)) && answer_open(&answer))
		document = r.from ? energy_load_run(r.from, &r.profile.power, answer.save.path) : run_papers(&r);
	if (document)
		tables = paper_tables(document, &r);
	if (document && !json_object_size(tables))
		ok = report_error("the run holds none of these papers' measurements");
	ok &= save_close(&answer.save, document); /* before the plots, which take long enough to be interrupted */
	if (document && r.plots)
		ok &= plots_save(tables, r.plots);

	int status = answer_finish(&answer, document, tables);

	return ok ? status : EXIT_TROUBLE;
}
