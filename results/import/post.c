#include "results/import/post.h"

#include "results/import/mail.h"
#include "util/fail.h"
#include "util/lines.h"
#include "util/memory.h"
#include "util/strings.h"
#include "util/text.h"

enum { POST_LIMIT = 16 << 20, POST_LINE_LIMIT = 500000 };

struct collector {
    const char *name;
    struct strings raw;
    bool ended;
    struct post *post;
    struct import_warnings *warnings;
};

static bool is_within_limit(const struct collector *collector, size_t lines)
{
    return lines <= POST_LINE_LIMIT ||
           fail("%s has more lines than the limit of %d", collector->name, POST_LINE_LIMIT);
}

static bool collect_line(struct input_line *line, void *context)
{
    struct collector *collector = context;
    collector->ended = line->ended;
    strings_add(&collector->raw, line->text);
    return is_within_limit(collector, line->number);
}

/* The length of the first of the NULL-terminated `prefixes` that `text` starts with, or 0. */
static size_t prefix_length(const char *text, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (*text == **prefixes && text_starts_with(text, *prefixes))
            return strlen(*prefixes);
    return 0;
}

/* Mailers indent with no-break spaces; a single one between digits separates thousands. */
static void replace_wide_spaces(char *text)
{
    static const char *const spaces[] = {"\u00a0", "\u2009", "\u202f", "&nbsp;", "\xa0", NULL};
    const char *const start = text;
    char *end = text;
    while (*text) {
        size_t length = prefix_length(text, spaces);
        if (length) {
            const bool in_number =
                end > start && g_ascii_isdigit(end[-1]) && g_ascii_isdigit(text[length]);
            *end++ = in_number ? '\'' : ' ';
        } else {
            length = (uint8_t)*text < 0x80 ? 1 : text_decode(text, &(uint32_t){0}) ?: 1;
            end = (char *)memmove(end, text, length) + length;
        }
        text += length;
    }
    *end = '\0';
}

static void remove_colours(char *text)
{
    char *end = text;
    while (*text) {
        const size_t length =
            text_starts_with(text, "\033[") ? 2 + strspn(text + 2, "0123456789;") : 0;
        if (length && (text[length] == 'm' || text[length] == 'K'))
            text += length + 1;
        else
            *end++ = *text++;
    }
    *end = '\0';
}

static struct post_line *add_line(struct post *post, char *text, size_t number)
{
    static const char *const quote_marks[] = {">", "&gt;", NULL};
    remove_colours(text);
    replace_wide_spaces(text);
    size_t depth = 0;
    for (size_t length; (length = prefix_length(text += strspn(text, " \t"), quote_marks)); depth++)
        text += length;
    struct post_line *line = APPEND(post->lines, post->count);
    *line = (struct post_line){g_string_chunk_insert(post->texts, g_strstrip(text)), number, depth,
                               false, false};
    return line;
}

static bool take_decoded(enum mail_record kind, size_t number, char *text, void *context)
{
    const struct collector *collector = context;
    if (kind == MAIL_SKIPPED) {
        warnings_add(collector->warnings, number, "not read: %s", text);
        return true;
    }
    struct post_line *line = add_line(collector->post, text, number);
    line->may_be_cut = kind == MAIL_CUT;
    line->starts_part = kind == MAIL_PART;
    return is_within_limit(collector, collector->post->count);
}

bool post_read(FILE *file, const char *name, struct post *post, struct import_warnings *warnings)
{
    struct collector collector = {.name = name, .post = post, .warnings = warnings};
    const struct strings *raw = &collector.raw;
    *post = (struct post){.texts = g_string_chunk_new(BUFSIZ)};
    bool read = lines_read_stream(file, name, POST_LIMIT, collect_line, &collector);
    if (read && mail_is_declared(raw))
        read = mail_decode(raw, collector.ended, name, take_decoded, &collector);
    else
        for (size_t i = 0; read && i < raw->count; i++)
            add_line(post, raw->items[i], i + 1)->may_be_cut =
                i + 1 == raw->count && !collector.ended;
    strings_free(&collector.raw);
    return read;
}

void post_free(struct post *post)
{
    g_string_chunk_free(post->texts);
    free(post->lines);
}

/* The length of the terminal code, emphasis or HTML tag at `text`, or 0. */
static size_t markup_length(const char *text)
{
    static const char *const marks[] = {"`",      "*",       "<pre>", "</pre>",
                                        "<code>", "</code>", "<br>",  NULL};
    if (text_starts_with(text, "\033[")) {
        const size_t length = 2 + strspn(text + 2, "0123456789;");
        return g_ascii_isalpha(text[length]) ? length + 1 : 0;
    }
    return prefix_length(text, marks);
}

char *post_without_markup(const char *text)
{
    char *plain = g_malloc0_n(strlen(text) + 1, 1);
    for (char *end = plain; *text;) {
        const size_t length = markup_length(text);
        if (length)
            text += length;
        else
            *end++ = *text++;
    }
    const char *start = plain + strspn(g_strstrip(plain), " \t|#");
    const size_t stamp = *start == '[' ? 1 + strspn(start + 1, " 0123456789.:") : 0;
    if (stamp > 1 && start[stamp] == ']')
        start += stamp + 1;
    else if (g_str_has_prefix(start, "- "))
        start++;
    return memmove(plain, start, strlen(start) + 1);
}
