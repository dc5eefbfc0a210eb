#include "harness/workers.h"

#include <unistd.h>

#include "util/companion.h"
#include "util/fail.h"
#include "util/memory.h"
#include "util/text.h"

const char *const worker_names[] = {"native", "static", "musl", "i386", NULL};

static bool is_native(const char *name)
{
    return g_str_equal(name, worker_names[0]);
}

const char *worker_file_name(const char *name)
{
    return is_native(name) ? "vdsobench-worker" : text_of("vdsobench-worker-%s", name);
}

char *worker_find(const char *name)
{
    if (text_index(worker_names, name) >= 0) {
        char *path = companion_find(worker_file_name(name));
        if (!path && !is_native(name))
            fail_set(false, "the %s worker is not built: `make workers` names what it needs", name);
        return path;
    }
    g_autofree char *valid = text_join(worker_names, ", ");
    if (!strchr(name, '/'))
        fail_set(false, "unknown worker '%s'; choose from: %s, or a path with a / in it", name,
                 valid);
    else if (access(name, X_OK) != 0)
        fail_set(true, "cannot run the worker %s", name);
    else
        return g_strdup(name);
    return NULL;
}

char *worker_find_fallback(const char *name)
{
    return is_native(name) ? worker_find("static") : NULL;
}

static bool makes_sense(const struct wire_case *listed, bool of_plugin)
{
    for (int path = 0; path < PATH_COUNT; path++)
        if ((of_plugin ? listed->traits[path].suite != SUITE_PLUGIN
                       : listed->traits[path].suite >= SUITE_PLUGIN) ||
            listed->traits[path].crossing > CROSSING_VMEXIT)
            return false;
    return *listed->name && listed->operations_per_pass && !*listed->fault &&
           !listed->name[WIRE_NAME_SIZE - 1] && !listed->opt_in_word[WIRE_NAME_SIZE - 1] &&
           !listed->listed_as[WIRE_TEXT_SIZE - 1];
}

static bool receive_case(void *context, const struct reply *reply)
{
    struct listing *listing = context;
    const struct wire_case *listed = reply->items;
    if (!makes_sense(listed, false))
        return false;
    *APPEND(listing->cases, listing->count) = *listed;
    return true;
}

static bool receive_plugin_case(void *context, const struct reply *reply)
{
    struct listing *listing = context;
    const struct wire_case *listed = reply->items;
    *APPEND(listing->cases, listing->count) = *listed;
    return *listed->fault ? !listed->fault[WIRE_TEXT_SIZE - 1] : makes_sense(listed, true);
}

bool worker_list_plugin(const char *program, const struct plugin *plugin, double timeout_s,
                        struct setbacks *setbacks, struct listing *listing, struct ending *ending)
{
    const struct launch launch = {.program = program,
                                  .head.job = JOB_LIST,
                                  .plugin = plugin,
                                  .timeout_s = timeout_s,
                                  .receive = receive_plugin_case,
                                  .context = listing};
    return setback_launch(setbacks, &launch, ending);
}

bool worker_list(const char *program, struct setbacks *setbacks, struct listing *listing)
{
    const size_t count = listing->asked ? listing->asked->count : 0;
    g_autofree struct wire_row *names = g_new0(struct wire_row, count);
    for (size_t i = 0; i < count; i++)
        g_strlcpy(names[i].case_name, listing->asked->items[i], sizeof names[i].case_name);
    const struct launch launch = {.program = program,
                                  .head = {.job = JOB_LIST, .row_count = (uint32_t)count},
                                  .rows = names,
                                  .mute = true,
                                  .timeout_s = DESCRIPTION_TIMEOUT_S,
                                  .receive = receive_case,
                                  .context = listing};
    struct ending ending;
    if (!setback_launch(setbacks, &launch, &ending))
        return false;
    if (ending.kind == ENDED_REFUSING)
        return fail("%s", listing->refusal = text_intern(ending.text));
    return launch_ended_well(program, &ending);
}

static bool list_found(const char *word, struct listing *listing)
{
    g_autofree char *program = worker_find(word);
    return program && worker_list(program, &(struct setbacks){0}, listing);
}

bool worker_list_by_name(const char *word, const char *programs, struct listing *listing)
{
    if (text_index(worker_names, word) < 0)
        return list_found(word, listing);
    g_autofree char *program =
        programs ? g_build_filename(programs, worker_file_name(word), NULL) : NULL;
    if (program && worker_list(program, &(struct setbacks){0}, listing))
        return true;
    for (const char *const *name = worker_names; *name; name++)
        if (list_found(*name, listing))
            return true;
    return false;
}
