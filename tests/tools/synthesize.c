/* Writes made-up results, with only the two files that compare needs. See --help. */
#include <stdlib.h>

#include "results/columns.h"
#include "results/csv/write.h"
#include "results/meta.h"
#include "runners/cli/options.h"
#include "tests/support/synthetic.h"
#include "util/file.h"
#include "util/folder.h"
#include "util/notify.h"

static struct settings {
    struct truth truth;
    uint64_t first, last, seed;
    const char *label;
    struct strings meta;
    int quality;
} chosen = {.truth.run_noise = 0.001, .first = 1, .label = ""};

#define NUMBER(name, field, text)                                                                  \
    {                                                                                              \
        name, 0, OPTION_NUMBER, &chosen.truth.field, "N", text, -1e6, 1e6, NULL                    \
    }
#define OTHER(name, kind, field, text)                                                             \
    {                                                                                              \
        name, 0, kind, &chosen.field, "X", text, 0, 1e9, NULL                                      \
    }

static const struct option_spec options[] = {
    NUMBER("entry", entry_cycles, "cycles added to kernel entry"),
    NUMBER("slowdown", slowdown, "the share added to the chosen cases"),
    NUMBER("stall", stall, "the share added to their mean"),
    NUMBER("run-noise", run_noise, "the standard error of a run, as a share"),
    NUMBER("boot-noise", boot_noise, "the scatter among boots, as a share"),
    NUMBER("clock", clock_change, "the change of clock speed, as a share"),
    NUMBER("floor", floor_change, "the change of the width floor, as a share"),
    NUMBER("hz", hz, "give the clocks steps, with so many ticks a second"),
    NUMBER("added", added, "with --exact, instructions added to the chosen cases"),
    OTHER("exact", OPTION_FLAG, truth.exact,
          "count instructions, of which getrandom's by vdso vary"),
    OTHER("case", OPTION_TEXT, truth.cases, "a pattern that chooses cases"),
    OTHER("hpet", OPTION_FLAG, truth.hpet, "precise clocks fall back"),
    OTHER("old-kernel", OPTION_FLAG, truth.old_kernel, "no vDSO getrandom"),
    OTHER("first", OPTION_INTEGER, first, "the number of the first host (default 1)"),
    OTHER("last", OPTION_INTEGER, last, "write a tree of hosts, up to this one"),
    OTHER("seed", OPTION_INTEGER, seed, "of the noise and the boot hash (default: from DIR)"),
    OTHER("label", OPTION_TEXT, label, "the label"),
    OTHER("meta", OPTION_LIST, meta, "KEY=VALUE for meta.csv"),
    {"quality", 0, OPTION_CHOICE, &chosen.quality, "Q", "of every row", .choices = quality_names},
    {0},
};

static const struct command synthesize = {
    "synthesize", "DIR", 1, 1, "write made-up results", "", options, (const struct example[]){{0}},
    .run = NULL};

static bool write_items(const char *folder, const char *name, struct columns columns,
                        const void *items, size_t count, size_t size)
{
    char *path = g_build_filename(folder, name, NULL);
    struct csv_writer writer = {.file = file_create(path)};
    free(path);
    if (!writer.file)
        return false;
    csv_put_names(&writer, columns);
    csv_end_line(&writer);
    for (size_t i = 0; i < count; i++) {
        csv_put_cells(&writer, columns, (const char *)items + i * size);
        csv_end_line(&writer);
    }
    /* Not file_close(), which would sync each of forty thousand files. */
    return fclose(writer.file) == 0 || fail_errno("cannot write %s in %s", name, folder);
}

static bool write_result(struct settings *settings, const char *folder, const char *host)
{
    struct result result = synthetic_result(&settings->truth, &settings->seed);
    meta_set(&result, "host", "%s", host);
    meta_set(&result, "label", "%s", settings->label);
    for (size_t i = 0; i < settings->meta.count; i++) {
        const char *setting = settings->meta.items[i];
        char *key = g_strndup(setting, strcspn(setting, "="));
        meta_set(&result, key, "%s", setting + strlen(key) + (setting[strlen(key)] == '='));
        free(key);
    }
    meta_set(&result, "rows", "%zu", result.row_count);
    meta_set(&result, "format", "%d", RESULT_FORMAT);
    const bool written = folder_make(folder) &&
                         write_items(folder, "meta.csv", meta_columns, result.meta,
                                     result.meta_count, sizeof *result.meta) &&
                         write_items(folder, "summary.csv", summary_columns, result.rows,
                                     result.row_count, sizeof *result.rows);
    result_free(&result);
    return written;
}

static bool write_all(struct settings *settings, const char *root)
{
    settings->truth.quality = (enum quality)settings->quality;
    if (!settings->seed)
        for (const char *c = root; *c; c++)
            settings->seed = settings->seed * 131 + (unsigned char)*c + settings->first;
    if (!settings->last)
        return write_result(settings, root, "");
    bool written = true;
    for (uint64_t i = settings->first; written && i <= settings->last; i++) {
        char *folder = g_strdup_printf("%s/node%02llu", root, (unsigned long long)i);
        written = write_result(settings, folder, file_base_name(folder));
        free(folder);
    }
    return written;
}

int main(int argc, char **argv)
{
    struct strings operands = {0};
    const bool ok =
        options_parse(&synthesize, argc, argv, &operands) && write_all(&chosen, operands.items[0]);
    if (!ok)
        notify("%s", fail_message());
    strings_free(&operands);
    return ok ? EXIT_FINE : EXIT_TROUBLE;
}
