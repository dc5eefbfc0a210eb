#include "report/pages/plan/json.h"

#include "report/pages/plan/reasons.h"
#include "report/render/record.h"
#include "results/meta.h"

enum { PLAN_FORMAT = 1 };

static const char *priced_by(const struct boot_plan *plan, const struct active *active)
{
    static const char *const names[] = {
        [LEVER_PROCESS] = "condition", [LEVER_UNSEEN] = "not-measured", [LEVER_NONE] = "no-switch"};
    if (!active->rule)
        return "unknown";
    if (posture_host_decides(plan->defaults, active->rule))
        return "host";
    return names[active->rule->lever] ?: "boot";
}

static void put_mitigation(struct record record, const struct boot_plan *plan,
                           const struct active *active)
{
    const struct planned_boot *boot = boot_plan_pricing(plan, active);
    record_text(&record, "name", active->name);
    record_text(&record, "title", active->title);
    record_text(&record, "priced_by", priced_by(plan, active));
    record_text(&record, "boot", boot ? boot->name : NULL);
    record_text(&record, "against", boot ? plan->boots[boot->against].name : NULL);
    record_flag(&record, "in_sysfs", !active->unlisted);
    record_flag(&record, "assumed", active->assumed);
    record_text(&record, "note", plan_reason(plan, active));
}

static void put_boot(struct record record, const struct boot_plan *plan,
                     const struct planned_boot *boot, const struct setup *measured)
{
    const struct boot_progress progress =
        measured ? boot_plan_progress(plan, boot, measured) : (struct boot_progress){0};
    g_auto(auto_strings) dropped =
        boot_plan_dropped(plan, boot, meta_get(plan->defaults->result, "kernel.options"));
    g_autofree char *removed = strings_join(&dropped, " ");
    record_text(&record, "name", boot->name);
    record_string(&record, "add", boot_plan_added(plan, boot));
    record_string(&record, "remove", removed);
    record_text(&record, "prices", boot->prices ? boot->prices->name : NULL);
    record_figure(&record, "boots", (double)progress.boots);
    record_flag(&record, "missing", !progress.boots && !progress.deviation);
    record_text(&record, "deviation", progress.deviation);
}

static void put_plan(struct record record, const struct setup *setup, bool of_results)
{
    const struct result *result = setup_result(setup);
    g_auto(auto_boot_plan) plan = boot_plan_of(&setup->defaults->posture);
    record_text(&record, "host", meta_get(result, "host"));
    record_text(&record, "cpu", meta_get(result, "cpu.model"));
    record_text(&record, "kernel", meta_get(result, "kernel.release"));
    record_flag(&record, "guest", posture_is_of_guest(plan.defaults));
    record_string(&record, "already_off", posture_already_off(plan.defaults));
    json_t *mitigations = record_add_array(&record, "mitigations"),
           *boots = record_add_array(&record, "boots");
    EACH_ACTIVE (active, plan.defaults)
        put_mitigation(record_append_object(mitigations), &plan, active);
    for (size_t i = 0; i < plan.count; i++)
        put_boot(record_append_object(boots), &plan, &plan.boots[i], of_results ? setup : NULL);
}

void plan_print_json(FILE *out, const struct setups *setups, bool of_results)
{
    struct record root = record_object();
    record_figure(&root, "format", PLAN_FORMAT);
    json_t *plans = record_add_array(&root, "plans");
    for (const struct setup *setup = setups->items; setup < setups->items + setups->count; setup++)
        if (posture_is_recorded(setup_result(setup)))
            put_plan(record_append_object(plans), setup, of_results);
    record_print(out, &root, JSON_INDENT(2));
    fputc('\n', out);
}
