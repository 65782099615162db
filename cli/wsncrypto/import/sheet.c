/* A spreadsheet of motes, one a row, under a header that names the columns. */
#include <ctype.h>
#include <string.h>

#include "wsncrypto/import/import.h"

#define MAX_TITLES 12
#define MAX_TITLE_LEN 31

/* In lower case, with only their letters and digits. */
static const char *const titles[COLUMN_COUNT][MAX_TITLES] = {
	[COLUMN_NAME] = { "name", "mote", "node", "device", "label", "motename", "nodename", "devicename" },
	[COLUMN_ADDRESS] = { "address", "eui64", "eui", "mac", "macaddress", "long", "longaddress", "extendedaddress",
			     "extaddr", "ieeeaddress", "addr" },
	[COLUMN_SHORT] = { "short", "shortaddress", "shortaddr", "rloc16" },
	[COLUMN_PAN] = { "pan", "panid" },
	[COLUMN_KEY] = { "key", "secret", "linkkey" },
	[COLUMN_INDEX] = { "index", "keyindex" },
};

/* COLUMN_COUNT for a title that is none of ours. A remark in brackets, as in "PAN (hex)", is not part of it. */
static enum column column_titled(const char *title)
{
	char word[MAX_TITLE_LEN + 1] = "";
	enum column column = COLUMN_NAME;

	for (size_t len = 0; *title && *title != '(' && len < MAX_TITLE_LEN; title++)
		if (isalnum((unsigned char)*title))
			word[len++] = (char)tolower((unsigned char)*title);
	for (; column < COLUMN_COUNT; column++)
		for (size_t i = 0; i < MAX_TITLES && titles[column][i]; i++)
			if (strcmp(word, titles[column][i]) == 0)
				return column;
	return column;
}

static bool starts(struct import *import, const struct csv *csv)
{
	(void)import;
	for (size_t i = 0; i < csv->count; i++)
		if (column_titled(csv->fields[i]) == COLUMN_ADDRESS || column_titled(csv->fields[i]) == COLUMN_SHORT)
			return true;
	return false;
}

static bool read_header(struct import *import)
{
	const struct csv *csv = &import->csv;

	for (size_t column = 0; column < COLUMN_COUNT; column++)
		import->columns[column] = NO_COLUMN;
	for (size_t i = 0; i < csv->count; i++) {
		enum column column = column_titled(csv->fields[i]);

		if (column == COLUMN_COUNT && safe_to_show(csv->fields[i]))
			report_note("%s: column %zu, \"%s\", is left out", csv->in.place.path, i + 1, csv->fields[i]);
		else if (column == COLUMN_COUNT && *csv->fields[i])
			report_note("%s: column %zu is left out", csv->in.place.path, i + 1);
		else if (column != COLUMN_COUNT && import->columns[column] != NO_COLUMN)
			return report_error_at(&csv->in.place, "columns %zu and %zu both hold the %s; rename one",
					       import->columns[column] + 1, i + 1, titles[column][0]);
		else if (column != COLUMN_COUNT)
			import->columns[column] = i;
	}
	return true;
}

/* NULL if it is empty. Spreadsheets mark a cell as text with a leading ' or as ="...", which keeps its zeros. */
static char *cell(const struct import *import, enum column column)
{
	char *text = import->columns[column] < import->csv.count ? import->csv.fields[import->columns[column]] : NULL;
	size_t len = text ? strlen(text) : 0;

	if (len > 2 && strncmp(text, "=\"", 2) == 0 && text[len - 1] == '"') {
		text[len - 1] = '\0';
		text += 2;
	} else if (len && *text == '\'' && column != COLUMN_NAME) {
		text++;
	} else if (column == COLUMN_INDEX && len > 2 && strcmp(text + len - 2, ".0") == 0) {
		text[len - 2] = '\0'; /* as a column of numbers with gaps is saved */
	}
	return text && *text ? text : NULL;
}

static bool read_row(struct import *import, size_t width)
{
	const struct place *place = &import->csv.in.place;
	char *cells[COLUMN_COUNT];

	if (import->csv.count > width)
		return report_error_at(place, "the row has %zu fields, but the header has %zu; put a list in quotes",
				       import->csv.count, width);
	for (enum column column = COLUMN_NAME; column < COLUMN_COUNT; column++) {
		cells[column] = cell(import, column);
		if (column != COLUMN_NAME && cells[column] &&
		    (strstr(cells[column], "E+") || strstr(cells[column], "e+")))
			return report_error_at(place,
					       "the spreadsheet rounded this %s as a number; format the column as text",
					       titles[column][0]);
	}

	char *address = cells[COLUMN_ADDRESS] ? cells[COLUMN_ADDRESS] : cells[COLUMN_SHORT];
	const char *name = cells[COLUMN_NAME] ? cells[COLUMN_NAME] : address;

	if (!address)
		return report_error_at(place, "the row has no address");
	if (!import_section(import, "mote", name) || !import_setting(import, "address", cells[COLUMN_ADDRESS]) ||
	    !import_setting(import, "short", cells[COLUMN_SHORT]) || !import_setting(import, "pan", cells[COLUMN_PAN]))
		return false;
	if (!cells[COLUMN_KEY])
		return true;

	char *owner = (char *)import->file->motes[import->file->mote_count - 1].config.name;

	return import_section(import, "key", owner) && import_setting(import, "secret", cells[COLUMN_KEY]) &&
	       import_setting(import, "index", cells[COLUMN_INDEX]) && import_setting(import, "mote", owner);
}

static bool read_sheet(struct import *import)
{
	size_t width = import->csv.count;
	enum read_result result;

	if (!read_header(import))
		return false;
	while ((result = csv_next(&import->csv)) == READ_OK)
		if (!read_row(import, width))
			return false;
	return result == READ_END;
}

const struct table_kind mote_sheet = { starts, read_sheet };
