#include "results/import/importer.h"

#include "util/text.h"

enum { TABLE_NUMBERS = 4 };

extern const struct importer vdsotest_importer, perf_bench_importer, getrandom_importer,
    lmbench_importer, lava_importer;

static const struct importer *const importers[] = {&vdsotest_importer, &perf_bench_importer,
                                                   &getrandom_importer, &lmbench_importer,
                                                   &lava_importer};
_Static_assert(G_N_ELEMENTS(importers) <= IMPORTER_LIMIT, "raise IMPORTER_LIMIT");

enum line_kind importer_read(const char *text, const char *command, struct scanned_row *row,
                             const char *memories[IMPORTER_LIMIT])
{
    enum line_kind kind = LINE_FOREIGN;
    for (size_t i = 0; i < G_N_ELEMENTS(importers) && kind == LINE_FOREIGN; i++) {
        const bool is_its_own = command && strstr(command, importers[i]->command);
        struct importer_state state = {is_its_own ? command : NULL, memories[i]};
        *row = (struct scanned_row){.tool = importers[i]->name};
        kind = importers[i]->read(text, row, &state);
        memories[i] = state.memory;
    }
    return kind;
}

bool importer_is_vdso_case(const char *name)
{
    static const char *const names[] = {"getcpu", "sched-getcpu", "gettimeofday", "getrandom",
                                        NULL};
    return text_starts_with(name, "clock-get") || text_index(names, name) >= 0;
}

/* Passes over a number, and says whether a unit of a call's time or of a rate follows it. */
static bool scan_time(const char **text)
{
    static const char *const units[] = {
        "ns",      "nsec",    "nsecs",     "nanosecond", "nanoseconds", "us",
        "usec",    "usecs",   "\u00b5s",   "\u03bcs",    "microsecond", "microseconds",
        "ops/sec", "calls/s", "calls/sec", "KB/s",       "KB/sec",      "MB/s",
        "MB/sec",  "GB/s",    "GB/sec",    NULL};
    const char *start = *text;
    if (g_ascii_isdigit(*start))
        *text += strspn(start, G_CSET_DIGITS ".,'");
    return *text > start && scan_any(text, units);
}

static const char *past_dividers(const char *text)
{
    return text + strspn(text, " \t:|,;=()\"");
}

bool importer_starts_as_row(const char *text)
{
    static const char *const others[] = {
        "getppid", "null call", "simple syscall", "syscall", "libc", "vdso", NULL};
    char name[SCAN_NAME_SIZE];
    const char *at = past_dividers(text), *path;
    if (scan_time(&(const char *){at}))
        return true;
    if (!scan_any(&at, others) && !(scan_name(&at, name) && importer_is_vdso_case(name)))
        return false;
    at = past_dividers(at);
    if (scan_path(&at, &path) && *at == ':' && *past_dividers(at))
        return true;
    at = past_dividers(at);
    const size_t number = g_ascii_isdigit(*at) ? strspn(at, G_CSET_DIGITS ".,'") : 0;
    return number &&
           (scan_time(&(const char *){at}) || !at[number] || strchr(" \t|;", at[number])) &&
           !g_str_has_suffix(text, ":");
}

static bool mentions_time(const char *text)
{
    for (const char *at = text; (at = strpbrk(at, G_CSET_DIGITS));) {
        const bool ends_name = at > text && (g_ascii_isalpha(at[-1]) || at[-1] == '_');
        if (scan_time(&at) && !ends_name)
            return true;
    }
    return false;
}

/* Fewer numbers may be the titles of columns, and whole ones a dump of memory. */
static bool is_table_row(const char *text)
{
    bool has_fraction;
    return scan_last_numbers(text, &has_fraction) >= TABLE_NUMBERS && has_fraction;
}

const char *importer_example_for(const char *text)
{
    if (strpbrk(text, G_CSET_DIGITS))
        for (size_t i = 0; i < G_N_ELEMENTS(importers); i++)
            for (const char *const *words = importers[i]->figure_words; *words; words++)
                if (strstr(text, *words))
                    return importers[i]->example;
    return mentions_time(text) || is_table_row(text) || importer_starts_as_row(text)
               ? importers[0]->example
               : NULL;
}

const char *importer_find_command(const char *text)
{
    const char *first = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(importers); i++) {
        const char *found = strstr(text, importers[i]->command);
        first = found && (!first || found < first) ? found : first;
    }
    return first;
}

char *importer_names(void)
{
    char *names = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(importers); i++)
        text_add(&names, ", ", "%s", importers[i]->name);
    return names;
}
