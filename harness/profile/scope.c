#include "harness/profile/scope.h"

#include <errno.h>
#include <seccomp.h>
#include <sys/utsname.h>

#include "harness/profile/names.h"
#include "util/fail.h"
#include "util/text.h"

static const struct syntax_key arch_map_keys[] = {
    {"architecture", .type = SYNTAX_TEXT, .is_required = true},
    {"subArchitectures", .type = SYNTAX_TEXTS},
    {0}};
static const struct syntax_key scope_keys[] = {{"arches", .type = SYNTAX_TEXTS},
                                               {"caps", .type = SYNTAX_TEXTS},
                                               {"minKernel", .type = SYNTAX_TEXT},
                                               {0}};

static const char *const default_capabilities[] = {
    "CAP_AUDIT_WRITE", "CAP_CHOWN",   "CAP_DAC_OVERRIDE",     "CAP_FOWNER",     "CAP_FSETID",
    "CAP_KILL",        "CAP_MKNOD",   "CAP_NET_BIND_SERVICE", "CAP_NET_RAW",    "CAP_SETFCAP",
    "CAP_SETGID",      "CAP_SETPCAP", "CAP_SETUID",           "CAP_SYS_CHROOT", NULL};

static const struct profile_arch *find_arch(const char *name, bool by_word)
{
    for (const struct profile_arch *arch = profile_arches; arch->constant; arch++)
        if (g_str_equal(by_word ? arch->word : arch->constant, name))
            return arch;
    const struct profile_arch *own = profile_arch_of(seccomp_arch_native());
    fail_set(false, "unknown architecture '%s'; this machine's is written %s", name,
             by_word ? own->word : own->constant);
    return NULL;
}

/* Without a filter, it only checks the names. */
static bool add_arches(json_t *names, scmp_filter_ctx filter)
{
    for (size_t i = 0; i < json_array_size(names); i++) {
        const struct profile_arch *arch =
            find_arch(json_string_value(json_array_get(names, i)), false);
        if (!arch)
            return false;
        const int error = filter ? -seccomp_arch_add(filter, arch->token) : 0;
        if (error && error != EEXIST)
            return fail("libseccomp cannot add %s: %s", arch->constant,
                        error == EDOM ? "it has the other byte order" : strerror(error));
    }
    return true;
}

bool scope_add_arches(json_t *profile, void *filter, struct strings *ignored)
{
    json_t *listed = syntax_get(profile, "architectures"), *map = syntax_get(profile, "archMap");
    if (json_array_size(listed) && json_array_size(map))
        return fail("it has both architectures and archMap; keep one");
    if (!add_arches(listed, filter))
        return fail("architectures: %s", fail_message());
    for (size_t i = 0; i < json_array_size(map); i++) {
        json_t *entry = json_array_get(map, i);
        const struct profile_arch *arch = syntax_check(entry, arch_map_keys, ignored)
                                              ? find_arch(syntax_text(entry, "architecture"), false)
                                              : NULL;
        const bool is_own = arch && arch->token == seccomp_arch_native();
        if (!arch || !add_arches(syntax_get(entry, "subArchitectures"), is_own ? filter : NULL))
            return fail("archMap[%zu]: %s", i, fail_message());
        filter = is_own ? NULL : filter; /* only the first entry for this machine counts */
    }
    return true;
}

/* Which of a scope's tests hold here. */
struct tally {
    bool any_holds, any_fails;
};

static void count(struct tally *tally, bool holds)
{
    tally->any_holds |= holds;
    tally->any_fails |= !holds;
}

static bool test_arches(json_t *words, struct tally *tally)
{
    bool has_own = false;
    for (size_t i = 0; i < json_array_size(words); i++) {
        const struct profile_arch *arch =
            find_arch(json_string_value(json_array_get(words, i)), true);
        if (!arch)
            return false;
        has_own |= arch->token == seccomp_arch_native();
    }
    if (json_array_size(words))
        count(tally, has_own);
    return true;
}

static bool test_capabilities(json_t *names, json_t *held, struct tally *tally)
{
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (!text_starts_with(name, "CAP_"))
            return fail("unknown capability '%s'; write one as CAP_SYS_ADMIN", name);
        count(tally,
              held ? syntax_list_has(held, name) : text_index(default_capabilities, name) >= 0);
    }
    return true;
}

/* The number of the first two parts of a version, and in `rest` what follows them. */
static unsigned long version_of(const char *text, char **rest)
{
    enum { PART_LIMIT = 1000 };
    const unsigned long major = strtoul(text, rest, 10);
    return **rest == '.' ? major * PART_LIMIT + strtoul(*rest + 1, rest, 10) : 0;
}

static bool test_kernel(const char *least, struct tally *tally)
{
    struct utsname system;
    char *rest;
    if (!*least)
        return true;
    const unsigned long wanted = version_of(least, &rest);
    if (!wanted || *rest)
        return fail("minKernel is '%s', and must be like 4.8", least);
    if (uname(&system) != 0)
        return fail_errno("cannot judge minKernel: uname");
    count(tally, version_of(system.release, &rest) >= wanted);
    return true;
}

static bool test_scope(json_t *rule, const char *key, json_t *capabilities, struct strings *ignored,
                       struct tally *tally)
{
    json_t *scope = syntax_get(rule, key);
    return !scope ||
           (syntax_check(scope, scope_keys, ignored) &&
            test_arches(syntax_get(scope, "arches"), tally) &&
            test_capabilities(syntax_get(scope, "caps"), capabilities, tally) &&
            test_kernel(syntax_text(scope, "minKernel"), tally)) ||
           fail("%s: %s", key, fail_message());
}

bool scope_of_rule(json_t *rule, json_t *capabilities, struct strings *ignored, bool *applies)
{
    struct tally includes = {0}, excludes = {0};
    const bool valid = test_scope(rule, "includes", capabilities, ignored, &includes) &&
                       test_scope(rule, "excludes", capabilities, ignored, &excludes);
    *applies = !includes.any_fails && !excludes.any_holds;
    return valid;
}
