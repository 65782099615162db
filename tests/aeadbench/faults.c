/* Linked into a second aeadbench with --wrap, to break the cipher, the clock or the pace as $FAULT says, and to stand
 * in for a GPIO line: its levels go to standard error, and each puts the next of $READINGS in $SENSOR_FILE. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <wsncrypto/aead.h>
#include <wsncrypto/hazmat.h>

#include "common/gpio.h"

#define UNTESTED_LEN 77 /* no vector of OCB has it */
#define EXTRA_SEALS 20

#if defined(__USE_TIME_BITS64) && __TIMESIZE == 32
#define TIME_OF_DAY(prefix) prefix##__gettimeofday64
#else
#define TIME_OF_DAY(prefix) prefix##gettimeofday
#endif

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker chooses these names. */
wsn_status __real_wsn_aead_seal(struct wsn_aead_op *op);
wsn_status __wrap_wsn_aead_seal(struct wsn_aead_op *op);
wsn_status __real_wsn_aead_verify(const struct wsn_aead_op *op);
wsn_status __wrap_wsn_aead_verify(const struct wsn_aead_op *op);
wsn_status __real_wsn_cipher_encrypt(struct wsn_cipher_op *op);
wsn_status __wrap_wsn_cipher_encrypt(struct wsn_cipher_op *op);
int TIME_OF_DAY(__real_)(struct timeval *now, void *zone);
int TIME_OF_DAY(__wrap_)(struct timeval *now, void *zone);
const char *__wrap_gpio_open(struct gpio **line, const char *name, bool high);
bool __wrap_gpio_set(struct gpio *line, bool high);
void __wrap_gpio_close(struct gpio *line);

static unsigned long clock_readings;

static bool fault_is(const char *name)
{
	const char *fault = getenv("FAULT");

	return fault && strcmp(fault, name) == 0;
}

/* Two readings of the clock make a run. */
static void print_nonce(struct wsn_bytes nonce)
{
	fputs("nonce ", stderr);
	for (size_t i = 0; i < nonce.len; i++)
		fprintf(stderr, "%02x", nonce.data[i]);
	fprintf(stderr, " in run %lu\n", clock_readings / 2);
}

wsn_status __wrap_wsn_aead_seal(struct wsn_aead_op *op)
{
	wsn_status status = __real_wsn_aead_seal(op);

	if (fault_is("show-nonces") && clock_readings % 2)
		print_nonce(op->nonce);
	if (fault_is("wrong") || (fault_is("wrong-at-one-size") && op->in.len == UNTESTED_LEN))
		op->out.data[0] ^= 1;
	if (fault_is("fails-later") && clock_readings > 20)
		return WSN_E_ARGUMENT;
	for (int i = 0; i < EXTRA_SEALS && clock_readings > 200 && fault_is("slows"); i++)
		status |= __real_wsn_aead_seal(op);
	return status;
}

wsn_status __wrap_wsn_aead_verify(const struct wsn_aead_op *op)
{
	return fault_is("gullible") ? WSN_OK : __real_wsn_aead_verify(op);
}

/* Only modes have a nonce. */
wsn_status __wrap_wsn_cipher_encrypt(struct wsn_cipher_op *op)
{
	wsn_status status = __real_wsn_cipher_encrypt(op);

	if (op->out.len && fault_is(op->nonce.len ? "wrong-mode" : "wrong-block"))
		op->out.data[0] ^= 1;
	return status;
}

/* The step falls between the two readings of a run. */
int TIME_OF_DAY(__wrap_)(struct timeval *now, void *zone)
{
	int result = TIME_OF_DAY(__real_)(now, zone);

	if (++clock_readings >= 4 && fault_is("step"))
		now->tv_sec -= 3600;
	return result;
}

const char *__wrap_gpio_open(struct gpio **line, const char *name, bool high)
{
	(void)name;
	*line = (struct gpio *)&clock_readings;
	__wrap_gpio_set(*line, high);
	return NULL;
}

/* In one write of a fixed length, since the sensor's thread may be reading. */
static void write_next_reading(const char *path)
{
	static char *readings;
	FILE *file = fopen(path, "r+");

	readings = readings ? readings : getenv("READINGS");
	if (!file || !readings)
		abort();
	fprintf(file, "%-20lld\n", strtoll(readings, &readings, 10));
	fclose(file);
}

bool __wrap_gpio_set(struct gpio *line, bool high)
{
	const char *path = getenv("SENSOR_FILE");

	(void)line;
	fprintf(stderr, "marker %d\n", high);
	if (path)
		write_next_reading(path);
	return !(high && fault_is("stuck-marker"));
}

void __wrap_gpio_close(struct gpio *line)
{
	(void)line;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
