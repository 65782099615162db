#include "base/health.h"

#include <stdarg.h>
#include <stdio.h>

bool health_fail(struct health *health, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(health->problem, sizeof(health->problem), format, args);
	va_end(args);
	if (!health->logged)
		report_error("%s: %s", health->name, health->problem);
	health->logged = true;
	return false;
}

void health_recover(struct health *health)
{
	if (health->logged)
		report_note("%s: working again", health->name);
	health->logged = false;
	health->problem[0] = '\0';
}
