#include "harness/placement.h"

#include "results/key.h"
#include "util/fail.h"
#include "util/memory.h"
#include "util/text.h"

/* Few cores take turns: one that waits long goes to sleep, and wakes at a low clock. */
enum { MOST_TURNS = 4 };

static size_t cores_of(const struct topology *topology, int kind)
{
    struct cpus cpus = {0};
    const size_t cores = topology_spread(topology, kind, &cpus);
    g_free(cpus.ids);
    return cores;
}

static void allowed_kinds(const struct topology *topology, struct strings *names)
{
    for (int kind = 0; kind < topology->kinds.count; kind++)
        if (cores_of(topology, kind))
            strings_add_once(names, text_of("kind%d", kind));
}

static bool add_range(struct topology *topology, const char *word, struct strings *names)
{
    g_auto(GStrv) ends = g_strsplit(word, "-", 2);
    uint64_t first = 0, last = 0;
    bool valid = *ends && text_to_uint64(ends[0], &first) &&
                 text_to_uint64(ends[1] ?: ends[0], &last) && first <= last &&
                 last <= (uint64_t)hwloc_bitmap_last(topology_permitted(topology));
    for (uint64_t cpu = first; valid && cpu <= last; cpu++) {
        valid = hwloc_bitmap_isset(topology_permitted(topology), (unsigned)cpu);
        strings_add_once(names, text_of("%u", (unsigned)cpu));
        if (valid && !hwloc_bitmap_isset(topology->allowed, (unsigned)cpu))
            hwloc_bitmap_or(topology->named, topology->named,
                            topology_core_of(topology, (uint32_t)cpu));
    }
    return valid;
}

bool placement_expand_names(struct topology *topology, const struct strings *words,
                            struct strings *names)
{
    g_auto(auto_strings) kinds = {0};
    allowed_kinds(topology, &kinds);
    g_autofree char *numbers = topology_list_text(topology_permitted(topology));
    g_autofree char *kind_names = strings_join(&kinds, ", ");
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        if (g_str_equal(word, "kinds"))
            allowed_kinds(topology, names);
        else if (g_str_equal(word, key_usual_on(AXIS_CPU)) || strings_contain(&kinds, word))
            strings_add_once(names, word);
        else if (!add_range(topology, word, names))
            return fail(
                "CPU '%s' is not one that this process may use; choose from: %s, %s, kinds, auto",
                word, numbers, kind_names);
    }
    if (!words->count)
        strings_add(names, key_usual_on(AXIS_CPU));
    return true;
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
    for (size_t i = 0; i < cores && spread->ids[0] != cpu; i++) {
        const uint32_t first = spread->ids[0];
        memmove(spread->ids, spread->ids + 1, (cores - 1) * sizeof first);
        spread->ids[cores - 1] = first;
    }
}

static const char *find_siblings(const struct topology *topology, struct placement *placement)
{
    if (placement->shares_cores)
        return "the threads themselves already share cores";
    for (size_t i = 0; i < MAX(placement->turns, placement->threads); i++) {
        const int sibling = topology_sibling(topology, placement->spread.ids[i]);
        if (sibling == NO_CPU)
            return "hwloc shows no sibling hyperthread that this process may use";
        *APPEND(placement->busy.ids, placement->busy.count) = sibling;
    }
    return NULL;
}

/* `cpu` is the one to start from, or NO_CPU. */
static const char *place(const struct topology *topology, int kind, int cpu, bool busy_siblings,
                         struct placement *placement)
{
    const size_t cores = topology_spread(topology, kind, &placement->spread);
    placement->shares_cores = placement->threads > cores;
    if (cpu != NO_CPU)
        start_from(topology, (uint32_t)cpu, &placement->spread, cores);
    else if (placement->threads == 1)
        placement->turns = MIN(cores, MOST_TURNS);
    if (placement->threads > placement->spread.count)
        return "there are more threads than allowed CPUs of one kind";
    return busy_siblings ? find_siblings(topology, placement) : NULL;
}

/*
 * Threads that start outside the affinity, as on an isolated core, take the other named cores
 * there, and those that start inside stay inside. Where these are too few, they take both.
 */
static const char *place_from(const struct topology *topology, uint32_t cpu, bool busy_siblings,
                              struct placement *placement)
{
    struct topology wider = *topology;
    wider.allowed = memory_require(hwloc_bitmap_dup(
        hwloc_bitmap_isset(topology->allowed, cpu) ? topology->allowed : topology->named));
    if (cores_of(&wider, topology_kind_of(topology, cpu)) < placement->threads)
        hwloc_bitmap_or(wider.allowed, topology->allowed, topology->named);
    const char *obstacle =
        place(&wider, topology_kind_of(topology, cpu), (int)cpu, busy_siblings, placement);
    hwloc_bitmap_free(wider.allowed);
    return obstacle;
}

const char *placement_make(const struct topology *topology, const char *name, uint32_t threads,
                           bool busy_siblings, struct placement *placement)
{
    *placement = (struct placement){.turns = 1, .threads = threads};
    uint64_t cpu, kind = topology_best_kind(topology);
    if (text_to_uint64(name, &cpu))
        return place_from(topology, (uint32_t)cpu, busy_siblings, placement);
    if (g_str_has_prefix(name, "kind"))
        text_to_uint64(name + strlen("kind"), &kind);
    return place(topology, (int)kind, NO_CPU, busy_siblings, placement);
}

void placement_free(struct placement *placement)
{
    g_free(placement->spread.ids);
    g_free(placement->busy.ids);
}
