/* From the queue, through the gateway, into the outbox's group. */
#include <inttypes.h>

#include "bridge.h"
#include "common/pcap_record.h"

#define FLOOD_OVER_AFTER (10 * SECOND)

static struct inlet *inlet_of(const struct arrival *arrival)
{
	return (struct inlet *)arrival->link;
}

/* With more radios than places, the newest takes the oldest's, and at worst has to find the ASN again. */
static size_t radio_of(struct inlet *inlet, uint64_t receiver)
{
	size_t radio = 0;

	while (radio < inlet->radios_seen && radio < MAX_RADIOS && inlet->radios[radio] != receiver)
		radio++;
	if (radio == inlet->radios_seen || radio == MAX_RADIOS) {
		radio = inlet->radios_seen++ % MAX_RADIOS;
		inlet->radios[radio] = receiver;
	}
	return radio;
}

static struct wsn_rx rx_of(const struct arrival *arrival, uint64_t now)
{
	return (struct wsn_rx){
		.size = sizeof(struct wsn_rx),
		.wire = arrival->frame,
		.input = inlet_of(arrival)->input,
		.radio = radio_of(inlet_of(arrival), arrival->receiver),
		.now_ms = now / MILLISECOND,
		.time_us = arrival->clock,
		.has_time = true,
		.clock = arrival->receiver,
		.asn = arrival->asn,
		.has_asn = arrival->has_asn,
		.rssi = arrival->rssi,
		.has_rssi = arrival->has_rssi,
		.channel = arrival->channel,
		.has_channel = arrival->has_channel,
	};
}

static void report_reset(struct bridge *bridge, const struct wsn_verdict *verdict)
{
	struct heard *heard = heard_note(&bridge->heard, verdict->sender);
	bool slots = verdict->code == WSN_VERDICT_ASN_RESET;
	char address[ADDRESS_TEXT_CAP];
	const char *mote = verdict->mote ? verdict->mote : address;

	if (heard->reset_reported)
		return;
	heard->reset_reported = true;
	put_address(address, &(struct wsn_address){ .value = verdict->sender, .len = 8 });
	report_error(
		"%s: mote %s sent %s %" PRIu64 " after %" PRIu64 ": %s has restarted and is reusing nonces, so its "
		"frames are refused. The real remedy is a new key; `wsn-bridge readmit %s` accepts them again, but "
		"without replay protection",
		wsn_verdict_name(verdict->code), mote, slots ? "ASN" : "counter",
		slots ? verdict->asn : verdict->header->counter, verdict->highest, slots ? "its coordinator" : "it",
		mote);
}

static void refuse(struct bridge *bridge, const struct wsn_verdict *verdict)
{
	bridge->refused[verdict->code]++;
	if (verdict->code == WSN_VERDICT_COUNTER_RESET || verdict->code == WSN_VERDICT_ASN_RESET)
		report_reset(bridge, verdict);
	if (verdict->code == WSN_VERDICT_TABLE_FULL && !bridge->table.problem[0])
		health_fail(&bridge->table, "full, so new senders are refused; raise max-motes and reload");
}

static void report_flood(const struct bridge *bridge, struct inlet *inlet, uint64_t now)
{
	if (!inlet->flood.problem[0])
		health_fail(&inlet->flood,
			    "over %" PRIu64
			    " failed checks a second, so it is throttled: a wrong key, or an attempt at forgery",
			    bridge->config.max_failures);
	inlet->flooded_at = now;
}

static void add_message(struct bridge *bridge, struct wsn_verdict verdict, uint64_t number, uint64_t time)
{
	enum wsn_family family = wsn_format_describe(bridge->network.format)->family;
	uint8_t id[WSN_FRAME_ID_LEN], captured[PCAP_RECORD_MAX_LEN];
	struct wsn_rx rx = *verdict.rx;
	struct frame_record record;

	wsn_verdict_id(&verdict, id);
	rx.time_us = time;
	verdict.rx = &rx;
	record_from_verdict(&record, &verdict, family, number);
	record.id = id;

	const uint8_t *end = bridge->captures ? put_pcap_opened(captured, family, &verdict) : captured;

	message_pack_opened(&bridge->outbox.messages, &record,
			    (struct wsn_bytes){ captured, (size_t)(end - captured) });
	bridge->outbox.message_count++;
}

static void accept_frame(struct bridge *bridge, const struct wsn_verdict *verdict, const struct arrival *arrival)
{
	struct outbox *outbox = &bridge->outbox;
	/* A held frame was heard earlier than the one that releases it. */
	uint64_t time = arrival->time + (verdict->rx->time_us - arrival->clock);

	outbox->frame_count++;
	arrival->link->route = arrival->route;
	arrival->link->has_route = true;
	arrival->link->channel = arrival->channel;
	if (bridge->opens && (bridge->config.deliver_all || verdict->header->type == WSN_FRAME_DATA))
		add_message(bridge, *verdict, arrival->number, time);
	if (verdict->has_sender) {
		struct heard *heard = heard_note(&bridge->heard, verdict->sender);

		heard->time = time;
		heard->link = arrival->link->name;
		heard->route = arrival->route;
		heard->reset_reported = false;
	}
}

/* A beacon under the key that 6TiSCH publishes gives the ASN, but anyone can make or replay one. */
static bool is_public_beacon(const struct bridge *bridge, const struct wsn_verdict *verdict)
{
	struct wsn_key_status key = WSN_INIT(wsn_key_status);

	return verdict->header->type == WSN_FRAME_BEACON &&
	       wsn_gateway_key_at(bridge->gateway, verdict->key_index, &key) && key.known && key.known->beacons_only;
}

static void take_verdict(struct bridge *bridge, const struct wsn_verdict *verdict, const struct arrival *arrival)
{
	if (verdict->code != WSN_VERDICT_OK)
		refuse(bridge, verdict);
	else if (is_public_beacon(bridge, verdict))
		bridge->refused[WSN_VERDICT_PUBLIC_KEY]++;
	else
		accept_frame(bridge, verdict, arrival);
}

/* Returns whether it is for the gateway to judge. */
static bool screen(struct bridge *bridge, struct arrival *arrival)
{
	if (arrival->number)
		return true;
	arrival->number = ++bridge->numbered;
	if (arrival->state != ARRIVAL_SOUND) {
		bridge->refused[arrival->state == ARRIVAL_BAD_FCS ? WSN_VERDICT_BAD_FCS : WSN_VERDICT_MALFORMED]++;
		return false;
	}
	if (bridge->forwards) {
		message_pack_raw(&bridge->outbox.messages, arrival, bridge->config.name);
		bridge->outbox.message_count++;
	}
	bridge->outbox.frame_count += !bridge->gateway;
	return bridge->gateway != NULL;
}

/* With `patient`, throttled frames go back to the queue. Returns whether none did. */
static bool judge_batch(struct bridge *bridge, uint64_t now, bool patient)
{
	struct wsn_rx frames[WSN_GATEWAY_BATCH];
	const struct wsn_rx *batch[WSN_GATEWAY_BATCH];
	const struct wsn_verdict *verdicts[WSN_GATEWAY_BATCH];
	struct arrival *arrivals[WSN_GATEWAY_BATCH];
	size_t count = 0, postponed = 0;

	for (size_t i = 0; i < WSN_GATEWAY_BATCH && (arrivals[count] = queue_pop(bridge->queue)); i++) {
		bridge->judged++;
		arrivals[count]->link->judged++;
		if (!screen(bridge, arrivals[count]))
			continue;
		frames[count] = rx_of(arrivals[count], now + bridge->cap_clock_ahead);
		batch[count] = &frames[count];
		count++;
	}
	if (count && (!bridge->gateway || wsn_gateway_receive(bridge->gateway, batch, verdicts, count) != WSN_OK)) {
		bridge->refused[WSN_VERDICT_UNSUPPORTED] += count;
		return true;
	}
	for (size_t i = 0; i < count; i++) {
		if (verdicts[i]->settled) {
			bridge->refused[WSN_VERDICT_HELD]--;
			take_verdict(bridge, verdicts[i]->settled, arrivals[i]);
		}
		if (verdicts[i]->code == WSN_VERDICT_THROTTLED)
			report_flood(bridge, inlet_of(arrivals[i]), now);
		if (verdicts[i]->code == WSN_VERDICT_THROTTLED && patient)
			arrivals[postponed++] = arrivals[i];
		else
			take_verdict(bridge, verdicts[i], arrivals[i]);
	}
	bridge->judged -= postponed;
	for (size_t i = postponed; i--;) {
		arrivals[i]->link->judged--;
		queue_put_back(bridge->queue, arrivals[i]);
	}
	return !postponed;
}

/* A broker's backlog can hold other networks' frames, which all fail. Going slowly loses none of ours among them. */
static bool every_input_can_wait(const struct bridge *bridge)
{
	for (const struct inlet *inlet = bridge->inlets; inlet < bridge->inlets + SLOTS; inlet++)
		if (inlet->link.in_use && inlet->link.patience == PATIENCE_RADIO)
			return false;
	return true;
}

bool intake_run(struct bridge *bridge, uint64_t now)
{
	/* Refused frames fill no group, so this is what gives the rest of the loop its turn during a flood. */
	static const uint64_t most_a_turn = 8192;
	uint64_t before = bridge->judged;
	bool patient = every_input_can_wait(bridge), flowing = true;

	while (flowing && bridge->judged - before < most_a_turn && outbox_is_open(&bridge->outbox) &&
	       !outbox_group_is_full(&bridge->outbox) && queue_refill(bridge->queue))
		flowing = judge_batch(bridge, now, patient);
	return bridge->judged != before;
}

void intake_recount_held(struct bridge *bridge)
{
	struct wsn_totals totals = WSN_INIT(wsn_totals);
	uint64_t before = bridge->refused[WSN_VERDICT_HELD];

	if (bridge->gateway)
		wsn_gateway_totals(bridge->gateway, &totals);

	uint64_t held = bridge->refused[WSN_VERDICT_HELD] = totals.verdicts[WSN_VERDICT_HELD];

	if (held > before)
		bridge->inherited += held - before;
	else
		bridge->refused[WSN_VERDICT_UNCONFIRMED] += before - held;
}

void intake_tick(struct bridge *bridge, uint64_t now)
{
	for (struct inlet *inlet = bridge->inlets; inlet < bridge->inlets + SLOTS; inlet++)
		if (inlet->link.in_use && now - inlet->flooded_at > FLOOD_OVER_AFTER)
			health_recover(&inlet->flood);
}
