/* Posted text gives the right results, or an error that names its line. The figures are made up. */

#include "tests/unit.h"

#include "results/import/import.h"
#include "results/meta.h"
#include "util/fail.h"
#include "util/random.h"
#include "util/text.h"

#define A(rest) "getcpu: syscall: " rest "\n"
#define B(rest) "getcpu:    vdso: " rest "\n"
#define NS " nsec/call"
#define NOTE "Note: vDSO version of getcpu not found\n"
#define PERF(call, rest)                                                                           \
    "# Executed 1,000,000 " call "() calls\n  Total time: 0.1 [sec]\n\n  " rest "\n"
#define PIPE(partners, time)                                                                       \
    "# Executed 1000 pipe operations between two " partners "\n\n " time " usecs/op\n"
#define NULL_CALL(time) "Simple syscall: " time " microseconds\n"
#define FENCED(time) "```\n" A(time NS) "```\n"
#define SUMMARY "Host    OS  Mhz null null\n             call  I/O stat\n----- ------ ---- ----\n"
#define QUOTED_PRINTABLE "Content-Transfer-Encoding: quoted-printable\n\n"
#define MBOX "From mboxrd@z Thu Jan  1 00:00:00 1970\nFrom: A <a@example.org>\nSubject: x\n"

struct example {
    const char *text, *reading;
};

static void describe_row(char **text, const struct row *row)
{
    text_append(text, " %s%s%s=",
                g_str_equal(row->key.on[AXIS_CASE], "getcpu") ? "" : row->key.on[AXIS_CASE],
                g_str_equal(row->key.on[AXIS_CASE], "getcpu") ? "" : ":", row->key.on[AXIS_PATH]);
    for (enum axis axis = AXIS_CONDITION; axis < AXIS_THREADS; axis++)
        if (!key_is_usual_on(&row->key, axis))
            text_append(text, "{%s}", row->key.on[axis]);
    if (row->status != STATUS_OK)
        text_append(text, "(%s)", row->reason);
    else if (!isnan(row->figures.ns.value))
        text_append(text, "%g", row->figures.ns.value);
    else
        text_append(text, "%g/s by %u", row->figures.calls_per_s, key_threads(&row->key));
    assert_int_equal(row->entry, ENTRY_UNKNOWN);
    assert_int_equal(row->quality, row->status == STATUS_OK ? QUALITY_IMPORTED : QUALITY_NONE);
    assert_false(!isnan(row->figures.ns.lo) || !isnan(row->figures.ns.hi));
}

/* "[label] path=ns ..." for each result, then "!" and each warning's line; or the error. */
static char *reading_of(const char *text)
{
    struct import import = {0};
    FILE *file = fmemopen((char *)text, strlen(text), "r");
    char *reading = g_strdup(import_text(file, "in", &import) ? "" : fail_message());
    fclose(file);
    for (size_t i = 0; i < import.count; i++) {
        text_append(&reading, "%s[%s]", i ? " " : "", meta_get(&import.results[i], "label"));
        for (size_t row = 0; row < import.results[i].row_count; row++)
            describe_row(&reading, &import.results[i].rows[row]);
    }
    for (size_t i = 0; i < import.warnings.count; i++) {
        const char *warning = import.warnings.items[i], *also = strstr(warning, " (also ");
        text_append(&reading, " !%ld%s", strtol(warning + strlen("in:"), NULL, 10), also ?: "");
    }
    import_free(&import);
    return reading;
}

/* An error need only start as the example says. */
static void check(const struct example *example)
{
    size_t wrong = 0;
    for (; example->text; example++) {
        char *reading = reading_of(example->text);
        if (*example->reading == '[' ? !g_str_equal(reading, example->reading)
                                     : !g_str_has_prefix(reading, example->reading)) {
            print_error("%s\nread as: %s\nexpected: %s\n", example->text, reading,
                        example->reading);
            wrong++;
        }
        free(reading);
    }
    assert_int_equal(wrong, 0);
}

#define EXAMPLES(name, ...)                                                                        \
    static void name(void **state)                                                                 \
    {                                                                                              \
        (void)state;                                                                               \
        check((const struct example[]){__VA_ARGS__, {0}});                                         \
    }

/* clang-format off */
EXAMPLES(vdsotest_formats,
    {A("310" NS) B("12" NS), "[in] syscall=310 vdso=12"},
    {A("310" NS) B("not tested") NOTE, "[in] syscall=310 vdso=(the vDSO has no getcpu)"},
    {A("310" NS) "getcpu:    libc: 3" NS "\n" B("not tested") NOTE,
     "[in] syscall=310 sched-getcpu:libc=3 vdso=(the vDSO has no getcpu)"},
    {"getcpu   libc calls per second: 50000000 (12.50x speedup)\n", "[in] sched-getcpu:libc=20"},
    {"getcpu: libc: 9" NS "\nsched_getcpu: libc: 3" NS "\n", "[in] libc=9 sched-getcpu:libc=3"},
    {"getcpu: system calls per second: 4000000\ngetcpu:   vdso calls per second: 50000000 (12.50x speedup)\n",
     "[in] syscall=250 vdso=20"},
    {"getcpu: system calls per second: 4000000 (250" NS ")\ngetcpu:   vdso not tested\n" NOTE,
     "[in] syscall=250 vdso=(the vDSO has no getcpu)"},
    {"clock-gettime64-tai: libc: not tested\n", "[in] clock-gettime64-tai:libc=(not tested)"},
    {"getcpu system calls per second: 4000000\ngetcpu vdso calls per second:   80,000,000 (20.00x speedup)\n",
     "[in] syscall=250 vdso=12.5"},
    {"Old:\n" NOTE "getcpu system calls per second: 4000000\ngetcpu vdso calls per second: 4000000\n" NOTE
     "New:\ngetcpu system calls per second: 4000000\ngetcpu vdso calls per second: 50000000\n",
     "[Old] syscall=250 vdso=(the vDSO has no getcpu) [New] syscall=250 vdso=20"},
    {"Note: vDSO version of clock_getres not found\n" NOTE "clock-getres-tai vdso calls per second: 4000000\n"
     "getcpu vdso calls per second: 4000000\ntime vdso calls per second: 4000000\n",
     "[in] clock-getres-tai:vdso=(the vDSO has no clock_getres) vdso=(the vDSO has no getcpu) time:vdso=250"},
    {A("310" NS) B("0" NS), "[in] syscall=310 !2"},
    {"getcpu vdso calls per second: 4000", "in:1: the text ends within a number"},
    {"Thanks!\n", "in holds no figures"})

EXAMPLES(perf_bench_format,
    {"off:\n" PERF("getppid", "0.061250 usecs/op\n16326530 ops/sec") "on:\n" PERF("getppid", "0,250 usecs/op"),
     "[off] getppid:libc=61.25 [on] getppid:libc=250"},
    {"$ perf bench syscall all\n" PERF("getppid", "0.1 usecs/op") "[me@box ~]$ ./perf bench syscall fork\n"
     PERF("fork", "120.5 usecs/op"), "[in, line 5] getppid:libc=100 [box] fork:libc=120500 !5"},
    {"Old:\n# Running sched/messaging benchmark...\n# 20 sender and receiver processes per group\n# 10 groups == 400 processes run\n\n"
     " Total time: 0.4 [sec]\n\n# Running sched/seccomp-notify benchmark...\n# Executed 1000 system calls\n 9.5 usecs/op\n"
     PERF("getppid", "0.4 usecs/op"), "[Old] getppid:libc=400 !6 (also 10)"},
    {"Old:\n# Executed 1000 system calls\n 9.5 usecs/op\nNew:\n" PERF("getppid", "0.4 usecs/op"), "[New] getppid:libc=400 !3"},
    {"Old:\n" PERF("getppid", "") "New:\n" PERF("getppid", "0.4 usecs/op"), "[New] getppid:libc=400 !3"},
    {"$ perf bench syscall basic\n 0.4 usecs/op\n", "[in] getppid:libc=400"},
    {"$ perf bench -f simple syscall basic\n1.250\n", "[in] getppid:libc=125"},
    {A("310" NS) "2500000 ops/sec\n", "[in] syscall=310 !2"},
    {"# Running 'syscall/basic' benchmark:\n 8.000.000 ops/sec\n", "[in] getppid:libc=125"},
    {PERF("getppid", "0.1 usecs/op    0.2 usecs/op"), "[in, column 1] getppid:libc=100 [in, column 2] getppid:libc=200 !4"},
    {"# Running 'sched/pipe' benchmark:\n# Executed 1000 pipe operations\n 4.5 usecs/op\n", "nothing to import: in:3:"},
    {" 4.5 usecs/op\n", "in:1: every perf benchmark prints usecs/op"})

EXAMPLES(perf_pipe_format,
    {"$ taskset -c 3 perf bench sched pipe\n" PIPE("processes", "3.0"), "[in] switch-processes:syscall=1500"},
    {"# taskset 0x4 ./perf bench sched pipe -T -l 1000\n" PIPE("threads", "3.0"), "[in] switch-threads:syscall=1500"},
    {"$ numactl --physcpubind=2 perf bench sched pipe -T\n 3.0 usecs/op\n", "[in] switch-threads:syscall=1500"},
    {PIPE("processes", "3.0") PIPE("threads", "2.0"), "[in] perf-pipe-processes:libc=3000 perf-pipe-threads:libc=2000 !3 !6"},
    {"$ taskset -c 0,1 perf bench sched pipe\n" PIPE("tasks", "3.0"), "[in] perf-pipe-processes:libc=3000 !4"},
    {"$ taskset 3 perf bench sched pipe\n" PIPE("processes", "3.0"), "[in] perf-pipe-processes:libc=3000 !4"},
    {"$ taskset -c 0 true; perf bench sched pipe\n" PIPE("processes", "3.0"), "[in] perf-pipe-processes:libc=3000 !4"},
    {"$ taskset -c 0 perf bench sched pipe -G a,b\n" PIPE("processes", "3.0"), "[in] perf-pipe-processes:libc=3000 !4"},
    {"Pinned:\n$ taskset -c 0 perf bench sched pipe\n" PIPE("processes", "3.0") "Free:\n" PIPE("processes", "9.0"),
     "[Pinned] switch-processes:syscall=1500 [Free] perf-pipe-processes:libc=9000 !9"},
    {"$ taskset -c 0 perf bench --format=simple sched pipe\n3.100\n", "[in] switch-processes:syscall=1550"},
    {"$ taskset -c 0 perf bench -f simple sched pipe -l100000\n0.310\n", "[in] switch-processes:syscall=1550"},
    {"$ perf bench -f simple sched pipe -l $N\n3.100\n", "nothing to import: in:2: not read: a bare number"},
    {"$ perf bench -f simple sched pipe -l 100\n0.001\n", "nothing to import: in:2: not read: so short"},
    {"3.100\n", "nothing to import: in:1: not read: a bare number"})

EXAMPLES(lmbench_format,
    {"Old:\n" NULL_CALL("0.2365") "New:\n" NULL_CALL("0.125"), "[Old] getppid:libc=236.5 [New] getppid:libc=125"},
    {NULL_CALL("0.1") "Simple read: 0.2 microseconds\nSimple fstat: 0.3 microseconds\nPipe latency: 5.0 microseconds\n"
     "Simple open/close: 1.5 microseconds\n",
     "[in] getppid:libc=100 read-zero:libc=200 lmbench-fstat:libc=300 lmbench-open-close:libc=1500 !4"},
    {"$ lat_syscall -P 1 null\n" NULL_CALL("0.1"), "[in] getppid:libc=100"},
    {"$ lat_syscall -P 16 null\n" NULL_CALL("0.1"), "nothing to import: in:2: not read: with -P"},
    {"Old:\nPipe bandwidth: 1200 MB/sec\n" NULL_CALL("0.1") "File x write: 9 KB/sec\n\"size=0k ovr=1.2\n",
     "[Old] getppid:libc=100 !2 (also 4-5)"},
    {"Old:\n" SUMMARY "a Linux 5.10 2400 0.21 0.30\nb 0.2 12.K\n\nNew:\n" NULL_CALL("0.1"), "[New] getppid:libc=100 !5 (also 6)"},
    {SUMMARY "a Linux 5.10 2400 0.21 0.30\n", "nothing to import: in:4: not read: a row of lmbench's summary"})

EXAMPLES(lava_format,
    {"getcpu-syscall pass 240 nsec/call\ngetcpu-libc pass 9 nsec/call\npassing-NULL-to-getcpu-syscall pass\ngetcpu-vdso skip\n",
     "[in] syscall=240 sched-getcpu:libc=9 vdso=(not tested)"},
    {"[ 8.1] <LAVA_SIGNAL_TESTCASE TEST_CASE_ID=getcpu-vdso RESULT=pass UNITS=nsec/call MEASUREMENT=24>\n"
     "Received signal: <TESTCASE> TEST_CASE_ID=getcpu-vdso RESULT=pass UNITS=nsec/call MEASUREMENT=24\n"
     "<TEST_CASE_ID=time-vdso RESULT=pass MEASUREMENT=3 UNITS=nsec/call>\n", "[in] vdso=24 time:vdso=3"},
    {"getcpu.libc pass 1.234 ns\ngetcpu.condition-working-set_3D1M.worker-musl.vdso pass 1.2e+07 ns\ngetcpu.inline fail\n"
     "getcpu.run-2.syscall pass 3 ns\n",
     "[run 1] libc=1.234 vdso={working-set=1M}{musl}1.2e+07 inline=(its test case failed) [run 2] syscall=3"},
    {"getcpu.libc pass 2 ns\ngetcpu.vdso pass 349 instructions\ngetcpu.syscall pass\nboot-time pass 4.2 s\n"
     "getcpu.threads-0.libc pass 2 ns\n", "[in] libc=2 !2 (also 3) !4 (also 5)"},
    {"first pass\n" A("1" NS) "second pass\n" A("2" NS), "[first pass] syscall=1 [second pass] syscall=2"})

EXAMPLES(nothing_is_dropped_in_silence,
    {"Old:\n" B("63" NS) "New:\n" B("not available"), "[Old] vdso=63 [New] vdso=(not tested)"},
    {B("not supported on this kernel") "x86: vdso: Missing include\n", "[in] vdso=(not tested)"},
    {A("310" NS) B("crashed") "getcpu: libc: 3" NS "\n", "[in] syscall=310 sched-getcpu:libc=3 !2"},
    {A("310" NS) "gettimeofday  440  102\n| clock_gettime | 21 |\nvdso: 23\n", "[in] syscall=310 !2 (also 3-4)"},
    {A("310" NS) "after: 0.07 usecs/op\nIt fell to 12 ns.\n", "[in] syscall=310 !2 !3"},
    {A("310" NS) "old  0.21 0.30 0.90 120\ncopy: 12 GB/s\nCode: 48 89 00 00 00\n", "[in] syscall=310 !2 (also 3)"},
    {A("310" NS) "u64 ns;\n", "[in] syscall=310"},
    {A("310" NS) "passing NULL to getcpu (VDSO): OK\n" B("12" NS), "[in] syscall=310 vdso=12"})

EXAMPLES(getrandom_selftest_format,
    {"bench-single:\n   vdso: 25000000 times in 0.500 seconds\nsyscall: 25,000,000 times in 7.5 seconds\n"
     "bench-multi:\n   vdso: 25000000 x 256 times in 32.0 seconds\n",
     "[in] getrandom-4:vdso=20 getrandom-4:syscall=300 getrandom-4:vdso=2e+08/s by 256"},
    {"# vdso: 1000 times in 0.001 seconds\n", "[in] getrandom-4:vdso=1000"},
    {"vdso: 1000 times in 0.0\n", "in:1: 0 has no \"seconds\""})

EXAMPLES(numbers_and_remarks,
    {B("1,250" NS), "[in] vdso=1250"},
    {B("1'250" NS), "[in] vdso=1250"},
    {B("1\u202f250" NS), "[in] vdso=1250"},
    {B("1,250.5" NS), "[in] vdso=1250.5"},
    {B("12,5" NS), "[in] vdso=12.5"},
    {"getcpu vdso calls per second: 2 000 000\n", "[in] vdso=500"},
    {B("12" NS " (using syscall)"), "[in] vdso=12"},
    {B("12" NS " (-35%)"), "[in] vdso=12"},
    {B("12" NS "   35 %"), "[in] vdso=12"},
    {B("12" NS " ==> +3.5% (4 ns slower)"), "[in] vdso=12"},
    {B("12" NS " <-- 3x faster than on 5.4"), "[in] vdso=12"},
    {A("310" NS) B("35%"), "[in] syscall=310 !2"},
    {B("1.250" NS), "in:1: the point in 1.250 may mark decimals or thousands"},
    {B("310 250" NS), "in:1: 310 250 may be one figure or several"},
    {B("1,25,0" NS), "in:1: 1,25,0 is not a number"},
    {B("12" NS " (was 30" NS ")"), "in:1: 30 may be another column"},
    {B("-12" NS), "in:1: 12 has a sign"},
    {B("12 usec/call"), "in:1: 12 has no \"nsec/call\""},
    {B("12 ms"), "nothing to import: in:1: not read"},
    {B("1e3" NS), "in:1: 1 is followed by"},
    {A("310" NS) "getcpu: vdso: 1", "in:2: 1 has no \"nsec/call\""})

EXAMPLES(columns,
    {A("310" NS "  250" NS "  -19%") B("not tested  12" NS),
     "[in, column 1] syscall=310 vdso=(not tested) [in, column 2] syscall=250 vdso=12 !1"},
    {"      before      after    diff\n" A("310 -> 250" NS), "[before] syscall=310 [after] syscall=250"},
    {"On my board:\n" A("310" NS " (100%) 250" NS " (81%)"),
     "[On my board, column 1] syscall=310 [On my board, column 2] syscall=250 !2"},
    {"| case | path | v6.1 | v6.12 |\n|---|---|---|---|\n| `getcpu` | vdso | 14" NS " | **12" NS "** |\n",
     "[v6.1] vdso=14 [v6.12] vdso=12"},
    {B("14" NS "  |  getcpu:    vdso: 12" NS), "[in, column 1] vdso=14 [in, column 2] vdso=12 !1"},
    {"Board A:\nold | new\n" B("1" NS " 2" NS) "Board B:\nnew | old\n" B("3" NS " 4" NS),
     "[Board A: old] vdso=1 [Board A: new] vdso=2 [Board B: new] vdso=3 [Board B: old] vdso=4"},
    {A("310" NS " 250" NS) B("12" NS), "in:2: 1 figure here and 2 on line 1"},
    {A("310" NS " 250"), "in:1: 250 has no \"nsec/call\""},
    {A("310" NS) "250" NS "\n", "in:2: a figure without its case"},
    {"-" A("310" NS) "+" A("250" NS), "in:1: a line of a diff"})

EXAMPLES(blocks,
    {"Before:\n" A("310" NS) "After:\n" B("12" NS), "[Before] syscall=310 [After] vdso=12"},
    {"old\n\n" A("310" NS) "\nnew\n\n" A("250" NS) "\n" B("12" NS), "[old] syscall=310 [new] syscall=250 vdso=12"},
    {A("310" NS) "\nThe next one surprised me a great deal.\n\n" B("12" NS), "[in, line 1] syscall=310 [in, line 5] vdso=12 !1 !5"},
    {A("310" NS) "Then I booted the other kernel and ran it again.\n" B("12" NS) "\n" A("250" NS),
     "[in, line 1] syscall=310 [in, line 3] vdso=12 syscall=250 !1 !3"},
    {A("310" NS) "\n" A("250" NS), "[in, line 1] syscall=310 [in, line 3] syscall=250 !1 !3"},
    {"> Mine:\n> " A("310" NS) "Odd:\n> " B("12" NS), "[Mine] syscall=310 vdso=12 !4"},
    {"> " A("310" NS) B("12" NS), "[in, line 1] syscall=310 [in, line 2] vdso=12 !1 (also 2)"},
    {"Before:\n> " A("310" NS) "After:\n> " B("12" NS), "[Before] syscall=310 [After] vdso=12"},
    {"> Before:\n> " A("310" NS) "[...]\n> " B("12" NS), "[Before] syscall=310 [in, line 4] vdso=12 !4"},
    {"Old:\n" A("310" NS) "$ sudo reboot\n" B("12" NS), "[Old] syscall=310 [in, line 4] vdso=12 !4"},
    {"slow$ vdsotest getcpu bench\n" A("9" NS) "me@fast:~$ vdsotest getcpu bench\n" B("1" NS) A("2" NS),
     "[slow] syscall=9 [fast] vdso=1 syscall=2"},
    {"$ ssh a vdsotest getcpu bench\n" A("9" NS) "$ ssh b ./vdsotest getcpu bench\n" B("1" NS), "[ssh a] syscall=9 [ssh b] vdso=1"},
    {PERF("execve", "480.0 usecs/op") PERF("getppid", "0.05 usecs/op") PERF("execve", "100.0 usecs/op"),
     "[in, line 4] execve:libc=480000 [in, line 8] getppid:libc=50 [in, line 12] execve:libc=100000 !4 !8 !12"},
    {A("1" NS) "\n" B("2" NS) "\n" A("3" NS) "\n" B("4" NS), "[in, line 1] syscall=1 vdso=2 [in, line 5] syscall=3 vdso=4 !1 !5"},
    {"Before:\n" A("310" NS) "$ ./vdsotest getcpu bench\n[...]\n" B("12" NS), "[Before] syscall=310 vdso=12"},
    {"I gain 55" NS " here.\n\nNow:\n" A("310" NS), "[Now] syscall=310 !1"},
    {"arm64: vdso: 32-bit compat:\n" A("310" NS) "x86: vdso: Inline it\n" B("12" NS),
     "[arm64: vdso: 32-bit compat] syscall=310 [x86: vdso: Inline it] vdso=12"},
    {"Executed 3 times:\n" A("310" NS " (using the") "syscall)\n" B("12" NS), "[Executed 3 times] syscall=310 vdso=12"},
    {A("310" NS) A("250" NS) B("14" NS) B("12" NS), "in:4: getcpu by vdso is also on line 3"})

EXAMPLES(labels,
    {"## With `nopti` <b>\n\n```text\n" A("310" NS) "```\n", "[With `nopti` <b>] syscall=310"},
    {"**After:**\n- " A("310" NS), "[After] syscall=310"},
    {"=cmd|' /C calc'!A0:\n" A("310" NS), "[=cmd|' /C calc'!A0] syscall=310"},
    {"Board A\n=======\nOld\n---\n" A("1" NS) "Board B\n=======\nOld\n---\n" A("2" NS),
     "[Board A: Old] syscall=1 [Board B: Old] syscall=2"},
    {"## 6.1\nHere is what the tool printed for me:\n" A("1" NS) "## 6.12\nAnd here is what it printed afterwards:\n" A("2" NS),
     "[6.1: Here is what the tool printed for me] syscall=1 [6.12: And here is what it printed afterwards] syscall=2"},
    {"It is fast. On the small board, with every mitigation off and\nthe patch applied:\n" A("1" NS),
     "[On the small board, with every mitigation off and the patch applied] syscall=1"},
    {"My patch gives:\n\nWithout it\n" A("4" NS) "With it\n" A("1" NS), "[Without it] syscall=4 [With it] syscall=1"},
    {"Board A:\nOld:\n" A("1" NS) "New:\n" A("2" NS) "Board B:\nOld:\n" A("3" NS) "New:\n" A("4" NS),
     "[Board A: Old] syscall=1 [Board A: New] syscall=2 [Board B: Old] syscall=3 [Board B: New] syscall=4"},
    {"Before:\n$ uname -r\n6.1\n" A("1" NS) "After:\nCPU: x\nRAM: y\nOS: z\n" A("2" NS), "[Before: 6.1] syscall=1 [After] syscall=2"},
    {"Old:\n" A("1" NS) "That was slow. With the patch:\n" A("2" NS), "[Old] syscall=1 [With the patch] syscall=2"},
    {"Old:\n" A("1" NS) "\nThis is with the patch.\n" A("2" NS), "[Old] syscall=1 [This is with the patch.] syscall=2"},
    {"$ vdsotest getcpu bench # old\n" A("1" NS) "$ vdsotest getcpu bench # new\n" A("2" NS), "[old] syscall=1 [new] syscall=2"},
    {"> Board A\n> =======\n> Patched:\n> " A("1" NS) "\nThe same on board B.\n\nPatched:\n" A("2" NS),
     "[Board A: Patched] syscall=1 [Patched] syscall=2"},
    {"Board A:\nOld:\n" A("1" NS) "\nThe slower board with the big caches\nOld:\n" A("2" NS),
     "[Board A: Old] syscall=1 [The slower board with the big caches: Old] syscall=2"},
    {"PTI=n:\nbase:   " NULL_CALL("0.05") "offset=y\t" NULL_CALL("0.06") "PTI=y:\nbase: " NULL_CALL("0.2"),
     "[PTI=n: base] getppid:libc=50 [offset=y] getppid:libc=60 [PTI=y: base] getppid:libc=200"},
    {"old.log:" A("1" NS) "old.log:" B("2" NS) "new.log:" A("3" NS), "[old.log] syscall=1 vdso=2 [new.log] syscall=3"},
    {"Board A:\n\nBefore:\n" A("1" NS) "After:\n" A("2" NS) "\nBoard B (only with the patch):\n" A("3" NS),
     "[Board A: Before] syscall=1 [Board A: After] syscall=2 [Board B (only with the patch)] syscall=3"},
    {"Xeon:\n6.1:\n" A("1" NS) "6.2:\n" A("2" NS) "Graviton:\n" A("3" NS),
     "[Xeon: 6.1] syscall=1 [Xeon: 6.2] syscall=2 [Graviton] syscall=3"},
    {"Board A:\npti:\n" A("1" NS) "Board B:\n" A("2" NS), "[Board A: pti] syscall=1 [Board B] syscall=2"},
    {"Results:\nOld:\n" A("1" NS) "New:\n" A("2" NS), "[Old] syscall=1 [New] syscall=2"},
    {"Old:\n\u2570\u276f vdsotest getcpu bench\n" A("1" NS), "[Old] syscall=1"},
    {"Subject: numbers\nLines: 7\n\nHi all,\nSomebody wrote:\n> " A("310" NS), "[in] syscall=310"})

EXAMPLES(labels_that_the_text_does_not_settle,
    {A("1" NS) "before\n" A("2" NS) "after\n", "[in, line 1] syscall=1 [in, line 3] syscall=2 !1 !3"},
    {"Results:\n" A("1" NS) "(old)\n\n" A("2" NS) "(new)\n", "[Results] syscall=1 [in, line 5] syscall=2 !5"},
    {"Mine\n\n" A("1" NS) "old\n\n" A("2" NS) "new\n", "[Mine] syscall=1 [in, line 6] syscall=2 !6"},
    {A("1" NS) "^^^ unpatched\n" A("2" NS), "[in, line 1] syscall=1 [in, line 3] syscall=2 !1 !3"},
    {"old\n\n" A("1" NS) "\nnew\n\n" A("2" NS) "\nAnna\n", "[old] syscall=1 [new] syscall=2"},
    {"With the patch:\nIt hangs. Without it I get this.\n" A("1" NS), "[in] syscall=1"},
    {"## Patched\nI ran the stock kernel first.\n\n" A("1" NS) "\nThen I rebooted.\n\n" A("2" NS),
     "[in, line 4] syscall=1 [in, line 8] syscall=2 !4 !8"},
    {"Old:\n" A("1" NS) "\n" A("2" NS) A("3" NS), "[Old] syscall=1 [in, line 4] syscall=2 [in, line 5] syscall=3 !4 (also 5)"},
    {"# A\n## Old\n" A("1" NS) "Now board B.\n\n## Old\n" A("2" NS) "# C\n## Old\n" A("3" NS),
     "[A: Old] syscall=1 [Old] syscall=2 [C: Old] syscall=3"},
    {"Old:\n" A("1" NS) "Old:\n" A("2" NS), "[Old, line 2] syscall=1 [Old, line 4] syscall=2 !2 (also 4)"},
    {"> Old:\n> " A("1" NS) "Mine is faster:\n> " A("2" NS), "[Old] syscall=1 [in, line 4] syscall=2 !4"},
    {"Le 1/2/2019 \u00e0 15:55, A a \u00e9crit :\n> " A("1" NS), "[in] syscall=1"},
    {"a  b\nc  d\ne  f\n" A("1" NS " 2" NS), "[in, column 1] syscall=1 [in, column 2] syscall=2 !4"},
    {"```\n" A("1" NS) "```\nold\n```\n" A("2" NS) "```\nnew\n", "[in, line 2] syscall=1 [in, line 6] syscall=2 !2 !6"},
    {"old\n```\n" A("1" NS) "```\nnew\n```\n" A("2" NS) "```\n", "[old] syscall=1 [new] syscall=2"},
    {A("1" NS) "$ uname -r\n5.4\n" A("2" NS) "$ uname -r\n6.1\n", "[in, line 1] syscall=1 [in, line 4] syscall=2 !1 !4"},
    {"With it:\n\n" A("1" NS) "\nand without\n\n" A("2" NS) "\n-- \nBob\n", "[With it] syscall=1 [and without] syscall=2"},
    {"With my patch:\n" A("1" NS " (before)") A("2" NS), "[in, line 2] syscall=1 [in, line 3] syscall=2 !2 !3"},
    {"> Patched:\n\n" A("1" NS), "[in] syscall=1"})

#define SECOND_IS_NEUTRAL(line) "[Results] syscall=1 [in, line " #line "] syscall=2 !" #line

EXAMPLES(a_caption_does_not_name_the_next_figures,
    {"Results:\n" FENCED("1") "*Xen*\n\n" FENCED("2") "*TSC*\n", SECOND_IS_NEUTRAL(8)},
    {"Results:\n" FENCED("1") "**Xen**\n" FENCED("2") "**TSC**\nBye.\n", SECOND_IS_NEUTRAL(7)},
    {"## Results\n" FENCED("1") "\n_Xen_\n\n" FENCED("2") "\n_TSC_\n\nThat is all.\n", SECOND_IS_NEUTRAL(9)},
    {"## Results\n" FENCED("1") "\n##### Xen\n\n" FENCED("2") "\n##### TSC\n## End\n", SECOND_IS_NEUTRAL(9)},
    {"Results:\n" A("1" NS) "Xen\n---\n" A("2" NS) "TSC\n---\n", SECOND_IS_NEUTRAL(5)},
    {"Results:\n" A("1" NS) "# Xen\n" A("2" NS) "# TSC\n", SECOND_IS_NEUTRAL(4)},
    {"Results:\n" A("1" NS) "== Xen ==\n\n" A("2" NS), SECOND_IS_NEUTRAL(5)},
    {"Results:\n" A("1" NS) "\n*Above: Xen*\n\n" A("2" NS), SECOND_IS_NEUTRAL(6)},
    {"Results:\n" A("1" NS) "\n*Xen*\n\n" A("2" NS) "\n*TSC. It is fast.*\n", SECOND_IS_NEUTRAL(6)},
    {"Results:\n" A("1" NS) "*Xen*\n*one CPU*\n\n" A("2" NS) "*TSC*\n*one CPU*\n", SECOND_IS_NEUTRAL(6)},
    {"Results:\n" A("1" NS) "Figure 1: the cost of the call on the small board, on a kernel without\nthe patch\n\n" A("2" NS),
     SECOND_IS_NEUTRAL(6)},
    {"**Results**\n\n" A("1" NS) "\n**Xen**\n\n" A("2" NS) "\n**TSC**\n\nBye.\n", SECOND_IS_NEUTRAL(7)},
    {"**Pi**\n\n" A("1" NS) "\n**Xen**\n\n" A("2" NS) "\n**TSC**\n", "[Pi] syscall=1 [in, line 7] syscall=2 !7"},
    {"**Pi**\n" A("1" NS) "**Xen**\n\n" A("2" NS) "**TSC**\n\nBye.\n", "[Pi] syscall=1 [in, line 5] syscall=2 !5"},
    {"## Pi\n\n" A("1" NS) "\n## Before\n\n" A("2" NS) "\n## After\n\nBye.\n", "[Pi] syscall=1 [in, line 7] syscall=2 !7"},
    {"Pi\n\n" A("1" NS) "\nFigure 1\n\n" A("2" NS) "\nFigure 2\n", "[Pi] syscall=1 [in, line 7] syscall=2 !7"},
    {"Results:\n" A("1" NS) "\n*Without it*\n\n" A("2" NS) "\nWith it.\n", SECOND_IS_NEUTRAL(6)},
    {"Results:\n" A("1" NS) "Figure 1:\nXen\n\n" A("2" NS) "Figure 2:\nTSC\n", SECOND_IS_NEUTRAL(6)},
    {"Results:\n" A("1" NS) "*Xen*\n\nAnd then:\n" A("2" NS) "*TSC*\n", "[Results] syscall=1 [And then] syscall=2"},
    {"Old:\n" A("1" NS) "New:\n" A("2" NS) "\n*Pi*\n\nOld:\n" A("3" NS) "New:\n" A("4" NS) "\n*Xeon*\n",
     "[Old, line 2] syscall=1 [New, line 4] syscall=2 [Old, line 9] syscall=3 [New, line 11] syscall=4 !2 (also 4, 9, 11)"},
    {A("1" NS " 2" NS) "a | b\n\n" A("3" NS " 4" NS) "b | c\n",
     "[in, line 1, column 1] syscall=1 [in, line 1, column 2] syscall=2 [in, line 4, column 1] syscall=3 "
     "[in, line 4, column 2] syscall=4 !1 (also 4) !1 !4"},
    {"Results:\n" A("5%") "*Xen*\n\n" A("2" NS) "*TSC*\n", "[in, line 5] syscall=2 !2 !5"})

EXAMPLES(a_conclusion_makes_no_caption_of_a_heading,
    {"## Before\n\n" A("1" NS) "\n## After\n\n" A("2" NS) "\n## Conclusion\n\nGood.\n", "[Before] syscall=1 [After] syscall=2"},
    {"**Xen**\n" FENCED("1") "**TSC**\n" FENCED("2") "**Notes**\nNone.\n", "[Xen] syscall=1 [TSC] syscall=2"},
    {"Before:\n" A("1" NS) "**After:**\n\n" A("2" NS) "**Notes:**\n", "[Before] syscall=1 [After] syscall=2"},
    {"# Pi\nOld:\n" A("1" NS) "\n# Xeon\nOld:\n" A("2" NS) "\n# End\nBye.\n", "[Pi: Old] syscall=1 [Xeon: Old] syscall=2"})

EXAMPLES(repeated_runs,
    {"Before:\n" NULL_CALL("0.1") NULL_CALL("0.2") "\nAfter:\n" NULL_CALL("0.3") "\n" NULL_CALL("0.4"),
     "[Before, line 2] getppid:libc=100 [Before, line 3] getppid:libc=200 [After, line 6] getppid:libc=300 "
     "[After, line 8] getppid:libc=400 !2 (also 3, 6, 8)"},
    {"# A\nOld:\n" A("1" NS) A("2" NS) "New:\n" A("3" NS) "# B\nOld:\n" A("4" NS) A("5" NS),
     "[A: Old, line 3] syscall=1 [A: Old, line 4] syscall=2 [A: New] syscall=3 [B: Old] syscall=4 [in, line 10] syscall=5 "
     "!3 (also 4) !10"},
    {"Old:\n" A("1" NS) "\nI rebooted.\n\n" A("2" NS) A("3" NS) "New:\n" A("4" NS),
     "[Old] syscall=1 [in, line 6] syscall=2 [in, line 7] syscall=3 [New] syscall=4 !6 !7"},
    {"Old:\n" A("1" NS) A("2" NS " (v2)") "New:\n" A("3" NS),
     "[Old] syscall=1 [in, line 3] syscall=2 [New] syscall=3 !3"})

EXAMPLES(tags_beside_figures,
    {A("1" NS " (before)") A("2" NS " (after)"), "[before] syscall=1 [after] syscall=2"},
    {"With my patch:\n" A("1" NS " <-- stock") B("3" NS) A("2" NS " # v2") B("4" NS), "[stock] syscall=1 vdso=3 [v2] syscall=2 vdso=4"},
    {"Pi:\n" A("1" NS " [old]") A("2" NS " [new]") "Xeon:\n" A("3" NS " [new]") A("4" NS " [old]"),
     "[Pi: old] syscall=1 [Pi: new] syscall=2 [Xeon: new] syscall=3 [Xeon: old] syscall=4"},
    {"Old:\n" A("1" NS " (noisy)") "New:\n" A("2" NS " (steady)"), "[Old] syscall=1 [New] syscall=2"},
    {A("1" NS " (pinned)") A("2" NS " (pinned)"), "[in, line 1] syscall=1 [in, line 2] syscall=2 !1 !2"},
    {A("1" NS " (vs new)") A("2" NS " (vs old)"), "[in, line 1] syscall=1 [in, line 2] syscall=2 !1 !2"})

EXAMPLES(transport,
    {"> > >\tStock:\r\n>>>     getcpu: syscall: 310" NS "\r\n", "[Stock] syscall=310"},
    {"\033[1;32mbox\033[0m$ vdsotest\n" A("1" NS) "\033[1mNew:\033[0m\n" A("2" NS), "[box] syscall=1 [New] syscall=2"},
    {"&gt; " A("310" NS), "[in] syscall=310"},
    {"[   12.345678] \033[1mgetcpu\033[0m: syscall: 310" NS "\n", "[in] syscall=310"},
    {"maxcpus=32:\n" A("310" NS) "I left CONFIG_CMDLINE=\n", "[maxcpus=32] syscall=310"},
    {"Content-Type: text/plain\n\nisolcpus=20:\n" A("310" NS), "[isolcpus=20] syscall=310"},
    {"getcpu vdso calls per second: 4000=\n000\n", "in:1: it ends with =, so it may go on in the next line; if it is quoted-printable"},
    {"Content-Type: text/plain\n" A("310" NS) "\n", "[Content-Type: text/plain] syscall=310"},
    {"Board\n=====\n" A("310" NS), "[Board] syscall=310"})

EXAMPLES(mail,
    {QUOTED_PRINTABLE "pti=3Doff:\ngetcpu:=C2=A0=C2=A0 vdso: 1=\n2 nsec/=\ncall=20\n" A("5%"), "[pti=off] vdso=12 !7"},
    {"\nContent-Transfer-Encoding: BASE64\n\nT2xkOgpnZXRjcHU6IHZkc286\nIDkgbnNlYy9jYWxsCg==\n", "[Old] vdso=9"},
    {"Content-Type: text/plain;\n charset=iso-8859-15\n" QUOTED_PRINTABLE "Apr=E8s =A4:\n" A("1" NS), "[Apr\u00e8s \u20ac] syscall=1"},
    {"Content-Type: text/plain; charset=y\n\n" A("1" NS), "nothing to import: in:3: not read: a part in the unknown charset y"},
    {"Content-Type: multipart/alternative; boundary=b\n\n--b\n\n" A("1" NS) "--b\nContent-Type: text/html\n\n" A("1" NS) "--b--\n",
     "[in] syscall=1"},
    {"Content-Type: multipart/mixed; boundary=b\n\n--b\n\nPatched:\n--b\nContent-Disposition: attachment; filename=old.log\n\n" A("1" NS)
     "--b\nContent-Type: application/gzip\n\nx\n--b\nContent-Type: application/pgp-signature\n\nx\n"
     "--b\nContent-Type: message/rfc822\n\n" QUOTED_PRINTABLE "a=3Db:\n" A("2" NS) "--b--\n", "[old.log] syscall=1 [a=b] syscall=2 !13"},
    {"Content-Type: multipart/mixed; boundary=b\n\n" A("1" NS), "nothing to import: in:1: not read: a multipart body"},
    {MBOX QUOTED_PRINTABLE "a=3D1:\n" A("1" NS) "\n" MBOX "\n" B("2" NS) "From my board, a=32:\n" A("3" NS),
     "[a=1] syscall=1 [in, line 13] vdso=2 [From my board, a=32] syscall=3 !13"},
    {QUOTED_PRINTABLE "getcpu vdso calls per second: 4000", "in:3: the text ends within a number"})
/* clang-format on */

/* Quotes each line, and wraps and escapes it at random places as a mailer may. */
static char *mailed(const char *text, uint64_t *seed)
{
    const char *line_end = random_below(seed, 2) ? "\r\n" : "\n";
    const int marks = 2 * (int)random_below(seed, 4);
    char *mail =
        g_strdup_printf("Content-Transfer-Encoding: quoted-printable%s%s", line_end, line_end);
    for (const char *c = text; *c; c++) {
        if (c == text || c[-1] == '\n')
            text_append(&mail, "%.*s", marks, "> > > ");
        if (*c == '\n')
            text_append(&mail, "%s", line_end);
        else if (*c == '=' || random_below(seed, 10) == 0)
            text_append(&mail, "=%02X", *c);
        else
            text_append(&mail, "%c", *c);
        if (*c != '\n' && random_below(seed, 20) == 0)
            text_append(&mail, "=%s", line_end);
    }
    return mail;
}

static void a_mailer_changes_nothing(void **state)
{
    (void)state;
    static const char post[] = "pti=off\n=======\n" A("1,310" NS)
        B("12" NS " (-5%)") "\npti=on:\n" A("1450" NS) B("not tested");
    uint64_t seed = 1;
    for (int i = 0; i < 100; i++) {
        char *mail = mailed(post, &seed);
        check((const struct example[]){
            {mail, "[pti=off] syscall=1310 vdso=12 [pti=on] syscall=1450 vdso=(not tested)"}, {0}});
        free(mail);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vdsotest_formats),
        cmocka_unit_test(perf_bench_format),
        cmocka_unit_test(perf_pipe_format),
        cmocka_unit_test(lmbench_format),
        cmocka_unit_test(lava_format),
        cmocka_unit_test(nothing_is_dropped_in_silence),
        cmocka_unit_test(getrandom_selftest_format),
        cmocka_unit_test(numbers_and_remarks),
        cmocka_unit_test(columns),
        cmocka_unit_test(blocks),
        cmocka_unit_test(labels),
        cmocka_unit_test(labels_that_the_text_does_not_settle),
        cmocka_unit_test(a_caption_does_not_name_the_next_figures),
        cmocka_unit_test(a_conclusion_makes_no_caption_of_a_heading),
        cmocka_unit_test(repeated_runs),
        cmocka_unit_test(tags_beside_figures),
        cmocka_unit_test(transport),
        cmocka_unit_test(mail),
        cmocka_unit_test(a_mailer_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
