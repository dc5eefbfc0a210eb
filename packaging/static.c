/*
 * Linked into the static driver only. hwloc asks libudev about disks, which vdsobench never looks
 * at, and Debian has no static libudev. It also loads plug-ins, and a static program that loaded
 * those of another host would mix two libcs. Both report "not there", which hwloc accepts.
 */
#include <stddef.h>

#define ABSENT(name, ...)                                                                          \
    void *name(__VA_ARGS__);                                                                       \
    void *name(__VA_ARGS__)                                                                        \
    {                                                                                              \
        return NULL;                                                                               \
    }
#define UNUSED __attribute__((unused))

ABSENT(udev_new, void)
ABSENT(udev_unref, UNUSED void *udev)
ABSENT(udev_device_unref, UNUSED void *device)
ABSENT(udev_device_new_from_subsystem_sysname, UNUSED void *udev, UNUSED const char *subsystem,
       UNUSED const char *name)
ABSENT(udev_device_get_property_value, UNUSED void *device, UNUSED const char *key)
ABSENT(__wrap_dlopen, UNUSED const char *file, UNUSED int flags)
