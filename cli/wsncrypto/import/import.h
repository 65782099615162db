/* Other programs' tables of keys and motes, turned into a key file's settings. */
#ifndef WSNCRYPTO_IMPORT_H
#define WSNCRYPTO_IMPORT_H

#include "common/csv.h"
#include "common/keyfile/steps.h"

enum column { COLUMN_NAME, COLUMN_ADDRESS, COLUMN_SHORT, COLUMN_PAN, COLUMN_KEY, COLUMN_INDEX, COLUMN_COUNT };

#define NO_COLUMN SIZE_MAX

struct import {
	struct keyfile *file;
	struct keyfile_parser *parser;
	struct csv csv;
	const struct table_kind *kind;
	size_t columns[COLUMN_COUNT];
	size_t thread_keys, other_keys;
};

struct table_kind {
	/* Whether the current row is the first of such a table. */
	bool (*starts)(struct import *import, const struct csv *csv);
	/* Takes that row and the rest. */
	bool (*read)(struct import *import);
};

extern const struct table_kind wireshark_keys, wireshark_addresses, mote_sheet;

/* Reads any of those kinds of table into import->file, or reports why not. */
bool import_table(struct import *import, const char *path);

/* As a [kind name] line and a `name = value` line would, with errors that name the row. An empty value is left out. */
bool import_section(struct import *import, const char *kind, const char *name);
bool import_setting(struct import *import, const char *name, char *value);

#endif
