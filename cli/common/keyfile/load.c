/* Loads either kind of key file: sections, or one key in hex. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/algorithm.h"
#include "common/keyfile/steps.h"

static bool check_private(const struct input *in)
{
	struct stat status;

	return fstat(in->fd, &status) != 0 || !S_ISREG(status.st_mode) || !(status.st_mode & (S_IROTH | S_IWOTH)) ||
	       report_error_at(&in->place, "this key file is world-readable or world-writable; run `chmod 600` on it");
}

static bool load_one_key(struct keyfile *file, const struct keyfile_source *source, const char *path)
{
	struct secret *secret = secret_read(path, false);
	struct algorithm alg;

	if (!secret)
		return false;

	struct keyfile_key *key = keyfile_new_key(file, "key");
	bool loaded = secret->len <= WSN_MAX_SECRET_LEN ||
		      report_error_at(&secret->place, "the key is %zu bytes, too long for any stack", secret->len);

	file->path = secret->place.path;
	key->place = secret->place;
	if (source->byte_order && !parse_byte_order(source->byte_order, &key->byte_order))
		loaded = report_error("--byte-order takes as-written, reversed or reversed-words");
	if (loaded) {
		apply_byte_order(secret->bytes, secret->len, key->byte_order);
		memcpy(file->secrets.data, secret->bytes, secret->len);
		key->config.secret.len = secret->len;
	}
	secret_free(secret);
	key->config.any_index = true;
	key->config.alg = source->alg;
	key->config.tag_len = source->tag_len;
	key->config.allow_weak = true; /* naming it is the opt-in */
	return loaded && (!source->alg || algorithm_find(&alg, FAMILY_AEAD, source->alg, source->engine));
}

static bool load_sections(struct keyfile *file, struct input *in)
{
	struct keyfile_parser *parser = keyfile_parser_new(file);
	bool loaded = settings_read(in, keyfile_parser_take, parser) && keyfile_parser_end(parser);

	free(parser);
	return loaded && (file->key_count || report_error("%s: there is no [key NAME] section", file->path));
}

bool keyfile_has_sections(const struct keyfile_source *source)
{
	return source->keys_path && !strstr(basename(source->keys_path), "tinyos_keyfile");
}

static bool load_keys(struct keyfile *file, const struct keyfile_source *source)
{
	struct input in;
	bool loaded = secret_input_open(&in, source->keys_path) && (!source->must_be_private || check_private(&in));

	file->path = in.place.path;
	if (loaded && !keyfile_has_sections(source)) {
		file->network.format = wsn_format_find("tinysec");
		loaded = load_one_key(file, source, source->keys_path);
	} else if (loaded) {
		loaded = load_sections(file, &in);
	}
	input_close(&in);
	return loaded;
}

static bool apply_overrides(struct wsn_network *network, const struct keyfile_source *source)
{
	struct algorithm alg;

	if (source->stack)
		network->format = stack_find(source->stack, NULL);
	network->engine = source->engine;
	network->allow_no_mic = source->allow_no_mic;
	return network->format && (!source->engine || algorithm_find(&alg, FAMILY_AEAD, "ccm-aes128", source->engine));
}

struct keyfile *keyfile_load(const struct keyfile_source *source)
{
	struct keyfile *file = keyfile_new();

	if ((source->keys_path ? load_keys(file, source) : load_one_key(file, source, source->key_path)) &&
	    apply_overrides(&file->network, source) && keyfile_check(file))
		return file;
	keyfile_free(file);
	return NULL;
}
