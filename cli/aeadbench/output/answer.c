#include "output/answer.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "timing/results.h"

#define JSON_STYLE (JSON_ENCODE_ANY | JSON_REAL_PRECISION(7))

const struct option_row *answer_options(struct answer *answer)
{
	*answer = (struct answer){
		.save.first = JSON_FIRST,
		.rows = {
			{ "format", "NAME", "table (the default), json, csv, markdown or latex", .text = &answer->format_name },
			{ "json", NULL, "The same as --format json", .flag = &answer->json },
			{ "save", "FILE", "Also write the JSON to a file", .text = &answer->save.path },
		},
	};
	return answer->rows;
}

static void mask_sigpipe(int how)
{
	sigset_t pipe;

	sigemptyset(&pipe);
	sigaddset(&pipe, SIGPIPE);
	pthread_sigmask(how, &pipe, NULL);
}

/* Ctrl-C also ends the tee in `2>&1 | tee log`, and the next warning would then end us. */
bool save_open(struct late_file *save)
{
	if (save->path)
		mask_sigpipe(SIG_BLOCK);
	return late_file_open(save);
}

bool answer_open(struct answer *answer)
{
	static const char *const names[] = {
		[FORMAT_TABLE] = "table", [FORMAT_CSV] = "csv", [FORMAT_MARKDOWN] = "markdown", [FORMAT_LATEX] = "latex"
	};
	const char *name = answer->format_name ? answer->format_name : answer->json ? "json" : "table";

	if (answer->save.path && strcmp(answer->save.path, "-") == 0)
		return report_error("--save takes a file; for JSON on standard output, use --json");
	if (strcasecmp(name, "json") == 0) {
		answer->json = true;
		return save_open(&answer->save);
	}
	if (answer->json)
		return report_error("--json and --format %s disagree; --save FILE gives both", name);
	for (answer->format = 0; answer->format < COUNT_OF(names); answer->format++)
		if (strcasecmp(name, names[answer->format]) == 0)
			return save_open(&answer->save);
	return report_error("--format takes table, json, csv, markdown or latex, not \"%s\"", name);
}

/* One field, and one result, to a line. */
static void document_print(FILE *out, const json_t *document)
{
	const char *key, *before = "{";
	const json_t *value;

	json_object_foreach((json_t *)document, key, value) {
		json_t *name = json_string(key);

		fprintf(out, "%s\n  ", before);
		before = ",";
		json_dumpf(name, out, JSON_STYLE);
		json_decref(name);
		fputs(": ", out);
		for (size_t i = 0; i < json_array_size(value); i++) {
			fputs(i ? ",\n    " : "[\n    ", out);
			json_dumpf(json_array_get(value, i), out, JSON_STYLE);
		}
		if (json_array_size(value))
			fputs("\n  ]", out);
		else
			json_dumpf(value, out, JSON_STYLE);
	}
	fputs("\n}\n", out);
}

bool save_close(struct late_file *save, const json_t *document)
{
	/* An earlier run is worth more than one that was stopped before it measured anything. */
	bool stopped_empty = json_is_true(json_object_get(document, "interrupted")) &&
			     !json_array_size(json_object_get(document, "results"));

	if (document && save->file && !stopped_empty)
		document_print(save->file, document);
	bool ok = late_file_close(save);

	mask_sigpipe(SIG_UNBLOCK);
	return ok;
}

int answer_finish(struct answer *answer, json_t *document, json_t *tables)
{
	bool ok = document && results_complete(document);

	/* Saved first, since a closed pipe ends the program. */
	ok &= save_close(&answer->save, document);
	if (document && answer->json)
		document_print(stdout, document);
	else if (document)
		tables_print(stdout, tables, answer->format);
	if (json_is_true(json_object_get(document, "interrupted")))
		report_note("the run was cut short; these are the figures that it had");
	json_decref(document);
	json_decref(tables);
	return ok ? EXIT_SUCCESS : EXIT_TROUBLE;
}

const char *machine_name(const json_t *document)
{
	static char name[200];
	const json_t *machine = json_object_get(document, "machine");
	const char *board = text_field(machine, "board"), *cpu = text_field(machine, "cpu");
	json_t *text = json_sprintf("%s (%s)", *board ? board : cpu, text_field(machine, "arch"));
	bool usable = (*board || *cpu) && text && json_string_length(text) < sizeof(name);

	snprintf(name, sizeof(name), "%s", usable ? json_string_value(text) : "an unnamed machine");
	json_decref(text);
	return name;
}

void table_note_run(json_t *table, const json_t *document)
{
	const json_t *machine = json_object_get(document, "machine"), *warnings = json_object_get(document, "warnings");

	if (machine)
		table_note(table, "Measured on %s%s with wsncrypto %s, built by %s.", machine_name(document),
			   json_is_true(json_object_get(machine, "virtual")) ? ", in a virtual machine," : "",
			   text_field(machine, "wsncrypto"), text_field(machine, "compiler"));
	for (size_t i = 0; i < json_array_size(warnings); i++)
		table_note(table, "Warning: %s.", text_field(json_array_get(warnings, i), "text"));
}
