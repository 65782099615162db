#include <sodium.h>
#include <stdlib.h>

#include "common/output.h"
#include "common/pcap_record.h"
#include "wsncrypto/commands.h"
#include "wsncrypto/frame_header.h"

#define MAX_PAYLOAD_LEN (INPUT_MAX_LINE_LEN / 2) /* far past any frame, so that the error can give its length */
#define FRAME_GAP_US 10000

struct framing {
	struct network_options network;
	struct header_options options;
	const char *pcap_path;
	uint64_t max_frame_len;
	bool hex;

	struct sealer sealer;
	struct wsn_frame_header header;
	struct input in;
	struct output *out;
	uint64_t count;
	uint8_t payload[MAX_PAYLOAD_LEN];
};

static bool write_frame(struct framing *job, struct wsn_bytes wire)
{
	struct wsn_rx rx = { .wire = wire, .time_us = job->count * FRAME_GAP_US, .has_asn = job->header.uses_asn };
	int link_type = rx.has_asn ? LINK_TAP : link_type_for(stack_of(job->sealer.keys)->family);

	/* Only now, so that a mistake leaves an earlier file as it was. */
	if (!job->out)
		job->out = job->pcap_path ? pcap_output_open(job->pcap_path, link_type) : output_open("-");
	if (!job->out)
		return false;

	char *to = output_room(job->out, 2 * PCAP_RECORD_MAX_LEN);

	rx.asn = job->sealer.security.asn;
	if (job->pcap_path)
		output_advance(job->out, put_pcap_record((uint8_t *)to, link_type, &rx));
	else
		output_advance(job->out,
			       job->hex ? put_text(put_hex(to, wire), "\n") : mempcpy(to, wire.data, wire.len));
	return !job->out->failed;
}

static bool seal_one(struct framing *job, size_t len)
{
	struct wsn_frame_header *header = &job->header;
	uint8_t bytes[WSN_MAX_FRAME_LEN];
	struct wsn_buffer wire = { bytes, sizeof(bytes), 0 };

	if (job->count && header->uses_asn && !job->pcap_path)
		return report_error_at(&job->in.place, "several TSCH frames need --pcap, which records each one's ASN");
	if (stack_of(job->sealer.keys)->family == WSN_FAMILY_TINYSEC && len < sizeof(header->pad) &&
	    !job->options.has_pad)
		randombytes_buf(header->pad, sizeof(header->pad));
	if (!sealer_seal(&job->sealer, header, (struct wsn_bytes){ job->payload, len }, &wire, &job->in.place) ||
	    !write_frame(job, (struct wsn_bytes){ bytes, wire.len }))
		return false;
	job->count++;
	job->sealer.security.asn++;
	header->counter++;
	header->sequence++;
	return true;
}

static void flush_before_waiting(void *user)
{
	struct framing *job = user;

	if (job->out)
		output_flush(job->out);
}

static bool seal_lines(struct framing *job)
{
	struct wsn_buffer payload = { job->payload, sizeof(job->payload), 0 };
	enum read_result result;

	job->in.before_wait = flush_before_waiting;
	job->in.user = job;
	while ((result = input_hex_line(&job->in, "payload", &payload)) == READ_OK)
		if (!seal_one(job, payload.len))
			return false;
	return result == READ_END && (job->count || seal_one(job, 0));
}

static bool seal_whole_input(struct framing *job)
{
	size_t len = 0;
	ssize_t more;

	while (len < sizeof(job->payload) &&
	       (more = input_read(&job->in, job->payload + len, sizeof(job->payload) - len))) {
		if (more < 0)
			return false;
		len += (size_t)more;
	}
	if (len == sizeof(job->payload))
		return report_error_at(&job->in.place, "the payload is over %zu bytes, and no frame is over %d",
				       len - 1, WSN_MAX_FRAME_LEN);
	return seal_one(job, len);
}

static bool run(struct framing *job, struct keyfile *keys, const char *path)
{
	if (job->max_frame_len)
		keys->network.max_frame_len = (uint16_t)job->max_frame_len;
	if (!sealer_init(&job->sealer, keys, job->options.key) ||
	    !header_build(&job->options, &job->sealer, &job->header) ||
	    (job->pcap_path && !network_spares_inputs(&job->network, path, job->pcap_path)) ||
	    !input_open(&job->in, path))
		return false;

	bool sealed = job->hex ? seal_lines(job) : seal_whole_input(job);

	if (job->count)
		report_verbose("%ju frames under key \"%s\"; the next unused %s is %ju", (uintmax_t)job->count,
			       job->sealer.prepared->name, job->header.uses_asn ? "ASN" : "counter",
			       (uintmax_t)(job->header.uses_asn ? job->sealer.security.asn : job->header.counter));
	input_close(&job->in);
	return output_close(job->out) && sealed;
}

int frame_main(int argc, char **argv)
{
	static const struct usage usage = {
		"[FILE]", 0, 1,
		"Seals a payload, from FILE or standard input, as a mote's stack would. The frame has no FCS.",
		"It keeps no state. Never give a sender the same --counter or --asn twice under one key.\n"
		"Both rise by one for each line of --hex, where a line of just - is an empty payload."
	};
	static struct framing job;
	const struct option_row rows[] = {
		{ .include = network_rows(&job.network) },
		{ "hex", NULL, "Read one payload a line, in hex, and write frames likewise", .flag = &job.hex },
		{ "pcap", "FILE", "Write the frames to a capture instead", .text = &job.pcap_path },
		{ .include = header_rows(&job.options) },
		{ "max-frame", "N", "The radio's longest frame, without its FCS (default: 125)",
		  .number = &job.max_frame_len, .min = 8, .max = WSN_MAX_FRAME_LEN },
		{ 0 },
	};
	const char *operand = *options_parse(argc, argv, &usage, rows), *path = operand ? operand : "-";
	struct keyfile *keys = network_load(&job.network, path);
	bool done = keys && run(&job, keys, path);

	sealer_free(&job.sealer);
	keyfile_free(keys);
	return done ? EXIT_SUCCESS : EXIT_TROUBLE;
}
