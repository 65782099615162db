#include "site.h"

#include <stdlib.h>

static struct site the_site;

void site_roll_back(struct site *site, size_t record_count)
{
	while (site->record_count > record_count)
		free((void *)site->records[--site->record_count].id.data);
}

int site_end(void **state)
{
	(void)state;
	wsn_gateway_free(the_site.gateway);
	site_roll_back(&the_site, 0);
	memset(&the_site, 0, sizeof(the_site));
	return 0;
}

struct site *site_new(const char *stack)
{
	struct site *site = &the_site;

	site_end(NULL);
	site->network = (struct wsn_network){ .size = sizeof(site->network), .format = wsn_format_find(stack) };
	assert_non_null(site->network.format);
	site->config = (struct wsn_gateway_config){ .size = sizeof(site->config), .network = &site->network };
	site->payload = TEXT("21.5 degrees");
	site_sends(site, WSN_FRAME_DATA,
		   wsn_format_describe(site->network.format)->family == WSN_FAMILY_TINYSEC ? 7 : MOTE);
	site->key = site_add_key(site, "a", SECRET_A, site->header.key_index);
	return site;
}

struct wsn_key_config *site_add_key(struct site *site, const char *name, struct wsn_bytes secret, uint8_t index)
{
	site->keys[site->key_count] =
		(struct wsn_key_config){ .size = sizeof(*site->keys), .name = name, .secret = secret, .index = index };
	return &site->keys[site->key_count++];
}

struct wsn_mote_config *site_add_mote(struct site *site, const char *name, uint64_t address,
				      const uint16_t *short_address)
{
	site->motes[site->mote_count] = (struct wsn_mote_config){
		.size = sizeof(*site->motes),
		.name = name,
		.address = address,
		.shorts = short_address,
		.short_count = short_address != NULL,
	};
	return &site->motes[site->mote_count++];
}

struct wsn_gateway *site_gateway(struct site *site)
{
	struct wsn_gateway *gateway;

	assert_ok(wsn_gateway_new(&gateway, &site->config));
	for (size_t i = 0; i < site->mote_count; i++)
		assert_ok(wsn_gateway_add_mote(gateway, &site->motes[i]));
	for (size_t i = 0; i < site->key_count; i++)
		assert_ok(wsn_gateway_add_key(gateway, &site->keys[i]));
	for (size_t i = 0; i < site->record_count; i++)
		assert_ok(wsn_gateway_restore(gateway, &site->records[i]));
	return gateway;
}

void site_start(struct site *site)
{
	wsn_gateway_free(site->gateway);
	site->gateway = site_gateway(site);
}

wsn_status site_store(void *user, const struct wsn_record records[], size_t count)
{
	struct site *site = user;

	if (site->store_fails)
		return WSN_E_STORE;
	site->stores++;
	for (const struct wsn_record *record = records; record < records + count; record++) {
		uint8_t *copy = malloc(record->id.len + record->value.len);

		assert_in_range(record->id.len, 1, WSN_MAX_RECORD_ID_LEN);
		assert_in_range(record->value.len, 1, WSN_MAX_RECORD_LEN);
		assert_true(site->record_count < MOST_RECORDS);
		memcpy(copy, record->id.data, record->id.len);
		memcpy(copy + record->id.len, record->value.data, record->value.len);
		site->records[site->record_count++] =
			(struct wsn_record){ { copy, record->id.len }, { copy + record->id.len, record->value.len } };
	}
	return WSN_OK;
}

void site_commit(struct site *site)
{
	size_t wanted = site->record_count + wsn_gateway_uncommitted(site->gateway);

	assert_ok(wsn_gateway_commit(site->gateway, site_store, site));
	assert_int_equal(site->record_count, wanted);
	assert_int_equal(wsn_gateway_uncommitted(site->gateway), 0);
}

void site_restart(struct site *site)
{
	site_commit(site);
	site_start(site);
}

void site_sends(struct site *site, enum wsn_frame_type type, uint64_t sender)
{
	struct wsn_frame_header *header = &site->header;
	uint8_t family = wsn_format_describe(site->network.format)->family;

	header->size = sizeof(*header);
	assert_ok(wsn_frame_header_init(header, &site->network, type));
	site->sender = header->src.value = sender;
	header->src.len = family == WSN_FAMILY_TINYSEC ? 2 : 8;
	if (family != WSN_FAMILY_NATIVE) {
		header->dst.len = family == WSN_FAMILY_TINYSEC || type == WSN_FRAME_BEACON ? 2 : 8;
		header->dst.value = header->dst.len == 2 ? WSN_BROADCAST : GATEWAY;
	}
}

struct frame site_frame(struct site *site, uint64_t position)
{
	uint8_t mem[WSN_KEY_MEM], beacon[WSN_TSCH_BEACON_LEN];
	struct frame frame = { .rx = { .size = sizeof(frame.rx), .asn = position, .has_asn = site->header.uses_asn } };
	struct wsn_frame_security security = {
		.size = sizeof(security), .has_sender = true, .sender = site->sender, .asn = position
	};
	struct wsn_buffer wire = { frame.bytes, sizeof(frame.bytes), 0 };
	struct wsn_bytes payload = site->payload;
	struct wsn_aead_key *key;

	if (site->header.type == WSN_FRAME_BEACON && site->header.uses_asn) {
		wsn_tsch_beacon_payload(position, beacon);
		payload = (struct wsn_bytes){ beacon, sizeof(beacon) };
	}
	site->header.counter = (uint32_t)position;
	site->header.sequence++;
	assert_ok(wsn_frame_key_init(&key, mem, sizeof(mem), &site->network, site->key, site->sender,
				     site->header.type == WSN_FRAME_DOWNLINK));
	security.key = key;
	assert_ok(wsn_frame_seal(&site->network, &security, &site->header, payload, &wire));
	frame.rx.wire.len = wire.len;
	return frame;
}

struct frame forged(struct frame frame)
{
	frame.bytes[frame.rx.wire.len - 1] ^= 1;
	return frame;
}

const struct wsn_verdict *site_hear(struct site *site, struct frame frame)
{
	const struct wsn_rx *rx = &site->last.rx;
	const struct wsn_verdict *verdict;

	if (!site->gateway)
		site_start(site);
	site->last = frame;
	site->last.rx.wire.data = site->last.bytes;
	assert_ok(wsn_gateway_receive(site->gateway, &rx, &verdict, 1));
	assert_int_equal(verdict->has_payload, verdict->code <= WSN_VERDICT_NO_MIC);
	assert_true(verdict->has_payload || !verdict->payload.len);
	return verdict;
}

const struct wsn_verdict *site_next(struct site *site, uint64_t position)
{
	return site_hear(site, site_frame(site, position));
}

struct wsn_mote_status site_mote(const struct site *site, size_t index)
{
	struct wsn_mote_status status = WSN_INIT(wsn_mote_status);

	assert_true(wsn_gateway_mote_at(site->gateway, index, &status));
	return status;
}

struct wsn_key_status site_key(const struct site *site, size_t index)
{
	struct wsn_key_status status = WSN_INIT(wsn_key_status);

	assert_true(wsn_gateway_key_at(site->gateway, index, &status));
	return status;
}

struct wsn_totals site_totals(const struct site *site)
{
	struct wsn_totals totals = WSN_INIT(wsn_totals);

	wsn_gateway_totals(site->gateway, &totals);
	return totals;
}
