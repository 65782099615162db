/* The key file's lines, each checked alone. */
#include <stdlib.h>
#include <string.h>

#include "common/algorithm.h"
#include "common/keyfile/steps.h"
#include "common/text.h"

#define MAX_RULES 12

struct keyfile_parser {
	struct keyfile *file;
	const struct setting *setting;
	const struct section *section;
	struct place heading;
	unsigned seen, seen_in_network; /* a bit for each rule */
	struct keyfile_key *key;
	struct keyfile_mote *mote;
	bool has_use, has_address;
};

struct rule {
	const char *name;
	bool (*take)(struct keyfile_parser *parser, char *value);
	bool repeats;
};

struct section {
	const char *kind;
	const struct rule *rules;
	void (*begin)(struct keyfile_parser *parser, const char *name);
	bool (*end)(struct keyfile_parser *parser);
};

/* The value is never shown: a key may have been pasted on the wrong line. */
static bool expected(const struct keyfile_parser *parser, const char *what)
{
	return report_error_at(parser->setting->place, "%s takes %s", parser->setting->name, what);
}

static bool take_number(const struct keyfile_parser *parser, const char *value, uint64_t min, uint64_t max,
			uint64_t *number)
{
	return parse_number(value, min, max, number) ||
	       report_error_at(parser->setting->place, "%s takes a whole number from %ju to %ju", parser->setting->name,
			       (uintmax_t)min, (uintmax_t)max);
}

static bool take_byte(const struct keyfile_parser *parser, const char *value, uint8_t max, uint8_t *byte)
{
	uint64_t number = 0;
	bool taken = take_number(parser, value, 0, max, &number);

	*byte = (uint8_t)number;
	return taken;
}

/* [network] */

static bool take_stack(struct keyfile_parser *parser, char *value)
{
	parser->file->network.format = stack_find(value, parser->setting->place);
	return parser->file->network.format;
}

static bool take_min_level(struct keyfile_parser *parser, char *value)
{
	return take_byte(parser, value, 7, &parser->file->network.min_level);
}

static bool take_slot(struct keyfile_parser *parser, char *value)
{
	double ms;

	if (!parse_real(value, &ms) || ms < 0.1 || ms > 10000)
		return expected(parser, "milliseconds from 0.1 to 10000, with a decimal point and no unit");
	parser->file->network.slot_us = (uint32_t)(ms * 1000 + 0.5);
	return true;
}

static bool take_suite(struct keyfile_parser *parser, char *value)
{
	static const char *const suites[] = { "ccm-32", "ccm-64", "ccm-128" };

	for (size_t i = 0; i < COUNT_OF(suites); i++) {
		if (same_word(value, suites[i])) {
			parser->file->network.level_2003 = (uint8_t)(5 + i);
			return true;
		}
	}
	return expected(parser, "ccm-32, ccm-64 or ccm-128");
}

static bool take_auth_counters(struct keyfile_parser *parser, char *value)
{
	bool authenticated;

	if (!parse_yes_no(value, &authenticated))
		return expected(parser, "yes or no");
	parser->file->network.bare_counters_2003 = !authenticated;
	return true;
}

static bool take_max_frame(struct keyfile_parser *parser, char *value)
{
	uint64_t len = 0;
	bool taken = take_number(parser, value, 8, WSN_MAX_FRAME_LEN, &len);

	parser->file->network.max_frame_len = (uint16_t)len;
	return taken;
}

static void begin_network(struct keyfile_parser *parser, const char *name)
{
	(void)name;
	parser->seen = parser->seen_in_network;
}

static bool end_network(struct keyfile_parser *parser)
{
	parser->seen_in_network = parser->seen;
	return true;
}

/* [key NAME] */

static uint8_t *stored(const struct keyfile_parser *parser)
{
	return parser->file->secrets.data + parser->key->stored_at;
}

static bool take_secret(struct keyfile_parser *parser, char *value)
{
	struct wsn_buffer secret = { stored(parser), WSN_MAX_SECRET_LEN, 0 };
	const char *problem = hex_decode(value, &secret);

	parser->key->config.secret.len = secret.len;
	return !problem || report_error_at(parser->setting->place, "the secret has %s", problem);
}

static bool take_byte_order(struct keyfile_parser *parser, char *value)
{
	return parse_byte_order(value, &parser->key->byte_order) ||
	       expected(parser, "as-written, reversed or reversed-words");
}

static bool take_source(struct keyfile_parser *parser, char *value)
{
	struct wsn_buffer source = { stored(parser) + WSN_MAX_SECRET_LEN, KEYFILE_MAX_SOURCE_LEN, 0 };

	if (hex_decode(value, &source) || !is_key_source_len(source.len))
		return expected(parser, "4 or 8 bytes of hex (2 for OpenWSN)");
	parser->key->config.source.len = source.len;
	return true;
}

static bool take_index(struct keyfile_parser *parser, char *value)
{
	parser->key->config.any_index = same_word(value, "any");
	return parser->key->config.any_index || take_byte(parser, value, UINT8_MAX, &parser->key->config.index);
}

static bool take_use(struct keyfile_parser *parser, char *value)
{
	parser->has_use = true;
	parser->key->config.beacons_only = same_word(value, "beacons");
	return parser->key->config.beacons_only || same_word(value, "all") || expected(parser, "all or beacons");
}

static bool take_sequence(struct keyfile_parser *parser, char *value)
{
	uint64_t sequence = 0;
	bool taken = take_number(parser, value, 0, UINT32_MAX, &sequence);

	parser->key->config.sequence = (uint32_t)sequence;
	return taken;
}

static bool take_owner(struct keyfile_parser *parser, char *value)
{
	parser->key->mote = must_have(strdup(value));
	return true;
}

static bool take_alg(struct keyfile_parser *parser, char *value)
{
	const struct wsn_aead *alg = wsn_aead_find(value, NULL);

	parser->key->config.alg = alg ? wsn_aead_describe(alg)->name : NULL;
	return alg || expected(parser, "the name of an AEAD from `wsncrypto list`");
}

static bool take_tag_len(struct keyfile_parser *parser, char *value)
{
	uint64_t len = 0;
	bool taken = take_number(parser, value, 4, WSN_MAX_TAG_LEN, &len);

	parser->key->config.tag_len = (size_t)len;
	return taken;
}

static bool take_allow_weak(struct keyfile_parser *parser, char *value)
{
	return parse_yes_no(value, &parser->key->config.allow_weak) || expected(parser, "yes or no");
}

static void begin_key(struct keyfile_parser *parser, const char *name)
{
	parser->key = keyfile_new_key(parser->file, name);
	parser->key->place = parser->heading;
	parser->has_use = false;
}

static bool end_key(struct keyfile_parser *parser)
{
	struct wsn_key_config *key = &parser->key->config;

	if (!key->secret.len)
		return report_error_at(&parser->heading, "this key has no `secret = HEX` line");
	apply_byte_order(stored(parser), key->secret.len, parser->key->byte_order);

	const struct wsn_known_key *known = wsn_known_key_find(key->secret);

	if (!parser->has_use)
		key->beacons_only = known && known->beacons_only;
	return true;
}

/* [mote NAME] */

static bool take_address(struct keyfile_parser *parser, char *value)
{
	uint16_t number;

	parser->has_address = true;
	parser->mote->has_long_address = parse_eui64(value, &parser->mote->config.address);
	if (parser->mote->has_long_address)
		return true;
	if (!parse_short(value, &number))
		return expected(parser, "8 bytes of hex, as in 00:12:4b:00:01:02:03:04, or a TinySec or native mote's "
					"number, as in 0x0007");
	parser->mote->config.address = number;
	return true;
}

static bool take_shorts(struct keyfile_parser *parser, char *value)
{
	struct wsn_mote_config *mote = &parser->mote->config;
	uint16_t address;

	while (*value) {
		if (!next_short(&value, &address))
			return expected(parser, "16-bit addresses in hex, as in 0x7c01, 0xcc00");
		if (mote->short_count == KEYFILE_MAX_SHORTS)
			return expected(parser, "at most 256 addresses");

		uint16_t *shorts = with_room_for_one_more((void *)mote->shorts, mote->short_count, sizeof(address));

		shorts[mote->short_count++] = address;
		mote->shorts = shorts;
	}
	return true;
}

static bool take_pan(struct keyfile_parser *parser, char *value)
{
	parser->mote->config.has_pan = true;
	return parse_short(value, &parser->mote->config.pan) || expected(parser, "16 bits in hex, as in 0xface");
}

static bool take_readmit(struct keyfile_parser *parser, char *value)
{
	return parse_yes_no(value, &parser->mote->config.readmit_unasked) || expected(parser, "yes or no");
}

static void begin_mote(struct keyfile_parser *parser, const char *name)
{
	parser->mote = keyfile_new_mote(parser->file, name);
	parser->mote->place = parser->heading;
	parser->has_address = false;
}

static bool end_mote(struct keyfile_parser *parser)
{
	struct wsn_mote_config *mote = &parser->mote->config;

	if (!parser->has_address && mote->short_count)
		mote->address = mote->shorts[0];
	return parser->has_address || mote->short_count ||
	       report_error_at(&parser->heading, "this mote has no `address = EUI64` line");
}

static const struct rule network_rules[MAX_RULES] = {
	{ "stack", take_stack, false },
	{ "min-level", take_min_level, false },
	{ "slot-ms", take_slot, false },
	{ "suite-2003", take_suite, false },
	{ "auth-counters-2003", take_auth_counters, false },
	{ "max-frame", take_max_frame, false },
};

static const struct rule key_rules[MAX_RULES] = {
	{ "secret", take_secret, false },   { "byte-order", take_byte_order, false },
	{ "index", take_index, false },	    { "source", take_source, false },
	{ "use", take_use, false },	    { "sequence", take_sequence, false },
	{ "mote", take_owner, false },	    { "alg", take_alg, false },
	{ "tag-len", take_tag_len, false }, { "allow-weak", take_allow_weak, false },
};

static const struct rule mote_rules[MAX_RULES] = {
	{ "address", take_address, false },
	{ "short", take_shorts, true },
	{ "pan", take_pan, false },
	{ "readmit-unasked", take_readmit, false },
};

static const struct section sections[] = {
	{ "network", network_rules, begin_network, end_network },
	{ "key", key_rules, begin_key, end_key },
	{ "mote", mote_rules, begin_mote, end_mote },
};

static bool take_heading(struct keyfile_parser *parser, char *kind)
{
	static const char *const kinds[] = { "network", "key", "mote", NULL };
	const struct place *place = parser->setting->place;
	char *name = kind + strcspn(kind, " \t");

	if (!keyfile_parser_end(parser))
		return false;
	if (*name)
		*name++ = '\0';
	name = unquoted(trim(name));
	parser->section = NULL;
	for (size_t i = 0; i < COUNT_OF(sections); i++)
		if (same_word(kind, sections[i].kind))
			parser->section = &sections[i];
	if (!parser->section)
		return report_unknown_word(place, "section", kind, kinds);
	if (!*name && parser->section->rules != network_rules)
		return report_error_at(place, "the %s needs a name, as in [%s roof]", kind, kind);
	if (keyfile_name_problem(name))
		return report_error_at(place, "the name %s", keyfile_name_problem(name));
	if (parser->file->key_count == KEYFILE_MAX_SECTIONS || parser->file->mote_count == KEYFILE_MAX_SECTIONS)
		return report_error_at(place, "a key file holds at most %d keys and as many motes",
				       KEYFILE_MAX_SECTIONS);
	parser->heading = *place;
	parser->seen = 0;
	parser->section->begin(parser, name);
	return true;
}

static const struct rule *find_rule(const struct section *section, const char *name)
{
	for (const struct rule *rule = section->rules; rule->name; rule++)
		if (same_word(rule->name, name))
			return rule;
	return NULL;
}

static bool refuse_setting(const struct keyfile_parser *parser, const struct setting *setting)
{
	const char *names[MAX_RULES] = { 0 };

	for (size_t i = 0; i < COUNT_OF(sections); i++)
		if (find_rule(&sections[i], setting->name))
			return report_error_at(setting->place, "%s belongs under a [%s%s] heading", setting->name,
					       sections[i].kind, i ? " NAME" : "");
	if (!parser->section)
		return report_error_at(setting->place, "expected [network], [key NAME] or [mote NAME] first");
	for (size_t i = 0; i < MAX_RULES; i++)
		names[i] = parser->section->rules[i].name;
	return report_unknown_word(setting->place, "setting", setting->name, names);
}

bool keyfile_parser_take(void *user, const struct setting *setting)
{
	struct keyfile_parser *parser = user;

	parser->setting = setting;
	if (setting->section)
		return take_heading(parser, setting->section);

	const struct rule *rule = parser->section ? find_rule(parser->section, setting->name) : NULL;

	if (!rule)
		return refuse_setting(parser, setting);

	unsigned bit = 1U << (rule - parser->section->rules);

	if (parser->seen & bit && !rule->repeats)
		return report_error_at(setting->place, "%s is given twice in this section", rule->name);
	parser->seen |= bit;
	return rule->take(parser, setting->value);
}

struct keyfile_parser *keyfile_parser_new(struct keyfile *file)
{
	struct keyfile_parser *parser = must_have(calloc(1, sizeof(*parser)));

	parser->file = file;
	return parser;
}

bool keyfile_parser_end(struct keyfile_parser *parser)
{
	return !parser->section || parser->section->end(parser);
}
