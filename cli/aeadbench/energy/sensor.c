#include "energy/sensor.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "common/report.h"
#include "timing/machine.h"
#include "timing/stopwatch.h"

#define PERIOD_NS 10000000
#define MOST_MICROWATTS 1e9 /* more than any board or CPU draws */

/* Units are those of the kernel's hwmon and powercap interfaces: µW, µJ, mA and mV. */
enum kind { KIND_POWER, KIND_ENERGY, KIND_CURRENT };

struct sensor {
	enum kind kind;
	char path[PATH_MAX], volts_path[PATH_MAX + 32];
	double range_uj, last_uj; /* a counter wraps at its range */
	pthread_t thread;
	pthread_mutex_t lock; /* guards last_uj and all below */
	struct trace trace;
	bool high, stopping, failed;
};

static bool read_value(const char *path, double *value)
{
	if (read_number_file(path, value))
		return true;
	if (access(path, R_OK) == 0)
		return report_error("%s holds no number", path);
	return report_error("cannot read %s: %s%s", path, strerror(errno),
			    errno == EACCES ? "; an administrator can allow it with chmod or a udev rule" : "");
}

static bool choose_files(struct sensor *sensor, const char *path)
{
	static const char *const channels[] = { "energy_uj",	"power_uw",	  "energy1_input",
						"power1_input", "power1_average", "curr1_input" };
	size_t i = 0;

	do
		snprintf(sensor->path, sizeof(sensor->path), "%s/%s", path, channels[i]);
	while (access(sensor->path, F_OK) != 0 && ++i < COUNT_OF(channels));
	if (i == COUNT_OF(channels))
		snprintf(sensor->path, sizeof(sensor->path), "%s", path);

	const char *name = basename(sensor->path);
	int folder_len = (int)(name - sensor->path);
	char range_path[PATH_MAX + 32];
	struct stat status;

	if (stat(sensor->path, &status) == 0 && S_ISDIR(status.st_mode))
		name = ""; /* "powercap", and each device's "power", only look like channels */
	if (strncmp(name, "curr", 4) == 0) {
		sensor->kind = KIND_CURRENT;
		snprintf(sensor->volts_path, sizeof(sensor->volts_path), "%.*sin%.20s", folder_len, sensor->path,
			 name + 4);
	} else if (strncmp(name, "energy", 6) == 0) {
		sensor->kind = KIND_ENERGY;
		snprintf(range_path, sizeof(range_path), "%.*smax_energy_range_uj", folder_len, sensor->path);
		read_number_file(range_path, &sensor->range_uj);
	} else if (strncmp(name, "power", 5) != 0) {
		return report_error("%s is no power sensor: look for power1_input or curr1_input under "
				    "/sys/class/hwmon, or energy_uj under /sys/class/powercap",
				    path);
	}
	return true;
}

/* A reading tells of the time before it, so it completes the previous sample. */
static bool take_reading(struct sensor *sensor)
{
	struct trace *trace = &sensor->trace;
	struct sample *previous = trace->count ? &trace->samples[trace->count - 1] : NULL;
	double value, millivolts = 1;

	if (!read_value(sensor->path, &value) ||
	    (sensor->kind == KIND_CURRENT && !read_value(sensor->volts_path, &millivolts)))
		return false;
	double now = seconds_now(), microwatts = value * millivolts;

	if (sensor->kind == KIND_ENERGY && previous) {
		bool fell = value < sensor->last_uj;
		double used = value - sensor->last_uj + (fell ? sensor->range_uj : 0);
		double seconds = now - previous->seconds;

		/* A reset, taken for a wrap, would add the rest of the range. The counter may lag by a second. */
		if (fell && (used < 0 || used > MOST_MICROWATTS * (seconds + 1)))
			return report_error("the counter in %s was reset; measure again", sensor->path);
		microwatts = used / seconds;
	}
	sensor->last_uj = value;
	if (previous)
		previous->watts = (float)(microwatts / 1e6);
	return trace_add(trace, (struct sample){ now, 0, sensor->high }) ||
	       report_error("over %lu readings; measure less at a time", TRACE_MAX_SAMPLES);
}

static void *keep_reading(void *user)
{
	struct sensor *sensor = user;

	for (bool done = false; !done;) {
		nanosleep(&(struct timespec){ 0, PERIOD_NS }, NULL);
		pthread_mutex_lock(&sensor->lock);
		sensor->failed = sensor->failed || !take_reading(sensor);
		done = sensor->failed || sensor->stopping;
		pthread_mutex_unlock(&sensor->lock);
	}
	return NULL;
}

/* The thread takes no signals, so that Ctrl-C wakes the main one from a pause. */
static bool start_thread(struct sensor *sensor)
{
	sigset_t all, old;

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &old);
	int error = pthread_create(&sensor->thread, NULL, keep_reading, sensor);

	pthread_sigmask(SIG_SETMASK, &old, NULL);
	return !error || report_error("cannot start a thread: %s", strerror(error));
}

struct sensor *sensor_start(const char *path)
{
	struct sensor *sensor = must_have(malloc(sizeof(*sensor)));

	*sensor = (struct sensor){ .lock = PTHREAD_MUTEX_INITIALIZER, .trace.has_marker = true };
	if (choose_files(sensor, path) && take_reading(sensor) && start_thread(sensor))
		return sensor;
	free(sensor->trace.samples);
	free(sensor);
	return NULL;
}

bool sensor_mark(struct sensor *sensor, bool high)
{
	pthread_mutex_lock(&sensor->lock);
	sensor->high = high;
	sensor->failed = sensor->failed || !take_reading(sensor);
	bool ok = !sensor->failed;

	pthread_mutex_unlock(&sensor->lock);
	return ok;
}

struct trace sensor_stop(struct sensor *sensor)
{
	pthread_mutex_lock(&sensor->lock);
	sensor->stopping = true;
	pthread_mutex_unlock(&sensor->lock);
	pthread_join(sensor->thread, NULL);

	struct trace trace = sensor->trace;

	free(sensor);
	return trace;
}
