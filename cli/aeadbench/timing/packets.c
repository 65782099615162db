#include "timing/packets.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "timing/impl.h"

#define RING_MAX 128
#define RING_BYTES 16384 /* with their descriptions, within the Edison's 24 KiB first-level cache */
#define CACHE_LINE 64

static size_t round_up(size_t len, size_t unit)
{
	return (len + unit - 1) / unit * unit;
}

void packets_new(struct packets *packets, const struct job *job, size_t wanted)
{
	static const uint8_t seed[randombytes_SEEDBYTES];
	size_t nonce_room = round_up(job->nonce_len, 16), text_room = round_up(job->size + WSN_MAX_TAG_LEN, 16);
	size_t key_room = round_up(job->key_len, 16), head = round_up(key_room + job->ad_len, CACHE_LINE);
	size_t stride = nonce_room + 2 * text_room, count = RING_BYTES / stride + 2;

	count = count < RING_MAX ? count : RING_MAX;
	count = round_up(count < wanted ? count : wanted, job->batch);

	size_t total = round_up(head + count * stride, CACHE_LINE);
	uint8_t *memory = must_have(aligned_alloc(CACHE_LINE, total));

	randombytes_buf_deterministic(memory, total, seed);
	*packets =
		(struct packets){ must_have(calloc(count, sizeof(struct packet))), count, memory, memory + key_room };
	for (size_t i = 0; i < count; i++) {
		uint8_t *nonce = memory + head + i * stride;

		packets->at[i] = (struct packet){ nonce, nonce + nonce_room, nonce + nonce_room + text_room };
	}
}

bool packets_prepare(struct packets *packets, const struct job *job, size_t wanted)
{
	struct job sender = *job;

	packets_new(packets, job, wanted);
	if (!job_receives(job))
		return true;
	sender.impl = &impl_wsncrypto;
	sender.op = OP_FORWARD;
	sender.batch = 1;
	if (packets_run(packets, &sender) != OUTCOME_DONE)
		return false;

	size_t len = job_out_len(&sender);

	for (size_t i = 0; i < packets->count; i++)
		memcpy(packets->at[i].in + job_in_len(job) - len, packets->at[i].out, len);
	return true;
}

/* The first word counts laps. The random rest tells the packets apart. */
void packets_renew_nonces(const struct packets *packets, const struct job *job)
{
	if (job->op != OP_FORWARD || !job->nonce_len)
		return;
	for (const struct packet *packet = packets->at, *end = packet + packets->count; packet < end; packet++) {
		uint32_t word;

		memcpy(&word, packet->nonce, sizeof(word));
		word++;
		memcpy(packet->nonce, &word, sizeof(word));
	}
}

void packets_free(struct packets *packets)
{
	free(packets->key);
	free(packets->at);
}

enum outcome packets_run(const struct packets *packets, const struct job *job)
{
	const struct impl *impl = job->impl;
	void *state = impl->start(job, packets);

	if (!state)
		return OUTCOME_UNSUPPORTED;
	bool ok = (job->op != OP_FINAL || impl->arm(state, packets->count)) && impl->lap(state, packets->count);

	impl->stop(state);
	return ok ? OUTCOME_DONE : OUTCOME_REFUSED;
}
