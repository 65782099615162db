#include "common/stack.h"

#include <string.h>

#include "common/settings.h"
#include "common/text.h"

#define MAX_STACKS 32

const struct wsn_format *stack_find(const char *name, const struct place *place)
{
	const char *names[MAX_STACKS + 1] = { 0 };

	for (size_t i = 0; i < MAX_STACKS && wsn_format_at(i); i++) {
		names[i] = wsn_format_describe(wsn_format_at(i))->name;
		if (same_word(name, names[i]))
			return wsn_format_at(i);
	}
	report_unknown_word(place, "stack", name, names);
	return NULL;
}

bool stack_is_thread(const struct wsn_format *format)
{
	return strcmp(wsn_format_describe(format)->name, "thread") == 0;
}
