#include "harness/verification.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/workers.h"
#include "util/companion.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/memory.h"
#include "util/notify.h"
#include "util/text.h"

static _Noreturn void become_worker(const char *program, const struct verification *request,
                                    int output)
{
    const char *preload = companion_find("vdsobench-preload.so");
    const char *const head[] = {program, "verify", g_strdup_printf("%g", request->seconds),
                                preload ? preload : "", "*"};
    const char **argv = g_malloc0_n(G_N_ELEMENTS(head) + request->cases.count + 1, sizeof *argv);
    memcpy(argv, head, sizeof head);
    /* The user's globs take the place of the star. */
    for (size_t i = 0; i < request->cases.count; i++)
        argv[G_N_ELEMENTS(head) - 1 + i] = request->cases.items[i];
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && dup2(output, STDOUT_FILENO) >= 0)
        execv(program, (char *const *)argv);
    dprintf(output, "Bail out! cannot start %s: %m\n", program);
    _exit(EXIT_TROUBLE);
}

/* Counted here too, so that a worker that dies, or is no worker, can never pass. */
struct tally {
    uint64_t lines, planned, reported, failures;
};

static bool relay(FILE *ktap, FILE *out, const char *worker, struct tally *tally)
{
    static const char bail_out[] = "Bail out! ", plan[] = "1..";
    char line[1024];
    while (fgets(line, sizeof line, ktap)) {
        if (g_str_has_prefix(line, bail_out))
            return fail("%s", g_strstrip(line + strlen(bail_out)));
        if (fputs(line, out) == EOF || fflush(out) != 0)
            return fail_errno("cannot write to standard output");
        tally->lines++;
        tally->failures += g_str_has_prefix(line, "not ok ");
        tally->reported += g_str_has_prefix(line, "not ok ") || g_str_has_prefix(line, "ok ");
        if (g_str_has_prefix(line, plan) &&
            !text_to_uint64(g_strstrip(line + strlen(plan)), &tally->planned))
            break;
    }
    if (!tally->planned)
        return fail("the worker '%s' printed no plan: it cannot start, or is no vdsobench-worker",
                    worker);
    return tally->reported == tally->planned ||
           fail("the worker '%s' ended after %" PRIu64 " of %" PRIu64 " checks", worker,
                tally->reported, tally->planned);
}

static bool run_worker(const char *program, const struct verification *request, FILE *out,
                       struct tally *tally)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_errno("cannot create a pipe");
    FILE *ktap = memory_require(fdopen(ends[0], "r"));
    const pid_t worker = fork();
    if (worker == 0)
        become_worker(program, request, ends[1]);
    bool complete = worker > 0 || fail_errno("cannot start %s", program);
    close(ends[1]);
    complete = complete && relay(ktap, out, file_base_name(program), tally);
    fclose(ktap);
    if (worker < 0)
        return false;
    if (!complete)
        kill(worker, SIGKILL);
    int status;
    if (waitpid(worker, &status, 0) != worker)
        return fail_errno("cannot wait for %s", program);
    return complete && ((WIFEXITED(status) && WEXITSTATUS(status) == (tally->failures > 0)) ||
                        fail("the worker '%s' did not end properly", file_base_name(program)));
}

bool harness_verify(const struct verification *request, FILE *out, size_t *failures)
{
    static const char note[] = "the dynamic worker cannot run here, so the static one checks its "
                               "own libc, not the host's";
    char *stand_in = g_str_equal(request->worker, "native") ? worker_find("static") : NULL;
    char *program = worker_find(request->worker);
    struct tally tally = {0};
    bool complete = program && run_worker(program, request, out, &tally);
    /* A portable build's dynamic worker may not start on a host with an older libc, or another. */
    if (!complete && program && stand_in && tally.lines == 0 && !ferror(out)) {
        notify("%s", note);
        complete = run_worker(stand_in, request, out, &tally);
        fprintf(out, "# %s\n", note);
    }
    *failures = (size_t)tally.failures;
    g_free(program);
    g_free(stand_in);
    return complete;
}
