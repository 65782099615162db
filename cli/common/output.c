#include "common/output.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/report.h"

bool write_all(int fd, const char *name, const void *data, size_t len)
{
	for (size_t done = 0; done < len;) {
		ssize_t written = write(fd, (const char *)data + done, len - done);

		if (written < 0 && errno != EINTR)
			return report_error("cannot write %s: %s", fd == STDOUT_FILENO ? "standard output" : name,
					    strerror(errno));
		done += written > 0 ? (size_t)written : 0;
	}
	return true;
}

bool output_spares(const char *output_path, const char *input_path)
{
	struct stat output, input;

	if (!output_path || !input_path || strcmp(output_path, "-") == 0 || stat(output_path, &output) != 0 ||
	    (strcmp(input_path, "-") == 0 ? fstat(STDIN_FILENO, &input) : stat(input_path, &input)) != 0)
		return true;
	return !S_ISREG(output.st_mode) || !same_file(&input, &output) ||
	       report_error("%s is being read, and would be overwritten; name another file", output_path);
}

bool output_has_contents(const char *path)
{
	struct stat status;

	return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size;
}

bool output_is_of_another_kind(const char *path, const void *start, size_t len)
{
	const uint8_t *expected = start;
	size_t matched = 0;

	if (!output_has_contents(path))
		return false;

	FILE *file = fopen(path, "rbe");

	if (!file)
		return true;
	while (matched < len && getc(file) == expected[matched])
		matched++;
	fclose(file);
	return matched < len;
}

struct output *output_open(const char *path)
{
	int fd = strcmp(path, "-") == 0 ? STDOUT_FILENO
					: open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOCTTY, 0600);

	if (fd < 0) {
		report_error("%s: %s", path, strerror(errno));
		return NULL;
	}

	struct output *out = must_have(calloc(1, sizeof(*out)));

	out->name = path;
	out->fd = fd;
	return out;
}

bool output_flush(struct output *out)
{
	out->failed = out->failed || !write_all(out->fd, out->name, out->buffer, out->len);
	out->len = 0;
	return !out->failed;
}

bool output_close(struct output *out)
{
	if (!out)
		return true;

	bool written = output_flush(out);

	if (out->fd != STDOUT_FILENO && close(out->fd) != 0 && written)
		written = report_error("cannot write %s: %s", out->name, strerror(errno));
	free(out);
	return written;
}

char *put_padded(char *to, uint32_t number, size_t digits)
{
	static const char pairs[] = "00010203040506070809101112131415161718192021222324252627282930313233"
				    "34353637383940414243444546474849505152535455565758596061626364656667"
				    "6869707172737475767778798081828384858687888990919293949596979899";
	size_t left = digits;

	for (; left >= 2; left -= 2, number /= 100)
		memcpy(to + left - 2, pairs + 2 * (number % 100), 2);
	if (left)
		*to = (char)('0' + number % 10);
	return to + digits;
}

static char *put_decimal32(char *to, uint32_t number)
{
	size_t digits = 1;

	for (uint64_t limit = 10; number >= limit; limit *= 10)
		digits++;
	return put_padded(to, number, digits);
}

char *put_decimal(char *to, uint64_t number)
{
	const uint32_t billion = 1000000000;

	if (number <= UINT32_MAX)
		return put_decimal32(to, (uint32_t)number);

	uint64_t high = number / billion;

	if (high >= billion)
		to = put_padded(put_decimal32(to, (uint32_t)(high / billion)), (uint32_t)(high % billion), 9);
	else
		to = put_decimal32(to, (uint32_t)high);
	return put_padded(to, (uint32_t)(number % billion), 9);
}

typedef uint8_t eight_bytes __attribute__((vector_size(8)));
typedef uint16_t eight_pairs __attribute__((vector_size(16)));

/* Gives each nibble a byte of its own, and turns all sixteen into digits at once. */
static void put_eight(char to[16], const uint8_t from[8])
{
	const int first = BYTE_ORDER == LITTLE_ENDIAN ? 0 : 8;
	eight_bytes bytes;

	memcpy(&bytes, from, sizeof(bytes));

	eight_pairs x = __builtin_convertvector(bytes, eight_pairs);

	x = x >> 4 << first | (x & 0xf) << (8 - first);
	x += 0x0101 * '0' + ((x + 0x0606) >> 4 & 0x0101) * ('a' - '9' - 1);
	memcpy(to, &x, sizeof(x));
}

char *put_hex(char *to, struct wsn_bytes bytes)
{
	uint8_t few[8] = { 0 };
	char digits[2 * sizeof(few)];

	if (bytes.len >= sizeof(few)) {
		size_t last = bytes.len - sizeof(few);

		for (size_t i = 0; i < last; i += sizeof(few))
			put_eight(to + 2 * i, bytes.data + i);
		put_eight(to + 2 * last, bytes.data + last);
	} else if (bytes.len) {
		put_eight(digits, memcpy(few, bytes.data, bytes.len));
		memcpy(to, digits, 2 * bytes.len);
	}
	return to + 2 * bytes.len;
}
