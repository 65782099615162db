/* How sniffers and base stations wrap frames in a byte stream. Decoders and encoders only: no I/O. */
#ifndef COMMON_SERIAL_SERIAL_H
#define COMMON_SERIAL_SERIAL_H

#include <wsncrypto/frame.h>

/* Enough for any frame once escaped, or written in hex. */
#define SERIAL_MAX_ENCODED_LEN (2 * WSN_MAX_FRAME_LEN + 128)

/* How a TinyOS base station spoke, so that it can be answered in kind. Zeros mean a 2.x active message. */
struct tinyos_dialect {
	uint8_t layout, group, type;
};

struct serial_packet {
	struct wsn_bytes frame; /* without its FCS */
	bool bad_fcs, has_rssi, has_channel;
	int8_t rssi;
	uint8_t channel;
	uint8_t sequence; /* of a packet to transmit; consecutive ones must differ */
	struct tinyos_dialect dialect;
};

enum serial_event {
	SERIAL_NOTHING, /* also debug text and status messages */
	SERIAL_FRAME, /* decoder->packet holds it until the next byte */
	SERIAL_DAMAGED, /* a packet was cut, too long or failed the line's own check */
	SERIAL_ANSWER, /* write decoder->packet.frame back to the device */
	SERIAL_FOREIGN, /* the other end speaks something else: hang up */
};

/* Zero it to start, and again after the line was lost. */
struct serial_decoder {
	struct serial_packet packet;
	uint64_t recent; /* the last eight bytes, for framings that are found by a marker */
	size_t len;
	bool synchronised, escaped, flow_escaped, overflowed;
	uint8_t channel; /* as last reported by the device; 0 if it has not */
	uint8_t version; /* a SerialForwarder's greeting letter; 0 until it has come */
	uint8_t data[SERIAL_MAX_ENCODED_LEN];
};

/* Encoders append to out. They return false if the framing cannot carry the frame or out is too small. */
typedef bool serial_encode_fn(const struct serial_packet *packet, struct wsn_buffer *out);

struct serial_framing {
	const char *name;
	unsigned baud; /* the usual speed; 0 for a framing used over TCP */
	enum serial_event (*decode)(struct serial_decoder *decoder, uint8_t byte);
	serial_encode_fn *encode_heard; /* as the device reports a frame to the host */
	serial_encode_fn *encode_transmit; /* as the host asks for a frame to be sent; NULL for a sniffer */
	/* What the host says after opening the port; may be NULL. A negative channel leaves the radio's as it is. */
	bool (*encode_start)(int channel, struct wsn_buffer *out);
	const char *device_greeting; /* what the device says first, if anything */
};

extern const struct serial_framing serial_slip, serial_sensniff, serial_nrf, serial_openwsn, serial_tinyos, serial_sf;

/* By name, ignoring case; NULL if there is none. */
const struct serial_framing *serial_framing_find(const char *name);

#endif
