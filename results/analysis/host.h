/* What one worker's probe found of a host. */
#pragma once

#include "results/result.h"

/* A case's rows; NULL where it has no such path. */
struct host_call {
    const char *case_name;
    uint32_t traits; /* of enum trait, by any path */
    const struct row *libc, *vdso, *syscall;
};

/* Borrows from the result; text is "" where unknown. */
struct host {
    const char *worker, *arch, *kernel, *boot_options;
    const char *libc, *linkage, *interposer, *preload;
    const char *sandbox;
    const char *clocksource, *clocksources;
    const char *time_namespace;
    bool has_vdso, has_seccomp, is_32_bit;
    struct host_call *calls; /* the caller frees this */
    size_t call_count;
};

struct host host_of_result(const struct result *result);
/* Without its calls. */
struct host host_of_worker(const struct result *result, const char *worker);

bool host_is_x86(const struct host *host);
bool host_is_x86_64(const struct host *host);
bool host_is_arm(const struct host *host);
/* Whether its libc is glibc 2.`minor` or newer. */
bool host_has_glibc(const struct host *host, unsigned long minor);
/* The minor version from which glibc calls the vDSO for getrandom there. */
unsigned long host_first_glibc_of_getrandom(const struct host *host);
/* Whether its kernel has the vDSO that serves every clock, and their resolutions too. */
bool host_has_generic_vdso(const struct host *host);
