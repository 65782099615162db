/* What frame and simulate share: choosing a key from the key file, and sealing with errors that help. */
#ifndef WSNCRYPTO_SEALER_H
#define WSNCRYPTO_SEALER_H

#include "common/secret.h"
#include "wsncrypto/network.h"

struct sealer {
	const struct keyfile *keys;
	const struct wsn_key_config *named, *for_data, *for_beacons, *prepared;
	const struct wsn_key_config **own; /* keys of single motes, sorted by mote */
	size_t own_count;
	bool underived; /* Thread derives the keys of key id mode 1 only */
	struct secret *memory;
	struct wsn_frame_security security; /* the caller sets the sender and the ASN */
	uint64_t receiver; /* and this: the mote that the header's dst stands for */
};

/* key_name may be NULL. Reports an unknown one. Free the sealer either way. */
bool sealer_init(struct sealer *sealer, const struct keyfile *keys, const char *key_name);
void sealer_free(struct sealer *sealer);

/* The named key; else a beacon key for a beacon, the sender's own key, the receiver's, or the network's last.
 * Returns NULL after reporting that there is none. */
const struct wsn_key_config *sealer_choose(const struct sealer *sealer, const struct wsn_frame_header *header);
/* Prepares that key, and names it in the header. */
bool sealer_use_key(struct sealer *sealer, struct wsn_frame_header *header);
/* wire has room for WSN_MAX_FRAME_LEN bytes. place, for a report, may be NULL. */
bool sealer_seal(const struct sealer *sealer, const struct wsn_frame_header *header, struct wsn_bytes payload,
		 struct wsn_buffer *wire, const struct place *place);

#endif
