/* Lets a cipher be written once, on 32-bit words, and compiled again with four such words in each vector.
 *
 * The cipher supplies a pass: a function that enciphers a fixed number of blocks, LANES times what its layout holds.
 * DEFINE_PASSES makes the descriptor's functions from it. Both builds use the same schedule. */
#ifndef CIPHER_LANES_H
#define CIPHER_LANES_H

#include "base/bytes.h"
#include "base/secret.h"
#include "cipher/ciphers.h"

/* lanes_load reads LANES blocks of 8 bytes, each into two words, and lanes_store writes them back. The hex digits of
 * `order` name the block's bytes, from the top of the first word to the bottom of the second. */
#define BIG_ENDIAN_WORDS 0x01234567UL
#define LITTLE_ENDIAN_WORDS 0x32107654UL

#ifdef WSN_CIPHER_SIMD
#include "cipher/vector.h"

#define LANES 4
typedef u32x4 lanes;

HOT_INLINE lanes lanes_all(uint32_t word)
{
	return (lanes){ word, word, word, word };
}

HOT_INLINE uint32_t lanes_first(lanes x)
{
	return x[0];
}

HOT_INLINE lanes lanes_rotl(lanes x, unsigned count)
{
	if (count % 8 == 0)
		return (lanes)vector_rotl_bytes((vector)x, 4, 4, (uint8_t)(count / 8));
	return x << count | x >> (32 - count);
}

HOT_INLINE lanes lanes_reverse_bytes(lanes x)
{
	return (lanes)vector_look_up((vector)x, VECTOR_BYTE_NUMBERS ^ 3);
}

/* Moves the bytes of two blocks from the wire's order to `order`, or back. */
HOT_INLINE lanes lanes_reorder(lanes pair, uint32_t order, bool back)
{
	uint64_t index = 0;

	if (order == LITTLE_ENDIAN_WORDS)
		return pair;
	UNROLL(8)
	for (unsigned i = 0; i < 8; i++) {
		uint64_t in_words = i ^ 4, on_wire = order >> 4 * i & 7;

		index |= back ? in_words << 8 * on_wire : on_wire << 8 * in_words;
	}
	return (lanes)vector_look_up((vector)pair, (vector)(u64x2){ index, index + 0x0808080808080808 });
}

HOT_INLINE void lanes_load(lanes *first, lanes *second, const uint8_t *blocks, uint32_t order)
{
	lanes a = lanes_reorder((lanes)vector_load(blocks), order, false);
	lanes b = lanes_reorder((lanes)vector_load(blocks + 16), order, false);

	*first = VECTOR_PICK(a, b, 0, 2, 4, 6);
	*second = VECTOR_PICK(a, b, 1, 3, 5, 7);
}

HOT_INLINE void lanes_store(uint8_t *blocks, lanes first, lanes second, uint32_t order)
{
	vector_store(blocks, (vector)lanes_reorder(VECTOR_PICK(first, second, 0, 4, 1, 5), order, true));
	vector_store(blocks + 16, (vector)lanes_reorder(VECTOR_PICK(first, second, 2, 6, 3, 7), order, true));
}

#define LANES_PORTABLE(id, direction) wsni_block_##id.direction
#else
#define LANES 1
typedef uint32_t lanes;

#define lanes_all(word) ((lanes)(word))
#define lanes_first(x) (x)
#define lanes_rotl rotl32
#define lanes_reverse_bytes __builtin_bswap32

HOT_INLINE void lanes_load(lanes *first, lanes *second, const uint8_t *block, uint32_t order)
{
	*first = *second = 0;
	UNROLL(4)
	for (unsigned i = 0; i < 4; i++, order <<= 4) {
		*first = *first << 8 | block[order >> 28];
		*second = *second << 8 | block[order >> 12 & 7];
	}
}

HOT_INLINE void lanes_store(uint8_t *block, lanes first, lanes second, uint32_t order)
{
	UNROLL(4)
	for (unsigned i = 0; i < 4; i++, order >>= 4, first >>= 8, second >>= 8) {
		block[order >> 16 & 7] = (uint8_t)first;
		block[order & 7] = (uint8_t)second;
	}
}

#define LANES_PORTABLE(id, direction) NULL
#endif

/* The bytes that one lanes_load reads. */
#define LANES_LEN (8 * LANES)

struct passes {
	void (*pass)(const void *schedule, uint8_t *blocks);
	void (*portable)(const void *schedule, uint8_t *blocks, size_t count);
	size_t blocks, block_len;
};

/* Blocks left over go through `spare`, unless they would fill just one lane, where plain words are faster. */
HOT_INLINE void passes_run(const struct passes *how, uint8_t *spare, const void *schedule, uint8_t *blocks,
			   size_t count)
{
	size_t len = how->block_len;

	for (; count >= how->blocks; count -= how->blocks, blocks += how->blocks * len)
		how->pass(schedule, blocks);
	if (count == 0)
		return;
	if (LANES > 1 && count <= how->blocks / LANES) {
		how->portable(schedule, blocks, count);
		return;
	}
	memset(spare, 0, how->blocks * len);
	memcpy(spare, blocks, count * len);
	how->pass(schedule, spare);
	memcpy(blocks, spare, count * len);
	wipe(spare, how->blocks * len);
}

#define DEFINE_DIRECTION(function, portable, pass_blocks, block_len)                             \
	static void function(const void *schedule, uint8_t *blocks, size_t count)                \
	{                                                                                        \
		const struct passes how = { function##_pass, portable, pass_blocks, block_len }; \
		uint8_t spare[(pass_blocks) * (block_len)];                                      \
                                                                                                 \
		passes_run(&how, spare, schedule, blocks, count);                                \
	}

/* Defines <prefix>_encrypt and _decrypt from <prefix>_encrypt_pass and _decrypt_pass. id is any row that uses them. */
#define DEFINE_PASSES(prefix, id, pass_blocks, block_len)                                       \
	DEFINE_DIRECTION(prefix##_encrypt, LANES_PORTABLE(id, encrypt), pass_blocks, block_len) \
	DEFINE_DIRECTION(prefix##_decrypt, LANES_PORTABLE(id, decrypt), pass_blocks, block_len)

#endif
