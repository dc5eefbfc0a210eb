#include "harness/machine/record.h"

#include "harness/machine/auditing.h"
#include "harness/machine/container.h"
#include "harness/machine/cpu.h"
#include "harness/machine/fact.h"
#include "harness/machine/hypervisor.h"
#include "harness/machine/kconfig.h"
#include "harness/machine/kernel.h"
#include "harness/machine/task.h"
#include "harness/machine/tracer.h"
#include "results/meta.h"
#include "util/file.h"
#include "util/random.h"
#include "util/text.h"

#define CLOCKSOURCE_FOLDER "/sys/devices/system/clocksource/clocksource0"

/*
 * 64 bits of a 128-bit id, which therefore cannot be recovered. Results store the value and compare
 * it across releases, so the function must not change. Frees `text`.
 */
static char *hash_of(char *text)
{
    uint64_t state = 0;
    for (const char *c = text; *c; c++) {
        state ^= (uint8_t)*c;
        state = random_next(&state);
    }
    char *hash = *text ? g_strdup_printf("%016llx", (unsigned long long)state) : g_strdup("");
    free(text);
    return hash;
}

static void record_identity(struct result *result)
{
    char *machine = file_read_setting("/etc/machine-id");
    text_append(&machine, " %s", meta_get(result, "cpu.id"));
    fact_record(result, "machine_hash", hash_of(machine));
    fact_record(result, "boot_hash", hash_of(file_read_setting("/proc/sys/kernel/random/boot_id")));
}

static void record_clocksource(struct result *result, const char *key)
{
    fact_record(result, key, file_read_setting(CLOCKSOURCE_FOLDER "/current_clocksource"));
}

void record_afterwards(struct result *result)
{
    record_clocksource(result, "clocksource.after");
    fact_record(result, "kernel.tainted", file_read_setting("/proc/sys/kernel/tainted"));
}

void record_after_timing(struct result *result)
{
    tracer_record(result);
    /* A sandbox answers for a kernel that it only imitates. */
    if (*meta_get(result, "machine.sandbox"))
        return;
    kconfig_record(result);
    kernel_record_hooks(result);
    auditing_record(result);
}

void record_machine(const struct topology *topology, uint32_t cpu, struct result *result)
{
    kernel_record(result);
    cpu_record(topology, cpu, result);
    hypervisor_record(result);
    container_record(result);
    fact_record(result, "clocksource.available",
                file_read_setting(CLOCKSOURCE_FOLDER "/available_clocksource"));
    record_clocksource(result, "clocksource.before");
    kernel_record_mitigations(result);
    task_record(result);
    tracer_record(result);
    record_identity(result);
}
