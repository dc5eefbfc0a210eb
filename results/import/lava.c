/*
 * LAVA's test cases, as send-to-lava.sh takes them and as a job's log has them:
 *   getcpu-vdso pass 24 nsec/call                    from LKFT's vdsotest.sh
 *   getppid.condition-ssbd.syscall pass 181.2 ns     from report --format lava
 *   <LAVA_SIGNAL_TESTCASE TEST_CASE_ID=getcpu-vdso RESULT=pass UNITS=nsec/call MEASUREMENT=24>
 */
#include <math.h>

#include "results/columns.h"
#include "results/import/importer.h"
#include "util/fail.h"
#include "util/strings.h"
#include "util/text.h"

enum { TEST_CASE_LENGTH = 1000 };

/* A field that is absent is empty. */
struct test_case {
    const char *id, *result, *measurement, *units;
};

static const char *const results[] = {"pass", "skip", "fail", NULL};
static const char *const paths[] = {"libc", "vdso", "syscall", "inline", NULL};

static const char *value_of(const struct strings *words, const char *key)
{
    for (size_t i = 0; i < words->count; i++)
        if (text_starts_with(words->items[i], key))
            return words->items[i] + strlen(key);
    return "";
}

/* "second pass" is a heading, so a name alone with its result must be more than a plain word. */
static bool parse_test_case(const char *text, struct strings *words, struct test_case *test)
{
    const char *signal = strstr(text, "TEST_CASE_ID=");
    strings_split(words, signal ?: text, signal ? " \t>\"" : " \t");
    if (signal)
        *test = (struct test_case){value_of(words, "TEST_CASE_ID="), value_of(words, "RESULT="),
                                   value_of(words, "MEASUREMENT="), value_of(words, "UNITS=")};
    else if (words->count == 4)
        *test =
            (struct test_case){words->items[0], words->items[1], words->items[2], words->items[3]};
    else if (words->count == 2)
        *test = (struct test_case){words->items[0], words->items[1], "", ""};
    else
        return false;
    return text_index(results, test->result) >= 0 && (signal || strpbrk(test->id, "-."));
}

/* Undoes the _3D with which report writes a byte that LAVA rejects. */
static const char *unescaped(const char *text)
{
    g_autoptr(GString) plain = g_string_new("");
    while (*text) {
        const bool escaped = *text == '_' && strspn(text + 1, "0123456789ABCDEF") >= 2;
        const int byte =
            escaped ? g_ascii_xdigit_value(text[1]) * 16 + g_ascii_xdigit_value(text[2]) : 0;
        g_string_append_c(plain, (char)(byte ?: *text));
        text += byte ? strlen("_XX") : 1;
    }
    return text_intern(plain->str);
}

/* "condition-ssbd", "threads-2" or "run-3". */
static bool take_qualifier(const char *part, struct scanned_row *scanned)
{
    const char *dash = strchr(part, '-');
    if (!dash || !dash[1])
        return false;
    g_autofree char *kind = g_strndup(part, dash - part);
    const char *value = unescaped(dash + 1);
    uint64_t number;
    const bool is_count = text_to_uint64(value, &number) && number && number <= UINT32_MAX;
    for (enum axis axis = AXIS_CONDITION; axis < AXIS_COUNT; axis++) {
        if (g_str_equal(kind, key_columns.items[axis].name)) {
            scanned->axes[axis] = value;
            return axis != AXIS_THREADS || is_count;
        }
    }
    scanned->source = text_of("run %s", value);
    return g_str_equal(kind, "run") && is_count;
}

static bool take_path(const char *text, struct scanned_row *scanned)
{
    const int index = text_index(paths, text);
    scanned->path = index < 0 ? NULL : paths[index];
    return scanned->path;
}

static bool take_own_name(const char *id, struct scanned_row *scanned)
{
    g_auto(auto_strings) parts = {0};
    strings_split(&parts, id, ".");
    if (parts.count < 2 || !take_path(parts.items[parts.count - 1], scanned))
        return false;
    scanned->tool = "vdsobench in LAVA";
    scanned->source = "run 1";
    for (size_t i = 1; i + 1 < parts.count; i++)
        if (!take_qualifier(parts.items[i], scanned))
            return false;
    return g_strlcpy(scanned->name, unescaped(parts.items[0]), SCAN_NAME_SIZE) < SCAN_NAME_SIZE;
}

/* The names of its abi tests end with a path too, but have no measurement. */
static bool take_vdsotest_name(const struct test_case *test, struct scanned_row *scanned)
{
    const char *dash = strrchr(test->id, '-');
    if (!dash || !take_path(dash + 1, scanned))
        return false;
    g_autofree char *name = g_strndup(test->id, dash - test->id);
    const char *at = name;
    scanned->tool = "vdsotest in LAVA";
    return scan_name(&at, scanned->name) && !*at &&
           (g_str_equal(test->units, "nsec/call") ||
            (importer_is_vdso_case(scanned->name) &&
             (*test->measurement || !g_str_equal(test->result, "pass"))));
}

static enum line_kind take_figure(const struct test_case *test, struct scanned_row *scanned)
{
    scanned->column_count = 1;
    scanned->figures[0] = NAN;
    scanned->failed = g_str_equal(test->result, "fail");
    if (!g_str_equal(test->result, "pass"))
        return LINE_FIGURES;
    if ((g_str_equal(test->units, "ns") || g_str_equal(test->units, "nsec/call")) &&
        text_to_double(test->measurement, &scanned->figures[0]))
        return LINE_FIGURES;
    fail_set(false, "it holds no time in ns, as \"getcpu.vdso pass 2.4 ns\" does");
    return LINE_SKIPPED;
}

static enum line_kind read_line(const char *text, struct scanned_row *scanned,
                                struct importer_state *state)
{
    g_auto(auto_strings) words = {0};
    struct test_case test;
    if (strnlen(text, TEST_CASE_LENGTH) == TEST_CASE_LENGTH ||
        !parse_test_case(text, &words, &test))
        return strstr(text, "<LAVA_SIGNAL_") && !strstr(text, "TEST_CASE_ID=") ? LINE_IGNORED
                                                                               : LINE_FOREIGN;
    /* The dispatcher logs each signal a second time. */
    const char *previous = state->memory;
    state->memory = text_of("%s %s", test.id, test.measurement);
    if (strstr(text, "Received signal") && state->memory == previous)
        return LINE_IGNORED;
    if (take_own_name(test.id, scanned))
        return take_figure(&test, scanned);
    *scanned = (struct scanned_row){0};
    if (take_vdsotest_name(&test, scanned))
        return take_figure(&test, scanned);
    if (!*test.measurement)
        return LINE_IGNORED;
    fail_set(false, "its name has no case and path, as getcpu-vdso has");
    return LINE_SKIPPED;
}

const struct importer lava_importer = {"LAVA",
                                       "send-to-lava.sh",
                                       "getcpu-vdso pass 24 nsec/call",
                                       {"MEASUREMENT=", "--measurement"},
                                       read_line};
