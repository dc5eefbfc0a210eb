#include "results/analysis/cause.h"

#include <math.h>

/* Far more than rounding. `verify` holds the clocks to the nanosecond. */
static const double most_offset_s = 0.001;
/* A call that traps takes a microsecond or more. The multiplies keep a slow CPU from being accused.
 */
static const double most_read_ns = 500;

static bool works(const struct row *row)
{
    return row && row->status == STATUS_OK;
}

static bool entered(const struct row *row, enum entry entry)
{
    return works(row) && row->entry == entry;
}

static bool returns_error(const struct row *row)
{
    return row && (row->status == STATUS_FAILED || row->reason_code == REASON_CALL_ERROR);
}

/* The trait for what the call returns; 0 if no vDSO can serve it. */
static uint32_t service_of(const struct host_call *call)
{
    return call->traits & TRAIT_KERNEL_ONLY ? 0 : call->traits & TRAITS_OF_SERVICE;
}

/* A precise clock that every vDSO has served. */
static bool is_core_clock(const struct host_call *call)
{
    return service_of(call) == TRAIT_PRECISE_TIME && !(call->traits & TRAIT_LATE_IN_VDSO);
}

bool cause_is_denied(const struct host *host, const struct host_call *call)
{
    return host->has_seccomp && returns_error(call->syscall);
}

static bool is_off(const struct row *row)
{
    return works(row) && fabs(row->examined.offset_s) > most_offset_s;
}

/* A preloaded library may fake the time on purpose. */
const struct row *cause_wrong_row(const struct host *host, const struct host_call *call)
{
    if (is_off(call->vdso))
        return call->vdso;
    return is_off(call->libc) && !*host->interposer && !*host->preload ? call->libc : NULL;
}

static bool is_slow(const struct row *row)
{
    return entered(row, ENTRY_USER) && row->examined.call_ns > most_read_ns &&
           row->examined.multiplies > MOST_READ_MULTIPLIES;
}

const struct row *cause_slow_row(const struct host_call *call)
{
    return is_slow(call->vdso) ? call->vdso : is_slow(call->libc) ? call->libc : NULL;
}

/* The headline case of a service; without rows if the host has none. */
static const struct host_call *headline_of(const struct host *host, uint32_t service)
{
    static const struct host_call none;
    for (size_t i = 0; i < host->call_count; i++)
        if (service_of(&host->calls[i]) == service && (host->calls[i].traits & TRAIT_HEADLINE))
            return &host->calls[i];
    return &none;
}

/* A function that exists in libc alone is built on the system call for the same service. */
static const struct host_call *underlying(const struct host *host, const struct host_call *call)
{
    return call->syscall ? call : headline_of(host, service_of(call));
}

/* A clocksource that user space cannot read makes the precise clocks fall back, and only those. */
static bool clocksource_is_unreadable(const struct host *host)
{
    for (size_t i = 0; i < host->call_count; i++)
        if (is_core_clock(&host->calls[i]) && entered(host->calls[i].vdso, ENTRY_USER))
            return false;
    return entered(headline_of(host, TRAIT_PRECISE_TIME)->vdso, ENTRY_KERNEL) &&
           !entered(headline_of(host, TRAIT_COARSE_TIME)->vdso, ENTRY_KERNEL);
}

static enum cause why_missing(const struct host *host, const struct host_call *call)
{
    const bool is_time64 = call->traits & TRAIT_TIME64;
    switch (service_of(call)) {
    case TRAIT_RESOLUTION:
        return host_has_generic_vdso(host) && !is_time64 ? CAUSE_SYMBOL_MISSING
                                                         : CAUSE_NEWER_SYMBOL;
    case TRAIT_LOCATION:
        return host_is_x86_64(host) ? CAUSE_SYMBOL_MISSING
               : host_is_arm(host)  ? CAUSE_BY_DESIGN
                                    : CAUSE_NEWER_SYMBOL;
    case TRAIT_SECONDS:
        /* Where there is no such symbol, libc should read a clock that has one. */
        return host_is_x86(host) ? CAUSE_SYMBOL_MISSING : CAUSE_LIBC_BYPASS;
    case TRAIT_RANDOM:
        return host->is_32_bit ? CAUSE_BY_DESIGN : CAUSE_NEWER_SYMBOL;
    default:
        return is_time64 && !host_has_generic_vdso(host) ? CAUSE_NEWER_SYMBOL
                                                         : CAUSE_SYMBOL_MISSING;
    }
}

static enum cause why_falls_back(const struct host *host, const struct host_call *call)
{
    const uint32_t service = service_of(call);
    if (service == TRAIT_PRECISE_TIME && clocksource_is_unreadable(host))
        return CAUSE_CLOCKSOURCE;
    if (service == TRAIT_LOCATION && g_str_has_prefix(host->arch, "riscv"))
        return CAUSE_BY_DESIGN;
    /* Except on x86-64, the vDSO's generator needs vector instructions that a CPU may lack. */
    const bool expected =
        is_core_clock(call) ||
        (host_has_generic_vdso(host) && (service != TRAIT_RANDOM || host_is_x86_64(host)));
    return expected ? CAUSE_VDSO_FALLBACK : CAUSE_LIMITED_VDSO;
}

static enum cause why_unused(const struct host *host, const struct host_call *call)
{
    switch (service_of(call)) {
    case TRAIT_RESOLUTION:
        return host_has_glibc(host, 31) && !host->is_32_bit ? CAUSE_LIBC_BYPASS
                                                            : CAUSE_LIMITED_LIBC;
    case TRAIT_LOCATION:
        return host_is_x86_64(host) && (host_has_glibc(host, 31) || !call->vdso)
                   ? CAUSE_LIBC_BYPASS
                   : CAUSE_LIMITED_LIBC;
    case TRAIT_RANDOM:
        return host_has_glibc(host, host_first_glibc_of_getrandom(host)) &&
                       g_str_equal(host->linkage, "dynamic")
                   ? CAUSE_LIBC_BYPASS
                   : CAUSE_LIBC_GETRANDOM;
    default:
        return CAUSE_LIBC_BYPASS;
    }
}

/* For a call that enters the kernel as programs make it. */
static enum cause why_slow(const struct host *host, const struct host_call *call)
{
    const struct row *vdso = underlying(host, call)->vdso;
    /* Some libcs read the seconds from the precise clock. */
    if (service_of(call) == TRAIT_SECONDS && clocksource_is_unreadable(host))
        return CAUSE_CLOCKSOURCE;
    if (vdso && vdso->reason_code == REASON_NO_SYMBOL)
        return why_missing(host, call);
    if (entered(vdso, ENTRY_KERNEL))
        return why_falls_back(host, call);
    if (entered(vdso, ENTRY_USER))
        return why_unused(host, call);
    return cause_is_denied(host, underlying(host, call)) ? CAUSE_DENIED : CAUSE_UNOBSERVED;
}

/* A call that a sandbox denies is only a warning, unless programs need it for their timestamps. */
static enum cause why_fails(const struct host *host, const struct host_call *call)
{
    const bool essential =
        (service_of(call) & (TRAIT_PRECISE_TIME | TRAIT_COARSE_TIME | TRAIT_SECONDS)) &&
        !(call->traits & TRAIT_OPTIONAL);
    return !essential && cause_is_denied(host, underlying(host, call)) ? CAUSE_DENIED
                                                                       : CAUSE_CALL_FAILS;
}

/* The system call decides, unless libc has another way, as it has for the seconds on arm64. */
static bool is_absent(const struct host *host, const struct host_call *call)
{
    return call->syscall && call->syscall->status == STATUS_UNAVAILABLE &&
           !cause_is_denied(host, call) && !works(call->libc) && service_of(call) != TRAIT_SECONDS;
}

enum cause cause_of(const struct host *host, const struct host_call *call)
{
    /* Where libc has no wrapper, a program takes the next best way. */
    const struct row *used = works(call->libc)   ? call->libc
                             : works(call->vdso) ? call->vdso
                                                 : call->syscall;
    if (is_absent(host, call))
        return CAUSE_ABSENT;
    if (returns_error(call->libc) || returns_error(call->vdso))
        return why_fails(host, call);
    if (!works(used))
        return CAUSE_ABSENT;
    if (cause_wrong_row(host, call))
        return CAUSE_WRONG_TIME;
    /* An interposer can hide a fallback from libc's callers, but not from those of the symbol. */
    const bool hidden = service_of(call) == TRAIT_PRECISE_TIME && entered(call->vdso, ENTRY_KERNEL);
    if (used->entry == ENTRY_USER && !hidden)
        return cause_slow_row(call) ? CAUSE_SLOW_READ : CAUSE_NONE;
    if (!service_of(call))
        return CAUSE_BY_DESIGN;
    if (!host->has_vdso)
        return CAUSE_NO_VDSO;
    return used->entry == ENTRY_UNKNOWN ? CAUSE_UNOBSERVED : why_slow(host, call);
}
