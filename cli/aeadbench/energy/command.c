/* aeadbench energy: frame loops for a meter, read a meter's trace, sample a sensor, or model from a profile. */
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "energy/energy.h"
#include "energy/meter.h"
#include "output/answer.h"
#include "selection.h"
#include "timing/measure.h"
#include "timing/results.h"

#define MAX_RUN_SECONDS 100

struct request {
	struct selection selection;
	struct power_options profile;
	struct metering metering;
	struct meter_options meter;
	const char *trace_path, *from;
	uint64_t runs, loops, packets;
	bool paced; /* --runs or --seconds was given */
};

static json_t *energy_tables(const json_t *document)
{
	static const struct column columns[] = {
		{ "alg", "algorithm" },	      { "impl", "library" },
		{ "engine", "engine" },	      { "op", "op" },
		{ "size", "size" },	      { "ad", "ad" },
		{ "batch", "batch" },	      { "loops", "packets" },
		{ "runs", "runs" },	      { "mean_ns", "mean ns" },
		{ "uj", "µJ above idle" },    { "ci95_uj", "± 95%" },
		{ "total_uj", "µJ in all" },  { "idle_mw", "idle mW" },
		{ "active_mw", "active mW" }, { "energy_source", "source" },
		{ "key_len", "key" },	      { "tag_len", "tag" },
		{ "ns", "median ns" },	      { 0 },
	};
	json_t *tables = must_have(json_object()), *table = table_new(tables, "energy", columns, "Energy per packet");

	json_array_extend(json_object_get(table, "rows"), results_of(document));
	if (!*text_field(json_array_get(results_of(document), 0), "energy_source"))
		table_note(table, "For the energy, give the saved run and the meter's trace to "
				  "`aeadbench energy --from RUN.json --meter TRACE.csv`.");
	table_note_run(table, document);
	return tables;
}

static json_t *read_trace(const struct request *request)
{
	json_t *document = request->from ? results_load(request->from) : NULL;
	struct trace trace = { 0 };
	bool ok = (document || !request->from) && meter_read(request->trace_path, &request->meter, &trace);

	if (ok && !document)
		document = energy_of_loops(&trace, (size_t)request->packets);
	else if (!ok || !energy_from_trace(document, &trace, "measured by meter")) {
		json_decref(document);
		document = NULL;
	}
	free(trace.samples);
	return document;
}

static json_t *run_jobs(const struct request *request)
{
	bool metered = request->metering.marker || request->metering.sensor;
	struct job_list list = { 0 };
	struct plan plan = { 0 };
	json_t *document = NULL;
	bool ok = selection_expand(&request->selection, false, &list);

	job_list_set_loops(&list, (size_t)request->loops);
	for (size_t i = 0; ok && metered && i < list.count; i++)
		if (list.jobs[i].op == OP_FINAL)
			ok = report_error(
				"a meter cannot see final apart from the init and update that each one needs");
	if (request->paced)
		plan = (struct plan){ request->metering.seconds * (double)request->runs * (double)list.count,
				      request->metering.runs, NULL };
	if (ok)
		document = metered ? energy_measure(&list, &request->metering) : measure(&list, plan);
	job_list_free(&list);
	return document;
}

static bool check_request(struct request *r)
{
	bool metered = r->metering.marker || r->metering.sensor;

	r->metering.runs = (size_t)r->runs;
	if (!power_settle(&r->profile.power))
		return false;
	int sources = metered + !!r->trace_path + !!r->profile.power.board;

	if (sources > 1 || (!sources && !r->from))
		return report_error("name %s source of energy: --marker LINE or --sensor PATH to measure, --meter FILE "
				    "for a meter's trace, or --board NAME for a modelled figure",
				    sources ? "only one" : "a");
	if (r->trace_path ? !r->from == !r->packets : r->packets > 0)
		return report_error(
			"--meter goes with either --from RUN.json, saved by a run with --marker, or --packets N");
	if ((r->from || r->trace_path) && (metered || !selection_is_empty(&r->selection)))
		return report_error("--from and --meter read a finished run, and measure nothing");
	if (r->meter.decimal && strcmp(r->meter.decimal, ".") != 0 && strcmp(r->meter.decimal, ",") != 0)
		return report_error("--decimal takes . or ,");
	if (!(r->metering.seconds >= 0.001 && r->metering.seconds <= MAX_RUN_SECONDS))
		return report_error("--seconds must be from 0.001 to %d", MAX_RUN_SECONDS);
	return (r->meter.volts >= 0 && r->meter.rate_hz >= 0) || report_error("--volts and --rate must be above 0");
}

int energy_main(int argc, char **argv)
{
	static const struct usage usage = {
		.about = "Give the energy that a packet takes, with idle power apart.",
		.notes = "For example:\n"
			 "  aeadbench energy --alg ocb --sensor /sys/class/hwmon/hwmon2\n"
			 "  aeadbench energy --alg ocb --marker GPIO17 --save run.json    (while the meter records)\n"
			 "  aeadbench energy --from run.json --meter trace.csv\n"
			 "  aeadbench energy --alg ocb --board edison",
	};
	struct request r = { .metering.seconds = 1, .runs = 5 };
	struct answer answer;
	const struct option_row rows[] = {
		{ .include = selection_options(&r.selection) },
		{ "marker", "LINE", "A GPIO line (name or CHIP:OFFSET) to hold high in each run",
		  .text = &r.metering.marker },
		{ "sensor", "PATH", "A hwmon or powercap device to sample", .text = &r.metering.sensor },
		{ "runs", "N", "Runs of each (default 5)", .number = &r.runs, .min = 1, .max = MAX_RUNS,
		  .given = &r.paced },
		{ "seconds", "S", "Of each run, and of the pause before it (default 1)", .real = &r.metering.seconds,
		  .given = &r.paced },
		{ "loops", "N", "Packets in a run (default: fitted)", .number = &r.loops, .min = 1, .max = MAX_LOOPS },
		{ "meter", "FILE", "A meter's trace, as CSV", .text = &r.trace_path },
		{ "from", "FILE", "A saved run to show, or that the trace or profile is for", .text = &r.from },
		{ "packets", "N", "Without a saved run: the packets in each loop", .number = &r.packets, .min = 1,
		  .max = UINT32_MAX },
		{ "volts", "V", "The supply, if the trace has only current", .real = &r.meter.volts },
		{ "rate", "HZ", "The sampling rate, if it has no times", .real = &r.meter.rate_hz },
		{ "columns", "LIST", "Its columns, as in time_ms,current_mA,-,marker", .text = &r.meter.columns },
		{ "decimal", "MARK", "Its decimal mark, . or , where it could separate thousands",
		  .text = &r.meter.decimal },
		{ .include = power_options(&r.profile) },
		{ .include = answer_options(&answer) },
		{ 0 },
	};
	json_t *document = NULL;

	options_parse(argc, argv, &usage, rows);
	if (check_request(&r) && answer_open(&answer))
		document = r.trace_path ? read_trace(&r)
			   : r.from	? energy_load_run(r.from, &r.profile.power, answer.save.path)
					: run_jobs(&r);
	if (document && r.profile.power.board)
		energy_model(results_of(document), &r.profile.power);
	selection_free(&r.selection);
	return answer_finish(&answer, document, energy_tables(document));
}
