/* Makes the entry points of the AEAD named MODE from MODE_tag(tag, job, direction), which also writes the text.
 * The mode may define MODE_SPLITS_WHOLE_BLOCKS, for struct lockstep, and MODE_IS_SHORT(nonce_len, ad_len, text_len),
 * to have a second copy compiled for the packets that pass. */

#include "mode/job.inc"

#define DEFINE_ENTRY(result, name, ops_type, first_op, direction)                              \
	MODE_GENERAL result JOIN(JOIN(MODE, name), general)(ops_type ops, size_t tag_len)      \
	{                                                                                      \
		return JOIN(MODE, run)(ops, tag_len, direction, false);                        \
	}                                                                                      \
	static result JOIN(MODE, name)(ops_type ops, size_t tag_len)                           \
	{                                                                                      \
		if (LIKELY(JOIN(MODE, is_short)(first_op, (direction) == SEAL ? 0 : tag_len))) \
			return JOIN(MODE, run)(ops, tag_len, direction, true);                 \
		return JOIN(JOIN(MODE, name), general)(ops, tag_len);                          \
	}

#ifndef MODE_IS_SHORT
#define MODE_IS_SHORT(nonce_len, ad_len, text_len) false
#define MODE_GENERAL HOT_INLINE
#else
#define MODE_GENERAL static NOINLINE
#endif

HOT_INLINE bool JOIN(MODE, is_short)(const struct wsn_aead_op *op, size_t tag_len)
{
	(void)op;
	(void)tag_len;
	return MODE_IS_SHORT(op->nonce.len, op->ad.len, op->in.len - tag_len);
}

HOT_INLINE unsigned JOIN(MODE, tag_all)(void *const ops[LANES], size_t tag_len, enum direction direction, bool is_short)
{
	struct job job;
	block tag;

	FOR_LANES(lane)
		job_add_aead(&job, lane, ops[lane], tag_len, direction);
	job.is_short = is_short;
	JOIN(MODE, tag)(&tag, &job, direction);
	return conclude(&job, &tag, direction);
}

#if LANES == 1

HOT_INLINE wsn_status JOIN(MODE, run)(void *op, size_t tag_len, enum direction direction, bool is_short)
{
	if (UNLIKELY(JOIN(MODE, tag_all)(&op, tag_len, direction, is_short)))
		return direction == OPEN ? refuse(op) : WSN_E_AUTH;
	return WSN_OK;
}

DEFINE_ENTRY(wsn_status, seal, struct wsn_aead_op *, ops, SEAL)
DEFINE_ENTRY(wsn_status, open, struct wsn_aead_op *, ops, OPEN)

static wsn_status JOIN(MODE, verify)(const struct wsn_aead_op *op, size_t tag_len)
{
	return JOIN(MODE, run)((void *)op, tag_len, VERIFY, false);
}

#else

HOT_INLINE unsigned JOIN(MODE, run)(void *const ops[], size_t tag_len, enum direction direction, bool is_short)
{
	unsigned forged = JOIN(MODE, tag_all)(ops, tag_len, direction, is_short);

	return UNLIKELY(forged) ? refuse_lanes(ops, forged) : 0;
}

DEFINE_ENTRY(unsigned, seal_group, void *const *, ops[0], SEAL)
DEFINE_ENTRY(unsigned, open_group, void *const *, ops[0], OPEN)

const struct lockstep LOCKSTEP_OF(ENGINE, MODE) = {
	LOCKSTEP_BASE(MODE, 352),
#ifdef MODE_SPLITS_WHOLE_BLOCKS
	.splits_whole_blocks = true,
#endif
	.run = { JOIN(MODE, seal_group), JOIN(MODE, open_group) },
};

#endif

#undef MODE
#undef MODE_GENERAL
#undef MODE_IS_SHORT
#undef MODE_SPLITS_WHOLE_BLOCKS
