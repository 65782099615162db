/* The stored form of a gateway's state. Every value is a version byte, the fields below, and a CRC-16.
 *
 *   id                                   fields
 *   G                                    generation
 *   K fingerprint                        barred, Thread's sequence, send floor, the generation that trusts it
 *   C fingerprint mote                   counters reserved
 *   S fingerprint origin lane sequence   flags, highest, mark, then what the flags name, then the gaps
 *   T place                              a clock's name, an ASN, its time
 *
 * Fingerprints, addresses, names, marks and digests are little-endian; other numbers are LEB128. The first generation
 * is left out. */
#ifndef GATEWAY_RECORDS_H
#define GATEWAY_RECORDS_H

#define RECORD_VERSION 0
#define RECORD_CRC_LEN 2

enum { KIND_GATEWAY = 'G', KIND_SECRET = 'K', KIND_COUNTER = 'C', KIND_STREAM = 'S', KIND_CLOCK = 'T' };
enum {
	IS_STARTED = 1,
	IS_READMITTED = 2,
	IS_EXCUSED = 4,
	HAS_EARLY = 8,
	HAS_RECENT = 16,
	HAS_HELD = 32,
	HAS_SPENT = 64,
	ALL_FLAGS = 127
};
enum { HAS_TIME = 1, HAS_RSSI = 2, HAS_CHANNEL = 4 };

#endif
