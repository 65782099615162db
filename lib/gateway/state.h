/* What a gateway knows, and the calls between its files. */
#ifndef GATEWAY_STATE_H
#define GATEWAY_STATE_H

#include "gateway/input.h"
#include "gateway/keys.h"
#include "gateway/stream.h"

#define SENT_MARKS 64
#define MAX_CLOCKS 256
#define FIRST_GENERATION 1

enum { TAG_LONG = 1, TAG_SHORT_IN_PAN, TAG_SHORT_ANYWHERE, TAG_SHORT_SOMEWHERE };

struct mote {
	uint64_t address;
	char *name;
	uint64_t accepted, time_us;
	uint32_t stream; /* the newest of its list */
	uint32_t key; /* of its last accepted frame */
	uint16_t pan, short_address;
	uint8_t level, key_index;
	bool has_pan, has_short, readmit_unasked;
	bool pan_is_given; /* else it is that of its last frame */
	uint64_t duplicates, missed, refused;
};

/* The gateway's own counter under one secret; for native, towards one mote. */
struct send_counter {
	uint64_t mote;
	uint32_t secret;
	uint32_t next, reserved; /* the counters below `reserved` are durably spent */
};

struct sent_mark {
	uint32_t owner; /* the index of its send_counter */
	uint32_t counter;
	uint16_t mark;
	bool used;
};

struct clock {
	uint64_t name, asn, time_us;
	bool dirty;
};

/* One way to open a frame. */
struct attempt {
	uint64_t asn;
	uint32_t key, sequence;
};

/* One frame of a batch. */
struct slot {
	struct wsn_verdict verdict;
	struct wsn_frame_header header;
	struct wsn_bytes wire; /* without its FCS */
	struct wsn_input *input;
	uint8_t *payload;
	uint64_t address; /* in the nonce; for native, in the key */
	uint64_t origin; /* as in struct stream */
	struct attempt guess; /* made for the whole batch at once */
	const struct wsn_aead_key *guess_key;
	struct candidates candidates;
	uint32_t mote;
	uint8_t lane;
	uint8_t op; /* the guess's place in the batch */
	bool decided, awaits_sender, has_guess;
	struct frame_call call;
};

enum phase { PHASE_SETTING_UP, PHASE_RESTORING, PHASE_RUNNING };

struct wsn_gateway {
	struct wsn_gateway_config config;
	struct wsn_network network;
	char *engine;
	const struct wsn_format *format;
	struct dialect dialect;
	enum phase phase;
	const char *error;
	struct keyring ring;

	ARRAY_OF(struct mote) motes;
	uint32_t added_motes;
	struct map addresses;
	ARRAY_OF(struct stream) streams;
	uint32_t first_dirty, dirty_streams;
	uint32_t generation; /* rises whenever the state is found to be a backup */
	bool has_stored; /* the generation is durable */
	bool lacks_records; /* a restore failed */
	struct wsn_buffer record_bytes;
	struct wsn_record *records;
	size_t record_cap;

	ARRAY_OF(struct send_counter) counters;
	struct map counter_map;
	struct sent_mark sent[SENT_MARKS];

	struct clock clocks[MAX_CLOCKS];
	size_t clock_count;

	uint64_t verdicts[WSN_VERDICT_COUNT];
	struct wsn_input *input;
	struct held *settled; /* to free at the next receive */
	struct slot slots[WSN_GATEWAY_BATCH];
	struct wsn_aead_op ops[WSN_GATEWAY_BATCH];
	wsn_status results[WSN_GATEWAY_BATCH];
	uint8_t tag_lens[WSN_GATEWAY_BATCH];
	size_t payloads_used; /* the most ever, for erasing */
	uint8_t payloads[WSN_GATEWAY_BATCH * WSN_MAX_FRAME_LEN];
};

static inline wsn_status gateway_fail(struct wsn_gateway *gateway, wsn_status status, const char *error)
{
	if (gateway)
		gateway->error = error;
	return status;
}

static inline wsn_status gateway_out_of_memory(struct wsn_gateway *gateway)
{
	return gateway_fail(gateway, WSN_E_SPACE, "out of memory");
}

static inline wsn_status gateway_lacks_records(struct wsn_gateway *gateway)
{
	return gateway_fail(gateway, WSN_E_POLICY, "a record could not be restored, so the counters are not known");
}

static inline bool is_barred(const struct wsn_gateway *gateway, const struct secret *secret)
{
	return secret->trusted_in < gateway->generation;
}

static inline bool copy_name(char **copy, const char *name)
{
	*copy = name ? strdup(name) : NULL;
	return *copy || !name;
}

HOT_INLINE bool is_family(const struct wsn_gateway *gateway, enum wsn_family family)
{
	return gateway->format->info.family == family;
}

HOT_INLINE void decide(struct slot *slot, enum wsn_verdict_code code, const char *reason)
{
	slot->verdict.code = code;
	slot->verdict.reason = reason;
	slot->decided = true;
}

HOT_INLINE struct key_choice slot_key_choice(const struct slot *slot, const struct attempt *attempt)
{
	return (struct key_choice){ slot->address, attempt->sequence, slot->header.type == WSN_FRAME_DOWNLINK };
}

/* Anyone can make a beacon under a key that is public by design. */
HOT_INLINE bool is_public_beacon(const struct wsn_gateway *gateway, const struct slot *slot, uint32_t key)
{
	const struct wsn_known_key *known = gateway->ring.secrets.at[gateway->ring.keys.at[key].secret].known;

	return slot->header.type == WSN_FRAME_BEACON && known && known->beacons_only;
}

/* By the address in the nonce, whatever long one a key file gives to the mote with that short address. */
HOT_INLINE bool is_our_origin(const struct wsn_gateway *gateway, uint64_t origin, unsigned lane)
{
	return gateway->config.has_address && origin == gateway->config.address &&
	       (!(lane & LANE_SHORT) || is_family(gateway, WSN_FAMILY_TINYSEC));
}

/* Whether a stream shows someone else using the gateway's nonces. */
static inline bool stream_is_rival(const struct wsn_gateway *gateway, const struct stream *stream)
{
	if (stream->excused)
		return false;
	if (is_family(gateway, WSN_FAMILY_NATIVE))
		return stream->id.lane & LANE_REPLY;
	return is_our_origin(gateway, stream->id.origin, stream->id.lane);
}

/* motes.c. Look-ups give NONE for a stranger, and the calls that add give it when there is no room. */

HOT_INLINE uint32_t mote_find(const struct wsn_gateway *gateway, uint64_t address)
{
	return map_get(&gateway->addresses, address, TAG_LONG);
}

HOT_INLINE uint64_t short_origin(const struct wsn_address *address)
{
	return (uint32_t)address->pan << 16 | address->value;
}

uint32_t wsni_mote_by_short(const struct wsn_gateway *gateway, uint64_t origin);
/* A mote's long address or number. */
uint64_t wsni_mote_address(const struct wsn_gateway *gateway, uint64_t origin, unsigned lane);
uint32_t wsni_mote_admit(struct wsn_gateway *gateway, uint64_t address);
uint32_t wsni_stream_add(struct wsn_gateway *gateway, uint32_t mote, const struct stream_id *id);
void wsni_stream_readmit(struct wsn_gateway *gateway, struct stream *stream);

HOT_INLINE uint32_t stream_find(const struct wsn_gateway *gateway, uint32_t mote, const struct stream_id *id)
{
	uint32_t at = mote == NONE ? NONE : gateway->motes.at[mote].stream;

	while (at != NONE && !stream_ids_equal(&gateway->streams.at[at].id, id))
		at = gateway->streams.at[at].next;
	return at;
}

HOT_INLINE void stream_touch(struct wsn_gateway *gateway, struct stream *stream)
{
	if (stream->dirty)
		return;
	stream->dirty = true;
	stream->next_dirty = gateway->first_dirty;
	gateway->first_dirty = (uint32_t)(stream - gateway->streams.at);
	gateway->dirty_streams++;
}

/* admit.c: the verdict on an authentic frame, and all the state that it changes. */
void wsni_admit(struct wsn_gateway *gateway, struct slot *slot, const struct attempt *attempt);

/* clocks.c */
void wsni_clock_note(struct wsn_gateway *gateway, uint64_t name, const struct anchor *proved);
/* Leaves `proved` as it is for an unknown name. */
void wsni_clock_recall(struct wsn_gateway *gateway, uint64_t name, struct anchor *proved);

/* held.c */
bool wsni_held_start(struct stream *stream, const struct wsn_rx *rx, struct wsn_bytes wire, uint64_t position);
void wsni_held_drop(struct wsn_gateway *gateway, struct stream *stream);
/* Takes the stream's held frame and gives it a verdict, ok only if `key` is given. */
struct held *wsni_held_settle(struct wsn_gateway *gateway, struct stream *stream, const struct slot *by,
			      const struct wsn_aead_key *key);
void wsni_held_free(struct held *held);

/* send.c */
struct send_counter *wsni_counter_get(struct wsn_gateway *gateway, uint32_t secret, uint64_t mote);
bool wsni_sent_by_us(const struct wsn_gateway *gateway, const struct slot *slot, uint32_t secret);

/* commit.c: stores a counter that is about to be used, with every key's standing. */
wsn_status wsni_store_counter(struct wsn_gateway *gateway, const struct send_counter *counter, wsn_store_fn *store,
			      void *user);

#endif
