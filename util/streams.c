#include "util/streams.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

static void carry_on(G_GNUC_UNUSED int number)
{
}

void streams_guard(void)
{
    /* open() takes the lowest free number. Reading or writing O_PATH fails, as on a closed one. */
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/", O_PATH);
    /* Not SIG_IGN, which children would inherit: exec resets a handler. */
    const struct sigaction action = {.sa_handler = carry_on, .sa_flags = SA_RESTART};
    sigaction(SIGPIPE, &action, NULL);
    sigaction(SIGXFSZ, &action, NULL);
}

bool streams_reader_left(void)
{
    const int cause = errno;
    struct pollfd output = {STDOUT_FILENO, POLLOUT, 0};
    const bool left = poll(&output, 1, 0) > 0 && output.revents & (POLLERR | POLLHUP);
    errno = cause;
    return left;
}
