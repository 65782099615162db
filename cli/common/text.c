#include "common/text.h"

#include <ctype.h>
#include <endian.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/cursor.h"
#include "common/report.h"

#define NOT_HEX 0x100
#define MAX_WORD_LEN 63

/* The digit's value, or NOT_HEX, by arithmetic alone. libsodium's decoder cannot skip "0x" or resume. */
static unsigned digit_value(uint8_t c)
{
	unsigned decimal = (uint8_t)(c - '0'), letter = (uint8_t)((c | 0x20) - 'a');
	unsigned is_decimal = (decimal - 10) >> 8, is_letter = (letter - 6) >> 8;

	return (decimal & is_decimal) | ((letter + 10) & is_letter) | (NOT_HEX & ~(is_decimal | is_letter));
}

static bool refuse(struct hex_decoder *decoder, const char *problem)
{
	decoder->problem = problem;
	return false;
}

bool hex_finish(struct hex_decoder *decoder)
{
	if (decoder->group_digits % 2)
		return refuse(decoder, "an odd number of hex digits");
	decoder->group_digits = 0;
	return true;
}

static bool skip_non_digit(struct hex_decoder *decoder, uint8_t c)
{
	static const uint8_t utf8_mark[] = { 0xef, 0xbb, 0xbf };

	if (decoder->position && decoder->position <= sizeof(utf8_mark) && c == utf8_mark[decoder->position - 1])
		return true;
	if ((c == 'x' || c == 'X') && decoder->group_digits == 1 && decoder->high == 0) {
		decoder->group_digits = 0;
		return true;
	}
	if (isspace(c) || (c && strchr(":-,{}" NO_BREAK_SPACE, c)))
		return hex_finish(decoder);
	if (c == 0 || c >= 0xfe)
		return refuse(decoder, "binary data or UTF-16 text, where hex in ASCII or UTF-8 is needed");
	return refuse(decoder, "a character that is not hex");
}

/* Appends four bytes if all eight characters are digits, as most are. Each test leaves its answer in a byte's top bit.
 */
static bool take_eight_digits(const char *text, struct wsn_buffer *out)
{
	const uint64_t ones = 0x0101010101010101, tops = 0x80 * ones;
	uint64_t x;

	memcpy(&x, text, sizeof(x));
	x = le64toh(x);

	uint64_t lower = x | 0x20 * ones;
	uint64_t decimal = (x + (0x80 - '0') * ones) & ~(x + (0x7f - '9') * ones);
	uint64_t letter = (lower + (0x80 - 'a') * ones) & ~(lower + (0x7f - 'f') * ones);

	if (((decimal | letter) & ~x & tops) != tops)
		return false;
	x = (x & 0x0f * ones) + 9 * (letter >> 7 & ones);
	x = (x << 4 | x >> 8) & 0x00ff00ff00ff00ff;
	x = (x | x >> 8) & 0x0000ffff0000ffff;
	memcpy(out->data + out->len, &(uint32_t){ htole32((uint32_t)(x | x >> 16)) }, 4);
	out->len += 4;
	return true;
}

bool hex_feed(struct hex_decoder *decoder, const char *text, size_t len, struct wsn_buffer *out)
{
	for (size_t i = 0; i < len; i++) {
		size_t start = i;

		while (decoder->group_digits % 2 == 0 && len - i > 8 && out->cap - out->len >= 4 &&
		       take_eight_digits(text + i, out))
			i += 8;
		decoder->position += i - start;
		decoder->group_digits += (unsigned)(i - start);

		unsigned value = digit_value((uint8_t)text[i]);

		decoder->position++;
		if (value & NOT_HEX) {
			if (!skip_non_digit(decoder, (uint8_t)text[i]))
				return false;
		} else if (decoder->group_digits++ % 2 == 0) {
			decoder->high = (uint8_t)(value << 4);
		} else if (out->len == out->cap) {
			return refuse(decoder, "too many bytes");
		} else {
			out->data[out->len++] = (uint8_t)(decoder->high | value);
		}
	}
	return true;
}

const char *hex_decode(const char *text, struct wsn_buffer *out)
{
	struct hex_decoder decoder = { 0 };

	out->len = 0;
	return hex_feed(&decoder, text, strlen(text), out) && hex_finish(&decoder) ? NULL : decoder.problem;
}

bool looks_like_a_key(const char *text)
{
	return strlen(text) >= 16 && !text[strspn(text, "0123456789abcdefABCDEFxX :-,{}")];
}

bool parse_number(const char *text, uint64_t min, uint64_t max, uint64_t *number)
{
	char *end;

	if (!isdigit((unsigned char)text[0]))
		return false;
	errno = 0;
	*number = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
	return !errno && !*end && *number >= min && *number <= max;
}

bool parse_real(const char *text, double *real)
{
	char *end;

	*real = strtod(text, &end);
	return end != text && !*end && isfinite(*real);
}

bool parse_yes_no(const char *text, bool *yes)
{
	static const char *const words[] = { "no", "yes", "false", "true", "off", "on", "0", "1" };

	for (size_t i = 0; i < COUNT_OF(words); i++) {
		if (strcasecmp(text, words[i]) == 0) {
			*yes = i % 2;
			return true;
		}
	}
	return false;
}

bool parse_eui64(const char *text, uint64_t *eui64)
{
	uint8_t bytes[8];
	struct wsn_buffer out = { bytes, sizeof(bytes), 0 };

	if (hex_decode(text, &out) || out.len != sizeof(bytes))
		return false;
	*eui64 = take_be(&(struct cursor){ bytes, sizeof(bytes), false }, sizeof(bytes));
	return true;
}

bool parse_short(const char *text, uint16_t *number)
{
	uint8_t bytes[2];
	struct wsn_buffer out = { bytes, sizeof(bytes), 0 };
	uint64_t value = 0;

	if (!hex_decode(text, &out) && out.len == sizeof(bytes))
		value = (uint64_t)bytes[0] << 8 | bytes[1];
	else if (!parse_number(text, 0, strncasecmp(text, "0x", 2) == 0 ? UINT16_MAX : 9, &value))
		return false;
	*number = (uint16_t)value;
	return true;
}

bool next_short(char **list, uint16_t *number)
{
	static const char gaps[] = ",; \t\n";
	char *item = *list;
	size_t len = strcspn(item, gaps);

	if (len == 2 && item[2] == ' ') /* two bytes, as in "7c 01" */
		len += 1 + strcspn(item + 3, gaps);
	*list = item + len + strspn(item + len, gaps);
	item[len] = '\0';
	return parse_short(item, number);
}

char *unquoted(char *text)
{
	size_t len = strlen(text);

	if (len < 2 || (*text != '"' && *text != '\'') || text[len - 1] != *text)
		return text;
	text[len - 1] = '\0';
	return text + 1;
}

char *trim(char *text)
{
	size_t len = strlen(text);

	for (;;) {
		if (len && isspace((unsigned char)text[len - 1]))
			len--;
		else if (len >= 2 && memcmp(text + len - 2, NO_BREAK_SPACE, 2) == 0)
			len -= 2;
		else
			break;
	}
	text[len] = '\0';
	while (isspace((unsigned char)*text) || strncmp(text, NO_BREAK_SPACE, 2) == 0)
		text += *text == NO_BREAK_SPACE[0] ? 2 : 1;
	return text;
}

static int fold(char c)
{
	return c == '_' || c == ' ' ? '-' : tolower((unsigned char)c);
}

bool same_word(const char *a, const char *b)
{
	for (; fold(*a) == fold(*b); a++, b++)
		if (!*a)
			return true;
	return false;
}

size_t edit_distance(const char *a, const char *b)
{
	size_t a_len = strlen(a), b_len = strlen(b), row[MAX_WORD_LEN + 1];

	if (a_len > MAX_WORD_LEN || b_len > MAX_WORD_LEN)
		return SIZE_MAX;
	for (size_t j = 0; j <= b_len; j++)
		row[j] = j;
	for (size_t i = 0; i < a_len; i++) {
		size_t diagonal = row[0]++;

		for (size_t j = 0; j < b_len; j++) {
			size_t replace = diagonal + (fold(a[i]) != fold(b[j]));
			size_t skip = 1 + (row[j] < row[j + 1] ? row[j] : row[j + 1]);

			diagonal = row[j + 1];
			row[j + 1] = replace < skip ? replace : skip;
		}
	}
	return row[b_len];
}
