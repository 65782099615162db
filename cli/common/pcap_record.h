/* A pcap file's bytes, built in the caller's memory. Each function returns the end of what it wrote. */
#ifndef COMMON_PCAP_RECORD_H
#define COMMON_PCAP_RECORD_H

#include "common/link_layer.h"
#include "common/output.h"

#define PCAP_HEADER_LEN 24
#define PCAP_RECORD_MAX_LEN (WSN_MAX_FRAME_LEN + 80)

/* As output_open, with the header written. It replaces no file other than a pcap, lest a slip of the hand destroy keys.
 */
struct output *pcap_output_open(const char *path, int link_type);

/* LINK_WITH_FCS for 802.15.4, else LINK_BARE. */
int link_type_for(enum wsn_family family);

uint8_t *put_pcap_header(uint8_t *to, int link_type);
/* rx->wire has no FCS. LINK_WITH_FCS and LINK_TAP add one, a wrong one for bad_fcs; LINK_TAP adds rx's metadata. */
uint8_t *put_pcap_record(uint8_t *to, int link_type, const struct wsn_rx *rx);
/* A record of link_type_for(family) that a dissector reads without keys: an opened 802.15.4 frame without its
 * security, or any other stack's payload. A frame that did not open is written as it came. */
uint8_t *put_pcap_opened(uint8_t *to, enum wsn_family family, const struct wsn_verdict *verdict);

#endif
