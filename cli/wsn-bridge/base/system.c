#include "base/system.h"

#include <endian.h>
#include <search.h>
#include <signal.h>
#include <sodium.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define INTERRUPT SIGURG /* harmless if anyone else sends it */
#define STACK_LEN (512 * 1024)
#define STOP_WAIT_NS 1000000

static uint64_t read_clock(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (uint64_t)now.tv_sec * SECOND + (uint64_t)now.tv_nsec / 1000;
}

uint64_t monotonic_now(void)
{
	return read_clock(CLOCK_MONOTONIC);
}

uint64_t wall_now(void)
{
	return read_clock(CLOCK_REALTIME);
}

uint64_t steady_now(void)
{
	static uint64_t offset;

	if (!offset)
		offset = (wall_now() - monotonic_now()) | 1;
	return offset + monotonic_now();
}

static int compare_text(const void *a, const void *b)
{
	return strcmp(a, b);
}

const char *intern(const char *format, ...)
{
	static void *pool;
	char *text;
	va_list args;

	va_start(args, format);
	if (vasprintf(&text, format, args) < 0)
		text = NULL;
	va_end(args);

	char **kept = must_have(tsearch(must_have(text), &pool, compare_text));

	if (*kept != text)
		free(text);
	return *kept;
}

uint64_t bytes_hash(struct wsn_bytes bytes, uint64_t seed)
{
	uint64_t key[2] = { htole64(seed), 0 }, hash;

	crypto_shorthash((uint8_t *)&hash, bytes.len ? bytes.data : (const uint8_t *)"", bytes.len,
			 (const uint8_t *)key);
	return le64toh(hash);
}

uint64_t name_hash(const char *text)
{
	return bytes_hash((struct wsn_bytes){ (const uint8_t *)text, strlen(text) }, 0);
}

static void do_nothing(int signal)
{
	(void)signal;
}

void worker_start(struct worker *worker, void *(*run)(void *), void *user)
{
	pthread_attr_t attributes;

	sigaction(INTERRUPT, &(struct sigaction){ .sa_handler = do_nothing }, NULL);
	worker->stopping = false;
	worker->running = true;
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_LEN);

	int error = pthread_create(&worker->thread, &attributes, run, user);

	pthread_attr_destroy(&attributes);
	if (error) {
		report_error("cannot start a thread: %s", strerror(error));
		exit(EXIT_TROUBLE);
	}
}

bool worker_stop(struct worker *worker)
{
	if (!worker->running)
		return true;
	worker->stopping = true;
	pthread_kill(worker->thread, INTERRUPT);
	worker->running = pthread_tryjoin_np(worker->thread, NULL) != 0;
	if (worker->running)
		nanosleep(&(struct timespec){ .tv_nsec = STOP_WAIT_NS }, NULL);
	return !worker->running;
}
