/* What an algorithm gives the registry. The registry checks every argument first, so these functions trust theirs.
 * Names that cross files but are not public start with wsni_. */
#ifndef BASE_ALGORITHM_H
#define BASE_ALGORITHM_H

#include <wsncrypto/aead.h>
#include <wsncrypto/hash.h>
#include <wsncrypto/hazmat.h>
#include <wsncrypto/mac.h>

#include "base/compiler.h"

/* Initialisers for struct wsn_info. */
#define SIZE_EXACTLY(len)              \
	{                              \
		(len), (len), 1, (len) \
	}
#define SIZE_RANGE(min, max, usual)      \
	{                                \
		(min), (max), 1, (usual) \
	}
#define MEM_FOR(type) (sizeof(type) + KEY_ALIGN - 1)
#define MIN_TAG_LEN 4

/* A block cipher, from which the registry makes the raw cipher, CTR, CBC, CMAC and EAX. */
struct block_cipher {
	struct wsn_info info; /* name, caveats, confirmed, key, block_len, grade and constant_time */
	size_t schedule_size;
	/* schedule is aligned to KEY_ALIGN. decrypt is called only on one expanded with `decrypts`. */
	void (*expand)(void *schedule, const uint8_t *secret, size_t secret_len, bool decrypts);
	/* count independent blocks, in place, at any alignment. Modes pass all that they can, up to 17. */
	void (*encrypt)(const void *schedule, uint8_t *blocks, size_t count);
	void (*decrypt)(const void *schedule, uint8_t *blocks, size_t count);
	/* The unkeyed rounds that Marvin and LetterSoup need, or NULL. */
	void (*square_complete_transform)(uint8_t *blocks, size_t count);
	/* The same cipher compiled for an instruction set, which the registry prefers on a CPU that has it; or NULL. */
	const struct block_cipher *faster;
	unsigned needs; /* enum cpu_feature */
};

/* What a mode on a generic engine adds to its key_mem. */
static inline size_t schedule_room(const struct block_cipher *cipher)
{
	return (cipher->schedule_size + KEY_ALIGN - 1) / KEY_ALIGN * KEY_ALIGN;
}

#define MAX_LANES 16
#define MAX_LANES_STACK 8192
#define LANE_BLOCK_SIZE 16

/* A mode that runs several packets side by side. They have one algorithm, equal lengths of nonce, header and tag, and
 * texts that end in the same block. A packet may fill more than one lane. */
struct lockstep {
	size_t count, min_count; /* fewer than min_count are better run another way */
	size_t stack_size; /* more than it uses, up to MAX_LANES_STACK */
	const struct lockstep *narrower; /* for what is left over, or NULL */
	bool splits_whole_blocks; /* texts that end with a whole block must go apart from the others */
	/* By direction, SEAL (as for a MAC) or OPEN. Acts as single calls do, and returns a bit for each forged lane.
	 */
	unsigned (*run[2])(void *const ops[], size_t tag_len);
};

/* Every kind of algorithm starts with this. */
struct algorithm {
	struct wsn_info info;
	unsigned needs; /* enum cpu_feature */
	const struct block_cipher *cipher; /* under a mode on a generic engine */
	uint32_t max_len; /* of a header or text, where the algorithm has a limit above 65,535 bytes; else 0 */
	bool is_mode; /* over a block cipher of info.block_len bytes */
	bool has_two_schedules; /* then key_mem needs schedule_room(cipher) twice */
	const struct lockstep *lockstep; /* optional */
	/* Fills in the rest of a key whose head is set. Hashes have none. */
	void (*key_init)(void *key, const uint8_t *secret, size_t secret_len);
};

/* Every prepared key starts with this; the public key types are pointers to it. */
struct key_head {
	const struct algorithm *alg;
	size_t tag_len;
	size_t nonce_min, nonce_count; /* the nonce lengths that need no second look: none, once the key is wiped */
#if __STDC_HOSTED__
	size_t shape_bias; /* rounds a text's blocks up, or down where its lanes split whole blocks */
#endif
};

enum direction { SEAL, OPEN, VERIFY };

/* The most packets that a `many` function is handed at once. */
#define MANY_MAX 256

/* tag_len is the key's, except that the 802.15.4 codec gives CCM* each frame's own, from 0 up. */
struct wsn_aead {
	struct algorithm base;
	/* These two set out.len, which is 0 on entry. A failed open wipes what it wrote. */
	wsn_status (*seal)(struct wsn_aead_op *op, size_t tag_len);
	wsn_status (*open)(struct wsn_aead_op *op, size_t tag_len);
	wsn_status (*verify)(const struct wsn_aead_op *op, size_t tag_len);
	/* Optional: whether a packet fits, asked only when its header or text is over 65,535 bytes. */
	bool (*fits)(size_t nonce_len, size_t ad_len, size_t text_len);
};

/* Every streaming state starts with this. key is NULL for a hash. */
struct state_head {
	const struct algorithm *alg;
	const struct key_head *key;
	size_t out_len;
	uint32_t room; /* what is left of max_len */
};

/* Streaming, for hashes and MACs alike. init finds the head set, update never gets 0 bytes, and final writes out_len
 * bytes; the registry then wipes the state. */
struct streaming {
	void (*init)(void *state, struct wsn_bytes nonce);
	void (*update)(void *state, const uint8_t *in, size_t len);
	void (*final)(void *state, uint8_t *out);
};

/* For MACs and hashes out.len is already the length wanted. compute returns WSN_OK, so that it can be a tail call. */
struct wsn_mac {
	struct algorithm base;
	struct streaming stream;
	wsn_status (*compute)(const struct wsn_mac_op *op);
	void (*many)(struct wsn_mac_op *const ops[], size_t count); /* optional */
};

struct wsn_hash {
	struct algorithm base;
	struct streaming stream;
	wsn_status (*compute)(const struct wsn_hash_op *op);
	void (*many)(struct wsn_hash_op *const ops[], size_t count); /* optional */
};

struct wsn_cipher {
	struct algorithm base;
	void (*encrypt)(const struct wsn_cipher_op *op);
	void (*decrypt)(const struct wsn_cipher_op *op);
	const struct wsn_cipher *faster; /* for a stream cipher, as in struct block_cipher */
};

/* What a handle that is not NULL stands for. In a firmware whose only algorithm is one AEAD, the handle is a mere
 * token: the compiler then reads the descriptor, which takes no RAM and keeps no function that is never called. */
#ifdef SOLE_AEAD
extern const struct wsn_aead SOLE_AEAD;
#define DESCRIPTOR(handle) ((void)(handle), &SOLE_AEAD.base)
#else
#define DESCRIPTOR(handle) (handle)
#endif

/* A packet shorter than its tag wraps around to a long text. */
HOT_INLINE size_t aead_text_len(const struct wsn_aead_op *op, size_t tag_len, enum direction direction)
{
	return direction == SEAL ? op->in.len : op->in.len - tag_len;
}

HOT_INLINE const struct key_head *head_of(const void *key)
{
	return key;
}

ALWAYS_INLINE const struct wsn_aead *aead_of(const void *key)
{
	return (const struct wsn_aead *)DESCRIPTOR(head_of(key)->alg);
}

HOT_INLINE const struct wsn_mac *mac_of(const void *key)
{
	return (const struct wsn_mac *)head_of(key)->alg;
}

#endif
