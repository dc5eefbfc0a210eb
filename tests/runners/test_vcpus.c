/* Pinning under KVM, which no test starts. Run with arguments, this program stands in for QEMU. */

#include "tests/unit.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include "results/meta.h"
#include "runners/qemu/cores.h"
#include "runners/qemu/vcpus.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/memory.h"
#include "util/text.h"

enum { VCPUS = 2, SECONDS = 60 };

static pthread_barrier_t started;

static void *be_vcpu(void *thread)
{
    *(pid_t *)thread = gettid();
    pthread_barrier_wait(&started);
    pause();
    return NULL;
}

/* Such as "0-3". */
static const char *affinity_of(pid_t thread)
{
    g_autofree char *status = file_read(text_of("/proc/%d/status", thread), 1 << 16, NULL);
    char list[256] = "";
    sscanf(strstr(memory_require(status), "Cpus_allowed_list:"), "%*s %255s", list);
    return text_intern(list);
}

/* It prints where its virtual CPUs may run when they are let go. argv[1] names a way to fail. */
static int be_qemu(int argc, char **argv)
{
    if (g_str_equal(argv[1], "exits") || !g_str_equal(argv[argc - 1], "-S"))
        return 1;
    pid_t threads[VCPUS];
    pthread_barrier_init(&started, NULL, VCPUS + 1);
    for (size_t i = 0; i < VCPUS; i++)
        pthread_create(&(pthread_t){0}, NULL, be_vcpu, &threads[i]);
    pthread_barrier_wait(&started);
    const int monitor = (int)strtol(strrchr(argv[3], '=') + 1, NULL, 10);
    FILE *requests = fdopen(monitor, "r");
    dprintf(monitor, "{\"QMP\": {}}\r\n");
    for (char line[100]; fgets(line, sizeof line, requests);) {
        if (strstr(line, "query-cpus-fast"))
            dprintf(monitor, "{\"return\": [{\"thread-id\": %d}, {\"thread-id\": %d}]}\r\n",
                    g_str_equal(argv[1], "wrapped") ? getppid() : threads[0], threads[1]);
        else
            dprintf(monitor, "{\"event\": \"SOME\"}\r\n{\"return\": {}}\r\n");
        if (strstr(line, "\"cont\""))
            dprintf(STDOUT_FILENO, "%s %s", affinity_of(threads[0]), affinity_of(threads[1]));
    }
    _exit(0);
}

/* What the stand-in printed, or else the failure. */
static const char *start(struct vcpus *vcpus, const char *manner)
{
    g_autoptr(FILE) output = memory_require(file_shared());
    struct process process = {.redirects = {{STDOUT_FILENO, fileno(output)}}, .redirect_count = 1};
    g_auto(auto_strings) words = {0};
    strings_split(&words, text_of("/proc/self/exe %s", manner), " ");
    pid_t pid;
    int status;
    if (!vcpus_start_pinned(vcpus, &process, &words, SECONDS, &pid) ||
        !process_wait(pid, "qemu", SECONDS, &status))
        return fail_message();
    g_autofree char *text = file_read(file_path_of(output), 1 << 16, NULL);
    return text_intern(text);
}

static const char *recorded(const struct vcpus *vcpus, const char *key)
{
    struct result result = {0};
    vcpus_record(vcpus, &result);
    const char *value = text_intern(meta_get(&result, key));
    result_free(&result);
    return value;
}

/* Another command on this host may hold a CPU, and then the note must say so. */
static void each_thread_is_on_its_own_cpu_before_it_runs_in_every_boot(void **state)
{
    (void)state;
    struct vcpus vcpus = {0};
    const char *first = start(&vcpus, "sound");
    if (!vcpus.pinned) {
        assert_non_null(strstr(recorded(&vcpus, "boot.pinning_note"), "host"));
        skip();
    }
    assert_int_not_equal(vcpus.on_host.ids[0], vcpus.on_host.ids[1]);
    assert_string_equal(first, text_of("%u %u", vcpus.on_host.ids[0], vcpus.on_host.ids[1]));
    assert_string_equal(recorded(&vcpus, "boot.host_cpus"), first);
    assert_string_equal(start(&vcpus, "sound"), first);
    assert_false(cores_claim_on_host(vcpus.on_host.ids[0]));
    g_free(vcpus.on_host.ids);
}

static void a_guest_that_cannot_be_pinned_runs_and_says_so(void **state)
{
    (void)state;
    const char *own = affinity_of(getpid());
    uint32_t ids[VCPUS] = {(uint32_t)sched_getcpu(), (uint32_t)sched_getcpu()};
    struct vcpus vcpus = {.has_chosen = true, .on_host = {ids, VCPUS}};
    assert_string_equal(start(&vcpus, "wrapped"), text_of("%s %s", own, own));
    assert_string_equal(affinity_of(getpid()), own);
    assert_string_equal(recorded(&vcpus, "boot.host_cpus"), "");
    assert_non_null(strstr(recorded(&vcpus, "boot.pinning_note"), "a wrapper must exec QEMU"));
}

static void a_qemu_that_refuses_its_arguments_is_reported_by_its_status(void **state)
{
    (void)state;
    assert_string_equal(start(&(struct vcpus){0}, "exits"), "/proc/self/exe exited with 1");
}

static uint32_t held;

static bool is_free(uint32_t cpu)
{
    return !(held >> cpu & 1);
}

/* Of four cores, with the threads 0 and 1, 2 and 3, and so on. */
static void cpus_are_on_cores_of_their_own_while_there_are_any(void **state)
{
    (void)state;
    static const struct {
        const char *allowed;
        uint32_t held;
        size_t count;
        const char *expected;
    } cases[] = {
        {"0-7", 0, 2, "2 4 "},
        {"0-7", 0, 4, "2 4 6 0 "},
        {"0-7", 1 << 2 | 1 << 4, 2, "6 0 "},
        {"4-7", 0, 3, "4 6 5 the host has too few free cores, so some share one"},
        {"5", 0, 2, "fewer than 2 host CPUs of one kind are allowed"},
        {"0-7", 0x7f, 2, "other `boot` commands hold the host's CPUs"},
    };
    struct topology topology = {.allowed = hwloc_bitmap_alloc()};
    hwloc_topology_init(&topology.hwloc);
    hwloc_topology_set_synthetic(topology.hwloc, "core:4 pu:2");
    assert_int_equal(hwloc_topology_load(topology.hwloc), 0);
    topology.kinds = kinds_read("/absent", topology_permitted(&topology));
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        hwloc_bitmap_list_sscanf(topology.allowed, cases[i].allowed);
        held = cases[i].held;
        struct cpus chosen = {0};
        const char *note = cores_choose(&topology, cases[i].count, is_free, &chosen), *list = "";
        for (size_t j = 0; j < chosen.count; j++)
            list = text_of("%s%u ", list, chosen.ids[j]);
        assert_string_equal(text_of("%s%s", list, note ?: ""), cases[i].expected);
        g_free(chosen.ids);
    }
    topology_free(&topology);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        return be_qemu(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_thread_is_on_its_own_cpu_before_it_runs_in_every_boot),
        cmocka_unit_test(a_guest_that_cannot_be_pinned_runs_and_says_so),
        cmocka_unit_test(a_qemu_that_refuses_its_arguments_is_reported_by_its_status),
        cmocka_unit_test(cpus_are_on_cores_of_their_own_while_there_are_any),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
