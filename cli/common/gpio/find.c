/* Finds a line by name or by place, whichever libgpiod then drives it. */
#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "common/gpio/chip.h"
#include "common/text.h"

static const char *request(struct gpio **line, const char *chip_path, unsigned offset, bool high)
{
	*line = gpio_chip_request(chip_path, offset, high);
	if (*line)
		return NULL;
	if (errno == ENOENT)
		return "no such GPIO chip; `gpiodetect` lists them";
	return errno == EINVAL ? "the chip has no such line; `gpioinfo` lists them" : strerror(errno);
}

/* Splits "gpiochip0:17" or "/dev/gpiochip0:17". Anything else is a line's name, which may itself hold a colon. */
static bool parse_place(const char *name, char chip_path[PATH_MAX], unsigned *offset)
{
	const char *colon = strrchr(name, ':');
	uint64_t number;

	if (!colon || !parse_number(colon + 1, 0, INT_MAX, &number) ||
	    (name[0] != '/' && strncmp(name, "gpiochip", 8) != 0))
		return false;
	*offset = (unsigned)number;
	snprintf(chip_path, PATH_MAX, "%s%.*s", name[0] == '/' ? "" : "/dev/", (int)(colon - name), name);
	return true;
}

/* A udev rule may give a chip a second name. */
static bool is_link(const char *path)
{
	struct stat status;

	return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

/* Names need not be unique, and driving the wrong pin can do harm, so every chip is searched. */
static const char *search(const glob_t *chips, const char *name, const char **chip_path, unsigned *offset)
{
	int trouble = 0;

	*chip_path = NULL;
	for (size_t i = 0; i < chips->gl_pathc; i++) {
		if (is_link(chips->gl_pathv[i]))
			continue;
		int found = gpio_chip_find(chips->gl_pathv[i], name);

		if (found < 0) {
			trouble = errno == ENOENT ? trouble : errno;
			continue;
		}
		if (*chip_path)
			return "two GPIO chips have a line of that name; give it as CHIP:OFFSET";
		*chip_path = chips->gl_pathv[i];
		*offset = (unsigned)found;
	}
	if (*chip_path)
		return NULL;
	return trouble ? strerror(trouble) : "no GPIO line has that name; see `gpioinfo`, or give it as CHIP:OFFSET";
}

const char *gpio_open(struct gpio **line, const char *name, bool high)
{
	char place[PATH_MAX];
	const char *chip_path;
	unsigned offset = 0;
	glob_t chips;

	*line = NULL;
	if (parse_place(name, place, &offset))
		return request(line, place, offset, high);
	if (glob("/dev/gpiochip[0-9]*", 0, NULL, &chips) != 0)
		return "this machine has no GPIO character device (/dev/gpiochip*, Linux 4.8 or later)";
	const char *error = search(&chips, name, &chip_path, &offset);

	if (!error)
		error = request(line, chip_path, offset, high);
	globfree(&chips);
	return error;
}
