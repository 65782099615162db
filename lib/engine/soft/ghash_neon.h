/* GHASH's product from NEON's 8 x 8 -> 16-bit carry-less multiplication. Constant time.
 *
 * A block is held with its bytes reversed, as a polynomial in t = 1/x whose modulus is t^128 + t^127 + t^126 + t^121
 * + 1; GHASH's product is then X * H / t^127. One byte times the even (or odd) bytes of another block gives eight
 * 16-bit products that lie end to end, so the key holds H, moved and reduced in advance for each pair of X's bytes,
 * as even bytes and odd bytes. A pair then takes three products, by Karatsuba. */
#ifndef ENGINE_SOFT_GHASH_NEON_H
#define ENGINE_SOFT_GHASH_NEON_H

#include "base/vector.h"

struct ghash_key {
	uint64_t pairs[8][3]; /* of H * t / t^(16i): the even bytes, the odd ones, and their sum */
};

HOT_INLINE vector ghash_reverse(vector x)
{
	x = vrev64q_u8(x);
	return vextq_u8(x, x, 8);
}

HOT_INLINE vector ghash_bytes_times(poly8x8_t bytes, poly8x8_t factor)
{
	return vreinterpretq_u8_p16(vmull_p8(bytes, factor));
}

/* x / t^8: the lowest byte b becomes b * 0x1c2 in the highest two. */
HOT_INLINE vector ghash_drop_byte(vector x)
{
	const vector folded = ghash_bytes_times(vreinterpret_p8_u8(vget_low_u8(x)), vdup_n_p8((poly8_t)0xc2));

	return vextq_u8(x, x, 1) ^ vextq_u8(vdupq_n_u8(0), folded, 2);
}

static inline void ghash_vector_init(struct ghash_key *key, vector h)
{
	const vector modulus = { 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xc2 };
	vector moved = ghash_reverse(h);
	const vector wraps = vector_test_bit(vdupq_lane_u8(vget_high_u8(moved), 7), 7);

	moved = (moved << 1 | vextq_u8(vdupq_n_u8(0), moved, 15) >> 7) ^ (wraps & modulus);
	for (size_t i = 0; i < 8; i++) {
		const uint16x8_t pairs = vreinterpretq_u16_u8(moved);
		const uint64x1_t even = (uint64x1_t)vmovn_u16(pairs), odd = (uint64x1_t)vshrn_n_u16(pairs, 8);

		vst1_u64(&key->pairs[i][0], even);
		vst1_u64(&key->pairs[i][1], odd);
		vst1_u64(&key->pairs[i][2], even ^ odd);
		moved = ghash_drop_byte(ghash_drop_byte(moved));
	}
}

/* AArch64 has the single instruction too, but gcc 12 copies its three registers about. */
HOT_INLINE uint64x1x3_t ghash_load_three(const uint64_t from[3])
{
#ifdef __aarch64__
	return (uint64x1x3_t){ { vld1_u64(&from[0]), vld1_u64(&from[1]), vld1_u64(&from[2]) } };
#else
	return vld3_u64(from);
#endif
}

/* x and the product are in the order of memory. One load spreads four of x's bytes over a register each. */
HOT_INLINE void ghash_vector_multiply(const struct ghash_key *key, vector *x)
{
	vector low = { 0 }, middle = { 0 }, high = { 0 };

	UNROLL(4)
	for (size_t i = 0; i < 8; i += 2) {
		const poly8x8x4_t bytes = vld4_dup_p8((const poly8_t *)x + 2 * i);

		UNROLL(2)
		for (size_t j = 0; j < 2; j++) {
			const poly8x8_t odd = bytes.val[2 * j], even = bytes.val[2 * j + 1];
			const uint64x1x3_t h = ghash_load_three(key->pairs[i + j]);

			low ^= ghash_bytes_times((poly8x8_t)h.val[0], even);
			high ^= ghash_bytes_times((poly8x8_t)h.val[1], odd);
			middle ^= ghash_bytes_times((poly8x8_t)h.val[2], even ^ odd);
		}
	}
	*x = ghash_reverse(ghash_drop_byte(ghash_drop_byte(low) ^ middle ^ low ^ high) ^ high);
}

#endif
