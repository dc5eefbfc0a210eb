#include "report/pages/run/entry.h"

#include "report/names.h"
#include "report/number.h"
#include "report/pages/run/crossings.h"
#include "results/analysis/host.h"
#include "results/meta.h"
#include "results/mitigations/posture.h"
#include "util/text.h"

enum { MOST_MITIGATIONS = 8 };

enum entry entry_throughout(const struct run *run, const struct row *row)
{
    const bool doubtful = row->entry == ENTRY_USER && row_has(row, TRAIT_READS_CLOCKSOURCE) &&
                          meta_switched_clocksource(run->result);
    return doubtful ? ENTRY_UNKNOWN : row->entry;
}

/* Those that a boot could price: the others are compiled in, or cost an ordinary call nothing. */
const char *entry_mitigations(const struct result *result)
{
    if (!posture_is_recorded(result))
        return "";
    g_auto(auto_posture) posture = posture_of(result);
    g_auto(auto_strings) titles = {0};
    EACH_ACTIVE (active, &posture)
        if (!active->assumed && (!active->rule || active->rule->lever == LEVER_BOOT))
            strings_add_once(&titles, active->title);
    return names_or(names_short_list(&titles, MOST_MITIGATIONS), "none");
}

static const char *cost_with_cycles(const struct draft *draft, const struct row *row)
{
    return text_of("%s%s", draft_cost_words(draft, row),
                   names_around(", or ", number_bounded(row_times(row)->cycles, bound_of(row)).text,
                                " cycles"));
}

void entry_find_cost(struct draft *draft, const struct run *run)
{
    const struct row *row = run->entry, *least = crossings_cheapest_entry(run);
    if (!row_has_cost(row))
        return;
    const bool undercut = least && !g_str_equal(least->key.on[AXIS_CASE], row->key.on[AXIS_CASE]) &&
                          row_cost(least).value < row_cost(row).value &&
                          contrast_rows_by_cycles(least, row);
    document_item(&draft->doc, "A simple system call, %s, costs %s.%s%s%s", names_row(&row->key),
                  cost_with_cycles(draft, row),
                  undercut ? text_of(" The cheapest, %s, costs %s.", least->key.on[AXIS_CASE],
                                     draft_cost_words(draft, least))
                           : "",
                  names_around(" Active mitigations: ", entry_mitigations(run->result), "."),
                  meta_is(run->result, "process.seccomp", "filter")
                      ? " A seccomp filter runs on every system call too."
                      : "");
}

/* Why the worker's libc makes the system call for a service that the vDSO offers; or "". */
static const char *why_unused(const struct run *run, const struct row *libc)
{
    const struct host host = host_of_worker(run->result, libc->key.on[AXIS_WORKER]);
    if (*host.interposer)
        return text_of("%s stands in for libc here", host.interposer);
    if (!row_has(libc, TRAIT_RANDOM) || !*host.libc)
        return "";
    if (!g_str_has_prefix(host.libc, "glibc "))
        return text_of("%s does not use the vDSO's getrandom", host.libc);
    if (!host_has_glibc(&host, host_first_glibc_of_getrandom(&host)))
        return text_of("glibc uses the vDSO's getrandom from 2.%lu on, and this is %s",
                       host_first_glibc_of_getrandom(&host), host.libc + strlen("glibc "));
    return g_str_equal(host.linkage, "static")
               ? "glibc uses the vDSO's getrandom only when it is linked dynamically"
               : "";
}

/* The vDSO saves the entry, but generates bytes more slowly than some kernels do. */
static const char *worth_of_vdso(const struct run *run, const struct strings *cases)
{
    g_auto(auto_strings) dearer = {0};
    for (size_t i = 0; i < cases->count; i++) {
        const struct row *libc = run_timed(run, cases->items[i], "libc"),
                         *vdso = run_timed(run, cases->items[i], "vdso");
        if (row_is_real(vdso) && row_cost(vdso).value > row_cost(libc).value &&
            contrast_rows_by_cycles(libc, vdso))
            strings_add(&dearer, cases->items[i]);
    }
    return names_around(" For ", names_short_list(&dearer, 2), " the vDSO is the slower way.");
}

/* Cases with the same cause share an item. */
static void say_unused(struct draft *draft, const struct run *run, const struct strings *cases)
{
    g_auto(auto_strings) causes = {0};
    for (size_t i = 0; i < cases->count; i++)
        strings_add_once(&causes, why_unused(run, run_timed(run, cases->items[i], "libc")));
    for (size_t cause = 0; cause < causes.count; cause++) {
        g_auto(auto_strings) alike = {0};
        for (size_t i = 0; i < cases->count; i++)
            if (g_str_equal(why_unused(run, run_timed(run, cases->items[i], "libc")),
                            causes.items[cause]))
                strings_add(&alike, cases->items[i]);
        document_item(&draft->doc,
                      "libc enters the kernel for %s, which the vDSO serves in user space%s.%s",
                      names_short_list(&alike, 3), names_around(": ", causes.items[cause], ""),
                      worth_of_vdso(run, &alike))
            ->mark = MARK_NOTICE;
    }
}

void entry_find_detours(struct draft *draft, const struct run *chosen)
{
    const struct run *run = view_whole_run(draft->view, chosen);
    g_auto(auto_strings) fallbacks = {0}, unused = {0};
    EACH_ROW (vdso, run->result) {
        const char *name = vdso->key.on[AXIS_CASE];
        if (!row_is_timed(vdso) || !row_is_by(vdso, "vdso") || !run_is_usual(run, &vdso->key))
            continue;
        const struct row *libc = run_timed(run, name, "libc");
        if (vdso->entry == ENTRY_KERNEL && !row_has(vdso, TRAIT_KERNEL_ONLY) &&
            vdso->traits.suite != SUITE_PLUGIN &&
            (run_timed(chosen, name, "vdso") || run_timed(chosen, name, "libc")))
            strings_add(&fallbacks, name);
        if (entry_throughout(run, vdso) == ENTRY_USER && libc && libc->entry == ENTRY_KERNEL &&
            run_find(chosen, libc->key))
            strings_add(&unused, name);
    }
    const char *clocksource =
        meta_switched_clocksource(run->result) ? "" : meta_get(run->result, "clocksource.after");
    if (fallbacks.count)
        document_item(&draft->doc,
                      "The vDSO falls back to a system call for %s%s; vdsobench doctor says why.",
                      names_short_list(&fallbacks, 2),
                      names_around(", on the clocksource ", clocksource, ""))
            ->mark = MARK_BAD;
    say_unused(draft, run, &unused);
}
