/* Programs start often and use few algorithms, so only the names are made at first. A handle is made when asked for. */
#include "registry/catalogue.h"

#include <pthread.h>

#include "aead/aeads.h"
#include "cipher/ciphers.h"
#include "hash/hashes.h"
#include "mode/exports.h"

#define NOT_CONFIRMED \
	"Not confirmed against mote code or a published vector: the mode and the cipher were each checked apart."

struct engine {
	const char *name;
	const struct algorithm *modes[MODE_COUNT];
};

#define DECLARE(engine, mode, kind) extern const struct wsn_##kind wsni_##engine##_##mode;
#define AES_ENGINE(engine) AES_MODES(DECLARE, engine)
#include "engine/rows.def"
#undef AES_ENGINE
AES_MODES(DECLARE, generic128)
COMMON_MODES(DECLARE, generic64)
COMMON_MODES(DECLARE, generic96)
CURUPIRA_MODES(DECLARE, generic96)

#define TEMPLATE(engine, mode, kind) [MODE_##mode] = &wsni_##engine##_##mode.base,

static const struct engine aes_engines[] = {
#define AES_ENGINE(engine) { #engine, { AES_MODES(TEMPLATE, engine) } },
#include "engine/rows.def"
};
static const struct engine generic64 = { .modes = { COMMON_MODES(TEMPLATE, generic64) } };
static const struct engine generic96 = { .modes = { COMMON_MODES(TEMPLATE, generic96)
							    CURUPIRA_MODES(TEMPLATE, generic96) } };
static const struct engine generic128 = { .modes = { AES_MODES(TEMPLATE, generic128) } };

_Static_assert(ARRAY_LEN(aes_engines) < MAX_VARIANTS, "the table engine needs a place too");

static const struct block_cipher *const block_ciphers[] = {
	&wsni_block_aes128_table,
	&wsni_block_aes192_table,
	&wsni_block_aes256_table,
#define BLOCK_CIPHER(id, block_bits, file) &wsni_block_##id,
#define STREAM_CIPHER(id, file)
#include "cipher/rows.def"
#undef BLOCK_CIPHER
#undef STREAM_CIPHER
};

static const struct algorithm *const whole_algorithms[] = {
#define AEAD(id) &wsni_aead_##id.base,
#include "aead/rows.def"
#define HASH(id) &wsni_hash_##id.base,
#define MAC(id) &wsni_mac_##id.base,
#include "hash/rows.def"
#define BLOCK_CIPHER(id, block_bits, file)
#define STREAM_CIPHER(id, file) &wsni_cipher_##id.base,
#include "cipher/rows.def"
};

#define AES_SIZES 3
#define MAX_ENTRIES (ARRAY_LEN(block_ciphers) * MODE_COUNT + ARRAY_LEN(whole_algorithms))

union handle {
	struct algorithm base;
	struct wsn_aead aead;
	struct wsn_mac mac;
	struct wsn_cipher cipher;
};

/* Pages of these that are never used cost nothing. */
static struct entry entries[MAX_ENTRIES];
static size_t entry_count;
static union handle handles[MAX_VARIANTS][MAX_ENTRIES];

static enum family family_at(size_t index)
{
	if (index < AES_SIZES)
		return index == 0 ? OVER_AES128 : OVER_LONGER_AES;
	return block_ciphers[index]->square_complete_transform ? OVER_CURUPIRA : OVER_OTHERS;
}

static bool is_aes(const struct entry *entry)
{
	return entry->family & (OVER_AES128 | OVER_LONGER_AES);
}

static void name_append(struct entry *entry, const char *text)
{
	strncat(entry->name, text, sizeof(entry->name) - 1 - strlen(entry->name));
}

static void add_pairings(size_t first, size_t end)
{
	for (size_t i = first; i < end; i++) {
		const struct block_cipher *cipher = block_ciphers[i];
		size_t block_len = cipher->info.block_len;
		const struct engine *generic = block_len == 8 ? &generic64 : block_len == 12 ? &generic96 : &generic128;

		for (size_t mode = 0; mode < MODE_COUNT; mode++) {
			struct entry *entry = &entries[entry_count];

			if (!(wsni_modes[mode].families & family_at(i)))
				continue;
			*entry = (struct entry){ generic->modes[mode], cipher, (uint8_t)mode, (uint8_t)family_at(i),
						 "" };
			if (wsni_modes[mode].name) {
				name_append(entry, wsni_modes[mode].name);
				name_append(entry, "-");
			}
			name_append(entry, cipher->info.name);
			entry_count++;
		}
	}
}

static void add_entries(void)
{
	add_pairings(0, AES_SIZES);
	for (size_t i = 0; i < ARRAY_LEN(whole_algorithms); i++) {
		entries[entry_count].code = whole_algorithms[i];
		name_append(&entries[entry_count++], whole_algorithms[i]->info.name);
	}
	add_pairings(AES_SIZES, ARRAY_LEN(block_ciphers));
}

const struct entry *wsni_entry_at(size_t index)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, add_entries);
	return index < entry_count ? &entries[index] : NULL;
}

static struct variant whole_variant(const struct algorithm *code)
{
	return (struct variant){ code->info.engine, code, NULL, code->needs };
}

static size_t whole_variants(struct variant variants[], const struct algorithm *plain)
{
	const struct wsn_info *info = &plain->info;
	size_t count = 0;

	if (info->kind == WSN_KIND_STREAM && ((const struct wsn_cipher *)plain)->faster)
		variants[count++] = whole_variant(&((const struct wsn_cipher *)plain)->faster->base);
	for (const struct algorithm *const *code = wsni_hash_variants; *code; code++)
		if ((*code)->info.kind == info->kind && strcmp((*code)->info.name, info->name) == 0)
			variants[count++] = whole_variant(*code);
	variants[count++] = whole_variant(plain);
	return count;
}

size_t wsni_variants(struct variant variants[MAX_VARIANTS], const struct entry *entry)
{
	const struct block_cipher *faster;
	size_t count = 0;

	if (!entry->cipher)
		return whole_variants(variants, entry->code);
	for (; is_aes(entry) && count < ARRAY_LEN(aes_engines); count++) {
		const struct algorithm *code = aes_engines[count].modes[entry->mode];

		variants[count] = (struct variant){ aes_engines[count].name, code, NULL, code->needs };
	}
	faster = entry->cipher->faster;
	if (faster)
		variants[count++] = (struct variant){ faster->info.engine, entry->code, faster, faster->needs };
	variants[count++] =
		(struct variant){ is_aes(entry) ? TABLE_ENGINE : PORTABLE_ENGINE, entry->code, entry->cipher, 0 };
	return count;
}

static void describe(struct wsn_info *info, const struct entry *entry, const struct variant *variant)
{
	const struct mode *mode = &wsni_modes[entry->mode];
	bool is_standard = mode->standard & entry->family;

	info->name = entry->name;
	info->engine = variant->engine;
	if (!info->key.max)
		info->key = entry->cipher->info.key;
	info->constant_time = !variant->cipher || variant->cipher->info.constant_time;
	if (entry->mode == MODE_ecb && variant->cipher) {
		info->caveats = variant->cipher->info.caveats;
		info->confirmed = variant->cipher->info.confirmed;
		info->grade = variant->cipher->info.grade;
	} else {
		info->caveats = mode->caveats;
		info->confirmed = is_standard ? mode->confirmed : NOT_CONFIRMED;
		info->grade = is_standard ? mode->grade : WSN_GRADE_RESEARCH;
	}
	if (info->grade == WSN_GRADE_RECOMMENDED && !info->constant_time)
		info->grade = WSN_GRADE_LEGACY;
}

/* Makes the handle if it is not made yet. raw describes the cipher under a mode. */
static const struct algorithm *compose(const struct entry *entry, size_t place, const struct wsn_info *raw)
{
	union handle *handle = &handles[place][entry - entries];
	struct algorithm *alg = &handle->base;
	struct variant variants[MAX_VARIANTS];
	const struct variant *variant = &variants[place];

	if (alg->key_init)
		return alg;
	wsni_variants(variants, entry);
	if (variant->code->info.kind == WSN_KIND_AEAD)
		handle->aead = *(const struct wsn_aead *)variant->code;
	else if (variant->code->info.kind == WSN_KIND_MAC)
		handle->mac = *(const struct wsn_mac *)variant->code;
	else
		handle->cipher = *(const struct wsn_cipher *)variant->code;
	alg->needs = variant->needs;
	alg->cipher = variant->cipher;
	if (alg->cipher)
		alg->info.key_mem += schedule_room(alg->cipher) * (alg->has_two_schedules ? 2 : 1);
	alg->info.cipher = raw;
	describe(&alg->info, entry, variant);
	return alg;
}

const struct algorithm *wsni_handle(const struct entry *entry, size_t place)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	struct variant variants[MAX_VARIANTS];
	const struct entry *raw = entries;
	const struct algorithm *alg;

	if (!entry->cipher) {
		wsni_variants(variants, entry);
		return variants[place].code;
	}
	while (raw->cipher != entry->cipher || raw->mode != MODE_ecb)
		raw++;
	pthread_mutex_lock(&lock);
	alg = compose(raw, place, NULL);
	if (entry != raw)
		alg = compose(entry, place, &alg->info);
	pthread_mutex_unlock(&lock);
	return alg;
}
