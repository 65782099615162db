/* aeadbench's checks and statistics, below the command line. */
#include "support/test.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "timing/check.h"
#include "timing/impl.h"
#include "timing/machine.h"
#include "timing/stats.h"

#define assert_near(value, expected, tolerance) assert_true(fabs((value) - (expected)) <= (tolerance))

static void every_algorithm_is_checked_and_passes(void **state)
{
	struct algorithm alg;
	size_t i;

	(void)state;
	for (i = 0; algorithm_at(&alg, FAMILY_ANY, i); i++) {
		struct job job = job_make(&alg, OP_FORWARD, 37, 13);
		const char *why = job_check(&job);

		if (why)
			fail_msg("%s %s", alg.info->name, why);
	}
	assert_true(i > 50);
}

static void textbook_modes_give_the_published_answers(void **state)
{
	static const char *const names[] = { "ctr-aes128",    "cbc-aes192", "cmac-aes256",  "eax-aes128",
					     "eax-curupira2", "ocb-aes128", "ocb-curupira2" };
	struct algorithm alg;

	(void)state;
	for (size_t i = 0; i < COUNT_OF(names); i++) {
		assert_true(algorithm_find(&alg, FAMILY_ANY, names[i], NULL));
		struct job job = job_make(&alg, OP_FORWARD, 0, 0);

		job.impl = &impl_textbook;
		assert_int_equal(known_answers(&job), ANSWERS_RIGHT);
	}
}

static void packets_have_different_nonces(void **state)
{
	struct algorithm alg;
	struct packets packets;

	(void)state;
	assert_true(algorithm_find(&alg, FAMILY_AEAD, "ocb", NULL));
	struct job job = job_make(&alg, OP_FORWARD, 16, 0);

	packets_new(&packets, &job, SIZE_MAX);
	assert_true(packets.count >= 64);
	for (size_t i = 0; i < packets.count; i++)
		for (size_t j = 0; j < i; j++)
			assert_memory_not_equal(packets.at[i].nonce, packets.at[j].nonce, job.nonce_len);
	packets_free(&packets);
}

/* The usual printed table of two-sided 95% points. */
static void student_t_matches_the_table(void **state)
{
	static const double table[][2] = { { 1, 12.706 }, { 4, 2.776 },	 { 9, 2.262 },	{ 10, 2.228 },
					   { 20, 2.086 }, { 60, 2.000 }, { 100, 1.984 } };

	(void)state;
	for (size_t i = 0; i < COUNT_OF(table); i++)
		assert_near(student_t95(table[i][0]), table[i][1], 0.001);
}

static void summary_matches_a_worked_case(void **state)
{
	static const double samples[] = { 9, 2, 4, 4, 4, 5, 5, 7 };
	struct summary summary = summarise(samples, COUNT_OF(samples));

	(void)state;
	assert_near(summary.median, 4.5, 1e-9);
	assert_near(summary.mean, 5, 1e-9);
	assert_near(summary.ci95, 2.365 * sqrt(32.0 / 7 / 8), 1e-9);
	assert_true(isnan(summarise(samples, 1).ci95));
}

static void drift_sees_a_slow_stretch_but_not_stray_samples(void **state)
{
	double samples[200];

	(void)state;
	for (size_t i = 0; i < COUNT_OF(samples); i++)
		samples[i] = i % 10 ? 100 + (double)random_below(3) : 5000;
	assert_true(drift(samples, COUNT_OF(samples)) < 0.03);
	for (size_t i = 90; i < 130; i++)
		samples[i] *= 1.3;
	assert_near(drift(samples, COUNT_OF(samples)), 0.3, 0.03);
}

static void throttling_is_read_from_sysfs(void **state)
{
	char quiet[4096], hot[4096];

	(void)state;
	snprintf(quiet, sizeof(quiet), "%s/aeadbench", getenv("WSN_TESTS"));
	snprintf(hot, sizeof(hot), "%s/aeadbench/throttled", getenv("WSN_TESTS"));
	assert_near(throttle_events(quiet), 0, 0);
	assert_near(throttle_events(hot), 7, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_algorithm_is_checked_and_passes),
		cmocka_unit_test(textbook_modes_give_the_published_answers),
		cmocka_unit_test(packets_have_different_nonces),
		cmocka_unit_test(student_t_matches_the_table),
		cmocka_unit_test(summary_matches_a_worked_case),
		cmocka_unit_test(drift_sees_a_slow_stretch_but_not_stray_samples),
		cmocka_unit_test(throttling_is_read_from_sysfs),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
