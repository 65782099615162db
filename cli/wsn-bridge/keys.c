/* From the key file and the state to a gateway. */
#include <string.h>

#include "bridge.h"
#include "common/keyfile.h"
#include "common/text.h"

/* With one radio the standard's rule holds, that counters rise. */
static bool may_reorder(const struct endpoint_list *in)
{
	return in->count > 1 || (in->count && ((const struct link_type *)in->schemes[0]->type)->reorders);
}

static void warn_of_known_keys(const struct keyfile *file)
{
	for (const struct keyfile_key *key = file->keys; key < file->keys + file->key_count; key++) {
		const struct wsn_known_key *known = wsn_known_key_find(key->config.secret);

		if (known && !key->config.beacons_only)
			report_note("%s:%lu: warning: key \"%s\" is %s: it is well known, so anyone can read and forge "
				    "these frames",
				    file->path, key->place.line, key->config.name, known->name);
	}
}

struct wsn_gateway *keys_load(const struct config *config, struct wsn_network *network)
{
	const struct keyfile_source source = { .keys_path = config->keys,
					       .stack = config->stack,
					       .must_be_private = true };
	const struct wsn_gateway_config settings = {
		.size = sizeof(settings),
		.max_senders = (size_t)config->max_motes,
		.out_of_order = may_reorder(&config->in),
		.max_gap = (uint32_t)config->max_gap,
		.readmit_unasked = config->readmit_unasked,
		.has_address = config->has_address,
		.address = config->address,
		.has_pan = config->has_pan,
		.pan = (uint16_t)config->pan,
	};
	struct keyfile *file = keyfile_load(&source);
	struct wsn_gateway *gateway = file ? keyfile_gateway(file, &settings) : NULL;

	if (gateway) {
		*network = file->network;
		warn_of_known_keys(file);
	}
	keyfile_free(file);
	return gateway;
}

struct restoration {
	struct wsn_gateway *gateway;
	wsn_status status;
};

static bool restore_record(void *user, struct wsn_bytes id, struct wsn_bytes value)
{
	struct restoration *restoration = user;

	restoration->status = wsn_gateway_restore(restoration->gateway, &(struct wsn_record){ id, value });
	return restoration->status == WSN_OK;
}

bool keys_restore(struct wsn_gateway *gateway, struct store *store)
{
	struct restoration restoration = { gateway, WSN_OK };

	if (store_load(store, RECORD_GATEWAY, restore_record, &restoration))
		return true;
	if (restoration.status == WSN_E_SPACE)
		return report_error(
			"the state has more senders than there is room for, and none is ever evicted; raise max-motes");
	return report_error("cannot use the state: %s",
			    restoration.status == WSN_OK ? store_error(store) : wsn_gateway_error(gateway));
}

bool keys_find_mote(const struct wsn_gateway *gateway, const char *text, struct wsn_address *address)
{
	struct wsn_mote_status mote = WSN_INIT(wsn_mote_status);

	if (!gateway)
		return report_error("this bridge has no keys: it only forwards");
	if (!text)
		return report_error("\"mote\" is needed, as text");
	*address = (struct wsn_address){ .len = 8 };
	for (size_t i = 0; wsn_gateway_mote_at(gateway, i, &mote) && mote.name; i++) {
		if (strcmp(mote.name, text) == 0) {
			address->value = mote.address;
			return true;
		}
	}
	if (same_word(text, "broadcast"))
		text = "0xffff";
	return parse_address(text, address) ||
	       report_error("\"%.80s\" is neither a mote in the key file nor an address", text);
}
