/* Moving 0 to 16 bytes between memory and a vector without touching a byte beside them. Little-endian only. */
#ifndef ENGINE_SIMD_PARTIAL_H
#define ENGINE_SIMD_PARTIAL_H

#include "base/bytes.h"
#include "base/vector.h"

/* Sixteen bytes from a sliding place in one of these make a mask or an index. */
static const struct {
	uint8_t places[48], ones[32], padding[32];
} windows __attribute__((aligned(64))) = {
	.places = { SIXTEEN(NO_BYTE), ASCENDING, SIXTEEN(NO_BYTE) },
	.ones = { SIXTEEN(0xff) },
	.padding = { [16] = 0x80 },
};

/* Indices that move bytes to higher places, or to lower ones. */
HOT_INLINE vector to_right(size_t places)
{
	return vector_load(windows.places + 16 - places);
}

HOT_INLINE vector to_left(size_t places)
{
	return vector_load(windows.places + 16 + places);
}

HOT_INLINE vector first_bytes_mask(size_t len)
{
	return vector_load(windows.ones + 16 - len);
}

HOT_INLINE vector padding_after(size_t len)
{
	return vector_load(windows.padding + 16 - len);
}

#ifdef __AVX512BW__
#define HAS_BYTE_MASKS 1

HOT_INLINE vector vector_load_first(const uint8_t *from, size_t len)
{
	return (vector)_mm_maskz_loadu_epi8((__mmask16)_bzhi_u32(~0U, (unsigned)len), from);
}

HOT_INLINE void vector_store_first(uint8_t *to, size_t len, vector x)
{
	_mm_mask_storeu_epi8(to, (__mmask16)_bzhi_u32(~0U, (unsigned)len), (__m128i)x);
}

HOT_INLINE vector vector_load_rest(const uint8_t *data, size_t offset, size_t end)
{
	return vector_load_first(data + offset, end - offset);
}

HOT_INLINE void vector_store_rest(uint8_t *data, size_t offset, size_t end, vector x)
{
	vector_store_first(data + offset, end - offset, x);
}

#else
#define HAS_BYTE_MASKS 0

/* Through the vector unit, since a 32-bit CPU has no integer register for it. */
HOT_INLINE vector vector_load_half(const uint8_t *from)
{
#ifdef __SSSE3__
	return (vector)_mm_loadl_epi64((const void *)from);
#else
	return vcombine_u8(vld1_u8(from), vdup_n_u8(0));
#endif
}

HOT_INLINE void vector_store_half(uint8_t *to, vector x)
{
#ifdef __SSSE3__
	_mm_storel_epi64((void *)to, (__m128i)x);
#else
	vst1_u8(to, vget_low_u8(x));
#endif
}

/* Two pieces that overlap in the middle cover any length with one branch. */
HOT_INLINE vector vector_load_first(const uint8_t *from, size_t len)
{
	u32x4 few = { 0 };

	if (__builtin_constant_p(len) && (len == 8 || len == 12)) {
		few = (u32x4)vector_load_half(from);
		if (len == 12)
			few[2] = load32_le(from + 8);
		return (vector)few;
	}
	if (LIKELY(len >= 8))
		return vector_load_half(from) | vector_look_up(vector_load_half(from + len - 8), to_right(len - 8));
	if (len >= 4)
		return (vector)(u32x4){ load32_le(from) } |
		       vector_look_up((vector)(u32x4){ load32_le(from + len - 4) }, to_right(len - 4));
	if (len)
		few[0] = from[0] | (uint32_t)from[len / 2] << 8 * (len / 2) | (uint32_t)from[len - 1] << 8 * (len - 1);
	return (vector)few;
}

HOT_INLINE void vector_store_first(uint8_t *to, size_t len, vector x)
{
	if (__builtin_constant_p(len) && len == 8) {
		vector_store_half(to, x);
	} else if (LIKELY(len >= 8)) {
		vector_store_half(to, x);
		vector_store_half(to + len - 8, vector_look_up(x, to_left(len - 8)));
	} else if (len >= 4) {
		store32_le(to, ((u32x4)x)[0]);
		store32_le(to + len - 4, ((u32x4)vector_look_up(x, to_left(len - 4)))[0]);
	} else if (len) {
		uint32_t few = ((u32x4)x)[0];

		to[0] = (uint8_t)few;
		to[len / 2] = (uint8_t)(few >> 8 * (len / 2));
		to[len - 1] = (uint8_t)(few >> 8 * (len - 1));
	}
}

/* data[offset..end), 1 to 16 bytes. All of data[0..end) may be read. */
HOT_INLINE vector vector_load_rest(const uint8_t *data, size_t offset, size_t end)
{
	if (end >= 16)
		return vector_look_up(vector_load(data + end - 16), to_left(16 - (end - offset)));
	return vector_load_first(data + offset, end - offset);
}

/* offset is a multiple of 16. The store runs back over the block before, which is then put back. */
HOT_INLINE void vector_store_rest(uint8_t *data, size_t offset, size_t end, vector x)
{
	if (offset) {
		vector before = vector_load(data + offset - 16);

		vector_store(data + end - 16, vector_look_up(x, to_right(16 - (end - offset))));
		vector_store(data + offset - 16, before);
	} else {
		vector_store_first(data, end, x);
	}
}

#endif
#endif
