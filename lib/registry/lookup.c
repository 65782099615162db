/* Finding algorithms and engines by name, and choosing the code for this CPU. */
#include <pthread.h>

#include "base/cpu.h"
#include "base/names.h"
#include "hash/hashes.h"
#include "registry/catalogue.h"

#define KIND(kind) (1U << WSN_KIND_##kind)
#define CIPHER_KINDS (KIND(BLOCK) | KIND(STREAM))

static const struct {
	const char *alias, *name;
} aliases[] = {
	{ "lettersoup", "lettersoup-curupira2" },
	{ "marvin", "marvin-curupira2" },
	{ "ketje", "ketje-sr-v1" },
	{ "keccak", "keccak256" },
};

/* An engine's class is the kind of CPU that it was written for. Each row adds what such CPUs have besides. */
static const struct {
	unsigned feature, companions;
} classes[] = {
	{ CPU_VAES, CPU_AVX2 | CPU_SHANI },
	{ CPU_AVX512, CPU_AVX2 },
	{ CPU_AVX2, CPU_AESNI },
	{ CPU_SHANI, CPU_AESNI },
	{ CPU_AESNI, CPU_SSSE3 },
	{ CPU_ARM_AES | CPU_ARM_SHA2, CPU_ARM_AES | CPU_ARM_SHA2 | CPU_NEON },
};

/* The engines that this CPU runs, widest class first. */
static struct engine_class {
	const char *name;
	unsigned features;
} engines[2 * MAX_VARIANTS];
static size_t engine_count;
static unsigned cpu_features;

static const struct engine_class *engine_named(const char *name)
{
	for (size_t i = 0; i < engine_count; i++)
		if (names_equal(name, engines[i].name))
			return &engines[i];
	return NULL;
}

static void add_engine(const char *name, unsigned features)
{
	size_t place = engine_count;

	if ((features & ~cpu_features) || engine_named(name))
		return;
	for (size_t i = 0; i < ARRAY_LEN(classes); i++)
		if (features & classes[i].feature)
			features |= classes[i].companions;
	for (; place && __builtin_popcount(engines[place - 1].features) < __builtin_popcount(features); place--)
		engines[place] = engines[place - 1];
	engines[place] = (struct engine_class){ name, features };
	engine_count++;
}

static void add_engines(void)
{
	struct variant aes[MAX_VARIANTS];
	size_t count = wsni_variants(aes, wsni_entry_at(0));

	cpu_features = wsni_cpu_features();
	for (size_t i = 0; i < count; i++)
		add_engine(aes[i].engine, aes[i].needs);
	for (const struct algorithm *const *code = wsni_hash_variants; *code; code++)
		add_engine((*code)->info.engine, (*code)->needs);
}

static void survey_cpu(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, add_engines);
}

const char *wsn_engine_at(size_t index)
{
	survey_cpu();
	return index < engine_count ? engines[index].name : NULL;
}

static const void *choose(const struct entry *entry, const char *engine)
{
	struct variant variants[MAX_VARIANTS];
	size_t count = wsni_variants(variants, entry), place = 0;
	unsigned allowed;

	survey_cpu();
	allowed = cpu_features;
	if (engine) {
		const struct engine_class *class = engine_named(engine);

		for (size_t i = 0; i < count; i++)
			if (names_equal(engine, variants[i].engine) && !(variants[i].needs & ~allowed))
				return wsni_handle(entry, i);
		if (!class)
			return NULL;
		allowed &= class->features;
	}
	/* The table engine comes after the portable one, which needs nothing. */
	while (place + 1 < count && (variants[place].needs & ~allowed))
		place++;
	return wsni_handle(entry, place);
}

static bool is_of(const struct entry *entry, unsigned kinds)
{
	return kinds >> entry->code->info.kind & 1;
}

static bool is_named(const struct entry *entry, const char *name)
{
	const char *mode = entry->family == OVER_AES128 ? wsni_modes[entry->mode].name : NULL;

	return names_equal(name, entry->name) || (mode && names_equal(name, mode));
}

static const void *find(unsigned kinds, const char *name, const char *engine)
{
	const struct entry *entry;

	if (!name)
		return NULL;
	for (size_t i = 0; i < ARRAY_LEN(aliases); i++)
		if (names_equal(name, aliases[i].alias))
			name = aliases[i].name;
	for (size_t i = 0; (entry = wsni_entry_at(i)); i++)
		if (is_of(entry, kinds) && is_named(entry, name))
			return choose(entry, engine);
	return NULL;
}

static const void *at(unsigned kinds, size_t index)
{
	const struct entry *entry;

	for (size_t i = 0; (entry = wsni_entry_at(i)); i++)
		if (is_of(entry, kinds) && index-- == 0)
			return choose(entry, NULL);
	return NULL;
}

#define DEFINE_LOOKUP(type, kinds)                                           \
	const struct type *type##_find(const char *name, const char *engine) \
	{                                                                    \
		return find(kinds, name, engine);                            \
	}                                                                    \
	const struct type *type##_at(size_t index)                           \
	{                                                                    \
		return at(kinds, index);                                     \
	}

DEFINE_LOOKUP(wsn_aead, KIND(AEAD))
DEFINE_LOOKUP(wsn_mac, KIND(MAC))
DEFINE_LOOKUP(wsn_hash, KIND(HASH))
DEFINE_LOOKUP(wsn_cipher, CIPHER_KINDS)
