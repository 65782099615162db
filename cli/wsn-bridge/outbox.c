#include "outbox.h"

#include <stdlib.h>

#include "base/pack.h"

#define LONGEST_HOLD (4750 * MILLISECOND) /* leaves time for the commit itself within five seconds */
#define GROUP_FRAMES 4096
#define GROUP_LEN ((size_t)1 << 20)
#define RETRY_PAUSE (500 * MILLISECOND)
#define SLOW_COMMIT (2 * SECOND)
#define STALL_SHOWN_FOR (5 * SECOND)
#define SETTLE_LEN (UINT64_C(256) << 10)
#define SETTLE_PAUSE SECOND
#define SECONDS_A_DAY 86400
/* A day's refill, a full burst and a full debt together make the budget. */
#define BURST_SHARE 0.05
#define REFILL_SHARE (1 - 2 * BURST_SHARE)

bool outbox_open(struct outbox *outbox, const char *state_dir, struct sink sinks[], size_t sink_slots)
{
	*outbox = (struct outbox){
		.store = store_open(state_dir),
		.sinks = sinks,
		.sink_slots = sink_slots,
		.disk.name = state_dir,
		.speed.name = state_dir,
		.space.name = "outbox",
	};
	if (!outbox->store)
		return false;
	outbox->resumed = store_extent(outbox->store)->tail.messages == store_extent(outbox->store)->head.messages;
	return true;
}

void outbox_close(struct outbox *outbox)
{
	store_close(outbox->store);
	free(outbox->records.data);
	free(outbox->messages.data);
}

void outbox_set_limits(struct outbox *outbox, double mib_a_day, double limit_mib)
{
	outbox->budget.per_second = mib_a_day * MIB * REFILL_SHARE / SECONDS_A_DAY;
	outbox->budget.burst = mib_a_day * MIB * BURST_SHARE;
	outbox->limit = (uint64_t)(limit_mib * MIB);
}

static uint64_t stored_len(const struct outbox *outbox)
{
	const struct store_extent *extent = store_extent(outbox->store);

	return extent->head.bytes - extent->tail.bytes;
}

bool outbox_is_open(const struct outbox *outbox)
{
	return !outbox->retry_at && stored_len(outbox) < outbox->limit;
}

bool outbox_group_is_full(const struct outbox *outbox)
{
	return outbox->frame_count >= GROUP_FRAMES || outbox->messages.len >= GROUP_LEN ||
	       (outbox->messages.len && stored_len(outbox) + outbox->messages.len >= outbox->limit);
}

static bool disk_failed(struct outbox *outbox)
{
	return health_fail(&outbox->disk, "cannot record anything (%s); accepting no frames, and retrying",
			   store_error(outbox->store));
}

static bool append(struct outbox *outbox, struct wsn_bytes records, struct wsn_bytes messages, size_t message_count)
{
	uint64_t start = monotonic_now();

	if (!records.len && !messages.len)
		return true;
	if (!store_append(outbox->store, records, messages, message_count))
		return disk_failed(outbox);
	health_recover(&outbox->disk);
	outbox->commits++;
	outbox->commit_time = monotonic_now() - start;
	if (outbox->commit_time >= SLOW_COMMIT) {
		outbox->stalled_at = start + outbox->commit_time;
		health_fail(&outbox->speed, "the disk stalled: a commit took %.1f s",
			    (double)outbox->commit_time / SECOND);
	}
	return true;
}

static void pack_gateway_records(struct wsn_buffer *out, const struct wsn_record records[], size_t count)
{
	for (size_t i = 0; i < count; i++)
		store_pack_record(out, RECORD_GATEWAY, records[i].id, records[i].value);
}

static wsn_status store_group(void *user, const struct wsn_record records[], size_t count)
{
	struct outbox *outbox = user;
	size_t own_len = outbox->records.len;

	pack_gateway_records(&outbox->records, records, count);

	bool ok = append(outbox, packed(&outbox->records), packed(&outbox->messages), outbox->message_count);

	outbox->records.len = ok ? 0 : own_len; /* the gateway offers its own again */
	return ok ? WSN_OK : WSN_E_STORE;
}

/* Frees the records. */
static bool append_alone(struct outbox *outbox, struct wsn_buffer *records)
{
	bool ok = append(outbox, packed(records), (struct wsn_bytes){ 0 }, 0);

	free(records->data);
	return ok;
}

bool outbox_store_gateway_records(struct outbox *outbox, const struct wsn_record records[], size_t count)
{
	struct wsn_buffer out = { 0 };

	pack_gateway_records(&out, records, count);
	return append_alone(outbox, &out);
}

bool outbox_store_record(struct outbox *outbox, enum record_kind kind, struct wsn_bytes id, struct wsn_bytes value)
{
	struct wsn_buffer out = { 0 };

	store_pack_record(&out, kind, id, value);
	return append_alone(outbox, &out);
}

static void save_marks(struct outbox *outbox, struct wsn_buffer *records)
{
	for (size_t i = 0; i < outbox->sink_slots; i++)
		if (outbox->sinks[i].type)
			sink_save(&outbox->sinks[i], records);
}

bool outbox_commit(struct outbox *outbox, struct wsn_gateway *gateway)
{
	save_marks(outbox, &outbox->records);
	if ((gateway ? wsn_gateway_commit(gateway, store_group, outbox) : store_group(outbox, NULL, 0)) != WSN_OK) {
		outbox->retry_at = monotonic_now() + RETRY_PAUSE;
		return false;
	}
	outbox->accepted += outbox->frame_count;
	outbox->messages.len = outbox->message_count = outbox->frame_count = 0;
	outbox->due = outbox->retry_at = 0;
	return true;
}

static bool is_within_budget(struct outbox *outbox, uint64_t now)
{
	uint64_t written = store_written(outbox->store);

	bucket_refill(&outbox->budget, now);
	bucket_spend(&outbox->budget, (double)(written - outbox->charged));
	outbox->charged = written;
	return bucket_has_tokens(&outbox->budget);
}

uint64_t outbox_commit_if_due(struct outbox *outbox, struct wsn_gateway *gateway, uint64_t now, bool urgent)
{
	bool at_once = is_within_budget(outbox, now) || urgent;

	if (!outbox->due &&
	    (outbox->frame_count || outbox->message_count || (gateway && wsn_gateway_uncommitted(gateway))))
		outbox->due = now + LONGEST_HOLD;
	if (outbox->retry_at ? now >= outbox->retry_at
			     : outbox->due && (at_once || now >= outbox->due || outbox_group_is_full(outbox)))
		outbox_commit(outbox, gateway);
	if (outbox->retry_at)
		return outbox->retry_at;
	return outbox->due ? outbox->due : UINT64_MAX;
}

/* The slowest sink's mark: of what has left the bridge, or of what is also safe from a power cut. */
static struct store_mark slowest(const struct outbox *outbox, bool safe)
{
	struct store_mark least = store_extent(outbox->store)->head;

	for (size_t i = 0; i < outbox->sink_slots; i++) {
		const struct sink *sink = &outbox->sinks[i];
		struct store_mark mark = safe ? sink->safe : sink->done;

		if (sink->type && mark.bytes < least.bytes &&
		    mark.messages < store_extent(outbox->store)->head.messages)
			least = mark;
	}
	return least;
}

uint64_t outbox_undelivered(const struct outbox *outbox)
{
	return store_extent(outbox->store)->head.messages - slowest(outbox, false).messages;
}

bool outbox_settle(struct outbox *outbox)
{
	struct wsn_buffer marks = { 0 };

	for (size_t i = 0; i < outbox->sink_slots; i++)
		if (outbox->sinks[i].type)
			sink_sync(&outbox->sinks[i]);
	save_marks(outbox, &marks);

	/* A fold is tried even if the marks could not be saved: it may be what makes room on the disk. */
	bool saved = append_alone(outbox, &marks);

	if (!store_fold(outbox->store, slowest(outbox, true)))
		return disk_failed(outbox);
	if (saved && !outbox->retry_at)
		health_recover(&outbox->disk);
	return saved;
}

/* A fold rewrites the table, so the journal may grow to a multiple of it first. */
static bool needs_settling(const struct outbox *outbox)
{
	const struct store_extent *extent = store_extent(outbox->store);
	uint64_t enough = SETTLE_LEN + 8 * extent->table_len, done = slowest(outbox, false).bytes;

	if (enough > outbox->limit / 2 + 1)
		enough = outbox->limit / 2 + 1;
	if (!outbox_is_open(outbox) || (!outbox->resumed && !outbox_undelivered(outbox)))
		return done > extent->tail.bytes;
	return extent->head.bytes - extent->folded >= enough || done >= extent->tail.bytes + enough;
}

void outbox_settle_if_due(struct outbox *outbox, uint64_t now)
{
	bool full = stored_len(outbox) >= outbox->limit, drained = !outbox_undelivered(outbox);

	if ((now >= outbox->settle_at || (full && drained && !outbox->disk.problem[0])) && needs_settling(outbox)) {
		outbox->resumed |= outbox_settle(outbox) && drained;
		outbox->settle_at = monotonic_now() + SETTLE_PAUSE;
	}
	store_tidy(outbox->store);
	if (now > outbox->stalled_at + STALL_SHOWN_FOR)
		health_recover(&outbox->speed);
	if (stored_len(outbox) < outbox->limit)
		health_recover(&outbox->space);
	else
		health_fail(&outbox->space, "full at %.3f MiB; accepting no frames until the outputs take records",
			    (double)outbox->limit / MIB);
}
