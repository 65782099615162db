/* The motes' stacks by name, and what the programs need to know of them beyond the library's headers. */
#ifndef COMMON_STACK_H
#define COMMON_STACK_H

#include <wsncrypto/frame.h>

#include "common/report.h"

#define LEVEL_ENCRYPTED 4 /* a bit of the security level */
#define LEVEL_NO_MIC 4
#define USUAL_SLOT_US 10000
#define THREAD_INDEX_COUNT 128U /* Thread's key index is its key sequence modulo this, plus one */

/* Reports an unknown name, with the stacks that there are. place may be NULL. */
const struct wsn_format *stack_find(const char *name, const struct place *place);
bool stack_is_thread(const struct wsn_format *format);

/* The standard's key sources, and OpenWSN's. */
static inline bool is_key_source_len(size_t len)
{
	return len == 4 || len == 8 || len == 2;
}

static inline uint32_t slot_us_of(const struct wsn_network *network)
{
	return network->slot_us ? network->slot_us : USUAL_SLOT_US;
}

#endif
