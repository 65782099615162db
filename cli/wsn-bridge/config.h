/* The settings, from the command line and from the file that --config names. */
#ifndef BRIDGE_CONFIG_H
#define BRIDGE_CONFIG_H

#include "base/endpoint.h"
#include "common/options.h"

#define MAX_ENDPOINTS 16

struct endpoint_list {
	const struct scheme *schemes[MAX_ENDPOINTS];
	struct endpoint items[MAX_ENDPOINTS];
	size_t count;
};

/* Every string lasts as long as the program, so a config can be copied. */
struct config {
	const char *file, *state, *keys, *stack, *name;
	struct endpoint_list in, out;
	const char *reset_line;
	double write_budget, outbox_limit; /* MiB a day, and MiB */
	uint64_t max_motes, max_gap, max_failures;
	uint64_t address, pan;
	bool has_address, has_pan;
	bool deliver_all, readmit_unasked, cc24xx, reset_high;
	bool keys_are_credential;
	const char *keys_origin; /* the key file as found outside the service, which has only a copy */
};

/* For run and check. Reads the file again each time. Reports what is wrong, with the file's name and line. */
bool config_load(struct config *config, int argc, char **argv, const struct usage *usage);
/* Reports two outputs that are one file, or one pipe. It can tell only if that exists. */
bool config_outputs_differ(const struct config *config);
/* For the commands that talk to a bridge: the state folder, from --state or else from the file. NULL on failure. */
const char *config_find_state(const char *state, const char *file);

#endif
