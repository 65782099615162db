/* All that a daemon may do through gateway.h, in random order, against a model that only remembers what happened. */
#include <stdlib.h>

#include "site.h"

#define SECRETS 3
#define SENDERS 4
#define RIVAL (SENDERS - 1) /* it uses the gateway's nonces */
#define VARIANTS 2 /* Thread's sequences, or the short address where it makes another nonce */
#define MOST_FRAMES 2048
#define MAX_GAP 3000
#define WINDOW 1024
#define RUNS 6 /* for each stack */

struct source {
	size_t secret, sender, variant;
};

struct sealed {
	struct frame frame;
	struct source source;
	uint64_t position;
	bool by_short, forged;
};

struct track {
	uint64_t highest, heard_end; /* heard_end outlasts a readmission */
	size_t held; /* 1 + a frame's number */
	bool started, readmitted;
};

/* What a gateway should know. A commit, a crash and a backup copy it as they do the records. */
struct memory {
	struct track tracks[SECRETS][SENDERS][VARIANTS];
	bool delivered[MOST_FRAMES];
};

static struct run {
	struct site *site;
	const struct wsn_format_info *info;
	struct wsn_gateway *batched; /* hears in batches what the site's gateway hears singly */
	struct memory now, stored, backup;
	size_t backup_len, frame_count;
	struct sealed frames[MOST_FRAMES];
	uint64_t next[SECRETS][SENDERS][VARIANTS], sent_end[SECRETS][SENDERS];
	bool has_key[SECRETS], is_mapped[SENDERS];
} run;

static size_t verdicts_seen[WSN_VERDICT_COUNT], sends;
static const uint16_t shorts[SENDERS] = { 0x11, 0x22, 0x33, 0x44 };
static const char *const key_names[SECRETS] = { "a", "b", "c" };
static const uint8_t secrets[SECRETS][16] = { "first key, 16 B", "the second one.", "and yet a third" };

static bool is_stack(const char *name)
{
	return !strcmp(run.info->name, name);
}

static bool is_native(void)
{
	return run.info->family == WSN_FAMILY_NATIVE;
}

/* A native rival sends downlinks to the first mote. */
static uint64_t address_of(size_t sender)
{
	return run.info->family == WSN_FAMILY_TINYSEC ? shorts[sender]
						      : MOTE + (is_native() && sender == RIVAL ? 0 : sender);
}

static struct wsn_key_config key_of(size_t secret)
{
	return (struct wsn_key_config){
		sizeof(struct wsn_key_config), key_names[secret], { secrets[secret], 16 }, .index = 1
	};
}

static struct track *track_of(struct source source)
{
	return &run.now.tracks[source.secret][source.sender][source.variant];
}

static void configure(void)
{
	struct site *site = run.site;
	size_t first = random_below(12);

	/* With other keys or motes, a full table's senders may no longer fit, and restoring says so. */
	if (site->config.max_senders && run.frame_count)
		return;
	site->key_count = site->mote_count = 0;
	for (size_t i = 0; i < SECRETS; i++) {
		size_t secret = (first + i) % SECRETS;

		run.has_key[secret] = random_below(5);
		if (run.has_key[secret]) {
			site->keys[site->key_count] = key_of(secret);
			site->keys[site->key_count++].any_index = random_below(2);
		}
	}
	for (size_t i = 0; i < RIVAL; i++) {
		size_t sender = (first + i) % RIVAL;

		run.is_mapped[sender] = random_below(3);
		if (run.is_mapped[sender])
			site_add_mote(site, key_names[i], address_of(sender), &shorts[sender]);
	}
}

static void start(bool inherit)
{
	struct wsn_gateway **gateways[] = { &run.site->gateway, &run.batched };

	for (size_t i = 0; i < COUNT(gateways); i++) {
		struct wsn_gateway *old = *gateways[i];

		*gateways[i] = site_gateway(run.site);
		if (inherit)
			wsn_gateway_inherit_status(*gateways[i], old);
		wsn_gateway_free(old);
	}
	run.now = run.stored;
}

static void commit(void)
{
	size_t changes = wsn_gateway_uncommitted(run.site->gateway);

	run.site->store_fails = true;
	if (!random_below(3))
		assert_int_equal(wsn_gateway_commit(run.site->gateway, site_store, run.site), WSN_E_STORE);
	run.site->store_fails = false;
	assert_int_equal(wsn_gateway_uncommitted(run.site->gateway), changes);
	site_commit(run.site);
	run.stored = run.now;
}

static size_t seal(void)
{
	struct site *site = run.site;
	struct sealed *sealed = &run.frames[run.frame_count];
	struct source source = { random_below(SECRETS), random_below(40) ? random_below(RIVAL) : RIVAL, 0 };
	struct wsn_key_config key = key_of(source.secret);
	bool downlink = is_native() && source.sender == RIVAL;
	uint64_t *next;

	site_sends(site, downlink ? WSN_FRAME_DOWNLINK : WSN_FRAME_DATA, address_of(source.sender));
	site->header.key_id_mode = site->header.key_index = 1;
	sealed->by_short = site->header.src.len == 8 && source.sender != RIVAL && !random_below(3);
	if (downlink)
		site->header.dst = site->header.src;
	if (sealed->by_short) {
		site->header.src.len = 2;
		site->header.src.value = shorts[source.sender];
	}
	if (sealed->by_short && (run.info->tsch || is_stack("contiki-csma"))) {
		source.variant = 1;
		sealed->by_short = false;
	} else if (is_stack("thread")) {
		source.variant = random_below(VARIANTS);
		key.sequence = (uint32_t)source.variant;
		site->header.key_index = (uint8_t)(source.variant + 1);
	}
	next = &run.next[source.secret][source.sender][source.variant];
	*next += random_below(source.sender == RIVAL ? 3 : 30) ? random_below(3)
							       : random_below(2 * MAX_GAP) * (run.info->tsch ? 256 : 1);
	sealed->source = source;
	sealed->position = is_stack("tinysec") && *next > 0xffff ? 0xffff : (*next)++;
	sealed->forged = !random_below(10);
	site->key = &key;
	site->payload = (struct wsn_bytes){ (const uint8_t *)&run.frame_count, sizeof(run.frame_count) };
	sealed->frame = site_frame(site, sealed->position);
	if (sealed->forged)
		sealed->frame = forged(sealed->frame);
	sealed->frame.rx.wire.data = sealed->frame.bytes;
	return run.frame_count++;
}

static void note_heard(struct track *track, uint64_t position)
{
	if (position >= track->heard_end)
		track->heard_end = position + 1;
}

static void note_delivered(size_t number, const struct wsn_verdict *verdict)
{
	const struct sealed *sealed = &run.frames[number];
	struct track *track = track_of(sealed->source);

	assert_bytes(verdict->payload, ((struct wsn_bytes){ (const uint8_t *)&number, sizeof(number) }));
	assert_int_equal(verdict->replay_checked, !track->readmitted && !is_stack("tinysec"));
	assert_false(verdict->replay_checked && run.now.delivered[number]);
	run.now.delivered[number] = true;
	if (!track->started || sealed->position > track->highest)
		track->highest = sealed->position;
	track->started = true;
	note_heard(track, sealed->position);
}

static bool is_fresh(size_t number)
{
	const struct sealed *sealed = &run.frames[number];
	const struct track *track = track_of(sealed->source);

	return !track->started || sealed->position > track->highest ||
	       (run.site->config.out_of_order && !run.info->tsch && !run.now.delivered[number] &&
		track->highest - sealed->position <= WINDOW);
}

static void check_authentic(size_t number, const struct wsn_verdict *verdict)
{
	const struct sealed *sealed = &run.frames[number];
	struct track *track = track_of(sealed->source);

	if (verdict->settled) {
		assert_true(track->held);
		if (verdict->settled->code == WSN_VERDICT_OK)
			note_delivered(track->held - 1, verdict->settled);
		else
			assert_true(sealed->position < run.frames[track->held - 1].position);
		track->held = 0;
	}
	if (verdict->code == WSN_VERDICT_OK) {
		note_delivered(number, verdict);
	} else if (verdict->code == WSN_VERDICT_HELD) {
		assert_false(track->held);
		assert_true(sealed->position > (track->started ? track->highest : 0) + MAX_GAP);
		track->held = number + 1;
	} else if (verdict->code == WSN_VERDICT_TABLE_FULL) {
		assert_false(track->started || track->held || run.is_mapped[sealed->source.sender]);
		assert_int_equal(site_totals(run.site).senders, site_totals(run.site).max_senders);
	} else if (verdict->code == WSN_VERDICT_ECHO) {
		assert_int_equal(sealed->source.sender, RIVAL);
	} else {
		assert_in_range(verdict->code, WSN_VERDICT_DUPLICATE, WSN_VERDICT_ASN_RESET);
		assert_true(track->held == number + 1 || !is_fresh(number));
	}
}

static void check(size_t number, const struct wsn_verdict *in_batch)
{
	const struct sealed *sealed = &run.frames[number];
	size_t changes = wsn_gateway_uncommitted(run.site->gateway), senders = site_totals(run.site).senders;
	const struct wsn_verdict *verdict = site_hear(run.site, sealed->frame);

	verdicts_seen[verdict->code]++;
	assert_int_equal(!in_batch->settled, !verdict->settled);
	assert_int_equal(in_batch->code, verdict->code);
	assert_bytes(in_batch->payload, verdict->payload);
	if (!sealed->forged && run.has_key[sealed->source.secret] &&
	    (!sealed->by_short || run.is_mapped[sealed->source.sender])) {
		check_authentic(number, verdict);
		return;
	}
	assert_false(verdict->has_payload || verdict->settled);
	assert_int_equal(wsn_gateway_uncommitted(run.site->gateway), changes);
	assert_int_equal(site_totals(run.site).senders, senders);
}

static void receive(void)
{
	const struct wsn_verdict *verdicts[WSN_GATEWAY_BATCH];
	const struct wsn_rx *batch[WSN_GATEWAY_BATCH];
	size_t numbers[WSN_GATEWAY_BATCH], count = 1 + random_below(random_below(8) ? 6 : WSN_GATEWAY_BATCH);

	for (size_t i = 0; i < count; i++) {
		numbers[i] = seal();
		if (!random_below(3))
			numbers[i] -= random_below(numbers[i] < 40 || random_below(2) ? numbers[i] + 1 : 40);
		batch[i] = &run.frames[numbers[i]].frame.rx;
	}
	assert_ok(wsn_gateway_receive(run.batched, batch, verdicts, count));
	for (size_t i = 0; i < count; i++)
		check(numbers[i], verdicts[i]);
}

static wsn_status store_nothing(void *site, const struct wsn_record records[], size_t count)
{
	(void)records, (void)count;
	return ((struct site *)site)->store_fails ? WSN_E_STORE : WSN_OK;
}

/* Both gateways send, so that both know the same echoes. */
static void send(void)
{
	size_t mote = random_below(RIVAL), secret = random_below(SECRETS), owner = is_native() ? mote : 0;
	struct wsn_tx tx = { sizeof(tx), { address_of(mote), .len = 8 }, TEXT("valve on"), .key = key_names[secret] };
	struct wsn_frame_header header = WSN_INIT(wsn_frame_header);
	uint8_t bytes[WSN_MAX_FRAME_LEN];
	struct wsn_buffer wire = { bytes, sizeof(bytes), 0 };
	wsn_status status;

	run.site->store_fails = !random_below(5);
	status = wsn_gateway_send(run.batched, &tx, store_nothing, run.site, &wire);
	assert_int_equal(wsn_gateway_send(run.site->gateway, &tx, site_store, run.site, &wire), status);
	run.site->store_fails = false;
	if (status)
		return;
	sends++;
	assert_ok(wsn_frame_parse(&run.site->network, (struct wsn_bytes){ wire.data, wire.len }, &header));
	assert_true(header.counter >= run.sent_end[secret][owner]);
	run.sent_end[secret][owner] = header.counter + 1ULL;
	for (size_t variant = 0; !owner && variant < VARIANTS; variant++) {
		const struct track *rival = &run.now.tracks[secret][RIVAL][variant];

		assert_true(header.counter >= rival->heard_end);
		assert_true(!rival->held || header.counter > run.frames[rival->held - 1].position);
	}
}

/* The operator knows what this gateway has sent, but not what the rival has. */
static void allow(void)
{
	for (size_t secret = 0; secret < SECRETS; secret++) {
		uint64_t first = 0;

		for (size_t owner = 0; owner < SENDERS; owner++)
			first = run.sent_end[secret][owner] > first ? run.sent_end[secret][owner] : first;
		if (run.has_key[secret]) {
			assert_ok(wsn_gateway_allow_sending(run.site->gateway, key_names[secret], (uint32_t)first));
			assert_ok(wsn_gateway_allow_sending(run.batched, key_names[secret], (uint32_t)first));
		}
	}
	commit();
}

static void readmit_all(void)
{
	wsn_gateway_readmit_all(run.site->gateway);
	wsn_gateway_readmit_all(run.batched);
	for (size_t i = 0; i < (size_t)SECRETS * SENDERS * VARIANTS; i++) {
		struct source source = { i % SECRETS, i / SECRETS % SENDERS, i / SECRETS / SENDERS };
		struct track *track = track_of(source);

		if (!run.has_key[source.secret] || !(track->started || track->held))
			continue;
		if (track->held)
			note_heard(track, run.frames[track->held - 1].position);
		*track = (struct track){ .heard_end = track->heard_end, .readmitted = true };
	}
}

static void restore_backup(void)
{
	site_roll_back(run.site, run.backup_len);
	run.stored = run.backup;
	configure();
	start(false);
	wsn_gateway_bar_sending(run.site->gateway);
	wsn_gateway_bar_sending(run.batched);
	commit();
}

static void step(void)
{
	size_t choice = random_below(200);

	if (choice < 80) {
		receive();
	} else if (choice < 140) {
		send();
	} else if (choice < 165) {
		commit();
	} else if (choice < 178) {
		allow();
	} else if (choice < 184) {
		start(false);
	} else if (choice < 194) {
		commit();
		configure();
		start(true);
	} else if (choice < 196) {
		commit();
		run.backup = run.stored;
		run.backup_len = run.site->record_count;
	} else if (choice < 198) {
		restore_backup();
	} else {
		readmit_all();
	}
}

static void run_once(const struct wsn_format *format, bool out_of_order, size_t max_senders)
{
	struct site *site = site_new(wsn_format_describe(format)->name);

	memset(&run, 0, sizeof(run));
	run.site = site;
	run.info = wsn_format_describe(format);
	site->config.out_of_order = out_of_order;
	site->config.max_senders = max_senders;
	site->config.max_gap = MAX_GAP;
	site->config.has_address = true;
	site->config.address = address_of(RIVAL);
	/* A backup cannot bar a key that it has never met. */
	for (site->key_count = 0; site->key_count < SECRETS; site->key_count++)
		site->keys[site->key_count] = key_of(site->key_count);
	start(false);
	commit();
	run.backup_len = site->record_count;
	configure();
	start(true);
	while (run.frame_count < MOST_FRAMES - WSN_GATEWAY_BATCH && site->record_count < MOST_RECORDS - 100)
		step();
	wsn_gateway_free(run.batched);
}

static void no_frame_comes_twice_or_is_lost_and_no_nonce_repeats(void **state)
{
	(void)state;
	for (size_t stack = 0; wsn_format_at(stack); stack++)
		for (size_t i = 0; i < RUNS; i++)
			run_once(wsn_format_at(stack), i % 2, i % 3 == 2);
	assert_true(sends > 1000);
	for (unsigned code = WSN_VERDICT_OK; code <= WSN_VERDICT_REPLAY; code++)
		assert_true(verdicts_seen[code] > 100);
	assert_true(verdicts_seen[WSN_VERDICT_HELD] > 100 && verdicts_seen[WSN_VERDICT_TABLE_FULL] > 100);
}

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(no_frame_comes_twice_or_is_lost_and_no_nonce_repeats) };

	return cmocka_run_group_tests(tests, NULL, site_end);
}
