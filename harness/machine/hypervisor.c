#include "harness/machine/hypervisor.h"

#include <fnmatch.h>
#include <unistd.h>

#include "harness/machine/parse.h"
#include "results/meta.h"
#include "util/file.h"
#include "util/folder.h"
#include "util/text.h"

#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>
#endif

#define DEVICE_TREE "/proc/device-tree"

static const struct hypervisor no_sign = {VIRTUAL_UNKNOWN, NULL}, bare_metal = {VIRTUAL_NO, NULL};

static struct hypervisor guest_of(const char *name)
{
    return (struct hypervisor){VIRTUAL_YES, name};
}

static bool exists(const char *root, const char *path)
{
    return access(text_of("%s%s", root, path), F_OK) == 0;
}

/* Interned. Of a device tree's list of strings, the first. */
static const char *text_in(const char *root, const char *path)
{
    g_autofree char *text = file_read_setting("%s%s", root, path);
    return text_intern(text);
}

static const char *dmi_field(const char *root, const char *field)
{
    return text_in(root, text_of("/sys/class/dmi/id/%s", field));
}

/* The kernel has the device only if it may use the CPU's virtualisation, which few guests may. */
static bool can_host_guests(const char *root)
{
    return exists(root, "/sys/class/misc/kvm");
}

/* These clouds give their bare machines the vendor strings of their guests. */
static struct hypervisor by_cloud_metal(const char *root)
{
    const char *product = dmi_field(root, "product_name");
    const bool ec2_metal = g_str_equal(dmi_field(root, "sys_vendor"), "Amazon EC2") &&
                           fnmatch("*.metal?(-*)", product, FNM_EXTMATCH) == 0;
    const bool google_metal =
        g_str_equal(product, "Google Compute Engine") && can_host_guests(root);
    return ec2_metal || google_metal ? bare_metal : no_sign;
}

/* The start of a DMI field, and the hypervisor that puts it there. */
static const struct {
    const char *prefix, *name;
} dmi_vendors[] = {
    {"QEMU", "QEMU"},
    {"KVM", "KVM"},
    {"OpenStack", "KVM"},
    {"KubeVirt", "KVM"},
    {"Amazon EC2", "Amazon EC2"},
    {"Google Compute Engine", "Google Compute Engine"},
    {"Hyper-V", "Hyper-V"},
    {"VMW", "VMware"},
    {"VMware", "VMware"},
    {"VirtualBox", "VirtualBox"},
    {"innotek GmbH", "VirtualBox"},
    {"Xen", "Xen"},
    {"Parallels", "Parallels"},
    {"Apple Virtualization", "Apple Virtualization"},
    {"BHYVE", "bhyve"},
    {"Bochs", "Bochs"},
};

static struct hypervisor by_dmi(const char *root)
{
    static const char *const fields[] = {"sys_vendor", "product_name", "board_vendor",
                                         "bios_vendor", "product_version"};
    for (size_t f = 0; f < G_N_ELEMENTS(fields); f++) {
        const char *text = dmi_field(root, fields[f]);
        for (size_t i = 0; i < G_N_ELEMENTS(dmi_vendors); i++)
            if (g_str_has_prefix(text, dmi_vendors[i].prefix))
                return guest_of(dmi_vendors[i].name);
    }
    return no_sign;
}

static struct hypervisor by_sysfs(const char *root)
{
    const char *type = text_in(root, "/sys/hypervisor/type");
    return *type ? guest_of(type) : no_sign;
}

static bool has_qemu_device(const char *root)
{
    g_auto(auto_strings) nodes = {0};
    folder_list(text_of("%s" DEVICE_TREE, root), &nodes);
    for (size_t i = 0; i < nodes.count; i++)
        if (g_str_has_prefix(nodes.items[i], "fw-cfg"))
            return true;
    return false;
}

static struct hypervisor by_device_tree(const char *root)
{
    const char *node = text_in(root, DEVICE_TREE "/hypervisor/compatible");
    const char *board = text_in(root, DEVICE_TREE "/compatible");
    if (*node)
        return guest_of(g_str_equal(node, "linux,kvm") ? "KVM"
                        : strstr(node, "xen")          ? "Xen"
                        : strstr(node, "vmware")       ? "VMware"
                                                       : NULL);
    if (has_qemu_device(root) || g_str_has_prefix(board, "qemu,"))
        return guest_of("QEMU");
    if (exists(root, DEVICE_TREE "/ibm,partition-name"))
        return guest_of(exists(root, DEVICE_TREE "/chosen/qemu,graphic-width") ? "QEMU"
                                                                               : "PowerVM");
    /* Such as linux,dummy-virt, the board of Firecracker, crosvm and kvmtool. */
    return strstr(board, "virt") ? guest_of(NULL) : no_sign;
}

/* On s390 the lowest level is a logical partition, and VM00 is the level that runs this kernel. */
static struct hypervisor by_sysinfo(const char *root)
{
    g_autofree char *levels = file_read_setting("%s/proc/sysinfo", root);
    g_autofree char *program = parse_field(levels, "VM00 Control Program");
    if (!*program)
        return *levels ? bare_metal : no_sign;
    return guest_of(g_str_has_prefix(program, "z/VM")  ? "z/VM"
                    : g_str_has_prefix(program, "KVM") ? "KVM"
                                                       : NULL);
}

/* Only root can read the BIOS table. Many guests leave its bit clear, so that says nothing. */
static struct hypervisor by_smbios(const char *root)
{
    enum { LENGTH_AT = 1, EXTENSION_2_AT = 0x13, IS_VIRTUAL = 1 << 4, LIMIT = 1 << 16 };
    size_t size;
    g_autofree char *table =
        file_read(text_of("%s/sys/firmware/dmi/entries/0-0/raw", root), LIMIT, &size);
    const bool set = table && size > EXTENSION_2_AT && (uint8_t)table[LENGTH_AT] > EXTENSION_2_AT &&
                     table[EXTENSION_2_AT] & IS_VIRTUAL;
    return set ? guest_of(NULL) : no_sign;
}

/* A cloud can put any vendor in DMI, so an unlisted one is no sign of bare metal. */
static struct hypervisor by_hardware(const char *root)
{
    return can_host_guests(root) || *text_in(root, DEVICE_TREE "/compatible") ? bare_metal
                                                                              : no_sign;
}

struct hypervisor hypervisor_by_firmware(const char *root)
{
    static struct hypervisor (*const sources[])(const char *root) = {
        by_sysfs, by_cloud_metal, by_dmi, by_device_tree, by_sysinfo, by_smbios, by_hardware};
    struct hypervisor found = no_sign;
    for (size_t i = 0; i < G_N_ELEMENTS(sources) && found.virtuality == VIRTUAL_UNKNOWN; i++)
        found = sources[i](root);
    return found;
}

static struct hypervisor detect(void)
{
#if defined(__x86_64__) || defined(__i386__)
    static const char *const names[][2] = {
        {"KVMKVMKVM", "KVM"},           {"Linux KVM Hv", "KVM"},
        {"TCGTCGTCGTCG", "QEMU TCG"},   {"Microsoft Hv", "Hyper-V"},
        {"XenVMMXenVMM", "Xen"},        {"VMwareVMware", "VMware"},
        {"VBoxVBoxVBox", "VirtualBox"}, {"bhyve bhyve ", "bhyve"},
        {"ACRNACRNACRN", "ACRN"},       {"Apple VZ", "Apple Virtualization"}};
    uint32_t eax, ebx, ecx, edx, signature[4] = {0};
    if (!__get_cpuid(1, &eax, &ebx, &ecx, &edx) || !(ecx >> 31)) {
        /* A paravirtual Xen guest gets the real CPU's answer. */
        const struct hypervisor xen = by_sysfs("");
        return xen.name ? xen : bare_metal;
    }
    __cpuid(0x40000000, eax, signature[0], signature[1], signature[2]);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_str_equal((const char *)signature, names[i][0]))
            return guest_of(names[i][1]);
    return guest_of(NULL);
#else
    return hypervisor_by_firmware("");
#endif
}

void hypervisor_record(struct result *result)
{
    static const char *const words[] = {
        [VIRTUAL_UNKNOWN] = "unknown", [VIRTUAL_NO] = "no", [VIRTUAL_YES] = "yes"};
    const struct hypervisor found = detect();
    meta_set(result, "hypervisor", "%s",
             found.name
                 ?: found.virtuality == VIRTUAL_NO ? ""
                                                   : "unknown");
    meta_set(result, "machine.virtual", "%s", words[found.virtuality]);
    meta_set(result, "guest", "%s", getenv("VDSOBENCH_GUEST") ?: "");
    const bool emulated =
        meta_is(result, "guest", "tcg") || meta_is(result, "hypervisor", "QEMU TCG");
    meta_set(result, "emulated", "%s", emulated ? "yes" : "no");
}
