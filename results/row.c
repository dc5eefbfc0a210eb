#include "results/row.h"

#include <string.h>

#include "util/text.h"

const char *const status_names[] = {"ok", "unavailable", "failed", NULL};
const char *const entry_names[] = {"unknown", "user", "kernel", NULL};
const char *const quality_names[] = {"", "quiet", "noisy", "fixed", "emulated", "imported", NULL};

void row_set_status(struct row *row, enum status status, enum reason code, const char *reason)
{
    row->status = status;
    row->reason_code = code;
    row->reason = text_intern(reason);
}

void row_set_entry(struct row *row, enum entry entry)
{
    row->entry = entry;
    if (row->traits.crossing == CROSSING_UNKNOWN && entry != ENTRY_UNKNOWN)
        row->traits.crossing = entry == ENTRY_KERNEL ? CROSSING_SYSCALL : CROSSING_NONE;
}

void row_forget_figures(struct row *row)
{
    const double unknown = NAN;
    for (size_t offset = 0; offset < sizeof row->figures; offset += sizeof unknown)
        memcpy((char *)&row->figures + offset, &unknown, sizeof unknown);
    row->quality = QUALITY_NONE;
    row->revision = 0;
}

const struct figures *row_times(const struct row *row)
{
    static struct row blank;
    if (row && row->quality != QUALITY_EMULATED)
        return &row->figures;
    if (!isnan(blank.figures.ns.value))
        row_forget_figures(&blank);
    return &blank.figures;
}

void row_forget_readings(struct row *row)
{
    row->resolution_ns = NAN;
    row->step = (struct step){STEP_UNKNOWN, NAN, NAN, NAN, NAN};
    row->skew = (struct skew){NAN, NAN, NAN};
}

/* Texts are interned, so their addresses stand for them. */
static guint hash_identity(const void *item)
{
    const struct row *row = item;
    uintptr_t hash = (uintptr_t)row->reason + row->traits.flags + row->traits.bytes;
    for (enum axis axis = 0; axis < AXIS_COUNT; axis++)
        hash = hash * 1000003 + (uintptr_t)row->key.on[axis];
    return (guint)hash;
}

static gboolean same_identity(const void *left, const void *right)
{
    const struct row *a = left, *b = right;
    return memcmp(&a->key, &b->key, sizeof a->key) == 0 &&
           memcmp(&a->traits, &b->traits, sizeof a->traits) == 0 && a->status == b->status &&
           a->reason_code == b->reason_code && a->reason == b->reason;
}

const struct row *row_lasting(const struct row *row)
{
    static GHashTable *copies;
    copies = copies ?: g_hash_table_new(hash_identity, same_identity);
    struct row *copy = g_hash_table_lookup(copies, row);
    if (!copy) {
        copy = g_new(struct row, 1);
        *copy = (struct row){row->key, row->traits, row->status, row->reason_code,
                             .reason = row->reason};
        row_forget_figures(copy);
        g_hash_table_add(copies, copy);
    }
    return copy;
}
