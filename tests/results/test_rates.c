/* What --rate takes. The lines of perf stat follow perf 6.1, with round figures. */
#include "tests/unit.h"

#include <unistd.h>

#include "results/rates.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/text.h"

#define HEADING "\n Performance counter stats for process id '812':\n\n"
#define STARTED "# started on Fri Jan  1 02:53:52 2027\n\n"
#define COLUMNS "#           time             counts unit events\n"
#define ELAPSED "\n       2.000000000 seconds time elapsed\n\n       0.500000000 seconds user\n"
#define RUN(lines) HEADING lines ELAPSED
#define CSV_CLOCK "500.00,msec,task-clock,500000000,100.00,0.250,CPUs utilized\n"
#define CSV_DURATION "2000000000,ns,duration_time,2000000000,100.00,4.000,G/sec\n"
#define JSON(head, count, unit, event, tail)                                                       \
    "{" head "\"counter-value\" : \"" count "\", \"unit\" : \"" unit "\", \"event\" : \"" event    \
    "\", \"event-runtime\" : 5000, \"pcnt-running\" : 100.00" tail "}\n"

struct example {
    const char *input;
    /* All the rates, and after "|" a part of the notice if there is one; or "!" and part of the
     * error. */
    const char *expected;
};

static char *outcome(const char *text)
{
    struct rates rates;
    if (!rates_parse(text, &rates))
        return g_strconcat("!", fail_message(), NULL);
    char *shown = NULL;
    for (int rate = 0; rate < RATES; rate++)
        if (!isnan(rates.per_s[rate]))
            text_add(&shown, " ", "%s=%.10g", rate_names[rate], rates.per_s[rate]);
    return shown;
}

static void check(const char *text, const struct example *example)
{
    g_autoptr(FILE) errors = file_shared();
    const int saved = dup(STDERR_FILENO);
    dup2(fileno(errors), STDERR_FILENO);
    g_autofree char *found = outcome(text);
    dup2(saved, STDERR_FILENO);
    close(saved);
    g_autofree char *notices = file_read(file_path_of(errors), BUFSIZ, NULL);
    g_autofree char *owned = g_strdup(example->expected);
    char *notice = owned, *expected = strsep(&notice, "|");
    const bool right = *expected == '!' ? *found == '!' && strstr(found, expected + 1)
                                        : g_str_equal(found, expected);
    if (!right || (notice ? !strstr(notices, notice) : *notices != '\0'))
        fail_msg("%s\ngave %s\nnot %s\n%s", example->input, found, example->expected, notices);
}

static void check_files(const struct example *examples, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        g_autoptr(FILE) file = file_shared();
        fputs(examples[i].input, file);
        fflush(file);
        check(file_path_of(file), &examples[i]);
    }
}

static void numbers_and_pairs(void **state)
{
    (void)state;
    static const struct example examples[] = {
        {"1", "syscalls=1"},
        {"2e5", "syscalls=200000"},
        {"1e9", "syscalls=1000000000"},
        {"0.5", "!from 1 to 1000000000"},
        {"1.1e9", "!from 1 to 1000000000"},
        {"200,000", "!not '200,000'"},
        {"nan", "!not 'nan'"},
        {"", "!not ''"},
        {"no/such=file", "!an existing file"},
        {"/", "!cannot read /"},
        {"vmexits=1.5M, Faults = 0,syscalls=200k,", "syscalls=200000 faults=0 vmexits=1500000"},
        {"switches=0.5", "switches=0.5"},
        {"faults=1,faults=1", "!faults is given twice"},
        {"calls=1", "!'calls'; the names are syscalls, switches, faults, vmexits"},
        {"syscalls=200,000", "!'000' is not NAME=N"},
        {"syscalls=200 000", "!not '200 000'"},
        {"syscalls=-1", "!not '-1'"},
        {"syscalls=nan", "!not 'nan'"},
        {"syscalls=", "!not ''"},
        {"syscalls=5m", "!not '5m'"},
        {"syscalls=2G", "!from 0 to 1000000000"},
        {"syscalls=0,faults=0", "!above 0"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++)
        check(examples[i].input, &examples[i]);
}

static void every_locale_gives_the_same_count(void **state)
{
    (void)state;
    static const char *const counts[] = {
        "1234568",
        "1,234,568",
        "1.234.568",
        "1 234 568",
        "1'234'568",
        "12,34,568",
        "123,4568",
        "1\u202f234\u202f568",
        "1\u00a0234\u00a0568",
        "1\u2019234\u2019568",
        "1\240234\240568",
    };
    static const char *const parts[] = {"", "CPU0", "S0-D0-C1 2", "N0 128", "pool 1-2 x-812"};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        for (size_t j = 0; j < G_N_ELEMENTS(parts); j++) {
            const char *text = text_of("%s %s cs # 9,1 K/sec\n 2,000000000 seconds time elapsed\n",
                                       parts[j], counts[i]);
            check_files(&(struct example){text, "switches=617284"}, 1);
        }
}

static void each_crossing_is_counted_once(void **state)
{
    (void)state;
    static const struct example examples[] = {
        {RUN("   109      raw_syscalls:sys_enter      \n 108 raw_syscalls:sys_exit\n"
             " 40 context-switches # 80.000 /sec\n 40 cs\n 42 sched:sched_switch\n"
             " 6 minor-faults\n 2 major-faults\n 10 page-faults\n 0 kvm:kvm_exit\n"),
         "syscalls=54.5 switches=20 faults=5 vmexits=0"},
        {RUN("8 raw_syscalls:sys_exit\n4 sched:sched_switch\n6 minor-faults\n4 major-faults\n"),
         "syscalls=4 switches=2 faults=5"},
        {RUN("0 cs:u\n8 cs:k\n6 faults:u\n10 faults:uk\n"), "switches=4 faults=5"},
        {RUN("0 context-switches:u\n8 faults\n"), "faults=4|switches:u counts in user mode"},
        {RUN("0 raw_syscalls:sys_enteru\n8 faults\n"), "faults=4|no rate of syscalls"},
        {RUN("8 faults:u\n"), "faults=4|in kernel mode are left out"},
        {RUN("8 faults:k\n2 cs\n"), "switches=1|faults:k may count only some"},
        {RUN("8 cs/period=9/u\n2 faults\n"), "faults=1|may count only some"},
        {RUN("8 minor-faults\n2 cs\n"), "switches=1|use page-faults"},
        {RUN("<not supported> kvm:kvm_exit\n2 cs\n"), "switches=1|not supported"},
        {RUN("8 syscalls:sys_enter_read\n2 cs\n"), "switches=1|counts one system call"},
        {RUN("8 syscalls:sys_enter_read\n4 syscalls:sys_enter_write\n"), "!counts one system call"},
        {RUN("0 context-switches:u\n"), "!run perf as root"},
        {RUN("<not counted> cs\n"), "!cs was not counted"},
        {RUN("0 cs\n"), "!counts no system call"},
        {RUN("8 cycles\n"), "!perf stat -e raw_syscalls:sys_enter,context-switches,page-faults -p"},
        {"", "!use: perf stat"},
        {RUN("4,000,000,000 cs\n"), "!above the limit"},
    };
    check_files(examples, G_N_ELEMENTS(examples));
}

static void text_is_found_among_other_text(void **state)
{
    (void)state;
    static const struct example examples[] = {
        {STARTED "3 faults\n3 faults\ninjected 3 faults\ncs: 8 21 21\n" RUN("8 cs\n"),
         "switches=4"},
        {"We saw\n300 faults in all:\n> $ perf stat -e cs,faults -p 1\r\n> >  1,000  cs\r\n"
         ">\u00a0 2.000000000 seconds time elapsed\r\n",
         "switches=500"},
        {HEADING "8 cs # 1.0 K/sec ( +- 1.30% ) (50.00%)\n 2.000 +- 0.004 seconds time elapsed\n",
         "switches=4"},
        {RUN("CPU0 6 cs\nCPU1 2 cs\n"), "switches=4"},
        {RUN("a-1 8 cs\na-2 <not counted> cs\n"), "switches=4"},
        {RUN("a-1 8 cs\na-2 <not counted> cs   (0.00%)\n"), "!not counted"},
        {RUN("8 cs       web.slice # 1 /sec\n"), "switches=4"},
        {RUN("8 cs       web\n8 cs       web/a\n"), "!:5: cs is counted a second time"},
        {RUN("CPU0 8 cs\n8 cs\n"), "!a second time"},
        {RUN("8 cs\nCPU0 8 cs\n"), "!a second time"},
        {RUN("1,23 cs\n"), "!:4: what stands before cs"},
        {RUN("1,234.567 cs\n"), "!what stands before cs"},
        {RUN("-8 cs\n"), "!what stands before cs"},
        {RUN("8 cs\n") RUN("8 faults\n"), "!:10: a second run"},
        {HEADING "8 cs\n" RUN("8 faults\n"), "!a second run"},
        {"8 cs\n" ELAPSED "8 faults\n", "!a second run"},
        {"8,,cs,5,100.00,,\n" RUN("8 faults\n"), "!a second run"},
        {HEADING "8 cs\n", "!keep perf's line"},
    };
    check_files(examples, G_N_ELEMENTS(examples));
}

static void csv_and_json_need_a_time_that_can_be_trusted(void **state)
{
    (void)state;
    static const struct example examples[] = {
        {"8,,cs,5,100.00,1.6,K/sec\n" CSV_CLOCK CSV_DURATION, "switches=4"},
        {"S0;2;6;;cs;5;100,00;;\nS0;1;2000000000;ns;duration_time;5;100,00;;\n"
         "S1;2;2;;cs;5;100,00;;\nS1;0;<not counted>;ns;duration_time;0;100,00;;\n",
         "switches=4"},
        {"a-1,8,,cs,5,100.00,,\na-2,<not counted>,,cs,0,100.00,,\n"
         "a-1," CSV_DURATION "a-2," CSV_DURATION,
         "switches=4"},
        {"a-1,8,,cs,5,100.00,,\na-2,<not counted>,,cs,0,0.00,,\na-1," CSV_DURATION, "!not counted"},
        {JSON("", "8.000000", "", "cs", "")
             JSON("", "500.000000", "msec", "task-clock",
                  ", \"metric-value\" : 0.250000, \"metric-unit\" : \"CPUs utilized\"")
                 JSON("", "2000000000.000000", "ns", "duration_time", ""),
         "switches=4"},
        {JSON("\"cpu\" : \"0\", ", "6,000000", "", "cs", "")
             JSON("\"cpu\" : \"1\", ", "2,000000", "", "cs", "")
                 JSON("\"cpu\" : \"0\", ", "2000000000,000000", "ns", "duration_time", ""),
         "switches=4"},
        {"8,,cs,5,100.00,,\n", "!add -e duration_time"},
        {"8,,cs,5,100.00,,\n" CSV_DURATION, "!no task-clock confirms it"},
        {"8,,cs,5,100.00,,\n" CSV_CLOCK "4000000000,ns,duration_time,5,100.00,,\n", "!disagrees"},
        {RUN("8 cs\n8,000,000,000 ns duration_time\n"), "switches=4"},
        {"1,234,,cs,5,100.00,,\n" CSV_CLOCK CSV_DURATION, "!what stands before cs"},
        {STARTED "8,,cs,5,100.00,,\n" STARTED CSV_CLOCK CSV_DURATION, "!a second run"},
        {CSV_DURATION "2000000001,ns,duration_time,5,100.00,,\n", "!a second run"},
    };
    check_files(examples, G_N_ELEMENTS(examples));
}

static void intervals_are_timed_by_their_stamps(void **state)
{
    (void)state;
#define TWO " 1.000000000 6 cs\n 2.000000000 2 cs\n"
    static const struct example examples[] = {
        {TWO " 2.500000000 <not counted> cs\n", "switches=3.2"},
        {TWO RUN("8 cs\n"), "switches=4"},
        {COLUMNS " 2.000000000 S0 2 1 000 cs\n 2.000000000 S1 2 200 cs\n", "switches=600"},
        {"1.000000000,6,,cs,5\n2.000000000,2,,cs,5\nsummary,8,,cs,5\n", "switches=4"},
        {STARTED JSON("\"interval\" : 2.000000000, ", "8.000000", "", "cs", ""), "switches=4"},
        {"50.000000000 6 cs\n51.000000000 2 cs\n", "!some may be missing"},
        {COLUMNS "26.000000000 6 cs\n27.000000000 2 cs\n28.000000000 2 cs\n", "!may be missing"},
        {TWO "[...]\n 4.000000000 2 cs\n", "!some may be missing"},
        {"1.000000000 6 cs\n1.000000000 6 faults\n2.000000000 2 cs\n", "!faults is in only 1 of 2"},
        {TWO TWO, "!:3: a second run"},
        {COLUMNS "1.000100000 6 cs\n" COLUMNS "1.000200000 6 cs\n", "!a second run"},
        {RUN("8 cs\n") TWO, "!a second run"},
    };
    check_files(examples, G_N_ELEMENTS(examples));
}

static void pipes_and_standard_input_are_read(void **state)
{
    (void)state;
    static const struct example example = {RUN("8 cs\n"), "switches=4"};
    for (int named = 0; named < 2; named++) {
        int ends[2];
        assert_int_equal(pipe(ends), 0);
        assert_true(write(ends[1], example.input, strlen(example.input)) > 0);
        close(ends[1]);
        dup2(ends[0], STDIN_FILENO);
        check(named ? text_of("/dev/fd/%d", ends[0]) : "-", &example);
        close(ends[0]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_and_pairs),
        cmocka_unit_test(every_locale_gives_the_same_count),
        cmocka_unit_test(each_crossing_is_counted_once),
        cmocka_unit_test(text_is_found_among_other_text),
        cmocka_unit_test(csv_and_json_need_a_time_that_can_be_trusted),
        cmocka_unit_test(intervals_are_timed_by_their_stamps),
        cmocka_unit_test(pipes_and_standard_input_are_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
