/* The answer to "status". show.c turns it into a table, or into Prometheus text. */
#include <inttypes.h>
#include <stdio.h>

#include "base/json.h"
#include "base/pack.h"
#include "bridge.h"
#include "common/output.h"
#include "show.h"

#define NUMBER(value) ((json_int_t)(value))

static void add_problem(json_t *problems, const char *name, const char *problem)
{
	char text[1024];

	if (!problem || !problem[0])
		return;
	snprintf(text, sizeof(text), "%s: %s", name, problem);
	json_array_append_new(problems, json_text(text));
}

json_t *status_problems(struct bridge *bridge)
{
	const struct health *const own[] = { &bridge->outbox.disk, &bridge->outbox.space, &bridge->outbox.speed,
					     &bridge->table, &bridge->reload };
	json_t *problems = json_array();
	uint64_t now = monotonic_now();

	for (size_t i = 0; i < COUNT_OF(own); i++)
		add_problem(problems, own[i]->name, own[i]->problem);
	for (struct inlet *inlet = bridge->inlets; inlet < bridge->inlets + SLOTS; inlet++) {
		if (!inlet->link.in_use)
			continue;
		pthread_mutex_lock(&inlet->link.lock);
		add_problem(problems, inlet->link.health.name, inlet->link.health.problem);
		pthread_mutex_unlock(&inlet->link.lock);
		add_problem(problems, inlet->flood.name, inlet->flood.problem);
	}
	for (const struct sink *sink = bridge->sinks; sink < bridge->sinks + SLOTS; sink++)
		if (sink->type)
			add_problem(problems, sink->endpoint.text, sink_problem(sink, now));
	return problems;
}

/* Each figure is counted where it happens, so that their sum is a check and not an identity. */
static json_t *describe_frames(struct bridge *bridge)
{
	struct queue_counts queue = queue_count(bridge->queue);
	uint64_t held = bridge->refused[WSN_VERDICT_HELD], refused = queue.dropped;
	json_t *reasons = json_object();

	for (unsigned code = 0; code < WSN_VERDICT_COUNT; code++) {
		if (code == WSN_VERDICT_HELD || !bridge->refused[code])
			continue;
		json_object_set_new(reasons, wsn_verdict_name(code), json_integer(NUMBER(bridge->refused[code])));
		refused += bridge->refused[code];
	}
	if (queue.dropped)
		json_object_set_new(reasons, "not-recorded", json_integer(NUMBER(queue.dropped)));
	return json_pack("{s:I, s:I, s:I, s:I, s:I, s:o}", "received", NUMBER(queue.received + bridge->inherited),
			 "accepted", NUMBER(bridge->outbox.accepted), "refused", NUMBER(refused), "waiting",
			 NUMBER(queue.waiting + bridge->outbox.frame_count + held), "held", NUMBER(held), "reasons",
			 reasons);
}

char *status_summary(struct bridge *bridge)
{
	json_t *frames = describe_frames(bridge);
	char *text = NULL;
	size_t len;
	FILE *out = must_have(open_memstream(&text, &len));

	show_frames(out, frames);
	if (outbox_undelivered(&bridge->outbox))
		fprintf(out, "; %" PRIu64 " in the outbox", outbox_undelivered(&bridge->outbox));
	fclose(out);
	json_decref(frames);
	return must_have(text);
}

static json_t *problem_text(const char *problem)
{
	return problem && problem[0] ? json_text(problem) : NULL;
}

static json_t *describe_inputs(struct bridge *bridge)
{
	json_t *inputs = json_array();

	for (struct inlet *inlet = bridge->inlets; inlet < bridge->inlets + SLOTS; inlet++) {
		struct link *link = &inlet->link;

		if (!link->in_use)
			continue;
		pthread_mutex_lock(&link->lock);

		const char *problem = link->health.problem[0] ? link->health.problem : inlet->flood.problem;

		json_array_append_new(inputs, json_pack("{s:o, s:b, s:I, s:o*}", "name", json_text(link->endpoint.text),
							"up", !problem[0], "frames", NUMBER(link->frames), "problem",
							problem_text(problem)));
		pthread_mutex_unlock(&link->lock);
	}
	return inputs;
}

static json_t *describe_outputs(const struct bridge *bridge)
{
	json_t *outputs = json_array();

	for (const struct sink *sink = bridge->sinks; sink < bridge->sinks + SLOTS; sink++) {
		if (!sink->type)
			continue;

		const char *problem = sink_problem(sink, monotonic_now());

		json_array_append_new(outputs, json_pack("{s:o, s:b, s:I, s:o*}", "name",
							 json_text(sink->endpoint.text), "up", !problem, "waiting",
							 NUMBER(sink_waiting(sink)), "problem", problem_text(problem)));
	}
	return outputs;
}

static json_t *describe_storage(const struct outbox *outbox)
{
	const struct store_extent *extent = store_extent(outbox->store);

	return json_pack("{s:b, s:b, s:I, s:I, s:I, s:I, s:f}", "up", outbox_is_open(outbox), "within_budget",
			 bucket_has_tokens(&outbox->budget), "outbox_bytes",
			 NUMBER(extent->head.bytes - extent->tail.bytes), "outbox_limit_bytes", NUMBER(outbox->limit),
			 "written_bytes", NUMBER(store_written(outbox->store)), "commits", NUMBER(outbox->commits),
			 "last_commit_seconds", (double)outbox->commit_time / SECOND);
}

static json_t *describe_key(const struct wsn_key_status *key)
{
	char fingerprint[2 * WSN_FINGERPRINT_LEN + 1];

	*put_hex(fingerprint, (struct wsn_bytes){ key->fingerprint, WSN_FINGERPRINT_LEN }) = '\0';
	return json_pack("{s:o*, s:s, s:I, s:I, s:I, s:b, s:b}", "name", json_text(key->name), "fingerprint",
			 fingerprint, "motes", NUMBER(0), "accepted", NUMBER(key->accepted), "failed",
			 NUMBER(key->failed), "may_send", key->may_send, "well_known", key->known != NULL);
}

static json_t *describe_mote(const struct bridge *bridge, const struct wsn_mote_status *mote)
{
	const struct heard *heard = heard_find(&bridge->heard, mote->address);
	char address[ADDRESS_TEXT_CAP];

	put_address(address, &(struct wsn_address){ .value = mote->address, .len = 8 });
	return json_pack("{s:o, s:s, s:o*, s:o*, s:o*, s:I, s:I, s:I, s:I, s:b, s:b, s:o*}", "name",
			 json_text(mote->name ? mote->name : address), "address", address, "last_frame_time",
			 heard && heard->time ? json_integer(NUMBER(heard->time / SECOND)) : NULL, "key",
			 json_text(mote->key), mote->uses_asn ? "asn" : "counter",
			 mote->key ? json_integer(NUMBER(mote->counter)) : NULL, "accepted", NUMBER(mote->accepted),
			 "duplicates", NUMBER(mote->duplicates), "missed", NUMBER(mote->missed), "refused",
			 NUMBER(mote->refused), "replay_checked", mote->replay_checked, "holding", mote->holding,
			 "restarted_at", mote->restarted ? json_integer(NUMBER(mote->restarted_at)) : NULL);
}

/* One at a time: as a single tree, ten thousand motes would take more memory than the rest of the bridge.
 * Without out, they are only counted. */
static void write_motes(const struct bridge *bridge, json_t *keys, json_t *problems, struct wsn_buffer *out)
{
	struct wsn_mote_status mote = WSN_INIT(wsn_mote_status);
	size_t restarted = 0;

	for (size_t i = 0; bridge->gateway && wsn_gateway_mote_at(bridge->gateway, i, &mote); i++) {
		json_t *users = json_object_get(json_array_get(keys, mote.key ? mote.key_index : SIZE_MAX), "motes");

		json_integer_set(users, json_integer_value(users) + 1);
		restarted += mote.restarted;
		if (!out)
			continue;
		pack_raw(out, ",", i ? 1 : 0);
		json_append(out, describe_mote(bridge, &mote));
	}
	if (restarted)
		json_array_append_new(problems,
				      json_sprintf("motes refused because they restarted and are reusing nonces: %zu; "
						   "change the key, or use `wsn-bridge readmit`",
						   restarted));
}

void status_write(struct bridge *bridge, bool with_motes, struct wsn_buffer *out)
{
	struct wsn_key_status key = WSN_INIT(wsn_key_status);
	json_t *keys = json_array(), *problems = status_problems(bridge);

	for (size_t i = 0; bridge->gateway && wsn_gateway_key_at(bridge->gateway, i, &key); i++)
		json_array_append_new(keys, describe_key(&key));
	pack_raw(out, "{\"motes\":[", strlen("{\"motes\":["));
	write_motes(bridge, keys, problems, with_motes ? out : NULL);
	pack_raw(out, "]", 1);

	size_t joint = out->len;

	json_append(out, json_pack("{s:b, s:s, s:o, s:o, s:I, s:o, s:o, s:o, s:o, s:o}", "ok", true, "health",
				   json_array_size(problems) ? "degraded" : "ok", "problems", problems, "name",
				   json_text(bridge->config.name), "uptime_seconds",
				   NUMBER((steady_now() - bridge->started) / SECOND), "frames", describe_frames(bridge),
				   "inputs", describe_inputs(bridge), "outputs", describe_outputs(bridge), "storage",
				   describe_storage(&bridge->outbox), "keys", keys));
	out->data[joint] = ','; /* in place of its opening brace */
}
