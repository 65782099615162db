/*
 * Measures what bench/compare.py asks for. It first lists "algorithm engine contender..." lines. Then each request,
 *     algorithm seal|open|key keys length contender...
 * gets a line "contender packets cost" for each contender. Length 0 mixes lengths. The cost is in nanoseconds or,
 * with --count under qemu's plugin, instructions. An empty line ends the list and each answer.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "marker.h"
#include "workload.h"

enum { SAMPLES = 3, LONG_PACKET = 256 };

const char *const alg_names[ALGS] = { "ccm",  "gcm",  "ocb",	     "eax",	"ctr",	    "cbc",
				      "cmac", "gmac", "hmac-sha256", "blake2s", "sha3-256", "sha256" };
static const struct peer *const peers[] = { &peer_wsncrypto,
					    &peer_openssl,
					    &peer_sodium,
					    &peer_mbedtls,
					    &peer_nettle,
					    &peer_gcrypt,
					    &peer_wolfssl,
					    &peer_bearssl_ni,
					    &peer_bearssl_ct,
					    &peer_bearssl_table,
					    &peer_cryptopp,
					    &peer_libb2,
#ifdef __x86_64__
					    &peer_ipsecmb_sse,
					    &peer_ipsecmb_avx2,
					    &peer_ipsecmb_avx512,
#endif
					    NULL };
static bool counting;

struct trial {
	const struct workload *work;
	const struct peer *peer;
	bool batch;
	const struct packet *packets;
	void *context; /* if key set-up is what we measure */
};

static bool run(const struct trial *trial, size_t count)
{
	const struct method method = trial->peer->methods[trial->work->alg];
	const struct packet *packets = trial->packets;
	bool authentic = true;

	if (trial->batch)
		return trial->peer->batch(trial->work->alg, trial->work->opening, packets, count);
	if (trial->context) {
		const uint8_t *secrets = workload_secret(0);

		for (size_t i = 0; i < count; i++)
			method.set_key(trial->context, secrets + i * KEY_LEN);
	} else if (trial->work->opening) {
		for (size_t i = 0; i < count; i++)
			authentic &= method.open(&packets[i]);
	} else {
		for (size_t i = 0; i < count; i++)
			method.seal(&packets[i]);
	}
	return authentic;
}

static double now_ns(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static double least(double a, double b)
{
	return a < b ? a : b;
}

/* The least of a few samples; compare.py repeats the request later, so that a busy spell cannot spoil them all. */
static bool print_time(const struct trial *trial, size_t count)
{
	double best = 1e18;
	bool authentic = run(trial, count);

	for (int i = 0; i < SAMPLES; i++) {
		double before = now_ns(CLOCK_THREAD_CPUTIME_ID), start = now_ns(CLOCK_THREAD_CPUTIME_ID);
		double wall = now_ns(CLOCK_MONOTONIC), cpu;

		authentic &= run(trial, count);
		wall = now_ns(CLOCK_MONOTONIC) - wall;
		cpu = now_ns(CLOCK_THREAD_CPUTIME_ID) - start - (start - before);
		/* Under a hypervisor the thread's clock can miss part of a sample, which a minimum would then pick. */
		best = least(best, cpu < wall ? wall : cpu);
	}
	printf("%.0f\n", best);
	return authentic;
}

static bool print_instructions(const struct trial *trial, size_t count)
{
	bool authentic = run(trial, 1); /* binds lazy symbols */

	marker_stop();
	marker_start();
	authentic &= run(trial, count);
	printf("%llu\n", (unsigned long long)marker_stop());
	return authentic;
}

static struct trial find_contender(const struct workload *work, const char *name)
{
	size_t len = strcspn(name, "/");
	const struct peer *const *peer = peers;

	while (*peer && (strlen((*peer)->name) != len || strncmp((*peer)->name, name, len) != 0))
		peer++;
	require(*peer && (*peer)->methods[work->alg].seal, "no such contender");
	return (struct trial){ .work = work, .peer = *peer, .batch = name[len] == '/' };
}

static void measure(const struct workload *work, const char *name, bool key_setup)
{
	struct trial trial = find_contender(work, name);
	/* One packet's instructions hardly vary, and emulation is slow. */
	size_t count = counting && !trial.batch && work->len != MIXED_LENGTHS && work->count > 2 ? 2 : work->count;
	bool right;

	if (key_setup)
		trial.context = trial.peer->create(work->alg, false);
	else
		trial.packets = workload_packets(work, trial.peer);
	printf("%s %zu ", name, count);
	right = counting ? print_instructions(&trial, count) : print_time(&trial, count);
	right &= key_setup || workload_agrees(work, count);
	if (work->opening && work->alg < CTR) {
		workload_flip_tag();
		right &= !run(&trial, 1);
		workload_flip_tag();
	}
	if (!right)
		fprintf(stderr, "%s disagrees with gcrypt on %s at %zu bytes\n", name, alg_names[work->alg], work->len);
	require(right, "a wrong result is not worth timing");
}

static const char *next_word(void)
{
	const char *word = strtok(NULL, " \n");

	return word ? word : "";
}

static void answer(char *request)
{
	const char *alg = strtok(request, " \n"), *op = next_word();
	struct workload work = { .opening = strcmp(op, "open") == 0 };
	bool key_setup = strcmp(op, "key") == 0;

	while (alg && work.alg < ALGS && strcmp(alg, alg_names[work.alg]) != 0)
		work.alg++;
	work.keys = strtoul(next_word(), NULL, 10);
	work.len = strtoul(next_word(), NULL, 10);
	require(alg && work.alg < ALGS && work.keys >= 1 && work.keys <= MAX_KEYS && work.len <= MAX_LEN,
		"bad request");
	if (work.len > LONG_PACKET)
		work.count = counting ? 1 : 2 * MAX_LEN / work.len;
	else
		work.count = counting || key_setup ? BATCH : MAX_PACKETS;
	if (!key_setup)
		workload_prepare(&work);
	for (const char *name = next_word(); *name; name = next_word())
		measure(&work, name, key_setup);
}

static void list_contenders(void)
{
	for (enum alg alg = 0; alg < ALGS; alg++) {
		printf("%s %s", alg_names[alg], engine_of(alg));
		for (const struct peer *const *peer = peers; *peer; peer++) {
			if (!(*peer)->methods[alg].seal || !(*peer)->create(alg, false))
				continue;
			printf(" %s", (*peer)->name);
			if ((*peer)->batched >> alg & 1)
				printf(" %s/batch", (*peer)->name);
		}
		putchar('\n');
	}
}

int main(int argc, char **argv)
{
	char request[1024];

	counting = argc > 1 && strcmp(argv[1], "--count") == 0;
	list_contenders();
	while (putchar('\n') != EOF && fflush(stdout) == 0 && fgets(request, sizeof(request), stdin))
		answer(request);
	return 0;
}
