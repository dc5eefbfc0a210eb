#include "report/pages/doctor/advice.h"

#include <math.h>

#include "report/names.h"
#include "util/text.h"

/* The words that are the same on every host. */
static const struct advice fixed[CAUSE_COUNT] = {
    [CAUSE_SYMBOL_MISSING] =
        {"The vDSO lacks a function that it should have on this architecture.",
         "'vdsobench inspect' lists its symbols. Check the kernel's configuration and patches; "
         "32-bit ARM hides them when its counter is unusable."},
    [CAUSE_VDSO_FALLBACK] = {"The vDSO falls back to the system call, and the clocksource does not "
                             "explain it. Likely cause: a kernel patch or backport.",
                             "Try the previous kernel, and report the difference to its vendor."},
    [CAUSE_CALL_FAILS] = {"These calls should work, but return an error, crash or hang.",
                          "'vdsobench verify' shows how. Under a seccomp filter, the vDSO may be "
                          "falling back to a system call that is denied."},
    [CAUSE_UNOBSERVED] =
        {"Whether these calls enter the kernel could not be observed: the probe needs to install a "
         "seccomp filter in a child, by prctl.",
         "Run outside the sandbox or emulator, on a kernel with CONFIG_SECCOMP_FILTER."},
    [CAUSE_DENIED] =
        {"A seccomp filter denies the system calls behind these calls. Those that work now will "
         "fail as soon as the vDSO falls back, as it does when the clocksource changes. Without "
         "clock_gettime, their time and speed are not checked.",
         "Allow those system calls in the filter."},
    [CAUSE_STAND_IN] =
        {"The dynamic worker cannot run here, so the libc column shows the static worker's libc, "
         "not this host's.",
         "Build vdsobench on this host, or name a worker built for it with --worker."},
    [CAUSE_NEWER_SYMBOL] = {"This kernel's vDSO has no function for these calls.",
                            "If they are hot, try a newer kernel: getrandom, for one, came in "
                            "Linux 6.11 on x86-64 and 6.12 on arm64."},
    [CAUSE_LIMITED_VDSO] = {"The vDSO passes these calls on to the kernel, which is usual for this "
                            "kernel version or CPU.",
                            "If they are hot, try a newer kernel."},
    [CAUSE_LIMITED_LIBC] =
        {"The kernel offers these calls in user space, but this libc is not written to use that.",
         "If they are hot, keep their result or call the vDSO directly."},
    [CAUSE_LIBC_GETRANDOM] =
        {"The kernel offers getrandom in user space, but this libc makes the system call.",
         "If it is hot, link dynamically against glibc 2.41 or newer."},
};

static bool has_word(const char *words, const char *word)
{
    g_auto(auto_strings) list = {0};
    strings_split(&list, words, " ,");
    return strings_contain(&list, word);
}

static const char *no_vdso_remedy(const struct host *host)
{
    const char *option = host->is_32_bit ? "vdso32=0" : "vdso=0";
    if (has_word(host->boot_options, option))
        return text_of("Remove the boot option %s and reboot.", option);
    return text_of("Look for the boot option %s%s, and for an emulator or a tracer (qemu-user, "
                   "Valgrind) that hides the vDSO.",
                   option, host->is_32_bit ? " or the sysctl abi.vsyscall32" : "");
}

static const char *clocksource_remedy(const struct host *host)
{
    if (!host_is_x86(host))
        return "Look in the kernel's log for a timer erratum workaround, which turns off reads "
               "from user space, and for a better clocksource.";
    if (has_word(host->boot_options, "notsc") || has_word(host->boot_options, "tsc=unstable"))
        return "A boot option disables the TSC. Remove it if the TSC is sound, and reboot.";
    if (g_str_equal(host->clocksource, "tsc"))
        return "The TSC is in use, but the kernel does not let the vDSO read it. Look for \"tsc\" "
               "in the kernel's log, and compare with the previous kernel.";
    if (strstr(host->boot_options, "clocksource=") &&
        !strstr(host->boot_options, "clocksource=tsc"))
        return "A clocksource= boot option is set. Remove it, or make it clocksource=tsc if the "
               "TSC is stable, and reboot.";
    if (has_word(host->clocksources, "tsc"))
        return "The kernel offers tsc. If it is stable here, and across a guest's migrations, "
               "write tsc to /sys/devices/system/clocksource/clocksource0/current_clocksource and "
               "boot with clocksource=tsc.";
    return "The kernel does not offer tsc: its watchdog may have marked it unstable (look for "
           "\"clocksource\" in the kernel's log), which lasts until a reboot. Update the firmware, "
           "or have the hypervisor pass on an invariant TSC; use tsc=reliable only for a false "
           "alarm.";
}

static const char *bypass_remedy(const struct host *host)
{
    if (*host->interposer)
        return text_of("Run without %s, the likely cause.", host->interposer);
    return "Look for a preloaded library, or use a newer libc: static glibc needs 2.31, and musl "
           "needs 1.2.6 for some vDSOs.";
}

static struct advice wrong_time_advice(const struct host *host)
{
    const struct row *worst = NULL;
    for (size_t i = 0; i < host->call_count; i++) {
        const struct row *row = cause_wrong_row(host, &host->calls[i]);
        if (row && (!worst || fabs(row->examined.offset_s) > fabs(worst->examined.offset_s)))
            worst = row;
    }
    const double offset_s = worst ? worst->examined.offset_s : 0;
    return (struct advice){
        text_of("%s tells another time than the system call: up to %.*f s %s.",
                worst && row_is_by(worst, "libc") ? "libc" : "The vDSO",
                fabs(offset_s) < 10 ? 3 : 0, fabs(offset_s), offset_s > 0 ? "ahead" : "behind"),
        "'vdsobench verify' shows the readings. Suspect a process restored from a checkpoint, a "
        "guest that was migrated, a time namespace, or a kernel patch."};
}

static struct advice slow_read_advice(const struct host *host)
{
    static const struct advice by_library = {"a library between the program and the vDSO",
                                             "Check LD_PRELOAD and /etc/ld.so.preload."};
    static const struct advice by_counter = {
        "reading the CPU's counter traps, to the kernel or to a hypervisor",
        "Have the hypervisor pass the counter through (Xen's tsc_mode, TSC scaling after a "
        "migration), and look for a timer erratum in the kernel's log."};
    static const struct advice by_vdso = {"a kernel patch, or a tool that rewrites the vDSO",
                                          "Try the previous kernel."};
    const struct advice *likely = &by_library;
    double slowest_ns = 0;
    for (size_t i = 0; i < host->call_count; i++) {
        const struct row *row = cause_slow_row(&host->calls[i]);
        slowest_ns = fmax(slowest_ns, row ? row->examined.call_ns : 0);
        if (row && row_is_by(row, "vdso") && likely != &by_vdso)
            likely = row_has(row, TRAIT_COARSE_TIME) ? &by_vdso : &by_counter;
    }
    return (struct advice){text_of("These calls make no system call, yet take up to %.1f µs, where "
                                   "some tens of ns are usual. Likely cause: %s.",
                                   slowest_ns / 1000, likely->summary),
                           text_of("%s 'vdsobench run' measures the cost.", likely->remedy)};
}

/* gVisor has a vDSO of its own, whatever version of Linux it claims to be. */
static struct advice lacking_advice(const struct host *host, enum cause cause)
{
    if (!*host->sandbox)
        return fixed[cause];
    return (struct advice){cause == CAUSE_NEWER_SYMBOL
                               ? "gVisor's vDSO has no function for these calls."
                               : "gVisor's vDSO passes these calls on to its kernel.",
                           "If they are hot, keep their result, or use another runtime."};
}

struct advice advice_for(const struct host *host, enum cause cause)
{
    switch (cause) {
    case CAUSE_WRONG_TIME:
        return wrong_time_advice(host);
    case CAUSE_SLOW_READ:
        return slow_read_advice(host);
    case CAUSE_NEWER_SYMBOL:
    case CAUSE_LIMITED_VDSO:
        return lacking_advice(host, cause);
    case CAUSE_NO_VDSO:
        return (struct advice){
            "The kernel gives this process no vDSO, so every timestamp is a system call.",
            no_vdso_remedy(host)};
    case CAUSE_CLOCKSOURCE:
        return (struct advice){
            text_of("The vDSO falls back to the system call for the precise clocks. Likely cause: "
                    "user space cannot read the clocksource%s.",
                    names_around(", ", host->clocksource, "")),
            clocksource_remedy(host)};
    case CAUSE_LIBC_BYPASS:
        return (struct advice){text_of("The kernel offers these calls in user space, but %s (%s) "
                                       "makes the system call, as it should not.",
                                       host->libc, host->linkage),
                               bypass_remedy(host)};
    case CAUSE_INTERPOSER:
        return (struct advice){
            text_of("clock_gettime comes from %s, not from libc. Programs that call the vDSO "
                    "directly bypass it, and may see another time.",
                    host->interposer),
            "If that is not intended, check LD_PRELOAD and /etc/ld.so.preload."};
    case CAUSE_TIME_NAMESPACE:
        return (struct advice){text_of("This process is in a time namespace (%s), where the vDSO "
                                       "takes a longer way through user space for every clock.",
                                       host->time_namespace),
                               "Do not compare its monotonic or boottime readings with the host's, "
                               "and measure outside it for the host's costs."};
    default:
        return fixed[cause];
    }
}
