/* Following the slot number through drift, gaps, steps and lies. */
#include "site.h"

#define SLOT_US 10000
#define SLOTS_A_SECOND 100

/* The sniffer's clock. */
static struct {
	int64_t offset_us, ppm;
	uint64_t name;
} sniffer;

static struct site *tsch_new(bool public_beacons)
{
	struct site *site = site_new(public_beacons ? "contiki-tsch" : "openwsn");

	if (public_beacons)
		site_add_key(site, "k1", PUBLIC_K1, 1)->beacons_only = true;
	sniffer.offset_us = INT64_C(1800000000000000);
	sniffer.ppm = 0;
	sniffer.name = 1;
	return site;
}

static struct frame timed(struct frame frame)
{
	int64_t true_us = (int64_t)frame.rx.asn * SLOT_US, jitter_us = (int64_t)random_below(4001) - 2000;

	frame.rx.time_us = (uint64_t)(sniffer.offset_us + true_us + true_us / 1000 * sniffer.ppm / 1000 + jitter_us);
	frame.rx.clock = sniffer.name;
	frame.rx.has_time = true;
	frame.rx.has_asn = false;
	frame.rx.asn = 0;
	return frame;
}

static struct frame beacon_at(struct site *site, uint64_t asn)
{
	struct wsn_frame_header data = site->header;
	struct frame beacon;

	site_sends(site, WSN_FRAME_BEACON, GATEWAY);
	site->key = &site->keys[site->key_count - 1];
	beacon = timed(site_frame(site, asn));
	site->key = site->keys;
	site->header = data;
	site->sender = data.src.value;
	return beacon;
}

static const struct wsn_verdict *data_at(struct site *site, uint64_t asn)
{
	return site_hear(site, timed(site_frame(site, asn)));
}

/* A forged frame is charged for each ASN tried, so count how many of them a cap of 120 checks lets in. */
static size_t tries_at(struct site *site, struct wsn_input *input, uint64_t asn)
{
	static uint64_t now_ms;
	struct frame frame = forged(timed(site_frame(site, asn)));
	size_t checked = 0;

	frame.rx.input = input;
	frame.rx.now_ms = now_ms += 60000;
	while (site_hear(site, frame)->code != WSN_VERDICT_THROTTLED)
		checked++;
	frame.rx.now_ms = now_ms += 60000;
	site_hear(site, frame);
	return checked ? 120 / checked : 0;
}

static void no_frame_is_lost_in_a_day_at_100_ppm(void **state)
{
	(void)state;
	for (int run = 0; run < 4; run++) {
		struct site *site = tsch_new(run & 1);
		uint64_t asn = UINT32_MAX - 43200 * SLOTS_A_SECOND;
		struct frame frame;
		struct wsn_input *input;

		assert_ok(wsn_input_new(&input, 1, 12));
		sniffer.ppm = run & 2 ? 100 : -100;
		frame = beacon_at(site, asn);
		frame.rx.input = input;
		assert_verdict(site_hear(site, frame), "ok");
		for (size_t i = 0; i < 2880; i++) {
			asn += 30 * SLOTS_A_SECOND;
			if (i % 100 == 0)
				assert_int_equal(tries_at(site, input, asn), 3);
			frame = timed(site_frame(site, asn));
			frame.rx.input = input;
			assert_int_equal(site_hear(site, frame)->asn, asn);
		}
		assert_int_equal(site_mote(site, run & 1 ? 0 : 1).accepted, 2880);
		wsn_input_free(input);
	}
}

static void first_beacon_ends_a_gap_or_a_step(void **state)
{
	(void)state;
	for (int run = 0; run < 2; run++) {
		struct site *site = tsch_new(run);
		uint64_t asn = 5000000;

		sniffer.ppm = 100;
		assert_verdict(data_at(site, asn), "no-asn");
		assert_verdict(site_hear(site, beacon_at(site, ++asn)), "ok");
		assert_verdict(data_at(site, ++asn), "ok");
		asn += 600 * SLOTS_A_SECOND;
		assert_verdict(data_at(site, asn), "no-asn");
		for (int64_t step_us = 0; step_us > -INT64_C(1000000000000); step_us = 70000 - 9 * step_us) {
			sniffer.offset_us += step_us;
			assert_int_not_equal(data_at(site, ++asn)->code, WSN_VERDICT_OK);
			assert_verdict(site_hear(site, beacon_at(site, ++asn)), "ok");
			assert_verdict(data_at(site, asn += 30 * SLOTS_A_SECOND), "ok");
		}
	}
}

static void count_survives_a_restart_and_reopens_nothing(void **state)
{
	struct site *site = tsch_new(true);
	struct frame old;
	uint64_t asn = 5000100;

	(void)state;
	sniffer.ppm = 100;
	site_hear(site, beacon_at(site, 5000000));
	old = timed(site_frame(site, asn));
	assert_verdict(site_hear(site, old), "ok");
	for (size_t i = 0; i < 50; i++) {
		site_restart(site);
		assert_verdict(data_at(site, asn += 90 * SLOTS_A_SECOND), "ok");
	}
	site_restart(site);
	assert_int_not_equal(site_hear(site, old)->code, WSN_VERDICT_OK);

	site_restart(site);
	sniffer.offset_us += 5000000;
	assert_verdict(data_at(site, ++asn), "no-asn");
	site_hear(site, beacon_at(site, ++asn));
	assert_verdict(data_at(site, ++asn), "ok");
}

static void counts_of_the_latest_256_clocks_are_stored(void **state)
{
	struct site *site = tsch_new(false);
	uint64_t asn = 5000000;

	(void)state;
	for (sniffer.name = 1; sniffer.name <= 300; sniffer.name++) {
		sniffer.offset_us = (int64_t)sniffer.name * 1000000;
		assert_verdict(site_hear(site, beacon_at(site, ++asn)), "ok");
	}
	for (sniffer.name = 1; sniffer.name <= 300; sniffer.name++) {
		site_restart(site);
		sniffer.offset_us = (int64_t)sniffer.name * 1000000;
		assert_verdict(data_at(site, ++asn), sniffer.name > 300 - 256 ? "ok" : "no-asn");
	}
}

static void lying_beacon_loses_no_frame_and_moves_no_state(void **state)
{
	struct site *site = tsch_new(true);
	struct frame lie = beacon_at(site, 900000000);

	(void)state;
	assert_false(site_hear(site, beacon_at(site, 5000000))->replay_checked);
	for (uint64_t asn = 5000100; asn < 5010000; asn += 100) {
		assert_verdict(data_at(site, asn), "ok");
		site_commit(site);
		lie.rx.time_us = site->last.rx.time_us;
		assert_verdict(site_hear(site, lie), "ok");
		assert_verdict(site_hear(site, forged(lie)), "bad-mic");
		assert_int_equal(wsn_gateway_uncommitted(site->gateway), 0);
	}
	site->key = &site->keys[1];
	site->header.key_index = 1;
	assert_verdict(data_at(site, 5010000), "no-key");
}

static void retry_in_another_slot_is_a_duplicate(void **state)
{
	struct site *site = tsch_new(false);
	struct frame retry;

	(void)state;
	assert_verdict(site_next(site, 5000000), "ok");
	assert_verdict(site_next(site, 5000001), "ok");
	site_restart(site);
	site->header.sequence -= 2;
	retry = site_frame(site, 5000000 + 60 * SLOTS_A_SECOND);
	assert_verdict(site_hear(site, retry), "duplicate");
	site->header.sequence--;
	assert_verdict(site_next(site, 5000001 + 60 * SLOTS_A_SECOND), "ok");
	assert_verdict(site_hear(site, retry), "replay");
	site->header.sequence--;
	site->payload = TEXT("other");
	assert_verdict(site_next(site, 5007000), "ok");
}

static void restarted_coordinator_is_named(void **state)
{
	struct site *site = tsch_new(true);

	(void)state;
	site_hear(site, beacon_at(site, 5000000));
	assert_verdict(data_at(site, 5000100), "ok");
	sniffer.offset_us += INT64_C(5001000) * SLOT_US;
	site_hear(site, beacon_at(site, 10));
	for (uint64_t asn = 500; asn < 100000; asn += 500)
		assert_verdict(data_at(site, asn), "asn-reset");
	assert_true(site_mote(site, 0).uses_asn);
}

static void late_frames_are_taken_among_the_last_64(void **state)
{
	struct site *site = tsch_new(false);

	(void)state;
	site->config.out_of_order = true;
	for (uint64_t i = 0; i < 100; i++)
		assert_verdict(site_next(site, 5000000 + 1000 * i), "ok");
	site_restart(site);
	assert_verdict(site_next(site, 5034500), "replay");
	assert_verdict(site_next(site, 5036500), "ok");
	assert_verdict(site_next(site, 5036500), "replay");
	assert_verdict(site_next(site, 5037000), "replay");
}

static void ack_takes_its_sender_and_slot_from_its_own_radio(void **state)
{
	struct site *site = tsch_new(true);
	struct frame data = site_frame(site, 5000000), ack, lie;
	uint8_t sequence = site->header.sequence;
	struct wsn_input *input;

	(void)state;
	site->header.dst.value = OTHER_MOTE;
	site->header.sequence--;
	lie = forged(site_frame(site, 5000001));
	site_sends(site, WSN_FRAME_ACK, GATEWAY);
	site->header.src.len = 0;
	site->header.sequence = sequence - 1;
	site->payload.len = 0;
	ack = site_frame(site, 5000000);
	ack.rx.has_asn = false;
	assert_ok(wsn_input_new(&input, 2, 0));
	data.rx.input = ack.rx.input = lie.rx.input = input;
	assert_verdict(site_hear(site, data), "ok");
	assert_verdict(site_hear(site, lie), "bad-mic");
	ack.rx.radio = 1;
	assert_verdict(site_hear(site, ack), "unknown-address");
	ack.rx.radio = 0;
	assert_verdict(site_hear(site, ack), "ok");
	assert_int_equal(site_hear(site, ack)->sender, GATEWAY);
	wsn_input_free(input);
}

static void jump_in_slots_is_held_too(void **state)
{
	struct site *site = tsch_new(false);
	const struct wsn_verdict *verdict;

	(void)state;
	site->config.max_gap = 10;
	assert_verdict(site_next(site, 5000000), "ok");
	assert_verdict(site_next(site, 5002560), "ok");
	assert_verdict(site_next(site, 6000000), "held");
	site->header.sequence--;
	verdict = site_next(site, 6000007);
	assert_verdict(verdict->settled, "ok");
	assert_int_equal(verdict->settled->asn, 6000000);
	assert_verdict(verdict, "duplicate");
}

static void retry_of_a_frame_that_a_beacon_confirmed_is_a_duplicate(void **state)
{
	struct site *site = tsch_new(false);
	struct frame held, retry;

	(void)state;
	site->config.max_gap = 10;
	assert_verdict(site_next(site, 5000000), "ok");
	held = site_frame(site, 6000000);
	site->header.sequence--;
	retry = site_frame(site, 6000007);
	assert_verdict(site_hear(site, held), "held");
	site_sends(site, WSN_FRAME_BEACON, MOTE);
	assert_verdict(site_next(site, 6000003)->settled, "ok");
	assert_verdict(site_hear(site, retry), "duplicate");
}

static void retry_past_a_small_max_gap_is_a_duplicate(void **state)
{
	struct site *site = tsch_new(false);

	(void)state;
	site->config.max_gap = 1;
	assert_verdict(site_next(site, 5000000), "ok");
	site->header.sequence--;
	assert_verdict(site_next(site, 5000300), "duplicate");
	assert_null(site_next(site, 5000301)->settled);
	assert_verdict(site_next(site, 5000600), "held");
}

/* The frame before an ACK can be anyone's, so it must not give one nonce a second name. */
static void ack_is_not_fresh_again_under_another_name(void **state)
{
	static const struct {
		const char *stack;
		struct wsn_address alias;
		const char *first;
	} cases[] = {
		{ "openwsn", { .value = 0xba55ec00feca0007, .pan = 0xfeca, .len = 8, .has_pan = true }, "ok" },
		{ "contiki-csma", { .value = 7, .pan = 0x1234, .len = 2, .has_pan = true }, "unknown-address" },
	};

	(void)state;
	for (size_t i = 0; i < COUNT(cases); i++) {
		struct site *site = site_new(cases[i].stack);
		struct frame data, lie, ack;

		site->header.version = 2;
		site->header.dst.len = 2;
		site->header.dst.value = 7;
		data = site_frame(site, 5000000);
		site->header.dst = cases[i].alias;
		site->header.sequence = 0;
		lie = forged(site_frame(site, 5000000));
		site_sends(site, WSN_FRAME_ACK, i ? UINT64_C(7) << 48 : cases[i].alias.value);
		site->header.src.len = 0;
		site->payload.len = 0;
		ack = site_frame(site, 5000000);
		assert_verdict(site_hear(site, data), "ok");
		assert_verdict(site_hear(site, ack), cases[i].first);
		site_restart(site);
		assert_verdict(site_hear(site, lie), "bad-mic");
		assert_verdict(site_hear(site, ack), "unknown-address");
	}
}

/* A payload that starts like header IEs has two readings, and either could pass by luck. */
static void second_reading_is_charged_as_a_check(void **state)
{
	struct site *site = tsch_new(true);
	struct frame frame;

	(void)state;
	site->payload = TEXT("\x80\x3f is left in clear");
	frame = forged(site_frame(site, 5000000));
	assert_ok(wsn_input_new(&frame.rx.input, 1, 1));
	for (size_t i = 0; i < 6; i++)
		assert_verdict(site_hear(site, frame), i < 5 ? "bad-mic" : "throttled");
	wsn_input_free(frame.rx.input);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(no_frame_is_lost_in_a_day_at_100_ppm),
		cmocka_unit_test(first_beacon_ends_a_gap_or_a_step),
		cmocka_unit_test(count_survives_a_restart_and_reopens_nothing),
		cmocka_unit_test(counts_of_the_latest_256_clocks_are_stored),
		cmocka_unit_test(lying_beacon_loses_no_frame_and_moves_no_state),
		cmocka_unit_test(retry_in_another_slot_is_a_duplicate),
		cmocka_unit_test(restarted_coordinator_is_named),
		cmocka_unit_test(late_frames_are_taken_among_the_last_64),
		cmocka_unit_test(ack_takes_its_sender_and_slot_from_its_own_radio),
		cmocka_unit_test(jump_in_slots_is_held_too),
		cmocka_unit_test(retry_of_a_frame_that_a_beacon_confirmed_is_a_duplicate),
		cmocka_unit_test(retry_past_a_small_max_gap_is_a_duplicate),
		cmocka_unit_test(ack_is_not_fresh_again_under_another_name),
		cmocka_unit_test(second_reading_is_charged_as_a_check),
	};

	return cmocka_run_group_tests(tests, NULL, site_end);
}
