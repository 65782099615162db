/* Sealing under counters that are durably spent before they are used. */
#include <sodium.h>

#include "frame/native.h"
#include "frame/tinysec.h"
#include "gateway/state.h"

#define COUNTER_BLOCK 1024U
/* For keys with few counters, of which each restart wastes a block. */
#define SMALL_COUNTER_BLOCK 64U
#define FEW_COUNTERS 0x100000U

struct send_counter *wsni_counter_get(struct wsn_gateway *gateway, uint32_t secret, uint64_t mote)
{
	uint32_t index = map_get(&gateway->counter_map, mote, secret + 1);

	if (index != NONE)
		return &gateway->counters.at[index];
	if (!ARRAY_HAS_ROOM(gateway->counters) || !wsni_map_reserve(&gateway->counter_map, 1))
		return NULL;
	wsni_map_put(&gateway->counter_map, mote, secret + 1, gateway->counters.count);
	gateway->counters.at[gateway->counters.count] = (struct send_counter){ .mote = mote, .secret = secret };
	return &gateway->counters.at[gateway->counters.count++];
}

static uint64_t counter_owner(const struct wsn_gateway *gateway, uint64_t mote)
{
	return is_family(gateway, WSN_FAMILY_NATIVE) ? mote : 0;
}

bool wsni_sent_by_us(const struct wsn_gateway *gateway, const struct slot *slot, uint32_t secret)
{
	uint32_t index = map_get(&gateway->counter_map, counter_owner(gateway, slot->address), secret + 1);
	uint32_t counter = slot->header.counter;
	const struct sent_mark *sent = &gateway->sent[counter % SENT_MARKS];

	if (!slot->verdict.has_counter)
		return false;
	if (sent->used && sent->owner == index && sent->counter == counter)
		return sent->mark == frame_mark(slot->wire);
	return counter < gateway->ring.secrets.at[secret].send_floor ||
	       (index != NONE && counter < gateway->counters.at[index].next);
}

static bool has_rival(const struct wsn_gateway *gateway, uint64_t address)
{
	unsigned lane = is_family(gateway, WSN_FAMILY_TINYSEC) ? LANE_SHORT : 0;
	uint32_t mote = mote_find(gateway, wsni_mote_address(gateway, address, lane));

	for (uint32_t at = mote == NONE ? NONE : gateway->motes.at[mote].stream; at != NONE;
	     at = gateway->streams.at[at].next)
		if (stream_is_rival(gateway, &gateway->streams.at[at]))
			return true;
	return false;
}

struct sending {
	const struct wsn_tx *tx;
	struct wsn_frame_header header;
	struct frame_job job;
	struct mote mote; /* what is known of the one addressed, which may be nothing */
	const struct key *key;
	struct secret *secret;
};

static void sending_find_mote(const struct wsn_gateway *gateway, struct sending *sending)
{
	struct wsn_address dst = sending->tx->dst;
	uint32_t index = NONE;

	if (!dst.has_pan)
		dst.pan = 0;
	if (dst.len == 8 || dst.value != WSN_BROADCAST)
		index = mote_find(gateway, dst.len == 8 ? dst.value
							: wsni_mote_address(gateway, short_origin(&dst), LANE_SHORT));
	sending->mote = index != NONE ? gateway->motes.at[index] : (struct mote){ .address = dst.value, .key = NONE };
}

static wsn_status sending_find_key(struct wsn_gateway *gateway, struct sending *sending)
{
	const struct keyring *ring = &gateway->ring;
	uint32_t key = sending->tx->key ? wsni_key_named(ring, sending->tx->key) : sending->mote.key;

	if (!sending->tx->key && (key == NONE || ring->keys.at[key].beacons_only ||
				  (ring->keys.at[key].has_mote && ring->keys.at[key].mote != sending->mote.address))) {
		key = wsni_key_owned_by(ring, sending->mote.address);
		key = key != NONE ? key : ring->last_shared;
	}
	if (key == NONE)
		return gateway_fail(gateway, WSN_E_NO_KEY,
				    sending->tx->key ? "no key has this name" : "there is no key for this mote");
	sending->key = &ring->keys.at[key];
	sending->secret = &ring->secrets.at[sending->key->secret];
	if (sending->key->beacons_only || (sending->key->has_mote && sending->key->mote != sending->mote.address))
		return gateway_fail(gateway, WSN_E_NO_KEY, "this key is for beacons or for another mote");
	if (is_barred(gateway, sending->secret))
		return gateway_fail(gateway, WSN_E_COUNTER, "the state does not say which counters this key has used");
	return WSN_OK;
}

static void sending_name_key(const struct wsn_gateway *gateway, struct sending *sending)
{
	struct wsn_frame_header *header = &sending->header;
	const struct key *key = sending->key;

	if (gateway->dialect.quirks & QUIRK_THREAD)
		header->key_index = (uint8_t)((sending->secret->sequence & THREAD_INDEX_MASK) + 1);
	else
		header->key_index = key->index == ANY_INDEX ? sending->mote.key_index : (uint8_t)key->index;
	header->key_id_mode = key->source_len == 8 ? 3 : key->source_len ? 2 : header->key_index != 0;
	memcpy(header->key_source, key->source, sizeof(key->source));
}

static void sending_choose_level(const struct wsn_gateway *gateway, struct sending *sending)
{
	unsigned level = sending->tx->level ? sending->tx->level : sending->mote.level,
		 least = gateway->network.min_level;

	if (!level)
		level = gateway->format->level;
	if ((level & LEVEL_MIC_MASK) < (least & LEVEL_MIC_MASK))
		level = (level & LEVEL_ENCRYPTS) | (least & LEVEL_MIC_MASK);
	sending->header.level = (uint8_t)(level | (least & LEVEL_ENCRYPTS));
}

static void sending_address(const struct wsn_gateway *gateway, struct sending *sending)
{
	struct wsn_frame_header *header = &sending->header;
	const struct wsn_address *dst = &sending->tx->dst;

	header->dst.len = dst->len;
	header->dst.value = dst->value;
	header->src.len = 8;
	header->src.value = gateway->config.address;
	if (dst->has_pan || sending->mote.has_pan || gateway->config.has_pan)
		header->dst.pan = dst->has_pan		  ? dst->pan
				  : sending->mote.has_pan ? sending->mote.pan
							  : gateway->config.pan;
	header->ack_request = dst->len == 8 || dst->value != WSN_BROADCAST;
	if (is_family(gateway, WSN_FAMILY_TINYSEC)) {
		if (dst->len == 8 && sending->mote.has_short)
			header->dst.value = sending->mote.short_address;
		header->am_type = sending->tx->am_type;
		randombytes_buf(header->pad, sizeof(header->pad));
	}
}

/* All but the counter. */
static wsn_status sending_prepare(struct wsn_gateway *gateway, struct sending *sending)
{
	bool native = is_family(gateway, WSN_FAMILY_NATIVE);
	size_t max_len;
	wsn_status status;

	sending_find_mote(gateway, sending);
	if (!native && !gateway->config.has_address)
		return gateway_fail(gateway, WSN_E_POLICY, "the gateway has no address of its own");
	if (gateway->dialect.quirks & QUIRK_SHORT_NONCE && !(gateway->config.address << 16))
		return gateway_fail(gateway, WSN_E_POLICY,
				    "the gateway's address ends in six zero bytes, as a short address does in a nonce");
	if (has_rival(gateway, native ? sending->mote.address : gateway->config.address))
		return gateway_fail(gateway, WSN_E_POLICY,
				    native ? "another gateway was heard sending to this mote"
					   : "another sender was heard using the gateway's address");
	status = sending_find_key(gateway, sending);
	if (!status)
		status = wsn_frame_header_init(&sending->header, &gateway->network,
					       native ? WSN_FRAME_DOWNLINK : WSN_FRAME_DATA);
	if (status)
		return status;
	sending_name_key(gateway, sending);
	sending_address(gateway, sending);
	if (!native)
		sending_choose_level(gateway, sending);
	sending->job = (struct frame_job){ &gateway->dialect, &sending->header, NULL, gateway->config.address, 0 };
	sending->job.key =
		wsni_secret_try(&gateway->ring, sending->secret,
				(struct key_choice){ sending->mote.address, sending->secret->sequence, true });
	status = gateway->format->codec->max_payload(&sending->job, &max_len);
	if (status || !sending->job.key || sending->header.level == LEVEL_ENCRYPTS ||
	    (native && !sending->header.ack_request))
		return gateway_fail(gateway, WSN_E_ARGUMENT, "this stack cannot send with that address or level");
	if (sending->tx->payload.len > max_len)
		return gateway_fail(gateway, WSN_E_SPACE, "the payload is too long for one frame");
	return WSN_OK;
}

static uint32_t sending_last_counter(const struct wsn_gateway *gateway, const struct sending *sending)
{
	if (is_family(gateway, WSN_FAMILY_NATIVE))
		return wsni_native_last_counter(sending->job.key);
	return is_family(gateway, WSN_FAMILY_TINYSEC) ? tinysec_last_counter(gateway->dialect.quirks) : LAST_COUNTER;
}

static wsn_status sending_reserve(struct wsn_gateway *gateway, const struct sending *sending,
				  struct send_counter *counter, wsn_store_fn *store, void *user)
{
	uint32_t last = sending_last_counter(gateway, sending);
	uint32_t block = last < FEW_COUNTERS ? SMALL_COUNTER_BLOCK : COUNTER_BLOCK;
	struct send_counter wanted = *counter;
	wsn_status status = WSN_OK;

	if (wanted.next < sending->secret->send_floor)
		wanted.next = sending->secret->send_floor;
	if (wanted.next < gateway->format->info.first_counter)
		wanted.next = gateway->format->info.first_counter;
	if (wanted.next > last)
		return gateway_fail(gateway, WSN_E_COUNTER, "this key's counters are used up");
	if (wanted.next >= wanted.reserved) {
		wanted.reserved = last - wanted.next < block ? last + 1 : wanted.next + block;
		status = wsni_store_counter(gateway, &wanted, store, user);
	}
	if (!status)
		*counter = wanted;
	return status;
}

static bool tx_is_valid(const struct wsn_tx *tx)
{
	return SIZED(tx) && bytes_valid(tx->payload) && tx->level <= MAX_LEVEL &&
	       (tx->dst.len == 8 || (tx->dst.len == 2 && tx->dst.value <= WSN_BROADCAST));
}

wsn_status wsn_gateway_send(struct wsn_gateway *gateway, const struct wsn_tx *tx, wsn_store_fn *store, void *user,
			    struct wsn_buffer *wire)
{
	struct sending sending = { .tx = tx, .header = WSN_INIT(wsn_frame_header) };
	struct send_counter *counter;
	wsn_status status;

	if (!buffer_start(wire) || !gateway || !store || !tx_is_valid(tx))
		return gateway_fail(gateway, WSN_E_ARGUMENT, "no destination, store or buffer, or a level above 7");
	if (gateway->lacks_records)
		return gateway_lacks_records(gateway);
	if (gateway->format->info.tsch)
		return gateway_fail(gateway, WSN_E_UNSUPPORTED,
				    "a TSCH frame can only be sealed by the radio that keeps slot time");
	gateway->phase = PHASE_RUNNING;
	status = sending_prepare(gateway, &sending);
	if (status)
		return status;
	counter = wsni_counter_get(gateway, sending.key->secret, counter_owner(gateway, sending.mote.address));
	status = counter ? sending_reserve(gateway, &sending, counter, store, user) : gateway_out_of_memory(gateway);
	if (status)
		return status;
	sending.header.counter = counter->next++;
	sending.header.sequence = (uint8_t)sending.header.counter;
	status = gateway->format->codec->seal(&sending.job, tx->payload, wire);
	if (status)
		return gateway_fail(gateway, status,
				    status == WSN_E_SPACE ? "the buffer is too small"
							  : "this stack cannot send that payload");
	gateway->sent[sending.header.counter % SENT_MARKS] =
		(struct sent_mark){ (uint32_t)(counter - gateway->counters.at), sending.header.counter,
				    frame_mark((struct wsn_bytes){ wire->data, wire->len }), true };
	return WSN_OK;
}

static void secret_raise_floor(struct keyring *ring, struct secret *secret, uint32_t floor)
{
	if (floor > secret->send_floor)
		secret->send_floor = floor;
	secret_touch(ring, secret);
}

wsn_status wsn_gateway_allow_sending(struct wsn_gateway *gateway, const char *key, uint32_t first_counter)
{
	struct keyring *ring;
	uint32_t named;

	if (!gateway)
		return WSN_E_ARGUMENT;
	ring = &gateway->ring;
	named = key ? wsni_key_named(ring, key) : NONE;
	if (key && named == NONE)
		return gateway_fail(gateway, WSN_E_NO_KEY, "no key has this name");
	gateway->phase = PHASE_RUNNING;
	for (uint32_t i = 0; i < ring->secrets.count; i++)
		if (!key || ring->keys.at[named].secret == i) {
			ring->secrets.at[i].trusted_in = gateway->generation;
			secret_raise_floor(ring, &ring->secrets.at[i], first_counter);
		}
	for (uint32_t i = 0; i < gateway->streams.count; i++) {
		struct stream *stream = &gateway->streams.at[i];

		if (!stream_is_rival(gateway, stream))
			continue;
		secret_raise_floor(ring, &ring->secrets.at[stream->id.secret], wsni_stream_spent(stream));
		stream->excused = true;
		stream_touch(gateway, stream);
	}
	return WSN_OK;
}

void wsn_gateway_bar_sending(struct wsn_gateway *gateway)
{
	gateway->phase = PHASE_RUNNING;
	/* For the keys that the state knows and that are not configured today. */
	gateway->generation += gateway->generation < NONE - 1;
	gateway->has_stored = false;
	for (uint32_t i = 0; i < gateway->ring.secrets.count; i++) {
		gateway->ring.secrets.at[i].trusted_in = 0;
		secret_touch(&gateway->ring, &gateway->ring.secrets.at[i]);
	}
}
