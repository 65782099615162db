/* wsn-bridge: opens motes' frames and delivers each one, through crashes and outages. */
#include <errno.h>
#include <stdlib.h>

#include "base/pack.h"
#include "bridge.h"
#include "common/output.h"
#include "common/text.h"
#include "show.h"

#define ENDPOINT_NOTES                                                                                       \
	"Links: pcap:FILE  zep:ADDR:PORT  udp:ADDR:PORT  wpan:IFACE  sf:HOST:PORT  mqtt://HOST:PORT/TOPIC\n" \
	"       slip:TTY  sensniff:TTY  nrf:TTY  openwsn:TTY  tinyos:TTY, each with [,baud=N][,channel=N]\n" \
	"Sinks: json:FILE  pcap:FILE  udp:ADDR:PORT  mqtt://HOST:PORT/PREFIX  raw-mqtt://HOST:PORT/TOPIC\n"  \
	"A FILE of - is standard input or output. Without ADDR it is loopback. mqtts:// and raw-mqtts:// use TLS."

/* Parses the options of a command that works on one state. Returns the state's folder, or exits. */
static const char *parse_for_state(int argc, char **argv, const struct usage *usage, const struct option_row more[],
				   char ***operands)
{
	const char *state = NULL, *file = NULL;
	const struct option_row rows[] = {
		{ "state", "DIR", "The bridge's state folder", .text = &state },
		{ "config", "FILE", "Take the folder from this configuration", .text = &file },
		{ .include = more },
		{ 0 },
	};
	char **rest = options_parse(argc, argv, usage, rows);

	if (operands)
		*operands = rest;
	state = config_find_state(state, file);
	if (!state)
		exit(EXIT_TROUBLE);
	return state;
}

/* Returns the reply if the bridge obeyed. With absent NULL, it is an error that no bridge is running. */
static json_t *ask(const char *state, json_t *request, bool *absent)
{
	bool not_running = false;
	json_t *reply = request ? control_ask(state, request, &not_running) : NULL;
	const char *note = json_string_value(json_object_get(reply, "note"));

	if (!request)
		report_error("names and ids must be UTF-8");
	if (absent)
		*absent = not_running;
	else if (not_running)
		report_error("no bridge is running on %s", state);
	if (note)
		report_note("%s", note);
	if (!reply || json_is_true(json_object_get(reply, "ok")))
		return reply;
	report_error("%s", json_string_value(json_object_get(reply, "error")));
	json_decref(reply);
	return NULL;
}

static int finish(json_t *reply)
{
	int status = reply ? EXIT_SUCCESS : EXIT_TROUBLE;

	json_decref(reply);
	return status;
}

static void print_json(const json_t *value)
{
	json_dumpf(value, stdout, JSON_COMPACT | JSON_REAL_PRECISION(15));
	putchar('\n');
}

static int init_main(int argc, char **argv)
{
	static const struct usage usage = { .about = "Make a new, empty state. An existing one is never replaced." };

	return store_create(parse_for_state(argc, argv, &usage, NULL, NULL)) ? EXIT_SUCCESS : EXIT_TROUBLE;
}

static int run_main(int argc, char **argv)
{
	static const struct usage usage = {
		.about = "Open frames from the links, record them, and deliver them to the sinks.\n"
			 "SIGHUP reloads the configuration and the keys. SIGTERM is a clean stop.",
		.notes = ENDPOINT_NOTES,
	};

	return bridge_run(argc, argv, &usage);
}

static json_t *status_request(bool with_motes)
{
	return json_pack("{s:s, s:b}", "command", "status", "motes", with_motes);
}

static bool check_state(const struct config *config)
{
	struct wsn_network network;
	bool absent;
	json_t *running = ask(config->state, status_request(false), &absent);
	struct store *store = absent ? store_open(config->state) : NULL;
	struct wsn_gateway *gateway = config->keys ? keys_load(config, &network) : NULL;
	bool ok = (running || store) && (gateway || !config->keys) &&
		  (!store || !gateway || keys_restore(gateway, store));

	if (ok)
		printf("ok: %zu in, %zu out, %s; the state is %s\n", config->in.count, config->out.count,
		       gateway ? wsn_format_describe(network.format)->name : "no keys", running ? "in use" : "sound");
	wsn_gateway_free(gateway);
	store_close(store);
	json_decref(running);
	return ok;
}

static int check_main(int argc, char **argv)
{
	static const struct usage usage = {
		.about = "Check the settings, the key file and the state, without opening any link or sink.",
		.notes = ENDPOINT_NOTES,
	};
	struct config config;

	return config_load(&config, argc, argv, &usage) && setup_check(&config, true) && check_state(&config)
		       ? EXIT_SUCCESS
		       : EXIT_TROUBLE;
}

static int status_main(int argc, char **argv)
{
	static const struct usage usage = {
		.about = "Show the health of the running bridge, and what it has heard from each mote."
	};
	bool json = false, prometheus = false, no_motes = false;
	const struct option_row rows[] = {
		{ "json", NULL, "As one JSON object", .flag = &json },
		{ "prometheus", NULL, "As Prometheus text", .flag = &prometheus },
		{ "no-motes", NULL, "Leave out the list of motes", .flag = &no_motes },
		{ 0 },
	};
	const char *state = parse_for_state(argc, argv, &usage, rows, NULL);
	json_t *status = ask(state, status_request(!no_motes), NULL);

	if (status && json)
		print_json(status);
	else if (status)
		(prometheus ? show_prometheus : show_table)(stdout, status);
	return finish(status);
}

static int readmit_main(int argc, char **argv)
{
	static const struct usage usage = {
		"MOTE",
		1,
		1,
		"Accept frames again from a mote that has restarted its counter. MOTE is a name, a long address, or "
		"'" EVERY_MOTE "' for all.",
		"The mote is reusing nonces, and its old frames can be replayed until its key changes. Until then its\n"
		"records say \"replay_checked\": false.",
	};
	char **operands;
	const char *state = parse_for_state(argc, argv, &usage, NULL, &operands);
	bool absent;
	json_t *reply = ask(state, json_pack("{s:s, s:s}", "command", "readmit", "mote", operands[0]), &absent);

	return absent && readmit_at_next_start(state, operands[0]) ? EXIT_SUCCESS : finish(reply);
}

static bool read_payload(const char *hex, const char *text, struct wsn_buffer *payload)
{
	const char *problem = hex ? hex_decode(hex, payload) : NULL;

	if (hex && text)
		return report_error("give the payload either in hex or with --text, not both");
	if (hex)
		return !problem || report_error("the payload has %s; use --text for text", problem);
	payload->len = text ? strlen(text) : fread(payload->data, 1, payload->cap, stdin);
	if (ferror(stdin))
		return report_error("standard input: %s", strerror(errno));
	if (payload->len >= payload->cap)
		return report_error("the payload is longer than any frame");
	if (text)
		memcpy(payload->data, text, payload->len);
	return true;
}

static int send_main(int argc, char **argv)
{
	static const struct usage usage = {
		"MOTE [HEX]",
		1,
		2,
		"Have the running bridge seal a payload and transmit it. MOTE is a name, an address or `broadcast`.",
		"Without HEX or --text, the payload is standard input. The reply, with the sealed frame, is one line "
		"of JSON.",
	};
	const char *text = NULL, *key = NULL, *id = NULL;
	uint64_t level = 0, am_type = 0, counter = 0;
	bool has_counter = false;
	const struct option_row rows[] = {
		{ "text", "TEXT", "The payload, as text", .text = &text },
		{ "key", "NAME", "The key to seal under (the one that the mote last used)", .text = &key },
		{ "level", "N", "The security level (the mote's own)", .number = &level, .min = 1, .max = 7 },
		{ "am-type", "N", "TinySec's active message type", .number = &am_type, .max = UINT8_MAX },
		{ "id", "TEXT", "Send nothing if a command with this id was sent before", .text = &id },
		{ "counter", "N", "After init or a restore: vouch that nothing was ever sent from N up",
		  .number = &counter, .max = UINT32_MAX, .given = &has_counter },
		{ 0 },
	};
	char **operands, hex[2 * WSN_MAX_FRAME_LEN + 1];
	const char *state = parse_for_state(argc, argv, &usage, rows, &operands);
	uint8_t mem[WSN_MAX_FRAME_LEN];
	struct wsn_buffer payload = { mem, sizeof(mem), 0 };

	if (!read_payload(operands[1], text, &payload))
		return EXIT_TROUBLE;
	*put_hex(hex, packed(&payload)) = '\0';

	json_t *reply =
		ask(state,
		    json_pack("{s:s, s:s, s:s, s:s*, s:s*, s:I, s:I, s:o*}", "command", "send", "mote", operands[0],
			      "payload", hex, "key", key, "id", id, "level", (json_int_t)level, "am_type",
			      (json_int_t)am_type, "counter", has_counter ? json_integer((json_int_t)counter) : NULL),
		    NULL);

	if (reply)
		print_json(reply);
	return finish(reply);
}

static int give_order(int argc, char **argv, const char *command, const char *about)
{
	const char *state = parse_for_state(argc, argv, &(struct usage){ .about = about }, NULL, NULL);

	return finish(ask(state, json_pack("{s:s}", "command", command), NULL));
}

static int reload_main(int argc, char **argv)
{
	return give_order(argc, argv, "reload",
			  "Reload the configuration and the keys, as SIGHUP does, and say whether that worked.");
}

static int reset_main(int argc, char **argv)
{
	return give_order(argc, argv, "reset", "Pulse the reset line of the mote that is wired to this gateway.");
}

int main(int argc, char **argv)
{
	static const struct command commands[] = {
		{ "init", init_main, "Make a new, empty state" },
		{ "run", run_main, "Open frames and deliver them" },
		{ "check", check_main, "Check the settings, the keys and the state" },
		{ "status", status_main, "Show the health of inputs, outputs, storage and motes" },
		{ "send", send_main, "Seal a payload and transmit it to a mote" },
		{ "readmit", readmit_main, "Accept a mote that has restarted its counter" },
		{ "reload", reload_main, "Read the configuration and the keys again" },
		{ "reset", reset_main, "Pulse the attached mote's reset line" },
		{ 0 },
	};

	return commands_run(argc, argv, "A decrypting bridge from sensor motes to files, sockets and MQTT.", commands);
}
