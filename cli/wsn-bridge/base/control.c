#include "base/control.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/json.h"
#include "base/pack.h"
#include "common/report.h"

#define SOCKET_NAME "control"
#define MAX_CLIENTS 32
#define ANSWER_SECONDS 20

struct client {
	struct control *control;
	sd_event_source *source; /* owns the socket; NULL in a free slot */
	uint64_t last_turn;
	struct wsn_buffer request, reply;
	size_t replied;
};

struct control {
	int folder;
	sd_event_source *listener;
	control_fn *answer;
	void *user;
	uint64_t turns;
	struct client clients[MAX_CLIENTS];
};

/* By way of the open folder, because a socket's own path is limited to 107 bytes. */
static struct sockaddr_un address_in(int folder)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };

	snprintf(address.sun_path, sizeof(address.sun_path), "/proc/self/fd/%d/" SOCKET_NAME, folder);
	return address;
}

static void hang_up(struct client *client)
{
	sd_event_source_disable_unref(client->source);
	free(client->request.data);
	free(client->reply.data);
	*client = (struct client){ 0 };
}

static bool answer_next(struct client *client)
{
	struct wsn_buffer *request = &client->request;
	const uint8_t *end = request->len ? memchr(request->data, '\n', request->len) : NULL;

	if (!end)
		return false;

	size_t len = (size_t)(end - request->data);

	client->reply.len = client->replied = 0;
	client->control->answer(client->control->user, (struct wsn_bytes){ request->data, len }, &client->reply);
	pack_raw(&client->reply, "\n", 1);
	request->len -= len + 1;
	memmove(request->data, end + 1, request->len);
	return true;
}

/* One read or one write a turn, so that no client can hold up the frames. */
static int serve(sd_event_source *source, int fd, uint32_t events, void *user)
{
	struct client *client = user;
	size_t room = CONTROL_MAX_REQUEST_LEN - client->request.len, unsent = client->reply.len - client->replied;
	ssize_t moved = unsent ? send(fd, client->reply.data + client->replied, unsent, MSG_NOSIGNAL)
			       : recv(fd, pack_room(&client->request, room), room, 0);

	(void)events;
	if (moved < 0 && errno == EAGAIN)
		return 0;
	if (moved <= 0) {
		hang_up(client);
		return 0;
	}
	*(unsent ? &client->replied : &client->request.len) += (size_t)moved;
	client->last_turn = ++client->control->turns;
	return sd_event_source_set_io_events(
		source, client->replied < client->reply.len || answer_next(client) ? EPOLLOUT : EPOLLIN);
}

/* The client that has been quiet for longest makes room, so forgotten connections cannot lock an operator out. */
static int welcome(sd_event_source *source, int listener, uint32_t events, void *user)
{
	struct control *control = user;
	struct client *client = control->clients;
	int fd = accept4(listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);

	(void)events;
	if (fd < 0)
		return 0;
	for (size_t i = 1; i < MAX_CLIENTS; i++)
		if (control->clients[i].last_turn < client->last_turn)
			client = &control->clients[i];
	hang_up(client);
	*client = (struct client){ .control = control, .last_turn = ++control->turns };
	if (sd_event_add_io(sd_event_source_get_event(source), &client->source, fd, EPOLLIN, serve, client) < 0)
		close(fd);
	else
		sd_event_source_set_io_fd_own(client->source, true);
	return 0;
}

static bool listen_on(struct control *control, sd_event *loop, int fd)
{
	struct sockaddr_un address = address_in(control->folder);

	unlinkat(control->folder, SOCKET_NAME, 0);
	return bind(fd, (struct sockaddr *)&address, sizeof(address)) == 0 &&
	       fchmodat(control->folder, SOCKET_NAME, 0600, 0) == 0 && listen(fd, MAX_CLIENTS) == 0 &&
	       sd_event_add_io(loop, &control->listener, fd, EPOLLIN, welcome, control) >= 0 &&
	       sd_event_source_set_io_fd_own(control->listener, true) >= 0;
}

struct control *control_open(sd_event *loop, const char *state_dir, control_fn *answer, void *user)
{
	struct control *control = must_have(calloc(1, sizeof(*control)));
	int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);

	control->answer = answer;
	control->user = user;
	control->folder = open(state_dir, O_PATH | O_DIRECTORY | O_CLOEXEC);
	if (fd >= 0 && control->folder >= 0 && listen_on(control, loop, fd))
		return control;
	report_error("%s/" SOCKET_NAME ": %s", state_dir, strerror(errno));
	if (fd >= 0)
		close(fd);
	control_close(control);
	return NULL;
}

void control_close(struct control *control)
{
	if (!control)
		return;
	for (size_t i = 0; i < MAX_CLIENTS; i++)
		hang_up(&control->clients[i]);
	sd_event_source_disable_unref(control->listener);
	if (control->folder >= 0) {
		unlinkat(control->folder, SOCKET_NAME, 0);
		close(control->folder);
	}
	free(control);
}

static size_t read_reply(void *buffer, size_t cap, void *fd)
{
	return (size_t)read(*(int *)fd, buffer, cap);
}

static json_t *exchange(int fd, const struct wsn_buffer *line)
{
	if (send(fd, line->data, line->len, MSG_NOSIGNAL) != (ssize_t)line->len || shutdown(fd, SHUT_WR) != 0)
		return NULL;
	return json_load_callback(read_reply, &fd, JSON_DISABLE_EOF_CHECK, NULL);
}

json_t *control_ask(const char *state_dir, json_t *request, bool *absent)
{
	const struct timeval limit = { .tv_sec = ANSWER_SECONDS };
	int folder = open(state_dir, O_PATH | O_DIRECTORY | O_CLOEXEC);
	int fd = folder < 0 ? -1 : socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	struct sockaddr_un address = address_in(folder);
	bool connected = fd >= 0 && setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof(limit)) == 0 &&
			 setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof(limit)) == 0 &&
			 connect(fd, (struct sockaddr *)&address, sizeof(address)) == 0;
	struct wsn_buffer line = { 0 };
	json_t *reply = NULL;

	*absent = !connected && (errno == ENOENT || errno == ECONNREFUSED);
	if (!connected && !*absent)
		report_error("%s/" SOCKET_NAME ": %s", state_dir, strerror(errno));
	json_append(&line, request);
	pack_raw(&line, "\n", 1);
	if (connected)
		reply = exchange(fd, &line);
	if (connected && !reply)
		report_error("the bridge on %s did not answer: it has stopped, or its disk has stalled", state_dir);
	free(line.data);
	if (fd >= 0)
		close(fd);
	if (folder >= 0)
		close(folder);
	return reply;
}
