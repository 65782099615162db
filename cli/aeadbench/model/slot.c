/* Sciancalepore, Vučinić, Piro, Boggia and Watteyne, "Link-layer security in TSCH networks: effect on slot duration",
 * Transactions on Emerging Telecommunications Technologies, 2017: equations 1 and 2. */
#include <math.h>

#include "model/model.h"
#include "output/table.h"
#include "paper/papers.h"
#include "timing/results.h"

#define TS_MAX_TX_US 4256
#define TS_MAX_ACK_US 2400
#define FRAME_LEN 125 /* the longest, without its FCS */
#define HEADER_LEN 23 /* two long addresses, one PAN and TSCH's 2-byte security header */
#define ACK_LEN 27 /* that header and the time correction, which is not encrypted */
#define USUAL_LEVEL 5

/* application_bits is the A of equation 2. For ENC the paper prints 424, the figure for a 16-byte MIC; by the rule
 * that its other seven follow, 568 less 16 for the security header and less the MIC, it is 552. */
static const struct level {
	const char *name;
	size_t mic_len;
	bool encrypts;
	int application_bits;
} levels[] = {
	{ "none", 0, false, 568 },	{ "MIC-32", 4, false, 520 },	  { "MIC-64", 8, false, 488 },
	{ "MIC-128", 16, false, 424 },	{ "ENC", 0, true, 552 },	  { "ENC-MIC-32", 4, true, 520 },
	{ "ENC-MIC-64", 8, true, 488 }, { "ENC-MIC-128", 16, true, 424 },
};

/* The sender secures the frame (sec1), the receiver unsecures it (sec2) and secures the acknowledgement (sec3), and the
 * sender unsecures that (sec4). */
static void security_us(const struct platform *platform, const struct level *level, double sec[4])
{
	size_t covered = FRAME_LEN - level->mic_len, ad_len = level->encrypts ? HEADER_LEN : covered;

	for (size_t i = 0; i < 4; i++) {
		enum op op = i % 2 ? OP_BACKWARD : OP_FORWARD;

		if (level == &levels[0])
			sec[i] = 0;
		else if (!platform->results)
			sec[i] = platform->typed_sec_us[i];
		else if (i < 2)
			sec[i] = platform_us(platform, "ccm-aes128", op, covered - ad_len, ad_len);
		else
			sec[i] = platform_us(platform, "ccm-aes128", op, 0, ACK_LEN);
	}
}

static double slot_ms(const double sec[4])
{
	return (sec[0] + TS_MAX_TX_US + sec[1] + sec[2] + TS_MAX_ACK_US + sec[3]) / 1e3;
}

/* A node computes, sends and listens in turn, and idles while the other computes. */
static double node_uj(const struct network *network, const struct power *power, double own_us, double other_us,
		      double sends_us, double listens_us)
{
	double cpu = power->board ? power->active_mw * own_us + power->idle_mw * (other_us + sends_us + listens_us) : 0;

	return (cpu + network->tx_mw * sends_us + network->rx_mw * listens_us) / 1e3;
}

static void add_level(json_t *table, const struct network *network, const struct platform *platform, size_t number)
{
	static const char *const sec_keys[] = { "sec1_us", "sec2_us", "sec3_us", "sec4_us" };
	const struct level *level = &levels[number];
	double sec[4];

	security_us(platform, level, sec);
	double ms = slot_ms(sec), sender_us = sec[0] + sec[3], receiver_us = sec[1] + sec[2];

	if (isnan(ms))
		return;
	json_t *row = table_add(table, json_pack("{ss si ss si}", "platform", platform->name, "level", (int)number,
						 "name", level->name, "application_bits", level->application_bits));

	for (size_t i = 0; i < 4; i++)
		set_number(row, sec_keys[i], sec[i]);
	set_number(row, "tx_offset_us", sec[0]);
	set_number(row, "tx_ack_delay_us", receiver_us);
	set_number(row, "slot_us", 1e3 * ms);
	set_number(row, "sender_uj",
		   node_uj(network, &platform->power, sender_us, receiver_us, TS_MAX_TX_US, TS_MAX_ACK_US));
	set_number(row, "receiver_uj",
		   node_uj(network, &platform->power, receiver_us, sender_us, TS_MAX_ACK_US, TS_MAX_TX_US));
	set_number(row, "rate_bit_s",
		   (double)network->slots * level->application_bits / ((double)network->slotframe * ms / 1e3));
}

static double usual_slot_ms(const struct platform *platform)
{
	double sec[4];

	security_us(platform, &levels[USUAL_LEVEL], sec);
	return slot_ms(sec);
}

static void add_slot(json_t *table, const char *platform, const char *source, double ms)
{
	if (!isnan(ms))
		table_add(table, json_pack("{ss ss sf sf ss}", "platform", platform, "source", source, "slot_ms", ms,
					   "security_ms", ms - (TS_MAX_TX_US + TS_MAX_ACK_US) / 1e3, "fits",
					   ms <= 10 ? "yes" : "no"));
}

static void add_published(json_t *tables, const struct platforms *platforms)
{
	static const struct column columns[] = {
		{ "platform", "platform" },
		{ "source", "source" },
		{ "slot_ms", "slot ms" },
		{ "security_ms", "of which security ms" },
		{ "fits", "within the standard 10 ms" },
		{ 0 },
	};
	json_t *table =
		table_new(tables, "slot-published", columns, "Shortest slots at ENC-MIC-32, beside " SCIANCALEPORE);

	add_slot(table, "TelosB, software", "published", 88);
	add_slot(table, "TelosB, hardware", "published", 25);
	add_slot(table, "OpenMote-CC2538, hardware", "published", 9);
	for (size_t i = 0; i < platforms->count; i++)
		add_slot(table, platforms->at[i].name, "modelled", usual_slot_ms(&platforms->at[i]));
	table_note(table,
		   "The timings behind the published slots are only in the paper's plots. They include OpenWSN's key "
		   "look-up and the transfer to the radio; ours are CCM alone, unless you type your own.");
}

void slot_tables(json_t *tables, const struct scenario *scenario)
{
	static const struct column columns[] = {
		{ "platform", "platform" },
		{ "level", "level" },
		{ "name", "name" },
		{ "sec1_us", "sec1 µs" },
		{ "sec2_us", "sec2 µs" },
		{ "sec3_us", "sec3 µs" },
		{ "sec4_us", "sec4 µs" },
		{ "slot_us", "slot µs" },
		{ "sender_uj", "sender µJ" },
		{ "receiver_uj", "receiver µJ" },
		{ "application_bits", "payload bits" },
		{ "rate_bit_s", "rate bit/s" },
		{ 0 },
	};
	const struct network *network = &scenario->network;
	json_t *table = table_new(tables, "slot", columns, "The shortest TSCH slot for each security level (modelled)");

	for (size_t i = 0; i < scenario->platforms.count; i++) {
		const struct platform *platform = &scenario->platforms.at[i];

		for (size_t level = 0;
		     level < COUNT_OF(levels) && (platform->wanted || !isnan(usual_slot_ms(platform))); level++)
			add_level(table, network, platform, level);
	}
	table_note(table,
		   "Slot = sec1 + %d + sec2 + sec3 + %d + sec4 µs, for a 127-byte frame under ccm-aes128. ENC is "
		   "charged the whole of CCM.",
		   TS_MAX_TX_US, TS_MAX_ACK_US);
	table_note(table, "The rate is the most that a node with %d of every %d slots can send.", (int)network->slots,
		   (int)network->slotframe);
	note_power(table, scenario);
	add_published(tables, &scenario->platforms);
}
