#include "results/import/post.h"

#include "util/fail.h"
#include "util/lines.h"
#include "util/memory.h"
#include "util/text.h"

enum { POST_LIMIT = 16 << 20, POST_LINE_LIMIT = 500000 };

struct collector {
    const char *name;
    struct post raw;
    bool quoted_printable, ended;
};

/* A final = joins two lines, unless it ends a rule or a decorated heading. */
static bool has_soft_break(const char *text)
{
    return g_str_has_suffix(text, "=") && !g_str_has_suffix(text, "==") &&
           !(g_str_has_prefix(text, "= "));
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
    *APPEND(collector->raw.lines, collector->raw.count) =
        (struct post_line){.text = g_strdup(line->text), .number = line->number};
    return true;
}

static void decode_escapes(char *text)
{
    char *end = text;
    while (*text) {
        if (text[0] == '=' && text[1] && text[2] && strchr("0123456789ABCDEF", text[1]) &&
            strchr("0123456789ABCDEF", text[2]) && !text_starts_with(text, "=00")) {
            *end++ = (char)strtol((char[]){text[1], text[2], '\0'}, NULL, 16);
            text += 3;
        } else {
            *end++ = *text++;
        }
    }
    *end = '\0';
}

/* Joins the raw lines from *index on that soft breaks have split, and decodes them. */
static char *decode_line(const struct post *raw, size_t *index)
{
    const struct post_line *lines = raw->lines + *index;
    size_t count = 1;
    while (*index + count < raw->count && has_soft_break(lines[count - 1].text))
        count++;
    /* Where the encoded text was quoted as it stood, each piece starts with the quote marks. */
    const size_t marks = lines[0].text[0] == '>' ? strspn(lines[0].text, "> ") : 0;
    GString *joined = g_string_new("");
    for (size_t i = 0; i < count; i++) {
        const char *piece = lines[i].text;
        for (size_t mark = 0; i && mark < marks && *piece == lines[0].text[mark]; mark++)
            piece++;
        g_string_append_len(joined, piece, (gssize)strlen(piece) - has_soft_break(piece));
    }
    *index += count;
    decode_escapes(joined->str);
    return g_string_free(joined, FALSE);
}

/* Mailers indent with no-break spaces; a single one between digits separates thousands. */
static void replace_wide_spaces(char *text)
{
    static const char *const spaces[] = {"\u00a0", "\u2009", "\u202f", "&nbsp;", "\xa0"};
    const char *const start = text;
    char *end = text;
    while (*text) {
        size_t length = 0;
        for (size_t i = 0; i < G_N_ELEMENTS(spaces) && !length; i++)
            length =
                *text == *spaces[i] && text_starts_with(text, spaces[i]) ? strlen(spaces[i]) : 0;
        if (length) {
            const bool in_number =
                end > start && g_ascii_isdigit(end[-1]) && g_ascii_isdigit(text[length]);
            *end++ = in_number ? '\'' : ' ';
        } else {
            length = text_decode(text, &(uint32_t){0});
            length += !length;
            end = (char *)memmove(end, text, length) + length;
        }
        text += length;
    }
    *end = '\0';
}

static void add_line(struct post *post, char *text, size_t number)
{
    replace_wide_spaces(text);
    size_t depth = 0;
    for (;; depth++) {
        text += strspn(text, " \t");
        if (*text != '>' && !text_starts_with(text, "&gt;"))
            break;
        text += *text == '>' ? 1 : strlen("&gt;");
    }
    *APPEND(post->lines, post->count) =
        (struct post_line){g_strdup(g_strstrip(text)), number, depth, false};
}

bool post_read(FILE *file, const char *name, struct post *post)
{
    struct collector collector = {.name = name};
    const struct post *raw = &collector.raw;
    const bool read = lines_read_stream(file, name, POST_LIMIT, collect_line, &collector);
    for (size_t i = 0; read && i < raw->count;) {
        const size_t number = raw->lines[i].number;
        g_autofree char *text =
            collector.quoted_printable ? decode_line(raw, &i) : g_strdup(raw->lines[i++].text);
        for (char *rest = text, *piece; (piece = strsep(&rest, "\n"));)
            add_line(post, piece, number);
    }
    if (post->count)
        post->lines[post->count - 1].may_be_cut = !collector.ended;
    post_free(&collector.raw);
    return read;
}

void post_free(struct post *post)
{
    for (size_t i = 0; i < post->count; i++)
        free(post->lines[i].text);
    free(post->lines);
    *post = (struct post){0};
}

/* The length of the colour code, emphasis or HTML tag at `text`, or 0. */
static size_t markup_length(const char *text)
{
    static const char *const marks[] = {"`", "*", "<pre>", "</pre>", "<code>", "</code>", "<br>"};
    if (text_starts_with(text, "\033[")) {
        const size_t length = 2 + strspn(text + 2, "0123456789;");
        return g_ascii_isalpha(text[length]) ? length + 1 : 0;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        if (*text == *marks[i] && text_starts_with(text, marks[i]))
            return strlen(marks[i]);
    return 0;
}

static const char *past_prefix(const char *text)
{
    text += strspn(text, " \t|#");
    const size_t stamp = text[0] == '[' ? 1 + strspn(text + 1, " 0123456789.:") : 0;
    if (stamp > 1 && text[stamp] == ']')
        return text + stamp + 1;
    return g_str_has_prefix(text, "- ") ? text + 1 : text;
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
    const char *start = past_prefix(g_strstrip(plain));
    return memmove(plain, start, strlen(start) + 1);
}
