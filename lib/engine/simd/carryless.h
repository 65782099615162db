/* Sums of products in POLYVAL's field (RFC 8452), in each lane of a register of PRODUCT_LANES lanes. */
#ifndef ENGINE_SIMD_CARRYLESS_H
#define ENGINE_SIMD_CARRYLESS_H

#include "engine/simd/register.h"

#ifndef PRODUCT_LANES
#define PRODUCT_LANES REG_LANES
#endif

#if PRODUCT_LANES == 1
typedef vector factor;
#else
typedef uint8_t factor __attribute__((vector_size(16 * PRODUCT_LANES)));
#endif

#if PRODUCT_LANES == 4
#define MULTIPLY(a, b, halves) ((factor)_mm512_clmulepi64_epi128((__m512i)(a), (__m512i)(b), halves))
#define SWAP_HALVES(x) ((factor)_mm512_shuffle_epi32((__m512i)(x), 0x4e))
#define MODULUS ((factor)_mm512_set1_epi64((long long)0xc200000000000000))
#elif PRODUCT_LANES == 2
#define MULTIPLY(a, b, halves) ((factor)_mm256_clmulepi64_epi128((__m256i)(a), (__m256i)(b), halves))
#define SWAP_HALVES(x) ((factor)_mm256_shuffle_epi32((__m256i)(x), 0x4e))
#define MODULUS ((factor)_mm256_set1_epi64x((long long)0xc200000000000000))
#elif defined(__SSSE3__)
#define MULTIPLY(a, b, halves) ((factor)_mm_clmulepi64_si128((__m128i)(a), (__m128i)(b), halves))
#define SWAP_HALVES(x) ((factor)_mm_shuffle_epi32((__m128i)(x), 0x4e))
#define MODULUS ((factor)(u64x2){ 0xc200000000000000 })
#else
#define LOW_HALF(x) ((poly64_t)vget_low_p64((poly64x2_t)(x)))
#define MULTIPLY(a, b, halves)                                                            \
	vreinterpretq_u8_p128((halves) ? vmull_high_p64((poly64x2_t)(a), (poly64x2_t)(b)) \
				       : vmull_p64(LOW_HALF(a), LOW_HALF(b)))
#define SWAP_HALVES(x) vextq_u8(x, x, 8)
#define MODULUS ((factor)vdupq_n_u64(0xc200000000000000))
#endif

enum { LOWS = 0x00, HIGHS = 0x11 };

/* Karatsuba's three partial products. */
struct product {
	factor low, middle, high;
};

#define NO_PRODUCT ((struct product){ { 0 }, { 0 }, { 0 } })

HOT_INLINE factor sum_of_halves(factor x)
{
	return x ^ SWAP_HALVES(x);
}

HOT_INLINE void product_add(struct product *sum, factor x, factor h, factor h_halves_sum)
{
	sum->low ^= MULTIPLY(x, h, LOWS);
	sum->high ^= MULTIPLY(x, h, HIGHS);
	sum->middle ^= MULTIPLY(sum_of_halves(x), h_halves_sum, LOWS);
}

/* Montgomery reduction, 64 bits at a time. */
HOT_INLINE factor product_reduce(const struct product *sum)
{
	factor middle = sum->middle ^ sum->high ^ sum_of_halves(sum->low) ^ MULTIPLY(sum->low, MODULUS, LOWS);

	return sum->high ^ SWAP_HALVES(middle) ^ MULTIPLY(middle, MODULUS, LOWS);
}

#endif
