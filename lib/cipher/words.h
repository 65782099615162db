/* The 32-, 48- and 64-bit words of SIMON and SPECK, in lanes as in lanes.h. Their templates are included once for each
 * WORD_BITS, and reach these through WORD(). */
#ifndef CIPHER_WORDS_H
#define CIPHER_WORDS_H

#include "cipher/lanes.h"

#define WORD_PASTE(before, bits, after) before##bits##_##after
#define WORD_NAME(before, bits, after) WORD_PASTE(before, bits, after)
#define WORD(name) WORD_NAME(word, WORD_BITS, name)
#define WORD_LEN (WORD_BITS / 8)
#define WORD_MAX_KEY_WORDS (WORD_BITS == 32 ? 4 : WORD_BITS == 48 ? 3 : 2)
#define WORD_PASS_BLOCKS (WORD_WAYS * WORD_LANES)

/* key_at reads round keys in aligned fours. */
#define WORD_KEYS_ROOM(count) (((count) + 3) / 4 * 4)

#define WORD48_MASK 0xffffffffffffU

typedef uint32_t word32_plain;
typedef uint64_t word48_plain;
typedef uint64_t word64_plain;
typedef lanes word32_lanes;

#ifdef WSN_CIPHER_SIMD
/* A round is one chain of dependent instructions, so a pass interleaves two. */
#define WORD_WAYS 2

typedef u64x2 word48_lanes;
typedef u64x2 word64_lanes;

/* A round key in every lane. With a constant index this is one shuffle from memory. */
HOT_INLINE lanes word32_key_at(const uint32_t *keys, size_t index)
{
	lanes four;

	__builtin_memcpy(&four, __builtin_assume_aligned(keys + index / 4 * 4, sizeof(four)), sizeof(four));
	return index % 4 == 0	? VECTOR_PICK(four, four, 0, 0, 0, 0)
	       : index % 4 == 1 ? VECTOR_PICK(four, four, 1, 1, 1, 1)
	       : index % 4 == 2 ? VECTOR_PICK(four, four, 2, 2, 2, 2)
				: VECTOR_PICK(four, four, 3, 3, 3, 3);
}

HOT_INLINE u64x2 word64_all(uint64_t word)
{
	return (u64x2){ word, word };
}

HOT_INLINE uint64_t word64_first(u64x2 x)
{
	return x[0];
}

HOT_INLINE u64x2 word64_rotl(u64x2 x, unsigned count)
{
	if (count % 8 == 0)
		return (u64x2)vector_rotl_bytes((vector)x, 8, 8, (uint8_t)(count / 8));
	return x << count | x >> (64 - count);
}

HOT_INLINE u64x2 word48_rotl(u64x2 x, unsigned count)
{
	if (count % 8 == 0)
		return (u64x2)vector_rotl_bytes((vector)x, 8, 6, (uint8_t)(count / 8));
	return (x << count | x >> (48 - count)) & WORD48_MASK;
}

/* Eight bytes from each of two blocks. */
HOT_INLINE u64x2 word64_gather(const uint8_t *from, size_t block_len)
{
	return (u64x2){ load64_le(from), load64_le(from + block_len) };
}

HOT_INLINE void word64_scatter(uint8_t *to, size_t block_len, u64x2 x)
{
	store64_le(to, x[0]);
	store64_le(to + block_len, x[1]);
}
#else
#define WORD_WAYS 1

typedef uint64_t word48_lanes;
typedef uint64_t word64_lanes;

#define word32_key_at(keys, index) ((keys)[index])
#define word64_all(word) ((uint64_t)(word))
#define word64_first(x) (x)
#define word64_rotl rotl64
#define word64_gather(from, block_len) load64_le(from)
#define word64_scatter(to, block_len, x) store64_le(to, x)

HOT_INLINE uint64_t word48_rotl(uint64_t x, unsigned count)
{
	return (x << count | x >> (48 - count)) & WORD48_MASK;
}
#endif

#define WORD_LANES ((size_t)(WORD_BITS == 32 ? LANES : (LANES + 1) / 2))
/* The bytes that one load reads. */
#define WORD_LANES_LEN (2 * WORD_LEN * WORD_LANES)
#define FOR_WAYS(i) \
	UNROLL(2)   \
	for (size_t i = 0; i < WORD_WAYS; i++) /* NOLINT(bugprone-macro-parentheses): a name */

/* trim drops whatever an addition or a complement left above the word. load and store take blocks: y, then x. */
#define word32_all lanes_all
#define word32_first lanes_first
#define word32_rotl lanes_rotl
#define word32_trim(x) (x)
#define word32_read load32_le
#define word32_load(y, x, blocks) lanes_load(y, x, blocks, LITTLE_ENDIAN_WORDS)
#define word32_store(blocks, y, x) lanes_store(blocks, y, x, LITTLE_ENDIAN_WORDS)

#define word48_key_at word64_key_at
#define word48_all word64_all
#define word48_first word64_first
#define word48_trim(x) ((x)&WORD48_MASK)

HOT_INLINE uint64_t word48_read(const uint8_t *from)
{
	return (uint64_t)load16_le(from + 4) << 32 | load32_le(from);
}

HOT_INLINE void word48_load(word48_lanes *y, word48_lanes *x, const uint8_t *blocks)
{
	*y = word64_gather(blocks, 12) & WORD48_MASK;
	*x = word64_gather(blocks + 4, 12) >> 16;
}

HOT_INLINE void word48_store(uint8_t *blocks, word48_lanes y, word48_lanes x)
{
	word64_scatter(blocks, 12, y);
	word64_scatter(blocks + 4, 12, x << 16 | y >> 32);
}

#define word64_key_at(keys, index) word64_all((keys)[index])
#define word64_trim(x) (x)
#define word64_read load64_le

HOT_INLINE void word64_load(word64_lanes *y, word64_lanes *x, const uint8_t *blocks)
{
	*y = word64_gather(blocks, 16);
	*x = word64_gather(blocks + 8, 16);
}

HOT_INLINE void word64_store(uint8_t *blocks, word64_lanes y, word64_lanes x)
{
	word64_scatter(blocks, 16, y);
	word64_scatter(blocks + 8, 16, x);
}

#endif
