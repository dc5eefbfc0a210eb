/*
 * A label is the heading directly above its figures, after as many of the outer headings as tell
 * results apart. A heading that may as well be about other figures is not used. A column's title,
 * or a tag beside the figures, is the innermost heading.
 */
#include "results/import/labels.h"

#include "results/import/captions.h"
#include "results/import/wording.h"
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
    bool is_rerun;       /* it has the label of the block before, for want of its own */
    bool may_be_outside; /* its outer headings may have ended above it */
    size_t needed;       /* outer headings, to tell it from results with the same heading */
    bool shows_line;
};

struct labeller {
    const struct figure_blocks *blocks;
    const char *name;
    struct label *labels;
    size_t count;
    bool sources_differ;
    size_t named; /* labels with a path */
    GHashTable *captions;
    GHashTable *uses; /* for the index of a heading's line, how many paths have it */
};

static const struct heading *last_heading(const struct figure_block *block)
{
    return outline_last(&block->context.outline);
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

/* The tag of the block's first or last line, if no line has another. */
static const char *tag_of(const struct figure_block *block)
{
    const char *tag = block->lines[0].tag ?: block->lines[block->count - 1].tag;
    for (size_t i = 0; i < block->count; i++)
        if (block->lines[i].tag && block->lines[i].tag != tag)
            return NULL;
    return tag;
}

/* Tags name blocks that they tell apart, where no heading stands between. NULL for the others. */
static const char **find_tags(const struct figure_blocks *blocks)
{
    const char **tags = g_new0(const char *, blocks->count);
    for (size_t start = 0, end; start < blocks->count; start = end) {
        const char *first = tag_of(&blocks->items[start]);
        bool differ = false;
        for (end = start + 1; first && end < blocks->count; end++) {
            const char *tag = tag_of(&blocks->items[end]);
            if (!tag || blocks->items[end].context.is_named)
                break;
            differ |= tag != first;
        }
        for (size_t i = start; differ && i < end; i++)
            tags[i] = tag_of(&blocks->items[i]);
    }
    return tags;
}

/* The first of the blocks with no text between them and this one. */
static const struct figure_block *first_run(const struct figure_block *block)
{
    while (block_follows_directly(block))
        block--;
    return block;
}

static bool has_caption_for_name(const struct labeller *labeller, const struct figure_block *block)
{
    return block->context.is_named && captions_include(labeller->captions, last_heading(block));
}

static void take_headings(const struct labeller *labeller, const struct figure_block *block,
                          struct label *label)
{
    const struct outline *outline = &block->context.outline;
    if (!block->context.is_named || has_caption_for_name(labeller, block))
        return;
    for (size_t i = 0; i < outline->count; i++) {
        if (captions_include(labeller->captions, &outline->headings[i]))
            continue;
        label->path[label->count++] = outline->headings[i];
        label->own += i < outline->own;
    }
}

static void add_innermost(struct label *label, const char *text, size_t index)
{
    label->count -= label->count && label->path[label->count - 1].index == index;
    label->path[label->count++] = (struct heading){
        .text = text_intern(text), .index = index, .level = INFORMAL_LEVEL, .mark = HEADING_BARE};
}

static void add_labels(struct labeller *labeller, size_t index, const char *tag)
{
    const struct figure_block *block = &labeller->blocks->items[index];
    const struct figure_context *context = &block->context;
    const bool is_caption = has_caption_for_name(labeller, block);
    g_auto(auto_strings) titles = {0};
    if (block->columns > 1 && context->above && context->may_have_titles && !is_caption)
        heading_column_titles(context->above->text, block->columns, &titles);
    for (size_t column = 0; column < block->columns; column++) {
        struct label *label = APPEND(labeller->labels, labeller->count);
        *label = (struct label){.block = block};
        label->column = block->columns > 1 && !titles.count ? column + 1 : 0;
        if (titles.count || tag) {
            take_headings(labeller, first_run(block), label);
            add_innermost(label, tag ?: titles.items[column],
                          tag ? SIZE_MAX : context->above_index);
        } else if (is_caption) {
            label->doubt = "may be about the figures above it";
        } else if (heads_section(labeller->blocks, index)) {
            label->doubt = "stands above several blocks";
        } else {
            take_headings(labeller, block, label);
        }
    }
}

static const struct heading *leaf_of(const struct label *label)
{
    return &label->path[label->count - 1];
}

/* Whether two labels have different headings under the same outer ones. */
static bool are_siblings(const struct label *a, const struct label *b)
{
    return a->count && a->count == b->count && a->block->context.depth == b->block->context.depth &&
           (a->count == 1 || leaf_of(a)[-1].index == leaf_of(b)[-1].index) &&
           !g_str_equal(leaf_of(a)->text, leaf_of(b)->text);
}

/*
 * Blocks that only a repeated row divides are runs under one heading, if a sibling above or below
 * shows that the author gives each kernel a heading.
 */
static void find_reruns(struct labeller *labeller)
{
    struct label *const labels = labeller->labels;
    for (size_t first = 0, before = 0, end; first < labeller->count; before = first, first = end) {
        const size_t second = first + labels[first].block->columns;
        for (end = second; end < labeller->count && block_follows_directly(labels[end].block);)
            end++;
        const bool has_sibling =
            are_siblings(&labels[before], &labels[first]) ||
            (end < labeller->count && are_siblings(&labels[first], &labels[end]));
        for (size_t i = second; has_sibling && i < end; i++) {
            if (labels[i].count || labels[i].block->lines[0].has_words)
                break;
            labels[i].is_rerun = true;
        }
    }
}

static void name_reruns(struct labeller *labeller)
{
    for (size_t i = 0; i < labeller->count; i++) {
        struct label *label = &labeller->labels[i];
        const struct figure_block *block = label->block;
        if (label->is_rerun) {
            *label = labeller->labels[i - block->columns];
            label->block = block;
            label->is_rerun = true;
        }
    }
}

/*
 * "After" directly below the figures of "Before" stands under the same headings as surely as that
 * does. A third heading that is like neither may be the next machine's.
 */
static void find_pairs(struct labeller *labeller)
{
    const struct label *before = NULL;
    bool follows_pair = false;
    for (size_t i = 0; i < labeller->count; i++) {
        struct label *label = &labeller->labels[i];
        if (label->is_rerun)
            continue;
        const bool is_sibling = before && are_siblings(before, label);
        const bool is_pair =
            is_sibling && wording_is_pair(leaf_of(before)->text, leaf_of(label)->text);
        if (is_pair && label->block->context.first.index == leaf_of(label)->index)
            label->own = MIN(label->own, before->own);
        label->may_be_outside = is_sibling && follows_pair && !is_pair && label->count > 1 &&
                                leaf_of(label)->mark == leaf_of(label)[-1].mark &&
                                leaf_of(label)->mark != HEADING_FORMAL;
        follows_pair = is_pair;
        before = label;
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
        for (size_t level = 0; level + 1 + label->may_be_outside < label->count; level++)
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
    const bool shows_line =
        label->shows_line || (!text && (labeller->blocks->count > 1 || label->doubt));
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
    if (labeller->blocks->count == 1)
        return NULL;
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

/* Why the label has its line's number and what to do about it, or NULL. */
static const char *advice_on_line(const struct labeller *labeller, const struct label *label)
{
    const struct label *next = label + label->block->columns;
    if (!label->count) {
        const char *reason = reason_for_neutral(labeller, label);
        return reason ? text_of("%s: check which result is BASE, or put a heading such as "
                                "\"Before:\" directly above",
                                reason)
                      : NULL;
    }
    if (label->is_rerun || (next < labeller->labels + labeller->count && next->is_rerun))
        return "rows come again under one heading: check that they are runs of one kernel, or give "
               "each its own heading";
    return label->shows_line ? "another block has the same heading: name the machine or the run in "
                               "a line above the heading, such as \"Board B:\""
                             : NULL;
}

static void warn(const struct labeller *labeller, const struct label *label,
                 struct import_warnings *warnings)
{
    const size_t line = label->block->lines[0].line;
    const char *advice = advice_on_line(labeller, label);
    if (advice)
        warnings_add(warnings, line, "labelled by its line, since %s", advice);
    if (label->column)
        warnings_add(warnings, line,
                     "its columns are numbered, since they have no titles: check which is BASE, or "
                     "put a line such as \"before | after\" directly above");
}

void labels_make(const struct figure_blocks *blocks, const char *name, struct strings *labels,
                 struct import_warnings *warnings)
{
    g_autoptr(GHashTable) uses = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) captions = captions_find(blocks);
    struct labeller labeller = {.blocks = blocks, .name = name, .captions = captions, .uses = uses};
    g_autofree const char **tags = find_tags(blocks);
    for (size_t i = 0; i < blocks->count; i++)
        add_labels(&labeller, i, tags[i]);
    find_reruns(&labeller);
    find_pairs(&labeller);
    count_uses(&labeller);
    end_repeated_sections(&labeller);
    while (add_outer_headings(&labeller))
        continue;
    name_reruns(&labeller);
    add_line_numbers(&labeller);
    for (size_t i = 0; i < labeller.count; i++) {
        strings_add(labels, label_text(&labeller, &labeller.labels[i]));
        warn(&labeller, &labeller.labels[i], warnings);
    }
    free(labeller.labels);
}
