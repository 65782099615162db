/* Jariwala and Jinwala, "Evaluating Galois Counter Mode in Link Layer Security Architecture for Wireless Sensor
 * Networks", International Journal of Network Security & Its Applications, 2010: section 4.2. */
#include <math.h>

#include "output/table.h"
#include "paper/papers.h"
#include "timing/results.h"

/* TinySec's usual packet. */
#define HEADER_LEN 8
#define PAYLOAD_LEN 29
#define TAG_LEN 4

static size_t padded(size_t len, size_t block_len)
{
	return (len + block_len - 1) / block_len * block_len;
}

/* CBC-MAC is CBC encryption of which only the last block is kept. */
static double cbc_with_mac_ns(const struct source *source, const char *cbc, size_t block_len)
{
	return source_ns(source, (struct ask){ cbc, OP_FORWARD, .size = padded(PAYLOAD_LEN, block_len) }) +
	       source_ns(source, (struct ask){ cbc, OP_FORWARD, .size = padded(HEADER_LEN + PAYLOAD_LEN, block_len) });
}

void jariwala_tables(json_t *tables, const struct source *source)
{
	static const struct column columns[] = {
		{ "scheme", "scheme" },
		{ "alg", "ours" },
		{ "ns", "here ns" },
		{ "ratio", "here / Skipjack" },
		{ "published_ratio", "Mica2 cycles / Skipjack" },
		{ 0 },
	};
	const struct {
		const char *scheme, *alg;
		double ns, published_percent_more;
	} rows[] = {
		{ "Skipjack, CBC with CBC-MAC", "cbc-skipjack", cbc_with_mac_ns(source, "cbc-skipjack", 8), 0 },
		{ "the same, as TinySec ships it", "tinysec",
		  source_ns(source, (struct ask){ "tinysec", OP_FORWARD, .size = PAYLOAD_LEN }), 0 },
		{ "AES, CBC with CBC-MAC", "cbc-aes128", cbc_with_mac_ns(source, "cbc-aes128", 16), 379.74 },
		{ "AES-GCM", "gcm-aes128",
		  source_ns(source,
			    (struct ask){ "gcm-aes128", OP_FORWARD, PAYLOAD_LEN, HEADER_LEN, .tag_len = TAG_LEN }),
		  211.24 },
	};
	json_t *table = table_new(tables, "tinysec", columns, JARIWALA ", section 4.2: protecting a TinySec packet");

	for (size_t i = 0; i < COUNT_OF(rows); i++)
		if (!isnan(rows[i].ns))
			set_number(table_add(table, json_pack("{ss ss sf sf}", "scheme", rows[i].scheme, "alg",
							      rows[i].alg, "ns", rows[i].ns, "published_ratio",
							      1 + rows[i].published_percent_more / 100)),
				   "ratio", rows[i].ns / rows[0].ns);
	table_note(table,
		   "Departure: the paper counted the cycles of a simulated Mica2 running a whole application, and "
		   "gives no packet size. We time the cryptography of a %d-byte payload with an %d-byte header.",
		   PAYLOAD_LEN, HEADER_LEN);
	table_note(table,
		   "Departure: CBC with CBC-MAC is the sum of two CBC passes, over the payload and over header and "
		   "payload, each padded to whole blocks.");
	table_note(table,
		   "Departure: AES uses the CPU's instructions if it has them; --engine table is nearest to a mote.");
}
