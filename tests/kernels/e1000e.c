/*
 * Gives a guest of `vdsobench boot` the PTP clock of QEMU's e1000e, and a virtual clock on top of
 * it. The guest has neither modules nor devtmpfs, so its first worker loads the file MODULE, which
 * it carries within, and makes the nodes.
 */
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "workloads/workload.h"

const struct family e1000e_family = {WORKLOAD_VERSION, .cases = (struct workload_case[]){{0}}};

#ifndef MODULE
#define MODULE "/dev/null"
#endif
__asm__(".pushsection .rodata; module: .incbin \"" MODULE "\"; module_end: .popsection");
extern const char module[], module_end[];

#define PTP0 "/sys/class/ptp/ptp0"

static void require(bool succeeded, const char *what)
{
    if (succeeded)
        return;
    perror(what);
    abort();
}

static __attribute__((constructor)) void add_clocks(void)
{
    if (!getenv("VDSOBENCH_GUEST") || access(PTP0, F_OK) == 0)
        return;
    require(syscall(SYS_init_module, module, (uintptr_t)module_end - (uintptr_t)module, "") == 0,
            "init_module");
    FILE *file = fopen(PTP0 "/n_vclocks", "w");
    require(file && fputs("2", file) >= 0 && fclose(file) == 0, "n_vclocks");
    char numbers[32];
    file = fopen(PTP0 "/dev", "r");
    require(file && fgets(numbers, sizeof numbers, file) && fclose(file) == 0, "dev");
    const unsigned major = (unsigned)strtoul(numbers, NULL, 10);
    /* ptp1 is left without a node, and ptp3 has one without a clock. */
    static const unsigned minors[] = {0, 2, 3};
    for (size_t i = 0; i < sizeof minors / sizeof *minors; i++) {
        char node[32];
        snprintf(node, sizeof node, "/dev/ptp%u", minors[i]);
        require(mknod(node, S_IFCHR | 0400, makedev(major, minors[i])) == 0, node);
    }
}
