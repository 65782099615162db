/* A mote on the host, whose EEPROM can lose power in the middle of a write. */
#ifndef MOTE_FIXTURE_H
#define MOTE_FIXTURE_H

#include <string.h>
#include <wsncrypto/frame.h>
#include <wsncrypto/mote.h>

#include "support/test.h"

#define COPY_LEN (WSN_MOTE_STORAGE_LEN / 2)
#define BYTES(buffer) ((struct wsn_bytes){ (buffer).data, (buffer).len })
#define ROOM(len) ((struct wsn_buffer){ guarded(1, len), len, 0 })

struct mote {
	struct wsn_mote_channel channel;
	struct wsn_aead_key *key;
	uint8_t key_mem[WSN_KEY_MEM], eeprom[WSN_MOTE_STORAGE_LEN];
	unsigned writes, cut_at; /* the write of that number is torn, and later ones are lost */
	bool unreadable;
};

static inline bool storage(void *user, size_t offset, uint8_t *bytes, size_t len, bool writes)
{
	struct mote *mote = user;

	assert_true(offset + len <= sizeof(mote->eeprom));
	if (!writes) {
		memcpy(bytes, mote->eeprom + offset, len);
		return !mote->unreadable;
	}
	if (++mote->writes == mote->cut_at) {
		size_t done = random_below(len);

		memcpy(mote->eeprom + offset, bytes, done);
		random_fill(mote->eeprom + offset + done, random_below(len - done + 1));
	}
	if (mote->cut_at && mote->writes >= mote->cut_at)
		return false;
	memcpy(mote->eeprom + offset, bytes, len);
	return true;
}

static inline wsn_status boot(struct mote *mote)
{
	mote->cut_at = 0;
	return wsn_mote_start(&mote->channel, mote->key, storage, mote);
}

/* Writes the storage as docs/motes.md describes it. */
static inline void resume_at(struct mote *mote, uint32_t counter)
{
	for (uint8_t *copy = mote->eeprom; copy < mote->eeprom + WSN_MOTE_STORAGE_LEN; copy += COPY_LEN) {
		copy[0] = 1;
		for (size_t i = 0; i < 4; i++) {
			copy[1 + i] = (uint8_t)(counter >> 8 * i);
			copy[5 + i] = (uint8_t)~copy[1 + i];
		}
	}
	assert_ok(boot(mote));
}

static inline void provision(struct mote *mote, const char *alg, struct wsn_bytes key, size_t tag_len)
{
	memset(mote, 0, sizeof(*mote));
	assert_ok(wsn_aead_key_init(&mote->key, mote->key_mem, WSN_KEY_MEM, wsn_aead_find(alg, NULL), key, tag_len));
	assert_ok(wsn_mote_format(storage, mote));
	assert_ok(boot(mote));
}

static inline uint32_t little_endian(const uint8_t *bytes, size_t len)
{
	uint32_t value = 0;

	while (len--)
		value = value << 8 | bytes[len];
	return value;
}

#endif
