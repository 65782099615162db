#include "common/serial/serial.h"

#include "common/report.h"
#include "common/text.h"

static const struct serial_framing *const framings[] = {
	&serial_slip, &serial_sensniff, &serial_nrf, &serial_openwsn, &serial_tinyos, &serial_sf,
};

const struct serial_framing *serial_framing_find(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(framings); i++)
		if (same_word(name, framings[i]->name))
			return framings[i];
	return NULL;
}
