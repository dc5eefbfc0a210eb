/* Lines come out the same in every encoding, and damage is refused with its line. */
#include "tests/unit.h"

#include "util/fail.h"
#include "util/lines.h"
#include "util/text.h"

static bool collect(struct input_line *line, void *context)
{
    assert_int_equal(line->length, strlen(line->text));
    text_append(context, "%s%s", line->text, line->ended ? "|" : "");
    return true;
}

/* The lines with | for their ends, or the message. */
static char *lines_of(const char *bytes, size_t size)
{
    FILE *file = fmemopen((char *)bytes, size, "r");
    g_autofree char *lines = NULL;
    const bool read = lines_read_stream(file, "in", 2 << 20, collect, &lines);
    fclose(file);
    return g_strdup(read ? lines : fail_message());
}

#define LINES_OF(literal) lines_of(literal, sizeof(literal) - 1)

static void utf16_is_decoded_or_refused_by_line(void **state)
{
    (void)state;
    assert_text(LINES_OF("\xff\xfez\0\r\0\n\0\x3d\xd8\x00\xde"), "z|😀");
    assert_text(LINES_OF("\xfe\xff\x0a\x0a\0\r\0z"), "\u0a0a|z");
    assert_text(LINES_OF("\xff\xfe\n\0\x3d\xd8\n\0"), "in:2: broken UTF-16");
    assert_text(LINES_OF("\xff\xfe\x00\xdez\0"), "in:1: broken UTF-16");
    assert_text(LINES_OF("\xff\xfez\0\n\0z"), "in:2: broken UTF-16");
}

static void a_nul_byte_is_refused_by_line(void **state)
{
    (void)state;
    assert_text(LINES_OF("a\rb\0c\n"), "in:2: a NUL byte: the file is damaged, or is not text");
}

static void a_line_end_may_straddle_two_reads(void **state)
{
    (void)state;
    for (size_t length = (16 << 10) - 3; length < (16 << 10) + 3; length++) {
        g_autofree char *start = g_strnfill(length, 'a');
        g_autofree char *text = g_strconcat(start, "\r\nz", NULL);
        g_autofree char *expected = g_strconcat(start, "|z", NULL);
        assert_text(lines_of(text, strlen(text)), expected);
    }
}

static void only_a_whole_byte_order_mark_is_removed(void **state)
{
    (void)state;
    assert_text(LINES_OF("\xef\xbb\xbfz\n\xef\xbb\xbf"), "z|\xef\xbb\xbf");
    assert_text(LINES_OF("\xff"), "\xff");
    assert_text(LINES_OF("\xff\n\tz\t"), "\xff|\tz\t");
}

static void a_stream_of_unknown_size_has_the_limit_too(void **state)
{
    (void)state;
    enum { SIZE = 3 << 20 };
    g_autofree char *text = g_strnfill(SIZE, 'a');
    for (size_t end = 1 << 19; end < SIZE; end += 1 << 19)
        text[end] = '\n';
    assert_text(lines_of(text, SIZE), "in is larger than the limit of 2 MiB");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(utf16_is_decoded_or_refused_by_line),
        cmocka_unit_test(a_nul_byte_is_refused_by_line),
        cmocka_unit_test(a_line_end_may_straddle_two_reads),
        cmocka_unit_test(only_a_whole_byte_order_mark_is_removed),
        cmocka_unit_test(a_stream_of_unknown_size_has_the_limit_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
