/* What the MQTT link and the MQTT sinks share: a libmosquitto client set up from an endpoint. */
#ifndef BRIDGE_MQTT_CLIENT_H
#define BRIDGE_MQTT_CLIENT_H

#include <mosquitto.h>

#include "base/endpoint.h"

#define MQTT_QOS 1
#define MQTT_KEEPALIVE_SECONDS 10
#define MQTT_CAUSE_CAP 256

/* Checks the topic and the files that the endpoint names, and reports what is wrong. */
bool mqtt_check(const struct endpoint *endpoint, bool subscribes);
/* With keep_session, the broker holds messages while the client is away. Returns NULL after reporting why. */
struct mosquitto *mqtt_new(const struct endpoint *endpoint, bool keep_session, void *user);
/* Blocks until the broker takes or refuses the TCP connection. Returns a libmosquitto result. */
int mqtt_dial(struct mosquitto *client, const struct endpoint *endpoint, bool keep_session);
/* While held, small packets share a TCP segment. */
void mqtt_hold(struct mosquitto *client, bool hold);
/* Why the broker refused a connection, in either version of the protocol. */
const char *mqtt_refusal(int reason);
/* Only libmosquitto's log says why TLS failed. This is for a log callback, and keeps the first error in cause. Such a
 * callback has a line formatted for every packet, so remove it once the broker has answered. */
void mqtt_keep_cause(char cause[MQTT_CAUSE_CAP], int level, const char *line);
/* Returns cause, which becomes the text of this result if it is empty. */
const char *mqtt_explain(char cause[MQTT_CAUSE_CAP], int result);

#endif
