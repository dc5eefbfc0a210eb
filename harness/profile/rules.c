#include "harness/profile/rules.h"

#include <errno.h>
#include <inttypes.h>
#include <seccomp.h>

#include "harness/filters.h"
#include "harness/profile/bpf.h"
#include "harness/profile/names.h"
#include "harness/profile/scope.h"
#include "harness/profile/stub.h"
#include "util/fail.h"
#include "util/memory.h"
#include "util/text.h"

enum { ARGUMENT_COUNT = 6, LAST_ERRNO = 4094, TREE_FROM_CALLS = 33, BINARY_TREE = 2 };

/* libseccomp's time grows with the square of these, and no more could fit a program. */
enum { MOST_TESTS = BPF_MAXINSNS };

static const struct syntax_key profile_keys[] = {
    {"defaultAction", .type = SYNTAX_TEXT, .is_required = true},
    {"defaultErrnoRet", .type = SYNTAX_NUMBER, .most = LAST_ERRNO},
    {"defaultErrno", .type = SYNTAX_TEXT},
    {"architectures", .type = SYNTAX_TEXTS},
    {"archMap", .type = SYNTAX_LIST},
    {"flags", .type = SYNTAX_TEXTS},
    {"listenerPath", .type = SYNTAX_TEXT},
    {"listenerMetadata", .type = SYNTAX_TEXT},
    {"syscalls", .type = SYNTAX_LIST},
    {"comment", .type = SYNTAX_ANY},
    {0},
};
static const struct syntax_key rule_keys[] = {
    {"names", .type = SYNTAX_TEXTS},
    {"name", .type = SYNTAX_TEXT},
    {"action", .type = SYNTAX_TEXT, .is_required = true},
    {"errnoRet", .type = SYNTAX_NUMBER, .most = LAST_ERRNO},
    {"errno", .type = SYNTAX_TEXT},
    {"args", .type = SYNTAX_LIST},
    {"includes", .type = SYNTAX_OBJECT},
    {"excludes", .type = SYNTAX_OBJECT},
    {"comment", .type = SYNTAX_ANY},
    {0},
};
static const struct syntax_key argument_keys[] = {
    {"index", .type = SYNTAX_NUMBER, .most = ARGUMENT_COUNT - 1},
    {"value", .type = SYNTAX_NUMBER},
    {"valueTwo", .type = SYNTAX_NUMBER},
    {"op", .type = SYNTAX_TEXT, .is_required = true},
    {"comment", .type = SYNTAX_ANY},
    {0},
};

/* A word of the profile. One that `needs` something cannot be honoured. */
struct word {
    const char *name;
    uint32_t value;
    const char *needs;
};

static const struct word actions[] = {
    {"SCMP_ACT_ALLOW", .value = SCMP_ACT_ALLOW},
    {"SCMP_ACT_LOG", .value = SCMP_ACT_LOG},
    {"SCMP_ACT_ERRNO", .value = SCMP_ACT_ERRNO(0)},
    {"SCMP_ACT_TRAP", .value = SCMP_ACT_TRAP},
    {"SCMP_ACT_KILL", .value = SCMP_ACT_KILL},
    {"SCMP_ACT_KILL_THREAD", .value = SCMP_ACT_KILL},
    {"SCMP_ACT_KILL_PROCESS", .value = SCMP_ACT_KILL_PROCESS},
    {"SCMP_ACT_TRACE", .needs = "a tracer"},
    {"SCMP_ACT_NOTIFY", .needs = "a listener"},
    {0},
};
static const struct word operators[] = {
    {"SCMP_CMP_EQ", .value = SCMP_CMP_EQ},
    {"SCMP_CMP_NE", .value = SCMP_CMP_NE},
    {"SCMP_CMP_LT", .value = SCMP_CMP_LT},
    {"SCMP_CMP_LE", .value = SCMP_CMP_LE},
    {"SCMP_CMP_GT", .value = SCMP_CMP_GT},
    {"SCMP_CMP_GE", .value = SCMP_CMP_GE},
    {"SCMP_CMP_MASKED_EQ", .value = SCMP_CMP_MASKED_EQ},
    {0},
};
/*
 * None changes what an allowed call costs: the worker installs every filter with SPEC_ALLOW before
 * it has threads, and LOG logs the denied calls.
 */
static const struct word flags[] = {
    {.name = "SECCOMP_FILTER_FLAG_TSYNC"},
    {.name = "SECCOMP_FILTER_FLAG_LOG"},
    {.name = "SECCOMP_FILTER_FLAG_SPEC_ALLOW"},
    {"SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV", .needs = "a listener"},
    {"SECCOMP_FILTER_FLAG_NEW_LISTENER", .needs = "a listener"},
    {0},
};

/* What the rules so far say of one call. */
struct named_call {
    uint32_t first_action;
    bool has_other_action, has_rule_without_args;
};

struct compiler {
    scmp_filter_ctx filter;
    uint32_t default_action;
    json_t *capabilities;
    GHashTable *calls; /* struct named_call, by name */
    size_t name_count, test_count;
    size_t rule_index; /* of the one that is being read */
    struct strings ignored_keys, unknown_calls, disputed_calls, missing_numbers;
};

struct rule {
    uint32_t action;
    struct scmp_arg_cmp *tests;
    size_t test_count;
    bool repeats_index;
};

static bool look_up(const struct word *words, const char *kind, const char *name, uint32_t *value)
{
    g_autofree char *valid = NULL;
    for (const struct word *word = words; word->name; word++) {
        *value = word->value;
        if (g_str_equal(word->name, name))
            return !word->needs ||
                   fail("the %s %s cannot be honoured without %s", kind, name, word->needs);
        if (!word->needs)
            text_add(&valid, ", ", "%s", word->name);
    }
    return fail("unknown %s '%s'; choose from: %s", kind, name, valid);
}

/* Podman's key for the error holds a name or a number, and goes before Docker's. */
static bool read_action(json_t *object, const char *key, const char *podman_key,
                        const char *docker_key, uint32_t *action)
{
    if (!look_up(actions, "action", syntax_text(object, key), action))
        return false;
    const char *name = syntax_text(object, podman_key);
    uint64_t error = syntax_get(object, docker_key) ? syntax_number(object, docker_key) : EPERM;
    if (profile_errno_of(name) >= 0)
        error = (uint64_t)profile_errno_of(name);
    else if (*name && !text_to_uint64(name, &error))
        return fail("unknown %s '%s'", podman_key, name);
    if (error > LAST_ERRNO)
        return fail("%s is %" PRIu64 ", and can be at most %d", *name ? podman_key : docker_key,
                    error, LAST_ERRNO);
    *action |= *action == SCMP_ACT_ERRNO(0) ? (uint32_t)error : 0;
    return true;
}

static uint64_t read_number(struct compiler *compiler, json_t *argument, const char *key)
{
    enum { MOST_NAMED = 20 };
    if (!syntax_get(argument, key) && compiler->missing_numbers.count < MOST_NAMED)
        strings_add_once(&compiler->missing_numbers,
                         text_of("%s in syscalls[%zu]", key, compiler->rule_index));
    return syntax_number(argument, key);
}

/* For a masked comparison, `value` is the mask. */
static bool read_test(struct compiler *compiler, json_t *argument, struct scmp_arg_cmp *test)
{
    uint32_t comparison;
    if (!syntax_check(argument, argument_keys, &compiler->ignored_keys) ||
        !look_up(operators, "operator", syntax_text(argument, "op"), &comparison))
        return false;
    const uint64_t index = read_number(compiler, argument, "index");
    *test =
        (struct scmp_arg_cmp){(unsigned)index, comparison, read_number(compiler, argument, "value"),
                              syntax_number(argument, "valueTwo")};
    if (test->datum_b && comparison != SCMP_CMP_MASKED_EQ)
        strings_add_once(&compiler->ignored_keys, "valueTwo without SCMP_CMP_MASKED_EQ");
    return index < ARGUMENT_COUNT ||
           fail("index is %" PRIu64 ", and a system call's arguments are 0 to 5", index);
}

static bool read_tests(struct compiler *compiler, json_t *arguments, struct rule *rule)
{
    unsigned indexes = 0;
    for (size_t i = 0; i < rule->test_count; i++) {
        if (!read_test(compiler, json_array_get(arguments, i), &rule->tests[i]))
            return fail("args[%zu]: %s", i, fail_message());
        rule->repeats_index |= indexes >> rule->tests[i].arg & 1;
        indexes |= 1U << rule->tests[i].arg;
    }
    return true;
}

/* A rule without arguments leaves no calls to a rule with another action, or gets none itself. */
static void note_call(struct compiler *compiler, const char *name, const struct rule *rule)
{
    struct named_call *call = g_hash_table_lookup(compiler->calls, name);
    if (!call) {
        call = g_new(struct named_call, 1);
        *call = (struct named_call){.first_action = rule->action};
        g_hash_table_insert(compiler->calls, (void *)name, call);
    }
    call->has_other_action |= rule->action != call->first_action;
    call->has_rule_without_args |= !rule->test_count;
    if (call->has_other_action && call->has_rule_without_args)
        strings_add_once(&compiler->disputed_calls, name);
    compiler->name_count++;
}

/* All of a rule's tests must hold, but any one will do if two have the same index. */
static bool add_call(struct compiler *compiler, const char *name, const struct rule *rule)
{
    compiler->test_count += MAX(rule->test_count, 1);
    if (compiler->test_count > MOST_TESTS)
        return fail("the profile has more than %d calls and argument tests, and the kernel takes "
                    "at most so many instructions",
                    MOST_TESTS);
    if (!*name)
        return fail("a name is empty");
    note_call(compiler, name, rule);
    const int number = seccomp_syscall_resolve_name(name);
    if (number == __NR_SCMP_ERROR)
        strings_add_once(&compiler->unknown_calls, text_of("'%s'", name));
    if (number == __NR_SCMP_ERROR || rule->action == compiler->default_action)
        return true;
    const size_t parts = rule->repeats_index ? rule->test_count : 1;
    int error = 0;
    for (size_t i = 0; i < parts && !error; i++)
        error = -seccomp_rule_add_array(compiler->filter, rule->action, number,
                                        (unsigned)(rule->test_count / parts), rule->tests + i);
    return !error || fail("libseccomp refuses the rule for %s: %s", name,
                          error == EEXIST ? "an earlier one gives the same arguments another action"
                                          : strerror(error));
}

static bool add_rule(struct compiler *compiler, json_t *object)
{
    json_t *names = syntax_get(object, "names"), *arguments = syntax_get(object, "args");
    const char *name = syntax_text(object, "name");
    g_autofree struct scmp_arg_cmp *tests =
        g_new0(struct scmp_arg_cmp, json_array_size(arguments) + 1);
    struct rule rule = {.tests = tests, .test_count = json_array_size(arguments)};
    bool applies;
    if (!syntax_check(object, rule_keys, &compiler->ignored_keys) ||
        !scope_of_rule(object, compiler->capabilities, &compiler->ignored_keys, &applies))
        return false;
    if (*name ? json_array_size(names) : !names)
        return fail("it must have either names or name");
    if (!applies)
        return true;
    bool added = read_action(object, "action", "errno", "errnoRet", &rule.action) &&
                 read_tests(compiler, arguments, &rule) &&
                 (!*name || add_call(compiler, name, &rule));
    for (size_t i = 0; added && i < json_array_size(names); i++)
        added = add_call(compiler, json_string_value(json_array_get(names, i)), &rule);
    return added;
}

static bool add_rules(struct compiler *compiler, json_t *rules)
{
    for (size_t i = 0; i < json_array_size(rules); i++) {
        json_t *rule = json_array_get(rules, i), *names = syntax_get(rule, "names");
        compiler->rule_index = i;
        if (add_rule(compiler, rule))
            continue;
        const char *first =
            json_string_value(json_array_get(names, 0)) ?: syntax_text(rule, "name");
        const char *calls = text_of(" (%s%s)", first, json_array_size(names) > 1 ? ", ..." : "");
        return fail("syscalls[%zu]%s: %s", i, *first ? calls : "", fail_message());
    }
    return true;
}

static bool read_settings(struct compiler *compiler, json_t *profile)
{
    if (!syntax_check(profile, profile_keys, &compiler->ignored_keys))
        return false;
    json_t *listed = syntax_get(profile, "flags");
    for (size_t i = 0; i < json_array_size(listed); i++)
        if (!look_up(flags, "flag", json_string_value(json_array_get(listed, i)), &(uint32_t){0}))
            return false;
    return read_action(profile, "defaultAction", "defaultErrno", "defaultErrnoRet",
                       &compiler->default_action) ||
           fail("defaultAction: %s", fail_message());
}

static bool refuse_listener(json_t *profile)
{
    return (!*syntax_text(profile, "listenerPath") && !*syntax_text(profile, "listenerMetadata")) ||
           fail("listenerPath and listenerMetadata cannot be honoured: no listener is asked");
}

static bool write_program(const struct compiler *compiler, struct sock_fprog *program)
{
    g_autoptr(GByteArray) code = g_byte_array_new();
    if (compiler->default_action != SCMP_ACT_ALLOW && compiler->default_action != SCMP_ACT_LOG)
        stub_write(compiler->filter, compiler->calls, code);
    /* As for runc, a libseccomp that cannot make a tree makes a chain. */
    if (compiler->name_count >= TREE_FROM_CALLS)
        seccomp_attr_set(compiler->filter, SCMP_FLTATR_CTL_OPTIMIZE, BINARY_TREE);
    return filter_export(compiler->filter, code) && bpf_take(code->data, code->len, program);
}

static void add_note(struct strings *notes, const char *what, struct strings *words)
{
    g_autofree char *list = strings_join(words, ", ");
    if (words->count)
        strings_add(notes, text_of("%s: %s", what, list));
    strings_free(words);
}

static bool compile(json_t *profile, json_t *capabilities, struct sock_fprog *program,
                    struct strings *notes)
{
    g_autoptr(GHashTable) calls = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    struct compiler compiler = {.capabilities = capabilities, .calls = calls};
    bool done = read_settings(&compiler, profile);
    if (done) {
        compiler.filter = filter_start(compiler.default_action);
        done = scope_add_arches(profile, compiler.filter, &compiler.ignored_keys) &&
               add_rules(&compiler, syntax_get(profile, "syscalls")) && refuse_listener(profile) &&
               write_program(&compiler, program);
        seccomp_release(compiler.filter);
    }
    add_note(notes, "ignored, as by a runtime", &compiler.ignored_keys);
    add_note(notes, "missing or null, and so 0 as for a runtime", &compiler.missing_numbers);
    add_note(notes, "left out, since this libseccomp does not know them", &compiler.unknown_calls);
    add_note(notes, "rules disagree, and only one has effect, for", &compiler.disputed_calls);
    return done;
}

bool rules_compile(json_t *root, struct sock_fprog *program, struct strings *notes)
{
    if (!syntax_get(root, "ociVersion") && !syntax_get(root, "linux"))
        return compile(root, NULL, program, notes);
    json_t *profile = syntax_get(syntax_get(root, "linux"), "seccomp");
    if (!profile)
        return fail("this OCI configuration has no linux.seccomp, so its container has no filter");
    json_t *held = syntax_get(syntax_get(syntax_get(root, "process"), "capabilities"), "bounding");
    return compile(profile, held ?: json_null(), program, notes) ||
           fail("linux.seccomp: %s", fail_message());
}
