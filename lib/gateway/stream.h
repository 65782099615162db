/* The replay state of one sender under one key. A position is a counter or an ASN. */
#ifndef GATEWAY_STREAM_H
#define GATEWAY_STREAM_H

#include "gateway/keys.h"

#define EARLY_FRAMES 8
#define RECENT_FRAMES 4
#define WINDOW_COUNTERS 1024U
#define WINDOW_ASNS 64U
/* Where a sender may be when it is first heard after a restart: for ASNs, three hours of 10 ms slots. */
#define NEAR_ZERO_COUNTER 64U
#define NEAR_ZERO_ASN 0x100000U

enum lane {
	LANE_REPLY = 1, /* ACKs, and native downlinks */
	LANE_ASN = 2,
	LANE_SHORT = 4, /* the nonce was made from the short address */
	LANE_MASK = 7,
};

/* Follows from a frame and its key alone, so no edit of the configuration moves a frame to a fresh stream. */
struct stream_id {
	uint64_t origin; /* the long address, or for LANE_SHORT the PAN id and short address */
	uint32_t secret, sequence;
	uint8_t lane;
};

/* Positions that were skipped and may still arrive, ends included. */
struct gap {
	uint64_t first, last;
};

struct recent_frame {
	uint32_t digest, asn;
};

/* A frame that is past max_gap, as it came. The rest is filled in when it is settled. */
struct held {
	struct wsn_rx rx;
	uint64_t position;
	struct wsn_verdict verdict;
	struct wsn_frame_header header;
	struct held *next;
	uint8_t bytes[]; /* the frame, then as much room for its payload */
};

/* What a run of stale frames, each later than the one before, looks like. */
enum run { RUN_NONE, RUN_REPLAY, RUN_FIRST, RUN_SECOND, RUN_RESET };

struct stream {
	struct stream_id id;
	uint64_t highest;
	uint32_t next, next_dirty;
	uint16_t mark; /* of the frame at `highest` */
	uint8_t run, early_count;
	bool started; /* else `highest` means nothing */
	bool readmitted, dirty;
	bool excused; /* it has the gateway's address, and an operator said that it is gone */
	struct held *held;
	struct cached_key native;
	ARRAY_OF(struct gap) gaps; /* lowest first */
	uint64_t run_position;
	/* The marks of all frames accepted below early_end. They tell a restarted mote from a replay of its start. */
	uint32_t early_end;
	uint16_t early[EARLY_FRAMES];
	uint32_t spent; /* a rival may have used the counters below this before it was readmitted */
	struct recent_frame recent[RECENT_FRAMES]; /* TSCH; newest first */
};

HOT_INLINE bool stream_ids_equal(const struct stream_id *a, const struct stream_id *b)
{
	return a->origin == b->origin && a->secret == b->secret && a->sequence == b->sequence && a->lane == b->lane;
}

HOT_INLINE uint32_t stream_near_zero(const struct stream *stream)
{
	return stream->id.lane & LANE_ASN ? NEAR_ZERO_ASN : NEAR_ZERO_COUNTER;
}

/* The end of a frame's MIC: enough to tell two authentic frames apart for a diagnosis, and never used for safety. */
HOT_INLINE uint16_t frame_mark(struct wsn_bytes wire)
{
	return load16_le(wire.data + wire.len - 2);
}

/* Makes every position fresh. */
void wsni_stream_forget(struct stream *stream);
/* The first counter above all that its sender is known to have used; 0 for ASNs. */
uint32_t wsni_stream_spent(const struct stream *stream);
bool wsni_stream_awaits(const struct stream *stream, uint64_t position);
/* position is above the highest, or awaited. */
void wsni_stream_accept(struct stream *stream, uint64_t position, uint16_t mark, bool keep_gaps);
/* For any other position: duplicate, replay or a reset. */
enum wsn_verdict_code wsni_stream_refuse(struct stream *stream, uint64_t position, uint16_t mark);
/* Whether a TSCH frame was sent before in the last `slots`. If not, it can be remembered. */
bool wsni_stream_is_retry(struct stream *stream, uint32_t digest, uint64_t asn, uint32_t slots, bool remember);

#endif
