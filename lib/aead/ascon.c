/* Ascon-AEAD128 (NIST SP 800-232, section 4) and the earlier Ascon-128 v1.2 (Dobraunig et al., 2021). */
#include "hash/ascon.h"
#include "aead/aeads.h"
#include "aead/duplex.h"

#define ASCON_KEY_LEN 16
#define ASCON_NONCE_LEN 16
#define ASCON_LANE_LEN 8

struct ascon_variant {
	lane64 iv;
	lane64 separator; /* between header and text */
	uint8_t rate_lanes;
	uint8_t block_rounds;
	uint8_t marker; /* starts the padding */
	bool big_endian;
};

static const ROM struct ascon_variant ascon_aead128 = {
	.iv = LANE64_CONSTANT(0x00001000808c0001ULL),
	.separator = LANE64_CONSTANT(1ULL << 63),
	.rate_lanes = 2,
	.block_rounds = 8,
	.marker = 0x01,
};

static const ROM struct ascon_variant ascon_v12 = {
	.iv = LANE64_CONSTANT(0x80400c0600000000ULL),
	.separator = LANE64_CONSTANT(1ULL),
	.rate_lanes = 1,
	.block_rounds = 6,
	.marker = 0x80,
	.big_endian = true,
};

typedef const ROM struct ascon_variant *ascon_variant;

struct ascon_key {
	struct key_head head;
	lane64 lanes[2];
};

HOT_INLINE lane64 ascon_load(const uint8_t *from, ascon_variant variant)
{
	return lane64_from(variant->big_endian ? load64_be(from) : load64_le(from));
}

HOT_INLINE void ascon_store(uint8_t *to, lane64 lane, ascon_variant variant)
{
	if (variant->big_endian)
		store64_be(to, lane64_value(lane));
	else
		store64_le(to, lane64_value(lane));
}

HOT_INLINE void ascon_add_key(lane64 lanes[2], const struct ascon_key *key)
{
	lanes[0] = lane64_xor(lanes[0], key->lanes[0]);
	lanes[1] = lane64_xor(lanes[1], key->lanes[1]);
}

/* Takes in a header or a text, up to its padding. A header is sealed with no output. */
HOT_INLINE void ascon_duplex(lane64 state[ASCON_LANES], uint8_t *out, const uint8_t *in, size_t len, bool seals,
			     ascon_variant variant)
{
	uint8_t last[ASCON_LANE_LEN];
	lane64 *lane = state;

	for (; len >= ASCON_LANE_LEN; in += ASCON_LANE_LEN, len -= ASCON_LANE_LEN) {
		lane64 given = ascon_load(in, variant), crypted = lane64_xor(*lane, given);

		*lane = seals ? crypted : given;
		if (out) {
			ascon_store(out, crypted, variant);
			out += ASCON_LANE_LEN;
		}
		if (++lane == state + variant->rate_lanes) {
			wsni_ascon_permute(state, variant->block_rounds);
			lane = state;
		}
	}
	ascon_store(last, *lane, variant);
	duplex_crypt(last, out, in, len, seals);
	last[len] ^= variant->marker;
	*lane = ascon_load(last, variant);
	wipe(last, sizeof(last));
}

HOT_INLINE wsn_status ascon_pass(struct wsn_buffer *out, const struct wsn_aead_op *op, size_t tag_len,
				 enum direction direction, ascon_variant variant)
{
	const struct ascon_key *key = (const struct ascon_key *)op->key;
	uint8_t tag[DUPLEX_MAX_TAG_LEN];
	lane64 state[ASCON_LANES] = {
		lane64_read(&variant->iv),
		key->lanes[0],
		key->lanes[1],
		ascon_load(op->nonce.data, variant),
		ascon_load(op->nonce.data + ASCON_LANE_LEN, variant),
	};

	wsni_ascon_permute(state, ASCON_ROUNDS);
	ascon_add_key(state + 3, key);
	if (op->ad.len) {
		ascon_duplex(state, NULL, op->ad.data, op->ad.len, true, variant);
		wsni_ascon_permute(state, variant->block_rounds);
	}
	state[4] = lane64_xor(state[4], lane64_read(&variant->separator));
	ascon_duplex(state, out ? out->data : NULL, op->in.data, aead_text_len(op, tag_len, direction),
		     direction == SEAL, variant);
	ascon_add_key(state + variant->rate_lanes, key);
	wsni_ascon_permute(state, ASCON_ROUNDS);
	ascon_add_key(state + 3, key);
	ascon_store(tag, state[3], variant);
	ascon_store(tag + ASCON_LANE_LEN, state[4], variant);
	wipe(state, sizeof(state));
	return duplex_conclude(out, op, tag, tag_len, direction);
}

HOT_INLINE void ascon_key_init(struct ascon_key *key, const uint8_t *secret, ascon_variant variant)
{
	key->lanes[0] = ascon_load(secret, variant);
	key->lanes[1] = ascon_load(secret + ASCON_LANE_LEN, variant);
}

static void ascon_aead128_key_init(void *key, const uint8_t *secret, size_t secret_len)
{
	(void)secret_len;
	ascon_key_init(key, secret, &ascon_aead128);
}

static void ascon_v12_key_init(void *key, const uint8_t *secret, size_t secret_len)
{
	(void)secret_len;
	ascon_key_init(key, secret, &ascon_v12);
}

DUPLEX_CALLS(ascon_aead128, ascon_pass, &ascon_aead128)
DUPLEX_CALLS(ascon_v12, ascon_pass, &ascon_v12)

/* clang-format off */
#define ASCON_INFO \
	.engine = "portable", \
	.confirmed = PROSE("The designers' known answers, and their C and Python code"), \
	.key = SIZE_EXACTLY(ASCON_KEY_LEN), \
	.nonce = SIZE_EXACTLY(ASCON_NONCE_LEN), \
	.tag = SIZE_RANGE(MIN_TAG_LEN, DUPLEX_MAX_TAG_LEN, DUPLEX_MAX_TAG_LEN), \
	.key_mem = MEM_FOR(struct ascon_key), \
	.kind = WSN_KIND_AEAD, \
	.constant_time = true
/* clang-format on */

const struct wsn_aead wsni_aead_ascon_aead128 = {
	.base.info = {
		ASCON_INFO,
		.name = "ascon-aead128",
		.caveats = PROSE("A repeated nonce leaks plaintext. At most 2^54 bytes under one key."),
		.block_len = 2 * ASCON_LANE_LEN,
		.grade = WSN_GRADE_RECOMMENDED,
	},
	.base.key_init = ascon_aead128_key_init,
	.seal = ascon_aead128_seal,
	.open = ascon_aead128_open,
	.verify = ascon_aead128_verify,
};

const struct wsn_aead wsni_aead_ascon_128_v12 = {
	.base.info = {
		ASCON_INFO,
		.name = "ascon-128-v12",
		.caveats = PROSE("Unbroken, but replaced by ascon-aead128, which cannot open its packets. A repeated "
				 "nonce leaks plaintext. At most 2^64 blocks under one key."),
		.block_len = ASCON_LANE_LEN,
		.grade = WSN_GRADE_LEGACY,
	},
	.base.key_init = ascon_v12_key_init,
	.seal = ascon_v12_seal,
	.open = ascon_v12_open,
	.verify = ascon_v12_verify,
};
