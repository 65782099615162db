#include "link/link.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

#include "common/link_layer.h"

#define RETRY_MS 500
#define FIRST_OPEN_MS 1000
#define MAX_READS_AFTER_STOP 20000 /* more than a socket holds; a flood must not prevent the stop */

#if HAVE_MQTT
#define LINK_MQTT &link_mqtt
#else
#define LINK_MQTT NULL
#endif

const struct scheme link_schemes[] = {
	{ "pcap", SYNTAX_PATH, &link_capture, NULL },
	{ "zep", SYNTAX_ADDRESS, &link_zep, NULL },
	{ "udp", SYNTAX_ADDRESS, &link_udp, NULL },
	{ "wpan", SYNTAX_INTERFACE, &link_wpan, NULL },
	{ "slip", SYNTAX_SERIAL, &link_serial, &serial_slip },
	{ "sensniff", SYNTAX_SERIAL, &link_serial, &serial_sensniff },
	{ "nrf", SYNTAX_SERIAL, &link_serial, &serial_nrf },
	{ "openwsn", SYNTAX_SERIAL, &link_serial, &serial_openwsn },
	{ "tinyos", SYNTAX_SERIAL, &link_serial, &serial_tinyos },
	{ "sf", SYNTAX_ADDRESS, &link_forwarder, &serial_sf },
	{ "mqtt", SYNTAX_BROKER, LINK_MQTT, NULL },
	{ "mqtts", SYNTAX_BROKER, LINK_MQTT, NULL },
	{ 0 },
};

const char link_partly_sent[] = "the device took only part of the frame, and may yet send it";

static void *keep_running(void *user)
{
	struct link *link = user;

	link->type->run(link);
	while (!link->type->finite && !link->worker.stopping)
		if (poll(NULL, 0, RETRY_MS) == 0)
			link->type->run(link);
	pthread_mutex_lock(&link->lock);
	link->ended = true;
	pthread_mutex_unlock(&link->lock);
	queue_wake(link->queue);
	return NULL;
}

bool link_start(struct link *link, const struct scheme *scheme, const struct endpoint *endpoint, struct queue *queue,
		bool cc24xx)
{
	const struct link_type *type = scheme->type;

	*link = (struct link){
		.type = type,
		.framing = scheme->framing,
		.endpoint = *endpoint,
		.name = name_hash(endpoint->text),
		.queue = queue,
		.patience = type->patience,
		.cc24xx = cc24xx,
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.fd = -1,
		.health = { .name = endpoint->text },
	};
	link->in_use = !type->prepare || type->prepare(link);
	if (link->in_use)
		worker_start(&link->worker, keep_running, link);
	return link->in_use;
}

void link_close(struct link *link)
{
	if (link->type->release)
		link->type->release(link);
	link_down(link, NULL);
	link->in_use = false;
}

bool link_awaits_commit(const struct link *link)
{
	return link->in_use && link->judged != link->settled && link->judged == link->awaited;
}

void link_settle(struct link *link)
{
	if (!link->in_use || link->settled == link->judged)
		return;
	link->settled = link->judged;
	if (link->type->on_settled)
		link->type->on_settled(link);
}

bool link_can_transmit(const struct link *link)
{
	return link->in_use && link->type->transmit && (!link->framing || link->framing->encode_transmit);
}

/* The bridge is ready a moment before its links' threads have opened them, so a first attempt is waited for. */
bool link_is_up(struct link *link)
{
	for (int waited_ms = 0;; waited_ms++) {
		pthread_mutex_lock(&link->lock);

		bool up = link->fd >= 0, failed = link->health.problem[0];

		pthread_mutex_unlock(&link->lock);
		if (up || failed || waited_ms == FIRST_OPEN_MS)
			return up;
		poll(NULL, 0, 1);
	}
}

const char *link_transmit(struct link *link, struct wsn_bytes frame, const union route *route)
{
	pthread_mutex_lock(&link->lock);

	const char *problem = link->fd < 0 ? "it is down" : link->type->transmit(link, frame, route);

	pthread_mutex_unlock(&link->lock);
	return problem;
}

/* The log says that it works again only once a frame has come, so a port that opens and fails cannot fill it. */
void link_up(struct link *link, int fd)
{
	pthread_mutex_lock(&link->lock);
	link->fd = fd;
	link->health.problem[0] = '\0';
	pthread_mutex_unlock(&link->lock);
}

void link_down(struct link *link, const char *problem)
{
	pthread_mutex_lock(&link->lock);
	if (link->fd >= 0)
		close(link->fd);
	link->fd = -1;
	if (problem && !link->worker.stopping)
		health_fail(&link->health, "%s; retrying", problem);
	pthread_mutex_unlock(&link->lock);
}

void link_heard(struct link *link, struct arrival *arrival)
{
	if (!link->type->finite && !arrival->time) {
		arrival->time = wall_now();
		arrival->clock = arrival->clock ? arrival->clock : steady_now();
	}
	if (arrival->frame.len > WSN_MAX_FRAME_LEN) {
		arrival->frame.len = 0;
		arrival->state = ARRIVAL_MALFORMED;
	}
	arrival->receiver ^= link->name;
	arrival->link = link;
	atomic_store_explicit(&link->frames, link->frames + 1, memory_order_relaxed);
	if (link->health.logged || link->health.problem[0]) {
		pthread_mutex_lock(&link->lock);
		health_recover(&link->health);
		pthread_mutex_unlock(&link->lock);
	}
	queue_push(link->queue, arrival, link->patience);
}

void link_heard_rx(struct link *link, struct wsn_rx *rx, const union route *route)
{
	rx_strip_fcs(rx);

	struct arrival arrival = {
		.frame = rx->wire,
		.time = link->type->finite ? rx->time_us : 0,
		.clock = rx->time_us,
		.receiver = rx->radio,
		.asn = rx->asn,
		.rssi = rx->rssi,
		.channel = rx->channel,
		.has_asn = rx->has_asn,
		.has_rssi = rx->has_rssi,
		.has_channel = rx->has_channel,
		.state = rx->cut       ? ARRIVAL_MALFORMED
			 : rx->bad_fcs ? ARRIVAL_BAD_FCS
				       : ARRIVAL_SOUND,
	};

	if (route)
		arrival.route = *route;
	link_heard(link, &arrival);
}

bool link_wait(struct link *link, int fd)
{
	static _Thread_local unsigned reads_after_stop;
	struct pollfd wanted = { .fd = fd, .events = POLLIN };
	int ready;

	do
		ready = poll(&wanted, 1, link->worker.stopping ? 0 : -1);
	while (ready < 0 && errno == EINTR);
	return ready > 0 && (!link->worker.stopping || reads_after_stop++ < MAX_READS_AFTER_STOP);
}
