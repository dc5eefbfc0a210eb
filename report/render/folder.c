/* Writes a document into a folder: all files are made aside, then moved into place. */
#include <stdlib.h>
#include <unistd.h>

#include "report/render/render.h"
#include "util/fail.h"
#include "util/files.h"

enum { LARGEST_REPORT = 1 << 30 };

/* The earlier report's file, "" if there is none, or NULL if the name is taken by another. */
static char *read_earlier(const char *folder, const char *name)
{
    char *path = path_join(folder, name);
    char *text = access(path, F_OK) != 0 ? xstrdup("") : read_file(path, LARGEST_REPORT, NULL);
    if (text && *text && !strstr(text, GENERATOR_MARK)) {
        set_failure(false, "%s was not written by vdsobench; choose another folder", path);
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
        if (!doc->blocks[i].plot || !block_has_content(&doc->blocks[i]))
            continue;
        char *part = plot_script(doc->blocks[i].plot);
        append_text(&script, "%s", part);
        free(part);
    }
    const bool drawn = !script || gnuplot_run(script, folder);
    free(script);
    return drawn;
}

static bool write_page(const struct document *doc, const char *folder, const char *name)
{
    char *path = path_join(folder, name);
    FILE *out = create_file(path);
    bool written = out;
    if (out && ends_with(name, ".html"))
        written = render_html(out, doc, folder);
    else if (out)
        render_markdown_file(out, doc);
    written = out && close_file(out, path) && written;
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
        if (is_escaped || !starts_with(at + length, ".svg)"))
            continue;
        for (int png = 0; png < 2; png++) {
            char *path = xasprintf("%s/plot-%.*s.%s", folder, (int)length, at, png ? "png" : "svg");
            if (is_file(path) && unlink(path) != 0)
                removed = fail_errno("cannot remove %s", path);
            free(path);
        }
    }
    return removed;
}

static bool move_files(const char *from, const char *to)
{
    struct strings names = {0};
    bool moved = list_folder(from, &names);
    for (size_t i = 0; moved && i < names.count; i++) {
        char *source = path_join(from, names.items[i]);
        char *target = path_join(to, names.items[i]);
        moved = rename(source, target) == 0 || fail_errno("cannot write %s", target);
        free(source);
        free(target);
    }
    strings_free(&names);
    return moved;
}

static bool replace_report(const struct document *doc, const char *folder, const char *earlier)
{
    char *aside = path_join(folder, ".report-XXXXXX");
    bool written = mkdtemp(aside) || fail_errno("cannot write in %s", folder);
    if (written) {
        written = draw_plots(doc, aside) && write_page(doc, aside, "index.html") &&
                  write_page(doc, aside, "report.md") && remove_earlier_plots(folder, earlier) &&
                  move_files(aside, folder);
        written = remove_tree(aside) && written;
    }
    free(aside);
    return written;
}

bool document_write(const struct document *doc, const char *folder)
{
    if (!*folder)
        return fail("the output folder needs a name");
    char *page = read_earlier(folder, "index.html");
    char *markdown = page ? read_earlier(folder, "report.md") : NULL;
    const bool written = markdown && make_folders(folder) && replace_report(doc, folder, markdown);
    free(page);
    free(markdown);
    return written;
}
