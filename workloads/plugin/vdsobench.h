/*
 * Time your own calls with vdsobench. A plug-in is one C or C++ file:
 *
 *     #include <unistd.h>
 *     #include <vdsobench.h>
 *
 *     VDSOBENCH_LOOP(by_libc, getuid())
 *     VDSOBENCH_CASES({.name = "getuid", .libc = by_libc})
 *
 *     cc -O2 -shared -fPIC mine.c -o mine.so
 *     vdsobench run --plugin mine.so
 *
 * share/vdsobench/skeleton.c uses all that is here. It needs gcc or clang, and no library.
 * A plug-in built against this header loads in every later release.
 */
#ifndef VDSOBENCH_H
#define VDSOBENCH_H

#include <errno.h>
#include <stdint.h>

#define VDSOBENCH_INTERFACE 1

/* One case by one path, on one thread. */
struct vdsobench_call {
    long argument;       /* the case's */
    void *state;         /* yours; null until set_up() stores something */
    void (*entry)(void); /* on the vdso path, the case's vdso_function: cast it to its type */
};

/* Gives how many of `count` calls succeeded. Define one with VDSOBENCH_LOOP. */
typedef uint32_t vdsobench_loop(const struct vdsobench_call *call, uint32_t count);

/* It needs a name and one loop. */
struct vdsobench_case {
    /* Up to 63 of a-z, 0-9, - and _, starting with a letter. No other case may have it. */
    const char *name;
    /* A row for each: the paths libc (or any library), vdso, syscall and inline. */
    vdsobench_loop *libc, *vdso, *syscall, *instruction;
    long argument;
    /* For the vdso loop: a function of the vDSO, without the prefix __vdso_ or __kernel_. */
    const char *vdso_function;

    /*
     * These run untimed, on the thread that makes the calls. set_up() runs in each of hundreds of
     * processes, and more than once in some. It gives null, or why the case cannot run here.
     */
    const char *(*set_up)(struct vdsobench_call *call);
    /* Before each loop, which will make `count` calls: from none to millions. */
    void (*before_batch)(struct vdsobench_call *call, uint32_t count);
    /* After a set_up() that gave null. Some processes skip it: leave nothing that outlives one. */
    void (*tear_down)(struct vdsobench_call *call);
};

#ifdef __cplusplus
#define VDSOBENCH_AUTO auto
#else
#define VDSOBENCH_AUTO __extension__ __auto_type
#endif

/*
 * VDSOBENCH_LOOP(NAME, EXPRESSION) defines a loop with the expression directly inside, which may
 * use `call`. A value of -1 with errno, or of -errno (down to -4095), is a failure, and the row
 * then has no figure. A value of 32 bits counts as signed, whatever its type. For a function that
 * returns nothing, write `f(), 0`.
 *
 * The empty asm keeps the compiler from merging or dropping passes.
 */
#define VDSOBENCH_LOOP(name, ...)                                                                  \
    static __attribute__((aligned(64))) uint32_t name(const struct vdsobench_call *call,           \
                                                      uint32_t vdsobench_count)                    \
    {                                                                                              \
        uint32_t vdsobench_left = vdsobench_count;                                                 \
        (void)call;                                                                                \
        for (; vdsobench_left; vdsobench_left--) {                                                 \
            VDSOBENCH_AUTO vdsobench_given = ((void)0, __VA_ARGS__);                               \
            long vdsobench_value = (long)vdsobench_given;                                          \
            if (sizeof vdsobench_given == sizeof(int32_t))                                         \
                vdsobench_value = (int32_t)vdsobench_value;                                        \
            __asm__ __volatile__("" : "+r"(vdsobench_value) : : "memory");                         \
            if (__builtin_expect((unsigned long)vdsobench_value > -4096UL, 0)) {                   \
                if (vdsobench_value != -1)                                                         \
                    errno = (int)-vdsobench_value;                                                 \
                break;                                                                             \
            }                                                                                      \
        }                                                                                          \
        return vdsobench_count - vdsobench_left;                                                   \
    }

/* VDSOBENCH_CASES({CASE}, ...) lists the plug-in's cases, once, below their loops. */
#define VDSOBENCH_CASES(...)                                                                       \
    VDSOBENCH_LOOP(vdsobench_empty_loop, 0)                                                        \
    _Pragma("GCC diagnostic push")                                                                 \
    _Pragma("GCC diagnostic ignored \"-Wmissing-field-initializers\"")                             \
    static const struct vdsobench_case vdsobench_cases[] = {__VA_ARGS__};                          \
    _Pragma("GCC diagnostic pop")                                                                  \
    const struct vdsobench_descriptor vdsobench_plugin = {                                         \
        VDSOBENCH_INTERFACE, sizeof vdsobench_cases / sizeof vdsobench_cases[0], vdsobench_cases,  \
        vdsobench_empty_loop};

/* What that macro exports. `version` comes first in every version. */
struct vdsobench_descriptor {
    uint32_t version, case_count;
    const struct vdsobench_case *cases;
    vdsobench_loop *empty_loop; /* what a loop costs once the compiler has removed its call */
};

#ifdef __cplusplus
extern "C" {
#endif
extern __attribute__((visibility("default"))) const struct vdsobench_descriptor vdsobench_plugin;
#ifdef __cplusplus
}
#endif

#endif
