/* Hands what has changed to the store, as records. */
#include <stdlib.h>

#include "gateway/records.h"
#include "gateway/state.h"

static void write_varint(struct writer *out, uint64_t number)
{
	for (; number > 0x7f; number >>= 7)
		write_u8(out, (uint8_t)number | 0x80U);
	write_u8(out, (uint8_t)number);
}

static void write_generation(struct writer *out, uint32_t generation)
{
	if (generation > FIRST_GENERATION)
		write_varint(out, generation - FIRST_GENERATION);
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
			      (stream->recent[0].digest ? HAS_RECENT : 0U) | (stream->held ? HAS_HELD : 0U) |
			      (stream->spent ? HAS_SPENT : 0U));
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
	if (stream->spent)
		write_varint(out, stream->spent);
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
