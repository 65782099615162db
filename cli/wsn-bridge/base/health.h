/* Says once that something has failed, and once that it works again. */
#ifndef BRIDGE_HEALTH_H
#define BRIDGE_HEALTH_H

#include "common/report.h"

struct health {
	const char *name;
	bool logged;
	char problem[400]; /* empty while all is well */
};

PRINTF_LIKE(2) bool health_fail(struct health *health, const char *format, ...); /* returns false */
void health_recover(struct health *health);

#endif
