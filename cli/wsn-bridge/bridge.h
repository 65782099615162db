/* The running bridge, and its parts that work on the whole of it. Only the main thread touches it. */
#ifndef BRIDGE_BRIDGE_H
#define BRIDGE_BRIDGE_H

#include "common/gpio.h"
#include "config.h"
#include "heard.h"
#include "link/link.h"
#include "outbox.h"

#define MAX_RADIOS 256 /* behind one broker */
#define COMMAND_MEMORY 4096
#define CREDENTIAL_ADVICE "the keys are a systemd credential, which only `systemctl restart wsn-bridge` refreshes"
#define SLOTS (2 * MAX_ENDPOINTS) /* during a reload, old and new are open together */

/* A link, and what the gateway knows of it. */
struct inlet {
	struct link link;
	struct wsn_input *input;
	uint64_t radios[MAX_RADIOS];
	size_t radios_seen;
	struct health flood;
	uint64_t flooded_at;
};

struct bridge {
	int argc;
	char **argv;
	const struct usage *usage;
	struct config config;

	sd_event *loop;
	struct control *control;
	struct queue *queue;
	struct inlet inlets[SLOTS];
	struct wsn_gateway *gateway; /* NULL without keys */
	struct wsn_network network;
	struct outbox outbox;
	struct sink_host host;
	struct sink sinks[SLOTS];
	bool opens, captures, forwards; /* what the sinks need */
	struct gpio *reset_line;

	uint64_t started, numbered, judged;
	uint64_t refused[WSN_VERDICT_COUNT]; /* under WSN_VERDICT_HELD, those still waiting */
	uint64_t cap_clock_ahead; /* how far the clock of the caps on failures has been put forward */
	uint64_t inherited; /* held frames that an earlier run received */
	struct heard_table heard;
	struct health table, reload;
	uint64_t command_ids[COMMAND_MEMORY], command_count, reservations;
	bool stopping;
};

/* run.c: returns the exit status. */
int bridge_run(int argc, char **argv, const struct usage *usage);

/* setup.c. Each reports its errors. */
/* With `partial`, a command line need not name links and sinks. */
bool setup_check(const struct config *config, bool partial);
/* Puts a configuration to work. If it fails, the one before is still running. */
bool setup_apply(struct bridge *bridge, const struct config *config);
bool setup_reload(struct bridge *bridge);
void setup_stop_inlet(struct bridge *bridge, struct inlet *inlet);

/* keys.c: a gateway with the key file's keys and motes, and then its state. Each reports its errors. */
struct wsn_gateway *keys_load(const struct config *config, struct wsn_network *network);
bool keys_restore(struct wsn_gateway *gateway, struct store *store);
/* By name, long address or number. */
bool keys_find_mote(const struct wsn_gateway *gateway, const char *text, struct wsn_address *address);

/* intake.c: judges waiting frames until the group is full. Returns whether it judged any. */
bool intake_run(struct bridge *bridge, uint64_t now);
void intake_tick(struct bridge *bridge, uint64_t now);
/* Held frames also come and go without a verdict: from the state, with a key, or by a readmission. */
void intake_recount_held(struct bridge *bridge);

/* orders.c: what operators ask for, over the control socket and, for sending only, through a broker. */
control_fn orders_answer, orders_answer_remote;
/* Once the gateway exists: takes up what the state holds besides the gateway's own records. */
bool orders_resume(struct bridge *bridge);

/* readmit.c. The first two take a name, an address or EVERY_MOTE, and report their errors. */
bool readmit_now(struct bridge *bridge, const char *mote);
bool readmit_at_next_start(const char *state_dir, const char *mote);
/* Carries out those orders, in the next commit. Fails if the state cannot be read. */
bool readmit_resume(struct bridge *bridge);

/* downlink.c: returns the reply, or NULL after reporting why nothing was sent. */
json_t *downlink_send(struct bridge *bridge, const json_t *request);
bool downlink_resume(struct bridge *bridge);

/* copy.c: bars sending if the state was restored from a backup. Fails if the state cannot be read. */
bool copy_notice(struct bridge *bridge);
/* For wsn_gateway_send, with the bridge as user. Reports its errors. */
wsn_store_fn copy_store_reservation;

/* status.c */
void status_write(struct bridge *bridge, bool with_motes, struct wsn_buffer *out);
json_t *status_problems(struct bridge *bridge);
/* "33 frames received: 18 accepted, 15 refused (15 clear), 0 waiting". The caller frees it. */
char *status_summary(struct bridge *bridge);

#endif
