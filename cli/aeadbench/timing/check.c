#include "timing/check.h"

#include <stdio.h>
#include <string.h>

#include "timing/impl.h"

#define PACKETS_COMPARED 4

static void copy_bytes(uint8_t *to, struct wsn_bytes from)
{
	if (from.len)
		memcpy(to, from.data, from.len);
}

/* A full batch of one record. */
static void packets_from_record(struct packets *packets, const struct job *job, const struct known_answer *record)
{
	packets_new(packets, job, 1);
	copy_bytes(packets->key, record->key);
	copy_bytes(packets->ad, record->ad);
	for (size_t i = 0; i < packets->count; i++) {
		copy_bytes(packets->at[i].nonce, record->nonce);
		copy_bytes(packets->at[i].in, record->message);
		if (job_receives(job))
			copy_bytes(packets->at[i].in + job_in_len(job) - record->out.len, record->out);
	}
}

static enum answers try_record(const struct job *job, const struct known_answer *record)
{
	const uint8_t *expected = job->op == OP_BACKWARD ? record->message.data : record->out.data;
	size_t len = job_out_len(job);
	struct packets packets;

	packets_from_record(&packets, job, record);
	enum outcome outcome = packets_run(&packets, job);
	bool right = outcome == OUTCOME_DONE;

	for (size_t i = 0; right && len && i < packets.count; i++)
		right = memcmp(packets.at[i].out, expected, len) == 0;
	if (right && job_receives(job) && job->tag_len) {
		packets.at[0].in[job_in_len(job) - 1] ^= 1;
		right = packets_run(&packets, job) == OUTCOME_REFUSED;
	}
	packets_free(&packets);
	return outcome == OUTCOME_UNSUPPORTED ? ANSWERS_NONE : right ? ANSWERS_RIGHT : ANSWERS_WRONG;
}

/* Files hold cases, such as BLAKE2s with and without a key, that belong to another algorithm of the same name. */
static bool record_fits(const struct known_answer *record, const struct wsn_info *info)
{
	return strcmp(record->alg, info->name) == 0 && wsn_sizes_allow(&info->key, record->key.len) &&
	       wsn_sizes_allow(&info->nonce, record->nonce.len) && wsn_sizes_allow(&info->tag, record->tag_len);
}

enum answers known_answers(const struct job *job)
{
	static const enum op ops[] = { OP_FORWARD, OP_BACKWARD, OP_VERIFY, OP_FINAL };
	enum answers verdict = ANSWERS_NONE;
	struct job trial = *job;

	for (const struct known_answer *record = known_answer_table; record->alg; record++) {
		if (!record_fits(record, job->alg.info))
			continue;
		trial.size = record->message.len;
		trial.ad_len = record->ad.len;
		trial.key_len = record->key.len;
		trial.nonce_len = record->nonce.len;
		trial.tag_len = record->tag_len;
		for (size_t i = 0; i < COUNT_OF(ops); i++) {
			trial.op = ops[i];
			enum answers answer =
				op_name(job->alg.info, trial.op) ? try_record(&trial, record) : ANSWERS_NONE;

			if (answer == ANSWERS_WRONG)
				return answer;
			if (answer == ANSWERS_RIGHT)
				verdict = answer;
		}
	}
	return verdict;
}

bool job_supported(const struct job *job)
{
	struct packets packets;

	if (job->impl->missing || !op_name(job->alg.info, job->op))
		return false;
	packets_new(&packets, job, 1);
	void *state = job->impl->start(job, &packets);
	bool supported = state;

	if (supported)
		job->impl->stop(state);
	packets_free(&packets);
	return supported;
}

/* Whether the packets' outputs are the other ring's inputs or outputs. */
static bool outputs_match(const struct packets *packets, const struct packets *other, bool inputs, size_t len)
{
	for (size_t i = 0; i < packets->count; i++)
		if (memcmp(packets->at[i].out, inputs ? other->at[i].in : other->at[i].out, len) != 0)
			return false;
	return true;
}

/* Runs the job on its own packets. If it opens or decrypts them, it must give back the messages. */
static bool completes(const struct job *job)
{
	struct packets packets, messages;
	bool ok = packets_prepare(&packets, job, PACKETS_COMPARED) && packets_run(&packets, job) == OUTCOME_DONE;

	packets_new(&messages, job, PACKETS_COMPARED);
	ok = ok && (job->op != OP_BACKWARD || outputs_match(&packets, &messages, true, job->size));
	packets_free(&messages);
	packets_free(&packets);
	return ok;
}

/* A witness that fails the known answers has no say. */
static enum answers ask_witness(const struct job *job, const struct impl *impl)
{
	struct job subject = *job, witness = *job;
	struct packets ours, theirs;

	subject.op = job->op >= OP_INIT && op_name(job->alg.info, OP_FINAL) && job->impl->arm ? OP_FINAL : OP_FORWARD;
	witness.impl = impl;
	witness.op = OP_FORWARD;
	witness.batch = 1;
	if (impl == job->impl || !job_supported(&witness) || known_answers(&witness) == ANSWERS_WRONG)
		return ANSWERS_NONE;
	packets_new(&ours, &subject, PACKETS_COMPARED);
	packets_new(&theirs, &subject, PACKETS_COMPARED);

	enum answers verdict = ANSWERS_NONE;

	if (packets_run(&theirs, &witness) == OUTCOME_DONE) {
		bool same = packets_run(&ours, &subject) == OUTCOME_DONE &&
			    outputs_match(&ours, &theirs, false, job_out_len(&subject));

		verdict = same ? ANSWERS_RIGHT : ANSWERS_WRONG;
	}
	packets_free(&ours);
	packets_free(&theirs);
	return verdict;
}

const char *job_check(const struct job *job)
{
	static const struct impl *const witnesses[] = { &impl_wsncrypto, &impl_openssl, &impl_libsodium,
							&impl_textbook };
	static char disagreement[100];
	enum answers verdict = known_answers(job);

	if (verdict == ANSWERS_WRONG)
		return "gives a wrong answer to a test vector";
	if (!completes(job))
		return "fails on its own packets at these lengths";
	for (size_t i = 0; i < COUNT_OF(witnesses); i++) {
		enum answers opinion = ask_witness(job, witnesses[i]);

		if (opinion == ANSWERS_WRONG) {
			snprintf(disagreement, sizeof(disagreement), "gives an answer that differs from that of %s",
				 witnesses[i]->name);
			return disagreement;
		}
		if (opinion == ANSWERS_RIGHT)
			verdict = opinion;
	}
	return verdict == ANSWERS_RIGHT ? NULL
					: "cannot be checked: it has no test vector, or its cipher fails its own";
}
