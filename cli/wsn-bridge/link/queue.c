/* Two buffers: the links fill one while the main thread empties the other. */
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/arrival.h"
#include "base/system.h"

/* Over half a minute of a saturated radio: what a slow sync may take without costing a frame. */
#define BUFFER_LEN ((size_t)2 << 20)
/* Links that can wait leave the rest to those that cannot. */
#define PATIENT_LEN (BUFFER_LEN / 4)

struct queue {
	pthread_mutex_t lock;
	pthread_cond_t room;
	int wake;
	bool woken;
	bool stalled;
	const struct link *abandoned;
	uint64_t received, dropped;
	uint8_t *filling;
	size_t filled, filled_count;

	/* The main thread's alone. */
	uint8_t *draining;
	size_t drained, draining_count;
};

static size_t entry_len(const struct arrival *arrival)
{
	size_t step = alignof(struct arrival);

	return sizeof(*arrival) + (arrival->frame.len + step - 1) / step * step;
}

static void move_entry(uint8_t *to, const struct arrival *arrival)
{
	struct arrival *copy = memmove(to, arrival, entry_len(arrival));

	copy->frame.data = (const uint8_t *)(copy + 1);
}

struct queue *queue_new(void)
{
	struct queue *queue = must_have(malloc(sizeof(*queue)));

	*queue = (struct queue){
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.room = PTHREAD_COND_INITIALIZER,
		.wake = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC),
		.filling = must_have(malloc(BUFFER_LEN)),
		.draining = must_have(malloc(BUFFER_LEN)),
	};
	return queue;
}

void queue_free(struct queue *queue)
{
	close(queue->wake);
	free(queue->filling);
	free(queue->draining);
	free(queue);
}

int queue_fd(const struct queue *queue)
{
	return queue->wake;
}

void queue_wake(struct queue *queue)
{
	eventfd_write(queue->wake, 1);
}

void queue_push(struct queue *queue, const struct arrival *arrival, enum patience patience)
{
	size_t len = entry_len(arrival), cap = patience == PATIENCE_RADIO ? BUFFER_LEN : PATIENT_LEN;

	pthread_mutex_lock(&queue->lock);
	while (queue->filled + len > cap && !(queue->stalled && patience == PATIENCE_RADIO) &&
	       arrival->link != queue->abandoned) {
		queue_wake(queue);
		pthread_cond_wait(&queue->room, &queue->lock);
	}
	queue->received++;
	if (queue->filled + len > cap) {
		queue->dropped++;
	} else {
		struct arrival *copy = memcpy(queue->filling + queue->filled, arrival, sizeof(*arrival));

		copy->frame.data = (const uint8_t *)(copy + 1);
		if (arrival->frame.len)
			memcpy(copy + 1, arrival->frame.data, arrival->frame.len);
		queue->filled += len;
		queue->filled_count++;
	}

	bool wake = !queue->woken && patience != PATIENCE_FILE;

	queue->woken |= wake;
	pthread_mutex_unlock(&queue->lock);
	if (wake)
		queue_wake(queue);
}

void queue_count_lost(struct queue *queue, uint64_t count)
{
	pthread_mutex_lock(&queue->lock);
	queue->received += count;
	queue->dropped += count;
	pthread_mutex_unlock(&queue->lock);
}

bool queue_refill(struct queue *queue)
{
	if (queue->draining_count)
		return true;

	uint8_t *empty = queue->draining;

	pthread_mutex_lock(&queue->lock);
	queue->draining = queue->filling;
	queue->draining_count = queue->filled_count;
	queue->filling = empty;
	queue->drained = queue->filled = queue->filled_count = 0;
	queue->woken = false;
	pthread_mutex_unlock(&queue->lock);
	pthread_cond_broadcast(&queue->room);
	return queue->draining_count != 0;
}

struct arrival *queue_pop(struct queue *queue)
{
	if (!queue->draining_count)
		return NULL;

	struct arrival *arrival = (void *)(queue->draining + queue->drained);

	queue->drained += entry_len(arrival);
	queue->draining_count--;
	return arrival;
}

void queue_put_back(struct queue *queue, const struct arrival *arrival)
{
	queue->drained -= entry_len(arrival);
	queue->draining_count++;
	move_entry(queue->draining + queue->drained, arrival);
}

/* Closes up *count entries over those of the abandoned link. Returns the length of the rest. */
static size_t drop_abandoned(struct queue *queue, uint8_t *entries, size_t *count)
{
	size_t kept_len = 0;

	for (size_t left = *count, at = 0; left; left--) {
		const struct arrival *arrival = (void *)(entries + at);
		size_t len = entry_len(arrival);

		if (arrival->link == queue->abandoned) {
			queue->dropped++;
			--*count;
		} else {
			move_entry(entries + kept_len, arrival);
			kept_len += len;
		}
		at += len;
	}
	return kept_len;
}

void queue_abandon(struct queue *queue, const struct link *link)
{
	pthread_mutex_lock(&queue->lock);
	queue->abandoned = link;
	drop_abandoned(queue, queue->draining + queue->drained, &queue->draining_count);
	queue->filled = drop_abandoned(queue, queue->filling, &queue->filled_count);
	pthread_mutex_unlock(&queue->lock);
	pthread_cond_broadcast(&queue->room);
}

void queue_set_stalled(struct queue *queue, bool stalled)
{
	if (stalled == queue->stalled)
		return;
	pthread_mutex_lock(&queue->lock);
	queue->stalled = stalled;
	pthread_mutex_unlock(&queue->lock);
	pthread_cond_broadcast(&queue->room);
}

struct queue_counts queue_count(struct queue *queue)
{
	pthread_mutex_lock(&queue->lock);

	struct queue_counts counts = { queue->received, queue->dropped, queue->filled_count + queue->draining_count };

	pthread_mutex_unlock(&queue->lock);
	return counts;
}
