/* CTR and CBC (NIST SP 800-38A), CMAC (800-38B), EAX (Bellare, Rogaway and Wagner, 2004) and OCB (RFC 7253 and
 * draft-krovetz-ocb-wideblock-00), a byte and a block at a time. Nobody publishes answers for these modes over most of
 * our ciphers, so they are checked against this code, which shares only the raw cipher with the library and is itself
 * held to the AES and Curupira-2 vectors. */
#include <stdlib.h>
#include <string.h>

#include "timing/check.h"
#include "timing/impl.h"

#define BLOCK_MAX 16

struct state {
	const struct job *job;
	const struct packets *packets;
	void (*mode)(struct state *s, const struct packet *packet);
	size_t block_len;
	wsn_status failed;
	struct wsn_cipher_key *key;
	uint8_t key_mem[WSN_KEY_MEM];
};

static void encipher(struct state *s, uint8_t *block)
{
	struct wsn_cipher_op op = { .key = s->key, .in = { block, s->block_len }, .out = { block, s->block_len, 0 } };

	s->failed |= wsn_cipher_encrypt(&op);
}

static void xor_into(uint8_t *to, const uint8_t *from, size_t len)
{
	for (size_t i = 0; i < len; i++)
		to[i] ^= from[i];
}

static void double_block(uint8_t *block, size_t len)
{
	unsigned polynomial = len == 8 ? 0x1b : len == 12 ? 0x641 : 0x87, carry = (block[0] >> 7) * polynomial;

	for (size_t i = len; i--; carry >>= 8) {
		carry ^= (unsigned)block[i] << 1;
		block[i] = (uint8_t)carry;
	}
}

static void count_from(struct state *s, const uint8_t *first, const struct packet *packet)
{
	uint8_t counter[BLOCK_MAX], stream[BLOCK_MAX] = { 0 };

	memcpy(counter, first, s->block_len);
	for (size_t i = 0; i < s->job->size; i++) {
		if (i % s->block_len == 0) {
			memcpy(stream, counter, s->block_len);
			encipher(s, stream);
			for (size_t at = s->block_len; at-- && ++counter[at] == 0;)
				;
		}
		packet->out[i] = packet->in[i] ^ stream[i % s->block_len];
	}
}

/* CMAC of a message that follows the `filled` bytes (none, or a whole block) that mac starts with. */
static void cmac_after(struct state *s, uint8_t mac[BLOCK_MAX], size_t filled, const uint8_t *in, size_t len)
{
	uint8_t subkey[BLOCK_MAX] = { 0 };

	for (size_t i = 0; i < len; i++) {
		if (filled == s->block_len) {
			encipher(s, mac);
			filled = 0;
		}
		mac[filled++] ^= in[i];
	}
	encipher(s, subkey);
	double_block(subkey, s->block_len);
	if (filled < s->block_len) {
		mac[filled] ^= 0x80;
		double_block(subkey, s->block_len);
	}
	xor_into(mac, subkey, s->block_len);
	encipher(s, mac);
}

static void ctr(struct state *s, const struct packet *packet)
{
	count_from(s, packet->nonce, packet);
}

static void cbc(struct state *s, const struct packet *packet)
{
	memcpy(packet->out, packet->in, s->job->size);
	for (size_t i = 0; i < s->job->size; i += s->block_len) {
		xor_into(packet->out + i, i ? packet->out + i - s->block_len : packet->nonce, s->block_len);
		encipher(s, packet->out + i);
	}
}

static void cmac(struct state *s, const struct packet *packet)
{
	uint8_t mac[BLOCK_MAX] = { 0 };

	cmac_after(s, mac, 0, packet->in, s->job->size);
	memcpy(packet->out, mac, s->job->tag_len);
}

static void eax(struct state *s, const struct packet *packet)
{
	const struct job *job = s->job;
	uint8_t nonce[BLOCK_MAX] = { 0 }, header[BLOCK_MAX] = { 0 }, text[BLOCK_MAX] = { 0 };

	header[s->block_len - 1] = 1;
	text[s->block_len - 1] = 2;
	cmac_after(s, nonce, s->block_len, packet->nonce, job->nonce_len);
	cmac_after(s, header, s->block_len, s->packets->ad, job->ad_len);
	count_from(s, nonce, packet);
	cmac_after(s, text, s->block_len, packet->out, job->size);
	for (size_t i = 0; i < job->tag_len; i++)
		packet->out[job->size + i] = nonce[i] ^ header[i] ^ text[i];
}

/* Adds the key's mask that is doubled so often: L_* is 0, L_$ is 1 and L_i is i + 2. */
static void ocb_add_mask(struct state *s, uint8_t *to, unsigned doublings)
{
	uint8_t mask[BLOCK_MAX] = { 0 };

	encipher(s, mask);
	while (doublings--)
		double_block(mask, s->block_len);
	xor_into(to, mask, s->block_len);
}

/* Moves the offset on to that block, which starts at byte `at`, and pads it if it is partial. Returns its length. */
static size_t ocb_next(struct state *s, uint8_t *offset, uint8_t block[BLOCK_MAX], struct wsn_bytes in, size_t at,
		       unsigned number)
{
	size_t len = in.len - at < s->block_len ? in.len - at : s->block_len;

	memset(block, 0, BLOCK_MAX);
	memcpy(block, in.data + at, len);
	if (len < s->block_len)
		block[len] = 0x80;
	ocb_add_mask(s, offset, len < s->block_len ? 0 : 2 + (unsigned)__builtin_ctz(number));
	return len;
}

static unsigned bit_at(const uint8_t *bytes, size_t index)
{
	return bytes[index / 8] >> (7 - index % 8) & 1;
}

/* Bits `bottom` onwards of Ktop || (Ktop ^ (Ktop << shift)). */
static void ocb_first_offset(struct state *s, uint8_t *offset, const uint8_t *nonce)
{
	size_t len = s->block_len, bits = 8 * len, shift = len == 12 ? 33 : 8, start = len - s->job->nonce_len;
	uint8_t top[2 * BLOCK_MAX] = { (uint8_t)(s->job->tag_len < len ? s->job->tag_len << 4 : 0) };

	top[start - 1] |= 1;
	memcpy(top + start, nonce, s->job->nonce_len);
	size_t bottom = top[len - 1] % 64;

	top[len - 1] &= 0xc0;
	encipher(s, top);
	for (size_t i = 0, at = bottom; i < bits; i++, at++) {
		unsigned bit = at < bits ? bit_at(top, at) : bit_at(top, at - bits) ^ bit_at(top, at - bits + shift);

		offset[i / 8] |= (uint8_t)(bit << (7 - i % 8));
	}
}

static void ocb(struct state *s, const struct packet *packet)
{
	struct wsn_bytes ad = { s->packets->ad, s->job->ad_len }, text = { packet->in, s->job->size };
	uint8_t offset[BLOCK_MAX] = { 0 }, sum[BLOCK_MAX] = { 0 }, checksum[BLOCK_MAX] = { 0 }, block[BLOCK_MAX];
	unsigned ad_blocks = 0, text_blocks = 0;

	for (size_t at = 0; at < ad.len; at += s->block_len) {
		ocb_next(s, offset, block, ad, at, ++ad_blocks);
		xor_into(block, offset, s->block_len);
		encipher(s, block);
		xor_into(sum, block, s->block_len);
	}
	memset(offset, 0, sizeof(offset));
	ocb_first_offset(s, offset, packet->nonce);
	for (size_t at = 0; at < text.len; at += s->block_len) {
		size_t len = ocb_next(s, offset, block, text, at, ++text_blocks);

		xor_into(checksum, block, s->block_len);
		if (len < s->block_len)
			memset(block, 0, sizeof(block));
		xor_into(block, offset, s->block_len);
		encipher(s, block);
		xor_into(block, len < s->block_len ? text.data + at : offset, len);
		memcpy(packet->out + at, block, len);
	}
	xor_into(checksum, offset, s->block_len);
	ocb_add_mask(s, checksum, 1);
	encipher(s, checksum);
	xor_into(checksum, sum, s->block_len);
	memcpy(packet->out + text.len, checksum, s->job->tag_len);
}

static bool lap(void *state, size_t count)
{
	struct state *s = state;

	for (size_t i = 0; i < count; i++)
		s->mode(s, &s->packets->at[i]);
	return !s->failed;
}

/* The raw cipher, on the job's engine, if it gives its known answers. */
static const struct wsn_cipher *proven_cipher(const struct wsn_info *info)
{
	const struct wsn_cipher *cipher = info->cipher ? wsn_cipher_find(info->cipher->name, info->engine) : NULL;

	if (!cipher)
		return NULL;
	struct algorithm raw = { .info = wsn_cipher_describe(cipher), .cipher = cipher };
	struct job job = job_make(&raw, OP_FORWARD, 0, 0);

	return known_answers(&job) == ANSWERS_RIGHT ? cipher : NULL;
}

static void *start(const struct job *job, const struct packets *packets)
{
	static const struct {
		const char *prefix;
		void (*mode)(struct state *s, const struct packet *packet);
	} modes[] = { { "ctr-", ctr }, { "cbc-", cbc }, { "cmac-", cmac }, { "eax-", eax }, { "ocb-", ocb } };
	const struct wsn_info *info = job->alg.info;
	size_t i = 0;

	while (i < COUNT_OF(modes) && strncmp(info->name, modes[i].prefix, strlen(modes[i].prefix)) != 0)
		i++;
	const struct wsn_cipher *cipher = i < COUNT_OF(modes) && job->op == OP_FORWARD ? proven_cipher(info) : NULL;

	if (!cipher)
		return NULL;
	struct state *s = must_have(malloc(sizeof(*s)));

	*s = (struct state){ .job = job, .packets = packets, .mode = modes[i].mode };
	s->block_len = wsn_cipher_describe(cipher)->block_len;
	s->failed = wsn_cipher_key_init(&s->key, s->key_mem, WSN_KEY_MEM, cipher,
					(struct wsn_bytes){ packets->key, job->key_len });
	return s;
}

const struct impl impl_textbook = { "the textbook mode", NULL, start, lap, NULL, free, NULL };
