/* What the bridge, rather than the gateway, remembers of each authentic sender. It starts empty on every run. */
#ifndef BRIDGE_HEARD_H
#define BRIDGE_HEARD_H

#include "base/arrival.h"

struct heard {
	uint64_t sender;
	uint64_t time; /* of its last accepted frame */
	uint64_t link; /* the name of the link that brought that frame; 0 if none has */
	union route route;
	bool in_use, reset_reported;
};

/* Zero it to start; free slots to end. */
struct heard_table {
	struct heard *slots;
	size_t count, cap;
};

const struct heard *heard_find(const struct heard_table *table, uint64_t sender);
/* Finds or adds. The entry lasts until the next call. */
struct heard *heard_note(struct heard_table *table, uint64_t sender);

#endif
