#include "results/store/sound.h"

#include "results/meta.h"
#include "util/fail.h"

bool sound_meta(const struct result *result)
{
    if (meta_is_exact(result) && !meta_is_emulated(result))
        return fail("method is exact, which counts under emulation, but emulated is not yes");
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
           ESTIMATE(stall_pct) && ESTIMATE(instructions) && ADDED(ns) && ADDED(cycles) &&
           ADDED(pct) && SHARE(quiet_share) && SHARE(taken_share) && SHARE(gap_share);
}

static bool check_time(const struct row *row)
{
    const double ns = row->figures.ns.value;
    if (row->quality == QUALITY_NONE)
        return isnan(ns) || fail("the row has a time, but quality is empty");
    return !isnan(ns) || !isnan(row->figures.calls_per_s) || fail("the row is ok, but ns is empty");
}

/* The method exact stores a count as its time too, and no other method has one. */
static bool check_count(const struct row *row, const char *method)
{
    const struct estimate *count = &row->figures.instructions;
    if (!g_str_equal(method, "exact"))
        return isnan(count->value) ||
               fail("the row has instructions, but meta.csv does not say that method is exact");
    if (row->status != STATUS_OK)
        return true;
    if (row->quality == QUALITY_NONE)
        return isnan(count->value) || fail("the row has instructions, but quality is empty");
    if (!(count->value > 0))
        return fail("the row is ok, but instructions is %s", isnan(count->value) ? "empty" : "0");
    return !estimate_has_interval(*count) ||
           (count->lo == count->value) == (count->hi == count->value) ||
           fail("instructions equals only one end of its interval: it is neither exact nor a mean");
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
           check_figures(&row->figures) && check_origin(row, method, revision) &&
           check_count(row, method);
}

bool sound_readings(const struct row *row)
{
    if (!isnan(row->step.ns) && row->step.kind == STEP_UNKNOWN)
        return fail("step_ns is %.7g, but step_kind is empty", row->step.ns);
    if (row->skew.least_ns > row->skew.most_ns)
        return fail("skew_ns_lo is above skew_ns_hi");
    return check_share("equal_share", row->step.equal_share);
}

static bool check_bounds(const struct offset *offset)
{
    const bool bounded = !isnan(offset->ns);
    if (bounded == !!isnan(offset->ns_lo) || bounded == !!isnan(offset->ns_hi))
        return fail("offset_ns, offset_ns_lo and offset_ns_hi must be all filled or all empty");
    if (bounded && offset->readings < 2)
        return fail("the pair has an offset, but readings is %u", offset->readings);
    if (!offset->backwards && (offset->ns_lo > 0 || offset->ns_hi < 0))
        return fail("the offset's bounds leave out 0, but backwards is 0");
    return check_estimate(
        "offset_ns",
        &(struct estimate){.value = offset->ns, .lo = offset->ns_lo, .hi = offset->ns_hi});
}

static bool check_backwards(const struct offset *offset, const struct row *row)
{
    if (offset->backwards > offset->readings)
        return fail("backwards is %u, but readings is only %u", offset->backwards,
                    offset->readings);
    if (isnan(offset->back_ns))
        return fail("back_ns is empty");
    if ((offset->backwards > 0) != (offset->back_ns > 0))
        return fail("backwards is %u, but back_ns is %.7g", offset->backwards, offset->back_ns);
    return !offset->backwards || row->skew.backwards != 0 ||
           fail("backwards is %u, but summary.csv says that skew_backwards is 0",
                offset->backwards);
}

bool sound_offset(const struct offset *offset, const struct row *row)
{
    return (offset->cpu != offset->other_cpu ||
            fail("first_cpu and second_cpu are both %u", offset->cpu)) &&
           check_backwards(offset, row) && check_bounds(offset);
}
