#include "sink/layout.h"

#include "base/pack.h"
#include "common/cursor.h"
#include "common/pcap_record.h"

#define RECORD_START "{\"n\":"
#define PCAP_RECORD_HEADER_LEN 16
#define PCAP_LENGTH_AT 8

static void append_line(const struct message *message, struct wsn_buffer *out)
{
	message_json(message, out);
	pack_raw(out, "\n", 1);
}

/* Whether the bytes from `at` are these, as far as they go before `end`. */
static bool has_at(FILE *file, off_t at, off_t end, const void *expected, size_t len)
{
	bool same = fseeko(file, at, SEEK_SET) == 0;

	for (size_t i = 0; same && i < len && at + (off_t)i < end; i++)
		same = getc(file) == ((const uint8_t *)expected)[i];
	return same;
}

static off_t whole_lines(FILE *file, off_t end, int link_type)
{
	char block[4096];
	off_t len = end, whole = 0;

	(void)link_type;
	while (len > 0 && !whole) {
		size_t step = len < (off_t)sizeof(block) ? (size_t)len : sizeof(block);

		len -= (off_t)step;

		const char *newline =
			fseeko(file, len, SEEK_SET) == 0 ? memrchr(block, '\n', fread(block, 1, step, file)) : NULL;

		whole = newline ? len + (newline - block) + 1 : 0;
	}
	return has_at(file, 0, end, "{", 1) && has_at(file, whole, end, RECORD_START, strlen(RECORD_START)) ? whole
													    : -1;
}

const struct file_layout layout_json = {
	.append = append_line,
	.whole_len = whole_lines,
	.foreign = "it exists and is not a file of records, so it was left alone",
};

static void begin_capture(int link_type, struct wsn_buffer *out)
{
	put_pcap_header(pack_room(out, PCAP_HEADER_LEN), link_type);
	out->len += PCAP_HEADER_LEN;
}

static off_t whole_packets(FILE *file, off_t len, int link_type)
{
	uint8_t bytes[PCAP_RECORD_MAX_LEN];
	off_t whole = PCAP_HEADER_LEN;

	put_pcap_header(bytes, link_type);
	if (!has_at(file, 0, len, bytes, PCAP_HEADER_LEN))
		return -1;
	if (len < whole)
		return 0;
	while (whole + PCAP_RECORD_HEADER_LEN <= len && fread(bytes, PCAP_RECORD_HEADER_LEN, 1, file) == 1) {
		uint64_t packet_len = take_le(&(struct cursor){ bytes + PCAP_LENGTH_AT, 4, false }, 4);
		off_t end = whole + PCAP_RECORD_HEADER_LEN + (off_t)packet_len;

		if (packet_len > sizeof(bytes))
			return -1;
		if (end > len || fread(bytes, 1, (size_t)packet_len, file) != packet_len)
			break;
		whole = end;
	}
	return whole;
}

const struct file_layout layout_pcap = {
	.begin = begin_capture,
	.append = message_pcap,
	.whole_len = whole_packets,
	.foreign = "it exists and is not a capture that this bridge can add to, so it was left alone",
};
