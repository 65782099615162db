/* Putting a configuration to work, at the start and on a reload. Links and sinks that have not changed stay open. */
#include <stdio.h>

#include "bridge.h"
#include "common/pcap_record.h"

bool setup_check(const struct config *config, bool partial)
{
	const struct place *file = config->file ? &(struct place){ config->file, 0 } : NULL;
	bool ok = (config->in.count && config->out.count) || (partial && !file) ||
		  report_error_at(file, "a bridge needs at least one `in` and one `out`");

	for (size_t i = 0; ok && i < config->in.count; i++) {
		const struct link_type *type = config->in.schemes[i]->type;

		ok = !type->check || type->check(&config->in.items[i]);
	}
	for (size_t i = 0; ok && i < config->out.count; i++) {
		const struct sink_type *type = config->out.schemes[i]->type;

		ok = !type->check || type->check(&config->out.items[i]);
	}
	return ok;
}

static bool is_listed(const struct endpoint_list *list, const struct endpoint *endpoint)
{
	for (size_t i = 0; i < list->count; i++)
		if (endpoint_same(&list->items[i], endpoint))
			return true;
	return false;
}

static bool open_new_sinks(struct bridge *bridge, const struct endpoint_list *out)
{
	struct sink *slot = bridge->sinks;

	for (size_t i = 0; i < out->count; i++) {
		if (is_listed(&bridge->config.out, &out->items[i]))
			continue;
		while (slot->type)
			slot++;
		if (!sink_open(slot, out->schemes[i], &out->items[i], &bridge->host))
			return false;
	}
	return true;
}

static void close_other_sinks(struct bridge *bridge, const struct endpoint_list *out)
{
	bridge->opens = bridge->captures = bridge->forwards = false;
	for (struct sink *sink = bridge->sinks; sink < bridge->sinks + SLOTS; sink++) {
		if (sink->type && !is_listed(out, &sink->endpoint))
			sink_close(sink);
		if (sink->type)
			*(sink->type->takes == MESSAGE_RAW ? &bridge->forwards : &bridge->opens) = true;
		bridge->captures |= sink->type == &sink_pcap;
	}
}

/* Frames already queued point to the link, so they are judged before it goes. If the outbox is shut they cannot be. */
static void drain_queue(struct bridge *bridge, const struct link *link)
{
	uint64_t last = bridge->judged + queue_count(bridge->queue).waiting;

	while (bridge->judged < last && outbox_is_open(&bridge->outbox)) {
		if (intake_run(bridge, monotonic_now()))
			continue;
		outbox_commit(&bridge->outbox, bridge->gateway);
		/* Or they wait for the cap on failures. A forger cannot order a stop, so that is waived. */
		bridge->cap_clock_ahead += 10 * SECOND;
	}
	if (!outbox_is_open(&bridge->outbox))
		queue_abandon(bridge->queue, link);
}

void setup_stop_inlet(struct bridge *bridge, struct inlet *inlet)
{
	while (!worker_stop(&inlet->link.worker))
		drain_queue(bridge, &inlet->link);
	drain_queue(bridge, &inlet->link);
	queue_abandon(bridge->queue, NULL);
	if (outbox_is_open(&bridge->outbox) && outbox_commit(&bridge->outbox, bridge->gateway))
		link_settle(&inlet->link);
	link_close(&inlet->link);
	wsn_input_free(inlet->input);
	inlet->input = NULL;
}

/* Nobody can probe a finished capture for a forgery that passes, so a file's failures are not capped. */
static void renew_input(struct inlet *inlet, const struct config *config)
{
	uint32_t cap = inlet->link.patience == PATIENCE_FILE ? 0 : (uint32_t)config->max_failures;

	wsn_input_free(inlet->input);
	inlet->input = NULL;
	if (wsn_input_new(&inlet->input, inlet->link.type->many_radios ? MAX_RADIOS : 1, cap) != WSN_OK)
		must_have(NULL);
}

static bool start_missing_inlets(struct bridge *bridge, const struct config *config)
{
	for (size_t i = 0; i < config->in.count; i++) {
		struct inlet *vacant = NULL;
		bool running = false;

		for (struct inlet *inlet = bridge->inlets + SLOTS; inlet-- > bridge->inlets;) {
			running |= inlet->link.in_use && endpoint_same(&inlet->link.endpoint, &config->in.items[i]);
			vacant = inlet->link.in_use ? vacant : inlet;
		}
		if (running)
			continue;
		*vacant = (struct inlet){ .flood.name = config->in.items[i].text };
		if (!link_start(&vacant->link, config->in.schemes[i], &config->in.items[i], bridge->queue,
				config->cc24xx))
			return false;
		renew_input(vacant, config);
	}
	return true;
}

/* Old links go first, because a new one may want the same port. */
static bool switch_inlets(struct bridge *bridge, const struct config *config)
{
	for (struct inlet *inlet = bridge->inlets; inlet < bridge->inlets + SLOTS; inlet++)
		if (inlet->link.in_use && !is_listed(&config->in, &inlet->link.endpoint))
			setup_stop_inlet(bridge, inlet);
	return start_missing_inlets(bridge, config);
}

static bool take_reset_line(struct bridge *bridge, const struct config *config)
{
	struct gpio *line = NULL;

	if (config->reset_line != bridge->config.reset_line) {
		const char *problem =
			config->reset_line ? gpio_open(&line, config->reset_line, !config->reset_high) : NULL;

		if (problem)
			return report_error("reset-line %s: %s", config->reset_line, problem);
		gpio_close(bridge->reset_line);
		bridge->reset_line = line;
		bridge->config.reset_line = config->reset_line;
	}
	return !bridge->reset_line || gpio_set(bridge->reset_line, !config->reset_high) ||
	       report_error("reset-line %s cannot be driven", config->reset_line);
}

/* The new gateway takes its state from the store, so everything that the old one knows must be there first. */
static bool switch_gateway(struct bridge *bridge, struct wsn_gateway *gateway)
{
	if (!outbox_commit(&bridge->outbox, bridge->gateway))
		return report_error("%s", bridge->outbox.disk.problem);
	if (gateway && !keys_restore(gateway, bridge->outbox.store))
		return false;
	if (gateway && bridge->gateway)
		wsn_gateway_inherit_status(gateway, bridge->gateway);
	wsn_gateway_free(bridge->gateway);
	bridge->gateway = gateway;
	intake_recount_held(bridge);
	return true;
}

bool setup_apply(struct bridge *bridge, const struct config *config)
{
	bool reloading = bridge->config.in.count != 0;
	struct wsn_network network = bridge->network;
	struct wsn_gateway *gateway = NULL;

	if (!setup_check(config, false) || (config->keys && !(gateway = keys_load(config, &network))))
		return false;
	if (gateway)
		bridge->host.link_type = link_type_for(wsn_format_describe(network.format)->family);
	if (!take_reset_line(bridge, config) || !open_new_sinks(bridge, &config->out) ||
	    !config_outputs_differ(config) || !switch_inlets(bridge, config) || !switch_gateway(bridge, gateway)) {
		wsn_gateway_free(gateway);
		close_other_sinks(bridge, &bridge->config.out);
		if (reloading)
			switch_inlets(bridge, &bridge->config);
		return false;
	}
	close_other_sinks(bridge, &config->out);
	for (size_t i = 0; i < SLOTS && reloading && config->max_failures != bridge->config.max_failures; i++)
		if (bridge->inlets[i].link.in_use)
			renew_input(&bridge->inlets[i], config);
	bridge->config = *config;
	bridge->network = network;
	outbox_set_limits(&bridge->outbox, config->write_budget, config->outbox_limit);
	health_recover(&bridge->table);
	return true;
}

bool setup_reload(struct bridge *bridge)
{
	struct config config;

	for (struct sink *sink = bridge->sinks; sink < bridge->sinks + SLOTS; sink++)
		if (sink->type && sink->type->reopen)
			sink->type->reopen(sink);
	/* A new sink starts with the oldest message kept, which should be one that is still undelivered. */
	outbox_settle(&bridge->outbox);

	bool ok = config_load(&config, bridge->argc, bridge->argv, bridge->usage) &&
		  (config.state == bridge->config.state ||
		   report_error("the state folder can change only with a restart")) &&
		  setup_apply(bridge, &config) && orders_resume(bridge);

	if (!ok) {
		snprintf(bridge->reload.problem, sizeof(bridge->reload.problem), "%s", report_last_error());
		report_note("reload failed; the old configuration is still running");
		return false;
	}
	bridge->reload.problem[0] = '\0';
	report_note("reloaded%s", config.keys_are_credential ? "; " CREDENTIAL_ADVICE : "");
	/* As at the start: a key that is new must be recorded as such before it is used. */
	outbox_commit(&bridge->outbox, bridge->gateway);
	return true;
}
