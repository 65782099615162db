/* seal, open and verify. The message is held whole, so that nothing is written before its tag is checked. */
#include <sodium.h>
#include <stdlib.h>

#include "wsncrypto/commands.h"
#include "wsncrypto/keyed.h"
#include "wsncrypto/message.h"

#define MIN_DRAWN_NONCE_LEN 12

enum action { SEAL, OPEN, VERIFY };

struct request {
	enum action action;
	struct wsn_buffer ad;
};

static int seal(struct keyed *job, struct wsn_aead_op *op)
{
	const struct wsn_info *info = job->alg.info;
	struct wsn_bytes drawn = { job->nonce.data, job->has_nonce ? 0 : info->nonce.usual };

	if (!job->has_nonce) {
		randombytes_buf(job->nonce.data, drawn.len);
		op->nonce = drawn;
	}

	wsn_status status = wsn_aead_seal(op);

	if (status == WSN_E_ARGUMENT) {
		report_error("a message of %zu bytes is too long for %s with a nonce of %zu", op->in.len, info->name,
			     op->nonce.len);
		return EXIT_TROUBLE;
	}
	return succeeded(status, &job->alg) && message_write(drawn, bytes_of(op->out), job->hex) ? EXIT_SUCCESS
												 : EXIT_TROUBLE;
}

static int check(const struct keyed *job, struct wsn_aead_op *op, enum action action)
{
	size_t nonce_len = job->has_nonce ? 0 : job->alg.info->nonce.usual;

	if (op->in.len < nonce_len + job->tag_len) {
		report_error("the input is %zu bytes, too short for its %s of %zu", op->in.len,
			     nonce_len ? "nonce and tag" : "tag", nonce_len + (size_t)job->tag_len);
		return EXIT_REJECTED;
	}
	if (nonce_len) {
		op->nonce = (struct wsn_bytes){ op->in.data, nonce_len };
		op->out = (struct wsn_buffer){ op->out.data + nonce_len, op->in.len - nonce_len, 0 };
		op->in = (struct wsn_bytes){ op->out.data, op->out.cap };
	}
	if ((action == OPEN ? wsn_aead_open(op) : wsn_aead_verify(op)) != WSN_OK) {
		report_error("authentication failed: the message was altered, or sealed with another key, nonce, "
			     "--alg, --ad, --tag-len or --hex");
		return EXIT_REJECTED;
	}
	report_verbose("the tag verifies");
	return action == VERIFY || message_write(bytes_of(op->out), (struct wsn_bytes){ 0 }, job->hex) ? EXIT_SUCCESS
												       : EXIT_TROUBLE;
}

static int run(struct keyed *job, void *user)
{
	const struct request *request = user;
	const struct wsn_info *info = job->alg.info;
	struct wsn_aead_key *key;
	struct wsn_buffer message;
	int status = EXIT_TROUBLE;

	if (!job->has_nonce && info->nonce.usual < MIN_DRAWN_NONCE_LEN) {
		report_error(
			"%s needs --nonce: its nonce of %zu bytes is too short to draw at random, so use a counter",
			info->name, info->nonce.usual);
		return EXIT_TROUBLE;
	}
	if (!succeeded(wsn_aead_key_init(&key, job->secret->prepared, WSN_KEY_MEM, job->alg.aead,
					 secret_bytes(job->secret), (size_t)job->tag_len),
		       &job->alg))
		return EXIT_TROUBLE;
	if (message_read(&message, job->hex, request->action == SEAL ? (size_t)job->tag_len : 0)) {
		struct wsn_aead_op op = { key, bytes_of(job->nonce), bytes_of(request->ad), bytes_of(message),
					  message };

		status = request->action == SEAL ? seal(job, &op) : check(job, &op, request->action);
	}
	free(message.data);
	return status;
}

static int aead_main(int argc, char **argv, enum action action, const char *about)
{
	static uint8_t ad[MAX_HEX_OPTION_LEN];
	struct request request = { action, { ad, sizeof(ad), 0 } };
	const struct option_row rows[] = {
		{ "ad", "HEX", "Associated data: authenticated, but neither encrypted nor written",
		  .hex = &request.ad },
		{ 0 },
	};

	return keyed_run(argc, argv, FAMILY_AEAD, &(struct usage){ "< FILE", .about = about }, rows, run, &request);
}

int seal_main(int argc, char **argv)
{
	return aead_main(
		argc, argv, SEAL,
		"Encrypts standard input, and writes the ciphertext and then the tag.\n"
		"Without --nonce, it draws one and writes that first. Never give the same nonce twice for one key.");
}

int open_main(int argc, char **argv)
{
	return aead_main(argc, argv, OPEN,
			 "Checks what `seal` wrote, on standard input, and writes the message only if it is intact.\n"
			 "Without --nonce, the input starts with the nonce.");
}

int verify_main(int argc, char **argv)
{
	return aead_main(
		argc, argv, VERIFY,
		"Checks what `seal` wrote, on standard input. Writes nothing; the status is 0 if it is intact.\n"
		"Without --nonce, the input starts with the nonce.");
}
