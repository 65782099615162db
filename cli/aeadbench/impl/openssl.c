/* OpenSSL at its best: algorithms fetched once, keys prepared, contexts reused. SHA-256, HMAC and CMAC go through the
 * deprecated direct calls, which skip the allocations that EVP makes for every message. */
#define OPENSSL_SUPPRESS_DEPRECATED

#include <openssl/cmac.h>
#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <openssl/sha.h>
#include <stdlib.h>
#include <string.h>

#include "timing/impl.h"

struct state;

/* set_key comes first. process writes what OP_FORWARD or OP_BACKWARD gives. */
struct method {
	const char *prefix; /* of our name; AES's key size follows it */
	enum wsn_kind kind;
	const char *name; /* OpenSSL's, or only the mode for AES */
	bool (*set_up)(struct state *s, const char *name);
	bool (*set_key)(struct state *s);
	bool (*process)(struct state *s, const struct packet *packet);
};

struct state {
	const struct job *job;
	const struct packets *packets;
	const struct method *method;
	bool is_ccm;
	EVP_CIPHER *cipher;
	EVP_CIPHER_CTX *cipher_ctx;
	EVP_MD_CTX *digest_ctx;
	EVP_MAC_CTX *mac_ctx;
	CMAC_CTX *cmac_ctx;
	SHA256_CTX inner, outer;
};

static bool cipher_set_up(struct state *s, const char *name)
{
	s->cipher = EVP_CIPHER_fetch(NULL, name, NULL);
	s->cipher_ctx = must_have(EVP_CIPHER_CTX_new());
	return s->cipher &&
	       EVP_CipherInit_ex2(s->cipher_ctx, s->cipher, NULL, NULL, s->job->alg.mac || !job_receives(s->job), NULL);
}

static bool block_set_up(struct state *s, const char *name)
{
	return cipher_set_up(s, name) && EVP_CIPHER_CTX_set_padding(s->cipher_ctx, 0);
}

static bool aead_set_up(struct state *s, const char *name)
{
	if (!cipher_set_up(s, name))
		return false;
	int mode = EVP_CIPHER_get_mode(s->cipher);

	s->is_ccm = mode == EVP_CIPH_CCM_MODE;
	if (EVP_CIPHER_CTX_ctrl(s->cipher_ctx, EVP_CTRL_AEAD_SET_IVLEN, (int)s->job->nonce_len, NULL) <= 0)
		return false;
	return (!s->is_ccm && mode != EVP_CIPH_OCB_MODE) ||
	       EVP_CIPHER_CTX_ctrl(s->cipher_ctx, EVP_CTRL_AEAD_SET_TAG, (int)s->job->tag_len, NULL) > 0;
}

static bool cipher_set_key(struct state *s)
{
	return EVP_CipherInit_ex2(s->cipher_ctx, NULL, s->packets->key, NULL, -1, NULL);
}

static bool cipher_process(struct state *s, const struct packet *packet)
{
	int len;

	return (!s->job->nonce_len || EVP_CipherInit_ex2(s->cipher_ctx, NULL, NULL, packet->nonce, -1, NULL)) &&
	       EVP_CipherUpdate(s->cipher_ctx, packet->out, &len, packet->in, (int)s->job->size);
}

static bool aead_process(struct state *s, const struct packet *packet)
{
	const struct job *job = s->job;
	EVP_CIPHER_CTX *ctx = s->cipher_ctx;
	bool opens = job_receives(job);
	uint8_t *tag_at = (opens ? packet->in : packet->out) + job->size;
	OSSL_PARAM tag[] = { OSSL_PARAM_octet_string(OSSL_CIPHER_PARAM_AEAD_TAG, tag_at, job->tag_len),
			     OSSL_PARAM_END };
	int len;

	return EVP_CipherInit_ex2(ctx, NULL, NULL, packet->nonce, -1, opens ? tag : NULL) &&
	       (!s->is_ccm || !job->ad_len || EVP_CipherUpdate(ctx, NULL, &len, NULL, (int)job->size)) &&
	       (!job->ad_len || EVP_CipherUpdate(ctx, NULL, &len, s->packets->ad, (int)job->ad_len)) &&
	       EVP_CipherUpdate(ctx, packet->out, &len, packet->in, (int)job->size) &&
	       (s->is_ccm || EVP_CipherFinal_ex(ctx, packet->out + len, &len)) &&
	       (opens || EVP_CIPHER_CTX_get_params(ctx, tag));
}

/* MACs and hashes may write their whole tag: the room for a packet's output holds WSN_MAX_TAG_LEN bytes. */
static bool gmac_process(struct state *s, const struct packet *packet)
{
	OSSL_PARAM tag[] = { OSSL_PARAM_octet_string(OSSL_CIPHER_PARAM_AEAD_TAG, packet->out, 16), OSSL_PARAM_END };
	int len;

	return EVP_EncryptInit_ex2(s->cipher_ctx, NULL, NULL, packet->nonce, NULL) &&
	       EVP_EncryptUpdate(s->cipher_ctx, NULL, &len, packet->in, (int)s->job->size) &&
	       EVP_EncryptFinal_ex(s->cipher_ctx, packet->out, &len) && EVP_CIPHER_CTX_get_params(s->cipher_ctx, tag);
}

static bool cmac_set_up(struct state *s, const char *name)
{
	s->cipher = EVP_CIPHER_fetch(NULL, name, NULL);
	s->cmac_ctx = must_have(CMAC_CTX_new());
	return s->cipher && CMAC_Init(s->cmac_ctx, NULL, 0, s->cipher, NULL);
}

static bool cmac_set_key(struct state *s)
{
	return CMAC_Init(s->cmac_ctx, s->packets->key, s->job->key_len, NULL, NULL);
}

static bool cmac_process(struct state *s, const struct packet *packet)
{
	size_t len;

	return CMAC_Init(s->cmac_ctx, NULL, 0, NULL, NULL) && CMAC_Update(s->cmac_ctx, packet->in, s->job->size) &&
	       CMAC_Final(s->cmac_ctx, packet->out, &len);
}

static bool sha256_set_up(struct state *s, const char *name)
{
	(void)name;
	return s->job->key_len <= SHA256_CBLOCK && SHA256_Init(&s->inner);
}

static bool sha256_process(struct state *s, const struct packet *packet)
{
	SHA256_CTX hash = s->inner;

	return SHA256_Update(&hash, packet->in, s->job->size) && SHA256_Final(packet->out, &hash);
}

static bool absorb_padded_key(const struct state *s, SHA256_CTX *hash, uint8_t pad)
{
	uint8_t block[SHA256_CBLOCK] = { 0 };

	memcpy(block, s->packets->key, s->job->key_len);
	for (size_t i = 0; i < sizeof(block); i++)
		block[i] ^= pad;
	return SHA256_Init(hash) && SHA256_Update(hash, block, sizeof(block));
}

static bool hmac_set_key(struct state *s)
{
	return absorb_padded_key(s, &s->inner, 0x36) && absorb_padded_key(s, &s->outer, 0x5c);
}

static bool hmac_process(struct state *s, const struct packet *packet)
{
	SHA256_CTX hash = s->outer;

	return sha256_process(s, packet) && SHA256_Update(&hash, packet->out, SHA256_DIGEST_LENGTH) &&
	       SHA256_Final(packet->out, &hash);
}

static bool digest_set_up(struct state *s, const char *name)
{
	EVP_MD *digest = EVP_MD_fetch(NULL, name, NULL);

	s->digest_ctx = must_have(EVP_MD_CTX_new());
	bool ok = digest && (size_t)EVP_MD_get_size(digest) == s->job->tag_len &&
		  EVP_DigestInit_ex2(s->digest_ctx, digest, NULL);

	EVP_MD_free(digest);
	return ok;
}

static bool digest_process(struct state *s, const struct packet *packet)
{
	return EVP_DigestInit_ex2(s->digest_ctx, NULL, NULL) &&
	       EVP_DigestUpdate(s->digest_ctx, packet->in, s->job->size) &&
	       EVP_DigestFinal_ex(s->digest_ctx, packet->out, NULL);
}

static bool mac_set_up(struct state *s, const char *name)
{
	EVP_MAC *mac = EVP_MAC_fetch(NULL, name, NULL);
	size_t tag_len = s->job->tag_len;
	OSSL_PARAM size[] = { OSSL_PARAM_size_t(OSSL_MAC_PARAM_SIZE, &tag_len), OSSL_PARAM_END };

	s->mac_ctx = mac ? EVP_MAC_CTX_new(mac) : NULL;
	EVP_MAC_free(mac);
	return s->mac_ctx && EVP_MAC_CTX_set_params(s->mac_ctx, size);
}

static bool mac_set_key(struct state *s)
{
	return EVP_MAC_init(s->mac_ctx, s->packets->key, s->job->key_len, NULL);
}

static bool mac_process(struct state *s, const struct packet *packet)
{
	size_t len;

	return EVP_MAC_init(s->mac_ctx, NULL, 0, NULL) && EVP_MAC_update(s->mac_ctx, packet->in, s->job->size) &&
	       EVP_MAC_final(s->mac_ctx, packet->out, &len, WSN_MAX_TAG_LEN);
}

static const struct method methods[] = {
	{ "ccm-aes", WSN_KIND_AEAD, "CCM", aead_set_up, cipher_set_key, aead_process },
	{ "gcm-aes", WSN_KIND_AEAD, "GCM", aead_set_up, cipher_set_key, aead_process },
	{ "ocb-aes", WSN_KIND_AEAD, "OCB", aead_set_up, cipher_set_key, aead_process },
	{ "chacha20-poly1305", WSN_KIND_AEAD, "ChaCha20-Poly1305", aead_set_up, cipher_set_key, aead_process },
	{ "aes", WSN_KIND_BLOCK, "ECB", block_set_up, cipher_set_key, cipher_process },
	{ "cbc-aes", WSN_KIND_BLOCK, "CBC", block_set_up, cipher_set_key, cipher_process },
	{ "ctr-aes", WSN_KIND_STREAM, "CTR", cipher_set_up, cipher_set_key, cipher_process },
	{ "gmac-aes", WSN_KIND_MAC, "GCM", aead_set_up, cipher_set_key, gmac_process },
	{ "cmac-aes", WSN_KIND_MAC, "CBC", cmac_set_up, cmac_set_key, cmac_process },
	{ "hmac-sha256", WSN_KIND_MAC, "SHA256", sha256_set_up, hmac_set_key, hmac_process },
	{ "blake2s", WSN_KIND_MAC, "BLAKE2SMAC", mac_set_up, mac_set_key, mac_process },
	{ "sha256", WSN_KIND_HASH, "SHA256", sha256_set_up, NULL, sha256_process },
	{ "blake2s", WSN_KIND_HASH, "BLAKE2S-256", digest_set_up, NULL, digest_process },
	{ "sha3-256", WSN_KIND_HASH, "SHA3-256", digest_set_up, NULL, digest_process },
	{ "keccak256", WSN_KIND_HASH, "KECCAK-256", digest_set_up, NULL, digest_process }, /* from OpenSSL 3.2 */
};

static const struct method *find_method(const struct wsn_info *info, char *name, size_t name_cap)
{
	for (const struct method *method = methods; method < methods + COUNT_OF(methods); method++) {
		size_t len = strlen(method->prefix);

		if (method->kind != info->kind || strncmp(info->name, method->prefix, len) != 0)
			continue;
		if (info->name[len])
			snprintf(name, name_cap, "AES-%s-%s", info->name + len, method->name);
		else
			snprintf(name, name_cap, "%s", method->name);
		return method;
	}
	return NULL;
}

static bool lap(void *state, size_t count)
{
	struct state *s = state;
	const struct job *job = s->job;
	const struct packet *packet = s->packets->at, *end = packet + count;
	bool ok = true;

	if (job->op == OP_INIT)
		for (; packet < end; packet++)
			ok &= s->method->set_key(s);
	else if (job->op == OP_VERIFY && job->alg.mac)
		for (; packet < end; packet++)
			ok &= s->method->process(s, packet) &&
			      CRYPTO_memcmp(packet->out, packet->in + job->size, job->tag_len) == 0;
	else
		for (; packet < end; packet++)
			ok &= s->method->process(s, packet);
	return ok;
}

static void stop(void *state)
{
	struct state *s = state;

	EVP_CIPHER_CTX_free(s->cipher_ctx);
	EVP_CIPHER_free(s->cipher);
	EVP_MD_CTX_free(s->digest_ctx);
	EVP_MAC_CTX_free(s->mac_ctx);
	CMAC_CTX_free(s->cmac_ctx);
	free(s);
}

static void *start(const struct job *job, const struct packets *packets)
{
	char name[64];
	const struct method *method = peer_may_do(job) ? find_method(job->alg.info, name, sizeof(name)) : NULL;

	if (!method)
		return NULL;
	struct state *s = must_have(malloc(sizeof(*s)));

	*s = (struct state){ .job = job, .packets = packets, .method = method };
	if (method->set_up(s, name) && (!method->set_key || method->set_key(s)))
		return s;
	stop(s);
	return NULL;
}

static const char *engine(const struct job *job)
{
	(void)job;
	return OpenSSL_version(OPENSSL_VERSION_STRING);
}

const struct impl impl_openssl = { "openssl", engine, start, lap, NULL, stop, NULL };
