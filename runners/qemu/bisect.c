#include "runners/qemu/bisect.h"

#include <errno.h>

#include "report/names.h"
#include "util/notify.h"
#include "util/text.h"
#include "util/tree.h"

enum { DIGITS_IN_NAME = 12 };

bool bisect_is_among(char *const *words)
{
    for (; *words; words++)
        if (text_starts_with(*words, "--bis") || text_starts_with(*words, "-bis"))
            return true;
    return false;
}

static bool is_measured_but_unjudged(const struct compared *row)
{
    return row->side[BASE].ok && !compared_by_cost(row);
}

/* What would keep every candidate from being good, or NULL. */
static const char *fault_of_base(const struct pair *pair)
{
    for (size_t i = 0; i < pair->objection_count; i++)
        if (pair->objections[i].side == BASE && objection_blocks(&pair->objections[i]))
            return "BASE itself cannot pass, as the findings say";
    bool has_rows = false;
    for (const struct compared *row = pair->rows; row < pair->rows + pair->row_count; row++) {
        has_rows |= row->side[BASE].ok > 0;
        if (side_failed(&row->side[BASE]) ||
            (row->side[BASE].ok && isnan(row->cost[BASE].of[TYPICAL])))
            return text_of("BASE has no cost for %s: leave it out with run's options",
                           names_row(&row->row->key));
    }
    return has_rows ? NULL : "BASE can measure none of the calls";
}

static enum exit_status skip(const char *why)
{
    notify("%s; exit status %d skips this commit", why, EXIT_BISECT_SKIP);
    return EXIT_BISECT_SKIP;
}

/* What keeps the candidate from being good or bad, or NULL. */
static const char *reason_to_skip(const struct comparison *comparison)
{
    const struct pair *pair = comparison->pairs;
    const enum exit_status status = pair_exit_status(comparison->verdict);
    for (size_t i = 0; status == EXIT_FINE && i < pair->row_count; i++)
        if (is_measured_but_unjudged(&pair->rows[i]))
            return text_of("the cost of %s was not judged", names_row(&pair->rows[i].row->key));
    return status == EXIT_INCONCLUSIVE ? "NEW cannot be judged" : NULL;
}

/* As git will see it. */
static enum exit_status status_of(const struct comparison *comparison)
{
    if (fault_of_base(comparison->pairs))
        return EXIT_BISECT_STOP;
    return reason_to_skip(comparison) ? EXIT_BISECT_SKIP : pair_exit_status(comparison->verdict);
}

static enum exit_status conclude(const struct comparison *comparison)
{
    const enum exit_status status = status_of(comparison);
    if (status != EXIT_BISECT_STOP)
        return status == EXIT_BISECT_SKIP ? skip(reason_to_skip(comparison)) : status;
    fail_set(false, "no commit could be good: %s", fault_of_base(comparison->pairs));
    return EXIT_TROUBLE;
}

static const char *choose_folder(const struct pairing_request *request)
{
    if (request->folder) {
        const char *name = text_of("%.*s", DIGITS_IN_NAME, request->guests[NEW].image.sha256);
        g_autofree char *path = g_build_filename(request->folder, name, NULL);
        return text_intern(path);
    }
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "vdsobench-bisect-XXXXXX", NULL);
    return g_mkdtemp(path) || fail_errno("cannot create a folder in %s", g_get_tmp_dir())
               ? text_intern(path)
               : NULL;
}

/* The failure's message must outlast this. */
static void remove_temporary(const char *folder)
{
    if (!tree_remove(folder))
        notify("cannot remove %s: %s", folder, strerror(errno));
}

static bool can_judge_costs(const struct guest *guest)
{
    return guest->accel == ACCEL_KVM || guest->exact ||
           fail("software emulation judges no cost, so no commit could be good: add --exact, "
                "which finds a fallback too");
}

enum exit_status bisect_step(const struct pairing_request *request)
{
    struct pairing_request step = *request;
    step.status_of = status_of;
    if (!can_judge_costs(request->guests) || !(step.folder = choose_folder(request)))
        return EXIT_TROUBLE;
    struct pairing_outcome outcome = {0};
    const enum exit_status status = pairing_run(&step, &outcome) ? conclude(&outcome.comparison)
                                    : outcome.new_failed         ? skip(fail_message())
                                                                 : EXIT_TROUBLE;
    comparison_free(&outcome.comparison);
    if (!request->folder && !outcome.has_log)
        remove_temporary(step.folder);
    else if (status != EXIT_TROUBLE && !outcome.has_log)
        notify("the results are in %s", step.folder);
    return status;
}
