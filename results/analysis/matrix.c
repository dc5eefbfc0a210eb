#include "results/analysis/matrix.h"

#include "results/meta.h"
#include "results/mitigations/catalogue.h"
#include "results/setting.h"
#include "util/fail.h"
#include "util/memory.h"
#include "util/strings.h"
#include "util/text.h"

enum { NAME_LEVELS = 4 };

static bool has_option(const struct state *state, const char *option)
{
    g_auto(auto_strings) options = {0};
    strings_split(&options, meta_get(matrix_result(state), "kernel.options"), " ");
    return strings_contain(&options, option);
}

/* Leaves out the boot options that all the CPU's states share. */
static char *own_options(const struct cpu_model *cpu, const struct state *state)
{
    g_auto(auto_strings) options = {0};
    strings_split(&options, setting_chosen_options(matrix_result(state)), " ");
    char *own = NULL;
    for (size_t i = 0; i < options.count; i++) {
        bool shared = cpu->count > 1;
        for (size_t other = 0; shared && other < cpu->count; other++)
            shared = has_option(&cpu->states[other], options.items[i]);
        if (!shared)
            text_add(&own, " ", "%s", options.items[i]);
    }
    return own ?: g_strdup("default");
}

/* Each level says more than the one before. */
static const char *name_at(const struct cpu_model *cpu, const struct state *state, int level)
{
    const struct result *result = matrix_result(state);
    g_autofree char *options = own_options(cpu, state);
    g_autofree char *on_kernel =
        g_strdup_printf("%s on %s", options, meta_get(result, "kernel.release"));
    const char *const names[NAME_LEVELS] = {options, meta_get(result, "label"), on_kernel,
                                            result->name};
    return text_intern(names[level]);
}

static void name_states(struct cpu_model *cpu)
{
    bool distinct = false;
    for (int level = 0; level < NAME_LEVELS && !distinct; level++) {
        g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
        distinct = true;
        for (struct state *state = cpu->states; state < cpu->states + cpu->count; state++) {
            state->name = name_at(cpu, state, level);
            distinct &= *state->name && g_hash_table_add(seen, (void *)state->name);
        }
    }
}

static bool lies_in(const struct result *result, const char *folder)
{
    g_autofree char *inner = result->folder ? realpath(result->folder, NULL) : NULL;
    g_autofree char *outer = realpath(folder, NULL);
    return inner && outer && g_str_has_prefix(inner, outer) && strchr("/", inner[strlen(outer)]);
}

/* The state's result that `name` means, or NULL. */
static const struct result *result_called(const struct state *state, const char *name)
{
    for (size_t i = 0; i < state->results.count; i++) {
        const struct result *result = state->results.results[i];
        if (g_str_equal(result->name, name) || lies_in(result, name))
            return result;
    }
    const struct result *first = matrix_result(state);
    const bool matches = g_str_equal(state->name, name) || meta_is(first, "label", name) ||
                         meta_is(first, "host", name) || has_option(state, name);
    return matches && *name ? first : NULL;
}

static bool has_costs(const struct state *state)
{
    return !meta_is_emulated(matrix_result(state)) || meta_is_exact(matrix_result(state));
}

/* Nothing can be priced against a state without costs. */
static bool suits_as_baseline(const struct cpu_model *cpu, const struct state *state)
{
    for (size_t i = 0; i < cpu->count; i++)
        if (has_costs(&cpu->states[i]))
            return has_costs(state);
    return true;
}

/* The first result that `name` means, or NULL. */
static const struct result *find_baseline(const struct matrix *matrix, const char *name, bool asked)
{
    for (const struct cpu_model *cpu = matrix->cpus; cpu < matrix->cpus + matrix->count; cpu++) {
        for (size_t i = 0; i < cpu->count; i++) {
            const struct result *result = result_called(&cpu->states[i], name);
            if (result && (asked || suits_as_baseline(cpu, &cpu->states[i])))
                return result;
        }
    }
    return NULL;
}

static bool reject_baseline(const struct matrix *matrix, const struct set *set,
                            const char *baseline)
{
    g_auto(auto_strings) names = {0};
    for (size_t i = 0; i < set->count; i++)
        if (*set->results[i].name)
            strings_add(&names, set->results[i].name);
    for (size_t c = 0; c < matrix->count; c++)
        for (size_t i = 0; i < matrix->cpus[c].count; i++)
            strings_add_once(&names, matrix->cpus[c].states[i].name);
    g_autofree char *choices = strings_join(&names, ", ");
    return fail("unknown --baseline '%s'; give a result's folder, or choose from: %s", baseline,
                choices);
}

static void add_cpu(struct matrix *matrix, struct subset results)
{
    struct cpu_model *cpu = APPEND(matrix->cpus, matrix->count);
    const struct partition states = set_group(results, BY_CONFIGURATION);
    for (size_t i = 0; i < states.count; i++)
        APPEND(cpu->states, cpu->count)->results = states.groups[i];
    g_free(states.groups);
    name_states(cpu);
}

/* The folder of BASE's first boot if the results are all of one experiment, or else NULL. */
static const char *base_of_experiment(const struct set *set)
{
    const char *base = NULL;
    for (const struct result *result = set->results; result < set->results + set->count; result++) {
        if (!meta_agrees(result, set->results, "boot.experiment"))
            return NULL;
        if (!base && meta_is(result, "boot.side", "base"))
            base = result->folder;
    }
    return base;
}

static const struct result *first_to_suit(const struct cpu_model *cpu)
{
    const struct state *state = cpu->states;
    while (!suits_as_baseline(cpu, state))
        state++;
    return matrix_result(state);
}

bool matrix_of(const struct set *set, const char *baseline, struct matrix *matrix)
{
    *matrix = (struct matrix){0};
    const struct subset all = set_all(set);
    g_auto(auto_partition) cpus = set_group(all, BY_CPU_MODEL);
    g_free(all.results);
    for (size_t i = 0; i < cpus.count; i++)
        add_cpu(matrix, cpus.groups[i]);
    if (baseline)
        return (matrix->baseline = find_baseline(matrix, baseline, true)) ||
               reject_baseline(matrix, set, baseline);
    matrix->baseline = find_baseline(matrix, base_of_experiment(set) ?: ALL_OFF, false)
                           ?: first_to_suit(matrix->cpus);
    return true;
}

const struct state *matrix_state_of(const struct matrix *matrix, const struct result *result)
{
    for (const struct cpu_model *cpu = matrix->cpus; cpu < matrix->cpus + matrix->count; cpu++)
        for (const struct state *state = cpu->states; state < cpu->states + cpu->count; state++)
            for (size_t i = 0; i < state->results.count; i++)
                if (state->results.results[i] == result)
                    return state;
    g_assert_not_reached();
}

void matrix_free(struct matrix *matrix)
{
    for (size_t c = 0; c < matrix->count; c++) {
        for (size_t i = 0; i < matrix->cpus[c].count; i++)
            g_free(matrix->cpus[c].states[i].results.results);
        g_free(matrix->cpus[c].states);
    }
    g_free(matrix->cpus);
}
