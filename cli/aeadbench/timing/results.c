#include "timing/results.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "common/input.h"

const char *text_field(const json_t *object, const char *name)
{
	const char *text = json_string_value(json_object_get(object, name));

	return text ? text : "";
}

double number_field(const json_t *object, const char *name)
{
	const json_t *number = json_object_get(object, name);

	return json_is_number(number) ? json_number_value(number) : NAN;
}

void set_number(json_t *object, const char *name, double number)
{
	if (isfinite(number))
		json_object_set_new(object, name, json_real(number));
}

json_t *results_new(json_t *machine)
{
	time_t now = time(NULL);
	struct tm utc;
	char date[32];

	strftime(date, sizeof(date), "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &utc));
	return must_have(json_pack("{si ss so* s[] s[] sb s[]}", "format", RESULTS_FORMAT, "date", date, "machine",
				   machine, "warnings", "errors", "interrupted", false, "results"));
}

json_t *results_of(const json_t *document)
{
	return json_object_get(document, "results");
}

void results_warn(json_t *document, const char *flag, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	json_t *warning = json_pack("{ss so}", "flag", flag, "text", json_vsprintf(format, arguments));

	va_end(arguments);
	report_note("warning (%s): %s", flag, text_field(warning, "text"));
	json_array_append_new(json_object_get(document, "warnings"), warning);
}

void results_merge(json_t *document, json_t *other)
{
	static const char *const lists[] = { "results", "warnings", "errors" };

	for (size_t i = 0; i < COUNT_OF(lists); i++)
		json_array_extend(json_object_get(document, lists[i]), json_object_get(other, lists[i]));
	if (json_is_true(json_object_get(other, "interrupted")))
		json_object_set_new(document, "interrupted", json_true());
	json_decref(other);
}

bool results_complete(const json_t *document)
{
	return !json_array_size(json_object_get(document, "errors")) &&
	       !json_is_true(json_object_get(document, "interrupted"));
}

char *result_key(const json_t *result, const char *const fields[])
{
	json_t *values = must_have(json_array());

	for (; *fields; fields++) {
		json_t *value = json_object_get(result, *fields);

		json_array_append(values, value ? value : json_null());
	}
	char *key = must_have(json_dumps(values, JSON_COMPACT));

	json_decref(values);
	return key;
}

struct source {
	struct input in;
	size_t total, values;
	bool failed;
};

/* Blanks a byte order mark, which JSON forbids but editors add. */
static size_t read_piece(void *buffer, size_t cap, void *user)
{
	struct source *source = user;
	ssize_t len = input_read(&source->in, buffer, cap);

	if (!source->total && len >= 3 && memcmp(buffer, "\xef\xbb\xbf", 3) == 0)
		memset(buffer, ' ', 3);
	source->total += len > 0 ? (size_t)len : 0;
	source->failed = len < 0;
	for (const char *at = buffer; at < (const char *)buffer + (len > 0 ? len : 0); at++)
		source->values += *at == ',' || *at == '{' || *at == '[';
	if (source->total > RESULTS_MAX_BYTES || source->in.size > RESULTS_MAX_BYTES)
		source->failed = !report_error_at(&source->in.place, "over %ld MiB", RESULTS_MAX_BYTES >> 20);
	else if (source->values > RESULTS_MAX_VALUES)
		source->failed =
			!report_error_at(&source->in.place, "over %d values; split the sweep", RESULTS_MAX_VALUES);
	return source->failed ? (size_t)-1 : (size_t)len;
}

static json_t *read_json(const char *path)
{
	struct source source = { 0 };
	json_error_t error;

	if (!input_open(&source.in, path))
		return NULL;
	json_t *document = json_load_callback(read_piece, &source, 0, &error);

	if (!document && !source.failed)
		report_error_at(&(struct place){ path, error.line > 0 ? (unsigned long)error.line : 0 },
				"not JSON, as --save writes it: %s", error.text);
	input_close(&source.in);
	if (!source.failed)
		return document;
	json_decref(document);
	return NULL;
}

static bool is_length(const json_t *row, const char *name)
{
	double len = number_field(row, name);

	return len >= 0 && len <= MAX_SIZE && len == floor(len);
}

/* These return the name of a field that is missing or wrong. */
static const char *check_job_fields(const json_t *row)
{
	enum op op;

	if (!*text_field(row, "alg"))
		return "alg";
	if (!op_parse(text_field(row, "op"), &op))
		return "op";
	return !is_length(row, "size") ? "size" : !is_length(row, "ad") ? "ad" : NULL;
}

/* Loops that only a meter saw are of no known job, and have a mean time alone. */
static const char *check_timed_row(json_t *row)
{
	bool has_job = json_object_get(row, "alg") || !json_object_get(row, "energy_source");
	const char *field = has_job ? check_job_fields(row) : NULL;

	if (field)
		return field;
	if (has_job && !(number_field(row, "ns") >= 0))
		return "ns";
	return !(number_field(row, "mean_ns") >= 0) ? "mean_ns" : NULL;
}

static const char *check_mote_row(json_t *row)
{
	double cycles = number_field(row, "cycles"), mhz = number_field(row, "mhz");
	const char *field = check_job_fields(row);

	if (field)
		return field;
	if (!*text_field(row, "cpu"))
		return "cpu";
	if (!json_object_get(row, "cycles"))
		return NULL;
	set_number(row, "ns", 1e3 * cycles / mhz);
	return !(cycles >= 0) ? "cycles" : !(mhz > 0) ? "mhz" : NULL;
}

static bool check_document(json_t *document, const struct place *place, const char *(*check_row)(json_t *row))
{
	double format = number_field(document, "format");
	json_t *rows = results_of(document);

	if (isnan(format) || !json_is_array(rows))
		return report_error_at(place, "not a file of results: it needs \"format\" and \"results\"");
	if (format != RESULTS_FORMAT)
		return report_error_at(place, "results of format %g, but this aeadbench reads format %d", format,
				       RESULTS_FORMAT);
	for (size_t i = 0; i < json_array_size(rows); i++) {
		json_t *row = json_array_get(rows, i);
		const char *field = check_row(row);

		if (field && json_object_get(row, "verdict"))
			return report_error_at(place, "a comparison, not a run; give one of the runs that it compares");
		if (field)
			return report_error_at(place, "result %zu has no valid \"%s\"%s", i + 1, field,
					       check_row == check_timed_row && json_object_get(row, "cpu")
						       ? "; give the motes' results with --motes"
						       : "");
	}
	return true;
}

static json_t *load(const char *path, const char *(*check_row)(json_t *row))
{
	static const char *const lists[] = { "warnings", "errors" };
	json_t *document = read_json(path);

	if (!document || !check_document(document, &(struct place){ path, 0 }, check_row)) {
		json_decref(document);
		return NULL;
	}
	for (size_t i = 0; i < COUNT_OF(lists); i++)
		if (!json_is_array(json_object_get(document, lists[i])))
			json_object_set_new(document, lists[i], json_array());
	return document;
}

json_t *results_load(const char *path)
{
	json_t *document = load(path, check_timed_row), *errors = json_object_get(document, "errors");

	if (json_array_size(errors))
		report_note("in %s, %zu of the jobs failed their checks and have no figure", path,
			    json_array_size(errors));
	return document;
}

json_t *motes_load(const char *path)
{
	return load(path, check_mote_row);
}
