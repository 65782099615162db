#include <sodium.h>
#include <stdlib.h>

#include "frame/native.h"
#include "gateway/state.h"

/* A key's place in the map is its mote or source, tagged with one of these plus its index. */
enum { TAG_FINGERPRINT = 1, TAG_OWNER, TAG_MOTE = 0x200, TAG_SOURCE = 0x400 };

#define KEY_DIGEST_LEN (WSN_FINGERPRINT_LEN + crypto_shorthash_KEYBYTES)

wsn_status wsni_keyring_init(struct wsn_gateway *gateway, const char *engine)
{
	static const uint8_t thread_public[] = { 0x78, 0x58, 0x16, 0x86, 0xfd, 0xb4, 0x58, 0x0f,
						 0xb0, 0x92, 0x54, 0x6a, 0xec, 0xbd, 0x15, 0x66 };
	struct keyring *ring = &gateway->ring;
	void *mem;

	memset(ring->shared, 0xff, sizeof(ring->shared));
	ring->last_shared = ring->derived_from = NONE;
	ring->alg = wsni_frame_alg(gateway->format, NULL, engine);
	if (!ring->alg)
		return WSN_E_UNSUPPORTED;
	ring->scratch = wsni_vault_take(&ring->vault, WSN_KEY_MEM);
	ring->derived = wsni_vault_take(&ring->vault, WSN_MAX_SECRET_LEN);
	mem = wsni_vault_take(&ring->vault, WSN_KEY_MEM);
	if (!wsni_map_init(&ring->map) || !ring->scratch || !ring->derived || !mem)
		return WSN_E_SPACE;
	if (!(gateway->dialect.quirks & QUIRK_THREAD))
		return WSN_OK;
	return wsn_aead_key_init(&ring->thread_public, mem, WSN_KEY_MEM, ring->alg,
				 (struct wsn_bytes){ thread_public, sizeof(thread_public) }, 0);
}

void wsni_keyring_free(struct keyring *ring)
{
	for (uint32_t i = 0; i < ring->keys.count; i++)
		free(ring->keys.at[i].name);
	free(ring->keys.at);
	free(ring->secrets.at);
	free(ring->map.entries);
	wsni_vault_free(&ring->vault);
}

static struct wsn_aead_key *secret_prepare(struct keyring *ring, const struct secret *secret, struct key_choice choice,
					   void *mem, size_t mem_len)
{
	uint32_t index = (uint32_t)(secret - ring->secrets.at);
	struct key_choice last = ring->derived_choice;
	struct wsn_aead_key *key;

	if (index != ring->derived_from || choice.mote != last.mote || choice.sequence != last.sequence ||
	    choice.downlink != last.downlink) {
		ring->derived_from = wsni_recipe_derive(&secret->recipe, choice, ring->derived) ? NONE : index;
		ring->derived_choice = choice;
	}
	if (ring->derived_from == NONE || wsni_recipe_key_init(&secret->recipe, ring->derived, &key, mem, mem_len))
		return NULL;
	return key;
}

const struct wsn_aead_key *wsni_secret_try(struct keyring *ring, const struct secret *secret, struct key_choice choice)
{
	return secret_prepare(ring, secret, choice, ring->scratch, WSN_KEY_MEM);
}

void wsni_secret_keep(struct keyring *ring, const struct secret *secret, struct key_choice choice,
		      struct cached_key *cached)
{
	size_t mem_len = wsn_aead_describe(secret->recipe.alg)->key_mem;

	if (!cached->mem)
		cached->mem = wsni_vault_take(&ring->vault, mem_len);
	cached->sequence = choice.sequence;
	cached->key = cached->mem ? secret_prepare(ring, secret, choice, cached->mem, mem_len) : NULL;
}

void wsni_keys_of_mote(const struct keyring *ring, const struct wsn_frame_header *header, uint64_t mote,
		       struct candidates *found)
{
	keys_gather(ring, header, map_get(&ring->map, mote, TAG_MOTE + key_index_of(header)), found);
	if (ring->has_any_index_mote_keys)
		keys_gather(ring, header, map_get(&ring->map, mote, TAG_MOTE + ANY_INDEX), found);
}

void wsni_keys_prefetch_places(const struct keyring *ring, const struct wsn_frame_header *header, uint64_t mote)
{
	map_prefetch(&ring->map, mote, TAG_MOTE + key_index_of(header));
	if (ring->has_any_index_mote_keys)
		map_prefetch(&ring->map, mote, TAG_MOTE + ANY_INDEX);
}

void wsni_keys_prefetch(const struct keyring *ring, const struct wsn_frame_header *header, uint64_t mote)
{
	uint32_t key = map_get(&ring->map, mote, TAG_MOTE + key_index_of(header));

	if (key == NONE && ring->has_any_index_mote_keys)
		key = map_get(&ring->map, mote, TAG_MOTE + ANY_INDEX);
	if (key != NONE)
		prefetch(&ring->keys.at[key], sizeof(struct key));
}

void wsni_keys_of_source(const struct keyring *ring, const struct wsn_frame_header *header, struct candidates *found)
{
	uint64_t source = load64_le(header->key_source);

	keys_gather(ring, header, map_get(&ring->map, source, TAG_SOURCE + key_index_of(header)), found);
	keys_gather(ring, header, map_get(&ring->map, source, TAG_SOURCE + ANY_INDEX), found);
}

uint32_t wsni_key_named(const struct keyring *ring, const char *name)
{
	for (uint32_t i = 0; i < ring->keys.count; i++)
		if (ring->keys.at[i].name && !strcmp(ring->keys.at[i].name, name))
			return i;
	return NONE;
}

uint32_t wsni_key_owned_by(const struct keyring *ring, uint64_t mote)
{
	return map_get(&ring->map, mote, TAG_OWNER);
}

uint32_t wsni_secret_find(const struct keyring *ring, uint64_t fingerprint)
{
	return map_get(&ring->map, fingerprint, TAG_FINGERPRINT);
}

/* Covers all that decides the key stream and nothing else, so that no other edit resets a counter. */
static void secret_digest(const struct recipe *recipe, uint8_t digest[KEY_DIGEST_LEN])
{
	static const uint8_t label[] = "wsn-fingerprint-0";
	const uint8_t kind[] = { recipe->derivation, recipe->key_len };
	uint8_t filled[WSN_MAX_SECRET_LEN] = { 0 }; /* as HMAC fills a master key, whose trailing zeros mean nothing */
	bool native = recipe->derivation == DERIVE_NATIVE;
	crypto_generichash_state state;

	memcpy(filled, recipe->secret.data, recipe->secret.len);
	crypto_generichash_init(&state, NULL, 0, KEY_DIGEST_LEN);
	crypto_generichash_update(&state, label, sizeof(label));
	crypto_generichash_update(&state, kind, sizeof(kind));
	crypto_generichash_update(&state, filled, native ? sizeof(filled) : recipe->secret.len);
	if (native) {
		const char *name = wsn_aead_describe(recipe->alg)->name;

		crypto_generichash_update(&state, &recipe->tag_len, 1);
		crypto_generichash_update(&state, (const uint8_t *)name, strlen(name));
	}
	crypto_generichash_final(&state, digest, KEY_DIGEST_LEN);
	wipe(&state, sizeof(state));
	wipe(filled, sizeof(filled));
}

/* Finds or adds it. NONE when memory runs out. */
static uint32_t secret_add(struct keyring *ring, const struct recipe *recipe)
{
	uint8_t *kept = wsni_vault_take(&ring->vault, KEY_DIGEST_LEN + recipe->secret.len);
	struct secret secret = { .recipe = *recipe, .known = wsn_known_key_find(recipe->secret) };
	uint32_t index;

	if (!kept || !ARRAY_HAS_ROOM(ring->secrets))
		return NONE;
	secret_digest(recipe, kept);
	secret.fingerprint = load64_le(kept);
	DECLASSIFY(secret.fingerprint);
	index = wsni_secret_find(ring, secret.fingerprint);
	if (index != NONE)
		return index;
	secret.digest_key = kept + WSN_FINGERPRINT_LEN;
	secret.recipe.secret.data = memcpy(kept + KEY_DIGEST_LEN, recipe->secret.data, recipe->secret.len);
	secret_touch(ring, &secret);
	wsni_map_put(&ring->map, secret.fingerprint, TAG_FINGERPRINT, ring->secrets.count);
	ring->secrets.at[ring->secrets.count] = secret;
	return ring->secrets.count++;
}

static uint16_t key_index_configured(const struct wsn_format *format, const struct wsn_key_config *config)
{
	if (config->any_index || format->quirks & QUIRK_THREAD || format->info.family == WSN_FAMILY_TINYSEC)
		return ANY_INDEX;
	return format->info.family == WSN_FAMILY_NATIVE ? config->index & NATIVE_KEY_INDEX_MASK : config->index;
}

/* A tag of 0 stands for the array of shared keys. */
static struct map_entry key_place(const struct keyring *ring, const struct key *key)
{
	struct map_entry place = { key->has_mote ? key->mote : load64_le(key->source), 0, ring->shared[key->index] };

	if (key->has_mote || key->source_len) {
		place.tag = (key->has_mote ? TAG_MOTE : TAG_SOURCE) + (uint32_t)key->index;
		place.value = map_get(&ring->map, place.id, place.tag);
	}
	return place;
}

static bool key_place_is_full(const struct keyring *ring, const struct key *key)
{
	size_t alike = 0;

	for (uint32_t at = key_place(ring, key).value; at != NONE; at = ring->keys.at[at].next)
		alike += ring->keys.at[at].source_len == key->source_len &&
			 !memcmp(ring->keys.at[at].source, key->source, sizeof(key->source));
	return alike >= WSN_MAX_KEYS_PER_ID;
}

static void key_insert(struct keyring *ring, struct key key, uint32_t sequence)
{
	struct secret *secret = &ring->secrets.at[key.secret];
	struct map_entry place = key_place(ring, &key);
	uint32_t index = ring->keys.count++;

	key.next = place.value;
	ring->keys.at[index] = key;
	if (place.tag)
		wsni_map_put(&ring->map, place.id, place.tag, index);
	else
		ring->shared[key.index] = index;
	if (key.has_mote && !key.beacons_only)
		wsni_map_put(&ring->map, key.mote, TAG_OWNER, index);
	else if (!key.beacons_only)
		ring->last_shared = index;
	ring->has_mote_keys |= key.has_mote;
	ring->has_any_index_mote_keys |= key.has_mote && key.index == ANY_INDEX;
	ring->has_source_keys |= key.source_len && !key.has_mote;
	secret->key = index;
	secret_raise_sequence(secret, sequence);
	/* A mote's own key waits for its first frame, so that a long list of them loads quickly. */
	if (secret->recipe.derivation == DERIVE_NOTHING && !key.has_mote)
		wsni_secret_keep(ring, secret, (struct key_choice){ 0 }, secret->cache);
}

static wsn_status key_read_recipe(struct wsn_gateway *gateway, const struct wsn_key_config *config,
				  struct recipe *recipe)
{
	const struct wsn_aead *alg = gateway->ring.alg;
	wsn_status status;

	if (!gateway->format->alg && config->alg)
		alg = wsn_aead_find(config->alg, gateway->engine);
	status = wsni_recipe_init(recipe, gateway->format, alg, config);
	if (status == WSN_E_UNSUPPORTED)
		return gateway_fail(gateway, status, "native frames cannot use an algorithm of this name");
	if (status)
		return gateway_fail(gateway, status, "the secret or tag has a length that the algorithm does not take");
	if (!gateway->format->alg && wsn_aead_describe(alg)->grade != WSN_GRADE_RECOMMENDED && !config->allow_weak)
		return gateway_fail(gateway, WSN_E_POLICY,
				    "the algorithm is graded below recommended, and weak ones are not allowed");
	return WSN_OK;
}

wsn_status wsn_gateway_add_key(struct wsn_gateway *gateway, const struct wsn_key_config *config)
{
	struct keyring *ring;
	struct recipe recipe;
	struct key key;
	wsn_status status;

	if (!gateway || !SIZED(config) || !bytes_valid(config->source) || config->source.len > sizeof(key.source))
		return gateway_fail(gateway, WSN_E_ARGUMENT, "not a key configuration, or a source of over 8 bytes");
	if (gateway->phase != PHASE_SETTING_UP)
		return gateway_fail(gateway, WSN_E_POLICY, "keys must be added before the gateway is used");
	status = key_read_recipe(gateway, config, &recipe);
	if (status)
		return status;
	ring = &gateway->ring;
	key = (struct key){
		.mote = config->mote,
		.index = key_index_configured(gateway->format, config),
		.source_len = (uint8_t)config->source.len,
		.has_mote = config->has_mote,
		.beacons_only = config->beacons_only,
	};
	if (key.source_len)
		memcpy(key.source, config->source.data, key.source_len);
	if (key_place_is_full(ring, &key))
		return gateway_fail(gateway, WSN_E_POLICY, "8 other keys have the same index, source and mote");
	if (!ARRAY_HAS_ROOM(ring->keys) || !wsni_map_reserve(&ring->map, 3) || !copy_name(&key.name, config->name))
		return gateway_out_of_memory(gateway);
	key.secret = secret_add(ring, &recipe);
	if (key.secret == NONE) {
		free(key.name);
		return gateway_out_of_memory(gateway);
	}
	key_insert(ring, key, config->sequence);
	return WSN_OK;
}
