/* An output. Each reads the store's journal at its own pace, so a stalled one holds up nothing and costs no memory. */
#ifndef BRIDGE_SINK_SINK_H
#define BRIDGE_SINK_SINK_H

#include <systemd/sd-event.h>

#include "base/control.h"
#include "base/endpoint.h"
#include "base/health.h"
#include "base/message.h"
#include "base/system.h"
#include "store/store.h"

#define NO_LEN UINT64_MAX

/* What the bridge lends to every sink. */
struct sink_host {
	sd_event *loop;
	struct store *store;
	control_fn *command; /* takes a downlink command that came through a sink */
	void *user;
	int link_type; /* of a pcap sink */
};

struct sink {
	const struct sink_type *type; /* NULL in a free slot */
	const struct sink_host *host;
	struct endpoint endpoint;
	struct health health;
	void *state; /* the type's own */

	/* saved <= safe <= done <= next. The type moves done, and safe when it syncs. */
	struct store_mark next; /* what has been handed to the type */
	struct store_mark done; /* what has left the bridge */
	struct store_mark safe; /* what would survive a power cut */
	struct store_mark saved; /* what the store knows to be safe */
	uint64_t safe_len, saved_len; /* for a file, its length at those marks; else NO_LEN */
	struct wsn_buffer row;
	struct wsn_bytes unread; /* the rest of the row, from next */
	uint64_t moved_at; /* when it last had nothing waiting, or made progress */
	bool gone; /* it can never work again */
};

struct sink_type {
	bool (*check)(const struct endpoint *endpoint); /* may be NULL */
	/* Reports what waiting will not mend. Close is called even so. */
	bool (*open)(struct sink *sink);
	void (*close)(struct sink *sink);
	bool (*has_room)(struct sink *sink);
	/* Takes the message that ends at sink->next. */
	void (*put)(struct sink *sink, const struct message *message);
	void (*flush)(struct sink *sink);
	/* A few times a second, for retries. */
	void (*tick)(struct sink *sink, uint64_t now);
	/* Moves safe up to done. NULL if whatever is done is safe. */
	void (*sync)(struct sink *sink);
	/* After SIGHUP, when a file may have been rotated. May be NULL. */
	void (*reopen)(struct sink *sink);
	enum message_kind takes;
};

extern const struct scheme sink_schemes[];
extern const struct sink_type sink_json, sink_pcap, sink_udp, sink_mqtt, sink_raw_mqtt;

/* Resumes from the sink's saved mark; a new sink starts with the oldest message kept. Reports why it cannot. */
bool sink_open(struct sink *sink, const struct scheme *scheme, const struct endpoint *endpoint,
	       const struct sink_host *host);
void sink_close(struct sink *sink);
/* Hands over a bounded number of messages. Returns true if it could take more at once. */
bool sink_pump(struct sink *sink, uint64_t now);
void sink_sync(struct sink *sink);
/* Adds the safe mark to the records of the next commit, if it has moved. */
void sink_save(struct sink *sink, struct wsn_buffer *records);
uint64_t sink_waiting(const struct sink *sink);
/* NULL while it keeps up. */
const char *sink_problem(const struct sink *sink, uint64_t now);

/* For the types: hand over again everything after this mark. */
void sink_rewind(struct sink *sink, struct store_mark mark);

#endif
