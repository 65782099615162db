/* What a key file's lines mean together. */
#include "common/algorithm.h"
#include "common/keyfile/steps.h"

static bool check_native_key(const struct keyfile *file, const struct wsn_key_config *key, const struct place *place)
{
	const struct wsn_info *info =
		wsn_aead_describe(wsn_aead_find(key->alg ? key->alg : "ccm-aes128", file->network.engine));

	return (!key->tag_len || check_length(place, "the tag", key->tag_len, info, &info->tag)) &&
	       (key->secret.len >= 16 || check_length(place, "the master key", key->secret.len, info, &info->key));
}

static bool check_key(const struct keyfile *file, struct keyfile_key *key)
{
	const struct wsn_format_info *stack = wsn_format_describe(file->network.format);
	const struct place place = key->place;
	struct wsn_key_config *config = &key->config;
	bool native = stack->family == WSN_FAMILY_NATIVE;

	if (!native && (config->alg || config->tag_len))
		return report_error_at(&place, "alg and tag-len are for the native stack, but this is %s", stack->name);
	if (!native && config->secret.len != 16)
		return report_error_at(&place,
				       "key \"%s\" is %zu bytes, but %s takes 16; make one with `wsncrypto keygen`",
				       config->name, config->secret.len, stack->name);
	if (native && !check_native_key(file, config, &place))
		return false;
	if (!key->mote)
		return true;

	const struct keyfile_mote *mote = keyfile_mote_named(file, key->mote);
	struct wsn_address address = { .value = mote ? mote->config.address : 0 };

	if (!mote &&
	    (!parse_address(key->mote, &address) || (address.len == 2 && stack->family == WSN_FAMILY_IEEE802154)))
		return report_error_at(&place, "the mote of key \"%s\" is neither a [mote]'s name nor a long address",
				       config->name);
	config->has_mote = true;
	config->mote = address.value;
	return true;
}

bool keyfile_check(struct keyfile *file)
{
	const struct wsn_format_info *stack = wsn_format_describe(file->network.format);

	if (!keyfile_index_names(file))
		return false;
	for (size_t i = 0; stack->family == WSN_FAMILY_IEEE802154 && i < file->mote_count; i++)
		if (!file->motes[i].has_long_address)
			return report_error_at(
				&file->motes[i].place,
				"this mote needs its long address, as in `address = 00:12:4b:00:01:02:03:04`");
	for (size_t i = 0; i < file->key_count; i++)
		if (!check_key(file, &file->keys[i]))
			return false;
	return true;
}
