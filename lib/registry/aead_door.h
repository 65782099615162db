/* The tests of an AEAD packet, for single calls and batches. */
#ifndef REGISTRY_AEAD_DOOR_H
#define REGISTRY_AEAD_DOOR_H

#include "registry/door.h"

/* The part of the quick test that differs between packets of like lengths. */
HOT_INLINE bool aead_surely_has_buffers(const struct wsn_aead_op *op, size_t tag_len, enum direction direction)
{
	size_t text_len = aead_text_len(op, tag_len, direction);
	size_t out_len = direction == SEAL ? text_len + tag_len : text_len;

	if (!(surely_present(op->nonce.data, op->nonce.len) && surely_present(op->ad.data, op->ad.len) &&
	      surely_present(op->in.data, op->in.len)))
		return false;
	return direction == VERIFY ||
	       (surely_has_room(&op->out, out_len, &op->in) && surely_apart(op->out.data, out_len, &op->ad) &&
		surely_apart(op->out.data, out_len, &op->nonce));
}

/* op->key is not NULL. */
HOT_INLINE bool aead_surely_takes(const struct wsn_aead_op *op, size_t tag_len, enum direction direction)
{
	return HAS_QUICK_TESTS && surely_takes_nonce_len(head_of(op->key), op->nonce.len) &&
	       LIKELY((op->ad.len | aead_text_len(op, tag_len, direction)) <= SHORT_MAX_LEN) &&
	       aead_surely_has_buffers(op, tag_len, direction);
}

HOT_INLINE wsn_status aead_call(struct wsn_aead_op *op, size_t tag_len, enum direction direction)
{
	const struct wsn_aead *alg = aead_of(op->key);

	if (direction == VERIFY)
		return alg->verify(op, tag_len);
	return direction == SEAL ? alg->seal(op, tag_len) : alg->open(op, tag_len);
}

#endif
