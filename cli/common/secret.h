/* Keys on their way from a file to the library. */
#ifndef COMMON_SECRET_H
#define COMMON_SECRET_H

#include <wsncrypto/base.h>

#include "common/input.h"

#define SECRET_MAX_LEN 1024

/* A key and its prepared form, in memory that is locked, kept out of core dumps and wiped when freed. */
struct secret {
	struct place place;
	size_t len;
	uint8_t bytes[SECRET_MAX_LEN];
	uint8_t prepared[WSN_KEY_MEM];
};

struct secret *secret_new(void);
/* As input_open, but a key given in place of a path is not repeated in the error. */
bool secret_input_open(struct input *in, const char *path);
/* Reads a file that holds one key in hex, perhaps with # comments, or the first key of a .tinyos_keyfile. Returns
 * NULL after reporting why. */
struct secret *secret_read(const char *path, bool may_be_empty);
void secret_free(struct secret *secret);

static inline struct wsn_bytes secret_bytes(const struct secret *secret)
{
	return (struct wsn_bytes){ secret->bytes, secret->len };
}

/* How a secret is written, against the order in which the cipher takes it. Each change undoes itself. */
enum byte_order { ORDER_AS_WRITTEN, ORDER_REVERSED, ORDER_REVERSED_WORDS, ORDER_COUNT };

extern const char *const byte_order_names[ORDER_COUNT];
bool parse_byte_order(const char *text, enum byte_order *order);
void apply_byte_order(uint8_t *secret, size_t len, enum byte_order order);

/* Creates a file that only its owner can read, and never overwrites one. "-" is standard output. -1 on failure. */
int secret_file_create(const char *path);
/* Flushes the file to disk and closes it. If that fails, or `written` is false, it removes the file. */
bool secret_file_finish(int fd, const char *path, bool written);
/* Writes the key as one line of hex to a new file. */
bool secret_write(const struct secret *secret, const char *path);

#endif
