#include "wsncrypto/sealer.h"

#include <stdlib.h>
#include <string.h>

static int compare_owners(const void *a, const void *b)
{
	const struct wsn_key_config *x = *(const struct wsn_key_config *const *)a;
	const struct wsn_key_config *y = *(const struct wsn_key_config *const *)b;

	return x->mote != y->mote ? (x->mote > y->mote) - (x->mote < y->mote) : (x > y) - (x < y);
}

bool sealer_init(struct sealer *sealer, const struct keyfile *keys, const char *key_name)
{
	*sealer = (struct sealer){ .keys = keys, .memory = secret_new(), .security = WSN_INIT(wsn_frame_security) };
	sealer->own = must_have(calloc(keys->key_count, sizeof(const struct wsn_key_config *)));
	for (size_t i = 0; i < keys->key_count; i++) {
		const struct wsn_key_config *key = &keys->keys[i].config;

		if (key_name && strcmp(key->name, key_name) == 0)
			sealer->named = key;
		if (key->beacons_only)
			sealer->for_beacons = key;
		else if (key->has_mote)
			sealer->own[sealer->own_count++] = key;
		else
			sealer->for_data = key;
	}
	qsort(sealer->own, sealer->own_count, sizeof(const struct wsn_key_config *), compare_owners);
	/* The word is not shown: it may be the key itself. */
	return !key_name || sealer->named || report_error("--key takes the NAME of a [key NAME] in %s", keys->path);
}

void sealer_free(struct sealer *sealer)
{
	secret_free(sealer->memory);
	free(sealer->own);
}

/* The mote's last key in the file. */
static const struct wsn_key_config *own_key(const struct sealer *sealer, uint64_t mote)
{
	size_t low = 0, high = sealer->own_count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (sealer->own[middle]->mote <= mote)
			low = middle + 1;
		else
			high = middle;
	}
	return low && sealer->own[low - 1]->mote == mote ? sealer->own[low - 1] : NULL;
}

const struct wsn_key_config *sealer_choose(const struct sealer *sealer, const struct wsn_frame_header *header)
{
	/* A native frame is under one mote's keys: the receiver's for a downlink, else the sender's. */
	bool downlink = header->type == WSN_FRAME_DOWNLINK;
	bool uplink = !downlink && stack_of(sealer->keys)->family == WSN_FAMILY_NATIVE;
	const struct wsn_key_config *choices[] = {
		sealer->named,
		header->type == WSN_FRAME_BEACON ? sealer->for_beacons : NULL,
		sealer->security.has_sender && !downlink ? own_key(sealer, sealer->security.sender) : NULL,
		header->dst.len && !uplink ? own_key(sealer, sealer->receiver) : NULL,
		sealer->for_data,
	};

	for (size_t i = 0; i < COUNT_OF(choices); i++)
		if (choices[i])
			return choices[i];
	report_error("%s: every key is for beacons or for another mote; name one with --key", sealer->keys->path);
	return NULL;
}

static void name_key(const struct keyfile *keys, const struct wsn_key_config *key, struct wsn_frame_header *header)
{
	if (stack_is_thread(keys->network.format)) {
		header->key_index = (uint8_t)(key->sequence % THREAD_INDEX_COUNT + 1);
	} else if (!key->any_index || key->source.len) {
		header->key_index = key->any_index ? header->key_index : key->index;
		header->key_id_mode = key->source.len == 8 ? 3 : key->source.len ? 2 : key->index != 0;
		memcpy(header->key_source, key->source.data, key->source.len);
	}
}

bool sealer_use_key(struct sealer *sealer, struct wsn_frame_header *header)
{
	const struct wsn_key_config *key = sealer_choose(sealer, header);
	bool downlink = header->type == WSN_FRAME_DOWNLINK;
	struct wsn_aead_key *prepared;
	const struct wsn_network *network = &sealer->keys->network;
	const struct wsn_network standard = { .size = sizeof(standard), .engine = network->engine };

	if (!key)
		return false;
	name_key(sealer->keys, key, header);
	if (key == sealer->prepared && stack_of(sealer->keys)->family != WSN_FAMILY_NATIVE)
		return true;

	wsn_status status = wsn_frame_key_init(&prepared, sealer->memory->prepared, WSN_KEY_MEM,
					       sealer->underived ? &standard : network, key,
					       downlink ? sealer->receiver : sealer->security.sender, downlink);

	sealer->prepared = status ? NULL : key;
	sealer->security.key = prepared;
	return !status || report_error("%s: key \"%s\": %s", sealer->keys->path, key->name, wsn_status_text(status));
}

bool sealer_seal(const struct sealer *sealer, const struct wsn_frame_header *header, struct wsn_bytes payload,
		 struct wsn_buffer *wire, const struct place *place)
{
	const struct wsn_network *network = &sealer->keys->network;
	const char *stack = stack_of(sealer->keys)->name;
	wsn_status status = wsn_frame_seal(network, &sealer->security, header, payload, wire);
	size_t limit;

	if (status == WSN_OK)
		return true;
	if (status == WSN_E_SPACE && wsn_frame_max_payload(network, &sealer->security, header, &limit) == WSN_OK)
		report_error_at(place, "the payload is %zu bytes, but this frame holds at most %zu", payload.len,
				limit);
	else if (status == WSN_E_SPACE)
		report_error_at(place, "the header and MIC alone are longer than the radio's frame");
	else if (status == WSN_E_COUNTER)
		report_error_at(place, "the %s is past the last that %s allows under this key; change the key",
				header->uses_asn ? "ASN" : "counter", stack);
	else if (status == WSN_E_MALFORMED)
		report_error_at(place, "a payload of %zu bytes is too short for this %s frame", payload.len,
				wsn_frame_type_name(header->type));
	else if (stack_of(sealer->keys)->family == WSN_FAMILY_TINYSEC && (header->src.len == 8 || header->dst.len == 8))
		report_error_at(place, "%s has no long addresses; use 16 bits, as in 0x0007", stack);
	else
		report_error_at(place,
				"%s cannot send a %s frame of version %u at level %u with these addresses and IEs",
				stack, wsn_frame_type_name(header->type), header->version, header->level);
	return false;
}
