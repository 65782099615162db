/* The contract between modes and engines.
 *
 * A mode is a template of static functions. An engine is one translation unit that defines what is listed here and
 * then includes the templates. A `block` holds one cipher block of each of LANES packets, so a batch is the same text
 * as a lone packet: a second translation unit with LANES > 1 and the same key layout. Lengths, offsets and counts are
 * public; nothing else may steer a branch or an address.
 *
 * Before including this file, an engine defines:
 *   ENGINE, ENGINE_NEEDS  its name as an identifier, and its enum cpu_feature bits
 *   BLOCK_SIZE, LANES     8, 12 or 16 bytes; packets that run together
 *   WIDTH                 a power of two: blocks worth enciphering together under one key
 *   GATHERS               0 if encrypt wants a constant count. 1 if it costs by the call and takes any count up to
 *                         WIDTH + 1: the last run of a packet then holds all that is left, the tag's block too
 *   MODE_INLINE           HOT_INLINE to keep blocks in registers, or `static inline` to keep the code small
 *   HAS_BATCH             with LANES == 1: whether a batch engine goes with it
 *   SERIAL_ENGINE         with LANES == 1, optionally: a wider batch engine for CCM and CMAC, whose NARROWER_ENGINE
 *                         then names this one
 *   MIN_LANES             with LANES > 1: the fewest packets that beat running them singly
 *
 * Then, from block_words.h or block_simd.h, `block` and its operations. "The rest" of a source runs from an offset to
 * each lane's end, and is 1 to BLOCK_SIZE bytes:
 *   block_zero, block_xor, block_double, block_wipe
 *   block_load, block_store                  a whole block at an offset
 *   block_load_rest, block_store_rest        the rest; a load fills up with zeros. Neither touches a byte past the end
 *   block_keep_rest, block_pad_rest          zero what lies past the rest; XOR 0x80 just past it, if there is room
 *   block_store_tag, block_forged_lanes      the tag after the text; a bit for each lane whose tag differs
 *   block_move_right                         move the bytes to higher places
 *   block_xor_byte, block_xor_number         XOR in a byte, or a big-endian number that ends before a constant place
 *   block_xor_len                            XOR each lane's length, times a factor, into the block's end
 *   block_and_last, block_stretch            mask the last byte; OCB's first offset
 *   struct counter, counter_start, counter_next, counter_next32     wrapping over the block, or over its last 32 bits
 *
 * Its cipher. A schedule lies in a key at `offset`, aligned to KEY_ALIGN:
 *   SCHEDULE_SIZE(decrypts)                  a constant; the registry adds a generic engine's schedule_room
 *   schedule_init(alg, schedule, secret, secret_len, decrypts)      only with LANES == 1
 *   struct cipher, cipher_start(cipher, keys, offset), encrypt(cipher, blocks, count), cipher_end(cipher)
 *   struct inverse, inverse_start, decrypt, inverse_end             likewise; the _end functions wipe copies of keys
 * Two macros are optional:
 *   encrypt_chained(cipher, blocks, count, in)                      first XORs `in` into the first block
 *   inverse_start_beside(cipher, inverse, keys, offset)             may share a started cipher's copy of the keys
 *
 * And, for GCM, GMAC and SCM:
 *   struct ghash_key, ghash_key_init(key, h)                        the latter only with LANES == 1
 *   struct ghash, ghash_start(ghash, keys, offset, blocks)          exactly `blocks` calls of ghash_block follow
 *   ghash_block(ghash, block), ghash_finish(ghash, result)
 * An engine that defines GHASH_SHORT_BLOCKS also has:
 *   ghash_start(..., is_short)               a constant: that `blocks` is no more than GHASH_SHORT_BLOCKS
 *   ghash_stride(ghash, source, offset)      may take whole blocks, and returns the offset after them
 */
#ifndef MODE_CONTRACT_H
#define MODE_CONTRACT_H

#include "base/algorithm.h"
#include "base/bytes.h"
#include "base/cpu.h"
#include "base/secret.h"

#define JOIN_NOW(a, b) a##_##b
#define JOIN(a, b) JOIN_NOW(a, b)
/* What an engine exports for a mode: wsni_aesni_ccm. */
#define EXPORTED(mode) JOIN(JOIN(wsni, ENGINE), mode)

#define FOR_LANES(lane) \
	UNROLL(16)      \
	for (size_t lane = 0; (lane) < LANES; (lane)++)

/* Holds any length in bits. */
#if __STDC_HOSTED__
typedef uint64_t number;
#else
typedef uint32_t number;
#endif

/* One input of each packet. Lanes differ in length only if `ragged`, and then only within their last block. */
struct source {
	const uint8_t *data[LANES];
	size_t len; /* of the first lane */
#if LANES > 1
	bool ragged;
	size_t lens[LANES];
#endif
};

/* LANES packets with the same algorithm, shape, and lengths of nonce, header and tag. Lanes may repeat a packet, so a
 * step loads a block in every lane before it stores it in any. */
struct job {
	struct source key, nonce, ad, text; /* when opening, the tag follows the text */
	uint8_t *out[LANES];
	size_t tag_len;
	bool is_short; /* a constant: see MODE_IS_SHORT */
};

HOT_INLINE size_t lane_len(const struct source *source, size_t lane)
{
#if LANES > 1
	return source->ragged ? source->lens[lane] : source->len;
#else
	(void)lane;
	return source->len;
#endif
}

HOT_INLINE size_t blocks_in(size_t len)
{
	return (len + BLOCK_SIZE - 1) / BLOCK_SIZE;
}

/* A mode's key starts with this. The alignment lets a schedule follow the struct. */
#define KEY_HEAD _Alignas(KEY_ALIGN) struct key_head head

/* An AVR reaches only 64 bytes of a stack frame cheaply, so a firmware keeps a long step's frame apart. */
#ifndef MODE_BODY
#define MODE_BODY MODE_INLINE
#endif

/* A firmware has no registry, so its engine gives the key sizes. */
#ifndef ENGINE_FIELDS
#define ENGINE_FIELDS
#endif

/* The fields of struct algorithm that every mode sets alike. The registry adds the names, key sizes and prose. */
#define MODE_BASE(algorithm_kind, key_type, schedules_size)                                                       \
	ENGINE_FIELDS.base.is_mode = true, .base.info.kind = (algorithm_kind), .base.info.block_len = BLOCK_SIZE, \
	.base.info.key_mem = MEM_FOR(key_type) + (schedules_size), .base.needs = ENGINE_NEEDS

/* What a batch engine exports for a mode: wsni_aesni_ccm_lockstep. */
#define LOCKSTEP_OF(engine, mode) JOIN(JOIN(wsni, engine), JOIN(mode, lockstep))

#if LANES == 1 && HAS_BATCH
#define MODE_LOCKSTEP(mode) (&LOCKSTEP_OF(ENGINE, mode))
extern const struct lockstep LOCKSTEP_OF(ENGINE, ccm), LOCKSTEP_OF(ENGINE, cmac), LOCKSTEP_OF(ENGINE, eax),
	LOCKSTEP_OF(ENGINE, gcm), LOCKSTEP_OF(ENGINE, ocb);
#else
#define MODE_LOCKSTEP(mode) NULL
#endif

#ifdef SERIAL_ENGINE
#define MODE_SERIAL_LOCKSTEP(mode) (&LOCKSTEP_OF(SERIAL_ENGINE, mode))
extern const struct lockstep LOCKSTEP_OF(SERIAL_ENGINE, ccm), LOCKSTEP_OF(SERIAL_ENGINE, cmac);
#else
#define MODE_SERIAL_LOCKSTEP MODE_LOCKSTEP
#endif

#ifdef NARROWER_ENGINE
#define NARROWER_LOCKSTEP(mode) (&LOCKSTEP_OF(NARROWER_ENGINE, mode))
extern const struct lockstep LOCKSTEP_OF(NARROWER_ENGINE, ccm), LOCKSTEP_OF(NARROWER_ENGINE, cmac);
#else
#define NARROWER_LOCKSTEP(mode) NULL
#endif

/* The fields of struct lockstep that every mode sets alike. */
#define LOCKSTEP_BASE(mode, lane_stack_size)                                         \
	.count = LANES, .min_count = MIN_LANES, .narrower = NARROWER_LOCKSTEP(mode), \
	.stack_size = 1024 + LANES * (GATHERS ? 512 : (lane_stack_size))

#ifndef encrypt_chained
#define encrypt_chained(cipher, blocks, count, in) (block_xor(blocks, blocks, in), encrypt(cipher, blocks, count))
#endif

#ifndef inverse_start_beside
#define inverse_start_beside(cipher, inverse, keys, offset) inverse_start(inverse, keys, offset)
#endif

enum ending { MORE_RUNS, LAST_RUN, LAST_RUN_WITH_REST };

/* Covers `blocks` whole blocks, and then a rest if there is one, with calls of run(state, count, ending). Unless the
 * engine gathers, every count is a constant. A run of several blocks starts at a multiple of WIDTH. */
#define FOR_RUNS(run, state, blocks, has_rest)                                        \
	do {                                                                          \
		size_t left = (blocks);                                               \
                                                                                      \
		for (; left >= WIDTH; left -= WIDTH)                                  \
			run(state, WIDTH, MORE_RUNS);                                 \
		for (; !GATHERS && WIDTH > 1 && left; left--)                         \
			run(state, 1, MORE_RUNS);                                     \
		if (GATHERS)                                                          \
			run(state, left, (has_rest) ? LAST_RUN_WITH_REST : LAST_RUN); \
		else if (has_rest)                                                    \
			run(state, 0, LAST_RUN_WITH_REST);                            \
		else                                                                  \
			run(state, 0, LAST_RUN);                                      \
	} while (0)

#if GATHERS
#define FOR_BLOCKS(i, count) for (size_t i = 0; (i) < (count); (i)++)
#else
#define FOR_BLOCKS(i, count) \
	UNROLL(16)           \
	for (size_t i = 0; (i) < (count); (i)++)
#endif

#endif
