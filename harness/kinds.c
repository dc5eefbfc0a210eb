#include "harness/kinds.h"

#include "util/file.h"
#include "util/folder.h"
#include "util/memory.h"
#include "util/text.h"

#define PMU_FOLDER "%s/sys/bus/event_source/devices"

/*
 * Cores of one design are two kinds if their speeds have a wider gap than this. Intel's favoured
 * cores lead by at most 14%, AMD's come in steps of 3%, and its compact cores trail by 30% or more.
 */
static const double widest_gap = 1.15;

/* What sysfs says of a CPU; 0 where it says nothing. */
struct core {
    uint32_t cpu, pmu_type;
    uint64_t part; /* Arm's implementer and part number */
    uint64_t capacity, top_khz;
};

static uint64_t read_number(const char *root, uint32_t cpu, const char *name)
{
    g_autofree char *text =
        file_read_setting("%s/sys/devices/system/cpu/cpu%u/%s", root, (unsigned)cpu, name);
    return strtoull(text, NULL, 0);
}

static struct core read_core(const char *root, uint32_t cpu, uint32_t pmu_type)
{
    static const uint64_t implementer_and_part = 0xff00fff0;
    return (struct core){
        cpu,
        pmu_type,
        read_number(root, cpu, "regs/identification/midr_el1") & implementer_and_part,
        read_number(root, cpu, "cpu_capacity"),
        read_number(root, cpu, "cpufreq/cpuinfo_max_freq"),
    };
}

/* Only a PMU of cores has the file `cpus`. */
static void read_pmu_types(const char *root, struct cpu_kind *of_cpu, size_t count)
{
    g_auto(auto_strings) pmus = {0};
    hwloc_bitmap_t served = memory_require(hwloc_bitmap_alloc());
    size_t core_pmus = 0;
    folder_list(text_of(PMU_FOLDER, root), &pmus);
    for (size_t i = 0; i < pmus.count; i++) {
        g_autofree char *cpus = file_read_setting(PMU_FOLDER "/%s/cpus", root, pmus.items[i]);
        if (!*cpus || hwloc_bitmap_list_sscanf(served, cpus) != 0)
            continue;
        g_autofree char *type = file_read_setting(PMU_FOLDER "/%s/type", root, pmus.items[i]);
        core_pmus++;
        for (size_t cpu = 0; cpu < count; cpu++)
            if (hwloc_bitmap_isset(served, (unsigned)cpu))
                of_cpu[cpu].pmu_type = (uint32_t)strtoul(type, NULL, 10);
    }
    for (size_t cpu = 0; core_pmus == 1 && cpu < count; cpu++)
        of_cpu[cpu].pmu_type = 0;
    hwloc_bitmap_free(served);
}

/* Where the speeds are unknown: Intel's big cores have the PMU with the lowest type. */
static int slowest_first(const void *a, const void *b)
{
    const struct core *left = a, *right = b;
    const uint64_t keys[][2] = {{left->capacity, right->capacity},
                                {left->top_khz, right->top_khz},
                                {right->pmu_type, left->pmu_type},
                                {left->cpu, right->cpu}};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

static bool is_near(uint64_t slower, uint64_t faster)
{
    return !slower || (double)faster <= widest_gap * (double)slower;
}

static bool are_one_kind(const struct core *slower, const struct core *faster)
{
    return slower->pmu_type == faster->pmu_type && slower->part == faster->part &&
           is_near(slower->capacity, faster->capacity) && is_near(slower->top_khz, faster->top_khz);
}

struct kinds kinds_read(const char *root, hwloc_const_bitmap_t cpus)
{
    const size_t limit = (size_t)hwloc_bitmap_last(cpus) + 1;
    struct kinds kinds = {g_new0(struct cpu_kind, limit), 0};
    read_pmu_types(root, kinds.of_cpu, limit);
    g_autofree struct core *cores = g_new(struct core, limit);
    size_t count = 0;
    for (uint32_t cpu = 0; cpu < limit; cpu++)
        if (hwloc_bitmap_isset(cpus, cpu))
            cores[count++] = read_core(root, cpu, kinds.of_cpu[cpu].pmu_type);
    qsort(cores, count, sizeof *cores, slowest_first);
    /* Each core joins the first kind whose fastest core so far it resembles. */
    g_autofree struct core *fastest = g_new(struct core, limit);
    for (const struct core *core = cores; core < cores + count; core++) {
        int kind = 0;
        while (kind < kinds.count && !are_one_kind(&fastest[kind], core))
            kind++;
        fastest[kind] = *core;
        kinds.of_cpu[core->cpu].kind = kind;
        kinds.count = MAX(kinds.count, kind + 1);
    }
    return kinds;
}
