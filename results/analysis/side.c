#include "results/analysis/side.h"

#include "results/meta.h"
#include "util/memory.h"

struct repeats {
    struct repeat *items;
    size_t count;
};

struct side side_of(struct subset results)
{
    const struct subset present = set_present(results);
    struct side side = {.boots = set_group(present, BY_BOOT)};
    g_free(present.results);
    for (size_t boot = 0; boot < side.boots.count; boot++)
        for (size_t i = 0; i < side.boots.groups[boot].count; i++)
            *APPEND(side.runs.results, side.runs.count) = side.boots.groups[boot].results[i];
    return side;
}

void side_free(struct side *side)
{
    g_free(side->runs.results);
    set_partition_free(&side->boots);
}

static void add_run(const struct result *run, size_t boot, const struct keys *keys,
                    struct side_row *rows, struct repeats *repeats)
{
    const bool emulated = meta_is_emulated(run);
    EACH_ROW (row, run) {
        const size_t at = keys_find(keys, row->key);
        if (at == keys->count)
            continue;
        rows[at].runs++;
        if (row->status != STATUS_OK) {
            rows[at].unmeasured = row;
            continue;
        }
        rows[at].ok++;
        rows[at].user += row->entry == ENTRY_USER;
        rows[at].kernel += row->entry == ENTRY_KERNEL;
        *APPEND(repeats[at].items, repeats[at].count) = (struct repeat){
            &row->figures, emulated ? QUALITY_EMULATED : row->quality, row->revision, boot};
    }
}

struct side_row *side_pool(const struct side *side, const struct keys *keys)
{
    struct side_row *rows = g_new0(struct side_row, keys->count);
    g_autofree struct repeats *repeats = g_new0(struct repeats, keys->count);
    for (size_t boot = 0; boot < side->boots.count; boot++)
        for (size_t i = 0; i < side->boots.groups[boot].count; i++)
            add_run(side->boots.groups[boot].results[i], boot, keys, rows, repeats);
    g_autofree struct pooled **pooled = g_new(struct pooled *, keys->count);
    for (size_t i = 0; i < keys->count; i++) {
        rows[i].pooled = pool_repeats(repeats[i].items, repeats[i].count);
        pooled[i] = &rows[i].pooled;
        g_free(repeats[i].items);
    }
    if (side->runs.count > 1)
        pool_allow_for_scatter(pooled, keys->count);
    return rows;
}
