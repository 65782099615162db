/* A network's settings, keys and motes, as wsncrypto-keys(5) describes them. No error shows a secret. */
#ifndef COMMON_KEYFILE_H
#define COMMON_KEYFILE_H

#include <wsncrypto/gateway.h>

#include "common/secret.h"
#include "common/stack.h"

#define KEYFILE_MAX_NAME_LEN 255
#define KEYFILE_MAX_SECTIONS 1000000 /* of keys, and of motes */
#define KEYFILE_MAX_SHORTS 256 /* for one mote */

struct keyfile_key {
	struct wsn_key_config config;
	struct place place;
	char *mote; /* as written */
	enum byte_order byte_order; /* already applied to config.secret */
	size_t stored_at; /* its secret and source, in keyfile.secrets */
};

struct keyfile_mote {
	struct wsn_mote_config config;
	struct place place;
	bool has_long_address; /* else config.address is its 16-bit number */
};

/* Keys and motes are in the file's order, which a verdict's key_index and mote_index follow. */
struct keyfile {
	const char *path;
	struct wsn_network network; /* format is never NULL */
	struct keyfile_key *keys;
	struct keyfile_mote *motes;
	struct named *by_name;
	size_t key_count, mote_count;
	struct wsn_buffer secrets; /* locked, and wiped when freed */
};

/* Its strings must outlive the key file. */
struct keyfile_source {
	const char *keys_path; /* --keys; or else */
	const char *key_path; /* --key-file: one key, for every index, with alg and tag_len if it is native */
	const char *alg, *byte_order;
	size_t tag_len;
	const char *stack; /* overrides the file's; may be NULL */
	const char *engine;
	bool allow_no_mic;
	bool must_be_private; /* refuse a file that everyone can read */
};

/* False for one key in hex, which --keys gives too if it names a .tinyos_keyfile. */
bool keyfile_has_sections(const struct keyfile_source *source);
/* Returns NULL after reporting why. */
struct keyfile *keyfile_load(const struct keyfile_source *source);
void keyfile_free(struct keyfile *file);

/* A gateway with the file's network, motes and keys, which no longer needs the file. The rest comes from config,
 * which may be NULL. Returns NULL after reporting the line that the gateway refused. */
struct wsn_gateway *keyfile_gateway(const struct keyfile *file, const struct wsn_gateway_config *config);

const struct keyfile_mote *keyfile_mote_named(const struct keyfile *file, const char *name);
const struct keyfile_mote *keyfile_mote_with(const struct keyfile *file, const struct wsn_address *address);
static inline struct wsn_address keyfile_mote_address(const struct keyfile_mote *mote)
{
	return (struct wsn_address){ .value = mote->config.address, .len = mote->has_long_address ? 8 : 2 };
}

/* A long address, or a short one. */
bool parse_address(const char *text, struct wsn_address *address);

/* NULL if a key or mote may have this name; else a phrase such as "is not UTF-8". */
const char *keyfile_name_problem(const char *name);

#endif
