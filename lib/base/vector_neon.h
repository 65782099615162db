/* Sixteen bytes in a NEON register, on ARMv7 and AArch64. vector_ssse3.h has the same names. C's operators work on
 * each byte. */
#ifndef BASE_VECTOR_NEON_H
#define BASE_VECTOR_NEON_H

#include <arm_neon.h>

#include "base/compiler.h"

typedef uint8x16_t vector;

/* ARMv7 shuffles half a vector at a time, and gcc spends two moves on joining the halves. So a chain of look-ups stays
 * in pieces, of which other CPUs have just one. */
#ifdef __aarch64__
#define PIECES 1
#define piece_look_up vqtbl1q_u8
#define vector_piece(x, i) (x)
#define vector_from_pieces(pieces) (pieces)[0]
typedef vector piece;
#else
#define PIECES 2
typedef uint8x8_t piece;

HOT_INLINE piece piece_look_up(vector table, piece index)
{
	const union {
		vector whole;
		uint8x8x2_t halves;
	} from = { table };

	return vtbl2_u8(from.halves, index);
}

HOT_INLINE piece vector_piece(vector x, unsigned i)
{
	return i ? vget_high_u8(x) : vget_low_u8(x);
}

HOT_INLINE vector vector_from_pieces(const piece pieces[PIECES])
{
	return vcombine_u8(pieces[0], pieces[1]);
}
#endif

/* table[index] for each byte, inside a register and so in constant time. An index from 0x80 up gives 0. */
HOT_INLINE vector vector_look_up(vector table, vector index)
{
	piece found[PIECES];

	UNROLL(2)
	for (unsigned i = PIECES; i--;)
		found[i] = piece_look_up(table, vector_piece(index, i));
	return vector_from_pieces(found);
}

/* The same for indices below 16. On ARMv7, gcc's own shuffle saves the moves that it spends on vcombine. */
#if defined(__aarch64__) || defined(__clang__)
#define vector_reorder vector_look_up
#else
#define vector_reorder __builtin_shuffle
#endif

/* 0xff for each byte that has this bit set, and 0 for the others. */
HOT_INLINE vector vector_test_bit(vector x, unsigned bit)
{
	return vtstq_u8(x, vdupq_n_u8((uint8_t)(1U << bit)));
}

HOT_INLINE void vector_swap_bits(vector *a, vector *b, unsigned distance, uint8_t mask)
{
	const vector down = *a >> (uint8_t)distance, up = *b << (uint8_t)distance;

	*a = vbslq_u8(vdupq_n_u8(mask), *a, up);
	*b = vbslq_u8(vdupq_n_u8(mask), down, *b);
}

#endif
