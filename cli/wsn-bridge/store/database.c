#include "store/database.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/system.h"
#include "store/joined.h"
#include "store/log.h"

#define APPLICATION_ID 0x57534e42 /* "WSNB" */
#define FORMAT_VERSION 1
#define LOG_PAGES 8000
#define LOG_SPARE_PAGES 400
#define GROWTH_LEN (256 * 1024)
#define DISK_BLOCK_LEN 4096
/* What ext4 writes, and how often, to journal a file's new timestamp, unless it is mounted with lazytime. */
#define TIMESTAMP_LEN (UINT64_C(3) * DISK_BLOCK_LEN)
#define TIMESTAMP_EVERY (5 * SECOND)

static char *state_path(const char *dir, const char *suffix)
{
	return must_have(sqlite3_mprintf("%s/state.db%s", dir, suffix));
}

bool database_check(struct database *db, int result)
{
	if (result == SQLITE_OK || result == SQLITE_DONE || result == SQLITE_ROW)
		return true;

	int cause = (result & 0xff) == SQLITE_IOERR || result == SQLITE_CANTOPEN ? sqlite3_system_errno(db->sql) : 0;

	/* Our direct calls to the file layer give extended results, and leave their cause in errno. */
	if (result > 0xff)
		cause = errno;
	db->failure = result;
	snprintf(db->error, sizeof(db->error), "%s", cause ? strerror(cause) : sqlite3_errstr(result));
	return false;
}

bool database_damaged(struct database *db, const char *what)
{
	db->failure = SQLITE_CORRUPT;
	snprintf(db->error, sizeof(db->error), "%s", what);
	return false;
}

bool database_refuse(const struct database *db)
{
	if (db->failure == SQLITE_BUSY)
		return report_error("%s is in use: two bridges cannot share one state", db->path);
	if (db->failure != SQLITE_CORRUPT && db->failure != SQLITE_NOTADB && db->failure != SQLITE_ERROR)
		return report_error("%s: %s", db->path, db->error);
	return report_error("%s is damaged (%s) and was left as it is; move it away, change the keys, and start afresh "
			    "with `wsn-bridge init`",
			    db->path, db->error);
}

bool database_run(struct database *db, const char *statements)
{
	return database_check(db, sqlite3_exec(db->sql, statements, NULL, NULL, NULL));
}

bool database_prepare(struct database *db, const char *text, sqlite3_stmt **statement)
{
	return database_check(db, sqlite3_prepare_v2(db->sql, text, -1, statement, NULL));
}

bool database_step(struct database *db, sqlite3_stmt *statement)
{
	bool ok = database_check(db, sqlite3_step(statement));

	sqlite3_reset(statement);
	return ok;
}

static bool query_number(struct database *db, const char *text, int64_t *number)
{
	sqlite3_stmt *query;
	bool ok = database_prepare(db, text, &query) && database_check(db, sqlite3_step(query));

	*number = ok ? sqlite3_column_int64(query, 0) : 0;
	sqlite3_finalize(query);
	return ok;
}

static int count_log_pages(void *user, sqlite3 *sql, const char *name, int pages)
{
	struct database *db = user;
	int added = pages > db->log_pages ? pages - db->log_pages : pages;
	uint64_t now = monotonic_now();

	(void)sql, (void)name;
	db->written += (uint64_t)added * LOG_FRAME_LEN + DISK_BLOCK_LEN;
	db->log_pages = pages;
	if (now >= db->stamped_until) {
		db->written += TIMESTAMP_LEN;
		db->stamped_until = now + TIMESTAMP_EVERY;
	}
	return SQLITE_OK;
}

/* NORMAL would lose the latest commits in a power cut. The exclusive lock lasts until the file is closed. */
static bool attach(struct database *db)
{
	if (!database_check(
		    db, sqlite3_open_v2(db->path, &db->sql, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, joined_vfs())))
		return false;
	if (sqlite3_db_readonly(db->sql, "main"))
		return database_check(db, SQLITE_READONLY);
	sqlite3_db_config(db->sql, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
	sqlite3_file_control(db->sql, "main", SQLITE_FCNTL_PERSIST_WAL, &(int){ 1 });
	sqlite3_file_control(db->sql, "main", SQLITE_FCNTL_CHUNK_SIZE, &(int){ GROWTH_LEN });
	sqlite3_wal_hook(db->sql, count_log_pages, db);
	return database_run(db, "PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = FULL;"
				"PRAGMA secure_delete = OFF; PRAGMA temp_store = MEMORY");
}

static sqlite3_file *log_file(struct database *db)
{
	sqlite3_file *log = NULL;

	sqlite3_file_control(db->sql, "main", SQLITE_FCNTL_JOURNAL_POINTER, (void *)&log);
	return log && log->pMethods ? log : NULL;
}

static bool sync_log(struct database *db)
{
	sqlite3_file *log = log_file(db);

	return log ? database_check(db, log->pMethods->xSync(log, SQLITE_SYNC_NORMAL))
		   : database_damaged(db, "it has no log");
}

/* Syncing a file that has grown also commits the file system's journal, which would triple the cost of a commit. */
static bool allocate_log(struct database *db)
{
	static const uint8_t zeros[DISK_BLOCK_LEN];
	sqlite3_file *log = log_file(db);
	sqlite3_int64 len = 0;
	int result = log ? log->pMethods->xFileSize(log, &len) : SQLITE_CANTOPEN;

	for (; result == SQLITE_OK && len < LOG_MIN_LEN; len += DISK_BLOCK_LEN)
		result = log->pMethods->xWrite(log, zeros, DISK_BLOCK_LEN, len);
	return database_check(db, result) && sync_log(db);
}

/* Copies the log into the main file. Without its log, SQLite would silently open an older state, and old frames would
 * be fresh again. So the main file alone always says `needed`, and the log's first commit takes that back. */
static bool restart_log(struct database *db)
{
	int64_t pages = db->log_pages, file_pages;

	db->log_guarded = allocate_log(db) && database_run(db, "UPDATE log SET needed = 1") &&
			  database_check(db, sqlite3_wal_checkpoint(db->sql, NULL)) &&
			  database_run(db, "UPDATE log SET needed = 0") &&
			  query_number(db, "PRAGMA page_count", &file_pages);
	if (db->log_guarded)
		db->written += (uint64_t)(file_pages < pages ? file_pages : pages) * PAGE_LEN;
	return db->log_guarded;
}

/* A full disk must stop an append, not the later copy from the log: or nothing could be deleted to make room. */
static bool reserve(struct database *db, size_t len)
{
	int64_t pages, free_pages;

	if (!query_number(db, "PRAGMA page_count", &pages) || !query_number(db, "PRAGMA freelist_count", &free_pages))
		return false;

	sqlite3_int64 needed = (pages - free_pages) * PAGE_LEN + (int64_t)len + GROWTH_LEN / 2;

	return database_check(db, sqlite3_file_control(db->sql, "main", SQLITE_FCNTL_SIZE_HINT, &needed));
}

bool database_begin(struct database *db, size_t len)
{
	if ((!db->log_guarded || db->log_pages + (int)(len / PAGE_LEN) >= LOG_PAGES) && !restart_log(db))
		return false;
	return (!len || reserve(db, len)) && database_run(db, "BEGIN");
}

void database_tidy(struct database *db)
{
	if (db->log_guarded && db->log_pages >= LOG_PAGES - LOG_SPARE_PAGES)
		restart_log(db);
}

bool database_end(struct database *db, bool ok)
{
	if (ok && database_run(db, "COMMIT"))
		return true;
	if (!sqlite3_get_autocommit(db->sql))
		sqlite3_exec(db->sql, "ROLLBACK", NULL, NULL, NULL);
	return false;
}

static bool verify(struct database *db, bool has_log)
{
	int64_t application, version, needs_log, problems;

	if (!query_number(db, "PRAGMA application_id", &application) ||
	    !query_number(db, "PRAGMA user_version", &version))
		return database_refuse(db);
	if (application == APPLICATION_ID && version > FORMAT_VERSION)
		return report_error(
			"%s is in format %lld, and this wsn-bridge reads format %d; install the newer one again",
			db->path, (long long)version, FORMAT_VERSION);

	bool ok = (application == APPLICATION_ID || database_damaged(db, "it is not a bridge's state")) &&
		  query_number(db, "SELECT count(*) FROM pragma_quick_check WHERE quick_check != 'ok'", &problems) &&
		  (!problems || database_damaged(db, "it fails SQLite's integrity check")) &&
		  query_number(db, "SELECT needed FROM log", &needs_log) &&
		  (has_log || !needs_log ||
		   database_damaged(db, "its latest changes were in state.db-wal, which is gone or overwritten")) &&
		  /* A killed bridge may have left a commit in the page cache alone, and we are about to deliver it. */
		  sync_log(db);

	return ok || database_refuse(db);
}

bool database_open(struct database *db, const char *dir)
{
	struct stat about;

	*db = (struct database){ .path = state_path(dir, "") };
	if (access(db->path, F_OK) != 0 && errno == ENOENT)
		return report_error("%s is missing. For a new bridge run `wsn-bridge init --state %s`; if a state was "
				    "lost, change the keys too, or old frames can be replayed",
				    db->path, dir);
	/* Checked here because SQLite deletes the log of an empty file. */
	if (stat(db->path, &about) == 0 && !about.st_size)
		return database_damaged(db, "it is empty") || database_refuse(db);

	/* The lock is taken first, so that no other bridge is writing the log as we read it. */
	if (!attach(db))
		return database_refuse(db);

	char *log_path = state_path(dir, "-wal");
	enum log_state log = log_examine(log_path);

	sqlite3_free(log_path);
	if (log == LOG_DAMAGED)
		return database_damaged(db, "state.db-wal has lost commits") || database_refuse(db);
	return verify(db, log == LOG_SOUND);
}

void database_close(struct database *db)
{
	/* After a clean stop the main file is whole, so that a copy of it alone is a backup. */
	if (db->log_guarded)
		sqlite3_db_config(db->sql, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
	sqlite3_close(db->sql);
	sqlite3_free(db->path);
	*db = (struct database){ 0 };
}

static bool write_schema(struct database *db, const char *schema)
{
	const char *start = intern("PRAGMA page_size = %d; PRAGMA journal_mode = WAL; BEGIN;"
				   "PRAGMA application_id = %d; PRAGMA user_version = %d;"
				   "CREATE TABLE log(needed INTEGER NOT NULL); INSERT INTO log VALUES (0)",
				   PAGE_LEN, APPLICATION_ID, FORMAT_VERSION);

	return attach(db) && database_run(db, start) && database_end(db, database_run(db, schema)) && restart_log(db);
}

/* The file takes the folder's owner, so that root can make a state for the service's user. */
static bool create_file(const char *path, int folder)
{
	struct stat about;
	int file = openat(folder, "state.db", O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

	if (file < 0 && errno == EEXIST)
		return report_error(
			"%s already exists. To start afresh, move it away and change the keys, or old frames "
			"can be replayed",
			path);

	bool ok = file >= 0 && fstat(folder, &about) == 0 &&
		  (geteuid() != 0 || fchown(file, about.st_uid, about.st_gid) == 0) &&
		  (unlinkat(folder, "state.db-wal", 0) == 0 || errno == ENOENT) && fsync(folder) == 0;

	if (!ok)
		report_error("%s: %s", path, strerror(errno));
	if (file >= 0)
		close(file);
	return ok;
}

bool database_create(const char *dir, const char *schema)
{
	int folder = mkdir(dir, 0700) == 0 || errno == EEXIST ? open(dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;

	if (folder < 0)
		return report_error("%s: %s", dir, strerror(errno));

	struct database db = { .path = state_path(dir, "") };
	bool ok = create_file(db.path, folder);

	if (ok && !write_schema(&db, schema)) {
		ok = report_error("%s: %s", db.path, db.error);
		unlink(db.path);
	}
	database_close(&db);
	close(folder);
	return ok;
}
