#include "runners/qemu/compression.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runners/qemu/bytes.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/process.h"
#include "util/text.h"

enum { OUTPUT_LIMIT = 1 << 30, MESSAGE_LIMIT = 1 << 16 };

/* gzip warns of what follows its data, such as a device tree. The kernel uses LZ4's legacy form. */
static const struct compression compressions[] = {
    {"gzip", BYTES_MAGIC("\x1f\x8b"), "gzip", "gzip", 2},
    {"zstd", BYTES_MAGIC("\x28\xb5\x2f\xfd"), "zstd", "zstd", 0},
    {"xz", BYTES_MAGIC("\xfd\x37\x7a\x58\x5a\x00"), "xz", "xz-utils", 0},
    {"LZMA", BYTES_MAGIC("\x5d\x00\x00"), "xz", "xz-utils", 0},
    {"LZ4", BYTES_MAGIC("\x02\x21\x4c\x18"), "lz4", "lz4", 0},
    {"LZ4", BYTES_MAGIC("\x04\x22\x4d\x18"), "lz4", "lz4", 0},
    {"LZO", BYTES_MAGIC("\x89LZO"), "lzop", "lzop", 0},
    {"bzip2", BYTES_MAGIC("BZh"), "bzip2", "bzip2", 0},
};

const struct compression *compression_of(GBytes *bytes)
{
    for (size_t i = 0; i < G_N_ELEMENTS(compressions); i++)
        if (bytes_match(bytes, 0, compressions[i].magic, compressions[i].magic_size))
            return &compressions[i];
    return NULL;
}

/* Through a pipe, which is what bounds the output: file_read() would refuse one. */
static GBytes *read_output(int pipe_end)
{
    GByteArray *output = g_byte_array_new();
    uint8_t block[1 << 16];
    for (ssize_t got;
         output->len <= OUTPUT_LIMIT && (got = read(pipe_end, block, sizeof block)) > 0;)
        g_byte_array_append(output, block, (unsigned)got);
    return g_byte_array_free_to_bytes(output);
}

static GBytes *filter(const char *program, FILE *input, FILE *messages, int *status)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        fail_set(true, "cannot make a pipe");
        return NULL;
    }
    const struct process process = {
        .argv = (const char *const[]){program, "-dc", NULL},
        .search_path = true,
        .redirects = {{STDIN_FILENO, fileno(input)},
                      {STDOUT_FILENO, ends[1]},
                      {STDERR_FILENO, fileno(messages)}},
        .redirect_count = 3,
    };
    pid_t pid;
    const bool started = process_start(&process, &pid);
    close(ends[1]);
    g_autoptr(GBytes) output = read_output(ends[0]);
    close(ends[0]);
    return started && process_wait(pid, program, 0, status) ? g_steal_pointer(&output) : NULL;
}

static bool ended_well(const struct compression *compression, int status, FILE *messages)
{
    if (status == 0 || (WIFEXITED(status) && WEXITSTATUS(status) == compression->warning_status))
        return true;
    g_autofree char *said = file_read(file_path_of(messages), MESSAGE_LIMIT, NULL) ?: g_strdup("");
    g_strstrip(said);
    said[strcspn(said, "\n")] = '\0';
    return fail("its %s data is damaged or cut short: %s %s (%s)", compression->name,
                compression->program, process_describe(status), g_strchomp(said));
}

GBytes *compression_undo(const struct compression *compression, GBytes *packed)
{
    g_autoptr(FILE) input = bytes_as_file(packed), messages = file_shared();
    if (!input || !messages)
        return NULL;
    int status;
    g_autoptr(GBytes) output = filter(compression->program, input, messages, &status);
    const bool undone = (output || fail("it is compressed with %s: %s; Debian's package is %s",
                                        compression->name, fail_message(), compression->package)) &&
                        (g_bytes_get_size(output) <= OUTPUT_LIMIT ||
                         fail("it unpacks to more than the limit of %d bytes", OUTPUT_LIMIT)) &&
                        ended_well(compression, status, messages);
    return undone ? g_steal_pointer(&output) : NULL;
}
