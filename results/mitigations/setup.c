#include "results/mitigations/setup.h"

#include "results/meta.h"
#include "results/setting.h"
#include "util/memory.h"
#include "util/text.h"

static const struct {
    const char *key, *name;
} setup_keys[] = {
    {"arch", "CPU"},
    {"cpu.model", "CPU"},
    {"cpu.id", "CPU"},
    {"boot.cpu_model", "CPU"},
    {"kernel.release", "kernel"},
    {"kernel.build", "kernel build"},
    {"guest", "kind of guest"},
    {"method", "method"},
    {"host", "host"},
    {"machine_hash", "machine"},
    {"boot.qemu", "QEMU"},
};

const char *setup_difference(const struct setup *a, const struct setup *b)
{
    for (size_t i = 0; i < G_N_ELEMENTS(setup_keys); i++)
        if (!meta_agrees(setup_result(a), setup_result(b), setup_keys[i].key))
            return setup_keys[i].name;
    return "release of vdsobench";
}

/* An import records too little to be of one setup with any other. */
static char *identity_of(const struct result *result)
{
    char *identity = g_strdup_printf("%u", meta_revision(result));
    for (size_t i = 0; i < G_N_ELEMENTS(setup_keys); i++)
        text_append(&identity, "\n%s", meta_get(result, setup_keys[i].key));
    if (meta_is_imported(result))
        text_append(&identity, "\n%p", (const void *)result);
    return identity;
}

static bool is_same_state(const struct posture *a, const struct posture *b)
{
    if (!meta_agrees(a->result, b->result, "kernel.options"))
        return false;
    g_auto(auto_posture_change) change = posture_change(a, b);
    return !change.removed.count && !change.added.count && !change.others.count;
}

static void add_result(struct setup *setup, const struct result *result)
{
    struct posture posture = posture_of(result);
    size_t at = 0;
    while (at < setup->count && !is_same_state(&setup->states[at].posture, &posture))
        at++;
    if (at == setup->count)
        APPEND(setup->states, setup->count)->posture = posture;
    else
        posture_free(&posture);
    struct subset *results = &setup->states[at].results;
    *APPEND(results->results, results->count) = result;
}

static struct strings options_of(const struct booted *state)
{
    struct strings options = {0};
    strings_split(&options, setting_chosen_options(state->posture.result), " ");
    return options;
}

static const char *name_of(const struct setup *setup, const struct booted *state)
{
    g_auto(auto_strings) own = {0}, options = options_of(state);
    for (size_t i = 0; i < options.count; i++) {
        bool shared = true;
        for (size_t other = 0; shared && other < setup->count; other++) {
            g_auto(auto_strings) theirs = options_of(&setup->states[other]);
            shared = strings_contain(&theirs, options.items[i]);
        }
        if (!shared)
            strings_add(&own, options.items[i]);
    }
    g_autofree char *name = strings_join(&own, " ");
    return *name ? text_intern(name) : "defaults";
}

/* Lowest for the defaults: what its options switch off weighs most, then any other option. */
static int64_t distance_of(const struct booted *state)
{
    enum { PLACE = 1000 };
    g_auto(auto_strings) options = options_of(state);
    int64_t off = 0;
    for (size_t i = 0; i < options.count; i++)
        off += g_str_equal(options.items[i], ALL_OFF) ? PLACE
                                                      : catalogue_switches_off(options.items[i]);
    return (off * PLACE + (int64_t)options.count) * PLACE - (int64_t)state->posture.count;
}

/* The states that differ from it in nothing but mitigations. */
static size_t kin_of(const struct setup *setup, const struct booted *state)
{
    size_t kin = 0;
    for (size_t i = 0; i < setup->count; i++) {
        g_auto(auto_posture_change) change =
            posture_change(&state->posture, &setup->states[i].posture);
        kin += !change.others.count;
    }
    return kin;
}

/* Of two with like options, a stray run in other circumstances must not displace a sweep's own. */
static bool suits_better(const struct setup *setup, const struct booted *a, const struct booted *b)
{
    const int64_t order =
        distance_of(a) - distance_of(b) ?: (int64_t)kin_of(setup, b) - (int64_t)kin_of(setup, a);
    return order ? order < 0 : a->boots > b->boots;
}

static bool is_all_off(const struct setup *setup, const struct booted *state)
{
    const struct posture *posture = &state->posture;
    for (size_t i = 0; i < posture->count; i++)
        if (posture_can_switch(posture, &posture->items[i]) && !posture->items[i].rule->outlasts)
            return false;
    g_auto(auto_strings) options = options_of(state);
    g_auto(auto_posture_change) change = posture_change(&setup->defaults->posture, posture);
    return strings_contain(&options, ALL_OFF) && state != setup->defaults && !change.added.count &&
           !change.others.count;
}

static void describe(struct setup *setup)
{
    for (struct booted *state = setup->states; state < setup->states + setup->count; state++) {
        g_auto(auto_partition) boots = set_group(state->results, BY_BOOT);
        state->boots = boots.count;
        state->name = name_of(setup, state);
        if (!setup->defaults || suits_better(setup, state, setup->defaults))
            setup->defaults = state;
    }
    for (const struct booted *state = setup->states; state < setup->states + setup->count;
         state++) {
        g_auto(auto_posture_change) change =
            posture_change(&setup->defaults->posture, &state->posture);
        setup->is_experiment |= change.is_of_mitigations;
        if (is_all_off(setup, state) &&
            (!setup->all_off || state->posture.count < setup->all_off->posture.count))
            setup->all_off = state;
    }
}

struct setups setups_of(const struct set *set)
{
    struct setups setups = {0};
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const struct result *result = set->results; result < set->results + set->count; result++) {
        char *identity = identity_of(result);
        size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(places, identity));
        if (!place) {
            *APPEND(setups.items, setups.count) = (struct setup){0};
            place = setups.count;
        }
        g_hash_table_insert(places, identity, GSIZE_TO_POINTER(place));
        add_result(&setups.items[place - 1], result);
    }
    for (size_t i = 0; i < setups.count; i++)
        describe(&setups.items[i]);
    return setups;
}

void setups_free(struct setups *setups)
{
    for (struct setup *setup = setups->items; setup < setups->items + setups->count; setup++) {
        for (size_t i = 0; i < setup->count; i++) {
            g_free(setup->states[i].results.results);
            posture_free(&setup->states[i].posture);
        }
        g_free(setup->states);
    }
    g_free(setups->items);
    *setups = (struct setups){0};
}
