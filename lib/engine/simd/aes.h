/* The cipher of mode/contract.h on AES instructions. */
#ifndef ENGINE_SIMD_AES_H
#define ENGINE_SIMD_AES_H

#define encrypt_chained(cipher, x, count, in) aes_rounds(cipher, x, count, in, false)

#include "engine/block_simd.h"
#include "engine/simd/aes_rounds.h"

#define MAX_EXTRA_ROUNDS 4

/* Every key size shares AES-128's code. Longer keys repeat step 1, with round keys that lie just before step 0's. */
struct round_keys {
	vector keys[MAX_EXTRA_ROUNDS + AES_STEPS];
	size_t extra_rounds;
};

#define SCHEDULE_SIZE(decrypts) ((1 + (decrypts)) * sizeof(struct round_keys))
#define KEY_AT(step) ((MAX_EXTRA_ROUNDS + (step)) * sizeof(vector))

/* AArch64 has the registers for one packet's round keys, and a wide register must not gather them twice. Elsewhere each
 * round reads its key in place. */
#if (defined(__aarch64__) && LANES == 1) || REG_LANES > 1
#define HELD_KEYS AES_STEPS
#else
#define HELD_KEYS 0
#endif

struct cipher {
	struct source schedule;
	size_t extra_rounds;
	block held[HELD_KEYS + !HELD_KEYS];
};

struct inverse {
	struct cipher of;
};

/* Round keys are aligned, which lets an SSE instruction take one straight from memory. */
HOT_INLINE void round_key_load(block *key, const struct source *schedule, size_t offset)
{
	vector lanes[LANES];

	FOR_LANES(lane)
		lanes[lane] = *(const vector *)(const void *)(schedule->data[lane] + offset);
	block_join(key, lanes);
}

HOT_INLINE void cipher_start(struct cipher *cipher, const struct source *keys, size_t offset)
{
	FOR_LANES(lane)
		cipher->schedule.data[lane] = keys->data[lane] + offset;
	cipher->extra_rounds = ((const struct round_keys *)(const void *)cipher->schedule.data[0])->extra_rounds;
#if REG_LANES == 4
	FOR_REGS(i) {
		UNROLL(5)
		for (size_t step = 1; step < AES_STEPS; step += 2)
			reg_load_pairs(&cipher->held[step].v[i], &cipher->held[step + 1].v[i],
				       &cipher->schedule.data[4 * i], KEY_AT(step));
	}
	round_key_load(&cipher->held[0], &cipher->schedule, KEY_AT(0));
#else
	UNROLL(11)
	for (size_t step = 0; step != HELD_KEYS; step++)
		round_key_load(&cipher->held[step], &cipher->schedule, KEY_AT(step));
#endif
}

HOT_INLINE void aes_step_all(block x[], size_t count, const block *key, size_t step, bool inverse)
{
	FOR_BLOCKS(b, count)
		FOR_REGS(i)
			x[b].v[i] = aes_step(x[b].v[i], key->v[i], step, inverse);
}

HOT_INLINE void aes_rounds(const struct cipher *cipher, block x[], size_t count, const block *in, bool inverse)
{
	block key;

	/* Or the compiler loads every key ahead of a loop, and spills copies of them to the stack. */
	if (!HELD_KEYS)
		__asm__ volatile("" : : : "memory");
	UNROLL(11)
	for (size_t step = 0; step < AES_STEPS; step++) {
		if (step == 1 && UNLIKELY(cipher->extra_rounds)) {
			size_t at = KEY_AT(0) - cipher->extra_rounds * sizeof(vector);

			do {
				round_key_load(&key, &cipher->schedule, at);
				aes_step_all(x, count, &key, 1, inverse);
			} while ((at += sizeof(vector)) != KEY_AT(0));
		}
		if (HELD_KEYS)
			key = cipher->held[HELD_KEYS ? step : 0];
		else
			round_key_load(&key, &cipher->schedule, KEY_AT(step));
		if (step == 0 && in) {
			aes_step_all(x + 1, count - 1, &key, step, inverse);
			/* Joined with the key, the input costs a serial chain nothing. */
			FOR_REGS(i) {
				key.v[i] ^= in->v[i];
				CONCEAL_REG(key.v[i]);
			}
		}
		aes_step_all(x, step == 0 && in ? 1 : count, &key, step, inverse);
	}
}

HOT_INLINE void encrypt(const struct cipher *cipher, block x[], size_t count)
{
	aes_rounds(cipher, x, count, NULL, false);
}

HOT_INLINE void cipher_end(const struct cipher *cipher)
{
	(void)cipher;
}

HOT_INLINE void inverse_start(struct inverse *inverse, const struct source *keys, size_t offset)
{
	cipher_start(&inverse->of, keys, offset + sizeof(struct round_keys));
}

HOT_INLINE void decrypt(const struct inverse *inverse, block x[], size_t count)
{
	aes_rounds(&inverse->of, x, count, NULL, true);
}

HOT_INLINE void inverse_end(const struct inverse *inverse)
{
	(void)inverse;
}

#if LANES == 1

HOT_INLINE uint32_t sub_word(uint32_t word)
{
	return ((u32x4)aes_substitute((vector)(u32x4){ word, word, word, word }, (vector){ 0 }))[0];
}

#include "engine/aes_schedule.h"

/* AES-128's expansion a whole round key at a time, since a gateway may prepare a key for each of many motes. */
HOT_INLINE void expand_key128(vector keys[AES_STEPS], const uint8_t *secret)
{
	const vector last_word_rotated = { 13, 14, 15, 12, 13, 14, 15, 12, 13, 14, 15, 12, 13, 14, 15, 12 };
	vector key = keys[0] = vector_load(secret);
	uint32_t rcon = 1;

	UNROLL(10)
	for (size_t i = 1; i < AES_STEPS; i++, rcon = rcon == 0x80 ? 0x1b : rcon << 1) {
		vector word = aes_substitute(vector_look_up(key, last_word_rotated),
					     (vector)(u32x4){ rcon, rcon, rcon, rcon });

		key ^= vector_look_up(key, to_right(4));
		key ^= vector_look_up(key, to_right(8));
		keys[i] = key ^= word;
	}
}

static NOINLINE void expand_longer_key(vector keys[], const uint8_t *secret, size_t secret_len)
{
	if (secret_len == 24)
		expand_words((uint32_t *)keys, secret, 6);
	else
		expand_words((uint32_t *)keys, secret, 8);
}

/* From the order of use to that of struct round_keys. */
HOT_INLINE void place_extra_keys(struct round_keys *schedule, size_t extra_rounds)
{
	vector *key = &schedule->keys[MAX_EXTRA_ROUNDS - extra_rounds];

	schedule->extra_rounds = extra_rounds;
	for (; key < &schedule->keys[MAX_EXTRA_ROUNDS]; key++) {
		vector first = key[0];

		key[0] = key[1];
		key[1] = first;
	}
}

static void schedule_init(const struct algorithm *alg, void *schedule, const uint8_t *secret, size_t secret_len,
			  bool decrypts)
{
	struct round_keys *forward = schedule, *backward = forward + 1;
	const size_t extra_rounds = secret_len / 4 - 4, first = MAX_EXTRA_ROUNDS - extra_rounds;
	const size_t last = ARRAY_LEN(forward->keys) - 1;

	(void)alg;
	if (extra_rounds)
		expand_longer_key(&forward->keys[first], secret, secret_len);
	else
		expand_key128(&forward->keys[first], secret);
	if (decrypts) {
		backward->keys[first] = forward->keys[last];
		for (size_t i = first + 1; i < last; i++)
			backward->keys[i] = aes_unmix(forward->keys[first + last - i]);
		backward->keys[last] = forward->keys[first];
		place_extra_keys(backward, extra_rounds);
	}
	place_extra_keys(forward, extra_rounds);
}

#endif
#endif
