/* Readmitting a mote that has restarted its counter. An order for a stopped bridge waits in the state. The state also
 * says which key file the last run had, so that such an order can be tried out when it is given. */
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/pack.h"
#include "bridge.h"

static const char *text_of(struct wsn_bytes bytes)
{
	return bytes.len ? intern("%.*s", (int)bytes.len, (const char *)bytes.data) : NULL;
}

static struct wsn_bytes bytes_of(const char *text)
{
	return (struct wsn_bytes){ (const uint8_t *)text, text ? strlen(text) : 0 };
}

static bool readmit(struct wsn_gateway *gateway, const char *mote)
{
	struct wsn_address address = { 0 };

	if (gateway && mote && strcmp(mote, EVERY_MOTE) == 0) {
		wsn_gateway_readmit_all(gateway);
		return true;
	}
	return keys_find_mote(gateway, mote, &address) &&
	       (wsn_gateway_readmit(gateway, address.value) == WSN_OK ||
		report_error("cannot readmit %s: %s", mote, wsn_gateway_error(gateway)));
}

bool readmit_now(struct bridge *bridge, const char *mote)
{
	if (!readmit(bridge->gateway, mote))
		return false;
	intake_recount_held(bridge);
	report_note("readmitted %s: until the key changes, old frames can be replayed",
		    strcmp(mote, EVERY_MOTE) == 0 ? "every mote" : mote);
	return true;
}

static void record_key_file(const struct config *config, struct wsn_buffer *records)
{
	struct wsn_buffer value = { 0 };
	char path[PATH_MAX];

	pack_bytes(&value, bytes_of(config->keys_origin ? realpath(config->keys_origin, path) : NULL));
	pack_bytes(&value, bytes_of(config->stack));
	pack_number(&value, config->max_motes);
	store_pack_record(records, RECORD_KEY_FILE, (struct wsn_bytes){ 0 }, packed(&value));
	free(value.data);
}

static bool take_key_file(void *user, struct wsn_bytes id, struct wsn_bytes value)
{
	struct config *config = user;

	(void)id;
	config->keys = text_of(unpack_bytes(&value));
	config->stack = text_of(unpack_bytes(&value));
	config->max_motes = unpack_number(&value);
	return true;
}

/* On a gateway that is then thrown away. */
static bool try_out(const struct config *config, struct store *store, const char *mote)
{
	struct wsn_network network;
	struct wsn_gateway *gateway = keys_load(config, &network);
	bool ok = gateway && keys_restore(gateway, store) && readmit(gateway, mote);

	wsn_gateway_free(gateway);
	return ok;
}

static bool leave_order(struct outbox *outbox, const char *mote)
{
	struct config last = { 0 };
	struct stat about;

	if (!store_load(outbox->store, RECORD_KEY_FILE, take_key_file, &last))
		return report_error("cannot read the state: %s", store_error(outbox->store));

	bool named = strcmp(mote, EVERY_MOTE) != 0;
	bool has_keys = last.keys && stat(last.keys, &about) == 0 && S_ISREG(about.st_mode);

	if ((named && has_keys && !try_out(&last, outbox->store, mote)) ||
	    !outbox_store_record(outbox, RECORD_READMIT, bytes_of(mote), bytes_of("y")))
		return false;
	report_note("no bridge is running; the next one to start will %sreadmit %s",
		    named && !has_keys ? "check that name and " : "", mote);
	return true;
}

bool readmit_at_next_start(const char *state_dir, const char *mote)
{
	struct outbox outbox;
	bool ok = outbox_open(&outbox, state_dir, NULL, 0) && leave_order(&outbox, mote);

	outbox_close(&outbox);
	return ok;
}

/* An order is cancelled in the commit that carries it out. */
static bool take_order(void *user, struct wsn_bytes id, struct wsn_bytes value)
{
	struct bridge *bridge = user;

	if (value.len) {
		readmit_now(bridge, text_of(id));
		store_pack_record(&bridge->outbox.records, RECORD_READMIT, id, (struct wsn_bytes){ 0 });
	}
	return true;
}

bool readmit_resume(struct bridge *bridge)
{
	record_key_file(&bridge->config, &bridge->outbox.records);
	return store_load(bridge->outbox.store, RECORD_READMIT, take_order, bridge);
}
