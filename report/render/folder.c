#include "report/render/folder.h"

#include "report/render/earlier.h"
#include "report/render/gnuplot.h"
#include "report/render/html.h"
#include "report/render/markdown.h"
#include "report/render/seal.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/folder.h"
#include "util/interrupt.h"
#include "util/stage.h"
#include "util/text.h"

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

static bool goes_on(void)
{
    return !interrupt_came() || fail("interrupted");
}

static bool write_files(const struct document *doc, const char *folder, struct strings *names)
{
    bool written = gnuplot_draw(doc, folder) && write_html(doc, folder) &&
                   write_markdown(doc, folder) && folder_list(folder, names);
    for (size_t i = 0; written && i < names->count; i++)
        written = seal_file(text_of("%s/%s", folder, names->items[i])) && goes_on();
    return written;
}

/* The folder is examined last, so that an edit made while gnuplot ran is seen too. */
bool render_folder(const struct document *doc, const char *folder)
{
    if (!*folder)
        return fail("the output folder needs a name");
    g_auto(auto_stage) stage = {0};
    g_auto(auto_strings) names = {0};
    bool written = folder_make(folder) && stage_open(&stage, folder, "report") &&
                   write_files(doc, stage.files, &names) && earlier_make_room(folder, &names);
    for (size_t i = 0; written && i < names.count; i++)
        written = stage_move(&stage, names.items[i], folder);
    return written;
}
