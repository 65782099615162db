/* Records that version 0.1.0 stored must keep their meaning. Never regenerate them. */
#include <sodium.h>

#include "site.h"

struct frozen {
	const char *id, *value;
};

static void start_from(struct site *site, const struct frozen records[], size_t count)
{
	for (const struct frozen *hex = records; hex < records + count; hex++) {
		uint8_t id[WSN_MAX_RECORD_ID_LEN], value[WSN_MAX_RECORD_LEN];
		struct wsn_record record = { { id, 0 }, { value, 0 } };

		assert_false(sodium_hex2bin(id, sizeof(id), hex->id, strlen(hex->id), NULL, &record.id.len, NULL));
		assert_false(sodium_hex2bin(value, sizeof(value), hex->value, strlen(hex->value), NULL,
					    &record.value.len, NULL));
		assert_ok(site_store(site, &record, 1));
	}
	site_start(site);
}

/* After a backup, "a" was allowed to send from 7000, and sent once. MOTE sent 1, 2, 300 and 5000, which is held.
 * OTHER_MOTE sent 9 and was readmitted. */
static void counters_gaps_and_a_held_frame_are_restored(void **state)
{
	static const struct frozen records[] = {
		{ "47", "00018911" },
		{ "4be5e11dd62fb4faf3", "000000d8360136ba" },
		{ "4bd369ee768d02b510", "00010000dc5a" },
		{ "43e5e11dd62fb4faf304030201004b1200", "00d83e0649" },
		{ "53e5e11dd62fb4faf305030201004b12000000", "00020031910c13" },
		{ "53e5e11dd62fb4faf304030201004b12000000",
		  "0029ac0202bb40024661280888270794b4e4f4cb03baff1a00210304030201004b120088"
		  "1300001cd7112f4c2e17d6a8fda10b1c78e1d2dfe77be2000002a8029788" },
	};
	struct site *site = site_new("native");
	struct wsn_tx tx = { .size = sizeof(tx), .dst = site->header.src, .key = "a" };
	struct frame sent = { .rx.size = sizeof(sent.rx) };
	struct wsn_buffer wire = { sent.bytes, sizeof(sent.bytes), 0 };
	const struct wsn_verdict *verdict;

	(void)state;
	site->config.out_of_order = true;
	site->config.max_gap = 1000;
	site_add_key(site, "barred", SECRET_B, 1);
	start_from(site, records, COUNT(records));
	assert_int_equal(wsn_gateway_uncommitted(site->gateway), 0);
	assert_false(site_key(site, 1).may_send);
	assert_ok(wsn_gateway_send(site->gateway, &tx, site_store, site, &wire));
	sent.rx.wire.len = wire.len;
	assert_int_equal(site_hear(site, sent)->header->counter, 7000 + 1024);

	assert_verdict(site_next(site, 300), "duplicate");
	assert_verdict(site_next(site, 1), "replay");
	assert_verdict(site_next(site, 2), "replay");
	assert_verdict(site_next(site, 3), "ok");
	assert_verdict(site_next(site, 299), "ok");
	verdict = site_next(site, 5001)->settled;
	assert_bytes(verdict->payload, site->payload);
	assert_int_equal(verdict->header->counter, 5000);
	assert_int_equal(verdict->rx->rssi, -70);
	assert_int_equal(verdict->rx->channel, 26);
	assert_int_equal(verdict->rx->time_us, 123456789012);

	site_sends(site, WSN_FRAME_DATA, OTHER_MOTE);
	verdict = site_next(site, 9);
	assert_verdict(verdict, "ok");
	assert_false(verdict->replay_checked);
}

/* The key replaced another, and has not sent. MOTE sent 500 under sequence 100. */
static void thread_sequence_is_restored(void **state)
{
	static const struct frozen records[] = {
		{ "47", "000000" },
		{ "4be7436dac785eaec4", "00010000dc5a" },
		{ "4b0153e521c46de85b", "00006400feffffff0ffb31" },
		{ "530153e521c46de85b04030201004b12000064", "0001f40357643a5a" },
	};
	struct site *site = site_new("thread");

	(void)state;
	start_from(site, records, COUNT(records));
	assert_int_equal(site_key(site, 0).sequence, 100);
	assert_true(site_key(site, 0).may_send);
	site->key->sequence = 100;
	site->header.key_index = 101;
	assert_verdict(site_next(site, 500), "duplicate");
	assert_verdict(site_next(site, 501), "ok");
}

/* Clock 7 read one second at a beacon in slot 5000000. MOTE sent ten slots later. */
static void slot_count_and_recent_frames_are_restored(void **state)
{
	static const struct frozen records[] = {
		{ "47", "000000" },
		{ "4b5440fd2fbbca2f60", "00010000dc5a" },
		{ "535440fd2fbbca2f6004030201004b12000200",
		  "0011ca96b10242d786f6e7e90000000000ca96b10200000000ca96b10200000000ca96b1"
		  "02e178" },
		{ "535440fd2fbbca2f60aa000000004b12000200", "0001c096b10213ae39a6" },
		{ "5400", "000700000000000000c096b102c0843dd289" },
	};
	struct site *site = site_new("openwsn");
	struct frame retry = site_frame(site, 5000100);

	(void)state;
	start_from(site, records, COUNT(records));
	retry.rx.has_asn = false;
	retry.rx.has_time = true;
	retry.rx.time_us = 2000000;
	retry.rx.clock = 7;
	assert_int_equal(site_mote(site, 0).counter, 5000010);
	assert_verdict(site_hear(site, retry), "duplicate");
	assert_verdict(site_next(site, 5000101), "ok");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(counters_gaps_and_a_held_frame_are_restored),
		cmocka_unit_test(thread_sequence_is_restored),
		cmocka_unit_test(slot_count_and_recent_frames_are_restored),
	};

	return cmocka_run_group_tests(tests, NULL, site_end);
}
