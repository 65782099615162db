#include "timing/job.h"

#include <stdlib.h>
#include <strings.h>

#include "timing/impl.h"

static const char *const op_names[][OP_COUNT] = {
	[WSN_KIND_AEAD] = { "seal", "open", "verify", "init" },
	[WSN_KIND_MAC] = { "mac", NULL, "verify", "init", "update", "final" },
	[WSN_KIND_HASH] = { "hash", NULL, NULL, "init", "update", "final" },
	[WSN_KIND_BLOCK] = { "encrypt", "decrypt", NULL, "init" },
	[WSN_KIND_STREAM] = { "encrypt", "decrypt", NULL, "init" },
};

const char *op_name(const struct wsn_info *info, enum op op)
{
	return op_names[info->kind][op];
}

bool op_parse(const char *name, enum op *op)
{
	for (size_t kind = 0; kind < COUNT_OF(op_names); kind++)
		for (*op = 0; *op < OP_COUNT; ++*op)
			if (op_names[kind][*op] && strcasecmp(op_names[kind][*op], name) == 0)
				return true;
	return false;
}

struct job job_make(const struct algorithm *alg, enum op op, size_t size, size_t ad_len)
{
	const struct wsn_info *info = alg->info;
	size_t unit = info->kind == WSN_KIND_BLOCK ? info->block_len : 1;

	return (struct job){
		.alg = *alg,
		.impl = &impl_wsncrypto,
		.op = op,
		.size = (size + unit - 1) / unit * unit,
		.ad_len = alg->aead ? ad_len : 0,
		.key_len = info->key.usual,
		.nonce_len = info->nonce.usual,
		.tag_len = info->tag.usual,
		.batch = 1,
	};
}

bool job_receives(const struct job *job)
{
	return job->op == OP_BACKWARD || job->op == OP_VERIFY;
}

size_t job_in_len(const struct job *job)
{
	return job->size + (job_receives(job) ? job->tag_len : 0);
}

size_t job_out_len(const struct job *job)
{
	if (job->op == OP_BACKWARD)
		return job->size;
	if (job->op != OP_FORWARD && job->op != OP_FINAL)
		return 0;
	return job->tag_len + (job->alg.mac || job->alg.hash ? 0 : job->size);
}

json_t *job_to_json(const struct job *job)
{
	const struct wsn_info *info = job->alg.info;

	return must_have(json_pack("{ss ss ss ss si si si si si ss}", "alg", info->name, "impl", job->impl->name,
				   "engine", job->impl->engine(job), "op", op_name(info, job->op), "size",
				   (int)job->size, "ad", (int)job->ad_len, "key_len", (int)job->key_len, "tag_len",
				   (int)job->tag_len, "batch", (int)job->batch, "kind", kind_name(info)));
}

bool job_list_add(struct job_list *list, const struct job *job)
{
	json_t *fields = job_to_json(job);
	char *identity = must_have(json_dumps(fields, JSON_COMPACT));

	if (!list->seen)
		list->seen = must_have(json_object());
	json_object_set_new(list->seen, identity, json_true());
	free(identity);
	json_decref(fields);
	if (json_object_size(list->seen) == list->count)
		return true;
	if (list->count == MAX_JOBS)
		return report_error("that is over %d combinations to time; split the sweep", MAX_JOBS);
	list->jobs = with_room_for_one_more(list->jobs, list->count, sizeof(*job));
	list->jobs[list->count++] = *job;
	return true;
}

void job_list_set_loops(struct job_list *list, size_t loops)
{
	for (size_t i = 0; i < list->count; i++) {
		size_t batch = list->jobs[i].batch;

		list->jobs[i].loops = (loops + batch - 1) / batch * batch;
	}
}

void job_list_free(struct job_list *list)
{
	free(list->jobs);
	json_decref(list->seen);
	*list = (struct job_list){ 0 };
}
