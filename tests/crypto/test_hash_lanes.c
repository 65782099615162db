/* Batches of hashes share a vector's lanes among messages of unlike lengths. Each engine must still give, for each
 * message, what the portable code gives for it alone. */
#include "crypto/subject.h"

#define MAX_COUNT 300
#define MAX_LEN 1200
#define KEYS 5
#define UNTOUCHED 0xa5

static const char *const hashes[] = { "blake2s", "keccak256", "sha256", "sha3-256" };
static const char *const macs[] = { "blake2s", "hmac-sha256" };
/* Around the widths of 2, 4, 8 and 16 lanes, and past the most that a batch takes at once. */
static const size_t counts[] = { 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 33, MAX_COUNT };
/* The shortest and longest message of a batch: equal, at the edges of blocks and padding, and far apart. */
static const size_t spans[][2] = { { 0, 0 },	 { 20, 20 },   { 54, 57 }, { 63, 65 },	  { 127, 129 },
				   { 134, 137 }, { 271, 273 }, { 0, 140 }, { 0, MAX_LEN } };

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static struct wsn_bytes messages[MAX_COUNT];
static uint8_t outputs[MAX_COUNT][WSN_MAX_TAG_LEN], expected[MAX_COUNT][WSN_MAX_TAG_LEN];
static wsn_status results[MAX_COUNT];

/* Every second message ends at the guard page. */
static void choose_messages(size_t count, const size_t span[2])
{
	uint8_t *pool = guarded(0, MAX_LEN + MAX_COUNT);

	random_fill(pool, MAX_LEN + MAX_COUNT);
	for (size_t i = 0; i < count; i++) {
		size_t len = span[0] + random_below(span[1] - span[0] + 1);

		messages[i] = (struct wsn_bytes){ len ? pool + MAX_LEN + MAX_COUNT - len - i % 2 * i : NULL, len };
	}
	memset(outputs, UNTOUCHED, sizeof(outputs));
	memset(expected, UNTOUCHED, sizeof(expected));
}

static void check_hashes(const char *name, const char *engine, size_t count)
{
	const struct wsn_hash *alg = wsn_hash_find(name, engine), *portable = wsn_hash_find(name, "portable");
	static struct wsn_hash_op ops[MAX_COUNT];

	for (size_t i = 0; i < count; i++) {
		size_t digest_len = random_below(4) ? 0 : random_size(&wsn_hash_describe(alg)->tag, WSN_MAX_TAG_LEN);
		struct wsn_hash_op alone = { portable, messages[i], { expected[i], WSN_MAX_TAG_LEN, 0 }, digest_len };

		assert_ok(wsn_hash_compute(&alone));
		ops[i] = (struct wsn_hash_op){ alg, messages[i], { outputs[i], WSN_MAX_TAG_LEN, 0 }, digest_len };
	}
	assert_ok(wsn_hash_compute_batch(ops, results, count));
}

static void check_macs(const char *name, const char *engine, size_t count)
{
	const struct wsn_mac *alg = wsn_mac_find(name, engine), *portable = wsn_mac_find(name, "portable");
	const struct wsn_info *info = wsn_mac_describe(alg);
	static uint8_t memory[KEYS][2][WSN_KEY_MEM];
	static struct wsn_mac_op ops[MAX_COUNT];
	struct wsn_mac_key *keys[KEYS], *portable_keys[KEYS];

	for (size_t i = 0; i < KEYS; i++) {
		uint8_t bytes[100];
		struct wsn_bytes secret = { bytes, random_size(&info->key, sizeof(bytes)) };
		size_t tag_len = i % 2 ? random_size(&info->tag, WSN_MAX_TAG_LEN) : 0;

		random_fill(bytes, sizeof(bytes));
		assert_ok(wsn_mac_key_init(&keys[i], memory[i][0], WSN_KEY_MEM, alg, secret, tag_len));
		assert_ok(wsn_mac_key_init(&portable_keys[i], memory[i][1], WSN_KEY_MEM, portable, secret, tag_len));
	}
	for (size_t i = 0; i < count; i++) {
		size_t key = random_below(KEYS);
		struct wsn_mac_op alone = {
			portable_keys[key], { 0 }, messages[i], { expected[i], WSN_MAX_TAG_LEN, 0 }
		};

		assert_ok(wsn_mac_compute(&alone));
		ops[i] = (struct wsn_mac_op){ keys[key], { 0 }, messages[i], { outputs[i], WSN_MAX_TAG_LEN, 0 } };
	}
	assert_ok(wsn_mac_compute_batch(ops, results, count));
}

static void check_every_batch(const char *name, void (*check)(const char *name, const char *engine, size_t count))
{
	const char *engine;

	for (size_t i = 0; (engine = wsn_engine_at(i)); i++) {
		for (size_t j = 0; j < COUNT_OF(counts) * COUNT_OF(spans); j++) {
			const size_t count = counts[j / COUNT_OF(spans)], *span = spans[j % COUNT_OF(spans)];

			choose_messages(count, span);
			check(name, engine, count);
			if (memcmp(outputs, expected, sizeof(outputs)) != 0)
				fail_msg("%s on %s: %zu messages of %zu to %zu bytes", name, engine, count, span[0],
					 span[1]);
		}
	}
}

static void batched_hashes_match_lone_portable_ones(void **state)
{
	(void)state;
	for (size_t i = 0; i < COUNT_OF(hashes); i++)
		check_every_batch(hashes[i], check_hashes);
}

static void batched_macs_match_lone_portable_ones(void **state)
{
	(void)state;
	for (size_t i = 0; i < COUNT_OF(macs); i++)
		check_every_batch(macs[i], check_macs);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(batched_hashes_match_lone_portable_ones),
		cmocka_unit_test(batched_macs_match_lone_portable_ones),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
