/* Makes the entry points of the MAC named MODE from three steps over a struct chain:
 * MODE_begin(chain, job) takes the nonce, MODE_more(chain, job) whole blocks that are not the message's last, and
 * MODE_end(tag, chain, job) all that is left, which is empty only if the message is. */

#include "mode/mac_stream.inc"

HOT_INLINE void JOIN(MODE, run)(const struct wsn_mac_op *const ops[LANES])
{
	struct chain chain;
	struct job job;
	block tag;

	FOR_LANES(lane)
		job_add(&job, lane, ops[lane]->key, ops[lane]->nonce, ops[lane]->in, ops[lane]->out.data);
	job.tag_len = ops[0]->out.len;
	chain.absorbed = 0;
	JOIN(MODE, begin)(&chain, &job);
	JOIN(MODE, end)(&tag, &chain, &job);
	store_mac(&job, &tag);
	block_wipe(chain.blocks, ARRAY_LEN(chain.blocks));
}

#if LANES == 1

static wsn_status JOIN(MODE, compute)(const struct wsn_mac_op *op)
{
	JOIN(MODE, run)(&op);
	return WSN_OK;
}

static void JOIN(MODE, init)(void *state, struct wsn_bytes nonce)
{
	struct mac_stream *stream = state;
	struct job job;

	stream->held_len = 0;
	stream->chain.absorbed = 0;
	stream_job(&job, stream, nonce, NULL, 0);
	JOIN(MODE, begin)(&stream->chain, &job);
}

static void JOIN(MODE, absorb)(struct mac_stream *stream, const uint8_t *in, size_t len)
{
	struct job job;

	stream_job(&job, stream, (struct wsn_bytes){ NULL, 0 }, in, len);
	JOIN(MODE, more)(&stream->chain, &job);
	stream->chain.absorbed += len;
}

static void JOIN(MODE, update)(void *state, const uint8_t *in, size_t len)
{
	stream_update(state, in, len, JOIN(MODE, absorb));
}

static void JOIN(MODE, final)(void *state, uint8_t *out)
{
	struct mac_stream *stream = state;
	struct job job;
	block tag;

	stream_job(&job, stream, (struct wsn_bytes){ NULL, 0 }, stream->held, stream->held_len);
	job.out[0] = out;
	JOIN(MODE, end)(&tag, &stream->chain, &job);
	store_mac(&job, &tag);
}

#else

static unsigned JOIN(MODE, group)(void *const packets[], size_t tag_len)
{
	const struct wsn_mac_op *ops[LANES];

	FOR_LANES(lane) {
		struct wsn_mac_op *op = packets[lane];

		op->out.len = tag_len;
		ops[lane] = op;
	}
	JOIN(MODE, run)(ops);
	return 0;
}

const struct lockstep LOCKSTEP_OF(ENGINE, MODE) = {
	LOCKSTEP_BASE(MODE, 160),
	.run = { JOIN(MODE, group) },
};

#endif

#undef MODE
