/* What ciphers do to vectors in their second compilation, beyond base/vector.h. */
#ifndef CIPHER_VECTOR_H
#define CIPHER_VECTOR_H

#include "base/bytes.h"
#include "base/vector.h"

/* Four of the eight words in a and b. */
#ifdef __clang__
#define VECTOR_PICK(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define VECTOR_PICK(a, b, ...) __builtin_shuffle(a, b, (u32x4){ __VA_ARGS__ })
#endif

#define VECTOR_BYTE_NUMBERS ((vector){ ASCENDING })

/* Rotates the low word_len bytes of each lane left by count bytes. The index folds to a constant. */
HOT_INLINE vector vector_rotl_bytes(vector x, uint8_t lane_len, uint8_t word_len, uint8_t count)
{
	vector place = VECTOR_BYTE_NUMBERS % lane_len, source = (place + (uint8_t)(word_len - count)) % word_len;

	return vector_look_up(x, VECTOR_BYTE_NUMBERS + ((source - place) & (vector)(place < word_len)));
}

#endif
