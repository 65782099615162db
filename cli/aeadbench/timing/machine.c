#include "timing/machine.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>
#include <wsncrypto/base.h>

#include "common/report.h"
#include "common/text.h"

#define PI_HELD_BACK_NOW 0xfUL /* under-voltage, capped, throttled, soft temperature limit */

#ifdef __clang__
#define COMPILER "clang " __clang_version__
#else
#define COMPILER "gcc " __VERSION__
#endif

struct line {
	char text[4096];
};

/* What follows the label and any colon on the first line that starts with it; "" if there is none. */
static struct line labelled(const char *path, const char *label)
{
	struct line line, value = { "" };
	FILE *file = fopen(path, "re");
	size_t len = strlen(label);

	while (file && !*value.text && fgets(line.text, sizeof(line.text), file))
		if (strncmp(line.text, label, len) == 0)
			snprintf(value.text, sizeof(value.text), "%s",
				 trim(line.text + len + strspn(line.text + len, " \t:")));
	if (file)
		fclose(file);
	return value;
}

bool read_number_file(const char *path, double *number)
{
	return parse_real(labelled(path, "").text, number);
}

/* qemu-user and Valgrind make /proc/self/exe name the guest program, but overlook the same link under task/. */
static const char *user_emulator(char host[PATH_MAX])
{
	char guest[PATH_MAX] = "", link[64];

	snprintf(link, sizeof(link), "/proc/self/task/%d/exe", (int)getpid());
	if (readlink("/proc/self/exe", guest, PATH_MAX - 1) < 0 || readlink(link, host, PATH_MAX - 1) < 0)
		return NULL;
	return strcmp(guest, host) != 0 ? basename(host) : NULL;
}

static json_t *emulator(const char *cpu)
{
	char host[PATH_MAX] = "";
	const char *name = user_emulator(host);

	if (!name && (strstr(cpu, "QEMU") || strstr(labelled("/proc/device-tree/compatible", "").text, "dummy-virt")))
		name = "a QEMU guest";
	return name ? json_string(name) : NULL;
}

static json_t *text_or_null(const char *text)
{
	return *text ? json_string(text) : NULL;
}

json_t *machine_describe(void)
{
	struct line cpu = labelled("/proc/cpuinfo", "model name"), part = labelled("/proc/cpuinfo", "CPU part");
	json_t *engines = must_have(json_array());
	struct utsname system;

	uname(&system);
	if (!*cpu.text)
		snprintf(cpu.text, sizeof(cpu.text), "%s%s%.20s", system.machine, *part.text ? " part " : "",
			 part.text);
	for (size_t i = 0; wsn_engine_at(i); i++)
		json_array_append_new(engines, json_string(wsn_engine_at(i)));
	return must_have(json_pack(
		"{so? so? ss si si ss so? sb so? ss ss so}", "cpu", json_string(cpu.text), "board",
		text_or_null(labelled("/proc/device-tree/model", "").text), "arch", system.machine, "bits",
		(int)(8 * sizeof(void *)), "cores", (int)sysconf(_SC_NPROCESSORS_ONLN), "kernel", system.release,
		"governor", text_or_null(labelled("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", "").text),
		"virtual", strstr(labelled("/proc/cpuinfo", "flags").text, "hypervisor") != NULL, "emulator",
		emulator(cpu.text), "compiler", COMPILER, "wsncrypto", wsn_version(), "engines", engines));
}

bool machine_same(const json_t *a, const json_t *b)
{
	static const char *const fields[] = { "cpu", "board", "arch", "bits", "emulator" };

	for (size_t i = 0; i < COUNT_OF(fields); i++)
		if (!json_equal(json_object_get(a, fields[i]), json_object_get(b, fields[i])))
			return false;
	return true;
}

static double thermal_events(const char *root)
{
	char pattern[PATH_MAX];
	double total = 0, count;
	glob_t files;

	snprintf(pattern, sizeof(pattern), "%s/sys/devices/system/cpu/cpu[0-9]*/thermal_throttle/*_throttle_count",
		 root);
	if (glob(pattern, 0, NULL, &files) != 0)
		return 0;
	for (size_t i = 0; i < files.gl_pathc; i++)
		total += read_number_file(files.gl_pathv[i], &count) ? count : 0;
	globfree(&files);
	return total;
}

double throttle_events(const char *root)
{
	static double pi_events; /* the Pi's firmware gives a state, not a count */
	char path[2 * PATH_MAX];

	snprintf(path, sizeof(path), "%s/sys/devices/platform/soc/soc:firmware/get_throttled", root);
	if (strtoul(labelled(path, "").text, NULL, 16) & PI_HELD_BACK_NOW)
		pi_events++;
	snprintf(path, sizeof(path), "%s/sys/fs/cgroup%s/cpu.stat", root, labelled("/proc/self/cgroup", "0:").text);
	return pi_events + thermal_events(root) + strtod(labelled(path, "nr_throttled").text, NULL);
}
