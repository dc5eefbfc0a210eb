#include "results/analysis/slow_path.h"

#include "results/meta.h"
#include "results/store/traces.h"
#include "util/text.h"

/* A fault is named by its id in doctor.json. The meta can show these two. */
static const char by_clocksource[] = "clocksource", without_vdso[] = "no-vdso";

static const char *has_vdso(const struct result *run)
{
    return meta_get(run, "worker.native.vdso");
}

/* How the run shows the fault, or NULL if it does not. */
static const char *sign_of(const struct result *run, const char *fault)
{
    const char *clocksource =
        g_str_equal(fault, by_clocksource) ? meta_slow_clocksource(run) : NULL;
    if (clocksource)
        return text_of("the clocksource %s %s",
                       meta_is(run, "clocksource.before", clocksource) ? "is" : "fell to",
                       clocksource);
    if (g_str_equal(fault, without_vdso) && g_str_equal(has_vdso(run), "no"))
        return "there is no vDSO";
    return traces_have_fault(&run->traces, fault) ? text_of("doctor.json reports %s", fault) : NULL;
}

/* Whether the run would show the fault if it had it. */
static bool would_show(const struct result *run, const char *fault)
{
    return run->traces.diagnosed ||
           (g_str_equal(fault, by_clocksource) && *meta_get(run, "clocksource.after")) ||
           (g_str_equal(fault, without_vdso) && *has_vdso(run));
}

struct sightings {
    size_t shown, blind; /* runs */
    const char *sign;
};

static struct sightings sightings_of(const struct side *side, const char *fault)
{
    struct sightings sightings = {0};
    for (size_t i = 0; i < side->runs.count; i++) {
        const char *sign = sign_of(side->runs.results[i], fault);
        sightings.shown += sign != NULL;
        sightings.blind += !would_show(side->runs.results[i], fault);
        sightings.sign = sightings.sign ?: sign;
    }
    return sightings;
}

/* Every vDSO has served these clocks. */
static bool is_core_clock(const struct row *row)
{
    return row_has(row, TRAIT_PRECISE_TIME | TRAIT_READS_CLOCKSOURCE) &&
           !(row->traits.flags &
             (TRAIT_KERNEL_ONLY | TRAIT_LATE_IN_VDSO | TRAIT_OPTIONAL | TRAIT_TIME64)) &&
           (row_is_by(row, "libc") || row_is_by(row, "vdso"));
}

static const char *sign_in_rows(const struct pair *pair, int side)
{
    const struct compared *end = pair->rows + pair->row_count + pair->unselected;
    for (const struct compared *row = pair->rows; row < end; row++)
        if (row->side[side].kernel && is_core_clock(row->row))
            return "precise clocks enter the kernel";
    return NULL;
}

static struct strings faults_to_seek(const struct pair *pair)
{
    struct traces all = {.faults = text_of("%s %s", by_clocksource, without_vdso)};
    for (int side = 0; side < SIDES; side++)
        for (size_t i = 0; i < pair->side[side].runs.count; i++)
            traces_merge(&all, &pair->side[side].runs.results[i]->traces);
    struct strings faults = {0};
    strings_split(&faults, all.faults, " ");
    return faults;
}

/* Objects if NEW has the fault more often than BASE. Sets each side's sign, unless it has one. */
static void audit_fault(struct pair *pair, const char *fault, const char *signs[SIDES])
{
    const struct side *sides = pair->side;
    const struct sightings base = sightings_of(&sides[BASE], fault),
                           new = sightings_of(&sides[NEW], fault);
    signs[BASE] = signs[BASE] ?: base.sign;
    signs[NEW] = signs[NEW] ?: new.sign;
    /* BASE's clocks may be slow on a clocksource that is not always so, such as xen. */
    const bool base_had_it =
        !base.shown && g_str_equal(fault, by_clocksource) && sign_in_rows(pair, BASE);
    if (!pair->counts[VERDICT_FALLBACK] && !pair->imported && !base_had_it &&
        side_more_often(base.shown, sides[BASE].runs.count, new.shown, sides[NEW].runs.count))
        pair_object(pair, base.blind ? OBJECTION_MAY_HAVE_LEFT : OBJECTION_LEFT_FAST_PATH, NEW,
                    new.sign);
}

void slow_path_audit(struct pair *pair)
{
    g_auto(auto_strings) faults = faults_to_seek(pair);
    const char *signs[SIDES] = {0};
    for (size_t i = 0; i < faults.count; i++)
        audit_fault(pair, faults.items[i], signs);
    const char *of_base = signs[BASE] ?: sign_in_rows(pair, BASE);
    const bool still = pair->verdict != VERDICT_FALLBACK && (signs[NEW] || sign_in_rows(pair, NEW));
    if (of_base)
        pair_object(pair, still ? CAVEAT_STILL_SLOW : REMARK_BASE_SLOW, BASE, of_base);
}
