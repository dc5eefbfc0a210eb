#include "runners/qemu/conclusion.h"

#include "report/names.h"
#include "report/pages/compare/compare.h"
#include "results/meta.h"
#include "results/stats/constants.h"
#include "results/store/read.h"
#include "runners/qemu/commentary.h"
#include "util/folder.h"
#include "util/text.h"

enum { MOST_NAMED = 4 };

static size_t boots_with_finding(const struct set *set, const char *command)
{
    size_t count = 0;
    for (size_t i = 0; i < set->count; i++)
        count += strstr(meta_get(&set->results[i], BOOT_FINDINGS), command) != NULL;
    return count;
}

static void add_guest_findings(struct strings *remarks, const struct set sets[SIDES])
{
    static const char *const commands[] = {"run", "doctor", "verify"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        const size_t base = boots_with_finding(&sets[BASE], commands[i]),
                     new = boots_with_finding(&sets[NEW], commands[i]);
        if (base || new)
            strings_add_printf(remarks, "'%s' exited with 1 in %s of BASE and %zu of NEW%s.",
                               commands[i], names_count(base, "boot"), new,
                               new > 0 && base >= new ? ", so that did not begin with NEW" : "");
    }
}

static const char *with_findings(const char *path)
{
    struct result result;
    if (!folder_exists(path) || !store_load(path, LOAD_META, &result))
        return path;
    const char *findings = names_around(" (", meta_get(&result, BOOT_FINDINGS), " exited with 1)");
    result_free(&result);
    return text_of("%s%s", path, findings);
}

/* Those with a finding are all named. */
static bool add_aside(struct strings *remarks, const struct ledger *ledger)
{
    g_auto(auto_strings) paths = {0}, notable = {0}, others = {0};
    if (!ledger_list_aside(ledger, &paths))
        return false;
    for (size_t i = 0; i < paths.count; i++) {
        const char *item = with_findings(paths.items[i]);
        strings_add(g_str_equal(item, paths.items[i]) ? &others : &notable, item);
    }
    const size_t named = notable.count + MOST_NAMED;
    for (size_t i = 0; i < others.count; i++)
        strings_add(&notable, others.items[i]);
    if (notable.count)
        strings_add_printf(remarks, "Not judged, from interrupted pairs: %s.",
                           names_short_list(&notable, named));
    return true;
}

static const char *why_stopped(const struct comparison *comparison)
{
    const char *pairs = names_count(comparison->pairs->experiment.pairs, "pair");
    if (!comparison_is_settled(comparison))
        return text_of("Stopped unsettled at the limit of --boots, after %s of boots.", pairs);
    return pair_exit_status(comparison->verdict) == EXIT_INCONCLUSIVE
               ? text_of("Stopped after %s of boots, since more would not settle it.", pairs)
               : text_of("Settled after %s of boots.", pairs);
}

bool conclusion_print(const struct comparison *comparison, const struct ledger *ledger,
                      const struct guest guests[SIDES], enum exit_status status)
{
    g_auto(auto_strings) remarks = {0};
    add_guest_findings(&remarks, comparison->sets);
    if (!add_aside(&remarks, ledger))
        return false;
    strings_add(&remarks, why_stopped(comparison));
    const struct compare_view view = {
        comparison,
        {commentary_kernel(&guests[BASE]), commentary_kernel(&guests[NEW])},
        .command = "",
        .own_status = status,
        .floor_given = comparison->options.floor_ns != DEFAULT_FLOOR_NS};
    compare_print_brief(stdout, &view, &remarks);
    fflush(stdout);
    return true;
}
