/* The diagnosis of hosts that this one cannot imitate: other kernels, libcs and architectures. */

#include "tests/unit.h"
#include <fnmatch.h>

#include "report/pages/doctor/advice.h"
#include "results/analysis/diagnosis.h"
#include "results/legacy.h"
#include "results/meta.h"
#include "util/text.h"

/*
 * A shape is "GLOB=LVS ...", with a letter each for libc, vdso and syscall: u user, k kernel,
 * ? unknown, - no such row, and those of `obstacles` and `examinations`. A dot keeps what an
 * earlier entry said.
 */
#define X86_64                                                                                     \
    "*=uuk *cputime=kkk *alarm=aaa *aux0=aaa sched-getcpu=u-- getrandom-16=k.. arc4random=k-- "
#define ARM64 X86_64 "time=umn getcpu=kmk "
#define OLD_VDSO "clock-getres-monotonic=kmk getrandom-16=kmk "
#define PRECISE(letters)                                                                           \
    "clock-gettime*-monotonic=" letters " *-raw=" letters " *-realtime=" letters                   \
    " *-boottime=" letters " gettimeofday=" letters " "

static const char *const cases[] = {"clock-gettime-monotonic",
                                    "clock-gettime-monotonic-coarse",
                                    "clock-gettime-monotonic-raw",
                                    "clock-gettime-realtime",
                                    "clock-gettime-boottime",
                                    "clock-gettime-thread-cputime",
                                    "clock-gettime-boottime-alarm",
                                    "clock-gettime-aux0",
                                    "clock-gettime64-monotonic",
                                    "gettimeofday",
                                    "time",
                                    "clock-getres-monotonic",
                                    "clock-getres-aux0",
                                    "clock-getres64-monotonic",
                                    "getcpu",
                                    "sched-getcpu",
                                    "getrandom-16",
                                    "arc4random"};

static const char *const obstacles[] = {
    ['a'] = "this kernel has no such clock (EINVAL)",
    ['d'] = "a call failed: Operation not permitted",
    ['m'] = "the vDSO has no such function",
    ['n'] = "this architecture or libc has no such call",
    ['v'] = "this process has no vDSO",
    ['x'] = "killed by SIGSYS",
};

/* These stay in user space: behind, within rounding, trapping, and on a CPU of 300 MHz. */
static const struct examined examinations[] = {['b'] = {-7200, 20, 20},
                                               ['r'] = {0.0005, 20, 20},
                                               ['t'] = {0, 2000, 2000},
                                               ['z'] = {0, 900, 90}};

#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
static const struct scenario {
    const char *name, *meta, *shape;
    enum host_verdict verdict;
    const char *findings; /* all of them, in order */
    const char *states;   /* optional: "CASE=STATE ..." */
    const char *words;    /* optional: somewhere in the first finding */
} scenarios[] = {
    {"a sound host with an old glibc", "", X86_64, HOST_FAST, "libc-getrandom",
     "gettimeofday=fast clock-gettime-thread-cputime=by-design arc4random=unused-by-libc "
     "clock-gettime-boottime-alarm=unavailable",
     "glibc 2.41"},
    {"glibc 2.41", "libc=glibc 2.41", X86_64 "*random*=u..", HOST_FAST, "", "arc4random=fast"},
    {"glibc 2.41 that misses getrandom", "libc=glibc 2.41", X86_64, HOST_SLOW, "libc-bypass"},
    {"static glibc 2.41", "libc=glibc 2.41;linkage=static", X86_64, HOST_FAST, "libc-getrandom"},
    {"a clocksource's name proves nothing", "clocksource.before=hpet", X86_64, HOST_FAST,
     "libc-getrandom"},
    {"tsc, and yet a fallback", "", X86_64 PRECISE("kkk"), HOST_SLOW, "clocksource libc-getrandom",
     "gettimeofday=falls-back clock-gettime-monotonic-coarse=fast time=fast", "The TSC is in use"},
    {"the watchdog", "clocksource.before=hpet;clocksource.available=hpet acpi_pm",
     X86_64 PRECISE("kkk"), HOST_SLOW, "clocksource libc-getrandom", "", "watchdog"},
    {"Xen", "clocksource.before=xen;clocksource.available=xen tsc", X86_64 PRECISE("kkk"),
     HOST_SLOW, "clocksource libc-getrandom", "", "write tsc to"},
    {"a forced clocksource", "clocksource.before=hpet;kernel.options=clocksource=hpet",
     X86_64 PRECISE("kkk"), HOST_SLOW, "clocksource libc-getrandom", "",
     "clocksource= boot option"},
    {"a backport that loses one clock", "", X86_64 "*-raw=kkk", HOST_SLOW,
     "vdso-fallback libc-getrandom", "clock-gettime-monotonic-raw=falls-back", "backport"},
    {"a vDSO that serves no clock", "", X86_64 PRECISE("kkk") "*coarse=kkk", HOST_SLOW,
     "vdso-fallback libc-getrandom"},
    {"Linux 4.19", "kernel.release=4.19.0", X86_64 OLD_VDSO "*-raw=kkk *-boottime=kkk", HOST_FAST,
     "newer-symbol limited-vdso", "clock-getres-monotonic=symbol-missing"},
    {"a new kernel without clock_getres", "", X86_64 OLD_VDSO, HOST_SLOW,
     "symbol-missing newer-symbol"},
    {"gVisor", "machine.sandbox=gvisor", X86_64 OLD_VDSO "getcpu=kkk sched-getcpu=k--", HOST_FAST,
     "newer-symbol limited-vdso", "", "gVisor's vDSO"},
    {"vdso=0", "vdso=no;kernel.options=pti=on vdso=0",
     X86_64 "*=kv. *alarm=av. *aux0=av. sched*=u-- arc*=k--", HOST_SLOW, "no-vdso",
     "time=no-vdso sched-getcpu=fast clock-gettime-thread-cputime=by-design",
     "Remove the boot option vdso=0"},
    {"static glibc 2.28", "libc=glibc 2.28;linkage=static",
     X86_64 PRECISE("kuk") "clock-getres-monotonic=k..", HOST_SLOW,
     "libc-bypass limited-libc libc-getrandom", "gettimeofday=unused-by-libc", "needs 2.31"},
    {"musl", "libc=musl", X86_64 "clock-getres-monotonic=k.. getcpu=n.. arc4random=n--", HOST_FAST,
     "limited-libc libc-getrandom", "getcpu=fast arc4random=unavailable"},
    {"musl's time() on hpet", "libc=musl", X86_64 PRECISE("kkk") "time=kuk", HOST_SLOW,
     "clocksource libc-getrandom", "time=falls-back"},
    {"i386", "bits=32",
     X86_64 "clock-getres-monotonic=kuk *getres64*=kmk getcpu=kuk getrandom-16=kmk", HOST_FAST,
     "newer-symbol limited-libc", "getrandom-16=by-design getcpu=unused-by-libc"},
    {"i386 without time32 system calls", "bits=32", X86_64 "clock-gettime-monotonic=uud", HOST_FAST,
     "libc-getrandom", "clock-gettime-monotonic=fast"},
    {"i386 that lost clock_gettime64", "bits=32", X86_64 "*gettime64*=kmk", HOST_SLOW,
     "symbol-missing libc-getrandom"},
    {"arm64", "arch=aarch64", ARM64, HOST_FAST, "libc-getrandom", "time=fast getcpu=by-design"},
    {"musl on arm64", "arch=aarch64;libc=musl", ARM64 "getcpu=n.. sched-getcpu=k--", HOST_FAST,
     "libc-getrandom", "getcpu=by-design sched-getcpu=by-design"},
    {"an arm64 erratum", "arch=aarch64", ARM64 PRECISE("kkk"), HOST_SLOW,
     "clocksource libc-getrandom", "", "erratum"},
    {"arm with blanked symbols", "arch=armv7l;bits=32", ARM64 PRECISE("kmk"), HOST_SLOW,
     "symbol-missing libc-getrandom", "gettimeofday=symbol-missing"},
    {"riscv", "arch=riscv64;libc=glibc 2.41", ARM64 "getcpu=kkk", HOST_FAST, "libc-getrandom",
     "getcpu=by-design"},
    {"an interposer that makes system calls", "interposer=libx.so", X86_64 "*-realtime=kuk",
     HOST_SLOW, "libc-bypass interposer libc-getrandom", "", "Run without libx.so"},
    {"an interposer that hides a fallback", "interposer=libx.so", X86_64 PRECISE("ukk"), HOST_SLOW,
     "clocksource interposer libc-getrandom"},
    {"a time namespace", "process.timens=monotonic +5 s", X86_64, HOST_FAST,
     "time-namespace libc-getrandom", "", "monotonic +5 s"},
    {"a stand-in", "worker.note=static", X86_64, HOST_FAST, "stand-in-worker libc-getrandom"},
    {"a filter that denies nothing", "process.seccomp=filter", X86_64, HOST_FAST, "libc-getrandom"},
    {"a filter that denies the fallback", "process.seccomp=filter",
     X86_64 PRECISE("uud") "*cputime=xxx", HOST_FAST, "seccomp libc-getrandom",
     "gettimeofday=fast clock-gettime-thread-cputime=fails"},
    {"that filter on hpet", "process.seccomp=filter", X86_64 PRECISE("ddd"), HOST_SLOW,
     "call-fails seccomp libc-getrandom", "gettimeofday=fails"},
    {"a crash in the vDSO", "", X86_64 "getcpu=uxk", HOST_SLOW, "call-fails libc-getrandom"},
    {"a denied getrandom under arc4random", "process.seccomp=filter", X86_64 "getrandom-16=ddd",
     HOST_FAST, "seccomp", "arc4random=fails"},
    {"a vDSO that is behind", "", X86_64 "*-monotonic=bb. clock-getres*=uu.", HOST_SLOW,
     "wrong-time libc-getrandom", "clock-gettime-monotonic=wrong-time gettimeofday=fast",
     "The vDSO tells another time than the system call: up to 7200 s behind"},
    {"a libc that is behind", "", X86_64 "time=b..", HOST_SLOW, "wrong-time libc-getrandom", "",
     "libc tells"},
    {"a preload that fakes the time", "process.preload=libx.so", X86_64 "time=b..", HOST_FAST,
     "libc-getrandom"},
    {"rounding", "", X86_64 PRECISE("rrk"), HOST_FAST, "libc-getrandom"},
    {"a counter that traps", "", X86_64 PRECISE("ttk"), HOST_SLOW, "slow-read libc-getrandom",
     "gettimeofday=slow time=fast",
     "2.0 µs, where some tens of ns are usual. Likely cause: reading"},
    {"slow coarse clocks, which read no counter", "", X86_64 PRECISE("ttk") "*coarse=ttk",
     HOST_SLOW, "slow-read libc-getrandom", "", "a kernel patch"},
    {"a slow interposer", "interposer=libx.so", X86_64 PRECISE("tuk"), HOST_SLOW,
     "slow-read interposer libc-getrandom", "", "LD_PRELOAD"},
    {"a slow CPU", "", X86_64 PRECISE("zzk"), HOST_FAST, "libc-getrandom"},
    {"no probe", "", X86_64 "*=??? *alarm=aaa", HOST_UNKNOWN, "unobserved", "time=unknown"},
    {"qemu-user", "vdso=no", X86_64 "*=?v?", HOST_SLOW, "no-vdso", "", "emulator"},
    {"no rows", "", "*=---", HOST_UNKNOWN, ""},
};

static void set_meta(struct result *result, const char *settings)
{
    static const char *const of_worker[] = {"libc", "linkage", "bits", "vdso", "interposer", NULL};
    struct strings pairs = {0};
    strings_split(&pairs, settings, ";");
    for (size_t i = 0; i < pairs.count; i++) {
        char *value = pairs.items[i], *name = strsep(&value, "=");
        char *key =
            g_strdup_printf("%s%s", text_index(of_worker, name) < 0 ? "" : "worker.native.", name);
        meta_set(result, key, "%s", value);
        free(key);
    }
    strings_free(&pairs);
}

static char letter_for(const char *shape, const char *case_name, size_t path)
{
    struct strings entries = {0};
    char letter = '-';
    strings_split(&entries, shape, " ");
    for (size_t i = 0; i < entries.count; i++) {
        char *letters = entries.items[i], *glob = strsep(&letters, "=");
        if (fnmatch(glob, case_name, 0) == 0 && letters[path] != '.')
            letter = letters[path];
    }
    strings_free(&entries);
    return letter;
}

static void add_rows(struct result *result, const char *shape, const char *case_name)
{
    static const char *const paths[] = {"libc", "vdso", "syscall"};
    for (size_t path = 0; path < G_N_ELEMENTS(paths); path++) {
        const char letter = letter_for(shape, case_name, path);
        const struct key key = key_usual(case_name, paths[path]);
        if (letter == '-')
            continue;
        struct row *row = result_add_row(result, &key);
        row->examined = examinations[(int)letter];
        row->entry = letter == 'u' || row->examined.call_ns ? ENTRY_USER
                     : letter == 'k'                        ? ENTRY_KERNEL
                                                            : ENTRY_UNKNOWN;
        if (letter <= 'x' && obstacles[(int)letter])
            row_set_status(row, letter == 'x' ? STATUS_FAILED : STATUS_UNAVAILABLE, REASON_UNKNOWN,
                           obstacles[(int)letter]);
        legacy_complete(row);
    }
}

static void expect_states(const struct diagnosis *diagnosis, const char *states)
{
    struct strings found = {0}, expected = {0};
    for (size_t i = 0; i < diagnosis->host.call_count; i++)
        strings_add_printf(&found, "%s=%s", diagnosis->host.calls[i].case_name,
                           call_state_names[diagnosis->of_calls[i].state]);
    strings_split(&expected, states, " ");
    for (size_t i = 0; i < expected.count; i++)
        if (!strings_contain(&found, expected.items[i]))
            fail_msg("no %s in: %s", expected.items[i], strings_join(&found, " "));
    strings_free(&found);
    strings_free(&expected);
}

static void diagnoses(void **state)
{
    const struct scenario *scenario = *state;
    struct result result = {0};
    set_meta(&result, "arch=x86_64;kernel.release=6.12.9-amd64;libc=glibc 2.36;linkage=dynamic;"
                      "bits=64;vdso=yes;clocksource.before=tsc;clocksource.available=tsc hpet");
    set_meta(&result, scenario->meta);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        if (!strstr(cases[i], "64") || strstr(scenario->meta, "bits=32"))
            add_rows(&result, scenario->shape, cases[i]);

    struct diagnosis diagnosis = diagnosis_of(&result);
    char *ids = g_strdup("");
    for (size_t i = 0; i < diagnosis.finding_count; i++)
        text_append(&ids, "%s%s", i ? " " : "", diagnosis.findings[i].is.id);
    assert_string_equal(ids, scenario->findings);
    assert_int_equal(diagnosis.verdict, scenario->verdict);
    if (scenario->states)
        expect_states(&diagnosis, scenario->states);
    if (scenario->words) {
        const struct advice advice = advice_for(&diagnosis.host, diagnosis.findings->cause);
        assert_true(strstr(advice.summary, scenario->words) ||
                    strstr(advice.remedy, scenario->words));
    }
    free(ids);
    diagnosis_free(&diagnosis);
    result_free(&result);
}

int main(void)
{
    struct CMUnitTest tests[G_N_ELEMENTS(scenarios)];
    for (size_t i = 0; i < G_N_ELEMENTS(scenarios); i++)
        tests[i] = (struct CMUnitTest){scenarios[i].name, diagnoses,
                                       .initial_state = (void *)&scenarios[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
