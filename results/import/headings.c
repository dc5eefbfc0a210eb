#include "results/import/headings.h"

#include "results/import/importer.h"
#include "util/text.h"

enum { TITLE_WORDS = 5, HEADING_REACH = 8, WRAPPED_LENGTH = 55, INFORMAL = HEADING_LEVELS };

/* In UTF-8, the lead bytes 0xc2 and 0xe2 start symbols and punctuation. */
static bool has_letter_or_digit(const char *text)
{
    for (; *text; text++)
        if (g_ascii_isalnum(*text) || ((uint8_t)*text > 0xc2 && (uint8_t)*text != 0xe2))
            return true;
    return false;
}

/* After a prompt such as "$ ", "host:~# " or "[me@host dir]$ ", or a bare "./program". */
static bool is_command(const char *text)
{
    const size_t word = text[0] == '[' ? strcspn(text, "]") + 2 : strcspn(text, " ");
    const bool prompted = word && word < strlen(text) && text[word] == ' ' &&
                          (text[word - 1] == '$' || (text[word - 1] == '#' && text[0] != '#'));
    text += g_str_has_prefix(text, "# ") ? 2 : 0;
    return prompted || g_str_has_prefix(text, "./") ||
           (g_str_has_prefix(text, "perf bench ") && !g_str_has_suffix(text, ":"));
}

bool heading_is_filler(const char *text)
{
    static const char *const markup[] = {"<pre>",  "</pre>", "<code>", "</code>",    "<details>",
                                         "[snip]", "<snip>", "(snip)", "</details>", NULL};
    if (!has_letter_or_digit(text) || g_str_has_prefix(text, "```") ||
        g_str_has_prefix(text, "~~~") || text_index(markup, text) >= 0)
        return true;
    return is_command(text) && importer_mentions_command(text);
}

/* 1 for "# " or a line of = below, 2 for "## " or a line of -, and so on. */
static size_t heading_level(const struct post *post, size_t index)
{
    const char *text = post->lines[index].text;
    const size_t hashes = strspn(text, "#");
    if (hashes && hashes < HEADING_LEVELS && text[hashes] == ' ' && !is_command(text))
        return hashes;
    const char *below = index + 1 < post->count ? post->lines[index + 1].text : "";
    if (strlen(below) < 3)
        return INFORMAL;
    return !below[strspn(below, "=")] ? 1 : !below[strspn(below, "-")] ? 2 : INFORMAL;
}

static void drop_colon(char *text)
{
    if (g_str_has_suffix(text, ":"))
        text[strlen(text) - 1] = '\0';
}

/* Strips the marks of a heading such as "**After:**" or "== After =="; true if it had any. */
static bool strip_marks(char **text)
{
    const bool has_colon = g_str_has_suffix(*text, ":");
    drop_colon(*text);
    char *start = *text, *end = start + strlen(start);
    while (end - start > 2 && *start == end[-1] && strchr("=*-~", *start))
        start++, *--end = '\0';
    const bool enclosed = start != *text;
    *text = g_strstrip(start);
    drop_colon(*text);
    return has_colon || enclosed;
}

static size_t count_words(const char *text)
{
    size_t count = 0;
    for (; *(text += strspn(text, " \t|")); text += strcspn(text, " \t|"))
        count++;
    return count;
}

/* Too long a text is cut at the start of a UTF-8 character. */
static void set_label(char label[LABEL_SIZE], const char *text)
{
    size_t length = strnlen(text, LABEL_SIZE - 1);
    while (length && (text[length] & 0xc0) == 0x80)
        length--;
    *(char *)mempcpy(label, text, length) = '\0';
}

/* The line, after the start of its sentence if a mailer wrapped that from the line above. */
static char *unwrapped(const struct post *post, size_t index)
{
    const struct post_line *line = &post->lines[index];
    const char *above = index && line[-1].depth == line->depth ? line[-1].text : "";
    const size_t length = strlen(above);
    if (length < WRAPPED_LENGTH || !g_ascii_islower(line->text[0]) ||
        strchr(".:!?)", above[length - 1]) || strchr(above, ':') ||
        count_words(above) <= TITLE_WORDS)
        return g_strdup(line->text);
    for (const char *stop; (stop = strstr(above, ". "));)
        above = stop + 2;
    return g_strdup_printf("%s %s", above, line->text);
}

/* A mail's header, greeting, attributions and tags, which are never headings. */
static bool is_mail_boilerplate(const struct post *post, size_t index, struct outline *outline)
{
    static const char *const header_starts[] = {
        "From:", "Subject:", "Received:", "Return-Path:", "Date:", "To:", "Cc:", "Content-"};
    const char *text = post->lines[index].text;
    outline->in_mail_header &=
        index && *post->lines[index - 1].text && !g_str_has_suffix(text, ":");
    for (size_t i = 0; i < G_N_ELEMENTS(header_starts); i++)
        outline->in_mail_header |= g_str_has_prefix(text, header_starts[i]);
    return outline->in_mail_header || g_str_has_prefix(text, "Hi ") || g_str_equal(text, "Hi,") ||
           g_str_has_prefix(text, "Hello") || g_str_has_suffix(text, " wrote:") ||
           g_str_has_suffix(text, " writes:") || strstr(text, "-by: ");
}

static enum heading_rank rank_of(const char *text, bool marked)
{
    if (!*text)
        return RANK_NONE;
    if (marked)
        return RANK_MARKED;
    const bool ends_remark = g_str_has_suffix(text, ")") && !strchr(text, '(');
    const bool is_sentence =
        count_words(text) > TITLE_WORDS || ends_remark || strchr(".,;!?", text[strlen(text) - 1]);
    return is_sentence ? RANK_SENTENCE : RANK_TITLE;
}

struct heading heading_read(const struct post *post, size_t index, struct outline *outline)
{
    const struct post_line *line = &post->lines[index];
    struct heading heading = {.line = line->number, .depth = line->depth};
    if (is_mail_boilerplate(post, index, outline))
        return heading;
    const size_t level = heading_level(post, index);
    g_autofree char *copy = level == INFORMAL ? unwrapped(post, index) : g_strdup(line->text);
    char *text = g_strstrip(copy + (level == INFORMAL ? 0 : strspn(copy, "#")));
    const bool marked = strip_marks(&text) || level != INFORMAL;
    heading.in_outline = level != INFORMAL;
    heading.rank = rank_of(text, marked);
    set_label(heading.label, text);

    for (size_t i = 1; i < HEADING_LEVELS; i++) {
        if (i < level && *outline->headings[i])
            set_label(heading.section, outline->headings[i]);
        else if (i >= level)
            set_label(outline->headings[i], i == level ? heading.label : "");
    }
    return heading;
}

void heading_prefer(struct heading *best, const struct heading *later)
{
    const struct heading earlier = *best;
    const bool is_stale = !earlier.in_outline && later->line > earlier.line + HEADING_REACH;
    if (later->rank == RANK_NONE || (later->rank < earlier.rank && !is_stale))
        return;
    *best = *later;
    best->needs_section = (earlier.in_outline || earlier.needs_section) && !later->in_outline &&
                          count_words(later->label) > TITLE_WORDS;
    /* A heading divides blocks even when a nearer sentence makes the better label. */
    best->rank = later->rank > earlier.rank ? later->rank : earlier.rank;
}

/* The title of a column that holds names or changes, and no times. */
static bool is_side_title(const char *title)
{
    static const char *const words[] = {
        "case",       "call",        "clock",  "function", "test",  "name",    "path",     "api",
        "benchmark",  "diff",        "delta",  "change",   "gain",  "speedup", "speed-up", "ratio",
        "difference", "improvement", "remark", "note",     "notes", NULL};
    g_autofree char *lower = g_ascii_strdown(title, -1);
    return text_index(words, lower) >= 0 || strchr(title, '%');
}

void heading_column_titles(const char *text, size_t count, struct strings *titles)
{
    static const char *const gaps[] = {"  ", " vs. ", " vs ", " -> ", " => "};
    g_autofree char *marked = g_strndup(text, count * LABEL_SIZE);
    for (size_t i = 0; i < G_N_ELEMENTS(gaps); i++)
        for (char *gap = marked; (gap = strstr(gap, gaps[i]));)
            memset(gap, '|', strlen(gaps[i]));
    g_auto(auto_strings) cells = {0};
    /* Two spaces after a full stop divide sentences, not titles. */
    if (!strstr(marked, ".|"))
        strings_split(&cells, marked, "|\t");
    for (size_t i = 0; i < cells.count; i++) {
        char *title = cells.items[i];
        strip_marks(&title);
        if (!is_side_title(title))
            strings_add(titles, title);
    }
    if (titles->count != count)
        strings_free(titles);
}
