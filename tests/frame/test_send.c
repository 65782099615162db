/* The gateway never uses a nonce twice, whenever it is stopped. */
#include <stdlib.h>

#include "site.h"

static struct wsn_tx tx;
static struct frame sent;
static struct wsn_frame_header header = WSN_INIT(wsn_frame_header);

static struct site *sender_new(const char *stack)
{
	struct site *site = site_new(stack);

	site->config.has_address = true;
	site->config.address = site->header.src.len == 2 ? 1 : GATEWAY;
	tx = (struct wsn_tx){ .size = sizeof(tx), .dst = site->header.src, .payload = TEXT("valve on") };
	tx.dst.has_pan = false;
	return site;
}

static void allow(struct site *site, uint32_t first_counter)
{
	site_start(site);
	assert_ok(wsn_gateway_allow_sending(site->gateway, NULL, first_counter));
	site_commit(site);
}

static wsn_status send_one(struct site *site)
{
	struct wsn_buffer wire = { sent.bytes, sizeof(sent.bytes), 0 };
	wsn_status status = wsn_gateway_send(site->gateway, &tx, site_store, site, &wire);

	sent.rx = (struct wsn_rx){ .size = sizeof(sent.rx), .wire = { wire.data, wire.len } };
	if (status)
		assert_int_equal(wire.len, 0);
	else
		assert_ok(wsn_frame_parse(&site->network, sent.rx.wire, &header));
	return status;
}

static void mote_opens(const struct site *site, const struct wsn_key_config *config)
{
	struct wsn_frame_security security = WSN_INIT(wsn_frame_security);
	uint8_t mem[WSN_KEY_MEM], bytes[sizeof(sent.bytes)];
	struct wsn_buffer payload = { bytes, sizeof(bytes), 0 };
	struct wsn_aead_key *key;

	assert_ok(wsn_frame_key_init(&key, mem, sizeof(mem), &site->network, config, MOTE, true));
	security.key = key;
	assert_ok(wsn_frame_open(&site->network, &security, sent.rx.wire, &payload));
	assert_bytes(payload, tx.payload);
}

static void counters_only_rise_through_crashes_and_failed_stores(void **state)
{
	static const char *const stacks[] = { "ieee802154", "contiki-csma", "riot",  "thread",
					      "tinysec",    "tinysec-gcm",  "native" };

	(void)state;
	for (size_t stack = 0; stack < COUNT(stacks); stack++) {
		struct site *site = sender_new(stacks[stack]);
		uint32_t least = wsn_format_describe(site->network.format)->first_counter;

		allow(site, 0);
		for (size_t i = 0; i < 4000; i++) {
			wsn_status status;

			if (!random_below(i < 500 ? 10 : 3000))
				site_start(site);
			site->store_fails = !random_below(3);
			status = send_one(site);
			if (status == WSN_E_STORE && site->store_fails)
				continue;
			assert_ok(status);
			assert_true(header.counter >= least);
			least = header.counter + 1;
			mote_opens(site, site->key);
			assert_verdict(site_hear(site, sent), "echo");
		}
		assert_true(site->stores < 200);
	}
}

static void lost_state_bars_its_keys_but_not_later_ones(void **state)
{
	struct site *site = sender_new("ieee802154");

	(void)state;
	site_start(site);
	assert_int_equal(send_one(site), WSN_E_COUNTER);
	site_restart(site);
	assert_int_equal(send_one(site), WSN_E_COUNTER);
	site_add_key(site, "later", SECRET_B, 2);
	site_restart(site);
	assert_false(site_key(site, 0).may_send);
	assert_ok(send_one(site));
	assert_int_equal(header.key_index, 2);

	tx.key = "a";
	assert_int_equal(wsn_gateway_allow_sending(site->gateway, "b", 0), WSN_E_NO_KEY);
	assert_ok(wsn_gateway_allow_sending(site->gateway, "a", 7000));
	assert_ok(send_one(site));
	assert_int_equal(header.counter, 7000);
	assert_ok(wsn_gateway_allow_sending(site->gateway, "a", 0));
	assert_ok(send_one(site));
	assert_int_equal(header.counter, 7001);

	wsn_gateway_bar_sending(site->gateway);
	site_restart(site);
	assert_int_equal(send_one(site), WSN_E_COUNTER);
}

static void first_send_also_records_the_other_keys_bars(void **state)
{
	struct site *site = sender_new("ieee802154");

	(void)state;
	site_add_key(site, "b", SECRET_B, 2);
	site_start(site);
	assert_ok(wsn_gateway_allow_sending(site->gateway, "b", 0));
	assert_ok(send_one(site));
	site_start(site);
	assert_false(site_key(site, 0).may_send);
	assert_true(site_key(site, 1).may_send);
}

static void counters_never_wrap(void **state)
{
	static const struct {
		const char *stack;
		uint32_t last;
	} cases[] = { { "ieee802154", 0xfffffffe }, { "tinysec", 0xffff }, { "native", 0xfffffffe } };

	(void)state;
	for (size_t i = 0; i < COUNT(cases); i++) {
		struct site *site = sender_new(cases[i].stack);

		allow(site, cases[i].last);
		assert_ok(send_one(site));
		assert_int_equal(send_one(site), WSN_E_COUNTER);
		site_start(site);
		assert_int_equal(send_one(site), WSN_E_COUNTER);
	}
}

static void rival_with_our_nonces_stops_sending(void **state)
{
	static const char *const stacks[] = { "ieee802154", "tinysec", "native" };

	(void)state;
	for (size_t i = 0; i < 2 * COUNT(stacks); i++) {
		struct site *site = sender_new(stacks[i / 2]);
		uint32_t counter = i % 2 ? 5000 : 0;

		allow(site, 0);
		assert_ok(send_one(site));
		site_sends(site, header.type, header.type == WSN_FRAME_DOWNLINK ? MOTE : site->config.address);
		site->header.dst = header.dst;
		assert_verdict(site_hear(site, forged(site_frame(site, counter))), "bad-mic");
		assert_ok(send_one(site));
		assert_verdict(site_next(site, counter), "ok");
		site_restart(site);
		assert_int_equal(send_one(site), WSN_E_POLICY);
		allow(site, 0);
		site_start(site);
		assert_ok(send_one(site));
		assert_true(header.counter > counter);
	}
}

/* The operator's word covers only what this gateway sent. */
static void rivals_counters_outlast_its_readmission(void **state)
{
	static const char *const stacks[] = { "ieee802154", "tinysec", "native" };

	(void)state;
	for (size_t i = 0; i < COUNT(stacks); i++) {
		struct site *site = sender_new(stacks[i]);

		allow(site, 0);
		if (strcmp(stacks[i], "native") == 0) {
			site_sends(site, WSN_FRAME_DOWNLINK, MOTE);
			site->header.dst = tx.dst;
		} else {
			site_sends(site, WSN_FRAME_DATA, site->config.address);
		}
		assert_verdict(site_next(site, 5000), "ok");
		wsn_gateway_readmit_all(site->gateway);
		assert_verdict(site_next(site, 3), "ok");
		site_commit(site);
		allow(site, 0);
		assert_ok(send_one(site));
		assert_int_equal(header.counter, 5001);
	}
}

static void reply_follows_what_the_mote_last_sent(void **state)
{
	static const uint16_t short_address = 0x7c01;
	struct site *site = sender_new("ieee802154");

	(void)state;
	site_add_mote(site, "barn", MOTE, &short_address);
	site_add_key(site, "newer", SECRET_B, 2)->source = TEXT("12345678");
	site->network.min_level = 2;
	tx.dst = (struct wsn_address){ .value = short_address, .len = 2 };
	allow(site, 0);
	assert_ok(send_one(site));
	mote_opens(site, &site->keys[1]);
	assert_int_equal(header.key_id_mode, 3);
	assert_int_equal(header.level, 6);

	site->header.level = 3;
	site->header.dst.pan = 0x1234;
	assert_verdict(site_next(site, 1), "ok");
	assert_ok(send_one(site));
	mote_opens(site, site->key);
	assert_int_equal(header.level, 3);
	assert_int_equal(header.dst.pan, 0x1234);
	assert_true(header.ack_request);
	tx.dst.value = WSN_BROADCAST;
	assert_ok(send_one(site));
	assert_false(header.ack_request);
}

static void reply_follows_a_mote_to_another_pan_unless_one_is_given(void **state)
{
	struct site *site = sender_new("thread");
	struct wsn_mote_config *mote = site_add_mote(site, "barn", MOTE, NULL);

	(void)state;
	for (uint16_t pan = 1; pan <= 4; pan++) {
		if (pan % 2) {
			mote->has_pan = pan == 3;
			mote->pan = 0x7777;
			allow(site, 0);
		}
		site->header.dst.pan = pan;
		assert_verdict(site_next(site, pan), "ok");
		assert_ok(send_one(site));
		assert_int_equal(header.dst.pan, mote->has_pan ? mote->pan : pan);
	}
}

static void what_cannot_be_sent_is_refused(void **state)
{
	static const uint8_t zeros[200];
	struct site *site = sender_new("ieee802154");

	(void)state;
	site->key->has_mote = true;
	site->key->mote = MOTE;
	allow(site, 0);
	tx.payload = (struct wsn_bytes){ zeros, 125 - 21 - 5 - 4 };
	assert_ok(send_one(site));
	tx.payload.len++;
	assert_int_equal(send_one(site), WSN_E_SPACE);
	tx.level = 4;
	assert_int_equal(send_one(site), WSN_E_ARGUMENT);
	tx.dst.value = OTHER_MOTE;
	assert_int_equal(send_one(site), WSN_E_NO_KEY);
	tx.key = "a";
	assert_int_equal(send_one(site), WSN_E_NO_KEY);
	site->config.has_address = false;
	site_start(site);
	assert_int_equal(send_one(site), WSN_E_POLICY);
	tx.dst.len = 0;
	assert_int_equal(send_one(site), WSN_E_ARGUMENT);
	site = sender_new("openwsn");
	allow(site, 0);
	assert_int_equal(send_one(site), WSN_E_UNSUPPORTED);
}

/* The second key is away while the backup is restored, and then comes back. */
static void restore_without_second_key(struct site *site, size_t backup)
{
	site_roll_back(site, backup);
	site->key_count = 1;
	site_start(site);
	wsn_gateway_bar_sending(site->gateway);
	site_commit(site);
	site->key_count = 2;
	site_start(site);
}

static void backup_also_bars_a_key_that_comes_back_later(void **state)
{
	struct site *site = sender_new("ieee802154");
	size_t backup;

	(void)state;
	allow(site, 0);
	site_add_key(site, "b", SECRET_B, 2);
	site_start(site);
	assert_ok(send_one(site));
	backup = site->record_count;
	site_start(site);
	assert_ok(send_one(site));
	restore_without_second_key(site, backup);
	assert_int_equal(send_one(site), WSN_E_COUNTER);
	site_add_key(site, "new", TEXT("a third 16-B key"), 3);
	for (size_t run = 0; run < 2; run++) {
		site_start(site);
		assert_ok(send_one(site));
	}
}

static void records_out_of_order_lower_no_send_counter(void **state)
{
	struct site *site = sender_new("ieee802154");
	uint32_t last;

	(void)state;
	allow(site, 0);
	for (size_t run = 0; run < 2; run++) {
		site_start(site);
		assert_ok(send_one(site));
	}
	last = header.counter;
	site_start(site);
	for (size_t i = site->record_count; i-- > 2;)
		assert_ok(wsn_gateway_restore(site->gateway, &site->records[i]));
	assert_ok(send_one(site));
	assert_true(header.counter > last);
}

/* These nonces hold the short address, whatever long one the key file gives its owner. */
static void rival_is_known_by_its_nonce_not_its_name(void **state)
{
	static const uint16_t ours = 1;
	struct site *site = sender_new("tinysec-gcm");

	(void)state;
	site_add_mote(site, "mote", MOTE, &ours);
	allow(site, 0);
	assert_ok(send_one(site));
	assert_verdict(site_hear(site, sent), "echo");
	site_sends(site, WSN_FRAME_DATA, ours);
	assert_verdict(site_next(site, 5), "ok");
	assert_int_equal(send_one(site), WSN_E_POLICY);

	site = sender_new("contiki-csma");
	site->config.address = (uint64_t)ours << 48;
	allow(site, 0);
	assert_int_equal(send_one(site), WSN_E_POLICY);
}

static void backup_bars_a_key_that_had_only_received(void **state)
{
	static const char *const stacks[] = { "ieee802154", "thread" };

	(void)state;
	for (size_t i = 0; i < COUNT(stacks); i++) {
		struct site *site = sender_new(stacks[i]);
		size_t backup;

		allow(site, 0);
		site->key = site_add_key(site, "b", SECRET_B, 2);
		site_start(site);
		site->key->sequence = 1; /* a rotation, which Thread stores */
		site->header.key_id_mode = 1;
		site->header.key_index = 2;
		assert_verdict(site_next(site, 1), "ok");
		site_commit(site);
		backup = site->record_count;
		assert_ok(send_one(site));
		restore_without_second_key(site, backup);
		assert_int_equal(send_one(site), WSN_E_COUNTER);
	}
}

static void only_data_in_clear_brings_a_reply_in_clear(void **state)
{
	static const struct {
		enum wsn_frame_type type;
		uint8_t level, reply;
	} heard[] = {
		{ WSN_FRAME_BEACON, 1, 5 },  { WSN_FRAME_DATA, 6, 6 }, { WSN_FRAME_COMMAND, 2, 6 },
		{ WSN_FRAME_COMMAND, 7, 7 }, { WSN_FRAME_DATA, 2, 2 },
	};
	struct site *site = sender_new("ieee802154");

	(void)state;
	allow(site, 0);
	site->payload = TEXT("\0\0\0\0 suits every type");
	for (size_t i = 0; i < COUNT(heard); i++) {
		site_sends(site, heard[i].type, MOTE);
		site->header.level = heard[i].level;
		assert_verdict(site_next(site, i), "ok");
		assert_ok(send_one(site));
		assert_int_equal(header.level, heard[i].reply);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(counters_only_rise_through_crashes_and_failed_stores),
		cmocka_unit_test(lost_state_bars_its_keys_but_not_later_ones),
		cmocka_unit_test(first_send_also_records_the_other_keys_bars),
		cmocka_unit_test(counters_never_wrap),
		cmocka_unit_test(rival_with_our_nonces_stops_sending),
		cmocka_unit_test(rivals_counters_outlast_its_readmission),
		cmocka_unit_test(reply_follows_what_the_mote_last_sent),
		cmocka_unit_test(reply_follows_a_mote_to_another_pan_unless_one_is_given),
		cmocka_unit_test(what_cannot_be_sent_is_refused),
		cmocka_unit_test(backup_also_bars_a_key_that_comes_back_later),
		cmocka_unit_test(records_out_of_order_lower_no_send_counter),
		cmocka_unit_test(rival_is_known_by_its_nonce_not_its_name),
		cmocka_unit_test(backup_bars_a_key_that_had_only_received),
		cmocka_unit_test(only_data_in_clear_brings_a_reply_in_clear),
	};

	return cmocka_run_group_tests(tests, NULL, site_end);
}
