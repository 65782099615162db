#include "store/store.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/pack.h"
#include "base/system.h"
#include "store/database.h"
#include "store/seen.h"

/* A journal row is named by the mark at its end. SQLite checks its own structure but not contents, hence checksums. */
static const char schema[] =
	"CREATE TABLE journal(bytes INTEGER PRIMARY KEY, count INTEGER, checksum INTEGER, records BLOB, messages BLOB);"
	"CREATE TABLE records(id BLOB PRIMARY KEY, value BLOB) WITHOUT ROWID;"
	"CREATE TABLE fold(folded INTEGER, tail_bytes INTEGER, tail_count INTEGER, checksum INTEGER);"
	"INSERT INTO fold VALUES (0, 0, 0, 0)";

enum { APPEND, READ, READ_RECORDS, GATHER, LOAD, SUM, READ_FOLD, WRITE_FOLD, TRIM, STATEMENT_COUNT };

/* `recent` is in memory: the latest value of each record in the journal before the byte store->gathered. */
static const char *const statement_texts[STATEMENT_COUNT] = {
	[APPEND] = "INSERT INTO journal VALUES (?, ?, ?, ?, ?)",
	[READ] = "SELECT bytes, count, checksum, records, messages FROM journal WHERE bytes > ? ORDER BY bytes",
	[READ_RECORDS] = "SELECT bytes, records FROM journal WHERE bytes > ? ORDER BY bytes DESC",
	[GATHER] = "INSERT INTO recent VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = ?2",
	[LOAD] = ("SELECT * FROM recent WHERE id >= ?1 AND id < ?2 UNION ALL "
		  "SELECT * FROM records WHERE id >= ?1 AND id < ?2 AND id NOT IN (SELECT id FROM recent)"),
	[SUM] = "SELECT id, value FROM records",
	[READ_FOLD] = "SELECT folded, tail_bytes, tail_count, checksum FROM fold",
	[WRITE_FOLD] = "UPDATE fold SET folded = ?, tail_bytes = ?, tail_count = ?, checksum = ?",
	[TRIM] = "DELETE FROM journal WHERE bytes <= ?",
};

struct store {
	struct database db;
	sqlite3_stmt *statements[STATEMENT_COUNT];
	struct store_extent extent;
	uint64_t gathered;
};

static uint64_t row_checksum(struct store_mark end, struct wsn_bytes records, struct wsn_bytes messages)
{
	return bytes_hash(messages, bytes_hash(records, end.bytes + end.messages));
}

static struct wsn_bytes column_bytes(sqlite3_stmt *statement, int column)
{
	const uint8_t *data = sqlite3_column_blob(statement, column);

	return (struct wsn_bytes){ data, (size_t)sqlite3_column_bytes(statement, column) };
}

static uint64_t column_number(sqlite3_stmt *statement, int column)
{
	return (uint64_t)sqlite3_column_int64(statement, column);
}

static void bind_bytes(sqlite3_stmt *statement, int parameter, struct wsn_bytes bytes)
{
	sqlite3_bind_blob(statement, parameter, bytes.data, (int)bytes.len, SQLITE_STATIC);
}

static sqlite3_stmt *with_numbers(struct store *store, int which, const uint64_t numbers[], int count)
{
	for (int i = 0; i < count; i++)
		sqlite3_bind_int64(store->statements[which], i + 1, (sqlite3_int64)numbers[i]);
	return store->statements[which];
}

/* Steps a query for as long as *ok holds, and resets it afterwards. */
static bool next_row(struct store *store, sqlite3_stmt *query, bool *ok)
{
	int result = *ok ? sqlite3_step(query) : SQLITE_DONE;

	if (result == SQLITE_ROW)
		return true;
	*ok = *ok && database_check(&store->db, result);
	sqlite3_reset(query);
	return false;
}

/* The checksum of the table and of the extent that goes with it; 0 for a new state. Also sets table_len. */
static bool sum_table(struct store *store, struct store_extent *extent, uint64_t *sum)
{
	sqlite3_stmt *query = store->statements[SUM];
	bool ok = true;

	*sum = extent->folded + extent->tail.bytes + extent->tail.messages;
	extent->table_len = 0;
	while (next_row(store, query, &ok)) {
		struct wsn_bytes id = column_bytes(query, 0), value = column_bytes(query, 1);

		*sum = bytes_hash(value, bytes_hash(id, *sum));
		extent->table_len += id.len + value.len;
	}
	return ok;
}

static bool verify_table(struct store *store)
{
	sqlite3_stmt *query = store->statements[READ_FOLD];
	uint64_t expected = 1, sum;
	bool ok = true;

	while (next_row(store, query, &ok)) {
		store->gathered = store->extent.folded = column_number(query, 0);
		store->extent.tail = (struct store_mark){ column_number(query, 1), column_number(query, 2) };
		expected = column_number(query, 3);
	}
	return ok && sum_table(store, &store->extent, &sum) &&
	       (sum == expected || database_damaged(&store->db, "its counters fail their checksum"));
}

/* Walks from the tail, which may be inside the first row, and so finds the head. */
static bool verify_journal(struct store *store)
{
	struct store_mark *head = &store->extent.head;
	sqlite3_stmt *query = with_numbers(store, READ, &store->extent.tail.bytes, 1);
	bool ok = true;

	*head = store->extent.tail;
	while (next_row(store, query, &ok)) {
		struct store_mark end = { column_number(query, 0), column_number(query, 1) };
		struct wsn_bytes records = column_bytes(query, 3), messages = column_bytes(query, 4);

		if (end.bytes - records.len - messages.len > head->bytes)
			ok = database_damaged(&store->db, "its journal has a gap");
		else if (row_checksum(end, records, messages) != column_number(query, 2))
			ok = database_damaged(&store->db, "its journal fails its checksum");
		*head = end;
	}
	return ok && (head->bytes >= store->extent.folded || database_damaged(&store->db, "its journal is cut short"));
}

bool store_create(const char *dir)
{
	return database_create(dir, schema);
}

struct store *store_open(const char *dir)
{
	struct store *store = must_have(calloc(1, sizeof(*store)));

	if (database_open(&store->db, dir)) {
		bool ok = database_run(&store->db,
				       "CREATE TEMP TABLE recent(id BLOB PRIMARY KEY, value BLOB) WITHOUT ROWID");

		for (size_t i = 0; ok && i < STATEMENT_COUNT; i++)
			ok = database_prepare(&store->db, statement_texts[i], &store->statements[i]);
		if (ok && verify_table(store) && verify_journal(store))
			return store;
		database_refuse(&store->db);
	}
	store_close(store);
	return NULL;
}

void store_close(struct store *store)
{
	if (!store)
		return;
	for (size_t i = 0; i < STATEMENT_COUNT; i++)
		sqlite3_finalize(store->statements[i]);
	database_close(&store->db);
	free(store);
}

const struct store_extent *store_extent(const struct store *store)
{
	return &store->extent;
}

uint64_t store_written(const struct store *store)
{
	return store->db.written;
}

/* File systems reuse inode numbers at once, but not together with the time of birth. */
uint64_t store_file_identity(const struct store *store)
{
	struct statx about = { 0 };

	statx(AT_FDCWD, store->db.path, 0, STATX_INO | STATX_BTIME, &about);
	return about.stx_ino ^ (uint64_t)about.stx_btime.tv_sec << 32 ^ about.stx_btime.tv_nsec;
}

const char *store_error(const struct store *store)
{
	return store->db.error;
}

void store_pack_record(struct wsn_buffer *records, enum record_kind kind, struct wsn_bytes id, struct wsn_bytes value)
{
	pack_number(records, 1 + id.len);
	pack_number(records, kind);
	pack_raw(records, id.data, id.len);
	pack_bytes(records, value);
}

bool store_append(struct store *store, struct wsn_bytes records, struct wsn_bytes messages, size_t message_count)
{
	struct store_mark *head = &store->extent.head;
	struct store_mark end = { head->bytes + records.len + messages.len, head->messages + message_count };
	const uint64_t numbers[] = { end.bytes, end.messages, row_checksum(end, records, messages) };
	sqlite3_stmt *append = with_numbers(store, APPEND, numbers, COUNT_OF(numbers));

	bind_bytes(append, 4, records);
	bind_bytes(append, 5, messages);
	if (!database_begin(&store->db, records.len + messages.len) ||
	    !database_end(&store->db, database_step(&store->db, append)))
		return false;
	*head = end;
	return true;
}

/* Newest first, so that the many records which a later row replaces cost no statement. */
static bool gather(struct store *store)
{
	sqlite3_stmt *query = with_numbers(store, READ_RECORDS, &store->gathered, 1),
		     *insert = store->statements[GATHER];
	bool ok = database_run(&store->db, "SAVEPOINT gather");
	struct seen seen = { 0 };

	for (uint64_t row = 0; next_row(store, query, &ok); row++) {
		for (struct wsn_bytes records = column_bytes(query, 1); ok && records.len;) {
			struct wsn_bytes id = unpack_bytes(&records), value = unpack_bytes(&records);

			if (seen_first_in(&seen, id, row) != row)
				continue;
			bind_bytes(insert, 1, id);
			bind_bytes(insert, 2, value);
			ok = database_step(&store->db, insert);
		}
	}
	seen_free(&seen);
	if (!ok || !database_run(&store->db, "RELEASE gather"))
		return database_end(&store->db, false);
	store->gathered = store->extent.head.bytes;
	return true;
}

bool store_load(struct store *store, enum record_kind kind, store_record_fn *each, void *user)
{
	const uint8_t bounds[] = { (uint8_t)kind, (uint8_t)(kind + 1) };
	sqlite3_stmt *query = store->statements[LOAD];
	bool ok = gather(store);

	bind_bytes(query, 1, (struct wsn_bytes){ bounds, 1 });
	bind_bytes(query, 2, (struct wsn_bytes){ bounds + 1, 1 });
	if (ok)
		store->db.error[0] = '\0';
	while (next_row(store, query, &ok)) {
		struct wsn_bytes id = column_bytes(query, 0);

		ok = each(user, (struct wsn_bytes){ id.data + 1, id.len - 1 }, column_bytes(query, 1));
	}
	return ok;
}

bool store_read(struct store *store, struct store_mark *mark, struct wsn_buffer *messages)
{
	messages->len = 0;
	if (mark->messages >= store->extent.head.messages) {
		*mark = store->extent.head;
		return true;
	}

	sqlite3_stmt *query = with_numbers(store, READ, &mark->bytes, 1);
	bool ok = true;

	while (!messages->len && next_row(store, query, &ok)) {
		struct wsn_bytes row = column_bytes(query, 4);
		uint64_t end = column_number(query, 0);
		size_t len = end - mark->bytes < row.len ? (size_t)(end - mark->bytes) : row.len;

		if (len)
			pack_raw(messages, row.data + row.len - len, len);
		mark->bytes = end - len;
	}
	sqlite3_reset(query);
	return ok;
}

static bool write_fold(struct store *store, struct store_extent *next)
{
	uint64_t numbers[] = { next->folded, next->tail.bytes, next->tail.messages, 0 };

	return database_run(&store->db, "INSERT OR REPLACE INTO records SELECT * FROM recent; DELETE FROM recent") &&
	       sum_table(store, next, &numbers[3]) &&
	       database_step(&store->db, with_numbers(store, WRITE_FOLD, numbers, COUNT_OF(numbers))) &&
	       database_step(&store->db, with_numbers(store, TRIM, &next->tail.bytes, 1));
}

bool store_fold(struct store *store, struct store_mark delivered)
{
	struct store_extent next = store->extent;

	next.folded = next.head.bytes;
	if (delivered.bytes > next.tail.bytes)
		next.tail = delivered;
	if (next.folded == store->extent.folded && next.tail.bytes == store->extent.tail.bytes)
		return true;
	if (!gather(store) || !database_begin(&store->db, 0) || !database_end(&store->db, write_fold(store, &next)))
		return false;
	store->extent = next;
	return true;
}

void store_tidy(struct store *store)
{
	database_tidy(&store->db);
}
