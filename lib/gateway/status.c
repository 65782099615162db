/* What a gateway tells of its verdicts, motes and keys. */
#include <wsncrypto/named.h>

#include "gateway/state.h"

const char *wsn_verdict_name(unsigned code)
{
	static const char *const names[WSN_VERDICT_COUNT] = {
		"ok",	      "duplicate", "replay",	  "counter-reset", "asn-reset",
		"public-key", "clear",	   "no-mic",	  "level-too-low", "bad-mic",
		"bad-fcs",    "malformed", "unsupported", "no-key",	   "unknown-address",
		"no-asn",     "held",	   "unconfirmed", "table-full",	   "throttled",
		"echo",
	};

	return code < WSN_VERDICT_COUNT ? names[code] : NULL;
}

void wsn_verdict_id(const struct wsn_verdict *verdict, uint8_t id[WSN_FRAME_ID_LEN])
{
	const struct wsn_rx *rx = verdict->rx;
	bool may_repeat = verdict->header && verdict->header->secured && !verdict->header->has_counter &&
			  !verdict->header->uses_asn;
	size_t len = min_size(rx->wire.len - min_size(rx->wire.len, rx->fcs_len), WSN_MAX_FRAME_LEN);
	uint8_t message[8 + WSN_MAX_FRAME_LEN];
	struct wsn_hash_op op = {
		wsn_hash_blake2s(), { message, 8 + len }, { id, WSN_FRAME_ID_LEN, 0 }, WSN_FRAME_ID_LEN
	};

	store64_le(message, verdict->has_asn ? verdict->asn : may_repeat ? rx->time_us : 0);
	if (len)
		memcpy(message + 8, rx->wire.data, len);
	if (wsn_hash_compute(&op))
		memset(id, 0, WSN_FRAME_ID_LEN);
}

void wsn_gateway_totals(const struct wsn_gateway *gateway, struct wsn_totals *status)
{
	if (!SIZED(status))
		return;
	memcpy(status->verdicts, gateway->verdicts, sizeof(status->verdicts));
	status->senders = gateway->motes.count;
	status->max_senders =
		gateway->added_motes + min_size(gateway->config.max_senders, SIZE_MAX - gateway->added_motes);
}

static void describe_streams(const struct wsn_gateway *gateway, const struct mote *mote, struct wsn_mote_status *status)
{
	const struct stream *current = NULL;

	for (uint32_t at = mote->stream; at != NONE; at = gateway->streams.at[at].next) {
		const struct stream *stream = &gateway->streams.at[at];

		status->holding |= stream->held != NULL;
		if (stream->run == RUN_RESET && !status->restarted) {
			status->restarted = true;
			status->restarted_at = stream->run_position;
		}
		if (mote->key != NONE && stream->id.secret == gateway->ring.keys.at[mote->key].secret &&
		    !(stream->id.lane & LANE_REPLY) && (!current || stream->id.sequence > current->id.sequence))
			current = stream;
	}
	if (current) {
		status->counter = current->highest;
		status->uses_asn = current->id.lane & LANE_ASN;
		status->replay_checked &= !current->readmitted;
	}
}

bool wsn_gateway_mote_at(const struct wsn_gateway *gateway, size_t index, struct wsn_mote_status *status)
{
	const struct mote *mote;

	if (!SIZED(status) || index >= gateway->motes.count)
		return false;
	mote = &gateway->motes.at[index];
	*status = (struct wsn_mote_status){
		.size = sizeof(*status),
		.name = mote->name,
		.address = mote->address,
		.key = mote->key != NONE ? gateway->ring.keys.at[mote->key].name : NULL,
		.key_index = mote->key != NONE ? mote->key : WSN_NO_INDEX,
		.time_us = mote->time_us,
		.accepted = mote->accepted,
		.duplicates = mote->duplicates,
		.missed = mote->missed,
		.refused = mote->refused,
		.replay_checked = !gateway->config.readmit_unasked && !mote->readmit_unasked,
	};
	describe_streams(gateway, mote, status);
	return true;
}

bool wsn_gateway_key_at(const struct wsn_gateway *gateway, size_t index, struct wsn_key_status *status)
{
	const struct secret *secret;
	const struct key *key;

	if (!SIZED(status) || index >= gateway->ring.keys.count)
		return false;
	key = &gateway->ring.keys.at[index];
	secret = &gateway->ring.secrets.at[key->secret];
	*status = (struct wsn_key_status){
		.size = sizeof(*status),
		.name = key->name,
		.known = secret->known,
		.accepted = key->accepted,
		.failed = key->failed,
		.sequence = secret->sequence,
		.may_send = !is_barred(gateway, secret) && !key->beacons_only && !gateway->format->info.tsch,
	};
	store64_le(status->fingerprint, secret->fingerprint);
	return true;
}

/* The new gateway's key with an old one's secret, or NONE. */
static uint32_t key_inherited(const struct wsn_gateway *gateway, const struct wsn_gateway *old, uint32_t old_key)
{
	const struct keyring *ring = &gateway->ring;
	uint32_t secret;

	if (old_key == NONE)
		return NONE;
	secret = wsni_secret_find(ring, old->ring.secrets.at[old->ring.keys.at[old_key].secret].fingerprint);
	if (secret == NONE)
		return NONE;
	return old_key < ring->keys.count && ring->keys.at[old_key].secret == secret ? old_key
										     : ring->secrets.at[secret].key;
}

static void inherit_mote(struct wsn_gateway *gateway, const struct wsn_gateway *old, const struct mote *from)
{
	uint32_t index = mote_find(gateway, from->address), key = key_inherited(gateway, old, from->key);
	struct mote *mote;

	if (index == NONE)
		return;
	mote = &gateway->motes.at[index];
	mote->accepted = from->accepted;
	mote->duplicates = from->duplicates;
	mote->missed = from->missed;
	mote->refused = from->refused;
	mote->time_us = from->time_us;
	mote->level = from->level;
	mote->key_index = from->key_index;
	mote->key = key != NONE ? key : mote->key;
	if (!mote->has_pan && !from->pan_is_given) {
		mote->has_pan = from->has_pan;
		mote->pan = from->pan;
	}
	for (uint32_t at = from->stream; at != NONE; at = old->streams.at[at].next) {
		struct stream_id id = old->streams.at[at].id;
		uint32_t stream;

		id.secret = wsni_secret_find(&gateway->ring, old->ring.secrets.at[id.secret].fingerprint);
		stream = stream_find(gateway, index, &id);
		if (stream != NONE) {
			gateway->streams.at[stream].run = old->streams.at[at].run;
			gateway->streams.at[stream].run_position = old->streams.at[at].run_position;
		}
	}
}

void wsn_gateway_inherit_status(struct wsn_gateway *gateway, const struct wsn_gateway *old)
{
	uint64_t held = gateway->verdicts[WSN_VERDICT_HELD];

	memcpy(gateway->verdicts, old->verdicts, sizeof(gateway->verdicts));
	gateway->verdicts[WSN_VERDICT_HELD] = held;
	/* Frames held under a key that is gone. */
	if (old->verdicts[WSN_VERDICT_HELD] > held)
		gateway->verdicts[WSN_VERDICT_UNCONFIRMED] += old->verdicts[WSN_VERDICT_HELD] - held;
	for (uint32_t i = 0; i < old->ring.keys.count; i++) {
		uint32_t key = key_inherited(gateway, old, i);

		if (key != NONE) {
			gateway->ring.keys.at[key].accepted += old->ring.keys.at[i].accepted;
			gateway->ring.keys.at[key].failed += old->ring.keys.at[i].failed;
		}
	}
	for (uint32_t i = 0; i < old->motes.count; i++)
		inherit_mote(gateway, old, &old->motes.at[i]);
}
