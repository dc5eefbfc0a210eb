#include "results/store/find.h"

#include <stdint.h>
#include <sys/stat.h>

#include "util/fail.h"
#include "util/folder.h"
#include "util/memory.h"
#include "util/text.h"

struct search {
    struct found_folders *found;
    GHashTable *visited;        /* by device and inode: links may loop, or show a result twice */
    struct found_folders links; /* followed last, so that a result's real path is preferred */
};

static const char *const result_files[] = {
    "meta.csv",     "summary.csv", "rows.csv",      "samples.csv",
    "counters.csv", "offsets.csv", "latencies.csv", NULL};

/* A result without summary.csv counts if it has samples, from which summarize rebuilds it. */
static bool recognise_result(struct found_folder *folder)
{
    const struct strings *names = &folder->names;
    const char *const *file = result_files;
    while (*file && !strings_contain(names, *file))
        file++;
    const bool has_meta = file == result_files;
    folder->is_result = has_meta && (strings_contain(names, "summary.csv") ||
                                     strings_contain(names, "samples.csv"));
    return !*file || folder->is_result ||
           fail("%s is an incomplete result: it has %s but no %s", folder->path, *file,
                has_meta ? "summary.csv" : "meta.csv");
}

static bool is_passed_over(const char *name, const struct strings *siblings)
{
    return text_index(result_files, name) >= 0 || g_str_equal(name, "lost+found") ||
           (g_str_equal(name, EXPERIMENT_ASIDE) && strings_contain(siblings, EXPERIMENT_RECORD));
}

static bool search_folder(struct search *search, const char *path, size_t parent);

static bool search_entry(struct search *search, const char *path, size_t parent)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return fail_errno("cannot read %s", path);
    if (!S_ISLNK(status.st_mode))
        return !S_ISDIR(status.st_mode) || search_folder(search, path, parent);
    /* A link to nothing stands for a folder whose files are gone. */
    const bool dangles = stat(path, &status) != 0;
    struct found_folders *list = dangles ? search->found : &search->links;
    if (dangles || S_ISDIR(status.st_mode))
        *APPEND(list->items, list->count) = (struct found_folder){g_strdup(path), .parent = parent};
    return true;
}

static bool search_folder(struct search *search, const char *path, size_t parent)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return fail_errno("cannot read %s", path);
    if (!S_ISDIR(status.st_mode))
        return fail("%s is not a folder: name the folder that holds a result's CSV files, or "
                    "import another tool's output with 'vdsobench import'",
                    path);
    char *identity = g_strdup_printf("%jx:%jx", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    if (!g_hash_table_add(search->visited, identity))
        return true;
    const size_t index = search->found->count;
    struct found_folder *folder = APPEND(search->found->items, search->found->count);
    *folder = (struct found_folder){g_strdup(path), .parent = parent};
    bool searched = folder_list(path, &folder->names) && recognise_result(folder);
    if (!searched && index && search->found->tolerant) {
        folder->damage = text_intern(fail_message());
        searched = true;
    }
    const struct strings names = folder->names;
    for (size_t i = 0; i < names.count && searched; i++) {
        g_autofree char *entry = g_build_filename(path, names.items[i], NULL);
        searched = is_passed_over(names.items[i], &names) || search_entry(search, entry, index);
    }
    return searched;
}

bool find_folders(const char *path, struct found_folders *found)
{
    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct search search = {.found = found, .visited = visited};
    bool searched = search_folder(&search, path, 0);
    for (size_t i = 0; i < search.links.count && searched; i++)
        searched = search_folder(&search, search.links.items[i].path, search.links.items[i].parent);
    find_free(&search.links);
    return searched;
}

void find_free(struct found_folders *found)
{
    for (size_t i = 0; i < found->count; i++) {
        g_free(found->items[i].path);
        strings_free(&found->items[i].names);
    }
    g_free(found->items);
    *found = (struct found_folders){0};
}

bool find_no_result(const char *path)
{
    return fail("no result in %s: no folder there has meta.csv and summary.csv", path);
}

bool store_find(const char *path, struct strings *folders)
{
    const size_t before = folders->count;
    g_auto(auto_found) found = {0};
    if (!find_folders(path, &found))
        return false;
    for (size_t i = 0; i < found.count; i++)
        if (found.items[i].is_result)
            strings_add(folders, found.items[i].path);
    if (folders->count == before)
        return find_no_result(path);
    strings_sort(&(struct strings){folders->items + before, folders->count - before});
    return true;
}
