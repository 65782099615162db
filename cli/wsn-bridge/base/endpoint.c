#include "base/endpoint.h"

#include <stdlib.h>
#include <string.h>
#include <termios.h>

#include "base/system.h"
#include "common/settings.h"
#include "common/text.h"

#define MAX_TEXT_LEN 4096
#define MAX_SCHEMES 16

/* Each parser returns NULL, or what is wrong. */
static const char *parse_serial(struct endpoint *endpoint, char *rest)
{
	endpoint->path = intern("%s", trim(strsep(&rest, ",")));
	while (rest) {
		char *value = strsep(&rest, ","), *name = trim(strsep(&value, "="));
		uint64_t number;

		if (!value || !parse_number(trim(value), 0, UINT32_MAX, &number))
			return "after the device come ,baud=NUMBER and ,channel=NUMBER";
		if (same_word(name, "baud") && number >= 50 && cfsetspeed(&(struct termios){ 0 }, (speed_t)number) == 0)
			endpoint->baud = (unsigned)number;
		else if (same_word(name, "channel") && number <= UINT8_MAX)
			endpoint->channel = (int)number;
		else
			return "the settings are baud, a standard speed, and channel, from 0 to 255";
	}
	return NULL;
}

static const char *parse_host_port(struct endpoint *endpoint, char *rest, unsigned usual_port)
{
	const char *host;
	unsigned port;
	const char *problem = split_host_port(rest, usual_port, &host, &port);

	if (!problem) {
		endpoint->host = intern("%s", host);
		endpoint->port = intern("%u", port);
	}
	return problem;
}

static const char *parse_broker(struct endpoint *endpoint, char *rest)
{
	char *slash = strncmp(rest, "//", 2) == 0 ? strchr(rest + 2, '/') : NULL;

	if (!slash)
		return "it needs a broker and a topic, as in mqtt://HOST:PORT/TOPIC";

	int len = (int)strlen(slash + 1);

	while (len && slash[len] == '/')
		len--;
	endpoint->path = intern("%.*s", len, slash + 1);
	endpoint->tls = endpoint->scheme[strlen(endpoint->scheme) - 1] == 's';
	*slash = '\0';
	return parse_host_port(endpoint, rest + 2, endpoint->tls ? 8883 : 1883);
}

/* A topic may have an @, but USER:PASSWORD@ is a login even if a slash in the user has made it look like a topic. */
static bool holds_login(const struct endpoint *endpoint)
{
	const char *colon = strchr(endpoint->path, ':');

	return strchr(endpoint->host, '@') || (colon && strchr(colon, '@'));
}

static const char *parse_rest(struct endpoint *endpoint, enum syntax syntax, char *rest)
{
	switch (syntax) {
	case SYNTAX_SERIAL:
		return parse_serial(endpoint, rest);
	case SYNTAX_ADDRESS:
		return parse_host_port(endpoint, rest + strspn(rest, "/"), 0);
	case SYNTAX_BROKER:
		return parse_broker(endpoint, rest);
	default:
		endpoint->path = intern("%s", rest);
		return NULL;
	}
}

static const struct scheme *find_scheme(const char *name, const struct scheme schemes[], const char *what,
					const struct place *place)
{
	const char *known[MAX_SCHEMES + 1] = { 0 };

	for (size_t i = 0; schemes[i].name; i++) {
		if (same_word(name, schemes[i].name))
			return &schemes[i];
		known[i] = schemes[i].name;
	}
	report_unknown_word(place, intern("kind of %s", what), name, known);
	return NULL;
}

const struct scheme *endpoint_parse(struct endpoint *endpoint, const char *text, const struct scheme schemes[],
				    const char *what, const struct place *place)
{
	char copy[MAX_TEXT_LEN], *rest = copy;

	if (!memccpy(copy, text, '\0', sizeof(copy)) || !strchr(copy, ':')) {
		report_error_at(place, "an %s is a kind, a colon and a place, as in pcap:FILE or udp:ADDR:PORT", what);
		return NULL;
	}

	const struct scheme *scheme = find_scheme(trim(strsep(&rest, ":")), schemes, what, place);

	if (!scheme)
		return NULL;
	*endpoint = (struct endpoint){ .text = intern("%s", text), .scheme = scheme->name, .channel = -1 };

	const char *problem = parse_rest(endpoint, scheme->syntax, trim(rest));

	/* Said without the text, which would put the password in the log. */
	if (scheme->syntax == SYNTAX_BROKER && strchr(text, '@') && (problem || holds_login(endpoint))) {
		report_error_at(place,
				"a broker's address takes no user or password; set mqtt-user and mqtt-password-file");
		return NULL;
	}
	if (!problem && endpoint->path && !endpoint->path[0])
		problem = scheme->syntax == SYNTAX_BROKER ? "its topic is empty" : "nothing follows the colon";
	if (!problem && !scheme->type)
		problem = "this build has no MQTT; install libmosquitto and configure it with -Dmqtt=enabled";
	if (!problem)
		return scheme;
	report_error_at(place, "%s \"%s\": %s", what, text, problem);
	return NULL;
}

bool endpoint_same(const struct endpoint *a, const struct endpoint *b)
{
	const struct mqtt_options *x = &a->mqtt, *y = &b->mqtt;

	return a->text == b->text && x->user == y->user && x->password_file == y->password_file &&
	       x->ca_file == y->ca_file && x->cert_file == y->cert_file && x->key_file == y->key_file &&
	       x->version == y->version && x->bridge_name == y->bridge_name && x->downlink == y->downlink &&
	       x->files_stamp == y->files_stamp;
}

int endpoint_socket(const struct endpoint *endpoint, int type, enum socket_use use, const char **problem)
{
	return socket_open(endpoint->host, endpoint->port, type, use, problem);
}
