#include "output/table.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "timing/results.h"

#define MAX_COLUMNS 32
#define CELL_CAP 512
#define TEXT_WIDTH 100
#define LATEX_ROWS 40 /* a float cannot break, and rows below the page are lost */

struct layout {
	enum format format;
	size_t count;
	struct shown_column {
		const char *key, *heading;
		size_t width;
		bool numeric;
	} columns[MAX_COLUMNS];
};

/* What goes before a row's first cell, between cells and after the last. */
static const struct row_marks {
	const char *start, *between, *end;
} row_marks[] = {
	[FORMAT_TABLE] = { "", "  ", "\n" },	     [FORMAT_CSV] = { "", ",", "\n" },
	[FORMAT_MARKDOWN] = { "| ", " | ", " |\n" }, [FORMAT_LATEX] = { "", " & ", " \\\\\n" },
	[FORMAT_HTML] = { "<tr>", "", "</tr>\n" },
};

json_t *table_new(json_t *tables, const char *id, const struct column columns[], const char *title, ...)
{
	json_t *headings = must_have(json_object());
	va_list arguments;

	for (; columns->key; columns++)
		json_object_set_new(headings, columns->key, json_string(columns->heading));
	va_start(arguments, title);
	json_t *table = must_have(json_pack("{so? so s[] s[]}", "title", json_vsprintf(title, arguments), "columns",
					    headings, "rows", "notes"));

	va_end(arguments);
	json_object_set_new(tables, id, table);
	return table;
}

json_t *table_add(json_t *table, json_t *row)
{
	json_array_append_new(json_object_get(table, "rows"), must_have(row));
	return row;
}

size_t table_size(const json_t *table)
{
	return json_array_size(json_object_get(table, "rows"));
}

void table_note(json_t *table, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	json_array_append_new(json_object_get(table, "notes"), json_vsprintf(format, arguments));
	va_end(arguments);
}

void table_plot(json_t *table, const char *y, const char *unit)
{
	json_object_set_new(table, "plot", json_pack("{ss ss}", "y", y, "unit", unit));
}

void tables_drop_empty(json_t *tables)
{
	const char *id;
	json_t *table;
	void *next;

	json_object_foreach_safe(tables, next, id, table)
		if (!table_size(table))
			json_object_del(tables, id);
}

struct figure figure(double number)
{
	struct figure out;
	double magnitude = fabs(number);
	int decimals = magnitude >= 1000 || magnitude == 0 ? 0 : magnitude >= 10 ? 1 : 2 - (int)floor(log10(magnitude));

	if (magnitude >= 1e15 || decimals > 12)
		snprintf(out.text, sizeof(out.text), "%.3g", number);
	else
		snprintf(out.text, sizeof(out.text), "%.*f", decimals, number);
	return out;
}

/* A list of words is joined with spaces. */
static const char *cell_text(const json_t *value, enum format format, char text[CELL_CAP])
{
	*text = '\0';
	if (json_is_string(value))
		return json_string_value(value);
	if (json_is_integer(value))
		snprintf(text, CELL_CAP, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
	else if (json_is_real(value) && format == FORMAT_CSV)
		snprintf(text, CELL_CAP, "%.6g", json_real_value(value));
	else if (json_is_real(value))
		snprintf(text, CELL_CAP, "%s", figure(json_real_value(value)).text);
	for (size_t i = 0, len = 0; json_is_string(json_array_get(value, i)); i++, len = strlen(text))
		snprintf(text + len, CELL_CAP - len, "%s%s", i ? " " : "", json_string_value(json_array_get(value, i)));
	return text;
}

static const char *replacement(const char *text, enum format format, size_t *len)
{
	static const struct {
		enum format format;
		const char *from, *to;
	} rules[] = {
		{ FORMAT_CSV, "\"", "\"\"" },
		{ FORMAT_HTML, "&", "&amp;" },
		{ FORMAT_HTML, "<", "&lt;" },
		{ FORMAT_HTML, ">", "&gt;" },
		{ FORMAT_HTML, "\"", "&quot;" },
		{ FORMAT_LATEX, "\\", "\\textbackslash{}" },
		{ FORMAT_LATEX, "~", "\\textasciitilde{}" },
		{ FORMAT_LATEX, "^", "\\textasciicircum{}" },
		{ FORMAT_LATEX, "<", "\\textless{}" },
		{ FORMAT_LATEX, ">", "\\textgreater{}" },
		{ FORMAT_LATEX, "|", "\\textbar{}" },
		{ FORMAT_LATEX, "[", "{[}" }, /* at the start of a row, \\ would take these as its own */
		{ FORMAT_LATEX, "*", "{*}" },
		{ FORMAT_LATEX, "--", "-{}-{}" }, /* TeX would join these into dashes and other marks */
		{ FORMAT_LATEX, "`", "{`}" },
		{ FORMAT_LATEX, "\"", "\\texttt{\\char34}" },
		{ FORMAT_LATEX, "µ", "$\\mu$" },
		{ FORMAT_LATEX, "±", "$\\pm$" },
	};

	for (size_t i = 0; i < COUNT_OF(rules); i++) {
		*len = strlen(rules[i].from);
		if (rules[i].format == format && strncmp(text, rules[i].from, *len) == 0)
			return rules[i].to;
	}
	*len = 1;
	return (unsigned char)*text < ' ' || *text == 0x7f ? " " : NULL;
}

void print_escaped(FILE *out, const char *text, enum format format)
{
	const char *backslashed = format == FORMAT_LATEX ? "&%$#_{}" : format == FORMAT_MARKDOWN ? "\\|*_`[]<>&~" : "";

	for (size_t len; *text; text += len) {
		const char *instead = replacement(text, format, &len);

		if (instead)
			fputs(instead, out);
		else
			fprintf(out, "%s%c", strchr(backslashed, *text) ? "\\" : "", *text);
	}
}

static size_t text_width(const char *text)
{
	size_t width = 0;

	for (; *text; text++)
		width += (*text & 0xc0) != 0x80;
	return width;
}

static void lay_out(struct layout *layout, const json_t *table)
{
	const json_t *rows = json_object_get(table, "rows"), *heading;
	char buffer[CELL_CAP];
	const char *key;

	json_object_foreach(json_object_get(table, "columns"), key, heading) {
		struct shown_column column = { key, layout->format == FORMAT_CSV ? key : json_string_value(heading), 0,
					       0 };

		for (size_t i = 0; i < json_array_size(rows); i++) {
			const json_t *value = json_object_get(json_array_get(rows, i), key);
			size_t width = text_width(cell_text(value, layout->format, buffer));

			column.width = width > column.width ? width : column.width;
			column.numeric |= json_is_number(value);
		}
		if (!column.width || layout->count == MAX_COLUMNS)
			continue;
		if (column.width < text_width(column.heading))
			column.width = text_width(column.heading);
		layout->columns[layout->count++] = column;
	}
}

/* A spreadsheet would run text that starts like a formula, unless an apostrophe leads it. */
static void print_csv_cell(FILE *out, const char *text, bool is_number)
{
	const char *quote = strpbrk(text, ",\"") ? "\"" : "";

	fprintf(out, "%s%s", quote, !is_number && strspn(text, "=+-@ \t\r\n") ? "'" : "");
	print_escaped(out, text, FORMAT_CSV);
	fputs(quote, out);
}

/* A NULL row prints the headings. */
static void print_row(FILE *out, const struct layout *layout, const json_t *row)
{
	enum format format = layout->format;
	const char *tag = row ? "td" : "th";
	char buffer[CELL_CAP];
	int owed = 0; /* padding is held back, so that no line ends in spaces */

	fputs(row_marks[format].start, out);
	for (size_t i = 0; i < layout->count; i++) {
		const struct shown_column *column = &layout->columns[i];
		const json_t *value = json_object_get(row, column->key);
		const char *text = row ? cell_text(value, format, buffer) : column->heading;
		const char *between = i ? row_marks[format].between : "";
		int padding = (int)(column->width - text_width(text));

		if (format == FORMAT_TABLE) {
			owed += (int)strlen(between) + (column->numeric ? padding : 0);
			owed -= *text ? fprintf(out, "%*s", owed, "") : 0;
			owed += column->numeric ? 0 : padding;
		} else if (format == FORMAT_HTML) {
			fprintf(out, "<%s%s>", tag, column->numeric ? " class=\"n\"" : "");
		} else {
			fputs(between, out);
		}
		if (format == FORMAT_CSV)
			print_csv_cell(out, text, json_is_number(value));
		else
			print_escaped(out, text, format);
		if (format == FORMAT_HTML)
			fprintf(out, "</%s>", tag);
	}
	fputs(row_marks[format].end, out);
}

static void print_between(FILE *out, const char *before, const char *text, enum format format, const char *after)
{
	fputs(before, out);
	print_escaped(out, text, format);
	fputs(after, out);
}

static void print_head(FILE *out, const struct layout *layout, const char *title)
{
	enum format format = layout->format;

	if (format == FORMAT_TABLE) {
		print_between(out, "", title, format, "\n");
	} else if (format == FORMAT_MARKDOWN) {
		print_between(out, "### ", title, format, "\n\n");
	} else if (format == FORMAT_HTML) {
		print_between(out, "<h3>", title, format, "</h3>\n<div class=\"wide\"><table>\n");
	} else if (format == FORMAT_LATEX) {
		print_between(out, "\\begin{table}\n\\centering\n\\caption{", title, format, "}\n");
		fputs("\\footnotesize\\setlength{\\tabcolsep}{3pt}\n\\sbox0{\\begin{tabular}{", out);
		for (size_t i = 0; i < layout->count; i++)
			fputc(layout->columns[i].numeric ? 'r' : 'l', out);
		fputs("}\n\\hline\n", out);
	}
	print_row(out, layout, NULL);
	if (format == FORMAT_LATEX)
		fputs("\\hline\n", out);
	for (size_t i = 0; format == FORMAT_MARKDOWN && i < layout->count; i++)
		fprintf(out, "|---%s%s", layout->columns[i].numeric ? ":" : "", i + 1 < layout->count ? "" : "|\n");
}

static void print_wrapped(FILE *out, const char *note)
{
	char *words = must_have(strdup(note)), *rest = words;
	size_t width = 0;

	fputs("  *", out);
	for (const char *word; (word = strsep(&rest, " "));) {
		bool wraps = width && width + text_width(word) > TEXT_WIDTH;

		width = (wraps ? 0 : width) + text_width(word) + 1;
		print_between(out, wraps ? "\n    " : " ", word, FORMAT_TABLE, rest ? "" : "\n");
	}
	free(words);
}

static void print_foot(FILE *out, enum format format, const json_t *notes)
{
	/* No package is needed: a wide table shrinks if graphicx is loaded, and otherwise spreads over both margins. */
	static const char latex_end[] = "\\hline\n\\end{tabular}}\n"
					"\\ifdim\\wd0>\\linewidth\\ifdefined\\resizebox\\sbox0{\\resizebox{\\linewidth}"
					"{!}{\\usebox0}}\\fi\\fi\n"
					"\\makebox[\\linewidth]{\\usebox0}\n";

	fputs(format == FORMAT_HTML ? "</table></div>\n" : format == FORMAT_LATEX ? latex_end : "", out);
	for (size_t i = 0; i < json_array_size(notes); i++) {
		const char *note = json_string_value(json_array_get(notes, i));

		if (format == FORMAT_TABLE)
			print_wrapped(out, note);
		else if (format == FORMAT_CSV)
			report_note("%s", note);
		else if (format == FORMAT_MARKDOWN)
			print_between(out, i ? "- " : "\n- ", note, format, "\n");
		else if (format == FORMAT_LATEX)
			print_between(out, "\\par ", note, format, "\n");
		else
			print_between(out, "<p class=\"note\">", note, format, "</p>\n");
	}
	fputs(format == FORMAT_LATEX ? "\\end{table}\n" : "", out);
}

void table_print(FILE *out, const json_t *table, enum format format)
{
	struct layout layout = { .format = format };

	lay_out(&layout, table);
	print_head(out, &layout, text_field(table, "title"));
	for (size_t i = 0; i < table_size(table); i++) {
		if (format == FORMAT_LATEX && i && i % LATEX_ROWS == 0) {
			print_foot(out, format, NULL);
			fputs("\\clearpage\n", out); /* LaTeX holds only so many floats */
			print_head(out, &layout, "Continued");
		}
		print_row(out, &layout, json_array_get(json_object_get(table, "rows"), i));
	}
	print_foot(out, format, json_object_get(table, "notes"));
}

void tables_print(FILE *out, const json_t *tables, enum format format)
{
	const json_t *table;
	const char *id, *gap = "";

	json_object_foreach((json_t *)tables, id, table) {
		if (!table_size(table))
			continue;
		fputs(gap, out);
		gap = "\n";
		if (format == FORMAT_CSV && json_object_size(tables) > 1) {
			print_csv_cell(out, text_field(table, "title"), false);
			fputc('\n', out);
		}
		table_print(out, table, format);
	}
}
