/* An envelope that is read must come through a second forwarder unchanged. */
#include <stdlib.h>
#include <string.h>

#include "base/envelope.h"
#include "base/pack.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t len);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t len)
{
	uint8_t first_mem[WSN_MAX_FRAME_LEN], second_mem[WSN_MAX_FRAME_LEN];
	struct arrival first, second;
	struct wsn_buffer text = { 0 };

	envelope_read((struct wsn_bytes){ data, len }, &first, first_mem);
	if (first.state != ARRIVAL_SOUND)
		return 0;
	envelope_write(&text, &first, "a \"name\\");
	envelope_read(packed(&text), &second, second_mem);
	if (second.state != ARRIVAL_SOUND || second.frame.len != first.frame.len || second.time != first.time ||
	    second.clock != first.clock || second.asn != first.asn || second.rssi != first.rssi ||
	    second.channel != first.channel || memcmp(first_mem, second_mem, first.frame.len) != 0)
		abort();
	free(text.data);
	return 0;
}
