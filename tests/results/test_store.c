/* A stored result reads back the same in every form that people keep it, or is refused by name. */

#include "tests/results/storing.h"

#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "results/columns.h"
#include "results/csv/read.h"
#include "results/csv/write.h"
#include "results/meta.h"
#include "results/stats/dataset.h"
#include "results/store/read.h"
#include "results/store/write.h"
#include "results/summary.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/lines.h"
#include "util/memory.h"
#include "util/random.h"
#include "util/text.h"

#define HEADER "case,path,condition,worker,cpu,threads,status,quality,ns,ns_lo,ns_hi,entry\n"
#define ROW "time,libc,plain,native,auto,1,ok,quiet,"
#define SECOND "time,vdso,plain,native,auto,1,ok,quiet,"
#define SAMPLES                                                                                    \
    "row,process,cpu,calls,elapsed_ns,start_us,cycle_ns_before,cycle_ns_after,width_ns_before,"    \
    "width_ns_after,window_ns_before,window_ns_after,branch_ns_before,branch_ns_after,preempted\n"
#define META "key,value\nformat,1\n"

static const char *const FILES[] = {"meta.csv", "summary.csv", "counters.csv",
                                    "rows.csv", "samples.csv", "latencies.csv"};

static void put_bytes(const char *path, const char *bytes, size_t size)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

static void put(const char *path, const char *text)
{
    put_bytes(path, text, strlen(text));
}

static void assert_refused(enum result_parts parts, const char *message)
{
    struct result result;
    fail_set(false, "it was loaded");
    const bool loaded = store_load(".", parts, &result);
    assert_failure_has(message);
    assert_false(loaded);
    assert_null(result.rows);
}

static void assert_close(double read, double written)
{
    assert_int_equal(!isnan(read), !isnan(written));
    assert_false(fabs(read - written) > 5.1e-7 * fabs(written) + 1e-12);
}

static void assert_same_summary(const struct result *read, const struct result *written)
{
    assert_string_equal(meta_get(read, "label"), meta_get(written, "label"));
    assert_string_equal(meta_get(read, "worker.MyBuild.libc"), "musl");
    assert_int_equal(read->row_count, written->row_count);
    assert_int_equal(read->counter_count, written->counter_count);
    for (size_t i = 0; i < read->row_count; i++) {
        const struct row *a = &read->rows[i], *b = &written->rows[i];
        assert_true(key_equal(&a->key, &b->key));
        assert_memory_equal(&a->traits, &b->traits, sizeof a->traits);
        assert_int_equal(a->reason_code, b->reason_code);
        assert_string_equal(a->reason, b->reason);
        assert_true(a->status == b->status && a->entry == b->entry && a->quality == b->quality);
        for (size_t j = 0; j < sizeof a->figures / sizeof(double); j++)
            assert_close(((const double *)&a->figures)[j], ((const double *)&b->figures)[j]);
        assert_int_equal(read->counters[i].row, i);
        assert_int_equal(read->counters[i].scope, written->counters[i].scope);
        assert_true(read->counters[i].per_call == 12.25);
    }
}

static void assert_same_raw(const struct result *read, const struct result *written)
{
    assert_int_equal(read->sample_count, written->sample_count);
    assert_int_equal(read->latency_count, written->latency_count);
    for (size_t i = 0; i < read->sample_count; i++) {
        const struct series *a = &read->dataset->series[i], *b = &written->dataset->series[i];
        assert_true(a->batches.least == b->batches.least && a->time.calls == b->time.calls);
        assert_int_equal(a->visit_count, b->visit_count);
        for (size_t j = 0; j < a->visit_count; j++) {
            assert_true(a->visits[j].start_us == b->visits[j].start_us);
            assert_memory_equal(a->visits[j].level, b->visits[j].level, sizeof a->visits->level);
        }
        assert_true(read->latencies[i].ns == written->latencies[i].ns);
        assert_int_equal(read->latencies[i].count, written->latencies[i].count);
        assert_string_equal(read->rows[i].reason, written->rows[i].reason);
    }
}

/* Whether the folder loads; if it does, it must hold exactly `written`. */
static bool loads_as(const struct result *written)
{
    struct result summary, raw;
    if (!store_load(".", LOAD_COUNTERS, &summary))
        return false;
    assert_same_summary(&summary, written);
    result_free(&summary);
    if (!store_load(".", LOAD_RAW, &raw))
        return false;
    assert_same_raw(&raw, written);
    result_free(&raw);
    return true;
}

static void random_results_read_back(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 60; seed++) {
        struct result written = random_result(seed, 200);
        assert_true(store_write(&written, "."));
        if (!loads_as(&written))
            assert_string_equal(fail_message(), "");
        result_free(&written);
    }
}

static void every_figure_has_a_column(void **state)
{
    (void)state;
    size_t stored = 0;
    for (size_t i = 0; i < summary_columns.count; i++)
        stored += summary_columns.items[i].offset >= offsetof(struct row, figures);
    assert_int_equal(stored, sizeof(struct figures) / sizeof(double));
}

static void a_file_cut_at_any_byte_is_refused(void **state)
{
    (void)state;
    struct result written = random_result(7, 3);
    assert_true(store_write(&written, "."));
    for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++) {
        size_t size;
        char *whole = file_read(FILES[i], LINE_LIMIT, &size);
        for (size_t kept = 0; kept <= size; kept++) {
            put_bytes(FILES[i], whole, kept);
            /* A sample ends with `counted`, one digit that no reader needs. */
            const bool lost_data = kept < size - 1 - g_str_equal(FILES[i], "samples.csv");
            assert_int_equal(loads_as(&written), !lost_data);
            if (lost_data)
                assert_failure_has(FILES[i]);
        }
        free(whole);
    }
    result_free(&written);
}

static void figures_keep_seven_digits(void **state)
{
    (void)state;
    static const struct {
        double figure;
        const char *cell;
    } cases[] = {{26.1234567, "26.12346"},
                 {0.000123456789, "0.0001234568"},
                 {100, "100"},
                 {123456789.4, "123456789"},
                 {-0.5, "-0.5"},
                 {-1e-20, "0"},
                 {9.99999996, "10"},
                 {NAN, ""},
                 {INFINITY, ""}};
    char buffer[CELL_SIZE];
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_string_equal(csv_figure_cell(cases[i].figure, buffer), cases[i].cell);
}

static void text_never_becomes_a_formula_or_a_control(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"plain text", "plain text"},
        {"=1+1", "'=1+1"},
        {"+1", "'+1"},
        {"-O2", "'-O2"},
        {"@SUM(A1)", "'@SUM(A1)"},
        {"'=x", "''=x"},
        {"'tis", "'tis"},
        {"\t=x", "\"'\t=x\""},
        {"a;=x", "\"a;=x\""},
        {"a\"b", "\"a\"\"b\""},
        {"\033[31m\r", "\\x1b[31m\\r"},
        {"\xff", "\\xff"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        char cell[64] = "";
        struct csv_writer writer = {.file = fmemopen(cell, sizeof cell, "w")};
        csv_put_text(&writer, cases[i][0]);
        assert_int_equal(fclose(writer.file), 0);
        assert_string_equal(cell, cases[i][1]);
    }
}

static void assert_reads_time(void)
{
    struct result result;
    if (!store_load(".", LOAD_COUNTERS, &result))
        assert_string_equal(fail_message(), "");
    const struct key key = key_usual("time", "libc");
    assert_int_equal(result.row_count, 1);
    assert_true(key_equal(&result.rows[0].key, &key));
    assert_true(result.rows[0].figures.ns.value == 26.5);
    assert_false(!isnan(result.rows[0].figures.cycles.value));
    assert_int_equal(result.rows[0].entry, ENTRY_USER);
    result_free(&result);
}

static void spreadsheet_forms_read_the_same(void **state)
{
    (void)state;
    static const char *const forms[] = {
        HEADER ROW "26.5,,,user\n",
        HEADER ROW "2.65E+01,,,user",
        "\xef\xbb\xbf" HEADER ROW "26.5,,,user\r\n",
        HEADER ROW "\"26,5\",,,user\r",
        "My \"best\" case, path and all\n,,,\n\n" HEADER ",,,,,,,,,,,\n\n" ROW "26.5,,,user,,\n\n",
        "sep=;\r\nCase;Path;Condition;Worker;CPU;Threads;Status;Quality;NS;NS Lo;Entry\r\n"
        "Time;LIBC;plain;native;auto;1,00;OK;Quiet;26,5;26;User\r\n",
        "entry\tmine\tns\tquality\tstatus\tthreads\tcpu\tworker\tcondition\tpath\tcase\t\n"
        "user\t\"two\nlines\"\t26,5\tquiet\tok\t1\tauto\tnative\tplain\tlibc\ttime\t\n",
        HEADER "\"time\", libc ,\" plain \",native,auto,\"1\",ok,quiet, 26.5 ,\"\",,user\n",
    };
    put("meta.csv", META);
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        put("summary.csv", forms[i]);
        assert_reads_time();
    }
}

static void utf16_reads_the_same(void **state)
{
    (void)state;
    static const char *const encodings[] = {"UTF-16LE", "UTF-16BE"};
    put("summary.csv", HEADER ROW "26.5,,,user\n");
    for (size_t i = 0; i < G_N_ELEMENTS(encodings); i++) {
        char meta[] = "\xef\xbb\xbfKey\tValue\r\nLabel\té日😀\r\ntimer.cost_ns\t7,5\r\n"
                      "Emulated\tYES\r\nformat\t1\r\n";
        char wide[2 * sizeof meta], *from = meta, *to = wide;
        iconv_t converter = iconv_open(encodings[i], "UTF-8");
        assert_int_equal(
            iconv(converter, &from, &(size_t){strlen(meta)}, &to, &(size_t){sizeof wide}), 0);
        iconv_close(converter);
        put_bytes("meta.csv", wide, to - wide);
        struct result result;
        assert_true(store_load(".", LOAD_SUMMARY, &result));
        assert_string_equal(meta_get(&result, "label"), "é日😀");
        assert_string_equal(meta_get(&result, "emulated"), "yes");
        assert_true(meta_number(&result, "timer.cost_ns") == 7.5);
        result_free(&result);
    }
}

static void unsound_files_are_refused_by_line_and_cause(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {META, "", "summary.csv:1: no header"},
        {META, HEADER, "summary.csv:1: the result has no rows"},
        {META, "title\ncase,path,ns\n", "summary.csv:2: the header has no column \"condition\""},
        {META, "NS," HEADER, "summary.csv:1: the header has the column \"ns\" twice"},
        {META, HEADER ROW "nan,,,user\n", "summary.csv:2: ns is \"nan\""},
        {META, HEADER ROW "1e999,,,user\n", "summary.csv:2: ns is \"1e999\""},
        {META, HEADER ROW "0x10,,,user\n", "summary.csv:2: ns is \"0x10\""},
        {META, HEADER ROW "-3,,,user\n", "summary.csv:2: ns is -3, and cannot be negative"},
        {META, HEADER ROW ",,,user\n", "summary.csv:2: the row is ok, but ns is empty"},
        {META, HEADER ROW "3,4,2,user\n", "summary.csv:2: ns_lo is above ns_hi"},
        {META, HEADER ROW "5,2,4,user\n", "ns is 5, outside its own interval: the upper end is 4"},
        {META, HEADER ROW "1,2,,user\n", "ns is 1, outside its own interval: the lower end is 2"},
        {META, "cycles_mean,cycles_mean_hi," HEADER "9,8," ROW "3,,,user\n",
         "cycles_mean is 9, out"},
        {META, "added_pct,added_pct_lo," HEADER "-9,-8," ROW "3,,,user\n", "added_pct is -9, out"},
        {META, "gap_share," HEADER "1.5," ROW "3,,,user\n", "gap_share is 1.5: expected a share"},
        {META, HEADER "time,libc,plain,native,auto,1,ok,,3,,,user\n", "but quality is empty"},
        {META "method,imported\n", HEADER ROW "3,,,user\n",
         "summary.csv:2: quality is quiet, but meta.csv says that method is imported"},
        {META "method.revision,2\n", "revision," HEADER "1," ROW "3,,,user\n",
         "summary.csv:2: revision is 1, but meta.csv says that method.revision is 2"},
        {META "guest,tcg\nemulated,no\n", "", "meta.csv:4: guest is tcg"},
        {META, HEADER ROW "3,,,maybe\n",
         "entry is \"maybe\": expected one of unknown, user, kernel"},
        {META, HEADER ROW "3,5,,,user\n", "summary.csv:2: more fields than the header's 12"},
        {META, HEADER ROW "3\n", "summary.csv:2: only 9 of the header's 12 fields"},
        {META, HEADER ROW "3\"4,,,user\n", "summary.csv:2: a stray \""},
        {META, HEADER ROW "\"3,,,user\n\n", "summary.csv:2: a quoted field is never closed"},
        {META, HEADER ROW "\"1,234\",,,user\n",
         "summary.csv:2: ',' may mark decimals or thousands"},
        {META, HEADER ROW "2.5,,,user\n" SECOND "\"1,234\",,,user\n",
         "summary.csv:3: ns is \"1,234\", but line 2"},
        {META, HEADER ROW "3,,,user\n\n" ROW "4,,,user\n",
         "summary.csv:4: a duplicate of the row on line 2"},
        {META, HEADER "time,libc,plain,native,auto,1.5,ok,quiet,3,,,user\n", "threads is \"1.5\""},
        {META "rows,2\n", HEADER ROW "3,,,user\n",
         "summary.csv:2: 1 data lines, but meta.csv says rows is 2"},
        {"key,value\nformat,2\n", "", "meta.csv:2: the result has format 2"},
        {"key,value\nlabel,x\n", "", "meta.csv:2: the file ends without the key \"format\""},
        {META "label,a\nLABEL,b\n", "", "meta.csv:4: a duplicate of the key on line 3"},
        {META "label,Z\xfcrich\n", "", "meta.csv:3: value is not UTF-8"},
        {META "label,cu", "", "meta.csv:3: the last line has no line end"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        put("meta.csv", cases[i][0]);
        put("summary.csv", cases[i][1]);
        assert_refused(LOAD_SUMMARY, cases[i][2]);
    }
}

static void raw_files_must_agree(void **state)
{
    (void)state;
    struct result written = random_result(3, 2);
    assert_true(store_write(&written, "."));
    put("samples.csv", SAMPLES "1,0,0,1,1,0,,,,,,,,,0\n2,0,0,1,1,0,,,,,,,,,0\n");
    assert_refused(LOAD_RAW, "samples.csv:3: rows.csv has no row 2");
    put("samples.csv", SAMPLES "0,7,0,1,1,0,,,,,,,,,0\n1,6,0,1,1,0,,,,,,,,,0\n");
    assert_refused(LOAD_RAW, "samples.csv:3: process 6 comes after 7: sort the file");
    assert_int_equal(unlink("samples.csv"), 0);
    assert_refused(LOAD_RAW, "has no samples.csv, so its summary cannot be rebuilt");
    assert_true(store_write(&written, "."));
    assert_int_equal(unlink("latencies.csv"), 0);
    assert_refused(LOAD_RAW, "cannot read ./latencies.csv");
    meta_set(&written, "method", "imported");
    assert_true(store_write(&written, "."));
    assert_refused(LOAD_RAW, "has no raw files");
    result_free(&written);
}

static void put_repeated(const char *start, const char *piece, size_t count)
{
    FILE *file = fopen("meta.csv", "w");
    fputs(start, file);
    while (count--)
        fputs(piece, file);
    fputs("\n", file);
    assert_int_equal(fclose(file), 0);
}

static void limits_hold(void **state)
{
    (void)state;
    put("summary.csv", HEADER ROW "26.5,,,user\n");
    put_repeated(META "label,", "x", FIELD_LIMIT);
    assert_reads_time();
    put_repeated(META "label,", "x", FIELD_LIMIT + 1);
    assert_refused(LOAD_SUMMARY, "meta.csv:3: a field is longer than the limit of 256 KiB");
    put_repeated(META "label,", "x", LINE_LIMIT);
    assert_refused(LOAD_SUMMARY, "meta.csv:3: the line is longer than the limit of 1 MiB");
    put_repeated(META "label,\"", "x\n", LINE_LIMIT);
    assert_refused(LOAD_SUMMARY, "meta.csv:3: a quoted field is longer than the limit");
    assert_int_equal(truncate("meta.csv", (64 << 20) + 1), 0);
    assert_refused(LOAD_SUMMARY, "meta.csv is larger than the limit of 64 MiB");
    assert_true(unlink("meta.csv") == 0 && mkfifo("meta.csv", 0600) == 0);
    assert_refused(LOAD_SUMMARY, "meta.csv is not a regular file");
}

static void a_summary_is_replaced_whole(void **state)
{
    (void)state;
    struct result written = random_result(5, 4);
    assert_true(store_write(&written, "."));
    written.rows[0].figures.ns = estimate_within(2, 1, 3);
    assert_int_equal(chmod("summary.csv", 0640), 0);
    assert_true(store_replace_summary(&written, "."));
    assert_true(loads_as(&written));
    struct stat status;
    assert_true(stat("summary.csv", &status) == 0 && (status.st_mode & 0777) == 0640);
    assert_false(store_replace_summary(&written, "absent"));
    result_free(&written);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(random_results_read_back),
        cmocka_unit_test(every_figure_has_a_column),
        IN_SCRATCH(a_file_cut_at_any_byte_is_refused),
        cmocka_unit_test(figures_keep_seven_digits),
        cmocka_unit_test(text_never_becomes_a_formula_or_a_control),
        IN_SCRATCH(spreadsheet_forms_read_the_same),
        IN_SCRATCH(utf16_reads_the_same),
        IN_SCRATCH(unsound_files_are_refused_by_line_and_cause),
        IN_SCRATCH(raw_files_must_agree),
        IN_SCRATCH(limits_hold),
        IN_SCRATCH(a_summary_is_replaced_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
