/* Two additions to Jansson. */
#ifndef BRIDGE_JSON_H
#define BRIDGE_JSON_H

#include <jansson.h>
#include <wsncrypto/base.h>

/* Appends a value as compact JSON, and frees it. */
void json_append(struct wsn_buffer *out, json_t *value);
/* A JSON string of text that may not be UTF-8, such as a path; NULL for NULL. */
json_t *json_text(const char *text);

#endif
