#include "hash/jobs.h"
#include "base/bytes.h"

/* Packets are counted into classes by their blocks. The last class has all longer messages. */
#define CLASSES 8

static size_t class_of(const struct job *job)
{
	return min_size(job->blocks, CLASSES - 1);
}

static void sort_longest_first(struct job sorted[], const struct job jobs[], size_t count)
{
	size_t ends[CLASSES] = { 0 }, long_count;

	for (size_t i = 0; i < count; i++)
		ends[class_of(&jobs[i])]++;
	long_count = ends[CLASSES - 1];
	for (size_t i = CLASSES - 1; i > 0; i--)
		ends[i - 1] += ends[i];
	for (size_t i = count; i-- > 0;)
		sorted[--ends[class_of(&jobs[i])]] = jobs[i];
	for (size_t i = 1; i < long_count; i++) {
		struct job job = sorted[i];
		size_t at = i;

		for (; at > 0 && sorted[at - 1].blocks < job.blocks; at--)
			sorted[at] = sorted[at - 1];
		sorted[at] = job;
	}
}

static bool is_sorted(const struct job jobs[], size_t count)
{
	for (size_t i = 1; i < count; i++)
		if (jobs[i - 1].blocks < jobs[i].blocks)
			return false;
	return true;
}

/* A group takes as long as its first job, however few lanes are busy. */
static bool worth_a_group(const struct job jobs[], size_t count, size_t cost)
{
	size_t blocks = 0;

	for (size_t i = 0; i < count; i++) {
		blocks += jobs[i].blocks;
		if (blocks * LONE_COST > jobs[0].blocks * cost)
			return true;
	}
	return false;
}

static void run_alone(const struct job *job, bool keyed)
{
	const struct wsn_hash_op *hash = job->op;
	const struct wsn_mac_op *mac = job->op;

	if (keyed)
		mac_of(mac->key)->compute(mac);
	else
		hash->alg->compute(hash);
}

void wsni_run_jobs(const struct job jobs[], size_t count, bool keyed, const struct lanes *lanes)
{
	struct job sorted[MANY_MAX];

	if (!is_sorted(jobs, count)) {
		sort_longest_first(sorted, jobs, count);
		jobs = sorted;
	}
	while (count && !jobs[count - 1].blocks)
		run_alone(&jobs[--count], keyed);
	while (count) {
		size_t taken = min_size(count, lanes->width);

		if (worth_a_group(jobs, taken, lanes->cost)) {
			lanes->run(jobs, taken);
		} else {
			run_alone(jobs, keyed);
			taken = 1;
		}
		jobs += taken;
		count -= taken;
	}
}
