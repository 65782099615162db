/* The group of frames that waits for the next commit, and when to make it. A frame is accepted by that commit, which
 * holds its counters and its message together; sinks see only what has been committed. */
#ifndef BRIDGE_OUTBOX_H
#define BRIDGE_OUTBOX_H

#include <wsncrypto/gateway.h>

#include "base/bucket.h"
#include "sink/sink.h"

struct outbox {
	struct store *store;
	struct sink *sinks;
	size_t sink_slots;
	struct bucket budget; /* bytes written */
	uint64_t limit, charged;

	struct wsn_buffer records, messages;
	size_t message_count, frame_count;
	uint64_t due; /* when the group must be committed; 0 while there is none */

	uint64_t accepted, commits, commit_time; /* the last in microseconds */
	uint64_t retry_at, settle_at, stalled_at;
	bool resumed; /* what an earlier run left undelivered has been delivered and forgotten */
	struct health disk, speed, space;
};

/* Opens the state, or reports why not. The sinks may be opened later. */
bool outbox_open(struct outbox *outbox, const char *state_dir, struct sink sinks[], size_t sink_slots);
void outbox_close(struct outbox *outbox);
void outbox_set_limits(struct outbox *outbox, double mib_a_day, double limit_mib);

/* False while the disk fails or the outbox is full: nothing more may be judged until that passes. */
bool outbox_is_open(const struct outbox *outbox);
bool outbox_group_is_full(const struct outbox *outbox);
/* gateway, here and below, is NULL in a bridge without keys. `urgent` overrides the write budget. Returns when to call
 * it again, which is UINT64_MAX if nothing is left uncommitted. */
uint64_t outbox_commit_if_due(struct outbox *outbox, struct wsn_gateway *gateway, uint64_t now, bool urgent);
bool outbox_commit(struct outbox *outbox, struct wsn_gateway *gateway);
/* These two store at once, apart from the group. */
bool outbox_store_gateway_records(struct outbox *outbox, const struct wsn_record records[], size_t count);
bool outbox_store_record(struct outbox *outbox, enum record_kind kind, struct wsn_bytes id, struct wsn_bytes value);

/* Syncs the sinks, saves their marks, folds the records and forgets what is delivered. Costly, and so rare. */
bool outbox_settle(struct outbox *outbox);
void outbox_settle_if_due(struct outbox *outbox, uint64_t now);
/* The most that any sink has yet to deliver. */
uint64_t outbox_undelivered(const struct outbox *outbox);

#endif
