#include "support/vectors.h"

#include <limits.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_FIELDS 24
#define MAX_VALUE_LEN 4096

struct field {
	char name[32];
	char text[2 * MAX_VALUE_LEN + 1];
	uint8_t bytes[MAX_VALUE_LEN];
	size_t len;
	bool is_hex;
};

struct vector {
	struct field fields[MAX_FIELDS];
	size_t count;
};

const char *test_file(const char *name)
{
	static const char *const roots[] = { "WSN_SHARED", "WSN_TESTS" };
	static char path[PATH_MAX];

	for (size_t i = 0; i < 2; i++) {
		const char *root = getenv(roots[i]);

		if (root && snprintf(path, sizeof(path), "%s/%s", root, name) > 0 && access(path, R_OK) == 0)
			return path;
	}
	return NULL;
}

static void add_field(struct vector *vector, const char *line)
{
	struct field *field = &vector->fields[vector->count++];

	assert_true(vector->count <= MAX_FIELDS);
	field->text[0] = '\0';
	assert_true(sscanf(line, "%31s = %8192[^\n]", field->name, field->text) >= 1);
	field->is_hex = sodium_hex2bin(field->bytes, sizeof(field->bytes), field->text, strlen(field->text), NULL,
				       &field->len, NULL) == 0;
}

void for_each_vector(const char *name, void (*check)(const struct vector *vector, void *user), void *user)
{
	static struct vector vector;
	static char line[2 * MAX_VALUE_LEN + 64];
	size_t records = 0;
	const char *path;
	bool more = true;
	FILE *file;

	assert_true(snprintf(line, sizeof(line), "vectors/%s.txt", name) > 0);
	path = test_file(line);
	file = path ? fopen(path, "r") : NULL;
	if (!file) {
		fail_msg("cannot read %s; run the tests through `meson test`", line);
		return;
	}
	for (vector.count = 0; more;) {
		more = fgets(line, sizeof(line), file) != NULL;
		if (more && line[0] != '#' && line[0] != '\n') {
			add_field(&vector, line);
		} else if (vector.count && (!more || line[0] == '\n')) {
			check(&vector, user);
			vector.count = 0;
			records++;
		}
	}
	assert_int_equal(fclose(file), 0);
	assert_true(records > 0);
}

static const struct field *find_field(const struct vector *vector, const char *name)
{
	for (size_t i = 0; i < vector->count; i++)
		if (strcmp(vector->fields[i].name, name) == 0)
			return &vector->fields[i];
	return NULL;
}

const char *vector_text(const struct vector *vector, const char *field)
{
	const struct field *found = find_field(vector, field);

	return found ? found->text : NULL;
}

struct wsn_bytes vector_bytes(const struct vector *vector, const char *field)
{
	const struct field *found = find_field(vector, field);

	if (!found)
		return (struct wsn_bytes){ NULL, 0 };
	assert_true(found->is_hex);
	return (struct wsn_bytes){ found->bytes, found->len };
}

uint64_t vector_number(const struct vector *vector, const char *field)
{
	struct wsn_bytes bytes = vector_bytes(vector, field);
	uint64_t number = 0;

	for (size_t i = 0; i < bytes.len; i++)
		number = number << 8 | bytes.data[i];
	return number;
}
