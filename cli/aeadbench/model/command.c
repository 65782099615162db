/* aeadbench model: slots, throughput and battery life, from measured or typed timings. */
#include <math.h>
#include <stdlib.h>

#include "commands.h"
#include "common/output.h"
#include "common/text.h"
#include "model/model.h"
#include "output/answer.h"
#include "paper/papers.h"
#include "selection.h"
#include "timing/measure.h"
#include "timing/results.h"

#define MAX_TYPED_US 1e9

static const struct model {
	const char *name;
	void (*add_tables)(json_t *tables, const struct scenario *scenario);
	bool on_battery;
} models[] = {
	{ "slot", slot_tables, false }, { "chain", chain_tables, false }, { "star", star_tables, false },
	{ "line", line_tables, true },	{ "grid", grid_tables, true },
};

struct request {
	unsigned chosen; /* a bit for each model */
	struct scenario scenario;
	struct power_options profile;
	struct text_list algs, sec;
	const char *from, *motes, *cpu;
	double typed_us[OP_VERIFY + 1];
};

static bool add_algorithms(struct request *request)
{
	json_t *words = split_words(&request->algs,
				    "ccm ocb gcm eax scm ascon-aead128 eax-curupira2 ocb-curupira2 lettersoup ketje");
	struct algorithm alg;
	bool ok = json_array_size(words) || report_error("--alg is empty");

	request->scenario.algs = must_have(json_array());
	for (size_t i = 0; ok && i < json_array_size(words); i++) {
		ok = algorithm_find(&alg, FAMILY_AEAD, json_string_value(json_array_get(words, i)), NULL);
		if (ok)
			json_array_append_new(request->scenario.algs, json_string(alg.info->name));
	}
	json_decref(words);
	return ok;
}

static bool is_time(double us)
{
	return us >= 0 && us <= MAX_TYPED_US;
}

/* Whatever was not typed is taken from what was. */
static bool add_typed(struct request *request)
{
	struct platform *platform = platforms_add(&request->scenario.platforms, "typed", NULL, request->profile.power);
	double *us = platform->typed_us, *sec = platform->typed_sec_us;
	const double *given = request->typed_us;
	json_t *words = split_words(&request->sec, "");
	bool ok = !request->sec.count || json_array_size(words) == 4;

	for (size_t i = 0; ok && i < json_array_size(words); i++)
		ok = parse_real(json_string_value(json_array_get(words, i)), &sec[i]) && is_time(sec[i]);
	json_decref(words);
	if (!ok)
		return report_error("--sec-us takes four times in microseconds, as in 900,950,300,320");
	if (!request->sec.count && isnan(given[OP_FORWARD]))
		return report_error("typed timings need --seal-us or --sec-us");
	us[OP_FORWARD] = isnan(given[OP_FORWARD]) ? sec[0] : given[OP_FORWARD];
	us[OP_BACKWARD] = !isnan(given[OP_BACKWARD]) ? given[OP_BACKWARD]
			  : request->sec.count	     ? sec[1]
						     : us[OP_FORWARD];
	us[OP_VERIFY] = isnan(given[OP_VERIFY]) ? us[OP_BACKWARD] : given[OP_VERIFY];
	for (size_t i = 0; !request->sec.count && i < 4; i++)
		sec[i] = us[i % 2 ? OP_BACKWARD : OP_FORWARD];
	return (is_time(us[OP_FORWARD]) && is_time(us[OP_BACKWARD]) && is_time(us[OP_VERIFY])) ||
	       report_error("a typed time must be from 0 to %g microseconds", MAX_TYPED_US);
}

static bool add_motes(struct request *request)
{
	struct platforms *platforms = &request->scenario.platforms;
	json_t *motes = motes_load(request->motes);
	size_t first = platforms->count;
	bool ok = motes && platforms_add_motes(platforms, motes, request->cpu);

	/* With --from too, a profile is that machine's. */
	for (size_t i = first; request->profile.power.board && !request->from && i < platforms->count; i++)
		platforms->at[i].power = request->profile.power;
	json_decref(motes);
	return ok;
}

static json_t *model_tables(const struct scenario *scenario, unsigned chosen, bool with_telosb)
{
	json_t *tables = must_have(json_object()), *telosb = pereira_telosb_results();
	struct scenario on_battery = *scenario;

	if (with_telosb)
		platforms_add(&on_battery.platforms, "TelosB (published)", telosb, power_of("telosb"));
	for (size_t i = 0; i < COUNT_OF(models); i++)
		if (chosen >> i & 1)
			models[i].add_tables(tables, models[i].on_battery ? &on_battery : scenario);
	json_decref(telosb);
	return tables;
}

static json_t *measure_here(struct request *request)
{
	struct platform *here = platforms_add(&request->scenario.platforms, "this machine", must_have(json_array()),
					      request->profile.power);
	struct job_list wanted = { 0 };

	here->wanted = &wanted;
	json_decref(model_tables(&request->scenario, request->chosen, false));
	here->wanted = NULL;
	json_t *document = measure(&wanted, (struct plan){ 0 });

	json_array_extend(here->results, results_of(document));
	job_list_free(&wanted);
	return document;
}

/* Returns the document, with any measurements that the platforms rest on. */
static json_t *gather_platforms(struct request *r)
{
	bool typed = r->sec.count || !isnan(r->typed_us[0]) || !isnan(r->typed_us[1]) || !isnan(r->typed_us[2]);

	if (!typed && !r->motes && !r->from)
		return measure_here(r);
	if ((typed && !add_typed(r)) || (r->motes && !add_motes(r)))
		return NULL;
	json_t *document = r->from ? results_load(r->from) : results_new(NULL);

	if (document && r->from)
		platforms_add(&r->scenario.platforms, machine_name(document), json_incref(results_of(document)),
			      r->profile.power);
	return document;
}

static bool check_request(struct request *request, char **names)
{
	const struct network *n = &request->scenario.network;

	for (request->chosen = *names ? 0 : ~0U; *names; names++) {
		size_t i = 0;

		while (i < COUNT_OF(models) && !same_word(*names, models[i].name))
			i++;
		if (i == COUNT_OF(models))
			return report_error("the models are slot, chain, star, line and grid, not \"%s\"", *names);
		request->chosen |= 1U << i;
	}
	if (n->kbit <= 0 || n->rate <= 0 || n->period <= 0 || n->battery_mah <= 0)
		return report_error("--kbit, --rate, --period and --battery-mah must be above 0");
	if (n->tx_mw < 0 || n->rx_mw < 0 || n->overhead_us < 0)
		return report_error("--tx-mw, --rx-mw and --overhead-us must not be negative");
	if (n->slots > n->slotframe)
		return report_error("--slots cannot be more than --slotframe");
	if (request->cpu && !request->motes)
		return report_error("--cpu chooses among the results of --motes");
	return power_settle(&request->profile.power) && add_algorithms(request);
}

/* Says which models had no timings to work from, and returns false if that was all of them. */
static bool tidy_tables(json_t *tables, const json_t *document)
{
	size_t filled = 0;

	for (size_t i = 0; i < COUNT_OF(models); i++) {
		json_t *table = json_object_get(tables, models[i].name);

		filled += table_size(table) > 0;
		table_note_run(table, document);
		if (table && !table_size(table))
			report_note("no timings fit the %s model: it needs %s sealed at two sizes or more",
				    models[i].name, i ? "an algorithm of --alg" : "ccm-aes128");
	}
	tables_drop_empty(tables);
	return filled;
}

static int run_models(struct request *request, char **names, struct answer *answer)
{
	bool sound = check_request(request, names) && output_spares(answer->save.path, request->motes);
	json_t *document = sound && answer_open(answer) ? gather_platforms(request) : NULL;
	json_t *tables = NULL;
	bool ok = true;

	if (document) {
		bool with_telosb = json_object_get(document, "machine") && !request->motes;

		tables = model_tables(&request->scenario, request->chosen, with_telosb);
		ok = tidy_tables(tables, document);
		json_object_set(document, "tables", tables);
	}
	platforms_free(&request->scenario.platforms);
	json_decref(request->scenario.algs);
	free((void *)request->algs.items);
	free((void *)request->sec.items);

	int status = answer_finish(answer, document, tables);

	return ok ? status : EXIT_TROUBLE;
}

int model_main(int argc, char **argv)
{
	static const struct usage usage = {
		"[MODEL...]", 0, SIZE_MAX,
		"Work out what cryptography does to slot length, throughput and battery life.",
		"A MODEL is slot, chain, star, line or grid; the default is all five. With no timings given, this\n"
		"machine is measured."
	};
	struct request r = { .scenario.network = usual_network, .typed_us = { NAN, NAN, NAN } };
	struct network *n = &r.scenario.network;
	struct answer answer;
	const struct option_row rows[] = {
		{ "from", "FILE", "Timings from a saved run", .text = &r.from },
		{ "motes", "FILE", "Timings from the motes' results", .text = &r.motes },
		{ "cpu", "NAME", "Only this CPU of those", .text = &r.cpu },
		{ "seal-us", "US", "Typed timings: to seal a packet", .real = &r.typed_us[OP_FORWARD] },
		{ "open-us", "US", "... to open one", .real = &r.typed_us[OP_BACKWARD] },
		{ "verify-us", "US", "... to verify one", .real = &r.typed_us[OP_VERIFY] },
		{ "sec-us", "LIST", "... a slot's sec1, sec2, sec3 and sec4", .list = &r.sec },
		{ "alg", "LIST", "AEADs to compare", .list = &r.algs },
		{ "size", "N", "Payload length (default 64)", .number = &n->size, .max = MAX_SIZE },
		{ "ad", "N", "Header length (default 21)", .number = &n->ad_len, .max = MAX_SIZE },
		{ "tag-len", "N", "Tag length on the air (default 8)", .number = &n->tag_len, .max = WSN_MAX_TAG_LEN },
		{ "kbit", "KBIT", "Radio's kbit/s (default 40 for chain and star, else 250)", .real = &n->kbit },
		{ "tx-mw", "MW", "Radio's power while sending (default 60)", .real = &n->tx_mw },
		{ "rx-mw", "MW", "... and while receiving (default 60)", .real = &n->rx_mw },
		{ "slots", "N", "slot: those that a node may send in (default 1)", .number = &n->slots, .min = 1,
		  .max = UINT16_MAX },
		{ "slotframe", "N", "slot: out of how many (default 101)", .number = &n->slotframe, .min = 1,
		  .max = UINT16_MAX },
		{ "relays", "N", "chain: nodes between source and sink (default 4)", .number = &n->relays,
		  .max = MAX_NODES },
		{ "sources", "N", "star: senders (default 5)", .number = &n->sources, .min = 1, .max = MAX_NODES },
		{ "rate", "HZ", "star: packets that each offers a second (default: fitted)", .real = &n->rate },
		{ "overhead-us", "US", "chain, star: a receiver's other work (default: fitted)",
		  .real = &n->overhead_us },
		{ "nodes", "N", "line, grid: nodes in a row (default 7)", .number = &n->nodes, .min = 1,
		  .max = MAX_NODES },
		{ "reach", "N", "line, grid: upstream nodes that each hears (default 2)", .number = &n->reach, .min = 1,
		  .max = MAX_NODES },
		{ "rows", "N", "grid: rows (default 5)", .number = &n->rows, .min = 1, .max = MAX_NODES },
		{ "period", "S", "line, grid: seconds between readings (default 60)", .real = &n->period },
		{ "battery-mah", "MAH", "line, grid: capacity at 3 V (default 2500)", .real = &n->battery_mah },
		{ .include = power_options(&r.profile) },
		{ .include = answer_options(&answer) },
		{ 0 },
	};

	return run_models(&r, options_parse(argc, argv, &usage, rows), &answer);
}
