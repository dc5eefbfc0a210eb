#include "results/import/scan.h"

#include <math.h>

#include "util/fail.h"
#include "util/text.h"

enum { NUMBER_SIZE = 32, TAG_LENGTH = 40 };

static const char *past_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

bool scan_words(const char **text, const char *words)
{
    const char *at = past_blanks(*text);
    for (; *words; words++) {
        if (*words == ' ')
            at = past_blanks(at);
        else if (g_ascii_tolower(*at++) != g_ascii_tolower(*words))
            return false;
    }
    if (g_ascii_isalpha(words[-1]) && g_ascii_isalpha(*at))
        return false;
    *text = at;
    return true;
}

bool scan_name(const char **text, char name[SCAN_NAME_SIZE])
{
    const char *at = past_blanks(*text);
    size_t length = 0;
    while (length < SCAN_NAME_SIZE &&
           (g_ascii_isalnum(at[length]) || at[length] == '-' || at[length] == '_'))
        length++;
    if (!g_ascii_isalpha(*at) || length == SCAN_NAME_SIZE)
        return false;
    *(char *)mempcpy(name, at, length) = '\0';
    g_strdelimit(text_lower(name), "_", '-');
    *text = at + length;
    return true;
}

const char *scan_any(const char **text, const char *const *choices)
{
    while (*choices && !scan_words(text, *choices))
        choices++;
    return *choices;
}

bool scan_path(const char **text, const char **path)
{
    *path = scan_any(text, (const char *const[]){"syscall", "libc", "vdso", NULL});
    return *path;
}

bool scan_untested(const char **text)
{
    static const char *const words[] = {
        "not tested",  "not available", "not supported", "not implemented",
        "not found",   "not present",   "untested",      "unavailable",
        "unsupported", "skipped",       "missing",       "n/a",
        NULL};
    return scan_any(text, words);
}

/* The length of the digits at `text`, with the marks between them. */
static size_t number_length(const char *text)
{
    size_t length = strspn(text, G_CSET_DIGITS);
    while (length && length < NUMBER_SIZE && text[length] && strchr(".,'_ ", text[length])) {
        const size_t group = strspn(text + length + 1, G_CSET_DIGITS);
        const char *after = text + length + 1 + group;
        const bool starts_percentage = after[strspn(after, "0123456789.,")] == '%';
        if (!group || (text[length] == ' ' && (group != 3 || starts_percentage)))
            break;
        length += 1 + group;
    }
    return length;
}

/* Whether these digits are in groups of three (or, as in India, two), with one kind of mark. */
static bool is_grouped(const char *text, size_t length)
{
    const size_t first = strspn(text, G_CSET_DIGITS);
    if (first >= length)
        return true;
    size_t group = 0;
    for (size_t at = first; at < length; at += 1 + group) {
        group = strspn(text + at + 1, G_CSET_DIGITS);
        if (text[at] != text[first] || group < 2 || group > 3)
            return false;
    }
    return first <= 3 && text[0] != '0' && group == 3;
}

/* Where the decimal mark is, or `length` when there is none. */
static size_t decimal_mark(const char *text, size_t length, enum number_style style)
{
    size_t last = length - 1;
    while (last && g_ascii_isdigit(text[last]))
        last--;
    if (!last || !strchr(".,", text[last]))
        return length;
    return style != NUMBER_FRACTION && is_grouped(text, length) ? length : last;
}

static bool convert_number(const char *text, size_t length, enum number_style style, double *number)
{
    if (length >= NUMBER_SIZE)
        return fail("%.20s... is too long for a figure", text);
    const int shown = (int)length;
    const size_t mark = decimal_mark(text, length, style);
    if (!is_grouped(text, mark) || (mark < length && memchr(text, text[mark], mark)))
        return fail("%.*s is not a number: check its separators", shown, text);
    if (style != NUMBER_COUNT && memchr(text, ' ', length))
        return fail("%.*s may be one figure or several: remove the space, or give each its unit",
                    shown, text);
    if (style == NUMBER_WHOLE_TIME && mark == length && length <= sizeof "123.456" - 1 &&
        memchr(text, '.', length))
        return fail("the point in %.*s may mark decimals or thousands: remove it, or add a 0 at "
                    "the end",
                    shown, text);
    char plain[NUMBER_SIZE] = "", *end = plain;
    for (size_t i = 0; i < length; i++)
        if (i == mark || g_ascii_isdigit(text[i]))
            *end++ = (char)(i == mark ? '.' : text[i]);
    *number = strtod(plain, NULL);
    return true;
}

bool scan_count(const char **text, double *count)
{
    const char *at = past_blanks(*text);
    const size_t length = number_length(at);
    if (!length || !convert_number(at, length, NUMBER_COUNT, count) || *count != floor(*count))
        return false;
    *text = at + length;
    return true;
}

size_t scan_last_numbers(const char *text, bool *has_fraction)
{
    size_t count = 0;
    *has_fraction = false;
    for (size_t length; *(text += strspn(text, " \t|")); text += length) {
        length = strcspn(text, " \t|");
        const bool is_number = g_ascii_isdigit(*text) && strspn(text, "0123456789.K") >= length;
        count = is_number ? count + 1 : 0;
        *has_fraction = is_number && (*has_fraction || memchr(text, '.', length));
    }
    return count;
}

bool scan_is_figure(const char *text, const struct figure_format *format)
{
    text = past_blanks(text);
    const char *after = text + number_length(text);
    return after > text && scan_any(&after, format->units);
}

/* The state of the walk along a line. */
struct columns_scan {
    const char *at, *past_figure;
    const struct figure_format *format;
    struct scanned_row *scanned;
    size_t brackets;
    bool in_prose;   /* after words that are neither figure nor separator */
    bool lacks_unit; /* the last figure has none, and so needs a later one's */
    bool saw_ratio;
};

static bool add_figure(struct columns_scan *scan, double figure)
{
    struct scanned_row *scanned = scan->scanned;
    if (scanned->column_count == SCAN_COLUMN_LIMIT)
        return fail("more columns than the limit of %d", SCAN_COLUMN_LIMIT);
    scanned->figures[scanned->column_count++] = figure;
    scan->past_figure = scan->at;
    return true;
}

static bool scan_number(struct columns_scan *scan, bool has_sign)
{
    static const char *const ratios[] = {"%", "x", "\u00d7", "percent", "pct", "times", NULL};
    static const char *const comparatives[] = {"faster", "slower", "less", "more", NULL};
    const char *start = scan->at;
    const size_t length = number_length(start);
    const int shown = length < NUMBER_SIZE ? (int)length : NUMBER_SIZE;
    scan->at += length;
    if (scan_any(&scan->at, ratios)) {
        scan->saw_ratio = true;
        return true;
    }
    const bool has_unit = scan_any(&scan->at, scan->format->units);
    const bool in_remark = scan->brackets || scan->in_prose;
    if ((has_sign || scan_any(&scan->at, comparatives)) && scan->scanned->column_count)
        return true; /* a difference */
    if (has_sign)
        return fail("%.*s has a sign: it is a change, not a time", shown, start);
    if (in_remark)
        return !has_unit || fail("%.*s may be another column or part of a remark: remove it, or "
                                 "the words and brackets around it",
                                 shown, start);
    double figure;
    scan->lacks_unit = !has_unit && scan->format->units[0];
    if (!has_unit && g_ascii_isalpha(*scan->at))
        return fail("%.*s is followed by \"%.12s\", which is not the tool's unit", shown, start,
                    scan->at);
    return convert_number(start, length, scan->format->style, &figure) && add_figure(scan, figure);
}

/* A sign before a number. A hyphen that stands apart is a separator. */
static bool scan_sign(const char **text)
{
    static const char *const signs[] = {"+/-", "+-", "\u00b1", "\u2212", "+", "-", NULL};
    const char *at = *text;
    if (!scan_any(&at, signs))
        return false;
    at += **text != '-' && *at == ' ';
    if (g_ascii_isdigit(*at))
        *text = at;
    return g_ascii_isdigit(*at);
}

static bool scan_token(struct columns_scan *scan)
{
    static const char *const separators[] = {"-->", "->", "vs.", "vs", "to", "\u2192", NULL};
    const bool in_remark = scan->brackets || scan->in_prose;
    const bool has_sign = scan_sign(&scan->at);
    if (g_ascii_isdigit(*scan->at))
        return scan_number(scan, has_sign);
    if (!in_remark && scan_untested(&scan->at))
        return add_figure(scan, NAN);
    if (scan_any(&scan->at, separators) ||
        (scan->format->scan_start && scan->format->scan_start(&scan->at, scan->scanned)))
        return true;
    const char c = *scan->at++;
    if (c == '(' || c == '[') {
        scan->brackets++;
    } else if (c == ')' || c == ']') {
        scan->brackets -= scan->brackets > 0;
    } else if (!strchr("|/,;=>-", c)) {
        scan->in_prose |= !scan->brackets;
        scan->scanned->has_words |= g_ascii_isalpha(c);
        while (g_ascii_isalpha(c) && g_ascii_isalnum(*scan->at))
            scan->at++;
    }
    return true;
}

/* A remark that compares may name the other side, so it is no tag. */
static const char *tag_of(const struct columns_scan *scan)
{
    static const char *const comparing[] = {"than", "vs",     "versus", "compared", "as",
                                            "from", "faster", "slower", "over",     NULL};
    if (scan->scanned->column_count != 1 || scan->saw_ratio || scan->brackets)
        return NULL;
    const char *start = scan->past_figure + strspn(scan->past_figure, " \t([<-=#/|,;");
    size_t length = strlen(start);
    while (length && strchr(" \t)]|", start[length - 1]))
        length--;
    if (!g_ascii_isalpha(*start) || length > TAG_LENGTH || strcspn(start, "()[]|") < length)
        return NULL;
    for (const char *word = start; *word; word = past_blanks(word + strcspn(word, " \t")))
        if (scan_any(&(const char *){word}, comparing))
            return NULL;
    g_autofree char *tag = g_strndup(start, length);
    return text_intern(tag);
}

enum line_kind scan_figures(const char *text, const struct figure_format *format,
                            struct scanned_row *scanned)
{
    struct columns_scan scan = {.at = text, .format = format, .scanned = scanned};
    while (*(scan.at = past_blanks(scan.at)) && !(scan.lacks_unit && scan.in_prose))
        if (!scan_token(&scan))
            return LINE_AMBIGUOUS;
    if (scan.lacks_unit) {
        fail_set(false, "%.10g has no \"%s\" after it: add the unit, or put a remark in brackets",
                 scanned->figures[scanned->column_count - 1], format->units[0]);
        return LINE_AMBIGUOUS;
    }
    scanned->tag = tag_of(&scan);
    if (scanned->column_count)
        return LINE_FIGURES;
    fail_set(false, scan.saw_ratio ? "it holds a percentage or a ratio: write the figure itself"
                                   : "it holds no figure: write one, or \"not tested\"");
    return LINE_SKIPPED;
}
