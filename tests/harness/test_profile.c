/* Profiles, judged by the kernel: a child installs the program and makes a call. */
#include <errno.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/profile/bpf.h"
#include "harness/profile/profile.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/text.h"

#include "tests/unit.h"

enum { RUNS = 0, REJECTED = 255 };

#define ALLOWING "'defaultAction': 'SCMP_ACT_ALLOW'"
#define DENY "'names': ['getppid'], 'action': 'SCMP_ACT_ERRNO'"
#define RULE(rest) "{" ALLOWING ", 'syscalls': [{" DENY rest "}]}"
#define ARGS(list) RULE(", 'args': [" list "]")

static struct profile profile;

/* `json` has single quotes for double ones. */
static bool load(const char *json)
{
    g_autofree char *text = g_strdelimit(g_strdup(json), "'", '"');
    g_autoptr(FILE) file = file_shared();
    assert_true(fputs(text, file) >= 0 && fflush(file) == 0);
    profile_free(&profile);
    return profile_read(file_path_of(file), &profile);
}

/* The call's errno. */
static int verdict(const struct sock_fprog *program, long number, long first, long second)
{
    const pid_t child = fork();
    if (child == 0) {
        if (prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) != 0 ||
            prctl(PR_SET_SECCOMP, (long)SECCOMP_MODE_FILTER, program, 0L, 0L) != 0)
            syscall(SYS_exit_group, REJECTED);
        syscall(SYS_exit_group, syscall(number, first, second) < 0 ? errno : RUNS);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static void rules_mean_what_they_mean_to_a_runtime(G_GNUC_UNUSED void **state)
{
#define MASKED ARGS("{'index': 1, 'value': 6, 'valueTwo': 2, 'op': 'SCMP_CMP_MASKED_EQ'}")
#define BOTH                                                                                       \
    ARGS("{'value': 1, 'op': 'SCMP_CMP_GT'}, {'index': 1, 'value': 5, 'op': 'SCMP_CMP_LE'}")
#define EITHER ARGS("{'value': 1, 'op': 'SCMP_CMP_EQ'}, {'value': 2, 'op': 'SCMP_CMP_EQ'}")
#define HIGHEST ARGS("{'value': 18446744073709551615, 'op': 'SCMP_CMP_EQ'}")
#define CONFIG(held)                                                                               \
    "{'ociVersion': '1.0.2', 'process': {'capabilities': {'bounding': [" held "]}}, 'linux': "     \
    "{'seccomp': " RULE(", 'includes': {'caps': ['CAP_KILL']}") "}}"
    static const struct {
        const char *json;
        long first, second;
        int error;
    } table[] = {
        {RULE(""), 0, 0, EPERM},
        {RULE(", 'errnoRet': 22"), 0, 0, EINVAL},
        {RULE(", 'errnoRet': 22, 'errno': 'EACCES'"), 0, 0, EACCES},
        {RULE(", 'ERRNORET': 22, 'args': null, 'includes': {}"), 0, 0, EINVAL},
        {"{" ALLOWING ", 'defaultErrnoRet': 22, 'syscalls': [{" DENY "}]}", 0, 0, EPERM},
        {"{" ALLOWING ", 'syscalls': [{'name': 'getppid', 'action': 'SCMP_ACT_ERRNO'}]}", 0, 0,
         EPERM},
        {"{" ALLOWING ", 'syscalls': [{'name': 'getppid', 'action': 'SCMP_ACT_ALLOW'}]}", 0, 0,
         RUNS},
        {MASKED, 0, 3, EPERM},
        {MASKED, 0, 6, RUNS},
        {BOTH, 2, 5, EPERM},
        {BOTH, 2, 6, RUNS},
        {BOTH, 1, 5, RUNS},
        {EITHER, 1, 0, EPERM},
        {EITHER, 2, 0, EPERM},
        {EITHER, 3, 0, RUNS},
        {HIGHEST, -1, 0, EPERM},
        {HIGHEST, -2, 0, RUNS},
        {HIGHEST, LONG_MAX, 0, RUNS},
        {RULE(", 'includes': {'caps': ['CAP_KILL', 'CAP_CHOWN'], 'minKernel': '3.10'}"), 0, 0,
         EPERM},
        {RULE(", 'includes': {'caps': ['CAP_KILL', 'CAP_SYS_ADMIN']}"), 0, 0, RUNS},
        {RULE(", 'includes': {'minKernel': '200.1'}"), 0, 0, RUNS},
        {RULE(", 'includes': {'arches': ['m68k']}"), 0, 0, RUNS},
        {RULE(", 'includes': {'arches': ['m68k', 'amd64', 'arm64']}"), 0, 0, EPERM},
        {RULE(", 'excludes': {'caps': ['CAP_KILL', 'CAP_SYS_ADMIN']}"), 0, 0, RUNS},
        {RULE(", 'excludes': {'caps': ['CAP_SYS_ADMIN'], 'arches': ['m68k']}"), 0, 0, EPERM},
        {CONFIG("'CAP_KILL'"), 0, 0, EPERM},
        {CONFIG(""), 0, 0, RUNS},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
        assert_true(load(table[i].json));
        if (verdict(&profile.program, SYS_getppid, table[i].first, table[i].second) !=
            table[i].error)
            fail_msg("row %zu: %s", i, table[i].json);
    }
}

static void a_call_newer_than_all_that_are_named_gets_enosys(G_GNUC_UNUSED void **state)
{
    assert_true(
        load("{'defaultAction': 'SCMP_ACT_ERRNO', 'defaultErrnoRet': 13, 'syscalls': "
             "[{'names': ['exit_group', 'getpid', 'getrandom'], 'action': 'SCMP_ACT_ALLOW'}]}"));
    assert_int_equal(verdict(&profile.program, SYS_getpid, 0, 0), RUNS);
    assert_int_equal(verdict(&profile.program, SYS_getrandom - 1, -1, 0), EACCES);
    assert_int_equal(verdict(&profile.program, SYS_memfd_create, 0, 0), ENOSYS);
}

static void what_cannot_be_honoured_is_named(G_GNUC_UNUSED void **state)
{
    static const char *const table[][2] = {
        {"{'defaultAction': 'SCMP_ACT_TRACE'}", "defaultAction: the action SCMP_ACT_TRACE cannot"},
        {"{" ALLOWING ", 'syscalls': [{" DENY
         "}, {'names': ['read', 'write'], 'action': 'SCMP_ACT_NOTIFY'}]}",
         "syscalls[1] (read, ...): the action SCMP_ACT_NOTIFY cannot be honoured"},
        {"{'defaultAction': 'allow'}", "unknown action 'allow'"},
        {"{'syscalls': []}", "defaultAction is missing"},
        {"{'defaultAction': 'SCMP_ACT_KILL'}", "allows no system call"},
        {"{" ALLOWING ", 'listenerPath': '/run/agent'}", "listenerPath"},
        {"{" ALLOWING ", 'flags': ['FAST']}", "unknown flag 'FAST'"},
        {"{" ALLOWING ", 'architectures': ['x86_64']}", "unknown architecture 'x86_64'"},
        {"{" ALLOWING ", 'architectures': ['SCMP_ARCH_S390X']}",
         "SCMP_ARCH_S390X: it has the other"},
        {"{" ALLOWING ", 'archMap': [{'architecture': 'SCMP_ARCH_VAX'}]}", "archMap[0]: unknown"},
        {"{" ALLOWING ", 'sycsalls': []}",
         "unknown key 'sycsalls', which a runtime would ignore: is it syscalls?"},
        {"{" ALLOWING ", " ALLOWING "}", ":1: invalid JSON: duplicate"},
        {"{" ALLOWING ", 'DefaultAction': 'SCMP_ACT_LOG'}", "defaultAction is given twice"},
        {"{" ALLOWING ", 'syscalls': [7]}", "syscalls[0]: it must be an object"},
        {"{'ociVersion': '1.0.2', 'linux': {}}", "has no linux.seccomp"},
        {RULE(", 'arguments': []"), "is it args?"},
        {RULE(", 'name': 'read'"), "either names or name"},
        {RULE(", 'errno': 'EWHAT'"), "unknown errno 'EWHAT'"},
        {RULE(", 'errnoRet': 65537"), "errnoRet is 65537"},
        {RULE(", 'includes': {'arches': ['x86_64']}"), "includes: unknown architecture 'x86_64'"},
        {RULE(", 'excludes': {'caps': ['SYS_ADMIN']}"), "excludes: unknown capability"},
        {RULE(", 'includes': {'minKernel': '5.4.1'}"), "minKernel is '5.4.1'"},
        {ARGS("{'index': 6, 'op': 'SCMP_CMP_EQ'}"), "syscalls[0] (getppid): args[0]: index is 6"},
        {ARGS("{'index': '1', 'op': 'SCMP_CMP_EQ'}"), "from 0 to 5, without quotes"},
        {ARGS("{'index': 1.0, 'op': 'SCMP_CMP_EQ'}"), "from 0 to 5, without a point"},
        {"\n// mine\n{" ALLOWING "}", ":2: invalid JSON: a comment"},
        {"{\n\n/* mine */" ALLOWING "}", ":3: invalid JSON: a comment"},
        {"```json\n{" ALLOWING "}\n```", ":1: invalid JSON: a code fence"},
        {ARGS("{'op': 'SCMP_CMP_IN'}"), "unknown operator 'SCMP_CMP_IN'"},
        {ARGS("{'value': -1, 'op': 'SCMP_CMP_EQ'}"), "value must be a whole number"},
        {ARGS("{'value': 18446744073709551616, 'op': 'SCMP_CMP_EQ'}"), "value must be a whole"},
        {ARGS("{'op': 'SCMP_CMP_EQ'}]}, {" DENY ", 'errnoRet': 2, 'args': [{'op': 'SCMP_CMP_EQ'}"),
         "syscalls[1] (getppid): libseccomp refuses"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++)
        if (load(table[i][0]) || !strstr(fail_message(), table[i][1]))
            fail_msg("%s gave: %s", table[i][0], fail_message());
}

static void what_has_no_effect_is_noted(G_GNUC_UNUSED void **state)
{
    assert_true(load(RULE(", 'comment': '12345678901234567890 \\' 12345678901234567890'")));
    assert_int_equal(profile.notes.count, 0);
    assert_true(
        load(RULE(", 'owner': 1}, {'names': ['getppid', 'getpppid'], 'action': 'SCMP_ACT_TRAP'")));
    assert_int_equal(profile.notes.count, 3);
    assert_true(g_str_has_suffix(profile.notes.items[0], ": owner"));
    assert_true(g_str_has_suffix(profile.notes.items[1], ": 'getpppid'"));
    assert_true(g_str_has_suffix(profile.notes.items[2], ": getppid"));
    assert_true(load(ARGS("{'value': null, 'op': 'SCMP_CMP_EQ'}")));
    assert_int_equal(profile.notes.count, 1);
    assert_true(
        g_str_has_suffix(profile.notes.items[0], ": index in syscalls[0], value in syscalls[0]"));
}

static void a_profile_too_long_for_the_kernel_is_refused(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) json = g_string_new("{" ALLOWING ", 'syscalls': [{" DENY ", 'args': [");
    for (int i = 0; i <= BPF_MAXINSNS; i++)
        g_string_append_printf(json, "%s{'value': %d, 'op': 'SCMP_CMP_EQ'}", i ? "," : "", i);
    assert_false(load(g_string_append(json, "]}]}")->str));
    assert_non_null(strstr(fail_message(), "more than 4096"));
}

/* Every opcode that is no return, with operands on both sides of each limit. */
static void bpf_is_refused_where_the_kernel_refuses_it(G_GNUC_UNUSED void **state)
{
    static const uint32_t operands[] = {0, 1, 16, 32, 64};
    for (uint16_t code = 0; code < 0xb0; code++) {
        for (size_t i = 0; i < G_N_ELEMENTS(operands) && BPF_CLASS(code) != BPF_RET; i++) {
            struct sock_filter filter[] = {BPF_STMT(BPF_LDX | BPF_IMM, 1), BPF_STMT(BPF_STX, 1),
                                           BPF_STMT(code, operands[i]),
                                           BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
            struct sock_fprog taken = {0}, given = {G_N_ELEMENTS(filter), filter};
            if (bpf_take(filter, sizeof filter, &taken) !=
                (verdict(&given, SYS_getpid, 0, 0) == RUNS))
                fail_msg("opcode 0x%x with %u", code, operands[i]);
            g_free(taken.filter);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rules_mean_what_they_mean_to_a_runtime),
        cmocka_unit_test(a_call_newer_than_all_that_are_named_gets_enosys),
        cmocka_unit_test(what_cannot_be_honoured_is_named),
        cmocka_unit_test(what_has_no_effect_is_noted),
        cmocka_unit_test(a_profile_too_long_for_the_kernel_is_refused),
        cmocka_unit_test(bpf_is_refused_where_the_kernel_refuses_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
