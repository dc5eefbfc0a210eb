#include "workloads/path.h"

#include <stddef.h>

const char *const path_names[] = {"libc", "vdso", "syscall", "inline", "int80", "vsyscall", NULL};
