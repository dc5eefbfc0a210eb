/* vdsobench plan: lists the boots that price a machine's mitigations. */
#include "harness/run.h"
#include "report/pages/plan/json.h"
#include "report/pages/plan/text.h"
#include "runners/cli/command.h"
#include "util/memory.h"

static const char *const format_names[] = {"text", "json", NULL};
static void (*const printers[])(FILE *out, const struct setups *setups,
                                bool of_results) = {plan_print_text, plan_print_json};

static int format;

static bool load(struct set *set, const struct strings *operands)
{
    if (!operands->count && !(sandbox_admits(USE_FILES | USE_PROBING) &&
                              harness_describe_host(APPEND(set->results, set->count))))
        return false;
    for (size_t i = 0; i < operands->count; i++)
        if (!set_load(set, operands->items[i], LOAD_META))
            return false;
    for (size_t i = 0; i < set->count; i++)
        if (posture_is_recorded(&set->results[i]))
            return true;
    return operands->count ? fail("no result there records its mitigations; an imported one cannot")
                           : fail("this host does not show its mitigations in "
                                  "/sys/devices/system/cpu/vulnerabilities");
}

static enum exit_status run_plan(const struct strings *operands)
{
    struct set set = {0};
    const bool loaded = load(&set, operands);
    if (loaded) {
        g_auto(auto_setups) setups = setups_of(&set);
        printers[format](stdout, &setups, operands->count);
    }
    set_free(&set);
    return loaded ? EXIT_FINE : EXIT_TROUBLE;
}

const struct command plan_command = {
    .name = "plan",
    .operands = "[RESULT...]",
    .max_operands = SIZE_MAX,
    .summary = "list the boots that price each mitigation, and those still missing",
    .description =
        "Reads the active mitigations of this host, or of the results, and lists the boots that "
        "price them: the defaults, all off, and each one off alone. It says which can only go "
        "together, which have no boot and why, and which it does not know. It changes nothing, "
        "and needs no root.\n"
        "Given results, it says how many of each boot they have. `vdsobench report` turns them "
        "into the bill, and `vdsobench boot --sweep` carries a plan out in guests.",
    .options =
        (const struct option_spec[]){
            {"format", 0, OPTION_CHOICE, &format, "FORMAT", "what to print; text by default",
             .choices = format_names},
            {0},
        },
    .examples =
        (const struct example[]){
            {"vdsobench plan", "See which boots would price this host's mitigations."},
            {"vdsobench plan boots", "See which of them are still missing."},
            {0},
        },
    .run = run_plan,
};
