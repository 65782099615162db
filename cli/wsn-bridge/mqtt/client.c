#include "mqtt/client.h"

#include <errno.h>
#include <inttypes.h>
#include <mqtt_protocol.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/system.h"
#include "common/input.h"

#define SESSION_SECONDS (7 * 24 * 3600)
#define SYSTEM_CERTIFICATES "/etc/ssl/certs"

static bool is_version_5(const struct endpoint *endpoint)
{
	return strcmp(endpoint->mqtt.version, "5") == 0;
}

static bool set_login(struct mosquitto *client, const struct mqtt_options *options)
{
	struct input in;
	struct stat about;
	char *password = NULL;

	if (!options->password_file)
		return mosquitto_username_pw_set(client, options->user, NULL) == MOSQ_ERR_SUCCESS ||
		       report_error("mqtt-user is not valid UTF-8");
	if (!input_open(&in, options->password_file))
		return false;

	bool ok = fstat(in.fd, &about) == 0 && !(about.st_mode & S_IROTH);

	if (!ok)
		report_error("%s can be read by everyone; run `chmod 600` on it", options->password_file);
	else if (input_line(&in, &password) != READ_OK ||
		 mosquitto_username_pw_set(client, options->user, password) != MOSQ_ERR_SUCCESS)
		ok = report_error("%s: its first line must be the password of mqtt-user", options->password_file);
	input_close(&in);
	return ok;
}

/* Without this, OpenSSL asks the terminal for an encrypted key's passphrase at every connection. */
static int no_passphrase(char *passphrase, int cap, int writing, void *user)
{
	(void)passphrase, (void)cap, (void)writing, (void)user;
	return -1;
}

static bool set_tls(struct mosquitto *client, const struct endpoint *endpoint)
{
	const struct mqtt_options *options = &endpoint->mqtt;
	const char *files[] = { options->ca_file, options->cert_file, options->key_file };

	if (!endpoint->tls && !options->ca_file && !options->cert_file && !options->key_file)
		return true;
	for (size_t i = 0; i < COUNT_OF(files); i++)
		if (files[i] && access(files[i], R_OK) != 0)
			return report_error("%s: %s", files[i], strerror(errno));
	return mosquitto_tls_set(client, options->ca_file, options->ca_file ? NULL : SYSTEM_CERTIFICATES,
				 options->cert_file, options->key_file, no_passphrase) == MOSQ_ERR_SUCCESS ||
	       report_error("mqtt-cert-file and mqtt-key-file go together");
}

struct mosquitto *mqtt_new(const struct endpoint *endpoint, bool keep_session, void *user)
{
	char id[24]; /* the longest that every broker must take */

	snprintf(id, sizeof(id), "wsn%s%016" PRIx64, keep_session ? "in" : "out",
		 name_hash(intern("%s %s", endpoint->mqtt.bridge_name, endpoint->text)));

	static bool initialised;

	if (!initialised)
		mosquitto_lib_init();
	initialised = true;

	struct mosquitto *client = must_have(mosquitto_new(id, !keep_session, user));

	mosquitto_int_option(client, MOSQ_OPT_PROTOCOL_VERSION,
			     is_version_5(endpoint) ? MQTT_PROTOCOL_V5 : MQTT_PROTOCOL_V311);
	mosquitto_int_option(client, MOSQ_OPT_TCP_NODELAY, 1);
	if (set_login(client, &endpoint->mqtt) && set_tls(client, endpoint))
		return client;
	mosquitto_destroy(client);
	return NULL;
}

bool mqtt_check(const struct endpoint *endpoint, bool subscribes)
{
	const char *topic = endpoint->path;

	if (mosquitto_validate_utf8(topic, (int)strlen(topic)) != MOSQ_ERR_SUCCESS ||
	    (subscribes ? mosquitto_sub_topic_check(topic) : mosquitto_pub_topic_check(topic)) != MOSQ_ERR_SUCCESS)
		return report_error("%s: the topic is not one that MQTT lets a client %s", endpoint->text,
				    subscribes ? "subscribe to" : "publish to (no + or #)");

	struct mosquitto *client = mqtt_new(endpoint, subscribes, NULL);

	mosquitto_destroy(client);
	return client != NULL;
}

int mqtt_dial(struct mosquitto *client, const struct endpoint *endpoint, bool keep_session)
{
	mosquitto_property *properties = NULL;

	if (keep_session && is_version_5(endpoint))
		mosquitto_property_add_int32(&properties, MQTT_PROP_SESSION_EXPIRY_INTERVAL, SESSION_SECONDS);

	int result = mosquitto_connect_bind_v5(client, endpoint->host, (int)strtol(endpoint->port, NULL, 10),
					       MQTT_KEEPALIVE_SECONDS, NULL, properties);

	mosquitto_property_free_all(&properties);
	return result;
}

void mqtt_hold(struct mosquitto *client, bool hold)
{
	setsockopt(mosquitto_socket(client), IPPROTO_TCP, TCP_CORK, &(int){ hold }, sizeof(int));
}

static void set_cause(char cause[MQTT_CAUSE_CAP], const char *prefix, const char *text)
{
	int len = (int)strlen(text);

	if (!cause[0])
		snprintf(cause, MQTT_CAUSE_CAP, "%s%.*s", prefix, len - (len && text[len - 1] == '.'), text);
}

void mqtt_keep_cause(char cause[MQTT_CAUSE_CAP], int level, const char *line)
{
	const char *reason = strrchr(line, ':');

	if (level != MOSQ_LOG_ERR)
		return;
	/* As in "OpenSSL Error[0]: error:0A000086:SSL routines::certificate verify failed". */
	if (reason && strstr(line, "OpenSSL") == line)
		set_cause(cause, "TLS: ", reason + 1);
	else
		set_cause(cause, "", line);
}

const char *mqtt_explain(char cause[MQTT_CAUSE_CAP], int result)
{
	/* libmosquitto 2.0.11 calls this one an unknown error. */
	set_cause(cause, "", result == MOSQ_ERR_KEEPALIVE ? "the broker does not answer" : mosquitto_strerror(result));
	return cause;
}

const char *mqtt_refusal(int reason)
{
	if (reason == MQTT_RC_UNSUPPORTED_PROTOCOL_VERSION)
		return "it does not speak MQTT 5; set mqtt-version = 3.1.1";
	return reason >= MQTT_RC_UNSPECIFIED ? mosquitto_reason_string(reason) : mosquitto_connack_string(reason);
}
