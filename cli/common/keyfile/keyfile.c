/* A key file in memory: its keys and motes, their look-up, and the gateway made from them. */
#include <jansson.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "common/keyfile/steps.h"
#include "common/text.h"

#define STORED_LEN (WSN_MAX_SECRET_LEN + KEYFILE_MAX_SOURCE_LEN)

struct keyfile *keyfile_new(void)
{
	struct keyfile *file = must_have(calloc(1, sizeof(*file)));

	file->network = (struct wsn_network)WSN_INIT(wsn_network);
	file->network.format = wsn_format_at(0);
	return file;
}

struct keyfile_key *keyfile_new_key(struct keyfile *file, const char *name)
{
	struct wsn_buffer *secrets = &file->secrets;

	if (secrets->len == secrets->cap) {
		size_t cap = secrets->cap ? 2 * secrets->cap : 32 * STORED_LEN;
		uint8_t *larger = must_have(sodium_malloc(cap));

		if (secrets->len)
			memcpy(larger, secrets->data, secrets->len);
		sodium_free(secrets->data);
		*secrets = (struct wsn_buffer){ larger, cap, secrets->len };
		for (struct keyfile_key *key = file->keys; key && key < file->keys + file->key_count; key++) {
			key->config.secret.data = larger + key->stored_at;
			key->config.source.data = larger + key->stored_at + WSN_MAX_SECRET_LEN;
		}
	}
	file->keys = with_room_for_one_more(file->keys, file->key_count, sizeof(*file->keys));

	struct keyfile_key *key = &file->keys[file->key_count++];

	*key = (struct keyfile_key){ .config = WSN_INIT(wsn_key_config), .stored_at = secrets->len };
	key->config.name = must_have(strdup(name));
	key->config.secret.data = secrets->data + key->stored_at;
	key->config.source.data = key->config.secret.data + WSN_MAX_SECRET_LEN;
	secrets->len += STORED_LEN;
	return key;
}

struct keyfile_mote *keyfile_new_mote(struct keyfile *file, const char *name)
{
	file->motes = with_room_for_one_more(file->motes, file->mote_count, sizeof(*file->motes));

	struct keyfile_mote *mote = &file->motes[file->mote_count++];

	*mote = (struct keyfile_mote){ .config = WSN_INIT(wsn_mote_config) };
	mote->config.name = must_have(strdup(name));
	return mote;
}

void keyfile_free(struct keyfile *file)
{
	if (!file)
		return;
	for (size_t i = 0; i < file->key_count; i++) {
		free((void *)file->keys[i].config.name);
		free(file->keys[i].mote);
	}
	for (size_t i = 0; i < file->mote_count; i++) {
		free((void *)file->motes[i].config.name);
		free((void *)file->motes[i].config.shorts);
	}
	sodium_free(file->secrets.data);
	free(file->keys);
	free(file->motes);
	free(file->by_name);
	free(file);
}

const char *keyfile_name_problem(const char *name)
{
	bool ascii = true;

	if (strlen(name) > KEYFILE_MAX_NAME_LEN)
		return "is longer than 255 bytes";
	for (const uint8_t *c = (const uint8_t *)name; *c; c++) {
		if (*c < ' ' || *c == 0x7f || (c[0] == 0xc2 && c[1] < 0xa0))
			return "has a control character";
		if (*c == ']')
			return "has a ]";
		ascii = ascii && *c < 0x80;
	}

	json_t *text = ascii ? NULL : json_string(name);
	bool utf8 = ascii || text;

	json_decref(text);
	return utf8 ? NULL : "is not UTF-8; save the file as UTF-8";
}

struct named {
	const char *name;
	const struct place *place;
	size_t index;
};

static int compare_names(const void *a, const void *b)
{
	return strcmp(((const struct named *)a)->name, ((const struct named *)b)->name);
}

static bool sort_distinct(struct named *list, size_t count, const char *kind)
{
	qsort(list, count, sizeof(*list), compare_names);
	for (size_t i = 1; i < count; i++) {
		size_t later = list[i].index > list[i - 1].index ? i : i - 1;

		if (compare_names(&list[i - 1], &list[i]) == 0)
			return report_error_at(list[later].place, "the %s on line %lu has this name too", kind,
					       list[2 * i - 1 - later].place->line);
	}
	return true;
}

bool keyfile_index_names(struct keyfile *file)
{
	struct named *keys = must_have(calloc(file->key_count + 1, sizeof(*keys)));

	for (size_t i = 0; i < file->key_count; i++)
		keys[i] = (struct named){ file->keys[i].config.name, &file->keys[i].place, i };

	bool distinct = sort_distinct(keys, file->key_count, "key");

	free(keys);
	file->by_name = must_have(calloc(file->mote_count + 1, sizeof(*file->by_name)));
	for (size_t i = 0; i < file->mote_count; i++)
		file->by_name[i] = (struct named){ file->motes[i].config.name, &file->motes[i].place, i };
	return distinct && sort_distinct(file->by_name, file->mote_count, "mote");
}

const struct keyfile_mote *keyfile_mote_named(const struct keyfile *file, const char *name)
{
	const struct named *found = bsearch(&(struct named){ .name = name }, file->by_name, file->mote_count,
					    sizeof(*found), compare_names);

	return found ? &file->motes[found->index] : NULL;
}

const struct keyfile_mote *keyfile_mote_with(const struct keyfile *file, const struct wsn_address *address)
{
	for (size_t m = 0; m < file->mote_count; m++) {
		const struct keyfile_mote *mote = &file->motes[m];

		if (mote->config.address == address->value && mote->has_long_address == (address->len == 8))
			return mote;
		for (size_t i = 0; address->len == 2 && i < mote->config.short_count; i++)
			if (mote->config.shorts[i] == address->value &&
			    (!address->has_pan || !mote->config.has_pan || mote->config.pan == address->pan))
				return mote;
	}
	return NULL;
}

bool parse_address(const char *text, struct wsn_address *address)
{
	uint16_t number;

	*address = (struct wsn_address){ .len = 8 };
	if (parse_eui64(text, &address->value))
		return true;
	if (!parse_short(text, &number))
		return false;
	*address = (struct wsn_address){ .value = number, .len = 2 };
	return true;
}

static bool fill_gateway(const struct keyfile *file, struct wsn_gateway *gateway)
{
	for (size_t i = 0; i < file->mote_count; i++)
		if (wsn_gateway_add_mote(gateway, &file->motes[i].config) != WSN_OK)
			return report_error_at(&file->motes[i].place, "mote \"%s\": %s", file->motes[i].config.name,
					       wsn_gateway_error(gateway));
	for (size_t i = 0; i < file->key_count; i++)
		if (wsn_gateway_add_key(gateway, &file->keys[i].config) != WSN_OK)
			return report_error_at(&file->keys[i].place, "key \"%s\": %s", file->keys[i].config.name,
					       wsn_gateway_error(gateway));
	return true;
}

struct wsn_gateway *keyfile_gateway(const struct keyfile *file, const struct wsn_gateway_config *config)
{
	struct wsn_gateway_config whole = config ? *config : (struct wsn_gateway_config)WSN_INIT(wsn_gateway_config);
	struct wsn_gateway *gateway;

	whole.network = &file->network;

	wsn_status status = wsn_gateway_new(&gateway, &whole);

	if (status != WSN_OK) {
		report_error("%s: cannot set up the network: %s", file->path, wsn_status_text(status));
		return NULL;
	}
	if (fill_gateway(file, gateway))
		return gateway;
	wsn_gateway_free(gateway);
	return NULL;
}
