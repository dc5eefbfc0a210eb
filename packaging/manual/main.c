/* Usage: write-manual DIR DATE. Fills DIR with the man pages and the completion's table. */
#include <stdlib.h>

#include "packaging/manual/manual.h"
#include "util/file.h"
#include "util/folder.h"
#include "util/notify.h"

static bool write_page(const char *folder, const struct command *command, const char *date)
{
    char *path = command ? g_strdup_printf("%s/vdsobench-%s.1", folder, command->name)
                         : g_build_filename(folder, "vdsobench.1", NULL);
    FILE *out = file_create(path);
    if (out && command)
        write_command_page(out, command, date);
    else if (out)
        write_overview_page(out, date);
    const bool written = out && file_close(out, path);
    free(path);
    return written;
}

static bool write_table(const char *folder)
{
    char *path = g_build_filename(folder, "table.bash", NULL);
    FILE *out = file_create(path);
    if (out)
        write_completion_table(out);
    const bool written = out && file_close(out, path);
    free(path);
    return written;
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
