/*
 * A label is the heading directly above its figures, after as many of the outer headings as tell
 * results apart. A heading that may as well be about other figures is not used.
 */
#include "results/import/labels.h"

#include "util/file.h"
#include "util/memory.h"
#include "util/text.h"

enum { QUOTED_LENGTH = 60 };

/* Of one result. */
struct label {
    const struct figure_block *block;
    struct heading path[OUTLINE_DEPTH + 1]; /* outermost first; empty when the label is neutral */
    size_t count, own;                      /* as in struct outline */
    size_t column;                          /* from 1 where it has no title; else 0 */
    const char *doubt;                      /* why the block's heading is not used, or NULL */
    size_t needed; /* outer headings, to tell it from results with the same heading */
    bool shows_line;
};

struct labeller {
    const struct figure_blocks *blocks;
    const char *name;
    struct label *labels;
    size_t count;
    bool sources_differ;
    size_t named;     /* labels with a path */
    GHashTable *uses; /* for the index of a heading's line, how many paths have it */
};

static const struct heading *last_heading(const struct figure_block *block)
{
    const struct outline *outline = &block->context.outline;
    return outline->count ? &outline->headings[outline->count - 1] : NULL;
}

static bool has_bare_name(const struct figure_block *block)
{
    return block->context.is_named && !heading_is_marked(last_heading(block));
}

/* Whether its heading stands no nearer to it than to the figures before. */
static bool may_be_caption(const struct figure_block *block)
{
    const struct first_text *first = &block->context.first;
    return has_bare_name(block) && first->is_unmarked &&
           first->index == last_heading(block)->index &&
           (first->touches_above || !first->touches_below);
}

/*
 * Lines that alternate with blocks `start` to before `end` are headings if the block before has one
 * too, and may be captions if one follows the last block.
 */
static bool may_be_captions(const struct figure_blocks *blocks, size_t start, size_t end)
{
    const struct figure_block *block = &blocks->items[start];
    const struct first_text *first = &block->context.first;
    const struct first_text *after =
        end < blocks->count ? &blocks->items[end].context.first : &blocks->after_last;
    const bool heads_next = end < blocks->count && has_bare_name(&blocks->items[end]) &&
                            last_heading(&blocks->items[end])->index == after->index;
    const bool one_follows =
        after->is_unmarked && !heads_next && after->touches_above == first->touches_above;
    if (has_bare_name(block - 1))
        return one_follows && first->touches_above;
    return one_follows || (first->touches_above && !first->touches_below) ||
           last_heading(block)->is_long || last_heading(block)->mark == HEADING_SENTENCE;
}

/*
 * A heading with further blocks under it names none of them if something else may name the first:
 * prose above it, or a remark beside it.
 */
static bool heads_section(const struct figure_blocks *blocks, size_t index)
{
    const struct figure_block *block = &blocks->items[index];
    return block->context.is_named &&
           (block->context.outline.has_prose || block->lines[0].has_words) &&
           index + 1 < blocks->count && !block[1].context.is_named && last_heading(block + 1) &&
           last_heading(block + 1)->index == last_heading(block)->index;
}

static const char **find_doubts(const struct figure_blocks *blocks)
{
    const char **doubts = g_new0(const char *, blocks->count);
    for (size_t i = 0; i < blocks->count; i++)
        if (heads_section(blocks, i))
            doubts[i] = "stands above several blocks";
    for (size_t start = 1, end; start < blocks->count; start = end + 1) {
        for (end = start; end < blocks->count && may_be_caption(&blocks->items[end]);)
            end++;
        if (end == start || !may_be_captions(blocks, start, end))
            continue;
        for (size_t i = start; i < end; i++)
            doubts[i] = "may be about the figures above it";
    }
    return doubts;
}

static void add_labels(struct labeller *labeller, const struct figure_block *block,
                       const char *doubt)
{
    const struct figure_context *context = &block->context;
    g_auto(auto_strings) titles = {0};
    if (block->columns > 1 && context->above && context->may_have_titles)
        heading_column_titles(context->above->text, block->columns, &titles);
    for (size_t column = 0; column < block->columns; column++) {
        struct label *label = APPEND(labeller->labels, labeller->count);
        *label = (struct label){
            .block = block, .own = context->outline.own, .doubt = titles.count ? NULL : doubt};
        label->count = context->is_named && !label->doubt ? context->outline.count : 0;
        memcpy(label->path, context->outline.headings, label->count * sizeof *label->path);
        label->column = block->columns > 1 && !titles.count ? column + 1 : 0;
        if (!titles.count)
            continue;
        label->count -= label->count && label->path[label->count - 1].index == context->above_index;
        label->path[label->count++] =
            (struct heading){text_intern(titles.items[column]), context->above_index,
                             INFORMAL_LEVEL, HEADING_BARE, false};
    }
}

/*
 * A heading that comes again within its section shows that the section has ended, by words that
 * were not taken for a heading. It then says nothing about this result or a later one.
 */
static void end_repeated_sections(struct labeller *labeller)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) ended = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < labeller->count; i++) {
        struct label *label = &labeller->labels[i];
        if (label->count < 2)
            continue;
        const struct heading *leaf = &label->path[label->count - 1];
        if (!g_hash_table_add(
                seen, g_strdup_printf("%zu %zu %s", leaf[-1].index, label->column, leaf->text)))
            g_hash_table_add(ended, GSIZE_TO_POINTER(leaf[-1].index + 1));
        size_t dropped = label->count - 1;
        while (dropped &&
               !g_hash_table_contains(ended, GSIZE_TO_POINTER(label->path[dropped - 1].index + 1)))
            dropped--;
        label->count -= dropped;
        label->own -= MIN(label->own, dropped);
        memmove(label->path, label->path + dropped, label->count * sizeof *label->path);
    }
}

static size_t tally(GHashTable *counts, const void *key, size_t more)
{
    const size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, key)) + more;
    g_hash_table_insert(counts, (void *)key, GSIZE_TO_POINTER(count));
    return count;
}

static void count_uses(struct labeller *labeller)
{
    for (size_t i = 0; i < labeller->count; i++) {
        const struct label *label = &labeller->labels[i];
        labeller->named += label->count > 0;
        labeller->sources_differ |=
            !g_str_equal(label->block->context.source, labeller->blocks->items[0].context.source);
        for (size_t level = 0; level + 1 < label->count; level++)
            tally(labeller->uses, GSIZE_TO_POINTER(label->path[level].index + 1), 1);
    }
}

static bool shows_outer(const struct labeller *labeller, const struct label *label, size_t level)
{
    const struct heading *outer = &label->path[level], *leaf = &label->path[label->count - 1];
    const bool is_weak = !heading_is_marked(leaf) || leaf->is_long;
    if (labeller->named > 1 &&
        tally(labeller->uses, GSIZE_TO_POINTER(outer->index + 1), 0) == labeller->named)
        return false;
    if (level + 1 + label->needed >= label->count)
        return true;
    for (const struct heading *between = outer + 1; between < leaf; between++)
        if (heading_is_marked(between))
            return false;
    const bool is_sure = outer->mark == HEADING_FORMAL || level >= label->own;
    return heading_is_marked(outer) && is_sure &&
           (is_weak || (labeller->named > 1 && !outer->is_long));
}

static const char *label_text(const struct labeller *labeller, const struct label *label)
{
    const char *source = label->block->context.source;
    g_autofree char *text = NULL;
    if (labeller->sources_differ && *source)
        text_add(&text, ": ", "%s", source);
    for (size_t i = 0; i < label->count; i++)
        if (i + 1 == label->count || shows_outer(labeller, label, i))
            text_add(&text, ": ", "%s", label->path[i].text);
    const bool shows_line = label->shows_line || (!text && labeller->blocks->count > 1);
    return text_of("%s%s%s", text ?: file_base_name(labeller->name),
                   shows_line ? text_of(", line %zu", label->block->lines[0].line) : "",
                   label->column ? text_of(", column %zu", label->column) : "");
}

static const char *needed_text(const struct label *label)
{
    g_autofree char *text = g_strdup_printf("%zu %s", label->column, label->block->context.source);
    for (size_t i = 0; i <= label->needed && i < label->count; i++)
        text_append(&text, "\n%s", label->path[label->count - 1 - i].text);
    return text_intern(text);
}

/* Gives one more outer heading to each label that needs it, and says whether any did. */
static bool add_outer_headings(struct labeller *labeller)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    bool added = false;
    for (size_t i = 0; i < labeller->count; i++)
        tally(counts, needed_text(&labeller->labels[i]), 1);
    for (size_t i = 0; i < labeller->count; i++) {
        struct label *label = &labeller->labels[i];
        if (label->needed + 1 < label->count && tally(counts, needed_text(label), 0) > 1) {
            label->needed++;
            added = true;
        }
    }
    return added;
}

/* Labels that still read alike get their lines. */
static void add_line_numbers(struct labeller *labeller)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < labeller->count; i++)
        tally(counts, label_text(labeller, &labeller->labels[i]), 1);
    for (size_t i = 0; i < labeller->count; i++) {
        struct label *label = &labeller->labels[i];
        label->shows_line = tally(counts, label_text(labeller, label), 0) > 1;
    }
}

static const char *quoted(const char *text)
{
    size_t length = strnlen(text, QUOTED_LENGTH);
    while (length && (text[length] & 0xc0) == 0x80)
        length--;
    return text_of("\"%.*s%s\"", (int)length, text, text[length] ? "..." : "");
}

/* Why the text does not say what the block is, or NULL. */
static const char *reason_for_neutral(const struct labeller *labeller, const struct label *label)
{
    const struct figure_block *block = label->block;
    if (label->doubt)
        return text_of("%s %s", quoted(last_heading(block)->text), label->doubt);
    if (label->count)
        return label->shows_line ? "another block has the same heading" : NULL;
    if (block->cut == CUT_BY_DOUBT)
        return "these figures may belong to the block above or to the one below";
    if (block->cut == CUT_BY_REPEAT)
        return "rows come again under no new heading";
    if (labeller->sources_differ && *block->context.source)
        return label->shows_line ? "another block has the same source" : NULL;
    return block->context.above
               ? text_of("%s is no heading for these figures", quoted(block->context.above->text))
               : "these figures have no heading";
}

static void warn(const struct labeller *labeller, const struct label *label,
                 struct import_warnings *warnings)
{
    const size_t line = label->block->lines[0].line;
    const char *reason = labeller->blocks->count > 1 ? reason_for_neutral(labeller, label) : NULL;
    if (reason)
        warnings_add(warnings, line,
                     "labelled by its line, since %s: check which result is BASE, or put a heading "
                     "such as \"Before:\" directly above",
                     reason);
    if (label->column)
        warnings_add(warnings, line,
                     "its columns are numbered, since they have no titles: check which is BASE, or "
                     "put a line such as \"before | after\" directly above");
}

void labels_make(const struct figure_blocks *blocks, const char *name, struct strings *labels,
                 struct import_warnings *warnings)
{
    g_autoptr(GHashTable) uses = g_hash_table_new(NULL, NULL);
    struct labeller labeller = {.blocks = blocks, .name = name, .uses = uses};
    g_autofree const char **doubts = find_doubts(blocks);
    for (size_t i = 0; i < blocks->count; i++)
        add_labels(&labeller, &blocks->items[i], doubts[i]);
    count_uses(&labeller);
    end_repeated_sections(&labeller);
    while (add_outer_headings(&labeller))
        continue;
    add_line_numbers(&labeller);
    for (size_t i = 0; i < labeller.count; i++) {
        strings_add(labels, label_text(&labeller, &labeller.labels[i]));
        warn(&labeller, &labeller.labels[i], warnings);
    }
    free(labeller.labels);
}
