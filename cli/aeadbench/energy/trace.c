#include "energy/trace.h"

#include <math.h>
#include <stdlib.h>

#include "common/report.h"

#define LEVEL_PASSES 16
#define SMOOTHING_PASSES 6
#define SMOOTHED_POINTS_A_LOOP 200 /* at first, when a loop's length is only guessed */
#define REACHES_A_LOOP 100 /* once it is known; smoothing costs a loop a third of one reach */
#define SHORTEST_SHARE 0.25 /* of the longest loop: a shorter rise in power is taken for other work */

bool trace_add(struct trace *trace, struct sample sample)
{
	if (trace->count == TRACE_MAX_SAMPLES)
		return false;
	trace->samples = with_room_for_one_more(trace->samples, trace->count, sizeof(sample));
	trace->samples[trace->count++] = sample;
	return true;
}

/* A moving average, centred so that it moves no edge. */
static void mark_with_power(struct trace *trace, size_t reach)
{
	size_t first = 0, end = 0;
	double sum = 0;

	for (size_t i = 0; i < trace->count; i++) {
		for (; end < trace->count && end <= i + reach; end++)
			sum += trace->samples[end].watts;
		for (; first + reach < i; first++)
			sum -= trace->samples[first].watts;
		trace->samples[i].marker = (float)(sum / (double)(end - first));
	}
}

/* The marker's low and high levels, as the means on either side of a split midway between them. Unlike the least and
 * greatest samples, they are not moved by ringing. The search starts from the levels given. */
static bool find_levels(const struct trace *trace, double levels[2])
{
	double split = (levels[0] + levels[1]) / 2;

	for (int pass = 0; pass < LEVEL_PASSES; pass++) {
		double sums[2] = { 0 }, counts[2] = { 0 }, previous = split;

		for (size_t i = 0; i < trace->count; i++) {
			bool high = trace->samples[i].marker > split;

			sums[high] += trace->samples[i].marker;
			counts[high]++;
		}
		if (counts[0] == 0 || counts[1] == 0)
			return false;
		levels[0] = sums[0] / counts[0];
		levels[1] = sums[1] / counts[1];
		split = (levels[0] + levels[1]) / 2;
		if (split == previous)
			break;
	}
	return true;
}

static struct loop integrate(const struct trace *trace, size_t first, size_t end)
{
	const struct sample *samples = trace->samples;
	struct loop loop = { samples[end].seconds - samples[first].seconds, 0, first, end, 0 };

	for (size_t i = first; i < end; i++) {
		loop.joules += samples[i].watts * (samples[i + 1].seconds - samples[i].seconds);
		loop.steps += samples[i + 1].seconds > samples[i].seconds;
	}
	return loop;
}

/* The edges have some hysteresis, so that noise on one does not make two. */
static void find_edges(const struct trace *trace, const double levels[2], struct loops *loops)
{
	double rise = 0.35 * levels[0] + 0.65 * levels[1], fall = 0.65 * levels[0] + 0.35 * levels[1];
	bool high = false;
	size_t first = 0;

	for (size_t i = 0; i < trace->count; i++) {
		if (high ? trace->samples[i].marker >= fall : trace->samples[i].marker <= rise)
			continue;
		high = !high;
		if (high) {
			first = i;
		} else if (first == 0) {
			loops->cut++;
		} else {
			loops->at = with_room_for_one_more(loops->at, loops->count, sizeof(*loops->at));
			loops->at[loops->count++] = integrate(trace, first, i);
		}
	}
	loops->cut += high;
}

static void drop_short_loops(struct loops *loops)
{
	double longest = 0;
	size_t kept = 0;

	for (size_t i = 0; i < loops->count; i++)
		longest = fmax(longest, loops->at[i].seconds);
	for (size_t i = 0; i < loops->count; i++)
		if (loops->at[i].seconds >= SHORTEST_SHARE * longest)
			loops->at[kept++] = loops->at[i];
		else
			loops->other_seconds += loops->at[i].seconds;
	loops->count = kept;
}

/* Only the pause before a loop is sure to be idle. Its ends are left out, where the power is still settling. */
static double idle_watts(const struct trace *trace, const struct loops *loops)
{
	double joules = 0, seconds = 0;

	for (size_t i = 0; i < loops->count; i++) {
		const struct loop *loop = &loops->at[i];
		size_t gap = loop->first - (i ? loop[-1].end : 0), length = loop->end - loop->first;
		size_t reach = gap < length ? gap : length;
		struct loop pause = integrate(trace, loop->first - reach + reach / 5, loop->first - reach / 20);

		joules += pause.joules;
		seconds += pause.seconds;
	}
	return joules / seconds;
}

static struct loops loops_of_marker(const struct trace *trace, double levels[2])
{
	struct loops loops = { 0 };

	if (find_levels(trace, levels))
		find_edges(trace, levels, &loops);
	return loops;
}

/* The smoothing is fitted to the loops that it shows. Too much blurs or joins them; too little lets noise break them
 * up, which shows as short rises. */
static struct loops loops_of_power(struct trace *trace, double levels[2], size_t reach)
{
	for (int pass = 1;; pass++) {
		mark_with_power(trace, reach);
		struct loops loops = loops_of_marker(trace, levels);
		size_t fitted = 0;

		drop_short_loops(&loops);
		for (size_t i = 0; i < loops.count; i++)
			if ((loops.at[i].end - loops.at[i].first) / REACHES_A_LOOP > fitted)
				fitted = (loops.at[i].end - loops.at[i].first) / REACHES_A_LOOP;
		if (!loops.count || fitted == reach || (fitted > reach && loops.other_seconds == 0) ||
		    pass == SMOOTHING_PASSES)
			return loops;
		reach = fitted;
		free(loops.at);
	}
}

struct loops trace_find_loops(struct trace *trace, size_t expected)
{
	size_t reach = trace->count / (SMOOTHED_POINTS_A_LOOP * 2) / (expected ? expected : 10);
	double mean = 0;

	for (size_t i = 0; i < trace->count; i++)
		mean += (trace->has_marker ? trace->samples[i].marker : trace->samples[i].watts) / (double)trace->count;
	double levels[2] = { mean, mean };
	struct loops loops = trace->has_marker ? loops_of_marker(trace, levels) : loops_of_power(trace, levels, reach);

	loops.idle_watts = idle_watts(trace, &loops);
	return loops;
}
