/* JUnit XML: a test case for each row, or for each host of a fleet. */
#include <stdlib.h>

#include "report/compare/parts.h"
#include "util/memory.h"
#include "util/text.h"

enum outcome { PASSED, FAILED, UNDECIDED, SKIPPED, OUTCOMES };

/* An undecided case is an `error`, which CI servers never count as a pass. */
static const char *const elements[OUTCOMES] = {NULL, "failure", "error", "skipped"};

struct test_suite {
    FILE *cases;
    size_t counts[OUTCOMES];
};

struct test_case {
    const char *group, *name;
    enum verdict verdict;
    enum exit_status status;
    const char *message;
    const struct document *details; /* or NULL */
};

/* text_printable() leaves nothing that XML forbids. */
static void put_xml(FILE *out, const char *text)
{
    char *shown = text_printable(text);
    for (const char *c = shown; *c; c++) {
        if (strchr("<>&\"'", *c))
            fprintf(out, "&#%d;", *c);
        else
            fputc(*c, out);
    }
    free(shown);
}

static void put_attribute(FILE *out, const char *name, const char *value)
{
    fprintf(out, " %s=\"", name);
    put_xml(out, value);
    fputc('"', out);
}

static enum outcome outcome_of(const struct test_case *test)
{
    if (test->status != EXIT_FINE)
        return test->status == EXIT_FINDING ? FAILED : UNDECIDED;
    return test->verdict == VERDICT_SKIPPED || test->verdict == VERDICT_MISSING ? SKIPPED : PASSED;
}

static void add_case(struct test_suite *suite, const struct test_case *test)
{
    FILE *out = suite->cases;
    const enum outcome outcome = outcome_of(test);
    char *message = g_strdup_printf("%s%s%s", verdict_name(test->verdict),
                                    *test->message ? ": " : "", test->message);
    suite->counts[outcome]++;
    fputs("    <testcase", out);
    put_attribute(out, "classname", test->group);
    put_attribute(out, "name", test->name);
    fprintf(out, "><%s", outcome == PASSED ? "system-out" : elements[outcome]);
    if (outcome == FAILED || outcome == UNDECIDED)
        put_attribute(out, "type", verdict_name(test->verdict));
    if (outcome != PASSED)
        put_attribute(out, "message", message);
    fputc('>', out);
    put_xml(out, message);
    for (size_t i = 0; test->details && i < test->details->block_count; i++) {
        fputc('\n', out);
        put_xml(out, test->details->blocks[i].text);
    }
    fprintf(out, "</%s></testcase>\n", outcome == PASSED ? "system-out" : elements[outcome]);
    free(message);
}

static void add_rows(struct test_suite *suite, const struct compare_view *view,
                     const struct pair *pair)
{
    for (size_t i = 0; i < pair->objection_count; i++) {
        const struct objection *objection = &pair->objections[i];
        add_case(suite,
                 &(struct test_case){"vdsobench.host", objection->cause, objection->verdict,
                                     verdict_status(objection->verdict), objection->detail, NULL});
    }
    for (size_t i = 0; i < pair->row_count; i++) {
        const struct compared_row *row = &pair->rows[pair->order[i]];
        char *name = row_name(row->key), *message = row_figures(view, row), *note = row_note(row);
        text_append(&message, "%s%s", *message && *note ? "; " : "", note);
        add_case(suite, &(struct test_case){"vdsobench.rows", name, row->verdict,
                                            row_status(pair, row), message, NULL});
        free(name);
        free(message);
        free(note);
    }
}

static void add_hosts(struct test_suite *suite, const struct compare_view *view,
                      const struct host_group *group)
{
    for (size_t i = 0; i < group->count; i++) {
        const struct pair *pair = group->pairs[i];
        struct document details = {0};
        if (verdict_status(pair->verdict) != EXIT_FINE) {
            add_findings(&details, view, pair);
            if (pair->differences.count)
                add_machine_changes(&details, pair);
        }
        add_case(suite, &(struct test_case){"vdsobench.hosts", pair->host, pair->verdict,
                                            verdict_status(pair->verdict), group->cause, &details});
        document_free(&details);
    }
}

static void open_suite(FILE *out, const char *element, const char *name,
                       const size_t counts[OUTCOMES])
{
    fputs(element, out);
    put_attribute(out, "name", name);
    fprintf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n",
            counts[PASSED] + counts[FAILED] + counts[UNDECIDED] + counts[SKIPPED], counts[FAILED],
            counts[UNDECIDED], counts[SKIPPED]);
}

void compare_print_junit(FILE *out, const struct compare_view *view)
{
    const struct comparison *comparison = view->comparison;
    char *cases = NULL;
    size_t size;
    struct test_suite suite = {.cases = memory_require(open_memstream(&cases, &size))};
    if (!comparison->fleet)
        add_rows(&suite, view, comparison->pairs);
    for (size_t i = 0; i < comparison->group_count; i++)
        add_hosts(&suite, view, &comparison->groups[i]);
    memory_require(fclose(suite.cases) == 0 ? cases : NULL);
    char *name = g_strdup_printf("%s → %s", view->names[BASE], view->names[NEW]);
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", out);
    open_suite(out, "<testsuites", "vdsobench compare", suite.counts);
    open_suite(out, "  <testsuite", name, suite.counts);
    fprintf(out, "%s  </testsuite>\n</testsuites>\n", cases);
    free(name);
    free(cases);
}
