/* Which key, sender and verdict a frame gets, singly and in batches. */
#include "site.h"

static const uint16_t short_address = 0x7c01;

static void each_cause_has_its_own_verdict(void **state)
{
	struct site *site = site_new("ieee802154");
	struct frame frame = site_frame(site, 1);
	struct wsn_buffer wire = { frame.bytes, sizeof(frame.bytes), frame.rx.wire.len };

	(void)state;
	site->network.min_level = 5;
	assert_ok(wsn_fcs_append(&wire, frame.rx.fcs_len = 4));
	frame.rx.wire.len = wire.len;
	assert_verdict(site_hear(site, forged(frame)), "bad-fcs");
	assert_verdict(site_hear(site, frame), "ok");
	frame.rx.cut = true;
	assert_verdict(site_hear(site, frame), "malformed");
	frame = site_frame(site, 2);
	memset(frame.bytes + 22, 0xff, 4);
	assert_verdict(site_hear(site, frame), "malformed");
	frame.bytes[0] |= 7;
	assert_verdict(site_hear(site, frame), "unsupported");
	site->key->secret = SECRET_B;
	assert_verdict(site_next(site, 2), "bad-mic");
	site->header.key_id_mode = site->header.key_index = 1;
	assert_verdict(site_next(site, 2), "no-key");
	site->header.src = (struct wsn_address){ .value = short_address, .len = 2 };
	assert_verdict(site_next(site, 2), "unknown-address");
	for (site->header.level = 1; site->header.level <= 4; site->header.level++)
		assert_verdict(site_next(site, 2), "level-too-low");
	site->header.level = 0;
	site->header.secured = false;
	assert_bytes(site_next(site, 2)->payload, site->payload);
	assert_null(wsn_verdict_name(WSN_VERDICT_COUNT));
}

static void short_addresses_hold_in_their_pan(void **state)
{
	struct site *site = site_new("ieee802154");
	struct wsn_mote_config third = {
		.size = sizeof(third), .address = 3, .shorts = &short_address, .short_count = 1
	};

	(void)state;
	for (uint16_t pan = 1; pan <= 2; pan++) {
		struct wsn_mote_config *mote = site_add_mote(site, "mote", MOTE + pan, &short_address);

		mote->has_pan = true;
		mote->pan = pan;
	}
	site_start(site);
	assert_int_equal(wsn_gateway_add_mote(site->gateway, &third), WSN_E_POLICY);
	assert_string_equal(wsn_gateway_error(site->gateway), "another mote has this short address");
	assert_int_equal(wsn_gateway_add_mote(site->gateway, site->motes), WSN_E_POLICY);
	site->header.src = (struct wsn_address){ .value = short_address, .len = 2 };
	for (uint16_t pan = 1; pan <= 2; pan++) {
		site->header.dst.pan = pan;
		site->sender = MOTE + pan;
		assert_int_equal(site_next(site, 1)->mote_index, pan - 1);
	}
	site->header.dst.pan = 3;
	assert_verdict(site_next(site, 1), "unknown-address");
	assert_int_equal(site_totals(site).verdicts[WSN_VERDICT_OK], 2);
	assert_int_equal(wsn_gateway_add_mote(site->gateway, &third), WSN_E_POLICY);
}

static void keys_bound_to_a_mote_or_source_open_nothing_else(void **state)
{
	struct site *site = site_new("ieee802154");

	(void)state;
	site->key->has_mote = true;
	site->key->mote = MOTE;
	site_add_key(site, "sourced", SECRET_B, 3)->source = TEXT("abcd");
	assert_string_equal(site_next(site, 1)->key, "a");
	site_sends(site, WSN_FRAME_DATA, OTHER_MOTE);
	assert_verdict(site_next(site, 1), "no-key");
	site->header.dst.value = MOTE;
	assert_verdict(site_next(site, 1), "ok");

	site->key = &site->keys[1];
	site->header.key_index = 3;
	memcpy(site->header.key_source, "abcd", 4);
	for (site->header.key_id_mode = 1; site->header.key_id_mode <= 3; site->header.key_id_mode++)
		assert_verdict(site_next(site, 1), site->header.key_id_mode == 2 ? "ok" : "no-key");
}

static void keys_that_share_an_index_all_work(void **state)
{
	static const char text[] = "0123456789abcdefghijklmnop";
	struct site *site = site_new("ieee802154");

	(void)state;
	for (size_t i = 1; i < WSN_MAX_KEYS_PER_ID; i++)
		site_add_key(site, NULL, (struct wsn_bytes){ (const uint8_t *)text + i, 16 }, 0);
	site_start(site);
	assert_int_equal(wsn_gateway_add_key(site->gateway, site->key), WSN_E_POLICY);
	for (size_t i = 0; i < 100; i++) {
		size_t key = random_below(WSN_MAX_KEYS_PER_ID);

		site->key = &site->keys[key];
		assert_int_equal(site_next(site, i)->key_index, key);
		assert_int_equal(site_mote(site, 0).key_index, key);
	}
	assert_int_equal(site_totals(site).verdicts[WSN_VERDICT_OK], 100);
}

static void bad_keys_are_refused(void **state)
{
	struct site *site = site_new("native");
	struct wsn_key_config key = *site->key;

	(void)state;
	site_start(site);
	key.alg = "no such thing";
	assert_int_equal(wsn_gateway_add_key(site->gateway, &key), WSN_E_UNSUPPORTED);
	key.alg = "lettersoup";
	assert_int_equal(wsn_gateway_add_key(site->gateway, &key), WSN_E_POLICY);
	key.allow_weak = true;
	assert_ok(wsn_gateway_add_key(site->gateway, &key));
	key.tag_len = 3;
	assert_int_equal(wsn_gateway_add_key(site->gateway, &key), WSN_E_ARGUMENT);
	key = *site->key;
	key.secret.len = 15;
	assert_int_equal(wsn_gateway_add_key(site->gateway, &key), WSN_E_ARGUMENT);
	site_commit(site);
	assert_int_equal(wsn_gateway_add_key(site->gateway, site->key), WSN_E_POLICY);
}

static const struct wsn_verdict *under_sequence(struct site *site, uint32_t sequence, uint32_t counter)
{
	struct wsn_key_config key = site->keys[0];
	const struct wsn_verdict *verdict;

	key.sequence = sequence;
	site->key = &key;
	site->header.key_index = (uint8_t)(sequence % 128 + 1);
	verdict = site_next(site, counter);
	site->key = site->keys;
	return verdict;
}

static void thread_follows_its_rotations(void **state)
{
	struct site *site = site_new("thread");

	(void)state;
	site->config.max_senders = 1; /* which counts motes, not their rotations */
	for (uint32_t sequence = 0; sequence < 300; sequence++) {
		assert_int_equal(under_sequence(site, sequence, 100)->key_sequence, sequence);
		assert_verdict(under_sequence(site, sequence - (sequence > 0), 101 + (sequence > 0)), "ok");
	}
	site_restart(site);
	assert_int_equal(site_key(site, 0).sequence, 299);
	assert_verdict(under_sequence(site, 290, 99), "replay");
	assert_verdict(under_sequence(site, 399, 0), "ok");
	assert_verdict(under_sequence(site, 299, 200), "ok");
	assert_verdict(under_sequence(site, 600, 0), "bad-mic");
	assert_int_equal(site_key(site, 0).sequence, 399);
	site->header.key_id_mode = 0;
	assert_verdict(site_next(site, 1), "no-key");
}

static void only_a_sequence_that_a_frame_proved_is_stored(void **state)
{
	struct site *site = site_new("thread");

	(void)state;
	site->key->sequence = 5000;
	assert_verdict(under_sequence(site, 500, 1), "bad-mic");
	site->key->sequence = 510;
	site_restart(site);
	assert_verdict(under_sequence(site, 500, 1), "ok");
	site->key->sequence = 0;
	site_restart(site);
	assert_int_equal(site_key(site, 0).sequence, 500);
	assert_verdict(site_hear(site, site->last), "duplicate");
}

static void failed_checks_are_capped_for_each_input(void **state)
{
	struct site *site = site_new("ieee802154");
	struct frame bad = forged(site_frame(site, 1)), good = site_frame(site, 1);

	(void)state;
	site_add_key(site, "second", SECRET_B, 0);
	assert_ok(wsn_input_new(&bad.rx.input, 1, 10));
	for (size_t i = 0; i < 60; i++)
		assert_verdict(site_hear(site, bad), i < 50 ? "bad-mic" : "throttled");
	assert_verdict(site_hear(site, good), "ok");
	bad.rx.now_ms = 1000;
	for (size_t i = 0; i < 10; i++)
		assert_verdict(site_hear(site, bad), i < 5 ? "bad-mic" : "throttled");
	wsn_input_free(bad.rx.input);
}

static void id_ignores_the_radio_but_not_the_frame(void **state)
{
	struct site *site = site_new("tinysec");
	uint8_t ids[2][WSN_FRAME_ID_LEN];

	(void)state;
	for (site->header.level = 1; site->header.level <= 5; site->header.level += 4) {
		struct frame frame = site_frame(site, 1);

		for (frame.rx.time_us = 0; frame.rx.time_us < 2; frame.rx.time_us++)
			wsn_verdict_id(site_hear(site, frame), ids[frame.rx.time_us]);
		assert_int_equal(!memcmp(ids[0], ids[1], sizeof(*ids)), site->header.level == 5);
	}
	site->header.level = 5;
	wsn_verdict_id(site_next(site, 2), ids[1]);
	assert_memory_not_equal(ids[0], ids[1], sizeof(*ids));
}

static struct frame any_frame(struct site *site, size_t number)
{
	static struct frame before[50];
	static uint8_t text[29];
	const struct wsn_format_info *info = wsn_format_describe(site->network.format);
	uint64_t position = 2000000 * info->tsch + number - random_below(20) + (random_below(50) ? 20 : 3000);
	struct wsn_key_config key = site->keys[random_below(site->key_count)];
	struct frame frame;

	if (number >= COUNT(before) && !random_below(8))
		return before[random_below(COUNT(before))];
	site_sends(site,
		   info->family || random_below(4) ? WSN_FRAME_DATA
		   : info->tsch && random_below(2) ? WSN_FRAME_BEACON
						   : WSN_FRAME_ACK,
		   1 + random_below(number / 100 + 1));
	site->header.dst.value = 1 + random_below(2);
	site->header.src.len = site->header.type == WSN_FRAME_ACK ? 0 : site->header.src.len;
	key.sequence = (uint32_t)(number / 300 + random_below(2));
	if (!strcmp(info->name, "thread"))
		site->header.key_index = (uint8_t)(key.sequence + 1);
	random_fill(text, sizeof(text));
	site->payload = (struct wsn_bytes){ text, site->header.type == WSN_FRAME_ACK ? 0 : random_below(sizeof(text)) };
	site->key = &key;
	frame = site_frame(site, position);
	site->key = site->keys;
	frame.rx.has_time = true;
	frame.rx.time_us = position * 10000 + random_below(9000);
	frame.rx.has_asn &= !random_below(4);
	frame.rx.now_ms = number * 10;
	return before[number % COUNT(before)] = random_below(10) ? frame : forged(frame);
}

static void assert_same(const struct wsn_verdict *a, const struct wsn_verdict *b)
{
	for (; a && b; a = a->settled, b = b->settled) {
		assert_int_equal(!a->settled, !b->settled);
		assert_int_equal(a->code, b->code);
		assert_int_equal(a->sender, b->sender);
		assert_int_equal(a->key_index, b->key_index);
		assert_int_equal(a->asn, b->asn);
		assert_int_equal(a->highest, b->highest);
		assert_bytes(a->payload, b->payload);
	}
}

static void batches_equal_single_calls(void **state)
{
	static struct frame frames[WSN_GATEWAY_BATCH];

	(void)state;
	for (size_t stack = 0; wsn_format_at(stack); stack++) {
		struct site *site = site_new(wsn_format_describe(wsn_format_at(stack))->name);
		const struct wsn_verdict *verdicts[WSN_GATEWAY_BATCH];
		const struct wsn_rx *batch[WSN_GATEWAY_BATCH];
		struct wsn_input *inputs[2];
		struct wsn_gateway *batched;
		size_t count = 0;

		site_add_key(site, "b", SECRET_B, 0);
		site->keys[0].any_index = site->keys[1].any_index = true;
		site->config = (struct wsn_gateway_config){ sizeof(site->config), &site->network, 25, stack & 1,
							    .max_gap = 1000 };
		batched = site_gateway(site);
		assert_ok(wsn_input_new(&inputs[0], 1, 20));
		assert_ok(wsn_input_new(&inputs[1], 1, 20));
		for (size_t number = 0; number < 3000; number += count) {
			count = 1 + random_below(WSN_GATEWAY_BATCH);
			for (size_t i = 0; i < count; i++) {
				frames[i] = any_frame(site, number + i);
				frames[i].rx.wire.data = frames[i].bytes;
				frames[i].rx.input = inputs[0];
				batch[i] = &frames[i].rx;
			}
			assert_ok(wsn_gateway_receive(batched, batch, verdicts, count));
			for (size_t i = 0; i < count; i++) {
				frames[i].rx.input = inputs[1];
				assert_same(verdicts[i], site_hear(site, frames[i]));
			}
		}
		assert_true(site_totals(site).verdicts[WSN_VERDICT_OK] > 200);
		wsn_gateway_free(batched);
		wsn_input_free(inputs[0]);
		wsn_input_free(inputs[1]);
	}
}

static void many_motes_each_have_their_own_key(void **state)
{
	struct site *site = site_new("ieee802154");
	uint64_t secret[2] = { 0 };

	(void)state;
	site->key_count = 0;
	site_start(site);
	site->key->secret = (struct wsn_bytes){ (const uint8_t *)secret, sizeof(secret) };
	site->key->has_mote = true;
	for (site->key->mote = 0; site->key->mote < 5000; secret[0] = ++site->key->mote)
		assert_ok(wsn_gateway_add_key(site->gateway, site->key));
	for (secret[0] = 0; secret[0] < 5000; secret[0]++) {
		site_sends(site, WSN_FRAME_DATA, secret[0]);
		assert_int_equal(site_next(site, 1)->key_index, secret[0]);
		assert_verdict(site_next(site, 2), "ok");
	}
}

static void wrong_arguments_judge_nothing(void **state)
{
	struct site *site = site_new("ieee802154");
	struct wsn_rx wrong[] = { { 0 },
				  { .size = sizeof(*wrong), .fcs_len = 3 },
				  { .size = sizeof(*wrong), .radio = 1 },
				  { .size = sizeof(*wrong), .wire.len = 1 } };
	const struct wsn_verdict *verdicts[2];
	struct wsn_gateway *gateway;
	struct wsn_input *input;

	(void)state;
	site_next(site, 1);
	for (size_t i = 0; i < COUNT(wrong); i++)
		assert_int_equal(wsn_gateway_receive(site->gateway,
						     (const struct wsn_rx *[]){ &site->last.rx, &wrong[i] }, verdicts,
						     2),
				 WSN_E_ARGUMENT);
	assert_int_equal(site_mote(site, 0).duplicates, 0);
	assert_int_equal(wsn_gateway_receive(site->gateway, NULL, verdicts, WSN_GATEWAY_BATCH + 1), WSN_E_ARGUMENT);
	assert_int_equal(wsn_input_new(&input, 0, 0), WSN_E_ARGUMENT);
	site->network.engine = "no such engine";
	assert_int_equal(wsn_gateway_new(&gateway, &site->config), WSN_E_UNSUPPORTED);
	site->network.min_level = 8;
	assert_int_equal(wsn_gateway_new(&gateway, &site->config), WSN_E_ARGUMENT);
	assert_null(gateway);
}

static void frame_without_a_mic_is_refused_unless_allowed(void **state)
{
	struct site *site = site_new("ieee802154");
	struct frame frame;

	(void)state;
	site->network.allow_no_mic = true;
	site->header.level = 4;
	frame = site_frame(site, 1);
	site_start(site);
	assert_verdict(site_hear(site, frame), "no-mic");
	site->network.allow_no_mic = false;
	site_start(site);
	assert_verdict(site_hear(site, frame), "level-too-low");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(frame_without_a_mic_is_refused_unless_allowed),
		cmocka_unit_test(each_cause_has_its_own_verdict),
		cmocka_unit_test(short_addresses_hold_in_their_pan),
		cmocka_unit_test(keys_bound_to_a_mote_or_source_open_nothing_else),
		cmocka_unit_test(keys_that_share_an_index_all_work),
		cmocka_unit_test(bad_keys_are_refused),
		cmocka_unit_test(thread_follows_its_rotations),
		cmocka_unit_test(only_a_sequence_that_a_frame_proved_is_stored),
		cmocka_unit_test(failed_checks_are_capped_for_each_input),
		cmocka_unit_test(id_ignores_the_radio_but_not_the_frame),
		cmocka_unit_test(batches_equal_single_calls),
		cmocka_unit_test(many_motes_each_have_their_own_key),
		cmocka_unit_test(wrong_arguments_judge_nothing),
	};

	return cmocka_run_group_tests(tests, NULL, site_end);
}
