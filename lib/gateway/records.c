/* The stored form of a gateway's state. Every value is a version byte, the fields below, and a CRC-16.
 *
 *   id                                   fields
 *   G                                    generation
 *   K fingerprint                        barred, Thread's sequence, send floor, the generation that trusts it
 *   C fingerprint mote                   counters reserved
 *   S fingerprint origin lane sequence   flags, highest, mark, then what the flags name, then the gaps
 *   T place                              a clock's name, an ASN, its time
 *
 * Fingerprints, addresses, names, marks and digests are little-endian; other numbers are LEB128. The first generation
 * is left out. */
#include <stdlib.h>

#include "gateway/state.h"

#define RECORD_VERSION 0
#define RECORD_CRC_LEN 2
#define MAX_GAPS (WINDOW_COUNTERS / 2 + 1)

enum { KIND_GATEWAY = 'G', KIND_SECRET = 'K', KIND_COUNTER = 'C', KIND_STREAM = 'S', KIND_CLOCK = 'T' };
enum {
	IS_STARTED = 1,
	IS_READMITTED = 2,
	IS_EXCUSED = 4,
	HAS_EARLY = 8,
	HAS_RECENT = 16,
	HAS_HELD = 32,
	ALL_FLAGS = 63
};
enum { HAS_TIME = 1, HAS_RSSI = 2, HAS_CHANNEL = 4 };

static void write_varint(struct writer *out, uint64_t number)
{
	for (; number > 0x7f; number >>= 7)
		write_u8(out, (uint8_t)number | 0x80U);
	write_u8(out, (uint8_t)number);
}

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

static void write_generation(struct writer *out, uint32_t generation)
{
	if (generation > FIRST_GENERATION)
		write_varint(out, generation - FIRST_GENERATION);
}

static uint32_t read_generation(struct reader *in, uint32_t most)
{
	return FIRST_GENERATION + (in->left ? (uint32_t)read_varint(in, most - FIRST_GENERATION) : 0);
}

/* Records are laid end to end. Their places are known only once the buffer has stopped moving. */
struct batch {
	struct wsn_gateway *gateway;
	struct writer out;
	size_t count;
	bool failed;
};

static void record_start(struct batch *batch, unsigned kind)
{
	struct wsn_buffer *bytes = &batch->gateway->record_bytes;

	if (bytes->cap - bytes->len < WSN_MAX_RECORD_ID_LEN + WSN_MAX_RECORD_LEN) {
		size_t cap = 2 * (bytes->cap + WSN_MAX_RECORD_LEN);
		uint8_t *data = realloc(bytes->data, cap);

		batch->failed |= !data;
		if (data)
			*bytes = (struct wsn_buffer){ data, cap, bytes->len };
	}
	batch->out = (struct writer){ bytes->data, batch->failed ? 0 : bytes->cap, bytes->len };
	write_u8(&batch->out, kind);
}

static void record_start_value(struct batch *batch)
{
	batch->gateway->records[batch->count].id.len = batch->out.len - batch->gateway->record_bytes.len;
	write_u8(&batch->out, RECORD_VERSION);
}

static void record_end(struct batch *batch)
{
	struct wsn_buffer *bytes = &batch->gateway->record_bytes;
	struct wsn_record *record = &batch->gateway->records[batch->count++];
	size_t start = bytes->len + record->id.len;
	struct wsn_buffer value;

	if (batch->failed)
		return;
	value = (struct wsn_buffer){ bytes->data + start, WSN_MAX_RECORD_LEN, batch->out.len - start };
	batch->failed = wsn_fcs_append(&value, RECORD_CRC_LEN);
	record->value.len = value.len;
	bytes->len = start + value.len;
}

static void record_start_of_secret(struct batch *batch, unsigned kind, uint32_t secret)
{
	record_start(batch, kind);
	write_number_le(&batch->out, batch->gateway->ring.secrets.at[secret].fingerprint, WSN_FINGERPRINT_LEN);
}

static void write_secret(struct batch *batch, uint32_t index)
{
	struct secret *secret = &batch->gateway->ring.secrets.at[index];

	if (secret->trusted_in == NONE)
		secret->trusted_in = batch->gateway->generation;
	record_start_of_secret(batch, KIND_SECRET, index);
	record_start_value(batch);
	write_varint(&batch->out, !secret->trusted_in);
	write_varint(&batch->out, secret->proved_sequence);
	write_varint(&batch->out, secret->send_floor);
	write_generation(&batch->out, secret->trusted_in);
	record_end(batch);
}

static void write_held(struct writer *out, const struct held *held)
{
	const struct wsn_rx *rx = &held->rx;

	write_varint(out, held->position);
	write_u8(out, (rx->has_time ? HAS_TIME : 0U) | (rx->has_rssi ? HAS_RSSI : 0U) |
			      (rx->has_channel ? HAS_CHANNEL : 0U));
	write_varint(out, rx->time_us);
	write_u16_le(out, (uint16_t)rx->rssi);
	write_u16_le(out, rx->channel);
	write_varint(out, rx->wire.len);
	write_bytes(out, rx->wire.data, rx->wire.len);
}

static void write_gaps(struct writer *out, const struct stream *stream)
{
	uint64_t from = 0;

	for (uint32_t i = 0; i < stream->gaps.count; i++) {
		write_varint(out, stream->gaps.at[i].first - from);
		write_varint(out, stream->gaps.at[i].last - stream->gaps.at[i].first);
		from = stream->gaps.at[i].last + 1;
	}
}

static void write_stream(struct batch *batch, const struct stream *stream)
{
	struct writer *out = &batch->out;

	record_start_of_secret(batch, KIND_STREAM, stream->id.secret);
	write_number_le(out, stream->id.origin, 8);
	write_u8(out, stream->id.lane);
	write_varint(out, stream->id.sequence);
	record_start_value(batch);
	write_u8(out, (stream->started ? IS_STARTED : 0U) | (stream->readmitted ? IS_READMITTED : 0U) |
			      (stream->excused ? IS_EXCUSED : 0U) | (stream->early_count ? HAS_EARLY : 0U) |
			      (stream->recent[0].digest ? HAS_RECENT : 0U) | (stream->held ? HAS_HELD : 0U));
	write_varint(out, stream->highest);
	write_u16_le(out, stream->mark);
	if (stream->early_count) {
		write_varint(out, stream->early_end);
		write_varint(out, stream->early_count);
	}
	for (size_t i = 0; i < stream->early_count; i++)
		write_u16_le(out, stream->early[i]);
	for (size_t i = 0; stream->recent[0].digest && i < RECENT_FRAMES; i++) {
		write_number_le(out, stream->recent[i].digest, 4);
		write_varint(out, (uint32_t)stream->highest - stream->recent[i].asn);
	}
	if (stream->held)
		write_held(out, stream->held);
	write_gaps(out, stream);
	record_end(batch);
}

static void write_clock(struct batch *batch, size_t place)
{
	const struct clock *clock = &batch->gateway->clocks[place];

	record_start(batch, KIND_CLOCK);
	write_varint(&batch->out, place);
	record_start_value(batch);
	write_number_le(&batch->out, clock->name, 8);
	write_varint(&batch->out, clock->asn);
	write_varint(&batch->out, clock->time_us);
	record_end(batch);
}

/* The records that received frames have changed. */
static size_t count_heard(const struct wsn_gateway *gateway)
{
	size_t count = gateway->dirty_streams;

	for (size_t i = 0; i < gateway->clock_count; i++)
		count += gateway->clocks[i].dirty;
	return count;
}

static size_t count_standing(const struct wsn_gateway *gateway)
{
	return (size_t)gateway->ring.dirty_secrets + !gateway->has_stored;
}

/* Every batch starts with the keys' standing: a state without it would leave barred keys free. */
static bool batch_start(struct batch *batch, struct wsn_gateway *gateway, size_t more)
{
	size_t count = count_standing(gateway) + more;

	*batch = (struct batch){ .gateway = gateway };
	gateway->phase = PHASE_RUNNING;
	gateway->record_bytes.len = 0;
	if (count >= gateway->record_cap) {
		struct wsn_record *records = reallocarray(gateway->records, 2 * count + 1, sizeof(*records));

		if (!records)
			return false;
		gateway->records = records;
		gateway->record_cap = 2 * count + 1;
	}
	if (!gateway->has_stored) {
		record_start(batch, KIND_GATEWAY);
		record_start_value(batch);
		write_generation(&batch->out, gateway->generation);
		record_end(batch);
	}
	for (uint32_t i = 0; gateway->ring.dirty_secrets && i < gateway->ring.secrets.count; i++)
		if (gateway->ring.secrets.at[i].dirty)
			write_secret(batch, i);
	return true;
}

static wsn_status batch_store(const struct batch *batch, wsn_store_fn *store, void *user)
{
	struct wsn_gateway *gateway = batch->gateway;
	const uint8_t *at = gateway->record_bytes.data;

	if (batch->failed)
		return gateway_out_of_memory(gateway);
	for (size_t i = 0; i < batch->count; i++) {
		gateway->records[i].id.data = at;
		gateway->records[i].value.data = at + gateway->records[i].id.len;
		at += gateway->records[i].id.len + gateway->records[i].value.len;
	}
	if (store(user, gateway->records, batch->count))
		return gateway_fail(gateway, WSN_E_STORE, "the state could not be stored");
	for (uint32_t i = 0; gateway->ring.dirty_secrets; i++)
		secret_mark_stored(&gateway->ring, &gateway->ring.secrets.at[i]);
	gateway->has_stored = true;
	return WSN_OK;
}

size_t wsn_gateway_uncommitted(const struct wsn_gateway *gateway)
{
	return count_standing(gateway) + count_heard(gateway);
}

wsn_status wsn_gateway_commit(struct wsn_gateway *gateway, wsn_store_fn *store, void *user)
{
	struct batch batch;
	wsn_status status;

	if (!gateway || !store)
		return gateway_fail(gateway, WSN_E_ARGUMENT, "no store");
	if (gateway->lacks_records)
		return gateway_lacks_records(gateway);
	if (!batch_start(&batch, gateway, count_heard(gateway)))
		return gateway_out_of_memory(gateway);
	for (uint32_t at = gateway->first_dirty; at != NONE; at = gateway->streams.at[at].next_dirty)
		write_stream(&batch, &gateway->streams.at[at]);
	for (size_t i = 0; i < gateway->clock_count; i++)
		if (gateway->clocks[i].dirty)
			write_clock(&batch, i);
	status = batch_store(&batch, store, user);
	if (status)
		return status;
	for (size_t i = 0; i < gateway->clock_count; i++)
		gateway->clocks[i].dirty = false;
	for (; gateway->first_dirty != NONE;
	     gateway->first_dirty = gateway->streams.at[gateway->first_dirty].next_dirty)
		gateway->streams.at[gateway->first_dirty].dirty = false;
	gateway->dirty_streams = 0;
	return WSN_OK;
}

wsn_status wsni_store_counter(struct wsn_gateway *gateway, const struct send_counter *counter, wsn_store_fn *store,
			      void *user)
{
	struct batch batch;

	if (!batch_start(&batch, gateway, 1))
		return gateway_out_of_memory(gateway);
	record_start_of_secret(&batch, KIND_COUNTER, counter->secret);
	write_number_le(&batch.out, counter->mote, 8);
	record_start_value(&batch);
	write_varint(&batch.out, counter->reserved);
	record_end(&batch);
	return batch_store(&batch, store, user);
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
