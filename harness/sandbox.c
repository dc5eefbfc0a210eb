#include "harness/sandbox.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/worker/signals.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/notify.h"
#include "util/text.h"

/* What became of a call; any other value is the errno that denied it. */
enum { UNTRIED, ALLOWED = -1, KILLS = -2, UNDER_WAY = -3 };

/* One for each of sandbox_calls, shared with the children that try them. */
static volatile int *fates;
/* The denial of a call by which the others are tried, or NULL. */
static const char *childless;

bool sandbox_has_filter(void)
{
    static bool asked, filtered;
    if (!asked) {
        g_autofree char *status = file_read_setting("/proc/self/status");
        filtered = !*status || strstr(status, "\nSeccomp:\t2");
    }
    asked = true;
    return filtered;
}

static bool serves(const struct sandbox_call *call, unsigned uses)
{
    return (call->uses | call->vital_to) & uses && sandbox_call_name(call);
}

static bool is_due(size_t call, unsigned uses)
{
    return fates[call] == UNTRIED && serves(&sandbox_calls[call], uses);
}

static _Noreturn void try_calls(unsigned uses)
{
    fates[SANDBOX_LIMITING] = UNDER_WAY;
    signal_forbid_core_files();
    fates[SANDBOX_LIMITING] = ALLOWED;
    for (size_t i = 0; i < sandbox_call_count; i++) {
        if (!is_due(i, uses))
            continue;
        fates[i] = UNDER_WAY;
        fates[i] = sandbox_call_try(&sandbox_calls[i]) ?: ALLOWED;
    }
    _exit(0);
}

static bool note_failure(const char *name)
{
    if (sandbox_call_is_denied(errno))
        childless = text_of("a seccomp filter denies %s (%s)", name, strerror(errno));
    return false;
}

/* The child goes on until a call ends it. With SIGCHLD ignored, it leaves no status. */
static bool try_in_child(unsigned uses)
{
    const pid_t child = fork();
    if (child == 0)
        try_calls(uses);
    if (child < 0)
        return note_failure("clone");
    int status = SIGSYS;
    if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0 && errno != ECHILD)
        return note_failure("wait4");
    for (size_t i = 0; i < sandbox_call_count; i++)
        if (fates[i] == UNDER_WAY)
            fates[i] = WIFSIGNALED(status) && WTERMSIG(status) == SIGSYS ? KILLS : ALLOWED;
    return true;
}

/* False if nothing is known to be denied. It stops where core files cannot be forbidden. */
static bool survey(unsigned uses)
{
    if (!uses || !sandbox_has_filter())
        return false;
    if (!fates)
        fates = mmap(NULL, sandbox_call_count * sizeof *fates, PROT_READ | PROT_WRITE,
                     MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    for (size_t i = 0; fates != MAP_FAILED && i < sandbox_call_count; i++)
        if (is_due(i, uses) && !(try_in_child(uses) && fates[SANDBOX_LIMITING] != KILLS))
            break;
    return fates != MAP_FAILED;
}

static const char *describe(unsigned uses, enum sandbox_way way, bool vital_only)
{
    g_autofree char *killed = NULL, *refused = NULL;
    for (size_t i = 0; i < sandbox_call_count; i++) {
        const struct sandbox_call *call = &sandbox_calls[i];
        if (!serves(call, uses) || (vital_only && !(call->vital_to & uses)))
            continue;
        if (fates[i] == KILLS && way & BY_KILLING)
            text_add(&killed, ", ", "%s", sandbox_call_name(call));
        else if (fates[i] > 0 && way & BY_ERROR)
            text_add(&refused, ", ", "%s (%s)", sandbox_call_name(call), strerror(fates[i]));
    }
    if (killed && refused)
        return text_of("a seccomp filter kills for %s and denies %s", killed, refused);
    if (killed)
        return text_of("a seccomp filter kills for %s", killed);
    return refused ? text_of("a seccomp filter denies %s", refused) : NULL;
}

const char *sandbox_denial(unsigned uses, enum sandbox_way way)
{
    return survey(uses) ? describe(uses, way, false) : NULL;
}

bool sandbox_admits(unsigned uses)
{
    if (!survey(uses))
        return true;
    const char *vital = childless ?: describe(uses, BY_ANY_WAY, true);
    if (vital)
        return fail("%s, which this command cannot do without", vital);
    const char *fatal = describe(uses, BY_KILLING, false);
    if (fatal)
        notify("%s, which this command may call", fatal);
    return true;
}
