#include <stdio.h>
#include <stdlib.h>

#include "common/output.h"
#include "common/pcap_record.h"
#include "wsncrypto/commands.h"
#include "wsncrypto/heard.h"
#include "wsncrypto/table.h"

struct deframe {
	struct heard heard;
	const char *pcap_path;
	bool json, summary_only;
	enum wsn_family family;
	struct output *records, *pcap; /* either may be NULL */
	uint64_t start_us;
};

static void write_record(struct deframe *job, const struct wsn_verdict *verdict, uint64_t n)
{
	char *to = output_room(job->records, job->json ? RECORD_MAX_LEN : TABLE_ROW_MAX_LEN);
	struct frame_record record;

	record_from_verdict(&record, verdict, job->family, n);
	if (n == 1 && !job->json) {
		job->start_us = record.time_us;
		to = put_table_heading(to);
	}
	output_advance(job->records, job->json ? put_record(to, &record) : put_table_row(to, &record, job->start_us));
}

static void take(void *user, const struct wsn_verdict *verdict, uint64_t n)
{
	struct deframe *job = user;

	if (job->records)
		write_record(job, verdict, n);
	if (job->pcap)
		output_advance(job->pcap, put_pcap_opened((uint8_t *)output_room(job->pcap, PCAP_RECORD_MAX_LEN),
							  job->family, verdict));
}

static bool keeps_going(struct output *out, bool waiting)
{
	return !out || (waiting ? output_flush(out) : !out->failed);
}

static bool pause_reading(void *user, bool waiting)
{
	const struct deframe *job = user;

	return keeps_going(job->records, waiting) && keeps_going(job->pcap, waiting);
}

static bool pcap_is_stdout(const struct deframe *job)
{
	return job->pcap_path && strcmp(job->pcap_path, "-") == 0;
}

static bool open_outputs(struct deframe *job, const char *input_path)
{
	if (job->json + job->summary_only + pcap_is_stdout(job) > 1)
		return report_error("only one of --json, --summary and `--pcap -` can have standard output");
	if (job->pcap_path) {
		if (network_spares_inputs(&job->heard.network, input_path, job->pcap_path))
			job->pcap = pcap_output_open(job->pcap_path, link_type_for(job->family));
		if (!job->pcap)
			return false;
	}
	if (!job->summary_only && !pcap_is_stdout(job))
		job->records = output_open("-");
	return true;
}

static int run(struct deframe *job, const char *path)
{
	const struct wsn_gateway *gateway = job->heard.gateway;
	uint64_t frames;

	job->family = stack_of(job->heard.keys)->family;
	if (!open_outputs(job, path))
		return EXIT_TROUBLE;

	bool whole = heard_judge(&job->heard, &(struct listener){ take, pause_reading, job });
	uint64_t refused = count_refusals(gateway, &frames);

	whole = output_close(job->records) && whole;
	whole = output_close(job->pcap) && whole;
	if (!job->json && !pcap_is_stdout(job) && (frames || whole)) {
		fputs(job->summary_only || !frames ? "" : "\n", stdout);
		print_verdict_totals(gateway);
		print_mote_totals(gateway, job->family);
		fflush(stdout);
	}
	if (refused)
		report_note("%ju of %ju frames refused; `wsncrypto explain` says why", (uintmax_t)refused,
			    (uintmax_t)frames);
	return !whole ? EXIT_TROUBLE : refused ? EXIT_REJECTED : EXIT_SUCCESS;
}

int deframe_main(int argc, char **argv)
{
	static const struct usage usage = {
		"CAPTURE", 1, 1,
		"Checks and decrypts each frame of a pcap or pcapng file, or of a live pipe given as -.",
		"The status is 1 if any frame is refused. A clear frame is not a refusal."
	};
	struct deframe job = { 0 };
	const struct option_row rows[] = {
		{ .include = heard_rows(&job.heard) },
		{ "json", NULL, "Print one JSON record a frame, instead of the table", .flag = &job.json },
		{ "summary", NULL, "Print only the totals by verdict and mote", .flag = &job.summary_only },
		{ "pcap", "FILE", "Also write a decrypted capture, which needs no keys", .text = &job.pcap_path },
		{ 0 },
	};
	const char *path = *options_parse(argc, argv, &usage, rows);
	int status = heard_open(&job.heard, path) ? run(&job, path) : EXIT_TROUBLE;

	heard_close(&job.heard);
	return status;
}
