/* The compact encoding of what the store keeps: LEB128 numbers, and byte strings that follow their length. */
#ifndef BRIDGE_STORE_PACK_H
#define BRIDGE_STORE_PACK_H

#include <string.h>
#include <wsncrypto/base.h>

#define PACK_MAX_NUMBER_LEN 10

/* A heap buffer that grows as needed and keeps its size when emptied. Zero it to start; free data to end. */
void pack_grow(struct wsn_buffer *out, size_t more);

static inline uint8_t *pack_room(struct wsn_buffer *out, size_t more)
{
	if (!out->data || more > out->cap - out->len)
		pack_grow(out, more);
	return out->data + out->len;
}

static inline void pack_raw(struct wsn_buffer *out, const void *data, size_t len)
{
	if (len)
		memcpy(pack_room(out, len), data, len);
	out->len += len;
}

static inline void pack_number(struct wsn_buffer *out, uint64_t number)
{
	uint8_t *at = pack_room(out, PACK_MAX_NUMBER_LEN);

	for (; number >= 0x80; number >>= 7)
		*at++ = (uint8_t)(number | 0x80);
	*at++ = (uint8_t)number;
	out->len = (size_t)(at - out->data);
}

static inline void pack_bytes(struct wsn_buffer *out, struct wsn_bytes bytes)
{
	pack_number(out, bytes.len);
	pack_raw(out, bytes.data, bytes.len);
}

static inline struct wsn_bytes packed(const struct wsn_buffer *buffer)
{
	return (struct wsn_bytes){ buffer->data, buffer->len };
}

/* These two consume what they return. Past the end of the input they give 0, and fewer bytes. */
static inline uint64_t unpack_number(struct wsn_bytes *in)
{
	uint64_t number = 0;

	for (unsigned shift = 0; in->len && shift < 64; shift += 7) {
		uint8_t byte = *in->data++;

		in->len--;
		number |= (uint64_t)(byte & 0x7f) << shift;
		if (byte < 0x80)
			break;
	}
	return number;
}

static inline struct wsn_bytes unpack_bytes(struct wsn_bytes *in)
{
	uint64_t len = unpack_number(in);
	struct wsn_bytes bytes = { in->data, len < in->len ? (size_t)len : in->len };

	if (bytes.len) {
		in->data += bytes.len;
		in->len -= bytes.len;
	}
	return bytes;
}

#endif
