#include "harness/machine/task.h"

#include "harness/machine/fact.h"
#include "harness/machine/parse.h"
#include "results/meta.h"
#include "util/file.h"
#include "util/strings.h"
#include "util/text.h"

static char *preloaded_names(void)
{
    g_autofree char *system_wide = file_read_setting("/etc/ld.so.preload");
    char *names = g_strdup("");
    g_auto(auto_strings) paths = {0};
    strings_split(&paths, getenv("LD_PRELOAD") ?: "", ": ");
    strings_split(&paths, system_wide, ": \t\n");
    for (size_t i = 0; i < paths.count; i++)
        text_add(&names, " ", "%s", file_base_name(paths.items[i]));
    return names;
}

/* Before 5.8 AppArmor's label is only in the file that all security modules share. */
static char *confinement(void)
{
    g_autofree char *label = fact_either(file_read_setting("/proc/self/attr/apparmor/current"),
                                         file_read_setting("/proc/self/attr/current"));
    g_autofree char *mode = parse_apparmor_mode(label);
    if (*mode)
        return g_strconcat("AppArmor ", mode, NULL);
    g_autofree char *enforce = file_read_setting("/sys/fs/selinux/enforce");
    return g_strdup(!*enforce ? "" : *enforce == '1' ? "SELinux enforcing" : "SELinux permissive");
}

void task_record(struct result *result)
{
    static const char *const seccomp_modes[] = {"none", "strict", "filter"};
    g_autofree char *status = file_read_setting("/proc/self/status");
    g_autofree char *seccomp = parse_field(status, "Seccomp");
    uint64_t mode;
    if (text_to_uint64(seccomp, &mode) && mode < G_N_ELEMENTS(seccomp_modes))
        meta_set(result, "process.seccomp", "%s", seccomp_modes[mode]);
    fact_record(result, "process.seccomp_filters", parse_field(status, "Seccomp_filters"));
    fact_record(result, "process.store_bypass", parse_field(status, "Speculation_Store_Bypass"));
    fact_record(result, "process.indirect_branch",
                parse_field(status, "SpeculationIndirectBranch"));
    fact_record(result, "process.preload", preloaded_names());
    fact_record(result, "process.lsm", confinement());
}
