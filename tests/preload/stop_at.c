/* Stops the process before its first call of STOP_AT, so that a test can act at a known point. */
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static void *reach(const char *function)
{
    static int stops;
    const char *wanted = getenv("STOP_AT");
    if (wanted && strcmp(wanted, function) == 0 && stops++ == 0)
        raise(SIGSTOP);
    return dlsym(RTLD_NEXT, function);
}

#define STOPS(type, function, parameters, arguments)                                               \
    type function parameters                                                                       \
    {                                                                                              \
        __typeof__(function) *real = reach(#function);                                             \
        return real arguments;                                                                     \
    }

/* A run is about to measure; a file is open, or written; a file or folder is about to appear. */
STOPS(int, socketpair, (int domain, int type, int protocol, int ends[2]),
      (domain, type, protocol, ends))
STOPS(size_t, fwrite, (const void *items, size_t size, size_t count, FILE *file),
      (items, size, count, file))
STOPS(int, fsync, (int file), (file))
STOPS(int, rename, (const char *from, const char *to), (from, to))
