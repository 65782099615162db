#include "store/seen.h"

#include <stdlib.h>

#include "base/pack.h"
#include "base/system.h"

#define FIRST_CAP 256

static struct wsn_bytes entry_at(const struct seen *seen, size_t slot)
{
	return (struct wsn_bytes){ seen->entries.data + slot - 1, seen->entries.len - slot + 1 };
}

static size_t *slot_for(const struct seen *seen, struct wsn_bytes id)
{
	for (uint64_t hash = bytes_hash(id, 0);; hash++) {
		size_t *slot = &seen->slots[hash & (seen->cap - 1)];

		if (!*slot)
			return slot;

		struct wsn_bytes entry = entry_at(seen, *slot), other = unpack_bytes(&entry);

		if (other.len == id.len && memcmp(other.data, id.data, id.len) == 0)
			return slot;
	}
}

static void grow(struct seen *seen)
{
	free(seen->slots);
	seen->cap = seen->cap ? 2 * seen->cap : FIRST_CAP;
	seen->slots = must_have(calloc(seen->cap, sizeof(*seen->slots)));
	for (struct wsn_bytes rest = packed(&seen->entries); rest.len; unpack_number(&rest)) {
		size_t offset = seen->entries.len - rest.len;

		*slot_for(seen, unpack_bytes(&rest)) = offset + 1;
	}
}

uint64_t seen_first_in(struct seen *seen, struct wsn_bytes id, uint64_t row)
{
	if (seen->count >= seen->cap / 2)
		grow(seen);

	size_t *slot = slot_for(seen, id);

	if (!*slot) {
		*slot = seen->entries.len + 1;
		seen->count++;
		pack_bytes(&seen->entries, id);
		pack_number(&seen->entries, row);
	}

	struct wsn_bytes entry = entry_at(seen, *slot);

	unpack_bytes(&entry);
	return unpack_number(&entry);
}

void seen_free(struct seen *seen)
{
	free(seen->entries.data);
	free(seen->slots);
}
