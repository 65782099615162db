/* What the outbox holds for the sinks. It is about a third the size of its JSON, which is what spares the disk, and
 * it is complete in itself: delivered again under another configuration, it gives the same record. */
#ifndef BRIDGE_MESSAGE_H
#define BRIDGE_MESSAGE_H

#include <wsncrypto/gateway.h>

#include "base/arrival.h"
#include "common/record.h"

/* These numbers are in users' files. */
enum message_kind { MESSAGE_OPENED, MESSAGE_RAW };

struct message {
	enum message_kind kind;
	struct wsn_bytes body;
};

/* `captured` is its record for a pcap sink, and is empty if the bridge has none. */
void message_pack_opened(struct wsn_buffer *out, const struct frame_record *record, struct wsn_bytes captured);
void message_pack_raw(struct wsn_buffer *out, const struct arrival *arrival, const char *gateway);
/* Consumes one message. */
struct message message_unpack(struct wsn_bytes *in);

/* Appends its record, or for a raw message its envelope, without a newline. */
void message_json(const struct message *message, struct wsn_buffer *out);
/* These two take only opened messages. The first appends a pcap record. */
void message_pcap(const struct message *message, struct wsn_buffer *out);
/* The mote's name, or else its address, which is written in mem. */
struct wsn_bytes message_sender(const struct message *message, char mem[ADDRESS_TEXT_CAP]);

#endif
