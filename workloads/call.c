/* Binds a case to a path, and judges what its loop returned. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "workloads/family.h"
#include "workloads/vdso.h"

const char *const path_names[] = {"libc", "vdso", "syscall", "inline", "int80", "vsyscall", NULL};

enum { HIGHEST_ERRNO = 4095, SPOILED_BYTES = 32 };

static _Thread_local char reason[160];

static const char *because(const char *before, const char *function, const char *after)
{
    snprintf(reason, sizeof reason, "%s%s%s", before, function, after);
    return reason;
}

static const char *bind_vdso(struct call *call)
{
    struct vdso_image image;
    if (!vdso_open_own(&image))
        return "this process has no vDSO";
    call->entry = vdso_find(&image, call->of->family->function);
    return call->entry ? NULL : because("the vDSO has no ", call->of->family->function, "");
}

static const char *bind_path(struct call *call)
{
    const struct family *family = call->of->family;
    if (call->path == PATH_LIBC)
        return NULL;
    if (call->path == PATH_VDSO)
        return bind_vdso(call);
    if (call->path == PATH_INLINE && !ARCH_HAS_INLINE_SYSCALL)
        return "the inline path is not written for this architecture";
    if ((call->path == PATH_INT80 || call->path == PATH_VSYSCALL) && !ARCH_HAS_LEGACY_ENTRIES)
        return because("only x86-64 workers have the ", path_names[call->path], " path");
    if (family->syscall_number == NO_SYSCALL)
        return because("this architecture has no ", family->function, " system call");
    call->entry = (void *)family->vsyscall_address;
    return NULL;
}

const char *call_bind(struct call *call, const struct bench_case *of, enum path path, void *output)
{
    *call = (struct call){of, path, of->family->loops[path], .argument = of->argument,
                          .output = output};
    if (!call->loop)
        return because("this case has no ", path_names[path], " path");
    const char *obstacle = bind_path(call);
    return obstacle || !of->family->prepare ? obstacle : of->family->prepare(call);
}

void call_reset(const struct call *call)
{
    memset(call->output, 0xff, SPOILED_BYTES);
    errno = 0;
}

static int error_number(const struct call *call, long result)
{
    if (call->path == PATH_LIBC || call->path == PATH_SYSCALL)
        return result == -1 ? errno : 0;
    return result < 0 && result >= -HIGHEST_ERRNO ? (int)-result : 0;
}

const char *call_error(const struct call *call, long result)
{
    const struct family *family = call->of->family;
    const int error = error_number(call, result);
    if (!error || error == family->expected_error)
        return NULL;
    const char *cause = family->explain ? family->explain(call, error) : NULL;
    return cause ? cause : because(family->function, " failed: ", strerror(error));
}

bool call_is_right(const struct call *call, long result)
{
    const struct family *family = call->of->family;
    return error_number(call, result) == family->expected_error &&
           (!family->is_right || family->is_right(call, result));
}
