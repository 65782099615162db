/* A network for tests: motes that seal with the stateless calls, a gateway, and a store in memory. */
#ifndef FRAME_SITE_H
#define FRAME_SITE_H

#include <string.h>
#include <wsncrypto/gateway.h>

#include "support/test.h"

#define MOTE 0x00124b0001020304ULL
#define OTHER_MOTE 0x00124b0001020305ULL
#define GATEWAY 0x00124b00000000aaULL
#define TEXT(text) ((struct wsn_bytes){ (const uint8_t *)(text), sizeof(text) - 1 })
#define SECRET_A TEXT("a secret of 16 B")
#define SECRET_B TEXT("another of 16 B.")
#define PUBLIC_K1 TEXT("6TiSCH minimal15")
#define COUNT(array) (sizeof(array) / sizeof(*(array)))
#define MOST_RECORDS 4096

#define assert_bytes(got, wanted)                                                         \
	do {                                                                              \
		assert_int_equal((got).len, (wanted).len);                                \
		assert_true(!(got).len || !memcmp((got).data, (wanted).data, (got).len)); \
	} while (0)
#define assert_verdict(verdict, name) assert_string_equal(wsn_verdict_name((verdict)->code), name)

struct frame {
	uint8_t bytes[140];
	struct wsn_rx rx; /* but for wire.data */
};

struct site {
	struct wsn_network network;
	struct wsn_gateway_config config;
	struct wsn_key_config keys[12];
	struct wsn_mote_config motes[4];
	size_t key_count, mote_count;
	struct wsn_gateway *gateway;
	struct wsn_record records[MOST_RECORDS];
	size_t record_count, stores;
	bool store_fails;
	struct frame last;
	/* What site_frame sends. */
	struct wsn_frame_header header;
	struct wsn_key_config *key;
	struct wsn_bytes payload;
	uint64_t sender;
};

/* Ends the last site, and gives one with the key "a" that sends data from MOTE. Set it up, then start it. */
struct site *site_new(const char *stack);
int site_end(void **state);
struct wsn_key_config *site_add_key(struct site *site, const char *name, struct wsn_bytes secret, uint8_t index);
struct wsn_mote_config *site_add_mote(struct site *site, const char *name, uint64_t address,
				      const uint16_t *short_address);
/* A new gateway, with whatever was committed. */
struct wsn_gateway *site_gateway(struct site *site);
/* Puts one in the last one's place, as after a crash. */
void site_start(struct site *site);
wsn_store_fn site_store;
void site_commit(struct site *site);
void site_restart(struct site *site);
/* Keeps only the first records, as a backup made then would. */
void site_roll_back(struct site *site, size_t record_count);

/* The header that the stack would send from this sender. */
void site_sends(struct site *site, enum wsn_frame_type type, uint64_t sender);
/* position is the counter, or the ASN, which the transport then gives. */
struct frame site_frame(struct site *site, uint64_t position);
struct frame forged(struct frame frame);
const struct wsn_verdict *site_hear(struct site *site, struct frame frame);
const struct wsn_verdict *site_next(struct site *site, uint64_t position);
struct wsn_mote_status site_mote(const struct site *site, size_t index);
struct wsn_key_status site_key(const struct site *site, size_t index);
struct wsn_totals site_totals(const struct site *site);

#endif
