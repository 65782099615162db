/* A channel uses and accepts each counter once, through power cuts, wear and wrong calls. */
#include "fixture.h"

static const struct wsn_bytes secret = { (const uint8_t *)"sixteen byte key", 16 };
static const struct wsn_bytes reading = { (const uint8_t *)"21.5 degrees", 12 };
static const struct wsn_mote_native native = { .address = 7, .is_short = true };

/* The counter that was sent, or the status negated. */
static int64_t send_reading(struct mote *mote)
{
	struct wsn_buffer wire = ROOM(40);
	wsn_status status = wsn_mote_native_send(&mote->channel, &native, reading, &wire);

	assert_int_equal(wire.len == 0, status != WSN_OK);
	return status ? -status : (int64_t)little_endian(wire.data + 3, 4);
}

static void no_counter_repeats_through_power_cuts_and_wear(void **state)
{
	struct mote mote;
	int64_t last = -1, sent;

	(void)state;
	provision(&mote, "ccm-aes128", secret, 8);
	for (unsigned boots = 0; boots < 3000; boots++) {
		unsigned writes_before = mote.writes;

		mote.cut_at = mote.writes + 1 + (unsigned)random_below(6);
		for (size_t left = random_below(60); left && (sent = send_reading(&mote)) != -WSN_E_STORE; left--) {
			assert_true(sent > last);
			last = sent;
		}
		if (mote.writes > writes_before && mote.writes < mote.cut_at)
			mote.eeprom[random_below(WSN_MOTE_STORAGE_LEN)] ^= (uint8_t)(1 << random_below(8));
		assert_ok(boot(&mote));
	}
	assert_true(last > 30000);
}

static void a_sender_seldom_writes(void **state)
{
	struct mote mote;

	(void)state;
	provision(&mote, "ccm-aes128", secret, 8);
	mote.writes = 0;
	assert_int_equal(send_reading(&mote), 0);
	assert_ok(boot(&mote));
	for (int64_t counter = 16; counter < 100000; counter++)
		assert_int_equal(send_reading(&mote), counter);
	assert_in_range(mote.writes, 2 * (100000 / 1024), 2 * (100000 / 1024 + 8));
}

static void counters_end_and_never_wrap(void **state)
{
	struct wsn_mote_tinysec tinysec = { 1, 2, 3, false };
	struct wsn_mote_ieee802154 ieee = { .address = 1, .peer = 2 };
	struct wsn_buffer wire = ROOM(60);
	struct mote mote;

	(void)state;
	provision(&mote, "ccm-aes128", secret, 8);
	resume_at(&mote, 0xfffffffe);
	assert_int_equal(send_reading(&mote), 0xfffffffe);
	assert_int_equal(send_reading(&mote), -WSN_E_COUNTER);
	assert_ok(boot(&mote));
	assert_int_equal(send_reading(&mote), -WSN_E_COUNTER);
	assert_int_equal(wsn_mote_ieee802154_send(&mote.channel, &ieee, reading, &wire), WSN_E_COUNTER);

	provision(&mote, "eax-speck64-128", secret, 8);
	resume_at(&mote, 1 << 18);
	assert_int_equal(send_reading(&mote), -WSN_E_COUNTER);

	provision(&mote, "tinysec", secret, 4);
	resume_at(&mote, 0xffff);
	assert_ok(wsn_mote_tinysec_send(&mote.channel, &tinysec, reading, &wire));
	assert_int_equal(wsn_mote_tinysec_send(&mote.channel, &tinysec, reading, &wire), WSN_E_COUNTER);
}

static void lost_storage_stops_the_channel(void **state)
{
	struct mote mote;

	(void)state;
	provision(&mote, "ccm-aes128", secret, 8);
	mote.unreadable = true;
	assert_int_equal(boot(&mote), WSN_E_STORE);
	mote.unreadable = false;
	mote.eeprom[0] = mote.eeprom[COPY_LEN] = 2; /* a later version */
	assert_int_equal(boot(&mote), WSN_E_STORE);
	for (int blank = 0; blank <= 0xff; blank += 0xff) {
		memset(mote.eeprom, blank, sizeof(mote.eeprom));
		assert_int_equal(boot(&mote), WSN_E_STORE);
		assert_int_equal(send_reading(&mote), -WSN_E_ARGUMENT);
	}
	mote.cut_at = mote.writes + 1;
	assert_int_equal(wsn_mote_format(storage, &mote), WSN_E_STORE);
}

static wsn_status receive_command(struct mote *mote, uint32_t counter, bool forged)
{
	struct wsn_network network = { .size = sizeof(network), .format = wsn_format_find("native") };
	struct wsn_frame_security security = { .size = sizeof(security), .key = mote->key };
	struct wsn_frame_header header = WSN_INIT(wsn_frame_header);
	struct wsn_buffer wire = { guarded(0, 40), 40, 0 }, payload = ROOM(40);
	wsn_status status;

	assert_ok(wsn_frame_header_init(&header, &network, WSN_FRAME_DOWNLINK));
	header.dst = (struct wsn_address){ .value = native.address, .len = 2 };
	header.counter = counter;
	assert_ok(wsn_frame_seal(&network, &security, &header, reading, &wire));
	wire.data[wire.len - 1] ^= forged;
	memset(payload.data, 0, payload.cap);
	status = wsn_mote_native_receive(&mote->channel, &native, BYTES(wire), &payload);
	assert_int_equal(payload.len, status ? 0 : reading.len);
	assert_int_equal(memcmp(payload.data, reading.data, 4) == 0, status == WSN_OK);
	return status;
}

static void a_command_is_obeyed_at_most_once(void **state)
{
	struct mote mote;

	(void)state;
	provision(&mote, "ccm-aes128", secret, 8);
	assert_int_equal(receive_command(&mote, 1000, true), WSN_E_AUTH);
	assert_ok(receive_command(&mote, 0, false));
	assert_ok(receive_command(&mote, 5, false));
	assert_ok(boot(&mote));
	assert_int_equal(receive_command(&mote, 5, false), WSN_E_REPLAY);
	assert_int_equal(receive_command(&mote, 4, false), WSN_E_REPLAY);
	mote.cut_at = mote.writes + 1;
	assert_int_equal(receive_command(&mote, 6, false), WSN_E_STORE);
	assert_ok(boot(&mote));
	assert_int_equal(receive_command(&mote, 5, false), WSN_E_REPLAY);
	assert_ok(receive_command(&mote, 7, false));
}

static void bad_calls_are_refused_and_use_no_counter(void **state)
{
	struct wsn_mote_tinysec tinysec = { 1, 2, 3, true };
	struct wsn_mote_ieee802154 ieee = { .address = 1, .peer = 2 };
	struct wsn_mote_native too_long = { .address = 0x10000, .is_short = true };
	struct wsn_bytes cut_short = { reading.data, 2 };
	struct wsn_buffer small = ROOM(11);
	struct mote mote;
	struct wsn_mote_channel *channel = &mote.channel;

	(void)state;
	provision(&mote, "ccm-aes128", secret, 8);
	assert_int_equal(wsn_mote_native_send(channel, &native, reading, &small), WSN_E_SPACE);
	assert_int_equal(wsn_mote_ieee802154_send(channel, &ieee, reading, &small), WSN_E_SPACE);
	assert_int_equal(wsn_mote_tinysec_send(channel, &tinysec, reading, &small), WSN_E_SPACE);
	assert_int_equal(wsn_mote_native_receive(channel, &native, reading, &small), WSN_E_SPACE);
	assert_int_equal(wsn_mote_ieee802154_receive(channel, &ieee, reading, &small), WSN_E_SPACE);
	assert_int_equal(wsn_mote_tinysec_receive(channel, &tinysec, reading, &small), WSN_E_SPACE);
	assert_int_equal(wsn_mote_native_receive(channel, &native, cut_short, &small), WSN_E_MALFORMED);
	assert_int_not_equal(wsn_mote_ieee802154_receive(channel, &ieee, cut_short, &small), WSN_OK);
	assert_int_equal(wsn_mote_tinysec_receive(channel, &tinysec, cut_short, &small), WSN_E_MALFORMED);
	assert_int_equal(wsn_mote_native_send(channel, &too_long, reading, &small), WSN_E_ARGUMENT);
	assert_int_equal(wsn_mote_native_send(channel, &native, (struct wsn_bytes){ guarded(1, 40), 9 }, &ROOM(40)),
			 WSN_E_ARGUMENT);
	assert_int_equal(wsn_mote_native_receive(channel, NULL, reading, &small), WSN_E_ARGUMENT);
	assert_int_equal(wsn_mote_ieee802154_send(NULL, &ieee, reading, &small), WSN_E_ARGUMENT);
	assert_int_equal(wsn_mote_ieee802154_receive(channel, &ieee, reading, NULL), WSN_E_ARGUMENT);
	tinysec.gcm = false; /* which takes a 4-byte tag */
	assert_int_equal(wsn_mote_tinysec_send(channel, &tinysec, reading, &small), WSN_E_ARGUMENT);
	assert_int_equal(wsn_mote_tinysec_receive(channel, &tinysec, reading, &small), WSN_E_ARGUMENT);
	assert_int_equal(send_reading(&mote), 0);

	wsn_aead_key_wipe(mote.key);
	assert_int_equal(send_reading(&mote), -WSN_E_ARGUMENT);
	provision(&mote, "ccm-aes128", secret, 6);
	assert_int_equal(wsn_mote_ieee802154_send(channel, &ieee, reading, &ROOM(99)), WSN_E_ARGUMENT);
	assert_int_equal(wsn_mote_format(NULL, NULL), WSN_E_ARGUMENT);
	assert_int_equal(wsn_mote_start(NULL, mote.key, storage, &mote), WSN_E_ARGUMENT);
	assert_int_equal(wsn_mote_start(channel, NULL, storage, &mote), WSN_E_ARGUMENT);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(no_counter_repeats_through_power_cuts_and_wear),
		cmocka_unit_test(a_sender_seldom_writes),
		cmocka_unit_test(counters_end_and_never_wrap),
		cmocka_unit_test(lost_storage_stops_the_channel),
		cmocka_unit_test(a_command_is_obeyed_at_most_once),
		cmocka_unit_test(bad_calls_are_refused_and_use_no_counter),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
