/* A frame as a link heard it, and the queue that takes it from the links' threads to the main one. */
#ifndef BRIDGE_LINK_ARRIVAL_H
#define BRIDGE_LINK_ARRIVAL_H

#include <netinet/in.h>
#include <wsncrypto/frame.h>

#include "common/serial/serial.h"

/* What a link needs in order to answer the sender of a frame. */
union route {
	struct sockaddr_in6 peer; /* or IPv4 */
	struct tinyos_dialect dialect;
};

enum arrival_state { ARRIVAL_SOUND, ARRIVAL_BAD_FCS, ARRIVAL_MALFORMED };

struct arrival {
	struct wsn_bytes frame; /* without its FCS */
	struct link *link;
	uint64_t time; /* microseconds since 1970, as the receiver believed */
	uint64_t clock; /* the same, on a clock that is never stepped */
	uint64_t receiver; /* names the radio that heard it */
	uint64_t number; /* from 1, once the main thread has seen it */
	uint64_t asn;
	int16_t rssi;
	uint16_t channel;
	bool has_asn, has_rssi, has_channel;
	uint8_t state; /* enum arrival_state */
	union route route;
};

/* What a link does when the queue is full. */
enum patience {
	PATIENCE_RADIO, /* wait, unless the bridge has stalled: then drop the frame */
	PATIENCE_STREAM, /* wait: the other end keeps the rest */
	PATIENCE_FILE, /* wait, and fill the queue before waking the main thread */
};

struct queue;

struct queue_counts {
	uint64_t received, dropped, waiting;
};

struct queue *queue_new(void);
void queue_free(struct queue *queue);
/* Readable when the main thread should look. */
int queue_fd(const struct queue *queue);

/* For links. Pushing copies the frame. */
void queue_push(struct queue *queue, const struct arrival *arrival, enum patience patience);
/* Counts frames that were dropped before the link could read them. */
void queue_count_lost(struct queue *queue, uint64_t count);
void queue_wake(struct queue *queue);

/* For the main thread. queue_refill takes what the links have pushed, if the last lot is used up, and returns whether
 * there is anything to pop. An arrival lasts until the next refill. */
bool queue_refill(struct queue *queue);
struct arrival *queue_pop(struct queue *queue);
/* Makes a popped arrival the next again. Give the latest first; any popped after it are overwritten. */
void queue_put_back(struct queue *queue, const struct arrival *arrival);
/* Drops this link's frames, and lets it wait for room no more, until a call with another link or NULL. */
void queue_abandon(struct queue *queue, const struct link *link);
void queue_set_stalled(struct queue *queue, bool stalled);
struct queue_counts queue_count(struct queue *queue);

#endif
