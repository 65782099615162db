#include "wsncrypto/explain/dissect.h"

#include <stdio.h>

#include "common/output.h"
#include "wsncrypto/table.h"

#define LABEL "  %-18s "

static void print_bytes(const char *label, struct wsn_bytes bytes, bool more)
{
	char hex[2 * (WSN_MAX_FRAME_LEN + 4) + 1];

	*put_hex(hex, bytes) = '\0';
	printf(LABEL "%-*s", label, more ? 18 : 0, hex);
}

static void print_address(const struct keyfile *keys, const struct wsn_address *address)
{
	const struct keyfile_mote *mote = keyfile_mote_with(keys, address);
	char text[ADDRESS_TEXT_CAP];

	put_address(text, address);
	printf("%s", text);
	if (mote || (address->len == 2 && address->value == WSN_BROADCAST))
		printf(" (%s)", mote ? mote->config.name : "broadcast");
}

static void print_control(const struct wsn_frame_header *header, enum wsn_family family)
{
	static const char *const years[] = { "2003", "2006", "2015" };

	printf("%s", wsn_frame_type_name(header->type));
	if (family == WSN_FAMILY_NATIVE)
		printf(", key index %u", header->key_index);
	else
		printf(", %s, %s%s%s", years[header->version], header->secured ? "secured" : "not secured",
		       header->ack_request ? ", asks for an ACK" : "", header->pending ? ", more pending" : "");
}

enum meaning { CONTROL, SECURITY, DESTINATION, SOURCE, DESTINATION_PAN, SOURCE_PAN, COUNTER, NUMBER, NO_MEANING };

static enum meaning meaning_of(const char *field)
{
	static const char *const names[] = { "control",		"security control", "destination", "source",
					     "destination PAN", "source PAN",	    "counter",	   "sequence",
					     "key index",	"key sequence",	    "message type" };

	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (strcmp(field, names[i]) == 0)
			return i < NUMBER ? (enum meaning)i : NUMBER;
	return NO_MEANING;
}

static void print_field(const struct keyfile *keys, enum wsn_family family, const struct wsn_frame_header *header,
			const char *name, struct wsn_bytes bytes)
{
	enum meaning meaning = meaning_of(name);

	print_bytes(name, bytes, meaning != NO_MEANING);
	if (meaning == CONTROL)
		print_control(header, family);
	else if (meaning == SECURITY)
		printf("level %u (%sencrypted, %zu-byte MIC), key id mode %u%s", header->level,
		       header->level & LEVEL_ENCRYPTED ? "" : "not ",
		       header->level == LEVEL_NO_MIC ? 0 : header->mic_len, header->key_id_mode,
		       header->uses_asn ? ", ASN in the nonce" : "");
	else if (meaning == DESTINATION || meaning == SOURCE)
		print_address(keys, meaning == SOURCE ? &header->src : &header->dst);
	else if (meaning == DESTINATION_PAN || meaning == SOURCE_PAN)
		printf("0x%04x", meaning == SOURCE_PAN ? header->src.pan : header->dst.pan);
	else if (meaning == COUNTER)
		printf("%ju%s", (uintmax_t)header->counter, header->uses_asn ? " (not used)" : "");
	else if (meaning == NUMBER)
		printf("%u", bytes.data[0]);
	putchar('\n');
}

/* A native nonce's length is the algorithm's, so it takes a key; but not the right one. */
static void print_nonce(const struct reading *reading, bool has_asn)
{
	static const uint8_t any_secret[WSN_MAX_SECRET_LEN];
	struct wsn_key_config config = reading->config;
	struct wsn_frame_security security = reading->security;
	uint8_t memory[WSN_KEY_MEM], bytes[WSN_MAX_FRAME_NONCE_LEN];
	struct wsn_buffer nonce = { bytes, sizeof(bytes), 0 };
	struct wsn_aead_key *key;

	config.secret.data = any_secret;
	if (wsn_frame_key_init(&key, memory, sizeof(memory), &reading->network, &config, 0, false) == WSN_OK)
		security.key = key;
	if (reading->header.uses_asn && !has_asn) {
		printf(LABEL "not known: it needs the ASN\n", "nonce");
	} else if (wsn_frame_nonce(&reading->network, &security, &reading->header, &nonce) != WSN_OK) {
		printf(LABEL "not known: it needs the sender's long address\n", "nonce");
	} else if (nonce.len) {
		print_bytes("nonce", (struct wsn_bytes){ bytes, nonce.len }, false);
		if (reading->header.uses_asn)
			printf("  with ASN %ju", (uintmax_t)security.asn);
		putchar('\n');
	}
}

static void read_as_judged(const struct keyfile *keys, const struct sample *sample, struct reading *reading)
{
	const struct wsn_verdict *verdict = &sample->verdict;
	bool has_key = verdict->key_index < keys->key_count;
	const struct keyfile_key *key = &keys->keys[has_key ? verdict->key_index : 0];

	*reading = (struct reading){
		.network = keys->network,
		.wire = without_fcs(&sample->rx),
		.header = sample->header,
		.key = has_key && verdict->has_payload ? key : NULL,
		.config = key->config,
		.security = { sizeof(reading->security), NULL, verdict->has_sender, verdict->sender,
			      verdict->has_asn ? verdict->asn : sample->rx.asn },
	};
}

static void print_opened(const struct reading *reading, struct wsn_bytes payload)
{
	const struct wsn_known_key *known =
		reading->key ? wsn_known_key_find(reading->key->config.secret) : reading->known;
	char text[3 * (WSN_MAX_FRAME_LEN + 4) + 4];

	if (reading->key && known)
		printf(LABEL "%s, which is %s: anyone can use it\n", "key", reading->key->config.name, known->name);
	else if (reading->key || known)
		printf(LABEL "%s\n", "key", known ? known->name : reading->key->config.name);
	*put_payload(text, payload) = '\0';
	printf(LABEL "%s\n", "plaintext", text);
}

void dissect(const struct keyfile *keys, const struct sample *sample, const struct reading *reading)
{
	const struct wsn_verdict *verdict = &sample->verdict;
	struct wsn_field fields[WSN_MAX_FIELDS];
	struct reading judged;

	read_as_judged(keys, sample, &judged);

	const struct reading *shown = reading ? reading : &judged;
	struct wsn_frame_header header = shown->header;
	enum wsn_family family = wsn_format_describe(shown->network.format)->family;

	/* Parsing takes a native tag to be of the usual length. */
	if (family == WSN_FAMILY_NATIVE && (reading || verdict->has_payload)) {
		header.open_len = 0;
		header.payload_len = reading ? reading->payload_len : verdict->payload.len;
		header.mic_len = shown->wire.len - header.header_len - header.payload_len;
	}

	size_t count = reading || verdict->header ? wsn_frame_fields(&shown->network, &header, fields) : 0;

	for (size_t i = 0; i < count; i++)
		print_field(keys, family, &header, fields[i].name,
			    (struct wsn_bytes){ shown->wire.data + fields[i].offset, fields[i].len });
	if (!count || shown->wire.len < sample->rx.wire.len) {
		size_t from = count ? shown->wire.len : 0;

		print_bytes(count ? "FCS" : "bytes",
			    (struct wsn_bytes){ sample->bytes + from, sample->rx.wire.len - from }, false);
		putchar('\n');
	}
	if (count && header.secured && verdict->code != WSN_VERDICT_PUBLIC_KEY)
		print_nonce(shown, reading || verdict->has_asn || sample->rx.has_asn);
	if (reading || (verdict->has_payload && header.secured))
		print_opened(shown,
			     reading ? (struct wsn_bytes){ reading->payload, reading->payload_len } : verdict->payload);
}
