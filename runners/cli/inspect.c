#include <inttypes.h>

#include "harness/machine/inspection.h"
#include "report/document.h"
#include "report/render/text.h"
#include "runners/cli/command.h"
#include "util/interrupt.h"
#include "util/notify.h"

static const char *dump;

static struct table *table_of(struct document *doc, const char *const *titles)
{
    struct table *table = document_table(doc);
    for (; *titles; titles++)
        table_column(table, g_str_equal(*titles, "bytes") ? ALIGN_NUMBER : ALIGN_LEFT, "%s",
                     *titles);
    return table;
}

static void add_facts(struct document *doc, const struct vdso_image *image)
{
    static const char *const hash_tables[] = {"none", "SysV", "GNU", "SysV and GNU"};
    const struct image_facts facts = inspection_facts(image);
    document_heading(doc, "Image");
    document_item(doc, "name: %s", *facts.soname ? facts.soname : "none");
    document_item(doc, "format: %zu-bit ELF, %zu bytes", 8 * sizeof(void *), facts.size);
    document_item(doc, "hash tables: %s",
                  hash_tables[facts.has_sysv_hash + 2 * facts.has_gnu_hash]);
    document_item(doc, "kernel version note: %s",
                  *facts.kernel_version ? facts.kernel_version : "none");
    document_item(doc, "build id: %s", *facts.build_id ? facts.build_id : "none");
}

static void add_mappings(struct document *doc)
{
    g_autofree struct kernel_mapping *mappings = NULL;
    size_t count = 0;
    if (!inspection_mappings(&mappings, &count))
        notify("the mappings are left out: %s", fail_message());
    if (count)
        document_heading(doc, "Mappings");
    struct table *table =
        table_of(doc, (const char *[]){"mapping", "address", "bytes", "access", NULL});
    for (size_t i = 0; i < count; i++) {
        table_cell(table, "%s", mappings[i].name);
        table_cell(table, "0x%" PRIx64, mappings[i].start);
        table_cell(table, "%" PRIu64, mappings[i].end - mappings[i].start);
        table_cell(table, "%s", mappings[i].permissions);
    }
}

static void add_symbols(struct document *doc, const struct vdso_image *image)
{
    document_heading(doc, "Symbols");
    struct table *table =
        table_of(doc, (const char *[]){"symbol", "version", "binding", "offset", "bytes", NULL});
    for (size_t i = 0; i < image->symbol_count; i++) {
        struct vdso_symbol symbol;
        if (!vdso_symbol_at(image, i, &symbol))
            continue;
        table_cell(table, "%s", symbol.name);
        table_cell(table, "%s", *symbol.version ? symbol.version : "-");
        table_cell(table, "%s", symbol.weak ? "weak" : "global");
        table_cell(table, "0x%04" PRIxPTR, (uintptr_t)symbol.address - (uintptr_t)image->header);
        table_cell(table, "%zu", symbol.size);
    }
}

/* An interrupt waits until the file is whole. */
static bool dump_image(const struct vdso_image *image)
{
    const unsigned deferred = interrupt_defer();
    const bool dumped = inspection_dump(image, dump);
    interrupt_resume(deferred);
    return dumped;
}

static enum exit_status run_inspect(G_GNUC_UNUSED const struct strings *operands)
{
    struct vdso_image image;
    const bool present = vdso_open_own(&image);
    if (dump && !(present ? dump_image(&image) : fail("this process has no vDSO to dump")))
        return EXIT_TROUBLE;

    struct document doc = {0};
    if (present)
        add_facts(&doc, &image);
    else
        document_paragraph(&doc,
                           "This process has no vDSO. 'vdsobench doctor' names the likely cause.")
            ->mark = MARK_BAD;
    add_mappings(&doc);
    if (present)
        add_symbols(&doc, &image);
    render_text(stdout, &doc);
    document_free(&doc);
    if (dump)
        notify("wrote the image to %s", dump);
    return present ? EXIT_FINE : EXIT_FINDING;
}

const struct command inspect_command = {
    .name = "inspect",
    .operands = "",
    .summary = "show the vDSO's mappings, symbols and build id",
    .description = "Shows the vDSO that the kernel gave this process: its mappings, its symbols "
                   "with their versions, the kernel version note and the build id.\n"
                   "Exit status: 0 fine, 1 there is no vDSO, 2 the image could not be dumped.",
    .options =
        (const struct option_spec[]){
            {"dump", 0, OPTION_TEXT, &dump, "FILE",
             .help = "also write the image, an ELF file, to FILE, which must be new or empty"},
            {0},
        },
    .examples =
        (const struct example[]){
            {"vdsobench inspect", "See which functions this kernel exports."},
            {"vdsobench inspect --dump vdso.so && objdump -d vdso.so",
             "Read the code as it runs, with the kernel's boot-time patches applied."},
            {0},
        },
    .run = run_inspect,
};
