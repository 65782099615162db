#include "wsncrypto/simulate/traffic.h"

#include <stdlib.h>

#include "common/cursor.h"
#include "common/output.h"

#define LOCAL_ADDRESS 0x0200000000000000ULL /* the EUI-64 bit that no maker's address has */
#define TX_OFFSET_US 2120
#define RETRY_US 3000
#define RESERVED_COUNTERS 256 /* what a mote that stores its counter skips when it reboots */
#define CHANNEL 26

struct mote {
	struct wsn_address address;
	uint32_t counter, readings;
};

struct traffic {
	const struct traffic_plan *plan;
	const struct wsn_format_info *stack;
	struct sealer *sealer;
	traffic_fn *hear;
	void *user;
	struct traffic_totals *totals;
	struct wsn_frame_header data, beacon;
	struct mote *motes;
	uint64_t random, first_asn, slots, next_beacon_us;
	uint32_t slot_us;
	bool stores_counters;
};

/* SplitMix64 (Steele, Lea and Flood, 2014): a seed gives the same traffic on every machine. */
static uint64_t draw(struct traffic *traffic)
{
	uint64_t z = traffic->random += 0x9e3779b97f4a7c15;

	z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
	z = (z ^ z >> 27) * 0x94d049bb133111eb;
	return z ^ z >> 31;
}

static double draw_fraction(struct traffic *traffic)
{
	return (double)(draw(traffic) >> 11) / (double)(1ULL << 53);
}

static bool happens(struct traffic *traffic, double chance)
{
	return chance > 0 && draw_fraction(traffic) < chance;
}

/* Made-up motes differ from run to run, in their addresses or else their counters, so that they share no nonce. */
static void make_motes(struct traffic *traffic)
{
	const struct traffic_plan *plan = traffic->plan;
	uint64_t base = draw(traffic);
	uint32_t counter =
		plan->has_counter && !traffic->stack->tsch ? (uint32_t)plan->counter : traffic->stack->first_counter;
	struct wsn_address first = { .value = (LOCAL_ADDRESS | base >> 32 << 24) + 1, .len = 8 };

	if (traffic->stack->family == WSN_FAMILY_TINYSEC) {
		first = (struct wsn_address){ .value = 1, .len = 2 };
		if (!plan->has_counter)
			counter = (uint32_t)(base >> (traffic->stores_counters ? 33 : 49));
	}
	for (size_t i = 0; i < plan->motes; i++, first.value++) {
		traffic->motes[i] = (struct mote){ first, counter, 0 };
		if (plan->listed)
			traffic->motes[i].address = keyfile_mote_address(&traffic->sealer->keys->motes[i]);
	}
}

/* Text that names the mote and its reading; over 802.15.4, in UDP under 6LoWPAN's shortest header (RFC 6282). */
static void fill_payload(const struct traffic *traffic, size_t index, uint8_t *payload)
{
	static const uint8_t udp[] = { 0x7e, 0x33, 0xf7, 0x01 };
	char *to = (char *)payload;

	if (traffic->stack->family == WSN_FAMILY_IEEE802154)
		to = mempcpy(to, udp, sizeof(udp));
	to = put_decimal(put_text(to, "mote "), index + 1);
	to = put_decimal(put_text(to, " #"), traffic->motes[index].readings);
	if (to < (char *)payload + traffic->plan->payload_len)
		memset(to, '.', (size_t)((char *)payload + traffic->plan->payload_len - to));
}

/* Takes the first free slot from the given time, and returns when the sniffer's clock hears the frame. */
static uint64_t take_slot(struct traffic *traffic, uint64_t at_us)
{
	const struct traffic_plan *plan = traffic->plan;
	uint64_t slot = at_us / traffic->slot_us > traffic->slots ? at_us / traffic->slot_us : traffic->slots;
	double heard_us = (double)(slot * traffic->slot_us + TX_OFFSET_US) * (1 + plan->drift_ppm / 1e6);

	traffic->slots = slot + 1;
	traffic->sealer->security.asn = traffic->first_asn + slot;
	heard_us += plan->jitter_ms * 1000 * (2 * draw_fraction(traffic) - 1);
	return heard_us > 0 ? (uint64_t)heard_us : 0;
}

static bool transmit(struct traffic *traffic, struct wsn_frame_header *header, struct wsn_bytes payload,
		     uint64_t heard_us)
{
	uint8_t bytes[WSN_MAX_FRAME_LEN];
	struct wsn_buffer wire = { bytes, sizeof(bytes), 0 };

	traffic->sealer->security.has_sender = true;
	traffic->sealer->security.sender = header->src.value;
	if (!sealer_use_key(traffic->sealer, header) || !sealer_seal(traffic->sealer, header, payload, &wire, NULL))
		return false;
	if (happens(traffic, traffic->plan->loss)) {
		traffic->totals->lost++;
		return true;
	}

	const struct wsn_rx rx = {
		.wire = { bytes, wire.len },
		.time_us = traffic->plan->start_us + heard_us,
		.asn = traffic->sealer->security.asn,
		.rssi = (int16_t)(-50 - (int)(header->src.value % 40)),
		.channel = CHANNEL,
		.has_time = true,
		.has_asn = traffic->stack->tsch,
		.has_rssi = true,
		.has_channel = true,
	};

	traffic->totals->heard++;
	return traffic->hear(traffic->user, &rx);
}

static bool send_beacons(struct traffic *traffic, uint64_t until_us)
{
	uint8_t payload[WSN_TSCH_BEACON_LEN];

	while (traffic->stack->tsch && traffic->next_beacon_us <= until_us) {
		uint64_t heard_us = take_slot(traffic, traffic->next_beacon_us);

		traffic->next_beacon_us += (uint64_t)(traffic->plan->beacon_s * 1e6);
		traffic->beacon.sequence++;
		traffic->totals->beacons++;
		wsn_tsch_beacon_payload(traffic->sealer->security.asn, payload);
		if (!transmit(traffic, &traffic->beacon, (struct wsn_bytes){ payload, sizeof(payload) }, heard_us))
			return false;
	}
	return true;
}

static void reboot(struct traffic *traffic, struct mote *mote)
{
	traffic->totals->reboots++;
	if (!traffic->stores_counters)
		mote->counter = traffic->stack->first_counter;
	else if (mote->counter < UINT32_MAX - RESERVED_COUNTERS)
		mote->counter += RESERVED_COUNTERS;
}

static bool send_reading(struct traffic *traffic, size_t index, uint64_t at_us)
{
	const struct traffic_plan *plan = traffic->plan;
	struct mote *mote = &traffic->motes[index];
	struct wsn_frame_header *header = &traffic->data;
	uint8_t bytes[WSN_MAX_FRAME_LEN];
	const struct wsn_bytes payload = { bytes, (size_t)plan->payload_len };
	bool tsch = traffic->stack->tsch;

	if (mote->readings++ && happens(traffic, plan->reboots))
		reboot(traffic, mote);
	header->src.value = mote->address.value;
	header->src.len = mote->address.len;
	header->counter = mote->counter++;
	header->sequence = (uint8_t)header->counter;
	if (traffic->stack->family == WSN_FAMILY_TINYSEC)
		put_le(header->pad, draw(traffic), sizeof(header->pad));
	fill_payload(traffic, index, bytes);
	if (!transmit(traffic, header, payload, tsch ? take_slot(traffic, at_us) : at_us))
		return false;
	if (!happens(traffic, plan->retries))
		return true;
	traffic->totals->retries++;

	/* Before the next mote's turn. TSCH seals it again, under the next slot. */
	double half_turn_us = plan->interval_s * 1e6 / (double)plan->motes / 2;

	return transmit(traffic, header, payload,
			tsch ? take_slot(traffic, at_us)
			     : at_us + (half_turn_us < RETRY_US ? (uint64_t)half_turn_us : RETRY_US));
}

static bool start_headers(struct traffic *traffic)
{
	const struct wsn_network *network = &traffic->sealer->keys->network;
	struct wsn_frame_header *data = &traffic->data, *beacon = &traffic->beacon;

	*data = *beacon = (struct wsn_frame_header)WSN_INIT(wsn_frame_header);
	if (wsn_frame_header_init(data, network, WSN_FRAME_DATA) != WSN_OK ||
	    (traffic->stack->tsch && wsn_frame_header_init(beacon, network, WSN_FRAME_BEACON) != WSN_OK))
		return report_error("%s cannot send with these settings", traffic->stack->name);
	data->dst.value = beacon->dst.value = traffic->sealer->receiver = WSN_BROADCAST;
	data->dst.len = beacon->dst.len = traffic->stack->family == WSN_FAMILY_NATIVE ? 0 : 2;
	beacon->src.value = traffic->motes[0].address.value;
	beacon->src.len = 8;
	return true;
}

bool traffic_play(const struct traffic_plan *plan, struct sealer *sealer, traffic_fn *hear, void *user,
		  struct traffic_totals *totals)
{
	const struct wsn_network *network = &sealer->keys->network;
	struct traffic traffic = {
		plan,
		stack_of(sealer->keys),
		sealer,
		hear,
		user,
		totals,
		.motes = must_have(calloc((size_t)plan->motes, sizeof(struct mote))),
		.random = plan->seed,
		.first_asn = plan->counter,
		.slot_us = slot_us_of(network),
	};

	traffic.stores_counters = stack_is_thread(network->format) || traffic.stack->family == WSN_FAMILY_NATIVE ||
				  network->format == wsn_format_find("tinysec-gcm");
	make_motes(&traffic);

	bool playing = start_headers(&traffic);

	for (uint64_t i = 0; playing && i < plan->frames; i++) {
		uint64_t at_us = (uint64_t)((double)i * plan->interval_s * 1e6 / (double)plan->motes);

		playing = send_beacons(&traffic, at_us) && send_reading(&traffic, (size_t)(i % plan->motes), at_us);
	}
	free(traffic.motes);
	return playing;
}
