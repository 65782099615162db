#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "wsncrypto/explain/advice.h"

struct edit {
	const char *setting;
	char section[KEYFILE_MAX_NAME_LEN + 16]; /* empty for an option */
	char value[2 * WSN_MAX_SECRET_LEN + 1];
};

/* Whether an earlier edit of the same setting absorbs this one. */
static bool merge(struct edit *earlier, const struct edit *edit)
{
	if (strcmp(earlier->setting, edit->setting) != 0 || strcmp(earlier->section, edit->section) != 0)
		return false;
	if (strcmp(earlier->value, edit->value) == 0)
		return true;
	if (strcmp(edit->setting, "index") == 0)
		memcpy(earlier->value, "any", sizeof("any"));
	else if (strcmp(edit->setting, "stack") == 0) /* the search tried the earlier one first */
		*earlier = *edit;
	return strcmp(edit->setting, "short") != 0;
}

void advice_edit(struct advice *advice, const char *kind, const char *name, const char *setting, const char *format,
		 ...)
{
	struct edit edit = { .setting = setting };
	va_list args;

	va_start(args, format);
	vsnprintf(edit.value, sizeof(edit.value), format, args);
	va_end(args);
	if (kind)
		snprintf(edit.section, sizeof(edit.section), "[%s%s%s]", kind, name ? " " : "", name ? name : "");
	for (size_t i = 0; i < advice->count; i++)
		if (merge(&advice->edits[i], &edit))
			return;
	advice->edits = with_room_for_one_more(advice->edits, advice->count, sizeof(edit));
	advice->edits[advice->count++] = edit;
}

static void print_section(const struct advice *advice, size_t first)
{
	const char *section = advice->edits[first].section, *separator = " = ";
	const struct edit *end = advice->edits + advice->count;
	bool has_shorts = false;

	for (size_t i = 0; i < first; i++)
		if (strcmp(advice->edits[i].section, section) == 0)
			return;
	printf("\n%s\n", section);
	for (const struct edit *edit = advice->edits + first; edit < end; edit++)
		if (strcmp(edit->section, section) == 0 && strcmp(edit->setting, "short") != 0)
			printf("%s = %s\n", edit->setting, edit->value);
	for (const struct edit *edit = advice->edits + first; edit < end; edit++) {
		if (strcmp(edit->section, section) == 0 && strcmp(edit->setting, "short") == 0) {
			printf("%s%s%s", has_shorts ? "" : "short", separator, edit->value);
			has_shorts = true;
			separator = ", ";
		}
	}
	fputs(has_shorts ? "\n" : "", stdout);
}

void advice_print_edits(const struct advice *advice)
{
	const struct keyfile *keys = advice->heard->keys;
	size_t options = 0;

	for (size_t i = 0; i < advice->count; i++)
		if (!*advice->edits[i].section)
			printf("%s --%s %s", options++ ? "" : "\nFix: run with", advice->edits[i].setting,
			       advice->edits[i].value);
	fputs(options ? "\n" : "", stdout);
	if (options == advice->count)
		return;
	if (keyfile_has_sections(&advice->heard->network.source))
		printf("\nFix: set these lines in %s, in the sections of these names:\n", keys->path);
	else
		printf("\nFix: give --keys a file that has your key as the secret of a [key NAME] with `index = any`, "
		       "and:\n");
	for (size_t i = 0; i < advice->count; i++)
		if (*advice->edits[i].section)
			print_section(advice, i);
}

void advice_free(struct advice *advice)
{
	free(advice->edits);
}
