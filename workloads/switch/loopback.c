#include "workloads/switch/loopback.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#include "workloads/call.h"

enum { BACKLOG = 8, PATIENCE_S = 2 };

/* With the errno of the call. A time limit that runs out gives EINPROGRESS or EAGAIN. */
static struct obstacle failure_of(const char *call)
{
    const int error = errno == EINPROGRESS || errno == EAGAIN ? ETIMEDOUT : errno;
    const bool is_down = error == ENETUNREACH || error == EADDRNOTAVAIL;
    char what[80];
    snprintf(what, sizeof what, "%s: %s failed",
             is_down ? "the loopback interface is down" : "no TCP on 127.0.0.1", call);
    return call_obstacle(error == EAFNOSUPPORT ? REASON_NOT_IN_KERNEL : REASON_SET_UP, what, error);
}

/*
 * An accepted socket inherits these. A close without lingering resets the connection, and the time
 * limits end a connect() or an accept() whose packets a firewall drops.
 */
static bool set_options(int fd)
{
    const int on = 1;
    const struct linger none = {.l_onoff = 1, .l_linger = 0};
    const struct timeval patience = {.tv_sec = PATIENCE_S};
    return setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) == 0 &&
           setsockopt(fd, SOL_SOCKET, SO_LINGER, &none, sizeof none) == 0 &&
           setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) == 0 &&
           setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) == 0;
}

/* Binds to a port that the kernel chooses, and gives the address. */
static struct obstacle open_socket(int *fd, struct sockaddr_in *address)
{
    socklen_t size = sizeof *address;
    *address = (struct sockaddr_in){AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    *fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (*fd < 0)
        return failure_of("socket");
    if (!set_options(*fd))
        return failure_of("setsockopt");
    if (bind(*fd, (struct sockaddr *)address, size) != 0)
        return failure_of("bind");
    return getsockname(*fd, (struct sockaddr *)address, &size) == 0 ? NO_OBSTACLE
                                                                    : failure_of("getsockname");
}

/* Any program may connect to a listener. Those that came first are at most a backlog. */
static struct obstacle accept_only(int listener, const struct sockaddr_in *client, int *server)
{
    for (int i = 0; i < 2 * BACKLOG; i++) {
        struct sockaddr_in peer = {0};
        socklen_t size = sizeof peer;
        const int fd = accept4(listener, (struct sockaddr *)&peer, &size, SOCK_CLOEXEC);
        if (fd < 0 && errno != EINTR && errno != ECONNABORTED)
            return failure_of("accept4");
        if (fd < 0)
            continue;
        if (peer.sin_port == client->sin_port && peer.sin_addr.s_addr == client->sin_addr.s_addr) {
            *server = fd;
            return NO_OBSTACLE;
        }
        close(fd);
    }
    return (struct obstacle){REASON_SET_UP, "only other programs connected on 127.0.0.1"};
}

static struct obstacle join(int *listener, int *client, int *server)
{
    struct sockaddr_in from, to;
    struct obstacle obstacle = open_socket(client, &from);
    if (!obstacle.text)
        obstacle = open_socket(listener, &to);
    if (obstacle.text)
        return obstacle;
    if (listen(*listener, BACKLOG) != 0)
        return failure_of("listen");
    while (connect(*client, (struct sockaddr *)&to, sizeof to) != 0)
        if (errno != EINTR)
            return failure_of("connect");
    return accept_only(*listener, &from, server);
}

struct obstacle loopback_connect(int *client, int *server)
{
    int listener = *client = *server = -1;
    const struct obstacle obstacle = join(&listener, client, server);
    if (listener >= 0)
        close(listener);
    return obstacle;
}
