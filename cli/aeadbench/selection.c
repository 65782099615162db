#include "selection.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/text.h"
#include "timing/check.h"
#include "timing/impl.h"

#define USUAL_LEN "0" /* of a key or tag */

enum axis { AXIS_OP, AXIS_SIZE, AXIS_AD, AXIS_KEY, AXIS_TAG, AXIS_BATCH, AXIS_ENGINE, AXIS_IMPL, AXIS_COUNT };

/* JSON arrays: engines by name, and the rest as numbers. */
struct sweep {
	json_t *axes[AXIS_COUNT];
	struct job_list *list;
	size_t tried, supported;
};

static const struct impl *const impls[] = { &impl_wsncrypto, &impl_openssl, &impl_libsodium };

static const struct group {
	const char *name;
	unsigned families;
	bool only_recommended;
} groups[] = {
	{ "all", FAMILY_ANY, false }, { "recommended", FAMILY_AEAD, true }, { "aead", FAMILY_AEAD, false },
	{ "mac", FAMILY_MAC, false }, { "hash", FAMILY_HASH, false },	    { "cipher", FAMILY_CIPHER, false },
};

const struct option_row *selection_options(struct selection *s)
{
	*s = (struct selection){
		.rows = {
			{ "alg", "LIST", "Names; or all, aead, mac, hash, cipher, recommended (the default)", .list = &s->algs },
			{ "size", "LIST", "Message lengths, or a range such as 12:108:24 (default 64)", .list = &s->sizes },
			{ "ad", "LIST", "Lengths of an AEAD's header (default 0)", .list = &s->ads },
			{ "tag-len", "LIST", "Tag lengths (default: the full tag)", .list = &s->tag_lens },
			{ "key-len", "LIST", "Key lengths, where an algorithm has several", .list = &s->key_lens },
			{ "op", "LIST", "seal (the default), open, verify, init, update, final or all", .list = &s->ops },
			{ "engine", "LIST", "Code paths, or all (default: the best one here)", .list = &s->engines },
			{ "batch", "LIST", "Packets in a call (default 1)", .list = &s->batches },
			{ "impl", "LIST", "wsncrypto, openssl, libsodium or all", .list = &s->impls },
		},
	};
	return s->rows;
}

bool selection_is_empty(const struct selection *selection)
{
	for (const struct option_row *row = selection->rows; row->name; row++)
		if (row->list->count)
			return false;
	return true;
}

void selection_free(struct selection *selection)
{
	for (const struct option_row *row = selection->rows; row->name; row++)
		free((void *)row->list->items);
}

json_t *split_words(const struct text_list *list, const char *fallback)
{
	json_t *words = must_have(json_array());

	for (size_t i = 0; i < list->count || !i; i++) {
		const char *text = list->count ? list->items[i] : fallback;

		for (size_t len; *(text += strspn(text, ", ")); text += len) {
			len = strcspn(text, ", ");
			json_array_append_new(words, json_stringn_nocheck(text, len));
		}
	}
	return words;
}

static bool add_range(json_t *numbers, const char *option, const char *word, size_t min, size_t max)
{
	char *copy = must_have(strdup(word)), *rest = copy;
	uint64_t first = 0, last, step = 1;
	bool ok = parse_number(strsep(&rest, ":"), min, max, &first);

	last = first;
	ok = ok && (!rest || parse_number(strsep(&rest, ":"), first, max, &last)) &&
	     (!rest || parse_number(rest, 1, max, &step));
	free(copy);
	if (!ok)
		return report_error("--%s takes whole numbers from %zu to %zu, or FIRST:LAST:STEP, not \"%s\"", option,
				    min, max, word);
	if (json_array_size(numbers) + (last - first) / step >= MAX_LIST)
		return report_error("--%s has over %d values", option, MAX_LIST);
	for (uint64_t number = first; number <= last; number += step)
		json_array_append_new(numbers, json_integer((json_int_t)number));
	return true;
}

static const char *word_at(const json_t *words, size_t index)
{
	return json_string_value(json_array_get(words, index));
}

/* Frees words, and values too on failure. */
static json_t *finish_list(const char *option, json_t *words, json_t *values, bool ok)
{
	if (ok && !json_array_size(values))
		ok = report_error("--%s is empty", option);
	json_decref(words);
	if (!ok)
		json_decref(values);
	return ok ? values : NULL;
}

json_t *split_numbers(const char *option, const struct text_list *list, const char *fallback, size_t min, size_t max)
{
	json_t *words = split_words(list, fallback), *numbers = must_have(json_array());
	bool ok = true;

	for (size_t i = 0; ok && word_at(words, i); i++)
		ok = add_range(numbers, option, word_at(words, i), min, max);
	return finish_list(option, words, numbers, ok);
}

static bool add_op(json_t *values, const char *word)
{
	enum op op;

	if (strcasecmp(word, "all") == 0)
		for (op = 0; op < OP_COUNT; op++)
			json_array_append_new(values, json_integer(op));
	else if (op_parse(word, &op))
		json_array_append_new(values, json_integer(op));
	else
		return report_error("--op takes seal, open, verify, init, update, final, mac, hash, encrypt, decrypt "
				    "or all, not \"%s\"",
				    word);
	return true;
}

/* null stands for the best engine. */
static bool add_engine(json_t *values, const char *word)
{
	bool all = strcasecmp(word, "all") == 0;

	for (size_t i = 0; all && wsn_engine_at(i); i++)
		json_array_append_new(values, json_string(wsn_engine_at(i)));
	if (!all)
		json_array_append_new(values, strcasecmp(word, "best") == 0 ? json_null() : json_string_nocheck(word));
	return true;
}

static bool add_impl(json_t *values, const char *word)
{
	size_t before = json_array_size(values);

	for (size_t i = 0; i < COUNT_OF(impls); i++) {
		bool named = strcasecmp(word, impls[i]->name) == 0;

		if (named && impls[i]->missing)
			return report_error("%s", impls[i]->missing);
		if (named || strcasecmp(word, "all") == 0)
			json_array_append_new(values, json_integer((json_int_t)i));
	}
	return json_array_size(values) > before ||
	       report_error("--impl takes wsncrypto, openssl, libsodium or all, not \"%s\"", word);
}

static json_t *split_names(const char *option, const struct text_list *list, const char *fallback,
			   bool (*add)(json_t *values, const char *word))
{
	json_t *words = split_words(list, fallback), *values = must_have(json_array());
	bool ok = true;

	for (size_t i = 0; ok && word_at(words, i); i++)
		ok = add(values, word_at(words, i));
	return finish_list(option, words, values, ok);
}

static bool read_axes(json_t *axes[AXIS_COUNT], const struct selection *s, bool with_peers)
{
	return (axes[AXIS_OP] = split_names("op", &s->ops, "seal", add_op)) &&
	       (axes[AXIS_SIZE] = split_numbers("size", &s->sizes, "64", 0, MAX_SIZE)) &&
	       (axes[AXIS_AD] = split_numbers("ad", &s->ads, "0", 0, MAX_SIZE)) &&
	       (axes[AXIS_KEY] = split_numbers("key-len", &s->key_lens, USUAL_LEN, s->key_lens.count > 0, 1024)) &&
	       (axes[AXIS_TAG] =
			split_numbers("tag-len", &s->tag_lens, USUAL_LEN, s->tag_lens.count > 0, WSN_MAX_TAG_LEN)) &&
	       (axes[AXIS_BATCH] = split_numbers("batch", &s->batches, "1", 1, MAX_BATCH)) &&
	       (axes[AXIS_ENGINE] = split_names("engine", &s->engines, "best", add_engine)) &&
	       (axes[AXIS_IMPL] = split_names("impl", &s->impls, with_peers ? "all" : "wsncrypto", add_impl));
}

/* An algorithm without a key or tag ignores the option. Members of a group that cannot take it are passed over. */
static bool choose_length(size_t *len, size_t asked, const struct wsn_sizes *sizes)
{
	if (asked && sizes->max)
		*len = asked;
	return wsn_sizes_allow(sizes, *len);
}

static bool add_combination(struct sweep *sweep, const char *name, unsigned families, bool named, size_t index)
{
	const char *engine = NULL;
	size_t value[AXIS_COUNT];
	struct algorithm alg;

	for (size_t axis = AXIS_COUNT; axis--; index /= json_array_size(sweep->axes[axis])) {
		const json_t *item = json_array_get(sweep->axes[axis], index % json_array_size(sweep->axes[axis]));

		value[axis] = (size_t)json_integer_value(item);
		engine = axis == AXIS_ENGINE ? json_string_value(item) : engine;
	}
	if (!algorithm_find(&alg, families, name, engine))
		return false;
	struct job job = job_make(&alg, (enum op)value[AXIS_OP], value[AXIS_SIZE], value[AXIS_AD]);

	if (!choose_length(&job.key_len, value[AXIS_KEY], &alg.info->key))
		return !named || check_length(NULL, "the key", job.key_len, alg.info, &alg.info->key);
	if (!choose_length(&job.tag_len, value[AXIS_TAG], &alg.info->tag))
		return !named || check_length(NULL, "the tag", job.tag_len, alg.info, &alg.info->tag);
	job.impl = impls[value[AXIS_IMPL]];
	job.batch = job.impl == &impl_wsncrypto ? value[AXIS_BATCH] : 1;
	if (job.batch * job.size > MAX_BATCH_BYTES)
		return report_error("a batch may hold at most %u MiB", MAX_BATCH_BYTES >> 20);
	if (!job_supported(&job))
		return true;
	sweep->supported++;
	return job_list_add(sweep->list, &job);
}

static bool add_algorithm(struct sweep *sweep, const char *name, unsigned families, bool named)
{
	double combinations = 1;
	size_t before = sweep->supported;

	for (size_t axis = 0; axis < AXIS_COUNT; axis++)
		combinations *= (double)json_array_size(sweep->axes[axis]);
	if (combinations + (double)sweep->tried > 10.0 * MAX_JOBS)
		return report_error("that is far too many combinations to time; split the sweep");
	sweep->tried += (size_t)combinations;
	for (size_t i = 0; i < (size_t)combinations; i++)
		if (!add_combination(sweep, name, families, named, i))
			return false;
	if (named && sweep->supported == before)
		report_note("%s has none of these operations, batches or libraries", name);
	return true;
}

/* blake2s is a hash and a MAC. The name means the MAC if a key or one of a MAC's operations is asked for. */
static unsigned families_for(const char *name, const struct selection *selection)
{
	json_t *ops = split_words(&selection->ops, "");
	bool keyed = selection->key_lens.count > 0;

	for (size_t i = 0; word_at(ops, i); i++)
		keyed |= strcasecmp(word_at(ops, i), "mac") == 0 || strcasecmp(word_at(ops, i), "verify") == 0;
	json_decref(ops);
	return keyed && wsn_mac_find(name, NULL) ? FAMILY_MAC : FAMILY_ANY;
}

static bool add_word(struct sweep *sweep, const char *word, const struct selection *selection)
{
	const struct group *group = groups;
	struct algorithm alg;

	while (group < groups + COUNT_OF(groups) && strcasecmp(word, group->name) != 0)
		group++;
	if (group == groups + COUNT_OF(groups))
		return add_algorithm(sweep, word, families_for(word, selection), true);
	for (size_t i = 0; algorithm_at(&alg, group->families, i); i++)
		if ((!group->only_recommended || alg.info->grade == WSN_GRADE_RECOMMENDED) &&
		    !add_algorithm(sweep, alg.info->name, alg.mac ? FAMILY_MAC : FAMILY_ANY, false))
			return false;
	return true;
}

bool selection_expand(const struct selection *selection, bool with_peers, struct job_list *list)
{
	struct sweep sweep = { .list = list };
	json_t *words = split_words(&selection->algs, "recommended");
	bool ok = read_axes(sweep.axes, selection, with_peers);

	for (size_t i = 0; ok && word_at(words, i); i++)
		ok = add_word(&sweep, word_at(words, i), selection);
	json_decref(words);
	for (size_t axis = 0; axis < AXIS_COUNT; axis++)
		json_decref(sweep.axes[axis]);
	return ok && (list->count || report_error("that leaves nothing to time"));
}
