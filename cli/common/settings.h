/* INI files: the key file and the bridge's configuration. */
#ifndef COMMON_SETTINGS_H
#define COMMON_SETTINGS_H

#include "common/input.h"

/* The strings last only for the call, and the handler may change them. */
struct setting {
	const struct place *place;
	char *section; /* what a [heading] holds, when this is one; name and value are then NULL */
	const char *name;
	char *value; /* without its comment and any quotes round it */
};

/* Returns false after reporting why. */
typedef bool setting_fn(void *user, const struct setting *setting);

/* Hands over each heading, even of an empty section, and each `name = value`, until the first failure. A comment
 * starts with ; or # at the start of a line or after white space. Indenting means nothing. */
bool settings_read(struct input *in, setting_fn *handle, void *user);

/* Short, with no digit and some letter beyond f: no form of hex passes. */
bool safe_to_show(const char *word);
/* Reports an unknown name, with the nearest of the known ones, which end with NULL. Returns false. A name that might
 * be a piece of a key is not shown. */
bool report_unknown_word(const struct place *place, const char *what, const char *word, const char *const known[]);

#endif
