/* A token bucket that may go into debt, for costs that are known only once they are paid. */
#ifndef BRIDGE_BUCKET_H
#define BRIDGE_BUCKET_H

#include "base/system.h"

/* Set the rate and the burst; the rest starts at zero, which is a full bucket. */
struct bucket {
	double per_second, burst;
	double used;
	uint64_t updated;
};

static inline void bucket_refill(struct bucket *bucket, uint64_t now)
{
	double earned = (double)(now - bucket->updated) * bucket->per_second / SECOND;

	bucket->used = bucket->used > earned ? bucket->used - earned : 0;
	bucket->updated = now;
}

/* The debt is at most one burst, so that a flood is forgotten soon after it ends. */
static inline void bucket_spend(struct bucket *bucket, double tokens)
{
	bucket->used = bucket->used + tokens < 2 * bucket->burst ? bucket->used + tokens : 2 * bucket->burst;
}

static inline bool bucket_has_tokens(const struct bucket *bucket)
{
	return bucket->used < bucket->burst;
}

#endif
