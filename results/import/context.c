#include "results/import/context.h"

#include "results/import/shell.h"
#include "util/text.h"

static size_t depth_of(const struct context_tracker *tracker, size_t index)
{
    return MIN(tracker->post->lines[index].depth, QUOTE_DEPTH - 1);
}

/* To the text around it, a quotation is prose. */
static void interrupt_outside(struct context_tracker *tracker, size_t depth)
{
    for (size_t i = 0; i < depth; i++)
        outline_interrupt(&tracker->outlines[i]);
}

static void end_from(struct context_tracker *tracker, size_t depth)
{
    for (; depth < QUOTE_DEPTH; depth++)
        tracker->outlines[depth] = (struct outline){0};
    tracker->text_reach = SIZE_MAX;
    tracker->keeps_quotation = false;
}

/* What follows "--" is a signature. */
static void note_first_words(struct context_tracker *tracker, size_t index, const char *form)
{
    const struct post_line *lines = tracker->post->lines;
    struct first_text *first = &tracker->first;
    if (!tracker->last_tool_line)
        return;
    if (!first->index)
        *first = (struct first_text){
            .index = index,
            .text = lines[index].text,
            .form = g_str_equal(lines[index - 1].text, "--") ? NULL : form,
            .touches_above = tracker->last_empty_line < tracker->last_tool_line,
        };
    first->is_last = first->index == index || (first->end + 1 == index && form == first->form);
    if (first->is_last) {
        first->end = index;
        first->touches_below = index + 1 < tracker->post->count && *lines[index + 1].text;
    }
}

static void note_text(struct context_tracker *tracker, size_t index)
{
    tracker->above = &tracker->post->lines[index];
    tracker->may_have_titles = false;
    tracker->text_reach = MAX(tracker->text_reach, tracker->above->depth + 1);
    tracker->command = tracker->host = NULL;
    interrupt_outside(tracker, depth_of(tracker, index));
}

static void add_title(struct context_tracker *tracker, size_t index, const char *title)
{
    if (!*title || strlen(title) >= LABEL_SIZE)
        return;
    note_text(tracker, index);
    outline_add(&tracker->outlines[depth_of(tracker, index)],
                (struct heading){
                    .text = title, .index = index, .level = INFORMAL_LEVEL, .mark = HEADING_COLON},
                false);
}

void context_take_prefix(struct context_tracker *tracker, size_t index, const char *prefix)
{
    const struct outline *outline = &tracker->outlines[depth_of(tracker, index)];
    const bool is_repeated =
        !tracker->above && outline->count && outline->headings[outline->count - 1].text == prefix;
    if (!is_repeated)
        add_title(tracker, index, prefix);
}

/* Another command may have changed the machine, and outdates what an earlier one printed. */
static void take_command(struct context_tracker *tracker, size_t index,
                         const struct shell_line *line)
{
    tracker->has_blank = true;
    if (line->runs_tool) {
        add_title(tracker, index, line->comment);
        tracker->may_have_titles = false;
        tracker->command = line->command;
        tracker->host = line->host;
    } else if (*line->command) {
        note_text(tracker, index);
        outline_drop(&tracker->outlines[depth_of(tracker, index)], HEADING_OUTPUT, 0);
        tracker->output_index = index + 1;
    }
}

/* Whoever quotes may have left out a heading. */
static void take_omission(struct context_tracker *tracker, size_t index)
{
    const size_t depth = depth_of(tracker, index);
    for (size_t i = depth + 1; i < QUOTE_DEPTH; i++) {
        if (tracker->outlines[i].count) {
            outline_interrupt(&tracker->outlines[i]);
            tracker->outlines[i].earlier = tracker->outlines[i].count;
            tracker->outlines[i].is_spent = true;
        }
    }
    tracker->least_omission = MIN(tracker->least_omission ?: SIZE_MAX, depth + 1);
}

static void take_words(struct context_tracker *tracker, size_t index, struct text_line *line)
{
    const size_t depth = depth_of(tracker, index);
    struct outline *outline = &tracker->outlines[depth];
    const bool is_unmarked = line->kind == TEXT_HEADING && !heading_is_marked(&line->heading);
    note_text(tracker, index);
    note_first_words(tracker, index, line->form);
    tracker->may_have_titles = line->kind == TEXT_HEADING || line->kind == TEXT_PROSE;
    if (is_unmarked && index && tracker->output_index == index)
        line->heading.mark = HEADING_OUTPUT;
    if (line->kind == TEXT_HEADER || line->kind == TEXT_ATTRIBUTION)
        end_from(tracker, depth + (line->kind == TEXT_ATTRIBUTION));
    if (line->kind == TEXT_LISTING) {
        outline_drop(outline, HEADING_BARE, index - 2);
        outline_drop(outline, HEADING_OUTPUT, index - 2);
    } else if (line->kind != TEXT_HEADING || line->ends_prose) {
        outline_interrupt(outline);
    }
    if (line->kind == TEXT_HEADING)
        outline_add(outline, line->heading, line->continues);
}

bool context_take_text(struct context_tracker *tracker, size_t index, bool has_figure)
{
    const struct post_line *typed = &tracker->post->lines[index];
    struct shell_line shell;
    if (!*typed->text)
        tracker->last_empty_line = index + 1;
    if (typed->starts_part) {
        note_first_words(tracker, index, NULL);
        end_from(tracker, 0);
        note_text(tracker, index);
        add_title(tracker, index, typed->text);
        tracker->above = NULL;
        return true;
    }
    if (shell_parse(typed->text, &shell)) {
        take_command(tracker, index, &shell);
        return true;
    }
    struct text_line line = heading_read(&tracker->reader, tracker->post, index);
    if (has_figure && line.kind == TEXT_HEADING && !heading_is_marked(&line.heading))
        line.kind = TEXT_PROSE;
    tracker->has_blank = true;
    if (line.kind == TEXT_OMISSION)
        take_omission(tracker, index);
    else if (line.kind != TEXT_FILLER)
        take_words(tracker, index, &line);
    return line.kind == TEXT_PROSE || line.kind == TEXT_HEADER;
}

/* A heading outside a quotation names its figures only where the quotation has no headings. */
static struct outline *outline_for(struct context_tracker *tracker, size_t depth)
{
    struct outline *own = &tracker->outlines[depth];
    for (size_t i = depth; i && !own->count && !tracker->keeps_quotation; i--)
        if (outline_has_name(&tracker->outlines[i - 1]))
            return &tracker->outlines[i - 1];
    return own;
}

void context_take_output(struct context_tracker *tracker, size_t index, bool is_result)
{
    tracker->last_tool_line = index + 1;
    if (is_result)
        outline_settle(outline_for(tracker, depth_of(tracker, index)));
}

static enum figure_gap gap_before(const struct context_tracker *tracker, size_t depth)
{
    if (tracker->text_reach > depth ||
        (tracker->least_omission && tracker->least_omission <= depth))
        return BETWEEN_TEXT;
    return tracker->text_reach ? BETWEEN_ASIDE : tracker->has_blank ? BETWEEN_BLANK : BETWEEN_NONE;
}

struct figure_context context_take_figures(struct context_tracker *tracker, size_t index)
{
    const size_t depth = depth_of(tracker, index), typed_depth = tracker->post->lines[index].depth;
    struct outline *outline = outline_for(tracker, depth);
    const bool is_named = outline_has_name(outline);
    outline_settle(outline);
    const struct figure_context context = {
        .gap = is_named ? BETWEEN_TEXT : gap_before(tracker, typed_depth),
        .depth = typed_depth,
        .source = tracker->host ?: "",
        .outline = *outline,
        .is_named = is_named,
        .above = tracker->above,
        .above_index = tracker->above ? (size_t)(tracker->above - tracker->post->lines) : 0,
        .may_have_titles = tracker->may_have_titles,
        .first = tracker->first,
    };
    outline->is_spent = true;
    outline->has_prose = false;
    interrupt_outside(tracker, depth);
    if (context.gap == BETWEEN_TEXT || !tracker->has_figures || !depth)
        tracker->keeps_quotation = depth && outline == &tracker->outlines[depth];
    tracker->has_figures = true;
    tracker->last_tool_line = index + 1;
    tracker->has_blank = false;
    tracker->text_reach = tracker->least_omission = 0;
    tracker->above = NULL;
    tracker->first = (struct first_text){0};
    return context;
}
