#include "report/render/folder.h"

#include <unistd.h>

#include "report/render/gnuplot.h"
#include "report/render/html.h"
#include "report/render/markdown.h"
#include "report/render/plot_script.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/folder.h"
#include "util/text.h"

enum { LARGEST_REPORT = 1 << 30 };

/* The earlier report's file, "" if there is none, or NULL if the name is taken by another. */
static char *read_earlier(const char *folder, const char *name)
{
    char *path = g_build_filename(folder, name, NULL);
    char *text = access(path, F_OK) != 0 ? g_strdup("") : file_read(path, LARGEST_REPORT, NULL);
    if (text && *text && !strstr(text, HTML_GENERATOR_MARK)) {
        fail_set(false, "%s was not written by vdsobench; choose another folder", path);
        free(text);
        text = NULL;
    }
    free(path);
    return text;
}

static bool draw_plots(const struct document *doc, const char *folder)
{
    char *script = NULL;
    for (size_t i = 0; i < doc->block_count; i++) {
        if (!doc->blocks[i].plot || !document_block_has_content(&doc->blocks[i]))
            continue;
        char *part = plot_script(doc->blocks[i].plot);
        text_append(&script, "%s", part);
        free(part);
    }
    const bool drawn = !script || gnuplot_run(script, folder);
    free(script);
    return drawn;
}

static bool write_page(const struct document *doc, const char *folder, const char *name)
{
    char *path = g_build_filename(folder, name, NULL);
    FILE *out = file_create(path);
    bool written = out;
    if (out && g_str_has_suffix(name, ".html"))
        written = render_html(out, doc, folder);
    else if (out) {
        render_markdown_with_plots(out, doc);
        fputs("\n" HTML_GENERATOR_MARK "\n", out);
    }
    written = out && file_close(out, path) && written;
    free(path);
    return written;
}

/* A plot left from an earlier report could show what the new one is meant to hide. */
static bool remove_earlier_plots(const char *folder, const char *markdown)
{
    static const char link[] = "](plot-";
    bool removed = true;
    for (const char *at = markdown; removed && (at = strstr(at, link));) {
        const bool is_escaped = at > markdown && at[-1] == '\\';
        at += strlen(link);
        const size_t length = strspn(at, "abcdefghijklmnopqrstuvwxyz0123456789-");
        if (is_escaped || !g_str_has_prefix(at + length, ".svg)"))
            continue;
        for (int png = 0; png < 2; png++) {
            char *path =
                g_strdup_printf("%s/plot-%.*s.%s", folder, (int)length, at, png ? "png" : "svg");
            if (file_is_regular(path) && unlink(path) != 0)
                removed = fail_errno("cannot remove %s", path);
            free(path);
        }
    }
    return removed;
}

static bool move_files(const char *from, const char *to)
{
    struct strings names = {0};
    bool moved = folder_list(from, &names);
    for (size_t i = 0; moved && i < names.count; i++) {
        char *source = g_build_filename(from, names.items[i], NULL);
        char *target = g_build_filename(to, names.items[i], NULL);
        moved = rename(source, target) == 0 || fail_errno("cannot write %s", target);
        free(source);
        free(target);
    }
    strings_free(&names);
    return moved;
}

static bool replace_report(const struct document *doc, const char *folder, const char *earlier)
{
    char *aside = g_build_filename(folder, ".report-XXXXXX", NULL);
    bool written = mkdtemp(aside) || fail_errno("cannot write in %s", folder);
    if (written) {
        written = draw_plots(doc, aside) && write_page(doc, aside, "index.html") &&
                  write_page(doc, aside, "report.md") && remove_earlier_plots(folder, earlier) &&
                  move_files(aside, folder);
        written = folder_remove(aside) && written;
    }
    free(aside);
    return written;
}

bool render_folder(const struct document *doc, const char *folder)
{
    if (!*folder)
        return fail("the output folder needs a name");
    char *page = read_earlier(folder, "index.html");
    char *markdown = page ? read_earlier(folder, "report.md") : NULL;
    const bool written = markdown && folder_make(folder) && replace_report(doc, folder, markdown);
    free(page);
    free(markdown);
    return written;
}
