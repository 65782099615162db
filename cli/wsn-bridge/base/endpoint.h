/* A link or a sink as the user names it: "slip:/dev/ttyUSB0,baud=57600", "mqtt://broker:1883/farm". */
#ifndef BRIDGE_ENDPOINT_H
#define BRIDGE_ENDPOINT_H

#include <stdint.h>

#include "common/report.h"
#include "common/socket.h"

enum syntax {
	SYNTAX_PATH,
	SYNTAX_INTERFACE,
	SYNTAX_SERIAL, /* TTY[,baud=N][,channel=N] */
	SYNTAX_ADDRESS, /* [HOST:]PORT */
	SYNTAX_BROKER, /* //HOST[:PORT]/TOPIC */
};

struct mqtt_options {
	const char *user, *password_file, *ca_file, *cert_file, *key_file, *version;
	const char *bridge_name;
	uint64_t files_stamp; /* changes when one of those files does, so that a reload takes it up */
	bool downlink;
};

/* Every string is interned, so an endpoint can be copied. */
struct endpoint {
	const char *text;
	const char *scheme;
	const char *host, *port;
	const char *path; /* or the topic */
	unsigned baud; /* 0: the usual speed */
	int channel; /* -1: not set */
	bool tls;
	struct mqtt_options mqtt; /* zero except for a broker */
};

/* A row of the table of links, or of sinks. A table ends with a row of zeros. */
struct scheme {
	const char *name;
	enum syntax syntax;
	const void *type; /* NULL if the build leaves it out */
	const struct serial_framing *framing;
};

/* Returns the scheme's row, or NULL after reporting why not. `what` is "input" or "output". */
const struct scheme *endpoint_parse(struct endpoint *endpoint, const char *text, const struct scheme schemes[],
				    const char *what, const struct place *place);
bool endpoint_same(const struct endpoint *a, const struct endpoint *b);

/* Resolves the host, which may block. Returns a socket, or -1 and the reason. */
int endpoint_socket(const struct endpoint *endpoint, int type, enum socket_use use, const char **problem);

#endif
