/* The two kinds of file that a sink appends to. */
#ifndef BRIDGE_SINK_LAYOUT_H
#define BRIDGE_SINK_LAYOUT_H

#include <stdio.h>
#include <sys/types.h>

#include "base/message.h"

struct file_layout {
	void (*begin)(int link_type, struct wsn_buffer *out); /* may be NULL */
	void (*append)(const struct message *message, struct wsn_buffer *out);
	/* Where the last whole record in the first len bytes of a file ends, or -1 if it is not a file of this kind. */
	off_t (*whole_len)(FILE *file, off_t len, int link_type);
	const char *foreign;
};

extern const struct file_layout layout_json, layout_pcap;

#endif
