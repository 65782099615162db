/* One pass over a capture: a sample of each kind of refusal, and the clues that might open it. */
#ifndef WSNCRYPTO_EXPLAIN_SURVEY_H
#define WSNCRYPTO_EXPLAIN_SURVEY_H

#include "wsncrypto/explain/reuse.h"

#define SURVEY_MAX_SAMPLES 4096
#define SURVEY_MAX_ADDRESSES 4096

/* The ASN that a beacon announced, and when. n is 0 if there was none. */
struct beacon {
	uint64_t n, asn, time_us;
};

/* A verdict that outlives its batch. */
struct sample {
	uint64_t n, count; /* count is of the frames that it stands for */
	struct wsn_verdict verdict;
	struct wsn_rx rx;
	struct wsn_frame_header header;
	struct wsn_address source; /* for an ACK that has none, the destination of the frame before */
	struct beacon beacon; /* the last before it, else the first after */
	uint8_t bytes[];
};

/* Set keys and wanted, and zero the rest. */
struct survey {
	const struct keyfile *keys;
	uint64_t wanted; /* the one frame to sample, or 0 */

	struct sample *samples[SURVEY_MAX_SAMPLES];
	struct sample *example; /* without `wanted`: the first frame that opened, else the first that was not refused */
	uint64_t addresses[SURVEY_MAX_ADDRESSES];
	size_t sample_count, address_count;
	uint64_t unsampled;
	bool index_opened[UINT8_MAX + 1]; /* some frame with this key index */
	struct beacon first_beacon, last_beacon;
	struct wsn_address last_destination;
	struct seen kinds, known_addresses;
	struct reuse reuse;
};

/* A listener's `take`. */
void survey_take(void *user, const struct wsn_verdict *verdict, uint64_t n);
void survey_free(struct survey *survey);

static inline uint8_t index_on_air(const struct wsn_frame_header *header)
{
	return header->key_id_mode ? header->key_index : 0;
}

static inline struct wsn_bytes without_fcs(const struct wsn_rx *rx)
{
	return (struct wsn_bytes){ rx->wire.data, rx->wire.len > rx->fcs_len ? rx->wire.len - rx->fcs_len : 0 };
}

#endif
