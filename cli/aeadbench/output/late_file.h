/* A file that is opened before a long measurement, so that a bad path costs nothing, but keeps its old contents until
 * there are new ones. */
#ifndef AEADBENCH_LATE_FILE_H
#define AEADBENCH_LATE_FILE_H

#include <stdbool.h>
#include <stdio.h>

#define JSON_FIRST '{'
#define HTML_FIRST '<'

struct late_file {
	const char *path;
	char first; /* if set, an old file that starts otherwise is of another kind, and is not replaced */
	FILE *file;
};

/* A NULL path opens nothing. */
bool late_file_open(struct late_file *late);
/* Whether both are open, and are one file or pipe under any two names. */
bool late_files_clash(const struct late_file *a, const struct late_file *b);
/* Cuts off what is left of the old contents. If nothing was written the file is as it was, or absent if it is empty. */
bool late_file_close(struct late_file *late);

#endif
