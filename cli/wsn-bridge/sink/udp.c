/* One record a datagram. Best effort: a record is done once the kernel has taken it. */
#include <errno.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/pack.h"
#include "sink/sink.h"

struct udp_sink {
	int fd;
	struct worker dialler;
	atomic_bool dialled;
	const char *problem;
	uint64_t retry_at;
	struct wsn_buffer record; /* empty once sent */
};

static void *dial(void *user)
{
	struct sink *sink = user;
	struct udp_sink *udp = sink->state;

	udp->fd = endpoint_socket(&sink->endpoint, SOCK_DGRAM, SOCKET_CONNECT, &udp->problem);
	udp->dialled = true;
	return NULL;
}

static bool is_connected(const struct udp_sink *udp)
{
	return udp->dialled && udp->fd >= 0;
}

/* The name may not resolve until the network is up. Looking it up can block, so retries have their own thread. */
static void tick(struct sink *sink, uint64_t now)
{
	struct udp_sink *udp = sink->state;

	if (is_connected(udp) && !udp->record.len)
		health_recover(&sink->health);
	if (!udp->dialled || udp->fd >= 0 || now < udp->retry_at || !worker_stop(&udp->dialler))
		return;
	health_fail(&sink->health, "%s; retrying", udp->problem);
	udp->retry_at = now + SECOND;
	udp->dialled = false;
	worker_start(&udp->dialler, dial, sink);
}

static bool open_udp(struct sink *sink)
{
	sink->state = must_have(calloc(1, sizeof(struct udp_sink)));
	dial(sink);
	return true;
}

static void close_udp(struct sink *sink)
{
	struct udp_sink *udp = sink->state;

	while (!worker_stop(&udp->dialler))
		continue;
	if (udp->fd >= 0)
		close(udp->fd);
	free(udp->record.data);
	free(udp);
}

/* A connected socket keeps its own address, so it never works again once the host has been given another. */
static void hang_up(struct udp_sink *udp, const char *problem)
{
	udp->problem = problem;
	close(udp->fd);
	udp->fd = -1;
}

static void flush(struct sink *sink)
{
	struct udp_sink *udp = sink->state;

	/* A first error may be news of an earlier datagram, which ECONNREFUSED always is; this one has not gone yet. */
	for (bool first = true; udp->record.len; first = false) {
		if (!is_connected(udp))
			return;
		if (send(udp->fd, udp->record.data, udp->record.len, MSG_DONTWAIT) >= 0) {
			udp->record.len = 0;
			health_recover(&sink->health);
		} else if (errno == EAGAIN) {
			return;
		} else if (!first && errno != ECONNREFUSED) {
			hang_up(udp, strerror(errno));
		}
	}
	sink->done = sink->next;
}

static bool has_room(struct sink *sink)
{
	struct udp_sink *udp = sink->state;

	flush(sink);
	return is_connected(udp) && !udp->record.len;
}

static void put(struct sink *sink, const struct message *message)
{
	struct udp_sink *udp = sink->state;

	message_json(message, &udp->record);
	pack_raw(&udp->record, "\n", 1);
}

const struct sink_type sink_udp = {
	.open = open_udp,
	.close = close_udp,
	.has_room = has_room,
	.put = put,
	.flush = flush,
	.tick = tick,
};
