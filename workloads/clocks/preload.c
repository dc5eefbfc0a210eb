/* Whether a preloaded clock_gettime changes the libc path, and leaves the vDSO path alone. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <time.h>

#include "workloads/check/invoke.h"
#include "workloads/clocks/preload/library.h"

/* Exit statuses that neither a loader nor a sanitizer uses. */
enum { SAW_LIBRARY_TIME = 40, SAW_OTHER_TIME, NOT_LOADED };

extern const struct check clocks_check_preload;

static int read_preloaded(const struct call *call)
{
    const struct timespec *time = call->output;
    if (!dlsym(RTLD_DEFAULT, "vdsobench_preloaded"))
        return NOT_LOADED;
    if (invoke_loop(call) != 0)
        return EXIT_FAILURE;
    const bool planted = time->tv_sec == PRELOADED_SECONDS && time->tv_nsec == PRELOADED_NS;
    return planted ? SAW_LIBRARY_TIME : SAW_OTHER_TIME;
}

static bool prepend(const char *variable, const char *item)
{
    const char *old = getenv(variable);
    char *value;
    if (asprintf(&value, "%s:%s", item, old ? old : "") < 0)
        return false;
    const bool set = setenv(variable, value, true) == 0;
    free(value);
    return set;
}

/* The library goes by descriptor, since LD_PRELOAD cannot hold a path with a space or a colon. */
static int restart_preloaded(const void *argument)
{
    const struct check_subject *subject = argument;
    const int library = open(subject->preload, O_RDONLY);
    char name[32];
    snprintf(name, sizeof name, "/proc/self/fd/%d", library);
    if (library >= 0 && prepend("LD_PRELOAD", name) &&
        prepend("ASAN_OPTIONS", "verify_asan_link_order=0"))
        check_restart(&clocks_check_preload, &subject->call);
    check_skip("cannot restart the worker with the library: %s", strerror(errno));
}

static void run_preload(const struct check_subject *subject)
{
    if (!getauxval(AT_BASE))
        check_skip("this worker is static, or was not started by its own dynamic linker");
    if (subject->call.of->traits.flags & TRAIT_TIME64)
        check_skip("the library replaces only the native clock_gettime");
    if (!*subject->preload)
        check_skip("vdsobench-preload.so is not installed");
    const int status = check_in_child(restart_preloaded, subject);
    if (status == NOT_LOADED)
        check_skip("vdsobench-preload.so does not load into this worker");
    if (status != SAW_LIBRARY_TIME && status != SAW_OTHER_TIME)
        check_fail("the call failed beside a preloaded clock_gettime");
    if ((status == SAW_LIBRARY_TIME) != (subject->call.path == PATH_LIBC))
        check_fail("a preloaded clock_gettime %s this path",
                   status == SAW_LIBRARY_TIME ? "changed" : "did not change");
}

const struct check clocks_check_preload = {"preload", PATHS_LIBC | PATHS_VDSO, CHECK_ONCE,
                                           .run = run_preload, .restarted = read_preloaded};
