#include "config.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wsncrypto/gateway.h>

#include "common/keyfile.h"
#include "common/output.h"
#include "common/settings.h"
#include "common/text.h"
#include "link/link.h"
#include "sink/sink.h"

#define MAX_ROWS 32
#define SMALLEST_OUTBOX 0.001
#define LARGEST_SIZE 1e9

/* The settings as typed, and where each came from. */
struct draft {
	struct config *config;
	struct text_list in, out;
	struct mqtt_options mqtt;
	const char *address, *deliver;
	struct option_row rows[MAX_ROWS];
	bool given[MAX_ROWS];
	struct place places[MAX_ROWS]; /* line 0: not from the file */
};

static void describe_settings(struct draft *draft)
{
	struct config *config = draft->config;
	struct mqtt_options *mqtt = &draft->mqtt;
	const struct option_row rows[] = {
		{ "config", "FILE", "Read these settings from a file; options override it", .text = &config->file },
		{ "state", "DIR", "The folder that init made", .text = &config->state },
		{ "keys", "FILE", "The network's keys and motes", .text = &config->keys },
		{ "in", "LINK", "Where frames come from; may be repeated", .list = &draft->in },
		{ "out", "SINK", "Where records go; may be repeated", .list = &draft->out },
		{ "stack", "NAME", "Override the key file's stack", .text = &config->stack },
		{ "deliver", "data|all", "Which types of ok frame to deliver (data)", .text = &draft->deliver },
		{ "cc24xx", NULL, "Captures end in CC24xx metadata, not an FCS", .flag = &config->cc24xx },
		{ "address", "EUI64", "The bridge's own address, for sending", .text = &draft->address },
		{ "pan", "NUMBER", "The PAN id to send in, if the mote's is not known", .number = &config->pan,
		  .max = UINT16_MAX },
		{ "write-budget", "MIB", "MiB a day within which frames are committed at once (200)",
		  .real = &config->write_budget },
		{ "outbox-limit", "MIB", "Accept nothing once this much is undelivered (1024)",
		  .real = &config->outbox_limit },
		{ "max-motes", "N", "Senders to make room for, besides the key file's (50000)",
		  .number = &config->max_motes, .min = 1, .max = 10000000 },
		{ "max-gap", "N", "Hold a frame whose counter jumps further; 0: never (1048576)",
		  .number = &config->max_gap, .max = UINT32_MAX },
		{ "max-failures", "N", "Failed checks a second on each live input; 0: no cap (500)",
		  .number = &config->max_failures, .max = 100000000 },
		{ "readmit-unasked", NULL, "Readmit any mote that restarts, giving up replay protection",
		  .flag = &config->readmit_unasked },
		{ "reset-line", "LINE", "The GPIO line wired to the mote's reset pin", .text = &config->reset_line },
		{ "reset-active-high", NULL, "The mote resets when that line is high", .flag = &config->reset_high },
		{ "name", "NAME", "This bridge's name at a broker (from the host and the state)",
		  .text = &mqtt->bridge_name },
		{ "mqtt-user", "NAME", "Log in to brokers as this user", .text = &mqtt->user },
		{ "mqtt-password-file", "FILE", "Holds that user's password", .text = &mqtt->password_file },
		{ "mqtt-ca-file", "FILE", "Use TLS, and trust only this authority", .text = &mqtt->ca_file },
		{ "mqtt-cert-file", "FILE", "The bridge's TLS certificate", .text = &mqtt->cert_file },
		{ "mqtt-key-file", "FILE", "That certificate's key", .text = &mqtt->key_file },
		{ "mqtt-version", "5|3.1.1", "The protocol that the brokers speak (5)", .text = &mqtt->version },
		{ "mqtt-downlink", NULL, "Obey commands published to PREFIX-send", .flag = &mqtt->downlink },
	};

	_Static_assert(COUNT_OF(rows) < MAX_ROWS, "the table needs its last row of zeros");
	for (size_t i = 0; i < COUNT_OF(rows); i++) {
		draft->rows[i] = rows[i];
		draft->rows[i].given = &draft->given[i];
	}
}

static size_t index_of(const struct draft *draft, const char *name)
{
	return (size_t)(option_find(draft->rows, name) - draft->rows);
}

static const struct place *place_of(const struct draft *draft, const char *name)
{
	const struct place *place = &draft->places[index_of(draft, name)];

	return place->line ? place : NULL;
}

static const char *beside(const char *file, const char *path)
{
	const char *slash = strrchr(file, '/');

	return intern("%.*s%s", path[0] != '/' && slash ? (int)(slash + 1 - file) : 0, file, path);
}

static bool add_endpoint(struct endpoint_list *list, const char *text, bool input, const struct place *place)
{
	const char *what = input ? "input" : "output";
	size_t last = list->count;

	if (last == MAX_ENDPOINTS)
		return report_error_at(place, "a bridge takes at most %d %ss", MAX_ENDPOINTS, what);
	list->schemes[last] =
		endpoint_parse(&list->items[last], text, input ? link_schemes : sink_schemes, what, place);
	if (!list->schemes[last])
		return false;
	for (size_t i = 0; i < last; i++)
		if (list->items[i].text == list->items[last].text)
			return report_error_at(place, "%s \"%s\" is given twice", what, text);
	if (place && list->schemes[last]->syntax == SYNTAX_PATH && strcmp(list->items[last].path, "-") != 0)
		list->items[last].path = beside(place->path, list->items[last].path);
	list->count++;
	return true;
}

/* A relative path is the service's credential of that name, if it has one, or else is beside the file. */
static const char *locate(const char *path, const char *config_file)
{
	const char *credentials = getenv("CREDENTIALS_DIRECTORY");

	if (path[0] != '/' && credentials && access(intern("%s/%s", credentials, path), F_OK) == 0)
		return intern("%s/%s", credentials, path);
	return beside(config_file, path);
}

static bool report_unknown_setting(const struct draft *draft, const struct setting *setting)
{
	const char *names[MAX_ROWS] = { 0 };

	for (size_t i = 1; draft->rows[i].name; i++)
		names[i - 1] = draft->rows[i].name;
	return report_unknown_word(setting->place, "setting", setting->name, names);
}

static bool take_setting(void *user, const struct setting *setting)
{
	struct draft *draft = user;

	if (setting->section)
		return same_word(setting->section, "bridge") ||
		       report_error_at(
			       setting->place,
			       "the only section here is [bridge]; keys and motes go in the file that `keys` names");

	const struct option_row *row = option_find(draft->rows + 1, setting->name); /* all but --config */

	if (!row)
		return report_unknown_setting(draft, setting);

	struct place *first = &draft->places[row - draft->rows];

	if (*row->given && !first->line)
		return true; /* the command line wins */
	if (*row->given && !row->list)
		return report_error_at(setting->place, "%s is already set on line %lu", row->name, first->line);
	if (!setting->value[0])
		return report_error_at(setting->place, "%s has no value", row->name);
	*first = *setting->place;
	*row->given = true;
	if (row->list)
		return add_endpoint(row->list == &draft->in ? &draft->config->in : &draft->config->out, setting->value,
				    row->list == &draft->in, setting->place);

	bool is_path = row->text && (same_word(row->value_name, "FILE") || same_word(row->value_name, "DIR"));

	return option_set(row, is_path ? locate(setting->value, draft->config->file) : intern("%s", setting->value),
			  setting->place);
}

static bool read_file(struct draft *draft)
{
	struct input in;

	if (!input_open(&in, draft->config->file))
		return false;

	bool ok = settings_read(&in, take_setting, draft);

	input_close(&in);
	return ok;
}

static bool take_endpoints(struct text_list *texts, struct endpoint_list *list, bool input)
{
	bool ok = true;

	for (size_t i = 0; ok && i < texts->count; i++)
		ok = add_endpoint(list, texts->items[i], input, NULL);
	return ok;
}

static bool check_values(struct draft *draft)
{
	struct config *config = draft->config;

	config->has_pan = draft->given[index_of(draft, "pan")];
	config->has_address = draft->address != NULL;
	config->deliver_all = same_word(draft->deliver, "all");
	if (config->has_address && !parse_eui64(draft->address, &config->address) &&
	    !parse_number(draft->address, 0, UINT16_MAX, &config->address))
		return report_error_at(place_of(draft, "address"),
				       "address must be an EUI-64, or for TinySec a 16-bit number");
	if (!config->deliver_all && !same_word(draft->deliver, "data"))
		return report_error_at(place_of(draft, "deliver"), "deliver must be data or all");
	if (config->write_budget < 0 || config->write_budget > LARGEST_SIZE)
		return report_error_at(place_of(draft, "write-budget"), "write-budget must be from 0 to %.0f MiB",
				       LARGEST_SIZE);
	if (config->outbox_limit < SMALLEST_OUTBOX || config->outbox_limit > LARGEST_SIZE)
		return report_error_at(place_of(draft, "outbox-limit"), "outbox-limit must be from %g to %.0f MiB",
				       SMALLEST_OUTBOX, LARGEST_SIZE);
	if (strcmp(draft->mqtt.version, "5") != 0 && strcmp(draft->mqtt.version, "3.1.1") != 0)
		return report_error_at(place_of(draft, "mqtt-version"), "mqtt-version must be 5 or 3.1.1");
	if (draft->mqtt.bridge_name && keyfile_name_problem(draft->mqtt.bridge_name))
		return report_error_at(place_of(draft, "name"), "the name %s",
				       keyfile_name_problem(draft->mqtt.bridge_name));
	if (draft->mqtt.password_file && !draft->mqtt.user)
		return report_error_at(place_of(draft, "mqtt-password-file"), "mqtt-password-file needs mqtt-user");
	return !config->stack || stack_find(config->stack, place_of(draft, "stack"));
}

static const char *file_of(const struct endpoint_list *list, size_t i)
{
	return list->schemes[i]->syntax == SYNTAX_PATH ? list->items[i].path : NULL;
}

static bool look_at_output(const struct config *config, size_t i, struct stat *about)
{
	const char *path = file_of(&config->out, i);

	return path && (strcmp(path, "-") == 0 ? fstat(STDOUT_FILENO, about) : stat(path, about)) == 0 &&
	       !S_ISCHR(about->st_mode);
}

bool config_outputs_differ(const struct config *config)
{
	struct stat a, b;

	for (size_t i = 0; i < config->out.count; i++)
		for (size_t j = 0; j < i; j++)
			if (look_at_output(config, i, &a) && look_at_output(config, j, &b) && same_file(&a, &b))
				return report_error("outputs \"%s\" and \"%s\" are the same file; remove one",
						    config->out.items[j].text, config->out.items[i].text);
	return true;
}

static bool check_whole(const struct config *config)
{
	const struct place *file = config->file ? &(struct place){ config->file, 0 } : NULL;

	if (!config->state)
		return report_error_at(file, "state is not set: give --state DIR, or --config FILE with `state = DIR`");
	for (size_t i = 0; !config->keys && i < config->out.count; i++)
		if (((const struct sink_type *)config->out.schemes[i]->type)->takes == MESSAGE_OPENED)
			return report_error_at(file, "output \"%s\" needs keys; only raw-mqtt works without",
					       config->out.items[i].text);
	for (size_t i = 0; i < config->out.count; i++) {
		if (!output_spares(file_of(&config->out, i), config->keys))
			return false;
		for (size_t j = 0; j < config->in.count; j++)
			if (!output_spares(file_of(&config->out, i), file_of(&config->in, j)))
				return false;
	}
	return config_outputs_differ(config);
}

/* Two bridges on one host must differ, or the broker would give each the other's session. */
static const char *usual_name(const char *state)
{
	char host[HOST_NAME_MAX + 1] = "", path[PATH_MAX];

	gethostname(host, sizeof(host) - 1);
	return intern("%s-%06x", host, (unsigned)(name_hash(realpath(state, path) ? path : state) & 0xffffff));
}

static uint64_t stamp_files(const struct mqtt_options *options)
{
	const char *files[] = { options->password_file, options->ca_file, options->cert_file, options->key_file };
	uint64_t stamp = 0;
	struct stat about;

	for (size_t i = 0; i < COUNT_OF(files); i++)
		if (files[i] && stat(files[i], &about) == 0)
			stamp += (uint64_t)about.st_ctim.tv_sec * SECOND + (uint64_t)about.st_ctim.tv_nsec / 1000;
	return stamp;
}

static void give_mqtt_options(struct endpoint_list *list, const struct mqtt_options *options)
{
	for (size_t i = 0; i < list->count; i++)
		if (list->schemes[i]->syntax == SYNTAX_BROKER)
			list->items[i].mqtt = *options;
}

static void start_draft(struct draft *draft, struct config *config)
{
	*config = (struct config){
		.write_budget = 200,
		.outbox_limit = 1024,
		.max_motes = 50000,
		.max_gap = WSN_USUAL_MAX_GAP,
		.max_failures = 500,
	};
	*draft = (struct draft){ .config = config, .deliver = "data", .mqtt.version = "5" };
	describe_settings(draft);
}

bool config_load(struct config *config, int argc, char **argv, const struct usage *usage)
{
	const char *credentials = getenv("CREDENTIALS_DIRECTORY");
	struct draft draft;

	start_draft(&draft, config);
	options_parse(argc, argv, usage, draft.rows);

	bool ok = take_endpoints(&draft.in, &config->in, true) && take_endpoints(&draft.out, &config->out, false) &&
		  (!config->file || read_file(&draft)) && check_values(&draft) && check_whole(config);

	free(draft.in.items);
	free(draft.out.items);
	if (!ok)
		return false;
	config->name = draft.mqtt.bridge_name =
		draft.mqtt.bridge_name ? draft.mqtt.bridge_name : usual_name(config->state);
	draft.mqtt.files_stamp = stamp_files(&draft.mqtt);
	give_mqtt_options(&config->in, &draft.mqtt);
	give_mqtt_options(&config->out, &draft.mqtt);
	config->keys_are_credential =
		credentials && config->keys && strncmp(config->keys, credentials, strlen(credentials)) == 0;
	config->keys_origin = config->keys_are_credential && config->file ? beside(config->file, basename(config->keys))
									  : config->keys;
	return true;
}

/* The rest of the file may be the very thing that is wrong, and must not keep an operator from the running bridge. */
static bool take_state(void *user, const struct setting *setting)
{
	if (!setting->section && same_word(setting->name, "state"))
		*(const char **)user = locate(setting->value, setting->place->path);
	return true;
}

const char *config_find_state(const char *state, const char *file)
{
	struct input in;

	if (state)
		return state;
	if (!file) {
		report_error("--state DIR or --config FILE is needed");
		return NULL;
	}
	if (!input_open(&in, file))
		return NULL;
	if (settings_read(&in, take_state, &state) && !state)
		report_error("%s: state is not set", file);
	input_close(&in);
	return state;
}
