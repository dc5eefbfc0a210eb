#include "report/render/folder.h"

#include <unistd.h>

#include "report/render/gnuplot.h"
#include "report/render/html.h"
#include "report/render/markdown.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/folder.h"
#include "util/text.h"

enum { LARGEST_REPORT = 1 << 30 };

/* The earlier report's file, or "" if there is none. Fails on a file that is not a report's. */
static char *read_earlier(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text =
        access(path, F_OK) != 0 ? g_strdup("") : file_read(path, LARGEST_REPORT, NULL);
    if (!text || !*text || strstr(text, HTML_GENERATOR_MARK))
        return g_steal_pointer(&text);
    fail_set(false, "%s was not written by vdsobench; choose another folder", path);
    return NULL;
}

static bool write_html(const struct document *doc, const char *folder)
{
    g_autofree char *path = g_build_filename(folder, "index.html", NULL);
    FILE *out = file_create(path);
    const bool rendered = out && render_html(out, doc, folder);
    return out && file_close(out, path) && rendered;
}

static bool write_markdown(const struct document *doc, const char *folder)
{
    g_autofree char *path = g_build_filename(folder, "report.md", NULL);
    FILE *out = file_create(path);
    if (!out)
        return false;
    render_markdown_with_plots(out, doc);
    fputs("\n" HTML_GENERATOR_MARK "\n", out);
    return file_close(out, path);
}

/* Removes the plots that `markdown` links: they could show figures that --relative now hides. */
static bool remove_earlier_plots(const char *folder, const char *markdown)
{
    static const char link[] = "](plot-";
    for (const char *at = markdown; (at = strstr(at, link));) {
        const bool is_escaped = at > markdown && at[-1] == '\\';
        at += strlen(link);
        const size_t length = strspn(at, G_CSET_a_2_z G_CSET_DIGITS "-");
        if (is_escaped || !text_starts_with(at + length, ".svg)"))
            continue;
        for (int png = 0; png < 2; png++) {
            g_autofree char *path =
                g_strdup_printf("%s/plot-%.*s.%s", folder, (int)length, at, png ? "png" : "svg");
            if (file_is_regular(path) && unlink(path) != 0)
                return fail_errno("cannot remove %s", path);
        }
    }
    return true;
}

static bool move_files(const char *from, const char *to)
{
    g_auto(auto_strings) names = {0};
    bool moved = folder_list(from, &names);
    for (size_t i = 0; moved && i < names.count; i++) {
        g_autofree char *source = g_build_filename(from, names.items[i], NULL);
        g_autofree char *target = g_build_filename(to, names.items[i], NULL);
        moved = rename(source, target) == 0 || fail_errno("cannot write %s", target);
    }
    return moved;
}

/* The files are made in a hidden folder and then moved, so a failure keeps the earlier report. */
static bool replace_report(const struct document *doc, const char *folder, const char *earlier)
{
    g_autofree char *hidden = g_build_filename(folder, ".report-XXXXXX", NULL);
    if (!mkdtemp(hidden))
        return fail_errno("cannot write in %s", folder);
    const bool written = gnuplot_draw(doc, hidden) && write_html(doc, hidden) &&
                         write_markdown(doc, hidden) && remove_earlier_plots(folder, earlier) &&
                         move_files(hidden, folder);
    return folder_remove(hidden) && written;
}

bool render_folder(const struct document *doc, const char *folder)
{
    if (!*folder)
        return fail("the output folder needs a name");
    g_autofree char *page = read_earlier(folder, "index.html");
    g_autofree char *markdown = page ? read_earlier(folder, "report.md") : NULL;
    return markdown && folder_make(folder) && replace_report(doc, folder, markdown);
}
