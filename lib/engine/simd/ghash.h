/* The GHASH of mode/contract.h on carry-less multiply instructions, as POLYVAL of reversed blocks (RFC 8452,
 * appendix A). Each block is multiplied by its own power of H, so a radio packet needs one reduction. */
#ifndef ENGINE_SIMD_GHASH_H
#define ENGINE_SIMD_GHASH_H

#include "engine/block_simd.h"
#include "engine/simd/carryless.h"

#define GHASH_POWERS 12
#define GHASH_SHORT_BLOCKS GHASH_POWERS

/* A lone packet on AVX-512 multiplies four of its blocks at once. */
#define GHASH_GANG (PRODUCT_LANES / REG_LANES)

struct ghash_key {
	struct ghash_power {
		vector h;
#ifndef __AVX512F__
		vector halves_sum;
#endif
	} powers[GHASH_POWERS]; /* the highest first, and H last */
};

struct ghash {
	struct source key;
	size_t next, end; /* offsets of powers in the keys */
	bool is_short;
	struct product sums[REGS];
#if GHASH_GANG > 1
	factor waiting;
#endif
};

HOT_INLINE void ghash_start(struct ghash *hash, const struct source *keys, size_t offset, size_t blocks, bool is_short)
{
	if (!is_short)
		blocks = (blocks - 1) % GHASH_POWERS + 1;
	hash->key = *keys;
	hash->end = offset + sizeof(struct ghash_key);
	hash->next = hash->end - blocks * sizeof(struct ghash_power);
	hash->is_short = is_short;
	FOR_REGS(i)
		hash->sums[i] = NO_PRODUCT;
#if GHASH_GANG > 1
	hash->waiting = (factor){ 0 };
#endif
}

#if GHASH_GANG > 1

HOT_INLINE reg ghash_sum(const struct product *sum)
{
	__m512i lanes = (__m512i)product_reduce(sum);
	__m256i pair = _mm512_castsi512_si256(lanes) ^ _mm512_extracti64x4_epi64(lanes, 1);

	return reg_reverse((reg)(_mm256_castsi256_si128(pair) ^ _mm256_extracti128_si256(pair, 1)));
}

HOT_INLINE void ghash_multiply(struct ghash *hash, const block *x)
{
	const __m512i backwards = _mm512_broadcast_i32x4((__m128i)(vector){ DESCENDING });
	factor h;

	hash->waiting =
		(factor)_mm512_alignr_epi64(_mm512_castsi128_si512((__m128i)x->v[0]), (__m512i)hash->waiting, 2);
	hash->next += sizeof(vector);
	if ((hash->next - hash->end) % sizeof(h))
		return;
	memcpy(&h, hash->key.data[0] + hash->next - sizeof(h), sizeof(h));
	product_add(hash->sums, (factor)_mm512_shuffle_epi8((__m512i)hash->waiting, backwards), h, sum_of_halves(h));
}

#else

HOT_INLINE reg ghash_sum(const struct product *sum)
{
	return reg_reverse(product_reduce(sum));
}

HOT_INLINE void ghash_multiply(struct ghash *hash, const block *x)
{
	block h, halves_sum;

	block_load(&h, &hash->key, hash->next);
	if (REG_LANES == 1)
		block_load(&halves_sum, &hash->key, hash->next + sizeof(vector));
	hash->next += sizeof(struct ghash_power);
	FOR_REGS(i)
		product_add(&hash->sums[i], reg_reverse(x->v[i]), h.v[i],
			    REG_LANES == 1 ? halves_sum.v[i] : sum_of_halves(h.v[i]));
}

#endif

HOT_INLINE void ghash_block(struct ghash *hash, const block *in)
{
	block x = *in;

	if (!hash->is_short && UNLIKELY(hash->next == hash->end)) {
		hash->next -= sizeof(struct ghash_key);
		FOR_REGS(i) {
			x.v[i] ^= ghash_sum(&hash->sums[i]);
			hash->sums[i] = NO_PRODUCT;
		}
	}
	ghash_multiply(hash, &x);
}

/* Takes whole rounds of the powers from a long source, without a test for each block, and leaves at least a block. */
HOT_INLINE size_t ghash_stride(struct ghash *hash, const struct source *from, size_t offset)
{
	block x;

	if (LANES > 1 || hash->is_short || LIKELY(hash->next != hash->end))
		return offset;
	for (; from->len - offset > (GHASH_POWERS + 1) * BLOCK_SIZE; offset += GHASH_POWERS * BLOCK_SIZE) {
		hash->next = hash->end;
		UNROLL(12)
		for (size_t i = 0; i < GHASH_POWERS; i++) {
			block_load(&x, from, offset + i * BLOCK_SIZE);
			ghash_block(hash, &x);
		}
	}
	return offset;
}

HOT_INLINE void ghash_finish(struct ghash *hash, block *result)
{
	FOR_REGS(i)
		result->v[i] = ghash_sum(&hash->sums[i]);
}

#if LANES == 1

/* A factor, of which only the first lane matters. */
union first_lane {
	factor all;
	vector first;
};

static inline void ghash_key_init(struct ghash_key *key, const block *h)
{
	const vector from_previous = { 15, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14 };
	const vector x = reg_reverse(h->v[0]), top_bits = (vector)((reg_signed)x < 0);
	union first_lane powers[GHASH_POWERS];

	powers[0].all = (factor){ 0 };
	/* Times x, in POLYVAL's field. */
	powers[0].first = (x + x) ^ (vector_look_up(top_bits, from_previous) & 1) ^
			  (top_bits & (vector)(u32x4){ 0, 0, 0, 0xc2000000 });
	UNROLL(12)
	for (size_t i = 0; i < GHASH_POWERS; i++) {
		struct ghash_power *power = &key->powers[GHASH_POWERS - 1 - i];
		struct product product = NO_PRODUCT;

		if (i) {
			product_add(&product, powers[(i - 1) / 2].all, powers[i / 2].all,
				    sum_of_halves(powers[i / 2].all));
			powers[i].all = product_reduce(&product);
		}
		power->h = powers[i].first;
#ifndef __AVX512F__
		power->halves_sum = sum_of_halves(powers[i].all);
#endif
	}
}

#endif
#endif
