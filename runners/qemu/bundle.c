#include "runners/qemu/bundle.h"

#include <stdint.h>

#include "util/fail.h"

#define MAGIC "vdsobnd1"

struct header {
    char magic[8];
    uint64_t size;
    uint64_t checksum;
};

/* The name and the data follow, each with a terminator, and then zeros up to a multiple of 8. */
struct entry_sizes {
    uint64_t name_size;
    uint64_t data_size;
};

static size_t padded(size_t size)
{
    return (size + 7) & ~(size_t)7;
}

/* FNV-1a over all that follows the header. Fixed, as --programs may name an older build. */
static uint64_t checksum(const char *bytes, size_t size)
{
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t i = sizeof(struct header); i < size; i++)
        hash = (hash ^ (uint8_t)bytes[i]) * 0x100000001b3U;
    return hash;
}

static char *extend(struct bundle *bundle, size_t size)
{
    const size_t start = bundle->size ? bundle->size : sizeof(struct header);
    bundle->size = start + padded(size);
    bundle->bytes = g_realloc_n(bundle->bytes, bundle->size, 1);
    return memset(bundle->bytes + start, 0, padded(size));
}

void bundle_add(struct bundle *bundle, const char *name, const void *data, size_t size)
{
    const struct entry_sizes sizes = {strlen(name), size};
    char *place = extend(bundle, sizeof sizes + sizes.name_size + 1 + size + 1);
    place = mempcpy(place, &sizes, sizeof sizes);
    memcpy(stpcpy(place, name) + 1, data, size);
}

void bundle_add_text(struct bundle *bundle, const char *name, const char *text)
{
    bundle_add(bundle, name, text, strlen(text));
}

void bundle_seal(struct bundle *bundle)
{
    extend(bundle, 0);
    const struct header header = {MAGIC, bundle->size, checksum(bundle->bytes, bundle->size)};
    memcpy(bundle->bytes, &header, sizeof header);
}

bool bundle_is_present(const char *bytes, size_t room)
{
    return room >= sizeof(struct header) && memcmp(bytes, MAGIC, strlen(MAGIC)) == 0;
}

/* Where the entry after this one starts. */
static size_t end_of(const struct bundle *bundle, const struct bundle_entry *entry)
{
    return entry->name ? padded((size_t)(entry->data - bundle->bytes) + entry->size + 1)
                       : sizeof(struct header);
}

bool bundle_next(const struct bundle *bundle, struct bundle_entry *entry)
{
    struct entry_sizes sizes;
    const size_t start = end_of(bundle, entry) + sizeof sizes;
    if (start > bundle->size)
        return false;
    memcpy(&sizes, bundle->bytes + start - sizeof sizes, sizeof sizes);
    const size_t room = bundle->size - start;
    if (sizes.name_size >= room || sizes.data_size >= room - sizes.name_size - 1)
        return false;
    const char *name = bundle->bytes + start;
    const char *data = name + sizes.name_size + 1;
    if (name[sizes.name_size] || data[sizes.data_size])
        return false;
    *entry = (struct bundle_entry){name, data, sizes.data_size};
    return true;
}

bool bundle_read(struct bundle *bundle, const char *bytes, size_t room)
{
    struct header header;
    if (!bundle_is_present(bytes, room))
        return fail("it is not in this version's format");
    memcpy(&header, bytes, sizeof header);
    if (header.size < sizeof header || header.size > room)
        return fail("its length is wrong");
    if (header.checksum != checksum(bytes, header.size))
        return fail("its checksum is wrong");
    *bundle = (struct bundle){memcpy(g_malloc0_n(header.size, 1), bytes, header.size), header.size};
    struct bundle_entry last = {0};
    while (bundle_next(bundle, &last))
        continue;
    return end_of(bundle, &last) == bundle->size || fail("a part of it is malformed");
}

const char *bundle_text(const struct bundle *bundle, const char *name)
{
    for (struct bundle_entry entry = {0}; bundle_next(bundle, &entry);)
        if (g_str_equal(entry.name, name))
            return entry.data;
    return "";
}
