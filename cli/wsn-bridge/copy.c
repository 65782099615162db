/* Noticing a state that was restored from a backup, whose send counters may have been used since. A file that was
 * replaced has a new identity. One that was overwritten has not, so each reservation of counters is also counted in
 * the name of an empty file beside it, which copying a backup over the folder leaves in place. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/pack.h"
#include "bridge.h"
#include "common/text.h"

#define TALLY_PREFIX "reserved-"

static bool is_tally(const struct dirent *entry, uint64_t *count)
{
	return strncmp(entry->d_name, TALLY_PREFIX, strlen(TALLY_PREFIX)) == 0 &&
	       parse_number(entry->d_name + strlen(TALLY_PREFIX), 0, UINT64_MAX, count);
}

static uint64_t highest_tally(const char *state_dir)
{
	DIR *folder = opendir(state_dir);
	uint64_t highest = 0, count;

	if (!folder)
		return 0;
	for (const struct dirent *entry; (entry = readdir(folder));)
		if (is_tally(entry, &count) && count > highest)
			highest = count;
	closedir(folder);
	return highest;
}

static bool write_tally(struct bridge *bridge)
{
	DIR *folder = opendir(bridge->config.state);
	char name[sizeof(TALLY_PREFIX) + 20];
	uint64_t count;

	snprintf(name, sizeof(name), TALLY_PREFIX "%" PRIu64, bridge->reservations);

	int file = folder ? openat(dirfd(folder), name, O_WRONLY | O_CREAT | O_CLOEXEC, 0600) : -1;
	bool ok = file >= 0 && close(file) == 0 && fsync(dirfd(folder)) == 0;

	if (!ok)
		report_error("%s/%s: %s", bridge->config.state, name, strerror(errno));
	for (const struct dirent *entry; ok && (entry = readdir(folder));)
		if (is_tally(entry, &count) && count != bridge->reservations)
			unlinkat(dirfd(folder), entry->d_name, 0);
	if (folder)
		closedir(folder);
	return ok;
}

static bool take_number(void *user, struct wsn_bytes id, struct wsn_bytes value)
{
	(void)id;
	*(uint64_t *)user = unpack_number(&value);
	return true;
}

static bool store_number(struct bridge *bridge, enum record_kind kind, uint64_t number)
{
	uint8_t mem[PACK_MAX_NUMBER_LEN];
	struct wsn_buffer value = { mem, sizeof(mem), 0 };

	pack_number(&value, number);
	return outbox_store_record(&bridge->outbox, kind, (struct wsn_bytes){ 0 }, packed(&value));
}

wsn_status copy_store_reservation(void *user, const struct wsn_record records[], size_t count)
{
	struct bridge *bridge = user;

	if (!outbox_store_gateway_records(&bridge->outbox, records, count) ||
	    !store_number(bridge, RECORD_RESERVATIONS, ++bridge->reservations)) {
		report_error("%s", bridge->outbox.disk.problem);
		return WSN_E_STORE;
	}
	return write_tally(bridge) ? WSN_OK : WSN_E_STORE;
}

bool copy_notice(struct bridge *bridge)
{
	struct store *store = bridge->outbox.store;
	uint64_t recorded = 0, actual = store_file_identity(store), tally = highest_tally(bridge->config.state);

	if (!store_load(store, RECORD_FILE_IDENTITY, take_number, &recorded) ||
	    !store_load(store, RECORD_RESERVATIONS, take_number, &bridge->reservations))
		return false;
	if (!bridge->gateway || (recorded == actual && tally <= bridge->reservations))
		return true;
	if (recorded) {
		wsn_gateway_bar_sending(bridge->gateway);
		report_note("warning: the state is a copy. If it is an old one, later frames can be replayed until the "
			    "keys change. Sending needs a new key or `send --counter`");
	}
	if (tally > bridge->reservations)
		bridge->reservations = tally;
	/* The evidence goes only once the bar is durable. If the disk fails, the next start notices again. */
	if (outbox_commit(&bridge->outbox, bridge->gateway) &&
	    store_number(bridge, RECORD_RESERVATIONS, bridge->reservations))
		store_number(bridge, RECORD_FILE_IDENTITY, actual);
	return true;
}
