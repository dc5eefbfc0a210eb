/*
 * A vdsobench plug-in to copy, which times reading a file. Delete what you do not need:
 * vdsobench.h says what each part is for.
 *
 *     cc -O2 -shared -fPIC skeleton.c -o skeleton.so
 *     vdsobench run --plugin skeleton.so
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <fcntl.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <vdsobench.h>

/* Each thread has its own. */
struct reader {
    int fd;
    char buffer[4096];
};

static struct reader *reader_of(const struct vdsobench_call *call)
{
    return (struct reader *)call->state;
}

static const char *open_file(struct vdsobench_call *call)
{
    call->state = malloc(sizeof(struct reader));
    if (call->state && (reader_of(call)->fd = open("/dev/zero", O_RDONLY)) >= 0)
        return NULL;
    free(call->state);
    return "cannot open /dev/zero";
}

/* Puts back what the last batch used up, or makes ready what `count` calls will need. */
static void rewind_file(struct vdsobench_call *call, uint32_t count)
{
    (void)count;
    lseek(reader_of(call)->fd, 0, SEEK_SET);
}

static void close_file(struct vdsobench_call *call)
{
    close(reader_of(call)->fd);
    free(call->state);
}

VDSOBENCH_LOOP(by_libc, read(reader_of(call)->fd, reader_of(call)->buffer, (size_t)call->argument))
VDSOBENCH_LOOP(by_syscall,
               syscall(SYS_read, reader_of(call)->fd, reader_of(call)->buffer, call->argument))

/* The argument is the number of bytes to read. */
#define READING(case_name, bytes)                                                                  \
    {                                                                                              \
        .name = (case_name), .libc = by_libc, .syscall = by_syscall, .argument = (bytes),          \
        .set_up = open_file, .before_batch = rewind_file, .tear_down = close_file                  \
    }

VDSOBENCH_CASES(READING("my-read-1", 1), READING("my-read-4096", 4096))
