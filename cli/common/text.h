/* Hex, numbers and words as people type them. Nothing here prints or echoes its input. */
#ifndef COMMON_TEXT_H
#define COMMON_TEXT_H

#include <wsncrypto/base.h>

#define NO_BREAK_SPACE "\xc2\xa0" /* comes along with text copied from a page */

/* Hex is in either case, with any of 0x, white space, commas, colons, dashes and braces between bytes. A byte order
 * mark is skipped. Digits steer no branch, so it suits keys. Text may arrive in pieces: zero the decoder to start. */
struct hex_decoder {
	size_t position; /* characters read; after a failure, the last of them is the culprit */
	const char *problem; /* a phrase such as "a character that is not hex" */
	unsigned group_digits;
	uint8_t high;
};

/* Appends to out, which may be the same memory as text. Returns false and sets decoder->problem on failure. */
bool hex_feed(struct hex_decoder *decoder, const char *text, size_t len, struct wsn_buffer *out);
bool hex_finish(struct hex_decoder *decoder);
/* Decodes a whole string from the start of out. Returns NULL, or the problem. */
const char *hex_decode(const char *text, struct wsn_buffer *out);
/* Eight bytes or more of hex, and nothing else. */
bool looks_like_a_key(const char *text);

/* Decimal (leading zeros do not make it octal) or 0x hex, and nothing else. */
bool parse_number(const char *text, uint64_t min, uint64_t max, uint64_t *number);
/* A finite decimal fraction. */
bool parse_real(const char *text, double *real);
/* yes, true, on, 1; no, false, off, 0. */
bool parse_yes_no(const char *text, bool *yes);
/* Eight bytes of hex, most significant first. */
bool parse_eui64(const char *text, uint64_t *eui64);
/* A short address or PAN id: 0x and hex, four hex digits, or one digit. Any other form might be meant as decimal. */
bool parse_short(const char *text, uint16_t *number);
/* Takes the first of a list of them, set apart by commas, semicolons or spaces, and moves *list past it. */
bool next_short(char **list, uint16_t *number);

/* Removes a pair of quotes round the text, in place. */
char *unquoted(char *text);
/* Removes white space at both ends, in place. */
char *trim(char *text);
/* Equal but for case, and for -, _ and space standing in for each other. */
bool same_word(const char *a, const char *b);
/* Slips of the finger between two words, ignoring case; SIZE_MAX for a word too long to be a name. */
size_t edit_distance(const char *a, const char *b);

#endif
