#include "base/pack.h"

#include <stdlib.h>

#include "common/report.h"

void pack_grow(struct wsn_buffer *out, size_t more)
{
	size_t needed = out->len + more;

	out->cap = needed + needed / 2 + PACK_MAX_NUMBER_LEN;
	out->data = must_have(realloc(out->data, out->cap));
}
