#include "wsncrypto/network.h"

#include <string.h>

#include "common/output.h"
#include "common/text.h"

const struct option_row *network_rows(struct network_options *options)
{
	struct keyfile_source *source = &options->source;
	const struct option_row rows[COUNT_OF(options->rows)] = {
		{ "keys", "FILE", "The network's key file", .text = &source->keys_path },
		{ "key-file", "FILE", "Instead: one key in hex, used for every key index", .text = &source->key_path },
		{ "stack", "NAME", "The motes' stack (default: the key file's, or ieee802154)",
		  .text = &source->stack },
		{ "allow", "no-mic", "Take level 4, which anyone can forge", .text = &options->allow },
		{ "alg", "NAME", "With --key-file: the native stack's AEAD", .text = &source->alg },
		{ "tag-len", "N", "With --key-file: the native stack's tag length", .number = &options->tag_len,
		  .min = 4, .max = WSN_MAX_TAG_LEN },
		{ "byte-order", "ORDER", "With --key-file: reversed or reversed-words", .text = &source->byte_order },
		{ "engine", "NAME", "Force a code path, such as portable", .text = &source->engine },
	};

	return memcpy(options->rows, rows, sizeof(rows));
}

static const char *keys_path(const struct network_options *options)
{
	return options->source.keys_path ? options->source.keys_path : options->source.key_path;
}

static bool options_agree(const struct network_options *options, const char *input_path)
{
	const struct keyfile_source *source = &options->source;

	if (!source->keys_path == !source->key_path)
		return report_error("give one of --keys FILE and --key-file FILE");
	if (keyfile_has_sections(source) && (source->alg || options->tag_len || source->byte_order))
		return report_error("with --keys, alg, tag-len and byte-order go in the file's [key] sections");
	if (options->allow && !same_word(options->allow, "no-mic"))
		return report_error("--allow takes no-mic");
	if (input_path && strcmp(input_path, "-") == 0 && strcmp(keys_path(options), "-") == 0)
		return report_error("the keys and the input cannot both come on standard input");
	return true;
}

struct keyfile *network_load(struct network_options *options, const char *input_path)
{
	options->source.tag_len = (size_t)options->tag_len;
	options->source.allow_no_mic = options->allow;
	return options_agree(options, input_path) ? keyfile_load(&options->source) : NULL;
}

bool network_spares_inputs(const struct network_options *options, const char *input_path, const char *output_path)
{
	return output_spares(output_path, input_path) && output_spares(output_path, keys_path(options));
}

bool network_address(const struct keyfile *keys, const char *option, const char *text, struct wsn_address *address)
{
	const struct keyfile_mote *mote = keyfile_mote_named(keys, text);

	if (mote)
		*address = keyfile_mote_address(mote);
	return mote || parse_address(text, address) ||
	       report_error("--%s takes a mote's name, a long address such as 00:12:4b:00:01:02:03:04 or a short one "
			    "such as 0x7c01, not \"%s\"",
			    option, text);
}

uint64_t network_mote(const struct keyfile *keys, const struct wsn_address *address)
{
	const struct keyfile_mote *mote = address->len == 2 ? keyfile_mote_with(keys, address) : NULL;

	return mote ? mote->config.address : address->value;
}
