/* Links that bring one frame a datagram: bare in UDP, in ZEP, or from a Linux 802.15.4 monitor interface. */
#include <errno.h>
#include <linux/if_ether.h>
#include <linux/if_packet.h>
#include <linux/sock_diag.h>
#include <net/if.h>
#include <net/if_arp.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/link_layer.h"
#include "link/link.h"

#define SOCKET_BUFFER_LEN (4 << 20) /* the kernel may grant less */
#define ARPHRD_MONITOR 805 /* ARPHRD_IEEE802154_MONITOR, which glibc calls _PHY */
#define FCS_LEN 2
#define BATCH 32

typedef bool unwrap_fn(struct wsn_bytes datagram, struct wsn_rx *rx);

static bool unwrap_bare(struct wsn_bytes datagram, struct wsn_rx *rx)
{
	*rx = (struct wsn_rx){ .size = sizeof(*rx), .wire = datagram };
	return true;
}

static bool unwrap_monitored(struct wsn_bytes datagram, struct wsn_rx *rx)
{
	return link_unwrap(LINK_WITH_FCS, TRAILER_FCS16, datagram, rx);
}

/* The sniffer's own timestamps give a TSCH slot better than the time of arrival does. */
static bool unwrap_zep(struct wsn_bytes datagram, struct wsn_rx *rx)
{
	struct zep_origin origin = { 0 };
	bool is_frame = zep_unwrap(datagram, rx, &origin);

	rx->radio = origin.device;
	rx->time_us = origin.time_us;
	return is_frame;
}

/* SO_RXQ_OVFL would tell of a drop only with the next datagram, which may never come. */
static void count_kernel_drops(struct link *link, uint32_t *counted)
{
	uint32_t memory[SK_MEMINFO_VARS] = { [SK_MEMINFO_DROPS] = *counted };

	getsockopt(link->fd, SOL_SOCKET, SO_MEMINFO, memory, &(socklen_t){ sizeof(memory) });
	queue_count_lost(link->queue, memory[SK_MEMINFO_DROPS] - *counted);
	*counted = memory[SK_MEMINFO_DROPS];
}

static const char *receive(struct link *link, unwrap_fn *unwrap)
{
	uint8_t datagrams[BATCH][WSN_MAX_FRAME_LEN + FCS_LEN + 1]; /* one byte more, to tell when one is too long */
	union route senders[BATCH];
	struct iovec places[BATCH];
	struct mmsghdr headers[BATCH];
	uint32_t drops = 0;

	setsockopt(link->fd, SOL_SOCKET, SO_RCVBUF, &(int){ SOCKET_BUFFER_LEN }, sizeof(int));
	while (link_wait(link, link->fd)) {
		for (size_t i = 0; i < BATCH; i++) {
			senders[i] = (union route){ 0 };
			places[i] = (struct iovec){ datagrams[i], sizeof(datagrams[i]) };
			headers[i].msg_hdr = (struct msghdr){ .msg_name = &senders[i].peer,
							      .msg_namelen = sizeof(senders[i].peer),
							      .msg_iov = &places[i],
							      .msg_iovlen = 1 };
		}

		int count = recvmmsg(link->fd, headers, BATCH, MSG_DONTWAIT, NULL);
		struct wsn_rx rx;

		if (count < 0 && errno != EAGAIN && errno != EINTR)
			return strerror(errno);
		for (int i = 0; i < count; i++)
			if (unwrap((struct wsn_bytes){ datagrams[i], headers[i].msg_len }, &rx))
				link_heard_rx(link, &rx, &senders[i]);
		if (count > 1) /* as after any time that the socket was full */
			count_kernel_drops(link, &drops);
	}
	return NULL;
}

static const char *bind_port(struct link *link)
{
	const char *problem = NULL;
	int fd = endpoint_socket(&link->endpoint, SOCK_DGRAM, SOCKET_LISTEN, &problem);

	if (fd < 0)
		return problem;
	link_up(link, fd);
	return NULL;
}

/* At the start, so that the port is open when the bridge says it is ready, and a mistake stops it. */
static bool prepare_port(struct link *link)
{
	const char *problem = bind_port(link);

	return !problem || report_error("%s: %s", link->endpoint.text, problem);
}

static void run_port(struct link *link, unwrap_fn *unwrap)
{
	const char *problem = link->fd < 0 ? bind_port(link) : NULL;

	link_down(link, problem ? problem : receive(link, unwrap));
}

static void run_udp(struct link *link)
{
	run_port(link, unwrap_bare);
}

static void run_zep(struct link *link)
{
	run_port(link, unwrap_zep);
}

static const char *transmit_udp(struct link *link, struct wsn_bytes frame, const union route *route)
{
	ssize_t sent = sendto(link->fd, frame.data, frame.len, MSG_DONTWAIT, (const struct sockaddr *)&route->peer,
			      sizeof(route->peer));

	return sent < 0 ? strerror(errno) : NULL;
}

static const char *transmit_zep(struct link *link, struct wsn_bytes frame, const union route *route)
{
	const struct wsn_rx rx = { .size = sizeof(rx),
				   .wire = frame,
				   .time_us = wall_now(),
				   .has_time = true,
				   .channel = link->channel,
				   .has_channel = true };
	uint8_t datagram[ZEP_MAX_LEN];
	size_t len = zep_wrap(datagram, &rx, ++link->transmitted);

	return len ? transmit_udp(link, (struct wsn_bytes){ datagram, len }, route) : "the frame is too long for ZEP";
}

static const char *bind_monitor(int fd, const char *name)
{
	struct sockaddr_ll address = { .sll_family = AF_PACKET,
				       .sll_protocol = htons(ETH_P_IEEE802154),
				       .sll_ifindex = (int)if_nametoindex(name) };
	int error = 0;

	if (!address.sll_ifindex)
		return "there is no such interface";
	if (bind(fd, (struct sockaddr *)&address, sizeof(address)) != 0 ||
	    getsockname(fd, (struct sockaddr *)&address, &(socklen_t){ sizeof(address) }) != 0 ||
	    getsockopt(fd, SOL_SOCKET, SO_ERROR, &error, &(socklen_t){ sizeof(error) }) != 0)
		return strerror(errno);
	if (address.sll_hatype != ARPHRD_MONITOR)
		return "it is not an 802.15.4 monitor; add one with `iwpan phy PHY interface add NAME type monitor`";
	return error ? strerror(error) : NULL;
}

/* The socket has no protocol until it is bound, so it hears nothing from any other interface. */
static void run_wpan(struct link *link)
{
	int fd = socket(AF_PACKET, SOCK_RAW | SOCK_CLOEXEC, 0);
	const char *problem = fd >= 0	       ? bind_monitor(fd, link->endpoint.path)
			      : errno == EPERM ? "it needs CAP_NET_RAW"
					       : strerror(errno);

	if (!problem) {
		link_up(link, fd);
		problem = receive(link, unwrap_monitored);
	} else if (fd >= 0) {
		close(fd);
	}
	link_down(link, problem);
}

static const char *transmit_wpan(struct link *link, struct wsn_bytes frame, const union route *route)
{
	(void)route;
	return send(link->fd, frame.data, frame.len, MSG_DONTWAIT) < 0 ? strerror(errno) : NULL;
}

const struct link_type link_udp = {
	.prepare = prepare_port,
	.run = run_udp,
	.transmit = transmit_udp,
	.needs_route = true,
	.reorders = true,
};

const struct link_type link_zep = {
	.prepare = prepare_port,
	.run = run_zep,
	.transmit = transmit_zep,
	.needs_route = true,
	.shared_medium = true,
	.many_radios = true,
	.reorders = true,
};

const struct link_type link_wpan = { .run = run_wpan, .transmit = transmit_wpan };
