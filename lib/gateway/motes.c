/* Motes by their addresses, each with its list of streams. */
#include <stdlib.h>

#include "gateway/state.h"

uint32_t wsni_mote_by_short(const struct wsn_gateway *gateway, uint64_t origin)
{
	uint16_t pan = (uint16_t)(origin >> 16), address = (uint16_t)origin;
	uint32_t mote = map_get(&gateway->addresses, origin, TAG_SHORT_IN_PAN);

	if (mote != NONE)
		return mote;
	/* A frame with no PAN id is parsed as having 0. */
	return map_get(&gateway->addresses, address,
		       pan && pan != WSN_BROADCAST ? TAG_SHORT_ANYWHERE : TAG_SHORT_SOMEWHERE);
}

uint64_t wsni_mote_address(const struct wsn_gateway *gateway, uint64_t origin, unsigned lane)
{
	uint32_t mote;

	if (!(lane & LANE_SHORT))
		return origin;
	mote = wsni_mote_by_short(gateway, origin);
	return mote == NONE ? (uint16_t)origin : gateway->motes.at[mote].address;
}

static uint32_t mote_append(struct wsn_gateway *gateway, uint64_t address, size_t shorts)
{
	if (!ARRAY_HAS_ROOM(gateway->motes) || !wsni_map_reserve(&gateway->addresses, 1 + 2 * shorts))
		return NONE;
	wsni_map_put(&gateway->addresses, address, TAG_LONG, gateway->motes.count);
	gateway->motes.at[gateway->motes.count] = (struct mote){ .address = address, .stream = NONE, .key = NONE };
	return gateway->motes.count++;
}

uint32_t wsni_mote_admit(struct wsn_gateway *gateway, uint64_t address)
{
	uint32_t mote = mote_find(gateway, address);

	if (mote != NONE || gateway->motes.count - gateway->added_motes >= gateway->config.max_senders)
		return mote;
	return mote_append(gateway, address, 0);
}

uint32_t wsni_stream_add(struct wsn_gateway *gateway, uint32_t mote, const struct stream_id *id)
{
	struct stream *stream;

	if (mote == NONE || !ARRAY_HAS_ROOM(gateway->streams))
		return NONE;
	stream = &gateway->streams.at[gateway->streams.count];
	*stream = (struct stream){ .id = *id, .next = gateway->motes.at[mote].stream };
	wsni_stream_forget(stream);
	gateway->motes.at[mote].stream = gateway->streams.count;
	return gateway->streams.count++;
}

static bool short_is_taken(const struct wsn_gateway *gateway, const struct wsn_mote_config *config, uint16_t address)
{
	const struct map *map = &gateway->addresses;

	if (!config->has_pan || !is_family(gateway, WSN_FAMILY_IEEE802154))
		return map_get(map, address, TAG_SHORT_SOMEWHERE) != NONE;
	return map_get(map, address, TAG_SHORT_ANYWHERE) != NONE ||
	       map_get(map, (uint32_t)config->pan << 16 | address, TAG_SHORT_IN_PAN) != NONE;
}

static void mote_configure(struct wsn_gateway *gateway, uint32_t index, const struct wsn_mote_config *config)
{
	struct mote *mote = &gateway->motes.at[index];

	mote->has_pan = mote->pan_is_given = config->has_pan;
	mote->pan = config->pan;
	mote->readmit_unasked = config->readmit_unasked;
	mote->has_short = config->short_count;
	for (size_t i = config->short_count; i--;) {
		mote->short_address = config->shorts[i];
		wsni_map_put(&gateway->addresses, mote->short_address, TAG_SHORT_SOMEWHERE, index);
		if (config->has_pan)
			wsni_map_put(&gateway->addresses, (uint32_t)config->pan << 16 | mote->short_address,
				     TAG_SHORT_IN_PAN, index);
		else
			wsni_map_put(&gateway->addresses, mote->short_address, TAG_SHORT_ANYWHERE, index);
	}
}

wsn_status wsn_gateway_add_mote(struct wsn_gateway *gateway, const struct wsn_mote_config *config)
{
	uint32_t index;
	char *name;

	if (!gateway || !SIZED(config) || (config->short_count && !config->shorts) || config->short_count > UINT16_MAX)
		return gateway_fail(gateway, WSN_E_ARGUMENT, "not a mote configuration");
	if (gateway->streams.count || gateway->motes.count != gateway->added_motes)
		return gateway_fail(gateway, WSN_E_POLICY, "motes must be added before the gateway is used");
	if (mote_find(gateway, config->address) != NONE)
		return gateway_fail(gateway, WSN_E_POLICY, "another mote has this address");
	for (size_t i = 0; i < config->short_count; i++)
		if (short_is_taken(gateway, config, config->shorts[i]))
			return gateway_fail(gateway, WSN_E_POLICY, "another mote has this short address");
	index = copy_name(&name, config->name) ? mote_append(gateway, config->address, config->short_count) : NONE;
	if (index == NONE) {
		free(name);
		return gateway_out_of_memory(gateway);
	}
	gateway->motes.at[index].name = name;
	gateway->added_motes++;
	mote_configure(gateway, index, config);
	return WSN_OK;
}

void wsni_stream_readmit(struct wsn_gateway *gateway, struct stream *stream)
{
	if (stream_is_rival(gateway, stream))
		stream->spent = wsni_stream_spent(stream);
	wsni_held_drop(gateway, stream);
	wsni_stream_forget(stream);
	stream->readmitted = true;
	stream_touch(gateway, stream);
}

wsn_status wsn_gateway_readmit(struct wsn_gateway *gateway, uint64_t mote)
{
	uint32_t index = gateway ? mote_find(gateway, mote) : NONE;

	if (index == NONE)
		return gateway_fail(gateway, WSN_E_ARGUMENT, "no such mote was added or heard");
	for (uint32_t at = gateway->motes.at[index].stream; at != NONE; at = gateway->streams.at[at].next)
		wsni_stream_readmit(gateway, &gateway->streams.at[at]);
	return WSN_OK;
}

void wsn_gateway_readmit_all(struct wsn_gateway *gateway)
{
	for (uint32_t i = 0; i < gateway->streams.count; i++)
		wsni_stream_readmit(gateway, &gateway->streams.at[i]);
}
