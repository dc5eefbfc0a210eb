#include "harness/plugins.h"

#include <fcntl.h>
#include <unistd.h>

#include "harness/group.h"
#include "results/meta.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/memory.h"
#include "util/notify.h"
#include "util/text.h"

enum { LONGEST_STEM = 52, MOST_LINES_SHOWN = 10 };

/* Interned; NULL has set fail_message(). */
static const char *hash_of(const char *path)
{
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !file_is_regular(path)) {
        fail_set(false, "the plug-in %s is not a regular file", path);
        return NULL;
    }
    return file_sha256(path);
}

/* Fit for a row and a meta key. It has a dot, and so is no case's name. */
static const char *name_of(const char *path)
{
    g_autofree char *name = text_lower(g_strndup(file_base_name(path), LONGEST_STEM));
    g_strcanon(name, G_CSET_a_2_z G_CSET_DIGITS "._-", '_');
    return text_of("%s%s", name, strchr(name, '.') ? "" : ".so");
}

static bool open_plugin(struct session *session, const char *word)
{
    const char *name = name_of(word), *hash = hash_of(word);
    if (!hash)
        return false;
    for (size_t i = 0; i < session->plugin_count; i++)
        if (session->plugins[i].name == name)
            return session->plugins[i].hash == hash ||
                   fail("two plug-ins are named '%s': rename one", name);
    /* A worker neither waits for the pipe, nor can flood more than it holds. */
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0)
        return fail_errno("cannot make a pipe for the plug-in %s", word);
    /* Without a slash, dlopen() would search the libraries. */
    g_autofree char *here = g_get_current_dir();
    const char *path = g_path_is_absolute(word) ? word : text_of("%s/%s", here, word);
    *APPEND(session->plugins, session->plugin_count) =
        (struct plugin){path, name, hash, .printed = ends[0], .errors = ends[1]};
    meta_set(session->result, text_of("plugin.%s.sha256", name), "%s", hash);
    return true;
}

bool plugins_open(struct session *session)
{
    const struct strings *words = &session->request->plugins;
    for (size_t i = 0; i < words->count; i++)
        if (!open_plugin(session, words->items[i]))
            return false;
    return true;
}

static const struct wire_case *find_case(const struct listing *listing, size_t first,
                                         const char *name)
{
    for (size_t i = first; i < listing->count; i++)
        if (g_str_equal(listing->cases[i].name, name))
            return &listing->cases[i];
    return NULL;
}

/* It has the first of the paths that were asked for, so that it always gets one row. */
static struct wire_case stand_in(const struct session *session, const char *name, const char *fault)
{
    const struct strings *paths = &session->request->paths;
    const int path = paths->count ? MAX(text_index(path_names, paths->items[0]), 0) : PATH_LIBC;
    struct wire_case listed = {.paths = 1U << path, .operations_per_pass = 1};
    for (int each = 0; each < PATH_COUNT; each++)
        listed.traits[each] = (struct traits){SUITE_PLUGIN, .flags = TRAIT_OWN_PROCESS};
    g_strlcpy(listed.name, name, sizeof listed.name);
    g_strlcpy(listed.listed_as, name, sizeof listed.listed_as);
    g_autofree char *printable = text_printable(fault);
    g_strlcpy(listed.fault, printable, sizeof listed.fault);
    return listed;
}

static void add_case(struct session *session, size_t plugin, struct wire_case listed)
{
    listed.plugin = (uint32_t)plugin;
    *APPEND(session->listing.cases, session->listing.count) = listed;
}

static bool list_plugin(struct session *session, const struct worker *worker, size_t index)
{
    const struct plugin *plugin = &session->plugins[index];
    struct listing own = {0};
    struct ending ending;
    const bool asked = worker_list_plugin(worker->program, plugin, group_timeout_s(session),
                                          session->setbacks, &own, &ending);
    if (asked && ending.kind != ENDED_WELL)
        add_case(session, index, stand_in(session, plugin->name, ending.text));
    for (size_t i = 0; asked && ending.kind == ENDED_WELL && i < own.count; i++) {
        const struct wire_case *listed = &own.cases[i];
        const char *fault = listed->fault;
        if (!*fault && find_case(&session->listing, worker->first_case, listed->name))
            fault = text_of("the name '%s' is taken by another plug-in", listed->name);
        add_case(session, index,
                 *fault ? stand_in(session, text_of("%s:%zu", plugin->name, i + 1), fault)
                        : *listed);
    }
    g_free(own.cases);
    return asked;
}

bool plugins_list(struct session *session, const struct worker *worker)
{
    for (size_t i = 0; i < session->plugin_count; i++)
        if (!list_plugin(session, worker, i))
            return false;
    return true;
}

bool plugins_claim_rows(struct session *session)
{
    for (size_t i = 0; i < session->group_count; i++) {
        const struct session_group *group = &session->groups[i];
        EACH_OK_ROW (at, group) {
            struct row *row = &session->result->rows[at];
            if (row->traits.suite != SUITE_PLUGIN)
                continue;
            const struct wire_case *listed =
                find_case(&session->listing, group->worker->first_case, row->key.on[AXIS_CASE]);
            session->rows[at].plugin = &session->plugins[listed->plugin];
            if (*listed->fault)
                row_set_status(row, STATUS_FAILED, REASON_WORKER_FAULT, listed->fault);
        }
    }
    return true;
}

/* Many workers print the same. */
static void show_printed(const struct plugin *plugin)
{
    char text[BUFSIZ] = "";
    g_auto(auto_strings) lines = {0}, shown = {0};
    if (read(plugin->printed, text, sizeof text - 1) > 0)
        strings_split(&lines, text, "\n");
    for (size_t i = 0; i < lines.count && shown.count < MOST_LINES_SHOWN; i++)
        strings_add_once(&shown, lines.items[i]);
    for (size_t i = 0; i < shown.count; i++)
        notify("%s printed: %.200s", plugin->name, shown.items[i]);
}

static void fail_changed(struct session *session, const struct plugin *plugin)
{
    for (uint32_t row = 0; row < session->result->row_count; row++)
        if (session->rows[row].plugin == plugin)
            row_set_status(&session->result->rows[row], STATUS_FAILED, REASON_WORKER_FAULT,
                           "the plug-in's file changed during the run");
}

void plugins_close(struct session *session)
{
    g_autofree char *earlier_failure = g_strdup(fail_message());
    for (size_t i = 0; i < session->plugin_count; i++) {
        const struct plugin *plugin = &session->plugins[i];
        if (hash_of(plugin->path) != plugin->hash) {
            fail_changed(session, plugin);
            fail_set(false, "%s", earlier_failure);
        }
        show_printed(plugin);
        close(plugin->printed);
        close(plugin->errors);
    }
    g_clear_pointer(&session->plugins, g_free);
}
