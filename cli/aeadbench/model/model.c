#include "model/model.h"

#include <math.h>

#include "output/table.h"

#define FRAME_OVERHEAD 8 /* preamble, start of frame, length and FCS */

/* The radio draws the 20 mA at 3 V of Shah and Jinwala's Sky mote; the line is their (7, 2) network and the grid has
 * their five rows. The chain and star are the Mulle report's. The battery stands for two AA cells. */
const struct network usual_network = {
	.size = 64,
	.ad_len = 21,
	.tag_len = 8,
	.kbit = NAN,
	.tx_mw = 60,
	.rx_mw = 60,
	.slots = 1,
	.slotframe = 101,
	.relays = 4,
	.sources = 5,
	.rate = NAN,
	.overhead_us = NAN,
	.nodes = 7,
	.reach = 2,
	.rows = 5,
	.period = 60,
	.battery_mah = 2500,
};

double air_us(const struct network *network, uint64_t tag_len)
{
	return 8e3 * (double)(FRAME_OVERHEAD + network->ad_len + network->size + tag_len) / network->kbit;
}

/* The next length up that the algorithm takes, or else its longest. Typed timings, and no tag at all, stay as asked. */
static size_t tag_on_air(const char *alg, size_t len)
{
	const struct wsn_aead *aead = wsn_aead_find(alg, NULL);

	if (!aead || !len)
		return len;
	const struct wsn_sizes *sizes = &wsn_aead_describe(aead)->tag;

	while (len < sizes->max && !wsn_sizes_allow(sizes, len))
		len++;
	return len < sizes->max ? len : sizes->max;
}

void add_cost_rows(json_t *table, const struct scenario *scenario, const struct network *network, cost_row_fn *fill)
{
	size_t size = (size_t)network->size, ad_len = (size_t)network->ad_len;

	for (size_t p = 0; p < scenario->platforms.count; p++) {
		const struct platform *platform = &scenario->platforms.at[p];
		size_t before = table_size(table);

		for (size_t i = 0; i < (platform->results ? json_array_size(scenario->algs) : 1); i++) {
			const char *alg =
				platform->results ? json_string_value(json_array_get(scenario->algs, i)) : "typed";
			size_t tag_len = tag_on_air(alg, (size_t)network->tag_len);
			struct packet_cost cost = {
				platform_us(platform, alg, OP_FORWARD, size, ad_len),
				platform_us(platform, alg, OP_BACKWARD, size, ad_len),
				platform_us(platform, alg, OP_VERIFY, size, ad_len),
				air_us(network, tag_len),
			};

			if (isnan(cost.seal_us))
				continue;
			if (tag_len != network->tag_len)
				table_note(table, "On %s, %s is given a tag of %zu bytes, since it cannot take %d.",
					   platform->name, alg, tag_len, (int)network->tag_len);
			if (table_size(table) == before)
				fill(table_add(table, json_pack("{ss ss}", "platform", platform->name, "alg", "none")),
				     network, &platform->power, (struct packet_cost){ .air_us = air_us(network, 0) });
			fill(table_add(table, json_pack("{ss ss}", "platform", platform->name, "alg", alg)), network,
			     &platform->power, cost);
		}
	}
}

void note_power(json_t *table, const struct scenario *scenario)
{
	for (size_t i = 0; i < scenario->platforms.count; i++) {
		const struct platform *platform = &scenario->platforms.at[i];
		const struct power *power = &platform->power;

		if (power->board)
			table_note(table,
				   "Energy for %s is modelled: %s profile, %g mW computing and %g idle; radio %g mW "
				   "sending and %g receiving.",
				   platform->name, power->board, power->active_mw, power->idle_mw,
				   scenario->network.tx_mw, scenario->network.rx_mw);
		else
			table_note(table, "Energy for %s counts the radio alone; --board adds the CPU.",
				   platform->name);
	}
}
