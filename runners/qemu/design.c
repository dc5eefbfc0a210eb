#include "runners/qemu/design.h"

#include "harness/machine/parse.h"
#include "util/text.h"

static const char *digest_of(const char *text)
{
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text ?: "", -1);
    return text && *text ? text_of("#%s", sum) : "none";
}

/* Where an option is not a well-known one, a digest stands for them all. */
static const char *options_of(const struct guest *guest)
{
    g_autofree char *publishable = parse_boot_options(guest->append ?: "");
    if (*publishable && g_strcmp0(publishable, guest->append) == 0)
        return text_intern(publishable);
    return text_of("%s%s%s", publishable, *publishable ? " " : "", digest_of(guest->append));
}

static void add_line(struct strings *lines, const char *name, const char *value)
{
    g_autofree char *printable_name = text_printable(name), *printable = text_printable(value);
    strings_add_once(
        lines, text_of("%s\t%s", printable_name, *g_strstrip(printable) ? printable : "none"));
}

/* What all guests of an experiment have in common. */
static void add_shared(const struct guest *guest, const struct strings *files,
                       struct strings *lines)
{
    g_autofree char *run_options = strings_join(&guest->run_arguments, "\n");
    const char *const items[][2] = {
        {"run's options", digest_of(run_options)},
        {"--exact", guest->exact ? "on" : "off"},
        {"--doctor", guest->doctor ? "on" : "off"},
        {"--verify", guest->verify ? "on" : "off"},
        {"--accel", accel_names[guest->accel]},
        {"--cpu-model", guest_cpu_model(guest)},
        {"--smp", guest->smp},
        {"--memory", text_of("%llu", (unsigned long long)guest->memory_mib)},
        {"--qemu-args", digest_of(guest->qemu_arguments)},
        {"QEMU's version", guest->qemu_version},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(items); i++)
        add_line(lines, items[i][0], items[i][1]);
    for (size_t i = 0; i < files->count; i++) {
        const char *file = files->items[i], *name = strchr(file, ' ') + 1;
        add_line(lines, text_of("the file %s", name),
                 text_of("#%.*s", (int)(name - file - 1), file));
    }
}

void design_of_pairs(const struct guest guests[SIDES], const struct strings *files,
                     struct strings *lines)
{
    add_line(lines, "BASE's kernel", text_of("#%s", guests[BASE].image.sha256));
    add_line(lines, "NEW's kernel", text_of("#%s", guests[NEW].image.sha256));
    add_line(lines, "BASE's boot options", options_of(&guests[BASE]));
    add_line(lines, "NEW's boot options", options_of(&guests[NEW]));
    add_shared(&guests[NEW], files, lines);
}

void design_of_sweep(const struct guest *guest, const struct strings *files, struct strings *lines)
{
    add_line(lines, "--sweep", "on");
    add_line(lines, "the kernel", text_of("#%s", guest->image.sha256));
    add_line(lines, "the boot options", options_of(guest));
    add_shared(guest, files, lines);
}
