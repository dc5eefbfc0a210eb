#include "harness/verification.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/pairs.h"
#include "harness/sandbox.h"
#include "harness/workers.h"
#include "results/ktap.h"
#include "util/companion.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/memory.h"
#include "util/notify.h"
#include "util/process.h"
#include "util/text.h"
#include "workloads/check/check.h"

/* Such as "0:1,0:2". Where hwloc cannot be asked it is empty, and the worker chooses. */
static char *list_pairs(void)
{
    char *text = g_strdup("");
    struct topology topology = {0};
    if (!sandbox_denial(USE_FILES | USE_PROBING | USE_PINNING | USE_TOPOLOGY, BY_ANY_WAY) &&
        topology_load(&topology) && hwloc_topology_is_thissystem(topology.hwloc)) {
        const struct cpu_pairs pairs = pairs_choose(topology.hwloc, topology.allowed);
        for (size_t i = 0; i < pairs.count; i++)
            text_add(&text, ",", "%u:%u", pairs.items[i].cpu, pairs.items[i].other_cpu);
        g_free(pairs.items);
    }
    topology_free(&topology);
    return text;
}

static bool start(const char *program, const struct verification *request, int output, pid_t *pid)
{
    g_autofree char *preload = companion_find("vdsobench-preload.so");
    g_auto(auto_strings) argv = {0};
    strings_add(&argv, program);
    strings_add(&argv, "verify");
    strings_add_printf(&argv, "%g", request->seconds);
    strings_add(&argv, preload ?: "");
    for (size_t i = 0; i < MAX(request->cases.count, 1); i++)
        strings_add(&argv, request->cases.count ? request->cases.items[i] : "*");
    g_auto(GStrv) environment = g_get_environ();
    g_autofree char *pairs = list_pairs();
    environment = g_environ_setenv(environment, CHECK_PAIRS_VARIABLE, pairs, true);
    const struct process process = {strings_vector(&argv), (const char *const *)environment,
                                    .redirects = {{STDOUT_FILENO, output}}, .redirect_count = 1};
    return process_start(&process, pid);
}

/* The lines are counted here too, so that a worker that dies, or is no worker, can never pass. */
static bool relay(FILE *ktap, FILE *out, const char *worker, struct ktap_tally *tally)
{
    g_autofree char *line = NULL;
    for (size_t size = 0; getline(&line, &size, ktap) > 0;) {
        if (ktap_count(tally, line) == KTAP_LINE_BAIL_OUT)
            return fail("%s", g_strstrip(g_strchug(line) + strlen(KTAP_BAIL_OUT)));
        if (fputs(line, out) == EOF || fflush(out) != 0)
            return fail_errno("cannot write to standard output");
    }
    if (!tally->planned)
        return fail("the worker '%s' printed no plan: it cannot start, or is no vdsobench-worker",
                    worker);
    return tally->reported == tally->planned ||
           fail("the worker '%s' ended after %" PRIu64 " of %" PRIu64 " checks", worker,
                tally->reported, tally->planned);
}

static bool run_worker(const char *program, const struct verification *request, FILE *out,
                       struct ktap_tally *tally)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_errno("cannot create a pipe");
    FILE *ktap = memory_require(fdopen(ends[0], "r"));
    pid_t worker;
    const bool started = start(program, request, ends[1], &worker);
    close(ends[1]);
    const bool complete = started && relay(ktap, out, file_base_name(program), tally);
    fclose(ktap);
    int status;
    if (!started || !(complete ? process_wait(worker, program, 0, &status)
                               : process_kill(worker, program, &status)))
        return false;
    return complete && ((WIFEXITED(status) && WEXITSTATUS(status) == (tally->failures > 0)) ||
                        fail("the worker '%s' did not end properly", file_base_name(program)));
}

bool harness_verify(const struct verification *request, FILE *out, size_t *failures)
{
    static const char note[] = "the dynamic worker cannot run here, so the static one checks its "
                               "own libc, not the host's";
    g_autofree char *fallback = worker_find_fallback(request->worker);
    g_autofree char *program = worker_find(request->worker);
    struct ktap_tally tally = {0};
    bool complete = program && run_worker(program, request, out, &tally);
    if (!complete && program && fallback && tally.lines == 0 && !ferror(out)) {
        notify("%s", note);
        complete = run_worker(fallback, request, out, &tally);
        fprintf(out, "# %s\n", note);
    }
    const char *denial =
        complete
            ? sandbox_denial(USE_CASES | USE_THREADS | USE_PINNING | USE_TIMENS | USE_EXCHANGING,
                             BY_ANY_WAY)
            : NULL;
    if (denial)
        fprintf(out, "# %s\n", denial);
    *failures = (size_t)tally.failures;
    return complete;
}
