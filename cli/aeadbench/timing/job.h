/* A job is one thing to time: an operation of an algorithm, at one size, in one library. */
#ifndef AEADBENCH_JOB_H
#define AEADBENCH_JOB_H

#include <jansson.h>

#include "common/algorithm.h"

#define MAX_SIZE (1U << 20)
#define MAX_BATCH 1024
#define MAX_BATCH_BYTES (1U << 26)
#define MAX_LOOPS 1000000000
#define MAX_JOBS 100000

enum op {
	OP_FORWARD, /* seal, mac, hash or encrypt */
	OP_BACKWARD, /* open or decrypt */
	OP_VERIFY,
	OP_INIT,
	OP_UPDATE,
	OP_FINAL,
	OP_COUNT,
};

struct impl;

struct job {
	struct algorithm alg;
	const struct impl *impl;
	enum op op;
	size_t size, ad_len, key_len, nonce_len, tag_len;
	size_t batch; /* 1 is the single-packet call */
	size_t loops; /* packets in a run; 0 to fit them to the time allowed */
};

struct job_list {
	struct job *jobs;
	size_t count;
	json_t *seen;
};

/* Our single-packet call with the usual key, nonce and tag. The size is rounded up to whole blocks where it must be,
 * and only an AEAD keeps the header. */
struct job job_make(const struct algorithm *alg, enum op op, size_t size, size_t ad_len);
/* Whether the operation takes what OP_FORWARD gave, rather than a message. */
bool job_receives(const struct job *job);
size_t job_in_len(const struct job *job);
size_t job_out_len(const struct job *job);
/* The fields that identify the job in a result. */
json_t *job_to_json(const struct job *job);

/* The algorithm's own word for op, or NULL if it has no such operation. */
const char *op_name(const struct wsn_info *info, enum op op);
/* Takes any kind's word, so that "seal" also means encrypt, mac and hash. */
bool op_parse(const char *name, enum op *op);

/* Ignores a job that is already there. Reports going over MAX_JOBS. */
bool job_list_add(struct job_list *list, const struct job *job);
/* Packets in each run, rounded up to whole batches; 0 leaves them to be fitted. */
void job_list_set_loops(struct job_list *list, size_t loops);
void job_list_free(struct job_list *list);

#endif
