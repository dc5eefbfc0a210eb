/*
 * Interface 1 as it was released, written out without the header. This file never changes: if it
 * stops loading, so have the plug-ins that users built.
 */
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

struct call {
    long argument;
    void *state;
    void (*entry)(void);
};

typedef uint32_t loop(const struct call *call, uint32_t count);

struct plugin_case {
    const char *name;
    loop *libc, *vdso, *syscall, *instruction;
    long argument;
    const char *vdso_function;
    const char *(*set_up)(struct call *call);
    void (*before_batch)(struct call *call, uint32_t count);
    void (*tear_down)(struct call *call);
};

static _Thread_local uint32_t prepared;

static const char *set_up(struct call *call)
{
    const int is_fresh = !call->state;
    call->state = &prepared;
    return call->argument == 42 && is_fresh ? NULL : "the call has another layout";
}

static void before_batch(struct call *call, uint32_t count)
{
    *(uint32_t *)call->state = count;
}

static void tear_down(struct call *call)
{
    if (call->state != &prepared)
        abort();
}

static uint32_t enter(const struct call *call, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        getppid();
    return call->entry ? 0 : prepared;
}

static uint32_t by_vdso(const struct call *call, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        ((int (*)(clockid_t, struct timespec *))call->entry)(CLOCK_MONOTONIC_COARSE,
                                                             &(struct timespec){0});
    return count;
}

#define REFUSING(name, error)                                                                      \
    static uint32_t name(const struct call *call, uint32_t count)                                  \
    {                                                                                              \
        (void)call, (void)count;                                                                   \
        errno = (error);                                                                           \
        return 0;                                                                                  \
    }
REFUSING(by_syscall, ENOENT)
REFUSING(by_instruction, EPERM)

static uint32_t empty(const struct call *call, uint32_t count)
{
    (void)call;
    for (uint32_t i = 0; i < count; i++)
        __asm__ volatile("");
    return count;
}

static const struct plugin_case cases[] = {
    {"released", enter, by_vdso, by_syscall, by_instruction, 42, "clock_gettime", set_up,
     before_batch, tear_down},
    {.name = "released-second", .vdso = by_vdso, .vdso_function = "absent"},
};

const struct {
    uint32_t version, case_count;
    const struct plugin_case *cases;
    loop *empty_loop;
} vdsobench_plugin = {1, 2, cases, empty};
