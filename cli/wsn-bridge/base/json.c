#include "base/json.h"

#include <stdlib.h>

#include "base/pack.h"
#include "common/report.h"

static int append_text(const char *text, size_t len, void *out)
{
	pack_raw(out, text, len);
	return 0;
}

void json_append(struct wsn_buffer *out, json_t *value)
{
	json_dump_callback(must_have(value), append_text, out, JSON_COMPACT | JSON_REAL_PRECISION(15));
	json_decref(value);
}

json_t *json_text(const char *text)
{
	json_t *string = json_string(text);

	if (string || !text)
		return string;

	char *ascii = must_have(strdup(text));

	for (char *c = ascii; *c; c++)
		if (*c & 0x80)
			*c = '?';
	string = json_string(ascii);
	free(ascii);
	return string;
}
