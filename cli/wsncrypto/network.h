/* The options that name a network's keys, for every command on frames. */
#ifndef WSNCRYPTO_NETWORK_H
#define WSNCRYPTO_NETWORK_H

#include "common/keyfile.h"
#include "common/options.h"

struct network_options {
	struct keyfile_source source;
	const char *allow;
	uint64_t tag_len;
	struct option_row rows[9];
};

/* Returns the rows to include in a command's table. */
const struct option_row *network_rows(struct network_options *options);
/* input_path, which may be NULL, is what else the command reads. Returns NULL after reporting why. */
struct keyfile *network_load(struct network_options *options, const char *input_path);
/* Reports an output file that is one of the files being read. */
bool network_spares_inputs(const struct network_options *options, const char *input_path, const char *output_path);

static inline const struct wsn_format_info *stack_of(const struct keyfile *keys)
{
	return wsn_format_describe(keys->network.format);
}

/* A mote's name, a long address or a short one, given to --option. Reports anything else. */
bool network_address(const struct keyfile *keys, const char *option, const char *text, struct wsn_address *address);
/* The long address or number of the mote that a short address stands for; else the address itself. */
uint64_t network_mote(const struct keyfile *keys, const struct wsn_address *address);

#endif
