#include "report/pages/fleet/ranges.h"

#include <ctype.h>
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "util/text.h"

enum { NUMBERS_TRIED = 4, MOST_DIGITS = 18 };

/* A name around one of its numbers. Without that number, `digits` is 0 and all is prefix. */
struct name {
    const char *text;
    int prefix, digits;
    unsigned long long number;
};

/* Splits at the number that is `skipped` numbers before the last. */
static struct name split_name(const char *text, int skipped)
{
    int end = (int)strlen(text), start = end;
    for (int i = 0; i <= skipped; i++) {
        for (end = start; end > 0 && !isdigit((unsigned char)text[end - 1]);)
            end--;
        for (start = end; start > 0 && isdigit((unsigned char)text[start - 1]);)
            start--;
    }
    if (start == end || end - start > MOST_DIGITS)
        return (struct name){text, (int)strlen(text), 0, 0};
    return (struct name){text, start, end - start, strtoull(text + start, NULL, 10)};
}

static const char *suffix_of(const struct name *name)
{
    return name->text + name->prefix + name->digits;
}

static int pattern_order(const struct name *a, const struct name *b)
{
    const int order = strncmp(a->text, b->text, MIN(a->prefix, b->prefix)) ?: a->prefix - b->prefix;
    return order ?: (!!a->digits - !!b->digits ?: strcmp(suffix_of(a), suffix_of(b)));
}

static int by_pattern(const void *left, const void *right)
{
    const struct name *a = left, *b = right;
    const int order = pattern_order(a, b) ?: a->digits - b->digits;
    return order ?: (a->number > b->number) - (a->number < b->number);
}

/* 9 is followed by 10, and 09 by 10, but not 9 by 010. */
static bool follows(const struct name *before, const struct name *name)
{
    return pattern_order(before, name) == 0 && name->number == before->number + 1 &&
           (name->digits == before->digits || name->text[name->prefix] != '0');
}

/* Writes names that differ only in their number, up to `limit` bytes; returns how many. */
static size_t put_pattern(GString *out, const struct name *names, size_t count, size_t limit)
{
    if (count == 1) {
        g_string_append(out, names->text);
        return 1;
    }
    g_string_append_printf(out, "%.*s[", names->prefix, names->text);
    size_t done = 0;
    do {
        size_t last = done;
        while (last + 1 < count && follows(&names[last], &names[last + 1]))
            last++;
        g_string_append_printf(out, "%s%0*llu", done ? "," : "", names[done].digits,
                               names[done].number);
        if (last > done)
            g_string_append_printf(out, "-%0*llu", names[last].digits, names[last].number);
        done = last + 1;
    } while (done < count && out->len < limit);
    g_string_append_printf(out, "]%s", suffix_of(names));
    return done;
}

static const char *ranges_by(const char *const *hosts, size_t count, int skipped, size_t limit)
{
    g_autofree struct name *names = g_new(struct name, count);
    for (size_t i = 0; i < count; i++)
        names[i] = split_name(hosts[i], skipped);
    qsort(names, count, sizeof *names, by_pattern);
    g_autoptr(GString) out = g_string_new("");
    size_t done = 0;
    while (done < count && out->len < limit) {
        size_t end = done + 1;
        while (end < count && pattern_order(&names[done], &names[end]) == 0)
            end++;
        g_string_append(out, done ? ", " : "");
        done += put_pattern(out, &names[done], end - done, limit);
    }
    if (done < count)
        g_string_append_printf(out, " and %zu more", count - done);
    return text_intern(out->str);
}

const char *ranges_of_hosts(const char *const *hosts, size_t count, size_t limit)
{
    /* In node03.dc1.example it is not the last number that counts the hosts. */
    int best = 0;
    size_t shortest = SIZE_MAX;
    for (int skipped = 0; skipped < NUMBERS_TRIED; skipped++) {
        const size_t length = strlen(ranges_by(hosts, count, skipped, SIZE_MAX));
        best = length < shortest ? skipped : best;
        shortest = MIN(shortest, length);
    }
    return ranges_by(hosts, count, best, limit);
}
