/* The doors of aead.h, for batches. */
#include "registry/aead_door.h"
#include "registry/batch.h"
#include "registry/groups.h"

static wsn_status run_alone(void *op, size_t tag_len, enum direction direction)
{
	return wsni_aead_run(op, tag_len, direction);
}

HOT_INLINE struct likeness aead_likeness(const struct wsn_aead_op *op, size_t tag_len, enum direction direction)
{
	return likeness_of(head_of(op->key), tag_len, aead_text_len(op, tag_len, direction), op->nonce.len, op->ad.len);
}

/* A packet that no open group takes. */
static NOINLINE void add_newcomer(struct groups *groups, struct wsn_aead_op *op, size_t tag_len)
{
	const struct algorithm *alg = op->key ? head_of(op->key)->alg : NULL;

	if (alg && alg->lockstep && aead_surely_takes(op, tag_len, groups->direction))
		wsni_group_open(groups, op, head_of(op->key), aead_likeness(op, tag_len, groups->direction));
	else
		wsni_group_of_one(groups, op, tag_len);
}

HOT_INLINE wsn_status run_batch(struct wsn_aead_op ops[], const uint8_t tag_lens[], wsn_status results[], size_t count,
				enum direction direction)
{
	const uint8_t *next_tag_len = tag_lens;
	struct groups groups;
	struct group *group = groups.slots;

	if (!count)
		return WSN_OK;
	if (!batch_start(ops, results, count))
		return WSN_E_ARGUMENT;
	groups_start(&groups, direction, run_alone, ops, sizeof(*ops), results);
	for (struct wsn_aead_op *op = ops, *end = ops + count; op != end; op++) {
		size_t tag_len = tag_lens ? *next_tag_len++ : 0;

		if (LIKELY(op->key)) {
			struct likeness likeness;

			if (!tag_lens)
				tag_len = head_of(op->key)->tag_len;
			likeness = aead_likeness(op, tag_len, direction);
			if (group_find(&groups, &group, head_of(op->key), &likeness) &&
			    aead_surely_has_buffers(op, tag_len, direction)) {
				group_add(&groups, group, op);
				continue;
			}
		}
		add_newcomer(&groups, op, tag_len);
	}
	wsni_groups_finish(&groups);
	return first_failure(results, count);
}

wsn_status wsn_aead_seal_batch(struct wsn_aead_op ops[], wsn_status results[], size_t count)
{
	return run_batch(ops, NULL, results, count, SEAL);
}

wsn_status wsn_aead_open_batch(struct wsn_aead_op ops[], wsn_status results[], size_t count)
{
	return run_batch(ops, NULL, results, count, OPEN);
}

wsn_status wsni_aead_run_batch(struct wsn_aead_op ops[], const uint8_t tag_lens[], wsn_status results[], size_t count,
			       enum direction direction)
{
	return direction == SEAL ? run_batch(ops, tag_lens, results, count, SEAL)
				 : run_batch(ops, tag_lens, results, count, OPEN);
}
