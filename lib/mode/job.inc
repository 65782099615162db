/* From the caller's packets to a job, and from its tag to a verdict. */
#ifndef MODE_JOB_INC
#define MODE_JOB_INC

#define AEAD_ENTRY(mode) .seal = JOIN(mode, seal), .open = JOIN(mode, open), .verify = JOIN(mode, verify)

/* Lane 0 comes first and sets the lengths that all lanes share. */
HOT_INLINE void source_add(struct source *source, size_t lane, const void *data, size_t len, bool ragged)
{
	source->data[lane] = data;
	if (lane == 0)
		source->len = len;
#if LANES > 1
	source->ragged = ragged;
	if (ragged)
		source->lens[lane] = len;
#else
	(void)ragged;
#endif
}

/* For MACs and plain ciphers, which have no header. */
HOT_INLINE void job_add(struct job *job, size_t lane, const void *key, struct wsn_bytes nonce, struct wsn_bytes text,
			uint8_t *out)
{
	source_add(&job->key, lane, key, 0, false);
	source_add(&job->nonce, lane, nonce.data, nonce.len, false);
	source_add(&job->text, lane, text.data, text.len, true);
	job->out[lane] = out;
	job->is_short = false;
}

/* Verifying only reads op. */
HOT_INLINE void job_add_aead(struct job *job, size_t lane, struct wsn_aead_op *op, size_t tag_len,
			     enum direction direction)
{
	struct wsn_bytes text = { op->in.data, aead_text_len(op, tag_len, direction) };

	job_add(job, lane, op->key, op->nonce, text, op->out.data);
	source_add(&job->ad, lane, op->ad.data, op->ad.len, false);
	job->tag_len = tag_len;
	if (direction != VERIFY)
		op->out.len = text.len + (direction == SEAL ? tag_len : 0);
}

/* Stores the tags, or returns a bit for each lane whose tag is wrong. */
HOT_INLINE unsigned conclude(const struct job *job, block *tag, enum direction direction)
{
	unsigned forged = 0;

	if (direction == SEAL)
		block_store_tag(job, tag);
	else
		forged = block_forged_lanes(job, tag);
	block_wipe(tag, 1);
	DECLASSIFY(forged); /* The sender learns this anyway. */
	return forged;
}

/* Takes back what a forged packet decrypted to. Out of line, so that the fast path needs no stack frame. */
static NOINLINE __attribute__((unused)) wsn_status refuse(struct wsn_aead_op *op)
{
	wipe(op->out.data, op->out.len);
	op->out.len = 0;
	return WSN_E_AUTH;
}

#if LANES > 1
static NOINLINE unsigned refuse_lanes(void *const ops[], unsigned forged)
{
	for (unsigned left = forged; left; left &= left - 1)
		refuse(ops[__builtin_ctz(left)]);
	return forged;
}
#else
/* Enciphers under a key that may still be being prepared. */
static inline void encrypt_under(const void *key, size_t schedule_offset, block blocks[], size_t count)
{
	struct source keys = { .data = { key } };
	struct cipher cipher;

	cipher_start(&cipher, &keys, schedule_offset);
	if (GATHERS && count <= WIDTH + 1)
		encrypt(&cipher, blocks, count);
	else
		for (size_t i = 0; i < count; i++)
			encrypt(&cipher, &blocks[i], 1);
	cipher_end(&cipher);
}

static inline void block_save(uint8_t to[BLOCK_SIZE], const block *from)
{
	uint8_t *out[1] = { to };

	block_store(out, 0, from);
}
#endif

#endif
