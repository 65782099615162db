#include "common/secret.h"

#include <errno.h>
#include <fcntl.h>
#include <sodium.h>
#include <string.h>
#include <unistd.h>

#include "common/output.h"
#include "common/text.h"

#define TINYOS_KEY_LEN 16

struct secret *secret_new(void)
{
	return memset(must_have(sodium_malloc(sizeof(struct secret))), 0, sizeof(struct secret));
}

void secret_free(struct secret *secret)
{
	sodium_free(secret);
}

const char *const byte_order_names[ORDER_COUNT] = { "as-written", "reversed", "reversed-words" };

bool parse_byte_order(const char *text, enum byte_order *order)
{
	for (*order = ORDER_AS_WRITTEN; *order < ORDER_COUNT; ++*order)
		if (same_word(text, byte_order_names[*order]))
			return true;
	return false;
}

void apply_byte_order(uint8_t *secret, size_t len, enum byte_order order)
{
	size_t run = order == ORDER_REVERSED ? len : order == ORDER_REVERSED_WORDS ? 4 : 0;

	for (; run && len >= run; secret += run, len -= run) {
		for (size_t i = 0; i < run / 2; i++) {
			uint8_t byte = secret[i];

			secret[i] = secret[run - 1 - i];
			secret[run - 1 - i] = byte;
		}
	}
}

/* A .tinyos_keyfile has `name hex` lines. */
static bool is_tinyos_line(const char *line, uint8_t key[TINYOS_KEY_LEN])
{
	struct wsn_buffer out = { key, TINYOS_KEY_LEN, 0 };

	return !hex_decode(line + strcspn(line, " \t"), &out) && out.len == TINYOS_KEY_LEN;
}

static bool read_hex_lines(struct input *in, struct secret *secret)
{
	enum read_result result;
	char *line;
	bool named = false;

	in->bounded = true;
	while ((result = input_line(in, &line)) == READ_OK) {
		struct wsn_buffer rest = { secret->bytes + secret->len, sizeof(secret->bytes) - secret->len, 0 };

		line[strcspn(line, "#;")] = '\0';
		line = unquoted(trim(line));
		if (*line == '[')
			return report_error_at(&in->place, "this has [sections], so it is for --keys; "
							   "--key-file takes one key in hex");

		const char *problem = hex_decode(line, &rest);

		if (named) {
			/* Other named keys are passed over, but bare hex would be the rest of this one. */
			if (!problem && rest.len && !is_tinyos_line(line, rest.data))
				return report_error_at(
					&in->place,
					"the key goes on here, after a line with a label; remove the label");
		} else if (!problem) {
			secret->len += rest.len;
		} else if (!secret->len && is_tinyos_line(line, secret->bytes)) {
			secret->len = TINYOS_KEY_LEN;
			named = true;
		} else {
			return report_error_at(&in->place, "the key has %s", problem);
		}
	}
	return result == READ_END;
}

bool secret_input_open(struct input *in, const char *path)
{
	*in = (struct input){ .fd = -1 };
	if (looks_like_a_key(path) && access(path, F_OK) != 0)
		return report_error(
			"that is a key, not a file's name; other users can read a command line, so put it in a file");
	return input_open(in, path);
}

struct secret *secret_read(const char *path, bool may_be_empty)
{
	struct input in;

	if (!secret_input_open(&in, path))
		return NULL;

	struct secret *secret = secret_new();

	secret->place = in.place;
	if (!read_hex_lines(&in, secret) ||
	    !(secret->len || may_be_empty ||
	      report_error_at(&secret->place, "there is no key here; make one with `wsncrypto keygen`"))) {
		secret_free(secret);
		secret = NULL;
	}
	input_close(&in);
	return secret;
}

int secret_file_create(const char *path)
{
	if (strcmp(path, "-") == 0)
		return STDOUT_FILENO;

	int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

	if (fd < 0)
		report_error("%s: %s", path,
			     errno == EEXIST ? "the file exists, and keys are never overwritten" : strerror(errno));
	return fd;
}

bool secret_file_finish(int fd, const char *path, bool written)
{
	if (fd == STDOUT_FILENO)
		return written;
	if (written && fsync(fd) != 0)
		written = report_error("%s: %s", path, strerror(errno));
	close(fd);
	if (!written)
		unlink(path);
	return written;
}

bool secret_write(const struct secret *secret, const char *path)
{
	int fd = secret_file_create(path);
	char line[2 * SECRET_MAX_LEN + 1];

	if (fd < 0)
		return false;
	sodium_bin2hex(line, sizeof(line), secret->bytes, secret->len);
	line[2 * secret->len] = '\n';

	bool written = write_all(fd, path, line, 2 * secret->len + 1);

	sodium_memzero(line, sizeof(line));
	return secret_file_finish(fd, path, written);
}
