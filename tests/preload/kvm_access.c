/* Answers whether /dev/kvm may be used with the errno in KVM_ERROR, and never asks the device. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int access(const char *name, int type)
{
    const char *error = getenv("KVM_ERROR");
    if (!error || strcmp(name, "/dev/kvm") != 0)
        return faccessat(AT_FDCWD, name, type, 0);
    errno = (int)strtol(error, NULL, 10);
    return errno ? -1 : 0;
}
