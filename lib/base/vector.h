/* 128-bit vectors, for files that are compiled for SSSE3 or NEON. Those builds are little-endian. */
#ifndef BASE_VECTOR_H
#define BASE_VECTOR_H

#ifdef __SSSE3__
#include "base/vector_ssse3.h"
#else
#include "base/vector_neon.h"
#endif

typedef int8_t s8x16 __attribute__((vector_size(16)));
typedef uint32_t u32x4 __attribute__((vector_size(16)));
typedef uint64_t u64x2 __attribute__((vector_size(16)));

#define SIXTEEN(x) x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x
#define ASCENDING 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#define DESCENDING 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0
#define NO_BYTE 0x80 /* as an index, it looks up 0 */

HOT_INLINE vector vector_load(const void *from)
{
	vector x;

	__builtin_memcpy(&x, from, sizeof(x));
	return x;
}

HOT_INLINE void vector_store(void *to, vector x)
{
	__builtin_memcpy(to, &x, sizeof(x));
}

#endif
