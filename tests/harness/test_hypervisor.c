/* The hypervisor of machines without CPUID, from copies of what their firmware shows. */
#include "tests/unit.h"

#include "harness/machine/hypervisor.h"
#include "util/file.h"
#include "util/folder.h"
#include "util/text.h"

#define VENDOR "sys/class/dmi/id/sys_vendor="
#define PRODUCT "sys/class/dmi/id/product_name="
#define TREE "proc/device-tree/"
#define KVM_HOST "sys/class/misc/kvm/dev=10:232"
/* A BIOS table of 0x18 bytes, up to its second extension byte. */
#define BIOS "sys/firmware/dmi/entries/0-0/raw=.\x18................."

static const struct {
    const char *files[4]; /* each PATH=TEXT */
    enum virtuality virtuality;
    const char *name;
} machines[] = {
    {{VENDOR "Amazon EC2", PRODUCT "c7g.large"}, VIRTUAL_YES, "Amazon EC2"},
    {{VENDOR "Amazon EC2", PRODUCT "c7g.metal"}, VIRTUAL_NO, NULL},
    {{VENDOR "Amazon EC2", PRODUCT "c8g.metal-24xl"}, VIRTUAL_NO, NULL},
    {{VENDOR "Google", PRODUCT "Google Compute Engine"}, VIRTUAL_YES, "Google Compute Engine"},
    {{VENDOR "Google", PRODUCT "Google Compute Engine", KVM_HOST}, VIRTUAL_NO, NULL},
    {{VENDOR "Microsoft Corporation", "sys/class/dmi/id/product_version=Hyper-V UEFI Release v4.1"},
     VIRTUAL_YES,
     "Hyper-V"},
    {{VENDOR "Microsoft Corporation", PRODUCT "Surface Pro"}, VIRTUAL_UNKNOWN, NULL},
    {{VENDOR "QEMU", PRODUCT "KVM Virtual Machine", KVM_HOST}, VIRTUAL_YES, "QEMU"},
    {{VENDOR "Red Hat", PRODUCT "OpenStack Compute"}, VIRTUAL_YES, "KVM"},
    {{VENDOR "VMware, Inc."}, VIRTUAL_YES, "VMware"},
    {{VENDOR "Some Cloud", BIOS "\x1c"}, VIRTUAL_YES, NULL},
    {{VENDOR "Some Cloud", BIOS "\x0c"}, VIRTUAL_UNKNOWN, NULL},
    {{VENDOR "Some Cloud", BIOS}, VIRTUAL_UNKNOWN, NULL},
    {{VENDOR "GIGABYTE", KVM_HOST}, VIRTUAL_NO, NULL},
    {{"sys/hypervisor/type=xen"}, VIRTUAL_YES, "xen"},
    {{TREE "compatible=linux,dummy-virt", TREE "fw-cfg@9020000/name=fw-cfg"}, VIRTUAL_YES, "QEMU"},
    {{TREE "compatible=linux,dummy-virt"}, VIRTUAL_YES, NULL},
    {{TREE "compatible=qemu,pseries", TREE "hypervisor/compatible=linux,kvm"}, VIRTUAL_YES, "KVM"},
    {{TREE "compatible=IBM,9080-HEX", TREE "ibm,partition-name=one"}, VIRTUAL_YES, "PowerVM"},
    {{TREE "compatible=raspberrypi,5-model-b"}, VIRTUAL_NO, NULL},
    {{"proc/sysinfo=LPAR Number: 2\nVM00 Control Program: z/VM    7.3.0"}, VIRTUAL_YES, "z/VM"},
    {{"proc/sysinfo=LPAR Number: 2\nVM00 Control Program: KVM/Linux"}, VIRTUAL_YES, "KVM"},
    {{"proc/sysinfo=LPAR Number: 2"}, VIRTUAL_NO, NULL},
    {{NULL}, VIRTUAL_UNKNOWN, NULL},
};

static void add_file(const char *root, const char *file)
{
    const char *text = strchr(file, '=') + 1;
    const char *path = text_of("%s/%.*s", root, (int)(text - 1 - file), file);
    g_autofree char *folder = g_path_get_dirname(path);
    assert_true(folder_make(folder) && file_write(path, text, strlen(text)));
}

static void a_guest_and_bare_metal_each_need_a_sign(void **state)
{
    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(machines); i++) {
        g_autofree char *root = g_dir_make_tmp("vdsobench-XXXXXX", NULL);
        for (const char *const *file = machines[i].files; *file; file++)
            add_file(root, *file);
        const struct hypervisor found = hypervisor_by_firmware(root);
        assert_true(folder_remove(root));
        if (found.virtuality != machines[i].virtuality || g_strcmp0(found.name, machines[i].name))
            fail_msg("machine %zu: %d, %s", i, found.virtuality, found.name ?: "no name");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_guest_and_bare_metal_each_need_a_sign)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
