/* A report that compares SCM and CCM on the iRoad Mulle under TinyOS 2: Table I and Figure 1. The copy that these
 * figures come from names no author, title or year. */
#include <math.h>

#include "output/table.h"
#include "paper/papers.h"
#include "timing/results.h"

const struct mulle_timing mulle_ccm = { "CCM", "ccm-aes128", 24712, 24712, 24712 };
const struct mulle_timing mulle_scm = { "SCM", "scm-aes128", 14039, 16525, 4886 };

static const struct column columns[] = {
	{ "size", "size" },
	{ "op", "operation" },
	{ "scm_us", "scm-aes128 µs" },
	{ "ccm_us", "ccm-aes128 µs" },
	{ "ratio", "SCM / CCM" },
	{ "mulle_scm_us", "Mulle SCM µs" },
	{ "mulle_ccm_us", "Mulle CCM µs" },
	{ "mulle_ratio", "SCM / CCM" },
	{ 0 },
};

static double published_us(const struct mulle_timing *timing, enum op op)
{
	return op == OP_FORWARD ? timing->seal_us : op == OP_BACKWARD ? timing->open_us : timing->verify_us;
}

static void add_row(json_t *table, const struct source *source, enum op op, size_t size)
{
	static const char *const names[] = {
		[OP_FORWARD] = "encrypt + MAC", [OP_BACKWARD] = "verify + decrypt", [OP_VERIFY] = "verify"
	};
	double scm = source_ns(source, (struct ask){ mulle_scm.alg, op, size, .tag_len = MULLE_TAG_LEN });
	double ccm = source_ns(source, (struct ask){ mulle_ccm.alg, op, size, .tag_len = MULLE_TAG_LEN });

	if (isnan(scm + ccm))
		return;
	json_t *row = table_add(table, json_pack("{si ss sf sf}", "size", (int)size, "op", names[op], "scm_us",
						 scm / 1e3, "ccm_us", ccm / 1e3));

	set_number(row, "ratio", scm / ccm);
	if (size == MULLE_SIZE) {
		set_number(row, "mulle_scm_us", published_us(&mulle_scm, op));
		set_number(row, "mulle_ccm_us", published_us(&mulle_ccm, op));
		set_number(row, "mulle_ratio", published_us(&mulle_scm, op) / published_us(&mulle_ccm, op));
	}
}

void mulle_tables(json_t *tables, const struct source *source)
{
	json_t *table = table_new(tables, "scm-ccm", columns, "The Mulle report, Table I and Figure 1: SCM and CCM");

	for (size_t size = 16; size <= 128; size *= 2) {
		add_row(table, source, OP_FORWARD, size);
		add_row(table, source, OP_VERIFY, size);
		add_row(table, source, OP_BACKWARD, size);
	}
	table_note(table, "Departure: no definition of the report's SCM could be found. Our scm is this project's own "
			  "construction with the properties that the report states, and has had no outside review.");
	table_note(table,
		   "Departure: the report gives no header length, so there is none; tags are 4 bytes. It timed single "
		   "operations, and we time loops.");
}
