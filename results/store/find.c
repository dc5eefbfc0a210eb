#include "results/store/find.h"

#include <stdint.h>
#include <sys/stat.h>

#include "util/fail.h"
#include "util/folder.h"

struct search {
    struct strings *found;
    GHashTable *visited;  /* by device and inode: links may loop, or show a result twice */
    struct strings links; /* followed last, so that a result's real path is preferred */
};

/* The first of a result's files among `names`, or NULL. */
static const char *result_file_among(const struct strings *names)
{
    static const char *const files[] = {"meta.csv",    "summary.csv",  "rows.csv",
                                        "samples.csv", "counters.csv", "latencies.csv"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        if (strings_contain(names, files[i]))
            return files[i];
    return NULL;
}

/* A result without summary.csv counts if it has samples, from which summarize rebuilds it. */
static bool add_result(struct search *search, const char *path, const struct strings *names)
{
    const bool has_meta = strings_contain(names, "meta.csv");
    if (!has_meta ||
        !(strings_contain(names, "summary.csv") || strings_contain(names, "samples.csv")))
        return fail("%s is an incomplete result: it has %s but no %s", path,
                    result_file_among(names), has_meta ? "summary.csv" : "meta.csv");
    strings_add(search->found, path);
    return true;
}

static bool search_folder(struct search *search, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return fail_errno("cannot read %s", path);
    if (!S_ISDIR(status.st_mode))
        return fail("%s is not a folder: name the folder that holds a result's CSV files, or "
                    "import another tool's output with `vdsobench import`",
                    path);
    char *identity = g_strdup_printf("%jx:%jx", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    if (!g_hash_table_add(search->visited, identity))
        return true;
    g_auto(auto_strings) names = {0};
    bool searched = folder_list(path, &names);
    if (searched && result_file_among(&names))
        return add_result(search, path, &names);
    for (size_t i = 0; i < names.count && searched; i++) {
        g_autofree char *entry = g_build_filename(path, names.items[i], NULL);
        if (lstat(entry, &status) != 0)
            return fail_errno("cannot read %s", entry);
        if (S_ISLNK(status.st_mode) && folder_exists(entry))
            strings_add(&search->links, entry);
        searched = !S_ISDIR(status.st_mode) || search_folder(search, entry);
    }
    return searched;
}

bool store_find(const char *path, struct strings *folders)
{
    const size_t before = folders->count;
    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct search search = {.found = folders, .visited = visited};
    bool searched = search_folder(&search, path);
    for (size_t i = 0; i < search.links.count && searched; i++)
        searched = search_folder(&search, search.links.items[i]);
    strings_free(&search.links);
    if (!searched)
        return false;
    if (folders->count == before)
        return fail("no result in %s: no folder there has meta.csv and summary.csv", path);
    strings_sort(&(struct strings){folders->items + before, folders->count - before});
    return true;
}
