#include "harness/machine/hypervisor.h"

#include "harness/machine/fact.h"
#include "results/meta.h"
#include "util/file.h"

#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>
#endif

static char *hypervisor_by_cpuid(void)
{
#if defined(__x86_64__) || defined(__i386__)
    static const char *const names[][2] = {
        {"KVMKVMKVM", "KVM"},     {"TCGTCGTCGTCG", "QEMU TCG"}, {"Microsoft Hv", "Hyper-V"},
        {"XenVMMXenVMM", "Xen"},  {"VMwareVMware", "VMware"},   {"VBoxVBoxVBox", "VirtualBox"},
        {"bhyve bhyve ", "bhyve"}};
    uint32_t eax, ebx, ecx, edx, signature[4] = {0};
    if (!__get_cpuid(1, &eax, &ebx, &ecx, &edx) || !(ecx >> 31))
        return g_strdup("");
    __cpuid(0x40000000, eax, signature[0], signature[1], signature[2]);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_str_equal((const char *)signature, names[i][0]))
            return g_strdup(names[i][1]);
    return g_strdup("unknown");
#else
    g_autofree char *vendor = file_read_setting("/sys/class/dmi/id/sys_vendor");
    g_autofree char *board = file_read_setting("/proc/device-tree/compatible");
    return g_strdup(g_str_equal(vendor, "QEMU") || g_str_equal(board, "linux,dummy-virt") ? "QEMU"
                                                                                          : "");
#endif
}

void hypervisor_record(struct result *result)
{
    fact_record(result, "hypervisor",
                fact_either(hypervisor_by_cpuid(), file_read_setting("/sys/hypervisor/type")));
    meta_set(result, "guest", "%s", getenv("VDSOBENCH_GUEST") ?: "");
    const bool emulated =
        meta_is(result, "guest", "tcg") || meta_is(result, "hypervisor", "QEMU TCG");
    meta_set(result, "emulated", "%s", emulated ? "yes" : "no");
}
