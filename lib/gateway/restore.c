/* Rebuilds a gateway's state from stored records, which may be damaged. */
#include "gateway/records.h"
#include "gateway/state.h"

#define MAX_GAPS (WINDOW_COUNTERS / 2 + 1)

/* A number above `most` counts as an overrun. */
static uint64_t read_varint(struct reader *in, uint64_t most)
{
	uint64_t number = 0;
	unsigned byte = 0x80;

	for (unsigned shift = 0; byte & 0x80 && shift < 64; shift += 7) {
		byte = read_u8(in);
		number |= (uint64_t)(byte & 0x7f) << shift;
	}
	in->overrun |= number > most || byte & 0x80;
	return in->overrun ? 0 : number;
}

static uint32_t read_generation(struct reader *in, uint32_t most)
{
	return FIRST_GENERATION + (in->left ? (uint32_t)read_varint(in, most - FIRST_GENERATION) : 0);
}

static void restore_secret(struct keyring *ring, struct secret *secret, struct reader *in)
{
	bool barred = read_varint(in, 1);
	uint32_t sequence = (uint32_t)read_varint(in, UINT32_MAX);

	secret->send_floor = (uint32_t)read_varint(in, UINT32_MAX);
	secret->trusted_in = barred ? 0 : read_generation(in, NONE);
	if (sequence > secret->proved_sequence)
		secret->proved_sequence = sequence;
	secret_raise_sequence(secret, sequence);
	if (secret->trusted_in != NONE)
		secret_mark_stored(ring, secret);
}

static wsn_status restore_counter(struct wsn_gateway *gateway, uint32_t secret, struct reader *id, struct reader *in)
{
	struct send_counter *counter = wsni_counter_get(gateway, secret, read_u64_le(id));
	uint32_t reserved = (uint32_t)read_varint(in, UINT32_MAX);

	if (!counter)
		return WSN_E_SPACE;
	if (reserved > counter->reserved)
		counter->next = counter->reserved = reserved;
	return WSN_OK;
}

static void restore_clock(struct wsn_gateway *gateway, struct reader *id, struct reader *in)
{
	size_t place = (size_t)read_varint(id, MAX_CLOCKS - 1);
	struct clock *clock = &gateway->clocks[place];

	clock->name = read_u64_le(in);
	clock->asn = read_varint(in, WSN_MAX_ASN);
	clock->time_us = read_varint(in, UINT64_MAX);
	if (place >= gateway->clock_count)
		gateway->clock_count = place + 1;
}

static wsn_status restore_held(struct wsn_gateway *gateway, struct stream *stream, struct reader *in)
{
	struct wsn_rx rx = WSN_INIT(wsn_rx);
	uint64_t position = read_varint(in, WSN_MAX_ASN);
	unsigned flags = read_u8(in);

	rx.has_time = flags & HAS_TIME;
	rx.has_rssi = flags & HAS_RSSI;
	rx.has_channel = flags & HAS_CHANNEL;
	rx.time_us = read_varint(in, UINT64_MAX);
	rx.rssi = (int16_t)read_u16_le(in);
	rx.channel = read_u16_le(in);
	rx.wire.len = (size_t)read_varint(in, WSN_MAX_FRAME_LEN);
	rx.wire.data = read_bytes(in, rx.wire.len);
	if (in->overrun || rx.wire.len < MIN_TAG_LEN || position <= stream->highest)
		return WSN_E_MALFORMED;
	if (!wsni_held_start(stream, &rx, rx.wire, position))
		return WSN_E_SPACE;
	gateway->verdicts[WSN_VERDICT_HELD]++;
	return WSN_OK;
}

static wsn_status restore_gaps(struct stream *stream, struct reader *in, bool keep)
{
	uint64_t from = 0;

	for (size_t count = 0; in->left; count++) {
		struct gap gap = { from + read_varint(in, WSN_MAX_ASN), 0 };

		gap.last = gap.first + read_varint(in, WSN_MAX_ASN);
		from = gap.last + 1;
		if (gap.last >= stream->highest || count == (stream->id.lane & LANE_ASN ? WINDOW_ASNS : MAX_GAPS))
			return WSN_E_MALFORMED;
		if (keep && ARRAY_HAS_ROOM(stream->gaps))
			stream->gaps.at[stream->gaps.count++] = gap;
	}
	return WSN_OK;
}

static wsn_status restore_stream_value(struct wsn_gateway *gateway, struct stream *stream, struct reader *in)
{
	unsigned flags = (unsigned)read_varint(in, ALL_FLAGS);
	wsn_status status = WSN_OK;

	gateway->verdicts[WSN_VERDICT_HELD] -= stream->held != NULL;
	wsni_held_free(stream->held);
	stream->held = NULL;
	wsni_stream_forget(stream);
	stream->started = flags & IS_STARTED;
	stream->readmitted = flags & IS_READMITTED;
	stream->excused = flags & IS_EXCUSED;
	stream->highest = read_varint(in, !stream->started	       ? 0
					  : stream->id.lane & LANE_ASN ? WSN_MAX_ASN
								       : LAST_COUNTER);
	stream->mark = read_u16_le(in);
	if (flags & HAS_EARLY) {
		stream->early_end = (uint32_t)read_varint(in, NEAR_ZERO_ASN);
		stream->early_count = (uint8_t)read_varint(in, EARLY_FRAMES);
	}
	for (size_t i = 0; i < stream->early_count; i++)
		stream->early[i] = read_u16_le(in);
	for (size_t i = 0; flags & HAS_RECENT && i < RECENT_FRAMES; i++) {
		stream->recent[i].digest = read_u32_le(in);
		stream->recent[i].asn = (uint32_t)(stream->highest - read_varint(in, UINT32_MAX));
	}
	if (flags & HAS_HELD)
		status = restore_held(gateway, stream, in);
	stream->spent = flags & HAS_SPENT ? (uint32_t)read_varint(in, UINT32_MAX) : 0;
	return status ? status : restore_gaps(stream, in, gateway->config.out_of_order);
}

static wsn_status restore_stream(struct wsn_gateway *gateway, uint32_t secret, struct reader *id_in, struct reader *in)
{
	struct stream_id id = { .origin = read_u64_le(id_in), .secret = secret };
	uint32_t mote, stream, key = gateway->ring.secrets.at[secret].key;

	id.lane = (uint8_t)read_varint(id_in, LANE_MASK);
	id.sequence = (uint32_t)read_varint(id_in, UINT32_MAX);
	if (id_in->overrun)
		return WSN_E_MALFORMED;
	mote = wsni_mote_admit(gateway, wsni_mote_address(gateway, id.origin, id.lane));
	stream = stream_find(gateway, mote, &id);
	if (stream == NONE)
		stream = wsni_stream_add(gateway, mote, &id);
	if (stream == NONE)
		return WSN_E_SPACE;
	/* A mote heard under several keys is taken to be on the newest. */
	if (!(id.lane & LANE_REPLY) && (gateway->motes.at[mote].key == NONE || gateway->motes.at[mote].key < key))
		gateway->motes.at[mote].key = key;
	return restore_stream_value(gateway, &gateway->streams.at[stream], in);
}

static wsn_status restore_record(struct wsn_gateway *gateway, struct reader id, struct reader in)
{
	unsigned kind = read_u8(&id);
	wsn_status status = WSN_OK;

	if (read_u8(&in) != RECORD_VERSION)
		return WSN_E_UNSUPPORTED;
	if (kind == KIND_SECRET || kind == KIND_COUNTER || kind == KIND_STREAM) {
		uint32_t secret = wsni_secret_find(&gateway->ring, read_u64_le(&id));

		if (secret == NONE)
			return id.overrun ? WSN_E_MALFORMED : WSN_OK;
		if (kind == KIND_SECRET)
			restore_secret(&gateway->ring, &gateway->ring.secrets.at[secret], &in);
		else if (kind == KIND_COUNTER)
			status = restore_counter(gateway, secret, &id, &in);
		else
			status = restore_stream(gateway, secret, &id, &in);
	} else if (kind == KIND_CLOCK) {
		restore_clock(gateway, &id, &in);
	} else if (kind == KIND_GATEWAY) {
		gateway->generation = read_generation(&in, NONE - 1);
	} else {
		return WSN_E_MALFORMED;
	}
	return id.overrun || id.left || in.overrun || (in.left && !status) ? WSN_E_MALFORMED : status;
}

wsn_status wsn_gateway_restore(struct wsn_gateway *gateway, const struct wsn_record *record)
{
	wsn_status status = WSN_E_MALFORMED;

	if (!gateway || !record || !bytes_valid(record->id) || !bytes_valid(record->value))
		return gateway_fail(gateway, WSN_E_ARGUMENT, "no record");
	if (gateway->phase == PHASE_RUNNING)
		return gateway_fail(gateway, WSN_E_POLICY, "records must be restored before the gateway is used");
	if (gateway->phase == PHASE_SETTING_UP) {
		/* A key that the state does not know has sent nothing. It stays dirty, so that the next commit makes
		 * it known and a backup of that state bars it. */
		for (uint32_t i = 0; i < gateway->ring.secrets.count; i++)
			gateway->ring.secrets.at[i].trusted_in = NONE;
		gateway->has_stored = true;
		gateway->phase = PHASE_RESTORING;
	}
	if (record->value.len > RECORD_CRC_LEN && record->value.len <= WSN_MAX_RECORD_LEN &&
	    wsn_fcs_matches(record->value, RECORD_CRC_LEN))
		status = restore_record(
			gateway, reader_of(record->id),
			reader_of((struct wsn_bytes){ record->value.data, record->value.len - RECORD_CRC_LEN }));
	gateway->lacks_records |= status != WSN_OK;
	if (status == WSN_E_SPACE)
		return gateway_fail(gateway, status, "the state has more senders than there is room for");
	if (status)
		return gateway_fail(gateway, status,
				    status == WSN_E_MALFORMED ? "a record is damaged"
							      : "a record is from a later version");
	return WSN_OK;
}
