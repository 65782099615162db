/* BLAKE2s with a message in each lane. */
#include "hash/simd/many.h"
#include "hash/simd/transpose.h"

#define BLAKE2S_WORD vector32
#define BLAKE2S_MESSAGE(block, i) ((const vector32 *)(block))[i]
#include "hash/blake2s_words.inc"

/* Each step of G waits for the one before. Where the state does not fit the registers anyway, a second vector of
 * messages runs in the gaps. */
#define BLAKE2S_VECTORS (STATE_IN_MEMORY ? 2 : 1)
#define BLAKE2S_LANES (BLAKE2S_VECTORS * LANES32)

struct blake2s_vector {
	vector32 h[8], v[16], tweak[3];
	union {
		vector32 m[16];
		union digests digests;
	};
};

HOT_INLINE size_t vectors_for(size_t lanes)
{
	return BLAKE2S_VECTORS == 1 ? 1 : (lanes + LANES32 - 1) / LANES32;
}

HOT_INLINE void set_lane(vector32 *words, size_t lane, uint32_t word)
{
	(*words)[lane_index32(lane % LANES32)] = word;
}

static NOINLINE void blake2s_lanes_compress(struct blake2s_vector vectors[], const uint8_t *const blocks[],
					    size_t lanes)
{
	const size_t count = vectors_for(lanes);
	vector32 registers[16];

	for (size_t i = 0; i < count; i++) {
		load_words32(vectors[i].m, 16, blocks + i * LANES32);
		blake2s_begin(BLAKE2S_VECTORS == 1 ? registers : vectors[i].v, vectors[i].h, vectors[i].tweak);
	}
	UNROLL(20)
	for (size_t half = 0; half < BLAKE2S_HALF_ROUNDS; half++) {
		for (size_t i = 0; i < count; i++) {
			if (VECTOR_REGISTERS < 32)
				READ_AGAIN(vectors);
			blake2s_half_round(BLAKE2S_VECTORS == 1 ? registers : vectors[i].v, vectors[i].m, half);
		}
	}
	READ_AGAIN(vectors);
	for (size_t i = 0; i < count; i++)
		blake2s_end(vectors[i].h, BLAKE2S_VECTORS == 1 ? registers : vectors[i].v);
}

HOT_INLINE void blake2s_lanes_start(struct blake2s_vector vectors[], const struct job jobs[], size_t count, bool keyed)
{
	const uint8_t *keys[BLAKE2S_LANES];
	uint32_t start[8];

	if (keyed) {
		start_idle(keys, BLAKE2S_LANES);
		for (size_t lane = 0; lane < count; lane++)
			keys[lane] = (const uint8_t *)((const struct blake2s_key *)job_key(&jobs[lane]))->h;
		for (size_t i = 0; i < vectors_for(count); i++)
			load_words32(vectors[i].h, 8, keys + i * LANES32);
		return;
	}
	blake2s_start(start, 0, 0);
	for (size_t i = 0; i < vectors_for(count); i++) {
		UNROLL(8)
		for (size_t word = 0; word < 8; word++)
			vectors[i].h[word] = (vector32){ 0 } + start[word];
	}
	for (size_t lane = 0; lane < count; lane++)
		set_lane(vectors[lane / LANES32].h, lane, start[0] ^ (uint32_t)job_out(&jobs[lane], false)->len);
}

/* Writes the digests of lanes first to end - 1, by way of `digest`. */
HOT_INLINE void blake2s_lanes_deliver(struct blake2s_vector vectors[], uint8_t digest[DIGEST_LEN],
				      const struct job jobs[], size_t first, size_t end, bool keyed)
{
	for (size_t lane = first; lane < end; lane++) {
		struct blake2s_vector *own = &vectors[lane / LANES32];
		const struct wsn_buffer *out = job_out(&jobs[lane], keyed);

		if (lane == first || lane % LANES32 == 0)
			store_words32(&own->digests, own->h, false);
		take_digest(digest, &own->digests, lane % LANES32);
		copy_digest(out->data, digest, out->len);
	}
}

HOT_INLINE void blake2s_lanes(const struct job jobs[], size_t count, bool keyed)
{
	struct {
		struct blake2s_vector vectors[BLAKE2S_VECTORS];
		uint8_t tails[BLAKE2S_LANES][BLAKE2S_BLOCK_LEN];
	} secret;
	/* WSN_MAX_LEN keeps the counter within its low word. */
	const uint32_t key_block_len = keyed ? BLAKE2S_BLOCK_LEN : 0;
	const vector32 zero = { 0 };
	const uint8_t *blocks[BLAKE2S_LANES];

	blake2s_lanes_start(secret.vectors, jobs, count, keyed);
	start_idle(blocks, BLAKE2S_LANES);
	for (size_t done = 0; count; done += BLAKE2S_BLOCK_LEN) {
		size_t busy = count;

		for (size_t i = 0; i < BLAKE2S_VECTORS; i++) {
			secret.vectors[i].tweak[0] = zero + (uint32_t)(key_block_len + done + BLAKE2S_BLOCK_LEN);
			secret.vectors[i].tweak[1] = secret.vectors[i].tweak[2] = zero;
		}
		for (; count && jobs[count - 1].in.len - done <= BLAKE2S_BLOCK_LEN; count--) {
			const struct wsn_bytes in = jobs[count - 1].in;
			size_t lane = count - 1;
			vector32 *tweak = secret.vectors[lane / LANES32].tweak;

			pad_block(secret.tails[lane], BLAKE2S_BLOCK_LEN, bytes_after(in, done), in.len - done, 0, 0);
			blocks[lane] = secret.tails[lane];
			set_lane(&tweak[0], lane, key_block_len + (uint32_t)in.len);
			set_lane(&tweak[2], lane, BLAKE2S_LAST);
		}
		for (size_t lane = 0; lane < count; lane++)
			blocks[lane] = jobs[lane].in.data + done;
		blake2s_lanes_compress(secret.vectors, blocks, busy);
		blake2s_lanes_deliver(secret.vectors, secret.tails[busy - 1], jobs, count, busy, keyed);
	}
	wipe_vectors(&secret, sizeof(secret));
}

static void blake2s_plain_lanes(const struct job jobs[], size_t count)
{
	blake2s_lanes(jobs, count, false);
}

static void blake2s_keyed_lanes(const struct job jobs[], size_t count)
{
	blake2s_lanes(jobs, count, true);
}

/* An empty message changes how the key is hashed, so it runs alone. */
HOT_INLINE size_t blake2s_keyed_blocks(size_t len)
{
	return (len + BLAKE2S_BLOCK_LEN - 1) / BLAKE2S_BLOCK_LEN;
}

HOT_INLINE size_t blake2s_blocks(size_t len)
{
	return blake2s_keyed_blocks(len + !len);
}

DEFINE_HASH_MANY(MANY(blake2s), blake2s_blocks, blake2s_plain_lanes, BLAKE2S_LANES, COST32)
DEFINE_MAC_MANY(MANY(blake2s_keyed), blake2s_keyed_blocks, blake2s_keyed_lanes, BLAKE2S_LANES, COST32)
