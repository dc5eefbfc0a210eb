#include "runners/qemu/memory_file.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "util/fail.h"
#include "util/file.h"

bool memory_file_open(struct memory_file *file)
{
    *file = (struct memory_file){0};
    const int first = file_in_memory();
    if (first < 0)
        return false;
    /* The copy stays open across exec, and never takes the number of a closed standard stream. */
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
