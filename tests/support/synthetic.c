#include "tests/support/synthetic.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "results/legacy.h"
#include "results/meta.h"
#include "util/random.h"

enum { BLOCKS = 10 };

double synthetic_normal(uint64_t *random)
{
    const double u = ((double)(random_next(random) >> 11) + 1) * 0x1p-53;
    const double v = (double)(random_next(random) >> 11) * 0x1p-53;
    return sqrt(-2 * log(u)) * cos(2 * M_PI * v);
}

/* The mean of normal blocks with its interval, so that the error too is only an estimate. */
static struct estimate measured(double value, double noise, uint64_t *random)
{
    double sum = 0, squares = 0;
    for (int i = 0; i < BLOCKS; i++) {
        const double block = value * noise * sqrt(BLOCKS) * synthetic_normal(random);
        sum += block;
        squares += block * block;
    }
    const double mean = value + sum / BLOCKS;
    const double variance = (squares - sum * sum / BLOCKS) / (BLOCKS - 1) / BLOCKS;
    return estimate_of(mean, sqrt(fmax(variance, 0)), BLOCKS - 1);
}

static void fill_count(struct row *row, const struct truth *truth, double count, uint64_t *random)
{
    struct figures *figures = &row->figures;
    const bool varies =
        row_has(row, TRAIT_RANDOM) && row_is_by(row, "vdso") && truth->run_noise > 0;
    row->quality = QUALITY_EMULATED;
    row->revision = METHOD_REVISION;
    figures->instructions =
        varies ? measured(count, truth->run_noise, random) : estimate_of(count, 0, INFINITY);
    figures->ns = figures->instructions;
    figures->batches = 32;
    figures->workers = 4;
}

static void fill_figures(struct row *row, const struct truth *truth, double cycles,
                         uint64_t *random)
{
    struct figures *figures = &row->figures;
    const bool hit = !truth->cases || fnmatch(truth->cases, row->key.on[AXIS_CASE], 0) == 0;
    if (truth->exact) {
        fill_count(row, truth, cycles * (1 + hit * truth->slowdown) + hit * truth->added, random);
        return;
    }
    const double cycle_ns = 1 / (3 * (1 + truth->clock_change));
    cycles *= (1 + hit * truth->slowdown) * (1 + truth->boot_noise * synthetic_normal(random));
    const struct estimate typical = measured(cycles, truth->run_noise, random);
    row->quality = truth->quality == QUALITY_NONE ? QUALITY_QUIET : truth->quality;
    row->revision = row->quality == QUALITY_IMPORTED ? 0 : METHOD_REVISION;
    if (row->quality == QUALITY_FIXED || row->quality == QUALITY_IMPORTED) {
        figures->ns.value = typical.value * cycle_ns;
        return;
    }
    figures->cycles = typical;
    /* The mean is the typical cost plus stalls, and so has the error of both. */
    const struct estimate stalled = measured(1, truth->run_noise, random);
    const double excess = stalled.value - 1 + hit * truth->stall;
    figures->stall_pct = estimate_of(100 * excess, 100 * stalled.error, stalled.dof);
    figures->cycles_mean =
        estimate_widened(estimate_of(typical.value * (1 + excess), typical.error, typical.dof),
                         typical.value * stalled.error, stalled.dof);
    figures->ns = estimate_scaled(figures->cycles, cycle_ns);
    figures->ns_mean = estimate_scaled(figures->cycles_mean, cycle_ns);
    figures->ns_min = figures->ns_p05 = figures->ns_p25 = figures->ns.lo;
    figures->ns_all = figures->ns_p75 = figures->ns_p95 = figures->ns.hi;
    figures->calls_per_s = 1e9 / figures->ns.value;
    figures->quiet_share = row->quality == QUALITY_QUIET ? 0.6 : 0.01;
    figures->ns_wall = figures->ns_mean.value;
    figures->taken_share = figures->gap_share = 0;
    figures->batches = 1350;
    figures->workers = 100;
    figures->dof = BLOCKS - 1;
    figures->width_floor = 16.3 * (1 + truth->floor_change);
}

static void fill_readings(struct row *row, double hz)
{
    if (row_has(row, TRAIT_COARSE_TIME))
        row->step = (struct step){STEP_REPEATS, 1e9 / hz, 1e9 / hz, 1, 0};
    else if (row_has(row, TRAIT_PRECISE_TIME))
        row->step = (struct step){STEP_GRID, 10, 30, 0, 0};
    if (row_has(row, TRAIT_PRECISE_TIME | TRAIT_HEADLINE) && row_is_by(row, "libc"))
        row->skew = (struct skew){0, 60, 0};
}

/* `user_cycles` is 0 for a call that enters the kernel by every path. */
static void add_case(struct result *result, const struct truth *truth, const char *name,
                     double user_cycles, uint64_t *random)
{
    static const char *const paths[] = {"libc", "vdso", "syscall"};
    const bool on_hpet = truth->hpet && user_cycles == 90;
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        const struct key key = key_usual(name, paths[i]);
        struct row *row = result_add_row(result, &key);
        legacy_complete(row);
        if (truth->old_kernel && g_str_has_prefix(name, "getrandom") &&
            g_str_equal(paths[i], "vdso")) {
            row_set_status(row, STATUS_UNAVAILABLE, REASON_NO_SYMBOL, "the vDSO has no getrandom");
            continue;
        }
        const bool kernel = !user_cycles || on_hpet || g_str_equal(paths[i], "syscall");
        if (truth->quality != QUALITY_IMPORTED)
            row_set_entry(row, kernel ? ENTRY_KERNEL : ENTRY_USER);
        fill_figures(row, truth,
                     user_cycles + kernel * (600 + truth->entry_cycles) + on_hpet * 3000, random);
        if (truth->hz > 0)
            fill_readings(row, truth->hz);
    }
}

static void describe(struct result *result, const struct truth *truth, uint64_t *random)
{
    static const char *const usual[][2] = {
        {"command", "vdsobench run"},
        {"arch", "x86_64"},
        {"cpu.model", "Synthetic CPU"},
        {"cpu.microcode", "0x1"},
        {"kernel.build", "#1 SMP"},
        {"kernel.compiler", "gcc 12.2.0"},
        {"libc", "glibc 2.36"},
        {"cycles.source", "witness"},
        {"machine_hash", "0123"},
        {"process.seccomp", "none"},
        {"kernel.tainted", "0"},
        {"entry.changed_rows", "0"},
        {"mitigation.meltdown", "Not affected"},
        {"mitigation.spectre_v2", "Mitigation: Enhanced IBRS, IBPB: conditional"}};
    if (truth->quality == QUALITY_IMPORTED) {
        meta_set(result, "method", "imported");
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++)
        meta_set(result, usual[i][0], "%s", usual[i][1]);
    meta_set(result, "method", truth->quality == QUALITY_FIXED ? "fixed" : "adaptive");
    meta_set(result, "method.revision", "%d", METHOD_REVISION);
    meta_set(result, "emulated", truth->quality == QUALITY_EMULATED ? "yes" : "no");
    meta_set(result, "kernel.release", truth->old_kernel ? "6.1.0" : "6.12.0");
    meta_set(result, "clocksource.before", truth->hpet ? "hpet" : "tsc");
    meta_set(result, "clocksource.after", truth->hpet ? "hpet" : "tsc");
    meta_set(result, "boot_hash", "%016llx", (unsigned long long)random_next(random));
}

static void describe_counting(struct result *result)
{
    static const char *const usual[][2] = {{"command", "vdsobench run --method exact"},
                                           {"method", "exact"},
                                           {"emulated", "yes"},
                                           {"guest", "tcg"},
                                           {"cycles.source", ""},
                                           {"boot.cpu_model", "max"},
                                           {"boot.qemu", "7.2.0"},
                                           {"worker.native.sha256", "00112233"}};
    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++)
        meta_set(result, usual[i][0], "%s", usual[i][1]);
}

struct result synthetic_result(const struct truth *truth, uint64_t *random)
{
    static const struct {
        const char *name;
        double user_cycles;
    } clocks[] = {{"realtime", 90},
                  {"monotonic", 90},
                  {"monotonic-raw", 90},
                  {"boottime", 90},
                  {"tai", 90},
                  {"realtime-coarse", 12},
                  {"monotonic-coarse", 12},
                  {"process-cputime", 0},
                  {"thread-cputime", 0},
                  {"realtime-alarm", 0},
                  {"boottime-alarm", 0}},
      others[] = {{"gettimeofday", 90},    {"time", 12},
                  {"getcpu", 25},          {"sched-getcpu", 12},
                  {"getrandom-4", 60},     {"getrandom-16", 100},
                  {"getrandom-256", 1200}, {"getrandom-4096", 18000},
                  {"getpid", 0},           {"getppid", 0}};
    struct result result = {.folder = "synthetic"};
    describe(&result, truth, random);
    if (truth->exact)
        describe_counting(&result);
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(clocks); i++) {
        const bool getres = i >= G_N_ELEMENTS(clocks);
        const double cycles = clocks[i % G_N_ELEMENTS(clocks)].user_cycles;
        char *name = g_strdup_printf("clock-%s-%s", getres ? "getres" : "gettime",
                                     clocks[i % G_N_ELEMENTS(clocks)].name);
        add_case(&result, truth, name, getres && cycles ? 12 : cycles, random);
        free(name);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        add_case(&result, truth, others[i].name, others[i].user_cycles, random);
    return result;
}

static struct pooled pooled_alone(double cycles, double error)
{
    struct figures figures = {.workers = 1000};
    figures.cycles = figures.cycles_mean = estimate_of(cycles, error, 100);
    figures.ns = figures.ns_mean = estimate_scaled(figures.cycles, 1.0 / 3);
    return pool_repeats(&(struct repeat){&figures, QUALITY_QUIET, METHOD_REVISION, 0}, 1);
}

struct difference synthetic_difference(double rise, double error, double threshold)
{
    const struct pooled base = pooled_alone(600, 6 * error),
                        new = pooled_alone(600 + 6 * rise, 6 * error);
    const struct rules rules = {threshold / 100, .rows_judged = 100, .cycles_alike = true};
    return difference_between(&base, &new, &rules);
}
