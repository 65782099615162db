#include "wsncrypto/simulate/air.h"

#include <errno.h>
#include <fcntl.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <termios.h>
#include <unistd.h>

#include "common/output.h"
#include "common/pcap_record.h"
#include "common/serial/serial.h"
#include "common/settings.h"
#include "common/socket.h"
#include "common/text.h"

enum kind { KIND_PCAP, KIND_TAP, KIND_HEX, KIND_ZEP, KIND_UDP, KIND_SERIAL };

static const char *const kind_names[] = { "pcap",     "tap", "hex",	"zep",	  "udp", "slip",
					  "sensniff", "nrf", "openwsn", "tinyos", NULL };

struct air {
	const char *place;
	enum kind kind;
	const struct serial_framing *framing;
	struct output *file;
	int fd, link_type;
	uint32_t sent;
};

static bool is_usual_key_len(size_t len)
{
	for (size_t i = 0; wsn_aead_at(i); i++)
		if (wsn_aead_describe(wsn_aead_at(i))->key.usual == len)
			return true;
	return len == WSN_MAX_SECRET_LEN;
}

/* Anything but lines of hex, such as an earlier run wrote; or just enough hex, on however many lines, for one key.
 * A few frames may be as long as a key, but then the first has the length and the control field of this run's. */
static bool may_hold_keys(const char *path, struct wsn_bytes first)
{
	char start[256] = "", control[4] = "";
	size_t digits = 0;
	struct input in;

	ssize_t len = input_open(&in, path) ? input_read(&in, start, sizeof(start) - 1) : -1;
	bool frames = (ssize_t)strspn(start, "0123456789abcdef\n") == len;

	for (ssize_t i = 0; i < len; i++)
		digits += start[i] != '\n';
	put_hex(control, (struct wsn_bytes){ first.data, first.len ? 2 : 0 });
	if (frames && is_usual_key_len(digits / 2))
		frames = strcspn(start, "\n") == 2 * first.len && memcmp(start, control, sizeof(control)) == 0;
	input_close(&in);
	sodium_memzero(start, sizeof(start));
	return !frames;
}

static bool open_file(struct air *air, const char *path, struct wsn_bytes first)
{
	if (air->kind != KIND_HEX && strcmp(path, "-") == 0 && isatty(STDOUT_FILENO))
		return report_error("a capture is binary: redirect it, or give --out pcap:FILE");
	if (air->kind == KIND_HEX && output_has_contents(path) && may_hold_keys(path, first))
		return report_error("%s may hold keys, and would be overwritten; remove it or name another", path);
	air->file = air->kind == KIND_HEX ? output_open(path) : pcap_output_open(path, air->link_type);
	return air->file;
}

static bool open_socket(struct air *air, const char *where)
{
	char *copy = must_have(strdup(where + strspn(where, "/"))), digits[12];
	const char *host;
	unsigned port;
	const char *problem = split_host_port(copy, 0, &host, &port);

	if (!problem) {
		snprintf(digits, sizeof(digits), "%u", port);
		air->fd = socket_open(host, digits, SOCK_DGRAM, SOCKET_CONNECT, &problem);
	}
	free(copy);
	return air->fd >= 0 || report_error("%s: %s", air->place, problem);
}

static bool open_terminal(struct air *air, const char *path)
{
	struct termios mode;

	if (output_has_contents(path))
		return report_error("%s is not a terminal, and what it holds would be spoiled; give - and redirect it",
				    path);
	air->fd = strcmp(path, "-") == 0 ? dup(STDOUT_FILENO) : open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
	if (air->fd < 0)
		return report_error("%s: %s", air->place, strerror(errno));
	if (strcmp(path, "-") == 0 || tcgetattr(air->fd, &mode) != 0)
		return true; /* a pipe will do */
	cfmakeraw(&mode);
	return (cfsetspeed(&mode, air->framing->baud) == 0 && tcsetattr(air->fd, TCSANOW, &mode) == 0) ||
	       report_error("%s: %s", air->place, strerror(errno));
}

static bool open_place(struct air *air, enum wsn_family family, struct wsn_bytes first)
{
	const char *where = strchr(air->place, ':');
	char name[16];
	size_t i = 0;

	if (!where || !where[1])
		return report_error("--out takes a kind, a colon and a place, as in pcap:FILE or zep:ADDR:PORT");
	snprintf(name, sizeof(name), "%.*s", (int)(where++ - air->place), air->place);
	while (kind_names[i] && !same_word(name, kind_names[i]))
		i++;
	if (!kind_names[i])
		return report_unknown_word(NULL, "kind of output", name, kind_names);
	air->kind = i < KIND_SERIAL ? (enum kind)i : KIND_SERIAL;
	air->link_type = air->kind == KIND_TAP ? LINK_TAP : link_type_for(family);
	air->framing = serial_framing_find(kind_names[i]);
	return air->kind <= KIND_HEX ? open_file(air, where, first)
	       : air->framing	     ? open_terminal(air, where)
				     : open_socket(air, where);
}

struct air *air_open(const char *place, enum wsn_family family, struct wsn_bytes first)
{
	struct air *air = must_have(malloc(sizeof(*air)));

	*air = (struct air){ .place = place, .fd = -1 };
	if (open_place(air, family, first))
		return air;
	air_close(air);
	return NULL;
}

bool air_is_live(const struct air *air)
{
	return !air->file;
}

/* Like a radio, it carries on when nobody listens. The refusal is of an earlier datagram, so this one is sent again. */
static bool send_datagram(const struct air *air, const uint8_t *bytes, size_t len)
{
	ssize_t sent = send(air->fd, bytes, len, 0);

	if (sent < 0 && errno == ECONNREFUSED)
		sent = send(air->fd, bytes, len, 0);
	return sent >= 0 || errno == ECONNREFUSED || report_error("%s: %s", air->place, strerror(errno));
}

static bool send_wrapped(struct air *air, const struct wsn_rx *rx)
{
	uint8_t bytes[SERIAL_MAX_ENCODED_LEN];
	struct wsn_buffer wrapped = { bytes, sizeof(bytes), 0 };
	const struct serial_packet packet = { rx->wire, .has_rssi = true, .has_channel = true, .rssi = (int8_t)rx->rssi,
					      .channel = (uint8_t)rx->channel };

	if (!air->framing)
		wrapped.len = zep_wrap(bytes, rx, air->sent++);
	else if (!air->framing->encode_heard(&packet, &wrapped))
		wrapped.len = 0;
	if (!wrapped.len)
		return report_error("%s cannot carry a frame of %zu bytes", air->place, rx->wire.len);
	return air->framing ? write_all(air->fd, air->place, bytes, wrapped.len)
			    : send_datagram(air, bytes, wrapped.len);
}

bool air_send(struct air *air, const struct wsn_rx *rx)
{
	if (!air->file)
		return air->kind == KIND_UDP ? send_datagram(air, rx->wire.data, rx->wire.len) : send_wrapped(air, rx);

	char *to = output_room(air->file, 2 * PCAP_RECORD_MAX_LEN);

	if (air->kind == KIND_HEX)
		output_advance(air->file, put_text(put_hex(to, rx->wire), "\n"));
	else
		output_advance(air->file, put_pcap_record((uint8_t *)to, air->link_type, rx));
	return !air->file->failed;
}

bool air_flush(struct air *air)
{
	return !air->file || output_flush(air->file);
}

bool air_close(struct air *air)
{
	bool written = output_close(air->file);

	if (air->fd >= 0)
		close(air->fd);
	free(air);
	return written;
}
