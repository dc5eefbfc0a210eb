/* Host names as ranges, the way cluster tools write them: node[03-07,09]. */
#include <ctype.h>
#include <stdlib.h>

#include "report/compare/parts.h"
#include "util/memory.h"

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

static int family_order(const struct name *a, const struct name *b)
{
    int order = strncmp(a->text, b->text, a->prefix < b->prefix ? a->prefix : b->prefix);
    order = order ? order : a->prefix - b->prefix;
    order = order ? order : !!a->digits - !!b->digits;
    return order ? order : strcmp(suffix_of(a), suffix_of(b));
}

static int by_family(const void *left, const void *right)
{
    const struct name *a = left, *b = right;
    int order = family_order(a, b);
    order = order ? order : a->digits - b->digits;
    return order ? order : (a->number > b->number) - (a->number < b->number);
}

/* 9 is followed by 10, and 09 by 10, but not 9 by 010. */
static bool follows(const struct name *before, const struct name *name)
{
    return family_order(before, name) == 0 && name->number == before->number + 1 &&
           (name->digits == before->digits || name->text[name->prefix] != '0');
}

/* Writes names of one family until the text is `limit` long; returns how many. */
static size_t put_family(FILE *out, const struct name *names, size_t count, size_t limit)
{
    if (count == 1) {
        fputs(names->text, out);
        return 1;
    }
    fprintf(out, "%.*s[", names->prefix, names->text);
    size_t done = 0;
    do {
        size_t last = done;
        while (last + 1 < count && follows(&names[last], &names[last + 1]))
            last++;
        fprintf(out, "%s%0*llu", done ? "," : "", names[done].digits, names[done].number);
        if (last > done)
            fprintf(out, "-%0*llu", names[last].digits, names[last].number);
        done = last + 1;
    } while (done < count && (size_t)ftell(out) < limit);
    fprintf(out, "]%s", suffix_of(names));
    return done;
}

static char *ranges_by(const char *const *hosts, size_t count, int skipped, size_t limit)
{
    struct name *names = g_malloc0_n(count, sizeof *names);
    for (size_t i = 0; i < count; i++)
        names[i] = split_name(hosts[i], skipped);
    qsort(names, count, sizeof *names, by_family);
    char *text = NULL;
    size_t size, done = 0;
    FILE *out = memory_require(open_memstream(&text, &size));
    while (done < count && (size_t)ftell(out) < limit) {
        size_t end = done + 1;
        while (end < count && family_order(&names[done], &names[end]) == 0)
            end++;
        fputs(done ? ", " : "", out);
        done += put_family(out, &names[done], end - done, limit);
    }
    if (done < count)
        fprintf(out, " and %zu more", count - done);
    free(names);
    return memory_require(fclose(out) == 0 ? text : NULL);
}

char *host_ranges(const char *const *hosts, size_t count, size_t limit)
{
    /* In node03.dc1.example it is not the last number that counts the hosts. */
    int best = 0;
    size_t shortest = SIZE_MAX;
    for (int skipped = 0; skipped < NUMBERS_TRIED; skipped++) {
        char *text = ranges_by(hosts, count, skipped, SIZE_MAX);
        if (strlen(text) < shortest) {
            shortest = strlen(text);
            best = skipped;
        }
        free(text);
    }
    return ranges_by(hosts, count, best, limit);
}

char *group_hosts_text(const struct host_group *group, size_t limit)
{
    const char **hosts = g_new0(const char *, group->count);
    for (size_t i = 0; i < group->count; i++)
        hosts[i] = group->pairs[i]->host;
    char *text = host_ranges(hosts, group->count, limit);
    free(hosts);
    return text;
}
