/* One network's receiver and sender: keys, motes, policy, replay state and send counters. It does no I/O and reads no
 * clock. Use a gateway, and its inputs, from one thread at a time.
 *
 * Set up:  new, add_mote and add_key, then restore every stored record.
 * Run:     receive, commit, and only then act on the frames.
 * Reload:  commit, set up a second gateway, inherit_status, free the first. Inputs carry over. */
#ifndef WSNCRYPTO_GATEWAY_H
#define WSNCRYPTO_GATEWAY_H

#include <wsncrypto/frame.h>

#ifdef __cplusplus
extern "C" {
#endif

#define WSN_GATEWAY_BATCH 64
#define WSN_MAX_KEYS_PER_ID 8
#define WSN_FRAME_ID_LEN 16
#define WSN_FINGERPRINT_LEN 8
#define WSN_MAX_RECORD_ID_LEN 24
#define WSN_MAX_RECORD_LEN 4096
/* A max_gap for unattended receivers: twelve days of one frame a second. */
#define WSN_USUAL_MAX_GAP 0x100000UL

/* Setting up. Strings and secrets are copied. */

struct wsn_gateway;

struct wsn_gateway_config {
	size_t size;
	const struct wsn_network *network; /* NULL: every default */
	/* Senders to make room for beyond the motes added; 0: 262,144. Memory is touched only as they appear. */
	size_t max_senders;
	/* Counters must rise, unless frames can arrive out of order: then an unseen one is accepted among the 1,024
	 * below the highest, or among a TSCH sender's last 64 ASNs. */
	bool out_of_order;
	/* A frame that jumps further ahead (for ASNs, 256 times further) is held until another confirms it. 0: none. */
	uint32_t max_gap;
	bool readmit_unasked; /* every mote that restarts; no frame is then replay_checked */
	/* The gateway's own address, needed to send anything but native frames. For TinySec, its 16-bit number. */
	bool has_address;
	uint64_t address;
	bool has_pan; /* for frames sent to a mote whose PAN id is not known; else the stack's usual one */
	uint16_t pan;
};

struct wsn_mote_config {
	size_t size;
	const char *name;
	uint64_t address; /* its long address; for a TinySec or native mote that has none, its number */
	const uint16_t *shorts;
	size_t short_count;
	bool has_pan; /* else its short addresses hold in any PAN */
	uint16_t pan;
	bool readmit_unasked;
};

/* WSN_E_SPACE, here and below, when memory runs out. */
WSN_MUST_CHECK wsn_status wsn_gateway_new(struct wsn_gateway **gateway, const struct wsn_gateway_config *config);
/* Erases the keys. NULL is allowed. */
void wsn_gateway_free(struct wsn_gateway *gateway);
/* Keys that share an index, source and mote are tried in turn, up to WSN_MAX_KEYS_PER_ID. Fails as wsn_frame_derive
 * does, or with WSN_E_POLICY for a weak algorithm, for one key too many, or after a restore, receive or commit. */
WSN_MUST_CHECK wsn_status wsn_gateway_add_key(struct wsn_gateway *gateway, const struct wsn_key_config *key);
/* Needed only for a name or a short address. WSN_E_POLICY if another mote has its long or short address. */
WSN_MUST_CHECK wsn_status wsn_gateway_add_mote(struct wsn_gateway *gateway, const struct wsn_mote_config *mote);
/* Why the last call that changes this gateway failed: a phrase that holds no secret, never NULL. */
const char *wsn_gateway_error(const struct wsn_gateway *gateway);

/* An input is one source of frames, with one or more radios behind it. Each radio has its own ASN tracking and ACK
 * pairing. With failures_per_s above 0, the input may fail that many checks a second, ten seconds' worth at once;
 * past that its frames are throttled. Each key or ASN tried is one check. */
struct wsn_input;

WSN_MUST_CHECK wsn_status wsn_input_new(struct wsn_input **input, size_t radios, uint32_t failures_per_s);
void wsn_input_free(struct wsn_input *input);

/* Receiving */

struct wsn_rx {
	size_t size;
	struct wsn_bytes wire;
	struct wsn_input *input; /* NULL: the gateway's own, with one radio and no cap */
	size_t radio;
	uint64_t now_ms; /* a monotonic clock, for the input's cap */
	uint64_t time_us; /* when the radio heard it, on any clock; only a hint for the ASN */
	uint64_t clock; /* a lasting name for that clock, so that the slot count is stored under it; 0: none */
	uint64_t asn; /* from the transport */
	uint64_t sender; /* the long address, for a frame that lacks it and whose short address is not known */
	bool has_time, has_asn, has_sender;
	uint8_t fcs_len; /* 0, 2 or 4 bytes at the end of wire */
	bool bad_fcs; /* the radio says so */
	bool cut; /* the capture lacks its end */
	/* Carried to the verdict, and kept with a held frame. */
	bool has_rssi, has_channel;
	int16_t rssi;
	uint16_t channel;
};

enum wsn_verdict_code {
	/* These have a payload. Only the first is both authentic and fresh. */
	WSN_VERDICT_OK,
	WSN_VERDICT_DUPLICATE,
	WSN_VERDICT_REPLAY,
	WSN_VERDICT_COUNTER_RESET,
	WSN_VERDICT_ASN_RESET,
	WSN_VERDICT_PUBLIC_KEY,
	WSN_VERDICT_CLEAR,
	WSN_VERDICT_NO_MIC,
	/* These have none. */
	WSN_VERDICT_LEVEL_TOO_LOW,
	WSN_VERDICT_BAD_MIC,
	WSN_VERDICT_BAD_FCS,
	WSN_VERDICT_MALFORMED,
	WSN_VERDICT_UNSUPPORTED,
	WSN_VERDICT_NO_KEY,
	WSN_VERDICT_UNKNOWN_ADDRESS,
	WSN_VERDICT_NO_ASN,
	WSN_VERDICT_HELD, /* authentic, but past max_gap */
	WSN_VERDICT_UNCONFIRMED, /* was held, and its sender carried on elsewhere */
	WSN_VERDICT_TABLE_FULL, /* authentic, from a new sender for whom there is no room */
	WSN_VERDICT_THROTTLED, /* not checked: its input has failed too many checks */
	WSN_VERDICT_ECHO, /* sent by this gateway */
	WSN_VERDICT_COUNT
};

/* "ok", "counter-reset" and so on; NULL for any other number. */
const char *wsn_verdict_name(unsigned code);

#define WSN_NO_INDEX SIZE_MAX

struct wsn_verdict {
	enum wsn_verdict_code code;
	const char *reason; /* more about a refusal, or NULL */
	const struct wsn_rx *rx;
	const struct wsn_frame_header *header; /* NULL if the frame did not parse */
	struct wsn_bytes payload;
	const char *mote, *key; /* their names, or NULL */
	size_t mote_index, key_index; /* counting from 0 in the order added, or WSN_NO_INDEX */
	uint64_t sender; /* the mote's long address or number; for a native downlink, that of the mote addressed */
	uint64_t asn;
	uint64_t highest; /* for a duplicate, replay, reset or held frame: the highest counter or ASN accepted */
	uint32_t key_sequence; /* Thread */
	bool has_payload, has_sender, has_asn;
	bool has_counter; /* header->counter means something */
	bool replay_checked; /* for an ok frame: false if a replay of it could also be ok */
	/* The last verdict, ok or unconfirmed, on a held frame that this one settled, or NULL. It comes first. */
	const struct wsn_verdict *settled;
};

/* Judges up to WSN_GATEWAY_BATCH frames, just as single calls in that order would. The verdicts last until the next
 * receive, and point into the frames. If it fails, with WSN_E_ARGUMENT or after a failed restore, it has judged
 * none. */
WSN_MUST_CHECK wsn_status wsn_gateway_receive(struct wsn_gateway *gateway, const struct wsn_rx *const frames[],
					      const struct wsn_verdict *verdicts[], size_t count);
/* The same for one frame on any gateway, radio or run. TinySec-Auth frames, which can be alike, add time_us. */
void wsn_verdict_id(const struct wsn_verdict *verdict, uint8_t id[WSN_FRAME_ID_LEN]);

/* Forgets a mote's counters, or every mote's, which reopens its old frames: under its present keys they are never
 * again replay_checked. WSN_E_ARGUMENT for a mote that was neither added nor heard. */
WSN_MUST_CHECK wsn_status wsn_gateway_readmit(struct wsn_gateway *gateway, uint64_t mote);
void wsn_gateway_readmit_all(struct wsn_gateway *gateway);

/* State. Records hold no secret and no plaintext. A record replaces any earlier one with its id. Never delete one:
 * a key that is not configured today may come back. */

struct wsn_record {
	struct wsn_bytes id, value;
};

/* Returns WSN_OK only once all the records are durable; otherwise it must have stored none. */
typedef wsn_status wsn_store_fn(void *user, const struct wsn_record records[], size_t count);

/* How many records the next commit would store. */
size_t wsn_gateway_uncommitted(const struct wsn_gateway *gateway);
/* Calls store once with all that has changed, even if that is nothing. If store fails this returns WSN_E_STORE and
 * the changes stay uncommitted: keep the frames that they cover, receive no more, and commit again later. */
WSN_MUST_CHECK wsn_status wsn_gateway_commit(struct wsn_gateway *gateway, wsn_store_fn *store, void *user);
/* Takes records oldest first, before any receive or send, and passes over those of other keys. Fails with
 * WSN_E_MALFORMED for damage, WSN_E_UNSUPPORTED for a later version's record and WSN_E_SPACE for a full table; after
 * any of those, receive, commit and send give WSN_E_POLICY. */
WSN_MUST_CHECK wsn_status wsn_gateway_restore(struct wsn_gateway *gateway, const struct wsn_record *record);

/* Sending */

struct wsn_tx {
	size_t size;
	struct wsn_address dst; /* a long address, a short one or WSN_BROADCAST; has_pan overrides the PAN id */
	struct wsn_bytes payload;
	const char *key; /* NULL: the key that the mote last used, else its own, else the network's last added */
	/* 0: that of the mote's last data or encrypted frame, else the stack's usual one. Never below min_level. */
	uint8_t level;
	uint8_t am_type; /* TinySec */
};

/* Seals a data frame, without FCS, under a counter that is already durable. When it needs another block of counters
 * it first calls store, with no record of any received frame. A restart skips the rest of a block. Fails with
 *   WSN_E_COUNTER      the key may have sent under a state now lost (see below), or its counters are used up
 *   WSN_E_POLICY       the gateway has no address, or another sender was heard using it
 *   WSN_E_UNSUPPORTED  TSCH
 *   WSN_E_NO_KEY, WSN_E_SPACE (too long), WSN_E_STORE, WSN_E_ARGUMENT */
WSN_MUST_CHECK wsn_status wsn_gateway_send(struct wsn_gateway *gateway, const struct wsn_tx *tx, wsn_store_fn *store,
					   void *user, struct wsn_buffer *wire);
/* A gateway that restored nothing cannot know what its keys have sent, so they stay barred from sending, in later
 * runs too; keys first added after its first commit are free. This lifts the bar from one key, or with NULL from
 * all, on the caller's word that nothing was sent from first_counter up and that no one else has the gateway's
 * address. It never lowers a counter. Commit afterwards. WSN_E_NO_KEY for an unknown name. */
WSN_MUST_CHECK wsn_status wsn_gateway_allow_sending(struct wsn_gateway *gateway, const char *key,
						    uint32_t first_counter);
/* For a state restored from a backup: bars every key that is present or that the state knows. Commit afterwards. */
void wsn_gateway_bar_sending(struct wsn_gateway *gateway);

/* Status. Counts start with the process; counters and keys come from the state too. */

struct wsn_totals {
	size_t size;
	/* Frames by their latest verdict, so they add up to all received; held ones are those still waiting. */
	uint64_t verdicts[WSN_VERDICT_COUNT];
	size_t senders, max_senders;
};

struct wsn_mote_status {
	size_t size;
	const char *name; /* NULL for a sender that was not added */
	uint64_t address;
	const char *key; /* of its last accepted frame; NULL if there is none */
	size_t key_index;
	uint64_t counter; /* the highest counter, or ASN, under that key */
	uint64_t time_us; /* of its last accepted frame; 0 if not known */
	uint64_t accepted, duplicates;
	uint64_t missed; /* counters skipped */
	uint64_t refused; /* anyone can send these in its name */
	uint64_t restarted_at; /* with `restarted`, the counter or ASN that it last sent */
	bool restarted; /* it is being refused as a reset */
	bool uses_asn, replay_checked, holding;
};

struct wsn_key_status {
	size_t size;
	const char *name;
	uint8_t fingerprint[WSN_FINGERPRINT_LEN];
	const struct wsn_known_key *known; /* NULL unless everyone knows it */
	uint64_t accepted, failed; /* failed: frames that named it and that no key opened */
	uint32_t sequence; /* Thread */
	bool may_send;
};

void wsn_gateway_totals(const struct wsn_gateway *gateway, struct wsn_totals *status);
/* False past the end. Motes come in the order added, then other senders. Names last as long as the gateway. */
bool wsn_gateway_mote_at(const struct wsn_gateway *gateway, size_t index, struct wsn_mote_status *status);
bool wsn_gateway_key_at(const struct wsn_gateway *gateway, size_t index, struct wsn_key_status *status);
/* Carries the counts over a reload. Call it after restoring. */
void wsn_gateway_inherit_status(struct wsn_gateway *gateway, const struct wsn_gateway *old);

#ifdef __cplusplus
}
#endif

#endif
