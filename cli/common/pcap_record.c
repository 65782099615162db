/* libpcap writes only to a FILE, but the bridge's journal and our own buffered output need the bytes. */
#include "common/pcap_record.h"

#include <string.h>

#include "common/cursor.h"
#include "common/report.h"

#define PCAP_MAGIC 0xa1b2c3d4
#define RECORD_HEADER_LEN 16

struct output *pcap_output_open(const char *path, int link_type)
{
	uint8_t magic[4];

	put_le(magic, PCAP_MAGIC, sizeof(magic));
	if (output_is_of_another_kind(path, magic, sizeof(magic))) {
		report_error("%s is not a pcap file, and would be overwritten; remove it or name another", path);
		return NULL;
	}

	struct output *out = output_open(path);

	if (out)
		output_advance(out, put_pcap_header((uint8_t *)output_room(out, PCAP_HEADER_LEN), link_type));
	return out;
}

int link_type_for(enum wsn_family family)
{
	return family == WSN_FAMILY_IEEE802154 ? LINK_WITH_FCS : LINK_BARE;
}

uint8_t *put_pcap_header(uint8_t *to, int link_type)
{
	to = put_le(put_le(put_le(to, PCAP_MAGIC, 4), 2, 2), 4, 2); /* version 2.4 */
	return put_le(put_le(put_le(to, 0, 8), UINT16_MAX, 4), (uint64_t)link_type, 4);
}

static uint8_t *put_tap_value(uint8_t *to, enum tap_type type, size_t len, uint64_t value)
{
	return put_le(put_le(put_le(to, type, 2), len, 2), value, len > 4 ? 8 : 4);
}

static uint8_t *put_tap(uint8_t *start, const struct wsn_rx *rx)
{
	uint8_t *to = put_tap_value(start + 4, TAP_FCS, 1, 1);
	float dbm = rx->rssi;
	uint32_t bits;

	memcpy(&bits, &dbm, sizeof(bits));
	if (rx->has_rssi)
		to = put_tap_value(to, TAP_RSSI, 4, bits);
	if (rx->has_channel)
		to = put_tap_value(to, TAP_CHANNEL, 3, rx->channel);
	if (rx->has_asn)
		to = put_tap_value(to, TAP_ASN, 8, rx->asn);
	put_le(put_le(start, 0, 2), (uint64_t)(to - start), 2);
	return to;
}

uint8_t *put_pcap_record(uint8_t *to, int link_type, const struct wsn_rx *rx)
{
	uint8_t *packet = to + RECORD_HEADER_LEN;
	struct wsn_buffer frame = { link_type == LINK_TAP ? put_tap(packet, rx) : packet, rx->wire.len + 2,
				    rx->wire.len };

	if (frame.len)
		memcpy(frame.data, rx->wire.data, frame.len);
	if ((link_type == LINK_WITH_FCS || link_type == LINK_TAP) && wsn_fcs_append(&frame, 2) == WSN_OK)
		frame.data[frame.len - 1] ^= rx->bad_fcs || rx->cut;

	size_t len = (size_t)(frame.data - packet) + frame.len;

	to = put_le(put_le(to, rx->time_us / 1000000, 4), rx->time_us % 1000000, 4);
	return put_le(put_le(to, len, 4), len, 4) + len;
}

uint8_t *put_pcap_opened(uint8_t *to, enum wsn_family family, const struct wsn_verdict *verdict)
{
	uint8_t bytes[WSN_MAX_FRAME_LEN];
	struct wsn_buffer clear = { bytes, sizeof(bytes), 0 };
	struct wsn_rx rx = *verdict->rx;

	if (verdict->has_payload && family != WSN_FAMILY_IEEE802154)
		rx.wire = verdict->payload;
	else if (verdict->has_payload && verdict->header->secured &&
		 wsn_frame_write_clear(verdict->header, verdict->payload, &clear) == WSN_OK)
		rx.wire = (struct wsn_bytes){ bytes, clear.len };
	else
		rx_strip_fcs(&rx);
	return put_pcap_record(to, link_type_for(family), &rx);
}
