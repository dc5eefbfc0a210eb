/*
 * Linked into the static driver only, in place of functions that would need shared libraries. Each
 * reports "not there", which its caller accepts.
 * - hwloc asks libudev about disks, which vdsobench ignores. Debian has no static libudev.
 * - hwloc loads plug-ins. Those of another host would bring a second libc into the process.
 * - GLib can look up the user's name, which vdsobench never asks for. glibc loads modules for that.
 */
#include <search.h>
#include <stddef.h>
#include <sys/types.h>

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
ABSENT(__wrap_getpwuid, UNUSED uid_t user)

int __wrap_getpwuid_r(uid_t user, void *entry, char *buffer, size_t size, void **found);
int __wrap_getpwnam_r(const char *name, void *entry, char *buffer, size_t size, void **found);

int __wrap_getpwuid_r(UNUSED uid_t user, void *entry, char *buffer, size_t size, void **found)
{
    return __wrap_getpwnam_r("", entry, buffer, size, found);
}

int __wrap_getpwnam_r(UNUSED const char *name, UNUSED void *entry, UNUSED char *buffer,
                      UNUSED size_t size, void **found)
{
    *found = NULL;
    return 0;
}

/*
 * The libelf.a of elfutils 0.192 lacks its own wrappers around tsearch(3), whose argument starts
 * with the root. Weak, so that those of a whole archive win.
 */
typedef int key_order(const void *, const void *);
#define SUPPLIED(declaration)                                                                      \
    declaration __attribute__((weak));                                                             \
    declaration

SUPPLIED(void eu_search_tree_init(void **root))
{
    *root = NULL;
}

SUPPLIED(void eu_search_tree_fini(void **root, void (*release)(void *)))
{
    tdestroy(*root, release);
    *root = NULL;
}

SUPPLIED(void *eu_tsearch(const void *key, void **root, key_order *order))
{
    return tsearch(key, root, order);
}

SUPPLIED(void *eu_tdelete(const void *key, void **root, key_order *order))
{
    return tdelete(key, root, order);
}
