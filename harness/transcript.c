#include "harness/transcript.h"

#include <fcntl.h>
#include <unistd.h>

#include "util/fail.h"
#include "util/file.h"
#include "util/text.h"

enum { TAIL_SIZE = 4096, LARGEST_TRANSCRIPT = 4 << 20, LONGEST_QUOTE = 160 };

int transcript_open(void)
{
    const int fd = file_in_memory();
    if (fd < 0 || fcntl(fd, F_SETFL, O_APPEND) == 0)
        return fd;
    fail_set(true, "cannot make a file for a wrapper's messages");
    close(fd);
    return -1;
}

static char *tail_of(int transcript)
{
    char *tail = g_malloc0(TAIL_SIZE + 1);
    const off_t size = lseek(transcript, 0, SEEK_END);
    const ssize_t got = pread(transcript, tail, TAIL_SIZE, MAX(size - TAIL_SIZE, 0));
    for (ssize_t i = 0; i < got; i++)
        if (!tail[i])
            tail[i] = ' ';
    return tail;
}

void transcript_trim(int transcript)
{
    if (lseek(transcript, 0, SEEK_END) <= LARGEST_TRANSCRIPT)
        return;
    g_autofree char *tail = tail_of(transcript);
    G_GNUC_UNUSED const bool kept =
        ftruncate(transcript, 0) == 0 && write(transcript, tail, strlen(tail)) > 0;
}

bool transcript_has(int transcript, const char *text)
{
    g_autofree char *tail = tail_of(transcript);
    return strstr(tail, text);
}

/* A folder's name may hold spaces, so all goes from a path's start to the last slash of a clause.
 */
const char *transcript_last_line(int transcript)
{
    g_autofree char *tail = g_strchomp(tail_of(transcript));
    g_autofree char *line = text_printable(text_last_line(tail));
    g_autoptr(GRegex) folders =
        g_regex_new("[^\\s'\"`=(]*/((?!: )[^'\"`])*/|[^\\s'\"`=(]*/", 0, 0, NULL);
    g_autofree char *bare = g_regex_replace_literal(folders, line, -1, 0, "", 0, NULL);
    const char *end;
    g_utf8_validate(bare ?: "", (gssize)MIN(strlen(bare ?: ""), LONGEST_QUOTE), &end);
    return bare ? text_of("%.*s%s", (int)(end - bare), bare, *end ? "..." : "") : "";
}
