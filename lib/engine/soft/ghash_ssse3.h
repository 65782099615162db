/* GHASH's product by byte shuffles. Constant time: all of the key is read every time, and the data only indexes
 * registers.
 *
 * A block is held with its bytes reversed, as a polynomial in t = 1/x whose modulus is t^128 + t^127 + t^126 + t^121
 * + 1; GHASH's product is then X * (H * t) / t^128. One shuffle gives the same byte of the multiple of H * t for
 * sixteen of X's nibbles at once. */
#ifndef ENGINE_SOFT_GHASH_SSSE3_H
#define ENGINE_SOFT_GHASH_SSSE3_H

#include "base/vector.h"

struct ghash_key {
	vector rows[16][2]; /* [i][half][n] is byte i of H * t * (n << 4 * half) */
};

#define GHASH_NIBBLES ((vector){ ASCENDING })

HOT_INLINE vector ghash_reverse(vector x)
{
	return vector_reorder(x, 15 - GHASH_NIBBLES);
}

HOT_INLINE vector ghash_times_t(vector x)
{
	const vector carries = (vector)_mm_alignr_epi8((__m128i)x, (__m128i)x, 15);
	const vector wraps = vector_test_bit(vector_reorder(x, GHASH_NIBBLES | 15), 7);

	return (x + x) ^ carries >> 7 ^ (wraps & (vector){ 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xc2 });
}

static inline void ghash_vector_init(struct ghash_key *key, vector h)
{
	vector multiple = ghash_reverse(h);

	for (unsigned half = 0; half < 2; half++) {
		vector by_bit[4], index = { 0 };

		UNROLL(4)
		for (unsigned bit = 0; bit < 4; bit++)
			by_bit[bit] = multiple = ghash_times_t(multiple);
		for (unsigned i = 0; i < 16; i++, index += 1) {
			vector row = { 0 };

			UNROLL(4)
			for (unsigned bit = 0; bit < 4; bit++)
				row ^= vector_reorder(by_bit[bit], index) & vector_test_bit(GHASH_NIBBLES, bit);
			key->rows[i][half] = row;
		}
	}
}

/* x / t^64: the low half h becomes h * (t^64 + t^63 + t^62 + t^57). */
HOT_INLINE __m128i ghash_drop_half(__m128i x)
{
	const __m128i under = _mm_slli_epi64(x, 63) ^ _mm_slli_epi64(x, 62) ^ _mm_slli_epi64(x, 57);
	const __m128i over = _mm_srli_epi64(x, 1) ^ _mm_srli_epi64(x, 2) ^ _mm_srli_epi64(x, 7);

	return _mm_shuffle_epi32(x, 0x4e) ^ _mm_unpacklo_epi64(under, over);
}

/* x and the product are in the order of memory. */
HOT_INLINE void ghash_vector_multiply(const struct ghash_key *key, vector *x)
{
	const vector reversed = ghash_reverse(*x), low_nibbles = reversed & 0x0f, high_nibbles = reversed >> 4;
	__m128i lows[2] = { 0 }, highs[2] = { 0 };

	/* Each half of H has a chain of shifts to itself, so that they run side by side. */
	UNROLL(16)
	for (unsigned step = 0; step < 16; step++) {
		const unsigned half = step % 2, i = 8 * half + step / 2;

		highs[half] ^= (__m128i)(vector_look_up(key->rows[i][0], low_nibbles) ^
					 vector_look_up(key->rows[i][1], high_nibbles));
		lows[half] = _mm_alignr_epi8(highs[half], lows[half], 1);
		highs[half] = _mm_srli_si128(highs[half], 1);
	}

	const __m128i low = lows[1] ^ _mm_alignr_epi8(highs[0], lows[0], 8);
	const __m128i high = highs[1] ^ _mm_srli_si128(highs[0], 8);

	*x = ghash_reverse((vector)(high ^ ghash_drop_half(ghash_drop_half(low))));
}

#endif
