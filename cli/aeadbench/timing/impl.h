/* A library under test. The checks and the clock both reach it through these calls alone. */
#ifndef AEADBENCH_IMPL_H
#define AEADBENCH_IMPL_H

#include "timing/packets.h"

struct impl {
	const char *name;
	/* The code path, or a peer's version. */
	const char *(*engine)(const struct job *job);
	/* Prepares keys and contexts. NULL if the library cannot do this job. Both arguments outlive the state. */
	void *(*start)(const struct job *job, const struct packets *packets);
	/* Does the operation on the first count packets. False if any call failed. */
	bool (*lap)(void *state, size_t count);
	/* OP_FINAL uses its states up: this renews them before each lap, off the clock. */
	bool (*arm)(void *state, size_t count);
	void (*stop)(void *state);
	/* Set, with no functions, for a peer that this build lacks. */
	const char *missing;
};

extern const struct impl impl_wsncrypto, impl_openssl, impl_libsodium;
/* Textbook modes over a block cipher that has passed its own known answers. A witness, never timed. */
extern const struct impl impl_textbook;

/* Peers are timed one packet at a time, and not in streaming steps. */
static inline bool peer_may_do(const struct job *job)
{
	return job->batch == 1 && job->op <= OP_INIT && !(job->op == OP_INIT && job->alg.hash);
}

#endif
