#include "runners/qemu/sweep.h"

#include "harness/plan.h"
#include "report/names.h"
#include "report/report.h"
#include "results/analysis/bill/boundary.h"
#include "results/meta.h"
#include "results/set/load.h"
#include "runners/qemu/commentary.h"
#include "runners/qemu/design.h"
#include "runners/qemu/initramfs.h"
#include "runners/qemu/ledger.h"
#include "runners/qemu/sweep_words.h"
#include "util/file.h"
#include "util/folder.h"
#include "util/interrupt.h"
#include "util/notify.h"
#include "util/random.h"
#include "util/text.h"

#define SWEEP_ID "boot.sweep"
#define SWEPT_SUITE "crossings"
/* The name of every plan's first boot, which runs before there is a plan. */
#define PLANNED_DEFAULTS "defaults"

/* How the boots of one planned boot went. */
struct tally {
    const char *deviation; /* of the first that went against the plan, or NULL */
    size_t findings;       /* in so many, a command of the guest exited with 1 */
};

struct sweep {
    const struct guest *guest;
    unsigned rounds;
    struct ledger ledger;
    FILE *initramfs;
    struct strings said;

    struct result first; /* of the defaults, from which the plan comes */
    struct posture posture;
    struct boot_plan plan;
    struct tally *tallies; /* one for each planned boot */
    double pace;           /* the seconds of this command's first boot, or 0 */
};

bool sweep_check_accel(const struct guest *guest)
{
    if (guest->exact || guest->accel == ACCEL_KVM)
        return true;
    const char *why = guest->foreign ? "KVM cannot run a guest of another architecture"
                      : guest->kvm_error
                          ? text_of("/dev/kvm cannot be used (%s)", strerror(guest->kvm_error))
                          : "--accel is tcg";
    return fail("--sweep would time the emulator and not the mitigations, since %s: add --exact to "
                "count instructions%s",
                why, guest->foreign ? "" : ", or use KVM to measure time");
}

/* Only a guest can tell whether an instruction exits, so those count. */
static bool may_be_boundary(const struct traits *traits)
{
    if (traits->flags & (TRAIT_MINIMAL | TRAIT_DEEP))
        return true;
    return traits->suite == SUITE_CROSSINGS &&
           (traits->crossing == CROSSING_FAULT || traits->crossing == CROSSING_SWITCH ||
            (traits->crossing != CROSSING_NONE && !(traits->flags & TRAIT_KERNEL_ONLY)));
}

bool sweep_choose_cases(struct guest *guest, const struct run_request *request)
{
    struct run_request swept = *request;
    g_auto(auto_strings) suite = {0};
    if (!request->suites.count && !request->cases.count && !request->plugins.count) {
        strings_add(&suite, SWEPT_SUITE);
        swept.suites = suite;
        strings_add(&guest->run_arguments, "--suite=" SWEPT_SUITE);
    }
    return plan_may_choose(&swept, guest->programs, may_be_boundary) ||
           fail("run's options leave --sweep none of the bill's boundaries to price: choose one, "
                "such as getppid by syscall, or --suite " SWEPT_SUITE);
}

static bool is_stored(const struct sweep *sweep, const char *name, unsigned round)
{
    const char *folder = ledger_boot(&sweep->ledger, name, round);
    g_auto(auto_strings) files = {0};
    return folder_exists(folder) && (!folder_list(folder, &files) || files.count);
}

static bool load_boot(const struct sweep *sweep, const char *name, unsigned round,
                      struct result *result)
{
    const char *folder = ledger_boot(&sweep->ledger, name, round);
    if (!store_load(folder, LOAD_SUMMARY, result))
        return false;
    return (meta_is(result, SWEEP_ID, sweep->ledger.id) && meta_is(result, "boot.planned", name) &&
            meta_is(result, "boot.number", text_of("%u", round))) ||
           fail("%s is not that boot of this sweep: move it away", folder);
}

/* Notes how a stored boot went, and gives that in words. */
static const char *check_boot(struct sweep *sweep, size_t planned, const struct result *result)
{
    g_auto(auto_posture) found = posture_of(result);
    const char *deviation = boot_plan_deviation(&sweep->plan, &sweep->plan.boots[planned], &found);
    struct tally *tally = &sweep->tallies[planned];
    tally->deviation = tally->deviation ?: deviation;
    tally->findings += *meta_get(result, BOOT_FINDINGS) != '\0';
    return deviation ? text_of("not as planned: %s", deviation)
                     : sweep_words_effect(&sweep->plan, &found);
}

/* Until there is a plan, `planned` is 0. */
static bool take_boot(struct sweep *sweep, size_t planned, unsigned round)
{
    const char *name = planned ? sweep->plan.boots[planned].name : PLANNED_DEFAULTS;
    struct guest guest = *sweep->guest;
    if (planned)
        guest.append =
            boot_plan_options(&sweep->plan, &sweep->plan.boots[planned], guest.append ?: "");
    const struct meta_entry meta[] = {
        {SWEEP_ID, sweep->ledger.id},
        {"boot.planned", name},
        {"boot.number", text_of("%u", round)},
        {"boot.count", text_of("%u", sweep->rounds)},
        {"boot.kernel_sha256", guest.image.sha256},
        {0},
    };
    g_auto(auto_boot) boot = {.guest = &guest,
                              .initramfs = sweep->initramfs,
                              .target = ledger_boot(&sweep->ledger, name, round),
                              .name = text_of("boot %u of %s", round, name),
                              .meta = meta,
                              .timeout_s = guest.timeout_s};
    if (!folder_write(boot.target, NULL, NULL) || !boot_or_log(&boot))
        return false;
    sweep->pace = sweep->pace ?: boot.seconds;
    notify(
        "%s: %s", boot.name,
        commentary_line(&boot, sweep->tallies ? check_boot(sweep, planned, &boot.result) : NULL));
    commentary_pass_on(&boot, "guest: ", &sweep->said);
    return true;
}

static bool has_boundary(const struct result *result)
{
    struct run run = run_of(result);
    const struct subset alone = {&result, 1};
    const bool has = boundary_choose_rows(&run, alone, alone, (const struct row *[BOUNDARIES]){0});
    run_free(&run);
    return has;
}

static bool find_plan(struct sweep *sweep)
{
    if (!is_stored(sweep, PLANNED_DEFAULTS, 1)) {
        notify("sweeping %s %s; the first boot finds its mitigations",
               commentary_kernel(sweep->guest), commentary_accel(sweep->guest));
        if (!take_boot(sweep, 0, 1))
            return false;
    }
    if (!load_boot(sweep, PLANNED_DEFAULTS, 1, &sweep->first))
        return false;
    sweep->posture = posture_of(&sweep->first);
    sweep->plan = boot_plan_of(&sweep->posture);
    sweep->tallies = g_new0(struct tally, sweep->plan.count);
    if (sweep->plan.count == 1)
        return fail("the guest has nothing to switch off: %s. Its one result is %s",
                    sweep_words_no_plan(&sweep->plan), sweep->first.folder);
    return has_boundary(&sweep->first) ||
           fail("the guest measured none of the bill's boundaries in a usual row, so nothing can "
                "be priced: see `vdsobench report %s`",
                sweep->first.folder);
}

static bool check_stored(struct sweep *sweep, size_t planned, unsigned round)
{
    struct result result = {0};
    const bool loaded = load_boot(sweep, sweep->plan.boots[planned].name, round, &result);
    if (loaded)
        check_boot(sweep, planned, &result);
    result_free(&result);
    return loaded;
}

/* Checks every boot that the folder holds, those beyond --boots too, as the bill will. */
static bool take_stock(struct sweep *sweep)
{
    size_t stored = 0;
    for (size_t planned = 0; planned < sweep->plan.count; planned++) {
        const char *name = sweep->plan.boots[planned].name;
        g_auto(auto_strings) entries = {0};
        if (!ledger_list(&sweep->ledger, name, &entries))
            return false;
        for (size_t i = 0; i < entries.count; i++) {
            uint64_t round;
            if (!text_to_uint64(entries.items[i], &round) ||
                !is_stored(sweep, name, (unsigned)round))
                continue;
            if (!check_stored(sweep, planned, (unsigned)round))
                return false;
            stored++;
        }
    }
    if (stored > (sweep->pace > 0))
        notify("%s holds %s already", sweep->ledger.folder, names_count(stored, "boot"));
    return true;
}

/* One that deviated is still repeated while a boot that did not is priced against it. */
static bool is_wanted(const struct sweep *sweep, size_t planned)
{
    bool wanted = !sweep->tallies[planned].deviation;
    for (size_t i = 1; i < sweep->plan.count; i++) {
        const struct planned_boot *other = &sweep->plan.boots[i];
        wanted |= !sweep->tallies[i].deviation && other->against == planned;
    }
    return wanted;
}

static bool is_due(const struct sweep *sweep, size_t planned, unsigned round)
{
    return is_wanted(sweep, planned) && !is_stored(sweep, sweep->plan.boots[planned].name, round);
}

static void say_what_is_left(const struct sweep *sweep)
{
    size_t left = 0;
    for (unsigned round = 1; round <= sweep->rounds; round++)
        for (size_t planned = 0; planned < sweep->plan.count; planned++)
            left += is_due(sweep, planned, round);
    if (left)
        notify("%s to go for %s, which will take about %s", names_count(left, "boot"),
               names_count(sweep->rounds, "round"),
               sweep_words_duration((double)left * sweep->pace));
}

/* In a random order, the host's drift adds to the scatter and is not taken for a cost. */
static bool take_round(struct sweep *sweep, unsigned round)
{
    const uint32_t count = (uint32_t)sweep->plan.count;
    g_autofree uint32_t *order = g_new(uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    random_shuffle(&(uint64_t){g_random_int()}, order, count);
    for (size_t i = 0; i < count; i++) {
        const bool knew_pace = sweep->pace > 0;
        if (!is_due(sweep, order[i], round))
            continue;
        if (!take_boot(sweep, order[i], round))
            return false;
        if (!knew_pace)
            say_what_is_left(sweep);
    }
    return true;
}

static bool print_bill(const struct sweep *sweep)
{
    struct set set = {0};
    const bool printed =
        set_load(&set, sweep->ledger.folder, LOAD_COUNTERS) && report_print_bill(stdout, &set);
    fflush(stdout);
    set_free(&set);
    return printed;
}

static enum exit_status conclude(const struct sweep *sweep)
{
    if (!print_bill(sweep))
        return EXIT_TROUBLE;
    enum exit_status status = EXIT_FINE;
    for (size_t i = 0; i < sweep->plan.count; i++) {
        const struct tally *tally = &sweep->tallies[i];
        const char *name = sweep->plan.boots[i].name;
        if (tally->deviation)
            notify("%s did not go as planned: %s", name, tally->deviation);
        if (tally->findings)
            notify("a command in the guest exited with 1 in %s of %s",
                   names_count(tally->findings, "boot"), name);
        status = tally->deviation || tally->findings ? EXIT_FINDING : status;
    }
    g_autofree char *folder = text_shell_word(sweep->ledger.folder);
    notify("for the page with its plots: vdsobench report %s -o PAGE", folder);
    return status;
}

static bool open_folder(struct sweep *sweep, const char *folder)
{
    g_auto(auto_strings) files = {0}, design = {0};
    if (!(sweep->initramfs = file_shared()) ||
        !initramfs_write(sweep->guest, sweep->initramfs, &files))
        return false;
    design_of_sweep(sweep->guest, &files, &design);
    return ledger_open(&sweep->ledger, folder, &design);
}

static bool carry_out(struct sweep *sweep, const char *folder)
{
    if (!interrupt_catch() || !open_folder(sweep, folder) || !find_plan(sweep) ||
        !take_stock(sweep))
        return false;
    sweep_words_announce(&sweep->plan, folder);
    if (sweep->pace > 0)
        say_what_is_left(sweep);
    for (unsigned round = 1; round <= sweep->rounds; round++)
        if (!take_round(sweep, round))
            return false;
    return true;
}

enum exit_status sweep_run(const struct guest *guest, unsigned rounds, const char *folder)
{
    struct sweep sweep = {guest, rounds, .ledger.lock = -1};
    const enum exit_status status = carry_out(&sweep, folder) ? conclude(&sweep) : EXIT_TROUBLE;
    g_free(sweep.tallies);
    boot_plan_free(&sweep.plan);
    posture_free(&sweep.posture);
    result_free(&sweep.first);
    strings_free(&sweep.said);
    if (sweep.initramfs)
        fclose(sweep.initramfs);
    ledger_close(&sweep.ledger);
    return status;
}
