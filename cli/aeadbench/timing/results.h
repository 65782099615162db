/* A run's document, as --json prints it and other commands read it back:
 * format, date, machine, warnings [{ flag, text }], errors [job and error], interrupted, results [job and figures]. */
#ifndef AEADBENCH_RESULTS_H
#define AEADBENCH_RESULTS_H

#include "timing/job.h"

#define RESULTS_FORMAT 1
#define RESULTS_MAX_BYTES (128L << 20)
#define RESULTS_MAX_VALUES 8000000 /* each takes far more memory than its text */

/* Takes over machine, which may be NULL. */
json_t *results_new(json_t *machine);
json_t *results_of(const json_t *document);
/* Records a warning, and prints it. */
PRINTF_LIKE(3) void results_warn(json_t *document, const char *flag, const char *format, ...);
/* Adds the results, warnings and errors of another run, which it frees. */
void results_merge(json_t *document, json_t *other);
/* False if a job was refused or the run cut short. */
bool results_complete(const json_t *document);

/* These report what is wrong with a file and return NULL. A mote's rows gain "ns" where they have cycles. */
json_t *results_load(const char *path);
json_t *motes_load(const char *path);

/* The named fields, which end with NULL, as one string to index results by. The caller frees it. */
char *result_key(const json_t *result, const char *const fields[]);

/* "" and NAN for a field that is missing or of another type. */
const char *text_field(const json_t *object, const char *name);
double number_field(const json_t *object, const char *name);
/* Leaves the field out if the number is not finite, so that unknowns can travel through a formula as NAN. */
void set_number(json_t *object, const char *name, double number);

#endif
