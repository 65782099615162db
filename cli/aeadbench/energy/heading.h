/* What the heading of a meter's column says that it holds, and in which unit. */
#ifndef AEADBENCH_HEADING_H
#define AEADBENCH_HEADING_H

enum quantity { TIME, CURRENT, VOLTAGE, POWER, MARKER, QUANTITIES, UNKNOWN = QUANTITIES };

const char *quantity_name(enum quantity quantity);
/* Reads "Current (mA)", "current_mA", "I/mA" and the like. Unless the quantity is UNKNOWN, *scale takes its values to
 * SI, or is 0 if the heading gives no unit. */
enum quantity heading_read(const char *heading, double *scale);

#endif
