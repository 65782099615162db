#include "energy/heading.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "common/report.h"
#include "common/text.h"

#define HEADING_CAP 128

/* Words are between spaces, in lower case. */
static const struct {
	const char *name, *words, *units;
} quantities[QUANTITIES] = {
	[TIME] = { "time", " time timestamp elapsed t ", " s sec secs second seconds " },
	[CURRENT] = { "current", " current curr i ", " a amp amps ampere amperes " },
	[VOLTAGE] = { "voltage", " voltage vbus vdd vcc u ", " v volt volts " },
	[POWER] = { "power", " power p ", " w watt watts " },
	[MARKER] = { "marker", " marker mark gpio gpi gpi1 trigger pin sync digital d0 ", "" },
};

const char *quantity_name(enum quantity quantity)
{
	return quantities[quantity].name;
}

static bool listed(const char *list, const char *word)
{
	char spaced[HEADING_CAP + 2];

	snprintf(spaced, sizeof(spaced), " %s ", word);
	return strstr(list, spaced);
}

/* No meter here gives megawatts, so case does not matter. Micro has several spellings. */
static double unit_scale(const char *word, enum quantity quantity)
{
	static const struct {
		const char *prefix;
		double scale;
	} prefixes[] = { { "", 1 },	    { "m", 1e-3 }, { "milli", 1e-3 }, { "u", 1e-6 },
			 { "micro", 1e-6 }, { "µ", 1e-6 }, { "μ", 1e-6 },     { "Μ", 1e-6 },
			 { "\xb5", 1e-6 },  { "n", 1e-9 }, { "nano", 1e-9 } };

	for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
		size_t len = strlen(prefixes[i].prefix);

		if (strncmp(word, prefixes[i].prefix, len) == 0 && listed(quantities[quantity].units, word + len))
			return prefixes[i].scale;
	}
	return 0;
}

struct heading {
	char text[HEADING_CAP];
};

/* The first len bytes in lower case, with punctuation turned into spaces or, if squeeze, left out. */
static struct heading plain_words(const char *text, size_t len, bool squeeze)
{
	struct heading out = { "" };

	for (size_t i = 0, used = 0; i < len && text[i] && used < HEADING_CAP - 1; i++) {
		unsigned char c = (unsigned char)text[i];

		if (isalnum(c) || c >= 0x80)
			out.text[used++] = (char)tolower(c);
		else if (!squeeze)
			out.text[used++] = ' ';
	}
	return out;
}

/* The whole of the last brackets, so that "(m A)" is not taken for amps, nor "(mA) channel A". Without brackets it is
 * the last word, and the one before if they make a unit together. */
static double heading_scale(const char *heading, enum quantity quantity)
{
	const char *open = strrchr(heading, strchr(heading, '[') ? '[' : '(');

	if (open)
		return unit_scale(plain_words(open, strcspn(open, ")]"), true).text, quantity);
	struct heading words = plain_words(heading, SIZE_MAX, false);
	char *text = trim(words.text), *last = strrchr(text, ' ');

	if (!last)
		return unit_scale(text, quantity);
	const char *before = memrchr(text, ' ', (size_t)(last - text));
	double joined = unit_scale(plain_words(before ? before : text, SIZE_MAX, true).text, quantity);

	return joined != 0 ? joined : unit_scale(last + 1, quantity);
}

/* The A of an oscilloscope's "Channel A" is not a unit. */
static bool ends_in_channel_a(const char *heading)
{
	struct heading words = plain_words(heading, SIZE_MAX, true);
	size_t len = strlen(words.text), tail = strlen("channela");

	return !strpbrk(heading, "([") &&
	       (strcmp(words.text, "cha") == 0 || (len >= tail && strcmp(words.text + len - tail, "channela") == 0));
}

/* The unit outweighs the name, except that a marker may be logged in volts. */
enum quantity heading_read(const char *heading, double *scale)
{
	struct heading words = plain_words(heading, SIZE_MAX, false);
	enum quantity named = UNKNOWN;
	char *rest = words.text;

	if (strstr(rest, "shunt") && !strstr(rest, "current"))
		return UNKNOWN;
	for (const char *word; (word = strsep(&rest, " "));)
		for (enum quantity q = 0; q < QUANTITIES; q++)
			if (listed(quantities[q].words, word) && (named == UNKNOWN || q == MARKER))
				named = q;
	*scale = 1;
	for (enum quantity q = 0; q < QUANTITIES && named != MARKER; q++) {
		*scale = heading_scale(heading, q);
		if (*scale == 0)
			continue;
		if (ends_in_channel_a(heading))
			*scale = 0;
		return q;
	}
	return named;
}
