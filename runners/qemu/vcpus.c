#include "runners/qemu/vcpus.h"

#include <sched.h>
#include <unistd.h>

#include "results/meta.h"
#include "runners/qemu/cores.h"
#include "runners/qemu/monitor.h"
#include "util/fail.h"
#include "util/memory.h"
#include "util/notify.h"
#include "util/text.h"

enum { SECONDS_TO_EXIT = 5 };

static const char *choose(struct vcpus *vcpus, size_t count)
{
    struct topology topology;
    const char *note = topology_load(&topology)
                           ? cores_choose(&topology, count, cores_claim_on_host, &vcpus->on_host)
                           : text_intern(fail_message());
    topology_free(&topology);
    vcpus->has_chosen = true;
    return note;
}

/* A QEMU in another PID namespace would give numbers that mean other processes here. */
static bool pin_thread(pid_t qemu, pid_t thread, uint32_t cpu)
{
    if (access(text_of("/proc/%d/task/%d", qemu, thread), F_OK) != 0)
        return fail("they are no threads of the --qemu program; a wrapper must exec QEMU");
    const size_t size = CPU_ALLOC_SIZE(cpu + 1);
    cpu_set_t *set = memory_require(CPU_ALLOC(cpu + 1));
    CPU_ZERO_S(size, set);
    CPU_SET_S(cpu, size, set);
    const bool pinned = sched_setaffinity(thread, size, set) == 0 ||
                        fail_errno("sched_setaffinity refuses CPU %u", cpu);
    CPU_FREE(set);
    return pinned;
}

/* `cpus` is the reply to query-cpus-fast. */
static void pin_all(struct vcpus *vcpus, pid_t qemu, const json_t *cpus)
{
    const size_t count = json_array_size(cpus);
    const char *note = vcpus->has_chosen ? vcpus->note : choose(vcpus, count);
    vcpus->pinned = count && vcpus->on_host.count == count;
    for (size_t i = 0; vcpus->pinned && i < count; i++) {
        const json_t *thread = json_object_get(json_array_get(cpus, i), "thread-id");
        vcpus->pinned = pin_thread(qemu, (pid_t)json_integer_value(thread), vcpus->on_host.ids[i]);
        note = vcpus->pinned ? note : text_intern(fail_message());
    }
    if (note && note != vcpus->note)
        notify("the virtual CPUs are %s %s", vcpus->pinned ? "pinned, but" : "not pinned:", note);
    vcpus->note = note;
}

static bool pin_and_resume(struct vcpus *vcpus, struct monitor *monitor, pid_t qemu)
{
    json_auto_t *cpus = monitor_greet(monitor) ? monitor_ask(monitor, "query-cpus-fast") : NULL;
    if (!cpus)
        return false;
    pin_all(vcpus, qemu, cpus);
    json_auto_t *resumed = monitor_ask(monitor, "cont");
    return resumed;
}

bool vcpus_start_pinned(struct vcpus *vcpus, struct process *process, struct strings *words,
                        double timeout_s, pid_t *pid)
{
    g_auto(auto_monitor) monitor;
    if (!monitor_open(&monitor, timeout_s, words))
        return false;
    /* QEMU makes the threads, and runs none until `cont`. */
    strings_add(words, "-S");
    process->argv = strings_vector(words);
    if (!process_start(process, pid))
        return false;
    if (pin_and_resume(vcpus, &monitor, *pid))
        return true;
    /* One that refuses its arguments has a status, which says more than its closed monitor. */
    int status;
    const bool ended = process_has_ended(*pid, SECONDS_TO_EXIT);
    if (process_kill(*pid, words->items[0], &status) && ended)
        fail_set(false, "%s %s", words->items[0], process_describe(status));
    return false;
}

void vcpus_record(const struct vcpus *vcpus, struct result *result)
{
    g_autofree char *list = g_strdup("");
    for (size_t i = 0; vcpus->pinned && i < vcpus->on_host.count; i++)
        text_add(&list, " ", "%u", vcpus->on_host.ids[i]);
    meta_set(result, "boot.host_cpus", "%s", list);
    if (vcpus->note)
        meta_set(result, "boot.pinning_note", "%s", vcpus->note);
}
