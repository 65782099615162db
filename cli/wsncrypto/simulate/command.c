#include <errno.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "wsncrypto/commands.h"
#include "wsncrypto/simulate/air.h"
#include "wsncrypto/simulate/traffic.h"

#define BILLION 1000000000
#define MAX_MOTES 1000000
#define MAX_TINYSEC_MOTES 0xfffe
#define MAX_SECONDS 1e9 /* of simulated time: a capture's seconds have 32 bits */
#define USUAL_MOTES 10
#define USUAL_READINGS 10

struct simulation {
	struct network_options network;
	struct traffic_plan plan;
	const char *out, *key_name;
	double rate;
	uint64_t start_s;
	bool has_seed, has_start, has_rate;

	enum wsn_family family;
	struct air *air;
	struct traffic_totals totals;
	struct timespec began;
};

static bool wait_until(struct simulation *job, double seconds)
{
	uint64_t ns = (uint64_t)job->began.tv_nsec + (uint64_t)(seconds * BILLION);
	struct timespec due = { job->began.tv_sec + (time_t)(ns / BILLION), (long)(ns % BILLION) }, now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	if (now.tv_sec > due.tv_sec || (now.tv_sec == due.tv_sec && now.tv_nsec >= due.tv_nsec))
		return true;
	if (!air_flush(job->air))
		return false;
	while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL) == EINTR)
		;
	return true;
}

/* Not before the first frame, so that a mistake leaves an earlier file as it was. */
static bool go_on_air(struct simulation *job, struct wsn_bytes first)
{
	if (!job->air) {
		job->air = air_open(job->out, job->family, first);
		clock_gettime(CLOCK_MONOTONIC, &job->began);
	}
	return job->air;
}

static bool hear(void *user, const struct wsn_rx *rx)
{
	struct simulation *job = user;

	if (!go_on_air(job, rx->wire))
		return false;
	if (job->rate > 0 && !wait_until(job, (double)(job->totals.heard - 1) / job->rate))
		return false;
	if (!job->has_rate && air_is_live(job->air) &&
	    !wait_until(job, (double)(rx->time_us - job->plan.start_us) / 1e6))
		return false;
	return air_send(job->air, rx);
}

static bool within(const char *option, double value, double min, double max)
{
	return (value >= min && value <= max) || report_error("--%s takes a number from %g to %g", option, min, max);
}

static bool choose_motes(struct traffic_plan *plan, const struct keyfile *keys)
{
	const struct wsn_format_info *stack = stack_of(keys);

	if (!plan->motes)
		plan->motes = plan->listed ? keys->mote_count : USUAL_MOTES;
	if (plan->listed && (!plan->motes || plan->motes > keys->mote_count))
		return report_error("--listed plays the key file's motes, and %s has %zu", keys->path,
				    keys->mote_count);
	if (plan->listed && !plan->has_counter)
		return report_error("--listed needs --counter: one that these motes have never used with these keys");
	if (stack->family == WSN_FAMILY_TINYSEC && plan->motes > MAX_TINYSEC_MOTES)
		return report_error("%s has addresses for %d motes", stack->name, MAX_TINYSEC_MOTES);
	return stack->tsch || plan->counter <= UINT32_MAX || report_error("--counter has 32 bits, except for TSCH");
}

static bool complete_plan(struct simulation *job, const struct keyfile *keys)
{
	struct traffic_plan *plan = &job->plan;
	struct timespec now;

	if (!choose_motes(plan, keys) || !within("loss", plan->loss, 0, 1) || !within("retries", plan->retries, 0, 1) ||
	    !within("reboots", plan->reboots, 0, 1) || !within("interval", plan->interval_s, 1e-6, 86400) ||
	    !within("beacons", plan->beacon_s, 0.1, 86400) || !within("drift", plan->drift_ppm, -10000, 10000) ||
	    !within("jitter", plan->jitter_ms, 0, 1000) || (job->rate != 0 && !within("rate", job->rate, 1e-3, 1e9)))
		return false;
	if (!plan->frames)
		plan->frames = USUAL_READINGS * plan->motes;
	if (!job->has_seed)
		randombytes_buf(&plan->seed, sizeof(plan->seed));
	clock_gettime(CLOCK_REALTIME, &now);
	plan->start_us =
		job->has_start ? job->start_s * 1000000 : (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
	return (double)plan->frames * plan->interval_s / (double)plan->motes <= MAX_SECONDS ||
	       report_error("that is more than 30 years of traffic; lower --frames or --interval");
}

static bool run(struct simulation *job, const struct keyfile *keys, struct sealer *sealer)
{
	const struct traffic_totals *totals = &job->totals;
	const char *where = strchr(job->out, ':');

	if (!sealer_init(sealer, keys, job->key_name) || !complete_plan(job, keys) ||
	    (where && !network_spares_inputs(&job->network, NULL, where + 1)))
		return false;
	job->family = stack_of(keys)->family;

	bool played =
		traffic_play(&job->plan, sealer, hear, job, &job->totals) && go_on_air(job, (struct wsn_bytes){ 0 });

	if ((job->air && !air_close(job->air)) || !played)
		return false;
	report_note("%ju frames heard and %ju lost, with %ju retries, %ju reboots and %ju beacons; seed %ju",
		    (uintmax_t)totals->heard, (uintmax_t)totals->lost, (uintmax_t)totals->retries,
		    (uintmax_t)totals->reboots, (uintmax_t)totals->beacons, (uintmax_t)job->plan.seed);
	return true;
}

int simulate_main(int argc, char **argv)
{
	static const struct usage usage = {
		.about = "Plays motes that report in turn, for rehearsals and load tests.",
		.notes = "Outputs: pcap:FILE, tap:FILE (with RSSI and ASN), hex:FILE, zep:ADDR:PORT, udp:ADDR:PORT, "
			 "and slip:TTY,\n"
			 "sensniff:, nrf:, openwsn: or tinyos:. Files fill at once; the rest follow the clock.\n"
			 "A reboot reuses nonces where the real stack does, so rehearse with a key of its own.",
	};
	struct simulation job = { .plan = { .payload_len = 24, .interval_s = 1, .beacon_s = 16 }, .out = "pcap:-" };
	struct traffic_plan *plan = &job.plan;
	const struct option_row rows[] = {
		{ .include = network_rows(&job.network) },
		{ "out", "KIND:PLACE", "Where the frames go (default: pcap:-)", .text = &job.out },
		{ "motes", "N", "How many (default: 10)", .number = &plan->motes, .min = 1, .max = MAX_MOTES },
		{ "frames", "N", "Readings in all (default: 10 a mote)", .number = &plan->frames, .min = 1 },
		{ "size", "N", "A reading's bytes (default: 24)", .number = &plan->payload_len,
		  .max = WSN_MAX_FRAME_LEN },
		{ "interval", "SECONDS", "Between one mote's readings (default: 1)", .real = &plan->interval_s },
		{ "loss", "CHANCE", "That a frame is not heard, from 0 to 1", .real = &plan->loss },
		{ "retries", "CHANCE", "That a reading is sent twice", .real = &plan->retries },
		{ "reboots", "CHANCE", "That a mote reboots before a reading", .real = &plan->reboots },
		{ "rate", "N", "Frames a second, whatever their times; 0 is flat out", .real = &job.rate,
		  .given = &job.has_rate },
		{ "listed", NULL, "Play the key file's motes, not made-up ones", .flag = &plan->listed },
		{ "counter", "N", "Each mote's first counter, or the first ASN", .number = &plan->counter,
		  .max = WSN_MAX_ASN, .given = &plan->has_counter },
		{ "key", "NAME", "The key (default: the mote's own, else the file's last)", .text = &job.key_name },
		{ "beacons", "SECONDS", "TSCH: between beacons (default: 16)", .real = &plan->beacon_s },
		{ "drift", "PPM", "TSCH: how fast the sniffer's clock runs", .real = &plan->drift_ppm },
		{ "jitter", "MS", "TSCH: its timestamps' error, either way", .real = &plan->jitter_ms },
		{ "seed", "N", "Repeat an earlier run's motes and luck", .number = &plan->seed,
		  .given = &job.has_seed },
		{ "start", "SECONDS", "The first timestamp, since 1970 (default: now)", .number = &job.start_s,
		  .max = UINT32_MAX, .given = &job.has_start },
		{ 0 },
	};
	struct sealer sealer = { 0 };

	options_parse(argc, argv, &usage, rows);

	struct keyfile *keys = network_load(&job.network, NULL);
	bool done = keys && run(&job, keys, &sealer);

	sealer_free(&sealer);
	keyfile_free(keys);
	return done ? EXIT_SUCCESS : EXIT_TROUBLE;
}
