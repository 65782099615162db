/* The options that choose how a command's answer is shown and saved. */
#ifndef AEADBENCH_ANSWER_H
#define AEADBENCH_ANSWER_H

#include "common/options.h"
#include "output/late_file.h"
#include "output/table.h"

struct answer {
	bool json;
	const char *format_name;
	enum format format;
	struct late_file save;
	struct option_row rows[4];
};

/* Zeroes answer, and returns its options for a row's `include`. */
const struct option_row *answer_options(struct answer *answer);
/* Call after parsing and before measuring. */
bool answer_open(struct answer *answer);
/* Shows the tables or the document, saves the document, frees both and returns the exit status. A NULL document means
 * that the command failed, and has said why. */
int answer_finish(struct answer *answer, json_t *document, json_t *tables);

/* The file of --save. Between these two, a closed pipe does not end the program. The document may be NULL. */
bool save_open(struct late_file *save);
bool save_close(struct late_file *save, const json_t *document);

/* "AMD EPYC (x86_64)", valid until the next call. */
const char *machine_name(const json_t *document);
/* Notes under a table what its figures were measured on, and what was wrong with the run. */
void table_note_run(json_t *table, const json_t *document);

#endif
