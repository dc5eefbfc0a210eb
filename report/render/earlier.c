#include "report/render/earlier.h"

#include <sys/stat.h>
#include <unistd.h>

#include "report/render/gnuplot.h"
#include "report/render/html.h"
#include "report/render/seal.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/folder.h"
#include "util/notify.h"
#include "util/text.h"
#include "util/tree.h"

enum origin {
    ORIGIN_USER,
    ORIGIN_EDITED,
    ORIGIN_OURS,
    ORIGIN_UNSEALED, /* of release 1.0, so whether it was edited is unknown */
};

/* Something in the folder with a name that a report could use. */
struct found_file {
    const char *name, *path;
    char *bytes; /* NULL unless it is a regular file that can be read */
    size_t size;
    enum origin origin;
};

struct earlier {
    struct found_file *files, *end;
};

static bool is_page(const char *name)
{
    return g_str_equal(name, "index.html") || g_str_equal(name, "report.md");
}

static bool is_source(const char *name)
{
    return text_starts_with(name, "plot-") &&
           (g_str_has_suffix(name, ".gp") || g_str_has_suffix(name, ".dat"));
}

static bool is_plot(const char *name)
{
    return text_starts_with(name, "plot-") &&
           (g_str_has_suffix(name, ".svg") || g_str_has_suffix(name, ".png"));
}

static struct found_file examine(const char *folder, const char *name)
{
    static const enum origin origins[] = {
        [SEAL_NONE] = ORIGIN_USER, [SEAL_BROKEN] = ORIGIN_EDITED, [SEAL_INTACT] = ORIGIN_OURS};
    g_autofree char *path = g_build_filename(folder, name, NULL);
    struct found_file file = {.name = text_intern(name), .path = text_intern(path)};
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISREG(status.st_mode) &&
        (file.bytes = file_read(path, SEAL_LARGEST_FILE, &file.size)))
        file.origin = origins[seal_check(name, file.bytes, file.size)];
    return file;
}

static const struct found_file *find(const struct earlier *earlier, const char *name)
{
    for (struct found_file *file = earlier->files; file != earlier->end; file++)
        if (file->bytes && g_str_equal(file->name, name))
            return file;
    return NULL;
}

/* The file of the same plot with that suffix. */
static const char *sibling_name(const char *name, const char *suffix)
{
    return text_of("%.*s.%s", (int)(strrchr(name, '.') - name), name, suffix);
}

/* An image without a seal, beside a script with one, was drawn anew: as it was, or otherwise. */
static void mark_redrawn(struct earlier *earlier)
{
    for (struct found_file *file = earlier->files; file != earlier->end; file++) {
        if (!file->bytes || file->origin != ORIGIN_USER || !is_plot(file->name))
            continue;
        const struct found_file *script = find(earlier, sibling_name(file->name, "gp"));
        if (script && script->origin != ORIGIN_USER)
            file->origin = seal_is_drawn_by(script->bytes, file->name, file->bytes, file->size)
                               ? ORIGIN_OURS
                               : ORIGIN_EDITED;
    }
}

/* The page's text if release 1.0 wrote it, or "". */
static const char *unsealed_page(const struct earlier *earlier, const char *name)
{
    const struct found_file *page = find(earlier, name);
    return page && strstr(page->bytes, HTML_GENERATOR_MARK) ? page->bytes : "";
}

/* Whether report.md links the plot or index.html holds it. A PNG goes with its SVG. */
static bool is_shown(const struct earlier *earlier, const char *name)
{
    const char *svg_name = sibling_name(name, "svg");
    if (strstr(unsealed_page(earlier, "report.md"), text_of("](%s)", svg_name)))
        return true;
    const struct found_file *svg = find(earlier, svg_name);
    g_autofree char *held = svg ? g_base64_encode((const guchar *)svg->bytes, svg->size) : NULL;
    return held && *held && strstr(unsealed_page(earlier, "index.html"), held);
}

/* Beside a sealed file, one without a seal is no work of release 1.0: the user took it out. */
static void mark_unsealed(struct earlier *earlier)
{
    for (struct found_file *file = earlier->files; file != earlier->end; file++)
        if (file->origin != ORIGIN_USER)
            return;
    for (struct found_file *file = earlier->files; file != earlier->end; file++)
        if (file->bytes &&
            (is_page(file->name) ? *unsealed_page(earlier, file->name) != '\0'
                                 : is_plot(file->name) && is_shown(earlier, file->name)))
            file->origin = ORIGIN_UNSEALED;
}

/* A restyled script is of no use without its data, which would be replaced if it stayed. */
static const char *restyling_advice(const struct earlier *earlier)
{
    for (struct found_file *file = earlier->files; file != earlier->end; file++)
        if (file->origin == ORIGIN_EDITED && is_source(file->name))
            return text_of(". To keep a restyled plot, move all of %s to a folder of your own, "
                           "where gnuplot still draws it",
                           sibling_name(file->path, "*"));
    return "";
}

/* An edited plot is in the way even if none replaces it: it may show what --relative now hides. */
static bool check_room(const struct earlier *earlier, const struct strings *incoming)
{
    g_auto(auto_strings) obstacles = {0};
    for (struct found_file *file = earlier->files; file != earlier->end; file++)
        if (file->origin == ORIGIN_EDITED)
            strings_add_printf(&obstacles, "%s was changed after vdsobench wrote it", file->path);
        else if (file->origin == ORIGIN_USER && strings_contain(incoming, file->name))
            strings_add_printf(&obstacles, "%s was not written by vdsobench", file->path);
    g_autofree char *list = strings_join(&obstacles, ", ");
    return !obstacles.count ||
           fail("%s; move %s away, or choose another folder%s", list,
                obstacles.count == 1 ? "it" : "them", restyling_advice(earlier));
}

/* Outside `folder`, which may be about to hold ratios only. NULL has set fail_message(). */
static char *make_keeping_place(const char *folder)
{
    g_autofree char *real = realpath(folder, NULL);
    g_autofree char *beside = g_strconcat(real ?: folder, ".old-XXXXXX", NULL);
    if (mkdtemp(beside))
        return g_steal_pointer(&beside);
    const char *own = text_of("%s/vdsobench", g_get_user_data_dir());
    g_autofree char *at_home = g_strconcat(own, "/report.old-XXXXXX", NULL);
    if (folder_make(own) && mkdtemp(at_home))
        return g_steal_pointer(&at_home);
    fail_set(true,
             "move the earlier report out of %s, or choose another folder: it may have been "
             "edited, and cannot be kept beside that folder or in %s",
             folder, own);
    return NULL;
}

static bool keep_unsealed(const struct earlier *earlier, const char *folder)
{
    g_autofree char *place = NULL;
    for (struct found_file *file = earlier->files; file != earlier->end; file++) {
        if (file->origin != ORIGIN_UNSEALED)
            continue;
        if (!place && !(place = make_keeping_place(folder)))
            return false;
        if (!file_write(text_of("%s/%s", place, file->name), file->bytes, file->size)) {
            tree_remove(place);
            return false;
        }
    }
    if (place)
        notify("the earlier report in %s has no checksums and may have been edited, so its files "
               "are kept in %s",
               folder, place);
    return true;
}

/* Those that are about to be replaced stay, so that a reader never misses one. */
static bool remove_stale(const struct earlier *earlier, const struct strings *incoming)
{
    for (struct found_file *file = earlier->files; file != earlier->end; file++)
        if (file->origin != ORIGIN_USER && !strings_contain(incoming, file->name) &&
            unlink(file->path) != 0)
            return fail_errno("cannot remove %s", file->path);
    return true;
}

/* Release 1.0 staged in .report-XXXXXX, and wrote gnuplot's script there first. */
static bool is_old_stage(const char *name, const char *path)
{
    static const char script[] = ".script";
    g_auto(auto_strings) names = {0};
    if (!g_pattern_match_simple(".report-??????", name) ||
        g_file_test(path, G_FILE_TEST_IS_SYMLINK) || !tree_list(path, true, &names))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        const char *entry = names.items[i];
        if (!is_page(entry) && !is_plot(entry) && !g_str_equal(entry, script) &&
            !g_str_equal(entry, GNUPLOT_MESSAGES))
            return false;
    }
    return strings_contain(&names, script);
}

static bool remove_old_stages(const char *folder, const struct strings *names)
{
    for (size_t i = 0; i < names->count; i++) {
        g_autofree char *path = g_build_filename(folder, names->items[i], NULL);
        if (is_old_stage(names->items[i], path) && !folder_remove(path))
            return false;
    }
    return true;
}

bool earlier_make_room(const char *folder, const struct strings *incoming)
{
    g_auto(auto_strings) names = {0};
    if (!tree_list(folder, true, &names))
        return false;
    struct earlier earlier = {.files = g_new(struct found_file, names.count)};
    earlier.end = earlier.files;
    for (size_t i = 0; i < names.count; i++)
        if (is_page(names.items[i]) || is_plot(names.items[i]) || is_source(names.items[i]))
            *earlier.end++ = examine(folder, names.items[i]);
    mark_redrawn(&earlier);
    mark_unsealed(&earlier);
    const bool made = check_room(&earlier, incoming) && remove_old_stages(folder, &names) &&
                      keep_unsealed(&earlier, folder) && remove_stale(&earlier, incoming);
    for (struct found_file *file = earlier.files; file != earlier.end; file++)
        g_free(file->bytes);
    g_free(earlier.files);
    return made;
}
