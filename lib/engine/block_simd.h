/* The block operations of mode/contract.h in vector registers, for 128-bit blocks. An engine whose blocks never have
 * an address defines BLOCKS_IN_REGISTERS, since wiping them would give them one. */
#ifndef ENGINE_BLOCK_SIMD_H
#define ENGINE_BLOCK_SIMD_H

#include "engine/simd/register.h"
#include "mode/contract.h"

#define REGS (LANES / REG_LANES)
#define FOR_REGS(i) \
	UNROLL(16)  \
	for (size_t i = 0; (i) < REGS; (i)++)

typedef struct {
	reg v[REGS];
} block;

/* Byte-reversed, so that the vector unit can add. `to_carry` goes negative when the low half wraps. */
struct counter {
	block value, to_carry;
};

HOT_INLINE void block_join(block *x, const vector lanes[LANES])
{
	FOR_REGS(i)
		x->v[i] = reg_join(&lanes[i * REG_LANES]);
}

HOT_INLINE void block_split(vector lanes[LANES], const block *x)
{
	FOR_REGS(i)
		reg_split(&lanes[i * REG_LANES], x->v[i]);
}

HOT_INLINE void block_zero(block *x)
{
	FOR_REGS(i)
		x->v[i] = (reg){ 0 };
}

HOT_INLINE void block_xor(block *to, const block *a, const block *b)
{
	FOR_REGS(i)
		to->v[i] = a->v[i] ^ b->v[i];
}

HOT_INLINE void block_xor_each(block *x, vector same)
{
	FOR_REGS(i)
		x->v[i] ^= reg_repeat(same);
}

HOT_INLINE void block_wipe(block blocks[], size_t count)
{
#ifdef BLOCKS_IN_REGISTERS
	(void)blocks;
	(void)count;
#else
	for (size_t i = 0; i < count; i++) {
		block_zero(&blocks[i]);
		__asm__ volatile("" : : "m"(blocks[i]));
	}
#endif
}

HOT_INLINE void block_double(block *x)
{
	const vector from_next = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 0 };
	const vector carries = { 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0x87 };

	FOR_REGS(i)
		x->v[i] = (x->v[i] + x->v[i]) ^
			  (reg_look_up((reg)((reg_signed)x->v[i] < 0), from_next) & reg_repeat(carries));
}

HOT_INLINE void block_load(block *x, const struct source *from, size_t offset)
{
	vector lanes[LANES];

	FOR_LANES(lane)
		lanes[lane] = vector_load(from->data[lane] + offset);
	block_join(x, lanes);
}

HOT_INLINE void block_store(uint8_t *const out[LANES], size_t offset, const block *x)
{
	vector lanes[LANES];

	block_split(lanes, x);
	FOR_LANES(lane)
		vector_store(out[lane] + offset, lanes[lane]);
}

HOT_INLINE void block_load_rest(block *x, const struct source *from, size_t offset)
{
	vector lanes[LANES];

	FOR_LANES(lane)
		lanes[lane] = vector_load_rest(from->data[lane], offset, lane_len(from, lane));
	block_join(x, lanes);
}

HOT_INLINE void block_store_rest(uint8_t *const out[LANES], const struct source *extent, size_t offset, const block *x)
{
	vector lanes[LANES];

	block_split(lanes, x);
	FOR_LANES(lane)
		vector_store_rest(out[lane], offset, lane_len(extent, lane), lanes[lane]);
}

HOT_INLINE void block_keep_rest(block *x, const struct source *extent, size_t offset)
{
	vector masks[LANES];

	FOR_LANES(lane)
		masks[lane] = first_bytes_mask(lane_len(extent, lane) - offset);
	FOR_REGS(i)
		x->v[i] &= reg_join(&masks[i * REG_LANES]);
}

HOT_INLINE void block_pad_rest(block *x, const struct source *extent, size_t offset)
{
	vector paddings[LANES];

	FOR_LANES(lane)
		paddings[lane] = padding_after(lane_len(extent, lane) - offset);
	FOR_REGS(i)
		x->v[i] ^= reg_join(&paddings[i * REG_LANES]);
}

/* Most frames have this many bytes of tag, which one instruction moves. */
#define USUAL_TAG_LEN 8
#define IS_USUAL_TAG(job) (!HAS_BYTE_MASKS && LIKELY((job)->tag_len == USUAL_TAG_LEN))

HOT_INLINE void store_tags(const struct job *job, const block *tag, size_t len)
{
	vector lanes[LANES];

	block_split(lanes, tag);
	FOR_LANES(lane)
		vector_store_first(job->out[lane] + lane_len(&job->text, lane), len, lanes[lane]);
}

HOT_INLINE void block_store_tag(const struct job *job, const block *tag)
{
	if (IS_USUAL_TAG(job))
		store_tags(job, tag, USUAL_TAG_LEN);
	else if (LIKELY(job->tag_len))
		store_tags(job, tag, job->tag_len);
}

HOT_INLINE unsigned compare_tags(const struct job *job, const block *tag, size_t len)
{
	vector given[LANES];
	unsigned forged = 0;

	FOR_LANES(lane)
		given[lane] = vector_load_first(job->text.data[lane] + lane_len(&job->text, lane), len);
	FOR_REGS(i) {
		reg computed = tag->v[i] & reg_repeat(first_bytes_mask(len));

		forged |= reg_lanes_set(computed ^ reg_join(&given[i * REG_LANES])) << i * REG_LANES;
	}
	return forged;
}

HOT_INLINE unsigned block_forged_lanes(const struct job *job, const block *tag)
{
	if (IS_USUAL_TAG(job))
		return compare_tags(job, tag, USUAL_TAG_LEN);
	return LIKELY(job->tag_len) ? compare_tags(job, tag, job->tag_len) : 0;
}

HOT_INLINE void block_move_right(block *x, size_t places)
{
	FOR_REGS(i)
		x->v[i] = reg_look_up(x->v[i], to_right(places));
}

HOT_INLINE void block_xor_byte(block *x, size_t place, uint8_t byte)
{
	block_xor_each(x, vector_look_up((vector){ byte }, to_right(place)));
}

HOT_INLINE void block_xor_number(block *x, size_t end, number value)
{
	const vector backwards = (uint8_t)(end - 1) - (vector){ ASCENDING };

	if (end == 1)
		block_xor_each(x, (vector)(u32x4){ (uint32_t)value });
	else if (__builtin_constant_p(value) && end == BLOCK_SIZE)
		block_xor_each(x, (vector)(u64x2){ 0, __builtin_bswap64(value) });
	else
		block_xor_each(x, vector_look_up((vector)(u64x2){ value }, backwards));
}

HOT_INLINE void block_xor_len(block *x, const struct source *source, unsigned factor)
{
	vector lens[LANES];

	FOR_LANES(lane)
		lens[lane] = (vector)(u32x4){ (uint32_t)lane_len(source, lane) };
	FOR_REGS(i)
		x->v[i] ^= reg_reverse((reg)((reg64)reg_join(&lens[i * REG_LANES]) << __builtin_ctz(factor)));
}

HOT_INLINE void block_and_last(block *x, uint8_t mask)
{
	FOR_REGS(i)
		x->v[i] &= reg_repeat(~(vector)(u32x4){ 0, 0, 0, (uint32_t)(uint8_t)~mask << 24 });
}

#define HALF_FROM(n) (n) + 7, (n) + 6, (n) + 5, (n) + 4, (n) + 3, (n) + 2, (n) + 1, (n)
#define SEVEN_GAPS NO_BYTE, NO_BYTE, NO_BYTE, NO_BYTE, NO_BYTE, NO_BYTE, NO_BYTE

HOT_INLINE void block_stretch(block *offset, const block *top, const block *nonce)
{
	const vector halves = { HALF_FROM(0), HALF_FROM(8) }, swapped = { HALF_FROM(8), HALF_FROM(0) };
	const vector one_byte_on = { NO_BYTE, SEVEN_GAPS, HALF_FROM(1) }, last = { 15, SEVEN_GAPS, 15, SEVEN_GAPS };

	FOR_REGS(i) {
		reg64 first = (reg64)reg_look_up(top->v[i], halves);
		reg64 next = (reg64)(reg_look_up(top->v[i], swapped) ^ reg_look_up(top->v[i], one_byte_on));
		reg64 bottom = (reg64)reg_look_up(nonce->v[i], last) & 63;

		offset->v[i] = reg_look_up((reg)reg_funnel_shift(first, next, bottom), halves);
	}
}

HOT_INLINE void counter_start(struct counter *counter, const block *first)
{
	const vector low_half_up = { NO_BYTE, SEVEN_GAPS, HALF_FROM(8) };

	FOR_REGS(i) {
		reg64 room = (reg64)reg_look_up(~first->v[i], low_half_up);

		counter->value.v[i] = reg_reverse(first->v[i]);
		/* 2^63 steps are never taken, so 2^62 serves as well. */
		counter->to_carry.v[i] = (reg)((room | room >> 63 << 62) << 1 >> 1);
	}
}

HOT_INLINE void counter_next(block *x, struct counter *counter)
{
	FOR_REGS(i) {
		reg64 value = (reg64)counter->value.v[i], to_carry = (reg64)counter->to_carry.v[i];

		x->v[i] = reg_reverse((reg)(value + (to_carry >> 63)));
		counter->value.v[i] = (reg)(value + (reg64)reg_repeat((vector)(u64x2){ 1, 0 }));
		counter->to_carry.v[i] = (reg)(to_carry - (reg64)reg_repeat((vector)(u64x2){ 0, 1 }));
	}
}

HOT_INLINE void counter_next32(block *x, struct counter *counter)
{
	FOR_REGS(i) {
		x->v[i] = reg_reverse(counter->value.v[i]);
		counter->value.v[i] = (reg)((reg32)counter->value.v[i] + (reg32)reg_repeat((vector)(u32x4){ 1 }));
	}
}

#endif
