/* Shah and Jinwala, "Performance Analysis of Symmetric Key Ciphers in Linear and Grid Based Sensor Networks",
 * Computer Science & Information Technology, 2018: Tables 4 and 5. */
#include <math.h>

#include "output/table.h"
#include "paper/papers.h"
#include "timing/results.h"

#define BULK_SIZE 96 /* whole blocks of 8, 12 and 16 bytes */

static const struct entry {
	const char *name, *alg;
	size_t block_len;
	int sky, z1;
} entries[] = {
	{ "AES (Contiki)", "aes128", 16, 1503, 633 },
	{ "AES (Public)", "aes128", 16, 1582, 285 },
	{ "HIGHT", "hight", 8, 1461, 167 },
	{ "IDEA", "idea", 8, 2375, 643 },
	{ "KLEIN64", "klein64", 8, 1401, 184 },
	{ "KLEIN96", "klein96", 8, 1562, 262 },
	{ "LBLOCK", "lblock", 8, 1404, 176 },
	{ "LED64", "led64", 8, 7819, 2899 },
	{ "LED128", "led128", 8, 11117, 4342 },
	{ "MIBS64", "mibs64", 8, 1559, 242 },
	{ "MIBS80", "mibs80", 8, 1632, 277 },
	{ "PRESENT_Size", "present80", 8, 4224, 1300 },
	{ "PRESENT_Speed", "present80", 8, 3715, 896 },
	{ "PICCOLO80", "piccolo80", 8, 1487, 237 },
	{ "PICCOLO128", "piccolo128", 8, 1512, 251 },
	{ "SEA", "sea96-bloc", 12, 1665, 310 },
	{ "SIMON128", "simon128-128", 16, 1808, 373 },
	{ "SPECK128", "speck128-128", 16, 1403, 128 },
	{ "TWINE80", "twine80", 8, 1668, 307 },
	{ "TWINE128", "twine128", 8, 1716, 336 },
};

#define ENTRIES COUNT_OF(entries)

static const struct column columns[] = {
	{ "rank", "rank here" },
	{ "name", "cipher" },
	{ "alg", "ours" },
	{ "init_ns", "key setup ns" },
	{ "block_ns", "one block ns" },
	{ "bulk_ns", "96 bytes ns" },
	{ "sky", "Sky count" },
	{ "sky_rank", "Sky rank" },
	{ "z1", "Z1 count" },
	{ "z1_rank", "Z1 rank" },
	{ 0 },
};

static int rank_of(const double values[ENTRIES], size_t index)
{
	int rank = 1;

	for (size_t i = 0; i < ENTRIES; i++)
		rank += values[i] < values[index];
	return rank;
}

void shah_tables(json_t *tables, const struct source *source)
{
	json_t *table = table_new(tables, "ranking", columns, SHAH ", Tables 4 and 5: block ciphers ranked");
	double init[ENTRIES], block[ENTRIES], bulk[ENTRIES], total[ENTRIES], sky[ENTRIES], z1[ENTRIES];

	for (size_t i = 0; i < ENTRIES; i++) {
		const struct entry *entry = &entries[i];

		init[i] = source_ns(source, (struct ask){ entry->alg, OP_INIT, .size = entry->block_len });
		block[i] = source_ns(source, (struct ask){ entry->alg, OP_FORWARD, .size = entry->block_len });
		bulk[i] = source_ns(source, (struct ask){ entry->alg, OP_FORWARD, .size = BULK_SIZE });
		total[i] = init[i] + block[i];
		sky[i] = entry->sky;
		z1[i] = entry->z1;
	}
	for (int rank = 1; rank <= (int)ENTRIES; rank++) {
		for (size_t i = 0; i < ENTRIES; i++) {
			if (isnan(total[i]) || rank_of(total, i) != rank)
				continue;
			json_t *row = table_add(table, json_pack("{si ss ss sf sf si si si si}", "rank", rank, "name",
								 entries[i].name, "alg", entries[i].alg, "init_ns",
								 init[i], "block_ns", block[i], "sky", entries[i].sky,
								 "sky_rank", rank_of(sky, i), "z1", entries[i].z1,
								 "z1_rank", rank_of(z1, i)));

			set_number(row, "bulk_ns", bulk[i]);
		}
	}
	table_note(table, "Departure: the paper does not say what work it timed. We rank by key setup plus one block.");
	table_note(table,
		   "Departure: its counts, which it calls CPU cycles, are Energest timer ticks of a whole simulated "
		   "node, so only their order can be compared.");
	table_note(table, "Departure: it had two programs each for AES and PRESENT, and we have one. AES here uses the "
			  "CPU's instructions if it has them.");
}
