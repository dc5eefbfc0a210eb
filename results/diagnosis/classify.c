/*
 * Observed entry alone decides whether a call is slow. Architectures and versions decide only
 * whether a slow call is a fault, or all that this kernel and libc have ever offered.
 */
#include <stdlib.h>

#include "results/diagnosis/causes.h"

enum kind {
    KERNEL_ONLY,
    CORE_CLOCK, /* needs a clocksource that user space can read */
    LATE_CLOCK, /* the same, but older vDSOs did not serve it */
    COARSE_CLOCK,
    SECONDS,
    RESOLUTION,
    LOCATION,
    RANDOM,
};

/* The first that is part of the case's name holds. */
static const struct {
    const char *part;
    enum kind kind;
} kinds[] = {
    {"cputime", KERNEL_ONLY}, {"alarm", KERNEL_ONLY},  {"getres", RESOLUTION},
    {"coarse", COARSE_CLOCK}, {"raw", LATE_CLOCK},     {"boottime", LATE_CLOCK},
    {"tai", LATE_CLOCK},      {"gettime", CORE_CLOCK}, {"time", SECONDS},
    {"getcpu", LOCATION},     {"random", RANDOM},
};

static enum kind kind_of(const struct call_diagnosis *call)
{
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (strstr(call->case_name, kinds[i].part))
            return kinds[i].kind;
    return KERNEL_ONLY;
}

static bool is_precise(enum kind kind)
{
    return kind == CORE_CLOCK || kind == LATE_CLOCK;
}

static bool at_least(const char *version, unsigned long major, unsigned long minor)
{
    char *rest;
    const unsigned long found = strtoul(version, &rest, 10);
    return found > major ||
           (found == major && *rest == '.' && strtoul(rest + 1, NULL, 10) >= minor);
}

static bool has_glibc(const struct host *host, unsigned long minor)
{
    return g_str_has_prefix(host->libc, "glibc ") &&
           at_least(host->libc + strlen("glibc "), 2, minor);
}

bool is_x86(const struct host *host)
{
    return g_str_equal(host->arch, "x86_64") ||
           (*host->arch == 'i' && g_str_has_suffix(host->arch, "86"));
}

static bool is_x86_64(const struct host *host)
{
    return is_x86(host) && !host->is_32_bit;
}

static bool is_arm(const struct host *host)
{
    return g_str_equal(host->arch, "aarch64") || g_str_has_prefix(host->arch, "arm");
}

/* It serves every clock and clock_getres. x86 and arm64 took it up first. */
static bool has_generic_vdso(const struct host *host)
{
    const bool early = is_x86(host) || (is_arm(host) && !host->is_32_bit);
    return at_least(host->kernel, 5, early ? 3 : 11) && !strstr(host->kernel, "gvisor");
}

static bool entered(const struct row *row, enum entry entry)
{
    return row && row->status == STATUS_OK && row->entry == entry;
}

/* The reasons are those of workloads/call.c; one for a clock that does not exist has neither. */
static bool returns_error(const struct row *row)
{
    return row && (row->status == STATUS_FAILED || strstr(row->reason, " failed: "));
}

static bool lacks_symbol(const struct row *row)
{
    return row && g_str_has_prefix(row->reason, "the vDSO has no ");
}

bool is_denied(const struct host *host, const struct call_diagnosis *call)
{
    return host->has_seccomp && returns_error(call->syscall);
}

static const struct call_diagnosis *find_call(const struct diagnosis *diagnosis, const char *prefix)
{
    static const struct call_diagnosis none;
    for (size_t i = 0; i < diagnosis->call_count; i++)
        if (g_str_has_prefix(diagnosis->calls[i].case_name, prefix))
            return &diagnosis->calls[i];
    return &none;
}

/* sched_getcpu and arc4random exist in libc alone, which builds them on another call. */
static const struct call_diagnosis *underlying(const struct diagnosis *diagnosis,
                                               const struct call_diagnosis *call)
{
    if (call->syscall)
        return call;
    return find_call(diagnosis, kind_of(call) == RANDOM ? "getrandom" : "getcpu");
}

/* A bad clocksource takes every precise clock with it, but leaves the coarse ones. */
static bool clocksource_is_unreadable(const struct diagnosis *diagnosis)
{
    return entered(find_call(diagnosis, "clock-gettime-monotonic")->vdso, ENTRY_KERNEL) &&
           !entered(find_call(diagnosis, "clock-gettime-realtime")->vdso, ENTRY_USER) &&
           !entered(find_call(diagnosis, "clock-gettime-monotonic-coarse")->vdso, ENTRY_KERNEL);
}

static enum cause why_missing(const struct host *host, const struct call_diagnosis *call)
{
    const bool is_time64 = strstr(call->case_name, "64");
    switch (kind_of(call)) {
    case RESOLUTION:
        return has_generic_vdso(host) && !is_time64 ? CAUSE_SYMBOL_MISSING : CAUSE_NEWER_SYMBOL;
    case LOCATION:
        return is_x86_64(host) ? CAUSE_SYMBOL_MISSING
               : is_arm(host)  ? CAUSE_BY_DESIGN
                               : CAUSE_NEWER_SYMBOL;
    case SECONDS:
        /* Where there is no such symbol, libc should read a clock that has one. */
        return is_x86(host) ? CAUSE_SYMBOL_MISSING : CAUSE_LIBC_BYPASS;
    case RANDOM:
        return host->is_32_bit ? CAUSE_BY_DESIGN : CAUSE_NEWER_SYMBOL;
    default:
        return is_time64 && !has_generic_vdso(host) ? CAUSE_NEWER_SYMBOL : CAUSE_SYMBOL_MISSING;
    }
}

static enum cause why_falls_back(const struct diagnosis *diagnosis, enum kind kind)
{
    const struct host *host = &diagnosis->host;
    if (is_precise(kind) && clocksource_is_unreadable(diagnosis))
        return CAUSE_CLOCKSOURCE;
    if (kind == LOCATION && g_str_has_prefix(host->arch, "riscv"))
        return CAUSE_BY_DESIGN;
    /* Elsewhere getrandom needs vector instructions that the CPU may lack. */
    const bool expected =
        kind == CORE_CLOCK || (has_generic_vdso(host) && (kind != RANDOM || is_x86_64(host)));
    return expected ? CAUSE_VDSO_FALLBACK : CAUSE_LIMITED_VDSO;
}

static enum cause why_unused(const struct host *host, const struct call_diagnosis *call)
{
    switch (kind_of(call)) {
    case RESOLUTION:
        return has_glibc(host, 31) && !host->is_32_bit ? CAUSE_LIBC_BYPASS : CAUSE_LIMITED_LIBC;
    case LOCATION:
        return is_x86_64(host) && (has_glibc(host, 31) || !call->vdso) ? CAUSE_LIBC_BYPASS
                                                                       : CAUSE_LIMITED_LIBC;
    case RANDOM:
        return has_glibc(host, g_str_has_prefix(host->arch, "riscv") ? 42 : 41) &&
                       g_str_equal(host->linkage, "dynamic")
                   ? CAUSE_LIBC_BYPASS
                   : CAUSE_LIBC_GETRANDOM;
    default:
        return CAUSE_LIBC_BYPASS;
    }
}

/* For a call that enters the kernel as programs make it. */
static enum cause why_slow(const struct diagnosis *diagnosis, const struct call_diagnosis *call)
{
    const struct row *vdso = underlying(diagnosis, call)->vdso;
    /* Some libcs read time() from the precise clock. */
    if (kind_of(call) == SECONDS && clocksource_is_unreadable(diagnosis))
        return CAUSE_CLOCKSOURCE;
    if (lacks_symbol(vdso))
        return why_missing(&diagnosis->host, call);
    if (entered(vdso, ENTRY_KERNEL))
        return why_falls_back(diagnosis, kind_of(call));
    return entered(vdso, ENTRY_USER) ? why_unused(&diagnosis->host, call) : CAUSE_UNOBSERVED;
}

/* A sandbox may deny what it likes, short of leaving its programs without timestamps. */
static enum cause why_fails(const struct diagnosis *diagnosis, const struct call_diagnosis *call)
{
    const enum kind kind = kind_of(call);
    const bool is_timestamp = is_precise(kind) || kind == COARSE_CLOCK || kind == SECONDS;
    const bool essential = is_timestamp && !strstr(call->case_name, "aux");
    return !essential && is_denied(&diagnosis->host, underlying(diagnosis, call))
               ? CAUSE_DENIED
               : CAUSE_CALL_FAILS;
}

static bool works(const struct row *row)
{
    return row && row->status == STATUS_OK;
}

/* The system call decides, unless libc has another way, as it has for time() on arm64. */
static bool is_absent(const struct host *host, const struct call_diagnosis *call)
{
    return call->syscall && call->syscall->status == STATUS_UNAVAILABLE && !is_denied(host, call) &&
           !works(call->libc) && kind_of(call) != SECONDS;
}

enum cause classify_call(const struct diagnosis *diagnosis, const struct call_diagnosis *call)
{
    const enum kind kind = kind_of(call);
    /* Where libc has no wrapper, a program takes the next best way. */
    const struct row *used = works(call->libc)   ? call->libc
                             : works(call->vdso) ? call->vdso
                                                 : call->syscall;
    if (is_absent(&diagnosis->host, call))
        return CAUSE_ABSENT;
    if (returns_error(call->libc) || returns_error(call->vdso))
        return why_fails(diagnosis, call);
    if (!works(used))
        return CAUSE_ABSENT;
    /* An interposer can hide a fallback from libc's callers, but not from those of the symbol. */
    const bool hidden = is_precise(kind) && entered(call->vdso, ENTRY_KERNEL);
    if (used->entry == ENTRY_USER && !hidden)
        return CAUSE_NONE;
    if (kind == KERNEL_ONLY)
        return CAUSE_BY_DESIGN;
    if (!diagnosis->host.has_vdso)
        return CAUSE_NO_VDSO;
    return used->entry == ENTRY_UNKNOWN ? CAUSE_UNOBSERVED : why_slow(diagnosis, call);
}
