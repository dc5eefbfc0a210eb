#include "runners/qemu/console.h"

#include "runners/qemu/protocol.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/text.h"

enum { CONSOLE_LIMIT = 1 << 30, LINES_SHOWN = 30 };

char *console_read(FILE *console)
{
    size_t size, kept = 0;
    char *text = console ? file_read(file_path_of(console), CONSOLE_LIMIT, &size) : NULL;
    if (!text)
        return g_strdup("");
    for (size_t i = 0; i < size; i++)
        if (text[i] != '\r' && text[i] != '\0')
            text[kept++] = text[i];
    text[kept] = '\0';
    return text;
}

const char *console_panic(const char *text)
{
    const char *panic = strstr(text, "Kernel panic");
    return panic ? text_of("%.*s", (int)strcspn(panic, "\n"), panic) : NULL;
}

void console_print(FILE *out, const char *prefix, const char *text)
{
    while (*text) {
        const size_t length = strcspn(text, "\n");
        g_autofree char *line = g_strndup(text, length), *visible = text_printable(line);
        /* That path exists only inside the guest. */
        if (!g_str_has_suffix(line, GUEST_RESULT))
            fprintf(out, "%s%s\n", prefix, visible);
        text += length + (text[length] == '\n');
    }
}

void console_show_end(const char *text)
{
    const char *start = text + strlen(text);
    for (int count = LINES_SHOWN; start > text && (start[-1] != '\n' || count-- > 0);)
        start--;
    console_print(stderr, "  | ", start);
}

/* A log's first line, which vouches for its name and for the rest. */
static const char *heading_of(const char *path, const char *rest, size_t size)
{
    g_autofree char *sum =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)rest, size);
    return text_of("vdsobench wrote %s with SHA-256 %s\n", file_base_name(path), sum);
}

bool console_save(const char *path, const char *text, const char *cause)
{
    g_autofree char *line = text_printable(cause);
    g_autofree char *rest = g_strconcat(text, *text && !g_str_has_suffix(text, "\n") ? "\n" : "",
                                        "vdsobench: ", line, "\n", NULL);
    FILE *file = fopen(path, "wxe");
    if (!file)
        return fail_errno("cannot create %s", path);
    fputs(heading_of(path, rest, strlen(rest)), file);
    fputs(rest, file);
    return file_close(file, path);
}

bool console_is_own(const char *path)
{
    if (!file_is_regular(path) || g_file_test(path, G_FILE_TEST_IS_SYMLINK))
        return false;
    size_t size;
    g_autofree char *log = file_read(path, CONSOLE_LIMIT, &size);
    const size_t start = strlen(heading_of(path, "", 0));
    return log && size >= start &&
           text_starts_with(log, heading_of(path, log + start, size - start));
}
