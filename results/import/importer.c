#include "results/import/importer.h"

#include "results/import/getrandom.h"
#include "results/import/perf_bench.h"
#include "results/import/vdsotest.h"
#include "util/text.h"

/* A new importer is one function that reads a line, and one row here. */
static const struct {
    const char *name, *command;
    const char *figure_words[3];
    enum line_kind (*read)(const char *text, struct scanned_row *row, char state[SCAN_NAME_SIZE]);
} importers[] = {
    {"vdsotest", "vdsotest", {"nsec/call", "calls per second"}, vdsotest_read},
    {"perf bench syscall", "perf bench", {"usecs/op"}, perf_bench_read},
    {"vdso_test_getrandom", "vdso_test_getrandom", {"000 times in "}, getrandom_read},
};
_Static_assert(G_N_ELEMENTS(importers) <= IMPORTER_LIMIT, "raise IMPORTER_LIMIT");

enum line_kind importer_read(const char *text, struct scanned_row *row,
                             struct importer_states *states)
{
    enum line_kind kind = LINE_FOREIGN;
    for (size_t i = 0; i < G_N_ELEMENTS(importers) && kind == LINE_FOREIGN; i++) {
        *row = (struct scanned_row){.tool = importers[i].name, .threads = 1};
        kind = importers[i].read(text, row, states->of[i]);
    }
    return kind;
}

bool importer_mentions_figure(const char *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(importers); i++)
        for (const char *const *words = importers[i].figure_words; *words; words++)
            if (strstr(text, *words))
                return strpbrk(text, G_CSET_DIGITS);
    return false;
}

bool importer_mentions_command(const char *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(importers); i++)
        if (strstr(text, importers[i].command))
            return true;
    return false;
}

char *importer_names(void)
{
    char *names = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(importers); i++)
        text_add(&names, ", ", "%s", importers[i].name);
    return names;
}
