/* Sixteen bytes in an SSE register. vector_neon.h describes these names. */
#ifndef BASE_VECTOR_SSSE3_H
#define BASE_VECTOR_SSSE3_H

#include <immintrin.h>
#include <stdint.h>

#include "base/compiler.h"

typedef uint8_t vector __attribute__((vector_size(16)));

HOT_INLINE vector vector_look_up(vector table, vector index)
{
	return (vector)_mm_shuffle_epi8((__m128i)table, (__m128i)index);
}

#define vector_reorder vector_look_up

#define PIECES 1
#define piece_look_up vector_look_up
#define vector_piece(x, i) (x)
#define vector_from_pieces(pieces) (pieces)[0]
typedef vector piece;

HOT_INLINE vector vector_test_bit(vector x, unsigned bit)
{
	const uint8_t mask = (uint8_t)(1U << bit);

	return (vector)((x & mask) == mask);
}

HOT_INLINE void vector_swap_bits(vector *a, vector *b, unsigned distance, uint8_t mask)
{
	const vector change = ((vector)_mm_srli_epi64((__m128i)*a, (int)distance) ^ *b) & mask;

	*b ^= change;
	*a ^= (vector)_mm_slli_epi64((__m128i)change, (int)distance);
}

#endif
