#include "results/import/outline.h"

#include <string.h>

#include "results/import/wording.h"

const struct heading *outline_last(const struct outline *outline)
{
    return outline->count ? &outline->headings[outline->count - 1] : NULL;
}

static const struct heading *last_new(const struct outline *outline)
{
    return outline->count > outline->earlier ? &outline->headings[outline->count - 1] : NULL;
}

/* Removes the headings from `start` to before `end`. */
static void remove_range(struct outline *outline, size_t start, size_t end)
{
    memmove(&outline->headings[start], &outline->headings[end],
            (outline->count - end) * sizeof *outline->headings);
    outline->count -= end - start;
    if (start < outline->earlier && end >= outline->earlier) {
        outline->has_figures = false;
        outline->is_spent = true;
    }
    outline->earlier -= MIN(end, outline->earlier) - MIN(start, outline->earlier);
}

void outline_interrupt(struct outline *outline)
{
    while (last_new(outline) && last_new(outline)->mark != HEADING_FORMAL)
        outline->count--;
    if (outline->earlier && outline->headings[outline->earlier - 1].mark != HEADING_FORMAL)
        outline->is_spent = true;
    outline->has_prose = true;
}

void outline_drop(struct outline *outline, enum heading_mark mark, size_t from_index)
{
    while (last_new(outline) && last_new(outline)->mark == mark &&
           last_new(outline)->index >= from_index)
        outline->count--;
}

void outline_add(struct outline *outline, struct heading heading, bool continues)
{
    if (continues && last_new(outline) && last_new(outline)->index + 1 == heading.index)
        outline->count--;
    if (last_new(outline) && last_new(outline)->mark == HEADING_SENTENCE)
        outline_interrupt(outline);
    for (size_t i = 0; heading.mark == HEADING_FORMAL && i < outline->count; i++)
        if (outline->headings[i].level >= heading.level)
            remove_range(outline, i, outline->count);
    if (outline->count == OUTLINE_DEPTH)
        remove_range(outline, 0, 1);
    outline->headings[outline->count++] = heading;
    outline->has_prose = false;
}

/*
 * Informal headings have no level. N new ones end the N innermost of the earlier ones, and at least
 * as many of those with the first one's mark as they have themselves. The first also ends the
 * innermost one that starts with the same word, as "Board B" does "Board A".
 */
static size_t count_kept(const struct outline *outline)
{
    const struct heading *headings = outline->headings, *first = &headings[outline->earlier];
    size_t kept = outline->earlier - outline->has_figures, alike = 0;
    for (size_t i = outline->earlier; i < outline->count; i++)
        alike += headings[i].mark == first->mark;
    const size_t fresh = outline->count - outline->earlier;
    bool has_peer = false;
    for (size_t i = outline->earlier; i && headings[i - 1].mark != HEADING_FORMAL; i--) {
        const bool is_ended = alike && headings[i - 1].mark == first->mark;
        alike -= is_ended;
        const bool is_peer = !has_peer && headings[i - 1].mark == first->mark &&
                             wording_starts_alike(headings[i - 1].text, first->text);
        has_peer |= is_peer;
        if (is_ended || is_peer || outline->earlier - i < fresh)
            kept = MIN(kept, i - 1);
    }
    return kept;
}

void outline_settle(struct outline *outline)
{
    if (!last_new(outline))
        return;
    /* A formal heading has already ended those of its level, and stands below the others. */
    if (outline->headings[outline->earlier].mark != HEADING_FORMAL)
        remove_range(outline, count_kept(outline), outline->earlier);
    outline->own = outline->earlier;
    outline->earlier = outline->count;
    outline->has_figures = true;
    outline->is_spent = false;
}

bool outline_has_name(const struct outline *outline)
{
    return last_new(outline) || (outline->count && !outline->is_spent);
}
