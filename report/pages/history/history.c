#include "report/pages/history/history.h"

#include "report/pages/history/sections.h"
#include "report/pages/history/steps_data.h"
#include "report/pages/history/trend_plots.h"
#include "report/render/folder.h"
#include "report/render/markdown.h"
#include "report/render/text.h"
#include "util/memory.h"

enum { ITEMS_ON_SCREEN = 20, ITEMS_ON_PAGE = 400, PLOTS_OF_MACHINE = 8, PLOTS_ON_PAGE = 64 };
enum history_format { AS_TEXT, AS_MARKDOWN, AS_CSV, AS_JSON };

const char *const history_format_names[] = {"text", "markdown", "csv", "json", NULL};

static void add_machines(struct document *doc, const struct history *history, bool page)
{
    const size_t plots = CLAMP(PLOTS_ON_PAGE / history->timelines.count, 1, PLOTS_OF_MACHINE);
    EACH_MACHINE (machine, history) {
        if (!machine->timeline->count)
            continue;
        sections_add_steps(doc, history, machine, page ? ITEMS_ON_PAGE : ITEMS_ON_SCREEN);
        if (page)
            sections_add_table(doc, machine);
        sections_add_newest(doc, history, machine);
        if (page && machine - history->machines < PLOTS_ON_PAGE)
            trend_plots_add(doc, history, machine, plots);
    }
}

/* A terminal shows the end, so there the verdict comes last. */
static struct document document_of(const struct history *history, const char *name,
                                   enum history_format format, bool page)
{
    struct document doc = {0};
    document_title(&doc, "History of %s", name);
    if (format != AS_TEXT)
        sections_add_verdict(&doc, history);
    add_machines(&doc, history, page);
    sections_add_lapses(&doc, history, page ? ITEMS_ON_PAGE : ITEMS_ON_SCREEN);
    if (format == AS_TEXT)
        sections_add_verdict(&doc, history);
    return doc;
}

void history_print(FILE *out, const struct history *history, const char *name, int format)
{
    if (format >= AS_CSV)
        return (format == AS_CSV ? steps_data_print_csv : steps_data_print_json)(out, history);
    struct document doc = document_of(history, name, format, false);
    (format == AS_TEXT ? render_text : render_markdown)(out, &doc);
    document_free(&doc);
}

bool history_write_page(const struct history *history, const char *name, const char *folder)
{
    struct document doc = document_of(history, name, AS_MARKDOWN, true);
    char *csv;
    FILE *out = memory_require(open_memstream(&csv, &(size_t){0}));
    steps_data_print_csv(out, history);
    document_attach_csv(&doc, "steps.csv", memory_require(fclose(out) == 0 ? csv : NULL));
    const bool written = render_folder(&doc, folder);
    document_free(&doc);
    return written;
}
