/* The life of the daemon: start, the loop, and a stop that loses nothing. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <systemd/sd-daemon.h>

#include "bridge.h"

#define TICK (100 * MILLISECOND)
#define FIRST_SUMMARY_AFTER (60 * SECOND)
#define SUMMARY_EVERY (3600 * SECOND)
#define LAST_DELIVERY_LIMIT (3 * SECOND)

struct timetable {
	uint64_t tick_at, summary_at, summarised;
};

static int on_signal(sd_event_source *source, const struct signalfd_siginfo *signal, void *user)
{
	struct bridge *bridge = user;

	(void)source;
	if (signal->ssi_signo != SIGHUP)
		bridge->stopping = true;
	else if (!bridge->stopping)
		setup_reload(bridge);
	return 0;
}

static int on_wake(sd_event_source *source, int fd, uint32_t events, void *user)
{
	(void)source, (void)events, (void)user;
	eventfd_read(fd, &(eventfd_t){ 0 });
	return 0;
}

/* Before any thread starts, so that they all inherit the mask. */
static bool start_loop(struct bridge *bridge)
{
	static const int signals[] = { SIGTERM, SIGINT, SIGHUP };
	int result = sd_event_new(&bridge->loop);

	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	for (size_t i = 0; result >= 0 && i < COUNT_OF(signals); i++) {
		sigset_t set;

		sigemptyset(&set);
		sigaddset(&set, signals[i]);
		sigprocmask(SIG_BLOCK, &set, NULL);
		result = sd_event_add_signal(bridge->loop, NULL, signals[i], on_signal, bridge);
	}
	if (result >= 0)
		result = sd_event_add_io(bridge->loop, NULL, queue_fd(bridge->queue), EPOLLIN, on_wake, NULL);
	if (result >= 0)
		result = sd_event_set_watchdog(bridge->loop, true);
	return result >= 0 || report_error("cannot start the event loop: %s", strerror(-result));
}

static bool start(struct bridge *bridge, const struct config *config)
{
	if (!start_loop(bridge) || !outbox_open(&bridge->outbox, config->state, bridge->sinks, SLOTS))
		return false;
	bridge->host = (struct sink_host){
		.loop = bridge->loop, .store = bridge->outbox.store, .command = orders_answer_remote, .user = bridge
	};
	if (!setup_apply(bridge, config) || !orders_resume(bridge))
		return false;
	/* If the disk is full the loop goes on trying, and meanwhile delivers what it can. */
	outbox_commit(&bridge->outbox, bridge->gateway);
	bridge->control = control_open(bridge->loop, config->state, orders_answer, bridge);
	return bridge->control != NULL;
}

static void log_summary(struct bridge *bridge)
{
	char *summary = status_summary(bridge);

	report_note("%s", summary);
	free(summary);
}

static void tell_systemd(struct bridge *bridge)
{
	static uint64_t told;
	json_t *problems = status_problems(bridge);
	const char *first = json_string_value(json_array_get(problems, 0));
	uint64_t telling = name_hash(first ? first : "");

	if (telling != told)
		sd_notifyf(0, "STATUS=%s%s", first ? "degraded: " : "ok", first ? first : "");
	told = telling;
	json_decref(problems);
}

static void tick(struct bridge *bridge, struct timetable *timetable, uint64_t now)
{
	timetable->tick_at = now + TICK;
	for (struct sink *sink = bridge->sinks; sink < bridge->sinks + SLOTS; sink++)
		if (sink->type)
			sink->type->tick(sink, now);
	intake_tick(bridge, now);
	tell_systemd(bridge);
	if (now >= timetable->summary_at && bridge->judged != timetable->summarised) {
		log_summary(bridge);
		timetable->summarised = bridge->judged;
		timetable->summary_at = now + SUMMARY_EVERY;
	}
}

/* Returns as outbox_commit_if_due does. */
static uint64_t commit_if_due(struct bridge *bridge, uint64_t now)
{
	bool urgent = false;

	for (size_t i = 0; i < SLOTS; i++)
		urgent |= link_awaits_commit(&bridge->inlets[i].link);

	uint64_t due = outbox_commit_if_due(&bridge->outbox, bridge->gateway, now, urgent);

	for (size_t i = 0; i < SLOTS && due == UINT64_MAX; i++)
		link_settle(&bridge->inlets[i].link);
	return due;
}

/* Judge, commit, and only then deliver. Returns when there will next be work, unless an event comes first. */
static uint64_t take_turn(struct bridge *bridge, struct timetable *timetable)
{
	struct outbox *outbox = &bridge->outbox;
	uint64_t now = monotonic_now();

	if (now >= timetable->tick_at)
		tick(bridge, timetable, now);

	bool was_open = outbox_is_open(outbox), busy = intake_run(bridge, now);
	uint64_t due = commit_if_due(bridge, now);

	now = monotonic_now();
	for (struct sink *sink = bridge->sinks; sink < bridge->sinks + SLOTS; sink++)
		busy |= sink->type && sink_pump(sink, now);
	outbox_settle_if_due(outbox, now);
	queue_set_stalled(bridge->queue, !outbox_is_open(outbox));
	if (busy || (!was_open && outbox_is_open(outbox)))
		return 0;
	return due < timetable->tick_at ? due : timetable->tick_at;
}

static void wait_until(struct bridge *bridge, uint64_t time)
{
	uint64_t now = monotonic_now();

	sd_event_run(bridge->loop, time > now ? time - now : 0);
}

/* Whether every input is a capture that has been read and judged to its end. Sets *failed if one was cut. */
static bool inputs_have_ended(struct bridge *bridge, bool *failed)
{
	bool ended = true;

	for (struct inlet *inlet = bridge->inlets; ended && inlet < bridge->inlets + SLOTS; inlet++) {
		if (!inlet->link.in_use)
			continue;
		pthread_mutex_lock(&inlet->link.lock);
		ended = inlet->link.ended;
		*failed |= ended && inlet->link.health.problem[0];
		pthread_mutex_unlock(&inlet->link.lock);
	}
	return ended && !queue_count(bridge->queue).waiting;
}

static bool an_output_is_gone(const struct bridge *bridge)
{
	for (size_t i = 0; i < SLOTS; i++)
		if (bridge->sinks[i].gone)
			return true;
	return false;
}

static bool serve(struct bridge *bridge, struct timetable *timetable)
{
	struct outbox *outbox = &bridge->outbox;

	while (!bridge->stopping) {
		uint64_t next = take_turn(bridge, timetable);
		bool failed = false;

		if (an_output_is_gone(bridge))
			return false;
		if (!outbox->retry_at && inputs_have_ended(bridge, &failed)) {
			if (outbox->due && outbox_commit(outbox, bridge->gateway))
				continue;
			if (!outbox->due && !outbox_undelivered(outbox))
				return !failed;
		}
		wait_until(bridge, next);
	}
	return true;
}

static bool a_working_sink_is_behind(const struct bridge *bridge)
{
	for (const struct sink *sink = bridge->sinks; sink < bridge->sinks + SLOTS; sink++)
		if (sink->type && sink_waiting(sink) && !sink->health.logged)
			return true;
	return false;
}

/* Whatever the sinks do not take in these last moments stays in the outbox for the next run. */
static bool finish(struct bridge *bridge, struct timetable *timetable)
{
	bridge->stopping = true;
	sd_notify(0, "STOPPING=1");
	/* Frames that have been read are recorded even if that overfills the outbox. */
	bridge->outbox.limit = UINT64_MAX / 2;
	outbox_commit(&bridge->outbox, bridge->gateway);
	for (struct inlet *inlet = bridge->inlets; inlet < bridge->inlets + SLOTS; inlet++)
		if (inlet->link.in_use)
			setup_stop_inlet(bridge, inlet);

	bool recorded = outbox_commit(&bridge->outbox, bridge->gateway);
	uint64_t deadline = monotonic_now() + LAST_DELIVERY_LIMIT;

	while (a_working_sink_is_behind(bridge) && monotonic_now() < deadline) {
		uint64_t next = take_turn(bridge, timetable);

		if (a_working_sink_is_behind(bridge))
			wait_until(bridge, next);
	}
	recorded = outbox_settle(&bridge->outbox) && recorded;
	log_summary(bridge);
	return recorded;
}

static void release(struct bridge *bridge)
{
	control_close(bridge->control);
	/* Only after a failed start are links still running. Nothing that they have read may be accepted. */
	bridge->outbox.retry_at = UINT64_MAX;
	for (size_t i = 0; i < SLOTS; i++) {
		if (bridge->inlets[i].link.in_use)
			setup_stop_inlet(bridge, &bridge->inlets[i]);
		sink_close(&bridge->sinks[i]);
	}
	gpio_close(bridge->reset_line);
	wsn_gateway_free(bridge->gateway);
	outbox_close(&bridge->outbox);
	sd_event_unref(bridge->loop);
	queue_free(bridge->queue);
	free(bridge->heard.slots);
	free(bridge);
}

int bridge_run(int argc, char **argv, const struct usage *usage)
{
	struct config config;

	/* A core dump would hold keys and plaintext, and the watchdog's SIGABRT asks for one. */
	setrlimit(RLIMIT_CORE, &(struct rlimit){ 0 });
	prctl(PR_SET_DUMPABLE, 0);
	if (!config_load(&config, argc, argv, usage))
		return EXIT_TROUBLE;

	struct bridge *bridge = must_have(calloc(1, sizeof(*bridge)));
	struct timetable timetable = { .summary_at = monotonic_now() + FIRST_SUMMARY_AFTER };

	bridge->argc = argc;
	bridge->argv = argv;
	bridge->usage = usage;
	bridge->started = steady_now();
	bridge->queue = queue_new();
	bridge->table.name = "the table of senders";
	bridge->reload.name = "the last reload failed";

	bool ok = start(bridge, &config);

	if (ok) {
		sd_notify(0, "READY=1");
		report_verbose("ready");
		ok = serve(bridge, &timetable);
		ok = finish(bridge, &timetable) && ok;
	}
	release(bridge);
	return ok ? EXIT_SUCCESS : EXIT_TROUBLE;
}
