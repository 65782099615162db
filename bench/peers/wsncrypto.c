/* Ourselves, through the shared library's public calls. Filling in each op is part of the measured time. */
#include <stdlib.h>
#include <wsncrypto/aead.h>
#include <wsncrypto/hash.h>
#include <wsncrypto/hazmat.h>
#include <wsncrypto/mac.h>

#include "peer.h"

struct context {
	const void *alg;
	size_t mem_len;
	uint8_t mem[];
};

static const struct wsn_info *find(enum alg alg, const void **handle)
{
	const char *engine = getenv("WSN_BENCH_ENGINE");

	if (alg < CTR)
		return (*handle = wsn_aead_find(alg_names[alg], engine)) ? wsn_aead_describe(*handle) : NULL;
	if (alg < CMAC)
		return (*handle = wsn_cipher_find(alg_names[alg], engine)) ? wsn_cipher_describe(*handle) : NULL;
	if (alg < BLAKE2S)
		return (*handle = wsn_mac_find(alg_names[alg], engine)) ? wsn_mac_describe(*handle) : NULL;
	return (*handle = wsn_hash_find(alg_names[alg], engine)) ? wsn_hash_describe(*handle) : NULL;
}

const char *engine_of(enum alg alg)
{
	const void *handle;
	const struct wsn_info *info = find(alg, &handle);

	return info ? info->engine : "none";
}

static void *create(enum alg alg, bool opening)
{
	const void *handle;
	const struct wsn_info *info = find(alg, &handle);
	struct context *context;

	(void)opening;
	if (!info)
		return NULL;
	context = allocate(sizeof(*context) + info->key_mem);
	context->alg = handle;
	context->mem_len = info->key_mem;
	return context;
}

static void *aead_key(void *context, const uint8_t *secret)
{
	struct context *c = context;
	struct wsn_aead_key *key;

	return wsn_aead_key_init(&key, c->mem, c->mem_len, c->alg, (struct wsn_bytes){ secret, KEY_LEN }, TAG_LEN)
		       ? NULL
		       : key;
}

static void *cipher_key(void *context, const uint8_t *secret)
{
	struct context *c = context;
	struct wsn_cipher_key *key;

	return wsn_cipher_key_init(&key, c->mem, c->mem_len, c->alg, (struct wsn_bytes){ secret, KEY_LEN }) ? NULL
													    : key;
}

static void *mac_key(void *context, const uint8_t *secret)
{
	struct context *c = context;
	struct wsn_mac_key *key;

	return wsn_mac_key_init(&key, c->mem, c->mem_len, c->alg, (struct wsn_bytes){ secret, KEY_LEN }, TAG_LEN) ? NULL
														  : key;
}

static inline struct wsn_buffer room(const struct packet *p)
{
	return (struct wsn_buffer){ p->out, p->len + DIGEST_LEN, 0 };
}

static inline struct wsn_aead_op aead_op(const struct packet *p, size_t nonce_len, size_t tag_len)
{
	return (struct wsn_aead_op){
		p->key, { p->nonce, nonce_len }, { p->ad, AD_LEN }, { p->in, p->len + tag_len }, room(p)
	};
}

static inline struct wsn_cipher_op cipher_op(const struct packet *p)
{
	return (struct wsn_cipher_op){ p->key, { p->nonce, IV_LEN }, { p->in, p->len }, room(p) };
}

static inline struct wsn_mac_op mac_op(const struct packet *p, size_t nonce_len)
{
	return (struct wsn_mac_op){ p->key, { p->nonce, nonce_len }, { p->in, p->len }, room(p) };
}

static inline struct wsn_hash_op hash_op(const struct packet *p)
{
	return (struct wsn_hash_op){ ((const struct context *)p->key)->alg, { p->in, p->len }, room(p), 0 };
}

static inline void check(wsn_status status)
{
	if (status != WSN_OK)
		require(false, wsn_status_text(status));
}

static void ccm_seal(const struct packet *p)
{
	struct wsn_aead_op op = aead_op(p, CCM_NONCE_LEN, 0);

	check(wsn_aead_seal(&op));
}

static bool ccm_open(const struct packet *p)
{
	struct wsn_aead_op op = aead_op(p, CCM_NONCE_LEN, TAG_LEN);

	return wsn_aead_open(&op) == WSN_OK;
}

static void aead_seal(const struct packet *p)
{
	struct wsn_aead_op op = aead_op(p, NONCE_LEN, 0);

	check(wsn_aead_seal(&op));
}

static bool aead_open(const struct packet *p)
{
	struct wsn_aead_op op = aead_op(p, NONCE_LEN, TAG_LEN);

	return wsn_aead_open(&op) == WSN_OK;
}

static void cipher_encrypt(const struct packet *p)
{
	struct wsn_cipher_op op = cipher_op(p);

	check(wsn_cipher_encrypt(&op));
}

static bool cipher_decrypt(const struct packet *p)
{
	struct wsn_cipher_op op = cipher_op(p);

	return wsn_cipher_decrypt(&op) == WSN_OK;
}

static void mac(const struct packet *p)
{
	struct wsn_mac_op op = mac_op(p, 0);

	check(wsn_mac_compute(&op));
}

static void gmac(const struct packet *p)
{
	struct wsn_mac_op op = mac_op(p, NONCE_LEN);

	check(wsn_mac_compute(&op));
}

static void hash(const struct packet *p)
{
	struct wsn_hash_op op = hash_op(p);

	check(wsn_hash_compute(&op));
}

static wsn_status one_batch(enum alg alg, bool opening, const struct packet *p, size_t count)
{
	wsn_status results[BATCH];
	union {
		struct wsn_aead_op aead[BATCH];
		struct wsn_mac_op mac[BATCH];
		struct wsn_hash_op hash[BATCH];
	} ops;

	if (alg < CTR) {
		for (size_t i = 0; i < count; i++)
			ops.aead[i] = aead_op(&p[i], alg == CCM ? CCM_NONCE_LEN : NONCE_LEN, opening ? TAG_LEN : 0);
		return (opening ? wsn_aead_open_batch : wsn_aead_seal_batch)(ops.aead, results, count);
	}
	if (alg < BLAKE2S) {
		for (size_t i = 0; i < count; i++)
			ops.mac[i] = mac_op(&p[i], alg == GMAC ? NONCE_LEN : 0);
		return wsn_mac_compute_batch(ops.mac, results, count);
	}
	for (size_t i = 0; i < count; i++)
		ops.hash[i] = hash_op(&p[i]);
	return wsn_hash_compute_batch(ops.hash, results, count);
}

static bool batch(enum alg alg, bool opening, const struct packet *p, size_t count)
{
	bool good = true;

	for (size_t done = 0; done < count; done += BATCH)
		good &= one_batch(alg, opening, p + done, count - done < BATCH ? count - done : BATCH) == WSN_OK;
	return good;
}

static const struct method methods[ALGS] = {
	[CCM] = { aead_key, ccm_seal, ccm_open },
	[GCM] = { aead_key, aead_seal, aead_open },
	[OCB] = { aead_key, aead_seal, aead_open },
	[EAX] = { aead_key, aead_seal, aead_open },
	[CTR] = { cipher_key, cipher_encrypt, cipher_decrypt },
	[CBC] = { cipher_key, cipher_encrypt, cipher_decrypt },
	[CMAC] = { mac_key, mac, NULL },
	[GMAC] = { mac_key, gmac, NULL },
	[HMAC_SHA256] = { mac_key, mac, NULL },
	[BLAKE2S] = { NULL, hash, NULL },
	[SHA3_256] = { NULL, hash, NULL },
	[SHA2_256] = { NULL, hash, NULL },
};

const struct peer peer_wsncrypto = { "wsncrypto", create, methods, batch, ~(1U << CTR | 1U << CBC) };
