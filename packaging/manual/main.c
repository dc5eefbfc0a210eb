/* Usage: write-manual DIR DATE. Fills DIR with the man pages and the completion's table. */
#include <stdlib.h>

#include "packaging/manual/manual.h"
#include "util/files.h"

static bool write_page(const char *folder, const struct command *command, const char *date)
{
    char *path = command ? xasprintf("%s/vdsobench-%s.1", folder, command->name)
                         : path_join(folder, "vdsobench.1");
    FILE *out = create_file(path);
    if (out && command)
        write_command_page(out, command, date);
    else if (out)
        write_overview_page(out, date);
    const bool written = out && close_file(out, path);
    free(path);
    return written;
}

static bool write_table(const char *folder)
{
    char *path = path_join(folder, "table.bash");
    FILE *out = create_file(path);
    if (out)
        write_completion_table(out);
    const bool written = out && close_file(out, path);
    free(path);
    return written;
}

int main(int argc, char **argv)
{
    bool written = (argc == 3 || fail("usage: write-manual DIR DATE")) && make_folders(argv[1]) &&
                   write_table(argv[1]) && write_page(argv[1], NULL, argv[2]);
    for (const struct command *const *command = commands; written && *command; command++)
        written = write_page(argv[1], *command, argv[2]);
    if (!written)
        notify("%s", failure());
    return written ? EXIT_FINE : EXIT_TROUBLE;
}
