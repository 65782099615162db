/* Bulk output without stdio: text is built in place by the put_ functions, which return the new end. */
#ifndef COMMON_OUTPUT_H
#define COMMON_OUTPUT_H

#include <string.h>
#include <sys/stat.h>
#include <wsncrypto/base.h>

#define OUTPUT_BUFFER_LEN 65536

static inline bool same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Writes every byte, or reports why not. */
bool write_all(int fd, const char *name, const void *data, size_t len);
/* Reports an output that is the same file as an input, under any name. Either path may be "-" or NULL. */
bool output_spares(const char *output_path, const char *input_path);
/* Whether path is a regular file that holds something. "-" is not. */
bool output_has_contents(const char *path);
/* Whether it has contents that cannot be seen to start with these bytes. */
bool output_is_of_another_kind(const char *path, const void *start, size_t len);

struct output {
	const char *name;
	int fd;
	bool failed; /* reported once; later output is dropped */
	size_t len;
	char buffer[OUTPUT_BUFFER_LEN];
};

/* "-" is standard output. A new file is readable only by its owner, since it may hold plaintext. NULL on failure. */
struct output *output_open(const char *path);
bool output_flush(struct output *out);
/* Flushes and frees. Returns false if any write failed. NULL is allowed. */
bool output_close(struct output *out);

/* Room for up to cap bytes, at most OUTPUT_BUFFER_LEN. Give the end of what was used to output_advance. */
static inline char *output_room(struct output *out, size_t cap)
{
	if (OUTPUT_BUFFER_LEN - out->len < cap)
		output_flush(out);
	return out->buffer + out->len;
}

static inline void output_advance(struct output *out, const void *end)
{
	out->len = (size_t)((const char *)end - out->buffer);
}

/* Under -std=c11, gcc expands memcpy in line but not mempcpy. */
static inline char *put_bytes(char *to, const void *bytes, size_t len)
{
	return (char *)memcpy(to, bytes, len) + len;
}

static inline char *put_text(char *to, const char *text)
{
	return put_bytes(to, text, strlen(text));
}

char *put_decimal(char *to, uint64_t number);
/* Exactly `digits` digits, with leading zeros. */
char *put_padded(char *to, uint32_t number, size_t digits);
/* Lower case, and with no table for plaintext to index. */
char *put_hex(char *to, struct wsn_bytes bytes);

#endif
