/* {"command": "send", "mote": NAME, "payload": HEX}, perhaps with "id", "key", "level", "am_type" and "counter". */
#include <stdlib.h>

#include "base/json.h"
#include "base/pack.h"
#include "bridge.h"
#include "common/output.h"
#include "common/text.h"

#define MAX_LEVEL 7

struct downlink {
	struct wsn_tx tx;
	const char *mote;
	json_int_t counter; /* -1 unless the operator vouches for one */
	uint64_t id; /* 0 if it has none */
	uint8_t payload[WSN_MAX_FRAME_LEN];
};

static bool take_command_id(void *user, struct wsn_bytes id, struct wsn_bytes value)
{
	struct bridge *bridge = user;
	uint64_t count = unpack_number(&value);

	bridge->command_ids[unpack_number(&id) % COMMAND_MEMORY] = unpack_number(&value);
	if (count > bridge->command_count)
		bridge->command_count = count;
	return true;
}

bool downlink_resume(struct bridge *bridge)
{
	return store_load(bridge->outbox.store, RECORD_COMMAND, take_command_id, bridge);
}

static bool is_repeat(const struct bridge *bridge, uint64_t id)
{
	for (size_t i = 0; id && i < COMMAND_MEMORY; i++)
		if (bridge->command_ids[i] == id)
			return true;
	return false;
}

/* Sets the id of the nth command. */
static bool remember(struct bridge *bridge, uint64_t n, uint64_t id)
{
	uint8_t slot_mem[PACK_MAX_NUMBER_LEN], value_mem[2 * PACK_MAX_NUMBER_LEN];
	struct wsn_buffer slot = { slot_mem, sizeof(slot_mem), 0 }, value = { value_mem, sizeof(value_mem), 0 };

	pack_number(&slot, n % COMMAND_MEMORY);
	pack_number(&value, n + 1);
	pack_number(&value, id);
	if (!outbox_store_record(&bridge->outbox, RECORD_COMMAND, packed(&slot), packed(&value)))
		return report_error("%s", bridge->outbox.disk.problem);
	bridge->command_ids[n % COMMAND_MEMORY] = id;
	bridge->command_count = n + 1;
	return true;
}

static uint64_t hash_id(const json_t *id)
{
	char *text = id ? must_have(json_dumps(id, JSON_ENCODE_ANY | JSON_SORT_KEYS)) : NULL;
	uint64_t hash = text ? name_hash(text) | 1 : 0;

	free(text);
	return hash;
}

static bool read_request(const struct bridge *bridge, const json_t *request, struct downlink *downlink)
{
	struct wsn_buffer payload = { downlink->payload, sizeof(downlink->payload), 0 };
	const char *command, *hex, *problem;
	json_t *id = NULL;
	json_int_t level = 0, am_type = 0;
	json_error_t error;

	if (json_unpack_ex((json_t *)request, &error, JSON_STRICT, "{s?s, s:s, s:s, s?o, s?s, s?I, s?I, s?I}",
			   "command", &command, "mote", &downlink->mote, "payload", &hex, "id", &id, "key",
			   &downlink->tx.key, "level", &level, "am_type", &am_type, "counter", &downlink->counter) != 0)
		return report_error("cannot send: %s", error.text);
	if ((problem = hex_decode(hex, &payload)))
		return report_error("cannot send: the payload has %s", problem);
	if (level < 0 || level > MAX_LEVEL || am_type < 0 || am_type > UINT8_MAX || downlink->counter < -1 ||
	    downlink->counter > UINT32_MAX)
		return report_error("cannot send: the level, the message type or the counter is out of range");
	downlink->tx.payload = packed(&payload);
	downlink->tx.level = (uint8_t)level;
	downlink->tx.am_type = (uint8_t)am_type;
	downlink->id = hash_id(id);
	return keys_find_mote(bridge->gateway, downlink->mote, &downlink->tx.dst);
}

/* The link that last brought a frame from the mote, if it can transmit; else the first that can. */
static struct link *choose_link(struct bridge *bridge, const struct heard *heard)
{
	struct link *chosen = NULL;

	for (size_t i = 0; i < SLOTS; i++) {
		struct link *link = &bridge->inlets[i].link;

		if (!link_can_transmit(link))
			continue;
		if (heard && heard->link == link->name)
			return link;
		if (!chosen && (!link->type->needs_route || (link->type->shared_medium && link->has_route)))
			chosen = link;
	}
	return chosen;
}

static bool seal(struct bridge *bridge, const struct downlink *downlink, struct wsn_buffer *wire)
{
	struct wsn_gateway *gateway = bridge->gateway;
	wsn_status status = WSN_OK;

	if (downlink->counter >= 0)
		status = wsn_gateway_allow_sending(gateway, downlink->tx.key, (uint32_t)downlink->counter);
	if (status == WSN_OK && downlink->counter >= 0 && !outbox_commit(&bridge->outbox, gateway))
		return report_error("%s", bridge->outbox.disk.problem);
	if (status == WSN_OK)
		status = wsn_gateway_send(gateway, &downlink->tx, copy_store_reservation, bridge, wire);
	if (status == WSN_OK || status == WSN_E_STORE)
		return status == WSN_OK;
	if (status == WSN_E_POLICY && !bridge->config.has_address &&
	    wsn_format_describe(bridge->network.format)->family != WSN_FAMILY_NATIVE)
		return report_error("cannot send to %s: set the bridge's `address` to one that no other device has",
				    downlink->mote);
	return report_error(
		"cannot send to %s: %s%s", downlink->mote, wsn_gateway_error(gateway),
		status == WSN_E_COUNTER
			? "; add a new key, or give --counter with a number above any that this key has sent"
			: "");
}

static json_t *describe(const struct bridge *bridge, const struct link *link, struct wsn_bytes wire)
{
	struct wsn_frame_header header = WSN_INIT(wsn_frame_header);
	bool has_counter = wsn_frame_parse(&bridge->network, wire, &header) == WSN_OK && header.has_counter;
	char hex[2 * WSN_MAX_FRAME_LEN + 1];

	*put_hex(hex, wire) = '\0';
	return json_pack("{s:o, s:o*, s:s}", "link", json_text(link->endpoint.text), "counter",
			 has_counter ? json_integer(header.counter) : NULL, "frame", hex);
}

json_t *downlink_send(struct bridge *bridge, const json_t *request)
{
	struct downlink downlink = { .tx = WSN_INIT(wsn_tx), .counter = -1 };
	uint8_t mem[WSN_MAX_FRAME_LEN];
	struct wsn_buffer wire = { mem, sizeof(mem), 0 };

	if (!read_request(bridge, request, &downlink))
		return NULL;
	if (is_repeat(bridge, downlink.id))
		return json_pack("{s:b}", "repeat", true);

	const struct heard *heard = heard_find(&bridge->heard, downlink.tx.dst.value);
	struct link *link = choose_link(bridge, heard);

	if (!link) {
		report_error(
			"cannot send to %s: no input can reach it. slip, tinyos, sf and wpan can transmit, and udp "
			"and zep can answer a mote that they have heard",
			downlink.mote);
		return NULL;
	}
	if (!link_is_up(link)) {
		report_error("cannot send to %s: %s is down", downlink.mote, link->endpoint.text);
		return NULL;
	}
	/* Before the frame leaves, so that a crash can lose a command but never repeat one. */
	if (!seal(bridge, &downlink, &wire) || (downlink.id && !remember(bridge, bridge->command_count, downlink.id)))
		return NULL;

	const char *problem =
		link_transmit(link, packed(&wire), heard && heard->link == link->name ? &heard->route : &link->route);

	if (!problem)
		return describe(bridge, link, packed(&wire));
	if (downlink.id && problem != link_partly_sent)
		remember(bridge, bridge->command_count - 1, 0);
	report_error("cannot send to %s through %s: %s", downlink.mote, link->endpoint.text, problem);
	return NULL;
}
