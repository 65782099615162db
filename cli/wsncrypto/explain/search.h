/* The guessing that the live path never does: other stacks, keys, byte orders, addresses and ASNs. */
#ifndef WSNCRYPTO_EXPLAIN_SEARCH_H
#define WSNCRYPTO_EXPLAIN_SEARCH_H

#include "wsncrypto/explain/survey.h"

/* One way to read a frame. */
struct reading {
	struct wsn_network network;
	struct wsn_bytes wire;
	struct wsn_frame_header header;
	const struct keyfile_key *key; /* or else */
	const struct wsn_known_key *known;
	enum byte_order order; /* against the key as it is written */
	struct wsn_key_config config; /* with the sequence, alg and tag length; its secret is not kept */
	struct wsn_frame_security security; /* the sender and the ASN; its key is not kept */
	uint32_t slot_us; /* that found the ASN from a beacon; else 0 */
	size_t payload_len;
	uint8_t payload[WSN_MAX_FRAME_LEN + 4];
};

/* Looks for a reading under which the frame's MIC verifies, within a bounded number of tries. `likely`, which may be
 * NULL, is an earlier frame's. */
bool search(const struct survey *survey, const struct sample *sample, const struct reading *likely,
	    struct reading *found);

#endif
