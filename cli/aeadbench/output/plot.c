#include "output/plot.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "output/late_file.h"
#include "output/table.h"
#include "timing/results.h"

#define WIDEST_LINEAR_RANGE 12

/* Okabe and Ito's colours, which colour-blind readers can tell apart. */
static const char *const colours[] = { "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000" };
static const int point_types[] = { 7, 5, 9, 13, 11, 15, 2 };

/* Between single quotes gnuplot expands nothing. Quotes and line ends are dropped, so text cannot leave them. */
static void print_quoted(FILE *script, const char *text)
{
	fputc('\'', script);
	for (; *text; text++)
		fputc((unsigned char)*text < ' ' || strchr("'`\\", *text) ? ' ' : *text, script);
	fputc('\'', script);
}

/* The points [size, y] of each algorithm. */
static json_t *gather_lines(const json_t *table, const char *key, double *low, double *high)
{
	json_t *lines = must_have(json_object()), *row;
	size_t i;

	json_array_foreach(json_object_get(table, "rows"), i, row) {
		const char *alg = text_field(row, "alg");
		double y = number_field(row, key);

		if (!(y > 0))
			continue;
		if (!json_object_get(lines, alg))
			json_object_set_new(lines, alg, json_array());
		json_array_append_new(json_object_get(lines, alg), json_pack("[ff]", number_field(row, "size"), y));
		*low = fmin(*low, y);
		*high = fmax(*high, y);
	}
	return lines;
}

/* A peer's line is named "ALG, PEER", and is dashed in the colour of ours. */
static void print_line_styles(FILE *script, json_t *lines)
{
	json_t *styles = must_have(json_object()), *points;
	const char *name, *before = "plot";

	json_object_foreach(lines, name, points) {
		size_t len = strcspn(name, ",");

		if (!json_object_getn(styles, name, len))
			json_object_setn_new(styles, name, len, json_integer((json_int_t)json_object_size(styles)));
		size_t style = (size_t)json_integer_value(json_object_getn(styles, name, len)) % COUNT_OF(colours);

		fprintf(script, "%s '-' with linespoints lw 2 ps 0.6 lc rgb '%s' pt %d dt %d title ", before,
			colours[style], point_types[style] - (name[len] ? 1 : 0), name[len] ? 2 : 1);
		print_quoted(script, name);
		before = ",";
	}
	fputc('\n', script);
	json_decref(styles);
}

/* gnuplot would label only the powers of ten, and there may be just one in the range. */
static void print_log_axis(FILE *script, double low, double high)
{
	static const int steps[] = { 1, 2, 5 };
	const char *before = "(";

	fprintf(script, "\nset logscale y\nset yrange [%g:%g]\nset ytics ", low / 1.3, high * 1.3);
	for (int power = (int)floor(log10(low)); power <= (int)floor(log10(high)); power++) {
		for (size_t i = 0; i < COUNT_OF(steps); i++) {
			fprintf(script, "%s%de%d", before, steps[i], power);
			before = ", ";
		}
	}
	fputs(")\n", script);
}

static void print_script(FILE *script, const json_t *table, const char *id)
{
	const json_t *plot = json_object_get(table, "plot");
	double low = INFINITY, high = 0;
	json_t *lines = gather_lines(table, text_field(plot, "y"), &low, &high), *points, *point;
	const char *name;
	size_t i;

	fputs("set encoding utf8\nset terminal svg size 820,420 dynamic noenhanced font 'sans-serif,13' "
	      "background rgb 'white' name 'plot_",
	      script);
	for (; *id; id++)
		fputc(*id == '-' ? '_' : *id, script);
	fputs("'\nset border 3\nset tics nomirror\nset grid ytics lt 1 lc rgb '#e4e4e4'\n"
	      "set key outside right top Left reverse spacing 1.2\nset xlabel 'Message length (bytes)'\n"
	      "set xrange [0:*]\nset ylabel ",
	      script);
	print_quoted(script, text_field(plot, "unit"));
	fputs("\nset title ", script);
	print_quoted(script, text_field(table, "title"));
	if (high > WIDEST_LINEAR_RANGE * low)
		print_log_axis(script, low, high);
	else
		fputs("\nset yrange [0:*]\n", script);
	print_line_styles(script, lines);
	json_object_foreach(lines, name, points) {
		json_array_foreach(points, i, point)
			fprintf(script, "%g %g\n", json_number_value(json_array_get(point, 0)),
				json_number_value(json_array_get(point, 1)));
		fputs("e\n", script);
	}
	json_decref(lines);
}

static bool run_gnuplot(FILE *script, FILE *picture)
{
	char program[] = "gnuplot", no_personal_settings[] = "-d";
	char *arguments[] = { program, no_personal_settings, NULL };
	posix_spawn_file_actions_t actions;
	int status = 0;
	pid_t child;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, fileno(script), STDIN_FILENO);
	posix_spawn_file_actions_adddup2(&actions, fileno(picture), STDOUT_FILENO);
	int error = posix_spawnp(&child, program, &actions, NULL, arguments, environ);

	posix_spawn_file_actions_destroy(&actions);
	if (error)
		return report_error("cannot run gnuplot, which draws the plots: %s; install gnuplot-nox",
				    strerror(error));
	return (waitpid(child, &status, 0) == child && status == 0) || report_error("gnuplot failed");
}

char *plot_svg(const json_t *table, const char *id)
{
	FILE *script = tmpfile(), *picture = tmpfile();
	bool ok = (script && picture) || report_error("cannot make a temporary file: %s", strerror(errno));
	char *text = NULL, *svg = NULL;
	size_t cap = 0;

	if (ok) {
		print_script(script, table, id);
		ok = fseek(script, 0, SEEK_SET) == 0 && run_gnuplot(script, picture);
	}
	if (ok && fseek(picture, 0, SEEK_SET) == 0 && getdelim(&text, &cap, '\0', picture) > 0 && strstr(text, "<svg"))
		svg = must_have(strdup(strstr(text, "<svg")));
	else if (ok)
		report_error("gnuplot drew nothing");
	free(text);
	if (script)
		fclose(script);
	if (picture)
		fclose(picture);
	return svg;
}

bool plots_prepare(const char *folder)
{
	return ((mkdir(folder, 0777) == 0 || errno == EEXIST) && access(folder, W_OK | X_OK) == 0) ||
	       report_error("cannot write in %s: %s", folder, strerror(errno));
}

bool plots_save(const json_t *tables, const char *folder)
{
	const json_t *table;
	const char *id;

	json_object_foreach((json_t *)tables, id, table) {
		char path[PATH_MAX];
		struct late_file out = { .path = path };

		if (!json_object_get(table, "plot") || !table_size(table))
			continue;
		snprintf(path, sizeof(path), "%s/%s.svg", folder, id);
		char *svg = plot_svg(table, id);
		bool ok = svg && late_file_open(&out);

		if (ok)
			fputs(svg, out.file);
		free(svg);
		if (!late_file_close(&out) || !ok)
			return false;
	}
	return true;
}
