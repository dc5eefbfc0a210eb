#include "results/store/sound.h"

#include "results/meta.h"
#include "util/fail.h"

bool sound_meta(const struct result *result)
{
    return !meta_is(result, "guest", "tcg") || !meta_is(result, "emulated", "no") ||
           fail("guest is tcg, which is software emulation, but emulated is no");
}

static bool check_estimate(const char *name, const struct estimate *estimate)
{
    if (estimate->lo > estimate->hi)
        return fail("%s_lo is above %s_hi", name, name);
    if (estimate->value < estimate->lo || estimate->value > estimate->hi)
        return fail("%s is %.7g, outside its own interval: %s is %.7g", name, estimate->value,
                    estimate->value < estimate->lo ? "the lower end" : "the upper end",
                    estimate->value < estimate->lo ? estimate->lo : estimate->hi);
    return true;
}

static bool check_share(const char *name, double share)
{
    return !(share > 1) || fail("%s is %g: expected a share from 0 to 1", name, share);
}

static bool check_figures(const struct figures *figures)
{
#define ESTIMATE(name) check_estimate(#name, &figures->name)
#define ADDED(name) check_estimate("added_" #name, &figures->added.name)
#define SHARE(name) check_share(#name, figures->name)
    return ESTIMATE(ns) && ESTIMATE(cycles) && ESTIMATE(ns_mean) && ESTIMATE(cycles_mean) &&
           ESTIMATE(stall_pct) && ADDED(ns) && ADDED(cycles) && ADDED(pct) && SHARE(quiet_share) &&
           SHARE(taken_share) && SHARE(gap_share);
}

static bool check_time(const struct row *row)
{
    const double ns = row->figures.ns.value;
    if (row->quality == QUALITY_NONE)
        return isnan(ns) || fail("the row has a time, but quality is empty");
    return !isnan(ns) || !isnan(row->figures.calls_per_s) || fail("the row is ok, but ns is empty");
}

/*
 * A run accepts a count within 5% of one, and two more switches for each ms of CPU time that the
 * proof took. That time is not stored, so the limit for switches is generous.
 */
static bool check_crossings(const struct row *row)
{
    static const double FEWEST = 0.95, MOST = 1.05, MOST_SWITCHES = 1.5, SWITCHES_PER_MS = 20;
    const uint32_t crossing = row->traits.crossing;
    const double count = row->crossings_per_call;
    const double ms = row_is_real(row) ? row->figures.ns.value / 1e6 : INFINITY;
    const double most = crossing == CROSSING_SWITCH || crossing == CROSSING_UNKNOWN
                            ? MOST_SWITCHES + SWITCHES_PER_MS * ms
                            : MOST;
    return !(count < FEWEST || count > most) ||
           fail("the row is ok, but crossings_per_call is %g: expected about 1", count);
}

/* Both the threshold and the need for an interval follow from these. */
static bool check_origin(const struct row *row, const char *method, double revision)
{
    static const char *const methods[] = {[QUALITY_QUIET] = "adaptive",
                                          [QUALITY_NOISY] = "adaptive",
                                          [QUALITY_FIXED] = "fixed",
                                          [QUALITY_IMPORTED] = "imported"};
    const char *own = methods[row->quality];
    if (own && *method && !g_str_equal(own, method))
        return fail("quality is %s, but meta.csv says that method is %.40s",
                    quality_names[row->quality], method);
    return !row->revision || isnan(revision) || row->revision == revision ||
           fail("revision is %u, but meta.csv says that method.revision is %g", row->revision,
                revision);
}

bool sound_row(const struct row *row, const char *method, double revision)
{
    return (row->status != STATUS_OK || (check_time(row) && check_crossings(row))) &&
           check_figures(&row->figures) && check_origin(row, method, revision);
}
