/* Digits follow the precision, and any table fits its width without losing a cell. */

#include "tests/unit.h"

#include "report/number.h"
#include "report/render/markdown.h"
#include "report/render/text.h"
#include "util/random.h"
#include "util/text.h"

static struct estimate around(double value, double margin)
{
    return estimate_within(value, value - margin, value + margin);
}

static void digits_follow_the_half_width(void **state)
{
    (void)state;
    static const struct {
        double value, margin;
        const char *full, *brief;
    } cases[] = {
        {612.345, 0.4, "612.3 ±0.4", "612"},
        {612.345, 0.123, "612.35 ±0.13", "612"},
        {612.345, 31, "610 ±40", "610"},
        {12345.6, 420, "12300 ±500", "12300"},
        {26.1234, 0.00001, "26.123 ±0.001", "26.1"},
        {4.567, 0.9, "4.6 ±0.9", "4.6"},
        {0.29734, 0.0019, "0.2973 ±0.0019", "0.297"},
        {-0.004, 0.3, "0.0 ±0.3", "0.0"},
        {23, NAN, "23", "23"},
        {79.21, NAN, "79.2", "79.2"},
        {12345.6, NAN, "12346", "12346"},
        {NAN, NAN, "", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const struct estimate estimate = around(cases[i].value, cases[i].margin);
        assert_string_equal(number_estimate(estimate).text, cases[i].full);
        assert_string_equal(number_brief(estimate).text, cases[i].brief);
    }
    assert_string_equal(number_difference(around(3, 0.5)).text, "+3.0 ±0.5");
    assert_string_equal(number_ratio(around(22.437, 0.02)).text, "22.4×");
    assert_string_equal(number_ratio(around(22.437, 3)).text, "22×");
    assert_string_equal(number_duration(4e6).text, "4 ms");
}

static char *rendered(void (*render)(FILE *, const struct document *), const struct document *doc)
{
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    render(out, doc);
    assert_int_equal(fclose(out), 0);
    return text;
}

static size_t count_of(const char *text, char wanted)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text == wanted;
    return count;
}

/* Gives the number of Zs in the columns that never repeat. */
static size_t fill_randomly(struct table *table, uint64_t *random)
{
    static const char *const pieces[] = {"Z",    "Z", "word ", " ",  "---",
                                         "12.5", "é", "日本",  "\n", "±"};
    const size_t columns = 2 + random_below(random, 14);
    size_t zs = 0;
    for (size_t i = 0; i < columns; i++)
        table_column(table, random_below(random, 2) ? ALIGN_LEFT : ALIGN_NUMBER, "column %zu", i);
    for (size_t i = 0; i < 3 * columns; i++) {
        g_autofree char *text = g_strdup("");
        for (uint32_t n = random_below(random, random_below(random, 8) ? 5 : 90); n > 0; n--)
            text_append(&text, "%s", pieces[2 * !(i % columns) + random_below(random, 8)]);
        zs += count_of(table_cell(table, "%s", text)->text, 'Z');
    }
    return zs;
}

static void any_table_fits_and_loses_nothing(void **state)
{
    (void)state;
    uint64_t random = 1;
    for (int round = 0; round < 400; round++) {
        const bool mail = round % 2;
        struct document doc = {0};
        const size_t zs = fill_randomly(document_table(&doc), &random);
        char *text = rendered(mail ? render_mail : render_text, &doc);
        assert_int_equal(count_of(text, 'Z'), zs);
        char *rest = text;
        for (const char *line; (line = strsep(&rest, "\n"));) {
            assert_in_range(text_width(line), 0, mail ? 72 : 100);
            assert_false(g_str_has_suffix(line, " ") || (mail && g_str_has_prefix(line, "---")));
        }
        free(text);
        document_free(&doc);
    }
}

static void markdown_starts_no_block_by_accident(void **state)
{
    (void)state;
    struct document doc = {0};
    document_paragraph(&doc, "1. clock_gettime");
    document_item(&doc, "    - [a](b)");
    document_code(&doc, "```");
    char *text = rendered(render_markdown, &doc);
    assert_string_equal(text, "1\\. clock_gettime\n\n- \\- \\[a\\](b)\n\n````\n```\n````\n");
    free(text);
    document_free(&doc);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(digits_follow_the_half_width),
        cmocka_unit_test(any_table_fits_and_loses_nothing),
        cmocka_unit_test(markdown_starts_no_block_by_accident),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
