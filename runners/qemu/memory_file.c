#include "runners/qemu/memory_file.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "util/fail.h"

bool memory_file_open(struct memory_file *file)
{
    *file = (struct memory_file){0};
    const int first = memfd_create("vdsobench", 0);
    if (first < 0)
        return fail_errno("cannot create a file in memory");
    /* A closed standard stream must not lend its number. */
    file->descriptor = fcntl(first, F_DUPFD, STDERR_FILENO + 1);
    const bool opened = file->descriptor >= 0 || fail_errno("cannot create a file in memory");
    close(first);
    snprintf(file->path, sizeof file->path, "/proc/self/fd/%d", file->descriptor);
    return opened;
}

void memory_file_close(struct memory_file *file)
{
    if (file->descriptor > STDERR_FILENO)
        close(file->descriptor);
    *file = (struct memory_file){0};
}
