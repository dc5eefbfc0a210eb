#include "harness/worker/plugin.h"

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>

#include "harness/worker/rows.h"
#include "harness/worker/timer.h"
#include "harness/worker/witness.h"
#include "workloads/plugin/vdsobench.h"
#include "workloads/registry.h"
#include "workloads/vdso.h"

enum { MOST_CASES = 1000 };
/* What a loop gives that made another number of calls than it was to, and set no errno. */
enum { MISCOUNTED = 1 };

#define give_up(...) worker_give_up(REPLY_FAULT, plan.progress->row, __VA_ARGS__)

/* The state of a call. Aligned, so that no two threads write to one cache line. */
struct binding {
    _Alignas(128) struct vdsobench_call call;
    vdsobench_loop *loop;
};

static const struct vdsobench_descriptor *descriptor;
static struct plugin_case *cases;
static ino_t channel_inode;

static ino_t inode_of(int fd)
{
    struct stat status;
    return fstat(fd, &status) == 0 ? status.st_ino : 0;
}

/* Without its channel, the worker can only leave word on the progress page. */
static void leave_plugin(enum plugin_stage next)
{
    if (inode_of(REPLY_FD) != channel_inode) {
        plan.progress->cut_off = true;
        worker_exit(2);
    }
    plan.progress->stage = next;
}

static const struct vdsobench_case *given_of(const struct call *call)
{
    return ((const struct plugin_case *)call->of->workload)->given;
}

static vdsobench_loop *loop_on(const struct vdsobench_case *given, enum path path)
{
    vdsobench_loop *const loops[PATH_COUNT] = {[PATH_LIBC] = given->libc,
                                               [PATH_VDSO] = given->vdso,
                                               [PATH_SYSCALL] = given->syscall,
                                               [PATH_INLINE] = given->instruction};
    return loops[path];
}

static struct obstacle find_entry(const char *function, struct vdsobench_call *call)
{
    static _Thread_local char text[WIRE_TEXT_SIZE];
    struct vdso_image image;
    if (!vdso_open_own(&image))
        return (struct obstacle){REASON_NO_VDSO, "this process has no vDSO"};
    call->entry = (void (*)(void))vdso_find(&image, function);
    snprintf(text, sizeof text, "the vDSO has no %s", function);
    return call->entry ? NO_OBSTACLE : (struct obstacle){REASON_NO_SYMBOL, text};
}

static struct obstacle set_up(struct call *call)
{
    const struct vdsobench_case *given = given_of(call);
    struct binding *binding = call->state = worker_map(1, sizeof *binding);
    *binding = (struct binding){{.argument = given->argument}, loop_on(given, call->path)};
    if (call->path == PATH_VDSO && given->vdso_function) {
        const struct obstacle obstacle = find_entry(given->vdso_function, &binding->call);
        if (obstacle.text)
            return obstacle;
    }
    plan.progress->stage = STAGE_SET_UP;
    const char *why = given->set_up ? given->set_up(&binding->call) : NULL;
    leave_plugin(STAGE_CALLS);
    return why ? (struct obstacle){REASON_SET_UP, *why ? why : "its set_up gave an empty reason"}
               : NO_OBSTACLE;
}

/* It leaves the channel unchecked: a system call between batches would change their cost. */
static void before_batch(const struct call *call, uint32_t count)
{
    struct binding *binding = call->state;
    plan.progress->stage = STAGE_BEFORE_BATCH;
    given_of(call)->before_batch(&binding->call, count);
    plan.progress->stage = STAGE_CALLS;
    errno = 0;
}

static void tear_down(struct call *call)
{
    struct binding *binding = call->state;
    leave_plugin(STAGE_TEAR_DOWN);
    if (given_of(call)->tear_down)
        given_of(call)->tear_down(&binding->call);
    leave_plugin(STAGE_NONE);
}

static long run_loop(const struct call *call, uint32_t count)
{
    const struct binding *binding = call->state;
    const uint32_t made = binding->loop(&binding->call, count);
    if (made == count)
        return 0;
    if (made > count || !errno)
        return MISCOUNTED;
    return call->path == PATH_LIBC || call->path == PATH_SYSCALL ? -1 : -errno;
}

static bool is_right(const struct call *call, long result)
{
    (void)call;
    if (result == MISCOUNTED)
        give_up("its loop miscounted: the call returned -1 and set no errno, or VDSOBENCH_LOOP "
                "did not make the loop");
    return true;
}

/* Readers put names in lower case, and --case takes commas and globs. */
static const char *name_fault(const char *name)
{
    if (!*name)
        return "is empty";
    if (strlen(name) >= WIRE_NAME_SIZE)
        return "is longer than 63 bytes";
    if (*name < 'a' || *name > 'z' || name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-_")])
        return "must start with a letter, and have only a-z, 0-9, - and _";
    return registry_is_taken(name) ? "is taken by another case" : NULL;
}

static void adopt(struct plugin_case *adopted, const struct vdsobench_case *given)
{
    const char *name = given->name ? given->name : "";
    *adopted = (struct plugin_case){
        {.set_up = set_up,
         .before_batch = given->before_batch ? before_batch : NULL,
         .tear_down = tear_down,
         .is_right = is_right},
        {name, &adopted->workload, .traits = {SUITE_PLUGIN, .flags = TRAIT_OWN_PROCESS}},
        .given = given};
    for (enum path path = 0; path < PATH_COUNT; path++)
        adopted->workload.loops[path] = loop_on(given, path) ? run_loop : NULL;
    const char *fault = name_fault(name);
    if (fault)
        snprintf(adopted->fault, sizeof adopted->fault, "the name '%.63s' %s", name, fault);
    else if (!registry_paths(&adopted->of))
        snprintf(adopted->fault, sizeof adopted->fault, "the case '%.63s' has no loop", name);
    else if ((fault = registry_add(&adopted->of)))
        give_up("%s", fault);
}

#ifdef STATIC_WORKER
bool plugin_opens(void)
{
    return false;
}

static const struct vdsobench_descriptor *open_descriptor(void)
{
    give_up("a static worker cannot load plug-ins");
}
#else
/* A result stores no path of the user's. The plug-in's own may have spaces in it. */
static char *without_folders(char *text)
{
    const size_t folder_length = (size_t)(strrchr(plan.plugin, '/') - plan.plugin);
    for (char *at; folder_length && (at = memmem(text, strlen(text), plan.plugin, folder_length));)
        memmove(at, at + folder_length, strlen(at + folder_length) + 1);
    for (char *slash; (slash = strchr(text, '/'));) {
        char *word = slash;
        while (word > text && word[-1] != ' ')
            word--;
        memmove(word, slash + 1, strlen(slash + 1) + 1);
    }
    return text;
}

/* By glibc's words. The worker that lists the cases has no wrapper, and has found every file. */
static const char *remedy_for(const char *error)
{
    static const char *const of_other_files[] = {"invalid ELF header", "file too short",
                                                 "only ET_DYN", "cannot dynamically load"};
    for (size_t i = 0; i < sizeof of_other_files / sizeof *of_other_files; i++)
        if (strstr(error, of_other_files[i]))
            return "; build it with cc -O2 -shared -fPIC";
    return plan.head.job != JOB_LIST && strstr(error, strerror(ENOENT))
               ? "; a wrapper that hides this file must bind its folder"
               : "";
}

/* Binding now finds an undefined symbol, and keeps the dynamic linker out of the first call. */
static void *open_library(void)
{
    return dlopen(plan.plugin, RTLD_NOW | RTLD_LOCAL);
}

bool plugin_opens(void)
{
    return open_library();
}

static const struct vdsobench_descriptor *open_descriptor(void)
{
    void *library = open_library();
    leave_plugin(STAGE_LOADING);
    if (!library) {
        const char *error = without_folders(dlerror());
        give_up("cannot load the plug-in: %s%s", error, remedy_for(error));
    }
    const struct vdsobench_descriptor *found = dlsym(library, "vdsobench_plugin");
    if (!found)
        give_up("the plug-in has no symbol vdsobench_plugin: end it with VDSOBENCH_CASES");
    return found;
}
#endif

void plugin_load(void)
{
    channel_note_progress(plan.head.row_count ? plan.rows->id : NO_ROW);
    channel_inode = inode_of(REPLY_FD);
    plan.progress->stage = STAGE_LOADING;
    descriptor = open_descriptor();
    if (descriptor->version != VDSOBENCH_INTERFACE)
        give_up("the plug-in has interface version %u, and this vdsobench %d: rebuild it with "
                "this one's vdsobench.h",
                (unsigned)descriptor->version, VDSOBENCH_INTERFACE);
    if (descriptor->case_count < 1 || descriptor->case_count > MOST_CASES)
        give_up("the plug-in has %u cases, and may have 1 to %d", (unsigned)descriptor->case_count,
                MOST_CASES);
    cases = worker_map(descriptor->case_count, sizeof *cases);
    for (size_t i = 0; i < descriptor->case_count; i++)
        adopt(&cases[i], &descriptor->cases[i]);
    plan.progress->stage = STAGE_NONE;
}

const struct plugin_case *plugin_case_at(size_t index)
{
    return index < descriptor->case_count ? &cases[index] : NULL;
}

/* A second call tells a slow one from one that was disturbed. */
void plugin_require_brief(const struct call *call, uint32_t row)
{
    enum { TRIES = 2 };
    double fastest_ms = INFINITY;
    for (int i = 0; i < TRIES; i++) {
        channel_note_progress(row);
        call_before_batch(call, 1);
        const uint64_t start_ns = timer_clock_ns(CLOCK_MONOTONIC);
        errno = 0;
        row_require_right(call, row, call->loop(call, 1));
        const double ms = (double)(timer_clock_ns(CLOCK_MONOTONIC) - start_ns) / 1e6;
        fastest_ms = MIN(fastest_ms, ms);
    }
    if (fastest_ms > LONGEST_CALL_MS)
        give_up("one call takes %.1f ms, and may take at most %d ms", fastest_ms, LONGEST_CALL_MS);
}

/* The fastest that a loop has been without passes, and with them. */
struct span {
    struct call call;
    uint32_t passes;
    double idle, full;
};

static void time_span(struct span *span, uint32_t row)
{
    long result;
    const double idle = (double)timer_time_loop(plan.head.timer, &span->call, 0, &result);
    const double full =
        (double)timer_time_loop(plan.head.timer, &span->call, span->passes, &result);
    if (span->call.of)
        row_require_right(&span->call, row, result);
    span->idle = span->idle > 0 ? MIN(span->idle, idle) : idle;
    span->full = span->full > 0 ? MIN(span->full, full) : full;
}

static double pass_ticks(const struct span *span)
{
    return (span->full - span->idle) / span->passes;
}

/*
 * The place of a loop in memory can add a cycle to each pass, and a call adds three or more. So the
 * line is drawn at half a multiply. The three loops take turns, and so meet the same disturbances.
 */
void plugin_require_work(const struct call *call, uint32_t row, double call_ticks)
{
    enum { MOST_PASSES = 1 << 15, TRIALS = 25, TRIALS_OF_SLOW_CALL = 3, MULTIPLY_PASSES = 512 };
    const uint32_t passes =
        (uint32_t)MIN(1 + (double)plan.head.batch_ticks / MAX(call_ticks, 1e-3), MOST_PASSES);
    struct binding emptied = {.loop = descriptor->empty_loop};
    struct span own = {*call, .passes = passes};
    struct span empty = {{.loop = run_loop, .state = &emptied}, .passes = MOST_PASSES};
    struct span chain = {{.loop = witness_multiply_chain}, .passes = MULTIPLY_PASSES};
    for (int i = 0; i < (passes > 1 ? TRIALS : TRIALS_OF_SLOW_CALL); i++) {
        channel_note_progress(row);
        time_span(&own, row);
        time_span(&empty, row);
        time_span(&chain, row);
    }
    if (own.idle - empty.idle > MAX(own.full / 2, empty.idle))
        give_up("its loop takes as long for no calls as for many: make it with VDSOBENCH_LOOP");
    if (pass_ticks(&own) < pass_ticks(&empty) + pass_ticks(&chain) / MULTIPLIES_PER_PASS / 2)
        give_up("its loop is no slower than an empty one: the compiler removed the call, or "
                "without -O2 the loop hides it");
}
