#include <stdlib.h>

#include "wsncrypto/commands.h"
#include "wsncrypto/keyed.h"
#include "wsncrypto/message.h"

struct request {
	struct wsn_buffer expected;
	bool check;
	struct wsn_mac_state *state;
	const struct algorithm *alg;
};

static bool absorb(void *user, struct wsn_bytes piece)
{
	const struct request *request = user;

	return succeeded(wsn_mac_update(request->state, piece), request->alg);
}

static int finish(const struct request *request)
{
	uint8_t bytes[WSN_MAX_TAG_LEN];
	struct wsn_buffer tag = { bytes, sizeof(bytes), 0 };

	if (!request->check)
		return succeeded(wsn_mac_final(request->state, &tag), request->alg) &&
				       message_write(bytes_of(tag), (struct wsn_bytes){ 0 }, true)
			       ? EXIT_SUCCESS
			       : EXIT_TROUBLE;
	if (wsn_mac_final_verify(request->state, bytes_of(request->expected)) == WSN_OK)
		return EXIT_SUCCESS;
	report_error("authentication failed: the message was altered, or tagged with another key, nonce, --alg or "
		     "--tag-len");
	return EXIT_REJECTED;
}

static int run(struct keyed *job, void *user)
{
	struct request *request = user;
	struct secret *scratch = secret_new(); /* a MAC's state is as secret as its key */
	struct wsn_mac_key *key;
	int status = EXIT_TROUBLE;

	request->alg = &job->alg;
	if (keyed_has_nonce_if_needed(job) &&
	    succeeded(wsn_mac_key_init(&key, job->secret->prepared, WSN_KEY_MEM, job->alg.mac,
				       secret_bytes(job->secret), (size_t)job->tag_len),
		      &job->alg) &&
	    succeeded(wsn_mac_init(&request->state, scratch->prepared, WSN_KEY_MEM, key, bytes_of(job->nonce)),
		      &job->alg) &&
	    message_stream("-", job->hex, absorb, request))
		status = finish(request);
	secret_free(scratch);
	return status;
}

int mac_main(int argc, char **argv)
{
	static const struct usage usage = {
		.operands = "< FILE",
		.about = "Prints the tag of standard input, in hex. Only GMAC takes a nonce, which must never repeat.",
	};
	uint8_t expected[WSN_MAX_TAG_LEN];
	struct request request = { .expected = { expected, sizeof(expected), 0 } };
	const struct option_row rows[] = {
		{ "check", "HEX", "Print nothing; the status is 0 if this is the tag", .hex = &request.expected,
		  .given = &request.check },
		{ 0 },
	};

	return keyed_run(argc, argv, FAMILY_MAC, &usage, rows, run, &request);
}
