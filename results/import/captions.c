/*
 * A series is lines of one form, each the first text below figures and a heading of the next ones.
 * Headings have one more such line above the first figures, which opens the series. Captions have
 * one more below the last figures, which closes it.
 */
#include "results/import/captions.h"

#include "results/import/wording.h"

struct line_series {
    size_t start, end; /* its lines head the blocks from `start` to before `end` */
    const struct heading *opening;
    const struct first_text *first, *last, *closing;
    bool is_innermost; /* no other heading stands between its first line and the figures */
};

/* The text above a block, or below the last one. */
static const struct first_text *text_above(const struct figure_blocks *blocks, size_t index)
{
    return index < blocks->count ? &blocks->items[index].context.first : &blocks->after_last;
}

static bool is_from(const struct heading *heading, const struct first_text *text)
{
    return heading->form && text->form && heading->index >= text->index &&
           heading->index <= text->end;
}

/* The innermost of a block's headings that is from `text`, or NULL. */
static const struct heading *heading_from(const struct figure_block *block,
                                          const struct first_text *text)
{
    const struct outline *outline = &block->context.outline;
    for (size_t i = outline->count; i--;)
        if (is_from(&outline->headings[i], text))
            return &outline->headings[i];
    return NULL;
}

static bool is_innermost(const struct figure_block *block, const struct heading *heading)
{
    return heading && heading == outline_last(&block->context.outline);
}

/* It has to name the figures as the series would: a title does not, nor a bare outer line. */
static const struct heading *find_opening(const struct figure_blocks *blocks,
                                          const struct line_series *series)
{
    const struct figure_block *block = &blocks->items[series->start - 1];
    while (block > blocks->items && block_follows_directly(block))
        block--;
    const struct outline *outline = &block->context.outline;
    for (size_t i = outline->count; i--;) {
        const struct heading *heading = &outline->headings[i];
        const bool is_in_force = block->context.is_named || heading->mark == HEADING_FORMAL;
        const bool is_in_place =
            heading_is_marked(heading) || is_innermost(block, heading) || !series->is_innermost;
        if (heading->form == series->first->form && is_in_force && is_in_place &&
            !wording_is_generic(heading->text))
            return heading;
    }
    return NULL;
}

/* Whether `text` heads no figures and reads as the other side of `last`, whatever its form. */
static bool is_stray_pair(const struct first_text *last, const struct first_text *text,
                          const struct figure_block *below)
{
    const bool is_heading = below && below->context.is_named &&
                            outline_last(&below->context.outline)->index == text->index;
    return text->index && !is_heading && wording_is_pair(last->text, text->text);
}

static struct line_series follow_series(const struct figure_blocks *blocks, size_t start)
{
    const struct figure_block *items = blocks->items;
    struct line_series series = {.start = start, .first = text_above(blocks, start)};
    series.last = series.first;
    series.is_innermost = is_innermost(&items[start], heading_from(&items[start], series.first));
    series.opening = start ? find_opening(blocks, &series) : NULL;
    for (series.end = start + 1; series.end <= blocks->count; series.end++) {
        const struct first_text *text = text_above(blocks, series.end);
        const struct figure_block *block = series.end < blocks->count ? &items[series.end] : NULL;
        const struct heading *heading = block ? heading_from(block, text) : NULL;
        const bool has_form = text->form == series.first->form;
        if (has_form && heading && (is_innermost(block, heading) || !series.is_innermost)) {
            series.last = text;
        } else if (has_form || is_stray_pair(series.last, text, block)) {
            series.closing = text;
            break;
        } else if (!block || !heading_from(block, series.last)) {
            break;
        }
    }
    return series;
}

static bool is_nearer_above(const struct first_text *text)
{
    return text->touches_above && !text->touches_below;
}

/* Whether the closing line is laid out or worded as one of the series, and not as a conclusion. */
static bool closes_as_caption(const struct line_series *series, const struct heading *heading)
{
    const struct first_text *first = series->first, *closing = series->closing;
    const bool is_set_alike = closing->touches_above == first->touches_above;
    const bool is_nearer_below = first->touches_below && !first->touches_above;
    if (wording_shared(heading->text, closing->text) >
        (series->opening ? wording_shared(heading->text, series->opening->text) : 0))
        return true;
    if (is_nearer_below)
        return false;
    if (!series->opening && series->start)
        return is_set_alike || heading_is_marked(heading);
    return heading_is_marked(heading)
               ? closing->is_last || (is_nearer_above(first) && is_nearer_above(closing))
               : first->touches_above && is_set_alike;
}

static bool may_be_captions(const struct line_series *series, const struct heading *heading)
{
    const struct first_text *first = series->first;
    if (series->closing && closes_as_caption(series, heading))
        return true;
    return series->start && !series->opening &&
           (is_nearer_above(first) || (heading->is_remark && series->is_innermost &&
                                       (first->touches_above || !first->touches_below)));
}

static void add_headings(GHashTable *set, const struct figure_block *block)
{
    const struct outline *outline = &block->context.outline;
    for (size_t i = 0; i < outline->count; i++)
        if (is_from(&outline->headings[i], &block->context.first))
            g_hash_table_add(set, GSIZE_TO_POINTER(outline->headings[i].index + 1));
}

static void add_series(GHashTable *set, const struct figure_blocks *blocks,
                       const struct line_series *series, size_t end)
{
    for (size_t i = series->start; i < MIN(end, blocks->count); i++)
        if (text_above(blocks, i)->form == series->first->form)
            add_headings(set, &blocks->items[i]);
}

GHashTable *captions_find(const struct figure_blocks *blocks)
{
    GHashTable *captions = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) judged = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < blocks->count; i++) {
        const struct heading *heading = heading_from(&blocks->items[i], text_above(blocks, i));
        if (!heading || captions_include(judged, heading) || captions_include(captions, heading))
            continue;
        const struct line_series series = follow_series(blocks, i);
        add_series(judged, blocks, &series, series.end);
        if (may_be_captions(&series, heading))
            add_series(captions, blocks, &series, series.end + 1);
    }
    return captions;
}

bool captions_include(GHashTable *captions, const struct heading *heading)
{
    return g_hash_table_contains(captions, GSIZE_TO_POINTER(heading->index + 1));
}
