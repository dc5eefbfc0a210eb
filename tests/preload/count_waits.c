/* Counts a program's calls of epoll_wait in the first 64 bits of the file $COUNT_WAITS. */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <unistd.h>

static uint64_t *count;
static int (*real_wait)(int, struct epoll_event *, int, int);

static __attribute__((constructor)) void map_count(void)
{
    const int fd = open(getenv("COUNT_WAITS") ?: "", O_RDWR | O_CLOEXEC);
    count = mmap(NULL, sizeof *count, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (count == MAP_FAILED)
        abort();
    close(fd);
    real_wait = dlsym(RTLD_NEXT, "epoll_wait");
}

int epoll_wait(int epoll, struct epoll_event *events, int most, int timeout)
{
    __atomic_add_fetch(count, 1, __ATOMIC_RELAXED);
    return real_wait(epoll, events, most, timeout);
}
