#include "wsncrypto/frame_header.h"

#include <string.h>

#include "common/text.h"

#define VERSION_2015 2

const struct option_row *header_rows(struct header_options *o)
{
	const struct option_row rows[COUNT_OF(o->rows)] = {
		{ "src", "ADDRESS", "The source: a mote's name, a long or short address, or none", .text = &o->src },
		{ "dst", "ADDRESS", "The destination, likewise (default: broadcast)", .text = &o->dst },
		{ "counter", "N", "The first frame's counter", .number = &o->counter, .max = UINT32_MAX },
		{ "asn", "NUMBER", "For TSCH: the first frame's slot", .number = &o->asn, .max = WSN_MAX_ASN },
		{ "type", "TYPE", "data (the default), beacon, ack, command, or native's downlink", .text = &o->type },
		{ "level", "N", "The security level, 0-7 (default: the stack's)", .number = &o->level, .max = 7 },
		{ "key", "NAME", "The key (default: the mote's own, else the file's last)", .text = &o->key },
		{ "sender", "EUI64", "The nonce's address, if neither --src nor the key file gives it",
		  .text = &o->sender },
		{ "pan", "PAN", "The destination's PAN id, or none (default: the mote's or stack's)", .text = &o->pan },
		{ "src-pan", "PAN", "The source's PAN id, if it is sent too", .text = &o->src_pan },
		{ "sequence", "N", "The first sequence number, or none (default: the counter's low byte)",
		  .text = &o->sequence },
		{ "frame-version", "N", "0 (2003), 1 (2006) or 2 (2015)", .number = &o->version, .max = VERSION_2015 },
		{ "key-id-mode", "N", "0-3 (default: what the key's index and source need)", .number = &o->key_id_mode,
		  .max = 3 },
		{ "key-index", "N", "Instead of the key's index", .number = &o->key_index, .max = UINT8_MAX },
		{ "key-source", "HEX", "Instead of the key's source", .hex = &o->key_source },
		{ "ies", "HEX", "Header IEs, with their terminator", .hex = &o->ies, .given = &o->has_ies },
		{ "ack-request", NULL, "Ask for an acknowledgement", .flag = &o->ack_request },
		{ "pending", NULL, "Set the frame-pending bit", .flag = &o->pending },
		{ "am-type", "N", "TinySec's message type", .number = &o->am_type, .max = UINT8_MAX },
		{ "pad", "HEX", "TinySec's filler for a short payload (default: random)", .hex = &o->pad,
		  .given = &o->has_pad },
	};

	o->counter = o->asn = o->level = o->version = o->key_id_mode = o->key_index = NOT_GIVEN;
	o->ies = (struct wsn_buffer){ o->ies_bytes, sizeof(o->ies_bytes), 0 };
	o->key_source = (struct wsn_buffer){ o->key_source_bytes, sizeof(o->key_source_bytes), 0 };
	o->pad = (struct wsn_buffer){ o->pad_bytes, sizeof(o->pad_bytes), 0 };
	return memcpy(o->rows, rows, sizeof(rows));
}

static bool is_none(const char *text)
{
	return text && same_word(text, "none");
}

static bool start_header(const struct header_options *options, const struct keyfile *keys,
			 struct wsn_frame_header *header)
{
	const char *name = options->type ? options->type : "data";
	unsigned type = 0;

	while (wsn_frame_type_name(type) && !same_word(name, wsn_frame_type_name(type)))
		type++;
	if (!wsn_frame_type_name(type))
		return report_error("--type takes data, beacon, ack, command or downlink");
	*header = (struct wsn_frame_header)WSN_INIT(wsn_frame_header);
	return wsn_frame_header_init(header, &keys->network, (enum wsn_frame_type)type) == WSN_OK ||
	       report_error("%s has no %s frames", stack_of(keys)->name, name);
}

static bool set_address(const struct keyfile *keys, const char *option, const char *text, struct wsn_address *address)
{
	struct wsn_address found = { 0 };

	if (text && !is_none(text) && !network_address(keys, option, text, &found))
		return false;
	address->value = found.value;
	address->len = found.len;
	return true;
}

static bool set_pan(const char *option, const char *text, struct wsn_address *address)
{
	if (text)
		address->has_pan = !is_none(text);
	return !text || is_none(text) || parse_short(text, &address->pan) ||
	       report_error("--%s takes 16 bits in hex, as in 0xabcd, or none", option);
}

/* The sender's, else the receiver's, else the stack's, which dst holds. */
static uint16_t usual_pan(const struct keyfile *keys, const struct keyfile_mote *mote, struct wsn_address dst)
{
	if (dst.len && !(mote && mote->config.has_pan)) {
		dst.has_pan = keyfile_mote_with(keys, &dst); /* if none has it in the stack's PAN, any PAN will do */
		mote = keyfile_mote_with(keys, &dst);
	}
	return mote && mote->config.has_pan ? mote->config.pan : dst.pan;
}

static bool set_addresses(const struct header_options *options, struct sealer *sealer, struct wsn_frame_header *header)
{
	const struct keyfile *keys = sealer->keys;
	bool native = stack_of(keys)->family == WSN_FAMILY_NATIVE;
	struct wsn_address sender = { 0 };

	if (!set_address(keys, "src", options->src, &header->src) ||
	    !set_address(keys, "dst", options->dst || native ? options->dst : "0xffff", &header->dst) ||
	    !set_address(keys, "sender", options->sender, &sender) || !set_pan("pan", options->pan, &header->dst))
		return false;
	header->src.pan = header->dst.pan;
	if (!set_pan("src-pan", options->src_pan, &header->src))
		return false;
	if (options->sender && sender.len != 8)
		return report_error("--sender takes a long address");

	struct wsn_address source = header->src;

	source.has_pan = !native && (options->pan || options->src_pan);

	const struct keyfile_mote *mote = source.len ? keyfile_mote_with(keys, &source) : NULL;

	if (!source.has_pan)
		header->src.pan = header->dst.pan = usual_pan(keys, mote, header->dst);
	if (!header->dst.len && header->src.len && !options->pan && !options->src_pan) {
		header->src.has_pan = header->dst.has_pan;
		header->dst.has_pan = false;
	}
	if (!sender.len || native)
		sender = mote ? keyfile_mote_address(mote) : source;
	sealer->security.has_sender =
		sender.len == 8 || (sender.len && stack_of(keys)->family != WSN_FAMILY_IEEE802154);
	sealer->security.sender = sender.value;
	sealer->receiver = network_mote(keys, &header->dst);
	return true;
}

static void set_byte(uint8_t *field, uint64_t option)
{
	if (option != NOT_GIVEN)
		*field = (uint8_t)option;
}

static bool set_level(const struct header_options *options, const struct keyfile *keys, struct wsn_frame_header *header)
{
	set_byte(&header->version, options->version);
	if (options->version == 0) {
		header->level = keys->network.level_2003;
		if (!header->level && options->level)
			return report_error("2003 frames need `suite-2003 = ccm-64` or the like in the key file");
	}
	if (options->level == NOT_GIVEN)
		return true;
	if (stack_of(keys)->family == WSN_FAMILY_NATIVE)
		return report_error("native frames have no --level; their key has an alg and a tag-len");
	header->level = (uint8_t)options->level;
	header->secured = header->level;
	return header->level != LEVEL_NO_MIC || keys->network.allow_no_mic ||
	       report_error("level 4 has no MIC, so anyone can forge it; it needs --allow no-mic");
}

/* Neither has a default, since a default would be used twice. */
static bool set_counter(const struct header_options *options, struct sealer *sealer, struct wsn_frame_header *header)
{
	const struct wsn_format_info *stack = stack_of(sealer->keys);
	bool has_counter = options->counter != NOT_GIVEN, has_asn = options->asn != NOT_GIVEN;
	bool has_nonce = header->secured && (stack->family != WSN_FAMILY_TINYSEC || header->level & LEVEL_ENCRYPTED);

	if (has_asn && stack->family != WSN_FAMILY_IEEE802154)
		return report_error("--asn is for TSCH, and %s takes --counter", stack->name);
	if (has_asn && !header->uses_asn) {
		header->uses_asn = true;
		header->has_counter = false;
		header->version = options->version == NOT_GIVEN ? VERSION_2015 : header->version;
	}
	if (has_nonce && !(header->uses_asn ? has_asn : has_counter))
		return report_error("%s needs %s, and one that this sender has never used with this key", stack->name,
				    header->uses_asn ? "--asn" : "--counter");
	header->has_counter |= has_counter;
	header->counter = has_counter ? (uint32_t)options->counter : 0;
	sealer->security.asn = has_asn ? options->asn : 0;
	return true;
}

static bool set_details(const struct header_options *options, struct wsn_frame_header *header)
{
	uint64_t sequence = (header->uses_asn ? options->asn : header->counter) & UINT8_MAX;

	if (is_none(options->sequence))
		header->has_sequence = false;
	else if (options->sequence && !parse_number(options->sequence, 0, UINT8_MAX, &sequence))
		return report_error("--sequence takes a whole number from 0 to 255, or none");
	header->sequence = (uint8_t)sequence;
	if (options->has_ies) {
		header->ies = (struct wsn_bytes){ options->ies.data, options->ies.len };
		header->has_ies = true;
	}
	if ((options->has_ies || is_none(options->sequence)) && options->version == NOT_GIVEN)
		header->version = VERSION_2015;
	if (options->key_source.len && !is_key_source_len(options->key_source.len))
		return report_error("--key-source takes 4 or 8 bytes of hex (2 for OpenWSN)");
	header->ack_request = options->ack_request;
	header->pending = options->pending;
	header->am_type = (uint8_t)options->am_type;
	memcpy(header->pad, options->pad_bytes, sizeof(header->pad));
	return true;
}

static void set_key_id(const struct header_options *options, struct wsn_frame_header *header)
{
	set_byte(&header->key_index, options->key_index);
	if (options->key_source.len) {
		memcpy(header->key_source, options->key_source_bytes, sizeof(header->key_source));
		header->key_id_mode = options->key_source.len == sizeof(header->key_source) ? 3 : 2;
	} else if (options->key_index != NOT_GIVEN && header->key_id_mode <= 1) {
		header->key_id_mode = header->key_index != 0;
	}
	set_byte(&header->key_id_mode, options->version == 0 ? 0 : options->key_id_mode);
}

static bool names_its_mote(const struct sealer *sealer, const struct wsn_frame_header *header)
{
	const struct wsn_format_info *stack = stack_of(sealer->keys);
	uint8_t bytes[WSN_MAX_FRAME_NONCE_LEN];
	struct wsn_buffer nonce = { bytes, sizeof(bytes), 0 };

	if (header->type == WSN_FRAME_DOWNLINK)
		return header->dst.len || report_error("a downlink needs --dst, the mote that it is for");
	if (stack->family != WSN_FAMILY_IEEE802154)
		return header->src.len || header->level == 1 || report_error("%s needs --src", stack->name);
	return !header->secured ||
	       wsn_frame_nonce(&sealer->keys->network, &sealer->security, header, &nonce) == WSN_OK ||
	       report_error(
		       "the nonce needs the sender's long address: give it to --src or --sender, or list the mote");
}

bool header_build(const struct header_options *options, struct sealer *sealer, struct wsn_frame_header *header)
{
	sealer->underived = stack_is_thread(sealer->keys->network.format) && options->key_id_mode != NOT_GIVEN &&
			    options->key_id_mode != 1;
	if (!start_header(options, sealer->keys, header) || !set_addresses(options, sealer, header) ||
	    !set_level(options, sealer->keys, header) || !set_counter(options, sealer, header) ||
	    !set_details(options, header) || !sealer_use_key(sealer, header))
		return false;
	set_key_id(options, header);
	return names_its_mote(sealer, header);
}
