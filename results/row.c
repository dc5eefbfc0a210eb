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
