/* What Ascon and Ketje share. Both make one pass over a packet, in which ciphertext replaces the start of the state. */
#ifndef AEAD_DUPLEX_H
#define AEAD_DUPLEX_H

#include "base/algorithm.h"
#include "base/secret.h"

#define DUPLEX_MAX_TAG_LEN 16

/* Encrypts or decrypts bytes with the state's, which become the ciphertext. out may be NULL. */
HOT_INLINE void duplex_crypt(uint8_t *state, uint8_t *out, const uint8_t *in, size_t len, bool seals)
{
	for (size_t i = 0; i < len; i++) {
		uint8_t given = in[i], crypted = given ^ state[i];

		state[i] = seals ? crypted : given;
		if (out)
			out[i] = crypted;
	}
}

/* Writes or checks the tag that the pass came to, and wipes it. VERIFY has no out. */
static inline wsn_status duplex_conclude(struct wsn_buffer *out, const struct wsn_aead_op *op,
					 uint8_t tag[DUPLEX_MAX_TAG_LEN], size_t tag_len, enum direction direction)
{
	size_t text_len = aead_text_len(op, tag_len, direction);
	wsn_status status = WSN_OK;

	if (direction == SEAL) {
		memcpy(out->data + text_len, tag, tag_len);
		out->len = text_len + tag_len;
	} else if (!tags_equal(tag, op->in.data + text_len, tag_len)) {
		status = WSN_E_AUTH;
		if (direction == OPEN)
			wipe(out->data, text_len);
	} else if (direction == OPEN) {
		out->len = text_len;
	}
	wipe(tag, DUPLEX_MAX_TAG_LEN);
	return status;
}

/* Defines name_seal, name_open and name_verify as calls of pass(out, op, tag_len, direction, variant). */
#define DUPLEX_CALLS(name, pass, variant)                                             \
	static wsn_status name##_seal(struct wsn_aead_op *op, size_t tag_len)         \
	{                                                                             \
		return pass(&op->out, op, tag_len, SEAL, variant);                    \
	}                                                                             \
	static wsn_status name##_open(struct wsn_aead_op *op, size_t tag_len)         \
	{                                                                             \
		return pass(&op->out, op, tag_len, OPEN, variant);                    \
	}                                                                             \
	static wsn_status name##_verify(const struct wsn_aead_op *op, size_t tag_len) \
	{                                                                             \
		return pass(NULL, op, tag_len, VERIFY, variant);                      \
	}

#endif
