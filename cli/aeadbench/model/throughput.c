/* The Mulle report's two networks: a chain whose relays verify, and a star whose sink drops what arrives while it is
 * busy. The report gives counts but no model, so two figures are fitted to its Table II. */
#include <math.h>

#include "model/model.h"
#include "output/table.h"
#include "paper/papers.h"
#include "timing/results.h"

#define MULLE_KBIT 40
#define MULLE_SOURCES 5
#define MULLE_SECONDS 20
#define FIT_STEP_US 10
#define FIT_LIMIT_US 50000

static const struct mulle_timing mulle_plain = { .name = "plain" };

/* Table II: packets per source in 20 s, as the mean of its four runs. */
static const struct {
	const struct mulle_timing *timing;
	double received, dropped;
} star_counts[] = {
	{ &mulle_plain, (160 + 159 + 160 + 155) / 4.0, 0 },
	{ &mulle_ccm, (84 + 84 + 84 + 85) / 4.0, (72 + 72 + 70 + 71) / 4.0 },
	{ &mulle_scm, (157 + 157 + 155 + 156) / 4.0, 0 },
};

struct flow {
	double sent, received; /* a second, for each source */
};

/* Sources that always have a packet ready take turns on the channel, so packets arrive evenly. A sink that needs more
 * than one gap, and at most two, takes every second packet; and so on. */
static struct flow star_flow(const struct network *network, struct packet_cost cost)
{
	double sources = (double)network->sources;
	double gap_us = fmax(fmax(1e6 / network->rate, cost.seal_us + cost.air_us) / sources, cost.air_us);
	double sent = 1e6 / gap_us / sources;

	return (struct flow){ sent, sent / fmax(1, ceil((cost.open_us + network->overhead_us) / gap_us)) };
}

static struct flow mulle_flow(size_t row, double rate, double overhead_us)
{
	const struct mulle_timing *timing = star_counts[row].timing;
	struct network network = { .sources = MULLE_SOURCES, .rate = rate, .overhead_us = overhead_us };

	return star_flow(&network, (struct packet_cost){ .seal_us = timing->seal_us, .open_us = timing->open_us });
}

struct fit {
	double rate, overhead_us;
	double least_us, most_us; /* any overhead between these fits as well */
};

static struct fit fit_star(void)
{
	struct fit fit = { 0 };
	double best = INFINITY;

	for (size_t i = 0; i < COUNT_OF(star_counts); i++)
		fit.rate += star_counts[i].received + star_counts[i].dropped;
	fit.rate /= MULLE_SECONDS * (double)(size_t)COUNT_OF(star_counts);
	for (int us = 0; us <= FIT_LIMIT_US; us += FIT_STEP_US) {
		double error = 0;

		for (size_t i = 0; i < COUNT_OF(star_counts); i++)
			error += pow(MULLE_SECONDS * mulle_flow(i, fit.rate, us).received / star_counts[i].received - 1,
				     2);
		/* The slack keeps equal errors equal on x87. */
		fit.least_us = error < best - 1e-9 ? us : fit.least_us;
		fit.most_us = error < best + 1e-9 ? us : fit.most_us;
		best = fmin(best, error);
	}
	fit.overhead_us = (fit.least_us + fit.most_us) / 2;
	return fit;
}

static struct network with_defaults(const struct network *given)
{
	struct network network = *given;
	struct fit fit = fit_star();

	network.kbit = isnan(network.kbit) ? MULLE_KBIT : network.kbit;
	network.rate = isnan(network.rate) ? fit.rate : network.rate;
	network.overhead_us = isnan(network.overhead_us) ? fit.overhead_us : network.overhead_us;
	return network;
}

static const char *origin(double given)
{
	return isnan(given) ? "fitted to " MULLE : "typed";
}

/* The source starts its next packet when it overhears the last relay, so one packet is in the chain at a time. */
static void fill_chain_row(json_t *row, const struct network *network, const struct power *power,
			   struct packet_cost cost)
{
	double relays = (double)network->relays;
	double transit_us =
		cost.seal_us + (relays + 1) * cost.air_us + relays * (cost.verify_us + network->overhead_us);
	double sink_us = cost.open_us + network->overhead_us;
	double rate = 1e6 / (transit_us * fmax(1, ceil(sink_us / transit_us)));

	(void)power;
	set_number(row, "verify_us", cost.verify_us);
	set_number(row, "latency_ms", (transit_us + sink_us) / 1e3);
	set_number(row, "packets_s", rate);
	set_number(row, "payload_bit_s", rate * 8 * (double)network->size);
}

void chain_tables(json_t *tables, const struct scenario *scenario)
{
	static const struct column columns[] = {
		{ "platform", "platform" },
		{ "alg", "algorithm" },
		{ "verify_us", "relay's check µs" },
		{ "latency_ms", "latency ms" },
		{ "packets_s", "packets/s" },
		{ "payload_bit_s", "payload bit/s" },
		{ 0 },
	};
	struct network network = with_defaults(&scenario->network);
	json_t *table =
		table_new(tables, "chain", columns, "A chain of %d verifying relays (modelled)", (int)network.relays);

	add_cost_rows(table, scenario, &network, fill_chain_row);
	for (size_t i = 1; i < COUNT_OF(star_counts) && network.size == MULLE_SIZE; i++) {
		const struct mulle_timing *timing = star_counts[i].timing;

		fill_chain_row(
			table_add(table, json_pack("{ss ss}", "platform", "Mulle (published)", "alg", timing->name)),
			&network, NULL,
			(struct packet_cost){ timing->seal_us, timing->open_us, timing->verify_us,
					      air_us(&network, network.tag_len) });
	}
	table_note(table,
		   "%d-byte payloads at %g kbit/s, one in the chain at a time. Each receiver adds %.0f µs (%s). The "
		   "report's chain counts are only in a plot, so this model is not checked against them.",
		   (int)network.size, network.kbit, network.overhead_us, origin(scenario->network.overhead_us));
}

static void fill_star_row(json_t *row, const struct network *network, const struct power *power,
			  struct packet_cost cost)
{
	struct flow flow = star_flow(network, cost);

	(void)power;
	set_number(row, "open_us", cost.open_us);
	set_number(row, "received", MULLE_SECONDS * flow.received);
	set_number(row, "dropped", MULLE_SECONDS * (flow.sent - flow.received));
	set_number(row, "packets_s", flow.received * (double)network->sources);
	set_number(row, "capacity_s", 1e6 / (cost.open_us + network->overhead_us));
}

static void add_published_star(json_t *tables)
{
	static const struct column columns[] = {
		{ "alg", "mode" },
		{ "received", "received, model" },
		{ "published_received", "published" },
		{ "error_percent", "error %" },
		{ "dropped", "dropped, model" },
		{ "published_dropped", "published" },
		{ 0 },
	};
	json_t *table =
		table_new(tables, "star-published", columns, "The Mulle report, Table II: packets per source in 20 s");
	struct fit fit = fit_star();

	for (size_t i = 0; i < COUNT_OF(star_counts); i++) {
		struct flow flow = mulle_flow(i, fit.rate, fit.overhead_us);
		double received = MULLE_SECONDS * flow.received;

		table_add(table,
			  json_pack("{ss sf sf sf sf sf}", "alg", star_counts[i].timing->name, "received", received,
				    "published_received", star_counts[i].received, "error_percent",
				    100 * (received / star_counts[i].received - 1), "dropped",
				    MULLE_SECONDS * flow.sent - received, "published_dropped", star_counts[i].dropped));
	}
	json_object_set_new(table, "fitted", json_pack("{sf sf}", "rate", fit.rate, "overhead_us", fit.overhead_us));
	table_note(table,
		   "Two figures are fitted to these counts: a send rate of %.2f packets/s for each source, and a sink "
		   "overhead of %.0f µs. Any overhead from %.0f to %.0f µs fits as well; this is the middle.",
		   fit.rate, fit.overhead_us, fit.least_us, fit.most_us);
}

void star_tables(json_t *tables, const struct scenario *scenario)
{
	static const struct column columns[] = {
		{ "platform", "platform" },
		{ "alg", "algorithm" },
		{ "open_us", "open µs" },
		{ "received", "received per source in 20 s" },
		{ "dropped", "dropped" },
		{ "packets_s", "packets/s in all" },
		{ "capacity_s", "sink's limit /s" },
		{ 0 },
	};
	struct network network = with_defaults(&scenario->network);
	json_t *table = table_new(tables, "star", columns, "A star of %d sources and a sink with no queue (modelled)",
				  (int)network.sources);

	add_cost_rows(table, scenario, &network, fill_star_row);
	table_note(table,
		   "%d-byte payloads at %g kbit/s. Each source offers %.3g packets/s (%s), and the sink adds %.0f µs "
		   "to each (%s).",
		   (int)network.size, network.kbit, network.rate, origin(scenario->network.rate), network.overhead_us,
		   origin(scenario->network.overhead_us));
	add_published_star(tables);
}
