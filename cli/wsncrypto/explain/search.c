#include "wsncrypto/explain/search.h"

#include <byteswap.h>
#include <stdlib.h>
#include <string.h>

#include "wsncrypto/network.h"

/* A 4-byte MIC passes by chance once in 4,000 searches of this length, and far more rarely in usual ones. */
#define MAX_TRIES (1L << 20)
#define KEY_SET_UP_TRIES 8
#define MAX_OTHER_KEYS 256
#define NEAR_SLOTS 8
#define THREAD_ROUNDS 16

enum keys_to_try { AS_LOADED, OTHER_ALGORITHMS, OTHER_ORDERS, KNOWN_KEYS, STAGE_COUNT };

struct search {
	const struct survey *survey;
	const struct sample *sample;
	const struct reading *likely;
	struct reading *now;
	const struct keyfile_key *own_key;
	uint64_t native_mote; /* whose keys a native frame is under */
	struct secret *memory;
	enum keys_to_try stage;
	long tries_left;
};

static bool opens(struct search *search)
{
	struct reading *now = search->now;
	struct wsn_buffer payload = { now->payload, sizeof(now->payload), 0 };
	bool opened = search->tries_left-- > 0 &&
		      wsn_frame_open(&now->network, &now->security, now->wire, &payload) == WSN_OK;

	now->payload_len = payload.len;
	return opened;
}

static bool try_near(struct search *search, uint64_t asn, uint32_t slot_us)
{
	search->now->slot_us = slot_us;
	for (uint64_t i = 0; i <= 2 * NEAR_SLOTS; i++) {
		search->now->security.asn = i % 2 ? asn + (i + 1) / 2 : asn - i / 2;
		if (opens(search))
			return true;
	}
	return false;
}

/* To the nearest 10 microseconds, from the first and last beacons; 0 if they do not say. */
static uint32_t measured_slot_us(const struct survey *survey)
{
	const struct beacon *first = &survey->first_beacon, *last = &survey->last_beacon;

	if (last->asn <= first->asn || last->time_us <= first->time_us)
		return 0;

	uint64_t slot_us = ((last->time_us - first->time_us) / (last->asn - first->asn) + 5) / 10 * 10;

	return slot_us >= 100 && slot_us <= 10000000 ? (uint32_t)slot_us : 0;
}

static bool try_asns(struct search *search)
{
	const struct wsn_rx *rx = &search->sample->rx;
	const struct beacon *beacon = &search->sample->beacon;
	const struct reading *now = search->now;
	const uint32_t slots_us[] = { measured_slot_us(search->survey), now->network.slot_us, USUAL_SLOT_US, 15000,
				      20000 };

	if (!now->header.uses_asn)
		return opens(search);
	if (now->header.has_asn || rx->has_asn)
		return try_near(search, now->header.has_asn ? now->header.asn : rx->asn, 0);
	for (size_t i = 0; beacon->n && i < COUNT_OF(slots_us); i++)
		if (slots_us[i] &&
		    try_near(search, beacon->asn + (uint64_t)((int64_t)(rx->time_us - beacon->time_us) / slots_us[i]),
			     slots_us[i]))
			return true;
	return false;
}

static bool try_sender(struct search *search, uint64_t sender)
{
	search->now->security.has_sender = true;
	search->now->security.sender = sender;
	return search->tries_left > 0 && try_asns(search);
}

static bool try_senders(struct search *search)
{
	const struct survey *survey = search->survey;
	const struct sample *sample = search->sample;
	struct reading *now = search->now;
	uint8_t nonce[WSN_MAX_FRAME_NONCE_LEN];

	now->security.has_sender = false;
	/* Some nonces are made from the short address, and leave nothing to guess. */
	if (wsn_frame_nonce(&now->network, &now->security, &now->header,
			    &(struct wsn_buffer){ nonce, sizeof(nonce), 0 }) == WSN_OK &&
	    try_asns(search))
		return true;
	if (now->header.src.len == 8 || wsn_format_describe(now->network.format)->family != WSN_FAMILY_IEEE802154)
		return false;
	if (sample->verdict.has_sender &&
	    (try_sender(search, sample->verdict.sender) || try_sender(search, bswap_64(sample->verdict.sender))))
		return true;
	if (sample->source.len == 8)
		return try_sender(search, sample->source.value);
	for (size_t i = 0; i < survey->address_count; i++)
		if (try_sender(search, survey->addresses[i]))
			return true;
	for (size_t i = 0; i < survey->keys->mote_count && i < SURVEY_MAX_ADDRESSES; i++)
		if (try_sender(search, survey->keys->motes[i].config.address))
			return true;
	return false;
}

static bool try_prepared(struct search *search)
{
	struct reading *now = search->now;
	bool downlink = now->header.type == WSN_FRAME_DOWNLINK;
	struct wsn_aead_key *key;

	search->tries_left -= KEY_SET_UP_TRIES;
	if (search->tries_left <= 0 || wsn_frame_key_init(&key, search->memory->prepared, WSN_KEY_MEM, &now->network,
							  &now->config, search->native_mote, downlink) != WSN_OK)
		return false;
	now->security.key = key;
	return try_senders(search);
}

/* Thread's key index gives only the low seven bits of the sequence. */
static bool try_sequences(struct search *search)
{
	struct reading *now = search->now;
	uint32_t round = now->config.sequence / THREAD_INDEX_COUNT,
		 low = (now->header.key_index - 1U) % THREAD_INDEX_COUNT;

	if (!stack_is_thread(now->network.format))
		return try_prepared(search);
	round = round > THREAD_ROUNDS / 2 ? round - THREAD_ROUNDS / 2 : 0;
	for (uint32_t i = 0; i < THREAD_ROUNDS; i++) {
		now->config.sequence = (round + i) * THREAD_INDEX_COUNT + low;
		if (try_prepared(search))
			return true;
	}
	return false;
}

static bool try_algorithms(struct search *search)
{
	struct wsn_key_config *config = &search->now->config;

	for (size_t i = 0; wsn_aead_at(i); i++) {
		config->alg = wsn_aead_describe(wsn_aead_at(i))->name;
		for (config->tag_len = 4; config->tag_len <= 16; config->tag_len += 2)
			if (try_prepared(search))
				return true;
	}
	return false;
}

static bool try_key(struct search *search, const struct keyfile_key *key)
{
	struct reading *now = search->now;
	bool native = wsn_format_describe(now->network.format)->family == WSN_FAMILY_NATIVE;

	now->key = key;
	now->known = NULL;
	for (now->order = ORDER_AS_WRITTEN; now->order < ORDER_COUNT; now->order++) {
		if ((now->order != key->byte_order) != (search->stage == OTHER_ORDERS))
			continue;
		now->config = key->config;
		now->config.secret.data =
			memcpy(search->memory->bytes, key->config.secret.data, key->config.secret.len);
		apply_byte_order(search->memory->bytes, key->config.secret.len, key->byte_order); /* as written */
		apply_byte_order(search->memory->bytes, key->config.secret.len, now->order);
		if (search->stage == OTHER_ALGORITHMS ? native && try_algorithms(search) : try_sequences(search))
			return true;
	}
	return false;
}

static bool try_known_keys(struct search *search)
{
	struct reading *now = search->now;

	now->key = NULL;
	now->order = ORDER_AS_WRITTEN;
	for (size_t i = 0; (now->known = wsn_known_key_at(i)); i++) {
		now->config = (struct wsn_key_config)WSN_INIT(wsn_key_config);
		now->config.secret = (struct wsn_bytes){ now->known->secret, sizeof(now->known->secret) };
		if (try_sequences(search))
			return true;
	}
	return false;
}

static bool try_keys(struct search *search)
{
	const struct keyfile *keys = search->survey->keys;
	size_t others = search->stage == OTHER_ALGORITHMS ? WSN_MAX_KEYS_PER_ID : MAX_OTHER_KEYS;

	if (search->stage == KNOWN_KEYS)
		return try_known_keys(search);
	if (search->own_key && try_key(search, search->own_key))
		return true;
	/* Those that the frame names come first, in case two sections hold one secret. */
	for (int named = 1; named >= 0; named--)
		for (size_t i = 0; i < keys->key_count && i < others; i++)
			if ((keys->keys[i].config.index == search->now->header.key_index) == named &&
			    try_key(search, &keys->keys[i]))
				return true;
	return false;
}

static bool try_network(struct search *search)
{
	struct reading *now = search->now;

	/* Level 4 would open under any key. */
	if (wsn_frame_parse(&now->network, now->wire, &now->header) != WSN_OK || !now->header.secured ||
	    now->header.level == LEVEL_NO_MIC)
		return false;
	if (wsn_format_describe(now->network.format)->family == WSN_FAMILY_NATIVE)
		search->native_mote =
			network_mote(search->survey->keys,
				     now->header.type == WSN_FRAME_DOWNLINK ? &now->header.dst : &now->header.src);
	return try_keys(search);
}

static bool try_stack(struct search *search, const struct wsn_format *format)
{
	struct reading *now = search->now;

	now->network = search->survey->keys->network;
	now->network.format = format;
	now->network.min_level = 0;
	if (try_network(search))
		return true;
	/* A 2003 frame does not name its suite. */
	for (uint8_t suite = 0; wsn_format_describe(format)->family == WSN_FAMILY_IEEE802154 && suite < 6; suite++) {
		now->network.level_2003 = 5 + suite / 2;
		now->network.bare_counters_2003 = suite % 2;
		if (wsn_frame_parse(&now->network, now->wire, &now->header) == WSN_OK && now->header.version == 0 &&
		    try_network(search))
			return true;
	}
	return false;
}

static bool try_stacks(struct search *search)
{
	const struct wsn_format *given = search->survey->keys->network.format;
	const struct wsn_format *first = search->likely ? search->likely->network.format : given;

	if (try_stack(search, first) || (given != first && try_stack(search, given)))
		return true;
	for (size_t i = 0; wsn_format_at(i); i++)
		if (wsn_format_at(i) != first && wsn_format_at(i) != given && try_stack(search, wsn_format_at(i)))
			return true;
	return false;
}

static const struct keyfile_key *own_key(const struct keyfile *keys, const struct sample *sample)
{
	uint64_t mote = sample->verdict.has_sender ? sample->verdict.sender : sample->source.value;

	for (size_t i = 0; i < keys->key_count; i++)
		if (keys->keys[i].config.has_mote && keys->keys[i].config.mote == mote)
			return &keys->keys[i];
	return NULL;
}

bool search(const struct survey *survey, const struct sample *sample, const struct reading *likely,
	    struct reading *found)
{
	struct search search = { survey, sample, likely, found, own_key(survey->keys, sample), .memory = secret_new() };
	bool opened = false;

	*found = (struct reading){ .wire = without_fcs(&sample->rx),
				   .header = WSN_INIT(wsn_frame_header),
				   .security = WSN_INIT(wsn_frame_security) };
	/* Lines of hex are often copied with their FCS. */
	if (!sample->rx.fcs_len && found->wire.len > 2 && wsn_fcs_matches(found->wire, 2))
		found->wire.len -= 2;
	else if (sample->rx.fcs_len != 4 && sample->rx.wire.len > 4 && wsn_fcs_matches(sample->rx.wire, 4))
		found->wire.len = sample->rx.wire.len - 4;
	for (; !opened && search.stage < STAGE_COUNT; search.stage++) {
		search.tries_left = MAX_TRIES / STAGE_COUNT;
		opened = try_stacks(&search);
	}
	found->config.secret.data = NULL;
	found->security.key = NULL;
	secret_free(search.memory);
	return opened;
}
