#include "timing/measure.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "timing/check.h"
#include "timing/impl.h"
#include "timing/machine.h"
#include "timing/results.h"
#include "timing/stats.h"
#include "timing/stopwatch.h"

#define DEFAULT_SECONDS 1.5
#define DEFAULT_SECONDS_A_JOB 0.04
#define WARM_UP_SHARE 0.05
/* Runs are kept shorter than a time slice, so that most escape the scheduler even on a busy machine. */
#define USUAL_RUN_NS 5e5
#define SHORTEST_RUN_NS 1e5
#define FEWEST_RUNS 5
#define MOST_UNASKED_RUNS 2000
#define MOST_TRIES 6
#define LONGEST_RUN_TO_REPEAT_NS 1e7
#define LOST_SHARE_OF_RUN 0.05
#define TOLERANCE 0.1 /* of drift, of a falling clock and of time lost to other programs */

struct series {
	double *values;
	size_t count;
};

struct timing {
	struct job job;
	bool refused;
	struct series ns, cycles;
	size_t disturbed; /* runs kept although they lost the CPU */
};

struct session {
	struct plan plan;
	json_t *document;
	double run_ns, started, progress_due;
	double total_ns, lost_ns;
	bool stepped, throttled, progress_shown;
	struct series mhz;
};

static volatile sig_atomic_t interrupted;

static void interrupt(int signal)
{
	(void)signal;
	interrupted = true;
}

static void series_add(struct series *series, double value)
{
	series->values = with_room_for_one_more(series->values, series->count, sizeof(value));
	series->values[series->count++] = value;
}

bool measure_pause(double seconds)
{
	struct timespec pause = { (time_t)seconds, (long)(fmod(seconds, 1) * 1e9) };

	if (!interrupted)
		nanosleep(&pause, NULL);
	return !interrupted;
}

static bool time_loops(const struct job *job, void *state, const struct packets *ring, size_t loops,
		       struct stopwatch *watch)
{
	bool ok = true, by_lap = job->op == OP_FINAL;

	*watch = (struct stopwatch){ 0 };
	if (!by_lap)
		stopwatch_start(watch);
	for (size_t left = loops; left && ok && !interrupted;) {
		size_t count = left < ring->count ? left : ring->count;

		packets_renew_nonces(ring, job);
		if (by_lap) {
			ok = job->impl->arm(state, count);
			stopwatch_start(watch);
		}
		ok &= job->impl->lap(state, count);
		if (by_lap)
			stopwatch_stop(watch);
		left -= count;
	}
	if (!by_lap)
		stopwatch_stop(watch);
	return ok;
}

/* Doubles the loops until they fill a good part of a run, then scales them to a whole one. */
static bool fit_loops(struct job *job, void *state, const struct packets *ring, double run_ns)
{
	double enough = fmin(run_ns / 4, 2e7), ns = 0;
	size_t loops = job->batch;
	struct stopwatch watch;

	for (; !interrupted; loops *= 2) {
		ns = INFINITY;
		for (int attempt = 0; attempt < 2; attempt++) {
			if (!time_loops(job, state, ring, loops, &watch))
				return false;
			ns = fmin(ns, watch.ns - watch.lost_ns);
		}
		if (ns >= enough)
			break;
	}
	double batches = ceil(run_ns / fmax(ns, 1) * (double)loops / (double)job->batch);

	job->loops = (size_t)fmin(batches, (double)INT32_MAX / (double)job->batch) * job->batch;
	return true;
}

static bool lost_the_cpu(const struct stopwatch *watch)
{
	return watch->lost_ns > LOST_SHARE_OF_RUN * watch->ns;
}

static bool time_run(struct session *session, struct timing *timing, void *state, const struct packets *ring)
{
	const struct framing *framing = session->plan.framing;
	struct stopwatch watch;

	if (framing && !framing->before(framing->user)) {
		interrupted = true;
		return true;
	}
	for (int tries = framing ? 1 : MOST_TRIES; tries--;) {
		if (!time_loops(&timing->job, state, ring, timing->job.loops, &watch))
			return false;
		session->stepped |= watch.stepped;
		session->total_ns += watch.ns;
		session->lost_ns += watch.lost_ns;
		if (!watch.stepped && (!lost_the_cpu(&watch) || watch.ns - watch.lost_ns > LONGEST_RUN_TO_REPEAT_NS))
			break;
	}
	if (framing && !framing->after(framing->user))
		interrupted = true;
	if (interrupted)
		return true;
	timing->disturbed += lost_the_cpu(&watch);
	series_add(&timing->ns, watch.ns / (double)timing->job.loops);
	series_add(&timing->cycles, watch.cycles / (double)timing->job.loops);
	return true;
}

/* Keys and packets are made afresh for every run, so no figure rests on one lucky placement in memory. */
static bool take_turn(struct session *session, struct timing *timing)
{
	struct job *job = &timing->job;
	struct packets packets;
	struct stopwatch warm_up;
	bool ok = packets_prepare(&packets, job, job->loops ? job->loops : SIZE_MAX);
	void *state = ok ? job->impl->start(job, &packets) : NULL;

	ok = state && time_loops(job, state, &packets, packets.count, &warm_up) &&
	     (job->loops || fit_loops(job, state, &packets, session->run_ns)) &&
	     time_run(session, timing, state, &packets);
	if (state)
		job->impl->stop(state);
	packets_free(&packets);
	return ok;
}

static void clear_progress(struct session *session)
{
	if (session->progress_shown)
		fputs("\r\033[K", stderr);
	session->progress_shown = false;
}

/* A terminal gets one line, redrawn; a log gets a line every few seconds. */
static void show_progress(struct session *session, double turns_done)
{
	const struct plan *plan = &session->plan;
	double elapsed = seconds_now() - session->started;
	double by_turns = turns_done / (plan->runs ? (double)plan->runs : FEWEST_RUNS);
	double done = plan->runs ? by_turns : fmin(by_turns, elapsed / plan->seconds), left = elapsed / done - elapsed;

	if (elapsed < session->progress_due || left < 1)
		return;
	clear_progress(session);
	session->progress_shown = isatty(STDERR_FILENO);
	session->progress_due = elapsed + (session->progress_shown ? 0.25 : 5);
	fprintf(stderr, "%.0f%% done, %.0f s left; Ctrl-C keeps what is done%s", 100 * done, left,
		session->progress_shown ? "" : "\n");
}

static void refuse(struct session *session, struct timing *timing, const char *why)
{
	const struct job *job = &timing->job;
	json_t *error = job_to_json(job);

	clear_progress(session);
	report_error("%s in %s (%s) %s, so %s of %zu bytes gets no figure", job->alg.info->name, job->impl->name,
		     job->impl->engine(job), why, op_name(job->alg.info, job->op), job->size);
	json_object_set_new(error, "error", json_string(why));
	json_array_append_new(json_object_get(session->document, "errors"), error);
	timing->refused = true;
}

static bool more_rounds(const struct session *session, size_t done)
{
	if (session->plan.runs)
		return done < session->plan.runs;
	return done < FEWEST_RUNS ||
	       (done < MOST_UNASKED_RUNS && seconds_now() - session->started < session->plan.seconds);
}

static void run_rounds(struct session *session, struct timing timings[], size_t count)
{
	size_t alive = count;

	for (size_t round = 0; alive && !interrupted && more_rounds(session, round); round++) {
		series_add(&session->mhz, estimate_mhz());
		for (size_t i = 0; i < count && !interrupted; i++) {
			const char *why = round ? NULL : job_check(&timings[i].job);

			if (!why && !timings[i].refused && !take_turn(session, &timings[i]))
				why = "failed while it was being timed";
			if (why) {
				refuse(session, &timings[i], why);
				alive--;
			}
			show_progress(session, (double)round + (double)(i + 1) / (double)count);
		}
	}
	clear_progress(session);
}

static json_t *timing_to_json(const struct timing *timing, double mhz)
{
	const struct series *ns = &timing->ns;
	struct summary summary = summarise(ns->values, ns->count);
	double cycles = median(timing->cycles.values, ns->count);
	json_t *result = job_to_json(&timing->job), *samples = json_array(), *flags = json_array();

	for (size_t i = 0; i < ns->count; i++)
		json_array_append_new(samples, json_real(ns->values[i]));
	if (drift(ns->values, ns->count) > TOLERANCE)
		json_array_append_new(flags, json_string("drift"));
	if (4 * timing->disturbed > ns->count)
		json_array_append_new(flags, json_string("busy"));
	json_object_update_new(result, json_pack("{sf sf so? so? sf ss si si so so}", "ns", summary.median, "mean_ns",
						 summary.mean, "ci95_ns", json_real(summary.ci95), "sd_ns",
						 json_real(summary.sd), "cycles",
						 cycles > 0 ? cycles : summary.median * mhz / 1e3, "cycles_source",
						 cycles > 0 ? "measured" : "estimated", "loops", (int)timing->job.loops,
						 "runs", (int)ns->count, "flags", flags, "samples_ns", samples));
	return result;
}

static void add_warnings(const struct session *session, const struct timing timings[], size_t count)
{
	json_t *document = session->document;
	const char *emulator = text_field(json_object_get(document, "machine"), "emulator");
	double worst = 0, clock_drift = drift(session->mhz.values, session->mhz.count);
	size_t drifted = 0;

	for (size_t i = 0; i < count; i++) {
		double change = timings[i].refused ? 0 : drift(timings[i].ns.values, timings[i].ns.count);

		drifted += change > TOLERANCE;
		worst = fmax(worst, change);
	}
	if (*emulator)
		results_warn(document, "emulated", "this ran under %s, so it says nothing of a board's speed",
			     emulator);
	if (session->stepped)
		results_warn(document, "clock-step", "the time of day was stepped; no figure includes the step");
	if (session->throttled)
		results_warn(document, "throttled", "the CPU was held back by heat, a weak supply or a quota");
	else if (clock_drift > TOLERANCE)
		results_warn(document, "throttled", "the CPU's clock changed by %.0f%%", 100 * clock_drift);
	if (session->lost_ns > TOLERANCE * session->total_ns)
		results_warn(document, "busy", "this program was kept off the CPU for %.0f%% of the time",
			     100 * session->lost_ns / session->total_ns);
	if (drifted)
		results_warn(document, "drift", "%zu of %zu figures drifted during the run, by up to %.0f%%", drifted,
			     count, 100 * worst);
}

static void settle_plan(struct session *session, size_t count)
{
	struct plan *plan = &session->plan;

	if (plan->seconds == 0)
		plan->seconds = fmax(DEFAULT_SECONDS, DEFAULT_SECONDS_A_JOB * (double)count);
	double job_ns = plan->seconds * 1e9 / (double)count;

	if (plan->runs)
		session->run_ns = job_ns / (double)plan->runs;
	else
		session->run_ns = fmax(fmin(USUAL_RUN_NS, job_ns / (4 * FEWEST_RUNS)), job_ns / MOST_UNASKED_RUNS);
	session->run_ns = fmax(session->run_ns, SHORTEST_RUN_NS);
}

/* Keeps the CPU busy until a governor has raised its clock. */
static void warm_up(double seconds)
{
	for (double end = seconds_now() + fmin(seconds, 0.5); seconds_now() < end && !interrupted;)
		estimate_mhz();
}

json_t *measure(const struct job_list *list, struct plan plan)
{
	struct session session = { .plan = plan, .document = results_new(machine_describe()), .progress_due = 1 };
	struct timing *timings = must_have(calloc(list->count, sizeof(*timings)));
	struct sigaction action = { .sa_handler = interrupt, .sa_flags = SA_RESTART }, old_int, old_term, old_hup;
	double throttles = throttle_events("");

	for (size_t i = 0; i < list->count; i++)
		timings[i].job = list->jobs[i];
	settle_plan(&session, list->count);
	sigaction(SIGINT, &action, &old_int);
	sigaction(SIGTERM, &action, &old_term);
	sigaction(SIGHUP, NULL, &old_hup);
	if (old_hup.sa_handler != SIG_IGN) /* as under nohup */
		sigaction(SIGHUP, &action, NULL);
	session.started = seconds_now();
	if (!plan.framing)
		warm_up(WARM_UP_SHARE * session.plan.seconds);
	run_rounds(&session, timings, list->count);
	sigaction(SIGINT, &old_int, NULL);
	sigaction(SIGTERM, &old_term, NULL);
	sigaction(SIGHUP, &old_hup, NULL);
	session.throttled = throttle_events("") > throttles;

	double mhz = session.mhz.count ? median(session.mhz.values, session.mhz.count) : estimate_mhz();

	json_object_set_new(json_object_get(session.document, "machine"), "estimated_mhz", json_real(round(mhz)));
	json_object_set_new(session.document, "interrupted", json_boolean(interrupted));
	add_warnings(&session, timings, list->count);
	for (size_t i = 0; i < list->count; i++) {
		if (!timings[i].refused && timings[i].ns.count)
			json_array_append_new(results_of(session.document), timing_to_json(&timings[i], mhz));
		free(timings[i].ns.values);
		free(timings[i].cycles.values);
	}
	free(session.mhz.values);
	free(timings);
	return session.document;
}
