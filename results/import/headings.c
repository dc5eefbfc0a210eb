#include "results/import/headings.h"

#include "util/text.h"

enum { TITLE_WORDS = 5, WRAPPED_LENGTH = 55, LISTING_LINES = 3 };

/* In UTF-8, the lead bytes 0xc2 and 0xe2 start symbols and punctuation. */
static bool has_letter_or_digit(const char *text)
{
    for (; *text; text++)
        if (g_ascii_isalnum(*text) || ((uint8_t)*text > 0xc2 && (uint8_t)*text != 0xe2))
            return true;
    return false;
}

static bool starts_with_any(const char *text, const char *const *starts)
{
    while (*starts && !text_starts_with(text, *starts))
        starts++;
    return *starts;
}

static bool is_omission(const char *text)
{
    static const char *const marks[] = {"[snip]", "<snip>", "(snip)", "[cut]",  "[...]",    "[..]",
                                        "(...)",  "<...>",  "...",    "\u2026", "[\u2026]", NULL};
    return text_index(marks, text) >= 0;
}

static bool is_filler(const char *text)
{
    static const char *const markup[] = {"<pre>",       "</pre>",        "<code>",
                                         "</code>",     "<details>",     "</details>",
                                         "<pre><code>", "</code></pre>", NULL};
    return !has_letter_or_digit(text) || text_starts_with(text, "```") ||
           text_starts_with(text, "~~~") || text_index(markup, text) >= 0;
}

static size_t heading_level(const struct post *post, size_t index)
{
    const char *text = post->lines[index].text;
    const size_t hashes = strspn(text, "#");
    if (hashes && hashes < INFORMAL_LEVEL && text[hashes] == ' ')
        return hashes;
    const char *below = index + 1 < post->count ? post->lines[index + 1].text : "";
    if (strlen(below) < 3)
        return INFORMAL_LEVEL;
    return !below[strspn(below, "=")] ? 1 : !below[strspn(below, "-")] ? 2 : INFORMAL_LEVEL;
}

static bool drop_colon(char *text)
{
    static const char *const colons[] = {":", "::", ":-", "\uff1a"};
    size_t length = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(colons); i++)
        length = g_str_has_suffix(text, colons[i]) ? strlen(colons[i]) : length;
    text[strlen(text) - length] = '\0';
    return length;
}

/* Strips the marks of a heading such as "**After:**" or "== After ==", and says which it had. */
static enum heading_mark strip_marks(char **text)
{
    const bool has_colon = drop_colon(*text);
    char *start = *text, *end = start + strlen(start), *summary = strstr(start, "<summary>");
    if (summary && g_str_has_suffix(start, "</summary>")) {
        start = summary + strlen("<summary>");
        *(end -= strlen("</summary>")) = '\0';
    }
    while (end - start > 2 && *start == end[-1] && strchr("=*-~_#", *start))
        start++, *--end = '\0';
    const bool enclosed = start != *text;
    const bool has_bullet = !enclosed && *start && strchr("-*", *start) && start[1] == ' ';
    *text = g_strstrip(start + has_bullet);
    drop_colon(*text);
    g_strchomp(*text);
    return enclosed ? HEADING_ENCLOSED : has_colon ? HEADING_COLON : HEADING_BARE;
}

static size_t count_words(const char *text)
{
    size_t count = 0;
    for (; *(text += strspn(text, " \t|")); text += strcspn(text, " \t|"))
        count++;
    return count;
}

/* A mail's greeting, farewell and tags. */
static bool is_formula(const char *text)
{
    static const char *const starts[] = {"Hi ",       "Hello",   "Dear ",        "Thanks",
                                         "Thank you", "Regards", "Best regards", "Cheers",
                                         "Link: ",    "Fixes: ", "Cc: ",         NULL};
    return (starts_with_any(text, starts) && !g_str_has_suffix(text, ":")) ||
           g_str_equal(text, "Hi") || strstr(text, "-by: ");
}

/* In another language, it is known by its time of day or its address, above a quotation. */
static bool is_attribution(const struct post *post, size_t index)
{
    const char *text = post->lines[index].text, *colon = strchr(text, ':');
    if (g_str_has_suffix(text, "wrote:") || g_str_has_suffix(text, "writes:"))
        return true;
    const bool has_time =
        colon && colon > text && g_ascii_isdigit(colon[-1]) && g_ascii_isdigit(colon[1]);
    const bool has_address = strchr(text, '<') && strchr(text, '@');
    size_t below = index + 1;
    below += below < post->count && !*post->lines[below].text;
    return (has_time || has_address) && below < post->count &&
           post->lines[below].depth > post->lines[index].depth;
}

static bool starts_header(const char *text)
{
    static const char *const fields[] = {"From:", "Subject:", "Received:", "Return-Path:", NULL};
    return starts_with_any(text, fields) ||
           (text_starts_with(text, "commit ") &&
            strspn(text + strlen("commit "), "0123456789abcdef") >= 40);
}

/* "^^^ unpatched", "that was without it". */
static bool points_up(const char *text)
{
    static const char *const starts[] = {"^",      "\u2191", "that ",  "That ",
                                         "those ", "Those ", "which ", NULL};
    return starts_with_any(text, starts) || strstr(text, "above") || strstr(text, "Above");
}

static bool ends_sentence(const char *text)
{
    return *text && strchr(".!?", text[strlen(text) - 1]);
}

static const char *last_sentence(const char *text)
{
    const char *start = text, *const past_number = text + strspn(text, G_CSET_DIGITS);
    for (const char *stop = text; (stop = strpbrk(stop, ".!?")); stop++) {
        const char *next = stop + 1 + strspn(stop + 1, " ");
        const bool abbreviates = stop - text >= 2 &&
                                 (text_starts_with(stop - 2, "vs") || stop[-2] == '.') &&
                                 g_ascii_isalpha(stop[-1]);
        const bool enumerates = stop == past_number;
        if (next > stop + 1 && g_ascii_isalpha(*next) && !abbreviates && !enumerates)
            start = next;
    }
    return start;
}

/* Whether a mailer may have broken the line `above` before `text`. */
static bool is_wrapped(const char *above, const char *text)
{
    const size_t length = strlen(above);
    if (length < WRAPPED_LENGTH || count_words(above) <= TITLE_WORDS ||
        strchr(".!?:", above[length - 1]))
        return false;
    return g_ascii_islower(*text) || g_ascii_islower(above[length - 1]) || above[length - 1] == ',';
}

/* The line's last sentence, with its start if that is on the lines above; NULL if it is too long.
 */
static char *take_sentence(struct heading_reader *reader, const char *text, struct text_line *line)
{
    const char *last = last_sentence(text);
    const bool is_joined = line->continues && last == text;
    char *sentence = is_joined ? g_strdup_printf("%s %s", reader->sentence, text) : g_strdup(last);
    line->ends_prose = last != text;
    reader->in_long_sentence = (is_joined && reader->in_long_sentence) ||
                               g_strlcpy(reader->sentence, sentence, LABEL_SIZE) >= LABEL_SIZE;
    if (reader->in_long_sentence)
        g_clear_pointer(&sentence, g_free);
    return sentence;
}

/* Without a mark, only text that is a paragraph by itself can be taken for a heading. */
static enum text_kind judge_unmarked(struct heading_reader *reader, const struct post *post,
                                     struct text_line *line)
{
    struct heading *heading = &line->heading;
    const char *text = heading->text, last = text[strlen(text) - 1];
    if (reader->in_paragraph || points_up(text) || is_formula(text) || last == ',' || last == ';' ||
        last == '?')
        return TEXT_PROSE;
    if (ends_sentence(text)) {
        heading->mark = HEADING_SENTENCE;
        return heading->index + 1 < post->count && *post->lines[heading->index + 1].text
                   ? TEXT_HEADING
                   : TEXT_PROSE;
    }
    reader->bare_lines += !line->continues;
    return reader->bare_lines < LISTING_LINES ? TEXT_HEADING : TEXT_LISTING;
}

/* The marks with which a line starts, and its level. */
static const char *form_of(const char *typed, size_t level)
{
    const int marks = (int)MIN(strspn(typed, "=*-~_#"), INFORMAL_LEVEL);
    g_autofree char *form = g_strdup_printf("%zu%.*s", level, marks, typed);
    return text_intern(form);
}

/*
 * A colon, within the markup or after it, announces what follows, and so does a fold's summary.
 * In "Figure 1:" it announces only the caption's own words.
 */
static bool points_down(const char *typed)
{
    static const char *const numbered[] = {"Figure ", "Fig. ", "Table ", "Listing ", NULL};
    if (starts_with_any(typed + strspn(typed, "*_# "), numbered))
        return false;
    g_autofree char *text = g_strdup(typed);
    for (size_t length = strlen(text); length && strchr("=*~_# ", text[length - 1]);)
        text[--length] = '\0';
    return drop_colon(text) || g_str_has_suffix(text, "</summary>");
}

static struct text_line read_words(struct heading_reader *reader, const struct post *post,
                                   size_t index)
{
    const char *typed = post->lines[index].text;
    const size_t level = heading_level(post, index);
    struct text_line line = {.kind = TEXT_PROSE, .heading = {.index = index, .level = level}};
    const bool is_formal = level != INFORMAL_LEVEL;
    line.continues = !is_formal && reader->next == index && index &&
                     is_wrapped(post->lines[index - 1].text, typed);
    g_autofree char *copy =
        is_formal ? g_strdup(typed + strspn(typed, "#")) : take_sentence(reader, typed, &line);
    reader->in_paragraph |= line.ends_prose;
    char *text = copy ? g_strstrip(copy) : NULL;
    const enum heading_mark mark = text ? strip_marks(&text) : HEADING_BARE;
    if (!text || !*text || strlen(text) >= LABEL_SIZE)
        return line;
    line.heading.text = g_string_chunk_insert(post->texts, text);
    line.heading.mark = is_formal ? HEADING_FORMAL : mark;
    line.heading.is_long = count_words(text) > TITLE_WORDS;
    line.heading.is_remark =
        points_up(text) || (!is_formal && (line.heading.is_long || ends_sentence(text)));
    line.kind =
        heading_is_marked(&line.heading) ? TEXT_HEADING : judge_unmarked(reader, post, &line);
    if (heading_is_marked(&line.heading))
        reader->bare_lines = 0;
    reader->in_paragraph =
        !heading_is_marked(&line.heading) && (reader->in_paragraph || ends_sentence(text));
    return line;
}

struct text_line heading_read(struct heading_reader *reader, const struct post *post, size_t index)
{
    const struct post_line *line = &post->lines[index];
    if (is_omission(line->text) || is_filler(line->text))
        return (struct text_line){.kind = is_omission(line->text) ? TEXT_OMISSION : TEXT_FILLER};
    if (reader->next != index || (index && line[-1].depth != line->depth))
        *reader = (struct heading_reader){0};
    reader->in_header =
        starts_header(line->text) || (reader->in_header && !g_str_has_suffix(line->text, ":"));
    struct text_line read = {.kind = reader->in_header ? TEXT_HEADER : TEXT_ATTRIBUTION};
    if (!reader->in_header && !is_attribution(post, index))
        read = read_words(reader, post, index);
    const bool has_markup = read.kind == TEXT_PROSE && strchr("*_", *line->text);
    if ((read.kind == TEXT_HEADING || has_markup) && !points_down(line->text))
        read.form = read.heading.form = form_of(line->text, read.heading.level);
    reader->next = index + 1;
    return read;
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
