/* The vector operations that C's operators lack, for SSSE3, AVX2 and AVX-512. The includer sets VECTOR_LEN. */
#ifndef HASH_SIMD_X86_H
#define HASH_SIMD_X86_H

#include "hash/simd/types.h"

#if VECTOR_LEN == 64
typedef __m512i native;
#define NATIVE(name) _mm512_##name
#define EVERY_ROW(...)                                             \
	{                                                          \
		__VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__ \
	}
#elif VECTOR_LEN == 32
typedef __m256i native;
#define NATIVE(name) _mm256_##name
#define EVERY_ROW(...)                   \
	{                                \
		__VA_ARGS__, __VA_ARGS__ \
	}
#else
typedef __m128i native;
#define NATIVE(name) _mm_##name
#define EVERY_ROW(...)      \
	{                   \
		__VA_ARGS__ \
	}
#endif

#ifdef __x86_64__
#define VECTOR_REGISTERS (VECTOR_LEN == 64 ? 32 : 16)
#else
#define VECTOR_REGISTERS 8
#endif
/* Whether a batch does best to keep its state in memory, where x86's instructions can take an operand from. */
#define STATE_IN_MEMORY (VECTOR_REGISTERS < 32)

#define row_load(from) ((row32)vector_load(from))
#define row_store(to, row) vector_store(to, (vector)(row))

HOT_INLINE row32 row_swap_bytes(row32 row)
{
	return (row32)_mm_shuffle_epi8((__m128i)row,
				       (__m128i)(row32){ 0x00010203, 0x04050607, 0x08090a0b, 0x0c0d0e0f });
}

/* Four words, from word `first` of low and on into high. */
#define ROW_FROM(low, high, first) ((row32)_mm_alignr_epi8((__m128i)(high), (__m128i)(low), 4 * (first)))
#define ROW_TURN(row, first) ((row32)_mm_shuffle_epi32((__m128i)(row), 0xe4e4 >> 2 * (first)&0xff))

/* Row r comes from from[r] + offset. */
HOT_INLINE vector32 vector_gather(const uint8_t *const from[VECTOR_ROWS], size_t offset)
{
#define ROW(r) ((__m128i)row_load(from[r] + offset))
#if VECTOR_LEN == 64
	return (vector32)_mm512_inserti32x4(
		_mm512_inserti32x4(_mm512_castsi256_si512(_mm256_set_m128i(ROW(1), ROW(0))), ROW(2), 2), ROW(3), 3);
#elif VECTOR_LEN == 32
	return (vector32)_mm256_set_m128i(ROW(1), ROW(0));
#else
	return (vector32)ROW(0);
#endif
#undef ROW
}

/* In each row, transposes the 2 x 2 matrix of 64-bit words. */
HOT_INLINE void vector_transpose64(vector32 *a, vector32 *b)
{
	native low = NATIVE(unpacklo_epi64)((native)*a, (native)*b);

	*b = (vector32)NATIVE(unpackhi_epi64)((native)*a, (native)*b);
	*a = (vector32)low;
}

/* In each row, transposes the 4 x 4 matrix of 32-bit words. */
HOT_INLINE void vector_transpose32(vector32 v[4])
{
	native a = (native)v[0], b = (native)v[1], c = (native)v[2], d = (native)v[3];

	v[0] = (vector32)NATIVE(unpacklo_epi32)(a, b);
	v[1] = (vector32)NATIVE(unpacklo_epi32)(c, d);
	v[2] = (vector32)NATIVE(unpackhi_epi32)(a, b);
	v[3] = (vector32)NATIVE(unpackhi_epi32)(c, d);
	vector_transpose64(&v[0], &v[1]);
	vector_transpose64(&v[2], &v[3]);
}

#define SHUFFLE_ROWS(v, ...) ((vector32)NATIVE(shuffle_epi8)((native)(v), (native)(vector32)EVERY_ROW(__VA_ARGS__)))

HOT_INLINE vector32 vector_swap_bytes(vector32 v)
{
	return SHUFFLE_ROWS(v, 0x00010203, 0x04050607, 0x08090a0b, 0x0c0d0e0f);
}

HOT_INLINE vector32 vector_rotr(vector32 v, unsigned count)
{
#ifndef __AVX512F__
	if (count == 8)
		return SHUFFLE_ROWS(v, 0x00030201, 0x04070605, 0x080b0a09, 0x0c0f0e0d);
	if (count == 16)
		return SHUFFLE_ROWS(v, 0x01000302, 0x05040706, 0x09080b0a, 0x0d0c0f0e);
#endif
	return v >> count | v << (32 - count);
}

#ifdef __AVX512F__

/* gcc finds only some of these in Keccak by itself. The last argument is a truth table. */
#define TERNARY(a, b, c, table) ((vector64)NATIVE(ternarylogic_epi64)((native)(a), (native)(b), (native)(c), table))
#define vector64_xor3(a, b, c) TERNARY(a, b, c, 0x96)
#define vector64_chi(a, b, c) TERNARY(a, b, c, 0xd2)

HOT_INLINE vector32 vector_sum(vector32 v, unsigned near, unsigned middle, unsigned far)
{
	return vector_rotr(v, near) ^ vector_rotr(v, middle) ^ vector_rotr(v, far);
}

HOT_INLINE vector32 vector_sigma(vector32 v, unsigned shift, unsigned near, unsigned far)
{
	return v >> shift ^ vector_rotr(v, near) ^ vector_rotr(v, far);
}

#else

/* With no rotation, the right shifts and the left shifts each make a chain, which needs the fewest copies. */
HOT_INLINE vector32 vector_sum(vector32 v, unsigned near, unsigned middle, unsigned far)
{
	return ((v >> (far - middle) ^ v) >> (middle - near) ^ v) >> near ^
	       ((v << (middle - near) ^ v) << (far - middle) ^ v) << (32 - far);
}

HOT_INLINE vector32 vector_sigma(vector32 v, unsigned shift, unsigned near, unsigned far)
{
	return ((v >> (far - near) ^ v) >> (near - shift) ^ v) >> shift ^ (v << (far - near) ^ v) << (32 - far);
}

#endif

HOT_INLINE vector64 vector64_rotl(vector64 v, unsigned count)
{
	return count ? v << count | v >> (64 - count) : v;
}

/* A lone 64-bit word takes the low half of a register. */
typedef vector64 lone64;
#define lone64_rotl vector64_rotl
#define lone64_from(value) ((vector64){ value })
#define lone64_value(lone) ((lone)[0])

#endif
