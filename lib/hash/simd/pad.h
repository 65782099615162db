/* hash/pad.h a row at a time. A load that spans several smaller stores waits until they have all retired, which stops
 * the CPU from overlapping one packet with the next. Include x86.h or neon.h first. */
#ifndef HASH_SIMD_PAD_H
#define HASH_SIMD_PAD_H

#include "hash/block.h"

HOT_INLINE row32 trailer_row(size_t block_len, uint64_t trailer)
{
	uint32_t high = __builtin_bswap32((uint32_t)(trailer >> 32)), low = __builtin_bswap32((uint32_t)trailer);

	return block_len % ROW_LEN ? (row32){ high, low, 0, 0 } : (row32){ 0, 0, high, low };
}

#if defined __AVX512BW__ && defined __x86_64__

HOT_INLINE void pad_block(uint8_t *block, size_t block_len, const uint8_t *in, size_t len, uint8_t marker,
			  uint64_t trailer)
{
	const __m512i markers = _mm512_set1_epi8((char)marker);

	UNROLL(3)
	for (size_t at = 0; at < block_len; at += sizeof(__m512i)) {
		size_t left = len - min_size(len, at);
		uint64_t given = _bzhi_u64(UINT64_MAX, (unsigned)left);
		__m512i part = _mm512_maskz_mov_epi8(len < at ? 0 : given + 1, markers);

		part = _mm512_mask_loadu_epi8(part, given, at && left ? in + at : in);
		if (block_len - at < sizeof(part))
			row_store(block + at, (row32)_mm512_castsi512_si128(part) | trailer_row(block_len, trailer));
		else if (block_len - at == sizeof(part))
			_mm512_storeu_si512(block + at, part | _mm512_maskz_set1_epi64(
								       0x80, (long long)__builtin_bswap64(trailer)));
		else
			_mm512_storeu_si512(block + at, part);
	}
}

#else

/* The last len % 16 bytes of in, the marker, then zeros. Loads overlap so that none goes outside in. */
HOT_INLINE row32 last_row(const uint8_t *in, size_t len, uint8_t marker)
{
	enum { AT_MARKER = NO_BYTE + 1 };
	static const uint8_t ramp[2 * ROW_LEN + 1] = { ASCENDING, AT_MARKER, SIXTEEN(NO_BYTE) };
	vector indices = vector_load(ramp + ROW_LEN - len % ROW_LEN);
	row32 start = { 0 }, end = { 0 };

	if (len >= ROW_LEN) {
		end = row_load(in + len - ROW_LEN);
	} else if (len >= 8) {
		start = (row32){ load32_le(in), load32_le(in + 4), 0, 0 };
		end = (row32){ 0, 0, load32_le(in + len - 8), load32_le(in + len - 4) };
	} else if (len >= 4) {
		start[0] = load32_le(in);
		end[3] = load32_le(in + len - 4);
	} else if (len) {
		start[0] = in[0] | (uint32_t)in[len / 2] << len / 2 * 8 | (uint32_t)in[len - 1] << (len - 1) * 8;
	}
	return start | (row32)vector_look_up((vector)end, indices) | (row32)((vector)(indices == AT_MARKER) & marker);
}

HOT_INLINE void pad_block(uint8_t *block, size_t block_len, const uint8_t *in, size_t len, uint8_t marker,
			  uint64_t trailer)
{
	size_t last = PADDED_LEN(block_len) - ROW_LEN, whole = len - len % ROW_LEN;

	wipe_short(block, last);
	row_store(block + last, trailer_row(block_len, trailer));
	UNROLL(8)
	for (size_t at = 0; at + ROW_LEN <= block_len; at += ROW_LEN) {
		if (at == whole)
			break;
		row_store(block + at, row_load(in + at));
	}
	if (len < block_len)
		row_store(block + whole, row_load(block + whole) | last_row(in, len, marker));
}

#endif

HOT_INLINE void store_digest_be(uint8_t digest[DIGEST_LEN], const uint32_t words[8])
{
	row_store(digest, row_swap_bytes(row_load(words)));
	row_store(digest + ROW_LEN, row_swap_bytes(row_load(words + 4)));
}

HOT_INLINE void store_digest_le(uint8_t digest[DIGEST_LEN], const uint32_t words[8])
{
	row_store(digest, row_load(words));
	row_store(digest + ROW_LEN, row_load(words + 4));
}

#endif
