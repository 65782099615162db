/* Shah and Jinwala's line and grid, with hop-by-hop aggregation: in each round a node opens the packets of the nodes
 * within its reach upstream, adds its own reading and seals one packet. A grid is rows of lines, whose last nodes form
 * one more line to the sink. The paper describes the networks but gives no equations, so these are ours. */
#include <math.h>

#include "model/model.h"
#include "output/table.h"
#include "timing/results.h"

#define IEEE802154_KBIT 250
#define BATTERY_VOLTS 3
#define SECONDS_A_DAY 86400

static const struct column columns[] = {
	{ "platform", "platform" },
	{ "alg", "algorithm" },
	{ "crypto_uj", "crypto µJ" },
	{ "node_uj", "busiest node µJ" },
	{ "network_uj", "network µJ" },
	{ "days", "battery days" },
	{ "forwarding_days", "days without aggregation" },
	{ "note", "note" },
	{ 0 },
};

/* Packets opened by the last node of a line, and by all of them. */
static double most_opened(double nodes, double reach)
{
	return fmin(reach, nodes - 1);
}

static double all_opened(double nodes, double reach)
{
	double most = most_opened(nodes, reach);

	return most * (most + 1) / 2 + most * (nodes - 1 - most);
}

/* NAN if the work of a round does not fit in its period. */
static double battery_days(const struct network *network, const struct power *power, double uj, double busy_us)
{
	double milliwatts = uj / 1e3 / network->period + power->idle_mw;

	return busy_us / 1e6 > network->period
		       ? NAN
		       : network->battery_mah * 3600 * BATTERY_VOLTS / milliwatts / SECONDS_A_DAY;
}

static void fill_row(json_t *row, const struct network *network, const struct power *power, struct packet_cost cost)
{
	double nodes = (double)network->nodes, rows = (double)network->rows, reach = (double)network->reach;
	double opened = most_opened(nodes, reach) + most_opened(rows, reach), others = rows * nodes - 1;
	/* Idle power runs all the time, so it is charged to the battery and not to a packet. */
	double cpu_mw = power->board ? power->active_mw - power->idle_mw : 0;
	double tx_uj = network->tx_mw * cost.air_us / 1e3, rx_uj = network->rx_mw * cost.air_us / 1e3;
	double send_uj = tx_uj + cpu_mw * cost.seal_us / 1e3, receive_uj = rx_uj + cpu_mw * cost.open_us / 1e3;
	double relay_uj = rx_uj + cpu_mw * cost.verify_us / 1e3 + tx_uj, node_uj = send_uj + opened * receive_uj;
	double send_us = cost.seal_us + cost.air_us, busy_us = send_us + opened * (cost.air_us + cost.open_us);

	if (power->board)
		set_number(row, "crypto_uj", cpu_mw * (cost.seal_us + opened * cost.open_us) / 1e3);
	set_number(row, "node_uj", node_uj);
	set_number(row, "network_uj",
		   rows * nodes * send_uj + (rows * all_opened(nodes, reach) + all_opened(rows, reach)) * receive_uj);
	set_number(row, "days", battery_days(network, power, node_uj, busy_us));
	set_number(row, "forwarding_days",
		   battery_days(network, power, send_uj + others * relay_uj,
				send_us + others * (2 * cost.air_us + cost.verify_us)));
	if (busy_us / 1e6 > network->period)
		json_object_set_new(row, "note", json_string("too slow for the period"));
}

static void add_battery_rows(json_t *table, const struct scenario *scenario, uint64_t rows)
{
	struct network network = scenario->network;

	network.rows = rows;
	network.kbit = isnan(network.kbit) ? IEEE802154_KBIT : network.kbit;
	add_cost_rows(table, scenario, &network, fill_row);
	table_note(
		table,
		"Energy is for one round of %d-byte readings at %g kbit/s. Battery life is the busiest node's, with a "
		"round every %g s, on %g mAh at %d V. Without aggregation it verifies and forwards every reading.",
		(int)network.size, network.kbit, network.period, network.battery_mah, BATTERY_VOLTS);
	table_note(table,
		   "Sensing, retries, idle listening and self-discharge are left out, so lives are upper bounds.");
	note_power(table, scenario);
}

void line_tables(json_t *tables, const struct scenario *scenario)
{
	add_battery_rows(table_new(tables, "line", columns,
				   "A line of %d nodes with a reach of %d, aggregating (modelled)",
				   (int)scenario->network.nodes, (int)scenario->network.reach),
			 scenario, 1);
}

void grid_tables(json_t *tables, const struct scenario *scenario)
{
	add_battery_rows(table_new(tables, "grid", columns,
				   "A grid of %d by %d nodes with a reach of %d, aggregating (modelled)",
				   (int)scenario->network.rows, (int)scenario->network.nodes,
				   (int)scenario->network.reach),
			 scenario, scenario->network.rows);
}
