#include "sink/sink.h"

#include <endian.h>
#include <stdlib.h>

#include "base/pack.h"

#define MESSAGES_PER_TURN 8192
#define STALLED_AFTER (3 * SECOND)

#if HAVE_MQTT
#define IF_MQTT(type) &(type)
#else
#define IF_MQTT(type) NULL
#endif

const struct scheme sink_schemes[] = {
	{ "json", SYNTAX_PATH, &sink_json, NULL },
	{ "pcap", SYNTAX_PATH, &sink_pcap, NULL },
	{ "udp", SYNTAX_ADDRESS, &sink_udp, NULL },
	{ "mqtt", SYNTAX_BROKER, IF_MQTT(sink_mqtt), NULL },
	{ "mqtts", SYNTAX_BROKER, IF_MQTT(sink_mqtt), NULL },
	{ "raw-mqtt", SYNTAX_BROKER, IF_MQTT(sink_raw_mqtt), NULL },
	{ "raw-mqtts", SYNTAX_BROKER, IF_MQTT(sink_raw_mqtt), NULL },
	{ 0 },
};

static uint64_t record_id(const struct sink *sink)
{
	return htole64(name_hash(sink->endpoint.text));
}

static bool take_saved_mark(void *user, struct wsn_bytes id, struct wsn_bytes value)
{
	struct sink *sink = user;
	uint64_t own = record_id(sink);
	struct store_mark mark = { .bytes = unpack_number(&value) };

	mark.messages = unpack_number(&value);
	if (id.len != sizeof(own) || memcmp(id.data, &own, sizeof(own)) != 0 || mark.messages < sink->saved.messages)
		return true;
	if (mark.bytes > sink->saved.bytes)
		sink->saved = mark;
	sink->saved_len = unpack_number(&value) - 1;
	return true;
}

bool sink_open(struct sink *sink, const struct scheme *scheme, const struct endpoint *endpoint,
	       const struct sink_host *host)
{
	*sink = (struct sink){
		.host = host,
		.endpoint = *endpoint,
		.health = { .name = endpoint->text },
		.saved = store_extent(host->store)->tail,
		.saved_len = NO_LEN,
		.moved_at = monotonic_now(),
	};
	if (!store_load(host->store, RECORD_SINK, take_saved_mark, sink))
		return report_error("cannot read the state: %s", store_error(host->store));
	sink->next = sink->done = sink->safe = sink->saved;
	sink->safe_len = sink->saved_len;
	sink->type = scheme->type;
	if (sink->type->open(sink))
		return true;
	sink_close(sink);
	return false;
}

void sink_close(struct sink *sink)
{
	if (sink->type)
		sink->type->close(sink);
	free(sink->row.data);
	*sink = (struct sink){ 0 };
}

static bool has_next(struct sink *sink)
{
	if (sink->unread.len)
		return true;
	if (!store_read(sink->host->store, &sink->next, &sink->row))
		return health_fail(&sink->health, "cannot read the outbox: %s", store_error(sink->host->store));
	sink->unread = packed(&sink->row);
	return sink->unread.len != 0;
}

static void hand_over_next(struct sink *sink)
{
	size_t before = sink->unread.len;
	struct message message = message_unpack(&sink->unread);

	sink->next.bytes += before - sink->unread.len;
	sink->next.messages++;
	if (message.kind == sink->type->takes)
		sink->type->put(sink, &message);
}

bool sink_pump(struct sink *sink, uint64_t now)
{
	uint64_t done_before = sink->done.messages;
	size_t handed = 0;

	for (; handed < MESSAGES_PER_TURN && sink->type->has_room(sink) && has_next(sink); handed++)
		hand_over_next(sink);
	sink->type->flush(sink);
	if (!sink->type->sync)
		sink->safe = sink->done;
	if (handed || sink->done.messages != done_before || !sink_waiting(sink))
		sink->moved_at = now;
	return handed && sink->next.messages < store_extent(sink->host->store)->head.messages;
}

void sink_sync(struct sink *sink)
{
	if (sink->type->sync)
		sink->type->sync(sink);
}

void sink_save(struct sink *sink, struct wsn_buffer *records)
{
	if (sink->safe.messages == sink->saved.messages && sink->safe_len == sink->saved_len)
		return;

	uint64_t id = record_id(sink);
	uint8_t mem[4 * PACK_MAX_NUMBER_LEN];
	struct wsn_buffer value = { mem, sizeof(mem), 0 };

	pack_number(&value, sink->safe.bytes);
	pack_number(&value, sink->safe.messages);
	pack_number(&value, sink->safe_len + 1);
	store_pack_record(records, RECORD_SINK, (struct wsn_bytes){ (const uint8_t *)&id, sizeof(id) }, packed(&value));
	sink->saved = sink->safe;
	sink->saved_len = sink->safe_len;
}

uint64_t sink_waiting(const struct sink *sink)
{
	return store_extent(sink->host->store)->head.messages - sink->done.messages;
}

const char *sink_problem(const struct sink *sink, uint64_t now)
{
	if (sink->health.problem[0])
		return sink->health.problem;
	return sink_waiting(sink) && now > sink->moved_at + STALLED_AFTER ? "it has stopped taking records" : NULL;
}

void sink_rewind(struct sink *sink, struct store_mark mark)
{
	sink->next = sink->done = mark;
	sink->unread.len = 0;
}
