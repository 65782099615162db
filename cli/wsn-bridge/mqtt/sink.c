/* Records, or unopened frames, to a broker at QoS 1. A message is done when the broker has acknowledged it and all
 * before it. Each connection has a new client and starts at the first message not done, which keeps the order. */
#include <ctype.h>
#include <mqtt_protocol.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/json.h"
#include "base/pack.h"
#include "mqtt/client.h"
#include "sink/sink.h"

#define WINDOW 128 /* libmosquitto would queue without limit */
#define FIRST_PAUSE (200 * MILLISECOND)
#define LONGEST_PAUSE (8 * SECOND)
#define CONNECT_LIMIT (15 * SECOND)

enum phase { PHASE_PAUSED, PHASE_DIALLING, PHASE_GREETING, PHASE_ONLINE };

struct in_flight {
	int id;
	bool acknowledged;
	struct store_mark end;
};

struct mqtt_sink {
	struct mosquitto *client;
	enum phase phase;
	uint64_t deadline, pause;
	const char *problem; /* set by a callback, for hanging up once libmosquitto has returned */
	char cause[MQTT_CAUSE_CAP];
	sd_event_source *socket;
	bool held;

	struct worker dialler;
	atomic_bool dialled;
	const char *dial_problem;

	struct in_flight window[WINDOW];
	size_t oldest, count;
	struct wsn_buffer topic, payload;
	const char *presence_topic, *command_topic, *reply_topic;
};

static void write_presence(struct sink *sink, bool online)
{
	struct mqtt_sink *mqtt = sink->state;

	mqtt->payload.len = 0;
	json_append(&mqtt->payload,
		    json_pack("{s:o, s:b}", "bridge", json_text(sink->endpoint.mqtt.bridge_name), "online", online));
}

static int publish(struct mqtt_sink *mqtt, int *id, const char *topic, bool retain)
{
	return mosquitto_publish(mqtt->client, id, topic, (int)mqtt->payload.len, mqtt->payload.data, MQTT_QOS, retain);
}

static void on_log(struct mosquitto *client, void *user, int level, const char *line)
{
	struct mqtt_sink *mqtt = ((struct sink *)user)->state;

	(void)client;
	mqtt_keep_cause(mqtt->cause, level, line);
}

static void on_connect(struct mosquitto *client, void *user, int reason)
{
	struct sink *sink = user;
	struct mqtt_sink *mqtt = sink->state;

	mosquitto_log_callback_set(client, NULL);
	if (reason) {
		mqtt->problem = mqtt_refusal(reason);
		return;
	}
	mqtt->phase = PHASE_ONLINE;
	sink->health.problem[0] = '\0';
	sink->moved_at = monotonic_now();
	write_presence(sink, true);
	publish(mqtt, NULL, mqtt->presence_topic, true);
	if (mqtt->command_topic)
		mosquitto_subscribe_v5(client, NULL, mqtt->command_topic, MQTT_QOS, MQTT_SUB_OPT_RETAIN_AS_PUBLISHED,
				       NULL);
}

static void on_acknowledged(struct mosquitto *client, void *user, int id, int reason,
			    const mosquitto_property *properties)
{
	struct sink *sink = user;
	struct mqtt_sink *mqtt = sink->state;

	(void)client, (void)properties;
	for (size_t i = 0; i < mqtt->count; i++) {
		struct in_flight *entry = &mqtt->window[(mqtt->oldest + i) % WINDOW];

		if (entry->id != id)
			continue;
		entry->acknowledged = reason < MQTT_RC_UNSPECIFIED;
		if (!entry->acknowledged)
			mqtt->problem = intern("the broker refused a record: %s", mosquitto_reason_string(reason));
		break;
	}
	if (mqtt->problem || (sink_waiting(sink) && !(mqtt->count && mqtt->window[mqtt->oldest].acknowledged)))
		return;
	for (; mqtt->count && mqtt->window[mqtt->oldest].acknowledged; mqtt->count--) {
		sink->done = mqtt->window[mqtt->oldest].end;
		mqtt->oldest = (mqtt->oldest + 1) % WINDOW;
	}
	/* Only now, or a broker that takes the connection and refuses every record would be called without a pause. */
	mqtt->pause = FIRST_PAUSE;
	health_recover(&sink->health);
}

/* A retained command would be obeyed again after every reconnection. */
static void on_command(struct mosquitto *client, void *user, const struct mosquitto_message *message)
{
	struct sink *sink = user;
	struct mqtt_sink *mqtt = sink->state;

	(void)client;
	if (message->retain || !message->payloadlen || !mqtt->command_topic)
		return;
	mqtt->payload.len = 0;
	sink->host->command(sink->host->user, (struct wsn_bytes){ message->payload, (size_t)message->payloadlen },
			    &mqtt->payload);
	mosquitto_publish(client, NULL, mqtt->reply_topic, (int)mqtt->payload.len, mqtt->payload.data, 0, false);
}

static void drop_client(struct mqtt_sink *mqtt)
{
	while (!worker_stop(&mqtt->dialler))
		continue;
	mqtt->socket = sd_event_source_disable_unref(mqtt->socket);
	mosquitto_destroy(mqtt->client);
	mqtt->client = NULL;
	mqtt->problem = NULL;
	mqtt->cause[0] = '\0';
	mqtt->count = 0;
	mqtt->held = false;
	mqtt->phase = PHASE_PAUSED;
}

static void hang_up(struct sink *sink, const char *problem)
{
	struct mqtt_sink *mqtt = sink->state;

	health_fail(&sink->health, "%s; retrying, and keeping records in the outbox", problem);
	drop_client(mqtt);
	sink_rewind(sink, sink->done);
	mqtt->deadline = monotonic_now() + mqtt->pause;
	if (mqtt->pause < LONGEST_PAUSE)
		mqtt->pause *= 2;
}

/* Follows every call that lets libmosquitto use the socket. */
static void follow_up(struct sink *sink, int result)
{
	struct mqtt_sink *mqtt = sink->state;

	if (mqtt->problem)
		hang_up(sink, mqtt->problem);
	else if (result != MOSQ_ERR_SUCCESS)
		hang_up(sink, mqtt_explain(mqtt->cause, result));
	else if (mosquitto_socket(mqtt->client) < 0)
		hang_up(sink, "the broker does not answer");
}

/* From the first packet of a turn to its flush. */
static void hold(struct mqtt_sink *mqtt, bool held)
{
	if (held != mqtt->held)
		mqtt_hold(mqtt->client, held);
	mqtt->held = held;
}

static int on_socket(sd_event_source *source, int fd, uint32_t events, void *user)
{
	struct sink *sink = user;
	struct mqtt_sink *mqtt = sink->state;

	(void)source, (void)fd, (void)events;
	hold(mqtt, true);

	int result = mosquitto_loop_read(mqtt->client, 1);

	if (result == MOSQ_ERR_SUCCESS && mosquitto_want_write(mqtt->client))
		result = mosquitto_loop_write(mqtt->client, 1);
	follow_up(sink, result);
	return 0;
}

static void *dial(void *user)
{
	struct sink *sink = user;
	struct mqtt_sink *mqtt = sink->state;
	int result = mqtt_dial(mqtt->client, &sink->endpoint, false);

	mqtt->dial_problem = result == MOSQ_ERR_SUCCESS ? NULL : mqtt_explain(mqtt->cause, result);
	mqtt->dialled = true;
	return NULL;
}

/* Looking up the name and connecting can block, so they have their own thread. */
static void start_dialling(struct sink *sink, uint64_t now)
{
	struct mqtt_sink *mqtt = sink->state;

	mqtt->client = mqtt_new(&sink->endpoint, false, sink);
	if (!mqtt->client) {
		hang_up(sink, report_last_error());
		return;
	}
	write_presence(sink, false);
	mosquitto_will_set(mqtt->client, mqtt->presence_topic, (int)mqtt->payload.len, mqtt->payload.data, MQTT_QOS,
			   true);
	mosquitto_int_option(mqtt->client, MOSQ_OPT_SEND_MAXIMUM, WINDOW);
	mosquitto_log_callback_set(mqtt->client, on_log);
	mosquitto_connect_callback_set(mqtt->client, on_connect);
	mosquitto_publish_v5_callback_set(mqtt->client, on_acknowledged);
	mosquitto_message_callback_set(mqtt->client, on_command);
	mqtt->phase = PHASE_DIALLING;
	mqtt->deadline = now + CONNECT_LIMIT;
	mqtt->dialled = false;
	worker_start(&mqtt->dialler, dial, sink);
}

static void finish_dialling(struct sink *sink)
{
	struct mqtt_sink *mqtt = sink->state;

	mqtt->phase = PHASE_GREETING;
	if (mqtt->dial_problem)
		hang_up(sink, mqtt->dial_problem);
	else if (sd_event_add_io(sink->host->loop, &mqtt->socket, mosquitto_socket(mqtt->client), EPOLLIN, on_socket,
				 sink) < 0)
		hang_up(sink, "cannot watch its socket");
}

static void tick(struct sink *sink, uint64_t now)
{
	struct mqtt_sink *mqtt = sink->state;

	if (mqtt->phase == PHASE_PAUSED && now >= mqtt->deadline)
		start_dialling(sink, now);
	else if (mqtt->phase == PHASE_DIALLING && mqtt->dialled)
		finish_dialling(sink);
	else if (mqtt->phase == PHASE_DIALLING && now >= mqtt->deadline)
		worker_stop(&mqtt->dialler);
	else if (mqtt->phase == PHASE_GREETING && now >= mqtt->deadline)
		hang_up(sink, "the broker does not answer");
	else if (mqtt->socket)
		follow_up(sink, mosquitto_loop_misc(mqtt->client));
}

/* A name is one level of a topic, whatever it holds. */
static void append_level(struct wsn_buffer *topic, struct wsn_bytes name)
{
	char escape[4];

	pack_raw(topic, "/", 1);
	for (size_t i = 0; i < name.len; i++) {
		if (isprint(name.data[i]) && !strchr("/+#%", name.data[i]))
			pack_raw(topic, &name.data[i], 1);
		else
			pack_raw(topic, escape, (size_t)snprintf(escape, sizeof(escape), "%%%02X", name.data[i]));
	}
}

static bool open_mqtt(struct sink *sink)
{
	struct mqtt_sink *mqtt = sink->state = must_have(calloc(1, sizeof(*mqtt)));
	const char *prefix = sink->endpoint.path, *name = sink->endpoint.mqtt.bridge_name;

	/* Beside the prefix, not under it, so that PREFIX/# is nothing but records. */
	append_level(&mqtt->topic, (struct wsn_bytes){ (const uint8_t *)name, strlen(name) });
	mqtt->presence_topic = intern("%s-bridge%.*s", prefix, (int)mqtt->topic.len, (const char *)mqtt->topic.data);
	if (sink->endpoint.mqtt.downlink && sink->type->takes == MESSAGE_OPENED) {
		mqtt->command_topic = intern("%s-send", prefix);
		mqtt->reply_topic = intern("%s-sent", prefix);
	}
	mqtt->pause = FIRST_PAUSE;
	snprintf(sink->health.problem, sizeof(sink->health.problem), "connecting");
	start_dialling(sink, monotonic_now());
	return mqtt->client != NULL;
}

/* No DISCONNECT is sent, so the broker publishes the will and subscribers learn that the bridge is offline. */
static void close_mqtt(struct sink *sink)
{
	struct mqtt_sink *mqtt = sink->state;

	drop_client(mqtt);
	free(mqtt->topic.data);
	free(mqtt->payload.data);
	free(mqtt);
}

static bool has_room(struct sink *sink)
{
	struct mqtt_sink *mqtt = sink->state;

	return mqtt->phase == PHASE_ONLINE && mqtt->count < WINDOW;
}

static void put(struct sink *sink, const struct message *message)
{
	struct mqtt_sink *mqtt = sink->state;
	struct in_flight *entry = &mqtt->window[(mqtt->oldest + mqtt->count++) % WINDOW];

	mqtt->topic.len = mqtt->payload.len = 0;
	pack_raw(&mqtt->topic, sink->endpoint.path, strlen(sink->endpoint.path));
	if (message->kind == MESSAGE_OPENED) {
		char address[ADDRESS_TEXT_CAP];

		append_level(&mqtt->topic, message_sender(message, address));
	}
	pack_raw(&mqtt->topic, "", 1);
	message_json(message, &mqtt->payload);
	*entry = (struct in_flight){ .end = sink->next };
	hold(mqtt, true);
	follow_up(sink, publish(mqtt, &entry->id, (const char *)mqtt->topic.data, false));
}

static void flush(struct sink *sink)
{
	struct mqtt_sink *mqtt = sink->state;

	hold(mqtt, false);
	if (!mqtt->count)
		sink->done = sink->next;
	if (mqtt->socket)
		sd_event_source_set_io_events(mqtt->socket,
					      EPOLLIN | (mosquitto_want_write(mqtt->client) ? EPOLLOUT : 0));
}

static bool check(const struct endpoint *endpoint)
{
	return mqtt_check(endpoint, false);
}

#define MQTT_SINK(kind)                                                                                   \
	{                                                                                                 \
		.check = check, .open = open_mqtt, .close = close_mqtt, .has_room = has_room, .put = put, \
		.flush = flush, .tick = tick, .takes = (kind)                                             \
	}

const struct sink_type sink_mqtt = MQTT_SINK(MESSAGE_OPENED), sink_raw_mqtt = MQTT_SINK(MESSAGE_RAW);
