#include "results/import/reading.h"

#include "results/import/importer.h"
#include "results/import/shell.h"
#include "util/fail.h"
#include "util/text.h"

enum { NOTE_LIMIT = 8, PREFIX_TRIES = 4, FIGURE_LIMIT = 100000 };

struct reader {
    const struct post *post;
    struct figure_blocks *blocks;
    struct import_warnings *warnings;
    struct context_tracker tracker;
    const char *memories[IMPORTER_LIMIT];
    size_t figure_count;
    size_t partial_line; /* of a LINE_PARTIAL whose figure has not come, or 0 */
    const char *partial_reason;
    const char *missing[NOTE_LIMIT]; /* functions that the vDSO lacks, until their figures */
};

/* Only advice: a text is decoded as its header declares, and never by its looks. */
static const char *advice_on_encoding(const char *text)
{
    static const char *const escapes[] = {"=20", "=09", "=3D", "=3E", "=0D", "=C2=A0"};
    bool looks_encoded = g_str_has_suffix(text, "=");
    for (size_t i = 0; i < G_N_ELEMENTS(escapes); i++)
        looks_encoded |= strstr(text, escapes[i]) != NULL;
    return looks_encoded ? "; if it is quoted-printable, import the mail with its header, or start "
                           "the text with "
                           "\"Content-Transfer-Encoding: quoted-printable\" and an empty line"
                         : "";
}

static void report(const struct reader *reader, const struct post_line *line, const char *reason)
{
    warnings_add(reader->warnings, line->number, "not read: %s%s", reason,
                 advice_on_encoding(line->text));
}

static void report_partial(struct reader *reader)
{
    if (reader->partial_line)
        warnings_add(reader->warnings, reader->partial_line, "not read: %s",
                     reader->partial_reason);
    reader->partial_line = 0;
}

/* Whether `name` is a case of `function`: clock-getres-tai is one of clock-getres. */
static bool is_case_of(const char *name, const char *function)
{
    return function && g_str_has_prefix(name, function) &&
           (name[strlen(function)] == '-' || !name[strlen(function)]);
}

/* vdsotest prints its note before or after the figures that it concerns. `function` is interned. */
static void take_note(struct reader *reader, const char *function)
{
    const struct figure_blocks *blocks = reader->blocks;
    struct figure_block *block =
        blocks->count && !reader->tracker.above ? &blocks->items[blocks->count - 1] : NULL;
    if (block && is_case_of(block->rows.items[block->count - 1].on[AXIS_CASE], function)) {
        block->lines[block->count - 1].lacks_vdso = true;
        return;
    }
    size_t slot = 0;
    while (slot < NOTE_LIMIT - 1 && reader->missing[slot] && reader->missing[slot] != function)
        slot++;
    reader->missing[slot] = function;
}

static bool use_note(struct reader *reader, const char *name)
{
    bool found = false;
    for (size_t i = 0; i < NOTE_LIMIT; i++) {
        if (is_case_of(name, reader->missing[i])) {
            reader->missing[i] = NULL;
            found = true;
        }
    }
    return found;
}

static bool is_signed(const char *text)
{
    return *text == '+' || *text == '-';
}

static bool is_whole(const struct post_line *line, bool in_diff)
{
    const char last = line->text[strlen(line->text) - 1];
    if (in_diff)
        return fail(
            "a line of a diff, or a figure with a sign: put each side in a block of its own");
    if (line->may_be_cut && g_ascii_isdigit(last))
        return fail(
            "the text ends within a number, which may be cut short; if not, add a line end");
    return last != '=' || fail("it ends with =, so it may go on in the next line");
}

static bool take_figures(struct reader *reader, size_t index, const struct scanned_row *scanned)
{
    reader->figure_count += scanned->column_count;
    if (reader->figure_count > FIGURE_LIMIT)
        return fail("more figures than the limit of %d", FIGURE_LIMIT);
    struct key key = key_usual(text_intern(scanned->name), scanned->path);
    for (enum axis axis = AXIS_CONDITION; axis < AXIS_COUNT; axis++)
        key.on[axis] = scanned->axes[axis] ?: key.on[axis];
    const struct figure_line line = {
        .line = reader->post->lines[index].number,
        .tool = scanned->tool,
        .tag = scanned->tag,
        .is_throughput = scanned->is_throughput,
        .times_a_stub = scanned->times_a_stub,
        .has_words = scanned->has_words,
        .failed = scanned->failed,
        .lacks_vdso = use_note(reader, scanned->name),
        .starts_piece = scanned->stands_alone,
    };
    if (scanned->remark)
        warnings_add(reader->warnings, line.line, "%s", scanned->remark);
    struct figure_context context = context_take_figures(&reader->tracker, index);
    context.source = scanned->source ?: context.source;
    return blocks_add(reader->blocks, &context, key, line, scanned->figures, scanned->column_count,
                      reader->warnings);
}

/* The rest of a wrapped remark, or one more of the comments with which perf starts. */
static bool continues_output(const struct reader *reader, size_t index)
{
    if (!index || reader->tracker.last_tool_line != index)
        return false;
    const char *text = reader->post->lines[index].text,
               *above = reader->post->lines[index - 1].text;
    const char *bracket = strrchr(above, '(');
    if (bracket && !strchr(bracket, ')'))
        return strchr(text, ')') && !strchr(text, '(');
    return text_starts_with(above, "# ") && text_starts_with(text, "# ") &&
           !shell_parse(text, &(struct shell_line){0});
}

static void take_foreign(struct reader *reader, size_t index, const char *plain)
{
    const struct post_line *line = &reader->post->lines[index];
    const char *example = line->starts_part ? NULL : importer_example_for(plain);
    if (example)
        report(reader, line,
               text_of("it looks like a result: give it a line of its own, as in \"%s\"", example));
    if (!line->starts_part && (importer_starts_as_row(plain) || continues_output(reader, index))) {
        context_take_output(&reader->tracker, index, example != NULL);
        return;
    }
    if (context_take_text(&reader->tracker, index, example != NULL)) {
        report_partial(reader);
        memset(reader->memories, 0, sizeof reader->memories);
    }
    if (reader->tracker.above == line) {
        report_partial(reader);
        memset(reader->missing, 0, sizeof reader->missing);
    }
}

/* Whether the line is a heading and figures, with a colon, a tab or two spaces between. */
static bool read_after_prefix(struct reader *reader, size_t index, const char *plain,
                              struct scanned_row *scanned)
{
    const char *gap = plain;
    for (size_t tries = 0; tries < PREFIX_TRIES; tries++, gap += strspn(gap, ": \t")) {
        while (*gap && *gap != ':' && *gap != '\t' && !text_starts_with(gap, "  "))
            gap++;
        g_autofree char *prefix = g_strstrip(g_strndup(plain, MIN(gap - plain, LABEL_SIZE)));
        if (!*gap || !*prefix || strlen(prefix) >= LABEL_SIZE || strchr("+-", *prefix) ||
            strstr(prefix, ". ") || importer_example_for(prefix))
            return false;
        const char *memories[IMPORTER_LIMIT];
        memcpy(memories, reader->memories, sizeof memories);
        if (importer_read(gap + 1, reader->tracker.command, scanned, memories) == LINE_FIGURES) {
            memcpy(reader->memories, memories, sizeof memories);
            context_take_prefix(&reader->tracker, index, text_intern(prefix));
            return true;
        }
    }
    return false;
}

static enum line_kind read_line(struct reader *reader, size_t index, const char *plain,
                                struct scanned_row *scanned)
{
    if (reader->post->lines[index].starts_part || !*plain)
        return LINE_FOREIGN;
    const enum line_kind kind =
        importer_read(plain + is_signed(plain), reader->tracker.command, scanned, reader->memories);
    return kind == LINE_FOREIGN && !importer_starts_as_row(plain) &&
                   read_after_prefix(reader, index, plain, scanned)
               ? LINE_FIGURES
               : kind;
}

static bool take_line(struct reader *reader, size_t index)
{
    const struct post_line *line = &reader->post->lines[index];
    g_autofree char *plain = post_without_markup(line->text);
    struct scanned_row scanned;
    const enum line_kind kind = read_line(reader, index, plain, &scanned);
    if (kind == LINE_FOREIGN) {
        take_foreign(reader, index, plain);
        return true;
    }
    if (kind == LINE_FIGURES || kind == LINE_SKIPPED)
        reader->partial_line = 0;
    if (kind == LINE_FIGURES)
        return is_whole(line, is_signed(plain)) && take_figures(reader, index, &scanned);
    report_partial(reader);
    if (kind == LINE_NO_VDSO)
        take_note(reader, text_intern(scanned.name));
    if (kind == LINE_SKIPPED)
        report(reader, line, fail_message());
    if (kind == LINE_PARTIAL) {
        reader->partial_line = line->number;
        reader->partial_reason = text_intern(fail_message());
    }
    context_take_output(&reader->tracker, index, kind == LINE_SKIPPED || kind == LINE_PARTIAL);
    return kind != LINE_AMBIGUOUS;
}

bool reading_find_blocks(const struct post *post, const char *name, struct figure_blocks *blocks,
                         struct import_warnings *warnings)
{
    struct reader reader = {
        .post = post, .blocks = blocks, .warnings = warnings, .tracker = {.post = post}};
    for (size_t i = 0; i < post->count; i++)
        if (!take_line(&reader, i))
            return fail("%s:%zu: %s%s", name, post->lines[i].number, fail_message(),
                        advice_on_encoding(post->lines[i].text));
    report_partial(&reader);
    blocks->after_last = reader.tracker.first;
    return blocks_finish(blocks, warnings) || fail("%s: %s", name, fail_message());
}
