#include "model/platform.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "common/text.h"
#include "timing/results.h"

#define NEARBY_BYTES 512 /* rows for much longer messages would tilt the fit */

struct platform *platforms_add(struct platforms *platforms, const char *name, json_t *results, struct power power)
{
	struct platform *platform = &platforms->at[platforms->count++];

	*platform = (struct platform){ .power = power, .results = results };
	snprintf(platform->name, sizeof(platform->name), "%s",
		 strlen(name) < sizeof(platform->name) ? name : "saved run");
	return platform;
}

bool platforms_add_motes(struct platforms *platforms, const json_t *motes, const char *only)
{
	const char *label = json_is_true(json_object_get(motes, "simulated")) ? " (simulated)" : "", *cpu;
	json_t *by_cpu = must_have(json_object()), *row, *rows;
	size_t i, before = platforms->count;

	json_array_foreach(results_of(motes), i, row) {
		cpu = text_field(row, "cpu");
		if (isnan(number_field(row, "ns")) || (only && !same_word(cpu, only)))
			continue;
		if (!json_object_get(by_cpu, cpu))
			json_object_set_new(by_cpu, cpu, json_array());
		json_array_append(json_object_get(by_cpu, cpu), row);
	}
	bool fits = platforms->count + json_object_size(by_cpu) + 2 <= MAX_PLATFORMS;

	json_object_foreach(fits ? by_cpu : NULL, cpu, rows) {
		json_t *name = json_sprintf("%s%s", cpu, label);

		platforms_add(platforms, json_string_value(name), json_incref(rows), power_of(cpu));
		json_decref(name);
	}
	json_decref(by_cpu);
	if (!fits)
		return report_error("the motes' results cover too many CPUs; choose one with --cpu");
	return platforms->count > before ||
	       report_error("the motes' results hold no cycles for %s", only ? only : "any CPU");
}

void platforms_free(struct platforms *platforms)
{
	for (size_t i = 0; i < platforms->count; i++)
		json_decref(platforms->at[i].results);
}

/* Sums for least squares, of sizes (s) and header lengths (a) taken from the point wanted, and of times (t). */
struct moments {
	double n, s, a, t, ss, sa, aa, st, at;
};

/* A run may hold several engines. As for an exact match, the first one counts. */
static struct moments gather(const json_t *results, const struct ask *ask)
{
	struct moments m = { 0 };
	json_t *result, *first = NULL;
	size_t i;

	json_array_foreach(results, i, result) {
		double s = number_field(result, "size") - (double)ask->size;
		double a = number_field(result, "ad") - (double)ask->ad_len, t = number_field(result, "ns");

		if (!result_answers(result, ask) || s + a > NEARBY_BYTES + (double)ask->size)
			continue;
		first = first ? first : result;
		if (strcmp(text_field(result, "engine"), text_field(first, "engine")) == 0)
			m = (struct moments){ m.n + 1,	    m.s + s,	  m.a + a,	m.t + t,     m.ss + s * s,
					      m.sa + s * a, m.aa + a * a, m.st + s * t, m.at + a * t };
	}
	return m;
}

static double fitted_ns(const json_t *results, const struct ask *ask)
{
	struct moments m = gather(results, ask);

	if (m.n < 2)
		return NAN;
	double s = m.s / m.n, a = m.a / m.n, t = m.t / m.n;
	double ss = m.ss - m.s * s, sa = m.sa - m.s * a, aa = m.aa - m.a * a, st = m.st - m.s * t, at = m.at - m.a * t;
	double determinant = ss * aa - sa * sa;

	if (determinant > 1e-6 * ss * aa + 1e-3)
		return t - (s * (st * aa - at * sa) + a * (at * ss - st * sa)) / determinant;

	/* The rows cannot show what a header byte costs. CCM and EAX take it through the cipher once, and a message
	 * byte twice; any other algorithm is charged the same for both. */
	double w = strncmp(ask->alg, "ccm-", 4) == 0 || strncmp(ask->alg, "eax-", 4) == 0 ? 0.5 : 1;
	double spread = ss + 2 * w * sa + w * w * aa;

	return spread > 1e-3 ? t - (s + w * a) * (st + w * at) / spread : NAN;
}

double platform_us(const struct platform *platform, const char *alg, enum op op, size_t size, size_t ad_len)
{
	if (!platform->results)
		return platform->typed_us[op];
	for (struct ask ask = { alg, op, size, .ad_len = ad_len };; ask.op--) {
		double ns = source_ns(&(struct source){ platform->results, platform->wanted }, ask);

		if (platform->wanted)
			return ns / 1e3;
		ns = isnan(ns) ? fitted_ns(platform->results, &ask) : ns;
		if (ns > 0 || ask.op == OP_FORWARD)
			return ns > 0 ? ns / 1e3 : NAN;
	}
}
