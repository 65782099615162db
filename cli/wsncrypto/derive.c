#include <stdlib.h>

#include "wsncrypto/commands.h"
#include "wsncrypto/sealer.h"

struct request {
	const char *mote, *key_name, *path;
	bool downlink;
};

static bool derive(const struct request *request, const struct keyfile *keys, struct sealer *sealer)
{
	const struct wsn_frame_header header = { .type = WSN_FRAME_DATA };
	struct wsn_address mote = { 0 };

	/* Or a forgotten --stack would hand a mote the master key, as if it were its own. */
	if (stack_of(keys)->family != WSN_FAMILY_NATIVE && !stack_is_thread(keys->network.format))
		return report_error(
			"only the native and thread stacks derive keys, but this is %s; name one with --stack",
			stack_of(keys)->name);
	if (!sealer_init(sealer, keys, request->key_name) ||
	    (request->mote && !network_address(keys, "mote", request->mote, &mote)))
		return false;
	if (!request->mote && stack_of(keys)->family == WSN_FAMILY_NATIVE)
		return report_error("each native mote has keys of its own: name one with --mote");
	if (request->downlink && stack_of(keys)->family != WSN_FAMILY_NATIVE)
		return report_error("--downlink is for the native stack, but this is %s", stack_of(keys)->name);
	sealer->security.has_sender = request->mote;
	sealer->security.sender = network_mote(keys, &mote);

	const struct wsn_key_config *key = sealer_choose(sealer, &header);
	struct wsn_buffer secret = { sealer->memory->bytes, sizeof(sealer->memory->bytes), 0 };

	if (!key)
		return false;

	wsn_status status = wsn_frame_derive(&keys->network, key, sealer->security.sender, request->downlink, &secret);

	sealer->memory->len = secret.len;
	return status ? report_error("key \"%s\": %s", key->name, wsn_status_text(status))
		      : secret_write(sealer->memory, request->path);
}

int derive_main(int argc, char **argv)
{
	static const struct usage usage = {
		"FILE", 1, 1,
		"Writes the key that a mote seals with, in hex, to a new file that only you can read.\n"
		"For native, that is one mote's key in one direction; for Thread, the MAC key of the key's sequence.",
		NULL
	};
	struct network_options network = { 0 };
	struct request request = { 0 };
	const struct option_row rows[] = {
		{ .include = network_rows(&network) },
		{ "mote", "ADDRESS", "The mote's name or address", .text = &request.mote },
		{ "downlink", NULL, "The key that it receives with", .flag = &request.downlink },
		{ "key", "NAME", "The key to start from (default: the file's last)", .text = &request.key_name },
		{ 0 },
	};
	struct sealer sealer = { 0 };

	request.path = *options_parse(argc, argv, &usage, rows);

	struct keyfile *keys = network_load(&network, NULL);
	bool done = keys && derive(&request, keys, &sealer);

	sealer_free(&sealer);
	keyfile_free(keys);
	return done ? EXIT_SUCCESS : EXIT_TROUBLE;
}
