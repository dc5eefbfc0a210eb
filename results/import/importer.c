#include "results/import/importer.h"

#include "util/text.h"

extern const struct importer vdsotest_importer, perf_bench_importer, getrandom_importer;

static const struct importer *const importers[] = {&vdsotest_importer, &perf_bench_importer,
                                                   &getrandom_importer};
_Static_assert(G_N_ELEMENTS(importers) <= IMPORTER_LIMIT, "raise IMPORTER_LIMIT");

enum line_kind importer_read(const char *text, struct scanned_row *row,
                             const char *states[IMPORTER_LIMIT])
{
    enum line_kind kind = LINE_FOREIGN;
    for (size_t i = 0; i < G_N_ELEMENTS(importers) && kind == LINE_FOREIGN; i++) {
        *row = (struct scanned_row){.tool = importers[i]->name, .threads = 1};
        kind = importers[i]->read(text, row, &states[i]);
    }
    return kind;
}

bool importer_mentions_figure(const char *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(importers); i++)
        for (const char *const *words = importers[i]->figure_words; *words; words++)
            if (strstr(text, *words))
                return strpbrk(text, G_CSET_DIGITS);
    return false;
}

bool importer_mentions_command(const char *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(importers); i++)
        if (strstr(text, importers[i]->command))
            return true;
    return false;
}

char *importer_names(void)
{
    char *names = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(importers); i++)
        text_add(&names, ", ", "%s", importers[i]->name);
    return names;
}
