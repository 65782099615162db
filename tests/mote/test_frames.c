/* The sender and receiver, on the host, against other stacks' frames. */
#include "fixture.h"
#include "support/vectors.h"

static void assert_same(struct wsn_buffer got, struct wsn_bytes wanted)
{
	assert_int_equal(got.len, wanted.len);
	assert_memory_equal(got.data, wanted.data, got.len);
}

static void check_native(const struct vector *vector, void *checked)
{
	struct wsn_bytes frame = guarded_copy(0, vector_bytes(vector, "frame"));
	struct wsn_bytes payload = vector_bytes(vector, "payload");
	struct wsn_mote_native link = { vector_number(vector, "mote"), frame.data[0] >> 2 & 7, !(frame.data[0] & 3) };
	struct wsn_buffer out = ROOM(frame.len);
	struct mote mote;

	provision(&mote, vector_text(vector, "alg"), vector_bytes(vector, "key"),
		  (size_t)vector_number(vector, "taglen"));
	resume_at(&mote, (uint32_t)vector_number(vector, "counter"));
	if (vector_number(vector, "downlink")) {
		assert_ok(wsn_mote_native_receive(&mote.channel, &link, frame, &out));
		assert_same(out, payload);
		assert_int_equal(wsn_mote_native_receive(&mote.channel, &link, frame, &out), WSN_E_REPLAY);
	} else {
		assert_ok(wsn_mote_native_send(&mote.channel, &link, payload, &out));
		assert_same(out, frame);
		assert_int_equal(wsn_mote_native_receive(&mote.channel, &link, frame, &out), WSN_E_NO_KEY);
	}
	++*(unsigned *)checked;
}

static void check_tinysec_as(const struct vector *vector, bool gcm)
{
	struct wsn_bytes frame = guarded_copy(0, vector_bytes(vector, "frame"));
	struct wsn_bytes payload = vector_bytes(vector, "payload");
	size_t counter_len = gcm ? 4 : 2;
	uint16_t dst = (uint16_t)little_endian(frame.data, 2);
	uint16_t src = (uint16_t)little_endian(frame.data + 4 + counter_len, 2);
	struct wsn_mote_tinysec from = { src, dst, frame.data[2], gcm };
	struct wsn_mote_tinysec to = { dst == WSN_BROADCAST ? 1 : dst, src, from.am_type, gcm };
	struct wsn_buffer out = ROOM(frame.len);
	struct mote mote;

	provision(&mote, gcm ? "gcm-aes128" : "tinysec", vector_bytes(vector, "key"), gcm ? 8 : 4);
	if (vector_number(vector, "mode") == 1) {
		assert_int_equal(wsn_mote_tinysec_receive(&mote.channel, &to, frame, &out), WSN_E_POLICY);
		return;
	}
	assert_ok(wsn_mote_tinysec_receive(&mote.channel, &to, frame, &out));
	assert_same(out, payload);
	assert_int_equal(wsn_mote_tinysec_receive(&mote.channel, &to, frame, &out), WSN_E_REPLAY);
	to.peer++;
	assert_int_equal(wsn_mote_tinysec_receive(&mote.channel, &to, frame, &out), WSN_E_NO_KEY);
	if (vector_bytes(vector, "pad").len || payload.len > 29)
		return; /* TinyOS draws the pad at random, and a mote sends no more than TinyOS would. */
	resume_at(&mote, little_endian(frame.data + 4, counter_len));
	assert_ok(wsn_mote_tinysec_send(&mote.channel, &from, payload, &out));
	assert_same(out, frame);
}

static void check_tinysec(const struct vector *vector, void *checked)
{
	check_tinysec_as(vector, false);
	++*(unsigned *)checked;
}

static void check_tinysec_gcm(const struct vector *vector, void *checked)
{
	check_tinysec_as(vector, true);
	++*(unsigned *)checked;
}

static void check_contiki(const struct vector *vector, void *checked)
{
	struct wsn_network network = WSN_INIT(wsn_network);
	struct wsn_frame_header header = WSN_INIT(wsn_frame_header);
	struct wsn_bytes frame = guarded_copy(0, vector_bytes(vector, "frame"));
	struct wsn_buffer out = ROOM(frame.len);
	struct mote mote;

	if (wsn_frame_parse(&network, frame, &header) || header.src.len != 8 || !header.mic_len ||
	    header.key_id_mode > 1)
		return;

	struct wsn_mote_ieee802154 link = { header.dst.len == 8 ? header.dst.value : 1,
					    header.src.value,
					    header.dst.pan,
					    header.key_index,
					    header.level < 4,
					    false };

	provision(&mote, "ccm-aes128", vector_bytes(vector, "key"), header.mic_len);
	link.key_index++;
	assert_int_equal(wsn_mote_ieee802154_receive(&mote.channel, &link, frame, &out), WSN_E_NO_KEY);
	link.key_index--;
	link.pan++;
	assert_int_equal(wsn_mote_ieee802154_receive(&mote.channel, &link, frame, &out), WSN_E_NO_KEY);
	link.pan--;
	link.mic_only = !link.mic_only;
	assert_int_equal(wsn_mote_ieee802154_receive(&mote.channel, &link, frame, &out), WSN_E_POLICY);
	link.mic_only = !link.mic_only;
	assert_ok(wsn_mote_ieee802154_receive(&mote.channel, &link, frame, &out));
	assert_same(out, vector_bytes(vector, "payload"));
	assert_int_equal(wsn_mote_ieee802154_receive(&mote.channel, &link, frame, &out), WSN_E_REPLAY);
	++*(unsigned *)checked;
}

static void frames_are_those_of_other_implementations(void **state)
{
	unsigned checked[4] = { 0 };

	(void)state;
	for_each_vector("frames-native", check_native, &checked[0]);
	for_each_vector("frames-tinysec", check_tinysec, &checked[1]);
	for_each_vector("frames-tinysec-gcm", check_tinysec_gcm, &checked[2]);
	for_each_vector("frames-contiki-csma", check_contiki, &checked[3]);
	for (size_t i = 0; i < 4; i++)
		assert_true(checked[i] >= 2);
}

/* The second data frame in Contiki-NG's vectors, but for its sequence number and so its MIC. */
static void ieee802154_frames_are_contikis(void **state)
{
	static const uint8_t key[] = "\xbc\x4b\x8b\xb7\x86\xd4\x71\x89\x09\x49\x57\xe3\x62\xf0\xcf\xd8";
	static const uint8_t start[] = "\x69\xdc\x2f\xcd\xab\xb9\x97\x1c\xe5\x00\x4b\x12\x00\xbf\x54\xb4\x66\x00\x4b"
				       "\x12\x00\x05\x2f\x02\xc8\xec\x80";
	struct wsn_mote_ieee802154 link = { 0x00124b0066b454bf, 0x00124b00e51c97b9, 0xabcd, .ack_request = true };
	struct wsn_frame_security security = WSN_INIT(wsn_frame_security);
	struct wsn_network network = WSN_INIT(wsn_network);
	struct wsn_buffer wire = ROOM(31);
	struct mote mote;

	(void)state;
	provision(&mote, "ccm-aes128", (struct wsn_bytes){ key, 16 }, 4);
	resume_at(&mote, 0xecc8022f);
	security.key = mote.key;
	assert_ok(wsn_mote_ieee802154_send(&mote.channel, &link, (struct wsn_bytes){ (const uint8_t *)"e", 1 }, &wire));
	assert_memory_equal(wire.data, start, sizeof(start) - 1);
	assert_ok(wsn_frame_verify(&network, &security, BYTES(wire)));
	assert_ok(wsn_mote_ieee802154_send(&mote.channel, &link, (struct wsn_bytes){ 0 }, &wire));
	assert_int_equal(wire.data[22], 0x30);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(frames_are_those_of_other_implementations),
		cmocka_unit_test(ieee802154_frames_are_contikis),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
