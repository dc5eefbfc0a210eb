#include "report/view.h"

#include <stdlib.h>

#include "results/compare/machine.h"
#include "results/meta.h"
#include "util/fail.h"
#include "util/memory.h"
#include "util/strings.h"
#include "util/text.h"
#include "util/text_map.h"

static const double FLOOR_NS = 2;
enum { LAST_NAME_LEVEL = 3 };

/* The last `parts` names of the result's folder. */
static char *folder_tail(const struct result *result, int parts)
{
    char *path = result->folder ? realpath(result->folder, NULL) : NULL;
    const char *start = path ? path + strlen(path) : "";
    while (path && start > path + 1 && (start[-1] != '/' || --parts))
        start--;
    char *tail = g_strdup(start);
    free(path);
    return tail;
}

/* Each level says more than the one before, and the last is unique. */
static char *name_at(const struct view *view, size_t index, int level)
{
    const struct result *result = view->runs[index].result;
    const char *label = meta_get(result, "label"), *host = meta_get(result, "host");
    const char *given = *label ? label : host;
    if (level == LAST_NAME_LEVEL)
        return g_strdup_printf("%s (%zu)", view->runs[index].name, index + 1);
    if (level > 0 && *label && *host)
        return g_strdup_printf("%s on %s", label, host);
    if (*label || (*host && level == 0) || view->count == 1)
        return g_strdup(given);
    return folder_tail(result, level + 1);
}

static void name_runs(struct view *view)
{
    for (size_t i = 0; i < view->count; i++)
        view->runs[i].name = name_at(view, i, 0);
    for (int level = 1; level <= LAST_NAME_LEVEL; level++) {
        struct text_map seen = {0};
        bool *clashes = g_new0(bool, view->count);
        for (size_t i = 0, first = 0; i < view->count; first = ++i)
            if (!text_map_add(&seen, view->runs[i].name, &first))
                clashes[i] = clashes[first] = true;
        for (size_t i = 0; i < view->count; i++) {
            if (!clashes[i])
                continue;
            char *name = name_at(view, i, level);
            free(view->runs[i].name);
            view->runs[i].name = name;
        }
        free(clashes);
        text_map_free(&seen);
    }
}

static void group_run(struct view *view, const struct run *run)
{
    struct cpu_model *cpu = NULL;
    for (size_t i = 0; i < view->cpu_count && !cpu; i++)
        if (same_cpu_model(view->cpus[i].setups[0].runs[0]->result, run->result))
            cpu = &view->cpus[i];
    cpu = cpu ?: APPEND(view->cpus, view->cpu_count);
    struct setup *setup = NULL;
    for (size_t i = 0; i < cpu->count && !setup; i++)
        if (!pooling_obstacle(cpu->setups[i].runs[0]->result, run->result))
            setup = &cpu->setups[i];
    setup = setup ?: APPEND(cpu->setups, cpu->count);
    *APPEND(setup->runs, setup->count) = run;
}

static const char *setup_meta(const struct setup *setup, const char *key)
{
    return meta_get(setup->runs[0]->result, key);
}

static bool has_option(const struct setup *setup, const char *option)
{
    struct strings options = {0};
    strings_split(&options, setup_meta(setup, "kernel.options"), " ");
    const bool has = strings_contain(&options, option);
    strings_free(&options);
    return has;
}

/* Options that all the CPU's setups share belong to the machine, not to a state. */
static char *own_options(const struct cpu_model *cpu, const struct setup *setup)
{
    struct strings options = {0};
    strings_split(&options, setup_meta(setup, "kernel.options"), " ");
    char *own = NULL;
    for (size_t i = 0; i < options.count; i++) {
        bool shared = cpu->count > 1;
        for (size_t other = 0; shared && other < cpu->count; other++)
            shared = has_option(&cpu->setups[other], options.items[i]);
        if (!shared)
            text_append(&own, "%s%s", own ? " " : "", options.items[i]);
    }
    strings_free(&options);
    return own ?: g_strdup("default");
}

/* Names that recur from CPU to CPU come first, so that the columns of the matrix line up. */
static char *state_at(const struct cpu_model *cpu, const struct setup *setup, int level)
{
    char *options = own_options(cpu, setup);
    if (level == 0)
        return options;
    const char *release = setup_meta(setup, "kernel.release");
    char *state = level == 1   ? g_strdup(setup_meta(setup, "label"))
                  : level == 2 ? g_strdup_printf("%s on %s", options, release)
                               : g_strdup(setup->runs[0]->name);
    free(options);
    return state;
}

static void name_states(struct cpu_model *cpu)
{
    bool distinct = false;
    for (int level = 0; level <= 3 && !distinct; level++) {
        struct text_map seen = {0};
        distinct = true;
        for (size_t i = 0; i < cpu->count; i++) {
            struct setup *setup = &cpu->setups[i];
            free(setup->state);
            setup->state = state_at(cpu, setup, level);
            distinct &= *setup->state && text_map_add(&seen, setup->state, &(size_t){0});
        }
        text_map_free(&seen);
    }
}

static bool lies_in(const struct result *result, const char *folder)
{
    char *inner = result->folder ? realpath(result->folder, NULL) : NULL;
    char *outer = realpath(folder, NULL);
    const bool inside =
        inner && outer && g_str_has_prefix(inner, outer) && strchr("/", inner[strlen(outer)]);
    free(inner);
    free(outer);
    return inside;
}

/* The setup's run that answers to `name`, or NULL. */
static const struct run *run_called(const struct setup *setup, const char *name)
{
    for (size_t i = 0; i < setup->count; i++)
        if (g_str_equal(setup->runs[i]->name, name) || lies_in(setup->runs[i]->result, name))
            return setup->runs[i];
    const bool answers = g_str_equal(setup->state, name) ||
                         g_str_equal(setup_meta(setup, "label"), name) ||
                         g_str_equal(setup_meta(setup, "host"), name) || has_option(setup, name);
    return answers && *name ? setup->runs[0] : NULL;
}

static bool reject_baseline(const struct view *view)
{
    struct strings names = {0};
    for (size_t i = 0; i < view->count; i++)
        if (*view->runs[i].name)
            strings_add(&names, view->runs[i].name);
    for (size_t c = 0; c < view->cpu_count; c++)
        for (size_t i = 0; i < view->cpus[c].count; i++)
            if (!strings_contain(&names, view->cpus[c].setups[i].state))
                strings_add(&names, view->cpus[c].setups[i].state);
    char *choices = strings_join(&names, ", ");
    fail_set(false, "unknown --baseline '%s'; give a result's folder, or choose from: %s",
             view->options->baseline, choices);
    free(choices);
    strings_free(&names);
    return false;
}

/* A folder names one result, yet its state is then the baseline of every CPU that has it. */
static bool choose_baselines(struct view *view)
{
    const char *given = view->options->baseline;
    const char *state = NULL;
    for (int pass = 0; pass < 2; pass++) {
        const char *name = pass ? state : given ?: "mitigations=off";
        for (struct cpu_model *cpu = view->cpus; name && cpu < view->cpus + view->cpu_count;
             cpu++) {
            for (size_t i = 0; i < cpu->count && !cpu->baseline; i++) {
                const struct run *run = run_called(&cpu->setups[i], name);
                cpu->baseline = run ? &cpu->setups[i] : NULL;
                state = run && !state ? cpu->setups[i].state : state;
                view->baseline = view->baseline ?: run;
            }
        }
    }
    if (given && !view->baseline)
        return reject_baseline(view);
    for (size_t c = 0; !given && c < view->cpu_count; c++)
        view->cpus[c].baseline = view->cpus[c].baseline ?: view->cpus[c].setups;
    view->baseline = view->baseline ?: view->runs;
    return true;
}

bool view_init(struct view *view, const struct result *results, size_t count,
               const struct report_options *options)
{
    *view = (struct view){.options = options, .count = count, .unit = "ns", .floor = FLOOR_NS};
    view->runs = g_malloc0_n(count, sizeof *view->runs);
    for (size_t i = 0; i < count; i++) {
        run_init(&view->runs[i], &results[i]);
        group_run(view, &view->runs[i]);
    }
    name_runs(view);
    for (size_t c = 0; c < view->cpu_count; c++)
        name_states(&view->cpus[c]);
    return choose_baselines(view);
}

void view_free(struct view *view)
{
    for (size_t c = 0; c < view->cpu_count; c++) {
        for (size_t i = 0; i < view->cpus[c].count; i++) {
            free(view->cpus[c].setups[i].runs);
            free(view->cpus[c].setups[i].state);
        }
        free(view->cpus[c].setups);
    }
    for (size_t i = 0; i < view->count; i++)
        run_free(&view->runs[i]);
    free(view->cpus);
    free(view->runs);
}
