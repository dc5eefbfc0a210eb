#include "results/import/post.h"

#include "util/fail.h"
#include "util/lines.h"
#include "util/memory.h"
#include "util/strings.h"
#include "util/text.h"

enum { POST_LIMIT = 16 << 20, POST_LINE_LIMIT = 500000 };

struct collector {
    const char *name;
    struct strings raw;
    bool quoted_printable, ended;
};

/* A final = joins two lines, unless it ends a rule or a decorated heading. */
static bool has_soft_break(const char *text)
{
    return g_str_has_suffix(text, "=") && !g_str_has_suffix(text, "==") &&
           !g_str_has_prefix(text, "= ");
}

/* An encoded space or tab, where it cannot be the value of an option, as in isolcpus=20. */
static bool has_encoded_blank(const char *text)
{
    const bool has_unit = strstr(text, "sec");
    for (const char *sign = text; (sign = strchr(sign, '=')); sign++)
        if ((text_starts_with(sign, "=20") || text_starts_with(sign, "=09")) &&
            (sign == text || !g_ascii_isalnum(sign[-1]) || sign[3] == '=' || has_unit))
            return true;
    return false;
}

/* A pasted body has no Content-Transfer-Encoding header, so typical escapes count too. */
static bool shows_quoted_printable(const char *text)
{
    if (!strchr(text, '='))
        return strcasestr(text, "Content-Transfer-Encoding: quoted-printable");
    return strstr(text, "=3D") || strstr(text, "=C2=A0") || g_str_has_prefix(text, "=3E") ||
           g_str_has_suffix(text, "=0D") || has_encoded_blank(text) || has_soft_break(text);
}

static bool collect_line(struct input_line *line, void *context)
{
    struct collector *collector = context;
    if (line->number > POST_LINE_LIMIT)
        return fail("%s has more lines than the limit of %d", collector->name, POST_LINE_LIMIT);
    collector->ended = line->ended;
    collector->quoted_printable |= shows_quoted_printable(line->text);
    strings_add(&collector->raw, line->text);
    return true;
}

static void decode_escapes(char *text)
{
    char *end = text;
    while (*text) {
        const bool escaped = *text == '=' && strspn(text + 1, "0123456789ABCDEF") >= 2;
        const int byte =
            escaped ? g_ascii_xdigit_value(text[1]) * 16 + g_ascii_xdigit_value(text[2]) : 0;
        *end++ = (char)(byte ?: *text);
        text += byte ? strlen("=XX") : 1;
    }
    *end = '\0';
}

/* Joins the raw lines from *index on that soft breaks have split, and decodes them. */
static char *decode_line(const struct strings *raw, size_t *index)
{
    const char *first = raw->items[*index];
    /* Where the encoded text was quoted as it stood, each piece starts with the quote marks. */
    const size_t marks = *first == '>' ? strspn(first, "> ") : 0;
    GString *joined = g_string_new("");
    for (bool continues = true; continues && *index < raw->count; ++*index) {
        const char *line = raw->items[*index], *piece = line;
        for (size_t mark = 0; line != first && mark < marks && *piece == first[mark]; mark++)
            piece++;
        g_string_append_len(joined, piece, (gssize)strlen(piece) - has_soft_break(piece));
        continues = has_soft_break(line);
    }
    decode_escapes(joined->str);
    return g_string_free(joined, FALSE);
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

static void add_line(struct post *post, char *text, size_t number)
{
    static const char *const quote_marks[] = {">", "&gt;", NULL};
    replace_wide_spaces(text);
    size_t depth = 0;
    for (size_t length; (length = prefix_length(text += strspn(text, " \t"), quote_marks)); depth++)
        text += length;
    *APPEND(post->lines, post->count) = (struct post_line){
        g_string_chunk_insert(post->texts, g_strstrip(text)), number, depth, false};
}

bool post_read(FILE *file, const char *name, struct post *post)
{
    struct collector collector = {.name = name};
    const struct strings *raw = &collector.raw;
    *post = (struct post){.texts = g_string_chunk_new(BUFSIZ)};
    const bool read = lines_read_stream(file, name, POST_LIMIT, collect_line, &collector);
    for (size_t i = 0; read && i < raw->count;) {
        const size_t number = i + 1;
        g_autofree char *text =
            collector.quoted_printable ? decode_line(raw, &i) : g_strdup(raw->items[i++]);
        for (char *rest = text, *piece; (piece = strsep(&rest, "\n"));)
            add_line(post, piece, number);
    }
    if (post->count)
        post->lines[post->count - 1].may_be_cut = !collector.ended;
    strings_free(&collector.raw);
    return read;
}

void post_free(struct post *post)
{
    g_string_chunk_free(post->texts);
    free(post->lines);
}

/* The length of the colour code, emphasis or HTML tag at `text`, or 0. */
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
