/* An input. Each has a thread that only reads and stamps frames, so that a slow disk cannot overflow a port. */
#ifndef BRIDGE_LINK_LINK_H
#define BRIDGE_LINK_LINK_H

#include <wsncrypto/gateway.h>

#include "base/arrival.h"
#include "base/endpoint.h"
#include "base/health.h"
#include "base/system.h"

struct link {
	const struct link_type *type;
	const struct serial_framing *framing;
	struct endpoint endpoint;
	uint64_t name; /* as a number */
	struct queue *queue;
	struct worker worker;
	enum patience patience;
	bool cc24xx; /* a capture's last two bytes are a CC24xx radio's metadata, not an FCS */
	void *state; /* the type's own */

	atomic_ulong frames; /* written only by its thread, as health is */
	/* How many of those are refused or committed, and how many its thread is waiting to see so. */
	atomic_ulong settled, awaited;

	pthread_mutex_t lock; /* for the rest of this group */
	int fd; /* -1 while the link is down */
	struct health health;
	bool ended;

	/* The main thread's alone. */
	bool in_use;
	unsigned long judged;
	uint8_t transmitted;
	bool has_route;
	union route route; /* of the last frame accepted from it */
	uint16_t channel; /* likewise */
};

struct link_type {
	/* In the main thread, before the link starts; reports what waiting will not mend. May be NULL. */
	bool (*check)(const struct endpoint *endpoint);
	bool (*prepare)(struct link *link);
	/* In the link's thread: opens, reads until that fails or the link is stopped, and closes. Unless the link is
	 * finite it is called again after a pause. */
	void (*run)(struct link *link);
	/* In the main thread, with the lock held and fd open.
	 * Returns NULL, or the problem. The member is NULL for a link that only listens. */
	const char *(*transmit)(struct link *link, struct wsn_bytes frame, const union route *route);
	/* In the main thread, when link->settled has moved. This and the next may be NULL. */
	void (*on_settled)(struct link *link);
	void (*release)(struct link *link);
	enum patience patience;
	bool finite;
	bool needs_route; /* it can only answer */
	bool shared_medium; /* any sender's route reaches every mote */
	bool reorders;
	bool many_radios;
};

extern const struct scheme link_schemes[];
extern const struct link_type link_capture, link_udp, link_zep, link_wpan, link_serial, link_forwarder, link_mqtt;

/* Reports why it cannot. */
bool link_start(struct link *link, const struct scheme *scheme, const struct endpoint *endpoint, struct queue *queue,
		bool cc24xx);
/* Once its worker has stopped and the queue holds none of its frames. */
void link_close(struct link *link);
/* Whether it is held up until the next commit. */
bool link_awaits_commit(const struct link *link);
/* Call it when no judged frame is left uncommitted. */
void link_settle(struct link *link);
bool link_can_transmit(const struct link *link);
bool link_is_up(struct link *link);
/* Returns NULL, or the problem. After any but link_partly_sent, nothing has left. */
extern const char link_partly_sent[];
const char *link_transmit(struct link *link, struct wsn_bytes frame, const union route *route);

/* For the types. link_up owns fd until link_down; a NULL problem is a stop that was asked for. */
void link_up(struct link *link, int fd);
void link_down(struct link *link, const char *problem);
/* Stamps the arrival with the time unless it has one. */
void link_heard(struct link *link, struct arrival *arrival);
/* The same, for a frame that common/link_layer.h unwrapped. route may be NULL. */
void link_heard_rx(struct link *link, struct wsn_rx *rx, const union route *route);
/* Waits until fd can be read. Once the link is stopped it waits no more, but what has already come is still read. */
bool link_wait(struct link *link, int fd);

#endif
