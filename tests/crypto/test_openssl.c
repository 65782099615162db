/* Every engine agrees with OpenSSL at every length of a radio packet, and on long inputs. */
#include <openssl/evp.h>
#include <stdio.h>

#include "crypto/subject.h"

#define MAX_LEN 300
#define LONG_LEN 70001

/* OpenSSL's cipher for a mode over AES. Its CMAC and GMAC are named by the same. */
static const struct peer {
	const char *mode, *cipher, *mac;
} peers[] = {
	{ "ccm-", "CCM", NULL }, { "gcm-", "GCM", NULL }, { "ocb-", "OCB", NULL },    { "ctr-", "CTR", NULL },
	{ "cbc-", "CBC", NULL }, { "", "ECB", NULL },	  { "cmac-", "CBC", "CMAC" }, { "gmac-", "GCM", "GMAC" },
};

struct rival {
	const struct peer *peer;
	char cipher[32];
};

static uint8_t data[LONG_LEN], theirs[LONG_LEN + 32], ours[LONG_LEN + 32];

static void their_mac(const struct rival *rival, struct wsn_bytes secret, const struct packet *packet)
{
	OSSL_PARAM params[] = { OSSL_PARAM_END, OSSL_PARAM_END };

	if (packet->nonce.len)
		params[0] = OSSL_PARAM_construct_octet_string("iv", (void *)packet->nonce.data, packet->nonce.len);
	assert_non_null(EVP_Q_mac(NULL, rival->peer->mac, NULL, rival->cipher, params, secret.data, secret.len,
				  packet->in.data, packet->in.len, theirs, sizeof(theirs), NULL));
}

static void their_cipher(const struct rival *rival, struct wsn_bytes secret, const struct packet *packet, int tag_len)
{
	EVP_CIPHER *cipher = EVP_CIPHER_fetch(NULL, rival->cipher, NULL);
	EVP_CIPHER_CTX *context = EVP_CIPHER_CTX_new();
	int mode = EVP_CIPHER_get_mode(cipher), len;

	assert_true(EVP_EncryptInit_ex(context, cipher, NULL, NULL, NULL) && EVP_CIPHER_CTX_set_padding(context, 0));
	if (tag_len)
		assert_true(EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_IVLEN, (int)packet->nonce.len, NULL) > 0);
	if (mode == EVP_CIPH_CCM_MODE || mode == EVP_CIPH_OCB_MODE)
		assert_true(EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_TAG, tag_len, NULL) > 0);
	assert_true(EVP_EncryptInit_ex(context, NULL, NULL, secret.data, packet->nonce.data));
	if (mode == EVP_CIPH_CCM_MODE)
		assert_true(EVP_EncryptUpdate(context, NULL, &len, NULL, (int)packet->in.len));
	if (tag_len && packet->ad.len)
		assert_true(EVP_EncryptUpdate(context, NULL, &len, packet->ad.data, (int)packet->ad.len));
	assert_true(EVP_EncryptUpdate(context, theirs, &len, packet->in.data, (int)packet->in.len));
	assert_true(EVP_EncryptFinal_ex(context, theirs + len, &len));
	if (tag_len)
		assert_true(EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_GET_TAG, tag_len, theirs + packet->in.len) > 0);
	EVP_CIPHER_CTX_free(context);
	EVP_CIPHER_free(cipher);
}

static void compare(struct subject subject, const struct rival *rival, size_t nonce_len, size_t ad_len, size_t len)
{
	struct wsn_bytes secret = random_bytes(subject.info->key.usual), text = { data, usable_len(subject, len) };
	struct packet packet = {
		random_bytes(nonce_len), { data + LONG_LEN - ad_len, ad_len }, text, { ours, sizeof(ours), 0 }
	};
	struct keyed keyed;

	key_init(&keyed, subject, secret, random_size(&subject.info->tag, WSN_MAX_TAG_LEN));
	if (subject.family == MACS)
		their_mac(rival, secret, &packet);
	else
		their_cipher(rival, secret, &packet, (int)keyed.tag_len);
	expect(subject, act(&keyed, &packet, FORWARD) == WSN_OK);
	expect_bytes(subject, packet.out, theirs, output_len(&keyed, text.len));
	if (subject.family == MACS)
		return;
	packet.in = (struct wsn_bytes){ theirs, packet.out.len };
	expect(subject, act(&keyed, &packet, BACKWARD) == WSN_OK);
	expect_bytes(subject, packet.out, text.data, text.len);
}

static void check_subject(struct subject subject, void *rival)
{
	const struct wsn_sizes *nonces = &subject.info->nonce;

	for (size_t len = 0; len <= MAX_LEN; len++) {
		compare(subject, rival, nonces->usual, random_below(32), len);
		compare(subject, rival, random_nonce_len(subject), len, random_below(32));
	}
	/* CCM writes a header's length another way from here on, and needs a short nonce for a long text. */
	compare(subject, rival, nonces->usual, 0xfeff, 1);
	compare(subject, rival, nonces->usual, 0xff00, 17);
	compare(subject, rival, wsn_sizes_allow(nonces, 12) ? 12 : nonces->usual, LONG_LEN, LONG_LEN);
}

static void aes_modes_agree(void **state)
{
	(void)state;
	for (size_t i = 0; i < sizeof(peers) / sizeof(peers[0]); i++) {
		for (int bits = 128; bits <= 256; bits += 64) {
			struct rival rival = { .peer = &peers[i] };
			char name[32];

			assert_true(snprintf(name, sizeof(name), "%saes%d", peers[i].mode, bits) > 0);
			assert_true(snprintf(rival.cipher, sizeof(rival.cipher), "AES-%d-%s", bits, peers[i].cipher) >
				    0);
			for_each_engine(peers[i].mac		    ? MACS
					: wsn_aead_find(name, NULL) ? AEADS
								    : CIPHERS,
					name, check_subject, &rival);
		}
	}
}

/* A 16-byte nonce is hashed into GCM's first counter. Under the zero key these give 0123456789abcdefffffffff, then
 * ffffffff, fffffffc and ffffffed, so the counter soon wraps within its last 32 bits. */
static void check_counter_wrap(struct subject subject, void *rival)
{
	static const uint8_t zero_key[16], nonces[][17] = {
		"\xe5\xc3\xc1\x71\x93\x75\x51\x1e\x92\x76\xb0\x49\xac\xfd\xbf\x50",
		"\xc8\x02\x15\xfa\x74\x88\xd0\x44\x09\x1f\xfc\x0d\x79\x36\x78\x01",
		"\xa5\x49\x9e\x16\xfc\x94\x5c\x15\x12\x4b\x7b\xf5\xfe\x1b\x16\x3f",
	};
	struct wsn_bytes secret = { zero_key, sizeof(zero_key) };
	struct keyed keyed;

	key_init(&keyed, subject, secret, 0);
	for (size_t i = 0; i < sizeof(nonces) / sizeof(nonces[0]); i++) {
		struct packet packet = { .nonce = { nonces[i], 16 },
					 .in = { data, 700 },
					 .out = { ours, sizeof(ours), 0 } };

		their_cipher(rival, secret, &packet, 16);
		expect(subject, act(&keyed, &packet, FORWARD) == WSN_OK);
		expect_bytes(subject, packet.out, theirs, packet.in.len + 16);
	}
}

static void gcm_agrees_where_its_counter_wraps(void **state)
{
	(void)state;
	for_each_engine(AEADS, "gcm", check_counter_wrap, &(struct rival){ .cipher = "AES-128-GCM" });
}

static void chacha20_poly1305_agrees(void **state)
{
	(void)state;
	for_each_engine(AEADS, "chacha20-poly1305", check_subject, &(struct rival){ .cipher = "ChaCha20-Poly1305" });
}

/* Our name, and OpenSSL's for the hash and for the MAC, where there is one. */
struct hash_peer {
	const char *name, *hash, *mac;
};

/* Each length up to three of the longest blocks, then a few long ones. */
static void check_hash(struct subject subject, void *user)
{
	const struct hash_peer *peer = user;

	for (size_t len = 0; len < LONG_LEN; len = len < 410 ? len + 1 : 3 * len + 1) {
		struct wsn_bytes secret = random_bytes(random_size(&subject.info->key, 200));
		struct packet packet = { .in = { data, len }, .out = { ours, sizeof(ours), 0 } };
		struct keyed keyed;

		if (peer->mac)
			assert_non_null(EVP_Q_mac(NULL, peer->mac, NULL, peer->hash, NULL, secret.data, secret.len,
						  data, len, theirs, sizeof(theirs), NULL));
		else
			assert_true(EVP_Q_digest(NULL, peer->hash, NULL, data, len, theirs, NULL));
		key_init(&keyed, subject, secret, 0);
		expect(subject, act(&keyed, &packet, FORWARD) == WSN_OK);
		expect_bytes(subject, packet.out, theirs, keyed.tag_len);
	}
}

static void hashes_and_their_macs_agree(void **state)
{
	static struct hash_peer hashes[] = {
		{ "blake2s", "BLAKE2S-256", NULL },  { "sha256", "SHA256", NULL },
		{ "sha3-256", "SHA3-256", NULL },    { "blake2s", NULL, "BLAKE2SMAC" },
		{ "hmac-sha256", "SHA256", "HMAC" },
	};

	(void)state;
	for (size_t i = 0; i < sizeof(hashes) / sizeof(hashes[0]); i++)
		for_each_engine(hashes[i].mac ? MACS : HASHES, hashes[i].name, check_hash, &hashes[i]);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(aes_modes_agree),
		cmocka_unit_test(gcm_agrees_where_its_counter_wraps),
		cmocka_unit_test(chacha20_poly1305_agrees),
		cmocka_unit_test(hashes_and_their_macs_agree),
	};

	random_fill(data, sizeof(data));
	return cmocka_run_group_tests(tests, NULL, NULL);
}
