#include "results/compare/tree.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "results/ktap.h"
#include "results/meta.h"
#include "results/store/find.h"
#include "results/store/read.h"
#include "util/file.h"
#include "util/folder.h"
#include "util/memory.h"

enum { LARGEST_NOTE = 16 << 20, LONGEST_REASON = 300 };

static char *first_line(const char *text)
{
    text += strspn(text, " \t\r\n");
    const size_t length = strcspn(text, "\r\n");
    return g_strndup(text, length < LONGEST_REASON ? length : LONGEST_REASON);
}

/* Leaves *text NULL when the folder has no such file. */
static bool read_note(const char *folder, const char *name, char **text)
{
    char *path = g_build_filename(folder, name, NULL);
    struct stat status;
    const bool exists = lstat(path, &status) == 0;
    *text = exists ? file_read(path, LARGEST_NOTE, NULL) : NULL;
    free(path);
    return !exists || *text;
}

static bool add_result(struct tree *tree, const char *root, const char *folder)
{
    struct tree_entry *entry = APPEND(tree->entries, tree->count);
    char *ktap;
    if (!store_load(folder, LOAD_SUMMARY, &entry->result) ||
        !read_note(folder, "verify.ktap", &ktap))
        return false;
    entry->host = g_strdup(meta_get(&entry->result, "host"));
    entry->in_host_folder =
        strlen(folder) > strlen(root) && g_str_equal(file_base_name(folder), entry->host);
    entry->verify_failure = ktap ? ktap_failure(ktap) : NULL;
    free(ktap);
    return true;
}

static void add_absence(struct tree *tree, const char *folder, const char *reason)
{
    *APPEND(tree->entries, tree->count) =
        (struct tree_entry){.host = g_strdup(file_base_name(folder)),
                            .absence = first_line(reason),
                            .in_host_folder = true};
}

/* Whether a folder is a host's that got no further than `doctor` and `verify`, if that far. */
static bool is_unfinished(const struct strings *names)
{
    for (size_t i = 0; i < names->count; i++)
        if (!g_str_equal(names->items[i], "doctor.json") &&
            !g_str_equal(names->items[i], "verify.ktap"))
            return false;
    return true;
}

static bool is_real_folder(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

struct search {
    struct tree *tree;
    bool of_hosts; /* results lie in folders named after their hosts */
    bool saw_csv;
};

/* Adds the hosts that have a failed.txt, and in a tree of hosts those that have nothing. */
static bool add_absences(struct search *search, const char *folder, bool is_root)
{
    struct strings names = {0};
    char *note = NULL;
    bool ok = folder_list(folder, &names) && (is_root || read_note(folder, "failed.txt", &note));
    if (note)
        add_absence(search->tree, folder, note);
    else if (ok && search->of_hosts && !is_root && is_unfinished(&names))
        add_absence(search->tree, folder, "its folder holds no result");
    for (size_t i = 0; i < names.count; i++)
        search->saw_csv |= g_str_has_suffix(names.items[i], ".csv");
    const bool is_leaf = note || strings_contain(&names, "meta.csv");
    for (size_t i = 0; ok && !is_leaf && i < names.count; i++) {
        char *child = g_build_filename(folder, names.items[i], NULL);
        ok = !is_real_folder(child) || add_absences(search, child, false);
        free(child);
    }
    free(note);
    strings_free(&names);
    return ok;
}

bool tree_load(const char *path, struct tree *tree)
{
    struct search search = {.tree = tree};
    struct strings folders = {0};
    const bool found = store_find(path, &folders);
    bool ok = found || folder_exists(path);
    for (size_t i = 0; ok && found && i < folders.count; i++) {
        ok = add_result(tree, path, folders.items[i]);
        search.of_hosts |= tree->entries[i].in_host_folder;
    }
    strings_free(&folders);
    /* store_find()'s complaint stands, unless every host says why it has no result. */
    return ok && add_absences(&search, path, true) && (found || (tree->count && !search.saw_csv));
}

void tree_free(struct tree *tree)
{
    for (size_t i = 0; i < tree->count; i++) {
        result_free(&tree->entries[i].result);
        free(tree->entries[i].host);
        free(tree->entries[i].absence);
        free(tree->entries[i].verify_failure);
    }
    free(tree->entries);
    *tree = (struct tree){0};
}
