/* Usage: write-manual DIR DATE. Fills DIR with the man pages and the completion's table. */
#include "packaging/manual/completion.h"
#include "packaging/manual/pages.h"
#include "util/file.h"
#include "util/folder.h"
#include "util/notify.h"

static bool write_page(const char *folder, const struct command *command, const char *date)
{
    g_autofree char *path = command ? g_strdup_printf("%s/vdsobench-%s.1", folder, command->name)
                                    : g_build_filename(folder, "vdsobench.1", NULL);
    FILE *out = file_create(path);
    if (out)
        pages_write(out, command, date);
    return out && file_close(out, path);
}

static bool write_table(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, "table.bash", NULL);
    FILE *out = file_create(path);
    if (out)
        completion_write(out);
    return out && file_close(out, path);
}

int main(int argc, char **argv)
{
    bool written = (argc == 3 || fail("usage: write-manual DIR DATE")) && folder_make(argv[1]) &&
                   write_table(argv[1]) && write_page(argv[1], NULL, argv[2]);
    for (const struct command *const *command = commands; written && *command; command++)
        written = write_page(argv[1], *command, argv[2]);
    if (!written)
        notify("%s", fail_message());
    return written ? EXIT_FINE : EXIT_TROUBLE;
}
