#include "results/analysis/raw_counter.h"

#include "results/analysis/clock_faults.h"
#include "results/meta.h"
#include "util/text.h"

/* A wider bound would hide an offset that spoils a timing in microseconds. */
static const double WIDEST_SKEW_NS = 1000;

const struct ground_kind raw_counter_grounds[GROUNDS] = {
    [GROUND_FORBIDDEN] = {"forbidden", .allows = SAFETY_UNSAFE},
    [GROUND_TRAPS] = {"traps", .allows = SAFETY_UNSAFE},
    [GROUND_BACKWARDS] = {"backwards", .allows = SAFETY_UNSAFE},
    [GROUND_STUCK] = {"stuck", .allows = SAFETY_UNSAFE},
    [GROUND_UNWATCHED] = {"unwatched", .allows = SAFETY_NOT_SHOWN},
    [GROUND_FLAGS_PRESENT] = {"flags-present", .allows = SAFETY_SAFE},
    [GROUND_ARCHITECTURAL] = {"architectural", .allows = SAFETY_SAFE},
    [GROUND_FLAGS_ABSENT] = {"flags-absent", .allows = SAFETY_UNSAFE},
    [GROUND_FLAGS_HIDDEN] = {"flags-hidden", .allows = SAFETY_NOT_SHOWN},
    [GROUND_FLAGS_UNKNOWN] = {"flags-unknown", .allows = SAFETY_NOT_SHOWN},
    [GROUND_CLOCKSOURCE] = {"clocksource", .allows = SAFETY_SAFE},
    [GROUND_CLOCKSOURCE_LEFT] = {"clocksource-left", .allows = SAFETY_UNSAFE},
    [GROUND_CLOCKSOURCE_REJECTED] = {"clocksource-rejected", .allows = SAFETY_UNSAFE},
    [GROUND_CLOCKSOURCE_PARAVIRTUAL] = {"clocksource-paravirtual", .allows = SAFETY_NOT_SHOWN},
    [GROUND_CLOCKSOURCE_OTHER] = {"clocksource-other", .allows = SAFETY_NOT_SHOWN},
    [GROUND_CLOCKSOURCE_UNKNOWN] = {"clocksource-unknown", .allows = SAFETY_NOT_SHOWN},
    [GROUND_CPUS_AGREE] = {"cpus-agree", .allows = SAFETY_SAFE},
    [GROUND_CPUS_DISAGREE] = {"cpus-disagree", .allows = SAFETY_UNSAFE},
    [GROUND_SKEW_WIDE] = {"skew-wide", .allows = SAFETY_NOT_SHOWN},
    [GROUND_SKEW_PARTIAL] = {"skew-partial", .allows = SAFETY_NOT_SHOWN},
    [GROUND_SKEW_UNMEASURED] = {"skew-unmeasured", .allows = SAFETY_NOT_SHOWN},
    [GROUND_CLOCK_FAULTY] = {"clock-faulty", .allows = SAFETY_NOT_SHOWN},
    [GROUND_GUEST] = {"guest", .allows = SAFETY_SAFE, .is_proviso = true},
    [GROUND_MAYBE_GUEST] = {"maybe-guest", .allows = SAFETY_SAFE, .is_proviso = true},
    [GROUND_SANDBOX] = {"sandbox", .allows = SAFETY_NOT_SHOWN},
    [GROUND_EMULATED] = {"emulated", .allows = SAFETY_NOT_SHOWN},
};

static uint32_t bit_if(bool holds, enum ground ground)
{
    return (uint32_t)holds << ground;
}

static bool has_word(const struct result *result, const char *key, const char *word)
{
    g_auto(auto_strings) words = {0};
    strings_split(&words, meta_get(result, key), " ");
    return strings_contain(&words, word);
}

struct strings raw_counter_missing_flags(const struct result *result)
{
    static const char *const flags[] = {"constant_tsc", "nonstop_tsc"};
    struct strings missing = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        if (!has_word(result, "cpu.tsc_flags", flags[i]))
            strings_add(&missing, flags[i]);
    return missing;
}

/* A sandbox makes up its own /proc/cpuinfo and /sys. */
static bool is_sandboxed(const struct result *result)
{
    return *meta_get(result, "machine.sandbox");
}

static enum ground by_flags(const struct result *result)
{
    if (meta_is(result, "arch", "aarch64"))
        return GROUND_ARCHITECTURAL;
    if (!*meta_get(result, "cpu.tsc_flags") || is_sandboxed(result))
        return GROUND_FLAGS_UNKNOWN;
    g_auto(auto_strings) missing = raw_counter_missing_flags(result);
    return !missing.count                              ? GROUND_FLAGS_PRESENT
           : meta_is(result, "machine.virtual", "yes") ? GROUND_FLAGS_HIDDEN
                                                       : GROUND_FLAGS_ABSENT;
}

static const char *const own_clocksources[] = {"tsc", "tsc-early", "arch_sys_counter", NULL};

/* The kernel ceases to list a clocksource that it has marked unstable. */
static bool is_on_offer(const struct result *result)
{
    for (const char *const *name = own_clocksources; *name; name++)
        if (has_word(result, "clocksource.available", *name))
            return true;
    return false;
}

static enum ground by_clocksource(const struct result *result)
{
    const char *before = meta_get(result, "clocksource.before");
    const char *after = meta_get(result, "clocksource.after");
    if (!*before || !*after || is_sandboxed(result))
        return GROUND_CLOCKSOURCE_UNKNOWN;
    if (text_index(own_clocksources, after) >= 0)
        return GROUND_CLOCKSOURCE;
    if (text_index(own_clocksources, before) >= 0)
        return GROUND_CLOCKSOURCE_LEFT;
    if (!is_on_offer(result))
        return *meta_get(result, "clocksource.available") ? GROUND_CLOCKSOURCE_REJECTED
                                                          : GROUND_CLOCKSOURCE_UNKNOWN;
    const bool paravirtual = g_str_equal(after, "kvm-clock") || g_str_equal(after, "xen") ||
                             text_starts_with(after, "hyperv");
    return paravirtual ? GROUND_CLOCKSOURCE_PARAVIRTUAL : GROUND_CLOCKSOURCE_OTHER;
}

/* As in "1 package, 2 cores, 4 threads"; 0 if unknown. */
static unsigned thread_count(const struct result *result)
{
    g_auto(auto_strings) parts = {0};
    strings_split(&parts, meta_get(result, "cpu.topology"), ",");
    for (size_t i = 0; i < parts.count; i++)
        if (g_str_has_suffix(parts.items[i], " threads"))
            return (unsigned)strtoul(parts.items[i], NULL, 10);
    return 0;
}

static bool covers_machine(const struct result *result, const struct row *row)
{
    g_autoptr(GHashTable) cpus = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < result->offset_count; i++) {
        const struct offset *offset = &result->offsets[i];
        if (&result->rows[offset->row] != row)
            continue;
        g_hash_table_add(cpus, GUINT_TO_POINTER(offset->cpu));
        g_hash_table_add(cpus, GUINT_TO_POINTER(offset->other_cpu));
    }
    const unsigned threads = thread_count(result);
    return threads && g_hash_table_size(cpus) >= threads;
}

static enum ground by_skew(const struct result *result, const struct row *ordered)
{
    if (!ordered || isnan(ordered->skew.most_ns + ordered->skew.backwards))
        return GROUND_SKEW_UNMEASURED;
    if (ordered->skew.most_ns > WIDEST_SKEW_NS)
        return GROUND_SKEW_WIDE;
    return covers_machine(result, ordered) ? GROUND_CPUS_AGREE : GROUND_SKEW_PARTIAL;
}

static uint32_t by_machine(const struct result *result)
{
    const bool guest = meta_is(result, "machine.virtual", "yes");
    return bit_if(guest, GROUND_GUEST) |
           bit_if(!guest && !meta_is(result, "machine.virtual", "no"), GROUND_MAYBE_GUEST) |
           bit_if(is_sandboxed(result), GROUND_SANDBOX) |
           bit_if(meta_is_emulated(result), GROUND_EMULATED);
}

/* A row of another worker or CPU reads the same counter, but a condition may meddle with it. */
static uint32_t by_row(const struct run *run, const struct row *row)
{
    if (!g_str_equal(row->key.on[AXIS_CONDITION], run->usual.on[AXIS_CONDITION]))
        return 0;
    if (!row_has(row, TRAIT_COUNTER))
        return bit_if(row_has(row, TRAIT_READS_CLOCKSOURCE) && !row_has(row, TRAIT_SETTABLE) &&
                          (row->step.backwards > 0 || clock_faults_disagrees(row)),
                      GROUND_CLOCK_FAULTY);
    const enum crossing crossing = row->traits.crossing;
    return bit_if(row->reason_code == REASON_CONDITION && run_is_usual(run, &row->key),
                  GROUND_FORBIDDEN) |
           bit_if(row_is_timed(row) && (crossing == CROSSING_FAULT || crossing == CROSSING_VMEXIT),
                  GROUND_TRAPS) |
           bit_if(row->step.backwards > 0, GROUND_BACKWARDS) |
           bit_if(clock_faults_is_stuck(row), GROUND_STUCK) |
           bit_if(clock_faults_disagrees(row), GROUND_CPUS_DISAGREE);
}

static uint32_t grounds_of(const struct run *run, const struct raw_counter *counter)
{
    const struct result *result = run->result;
    const struct row *read = counter->ordered ?: counter->bare;
    uint32_t grounds = 0;
    EACH_ROW (row, result)
        grounds |= by_row(run, row);
    if (!read)
        return grounds & 1U << GROUND_FORBIDDEN;
    if (!(grounds & 1U << GROUND_CPUS_DISAGREE))
        grounds |= 1U << by_skew(result, counter->ordered);
    return grounds | bit_if(!read->step.kind || isnan(read->step.backwards), GROUND_UNWATCHED) |
           1U << by_flags(result) | 1U << by_clocksource(result) | by_machine(result);
}

struct raw_counter raw_counter_of(const struct run *run)
{
    struct raw_counter counter = {0};
    EACH_ROW (row, run->result) {
        const struct row **form = row_has(row, TRAIT_HEADLINE) ? &counter.ordered : &counter.bare;
        if (!*form && row_has(row, TRAIT_COUNTER) && row_is_timed(row) &&
            run_is_usual(run, &row->key))
            *form = row;
    }
    counter.grounds = grounds_of(run, &counter);
    counter.safety = counter.grounds ? SAFETY_SAFE : SAFETY_NOT_SHOWN;
    for (enum ground ground = 0; ground < GROUNDS; ground++)
        if (counter.grounds & 1U << ground)
            counter.safety = MAX(counter.safety, raw_counter_grounds[ground].allows);
    return counter;
}

struct estimate raw_counter_saving(const struct row *counter, const struct row *clock)
{
    if (!row_is_real(counter) || !row_is_real(clock))
        return estimate_bare(NAN);
    const double ns = clock->figures.ns.value - counter->figures.ns.value;
    const double half_width =
        hypot(estimate_half_width(clock->figures.ns), estimate_half_width(counter->figures.ns));
    return estimate_within(ns, ns - half_width, ns + half_width);
}
