/* Durable state: a journal whose every row holds one commit's changed records and its messages for the sinks.
 * A commit is then one append. Now and then the records are folded into a table, and delivered rows are deleted. */
#ifndef BRIDGE_STORE_STORE_H
#define BRIDGE_STORE_STORE_H

#include <wsncrypto/base.h>

struct store;

/* A place in the journal: the bytes, and the messages, that were ever appended before it. */
struct store_mark {
	uint64_t bytes, messages;
};

struct store_extent {
	struct store_mark tail, head; /* everything before the tail has been delivered */
	uint64_t folded; /* the records before this byte are in the table */
	uint64_t table_len;
};

/* Whose record it is. These letters are in users' files. */
enum record_kind {
	RECORD_GATEWAY = 'g',
	RECORD_SINK = 's',
	RECORD_COMMAND = 'c',
	RECORD_FILE_IDENTITY = 'f',
	RECORD_KEY_FILE = 'k',
	RECORD_READMIT = 'r',
	RECORD_RESERVATIONS = 'n',
};

/* These two report their errors. Opening locks the state and checks all of it. */
bool store_create(const char *dir);
struct store *store_open(const char *dir);
void store_close(struct store *store);

const struct store_extent *store_extent(const struct store *store);
/* An upper estimate of the bytes sent to the disk since it was opened. */
uint64_t store_written(const struct store *store);
/* Changes when the state is replaced by a copy of itself. */
uint64_t store_file_identity(const struct store *store);
/* Why the latest call failed. */
const char *store_error(const struct store *store);

/* Adds a record to a list for store_append. It replaces any earlier one of that kind and id. */
void store_pack_record(struct wsn_buffer *records, enum record_kind kind, struct wsn_bytes id, struct wsn_bytes value);
/* All or none, and on the disk when it returns true. */
bool store_append(struct store *store, struct wsn_bytes records, struct wsn_bytes messages, size_t message_count);

typedef bool store_record_fn(void *user, struct wsn_bytes id, struct wsn_bytes value);
/* Gives the latest value of each record of this kind. Stops, and fails, if each() does. */
bool store_load(struct store *store, enum record_kind kind, store_record_fn *each, void *user);
/* Copies the first messages after *mark, up to the end of their commit, and moves the mark to the first of them.
 * With none left, the copy is empty and the mark is the head. */
bool store_read(struct store *store, struct store_mark *mark, struct wsn_buffer *messages);
/* Folds the records, and forgets the messages before `delivered`. */
bool store_fold(struct store *store, struct store_mark delivered);
/* Does now what would otherwise delay a later append. */
void store_tidy(struct store *store);

#endif
