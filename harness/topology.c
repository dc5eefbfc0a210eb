#include "harness/topology.h"

#include <sched.h>

#include "util/fail.h"
#include "util/memory.h"
#include "util/text.h"

/* The highest CONFIG_NR_CPUS. */
enum { MOST_CPUS = 8192 };

/* Not hwloc_get_cpubind(), which never returns if the system call is denied. */
static bool read_affinity(hwloc_bitmap_t affinity)
{
    cpu_set_t set[MOST_CPUS / CPU_SETSIZE];
    if (sched_getaffinity(0, sizeof set, set) != 0)
        return fail_errno("cannot tell which CPUs this process may use: sched_getaffinity");
    for (unsigned cpu = 0; cpu < MOST_CPUS; cpu++)
        if (CPU_ISSET_S(cpu, sizeof set, set))
            hwloc_bitmap_set(affinity, cpu);
    return true;
}

/*
 * Without the x86 backend, which runs CPUID on every CPU: it leaves the affinity, and waits for
 * ever at a core that a real-time task owns.
 */
static bool load_from_sysfs(hwloc_topology_t *hwloc)
{
    g_setenv("HWLOC_HIDE_ERRORS", "2", false);
    if (hwloc_topology_init(hwloc) != 0)
        return false;
    hwloc_topology_set_components(*hwloc, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
    if (hwloc_topology_load(*hwloc) == 0 && hwloc_get_nbobjs_by_type(*hwloc, HWLOC_OBJ_CORE) > 0)
        return true;
    g_clear_pointer(hwloc, hwloc_topology_destroy);
    return false;
}

static bool load_flat(hwloc_topology_t *hwloc, hwloc_const_bitmap_t cpus)
{
    return hwloc_topology_init(hwloc) == 0 &&
           hwloc_topology_set_synthetic(*hwloc, text_of("pu:%d", hwloc_bitmap_last(cpus) + 1)) ==
               0 &&
           hwloc_topology_set_flags(*hwloc, HWLOC_TOPOLOGY_FLAG_IS_THISSYSTEM) == 0 &&
           hwloc_topology_load(*hwloc) == 0;
}

bool topology_load(struct topology *topology)
{
    *topology = (struct topology){.allowed = memory_require(hwloc_bitmap_alloc()),
                                  .named = memory_require(hwloc_bitmap_alloc())};
    if (!read_affinity(topology->allowed))
        return false;
    topology->is_flat = !load_from_sysfs(&topology->hwloc);
    if (topology->is_flat && !load_flat(&topology->hwloc, topology->allowed))
        return fail_errno("hwloc cannot describe this machine's CPUs");
    hwloc_bitmap_and(topology->allowed, topology->allowed, topology_permitted(topology));
    topology->kinds = kinds_read(g_getenv("HWLOC_FSROOT") ?: "", topology_permitted(topology));
    return !hwloc_bitmap_iszero(topology->allowed) ||
           fail("hwloc finds no CPU that this process may use");
}

void topology_free(struct topology *topology)
{
    if (topology->hwloc)
        hwloc_topology_destroy(topology->hwloc);
    hwloc_bitmap_free(topology->allowed);
    hwloc_bitmap_free(topology->named);
    g_free(topology->kinds.of_cpu);
    *topology = (struct topology){0};
}

hwloc_const_bitmap_t topology_permitted(const struct topology *topology)
{
    return topology->is_flat ? topology->allowed
                             : hwloc_topology_get_allowed_cpuset(topology->hwloc);
}

static hwloc_obj_t thread_of(const struct topology *topology, uint32_t cpu)
{
    return hwloc_get_pu_obj_by_os_index(topology->hwloc, cpu);
}

#define EACH_CPU(cpu, set)                                                                         \
    for (int(cpu) = hwloc_bitmap_first(set); (cpu) >= 0; (cpu) = hwloc_bitmap_next(set, cpu))

int topology_best_kind(const struct topology *topology)
{
    int best = 0;
    EACH_CPU (cpu, topology->allowed)
        best = MAX(best, topology_kind_of(topology, cpu));
    return best;
}

hwloc_const_bitmap_t topology_core_of(const struct topology *topology, uint32_t cpu)
{
    hwloc_obj_t thread = thread_of(topology, cpu);
    hwloc_obj_t core = hwloc_get_ancestor_obj_by_type(topology->hwloc, HWLOC_OBJ_CORE, thread);
    return (core ? core : thread)->cpuset;
}

/* Adds the CPUs of a kind that have `rank` allowed threads of their core before them. */
static void add_threads(const struct topology *topology, int kind, int rank, bool on_core_of_cpu0,
                        struct cpus *cpus)
{
    EACH_CPU (cpu, topology->allowed) {
        hwloc_const_bitmap_t core = topology_core_of(topology, cpu);
        int before = 0;
        EACH_CPU (other, core)
            before += other < cpu && hwloc_bitmap_isset(topology->allowed, other);
        if (topology_kind_of(topology, cpu) == kind && before == rank &&
            hwloc_bitmap_isset(core, 0) == on_core_of_cpu0)
            *APPEND(cpus->ids, cpus->count) = cpu;
    }
}

size_t topology_spread(const struct topology *topology, int kind, struct cpus *cpus)
{
    size_t cores = 0;
    for (int rank = 0;; rank++) {
        const size_t before = cpus->count;
        add_threads(topology, kind, rank, false, cpus);
        add_threads(topology, kind, rank, true, cpus);
        if (cpus->count == before)
            return cores;
        cores = rank == 0 ? cpus->count : cores;
    }
}

int topology_sibling(const struct topology *topology, uint32_t cpu)
{
    hwloc_const_bitmap_t core = topology_core_of(topology, cpu);
    EACH_CPU (other, core)
        if (other != (int)cpu && hwloc_bitmap_isset(topology->allowed, other))
            return other;
    return NO_CPU;
}

bool topology_bind(const struct topology *topology, int cpu)
{
    hwloc_const_bitmap_t set = cpu == NO_CPU ? topology->allowed : thread_of(topology, cpu)->cpuset;
    return hwloc_set_cpubind(topology->hwloc, set, HWLOC_CPUBIND_THREAD) == 0 ||
           fail_errno("sched_setaffinity refuses CPU %d",
                      cpu == NO_CPU ? hwloc_bitmap_first(set) : cpu);
}

bool topology_check_binding(const struct topology *topology, pid_t process, uint32_t cpu)
{
    hwloc_bitmap_t bound = memory_require(hwloc_bitmap_alloc());
    const bool right =
        (hwloc_get_proc_cpubind(topology->hwloc, process, bound, HWLOC_CPUBIND_THREAD) == 0 ||
         fail_errno("cannot read a worker's binding back")) &&
        (hwloc_bitmap_isequal(bound, thread_of(topology, cpu)->cpuset) ||
         fail("a worker that was pinned to CPU %u is not bound to it", cpu));
    hwloc_bitmap_free(bound);
    return right;
}

char *topology_describe(const struct topology *topology)
{
    static const struct {
        hwloc_obj_type_t type;
        const char *noun;
    } levels[] = {{HWLOC_OBJ_PACKAGE, "package"},
                  {HWLOC_OBJ_NUMANODE, "NUMA node"},
                  {HWLOC_OBJ_CORE, "core"},
                  {HWLOC_OBJ_PU, "thread"}};
    char *text = g_strdup("");
    for (size_t i = 0; !topology->is_flat && i < G_N_ELEMENTS(levels); i++) {
        const int count = hwloc_get_nbobjs_by_type(topology->hwloc, levels[i].type);
        text_add(&text, ", ", "%d %s%s", count, levels[i].noun, count == 1 ? "" : "s");
    }
    if (*text && topology->kinds.count > 1)
        text_append(&text, ", %d core kinds", topology->kinds.count);
    return text;
}

char *topology_list_text(hwloc_const_bitmap_t set)
{
    char *text = NULL;
    return memory_require(hwloc_bitmap_list_asprintf(&text, set) < 0 ? NULL : text);
}
