/* Usage: answer-as-guest CHANNEL [NAME FILE]...   Answers `boot` as a guest's init would. */
#include <stdlib.h>

#include "runners/qemu/bundle.h"
#include "util/fail.h"
#include "util/file.h"
#include "util/memory.h"

int main(int argc, char **argv)
{
    g_autoptr(GString) answer = bundle_new();
    for (int i = 2; i + 1 < argc; i += 2) {
        size_t size = 0;
        char *bytes = memory_require(file_read(argv[i + 1], 1 << 30, &size));
        bundle_add(answer, argv[i], bytes, size);
        free(bytes);
    }
    bundle_seal(answer);
    FILE *channel = memory_require(fopen(argv[1], "r+"));
    fwrite(answer->str, 1, answer->len, channel);
    return file_close(channel, argv[1]) ? EXIT_FINE : EXIT_TROUBLE;
}
