#include "results/set/load.h"

#include <sys/stat.h>

#include "results/ktap.h"
#include "results/meta.h"
#include "results/store/find.h"
#include "util/file.h"
#include "util/folder.h"
#include "util/memory.h"
#include "util/text.h"

enum { LARGEST_NOTE = 16 << 20, LONGEST_REASON = 300 };

/* A result that is named twice would count as two boots. */
static bool is_new(struct set *set, const char *folder)
{
    set->folders = set->folders ?: g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return g_hash_table_add(set->folders, realpath(folder, NULL) ?: g_strdup(folder));
}

static bool load_folders(struct set *set, const char *root, const struct strings *folders,
                         enum result_parts parts)
{
    for (size_t i = 0; i < folders->count; i++) {
        const char *folder = folders->items[i];
        if (!is_new(set, folder))
            continue;
        struct result *result = APPEND(set->results, set->count);
        if (!store_load(folder, parts, result))
            return false;
        set->in_host_folders |=
            strlen(folder) > strlen(root) && meta_is(result, "host", file_base_name(folder));
    }
    return true;
}

bool set_load(struct set *set, const char *path, enum result_parts parts)
{
    g_auto(auto_strings) folders = {0};
    return store_find(path, &folders) && load_folders(set, path, &folders, parts);
}

/* Leaves *text NULL when the folder has no such file. */
static bool read_note(const char *folder, const char *name, char **text)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    struct stat status;
    return lstat(path, &status) != 0 || (*text = file_read(path, LARGEST_NOTE, NULL));
}

static bool read_verification(struct result *result)
{
    g_autofree char *ktap = NULL;
    if (!read_note(result->folder, "verify.ktap", &ktap))
        return false;
    g_autofree char *failure = ktap ? ktap_failure(ktap) : NULL;
    result->verify_failure = text_intern(failure);
    return true;
}

/* Keeps the first line of `reason`. */
static void add_absence(struct set *set, const char *folder, const char *reason)
{
    reason += strspn(reason, " \t\r\n");
    g_autofree char *line = g_strndup(reason, MIN(strcspn(reason, "\r\n"), LONGEST_REASON));
    struct result *result = APPEND(set->results, set->count);
    result->absence = text_intern(line);
    meta_set(result, "host", "%s", file_base_name(folder));
}

/* Whether a folder is a host's that got no further than `doctor` and `verify`, if that far. */
static bool is_unfinished(const struct strings *names)
{
    return names->count ==
           (size_t)strings_contain(names, "doctor.json") + strings_contain(names, "verify.ktap");
}

/* Adds the hosts that have a failed.txt, and in a tree of hosts those that have nothing. */
static bool add_absences(struct set *set, const char *folder, bool is_root, bool *saw_csv)
{
    g_auto(auto_strings) names = {0};
    g_autofree char *note = NULL;
    if (!folder_list(folder, &names) || (!is_root && !read_note(folder, "failed.txt", &note)))
        return false;
    if (note || (set->in_host_folders && !is_root && is_unfinished(&names)))
        add_absence(set, folder, note ?: "its folder holds no result");
    const bool is_leaf = note || strings_contain(&names, "meta.csv");
    for (size_t i = 0; i < names.count; i++) {
        *saw_csv |= g_str_has_suffix(names.items[i], ".csv");
        g_autofree char *child = g_build_filename(folder, names.items[i], NULL);
        struct stat status;
        if (!is_leaf && lstat(child, &status) == 0 && S_ISDIR(status.st_mode) &&
            !add_absences(set, child, false, saw_csv))
            return false;
    }
    return true;
}

bool set_load_hosts(struct set *set, const char *path)
{
    g_auto(auto_strings) folders = {0};
    const bool found = store_find(path, &folders);
    bool loaded = found ? load_folders(set, path, &folders, LOAD_SUMMARY) : folder_exists(path);
    for (size_t i = 0; loaded && i < set->count; i++)
        loaded = read_verification(&set->results[i]);
    bool saw_csv = false;
    /* store_find()'s message stands, unless every host says why it has no result. */
    return loaded && add_absences(set, path, true, &saw_csv) && (found || (set->count && !saw_csv));
}

void set_free(struct set *set)
{
    for (size_t i = 0; i < set->count; i++)
        result_free(&set->results[i]);
    g_free(set->results);
    g_clear_pointer(&set->folders, g_hash_table_unref);
    *set = (struct set){0};
}
