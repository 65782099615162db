#include <stdlib.h>

#include "wsncrypto/commands.h"
#include "wsncrypto/keyed.h"
#include "wsncrypto/message.h"

static bool transform(const struct keyed *job, const struct wsn_cipher_key *key, struct wsn_buffer message,
		      bool decrypt)
{
	const struct wsn_info *info = job->alg.info;
	struct wsn_cipher_op op = { key, bytes_of(job->nonce), bytes_of(message), message };

	if (info->kind == WSN_KIND_BLOCK && message.len % info->block_len)
		return report_error("the input is %zu bytes, but %s takes whole blocks of %zu and adds no padding",
				    message.len, info->name, info->block_len);
	return succeeded(decrypt ? wsn_cipher_decrypt(&op) : wsn_cipher_encrypt(&op), &job->alg) &&
	       message_write(bytes_of(op.out), (struct wsn_bytes){ 0 }, job->hex);
}

static int run(struct keyed *job, void *decrypt)
{
	struct wsn_cipher_key *key;
	struct wsn_buffer message = { 0 };
	bool done = keyed_has_nonce_if_needed(job) &&
		    succeeded(wsn_cipher_key_init(&key, job->secret->prepared, WSN_KEY_MEM, job->alg.cipher,
						  secret_bytes(job->secret)),
			      &job->alg) &&
		    message_read(&message, job->hex, 0) && transform(job, key, message, *(bool *)decrypt);

	free(message.data);
	return done ? EXIT_SUCCESS : EXIT_TROUBLE;
}

int cipher_main(int argc, char **argv)
{
	static const struct usage usage = {
		.operands = "< FILE",
		.about = "Runs standard input through a raw block cipher, CTR, CBC or a stream cipher.\n"
			 "None of them detects tampering: protect messages with `seal`.",
	};
	bool decrypt = false;
	const struct option_row rows[] = {
		{ "decrypt", NULL, "Decrypt instead of encrypting", .flag = &decrypt },
		{ 0 },
	};

	return keyed_run(argc, argv, FAMILY_CIPHER, &usage, rows, run, &decrypt);
}
