#include "timing/source.h"

#include <string.h>

#include "timing/check.h"
#include "timing/impl.h"
#include "timing/results.h"

bool result_answers(const json_t *result, const struct ask *ask)
{
	if (strcmp(text_field(result, "alg"), ask->alg) != 0)
		return false;
	/* blake2s is a hash and a MAC, and the name alone means the hash. */
	if (strcmp(text_field(result, "kind"), "mac") == 0 && wsn_hash_find(ask->alg, NULL))
		return false;
	const char *impl = text_field(result, "impl");
	enum op op;

	return strcmp(*impl ? impl : impl_wsncrypto.name, (ask->peer ? ask->peer : &impl_wsncrypto)->name) == 0 &&
	       !(number_field(result, "batch") > 1) && op_parse(text_field(result, "op"), &op) && op == ask->op;
}

static void want(struct job_list *wanted, const struct ask *ask)
{
	struct algorithm alg;

	if (!algorithm_find(&alg, FAMILY_ANY, ask->alg, NULL))
		return;
	struct job job = job_make(&alg, ask->op, ask->size, ask->ad_len);

	job.impl = ask->peer ? ask->peer : job.impl;
	job.key_len = ask->key_len ? ask->key_len : job.key_len;
	job.tag_len = ask->tag_len ? ask->tag_len : job.tag_len;
	job.loops = ask->loops;
	if (job_supported(&job))
		job_list_add(wanted, &job);
}

json_t *source_get(const struct source *source, struct ask ask)
{
	json_t *result;
	size_t i;

	json_array_foreach(source->results, i, result)
		if (result_answers(result, &ask) && number_field(result, "size") == (double)ask.size &&
		    number_field(result, "ad") == (double)ask.ad_len &&
		    (!ask.key_len || number_field(result, "key_len") == (double)ask.key_len) &&
		    (!ask.tag_len || number_field(result, "tag_len") == (double)ask.tag_len))
			return result;
	if (source->wanted)
		want(source->wanted, &ask);
	return NULL;
}

double source_ns(const struct source *source, struct ask ask)
{
	return number_field(source_get(source, ask), "ns");
}
