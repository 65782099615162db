/* AES on 16-byte vectors: the round keys, for byte shuffles and for bitslicing. */
#ifndef ENGINE_SOFT_AES_VECTOR_H
#define ENGINE_SOFT_AES_VECTOR_H

#include <stdbool.h>

#include "engine/simd/partial.h"
#include "engine/soft/permute.h"

/* The fewest blocks that take less time bitsliced than by byte shuffles, by llvm-mca for Atoms, the Cortex-A53 and the
 * A72. */
#define MIN_SLICED 5

HOT_INLINE uint32_t sub_word(uint32_t word)
{
	typedef uint32_t words __attribute__((vector_size(sizeof(piece))));
	const struct shuffles *tables = &shuffle_tables; /* in plain view, so that they stay in registers */
	const piece x = piece_change_basis((piece)((words){ 0 } + word), tables->encrypting_basis);

	return ((words)piece_map(piece_invert(x, tables->reciprocals), tables->sbox_out))[0] ^ UINT32_C(0x63636363);
}

#include "engine/aes_schedule.h"

struct aes_key {
	size_t rounds;
	vector encrypting[AES_MAX_ROUNDS + 1]; /* for permute_encrypt */
	vector plain[AES_MAX_ROUNDS + 1]; /* for bitslicing, either way */
	vector decrypting[AES_MAX_ROUNDS + 1];
};

HOT_INLINE vector times_x(vector x)
{
	return (x + x) ^ (vector_test_bit(x, 7) & 0x1b);
}

/* As in sliced.h, on plain bytes. */
HOT_INLINE vector inv_mix_columns(vector x, const vector turns[])
{
	x ^= times_x(times_x(x ^ vector_reorder(x, turns[1])));

	const vector below = vector_reorder(x, turns[0]), sum = x ^ below;

	return times_x(sum) ^ below ^ vector_reorder(sum, turns[1]);
}

/* Both of these leave the first and last of the encrypting keys to the caller. */
HOT_INLINE void expand_any(struct aes_key *key, const uint8_t *secret, size_t secret_len)
{
	expand_key((uint32_t *)key->plain, secret, secret_len);
	for (size_t round = 1; round <= key->rounds; round++) {
		key->plain[round] = slant(key->plain[round], round) ^ SBOX_CONSTANT;
		key->encrypting[round] = change_basis(key->plain[round], shuffle_tables.encrypting_basis);
	}
}

/* Staying in one vector and in the encrypting basis halves the wait for each round key. */
HOT_INLINE void expand_128(struct aes_key *key, const uint8_t *secret)
{
	const vector last_turned = { 13, 14, 15, 12, 13, 14, 15, 12, 13, 14, 15, 12, 13, 14, 15, 12 };
	const vector second = { 4, 5, 6, 7, 4, 5, 6, 7, 4, 5, 6, 7, 4, 5, 6, 7 };
	const struct shuffles *tables = &shuffle_tables;
	vector x;

	key->plain[0] = vector_load(secret);
	x = change_basis(key->plain[0], tables->encrypting_basis);
	for (size_t round = 1; round <= 10; round++) {
		const piece turned = piece_look_up(x, vector_piece(last_turned, 0));
		const piece boxed = piece_map(piece_invert(turned, tables->reciprocals), tables->sbox_times);
		const piece everywhere[] = { boxed, boxed };

		x ^= (vector)((u64x2)x << 32);
		x ^= vector_reorder(x, second) & (vector)(u64x2){ 0, UINT64_MAX };
		x = (x ^ tables->round_constants[round]) ^ vector_from_pieces(everywhere);
		key->encrypting[round] = slant(x, round) ^ tables->round_constants[0];
		key->plain[round] = change_basis(key->encrypting[round], tables->plain_basis);
	}
}

static inline void aes_expand(struct aes_key *key, const uint8_t *secret, size_t secret_len, bool decrypts)
{
	const size_t rounds = secret_len / 4 + 6;

	key->rounds = rounds;
	if (secret_len == 16)
		expand_128(key, secret);
	else
		expand_any(key, secret, secret_len);
	key->encrypting[0] = key->plain[0];
	key->encrypting[rounds] = key->plain[rounds];
	if (!decrypts)
		return;
	key->decrypting[0] = key->plain[0];
	key->decrypting[rounds] = key->plain[rounds];
	for (size_t round = 1; round < rounds; round++)
		key->decrypting[round] = change_basis(inv_mix_columns(key->plain[round], column_turns(round)),
						      shuffles()->decrypting_basis);
}

#endif
