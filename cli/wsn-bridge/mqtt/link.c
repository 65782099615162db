/* Frames that forwarders published. The session persists, so the broker holds them while this bridge is away, and
 * sends again any that were not acknowledged.
 *
 * libmosquitto queues a message's PUBACK as it reads the message. A client marked as threaded writes only in
 * mosquitto_loop_write, but then writes all that is queued. So the link reads a lot of messages, waits until every one
 * is settled, and only then writes. */
#include <errno.h>
#include <mqtt_protocol.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/envelope.h"
#include "link/link.h"
#include "mqtt/client.h"

#define WAIT_MS 1000
#define KEEPALIVE (MQTT_KEEPALIVE_SECONDS * SECOND)
#define LARGEST_LOT 1024 /* if it comes again, it is all within the replay window */
#define SILENCE_FACTOR 4

struct subscriber {
	struct mosquitto *client;
	int settled; /* an eventfd */
	unsigned long lot_limit, last_lot;
	const char *refusal; /* from a callback, which knows more than libmosquitto's result tells */
	char cause[MQTT_CAUSE_CAP];
};

static void on_log(struct mosquitto *client, void *user, int level, const char *line)
{
	struct subscriber *subscriber = ((struct link *)user)->state;

	(void)client;
	mqtt_keep_cause(subscriber->cause, level, line);
}

static void on_connect(struct mosquitto *client, void *user, int reason)
{
	struct link *link = user;
	struct subscriber *subscriber = link->state;

	mosquitto_log_callback_set(client, NULL);
	if (reason)
		subscriber->refusal = mqtt_refusal(reason);
	else
		mosquitto_subscribe(client, NULL, link->endpoint.path, MQTT_QOS);
}

static void on_subscribe(struct mosquitto *client, void *user, int id, int count, const int *granted)
{
	struct link *link = user;
	struct subscriber *subscriber = link->state;

	(void)id;
	if (count == 1 && granted[0] < MQTT_RC_UNSPECIFIED) {
		link_up(link, -1);
		return;
	}
	subscriber->refusal = "the broker refused the subscription";
	mosquitto_disconnect(client);
}

static void on_message(struct mosquitto *client, void *user, const struct mosquitto_message *message)
{
	uint8_t frame[WSN_MAX_FRAME_LEN];
	struct arrival arrival;

	(void)client;
	envelope_read((struct wsn_bytes){ message->payload, (size_t)message->payloadlen }, &arrival, frame);
	link_heard(user, &arrival);
}

static bool check(const struct endpoint *endpoint)
{
	return mqtt_check(endpoint, true);
}

static bool prepare(struct link *link)
{
	struct mosquitto *client = mqtt_new(&link->endpoint, true, link);

	if (!client)
		return false;

	struct subscriber subscriber = { .client = client,
					 .settled = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC),
					 .lot_limit = LARGEST_LOT };

	if (subscriber.settled < 0) {
		report_error("%s: %s", link->endpoint.text, strerror(errno));
		mosquitto_destroy(client);
		return false;
	}
	link->state = memcpy(must_have(malloc(sizeof(subscriber))), &subscriber, sizeof(subscriber));
	mosquitto_threaded_set(client, true);
	mosquitto_int_option(client, MOSQ_OPT_RECEIVE_MAXIMUM, 2 * LARGEST_LOT);
	mosquitto_connect_callback_set(client, on_connect);
	mosquitto_subscribe_callback_set(client, on_subscribe);
	mosquitto_message_callback_set(client, on_message);
	snprintf(link->health.problem, sizeof(link->health.problem), "connecting");
	return true;
}

/* Waits for these events on the socket, or for frames to be settled. Returns the socket's. */
static int wait_for(const struct subscriber *subscriber, short events, int limit_ms)
{
	struct pollfd wanted[] = { { .fd = events ? mosquitto_socket(subscriber->client) : -1, .events = events },
				   { .fd = subscriber->settled, .events = POLLIN } };

	if (poll(wanted, COUNT_OF(wanted), limit_ms) > 0 && wanted[1].revents)
		eventfd_read(subscriber->settled, &(eventfd_t){ 0 });
	return wanted[0].revents;
}

/* Past the write budget a commit is put off, but a broker sends only so many messages unacknowledged, and does not
 * say how many. A lot that came quickly and then stopped, at about the size of the last, has probably met that limit.
 * Nor can a ping wait for long behind the acknowledgements. */
static uint64_t end_of_lot(const struct subscriber *subscriber, unsigned long count, uint64_t start, uint64_t latest)
{
	uint64_t silent_until = latest + SILENCE_FACTOR * (latest - start), ping_at = start + KEEPALIVE;

	return count >= subscriber->last_lot / 2 && silent_until < ping_at ? silent_until : ping_at;
}

/* Reads until it is time to write. */
static int read_lot(struct link *link)
{
	struct subscriber *subscriber = link->state;
	struct mosquitto *client = subscriber->client;
	const unsigned long first = link->frames;
	const uint64_t start = monotonic_now();
	uint64_t latest = start;
	unsigned long count = 0;
	int result;

	while ((result = mosquitto_loop_read(client, 1)) == MOSQ_ERR_SUCCESS && !link->worker.stopping &&
	       link->frames - first < subscriber->lot_limit) {
		uint64_t now = monotonic_now(), end = end_of_lot(subscriber, count, start, latest);

		if (link->frames - first != count) {
			count = link->frames - first;
			latest = now;
		} else if (count) {
			if (link->settled != first || now >= end)
				break;
			wait_for(subscriber, POLLIN, (int)((end - now) / MILLISECOND) + 1);
		} else if ((result = mosquitto_loop_misc(client)) != MOSQ_ERR_SUCCESS ||
			   wait_for(subscriber, mosquitto_want_write(client) ? POLLIN | POLLOUT : POLLIN, WAIT_MS) &
				   POLLOUT) {
			break;
		}
	}
	subscriber->last_lot = link->frames - first;
	return result;
}

/* Returns false if the link is stopped first. A lot that takes longer than the keep-alive, as under the cap on
 * failures, would cost the connection and come again for ever, so after a slow one they start small. */
static bool settle_lot(struct link *link)
{
	struct subscriber *subscriber = link->state;
	uint64_t start = monotonic_now();

	link->awaited = link->frames;
	queue_wake(link->queue);
	while (link->settled != link->frames && !link->worker.stopping)
		wait_for(subscriber, 0, -1);
	if (monotonic_now() - start > KEEPALIVE / 2)
		subscriber->lot_limit = 1;
	else if (subscriber->lot_limit < LARGEST_LOT && subscriber->last_lot >= subscriber->lot_limit)
		subscriber->lot_limit *= 2;
	return link->settled == link->frames;
}

static int write_queued(struct mosquitto *client)
{
	mqtt_hold(client, true);

	int result = mosquitto_loop_write(client, 1);

	if (result == MOSQ_ERR_SUCCESS)
		mqtt_hold(client, false);
	return result;
}

static void run(struct link *link)
{
	struct subscriber *subscriber = link->state;

	subscriber->refusal = NULL;
	subscriber->cause[0] = '\0';
	mosquitto_log_callback_set(subscriber->client, on_log);

	int result = mqtt_dial(subscriber->client, &link->endpoint, true);

	while (result == MOSQ_ERR_SUCCESS && !link->worker.stopping)
		if ((result = read_lot(link)) == MOSQ_ERR_SUCCESS && settle_lot(link))
			result = write_queued(subscriber->client);
	link_down(link, subscriber->refusal ? subscriber->refusal : mqtt_explain(subscriber->cause, result));
}

static void on_settled(struct link *link)
{
	eventfd_write(((struct subscriber *)link->state)->settled, 1);
}

static void release(struct link *link)
{
	struct subscriber *subscriber = link->state;

	if (link->settled == link->frames && mosquitto_disconnect(subscriber->client) == MOSQ_ERR_SUCCESS)
		mosquitto_loop_write(subscriber->client, 1);
	mosquitto_destroy(subscriber->client);
	close(subscriber->settled);
	free(subscriber);
}

const struct link_type link_mqtt = {
	.check = check,
	.prepare = prepare,
	.run = run,
	.on_settled = on_settled,
	.release = release,
	.patience = PATIENCE_STREAM,
	.reorders = true,
	.many_radios = true,
};
