/* Requests are {"command": NAME, ...}. Replies have "ok", and "error" if that is false. */
#include <errno.h>
#include <poll.h>
#include <string.h>

#include "base/json.h"
#include "bridge.h"

#define RESET_PULSE_MS 100

static bool commit(struct bridge *bridge)
{
	return outbox_commit(&bridge->outbox, bridge->gateway) || report_error("%s", bridge->outbox.disk.problem);
}

static json_t *obey_readmit(struct bridge *bridge, const json_t *request)
{
	bool ok = commit(bridge) && readmit_now(bridge, json_string_value(json_object_get(request, "mote"))) &&
		  commit(bridge);

	return ok ? json_object() : NULL;
}

static json_t *obey_reload(struct bridge *bridge, const json_t *request)
{
	(void)request;
	if (!setup_reload(bridge))
		return NULL;
	return json_pack("{s:s*}", "note", bridge->config.keys_are_credential ? CREDENTIAL_ADVICE : NULL);
}

static json_t *obey_reset(struct bridge *bridge, const json_t *request)
{
	bool active = bridge->config.reset_high;

	(void)request;
	if (!bridge->reset_line) {
		report_error("no reset-line is configured");
		return NULL;
	}
	if (gpio_set(bridge->reset_line, active) && poll(NULL, 0, RESET_PULSE_MS) <= 0 &&
	    gpio_set(bridge->reset_line, !active))
		return json_object();
	report_error("reset-line %s: %s", bridge->config.reset_line, strerror(errno));
	return NULL;
}

static const struct order {
	const char *name;
	json_t *(*obey)(struct bridge *bridge, const json_t *request);
} orders[] = {
	{ "send", downlink_send },
	{ "readmit", obey_readmit },
	{ "reload", obey_reload },
	{ "reset", obey_reset },
};

static json_t *obey(struct bridge *bridge, const char *command, const json_t *request)
{
	for (size_t i = 0; command && !bridge->stopping && i < COUNT_OF(orders); i++)
		if (strcmp(command, orders[i].name) == 0)
			return orders[i].obey(bridge, request);
	if (bridge->stopping)
		report_error("the bridge is stopping");
	else
		report_error("a request is a JSON object whose \"command\" is status, send, readmit, reload or reset");
	return NULL;
}

/* Frees the request and the result. */
static void reply_with(struct wsn_buffer *out, json_t *request, json_t *result)
{
	json_t *reply = json_pack("{s:b, s:O*, s:o*}", "ok", result != NULL, "id", json_object_get(request, "id"),
				  "error", result ? NULL : json_text(report_last_error()));

	json_object_update_new(reply, result);
	json_append(out, reply);
	json_decref(request);
}

static json_t *parse(struct wsn_bytes text)
{
	return text.len <= CONTROL_MAX_REQUEST_LEN
		       ? json_loadb((const char *)text.data, text.len, JSON_REJECT_DUPLICATES, NULL)
		       : NULL;
}

void orders_answer(void *user, struct wsn_bytes text, struct wsn_buffer *reply)
{
	json_t *request = parse(text);
	const char *command = json_string_value(json_object_get(request, "command"));

	if (command && strcmp(command, "status") == 0) {
		status_write(user, !json_is_false(json_object_get(request, "motes")), reply);
		json_decref(request);
	} else {
		reply_with(reply, request, obey(user, command, request));
	}
}

/* Vouching for a counter can cause nonce reuse, so it is left to whoever can reach the state. */
void orders_answer_remote(void *user, struct wsn_bytes text, struct wsn_buffer *reply)
{
	json_t *request = parse(text), *result = NULL;

	if (!json_object_get(request, "id") || json_object_get(request, "counter"))
		report_error("a command from a broker is a JSON object with \"id\", \"mote\" and \"payload\", and no "
			     "\"counter\"");
	else
		result = obey(user, "send", request);
	reply_with(reply, request, result);
}

bool orders_resume(struct bridge *bridge)
{
	return (copy_notice(bridge) && downlink_resume(bridge) && readmit_resume(bridge)) ||
	       report_error("cannot read the state: %s", store_error(bridge->outbox.store));
}
