#include "results/analysis/host.h"

#include "results/meta.h"
#include "util/memory.h"

static void add_row(struct host *host, const struct row *row)
{
    size_t at = 0;
    while (at < host->call_count && !g_str_equal(host->calls[at].case_name, row->key.on[AXIS_CASE]))
        at++;
    struct host_call *call =
        at < host->call_count ? &host->calls[at] : APPEND(host->calls, host->call_count);
    call->case_name = row->key.on[AXIS_CASE];
    call->traits |= row->traits.flags;
    if (row_is_by(row, "libc"))
        call->libc = row;
    else if (row_is_by(row, "vdso"))
        call->vdso = row;
    else if (row_is_by(row, "syscall"))
        call->syscall = row;
}

struct host host_of_worker(const struct result *result, const char *worker)
{
    return (struct host){
        .worker = worker,
        .arch = meta_get(result, "arch"),
        .kernel = meta_get(result, "kernel.release"),
        .boot_options = meta_get(result, "kernel.options"),
        .libc = meta_of_worker(result, worker, "libc"),
        .linkage = meta_of_worker(result, worker, "linkage"),
        .interposer = meta_of_worker(result, worker, "interposer"),
        .preload = meta_get(result, "process.preload"),
        .sandbox = meta_get(result, "machine.sandbox"),
        .clocksource = meta_get(result, "clocksource.before"),
        .clocksources = meta_get(result, "clocksource.available"),
        .time_namespace = meta_get(result, "process.timens"),
        .has_vdso = !g_str_equal(meta_of_worker(result, worker, "vdso"), "no"),
        .has_seccomp = meta_is(result, "process.seccomp", "filter"),
        .is_32_bit = g_str_equal(meta_of_worker(result, worker, "bits"), "32"),
    };
}

struct host host_of_result(const struct result *result)
{
    struct host host = host_of_worker(result, result->row_count ? result->rows->key.on[AXIS_WORKER]
                                                                : key_usual_on(AXIS_WORKER));
    for (size_t i = 0; i < result->row_count; i++)
        add_row(&host, &result->rows[i]);
    return host;
}

bool host_is_x86(const struct host *host)
{
    return g_str_equal(host->arch, "x86_64") ||
           (*host->arch == 'i' && g_str_has_suffix(host->arch, "86"));
}

bool host_is_x86_64(const struct host *host)
{
    return host_is_x86(host) && !host->is_32_bit;
}

bool host_is_arm(const struct host *host)
{
    return g_str_equal(host->arch, "aarch64") || g_str_has_prefix(host->arch, "arm");
}

static bool at_least(const char *version, unsigned long major, unsigned long minor)
{
    char *rest;
    const unsigned long found = strtoul(version, &rest, 10);
    return found > major ||
           (found == major && *rest == '.' && strtoul(rest + 1, NULL, 10) >= minor);
}

bool host_has_glibc(const struct host *host, unsigned long minor)
{
    return g_str_has_prefix(host->libc, "glibc ") &&
           at_least(host->libc + strlen("glibc "), 2, minor);
}

unsigned long host_first_glibc_of_getrandom(const struct host *host)
{
    return g_str_has_prefix(host->arch, "riscv") ? 42 : 41;
}

/* x86 and arm64 took it up in Linux 5.3, and the others by 5.11. */
bool host_has_generic_vdso(const struct host *host)
{
    const bool early = host_is_x86(host) || (host_is_arm(host) && !host->is_32_bit);
    return at_least(host->kernel, 5, early ? 3 : 11) && !*host->sandbox;
}
