/* vdsobench import: other tools' posted output becomes result folders. */
#include "results/import/import.h"
#include "results/meta.h"
#include "results/store/write.h"
#include "runners/cli/command.h"
#include "util/file.h"
#include "util/folder.h"
#include "util/interrupt.h"
#include "util/notify.h"
#include "util/text.h"

static struct {
    const char *output, *label, *credit, *cpu_model, *arch, *kernel_release;
} settings;

static void describe(struct result *result, bool is_alone)
{
    const struct meta_entry facts[] = {{"credit", settings.credit},
                                       {"cpu.model", settings.cpu_model},
                                       {"arch", settings.arch},
                                       {"kernel.release", settings.kernel_release}};
    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++)
        if (facts[i].value)
            meta_set(result, facts[i].key, "%s", facts[i].value);
    if (settings.label && is_alone)
        meta_set(result, "label", "%s", settings.label);
    else if (settings.label)
        meta_set(result, "label", "%s: %s", settings.label, meta_get(result, "label"));
}

static bool read_input(const char *path, struct import *import)
{
    if (g_str_equal(path, "-"))
        return import_text(stdin, "standard input", import);
    g_autoptr(FILE) file = fopen(path, "re");
    return file ? import_text(file, path, import) : fail_errno("cannot read %s", path);
}

static bool write_results(const char *parent, void *context)
{
    const struct import *import = context;
    bool written = true;
    for (size_t i = 0; i < import->count && written; i++) {
        const char *folder = text_of("%s/%zu", parent, i + 1);
        describe(&import->results[i], import->count == 1);
        written = folder_make(folder) && store_write(&import->results[i], folder) &&
                  (!interrupt_came() || fail("interrupted"));
    }
    return written;
}

static void list_results(const struct import *import, const char *output)
{
    for (size_t i = 0; i < import->count; i++) {
        const struct result *result = &import->results[i];
        g_autofree char *visible = text_printable(
            text_of("%s%s%zu  %zu %s from %s  %s", output, g_str_has_suffix(output, "/") ? "" : "/",
                    i + 1, result->row_count, result->row_count == 1 ? "row" : "rows",
                    meta_get(result, "import.source"), meta_get(result, "label")));
        puts(visible);
    }
}

static enum exit_status run(const struct strings *operands)
{
    struct import import = {0};
    const bool imported =
        (settings.output || fail("import needs -o DIR; see vdsobench import --help")) &&
        read_input(operands->items[0], &import) && interrupt_catch() &&
        folder_write(settings.output, NULL, NULL) &&
        folder_write(settings.output, write_results, &import);
    interrupt_pass_on();
    for (size_t i = 0; i < import.warnings.count; i++)
        notify("%s", import.warnings.items[i]);
    if (imported)
        list_results(&import, settings.output);
    import_free(&import);
    return imported ? EXIT_FINE : EXIT_TROUBLE;
}

static const struct option_spec options[] = {
    {"output", 'o', OPTION_TEXT, &settings.output, "DIR",
     .help = "a new or empty folder for the results (required)"},
    {"label", 0, OPTION_TEXT, &settings.label, "TEXT",
     .help = "the result's label; of several, what goes before each heading"},
    {"credit", 0, OPTION_TEXT, &settings.credit, "TEXT",
     .help = "who measured the figures, and where they were posted"},
    {"cpu-model", 0, OPTION_TEXT, &settings.cpu_model, "TEXT",
     .help = "the CPU that they were measured on"},
    {"arch", 0, OPTION_TEXT, &settings.arch, "NAME",
     .help = "its architecture, as uname -m prints it"},
    {"kernel-release", 0, OPTION_TEXT, &settings.kernel_release, "TEXT",
     .help = "the kernel, as uname -r prints it"},
    {0},
};

static const struct example examples[] = {
    {"vdsobench import cover-letter.eml -o posted", "one result for each block of a saved mail"},
    {"vdsobench compare posted/1 posted/2", "then judge the second block against the first"},
    {"perf bench syscall basic | vdsobench import - -o perf --label nopti", "read from a pipe"},
    {0},
};

const struct command import_command = {
    .name = "import",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "turn other tools' posted output into results",
    .description =
        "Reads the output of vdsotest, perf bench syscall, perf bench sched pipe, lmbench's "
        "lat_syscall and the kernel's vdso_test_getrandom, and LAVA's test cases, from FILE, or "
        "from standard input for -. It may be part of Markdown, or of a mail or an mbox, which is "
        "decoded as its headers declare.\n"
        "Each block or column becomes a result, DIR/1, DIR/2 and so on in the file's order, "
        "labelled by its heading, or by its line where the text does not settle that. Imported "
        "rows have no interval, and their entry is unknown. A line that looks like a result and is "
        "not read gets a warning. Ambiguous text stops the import, with the line and the cause.",
    .options = options,
    .examples = examples,
    .run = run,
};
