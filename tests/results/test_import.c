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

struct example {
    const char *text, *reading;
};

static void describe_row(char **text, const struct row *row)
{
    text_append(text, " %s%s%s=",
                g_str_equal(row->key.on[AXIS_CASE], "getcpu") ? "" : row->key.on[AXIS_CASE],
                g_str_equal(row->key.on[AXIS_CASE], "getcpu") ? "" : ":", row->key.on[AXIS_PATH]);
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
    for (size_t i = 0; i < import.warnings.count; i++)
        text_append(&reading, " !%ld", strtol(import.warnings.items[i] + strlen("in:"), NULL, 10));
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
     PERF("fork", "120.5 usecs/op"), "[in] getppid:libc=100 fork:libc=120500"},
    {"# Running 'syscall/basic' benchmark:\n 8.000.000 ops/sec\n", "[in] getppid:libc=125"},
    {PERF("getppid", "0.1 usecs/op    0.2 usecs/op"), "[in, column 1] getppid:libc=100 [in, column 2] getppid:libc=200"},
    {"# Running 'sched/pipe' benchmark:\n# Executed 1000 pipe operations\n 4.5 usecs/op\n", "nothing to import: in:3:"},
    {" 4.5 usecs/op\n", "in:1: every perf benchmark prints usecs/op"})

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
    {B("12 ms"), "in holds no figures"},
    {B("1e3" NS), "in:1: 1 is followed by"},
    {A("310" NS) "getcpu: vdso: 1", "in:2: 1 has no \"nsec/call\""})

EXAMPLES(columns,
    {A("310" NS "  250" NS "  -19%") B("not tested  12" NS),
     "[in, column 1] syscall=310 vdso=(not tested) [in, column 2] syscall=250 vdso=12"},
    {"      before      after    diff\n" A("310 -> 250" NS), "[before] syscall=310 [after] syscall=250"},
    {"On my board:\n" A("310" NS " (100%) 250" NS " (81%)"),
     "[On my board, column 1] syscall=310 [On my board, column 2] syscall=250"},
    {"| case | path | v6.1 | v6.12 |\n|---|---|---|---|\n| `getcpu` | vdso | 14" NS " | **12" NS "** |\n",
     "[v6.1] vdso=14 [v6.12] vdso=12"},
    {B("14" NS "  |  getcpu:    vdso: 12" NS), "[in, column 1] vdso=14 [in, column 2] vdso=12"},
    {A("310" NS " 250" NS) B("12" NS), "in:2: 1 figure here and 2 on line 1"},
    {A("310" NS " 250"), "in:1: 250 has no \"nsec/call\""},
    {A("310" NS) "250" NS "\n", "in:2: a figure without its case"},
    {"-" A("310" NS) "+" A("250" NS), "in:1: a line of a diff"})

EXAMPLES(blocks,
    {"Before:\n" A("310" NS) "After:\n" B("12" NS), "[Before] syscall=310 [After] vdso=12"},
    {"old\n\n" A("310" NS) "\nnew\n\n" A("250" NS) "\n" B("12" NS), "[old] syscall=310 [new] syscall=250 vdso=12"},
    {A("310" NS) "\nThe next one surprised me a great deal.\n\n" B("12" NS), "[in] syscall=310 vdso=12 !5"},
    {A("310" NS) "Then I booted the other kernel and ran it again.\n" B("12" NS) "\n" A("250" NS),
     "[in, line 1] syscall=310 [Then I booted the other kernel and ran it again.] vdso=12 syscall=250"},
    {A("310" NS) "\n" A("250" NS), "[in, line 1] syscall=310 [in, line 3] syscall=250"},
    {"> Mine:\n> " A("310" NS) "Odd:\n> " B("12" NS), "[Mine] syscall=310 vdso=12 !4"},
    {"> " A("310" NS) B("12" NS), "[in, line 1] syscall=310 [in, line 2] vdso=12"},
    {"Before:\n" A("310" NS) "$ ./vdsotest getcpu bench\n[...]\n" B("12" NS), "[Before] syscall=310 vdso=12"},
    {"I gain 55" NS " here.\n\nNow:\n" A("310" NS), "[Now] syscall=310 !1"},
    {"arm64: vdso: 32-bit compat:\n" A("310" NS) "x86: vdso: Inline it\n" B("12" NS),
     "[arm64: vdso: 32-bit compat] syscall=310 [x86: vdso: Inline it] vdso=12"},
    {"Executed 3 times:\n" A("310" NS " (using the") "syscall)\n" B("12" NS), "[Executed 3 times] syscall=310 vdso=12 !4"},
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
    {"Subject: numbers\nLines: 7\n\nHi all,\nSomebody wrote:\n> " A("310" NS), "[in] syscall=310"})

EXAMPLES(transport,
    {"> > >\tStock:\r\n>>>     getcpu: syscall: 310" NS "\r\n", "[Stock] syscall=310"},
    {"&gt; " A("310" NS), "[in] syscall=310"},
    {"[   12.345678] \033[1mgetcpu\033[0m: syscall: 310" NS "\n", "[in] syscall=310"},
    {"pti=3Doff:\ngetcpu:=C2=A0=C2=A0 vdso: 1=\n2 nsec/=\ncall=20\n", "[pti=off] vdso=12"},
    {"> getcpu: vdso: 1=\n> 2" NS "\n", "[in] vdso=12"},
    {"getcpu: vdso: 12" NS "   11" NS "=20\n", "[in, column 1] vdso=12 [in, column 2] vdso=11"},
    {"getcpu:=09vdso:=2012" NS "\n", "[in] vdso=12"},
    {"isolcpus=20:\n" A("310" NS), "[isolcpus=20] syscall=310"},
    {"Board\n=====\n" A("310" NS), "[Board] syscall=310"})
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
    for (int i = 0; i < 500; i++) {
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
        cmocka_unit_test(getrandom_selftest_format),
        cmocka_unit_test(numbers_and_remarks),
        cmocka_unit_test(columns),
        cmocka_unit_test(blocks),
        cmocka_unit_test(labels),
        cmocka_unit_test(transport),
        cmocka_unit_test(a_mailer_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
