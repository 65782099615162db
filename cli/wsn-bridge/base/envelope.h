/* An unopened frame and its metadata on the way from a forwarder to a central bridge: one JSON object. */
#ifndef BRIDGE_ENVELOPE_H
#define BRIDGE_ENVELOPE_H

#include "base/arrival.h"

#define ENVELOPE_MAX_LEN 8192

/* arrival->receiver becomes "receiver": a number that is the same for every frame from one radio. */
void envelope_write(struct wsn_buffer *out, const struct arrival *arrival, const char *gateway);
/* Fills the arrival, with its frame in mem. Anything else than an envelope gives a malformed arrival. */
void envelope_read(struct wsn_bytes text, struct arrival *arrival, uint8_t mem[WSN_MAX_FRAME_LEN]);

#endif
