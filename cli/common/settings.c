#include "common/settings.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "common/text.h"

#define MAX_SHOWN_LEN 24

static bool starts_comment(char c)
{
	return c == ';' || c == '#';
}

static bool split_heading(char *line, struct setting *setting)
{
	char *close = strchr(line, ']'), *rest = close ? trim(close + 1) : NULL;

	if (!close)
		return report_error_at(setting->place, "the heading has no closing ]");
	if (*rest && !starts_comment(*rest))
		return report_error_at(setting->place, "a heading needs a line to itself");
	*close = '\0';
	setting->section = trim(line + 1);
	return true;
}

/* c is in a value, so an = comes before it. A no-break space also ties names such as "shed #2" together, so it counts
 * only before a mark that stands alone. */
static bool follows_space(const char *c)
{
	return isspace((unsigned char)c[-1]) ||
	       (c[-1] == NO_BREAK_SPACE[1] && c[-2] == NO_BREAK_SPACE[0] && isspace((unsigned char)c[1]));
}

static char *bare_value(char *value)
{
	value = trim(value);

	char *close = *value == '"' || *value == '\'' ? strchr(value + 1, *value) : NULL;

	for (char *c = close ? close : value; *c; c++) {
		if (starts_comment(*c) && (follows_space(c) || (*c == ';' && !c[1]))) {
			*c = '\0';
			break;
		}
	}
	return unquoted(trim(value));
}

static bool split_setting(char *line, struct setting *setting)
{
	char *sign = strpbrk(line, "=:");

	if (!sign)
		return report_error_at(setting->place, "expected `name = value` or a [heading]%s",
				       looks_like_a_key(line) ? "; a key goes after `secret =`, under [key NAME]" : "");
	setting->value = bare_value(sign + 1);
	*sign = '\0';
	setting->name = trim(line);
	return true;
}

/* inih is no help: it cuts lines at 200 bytes and headings at 49, and is silent about empty sections. */
bool settings_read(struct input *in, setting_fn *handle, void *user)
{
	enum read_result result;
	char *line;

	in->bounded = true;
	while ((result = input_line(in, &line)) == READ_OK) {
		struct setting setting = { .place = &in->place };

		line = trim(line);
		if (!*line || starts_comment(*line))
			continue;
		if (!(*line == '[' ? split_heading(line, &setting) : split_setting(line, &setting)) ||
		    !handle(user, &setting))
			return false;
	}
	return result == READ_END;
}

bool safe_to_show(const char *word)
{
	return strlen(word) <= MAX_SHOWN_LEN && !strpbrk(word, "0123456789") && word[strspn(word, "abcdefABCDEF :-,")];
}

bool report_unknown_word(const struct place *place, const char *what, const char *word, const char *const known[])
{
	char choices[400] = "";

	for (size_t i = 0, len = 0; known[i]; i++, len = strlen(choices)) {
		if (edit_distance(word, known[i]) <= 1 + strlen(known[i]) / 5)
			return report_error_at(place, "unknown %s \"%s\"; did you mean %s?", what, word, known[i]);
		snprintf(choices + len, sizeof(choices) - len, "%s%s",
			 !i		? ""
			 : known[i + 1] ? ", "
					: " or ",
			 known[i]);
	}
	if (safe_to_show(word))
		return report_error_at(place, "unknown %s \"%s\"; expected %s", what, word, choices);
	return report_error_at(place, "unknown %s; expected %s", what, choices);
}
