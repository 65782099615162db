#include "common/report.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MESSAGE_CAP 1024

bool verbose;
static _Thread_local char last_error[MESSAGE_CAP];

__attribute__((format(printf, 3, 0))) static void print(char message[MESSAGE_CAP], const struct place *place,
							const char *format, va_list args)
{
	message[0] = '\0';
	if (place && place->line)
		snprintf(message, MESSAGE_CAP, "%s:%lu: ", place->path, place->line);
	else if (place)
		snprintf(message, MESSAGE_CAP, "%s: ", place->path);

	size_t len = strlen(message);

	vsnprintf(message + len, MESSAGE_CAP - len, format, args);
	for (unsigned char *c = (unsigned char *)message; *c; c++) {
		if (*c < ' ' || *c == 0x7f)
			*c = '?';
		else if (c[0] == 0xc2 && c[1] >= 0x80 && c[1] < 0xa0) /* C1 controls, which terminals obey too */
			c[0] = c[1] = '?';
	}
	fprintf(stderr, "%s: %s\n", program_invocation_short_name, message);
}

#define PRINT_ARGUMENTS(message, place, format)      \
	do {                                         \
		va_list args;                        \
		va_start(args, format);              \
		print(message, place, format, args); \
		va_end(args);                        \
	} while (0)

bool report_error(const char *format, ...)
{
	PRINT_ARGUMENTS(last_error, NULL, format);
	return false;
}

bool report_error_at(const struct place *place, const char *format, ...)
{
	PRINT_ARGUMENTS(last_error, place, format);
	return false;
}

void report_note(const char *format, ...)
{
	char message[MESSAGE_CAP];

	PRINT_ARGUMENTS(message, NULL, format);
}

void report_verbose(const char *format, ...)
{
	char message[MESSAGE_CAP];

	if (verbose)
		PRINT_ARGUMENTS(message, NULL, format);
}

const char *report_last_error(void)
{
	return last_error;
}

void *must_have(void *memory)
{
	if (!memory) {
		report_error("out of memory");
		exit(EXIT_TROUBLE);
	}
	return memory;
}

void *with_room_for_one_more(void *items, size_t count, size_t size)
{
	return count & (count - 1) ? items : must_have(reallocarray(items, count ? 2 * count : 1, size));
}
