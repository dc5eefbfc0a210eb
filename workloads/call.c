#include "workloads/call.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "workloads/arch/arch.h"
#include "workloads/vdso.h"

enum { HIGHEST_ERRNO = 4095, OVERWRITTEN_BYTES = 32 };

static struct obstacle because(enum reason code, const char *before, const char *name,
                               const char *after)
{
    static _Thread_local char text[160];
    snprintf(text, sizeof text, "%s%s%s", before, name, after);
    return (struct obstacle){code, text};
}

struct obstacle call_obstacle(enum reason code, const char *what, int error)
{
    return because(code, what, ": ", strerror(error));
}

static struct obstacle bind_vdso(struct call *call, const char *function)
{
    struct vdso_image image;
    if (!vdso_open_own(&image))
        return (struct obstacle){REASON_NO_VDSO, "this process has no vDSO"};
    call->entry = vdso_find(&image, function);
    return call->entry ? NO_OBSTACLE : because(REASON_NO_SYMBOL, "the vDSO has no ", function, "");
}

static struct obstacle bind_path(struct call *call)
{
    const struct workload *workload = call->of->workload;
    const char *path = path_names[call->path];
    if (!call->loop)
        return because(REASON_NO_PATH, "this case has no ", path, " path");
    if (call->path == PATH_LIBC || !workload->function)
        return NO_OBSTACLE;
    if (call->path == PATH_VDSO)
        return bind_vdso(call, workload->function);
    if (call->path == PATH_INLINE && !ARCH_HAS_INLINE_SYSCALL)
        return because(REASON_NO_PATH, "the ", path, " path is not written for this architecture");
    if ((call->path == PATH_INT80 || call->path == PATH_VSYSCALL) && !ARCH_HAS_LEGACY_ENTRIES)
        return because(REASON_NO_PATH, "only x86-64 workers have the ", path, " path");
    if (workload->syscall_number == NO_SYSCALL)
        return because(REASON_NO_PATH, "this architecture has no ", workload->function,
                       " system call");
    call->entry = (void *)workload->vsyscall_address;
    return NO_OBSTACLE;
}

struct obstacle call_bind(struct call *call, const struct workload_case *of, enum path path,
                          void *output)
{
    *call = (struct call){of, path, of->workload->loops[path], .argument = of->argument,
                          .output = output};
    const struct obstacle obstacle = bind_path(call);
    return obstacle.text ? obstacle : call_set_up(call);
}

struct obstacle call_set_up(struct call *call)
{
    const struct workload *workload = call->of->workload;
    call->state = NULL;
    call->state_size = 0;
    call->partner_clock = 0;
    const struct obstacle obstacle = workload->set_up ? workload->set_up(call) : NO_OBSTACLE;
    if (obstacle.text || call->partner_clock || !(call->of->traits.flags & TRAIT_NEEDS_PARTNER))
        return obstacle;
    call_tear_down(call);
    return (struct obstacle){REASON_SET_UP, "the workload gave no clock for its partner"};
}

void call_tear_down(struct call *call)
{
    if (call->of->workload->tear_down)
        call->of->workload->tear_down(call);
}

void call_reset(const struct call *call)
{
    memset(call->output, 0xff, OVERWRITTEN_BYTES);
    errno = 0;
}

int call_errno(const struct call *call, long result)
{
    if (call->path == PATH_LIBC || call->path == PATH_SYSCALL)
        return result == -1 ? errno : 0;
    return result < 0 && result >= -HIGHEST_ERRNO ? (int)-result : 0;
}

const char *call_explain(const struct call *call, int error)
{
    const struct workload *workload = call->of->workload;
    return error && workload->explain ? workload->explain(call, error) : NULL;
}

struct obstacle call_error(const struct call *call, long result)
{
    const struct workload *workload = call->of->workload;
    const int error = call_errno(call, result);
    if (!error || error == workload->expected_error)
        return NO_OBSTACLE;
    if (error == EPIPE && call->of->traits.flags & TRAIT_NEEDS_PARTNER)
        return (struct obstacle){REASON_WORKER_FAULT, "the partner died"};
    const char *cause = call_explain(call, error);
    if (cause)
        return (struct obstacle){REASON_NOT_IN_KERNEL, cause};
    return because(REASON_CALL_ERROR, workload->function ? workload->function : call->of->name,
                   " failed: ", strerror(error));
}

bool call_is_right(const struct call *call, long result)
{
    const struct workload *workload = call->of->workload;
    return call_errno(call, result) == workload->expected_error &&
           (!workload->is_right || workload->is_right(call, result));
}
