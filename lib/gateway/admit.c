/* The verdict on an authentic frame. Nothing else that is received changes a counter or adds a sender. */
#include <sodium.h>

#include "frame/native.h"
#include "gateway/state.h"

#define RETRY_WINDOW_US 60000000U
#define ASNS_PER_COUNTER 256

HOT_INLINE struct secret *secret_of(struct wsn_gateway *gateway, const struct attempt *attempt)
{
	return &gateway->ring.secrets.at[gateway->ring.keys.at[attempt->key].secret];
}

HOT_INLINE void withhold(struct slot *slot, enum wsn_verdict_code code, const char *reason)
{
	decide(slot, code, reason);
	slot->verdict.has_payload = false;
	slot->verdict.payload = (struct wsn_bytes){ NULL, 0 };
}

HOT_INLINE void note_mote(struct wsn_gateway *gateway, const struct slot *slot, uint32_t key)
{
	const struct wsn_frame_header *header = &slot->header;
	struct mote *mote = &gateway->motes.at[slot->mote];

	mote->accepted++;
	mote->time_us = slot->verdict.rx->has_time ? slot->verdict.rx->time_us : 0;
	if (LIKELY(header->type == WSN_FRAME_DATA)) {
		mote->level = header->level;
	} else {
		if (slot->lane & LANE_REPLY || (header->type == WSN_FRAME_BEACON && mote->key != NONE))
			return;
		/* A mote that encrypts its data may send the rest in clear, and a reply must not copy that. */
		if (header->level & LEVEL_ENCRYPTS)
			mote->level = header->level;
	}
	mote->key = key;
	mote->key_index = (uint8_t)key_index_of(header);
	if ((!mote->has_pan || (mote->pan != header->src.pan && !mote->pan_is_given)) &&
	    (header->src.has_pan || header->dst.has_pan) && header->src.pan != WSN_BROADCAST) {
		mote->has_pan = true;
		mote->pan = header->src.pan;
	}
}

HOT_INLINE void deliver(struct wsn_gateway *gateway, struct slot *slot, uint32_t key, bool replay_checked)
{
	decide(slot, WSN_VERDICT_OK, NULL);
	slot->verdict.replay_checked = replay_checked;
	gateway->ring.keys.at[key].accepted++;
}

HOT_INLINE void advance(struct wsn_gateway *gateway, struct mote *mote, struct stream *stream, uint64_t position,
			uint16_t mark)
{
	if (stream->started && !(stream->id.lane & (LANE_ASN | LANE_REPLY))) {
		if (position > stream->highest)
			mote->missed += position - stream->highest - 1;
		else
			mote->missed -= mote->missed > 0;
	}
	wsni_stream_accept(stream, position, mark, gateway->config.out_of_order);
	stream_touch(gateway, stream);
}

HOT_INLINE bool is_jump(const struct wsn_gateway *gateway, const struct stream *stream, uint64_t from, uint64_t to)
{
	uint64_t max_gap = (uint64_t)gateway->config.max_gap * (stream->id.lane & LANE_ASN ? ASNS_PER_COUNTER : 1);

	return max_gap && to > from && to - from > max_gap;
}

/* A retry has a new ASN, so only its content gives it away. The digest is keyed because it is stored. */
static bool is_tsch_retry(const struct wsn_gateway *gateway, struct stream *stream, const struct wsn_verdict *verdict,
			  bool remember)
{
	uint8_t digest[crypto_shorthash_BYTES];

	if (stream->id.lane & LANE_REPLY || !verdict->header->has_sequence || verdict->header->type == WSN_FRAME_BEACON)
		return false;
	crypto_shorthash(digest, verdict->payload.data, verdict->payload.len,
			 gateway->ring.secrets.at[stream->id.secret].digest_key);
	return wsni_stream_is_retry(stream, load32_le(digest) ^ verdict->header->sequence, verdict->asn,
				    RETRY_WINDOW_US / gateway->network.slot_us, remember);
}

HOT_INLINE bool readmits_unasked(const struct wsn_gateway *gateway, const struct slot *slot)
{
	return gateway->config.readmit_unasked || gateway->motes.at[slot->mote].readmit_unasked;
}

/* What a jump is measured from. Under a new key, counters start again or carry on from the mote's other streams. */
static uint64_t jump_start(const struct wsn_gateway *gateway, const struct slot *slot, const struct stream *stream,
			   uint64_t position)
{
	const struct stream *furthest = NULL;

	if (stream->started)
		return stream->highest;
	for (uint32_t at = gateway->motes.at[slot->mote].stream; at != NONE; at = gateway->streams.at[at].next) {
		const struct stream *other = &gateway->streams.at[at];

		if (other->started && !((other->id.lane ^ stream->id.lane) & LANE_ASN) &&
		    (!furthest || other->highest > furthest->highest))
			furthest = other;
	}
	return furthest ? furthest->highest : position;
}

/* A second authentic frame past the held one, or just before it, confirms it. Any other gives it up. */
static void settle(struct wsn_gateway *gateway, struct slot *slot, struct stream *stream, const struct attempt *attempt,
		   uint64_t position)
{
	uint64_t held_at = stream->held->position;
	bool confirms = position > held_at ||
			(is_jump(gateway, stream, jump_start(gateway, slot, stream, position), position) &&
			 !is_jump(gateway, stream, position, held_at));
	const struct wsn_aead_key *key =
		confirms ? wsni_secret_try(&gateway->ring, secret_of(gateway, attempt), slot_key_choice(slot, attempt))
			 : NULL;
	struct held *held = wsni_held_settle(gateway, stream, slot, key);
	struct mote *mote = &gateway->motes.at[slot->mote];

	slot->verdict.settled = &held->verdict;
	held->verdict.mote = mote->name;
	held->verdict.mote_index = slot->mote < gateway->added_motes ? slot->mote : WSN_NO_INDEX;
	if (held->verdict.code != WSN_VERDICT_OK) {
		mote->refused++;
		return;
	}
	held->verdict.replay_checked = !stream->readmitted && !readmits_unasked(gateway, slot);
	advance(gateway, mote, stream, held_at, frame_mark(held->rx.wire));
	if (stream->id.lane & LANE_ASN)
		is_tsch_retry(gateway, stream, &held->verdict, true);
	mote->accepted++;
	gateway->ring.keys.at[attempt->key].accepted++;
}

/* For a position that is not simply the next. Says whether to accept it. */
static bool screen(struct wsn_gateway *gateway, struct slot *slot, struct stream *stream, const struct attempt *attempt,
		   uint64_t position)
{
	enum wsn_verdict_code code;

	if (stream->held && position == stream->held->position) {
		slot->verdict.highest = stream->highest;
		decide(slot, WSN_VERDICT_DUPLICATE, "of a frame that is held");
		return false;
	}
	if (stream->held && (!stream->started || position > stream->highest))
		settle(gateway, slot, stream, attempt, position);
	slot->verdict.highest = stream->highest;
	if (is_jump(gateway, stream, jump_start(gateway, slot, stream, position), position) &&
	    !(slot->lane & LANE_ASN && is_tsch_retry(gateway, stream, &slot->verdict, false))) {
		bool kept = wsni_held_start(stream, slot->verdict.rx, slot->wire, position);

		stream->excused = false;
		stream_touch(gateway, stream);
		withhold(slot, kept ? WSN_VERDICT_HELD : WSN_VERDICT_TABLE_FULL,
			 "far ahead of its sender's last frame");
		return false;
	}
	if (!stream->started || position > stream->highest || wsni_stream_awaits(stream, position))
		return true;
	code = wsni_stream_refuse(stream, position, frame_mark(slot->wire));
	if (code >= WSN_VERDICT_COUNTER_RESET && readmits_unasked(gateway, slot)) {
		if (stream->held)
			settle(gateway, slot, stream, attempt, position);
		wsni_stream_readmit(gateway, stream);
		return true;
	}
	decide(slot, code, NULL);
	return false;
}

HOT_INLINE void check_freshness(struct wsn_gateway *gateway, struct slot *slot, struct stream *stream,
				const struct attempt *attempt)
{
	uint64_t position = slot->lane & LANE_ASN ? attempt->asn : slot->header.counter;
	struct secret *secret = secret_of(gateway, attempt);

	if ((!stream->started || position <= stream->highest || stream->held ||
	     is_jump(gateway, stream, stream->highest, position)) &&
	    !screen(gateway, slot, stream, attempt, position))
		return;
	advance(gateway, &gateway->motes.at[slot->mote], stream, position, frame_mark(slot->wire));
	if (slot->lane & LANE_ASN && is_tsch_retry(gateway, stream, &slot->verdict, true)) {
		slot->verdict.highest = stream->highest;
		decide(slot, WSN_VERDICT_DUPLICATE, "sent again in another slot");
		return;
	}
	if (attempt->sequence > secret->proved_sequence) {
		secret->proved_sequence = attempt->sequence;
		secret_raise_sequence(secret, attempt->sequence);
		secret_touch(&gateway->ring, secret);
	}
	deliver(gateway, slot, attempt->key, !stream->readmitted && !readmits_unasked(gateway, slot));
	note_mote(gateway, slot, attempt->key);
}

/* NULL, with a verdict, when there is no room. */
HOT_INLINE struct stream *stream_of(struct wsn_gateway *gateway, struct slot *slot, const struct attempt *attempt)
{
	struct stream_id id = { slot->origin, gateway->ring.keys.at[attempt->key].secret, attempt->sequence,
				slot->lane };
	uint32_t index = stream_find(gateway, slot->mote, &id);

	if (UNLIKELY(index == NONE)) {
		slot->mote = wsni_mote_admit(gateway, slot->verdict.sender);
		index = wsni_stream_add(gateway, slot->mote, &id);
	}
	if (LIKELY(index != NONE))
		return &gateway->streams.at[index];
	withhold(slot, WSN_VERDICT_TABLE_FULL, NULL);
	return NULL;
}

/* TinySec's counter wraps and restarts, and its receivers ignore it. One with the gateway's address is kept in mind. */
static void admit_tinysec(struct wsn_gateway *gateway, struct slot *slot, const struct attempt *attempt,
			  bool has_our_address)
{
	struct stream *stream = slot->verdict.has_sender ? stream_of(gateway, slot, attempt) : NULL;

	if (slot->decided)
		return;
	deliver(gateway, slot, attempt->key, false);
	if (!stream)
		return;
	if (!stream->started || (has_our_address && (stream->excused || slot->header.counter > stream->highest)))
		stream_touch(gateway, stream);
	if (!has_our_address || slot->header.counter > stream->highest)
		stream->highest = slot->header.counter;
	stream->started = stream->readmitted = true;
	stream->excused = false;
	note_mote(gateway, slot, attempt->key);
}

HOT_INLINE void describe(struct wsn_gateway *gateway, struct slot *slot, const struct attempt *attempt)
{
	struct wsn_verdict *verdict = &slot->verdict;

	verdict->has_payload = true;
	verdict->key = gateway->ring.keys.at[attempt->key].name;
	verdict->key_index = attempt->key;
	verdict->key_sequence = attempt->sequence;
	verdict->has_asn = slot->header.uses_asn;
	verdict->asn = attempt->asn;
	if (is_family(gateway, WSN_FAMILY_NATIVE))
		native_set_payload_len(&slot->header, verdict->payload.len);
}

void wsni_admit(struct wsn_gateway *gateway, struct slot *slot, const struct attempt *attempt)
{
	struct secret *secret = secret_of(gateway, attempt);
	bool native = is_family(gateway, WSN_FAMILY_NATIVE);
	bool may_be_ours = native ? slot->lane & LANE_REPLY
				  : slot->verdict.has_sender && is_our_origin(gateway, slot->origin, slot->lane);
	struct stream *stream;

	describe(gateway, slot, attempt);
	if (!native && !secret_cached(secret, attempt->sequence))
		wsni_secret_keep(&gateway->ring, secret, slot_key_choice(slot, attempt),
				 &secret->cache[attempt->sequence % THREAD_CACHED_KEYS]);
	if (UNLIKELY(slot->header.level == LEVEL_ENCRYPTS)) {
		decide(slot, WSN_VERDICT_NO_MIC, NULL);
	} else if (UNLIKELY(is_public_beacon(gateway, slot, attempt->key))) {
		deliver(gateway, slot, attempt->key, false);
	} else if (UNLIKELY(may_be_ours) &&
		   wsni_sent_by_us(gateway, slot, gateway->ring.keys.at[attempt->key].secret)) {
		withhold(slot, WSN_VERDICT_ECHO, NULL);
	} else if (is_family(gateway, WSN_FAMILY_TINYSEC) && !(gateway->dialect.quirks & QUIRK_GCM)) {
		admit_tinysec(gateway, slot, attempt, may_be_ours);
	} else {
		stream = stream_of(gateway, slot, attempt);
		if (stream && native && !stream->native.key)
			wsni_secret_keep(&gateway->ring, secret, slot_key_choice(slot, attempt), &stream->native);
		if (stream)
			check_freshness(gateway, slot, stream, attempt);
	}
}
