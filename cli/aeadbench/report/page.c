#include "report/page.h"

#include <stdlib.h>

#include "output/answer.h"
#include "output/plot.h"
#include "report/advice.h"
#include "timing/results.h"

static const char head[] =
	"<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
	"<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
	"<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
	"<title>aeadbench report</title>\n<style>\n"
	"body { font: 16px/1.5 system-ui, sans-serif; color: #1c2530; background: #fff; max-width: 66rem;"
	" margin: 0 auto; padding: 1.5rem 1rem 4rem }\n"
	"h1 { font-size: 2.2rem; line-height: 1.2; margin: 0 0 .6rem }\n"
	"h2 { margin-top: 2.5rem; padding-bottom: .2rem; border-bottom: 2px solid #d9dfe6 }\n"
	"h3 { font-size: 1.05rem; margin: 1.8rem 0 .5rem }\n"
	".advice, .trust { border-left: 5px solid #0072b2; background: #eef6fb; padding: 1rem 1.4rem; margin-bottom: "
	"1rem }\n"
	".trust { border-color: #d55e00; background: #fdf3ea; padding: .3rem 1.4rem }\n"
	".kicker { margin: 0; font-size: .8rem; letter-spacing: .08em; text-transform: uppercase; color: #005a8d }\n"
	"ul { padding-left: 1.2rem }\n.wide { overflow-x: auto }\n"
	"table { border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums }\n"
	"th, td { padding: .2rem .5rem; text-align: left; border-bottom: 1px solid #e4e8ed }\n"
	"th { vertical-align: bottom; border-color: #8793a1 }\ntd { white-space: nowrap }\n.n { text-align: right }\n"
	".note { font-size: .85rem; color: #4d5967; margin: .4rem 0 }\n"
	"figure { margin: 1.5rem 0 0 }\nsvg { width: 100%; max-width: 820px; height: auto }\n"
	"summary { cursor: pointer; color: #005a8d }\nnav a { color: #005a8d; margin-right: 1rem; white-space: nowrap "
	"}\n"
	"</style>\n";

static void print_item(FILE *out, const char *label, const char *text)
{
	fputs("<li><b>", out);
	print_escaped(out, label, FORMAT_HTML);
	fputs("</b>: ", out);
	print_escaped(out, text, FORMAT_HTML);
	fputs("</li>\n", out);
}

static void print_trust(FILE *out, const json_t *document)
{
	const json_t *warnings = json_object_get(document, "warnings"), *item;
	size_t i;

	if (!json_array_size(warnings) && results_complete(document))
		return;
	fputs("<section class=\"trust\">\n<p>Read these figures with care.</p>\n<ul>\n", out);
	json_array_foreach(warnings, i, item)
		print_item(out, text_field(item, "flag"), text_field(item, "text"));
	json_array_foreach(json_object_get(document, "errors"), i, item)
		print_item(out, text_field(item, "alg"), text_field(item, "error"));
	if (json_is_true(json_object_get(document, "interrupted")))
		print_item(out, "interrupted", "the run was cut short");
	fputs("</ul>\n</section>\n", out);
}

/* A table that is drawn is folded away under its plot. */
static void print_section(FILE *out, const char *anchor, const char *heading, const json_t *tables, bool *can_plot)
{
	const json_t *table;
	const char *id;

	if (json_object_size(tables))
		fprintf(out, "<h2 id=\"%s\">%s</h2>\n", anchor, heading);
	json_object_foreach((json_t *)tables, id, table) {
		char *svg = NULL;

		if (*can_plot && json_object_get(table, "plot")) {
			svg = plot_svg(table, id);
			*can_plot = svg;
		}
		if (svg)
			fprintf(out, "<figure>\n%s</figure>\n<details><summary>The figures in this plot</summary>\n",
				svg);
		table_print(out, table, FORMAT_HTML);
		fputs(svg ? "</details>\n" : "", out);
		free(svg);
	}
}

static void print_machine(FILE *out, const json_t *document)
{
	const json_t *value;
	const char *key;

	fputs("<h2 id=\"machine\">The machine and the method</h2>\n<ul>\n", out);
	print_item(out, "date", text_field(document, "date"));
	json_object_foreach(json_object_get(document, "machine"), key, value) {
		if (json_is_string(value))
			print_item(out, key, json_string_value(value));
		else if (json_is_true(value))
			print_item(out, key, "yes");
	}
	fputs("</ul>\n<p>Each algorithm first had to give its known answers. Loops of calls through the public API "
	      "were then timed with <code>gettimeofday</code>, in turns, with keys prepared beforehand and a different "
	      "nonce for each packet in a ring.</p>\n",
	      out);
}

void page_print(FILE *out, const json_t *document, const struct sections *sections, const struct scenario *scenario)
{
	const struct {
		const char *anchor, *heading;
		const json_t *tables;
	} parts[] = {
		{ "evidence", "The evidence", sections->evidence },
		{ "network", "Slots and batteries", sections->network },
		{ "motes", "The motes", sections->motes },
		{ "papers", "The papers, redone", sections->papers },
	};
	bool can_plot = true;

	fputs(head, out);
	advice_print(out, json_object_get(sections->evidence, "choice"), scenario);
	print_trust(out, document);
	fputs("<p class=\"note\">Measured on ", out);
	print_escaped(out, machine_name(document), FORMAT_HTML);
	fputs(".</p>\n<nav>\n", out);
	for (size_t i = 0; i < COUNT_OF(parts); i++)
		if (json_object_size(parts[i].tables))
			fprintf(out, "<a href=\"#%s\">%s</a>\n", parts[i].anchor, parts[i].heading);
	fputs("<a href=\"#machine\">The machine and the method</a>\n</nav>\n", out);
	for (size_t i = 0; i < COUNT_OF(parts); i++)
		print_section(out, parts[i].anchor, parts[i].heading, parts[i].tables, &can_plot);
	print_machine(out, document);
	fputs(can_plot ? "" : "<p class=\"note\">There are no plots, because gnuplot could not be run.</p>\n", out);
	fputs("</html>\n", out);
}
