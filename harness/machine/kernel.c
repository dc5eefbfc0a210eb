#include "harness/machine/kernel.h"

#include <sys/utsname.h>

#include "harness/machine/fact.h"
#include "harness/machine/parse.h"
#include "results/meta.h"
#include "util/file.h"
#include "util/folder.h"
#include "util/text.h"

#define TRACING_FOLDER "/sys/kernel/tracing"

void kernel_record(struct result *result)
{
    struct utsname system;
    if (uname(&system) == 0) {
        meta_set(result, "arch", "%s", system.machine);
        meta_set(result, "kernel.release", "%s", system.release);
        meta_set(result, "kernel.build", "%s", system.version);
    }
    g_autofree char *version = file_read_setting("/proc/version");
    g_autofree char *command_line = file_read_setting("/proc/cmdline");
    fact_record(result, "kernel.compiler", parse_kernel_compiler(version));
    fact_record(result, "kernel.options", parse_boot_options(command_line));
}

void kernel_record_mitigations(struct result *result)
{
    g_auto(auto_strings) names = {0};
    folder_list(CPU_FOLDER "/vulnerabilities", &names);
    for (size_t i = 0; i < names.count; i++)
        fact_record(result, text_of("mitigation.%s", names.items[i]),
                    file_read_setting(CPU_FOLDER "/vulnerabilities/%s", names.items[i]));
}

/* Only root can read these. They do not show what perf or BPF has attached. */
static char *ftrace_state(void)
{
    static const char *const systems[] = {"raw_syscalls", "syscalls"};
    g_autofree char *tracer = file_read_setting(TRACING_FOLDER "/current_tracer");
    if (!*tracer)
        return g_strdup("");
    g_autofree char *active = g_strdup(g_str_equal(tracer, "nop") ? NULL : tracer);
    for (size_t i = 0; i < G_N_ELEMENTS(systems); i++) {
        g_autofree char *enable = file_read_setting(TRACING_FOLDER "/events/%s/enable", systems[i]);
        if (*enable == '1' || *enable == 'X')
            text_add(&active, " ", "%s", systems[i]);
    }
    return g_strdup(active ?: "none");
}

void kernel_record_hooks(struct result *result)
{
    fact_record(result, "kernel.lsm", file_read_setting("/sys/kernel/security/lsm"));
    fact_record(result, "kernel.ftrace", ftrace_state());
}
