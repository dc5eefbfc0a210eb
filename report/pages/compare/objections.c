#include "report/pages/compare/objections.h"

#include "report/names.h"
#include "report/pages/compare/readings.h"
#include "report/pages/fleet/ranges.h"
#include "util/text.h"

/* SIDE stands for the name of the objection's side. */
static const struct {
    const char *cause;
    const char *remedy; /* or NULL */
    const char *counted;
    bool is_aside; /* it bears on no cost and no verdict */
} wordings[OBJECTION_KINDS] = {
    [OBJECTION_ABSENT] = {"missing from SIDE"},
    [OBJECTION_RUN_FAILED] = {"a run or boot of SIDE gave no result",
                              "find the cause, and measure into a new folder"},
    [OBJECTION_VERIFY] = {"verify failed in SIDE"},
    [OBJECTION_SAME_BOOT] = {"not rebooted", "reboot, and measure NEW afresh"},
    [OBJECTION_NO_BOOT_HASH] = {"no boot is recorded, so no reboot shows"},
    [OBJECTION_LEFT_FAST_PATH] = {"SIDE has left the fast path",
                                  "'vdsobench doctor' there gives the remedy"},
    [OBJECTION_TRACED] = {"SIDE ran under a tracer, which can stop it at every system call",
                          "measure it again without strace or a debugger"},
    [OBJECTION_MAY_HAVE_LEFT] = {"SIDE is on the slow path, and BASE does not say whether it was",
                                 "'vdsobench doctor' there gives the remedy"},
    [OBJECTION_MAY_GO_BACK] =
        {"a clock of SIDE goes backwards, and BASE does not say whether it did",
         "'vdsobench verify' there says more"},
    [OBJECTION_MAY_HAVE_STOPPED] =
        {"a clock of SIDE stands still, and BASE does not say whether it did",
         "'vdsobench verify' there says more"},
    [OBJECTION_UNSTEADY] = {"the machine changed during a run of SIDE",
                            "measure it again once it has settled"},
    [OBJECTION_UNLIKE_COUNTS] =
        {"the counts were not made alike, and are not compared",
         "count both sides with one QEMU, one emulated CPU and one build of the worker"},
    [OBJECTION_NOTHING_JUDGED] = {"no row was judged", "measure calls that both sides have"},
    [CAVEAT_SAME_RESULT] = {"one result is on both sides", "check the two folders"},
    [CAVEAT_EMULATED] = {"costs under emulation are not judged", "times need KVM or hardware",
                         "row"},
    [CAVEAT_NOT_IN_BASE] = {"BASE did not measure all that NEW did",
                            "measure both sides with the same options", "row"},
    [CAVEAT_NOT_IN_NEW] = {"NEW did not measure all that BASE did", NULL, "row"},
    [CAVEAT_NOT_MEASURED] = {"SIDE could not measure what was asked for",
                             "mend that, or leave it out of both sides"},
    [CAVEAT_UNTIMED] = {"a side has no time", NULL, "row"},
    [CAVEAT_ENTRY_UNKNOWN] = {"kernel entry was not observed, so a fallback shows only as time",
                              NULL, "row"},
    [CAVEAT_UNCOUNTED] = {"no count proves that each call made its fault, signal or switch", NULL,
                          "row"},
    [CAVEAT_OTHER_CROSSING] =
        {"a call crosses another boundary in some runs, as in a guest and on bare metal", NULL,
         "row"},
    [CAVEAT_FEW_FIGURES] = {"a side lacks means, intervals, cycles or witnesses", NULL, "row"},
    [CAVEAT_OLD_MEAN] = {"the mean that release 1.0 stored for NEW is too unsure to rule out rare "
                         "stalls, and passes on its estimate",
                         "'vdsobench summarize' on NEW makes the test strict", "row"},
    [CAVEAT_NOISY_RUNS] = {"noisy runs were left out, and could hide a rise",
                           "replace them with runs on a quieter core", "row"},
    [CAVEAT_CLOCK_FELL] = {"the clock speed fell, so calls that pass in cycles are slower in ns",
                           "check the governor, boost and cooling", "row"},
    [CAVEAT_STILL_SLOW] = {"BASE is itself on the slow path, like NEW, so a fallback cannot show",
                           "'vdsobench doctor' there gives the remedy"},
    [CAVEAT_STILL_BACKWARDS] =
        {"a clock goes backwards in BASE as in NEW, so a new fault cannot show",
         "'vdsobench verify' there says more"},
    [CAVEAT_UNWATCHED] = {"SIDE lacks a clock's step, order or skew, which other runs have",
                          "measure both sides with the same options and CPUs"},
    [CAVEAT_OLD_KERNEL] = {"still on an old kernel, while other hosts moved on",
                           "check what the host booted"},
    [CAVEAT_SAME_KERNEL] = {"rebooted into the same kernel and options",
                            "check what the host booted"},
    [CAVEAT_OTHER_MACHINE] = {"the sides are two machines, so no reboot shows",
                              "check the two folders"},
    [CAVEAT_OTHER_CPU] = {"the CPUs differ, which can hide a change of the kernel"},
    [CAVEAT_OTHER_WORKER] =
        {"the static worker stood in for SIDE, whose own libc was not measured"},
    [CAVEAT_OTHER_CODE] =
        {"a wrapper, profile, library or plug-in differs, which can hide a change of the kernel",
         "measure both sides with the same one"},
    [CAVEAT_FEWER_BOOTS] = {"SIDE lacks boots that the other side has, or that were asked for",
                            "measure as many on each side", "boot"},
    [CAVEAT_UNPAIRED] = {"boots of an experiment are judged without their partners, so the bounds "
                         "allow neither for drift between the sides nor for its early stop",
                         "boot the two kernels in one experiment, with 'boot --base-kernel'"},
    [CAVEAT_COPIES] = {"copies of a result in SIDE count once",
                       "remove them, or measure what they replaced", "duplicate"},
    [CAVEAT_FEWER_CHECKS] = {"verify left out checks in SIDE", "its verify.ktap says why"},
    [CAVEAT_UNRECORDED] = {"SIDE lacks records that other runs have"},
    [CAVEAT_TAINTED] = {"SIDE's kernel has logged a warning, an oops or a lockup", "read its log"},
    [CAVEAT_SWAPPED] = {"NEW was measured before BASE", "check the order of the two folders"},
    [REMARK_BASE_SLOW] = {"BASE is itself on the slow path",
                          "its clocks are no baseline for calls in user space"},
    [REMARK_STILL_STUCK] = {"a clock stands still in BASE as in NEW"},
    [REMARK_SET_BACK] = {"a clock of SIDE went back once, as when somebody sets it",
                         .is_aside = true},
    [REMARK_NO_STEPS] = {"SIDE is from a release or tool that records no steps, so none is judged",
                         .is_aside = true},
    [REMARK_NO_SKEW] = {"SIDE has no bound on the skew between CPUs", .is_aside = true},
    [REMARK_LOST_WORKERS] = {"SIDE lost workers to faults that did not repeat", NULL, "worker"},
    [REMARK_UNPINNED] = {"SIDE ran unpinned"},
    [REMARK_STEAL] = {"the host stole more of the CPU's time in SIDE"},
    [REMARK_UNRESOLVED] = {"at --threshold 0, a count that varies passes unless it surely rose",
                           "any higher threshold is a strict bound", "row"},
    [REMARK_NOT_TIME] =
        {"instructions are not time (page-table isolation, PTI, is ten of them, and "
         "hundreds of cycles)",
         "what a change costs shows only on KVM or hardware"},
};

const char *objections_cause(const struct objection *objection)
{
    g_auto(GStrv) pieces = g_strsplit(wordings[objection->kind].cause, "SIDE", 0);
    g_autofree char *cause =
        g_strjoinv(objection->side < SIDES ? side_names[objection->side] : "each side", pieces);
    return text_intern(cause);
}

/* What the folders say, or which clocks it is about. */
static const char *detail_of(const struct objection *objection)
{
    if (!objection->row || objection->kind == REMARK_NO_STEPS)
        return objection->detail;
    const size_t more = objection->count - 1;
    return text_of("%s%s%s", names_row(&objection->row->row->key),
                   names_around(" (", readings_backwards(objection->row), ")"),
                   more ? text_of(" and %s", names_count(more, "more row")) : "");
}

const char *objections_text(const struct objection *objection)
{
    const char *counted = wordings[objection->kind].counted;
    return text_of("%s%s%s", objections_cause(objection),
                   counted ? text_of(" (%s)", names_count(objection->count, counted)) : "",
                   names_around(": ", detail_of(objection), ""));
}

/* Where the pair has several that block, each detail is headed by its code. */
const char *objections_details(const struct pair *pair)
{
    const struct objection *all = pair->objections, *end = all + pair->objection_count;
    size_t blocking = 0;
    for (const struct objection *objection = all; objection < end; objection++)
        blocking += objection_blocks(objection);
    g_autofree char *text = g_strdup("");
    for (const struct objection *objection = all; objection < end; objection++)
        if (objection_blocks(objection) && !strstr(text, detail_of(objection)))
            text_add(&text, "; ", "%s%s",
                     names_around("", blocking > 1 ? objection_code(objection->kind) : "", ": "),
                     detail_of(objection));
    return text_intern(text);
}

const char *objections_remedies(const struct pair *pair)
{
    g_autofree char *text = g_strdup("");
    for (size_t i = 0; i < pair->objection_count; i++) {
        const char *remedy = wordings[pair->objections[i].kind].remedy ?: "";
        if (objection_blocks(&pair->objections[i]) && !strstr(text, remedy))
            text_add(&text, "; ", "%s", remedy);
    }
    return text_intern(text);
}

static void add_item(struct document *doc, const char *subject, const struct objection *objection,
                     const char *text)
{
    const char *lead = objection_blocks(objection)      ? "Cannot pass"
                       : objection_is_caveat(objection) ? "Caveat"
                                                        : "Note";
    document_item(doc, "%s%s: %s%s.", lead, subject, text,
                  names_around("; ", wordings[objection->kind].remedy ?: "", ""))
        ->mark = objection_blocks(objection) ? words_mark(objection->verdict) : MARK_NOTICE;
}

void objections_add_of_pair(struct document *doc, const struct pair *pair,
                            enum objections_part part)
{
    for (size_t i = 0; i < pair->objection_count; i++) {
        const struct objection *objection = &pair->objections[i];
        if (objection_blocks(objection) == (part == OBJECTIONS_BLOCKING) &&
            !(part == OBJECTIONS_ON_COSTS && wordings[objection->kind].is_aside))
            add_item(doc, "", objection, objections_text(objection));
    }
}

struct objectors {
    const struct objection *first;
    bool alike; /* in count and detail */
    struct strings hosts;
};

static void add_objector(struct objectors *objectors, const struct objection *objection,
                         const char *host)
{
    const struct objection *first = objectors->first = objectors->first ?: objection;
    objectors->alike = (objectors->alike || first == objection) &&
                       first->count == objection->count &&
                       g_str_equal(detail_of(first), detail_of(objection));
    strings_add(&objectors->hosts, host);
}

void objections_add_of_fleet(struct document *doc, const struct comparison *comparison,
                             size_t longest_host_list)
{
    struct objectors all[OBJECTION_KINDS * (SIDES + 1)] = {0};
    for (const struct pair *pair = comparison->pairs;
         pair < comparison->pairs + comparison->pair_count; pair++)
        for (const struct objection *objection = pair->objections;
             objection < pair->objections + pair->objection_count; objection++)
            if (!objection_blocks(objection))
                add_objector(&all[objection->kind * (SIDES + 1) + objection->side], objection,
                             pair->host);
    for (struct objectors *of = all; of < all + G_N_ELEMENTS(all); of++) {
        if (!of->first)
            continue;
        const char *hosts =
            ranges_of_hosts((const char **)of->hosts.items, of->hosts.count, longest_host_list);
        add_item(doc, text_of(" for %s", hosts), of->first,
                 (of->alike ? objections_text : objections_cause)(of->first));
        strings_free(&of->hosts);
    }
}
