/* Which differences between machines count, and which results pool. */

#include "tests/unit.h"

#include "results/meta.h"
#include "results/setting.h"
#include "util/strings.h"
#include "util/text.h"

static void rewording_is_no_change(void **state)
{
    (void)state;
    static const struct {
        const char *a, *b;
        bool same;
    } cases[] = {
        {"Mitigation: Retpolines, IBPB: conditional", "Mitigation: Retpolines; IBPB: conditional",
         true},
        {"Mitigation: Enhanced IBRS + LFENCE", "Mitigation: Enhanced / Automatic IBRS + LFENCE",
         true},
        {"Mitigation: Full generic retpoline", "Mitigation: Retpolines", true},
        {"Mitigation: safe RET", "Mitigation: Safe RET", true},
        {"Mitigation: safe RET, no microcode", "Mitigation: Safe RET", false},
        {"disabled via prctl and seccomp", "disabled via prctl", false},
        {"Mitigation: IBRS", "Mitigation: Enhanced IBRS", false},
        {"Mitigation: Retpolines; BHI: SW loop", "Mitigation: Retpolines", false},
        {"Mitigation: some wording", "Mitigation: other wording", false},
        {"", "Not affected", false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_int_equal(setting_same("mitigation.x", cases[i].a, cases[i].b), cases[i].same);
    assert_true(
        setting_same("cpu.topology", "32 cores, 64 threads, 9 core kinds", "32 cores, 64 threads"));
    assert_false(setting_same("cpu.topology", "32 cores, 64 threads", "32 cores, 32 threads"));
    assert_false(setting_same("kernel.options", "a=1,b", "a=1;b"));
}

static struct result result_of(const char *settings)
{
    struct result result = {0};
    struct strings words = {0};
    strings_split(&words, settings, " =");
    for (size_t i = 0; i + 1 < words.count; i += 2)
        meta_set(&result, words.items[i], "%s", words.items[i + 1]);
    strings_free(&words);
    return result;
}

static void differences_and_pooling(void **state)
{
    (void)state;
    static const struct {
        const char *base, *new, *differences, *obstacle;
    } cases[] = {
        {"date=1 seed=1 boot_hash=1", "date=2 seed=2 boot_hash=2", "", ""},
        {"kernel.tainted=0 entry.changed_rows=0 method.lost_workers=0",
         "kernel.tainted=512 entry.changed_rows=2 method.lost_workers=1", "", ""},
        {"", "kernel.tainted=0 entry.changed_rows=0 method.lost_workers=0", "", ""},
        {"libc=a kernel.release=1", "libc=b kernel.release=2", "kernel,libc,", "kernel.release"},
        {"mitigation.a=x", "mitigation.a=x mitigation.b=y", "b,", "mitigation.b"},
        {"kernel.options=nopti", "", "boot options,", "kernel.options"},
        {"clocksource.before=tsc clocksource.after=tsc",
         "clocksource.before=hpet clocksource.after=hpet", "clocksource,", ""},
        {"clocksource.before=tsc clocksource.after=tsc",
         "clocksource.before=tsc clocksource.after=hpet", "clocksource at the end,", ""},
        {"", "worker.musl.libc=musl", "", ""},
        {"worker.a.libc=c", "worker.a.libc=c worker.a.interposer=x", "worker.a.interposer,",
         "worker.a.interposer"},
        {"", "kernel.audit=on kernel.config=HZ process.traced=no process.namespaces=pid", "", ""},
        {"kernel.audit=off libc=a", "kernel.audit=on libc=b", "audit,libc,", "kernel.audit"},
        {"worker.a.libc=c", "worker.a.libc=c worker.a.rseq=yes", "", ""},
        {"worker.a.libc=c worker.a.rseq=no", "worker.a.libc=c worker.a.rseq=yes", "worker.a.rseq,",
         "worker.a.rseq"},
        {"cpu.steal_share=0", "cpu.steal_share=0.5", "", ""},
        {"", "cpu.pinned=yes", "", ""},
        {"", "cpu.topology=known clocksource.before=tsc mitigation.a=x cpu.boost=on", "", ""},
        {"clocksource.before=tsc", "clocksource.before=tsc cpu.boost=on", "boost,", ""},
        {"", "process.seccomp_filters=0 cpu.microcode=1", "", ""},
        {"", "cpu.pinned=no cpu.pinning_note=why", "pinned,", "cpu.pinned"},
        {"method=imported", "cpu.pinned=no", "", "method"},
        {"", "machine.sandbox=gvisor container=gvisor", "sandbox,", "machine.sandbox"},
        {"arch=x86_64", "arch=x86_64 hypervisor=KVM machine.virtual=yes", "hypervisor,",
         "hypervisor"},
        {"arch=aarch64", "arch=aarch64 hypervisor=KVM machine.virtual=yes", "", ""},
        {"machine.virtual=no", "hypervisor=unknown machine.virtual=unknown", "", ""},
        {"arch=aarch64 machine.virtual=no", "arch=aarch64 hypervisor=unknown machine.virtual=yes",
         "hypervisor,", "hypervisor"},
        {"hypervisor=unknown", "hypervisor=KVM machine.virtual=yes", "", ""},
        {"label=a", "label=b", "", "label"},
        {"machine_hash=a", "machine_hash=b", "", "machine_hash"},
        {"method=imported", "method=imported", "", "method"},
        {"method=imported arch=a", "arch=b libc=c", "architecture,", "method"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct result base = result_of(cases[i].base), new = result_of(cases[i].new);
        const struct setting_changes list = setting_changes(&base, &new);
        char *names = g_strdup("");
        for (size_t d = 0; d < list.count; d++)
            text_append(&names, "%s,", list.items[d].name);
        assert_string_equal(names, cases[i].differences);
        const char *obstacle = setting_pooling_obstacle(&base, &new);
        assert_string_equal(obstacle ? obstacle : "", cases[i].obstacle);
        free(names);
        free(list.items);
        result_free(&base);
        result_free(&new);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rewording_is_no_change),
        cmocka_unit_test(differences_and_pooling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
