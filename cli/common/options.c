#include "common/options.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/text.h"

#define MAX_ROWS 96
#define FIRST_ROW_CODE 256 /* above every short option */
#define HELP_COLUMN 26
#define MAX_SLIPS 2

struct row_list {
	const struct option_row *rows[MAX_ROWS];
	size_t count;
};

static const struct command *all_commands;
static const char *command_name = "";

/* NOLINTNEXTLINE(misc-no-recursion): tables are constants, nested a level or two. */
static void add_rows(struct row_list *list, const struct option_row rows[])
{
	for (const struct option_row *row = rows; row->name || row->include; row++) {
		if (row->include)
			add_rows(list, row->include);
		else if (list->count < MAX_ROWS)
			list->rows[list->count++] = row;
	}
}

const struct option_row *option_find(const struct option_row rows[], const char *name)
{
	struct row_list list = { 0 };

	add_rows(&list, rows);
	for (size_t i = 0; i < list.count; i++)
		if (same_word(list.rows[i]->name, name))
			return list.rows[i];
	return NULL;
}

bool option_set(const struct option_row *row, const char *value, const struct place *place)
{
	const char *dashes = place ? "" : "--", *problem = row->hex ? hex_decode(value, row->hex) : NULL;
	uint64_t max = row->max ? row->max : UINT64_MAX;

	if (problem)
		return report_error_at(place, "%s%s has %s", dashes, row->name, problem);
	if (row->flag && !parse_yes_no(value, row->flag))
		return report_error_at(place, "%s%s takes yes or no", dashes, row->name);
	if (row->number && !parse_number(value, row->min, max, row->number))
		return report_error_at(place, "%s%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not \"%s\"",
				       dashes, row->name, row->min, max, value);
	if (row->real && !parse_real(value, row->real))
		return report_error_at(place, "%s%s takes a number, not \"%s\"", dashes, row->name, value);
	if (row->text)
		*row->text = value;
	if (row->list) {
		row->list->items = must_have(reallocarray(row->list->items, row->list->count + 1, sizeof(value)));
		row->list->items[row->list->count++] = value;
	}
	if (row->given)
		*row->given = true;
	return true;
}

static int finish_output(int status)
{
	if (fflush(stdout) == 0 && !ferror(stdout))
		return status;
	report_error("cannot write standard output: %s", strerror(errno));
	return EXIT_TROUBLE;
}

static void print_commands(FILE *out)
{
	fputs("\nCommands:\n", out);
	for (const struct command *command = all_commands; command->name; command++)
		if (*command->name)
			fprintf(out, "  %-10s %s\n", command->name, command->summary);
	fprintf(out, "\nRun `%s COMMAND --help` for a command's options.\n", program_invocation_short_name);
}

static void print_help(const struct usage *usage, const struct row_list *list)
{
	printf("Usage: %s%s%s", program_invocation_short_name, *command_name ? " " : "", command_name);
	for (size_t i = 0; i < list->count; i++)
		if (list->rows[i]->required)
			printf(" --%s %s", list->rows[i]->name, list->rows[i]->value_name);
	printf(" [OPTION...]%s%s\n%s\n\nOptions:\n", usage->operands ? " " : "", usage->operands ? usage->operands : "",
	       usage->about);
	for (size_t i = 0; i < list->count; i++) {
		const struct option_row *row = list->rows[i];
		int width = printf("  --%s %s", row->name, row->value_name ? row->value_name : "");

		printf("%*s%s\n", width < HELP_COLUMN - 2 ? HELP_COLUMN - width : 2, "", row->help);
	}
	if (usage->notes)
		printf("\n%s\n", usage->notes);
	if (all_commands && !*command_name)
		print_commands(stdout);
}

static void print_version(void)
{
	printf("%s %s\n", program_invocation_short_name, wsn_version());
}

static _Noreturn void exit_with_hint(void)
{
	fprintf(stderr, "Try `%s%s%s --help`.\n", program_invocation_short_name, *command_name ? " " : "",
		command_name);
	exit(EXIT_TROUBLE);
}

/* What follows an = is never shown: it may be a key. */
static void report_unknown_option(const char *word, const struct row_list *list)
{
	char *typed = must_have(strndup(word, strcspn(word, "=")));
	const char *name = typed + strspn(typed, "-"), *nearest = NULL;
	size_t least = MAX_SLIPS + 1;

	for (size_t i = 0; i < list->count; i++) {
		const char *known = list->rows[i]->name;
		size_t shorter = strlen(name) < strlen(known) ? strlen(name) : strlen(known);
		size_t slips = edit_distance(known, name);

		if (slips > MAX_SLIPS && shorter > MAX_SLIPS && strncmp(known, name, shorter) == 0)
			slips = MAX_SLIPS;
		if (slips < least && slips < shorter) {
			least = slips;
			nearest = known;
		}
	}
	if (nearest)
		report_error("unknown option %s; did you mean --%s?", typed, nearest);
	else
		report_error("unknown option %s", typed);
	free(typed);
}

static void report_bad_option(int code, const char *word, const struct row_list *list)
{
	if (optopt >= FIRST_ROW_CODE)
		report_error("--%s %s", list->rows[optopt - FIRST_ROW_CODE]->name,
			     code == ':' ? "needs a value" : "takes no value");
	else if (optopt)
		report_error("unknown option -%c; options start with two dashes", optopt);
	else
		report_unknown_option(word, list);
}

static bool read_options(int argc, char **argv, const struct row_list *list, bool seen[MAX_ROWS])
{
	struct option options[MAX_ROWS + 1] = { 0 };
	int code;

	for (size_t i = 0; i < list->count; i++)
		options[i] =
			(struct option){ list->rows[i]->name, list->rows[i]->flag ? no_argument : required_argument,
					 NULL, FIRST_ROW_CODE + (int)i };
	optind = 0;
	while ((code = getopt_long(argc, argv, ":h", options, NULL)) != -1) {
		size_t i = code == 'h' ? list->count - 1 : (size_t)(code - FIRST_ROW_CODE);
		const struct option_row *row = i < list->count ? list->rows[i] : NULL;

		if (!row) {
			report_bad_option(code, argv[optind - 1], list);
			return false;
		}
		if (seen[i] && !row->list && !row->flag)
			return report_error("--%s is given twice", row->name);
		seen[i] = true;
		if (!option_set(row, row->flag ? "yes" : optarg, NULL))
			return false;
	}
	return true;
}

static bool nothing_missing(const struct usage *usage, size_t operands, const struct row_list *list, const bool seen[])
{
	for (size_t i = 0; i < list->count; i++)
		if (list->rows[i]->required && !seen[i])
			return report_error("--%s %s is needed", list->rows[i]->name, list->rows[i]->value_name);
	if (operands < usage->min_operands)
		return report_error("%s is needed", usage->operands);
	if (operands > usage->max_operands)
		return report_error("too many arguments: this takes %s%s", usage->max_operands ? "" : "only options",
				    usage->max_operands ? usage->operands
				    : usage->operands	? ", and reads standard input"
							: "");
	return true;
}

char **options_parse(int argc, char **argv, const struct usage *usage, const struct option_row rows[])
{
	bool help = false, version = false, seen[MAX_ROWS] = { 0 };
	const struct option_row standard[] = {
		{ .include = rows },
		{ "verbose", NULL, "Say more on standard error", .flag = &verbose },
		{ "version", NULL, "Print the version", .flag = &version },
		{ "help", NULL, "Print this help", .flag = &help }, /* last, where -h finds it */
		{ 0 },
	};
	struct row_list list = { 0 };

	add_rows(&list, standard);
	if (!read_options(argc, argv, &list, seen))
		exit_with_hint();
	if (help)
		print_help(usage, &list);
	else if (version)
		print_version();
	if (help || version)
		exit(finish_output(EXIT_SUCCESS));
	if (!nothing_missing(usage, (size_t)(argc - optind), &list, seen))
		exit_with_hint();
	return argv + optind;
}

static const struct command *find_command(const char *name)
{
	for (const struct command *command = all_commands; command->name; command++)
		if (strcmp(command->name, name) == 0)
			return command;
	return NULL;
}

static _Noreturn void refuse_command(const char *word)
{
	const struct command *near = all_commands;

	while (near->name && (!*near->name || edit_distance(near->name, word) > MAX_SLIPS))
		near++;
	if (near->name)
		report_error("unknown command \"%s\"; did you mean %s?", word, near->name);
	else if (*word == '-')
		report_error("name a command before its options");
	else
		report_error("unknown command \"%s\"", word);
	exit_with_hint();
}

static int run_without_command(const char *word, const char *about)
{
	FILE *out = *word ? stdout : stderr;

	if (strcmp(word, "--version") == 0) {
		print_version();
		return EXIT_SUCCESS;
	}
	if (*word && strcmp(word, "--help") != 0 && strcmp(word, "-h") != 0)
		refuse_command(word);
	fprintf(out, "Usage: %s [--verbose] COMMAND [OPTION...]\n       %s --help | --version\n%s\n",
		program_invocation_short_name, program_invocation_short_name, about);
	print_commands(out);
	return *word ? EXIT_SUCCESS : EXIT_TROUBLE;
}

int commands_run(int argc, char **argv, const char *about, const struct command commands[])
{
	all_commands = commands;
	if (sodium_init() < 0) {
		report_error("libsodium could not start");
		return EXIT_TROUBLE;
	}
	for (; argc > 1 && strcmp(argv[1], "--verbose") == 0; argc--, argv++)
		verbose = true;
	if (argc > 1 && strcmp(argv[1], "help") == 0) {
		static char option[] = "--help";

		argv[1] = argv[2];
		argv[argc > 2 ? 2 : 1] = option;
	}

	const char *word = argc > 1 ? argv[1] : "";
	const struct command *command = find_command(*word == '-' ? "" : word);

	if (!command)
		return finish_output(run_without_command(word, about));
	command_name = command->name;
	return finish_output(*command_name ? command->main(argc - 1, argv + 1) : command->main(argc, argv));
}
