#include "energy/trace.h"

#include <math.h>

#include "common/report.h"

#define LEVEL_PASSES 16
#define SMOOTHED_POINTS_A_LOOP 200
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
 * greatest samples, they are not moved by ringing. */
static bool find_levels(const struct trace *trace, double levels[2])
{
	double split = 0;

	for (size_t i = 0; i < trace->count; i++)
		split += trace->samples[i].marker / (double)trace->count;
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

struct loops trace_find_loops(struct trace *trace, size_t expected)
{
	struct loops loops = { 0 };
	double levels[2];

	if (!trace->has_marker)
		mark_with_power(trace, trace->count / (SMOOTHED_POINTS_A_LOOP * 2) / (expected ? expected : 10));
	if (!find_levels(trace, levels))
		return loops;
	find_edges(trace, levels, &loops);
	if (!trace->has_marker)
		drop_short_loops(&loops);
	loops.idle_watts = idle_watts(trace, &loops);
	return loops;
}
