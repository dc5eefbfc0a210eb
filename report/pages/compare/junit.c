#include "report/pages/compare/junit.h"

#include "report/document.h"
#include "report/names.h"
#include "report/pages/compare/findings.h"
#include "report/pages/compare/objections.h"
#include "report/pages/compare/readings.h"
#include "report/pages/compare/tables.h"
#include "report/pages/fleet/groups.h"
#include "report/render/xml.h"
#include "util/memory.h"
#include "util/text.h"

enum test_result { TEST_PASSED, TEST_FAILED, TEST_UNDECIDED, TEST_SKIPPED, TEST_RESULTS };
/* An undecided case is an `error`, which CI servers never count as a pass. */
static const char *const elements[TEST_RESULTS] = {"system-out", "failure", "error", "skipped"};

struct test_suite {
    FILE *cases;
    size_t counts[TEST_RESULTS];
};

struct test_case {
    const char *group, *name;
    enum verdict verdict;
    enum exit_status status;
    const char *message;
    const struct document *details; /* or NULL */
};

static void put_attribute(FILE *out, const char *name, const char *value)
{
    fprintf(out, " %s=\"", name);
    xml_put(out, value);
    fputc('"', out);
}

static enum test_result result_of(const struct test_case *test)
{
    if (test->status != EXIT_FINE)
        return test->status == EXIT_FINDING ? TEST_FAILED : TEST_UNDECIDED;
    return test->verdict == VERDICT_SKIPPED || test->verdict == VERDICT_MISSING ? TEST_SKIPPED
                                                                                : TEST_PASSED;
}

static void add_case(struct test_suite *suite, const struct test_case *test)
{
    FILE *out = suite->cases;
    const enum test_result result = result_of(test);
    const char *message =
        text_of("%s%s", verdict_name(test->verdict), names_around(": ", test->message, ""));
    suite->counts[result]++;
    fputs("    <testcase", out);
    put_attribute(out, "classname", test->group);
    put_attribute(out, "name", test->name);
    fprintf(out, "><%s", elements[result]);
    if (test->status != EXIT_FINE)
        put_attribute(out, "type", verdict_name(test->verdict));
    if (result != TEST_PASSED)
        put_attribute(out, "message", message);
    fputc('>', out);
    xml_put(out, message);
    for (size_t i = 0; test->details && i < test->details->block_count; i++) {
        fputc('\n', out);
        xml_put(out, test->details->blocks[i].text);
    }
    fprintf(out, "</%s></testcase>\n", elements[result]);
}

static void add_rows(struct test_suite *suite, const struct compare_view *view,
                     const struct pair *pair)
{
    for (size_t i = 0; i < pair->objection_count; i++) {
        const struct objection *objection = &pair->objections[i];
        if (objection_blocks(objection))
            add_case(suite,
                     &(struct test_case){"vdsobench.host", objections_cause(objection),
                                         objection->verdict, pair_exit_status(objection->verdict),
                                         objections_text(objection), NULL});
    }
    for (size_t i = 0; i < pair->row_count; i++) {
        const struct compared *row = &pair->rows[pair->order[i]];
        const char *figures = words_figures(view, row);
        const char *message = text_of(
            "%s%s", figures, names_around(*figures ? "; " : "", readings_note(view, row), ""));
        add_case(suite,
                 &(struct test_case){"vdsobench.rows", names_row(&row->row->key), row->verdict,
                                     pair_row_status(pair, row), message, NULL});
    }
}

static void add_hosts(struct test_suite *suite, const struct compare_view *view,
                      const struct host_group *group)
{
    for (size_t i = 0; i < group->count; i++) {
        const struct pair *pair = group->pairs[i];
        struct document details = {0};
        if (!verdict_passes(pair->verdict)) {
            findings_add_of_pair(&details, view, pair);
            if (pair->changes.count)
                tables_add_changes(&details, pair);
        }
        add_case(suite,
                 &(struct test_case){"vdsobench.hosts", pair->host, pair->verdict,
                                     pair_exit_status(pair->verdict), group->cause, &details});
        document_free(&details);
    }
}

/* No test case stands for the verdict line, or for a caveat that blocks nothing. */
static void put_summary(FILE *out, const struct comparison *comparison)
{
    struct document doc = {0};
    document_paragraph(&doc, "%s", words_verdict(&(struct compare_view){.comparison = comparison}));
    if (comparison->fleet)
        objections_add_of_fleet(&doc, comparison, SIZE_MAX);
    else
        objections_add_of_pair(&doc, comparison->pairs, OBJECTIONS_OTHER);
    fputs("    <system-out>", out);
    for (size_t i = 0; i < doc.block_count; i++) {
        fputs(i ? "\n" : "", out);
        xml_put(out, doc.blocks[i].text);
    }
    fputs("</system-out>\n", out);
    document_free(&doc);
}

/* Leaves the tag open for more attributes. */
static void open_suite(FILE *out, const char *element, const char *name,
                       const size_t counts[TEST_RESULTS])
{
    fputs(element, out);
    put_attribute(out, "name", name);
    fprintf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"",
            counts[TEST_PASSED] + counts[TEST_FAILED] + counts[TEST_UNDECIDED] +
                counts[TEST_SKIPPED],
            counts[TEST_FAILED], counts[TEST_UNDECIDED]);
}

void junit_print(FILE *out, const struct compare_view *view)
{
    g_auto(auto_host_groups) groups = groups_of(view->comparison);
    g_autofree char *cases = NULL;
    struct test_suite suite = {.cases = memory_require(open_memstream(&cases, &(size_t){0}))};
    if (!view->comparison->fleet)
        add_rows(&suite, view, view->comparison->pairs);
    for (size_t i = 0; i < groups.count; i++)
        add_hosts(&suite, view, &groups.items[i]);
    memory_require(fclose(suite.cases) == 0 ? cases : NULL);
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", out);
    open_suite(out, "<testsuites", "vdsobench compare", suite.counts);
    fputs(">\n", out);
    open_suite(out, "  <testsuite",
               view->title ?: text_of("%s → %s", view->names[BASE], view->names[NEW]),
               suite.counts);
    /* Jenkins's xUnit plugin refuses a file that has this count on `testsuites` too. */
    fprintf(out, " skipped=\"%zu\">\n", suite.counts[TEST_SKIPPED]);
    fputs(cases, out);
    put_summary(out, view->comparison);
    fputs("  </testsuite>\n</testsuites>\n", out);
}
