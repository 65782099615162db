/* The Unix socket in the state folder: one JSON object a line, each way. */
#ifndef BRIDGE_CONTROL_H
#define BRIDGE_CONTROL_H

#include <jansson.h>
#include <systemd/sd-event.h>
#include <wsncrypto/base.h>

#define CONTROL_MAX_REQUEST_LEN 16384
#define EVERY_MOTE "*"

/* Appends the reply to a request, without the newline. */
typedef void control_fn(void *user, struct wsn_bytes request, struct wsn_buffer *reply);

struct control;

/* Call it only while holding the state's lock, since it replaces any socket there. NULL after reporting why. */
struct control *control_open(sd_event *loop, const char *state_dir, control_fn *answer, void *user);
void control_close(struct control *control);

/* Asks the running bridge, and frees the request. Returns its reply, or NULL. If no bridge is running, it sets
 * *absent and reports nothing. */
json_t *control_ask(const char *state_dir, json_t *request, bool *absent);

#endif
