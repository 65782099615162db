/* Power over time, from a meter or a sensor, and the loops that can be seen in it. */
#ifndef AEADBENCH_TRACE_H
#define AEADBENCH_TRACE_H

#include <stdbool.h>
#include <stddef.h>

#define TRACE_MAX_SAMPLES (1UL << 25)

/* A sample holds until the next. */
struct sample {
	double seconds;
	float watts, marker;
};

struct trace {
	struct sample *samples; /* the owner frees them */
	size_t count;
	bool has_marker;
};

/* False past TRACE_MAX_SAMPLES. */
bool trace_add(struct trace *trace, struct sample sample);

struct loop {
	double seconds, joules;
	size_t first, end; /* its samples */
	size_t steps; /* those of them that last some time: rounded times repeat */
};

struct loops {
	struct loop *at; /* the caller frees them */
	size_t count;
	size_t cut; /* left out, because the trace starts or ends inside them */
	double other_seconds; /* of rises in power too short to be loops */
	double idle_watts; /* just before the loops */
};

/* A loop is where the marker is high or, without one, where the power is; that rewrites the samples' markers.
 * expected is roughly how many there are, or 0. */
struct loops trace_find_loops(struct trace *trace, size_t expected);

#endif
