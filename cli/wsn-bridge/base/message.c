/* A message is a byte string: its kind, and then an envelope or the fields of a record. */
#include "base/message.h"

#include <endian.h>

#include "base/envelope.h"
#include "base/pack.h"
#include "common/cursor.h"

/* These bits are in users' files. */
enum {
	HAS_COUNTER = 1 << 0,
	HAS_LEVEL = 1 << 1,
	HAS_RSSI = 1 << 2,
	HAS_CHANNEL = 1 << 3,
	HAS_ASN = 1 << 4,
	HAS_AM_TYPE = 1 << 5,
	REPLAY_UNCHECKED = 1 << 6,
};

/* The length is not known until the end, so it is written then, as a number padded to two bytes. */
#define LENGTH_LEN 2

static size_t begin(struct wsn_buffer *out, enum message_kind kind)
{
	const uint8_t start[LENGTH_LEN + 1] = { 0, 0, (uint8_t)kind };

	pack_raw(out, start, sizeof(start));
	return out->len - sizeof(start);
}

static void end(struct wsn_buffer *out, size_t start)
{
	size_t len = out->len - start - LENGTH_LEN;

	out->data[start] = (uint8_t)(len | 0x80);
	out->data[start + 1] = (uint8_t)(len >> 7);
}

/* With its terminator, so that it can be used where it lies. */
static void pack_name(struct wsn_buffer *out, const char *name)
{
	pack_bytes(out, (struct wsn_bytes){ (const uint8_t *)name, name ? strlen(name) + 1 : 0 });
}

static const char *unpack_name(struct wsn_bytes *in)
{
	struct wsn_bytes name = unpack_bytes(in);

	return name.len && !name.data[name.len - 1] ? (const char *)name.data : NULL;
}

static void pack_address(struct wsn_buffer *out, const struct wsn_address *address)
{
	uint64_t value = htole64(address->value);

	pack_bytes(out, (struct wsn_bytes){ (const uint8_t *)&value, address->len });
}

static struct wsn_address unpack_address(struct wsn_bytes *in)
{
	struct cursor bytes = cursor_over(unpack_bytes(in));
	uint8_t len = (uint8_t)bytes.left;

	return (struct wsn_address){ .value = take_le(&bytes, len), .len = len };
}

static void pack_if(struct wsn_buffer *out, bool present, uint64_t number)
{
	if (present)
		pack_number(out, number);
}

static uint64_t unpack_if(struct wsn_bytes *in, uint64_t flags, unsigned flag, bool *present)
{
	*present = flags & flag;
	return *present ? unpack_number(in) : 0;
}

void message_pack_opened(struct wsn_buffer *out, const struct frame_record *record, struct wsn_bytes captured)
{
	size_t start = begin(out, MESSAGE_OPENED);

	pack_bytes(out, captured);
	pack_name(out, record->mote);
	pack_address(out, &record->src);
	pack_address(out, &record->dst);
	pack_name(out, record->key);
	pack_bytes(out, (struct wsn_bytes){ record->id, WSN_FRAME_ID_LEN });
	pack_bytes(out, record->payload);
	pack_number(out, record->n);
	pack_number(out, record->time_us);
	pack_number(out, record->type);
	pack_number(out, (record->has_counter ? HAS_COUNTER : 0) | (record->has_level ? HAS_LEVEL : 0) |
				 (record->has_rssi ? HAS_RSSI : 0) | (record->has_channel ? HAS_CHANNEL : 0) |
				 (record->has_asn ? HAS_ASN : 0) | (record->has_am_type ? HAS_AM_TYPE : 0) |
				 (record->replay_unchecked ? REPLAY_UNCHECKED : 0));
	pack_if(out, record->has_counter, record->counter);
	pack_if(out, record->has_level, record->level);
	pack_if(out, record->has_rssi, (uint16_t)-record->rssi);
	pack_if(out, record->has_channel, record->channel);
	pack_if(out, record->has_asn, record->asn);
	pack_if(out, record->has_am_type, record->am_type);
	end(out, start);
}

static void unpack_record(struct wsn_bytes in, struct frame_record *record)
{
	*record = (struct frame_record){
		.verdict = WSN_VERDICT_OK, .has_time = true, .has_type = true, .has_payload = true
	};
	unpack_bytes(&in);
	record->mote = unpack_name(&in);
	record->src = unpack_address(&in);
	record->dst = unpack_address(&in);
	record->key = unpack_name(&in);
	record->id = unpack_bytes(&in).data;
	record->payload = unpack_bytes(&in);
	record->n = unpack_number(&in);
	record->time_us = unpack_number(&in);
	record->type = (uint8_t)unpack_number(&in);

	uint64_t flags = unpack_number(&in);

	record->counter = (uint32_t)unpack_if(&in, flags, HAS_COUNTER, &record->has_counter);
	record->level = (uint8_t)unpack_if(&in, flags, HAS_LEVEL, &record->has_level);
	record->rssi = (int16_t)-unpack_if(&in, flags, HAS_RSSI, &record->has_rssi);
	record->channel = (uint16_t)unpack_if(&in, flags, HAS_CHANNEL, &record->has_channel);
	record->asn = unpack_if(&in, flags, HAS_ASN, &record->has_asn);
	record->am_type = (uint8_t)unpack_if(&in, flags, HAS_AM_TYPE, &record->has_am_type);
	record->replay_unchecked = flags & REPLAY_UNCHECKED;
}

void message_pack_raw(struct wsn_buffer *out, const struct arrival *arrival, const char *gateway)
{
	size_t start = begin(out, MESSAGE_RAW);

	envelope_write(out, arrival, gateway);
	end(out, start);
}

struct message message_unpack(struct wsn_bytes *in)
{
	struct message message = { .body = unpack_bytes(in) };

	message.kind = (enum message_kind)unpack_number(&message.body);
	return message;
}

void message_json(const struct message *message, struct wsn_buffer *out)
{
	struct frame_record record;

	if (message->kind == MESSAGE_RAW) {
		pack_raw(out, message->body.data, message->body.len);
		return;
	}
	unpack_record(message->body, &record);

	char *start = (char *)pack_room(out, RECORD_MAX_LEN);

	out->len += (size_t)(put_record(start, &record) - start) - 1;
}

void message_pcap(const struct message *message, struct wsn_buffer *out)
{
	struct wsn_bytes body = message->body, captured = unpack_bytes(&body);

	pack_raw(out, captured.data, captured.len);
}

struct wsn_bytes message_sender(const struct message *message, char mem[ADDRESS_TEXT_CAP])
{
	struct frame_record record;

	unpack_record(message->body, &record);
	put_address(mem, &record.src);

	const char *name = record.mote ? record.mote : record.src.len ? mem : "unknown";

	return (struct wsn_bytes){ (const uint8_t *)name, strlen(name) };
}
