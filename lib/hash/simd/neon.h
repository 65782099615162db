/* The vector operations that C's operators lack, for NEON on little-endian ARMv7 and AArch64. */
#ifndef HASH_SIMD_NEON_H
#define HASH_SIMD_NEON_H

#define VECTOR_LEN 16
#include "hash/simd/types.h"

#ifdef __aarch64__
#define VECTOR_REGISTERS 32
#else
#define VECTOR_REGISTERS 16
#endif
#define STATE_IN_MEMORY false

/* With vector_load, gcc for ARMv7 would load each row in two halves. */
HOT_INLINE row32 row_load(const void *from)
{
	return (row32)vld1q_u8(from);
}

HOT_INLINE void row_store(void *to, row32 row)
{
	vst1q_u8(to, (vector)row);
}

HOT_INLINE row32 row_swap_bytes(row32 row)
{
	return (row32)vrev32q_u8((uint8x16_t)row);
}

/* Four words, from word `first` of low and on into high. */
#define ROW_FROM(low, high, first) ((row32)vextq_u32((uint32x4_t)(low), (uint32x4_t)(high), first))
#define ROW_TURN(row, first) ROW_FROM(row, row, first)

HOT_INLINE vector32 vector_gather(const uint8_t *const from[VECTOR_ROWS], size_t offset)
{
	return row_load(from[0] + offset);
}

/* Transposes the 2 x 2 matrix of 64-bit words. */
HOT_INLINE void vector_transpose64(vector32 *a, vector32 *b)
{
	uint64x2_t first = (uint64x2_t)*a, second = (uint64x2_t)*b;

#ifdef __aarch64__
	*a = (vector32)vtrn1q_u64(first, second);
	*b = (vector32)vtrn2q_u64(first, second);
#else
	*a = (vector32)vcombine_u32(vget_low_u32((uint32x4_t)first), vget_low_u32((uint32x4_t)second));
	*b = (vector32)vcombine_u32(vget_high_u32((uint32x4_t)first), vget_high_u32((uint32x4_t)second));
#endif
}

/* Transposes the 4 x 4 matrix of 32-bit words. */
HOT_INLINE void vector_transpose32(vector32 v[4])
{
	uint32x4x2_t top = vtrnq_u32((uint32x4_t)v[0], (uint32x4_t)v[1]);
	uint32x4x2_t bottom = vtrnq_u32((uint32x4_t)v[2], (uint32x4_t)v[3]);

	v[0] = (vector32)top.val[0];
	v[1] = (vector32)top.val[1];
	v[2] = (vector32)bottom.val[0];
	v[3] = (vector32)bottom.val[1];
	vector_transpose64(&v[0], &v[2]);
	vector_transpose64(&v[1], &v[3]);
}

#define vector_swap_bytes row_swap_bytes

/* Shift-and-insert takes only a literal count, so each count is a case, which the compiler picks. */
#define ROTL_CASE(q, bits, n) \
	case (n) % (bits):    \
		return vsri##q##_n_u##bits(vshl##q##_n_u##bits(v, (n) % (bits)), v, (bits) - (n) % (bits));
#define ROTL_CASES_4(q, bits, n) \
	ROTL_CASE(q, bits, n) ROTL_CASE(q, bits, (n) + 1) ROTL_CASE(q, bits, (n) + 2) ROTL_CASE(q, bits, (n) + 3)
#define ROTL_CASES_16(q, bits, n) \
	ROTL_CASES_4(q, bits, n)  \
	ROTL_CASES_4(q, bits, (n) + 4) ROTL_CASES_4(q, bits, (n) + 8) ROTL_CASES_4(q, bits, (n) + 12)
#define ROTL_CASES_32(q, bits, n) ROTL_CASES_16(q, bits, n) ROTL_CASES_16(q, bits, (n) + 16)
#define ROTL_CASES_64(q, bits, n) ROTL_CASES_32(q, bits, n) ROTL_CASES_32(q, bits, (n) + 32)
#define DEFINE_ROTL(type, q, bits)                            \
	HOT_INLINE type rotl_##type(type v, unsigned count)   \
	{                                                     \
		if (count)                                    \
			switch (count) {                      \
				ROTL_CASES_##bits(q, bits, 0) \
			}                                     \
		return v;                                     \
	}

DEFINE_ROTL(uint32x4_t, q, 32)
DEFINE_ROTL(uint64x2_t, q, 64)
DEFINE_ROTL(uint64x1_t, , 64)

HOT_INLINE vector32 vector_rotr(vector32 v, unsigned count)
{
	if (count == 16)
		return (vector32)vrev32q_u16((uint16x8_t)v);
	return (vector32)rotl_uint32x4_t((uint32x4_t)v, 32 - count);
}

HOT_INLINE vector32 vector_sum(vector32 v, unsigned near, unsigned middle, unsigned far)
{
	return vector_rotr(v, near) ^ vector_rotr(v, middle) ^ vector_rotr(v, far);
}

HOT_INLINE vector32 vector_sigma(vector32 v, unsigned shift, unsigned near, unsigned far)
{
	return v >> shift ^ vector_rotr(v, near) ^ vector_rotr(v, far);
}

HOT_INLINE vector64 vector64_rotl(vector64 v, unsigned count)
{
	return (vector64)rotl_uint64x2_t((uint64x2_t)v, count);
}

/* A lone 64-bit word. gcc would keep a uint64x1_t in a pair of general-purpose registers. */
typedef uint32x2_t lone64;
#define lone64_rotl(lone, count) ((lone64)rotl_uint64x1_t((uint64x1_t)(lone), count))
#define lone64_from(value) vcreate_u32(value)
#define lone64_value(lone) vget_lane_u64((uint64x1_t)(lone), 0)

#endif
