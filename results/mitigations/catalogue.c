/* From arch/x86/kernel/cpu/bugs.c, and arm64's proton-pack.c and cpufeature.c. */
#include "results/mitigations/catalogue.h"

#include <fnmatch.h>

#include "results/meta.h"
#include "util/strings.h"
#include "util/text.h"

/* A result that names no architecture is taken for x86's. */
#define X86 "?(x86_64|i?86)"
#define ARM64 "aarch64"

static bool matches(const char *pattern, const char *text)
{
    return fnmatch(pattern, text, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

static bool booted_with(const struct result *result, const char *options)
{
    return matches(text_of("?(* )@(%s)?( *)", options), meta_get(result, "kernel.options"));
}

/* On a CPU without Meltdown, sysfs says "Not affected" whether or not the tables are isolated. */
static bool hides_isolation(const struct result *result)
{
    return meta_is(result, "mitigation.meltdown", "Not affected");
}

static enum in_use forced_pti(const struct result *result)
{
    const bool forced =
        booted_with(result, "pti=on") && !booted_with(result, "nopti|pti=off|" ALL_OFF);
    return hides_isolation(result) && forced ? IN_USE_YES : IN_USE_NO;
}

/* KASLR forces it on a CPU without E0PD, even under mitigations=off. */
static enum in_use forced_kpti(const struct result *result)
{
    return !hides_isolation(result) || booted_with(result, "kpti=@(0|off|n*)") ? IN_USE_NO
           : booted_with(result, "kpti=*")                                     ? IN_USE_YES
                                                                               : IN_USE_ASSUMED;
}

/* arm64 says "via prctl" even then. */
static enum in_use forced_ssbd(const struct result *result)
{
    const bool forced = booted_with(result, "ssbd=force-on") && !booted_with(result, ALL_OFF);
    return forced ? IN_USE_YES : IN_USE_NO;
}

static enum in_use recorded(const struct result *result, const char *key, const char *off)
{
    if (*meta_get(result, key))
        return meta_is(result, key, "on") ? IN_USE_YES : IN_USE_NO;
    return booted_with(result, off) ? IN_USE_NO : IN_USE_ASSUMED;
}

static enum in_use random_stack(const struct result *result)
{
    return recorded(result, "kernel.stack_randomisation", "randomize?kstack?offset=@(0|off|n*)");
}

static enum in_use audit(const struct result *result)
{
    return recorded(result, "kernel.audit", "audit=@(0|off)");
}

/* clang-format off */
const struct mitigation catalogue[] = {
    {"pti", X86, {{"meltdown: PTI", "PTI"}},
     "pti=off", LEVER_BOOT, .options = "?(no)pti", .unlisted = forced_pti},
    {"kpti", ARM64, {{"meltdown: PTI", "KPTI"}},
     "kpti=0", LEVER_BOOT, .options = "kpti", .outlasts = true, .unlisted = forced_kpti},
    /* The microcode-less attempt runs the same instruction. While one is on, all are. */
    {"buffer-clearing", X86, {{"mds: Clear CPU buffers*", "MDS"},
                              {"tsx_async_abort: Clear CPU buffers*", "TAA"},
                              {"mmio_stale_data: Clear CPU buffers*", "MMIO"},
                              {"reg_file_data_sampling: Clear Register File", "RFDS"}},
     "mds=off tsx_async_abort=off mmio_stale_data=off reg_file_data_sampling=off", LEVER_BOOT,
     .options = "@(mds|tsx_async_abort|mmio_stale_data|reg_file_data_sampling)"},
    {"tsa", X86, {{"tsa: Clear CPU buffers?( attempted|: user/kernel boundary)", "TSA"}},
     "tsa=off", LEVER_BOOT, .options = "tsa"},
    {"bhi", X86, {{"spectre_v2: BHI: SW loop*", "BHI loop"},
                  {"spectre_v2: BHI: BHI_DIS_S*", "BHI_DIS_S"}},
     "spectre_bhi=off", LEVER_BOOT, .options = "spectre_bhi"},
    {"its", X86, {{"indirect_target_selection: Aligned *", "ITS"}},
     "indirect_target_selection=off", LEVER_BOOT, .options = "indirect_target_selection"},
    {"spectre-v2-user", X86, {{"spectre_v2: IBPB?(: always-on)", "always-on IBPB"},
                              {"spectre_v2: IBPB: conditional", "opt-in IBPB"},
                              {"spectre_v2: STIBP?(: always-on|: forced)", "always-on STIBP"},
                              {"spectre_v2: STIBP: conditional", "opt-in STIBP"}},
     "spectre_v2_user=off", LEVER_BOOT, .options = "@(spectre_v2_user|noibpb)",
     .forced_by = "spectre_v2=on", .brings = "process.indirect_branch"},
    {"retbleed", X86, {{"retbleed: untrained return thunk*", "Retbleed thunk"},
                       {"retbleed: IBPB", "Retbleed IBPB"},
                       {"@(retbleed: Stuffing|indirect_target_selection: @(Retpolines|Stuffing *))",
                        "call depth tracking"}},
     "retbleed=off", LEVER_BOOT, .options = "retbleed", .takes = "always-on STIBP",
     .overlaps = "srso"},
    /* =off would also weaken IBPB. */
    {"srso", X86, {{"spec_rstack_overflow: Safe RET", "SRSO"},
                   {"spec_rstack_overflow: IBPB", "SRSO IBPB"}},
     "spec_rstack_overflow=microcode", LEVER_BOOT, .options = "spec_rstack_overflow"},
    /* On Intel, IBRS is also the mitigation of Retbleed, and retbleed=off swaps in retpolines. */
    {"spectre-v2", X86, {{"spectre_v2: !(BHI:*|*AMD *)retpoline*", "retpolines"},
                         {"spectre_v2: @(?(*+ )LFENCE|* AMD *retpoline)", "LFENCE"},
                         {"spectre_v2: IBRS?( \\(*)", "IBRS"},
                         {"spectre_v2: Enhanced*IBRS*", "eIBRS"},
                         {"spectre_v2: RSB filling*", "RSB filling"}},
     "spectre_v2=off", LEVER_BOOT, .options = "@(?(no)spectre_v2|noibrs)",
     .brings = "process.indirect_branch",
     .takes = "@(@(opt-in|always-on) @(IBPB|STIBP)|BHI*|ITS|call depth tracking)"},
    {"swapgs", X86, {{"spectre_v1: usercopy/swapgs barriers *", "swapgs barriers"}},
     "nospectre_v1", LEVER_BOOT, .options = "nospectre_v1"},
    {"bhb", ARM64, {{"spectre_v2: BHB", "BHB"}},
     "nospectre_bhb", LEVER_BOOT, .options = "nospectre_bhb"},
    {"spectre-v2", ARM64, {{"spectre_v2: Branch predictor hardening", "predictor hardening"}},
     "nospectre_v2", LEVER_BOOT, .options = "nospectre_v2", .takes = "BHB"},
    {"ssbd", X86, {{"spec_store_bypass: Speculative Store Bypass disabled", "SSBD"}},
     "spec_store_bypass_disable=off", LEVER_BOOT, .options = "?(no)spec_store_bypass_disable",
     .brings = "process.store_bypass"},
    {"ssbd", ARM64, {{NULL, "SSBD"}},
     "ssbd=kernel", LEVER_BOOT, .options = "ssbd", .brings = "process.store_bypass",
     .unlisted = forced_ssbd},
    {"srbds", X86, {{"srbds: @(Microcode|Unknown: Dependent on hypervisor status)", "SRBDS"}},
     "srbds=off", LEVER_BOOT, .options = "srbds", .is_microcode = true},
    {"stack-randomisation", NULL, {{NULL, "stack randomisation"}},
     "randomize_kstack_offset=off", LEVER_BOOT, .options = "randomize_kstack_offset",
     .outlasts = true, .unlisted = random_stack},
    {"audit", NULL, {{NULL, "audit"}},
     "audit=0", LEVER_BOOT, .options = "audit", .brings = "@(kernel|process).audit*",
     .outlasts = true, .unlisted = audit},

    {"ssbd-opt-in", NULL, {{"spec_store_bypass: * via prctl", "opt-in SSBD"},
                           {"spec_store_bypass: * and seccomp", "SSBD under seccomp"}},
     "", LEVER_PROCESS, .options = "@(?(no)spec_store_bypass_disable|ssbd)",
     .brings = "process.store_bypass",
     .paid = "some processes pay, which run --condition ssbd prices"},
    {"gds", X86, {{"gather_data_sampling: @(Microcode*|AVX disabled|Unknown: Dep*)", "GDS"}},
     "gather_data_sampling=off", LEVER_UNSEEN, .options = "gather_data_sampling",
     .paid = "gather instructions", .is_microcode = true},
    {"l1tf", X86, {{"l1tf: VMX: ?(conditional )cache flushes", "L1TF flush"}},
     "l1tf=off", LEVER_UNSEEN, .options = "l1tf", .paid = "a host's entries into its guests"},
    {"vmscape", X86, {{"vmscape: IBPB *", "VMSCAPE"}},
     "vmscape=off", LEVER_UNSEEN, .options = "vmscape", .paid = "a host's exits from its guests"},
    {"itlb-multihit", X86, {{"itlb_multihit: Split huge pages", "iTLB multihit"}},
     "kvm.nx_huge_pages=off", LEVER_UNSEEN, .options = "kvm.nx_huge_pages",
     .paid = "the TLB of its guests"},
    {"pointer-sanitization", NULL, {{"spectre_v1: *__user pointer sanitization*", "Spectre v1"}},
     "", LEVER_NONE, .options = ""},
    {"pte-inversion", X86, {{"l1tf: PTE Inversion", "PTE inversion"}},
     "", LEVER_NONE, .options = ""},
    {0},
};

static const char *const idle_clauses[] = {
    "*: ?(*: )@(Not affected|Vulnerable|disabled)*",
    "*: @(Processor vulnerable|Unknown: No mitigations|Unknown \\(XEN *|no microcode|SMT *)",
    "@(tsx_async_abort|srbds): TSX disabled",
    /* spectre_v2 says it too, and some kernels keep these words under spectre_v2=off. */
    "retbleed: ?(Enhanced )IBRS",
    "spectre_v1: @(no swapgs barriers|Load fences)",
    "spectre_v2: @(IBRS_FW|IBPB_FW|CSV2|but not BHB|PBRSB-eIBRS: *|KVM: SW loop*)",
    "spectre_v2: BHI: @(Retpoline|Syscall hardening)*",
    "spec_rstack_overflow: @(Microcode|no safe RET|IBPB on VMEXIT only|Reduced Speculation)",
    "l1tf: VMX: @(EPT disabled|flush not necessary|auto)",
    "itlb_multihit: VMX @(unsupported|disabled)",
    "tsa: Clear CPU buffers: VM",
};
/* clang-format on */

bool catalogue_applies(const struct mitigation *mitigation, const struct result *result)
{
    return !mitigation->arch || matches(mitigation->arch, meta_get(result, "arch"));
}

bool catalogue_is_idle(const char *clause)
{
    for (size_t i = 0; i < G_N_ELEMENTS(idle_clauses); i++)
        if (matches(idle_clauses[i], clause))
            return true;
    return false;
}

/* The kernel takes - and _ in an option's name as the same. */
bool catalogue_steers(const struct mitigation *mitigation, const char *option)
{
    g_autofree char *name = g_strdelimit(g_strndup(option, strcspn(option, "=")), "-", '_');
    if (mitigation)
        return (*name && matches(mitigation->options, name)) ||
               g_strcmp0(option, mitigation->forced_by) == 0;
    bool steers = g_str_equal(name, "mitigations");
    for (mitigation = catalogue; mitigation->name && !steers; mitigation++)
        steers = *name && matches(mitigation->options, name);
    return steers;
}

bool catalogue_lists(const char *option)
{
    g_auto(auto_strings) words = {0};
    for (const struct mitigation *mitigation = catalogue; mitigation->name; mitigation++)
        strings_split(&words, mitigation->off, " ");
    return strings_contain(&words, option);
}

bool catalogue_switches_off(const char *option)
{
    return catalogue_steers(NULL, option) &&
           (matches("@(no*|mitigations=*no_*|*=@(0|off|force-off|n|no))", option) ||
            catalogue_lists(option));
}

/* It makes the barrier a lighter one, which spares the branch types. */
bool catalogue_weakens(const char *option, const char *title)
{
    return g_str_equal(option, "spec_rstack_overflow=off") && matches("*always-on IBPB*", title);
}

bool catalogue_is_mask(const char *words)
{
    return matches("spectre_v2: *unprivileged eBPF*", words);
}
