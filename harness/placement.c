#include "harness/placement.h"

#include "results/key.h"
#include "util/fail.h"
#include "util/memory.h"
#include "util/text.h"

/* Few cores take turns: one that waits long goes to sleep, and wakes at a low clock. */
enum { MOST_TURNS = 4 };

static void add_name(struct strings *names, const char *prefix, uint64_t number)
{
    g_autofree char *name = g_strdup_printf("%s%llu", prefix, (unsigned long long)number);
    strings_add_once(names, name);
}

static void allowed_kinds(const struct topology *topology, struct strings *names)
{
    for (int kind = 0; kind < topology_kind_count(topology); kind++) {
        struct cpus cpus = {0};
        if (topology_spread(topology, kind, &cpus))
            add_name(names, "kind", kind);
        g_free(cpus.ids);
    }
}

static bool add_range(const struct topology *topology, const char *word, struct strings *names)
{
    g_autofree char *low = g_strdup(word);
    char *high = strchr(low, '-');
    if (high)
        *high++ = '\0';
    uint64_t first = 0, last = 0;
    bool valid = text_to_uint64(low, &first) && text_to_uint64(high ? high : low, &last) &&
                 first <= last && last <= (uint64_t)hwloc_bitmap_last(topology->allowed);
    for (uint64_t cpu = first; valid && cpu <= last; cpu++) {
        valid = hwloc_bitmap_isset(topology->allowed, (unsigned)cpu);
        add_name(names, "", cpu);
    }
    return valid;
}

static bool reject(const struct topology *topology, const char *word, const struct strings *kinds)
{
    g_autofree char *numbers = topology_list_text(topology->allowed);
    g_autofree char *kind_names = strings_join(kinds, ", ");
    return fail("CPU '%s' is not one that this process may use; choose from: %s, %s, kinds, auto",
                word, numbers, kind_names);
}

bool placement_expand_names(const struct topology *topology, const struct strings *words,
                            struct strings *names)
{
    g_auto(auto_strings) kinds = {0};
    allowed_kinds(topology, &kinds);
    bool valid = true;
    for (size_t i = 0; valid && i < words->count; i++) {
        const char *word = words->items[i];
        if (g_str_equal(word, "kinds"))
            allowed_kinds(topology, names);
        else if (!g_str_equal(word, key_usual_on(AXIS_CPU)) && !strings_contain(&kinds, word))
            valid = add_range(topology, word, names) || reject(topology, word, &kinds);
        else
            strings_add_once(names, word);
    }
    if (!words->count)
        strings_add(names, key_usual_on(AXIS_CPU));
    return valid;
}

static void rotate_left(uint32_t *ids, size_t count)
{
    const uint32_t first = ids[0];
    memmove(ids, ids + 1, (count - 1) * sizeof *ids);
    ids[count - 1] = first;
}

/* Puts `cpu` first, in place of its core's first thread, so that the others stay spread. */
static void start_from(const struct topology *topology, uint32_t cpu, struct cpus *spread,
                       size_t cores)
{
    const int sibling = topology_sibling(topology, cpu);
    for (size_t late = cores; late < spread->count; late++)
        for (size_t early = 0; early < cores; early++)
            if (spread->ids[late] == cpu && (int)spread->ids[early] == sibling) {
                spread->ids[late] = spread->ids[early];
                spread->ids[early] = cpu;
            }
    for (size_t i = 0; i < cores && spread->ids[0] != cpu; i++)
        rotate_left(spread->ids, cores);
}

static const char *check_siblings(const struct topology *topology,
                                  const struct placement *placement)
{
    if (placement->shares_cores)
        return "the threads themselves already share cores";
    const size_t used =
        placement->turns > placement->threads ? placement->turns : placement->threads;
    for (size_t i = 0; i < used; i++)
        if (topology_sibling(topology, placement->spread.ids[i]) == NO_CPU)
            return "hwloc shows no sibling hyperthread that this process may use";
    return NULL;
}

const char *placement_make(const struct topology *topology, const char *name, uint32_t threads,
                           bool busy_siblings, struct placement *placement)
{
    uint64_t cpu, kind = topology_best_kind(topology);
    const bool named = text_to_uint64(name, &cpu);
    if (named)
        kind = topology_kind_of(topology, (uint32_t)cpu);
    else if (g_str_has_prefix(name, "kind"))
        text_to_uint64(name + strlen("kind"), &kind);
    *placement = (struct placement){.turns = 1, .threads = threads, .busy_siblings = busy_siblings};
    const size_t cores = topology_spread(topology, (int)kind, &placement->spread);
    placement->shares_cores = threads > cores;
    if (named)
        start_from(topology, (uint32_t)cpu, &placement->spread, cores);
    else if (threads == 1)
        placement->turns = cores < MOST_TURNS ? cores : MOST_TURNS;
    if (threads > placement->spread.count)
        return "there are more threads than allowed CPUs of one kind";
    return busy_siblings ? check_siblings(topology, placement) : NULL;
}

void placement_cpus(const struct topology *topology, const struct placement *placement, size_t turn,
                    struct cpus *threads, struct cpus *busy)
{
    for (size_t i = 0; i < placement->threads; i++) {
        const uint32_t cpu = placement->spread.ids[turn % placement->turns + i];
        *APPEND(threads->ids, threads->count) = cpu;
        if (placement->busy_siblings)
            *APPEND(busy->ids, busy->count) = topology_sibling(topology, cpu);
    }
}
