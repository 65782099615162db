#include "energy/energy.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/gpio.h"
#include "common/output.h"
#include "energy/sensor.h"
#include "timing/measure.h"
#include "timing/results.h"
#include "timing/stats.h"

#define FEWEST_SAMPLES 50 /* an edge may be a sample out */
#define LENGTH_TOLERANCE 0.05
#define MOST_LENGTH_RATIO 2 /* between loops of as many packets */
#define MOST_OTHER_SHARE 0.1 /* of a lone loop */

struct rig {
	const struct metering *metering;
	struct gpio *marker;
	struct sensor *sensor;
};

static bool set_marker(struct rig *rig, bool high)
{
	if (rig->marker && !gpio_set(rig->marker, high))
		return report_error("cannot drive the marker %s: %s", rig->metering->marker, strerror(errno));
	return !rig->sensor || sensor_mark(rig->sensor, high);
}

static bool before_run(void *user)
{
	struct rig *rig = user;

	return measure_pause(rig->metering->seconds) && set_marker(rig, true);
}

static bool after_run(void *user)
{
	return set_marker(user, false);
}

json_t *energy_measure(const struct job_list *list, const struct metering *metering)
{
	struct rig rig = { .metering = metering };
	struct framing framing = { before_run, after_run, &rig };
	struct plan plan = { metering->seconds * (double)(metering->runs * list->count), metering->runs, &framing };
	const char *problem = metering->marker ? gpio_open(&rig.marker, metering->marker, false) : NULL;
	json_t *document = NULL;

	if (problem)
		report_error("--marker %s: %s", metering->marker, problem);
	else if (!metering->sensor || (rig.sensor = sensor_start(metering->sensor)))
		document = measure(list, plan);
	if (rig.sensor) {
		struct trace trace = sensor_stop(rig.sensor);

		if (!energy_from_trace(document, &trace, "measured by sensor")) {
			json_decref(document);
			document = NULL;
		}
		free(trace.samples);
	}
	gpio_close(rig.marker);
	return document;
}

/* Fills a result from its own loops, and returns their mean length in seconds. */
static double add_energy(json_t *result, const struct loop loops[], size_t count, double idle_watts, const char *source)
{
	double *uj = must_have(calloc(count, sizeof(*uj))), packets = number_field(result, "loops");
	double joules = 0, seconds = 0;
	json_t *samples = must_have(json_array());

	for (size_t i = 0; i < count; i++) {
		uj[i] = 1e6 * (loops[i].joules - idle_watts * loops[i].seconds) / packets;
		json_array_append_new(samples, json_real(uj[i]));
		joules += loops[i].joules;
		seconds += loops[i].seconds;
	}
	struct summary summary = summarise(uj, count);

	set_number(result, "uj", summary.mean);
	set_number(result, "ci95_uj", summary.ci95);
	set_number(result, "total_uj", 1e6 * joules / (double)count / packets);
	set_number(result, "idle_mw", 1e3 * idle_watts);
	set_number(result, "active_mw", 1e3 * joules / seconds);
	json_object_set_new(result, "energy_source", json_string(source));
	json_object_set_new(result, "samples_uj", samples);
	free(uj);
	return seconds / (double)count;
}

static void warn_of_weak_trace(json_t *document, const struct trace *trace, const struct loops *loops)
{
	size_t fewest = SIZE_MAX, unclear = 0, i;
	json_t *result;

	for (i = 0; i < loops->count; i++)
		if (loops->at[i].steps < fewest)
			fewest = loops->at[i].steps;
	json_array_foreach(results_of(document), i, result)
		unclear += !(number_field(result, "uj") > fmax(0, number_field(result, "ci95_uj")));
	if (fewest < FEWEST_SAMPLES)
		results_warn(document, "coarse",
			     "a loop spans only %zu samples with different times; longer loops are more exact", fewest);
	if (unclear)
		results_warn(document, "no-rise", "for %zu of the figures the power did not clearly rise above idle",
			     unclear);
	if (!trace->has_marker)
		results_warn(document, "no-marker",
			     "the trace has no marker, so loops were found by the rise in power");
}

static size_t runs_of(const json_t *result)
{
	return json_array_size(json_object_get(result, "samples_ns"));
}

/* Jobs took turns, and a run that was cut short leaves only the last round incomplete. */
static void share_out_loops(json_t *document, const struct loops *loops, const char *source)
{
	json_t *results = results_of(document), *result;
	struct loop *own = must_have(calloc(loops->count, sizeof(*own)));
	double worst = 0;
	size_t i;

	json_array_foreach(results, i, result) {
		size_t count = 0;

		for (size_t at = i; at < loops->count; at += json_array_size(results))
			own[count++] = loops->at[at];
		double seconds = add_energy(result, own, count, loops->idle_watts, source);

		worst = fmax(worst,
			     fabs(seconds * 1e9 / number_field(result, "loops") / number_field(result, "mean_ns") - 1));
	}
	if (worst > LENGTH_TOLERANCE)
		results_warn(document, "mismatch",
			     "loops in the trace differ in length from those timed by up to %.0f%%: is it this run's "
			     "trace, and is its time unit right?",
			     100 * worst);
	free(own);
}

bool energy_from_trace(json_t *document, struct trace *trace, const char *source)
{
	size_t expected = 0, i;
	json_t *result;

	json_array_foreach(results_of(document), i, result) {
		if (!runs_of(result) || !(number_field(result, "loops") >= 1))
			return report_error("result %zu of the run lacks \"loops\" or \"samples_ns\"", i + 1);
		expected += runs_of(result);
	}
	if (!expected)
		return true;
	struct loops loops = trace_find_loops(trace, expected);
	bool cut_short = json_is_true(json_object_get(document, "interrupted")) && loops.count == expected + 1;
	bool ok = loops.count == expected || cut_short;

	if (ok) {
		loops.count = expected;
		share_out_loops(document, &loops, source);
		warn_of_weak_trace(document, trace, &loops);
	} else {
		report_error("the trace shows %zu whole loops, but the run had %zu; record from before it starts until "
			     "it ends%s",
			     loops.count, expected,
			     trace->has_marker ? "" : ", with the marker on a channel of its own");
	}
	free(loops.at);
	return ok;
}

/* With no saved run to count them against, a stray pulse or a board's start-up would pass for a loop. */
static bool check_loops(const struct trace *trace, const struct loops *loops)
{
	if (!loops->count)
		return report_error("the trace shows no whole loop, with idle time before and after it%s",
				    trace->has_marker ? "; if the marker is not wired, leave it out with --columns"
						      : "");
	const struct loop *shortest = loops->at, *longest = loops->at;

	for (const struct loop *loop = loops->at; loop < loops->at + loops->count; loop++) {
		shortest = loop->seconds < shortest->seconds ? loop : shortest;
		longest = loop->seconds > longest->seconds ? loop : longest;
	}
	double start = trace->samples[0].seconds, longest_at = trace->samples[longest->first].seconds - start;

	if (longest->seconds > MOST_LENGTH_RATIO * shortest->seconds)
		return report_error(
			"the loop %.6g s into the trace lasts %.3g s, but that at %.6g s lasts %.3g s, so they "
			"cannot hold as many packets; cut the trace down to the loops",
			longest_at, longest->seconds, trace->samples[shortest->first].seconds - start,
			shortest->seconds);
	if (loops->count == 1 && loops->other_seconds > MOST_OTHER_SHARE * longest->seconds)
		return report_error(
			"the rise in power %.6g s into the trace may be the loop, or the shorter ones may be; "
			"cut the trace down to the loops, or record a marker",
			longest_at);
	return true;
}

json_t *energy_of_loops(struct trace *trace, size_t packets)
{
	struct loops loops = trace_find_loops(trace, 0);

	if (!check_loops(trace, &loops)) {
		free(loops.at);
		return NULL;
	}
	json_t *document = results_new(NULL);
	json_t *result = json_pack("{sI sI}", "loops", (json_int_t)packets, "runs", (json_int_t)loops.count);
	double seconds = add_energy(result, loops.at, loops.count, loops.idle_watts, "measured by meter");

	set_number(result, "mean_ns", 1e9 * seconds / (double)packets);
	json_array_append_new(results_of(document), result);
	if (loops.cut)
		results_warn(document, "cut", "the trace starts or ends inside a loop, which is left out");
	warn_of_weak_trace(document, trace, &loops);
	free(loops.at);
	return document;
}

static bool spares_measured_energy(const json_t *run, const char *path, const struct power *power,
				   const char *save_path)
{
	json_t *result;
	size_t i;

	json_array_foreach(power->board ? results_of(run) : NULL, i, result)
		if (json_object_get(result, "samples_uj"))
			return output_spares(save_path, path);
	return true;
}

json_t *energy_load_run(const char *path, const struct power *power, const char *save_path)
{
	json_t *run = results_load(path);

	if (spares_measured_energy(run, path, power, save_path))
		return run;
	json_decref(run);
	return NULL;
}

void energy_model(json_t *results, const struct power *power)
{
	json_t *result;
	size_t i;

	json_array_foreach(results, i, result) {
		double ms = number_field(result, json_object_get(result, "ns") ? "ns" : "mean_ns") / 1e6;

		json_object_del(result, "ci95_uj");
		json_object_del(result, "samples_uj");
		set_number(result, "uj", (power->active_mw - power->idle_mw) * ms);
		set_number(result, "total_uj", power->active_mw * ms);
		set_number(result, "idle_mw", power->idle_mw);
		set_number(result, "active_mw", power->active_mw);
		json_object_set_new(result, "energy_source", json_sprintf("modelled (%s profile)", power->board));
	}
}
