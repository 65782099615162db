/* Requests, as from the control socket and from a broker, to a bridge with a real state and a link that goes nowhere.
 * Every reply must be one line of JSON with "ok". */
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/pack.h"
#include "bridge.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t len);

static char folder[] = "/tmp/wsn-fuzz-XXXXXX";
static struct bridge bridge;

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place)
{
	(void)about, (void)kind, (void)place;
	return remove(path);
}

static void remove_state(void)
{
	nftw(folder, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
}

static const char *discard(struct link *link, struct wsn_bytes frame, const union route *route)
{
	(void)link, (void)frame, (void)route;
	return NULL;
}

static void set_up(void)
{
	static const struct link_type nowhere = { .transmit = discard };
	static const struct usage usage = { .about = "" };
	static const uint8_t secret[16] = { 1 };
	static char command[] = "run", *argv[] = { command, NULL };
	const struct wsn_gateway_config config = {
		.size = sizeof(config), .max_senders = 16, .has_address = true, .address = 2
	};
	const struct wsn_key_config key = { .size = sizeof(key), .name = "roof", .secret = { secret, sizeof(secret) } };
	const struct wsn_mote_config mote = { .size = sizeof(mote), .name = "barn", .address = 7 };

	bridge = (struct bridge){ .argc = 1,
				  .argv = argv,
				  .usage = &usage,
				  .config = { .name = "fuzz", .state = folder },
				  .queue = queue_new(),
				  .network = WSN_INIT(wsn_network),
				  .reload.name = "reload" };
	bridge.inlets[0].link = (struct link){
		.type = &nowhere, .endpoint.text = "nowhere", .lock = PTHREAD_MUTEX_INITIALIZER, .in_use = true
	};
	if (!mkdtemp(folder) || atexit(remove_state) != 0 || !store_create(folder) ||
	    !outbox_open(&bridge.outbox, folder, NULL, 0) || wsn_gateway_new(&bridge.gateway, &config) != WSN_OK ||
	    wsn_gateway_add_mote(bridge.gateway, &mote) != WSN_OK ||
	    wsn_gateway_add_key(bridge.gateway, &key) != WSN_OK)
		abort();
}

static void ask(control_fn *answer, struct wsn_bytes request)
{
	struct wsn_buffer text = { 0 };

	answer(&bridge, request, &text);

	json_t *reply = json_loadb((const char *)text.data, text.len, 0, NULL);

	if (!json_is_boolean(json_object_get(reply, "ok")) || memchr(text.data, '\n', text.len))
		abort();
	json_decref(reply);
	free(text.data);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t len)
{
	if (!bridge.gateway)
		set_up();
	ask(orders_answer, (struct wsn_bytes){ data, len });
	ask(orders_answer_remote, (struct wsn_bytes){ data, len });
	return 0;
}
