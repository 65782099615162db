/* Where simulated frames go: a file, a UDP socket or a terminal, wrapped as the bridge's link of that name expects. */
#ifndef WSNCRYPTO_SIMULATE_AIR_H
#define WSNCRYPTO_SIMULATE_AIR_H

#include <wsncrypto/gateway.h>

struct air;

/* `place` is KIND:WHERE, and must outlive it. `first` is the frame that will be sent first, if there is one.
 * Returns NULL after reporting why. */
struct air *air_open(const char *place, enum wsn_family family, struct wsn_bytes first);
/* Whether something is listening as the frames go out. */
bool air_is_live(const struct air *air);
/* rx->wire has no FCS. These three return false after reporting why. */
bool air_send(struct air *air, const struct wsn_rx *rx);
bool air_flush(struct air *air);
bool air_close(struct air *air);

#endif
