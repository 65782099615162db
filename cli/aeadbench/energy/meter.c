#include "energy/meter.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/csv.h"
#include "common/text.h"
#include "energy/heading.h"

#define SECONDS_A_DAY 86400
#define COLUMNS_HINT "name the columns in order, as in --columns time_ms,current_mA,-,marker"

struct field {
	size_t column;
	size_t matches; /* columns that claim this quantity */
	double scale; /* to SI; 0 until a unit is known */
};

struct reader {
	const struct meter_options *options;
	struct field fields[QUANTITIES];
	char decimal_mark;
	bool mark_is_certain; /* some number shows that it does not group thousands */
	unsigned long first_mark_line;
	double days; /* passed, for times of day */
};

static void take_heading(struct reader *reader, size_t column, const char *heading)
{
	double scale = 0;
	enum quantity quantity = heading_read(heading, &scale);

	if (quantity != UNKNOWN)
		reader->fields[quantity] = (struct field){ column, reader->fields[quantity].matches + 1, scale };
}

/* Settings such as "Range: 10 mA" in the title rows must not pass for the header, nor a whole row for one heading. */
static bool is_header(const struct csv *csv, void *user)
{
	struct reader *reader = user;
	const struct field *fields = reader->fields;
	double number;

	memset(reader->fields, 0, sizeof(reader->fields));
	for (size_t i = 0; i < csv->count; i++) {
		if (csv_real(csv, i, &number) || strpbrk(csv->fields[i], csv->count == 1 ? ":=,;" : "="))
			return false;
		if (!strstr(csv->fields[i], ": "))
			take_heading(reader, i, csv->fields[i]);
	}
	if (!fields[CURRENT].matches && !fields[POWER].matches)
		return false;
	return fields[TIME].matches || fields[MARKER].matches || fields[VOLTAGE].matches ||
	       (reader->options->rate_hz > 0 && (fields[CURRENT].scale != 0 || fields[POWER].scale != 0));
}

static bool is_data(const struct csv *csv, void *user)
{
	const struct field *fields = ((const struct reader *)user)->fields;
	double number;

	return csv_real(csv, fields[fields[POWER].matches ? POWER : CURRENT].column, &number) &&
	       (!fields[MARKER].matches || fields[MARKER].column < csv->count);
}

/* Some meters put the units on a row of their own. It has no digits, unlike a sample with one "n/a" in it. */
static bool take_units_row(struct reader *reader, const struct csv *csv)
{
	bool taken = false;

	for (size_t i = 0; i < csv->count; i++)
		if (strpbrk(csv->fields[i], "0123456789") && !isalpha((unsigned char)csv->fields[i][0]))
			return false;
	for (enum quantity q = 0; q < MARKER; q++) {
		struct field *field = &reader->fields[q];
		double scale = 0;
		const char *unit = csv_field(csv, field->column);
		enum quantity found = field->matches && !strchr(unit, '/') ? heading_read(unit, &scale) : UNKNOWN;

		if (found < MARKER && scale != 0) {
			field->scale = found == q ? scale : 0; /* volts under "Probe A" are not amps */
			taken = true;
		}
		taken |= field->matches && strcmp(unit, "-") == 0;
	}
	return taken;
}

/* "12:00:01.25", alone or after a date. With a fourth part, the first might be days or the last a fraction. */
static bool parse_time_of_day(const char *text, double *seconds)
{
	const char *colon = strchr(text, ':');
	unsigned hours, minutes;
	char rest[32], *end, next = '\0';

	while (colon && colon > text && isdigit((unsigned char)colon[-1]))
		colon--;
	/* NOLINTNEXTLINE(cert-err34-c): two digits cannot overflow. */
	if (!colon || sscanf(colon, "%2u:%2u:%31[0-9.,]%c", &hours, &minutes, rest, &next) < 3 || next == ':')
		return false;
	if (strchr(rest, ','))
		*strchr(rest, ',') = '.';
	*seconds = 3600.0 * hours + 60.0 * minutes + strtod(rest, &end);
	return !*end;
}

/* Leaves `matches` set only for the columns that will be read. */
static bool settle_fields(struct reader *reader, const struct csv *csv, const struct place *header)
{
	const struct meter_options *options = reader->options;
	struct field *fields = reader->fields;
	double seconds;

	if (fields[POWER].matches)
		fields[CURRENT].matches = 0;
	if (fields[POWER].matches || options->volts > 0)
		fields[VOLTAGE].matches = 0;
	if (options->rate_hz > 0)
		fields[TIME].matches = 0;
	if (fields[TIME].matches && parse_time_of_day(csv_field(csv, fields[TIME].column), &seconds))
		fields[TIME].scale = 1;
	for (enum quantity q = 0; q < QUANTITIES; q++) {
		if (fields[q].matches > 1)
			return report_error_at(header, "%zu columns could be the %s; " COLUMNS_HINT, fields[q].matches,
					       quantity_name(q));
		if (fields[q].matches && fields[q].scale == 0)
			return report_error_at(header, "the %s in column %zu has no unit that is known; " COLUMNS_HINT,
					       quantity_name(q), fields[q].column + 1);
	}
	if (!fields[TIME].matches && options->rate_hz == 0)
		return report_error_at(header, "there is no column of times; give the sampling rate with --rate HZ");
	if (fields[CURRENT].matches && !fields[VOLTAGE].matches && options->volts == 0)
		return report_error_at(header, "there is current but no voltage; give the supply's with --volts V");
	return true;
}

static bool may_group_thousands(const char *text, const char *mark)
{
	text += strspn(text, "+-");
	return *text != '0' && mark > text && mark - text <= 3 && strspn(mark + 1, "0123456789") == 3 && !mark[4];
}

/* A file that holds both 1.234 and 1,234 is using one of them for thousands. */
static bool note_decimal_mark(struct reader *reader, const struct csv *csv, const char *text)
{
	const char *mark = strpbrk(text, ".,");

	if (!mark)
		return true;
	if (reader->decimal_mark && *mark != reader->decimal_mark)
		return report_error_at(&csv->in.place,
				       "\"%.40s\" has '%c' where the decimal mark is '%c'; save the file with one "
				       "decimal mark and no thousands separators",
				       text, *mark, reader->decimal_mark);
	if (!reader->decimal_mark)
		reader->first_mark_line = csv->in.place.line;
	reader->decimal_mark = *mark;
	/* Commas between fields go with decimal points, and semicolons with decimal commas. */
	if (!reader->mark_is_certain)
		reader->mark_is_certain =
			csv->separator == (*mark == '.' ? ',' : ';') || !may_group_thousands(text, mark);
	return true;
}

static bool read_cell(struct reader *reader, const struct csv *csv, enum quantity quantity, double *value)
{
	const struct field *field = &reader->fields[quantity];
	const char *text = csv_field(csv, field->column);
	bool high;

	if (csv_real(csv, field->column, value)) {
		*value *= field->scale;
		return note_decimal_mark(reader, csv, text);
	}
	if (quantity == TIME && parse_time_of_day(text, value))
		return true;
	if (quantity == MARKER && parse_yes_no(text, &high)) {
		*value = high;
		return true;
	}
	return report_error_at(&csv->in.place, "the %s in column %zu is \"%.40s\", which is not a plain number",
			       quantity_name(quantity), field->column + 1, text);
}

static bool read_sample(struct reader *reader, const struct csv *csv, size_t columns, struct trace *trace)
{
	double values[QUANTITIES] = { [VOLTAGE] = reader->options->volts };
	double previous = trace->count ? trace->samples[trace->count - 1].seconds : -INFINITY;

	if (csv->count > columns)
		return report_error_at(&csv->in.place, "%zu fields, but there are %zu columns%s", csv->count, columns,
				       csv->separator == ',' ? "; decimal commas need semicolons between fields" : "");
	for (enum quantity q = 0; q < QUANTITIES; q++)
		if (reader->fields[q].matches && !read_cell(reader, csv, q, &values[q]))
			return false;
	if (!reader->fields[TIME].matches)
		values[TIME] = (double)trace->count / reader->options->rate_hz;
	else if (strchr(csv_field(csv, reader->fields[TIME].column), ':'))
		reader->days += values[TIME] + (reader->days + 0.5) * SECONDS_A_DAY < previous;

	double seconds = values[TIME] + reader->days * SECONDS_A_DAY;
	double watts = reader->fields[POWER].matches ? values[POWER] : values[CURRENT] * values[VOLTAGE];

	if (seconds < previous)
		return report_error_at(&csv->in.place, "the time goes backwards; the rows must be in order");
	if (!(fabs(watts) < 1e9 && fabs(values[MARKER]) < 1e30))
		return report_error_at(&csv->in.place,
				       "a reading is out of all range, as a meter writes for an overload");
	return trace_add(trace, (struct sample){ seconds, (float)watts, (float)values[MARKER] }) ||
	       report_error_at(&csv->in.place, "over %lu samples; export at a lower rate", TRACE_MAX_SAMPLES);
}

static bool take_typed_columns(struct reader *reader)
{
	char *copy = must_have(strdup(reader->options->columns)), *rest = copy;

	for (size_t i = 0; rest; i++)
		take_heading(reader, i, strsep(&rest, ","));
	free(copy);
	return reader->fields[CURRENT].matches || reader->fields[POWER].matches ||
	       report_error("--columns names no current or power; " COLUMNS_HINT);
}

/* Leaves the first row of samples current. */
static bool find_samples(struct reader *reader, struct csv *csv, size_t *columns)
{
	bool typed = reader->options->columns;
	enum read_result result = csv_start(csv, typed ? is_data : is_header, reader);
	struct place header = csv->in.place, file = { header.path, 0 };

	*columns = csv->count;
	if (result == READ_END && !typed)
		return report_error_at(&file, "no header row names a time and a current or power; " COLUMNS_HINT);
	if (result == READ_OK && !typed)
		result = csv_next(csv);
	if (result == READ_OK && !typed && take_units_row(reader, csv))
		result = csv_next(csv);
	if (result == READ_END)
		return report_error_at(&file, "there are no samples");
	return result == READ_OK && settle_fields(reader, csv, &header);
}

static bool runs_backwards(const struct trace *trace)
{
	double sum = 0;

	for (size_t i = 0; i < trace->count; i++)
		sum += trace->samples[i].watts;
	return sum < 0;
}

bool meter_read(const char *path, const struct meter_options *options, struct trace *trace)
{
	struct reader reader = { .options = options };
	struct csv csv;
	size_t columns;

	if (options->decimal) {
		reader.decimal_mark = *options->decimal;
		reader.mark_is_certain = true;
	}
	if ((options->columns && !take_typed_columns(&reader)) || !csv_open(&csv, path))
		return false;
	enum read_result result = find_samples(&reader, &csv, &columns) ? READ_OK : READ_FAILED;

	while (result == READ_OK)
		result = read_sample(&reader, &csv, columns, trace) ? csv_next(&csv) : READ_FAILED;
	bool ok = result == READ_END;

	if (ok && reader.decimal_mark && !reader.mark_is_certain)
		ok = report_error_at(&(struct place){ csv.in.place.path, reader.first_mark_line },
				     "every '%c' has three digits after it, and may separate thousands; save the file "
				     "without such separators, or give --decimal %c",
				     reader.decimal_mark, reader.decimal_mark);
	if (ok && runs_backwards(trace))
		ok = report_error_at(&(struct place){ csv.in.place.path, 0 },
				     "the power is below zero on average; swap the meter's leads, or change the sign");
	csv_close(&csv);
	trace->has_marker = reader.fields[MARKER].matches;
	return ok;
}
