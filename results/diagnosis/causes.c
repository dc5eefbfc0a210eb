#include "results/diagnosis/causes.h"

static bool has_word(const char *words, const char *word)
{
    struct strings list = {0};
    strings_split(&list, words, " ,");
    const bool found = strings_contain(&list, word);
    strings_free(&list);
    return found;
}

static void describe_no_vdso(const struct host *host, struct host_finding *finding)
{
    const char *option = host->is_32_bit ? "vdso32=0" : "vdso=0";
    finding->summary = g_strdup("The kernel gives this process no vDSO, so every timestamp is a "
                                "system call.");
    if (has_word(host->boot_options, option))
        finding->remedy = g_strdup_printf("Remove the boot option %s and reboot.", option);
    else
        finding->remedy = g_strdup_printf(
            "Look for the boot option %s%s, and for an emulator or a tracer (qemu-user, Valgrind) "
            "that hides the vDSO.",
            option, host->is_32_bit ? " or the sysctl abi.vsyscall32" : "");
}

static const char *clocksource_remedy(const struct host *host)
{
    if (!is_x86(host))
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
               "TSC "
               "is stable, and reboot.";
    if (has_word(host->clocksources, "tsc"))
        return "The kernel offers tsc. If it is stable here, and across a guest's migrations, "
               "write "
               "tsc to /sys/devices/system/clocksource/clocksource0/current_clocksource and boot "
               "with clocksource=tsc.";
    return "The kernel does not offer tsc: its watchdog may have marked it unstable (look for "
           "\"clocksource\" in the kernel's log), which lasts until a reboot. Update the firmware, "
           "or have the hypervisor pass on an invariant TSC; use tsc=reliable only for a false "
           "alarm.";
}

static void describe_clocksource(const struct host *host, struct host_finding *finding)
{
    finding->summary =
        g_strdup_printf("The vDSO falls back to the system call for the precise clocks. "
                        "Likely cause: user space cannot read the clocksource%s%s.",
                        *host->clocksource ? ", " : "", host->clocksource);
    finding->remedy = g_strdup(clocksource_remedy(host));
}

static void describe_bypass(const struct host *host, struct host_finding *finding)
{
    finding->summary =
        g_strdup_printf("The kernel offers these calls in user space, but %s (%s) makes "
                        "the system call, as it should not.",
                        host->libc, host->linkage);
    if (*host->interposer)
        finding->remedy = g_strdup_printf("Run without %s, the likely cause.", host->interposer);
    else
        finding->remedy =
            g_strdup("Look for a preloaded library, or use a newer libc: static glibc "
                     "needs 2.31, and musl needs 1.2.6 for some vDSOs.");
}

static void describe_interposer(const struct host *host, struct host_finding *finding)
{
    finding->summary =
        g_strdup_printf("clock_gettime comes from %s, not from libc. Programs that call "
                        "the vDSO directly bypass it, and may see another time.",
                        host->interposer);
    finding->remedy = g_strdup("If that is not intended, check LD_PRELOAD and /etc/ld.so.preload.");
}

static void describe_namespace(const struct host *host, struct host_finding *finding)
{
    finding->summary =
        g_strdup_printf("This process is in a time namespace (%s), where the vDSO takes a "
                        "longer way through user space for every clock.",
                        host->time_namespace);
    finding->remedy = g_strdup("Do not compare its monotonic or boottime readings with the host's, "
                               "and measure outside it for the host's costs.");
}

const struct cause_spec causes[CAUSE_COUNT] = {
    [CAUSE_NO_VDSO] = {"no-vdso", CALL_NO_VDSO, SEVERITY_FAULT, .describe = describe_no_vdso},
    [CAUSE_SYMBOL_MISSING] = {"symbol-missing", CALL_SYMBOL_MISSING, SEVERITY_FAULT,
                              "The vDSO lacks a function that it should have on this architecture.",
                              "`vdsobench inspect` lists its symbols. Check the kernel's "
                              "configuration and patches; 32-bit ARM hides them when its counter "
                              "is unusable."},
    [CAUSE_CLOCKSOURCE] = {"clocksource", CALL_FALLS_BACK, SEVERITY_FAULT,
                           .describe = describe_clocksource},
    [CAUSE_VDSO_FALLBACK] = {"vdso-fallback", CALL_FALLS_BACK, SEVERITY_FAULT,
                             "The vDSO falls back to the system call, and the clocksource does not "
                             "explain it. Likely cause: a kernel patch or backport.",
                             "Try the previous kernel, and report the difference to its vendor."},
    [CAUSE_LIBC_BYPASS] = {"libc-bypass", CALL_UNUSED_BY_LIBC, SEVERITY_FAULT,
                           .describe = describe_bypass},
    [CAUSE_CALL_FAILS] = {"call-fails", CALL_FAILS, SEVERITY_FAULT,
                          "These calls should work, but return an error, crash or hang.",
                          "`vdsobench verify` shows how. Under a seccomp filter, the vDSO may be "
                          "falling back to a system call that is denied."},
    [CAUSE_UNOBSERVED] = {"unobserved", CALL_UNKNOWN, SEVERITY_WARNING,
                          "Whether these calls enter the kernel could not be observed: the probe "
                          "needs to install a seccomp filter in a child.",
                          "Run outside the sandbox or emulator, on a kernel with "
                          "CONFIG_SECCOMP_FILTER."},
    [CAUSE_DENIED] = {"seccomp", CALL_FAILS, SEVERITY_WARNING,
                      "A seccomp filter denies the system calls behind these calls. Those that "
                      "work now will fail as soon as the vDSO falls back, as it does when the "
                      "clocksource changes.",
                      "Allow those system calls in the filter."},
    [CAUSE_INTERPOSER] = {"interposer", .severity = SEVERITY_WARNING,
                          .describe = describe_interposer},
    [CAUSE_TIME_NAMESPACE] = {"time-namespace", .severity = SEVERITY_WARNING,
                              .describe = describe_namespace},
    [CAUSE_STAND_IN] =
        {"stand-in-worker", .severity = SEVERITY_WARNING,
         "The dynamic worker cannot run here, so the libc column shows the static "
         "worker's libc, not this host's.",
         "Build vdsobench on this host, or name a worker built for it with --worker."},
    [CAUSE_NEWER_SYMBOL] =
        {"newer-symbol", CALL_SYMBOL_MISSING, SEVERITY_ADVICE,
         "This kernel's vDSO has no function for these calls.",
         "If they are hot, try a newer kernel: getrandom, for one, came in Linux "
         "6.11 on x86-64 and 6.12 on arm64."},
    [CAUSE_LIMITED_VDSO] = {"limited-vdso", CALL_FALLS_BACK, SEVERITY_ADVICE,
                            "The vDSO passes these calls on to the kernel, which is usual for this "
                            "kernel version or CPU.",
                            "If they are hot, try a newer kernel."},
    [CAUSE_LIMITED_LIBC] = {"limited-libc", CALL_UNUSED_BY_LIBC, SEVERITY_ADVICE,
                            "The kernel offers these calls in user space, but this libc is not "
                            "written to use that.",
                            "If they are hot, keep their result or call the vDSO directly."},
    [CAUSE_LIBC_GETRANDOM] = {"libc-getrandom", CALL_UNUSED_BY_LIBC, SEVERITY_ADVICE,
                              "The kernel offers getrandom in user space, but this libc makes the "
                              "system call.",
                              "If it is hot, link dynamically against glibc 2.41 or newer."},
    [CAUSE_BY_DESIGN] = {.state = CALL_BY_DESIGN},
    [CAUSE_ABSENT] = {.state = CALL_UNAVAILABLE},
    [CAUSE_NONE] = {.state = CALL_FAST},
};
