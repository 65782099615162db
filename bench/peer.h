/* What a library must offer to be compared. Each file in peers/ calls one library in the fastest way we know. */
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum alg { CCM, GCM, OCB, EAX, CTR, CBC, CMAC, GMAC, HMAC_SHA256, BLAKE2S, SHA3_256, SHA2_256, ALGS };

/* As compare.py and our library spell them. */
extern const char *const alg_names[ALGS];

enum {
	KEY_LEN = 16,
	AD_LEN = 13,
	TAG_LEN = 8,
	DIGEST_LEN = 32,
	CCM_NONCE_LEN = 13,
	NONCE_LEN = 12,
	IV_LEN = 16,
	BATCH = 64,
	MAX_PACKETS = 1024,
};

/* len is the text's. A tag follows its ciphertext; a MAC or digest goes to out. out has DIGEST_LEN bytes to spare. */
struct packet {
	void *key;
	const uint8_t *nonce, *ad, *in;
	uint8_t *out;
	size_t len;
};

struct method {
	/* Returns the packets' key. This is the timed key set-up, so memory is allocated in create. NULL for hashes. */
	void *(*set_key)(void *context, const uint8_t *secret);
	/* Also encrypts, or computes a MAC or digest. Outputs are compared, so it need not report failure. */
	void (*seal)(const struct packet *p);
	/* Also decrypts. Returns whether the packet is authentic. */
	bool (*open)(const struct packet *p);
};

struct peer {
	const char *name;
	/* A context for one key and direction, or NULL if this code does not run here. */
	void *(*create)(enum alg alg, bool opening);
	const struct method *methods; /* [ALGS] */
	/* Takes up to MAX_PACKETS at once, for each algorithm whose bit is set in batched. */
	bool (*batch)(enum alg alg, bool opening, const struct packet *p, size_t count);
	unsigned batched;
};

extern const struct peer peer_wsncrypto, peer_openssl, peer_sodium, peer_mbedtls, peer_nettle, peer_gcrypt,
	peer_wolfssl, peer_bearssl_ni, peer_bearssl_ct, peer_bearssl_table, peer_cryptopp, peer_libb2, peer_ipsecmb_sse,
	peer_ipsecmb_avx2, peer_ipsecmb_avx512;

/* The engine that our library uses for alg: the best, or the one in the environment's WSN_BENCH_ENGINE. */
const char *engine_of(enum alg alg);

/* Zeroed, aligned to a cache line and never freed. */
void *allocate(size_t len);
void require(bool condition, const char *what);

enum { INNER_PAD = 0x36, OUTER_PAD = 0x5c, HMAC_BLOCK_LEN = 64 };

static inline void hmac_pad(uint8_t block[HMAC_BLOCK_LEN], const uint8_t *secret, uint8_t pad)
{
	for (size_t i = 0; i < HMAC_BLOCK_LEN; i++)
		block[i] = i < KEY_LEN ? secret[i] ^ pad : pad;
}

/* For libraries that leave the comparison of tags to their caller. */
static inline bool tag_matches(const uint8_t *tag, const struct packet *p)
{
	return __builtin_memcmp(tag, p->in + p->len, TAG_LEN) == 0;
}

#ifdef __cplusplus
}
#endif

#endif
