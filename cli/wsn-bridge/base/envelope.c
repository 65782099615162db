#include "base/envelope.h"

#include "base/json.h"
#include "base/system.h"
#include "common/output.h"
#include "common/text.h"

#define MAX_ASN 0xffffffffff
#define MAX_EXACT ((INT64_C(1) << 53) - 1) /* readers that keep numbers as doubles must not change one */

static void set_if(json_t *object, const char *name, bool known, json_int_t value)
{
	if (known)
		json_object_set_new(object, name, json_integer(value));
}

void envelope_write(struct wsn_buffer *out, const struct arrival *arrival, const char *gateway)
{
	char hex[2 * WSN_MAX_FRAME_LEN + 1];

	*put_hex(hex, arrival->frame) = '\0';

	json_t *object = json_pack("{s:o, s:I, s:I, s:I, s:s}", "gateway", json_text(gateway), "receiver",
				   (json_int_t)(arrival->receiver & MAX_EXACT), "time_us",
				   (json_int_t)(arrival->time & MAX_EXACT), "clock_us",
				   (json_int_t)(arrival->clock & MAX_EXACT), "frame", hex);

	set_if(object, "asn", arrival->has_asn, (json_int_t)(arrival->asn & MAX_ASN));
	set_if(object, "rssi", arrival->has_rssi, arrival->rssi);
	set_if(object, "channel", arrival->has_channel, arrival->channel);
	json_append(out, object);
}

/* An absent number is 0. One that is present and not in range spoils the envelope. */
static json_int_t get_number(const json_t *object, const char *name, json_int_t min, json_int_t max, bool *valid)
{
	const json_t *field = json_object_get(object, name);
	json_int_t value = json_integer_value(field);

	*valid = *valid && (!field || (json_is_integer(field) && value >= min && value <= max));
	return value;
}

static bool read_fields(const json_t *object, struct arrival *arrival, struct wsn_buffer *frame)
{
	const char *hex = json_string_value(json_object_get(object, "frame"));
	const char *gateway = json_string_value(json_object_get(object, "gateway"));
	bool valid = hex && gateway && !hex_decode(hex, frame);

	arrival->receiver =
		(uint64_t)get_number(object, "receiver", 0, MAX_EXACT, &valid) ^ name_hash(valid ? gateway : "");
	arrival->time = (uint64_t)get_number(object, "time_us", 0, MAX_EXACT, &valid);
	arrival->clock = (uint64_t)get_number(object, "clock_us", 0, MAX_EXACT, &valid);
	if (!json_object_get(object, "clock_us"))
		arrival->clock = arrival->time;
	arrival->asn = (uint64_t)get_number(object, "asn", 0, MAX_ASN, &valid);
	arrival->rssi = (int16_t)get_number(object, "rssi", INT16_MIN, INT16_MAX, &valid);
	arrival->channel = (uint16_t)get_number(object, "channel", 0, UINT16_MAX, &valid);
	arrival->has_asn = json_object_get(object, "asn");
	arrival->has_rssi = json_object_get(object, "rssi");
	arrival->has_channel = json_object_get(object, "channel");
	return valid;
}

void envelope_read(struct wsn_bytes text, struct arrival *arrival, uint8_t mem[WSN_MAX_FRAME_LEN])
{
	struct wsn_buffer frame = { mem, WSN_MAX_FRAME_LEN, 0 };
	json_t *object = text.len <= ENVELOPE_MAX_LEN ? json_loadb((const char *)text.data, text.len, 0, NULL) : NULL;

	*arrival = (struct arrival){ 0 };
	if (read_fields(object, arrival, &frame))
		arrival->frame = (struct wsn_bytes){ mem, frame.len };
	else
		*arrival = (struct arrival){ .state = ARRIVAL_MALFORMED };
	json_decref(object);
}
