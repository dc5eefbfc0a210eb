#include "report/render/lava.h"

#include "report/names.h"
#include "report/render/feed.h"
#include "util/fail.h"

/* LAVA drops a test case with = in its name, and send-to-lava.sh makes a file's name of it. */
static const struct feed_spelling spelling = {"_", '_', '.', '-', .names_ends = false};

static const char *const outcomes[] = {
    [STATUS_OK] = "pass", [STATUS_UNAVAILABLE] = "skip", [STATUS_FAILED] = "fail"};

static void put_row(FILE *out, const struct row *row, size_t run)
{
    const char *value = feed_value(row);
    fprintf(out, "%s %s", feed_name(&spelling, &row->key, run),
            outcomes[bound_of(row) ? STATUS_UNAVAILABLE : row->status]);
    if (value)
        fprintf(out, " %s %s", value, names_unit(row_cost_unit(row)));
    fputc('\n', out);
}

/* LAVA wants each name once in a job, so later runs carry their number. */
bool lava_print(FILE *out, const struct view *view)
{
    if (feed_configurations(view) > 1)
        return fail("--format lava cannot tell %zu configurations apart: report each by itself",
                    feed_configurations(view));
    feed_warn(view);
    for (size_t i = 0; i < view->count; i++)
        EACH_ROW (row, view->runs[i].result)
            put_row(out, row, i + 1);
    return true;
}
