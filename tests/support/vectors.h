/* Reads vector files: records of `name = value` lines, with blank lines between and # comments. */
#ifndef SUPPORT_VECTORS_H
#define SUPPORT_VECTORS_H

#include "support/test.h"

struct vector;

/* A test file such as "vectors/hight.txt": the one in ../shared if it is there, else ours. NULL if neither exists.
 * The path lasts until the next call. */
const char *test_file(const char *name);

/* Calls check for each record of vectors/<name>.txt. Fails the test if there is none. */
void for_each_vector(const char *name, void (*check)(const struct vector *vector, void *user), void *user);

/* A field as typed, or NULL if the record lacks it. */
const char *vector_text(const struct vector *vector, const char *field);
/* A hex field, valid until check returns. A missing field has NULL data. */
struct wsn_bytes vector_bytes(const struct vector *vector, const char *field);
/* A hex field as a big-endian number; 0 if it is missing. */
uint64_t vector_number(const struct vector *vector, const char *field);

#endif
