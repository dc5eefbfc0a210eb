/*
 * A plug-in that does PLUGIN_FAULT at the place PLUGIN_PLACE, and logs each place that it passes,
 * with its process and thread, to the file PLUGIN_LOG.
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <vdsobench.h>

static int is(const char *variable, const char *value)
{
    const char *set = getenv(variable);
    return set && strcmp(set, value) == 0;
}

static void misbehave(void)
{
    if (is("PLUGIN_FAULT", "crash"))
        abort();
    if (is("PLUGIN_FAULT", "exit"))
        exit(0);
    while (is("PLUGIN_FAULT", "flood"))
        puts("to standard output"), fputs("to standard error\n", stderr);
    for (int fd = 0; is("PLUGIN_FAULT", "close") && fd < 64; fd++)
        close(fd);
    if (is("PLUGIN_FAULT", "replace"))
        dup2(open("/dev/null", O_WRONLY), 4);
    const char *file = getenv("PLUGIN_FILE");
    if (is("PLUGIN_FAULT", "grow") && file && write(open(file, O_WRONLY | O_APPEND), "", 1) != 1)
        abort();
}

static long pass(const char *place)
{
    const char *name = getenv("PLUGIN_LOG");
    FILE *log = name && strcmp(place, "loop") != 0 ? fopen(name, "a") : NULL;
    if (log) {
        fprintf(log, "%s %d %ld\n", place, getpid(), syscall(SYS_gettid));
        fclose(log);
    }
    if (is("PLUGIN_PLACE", place))
        misbehave();
    return getppid();
}

static __attribute__((constructor)) void load(void)
{
    pass("constructor");
}

static const char *set_up(struct vdsobench_call *call)
{
    (void)call;
    pass("set_up");
    return getenv("PLUGIN_REASON");
}

static void before_batch(struct vdsobench_call *call, uint32_t count)
{
    (void)call, (void)count;
    pass("before_batch");
}

static void tear_down(struct vdsobench_call *call)
{
    (void)call;
    pass("tear_down");
}

VDSOBENCH_LOOP(loop, pass("loop"))
VDSOBENCH_CASES({.name = "faulty",
                 .libc = loop,
                 .set_up = set_up,
                 .before_batch = before_batch,
                 .tear_down = tear_down})
