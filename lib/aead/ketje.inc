/* The Ketje mode over lanes of one width. A block is two lanes, and its frame byte may fall in a third. The includer
 * defines these, and this file undefines them:
 *   KETJE(name)             a prefix for names; KETJE(load) and KETJE(store) move a lane from and to bytes
 *   KETJE_LANE, KETJE_ROTL  the lane's type and rotation
 *   KETJE_ROUNDS            of the full permutation, of which Ketje runs the last few */
#include "aead/ketje.h"

#define KETJE_LANE_LEN sizeof(KETJE_LANE)
#define KETJE_BLOCK_LEN (2 * KETJE_LANE_LEN)
#define KETJE_STATE_LEN (KECCAK_LANES * KETJE_LANE_LEN)

#define KECCAK_ROUND KETJE(round)
#define KECCAK_LANE KETJE_LANE
#define KECCAK_ROTL KETJE_ROTL
#if defined __clang__ || __GNUC__ >= 8
/* Lanes this narrow are worth unrolling on a mote too, where a rotation by a variable count is a loop. */
#define KECCAK_UNROLL PRAGMA(GCC unroll 5)
#endif
#include "hash/keccak_round.inc"

/* clang-format off */
struct KETJE(key) {
	struct key_head head;
	uint8_t secret_len;
	uint8_t secret[KETJE_STATE_LEN - KETJE_START_OVERHEAD];
};

/* Each round reads one half and writes the other. */
struct KETJE(state) {
	KETJE_LANE halves[2][KECCAK_LANES];
	KETJE_LANE *lanes, *spare;
	size_t second, third; /* where the version has these lanes */
};
/* clang-format on */

static void KETJE(key_init)(void *memory, const uint8_t *secret, size_t secret_len)
{
	struct KETJE(key) *key = memory;

	key->secret_len = (uint8_t)secret_len;
	memcpy(key->secret, secret, secret_len);
}

static NOINLINE void KETJE(permute)(struct KETJE(state) * state, size_t rounds)
{
#define KETJE_CONSTANT(value) (KETJE_LANE)(value),
	static const ROM KETJE_LANE constants[KECCAK_ROUNDS] = { KECCAK_ROUND_CONSTANTS(KETJE_CONSTANT) };
#undef KETJE_CONSTANT

	for (size_t i = KETJE_ROUNDS - rounds; i < KETJE_ROUNDS; i++) {
		KETJE_LANE *from = state->lanes, *to = state->spare;

		state->lanes = to;
		state->spare = from;
		KETJE(round)(to, from, constants[i]);
	}
}

static void KETJE(start)(struct KETJE(state) * state, const struct KETJE(key) * key, struct wsn_bytes nonce,
			 ketje_order order)
{
	uint8_t *bytes = (uint8_t *)state->halves[1], *at = bytes;

	memset(bytes, 0, KETJE_STATE_LEN);
	*at++ = (uint8_t)(key->secret_len + 2);
	memcpy(at, key->secret, key->secret_len);
	at += key->secret_len;
	*at++ = 0x01;
	if (nonce.len)
		memcpy(at, nonce.data, nonce.len);
	at[nonce.len] = 0x01;
	bytes[KETJE_STATE_LEN - 1] ^= 0x80;

	state->lanes = state->halves[0];
	state->spare = state->halves[1];
	state->second = order[1];
	state->third = order[2];
	for (size_t i = 0; i < KECCAK_LANES; i++)
		state->lanes[order[i]] = KETJE(load)(bytes + i * KETJE_LANE_LEN);
	KETJE(permute)(state, KETJE_START_ROUNDS);
}

HOT_INLINE void KETJE(read_block)(uint8_t *block, const struct KETJE(state) * state)
{
	KETJE(store)(block, state->lanes[0]);
	KETJE(store)(block + KETJE_LANE_LEN, state->lanes[state->second]);
}

HOT_INLINE void KETJE(crypt_lane)(KETJE_LANE *lane, uint8_t *out, const uint8_t *in, bool seals)
{
	KETJE_LANE given = KETJE(load)(in), crypted = given ^ *lane;

	*lane = seals ? crypted : given;
	if (out)
		KETJE(store)(out, crypted);
}

/* Takes in a header or a text, up to the rounds after its last block. A header is sealed with no output. */
static void KETJE(duplex)(struct KETJE(state) * state, uint8_t *out, const uint8_t *in, size_t len, bool seals,
			  enum ketje_frame more, enum ketje_frame end)
{
	uint8_t last[KETJE_BLOCK_LEN + 1];

	for (; len > KETJE_BLOCK_LEN; in += KETJE_BLOCK_LEN, len -= KETJE_BLOCK_LEN) {
		KETJE(crypt_lane)(state->lanes, out, in, seals);
		KETJE(crypt_lane)
		(state->lanes + state->second, out ? out + KETJE_LANE_LEN : NULL, in + KETJE_LANE_LEN, seals);
		state->lanes[state->third] ^= (KETJE_LANE)(more ^ KETJE_LAST_PADDING_BIT);
		KETJE(permute)(state, 1);
		if (out)
			out += KETJE_BLOCK_LEN;
	}
	KETJE(read_block)(last, state);
	last[KETJE_BLOCK_LEN] = KETJE_LAST_PADDING_BIT;
	duplex_crypt(last, out, in, len, seals);
	last[len] ^= (uint8_t)end;
	state->lanes[0] = KETJE(load)(last);
	state->lanes[state->second] = KETJE(load)(last + KETJE_LANE_LEN);
	state->lanes[state->third] ^= last[KETJE_BLOCK_LEN];
	wipe(last, sizeof(last));
}

static wsn_status KETJE(pass)(struct wsn_buffer *out, const struct wsn_aead_op *op, size_t tag_len,
			      enum direction direction, ketje_order order)
{
	const struct KETJE(key) *key = (const struct KETJE(key) *)op->key;
	uint8_t tag[DUPLEX_MAX_TAG_LEN];
	struct KETJE(state) state;

	/* The registry checks each length alone, but the two share the state. */
	if (key->secret_len + op->nonce.len > sizeof(key->secret))
		return WSN_E_ARGUMENT;
	KETJE(start)(&state, key, op->nonce, order);
	KETJE(duplex)(&state, NULL, op->ad.data, op->ad.len, true, KETJE_MORE_HEADER, KETJE_END_HEADER);
	KETJE(permute)(&state, 1);
	KETJE(duplex)
	(&state, out ? out->data : NULL, op->in.data, aead_text_len(op, tag_len, direction), direction == SEAL,
	 KETJE_MORE_TEXT, KETJE_END_TEXT);
	KETJE(permute)(&state, KETJE_STRIDE_ROUNDS);
	KETJE(read_block)(tag, &state);
	for (size_t made = KETJE_BLOCK_LEN; made < tag_len; made += KETJE_BLOCK_LEN) {
		state.lanes[0] ^= KETJE_MORE_TAG;
		state.lanes[state.third] ^= KETJE_LAST_PADDING_BIT;
		KETJE(permute)(&state, 1);
		KETJE(read_block)(tag + made, &state);
	}
	wipe(state.halves, sizeof(state.halves));
	return duplex_conclude(out, op, tag, tag_len, direction);
}

#undef KETJE
#undef KETJE_LANE
#undef KETJE_ROTL
#undef KETJE_ROUNDS
#undef KETJE_LANE_LEN
#undef KETJE_BLOCK_LEN
#undef KETJE_STATE_LEN
