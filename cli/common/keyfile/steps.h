/* The steps of loading a key file, in order. `import` takes them too, with settings that come from a table. */
#ifndef COMMON_KEYFILE_STEPS_H
#define COMMON_KEYFILE_STEPS_H

#include "common/keyfile.h"
#include "common/settings.h"

#define KEYFILE_MAX_SOURCE_LEN 8

struct keyfile *keyfile_new(void);
/* These append one with every default. A key has room for its secret, and then its source, at stored_at. */
struct keyfile_key *keyfile_new_key(struct keyfile *file, const char *name);
struct keyfile_mote *keyfile_new_mote(struct keyfile *file, const char *name);

/* A parser checks each line alone; free() it. */
struct keyfile_parser *keyfile_parser_new(struct keyfile *file);
bool keyfile_parser_take(void *user, const struct setting *setting);
bool keyfile_parser_end(struct keyfile_parser *parser);

/* Checks what the lines mean together. */
bool keyfile_check(struct keyfile *file);
/* Its first part: reports a name that is used twice, and prepares keyfile_mote_named. */
bool keyfile_index_names(struct keyfile *file);

#endif
