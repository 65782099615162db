/* Our library, through its public API. Each loop holds nothing but the call. */
#include <stdlib.h>

#include "timing/impl.h"

struct state {
	const struct job *job;
	const struct packets *packets;
	struct wsn_aead_key *aead_key;
	struct wsn_mac_key *mac_key;
	struct wsn_cipher_key *cipher_key;
	struct slots {
		struct wsn_aead_op *aead;
		struct wsn_mac_op *mac;
		struct wsn_hash_op *hash;
		struct wsn_cipher_op *cipher;
	} ops;
	struct stream {
		struct wsn_mac_state *mac;
		struct wsn_hash_state *hash;
	} * streams;
	uint8_t *stream_mem;
	wsn_status results[MAX_BATCH];
	uint8_t key_mem[WSN_KEY_MEM];
};

/* Runs `call` for each packet i, or for each batch that starts at i, and returns whether all succeeded. */
#define RETURN_EACH(step, call)                            \
	do {                                               \
		wsn_status failed = WSN_OK;                \
		for (size_t i = 0; i < count; i += (step)) \
			failed |= (call);                  \
		return !failed;                            \
	} while (0)

static wsn_status init_key(struct state *s)
{
	const struct job *job = s->job;
	struct wsn_bytes secret = { s->packets->key, job->key_len };

	if (job->alg.aead)
		return wsn_aead_key_init(&s->aead_key, s->key_mem, WSN_KEY_MEM, job->alg.aead, secret, job->tag_len);
	if (job->alg.mac)
		return wsn_mac_key_init(&s->mac_key, s->key_mem, WSN_KEY_MEM, job->alg.mac, secret, job->tag_len);
	if (job->alg.cipher)
		return wsn_cipher_key_init(&s->cipher_key, s->key_mem, WSN_KEY_MEM, job->alg.cipher, secret);
	return WSN_OK;
}

static wsn_status init_stream(struct state *s, size_t slot)
{
	const struct job *job = s->job;
	size_t len = job->alg.info->state_mem;
	uint8_t *mem = s->stream_mem + slot * len;

	if (job->alg.hash)
		return wsn_hash_init(&s->streams[slot].hash, mem, len, job->alg.hash, job->tag_len);
	return wsn_mac_init(&s->streams[slot].mac, mem, len, s->mac_key, s->ops.mac[slot].nonce);
}

static wsn_status update_stream(struct state *s, size_t slot)
{
	if (s->job->alg.hash)
		return wsn_hash_update(s->streams[slot].hash, s->ops.hash[slot].in);
	return wsn_mac_update(s->streams[slot].mac, s->ops.mac[slot].in);
}

static bool aead_lap(struct state *s, size_t count)
{
	struct wsn_aead_op *ops = s->ops.aead;
	size_t batch = s->job->batch;

	switch (s->job->op) {
	case OP_FORWARD:
		if (batch > 1)
			RETURN_EACH(batch, wsn_aead_seal_batch(ops + i, s->results, batch));
		RETURN_EACH(1, wsn_aead_seal(ops + i));
	case OP_BACKWARD:
		if (batch > 1)
			RETURN_EACH(batch, wsn_aead_open_batch(ops + i, s->results, batch));
		RETURN_EACH(1, wsn_aead_open(ops + i));
	case OP_VERIFY:
		RETURN_EACH(1, wsn_aead_verify(ops + i));
	default:
		RETURN_EACH(1, init_key(s));
	}
}

static bool mac_lap(struct state *s, size_t count)
{
	struct wsn_mac_op *ops = s->ops.mac;
	size_t batch = s->job->batch, size = s->job->size, tag_len = s->job->tag_len;

	switch (s->job->op) {
	case OP_FORWARD:
		if (batch > 1)
			RETURN_EACH(batch, wsn_mac_compute_batch(ops + i, s->results, batch));
		RETURN_EACH(1, wsn_mac_compute(ops + i));
	case OP_VERIFY:
		RETURN_EACH(1, wsn_mac_verify(ops + i, (struct wsn_bytes){ ops[i].in.data + size, tag_len }));
	case OP_UPDATE:
		RETURN_EACH(1, wsn_mac_update(s->streams[0].mac, ops[i].in));
	case OP_FINAL:
		RETURN_EACH(1, wsn_mac_final(s->streams[i].mac, &ops[i].out));
	default:
		RETURN_EACH(1, init_key(s) || init_stream(s, 0));
	}
}

static bool hash_lap(struct state *s, size_t count)
{
	struct wsn_hash_op *ops = s->ops.hash;
	size_t batch = s->job->batch;

	switch (s->job->op) {
	case OP_FORWARD:
		if (batch > 1)
			RETURN_EACH(batch, wsn_hash_compute_batch(ops + i, s->results, batch));
		RETURN_EACH(1, wsn_hash_compute(ops + i));
	case OP_UPDATE:
		RETURN_EACH(1, wsn_hash_update(s->streams[0].hash, ops[i].in));
	case OP_FINAL:
		RETURN_EACH(1, wsn_hash_final(s->streams[i].hash, &ops[i].out));
	default:
		RETURN_EACH(1, init_stream(s, 0));
	}
}

static bool cipher_lap(struct state *s, size_t count)
{
	struct wsn_cipher_op *ops = s->ops.cipher;

	switch (s->job->op) {
	case OP_FORWARD:
		RETURN_EACH(1, wsn_cipher_encrypt(ops + i));
	case OP_BACKWARD:
		RETURN_EACH(1, wsn_cipher_decrypt(ops + i));
	default:
		RETURN_EACH(1, init_key(s));
	}
}

static bool lap(void *state, size_t count)
{
	const struct algorithm *alg = &((struct state *)state)->job->alg;

	return (alg->aead ? aead_lap : alg->mac ? mac_lap : alg->hash ? hash_lap : cipher_lap)(state, count);
}

static bool arm(void *state, size_t count)
{
	RETURN_EACH(1, init_stream(state, i) || update_stream(state, i));
}

static void describe_packets(struct state *s)
{
	const struct job *job = s->job;
	size_t count = s->packets->count;

	s->ops = (struct slots){
		must_have(calloc(count, sizeof(*s->ops.aead))),
		must_have(calloc(count, sizeof(*s->ops.mac))),
		must_have(calloc(count, sizeof(*s->ops.hash))),
		must_have(calloc(count, sizeof(*s->ops.cipher))),
	};
	for (size_t i = 0; i < count; i++) {
		const struct packet *packet = &s->packets->at[i];
		struct wsn_bytes nonce = { packet->nonce, job->nonce_len }, ad = { s->packets->ad, job->ad_len };
		struct wsn_bytes in = { packet->in, job->alg.aead ? job_in_len(job) : job->size };
		struct wsn_buffer out = { packet->out, job_out_len(job), 0 };

		s->ops.aead[i] = (struct wsn_aead_op){ s->aead_key, nonce, ad, in, out };
		s->ops.mac[i] = (struct wsn_mac_op){ s->mac_key, nonce, in, out };
		s->ops.hash[i] = (struct wsn_hash_op){ job->alg.hash, in, out, job->tag_len };
		s->ops.cipher[i] = (struct wsn_cipher_op){ s->cipher_key, nonce, in, out };
	}
}

static void stop(void *state)
{
	struct state *s = state;

	free(s->ops.aead);
	free(s->ops.mac);
	free(s->ops.hash);
	free(s->ops.cipher);
	free(s->streams);
	free(s->stream_mem);
	free(s);
}

static void *start(const struct job *job, const struct packets *packets)
{
	bool has_batch = !job->alg.cipher && (job->op == OP_FORWARD || job->op == OP_BACKWARD);

	if (!op_name(job->alg.info, job->op) || (job->batch > 1 && !has_batch))
		return NULL;
	struct state *s = must_have(calloc(1, sizeof(*s)));

	s->job = job;
	s->packets = packets;
	s->streams = must_have(calloc(packets->count, sizeof(*s->streams)));
	s->stream_mem = must_have(calloc(packets->count, WSN_STATE_MEM));
	/* A key or stream that fails here is NULL, so every call that uses it fails too and the lap says so. */
	bool keyed = init_key(s) == WSN_OK;

	describe_packets(s);
	if (keyed && job->op == OP_UPDATE)
		init_stream(s, 0);
	return s;
}

static const char *engine(const struct job *job)
{
	return job->alg.info->engine;
}

const struct impl impl_wsncrypto = { "wsncrypto", engine, start, lap, arm, stop, NULL };
