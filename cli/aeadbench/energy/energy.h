/* Energy per packet. A result gains uj (above idle) with ci95_uj, total_uj, idle_mw, active_mw and energy_source. */
#ifndef AEADBENCH_ENERGY_H
#define AEADBENCH_ENERGY_H

#include "energy/board.h"
#include "energy/trace.h"
#include "timing/job.h"

struct metering {
	const char *marker, *sensor; /* either may be NULL */
	size_t runs;
	double seconds; /* of each run, and of the pause before it */
};

/* Runs each job between idle pauses, with the marker high, and adds energy if there is a sensor. NULL on failure. */
json_t *energy_measure(const struct job_list *list, const struct metering *metering);
/* Matches the loops of a trace, in order, to the runs of energy_measure's document. Reports a mismatch. */
bool energy_from_trace(json_t *document, struct trace *trace, const char *source);
/* For loops of `packets` each that ran elsewhere, such as on a mote: a document with one result, or NULL. */
json_t *energy_of_loops(struct trace *trace, size_t packets);
/* From each result's time and a power profile. */
void energy_model(json_t *results, const struct power *power);
/* results_load, but also refuses a run whose measured energy a profile's figures would be saved over. */
json_t *energy_load_run(const char *path, const struct power *power, const char *save_path);

#endif
