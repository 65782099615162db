#include "wsncrypto/explain/advice.h"

#include <stdarg.h>

#include "common/output.h"
#include "common/record.h"

#define NATIVE_INDEX_MASK 7

PRINTF_LIKE(2) static void cause(struct advice *advice, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	fputs("  Cause: ", advice->causes);
	vfprintf(advice->causes, format, args);
	fputs("\n", advice->causes);
	va_end(args);
}

/* With one key in hex, the settings that have an option are given as that. */
static const char *unless_one_key(const struct advice *advice, const char *kind)
{
	return keyfile_has_sections(&advice->heard->network.source) ? kind : NULL;
}

static bool advise_stack(struct advice *advice, const struct reading *reading)
{
	const struct wsn_network *given = &advice->heard->keys->network, *found = &reading->network;
	const char *name = wsn_format_describe(found->format)->name;
	bool other_suite =
		found->level_2003 != given->level_2003 || found->bare_counters_2003 != given->bare_counters_2003;

	if (found->format != given->format) {
		cause(advice, "wrong stack: it opens as %s, not as %s.", name,
		      wsn_format_describe(given->format)->name);
		advice_edit(advice, advice->heard->network.source.stack ? NULL : unless_one_key(advice, "network"),
			    NULL, "stack", "%s", name);
	}
	if (other_suite) {
		cause(advice, "it is a 2003 frame, which does not name its suite.");
		advice_edit(advice, "network", NULL, "suite-2003", "ccm-%zu", 8 * reading->header.mic_len);
		advice_edit(advice, "network", NULL, "auth-counters-2003", found->bare_counters_2003 ? "no" : "yes");
	}
	return found->format != given->format || other_suite;
}

static bool names_keys_by_index(const struct reading *reading)
{
	return !stack_is_thread(reading->network.format) &&
	       wsn_format_describe(reading->network.format)->family != WSN_FAMILY_TINYSEC;
}

/* These are public, so their bytes can be shown. */
static void advise_known_key(struct advice *advice, const struct reading *reading)
{
	const struct wsn_known_key *known = reading->known;
	char name[64], hex[2 * sizeof(known->secret) + 1];

	snprintf(name, sizeof(name), "%s-default-%02x", known->stack, known->secret[0]);
	*put_hex(hex, (struct wsn_bytes){ known->secret, sizeof(known->secret) }) = '\0';
	cause(advice, "the motes use %s, which is not among your keys.%s", known->name,
	      known->beacons_only && reading->header.type == WSN_FRAME_BEACON
		      ? ""
		      : " Anyone can read and forge these frames.");
	advice_edit(advice, "key", name, "secret", "%s", hex);
	if (names_keys_by_index(reading))
		advice_edit(advice, "key", name, "index", "%u", index_on_air(&reading->header));
	if (known->beacons_only && reading->header.type != WSN_FRAME_BEACON)
		advice_edit(advice, "key", name, "use", "all");
	if (reading->config.sequence)
		advice_edit(advice, "key", name, "sequence", "%ju", (uintmax_t)reading->config.sequence);
}

static bool advise_byte_order(struct advice *advice, const struct reading *reading)
{
	const struct keyfile_key *key = reading->key;

	if (reading->order == key->byte_order)
		return false;
	cause(advice, "the bytes of key \"%s\" are reversed%s.", key->config.name,
	      (reading->order ? reading->order : key->byte_order) == ORDER_REVERSED ? "" : " in each 32-bit word");
	advice_edit(advice, unless_one_key(advice, "key"), key->config.name, "byte-order", "%s",
		    byte_order_names[reading->order]);
	return true;
}

static bool advise_derivation(struct advice *advice, const struct reading *reading)
{
	const struct wsn_key_config *given = &reading->key->config, *found = &reading->config;
	bool other_alg = found->alg != given->alg || found->tag_len != given->tag_len;
	/* The gateway follows a sequence that moves one step at a time. */
	bool other_sequence = found->sequence - given->sequence + 1 > 2;

	if (other_alg) {
		cause(advice, "it is sealed with %s and a tag of %zu bytes.", found->alg, found->tag_len);
		advice_edit(advice, unless_one_key(advice, "key"), given->name, "alg", "%s", found->alg);
		advice_edit(advice, unless_one_key(advice, "key"), given->name, "tag-len", "%zu", found->tag_len);
		if (!given->allow_weak &&
		    wsn_aead_describe(wsn_aead_find(found->alg, NULL))->grade != WSN_GRADE_RECOMMENDED)
			advice_edit(advice, "key", given->name, "allow-weak", "yes");
	}
	if (other_sequence) {
		cause(advice, "the network is at key sequence %ju.", (uintmax_t)found->sequence);
		advice_edit(advice, "key", given->name, "sequence", "%ju", (uintmax_t)found->sequence);
	}
	return other_alg || other_sequence;
}

static bool key_opened_others(const struct advice *advice, const struct keyfile_key *key)
{
	struct wsn_key_status status = WSN_INIT(wsn_key_status);

	return wsn_gateway_key_at(advice->heard->gateway, (size_t)(key - advice->heard->keys->keys), &status) &&
	       status.accepted;
}

static bool advise_key_id(struct advice *advice, const struct reading *reading)
{
	const struct wsn_key_config *key = &reading->key->config;
	const struct wsn_frame_header *header = &reading->header;
	bool native = wsn_format_describe(reading->network.format)->family == WSN_FAMILY_NATIVE;
	bool other_index = names_keys_by_index(reading) && !key->any_index &&
			   (native ? key->index & NATIVE_INDEX_MASK : key->index) != index_on_air(header);
	bool other_source = key->source.len && (key->source.len != header->key_source_len ||
						memcmp(key->source.data, header->key_source, key->source.len) != 0);
	bool other_use = key->beacons_only && header->type != WSN_FRAME_BEACON;
	char hex[2 * sizeof(header->key_source) + 1];

	if (other_index) {
		cause(advice, "key \"%s\" opens it, but has index %u where the frame says %u.", key->name, key->index,
		      index_on_air(&reading->header));
		advice_edit(advice, "key", key->name, "index", "%u", index_on_air(&reading->header));
		if (key_opened_others(advice, reading->key))
			advice_edit(advice, "key", key->name, "index", "any");
	}
	if (other_source && !header->key_source_len) {
		cause(advice, "key \"%s\" opens it, but the frame has no key source: remove the `source` line.",
		      key->name);
	} else if (other_source) {
		*put_hex(hex, (struct wsn_bytes){ header->key_source, header->key_source_len }) = '\0';
		cause(advice, "key \"%s\" opens it, but has another key source.", key->name);
		advice_edit(advice, "key", key->name, "source", "%s", hex);
	}
	if (other_use) {
		cause(advice, "key \"%s\" opens it, but is only for beacons.", key->name);
		advice_edit(advice, "key", key->name, "use", "all");
	}
	return other_index || other_source || other_use;
}

static bool advise_owner(struct advice *advice, const struct reading *reading)
{
	const struct wsn_key_config *key = &reading->key->config;
	const struct keyfile *keys = advice->heard->keys;
	uint64_t sender =
		reading->security.has_sender ? reading->security.sender : network_mote(keys, &reading->header.src);

	if (!key->has_mote || key->mote == sender || key->mote == network_mote(keys, &reading->header.dst))
		return false;
	cause(advice, "key \"%s\" opens it, but is only for another mote: remove or correct its `mote` line.",
	      key->name);
	return true;
}

static bool advise_key(struct advice *advice, const struct reading *reading)
{
	if (reading->known) {
		advise_known_key(advice, reading);
		return true;
	}

	bool advised = advise_byte_order(advice, reading);

	advised |= advise_derivation(advice, reading);
	advised |= advise_key_id(advice, reading);
	return advise_owner(advice, reading) || advised;
}

static bool advise_address(struct advice *advice, const struct sample *sample, const struct reading *reading)
{
	const struct keyfile *keys = advice->heard->keys;
	const struct wsn_address sender = { .value = reading->security.sender, .len = 8 };
	const struct wsn_address *source = reading->header.src.len ? &reading->header.src : &sample->source;
	char long_text[ADDRESS_TEXT_CAP], short_text[ADDRESS_TEXT_CAP];

	if (!reading->security.has_sender || source->len == 8 ||
	    (sample->verdict.has_sender && sample->verdict.sender == sender.value))
		return false;
	put_address(long_text, &sender);
	if (!source->len) {
		cause(advice, "it has no source address, and opens as %s.", long_text);
		advice_edit(advice, NULL, NULL, "src", "%s", long_text);
		return true;
	}

	const struct keyfile_mote *holder = keyfile_mote_with(keys, source), *owner = keyfile_mote_with(keys, &sender);
	const char *name = owner ? owner->config.name : holder ? holder->config.name : long_text;

	if (holder && holder == owner)
		return false;
	put_address(short_text, source);
	if (holder)
		cause(advice, "the short address %s belongs to %s, and not to the address of mote \"%s\".%s",
		      short_text, long_text, holder->config.name, owner ? " Remove it from that mote." : "");
	else
		cause(advice,
		      "unknown short address: the nonce needs the long address behind it, which is in the capture.");
	if (!owner)
		advice_edit(advice, "mote", name, "address", "%s", long_text);
	for (size_t i = 0; owner && i < owner->config.short_count; i++)
		advice_edit(advice, "mote", name, "short", "0x%04x", owner->config.shorts[i]);
	if (owner || !holder)
		advice_edit(advice, "mote", name, "short", "%s", short_text);
	if (owner && owner->config.has_pan && owner->config.pan != source->pan)
		advice_edit(advice, "mote", name, "pan", "0x%04x", source->pan);
	return true;
}

static bool advise_asn(struct advice *advice, const struct sample *sample, const struct reading *reading)
{
	uint32_t given_us = slot_us_of(&reading->network);
	uint64_t asn = reading->security.asn;

	if (!reading->header.uses_asn)
		return false;
	if (sample->rx.has_asn && sample->rx.asn != asn && !reading->header.has_asn) {
		cause(advice, "the ASN given with it is %jd slots off.", (intmax_t)(sample->rx.asn - asn));
		if (advice->heard->has_asn)
			advice_edit(advice, NULL, NULL, "asn", "%ju", (uintmax_t)asn);
	} else if (reading->slot_us &&
		   (reading->slot_us > given_us + given_us / 500 || reading->slot_us < given_us - given_us / 500)) {
		cause(advice, "slots last %g ms, not %g.", reading->slot_us / 1000.0, given_us / 1000.0);
		advice_edit(advice, "network", NULL, "slot-ms", "%g", reading->slot_us / 1000.0);
	} else if (reading->slot_us && sample->beacon.n > sample->n) {
		cause(advice, "missing ASN: it comes before the first beacon, frame %ju. Start captures earlier.",
		      (uintmax_t)sample->beacon.n);
	} else {
		return false;
	}
	return true;
}

static bool advise_fcs(struct advice *advice, const struct sample *sample, const struct reading *reading)
{
	size_t len = sample->rx.wire.len - reading->wire.len;
	struct wsn_totals totals = WSN_INIT(wsn_totals);

	wsn_gateway_totals(advice->heard->gateway, &totals);
	if (len != sample->rx.fcs_len) {
		cause(advice, "it ends with an FCS of %zu bytes.", len);
		advice_edit(advice, NULL, NULL, "fcs", "%zu", 8 * len);
	} else if (sample->verdict.code != WSN_VERDICT_BAD_FCS) {
		return false;
	} else if (len == 2 && !sample->rx.bad_fcs && !totals.verdicts[WSN_VERDICT_OK] &&
		   !totals.verdicts[WSN_VERDICT_CLEAR]) {
		cause(advice, "its MIC verifies and no frame's FCS does: the sniffer may put RSSI and status there.");
		advice_edit(advice, NULL, NULL, "fcs", "cc24xx");
	} else {
		cause(advice, "its MIC verifies, so only its FCS was damaged.");
	}
	return true;
}

static void advise_level(struct advice *advice, const struct wsn_frame_header *header)
{
	if (header->level == LEVEL_NO_MIC && !advice->heard->keys->network.allow_no_mic) {
		cause(advice,
		      "level 4 has no MIC, so anyone could have made it. `--allow no-mic` decrypts it all the same.");
		return;
	}
	cause(advice, "its level is %u, and the key file's min-level of %u asks for more, in encryption or MIC length.",
	      header->level, advice->heard->keys->network.min_level);
	advice_edit(advice, "network", NULL, "min-level", "%u", header->level);
}

static void advise_bad_mic(struct advice *advice, const struct sample *sample)
{
	if (advice->survey->index_opened[index_on_air(&sample->header)])
		cause(advice, "other frames open, so this one was damaged or forged, or its sender has another key.");
	else
		cause(advice,
		      "wrong key: no frame opens with it, in any stack or byte order, and no known default key fits.");
}

static void advise_by_verdict(struct advice *advice, const struct sample *sample)
{
	static const char *const causes[WSN_VERDICT_COUNT] = {
		[WSN_VERDICT_DUPLICATE] = "it is its sender's last frame again: a routine retry, after a lost ACK.",
		[WSN_VERDICT_COUNTER_RESET] =
			"the mote rebooted, and its counter started again. Under the same key that reuses nonces.",
		[WSN_VERDICT_ASN_RESET] =
			"the network restarted, and its ASN started again. Under the same key that reuses nonces.",
		[WSN_VERDICT_PUBLIC_KEY] =
			"it is sealed with Thread's fixed key, which everyone has, so it proves nothing.",
		[WSN_VERDICT_NO_MIC] = "level 4 has no MIC: this is decrypted, but nothing says that the key is right.",
		[WSN_VERDICT_BAD_FCS] = "it was damaged on the air.",
		[WSN_VERDICT_MALFORMED] =
			"it is cut short or damaged, or is no frame of this stack; no other stack opens it.",
		[WSN_VERDICT_UNSUPPORTED] = "this stack has no such frame, and no other stack opens it.",
		[WSN_VERDICT_UNKNOWN_ADDRESS] =
			("unknown address: the nonce needs the sender's long address, and none in the capture opens it "
			 "with these keys. Add a [mote NAME] with its `address` and `short`."),
		[WSN_VERDICT_NO_ASN] = ("missing ASN: the nonce needs the slot number. Capture a beacon too, use a "
					"sniffer that records ASNs, or give --asn with --hex."),
	};
	const struct wsn_verdict *verdict = &sample->verdict;
	const struct wsn_frame_header *header = &sample->header;

	if (verdict->code == WSN_VERDICT_REPLAY)
		cause(advice, "a replay: it is authentic, but its sender had already reached %s %ju.",
		      header->uses_asn ? "ASN" : "counter", (uintmax_t)verdict->highest);
	else if (verdict->code == WSN_VERDICT_LEVEL_TOO_LOW)
		advise_level(advice, header);
	else if (verdict->code == WSN_VERDICT_BAD_MIC)
		advise_bad_mic(advice, sample);
	else if (verdict->code == WSN_VERDICT_NO_KEY)
		cause(advice,
		      "missing key: it needs one with `index = %u`, and none of yours or the known default keys opens "
		      "it.",
		      index_on_air(header));
	else if (causes[verdict->code])
		cause(advice, "%s", causes[verdict->code]);
}

void advise(struct advice *advice, const struct sample *sample, const struct reading *reading)
{
	if (!reading) {
		advise_by_verdict(advice, sample);
		return;
	}

	bool advised = advise_fcs(advice, sample, reading);

	advised |= advise_stack(advice, reading);
	advised |= advise_key(advice, reading);
	advised |= advise_address(advice, sample, reading);
	advised |= advise_asn(advice, sample, reading);
	if (!advised && reading->header.uses_asn)
		cause(advice, "its ASN was not where the timestamps put it: the capture's clock drifts or steps, or an "
			      "earlier frame did not open.");
	else if (!advised)
		cause(advice, "it opens alone, so it depends on an earlier frame that did not.");
}
