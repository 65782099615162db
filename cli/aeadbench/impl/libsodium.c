/* libsodium, with keys prepared wherever its API allows. Its AEADs take only 12-byte nonces and full tags. */
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "timing/impl.h"

struct state {
	crypto_aead_aes256gcm_state gcm;
	crypto_auth_hmacsha256_state hmac;
	const struct job *job;
	const struct packets *packets;
	const struct method *method;
};

/* These return 0 for success, as libsodium does. set_key is NULL where there is no key to prepare. */
struct method {
	const char *alg;
	int (*set_key)(struct state *s);
	int (*process)(struct state *s, const struct packet *packet);
};

static int chacha_process(struct state *s, const struct packet *packet)
{
	const struct job *job = s->job;

	if (job_receives(job))
		return crypto_aead_chacha20poly1305_ietf_decrypt(job->op == OP_VERIFY ? NULL : packet->out, NULL, NULL,
								 packet->in, job_in_len(job), s->packets->ad,
								 job->ad_len, packet->nonce, s->packets->key);
	return crypto_aead_chacha20poly1305_ietf_encrypt(packet->out, NULL, packet->in, job->size, s->packets->ad,
							 job->ad_len, NULL, packet->nonce, s->packets->key);
}

static int gcm_set_key(struct state *s)
{
	return crypto_aead_aes256gcm_is_available() ? crypto_aead_aes256gcm_beforenm(&s->gcm, s->packets->key) : -1;
}

static int gcm_process(struct state *s, const struct packet *packet)
{
	const struct job *job = s->job;

	if (job_receives(job))
		return crypto_aead_aes256gcm_decrypt_afternm(packet->out, NULL, NULL, packet->in, job_in_len(job),
							     s->packets->ad, job->ad_len, packet->nonce, &s->gcm);
	return crypto_aead_aes256gcm_encrypt_afternm(packet->out, NULL, packet->in, job->size, s->packets->ad,
						     job->ad_len, NULL, packet->nonce, &s->gcm);
}

static int sha256_process(struct state *s, const struct packet *packet)
{
	return crypto_hash_sha256(packet->out, packet->in, s->job->size);
}

static int hmac_set_key(struct state *s)
{
	return crypto_auth_hmacsha256_init(&s->hmac, s->packets->key, s->job->key_len);
}

static int hmac_process(struct state *s, const struct packet *packet)
{
	const struct job *job = s->job;
	crypto_auth_hmacsha256_state hmac = s->hmac;

	return crypto_auth_hmacsha256_update(&hmac, packet->in, job->size) ||
	       crypto_auth_hmacsha256_final(&hmac, packet->out) ||
	       (job->op == OP_VERIFY && sodium_memcmp(packet->out, packet->in + job->size, job->tag_len) != 0);
}

static const struct method methods[] = {
	{ "chacha20-poly1305", NULL, chacha_process },
	{ "gcm-aes256", gcm_set_key, gcm_process },
	{ "hmac-sha256", hmac_set_key, hmac_process },
	{ "sha256", NULL, sha256_process },
};

static bool lap(void *state, size_t count)
{
	struct state *s = state;
	int failed = 0;

	if (s->job->op == OP_INIT)
		for (size_t i = 0; i < count; i++)
			failed |= s->method->set_key(s);
	else
		for (size_t i = 0; i < count; i++)
			failed |= s->method->process(s, &s->packets->at[i]);
	return !failed;
}

static void *start(const struct job *job, const struct packets *packets)
{
	const struct method *method = NULL;

	for (size_t i = 0; i < COUNT_OF(methods); i++)
		if (strcmp(methods[i].alg, job->alg.info->name) == 0)
			method = &methods[i];
	if (!method || !peer_may_do(job) || (job->op == OP_INIT && !method->set_key) ||
	    (job->alg.aead && (job->nonce_len != 12 || job->tag_len != 16)))
		return NULL;
	struct state *s = must_have(aligned_alloc(_Alignof(struct state), sizeof(*s)));

	*s = (struct state){ .job = job, .packets = packets, .method = method };
	if (!method->set_key || method->set_key(s) == 0)
		return s;
	free(s);
	return NULL;
}

static const char *engine(const struct job *job)
{
	(void)job;
	return sodium_version_string();
}

const struct impl impl_libsodium = { "libsodium", engine, start, lap, NULL, free, NULL };
