/* Clocks, threads, a hash, and strings that outlive a reload. */
#ifndef BRIDGE_SYSTEM_H
#define BRIDGE_SYSTEM_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <wsncrypto/base.h>

#include "common/report.h"

#define MILLISECOND UINT64_C(1000)
#define SECOND UINT64_C(1000000)
#define MIB (1024.0 * 1024.0)

/* Microseconds. The wall clock only labels records: no decision may rest on it. */
uint64_t monotonic_now(void);
uint64_t wall_now(void);
/* The wall clock as it was at the first call, and never stepped since. Make that call before starting a thread. */
uint64_t steady_now(void);

/* A copy that lasts until the program ends. Equal strings share one, so they compare as pointers. Main thread only. */
PRINTF_LIKE(1) const char *intern(const char *format, ...);
/* For checksums, names and record ids, which are stored, so it must never change. Not for secrets. */
uint64_t bytes_hash(struct wsn_bytes bytes, uint64_t seed);
uint64_t name_hash(const char *text);

/* A thread for calls that block. It should return soon after `stopping` is set and a call has failed with EINTR. */
struct worker {
	pthread_t thread;
	bool running;
	atomic_bool stopping;
};

void worker_start(struct worker *worker, void *(*run)(void *), void *user);
/* Interrupts the thread and waits a moment. Call it again until it returns true. */
bool worker_stop(struct worker *worker);

#endif
