/* A gateway's keys: which ones a frame may be under, and their prepared forms. */
#ifndef GATEWAY_KEYS_H
#define GATEWAY_KEYS_H

#include <wsncrypto/gateway.h>

#include "frame/derive.h"
#include "gateway/table.h"

#define ANY_INDEX 256U
#define MAX_CANDIDATES (2 * WSN_MAX_KEYS_PER_ID)
#define THREAD_CACHED_KEYS 4
#define THREAD_INDEX_MASK 127U

struct cached_key {
	struct wsn_aead_key *key; /* NULL until it has opened a frame */
	void *mem;
	uint32_t sequence;
};

/* State follows the secret, so keys that differ only in name or index share it. */
struct secret {
	struct recipe recipe;
	struct cached_key cache[THREAD_CACHED_KEYS]; /* by Thread's sequence, else the first; streams cache native's */
	const uint8_t *digest_key; /* crypto_shorthash_KEYBYTES */
	const struct wsn_known_key *known;
	uint64_t fingerprint;
	uint32_t key; /* the last added that has it */
	uint32_t sequence; /* Thread's: the higher of the configured and the proved one */
	uint32_t proved_sequence; /* by a frame. Only this is stored, so that a wrong configuration can be undone */
	uint32_t send_floor;
	uint32_t trusted_in; /* the generation that knows its send counters: 0 for none, NONE until it is stored */
	bool dirty;
};

struct key {
	char *name;
	uint64_t accepted, failed;
	uint64_t mote;
	uint32_t secret;
	uint32_t next; /* an earlier key found in the same place */
	uint16_t index; /* or ANY_INDEX */
	uint8_t source[8], source_len;
	bool has_mote, beacons_only;
};

struct keyring {
	ARRAY_OF(struct key) keys;
	ARRAY_OF(struct secret) secrets;
	struct map map;
	struct vault vault;
	void *scratch; /* for a key that has yet to open a frame */
	/* The last key derived, so that trying one and then keeping it derives it once. */
	uint8_t *derived;
	uint32_t derived_from; /* a secret's index, or NONE */
	struct key_choice derived_choice;
	const struct wsn_aead *alg; /* the stack's, or native's default */
	struct wsn_aead_key *thread_public;
	uint32_t shared[ANY_INDEX + 1]; /* by index: the keys with no mote and no source */
	uint32_t last_shared; /* not counting those for beacons only */
	uint32_t dirty_secrets;
	bool has_mote_keys, has_any_index_mote_keys, has_source_keys;
};

struct candidates {
	uint32_t count;
	uint32_t keys[MAX_CANDIDATES];
};

wsn_status wsni_keyring_init(struct wsn_gateway *gateway, const char *engine);
void wsni_keyring_free(struct keyring *ring);

/* These add to found, the most specific and the newest first. */
void wsni_keys_of_mote(const struct keyring *ring, const struct wsn_frame_header *header, uint64_t mote,
		       struct candidates *found);
void wsni_keys_of_source(const struct keyring *ring, const struct wsn_frame_header *header, struct candidates *found);

/* Two steps that fetch what wsni_keys_of_mote will read. Take each for a whole batch before the next. */
void wsni_keys_prefetch_places(const struct keyring *ring, const struct wsn_frame_header *header, uint64_t mote);
void wsni_keys_prefetch(const struct keyring *ring, const struct wsn_frame_header *header, uint64_t mote);

HOT_INLINE unsigned key_index_of(const struct wsn_frame_header *header)
{
	return header->key_id_mode ? header->key_index : 0;
}

HOT_INLINE void keys_gather(const struct keyring *ring, const struct wsn_frame_header *header, uint32_t first,
			    struct candidates *found)
{
	for (uint32_t at = first; at != NONE && found->count < MAX_CANDIDATES; at = ring->keys.at[at].next) {
		const struct key *key = &ring->keys.at[at];

		if (key->beacons_only && header->type != WSN_FRAME_BEACON)
			continue;
		if (!key->source_len || (key->source_len == header->key_source_len &&
					 !memcmp(key->source, header->key_source, key->source_len)))
			found->keys[found->count++] = at;
	}
}

/* Each is NONE if there is none. */
uint32_t wsni_key_named(const struct keyring *ring, const char *name);
uint32_t wsni_key_owned_by(const struct keyring *ring, uint64_t mote);
uint32_t wsni_secret_find(const struct keyring *ring, uint64_t fingerprint);

HOT_INLINE const struct wsn_aead_key *secret_cached(const struct secret *secret, uint32_t sequence)
{
	const struct cached_key *cached = &secret->cache[sequence % THREAD_CACHED_KEYS];

	return cached->sequence == sequence ? cached->key : NULL;
}

/* Prepares a key that lasts until the next call. */
const struct wsn_aead_key *wsni_secret_try(struct keyring *ring, const struct secret *secret, struct key_choice choice);
/* Prepares one in the cache. If memory has run out the cache stays empty, which only costs time. */
void wsni_secret_keep(struct keyring *ring, const struct secret *secret, struct key_choice choice,
		      struct cached_key *cached);

static inline void secret_raise_sequence(struct secret *secret, uint32_t sequence)
{
	if (secret->recipe.derivation == DERIVE_THREAD && sequence > secret->sequence)
		secret->sequence = sequence;
}

static inline void secret_touch(struct keyring *ring, struct secret *secret)
{
	ring->dirty_secrets += !secret->dirty;
	secret->dirty = true;
}

static inline void secret_mark_stored(struct keyring *ring, struct secret *secret)
{
	ring->dirty_secrets -= secret->dirty;
	secret->dirty = false;
}

#endif
