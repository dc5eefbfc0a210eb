#include "runners/qemu/bytes.h"

#include <string.h>

#include "util/fail.h"
#include "util/file.h"

static const uint8_t *start_of(GBytes *bytes)
{
    return g_bytes_get_data(bytes, NULL);
}

bool bytes_include(GBytes *bytes, uint64_t offset, uint64_t size)
{
    return offset <= g_bytes_get_size(bytes) && size <= g_bytes_get_size(bytes) - offset;
}

bool bytes_match(GBytes *bytes, uint64_t offset, const char *magic, size_t size)
{
    return bytes_include(bytes, offset, size) && memcmp(start_of(bytes) + offset, magic, size) == 0;
}

uint64_t bytes_number(GBytes *bytes, uint64_t offset, size_t size)
{
    uint32_t number = 0;
    if (bytes_include(bytes, offset, size))
        memcpy(&number, start_of(bytes) + offset, size);
    return GUINT32_FROM_LE(number);
}

GBytes *bytes_part(GBytes *bytes, uint64_t offset, uint64_t size)
{
    if (bytes_include(bytes, offset, size))
        return g_bytes_new_from_bytes(bytes, offset, size);
    fail_set(false, "it is cut short: it needs at least %llu bytes, and has %zu",
             (unsigned long long)offset + size, g_bytes_get_size(bytes));
    return NULL;
}

FILE *bytes_as_file(GBytes *bytes)
{
    g_autoptr(FILE) file = file_shared();
    const bool written = file && ((fwrite(start_of(bytes), g_bytes_get_size(bytes), 1, file) == 1 &&
                                   fflush(file) == 0 && fseek(file, 0, SEEK_SET) == 0) ||
                                  fail_errno("cannot write a file in memory"));
    return written ? g_steal_pointer(&file) : NULL;
}
