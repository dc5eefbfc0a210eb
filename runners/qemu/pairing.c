#include "runners/qemu/pairing.h"

#include "report/names.h"
#include "results/meta.h"
#include "results/set/tree.h"
#include "runners/qemu/commentary.h"
#include "runners/qemu/conclusion.h"
#include "runners/qemu/design.h"
#include "runners/qemu/initramfs.h"
#include "util/file.h"
#include "util/folder.h"
#include "util/interrupt.h"
#include "util/notify.h"
#include "util/text.h"

/* A candidate has hung after so many times BASE's longest boot, and so many seconds more. */
enum { HANG_FACTOR = 5, HANG_SECONDS = 5 };

struct pairing {
    const struct pairing_request *request;
    struct pairing_outcome *outcome;
    struct ledger ledger;
    FILE *initramfs[SIDES];
    struct strings said[SIDES];
    unsigned pairs;
    double base_seconds; /* of its longest boot in this command, or 0 */
};

static bool check_origin(const struct pairing *pairing, const struct set *set)
{
    for (size_t i = 0; i < set->count; i++)
        if (!meta_is(&set->results[i], "boot.experiment", pairing->ledger.id))
            return fail("%s is no boot of this experiment: move it away",
                        set->results[i].folder ?: meta_get(&set->results[i], "host"));
    return true;
}

/* It reads the folders as `compare` does, so that the two agree. */
static bool judge(struct pairing *pairing)
{
    struct comparison *comparison = &pairing->outcome->comparison;
    comparison_free(comparison);
    comparison->options = pairing->request->options;
    for (int side = 0; side < SIDES; side++)
        if (!tree_load(&comparison->sets[side], ledger_side(&pairing->ledger, side)) ||
            !check_origin(pairing, &comparison->sets[side]))
            return false;
    return comparison_judge(comparison);
}

static double timeout_of(const struct pairing *pairing, int side)
{
    const struct guest *guest = &pairing->request->guests[side];
    if (!pairing->request->bisect || side == BASE || guest->has_own_timeout)
        return guest->timeout_s;
    return fmin(guest->timeout_s,
                ceil(HANG_FACTOR * pairing->base_seconds + HANG_SECONDS + guest->run_seconds));
}

static const char *open_rows(const struct comparison *comparison)
{
    const size_t open = comparison->pairs->counts[VERDICT_INCONCLUSIVE];
    if (comparison_is_settled(comparison))
        return pair_exit_status(comparison->verdict) == EXIT_INCONCLUSIVE ? "; cannot be settled"
                                                                          : "; settled";
    return open ? text_of("; %s open", names_count(open, "row")) : "; not settled";
}

/* Only NEW's own failure counts against it: its log then keeps every later verdict from a pass. */
static void keep_log(struct pairing *pairing, const struct boot *boot, int side, unsigned number)
{
    const bool counts = side == NEW && boot->outcome == BOOT_GUEST_FAILED;
    pairing->outcome->has_log =
        boot_save_log(boot, ledger_log(&pairing->ledger, side, number, counts));
    pairing->outcome->new_failed = counts && pairing->outcome->has_log;
}

static bool take_boot(struct pairing *pairing, int side, unsigned number, unsigned order)
{
    const struct meta_entry meta[] = {
        {"boot.experiment", pairing->ledger.id},
        {"boot.side", ledger_sides[side]},
        {"boot.number", text_of("%u", number)},
        {"boot.order", text_of("%u", order)},
        {"boot.count", text_of("%u", pairing->request->most_pairs)},
        {"boot.kernel_sha256", pairing->request->guests[side].image.sha256},
        {0},
    };
    g_auto(auto_boot) boot = {.guest = &pairing->request->guests[side],
                              .initramfs = pairing->initramfs[side],
                              .target = ledger_boot(&pairing->ledger, side, number),
                              .name = text_of("boot %u of %s", number, side_names[side]),
                              .meta = meta,
                              .timeout_s = timeout_of(pairing, side)};
    if (!boot_once(&boot)) {
        keep_log(pairing, &boot, side, number);
        return false;
    }
    if (side == BASE)
        pairing->base_seconds = fmax(pairing->base_seconds, boot.seconds);
    const bool ends_pair = order == SIDES, fine = !ends_pair || judge(pairing);
    notify("%s: %s%s", boot.name, commentary_line(&boot),
           ends_pair && fine ? open_rows(&pairing->outcome->comparison) : "");
    commentary_pass_on(&boot, text_of("guest %s: ", side_names[side]), &pairing->said[side]);
    return fine;
}

/* Before a candidate is blamed for a failed boot, BASE must show that the command can work. */
static bool take_pair(struct pairing *pairing, unsigned number)
{
    const bool unproven = pairing->request->bisect && pairing->base_seconds == 0;
    const int first = unproven ? BASE : g_random_int_range(0, SIDES);
    return take_boot(pairing, first, number, 1) && take_boot(pairing, !first, number, 2);
}

static bool is_finished(const struct pairing *pairing)
{
    return pairing->pairs >= pairing->request->most_pairs ||
           (pairing->pairs && comparison_is_settled(&pairing->outcome->comparison));
}

static bool take_pairs(struct pairing *pairing)
{
    for (unsigned number = 1; !is_finished(pairing); number++) {
        if (folder_exists(ledger_boot(&pairing->ledger, BASE, number)))
            continue;
        if (!take_pair(pairing, number))
            return false;
        pairing->pairs++;
    }
    return true;
}

static bool prepare(struct pairing *pairing)
{
    const struct guest *guests = pairing->request->guests;
    g_auto(auto_strings) files = {0}, design = {0};
    for (int side = 0; side < SIDES; side++)
        if (!(pairing->initramfs[side] = file_shared()) ||
            !initramfs_write(&guests[side], pairing->initramfs[side], side == NEW ? &files : NULL))
            return false;
    design_describe(guests, &files, &design);
    if (!ledger_open(&pairing->ledger, pairing->request->folder, &design))
        return false;
    pairing->pairs = pairing->ledger.pairs;
    return !pairing->pairs || judge(pairing);
}

static void announce(const struct pairing *pairing)
{
    const struct pairing_request *request = pairing->request;
    if (pairing->pairs)
        notify("%s holds %s already", request->folder, names_count(pairing->pairs, "pair"));
    if (is_finished(pairing))
        return;
    for (int side = 0; side < SIDES; side++)
        notify("%s is %s", side_names[side], commentary_kernel(&request->guests[side]));
    notify("up to %s of boots %s", names_count(request->most_pairs, "pair"),
           commentary_accel(request->guests));
}

static bool run(struct pairing *pairing)
{
    if (!interrupt_catch() || !prepare(pairing))
        return false;
    announce(pairing);
    const struct pairing_request *request = pairing->request;
    const struct comparison *comparison = &pairing->outcome->comparison;
    return take_pairs(pairing) &&
           conclusion_print(comparison, &pairing->ledger, request->guests,
                            request->status_of ? request->status_of(comparison)
                                               : pair_exit_status(comparison->verdict));
}

bool pairing_run(const struct pairing_request *request, struct pairing_outcome *outcome)
{
    struct pairing pairing = {request, outcome, .ledger.lock = -1};
    const bool judged = run(&pairing);
    for (int side = 0; side < SIDES; side++) {
        if (pairing.initramfs[side])
            fclose(pairing.initramfs[side]);
        strings_free(&pairing.said[side]);
    }
    ledger_close(&pairing.ledger);
    return judged;
}
