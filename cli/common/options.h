/* Subcommands and options. One table gives both the parsing and the help. */
#ifndef COMMON_OPTIONS_H
#define COMMON_OPTIONS_H

#include <wsncrypto/base.h>

#include "common/report.h"

struct text_list {
	const char **items; /* the caller frees the array; the strings are not copied */
	size_t count;
};

/* A row sets exactly one of the six targets, which holds the default. A table ends with a row of zeros. */
struct option_row {
	const char *name; /* without the dashes */
	const char *value_name; /* "FILE"; NULL for a flag */
	const char *help;
	bool *flag;
	const char **text;
	struct text_list *list; /* the option may be repeated */
	uint64_t *number; /* from min to max; a max of 0 is no limit */
	double *real;
	struct wsn_buffer *hex;
	uint64_t min, max;
	bool *given; /* if not NULL, set when the option appears */
	bool required;
	const struct option_row *include; /* instead of all the above: a table shared between commands */
};

struct usage {
	const char *operands; /* "[FILE...]"; if there are none, "< FILE" for standard input, or NULL */
	size_t min_operands, max_operands;
	const char *about; /* printed before the options */
	const char *notes; /* printed after them; may be NULL */
};

/* Fills the targets and returns the operands, which end with NULL. Adds --help, --version and --verbose. Exits after
 * help, and with EXIT_TROUBLE after a mistake, which includes giving a single-valued option twice. */
char **options_parse(int argc, char **argv, const struct usage *usage, const struct option_row rows[]);

/* For a configuration file with the options' names: the row (ignoring case, and - against _), or NULL. */
const struct option_row *option_find(const struct option_row rows[], const char *name);
/* Stores one value, which must outlive the target, or reports why not. A flag takes yes or no. */
bool option_set(const struct option_row *row, const char *value, const struct place *place);

/* A table ends with a row of zeros. A row named "" runs when the command line names no command. */
struct command {
	const char *name;
	int (*main)(int argc, char **argv);
	const char *summary;
};

/* The whole of main(): runs the command named by the first word, and fails if standard output could not be written. */
int commands_run(int argc, char **argv, const char *about, const struct command commands[]);

#endif
