/* Curupira's rounds with a block in each 128-bit vector. Constant time: the S-box is three layers of the 4-bit boxes P
 * and Q, and a byte shuffle looks those up inside a register. */
#include "cipher/vector.h"

#define CURUPIRA_CONSTANT_TIME true
/* One block is a single chain of dependent instructions; three keep the CPU busy. */
#define CURUPIRA_TOGETHER 3

enum curupira_job { CURUPIRA_ENCRYPT, CURUPIRA_DECRYPT, CURUPIRA_SCT };

HOT_INLINE vector curupira_load(const uint8_t *from)
{
	return (vector)(u64x2){ load64_le(from), load32_le(from + 8) };
}

HOT_INLINE void curupira_store(uint8_t *to, vector a)
{
	memcpy(to, &a, CURUPIRA_BLOCK_LEN);
}

HOT_INLINE vector curupira_lookup(vector for_high, vector for_low, vector a)
{
	return vector_look_up(for_high, a >> 4) | vector_look_up(for_low, a & 15);
}

/* A layer of boxes, with the exchange of the byte's middle pairs of bits folded into their tables. */
HOT_INLINE vector curupira_mixing_layer(vector high, vector low, vector a)
{
	return curupira_lookup((high & 12) << 4 | (high & 3) << 2, (low & 12) << 2 | (low & 3), a);
}

HOT_INLINE vector curupira_gamma(vector a)
{
	const vector p = { 3, 15, 14, 0, 5, 4, 11, 12, 13, 10, 9, 6, 7, 8, 2, 1 };
	const vector q = { 9, 14, 5, 6, 10, 2, 3, 12, 15, 0, 4, 13, 7, 11, 1, 8 };

	return curupira_lookup(p << 4, q, curupira_mixing_layer(q, p, curupira_mixing_layer(p, q, a)));
}

HOT_INLINE vector curupira_pi(vector a)
{
	return vector_look_up(a, (vector){ 0, 4, 8, 3, 1, 11, 6, 10, 2, 9, 7, 5 });
}

HOT_INLINE vector curupira_times2(vector a)
{
	return (a + a) ^ ((vector)((s8x16)a < 0) & 0x4d);
}

/* Adds 2, 4 and 6 times each column's sum to its three rows. */
HOT_INLINE vector curupira_theta(vector a)
{
	const vector next_row = { 1, 2, 0, 4, 5, 3, 7, 8, 6, 10, 11, 9 };
	const vector previous_row = { 2, 0, 1, 5, 3, 4, 8, 6, 7, 11, 9, 10 };
	const vector factor = { 2, 4, 6, 2, 4, 6, 2, 4, 6, 2, 4, 6 };
	vector twice = curupira_times2(a ^ vector_look_up(a, next_row) ^ vector_look_up(a, previous_row));

	return a ^ (twice & (vector)(factor != 4)) ^ (curupira_times2(twice) & (vector)(factor != 2));
}

HOT_INLINE vector curupira_round(vector a, const uint8_t *key, enum curupira_job job)
{
	a = curupira_pi(curupira_gamma(a));
	if (job == CURUPIRA_SCT)
		return curupira_theta(a);
	return job == CURUPIRA_ENCRYPT ? curupira_theta(a) ^ vector_load(key) : curupira_theta(a ^ vector_load(key));
}

HOT_INLINE void curupira_together(const struct curupira_key *schedule, uint8_t *blocks, size_t count,
				  enum curupira_job job)
{
	bool keyed = job != CURUPIRA_SCT, backwards = job == CURUPIRA_DECRYPT;
	const uint8_t *key = keyed ? schedule->round + (backwards ? schedule->last_at : 0) : NULL;
	ptrdiff_t key_step = backwards ? -CURUPIRA_BLOCK_LEN : CURUPIRA_BLOCK_LEN;
	vector a[CURUPIRA_TOGETHER];

	UNROLL(3)
	for (size_t i = 0; i < count; i++)
		a[i] = curupira_load(blocks + i * CURUPIRA_BLOCK_LEN) ^ (keyed ? vector_load(key) : (vector){ 0 });
	for (size_t left = keyed ? schedule->last_at / CURUPIRA_BLOCK_LEN - 1 : CURUPIRA_SCT_ROUNDS; left > 0; left--) {
		if (keyed)
			key += key_step;
		UNROLL(3)
		for (size_t i = 0; i < count; i++)
			a[i] = curupira_round(a[i], key, job);
	}
	UNROLL(3)
	for (size_t i = 0; i < count; i++) {
		if (keyed)
			a[i] = curupira_pi(curupira_gamma(a[i])) ^ vector_load(key + key_step);
		curupira_store(blocks + i * CURUPIRA_BLOCK_LEN, a[i]);
	}
}

HOT_INLINE void curupira_run(const void *schedule, uint8_t *blocks, size_t count, enum curupira_job job)
{
	for (; count >= CURUPIRA_TOGETHER; count -= CURUPIRA_TOGETHER, blocks += CURUPIRA_TOGETHER * CURUPIRA_BLOCK_LEN)
		curupira_together(schedule, blocks, CURUPIRA_TOGETHER, job);
	if (count == 2)
		curupira_together(schedule, blocks, 2, job);
	else if (count == 1)
		curupira_together(schedule, blocks, 1, job);
}

static void curupira_encrypt(const void *schedule, uint8_t *blocks, size_t count)
{
	curupira_run(schedule, blocks, count, CURUPIRA_ENCRYPT);
}

static void curupira_decrypt(const void *schedule, uint8_t *blocks, size_t count)
{
	curupira_run(schedule, blocks, count, CURUPIRA_DECRYPT);
}

static void curupira_sct(uint8_t *blocks, size_t count)
{
	curupira_run(NULL, blocks, count, CURUPIRA_SCT);
}

/* Also writes the four bytes after out, which are the next round key's or the schedule's padding. */
HOT_INLINE void curupira_substitute_top_row(uint8_t *out, const uint8_t *in)
{
	const vector top_row = { 0xff, 0, 0, 0xff, 0, 0, 0xff, 0, 0, 0xff };
	vector a = curupira_load(in);

	vector_store(out, (curupira_gamma(a) & top_row) | (a & ~top_row));
}
