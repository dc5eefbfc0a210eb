#include "runners/qemu/pairing.h"

#include <unistd.h>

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

static const char *const series[SIDES] = {"base", "new"};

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
        if (!tree_load(&comparison->sets[side], ledger_series(&pairing->ledger, series[side])) ||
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
static void keep_log(struct pairing *pairing, const struct boot *boot, int side)
{
    const bool counts = side == NEW && boot->outcome == BOOT_GUEST_FAILED;
    const char *own = boot_log_of(boot->target);
    const char *log = counts && access(own, F_OK) != 0
                          ? own
                          : ledger_path_aside(&pairing->ledger, series[side], file_base_name(own));
    pairing->outcome->has_log = boot_save_log(boot, log);
    pairing->outcome->new_failed = counts && pairing->outcome->has_log;
}

static bool take_boot(struct pairing *pairing, int side, unsigned number, unsigned order)
{
    const struct meta_entry meta[] = {
        {"boot.experiment", pairing->ledger.id},
        {"boot.side", series[side]},
        {"boot.number", text_of("%u", number)},
        {"boot.order", text_of("%u", order)},
        {"boot.count", text_of("%u", pairing->request->most_pairs)},
        {"boot.kernel_sha256", pairing->request->guests[side].image.sha256},
        {0},
    };
    g_auto(auto_boot) boot = {.guest = &pairing->request->guests[side],
                              .initramfs = pairing->initramfs[side],
                              .target = ledger_boot(&pairing->ledger, series[side], number),
                              .name = text_of("boot %u of %s", number, side_names[side]),
                              .meta = meta,
                              .timeout_s = timeout_of(pairing, side)};
    if (!boot_once(&boot)) {
        keep_log(pairing, &boot, side);
        return false;
    }
    if (side == BASE)
        pairing->base_seconds = fmax(pairing->base_seconds, boot.seconds);
    const bool ends_pair = order == SIDES, fine = !ends_pair || judge(pairing);
    notify("%s: %s%s", boot.name, commentary_line(&boot, NULL),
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
        if (folder_exists(ledger_boot(&pairing->ledger, series[BASE], number)))
            continue;
        if (!take_pair(pairing, number))
            return false;
        pairing->pairs++;
    }
    return true;
}

/* A boot that were paired with one of hours later would take the drift for a difference. */
static bool count_pairs(struct pairing *pairing, const struct strings names[SIDES])
{
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < names[side].count; i++) {
            const char *name = names[side].items[i];
            const bool is_boot = !name[strspn(name, G_CSET_DIGITS)];
            const bool is_paired = strings_contain(&names[!side], name);
            pairing->pairs += side == BASE && is_boot && is_paired;
            if (!is_boot || is_paired)
                continue;
            const char *moved = ledger_set_aside(&pairing->ledger, series[side], name);
            if (!moved)
                return false;
            notify("%s: the two boots of a pair must follow each other", moved);
        }
    }
    return true;
}

static bool take_stock(struct pairing *pairing)
{
    g_auto(auto_strings) base = {0}, new = {0};
    return ledger_list(&pairing->ledger, series[BASE], &base) &&
           ledger_list(&pairing->ledger, series[NEW], &new) &&
           count_pairs(pairing, (const struct strings[]){base, new}) &&
           (!pairing->pairs || judge(pairing));
}

static bool prepare(struct pairing *pairing)
{
    const struct guest *guests = pairing->request->guests;
    g_auto(auto_strings) files = {0}, design = {0};
    for (int side = 0; side < SIDES; side++)
        if (!(pairing->initramfs[side] = file_shared()) ||
            !initramfs_write(&guests[side], pairing->initramfs[side], side == NEW ? &files : NULL))
            return false;
    design_of_pairs(guests, &files, &design);
    return ledger_open(&pairing->ledger, pairing->request->folder, &design) && take_stock(pairing);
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
