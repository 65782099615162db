/* Frames that other code made: each must open to its payload, and be rebuilt byte for byte, on every engine. */
#include "site.h"
#include "support/vectors.h"

static void gateway_opens(struct site *site, const struct vector *vector, const struct wsn_frame_header *header)
{
	struct wsn_rx rx = {
		.size = sizeof(rx),
		.wire = vector_bytes(vector, "frame"),
		.asn = vector_number(vector, "asn"),
		.sender = site->sender,
		.has_asn = header->uses_asn,
		.has_sender = true,
	};
	const struct wsn_rx *twice[] = { &rx, &rx };
	const struct wsn_verdict *verdicts[2];
	bool is_public = site->network.format == wsn_format_find("thread") && !vector_text(vector, "netkey");
	bool is_tinysec = site->network.format == wsn_format_find("tinysec");

	site->key->any_index = site->key->allow_weak = true; /* table AES is graded legacy */
	site_start(site);
	assert_ok(wsn_gateway_receive(site->gateway, twice, verdicts, 2));
	assert_verdict(verdicts[0], is_public ? "public-key" : header->level == 4 ? "no-mic" : "ok");
	assert_bytes(verdicts[0]->payload, vector_bytes(vector, "payload"));
	assert_bytes(verdicts[1]->payload, vector_bytes(vector, "payload"));
	if (verdicts[0]->replay_checked)
		assert_verdict(verdicts[1], "duplicate");
	else
		assert_true(is_public || is_tinysec || header->level == 4 || header->type == WSN_FRAME_BEACON);
}

static void fields_cover(const struct site *site, const struct wsn_frame_header *header, size_t len)
{
	struct wsn_field fields[WSN_MAX_FIELDS];
	size_t count = wsn_frame_fields(&site->network, header, fields), offset = 0;

	for (size_t i = 0; i < count; offset += fields[i++].len)
		assert_int_equal(fields[i].offset, offset);
	assert_int_equal(offset, len);
}

static void every_change_is_refused(const struct site *site, const struct wsn_frame_security *security,
				    struct wsn_bytes wire)
{
	struct wsn_network strict = site->network;
	uint8_t *changed = (uint8_t *)guarded_copy(2, wire).data;

	strict.allow_no_mic = false;
	for (size_t i = 0; i < wire.len; i++) {
		uint8_t bit = (uint8_t)(1U << random_below(8));

		changed[i] ^= bit;
		assert_int_not_equal(wsn_frame_verify(&strict, security, (struct wsn_bytes){ changed, wire.len }),
				     WSN_OK);
		changed[i] ^= bit;
	}
	for (size_t len = 0; len < wire.len; len++)
		assert_int_not_equal(
			wsn_frame_verify(&strict, security, guarded_copy(2, (struct wsn_bytes){ wire.data, len })),
			WSN_OK);
}

static void check_record(struct site *site, const struct vector *vector)
{
	struct wsn_bytes wire = guarded_copy(0, vector_bytes(vector, "frame")), pad = vector_bytes(vector, "pad");
	struct wsn_frame_security security = { .size = sizeof(security),
					       .has_sender = true,
					       .sender = site->sender,
					       .asn = vector_number(vector, "asn") };
	struct wsn_frame_header header = WSN_INIT(wsn_frame_header);
	struct wsn_buffer out = { guarded(1, wire.len), wire.len, 0 };
	uint8_t mem[WSN_KEY_MEM];
	struct wsn_aead_key *key;

	assert_ok(wsn_frame_parse(&site->network, wire, &header));
	fields_cover(site, &header, wire.len);
	if (site->network.format == wsn_format_find("thread") && !vector_text(vector, "netkey"))
		assert_ok(wsn_frame_key_init(&key, mem, sizeof(mem), &(struct wsn_network)WSN_INIT(wsn_network),
					     site->key, 0, false));
	else
		assert_ok(wsn_frame_key_init(&key, mem, sizeof(mem), &site->network, site->key, site->sender,
					     header.type == WSN_FRAME_DOWNLINK));
	security.key = key;
	assert_ok(wsn_frame_open(&site->network, &security, wire, &out));
	assert_bytes(out, vector_bytes(vector, "payload"));
	assert_int_equal(wsn_frame_verify(&site->network, &security, wire), header.level == 4 ? WSN_E_POLICY : WSN_OK);
	if (vector_text(vector, "nonce")) {
		assert_ok(wsn_frame_nonce(&site->network, &security, &header, &out));
		assert_bytes(out, vector_bytes(vector, "nonce"));
	}
	if (pad.len)
		memcpy(header.pad, pad.data, pad.len);
	assert_ok(wsn_frame_seal(&site->network, &security, &header, vector_bytes(vector, "payload"), &out));
	assert_bytes(out, wire);
	if (header.level != 4)
		every_change_is_refused(site, &security, wire);
	gateway_opens(site, vector, &header);
}

static void check_derivation(struct site *site, const struct vector *vector, struct wsn_bytes master)
{
	uint8_t bytes[WSN_MAX_SECRET_LEN];
	struct wsn_buffer secret = { bytes, sizeof(bytes), 0 };

	site->key->secret = master;
	site->key->sequence = (uint32_t)vector_number(vector, "keyseq");
	site->key->alg = vector_text(vector, "alg");
	site->key->tag_len = (size_t)vector_number(vector, "taglen");
	assert_ok(
		wsn_frame_derive(&site->network, site->key, site->sender, vector_number(vector, "downlink"), &secret));
	assert_bytes(secret, vector_bytes(vector, "key"));
}

static void check_on_every_engine(const struct vector *vector, void *stack)
{
	struct wsn_bytes master = vector_bytes(vector, vector_text(vector, "netkey") ? "netkey" : "master");

	for (size_t engine = 0; wsn_engine_at(engine); engine++) {
		struct site *site = site_new(stack);

		site->network.engine = wsn_engine_at(engine);
		site->network.allow_no_mic = site->network.bare_counters_2003 = true;
		site->network.level_2003 = 6;
		site->network.max_frame_len = WSN_MAX_FRAME_LEN;
		site->key->secret = vector_bytes(vector, "key");
		site->sender = vector_number(vector, vector_text(vector, "mote") ? "mote" : "src");
		if (master.len)
			check_derivation(site, vector, master);
		check_record(site, vector);
	}
}

static void records_open_and_are_rebuilt(void **state)
{
	const char *const *set = *state;

	for_each_vector(set[0], check_on_every_engine, (void *)set[1]);
}

static void published_records_open_and_are_rebuilt(void **state)
{
	(void)state;
	if (!test_file("vectors/frames-published.txt"))
		skip();
	for_each_vector("frames-published", check_on_every_engine, (void *)"ieee802154");
}

#define SET(file, stack)                                                                      \
	{                                                                                     \
		file " as " stack, records_open_and_are_rebuilt, NULL, NULL, (const char *[]) \
		{                                                                             \
			"frames-" file, stack                                                 \
		}                                                                             \
	}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(published_records_open_and_are_rebuilt),
		SET("2003", "ieee802154"),
		SET("synthetic", "ieee802154"),
		SET("contiki-csma", "contiki-csma"),
		SET("contiki-tsch", "contiki-tsch"),
		SET("contiki-tsch-std", "contiki-tsch"),
		SET("contiki-tsch-std", "ieee802154"),
		SET("openthread", "thread"),
		SET("openwsn", "openwsn"),
		SET("openwsn-2015", "openwsn-2015"),
		SET("riot", "riot"),
		SET("tinysec", "tinysec"),
		SET("native", "native"),
		SET("tinysec-gcm", "tinysec-gcm"),
	};

	return cmocka_run_group_tests(tests, NULL, site_end);
}
