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

GString *bundle_new(void)
{
    return g_string_new_len((const char *)&(struct header){0}, sizeof(struct header));
}

void bundle_add(GString *bundle, const char *name, const void *data, size_t size)
{
    const struct entry_sizes sizes = {strlen(name), size};
    g_string_append_len(bundle, (const char *)&sizes, sizeof sizes);
    g_string_append_len(bundle, name, (gssize)sizes.name_size + 1);
    g_string_append_len(bundle, data, (gssize)size);
    g_string_append_len(bundle, (const char[8]){0}, (gssize)(8 - bundle->len % 8));
}

void bundle_add_text(GString *bundle, const char *name, const char *text)
{
    bundle_add(bundle, name, text, strlen(text));
}

void bundle_seal(GString *bundle)
{
    struct header header = {.size = bundle->len, .checksum = checksum(bundle->str, bundle->len)};
    memcpy(header.magic, MAGIC, sizeof header.magic);
    memcpy(bundle->str, &header, sizeof header);
}

bool bundle_is_present(const char *bytes, size_t room)
{
    return room >= sizeof(struct header) && memcmp(bytes, MAGIC, strlen(MAGIC)) == 0;
}

/* Where the entry after this one starts. */
static size_t end_of(const GString *bundle, const struct bundle_entry *entry)
{
    return entry->name ? padded((size_t)(entry->data - bundle->str) + entry->size + 1)
                       : sizeof(struct header);
}

bool bundle_next(const GString *bundle, struct bundle_entry *entry)
{
    struct entry_sizes sizes;
    const size_t start = end_of(bundle, entry) + sizeof sizes;
    if (start > bundle->len)
        return false;
    memcpy(&sizes, bundle->str + start - sizeof sizes, sizeof sizes);
    const size_t room = bundle->len - start;
    if (sizes.name_size >= room || sizes.data_size >= room - sizes.name_size - 1)
        return false;
    const char *name = bundle->str + start;
    const char *data = name + sizes.name_size + 1;
    if (name[sizes.name_size] || data[sizes.data_size])
        return false;
    *entry = (struct bundle_entry){name, data, sizes.data_size};
    return true;
}

bool bundle_read(GString *bundle, const char *bytes, size_t room)
{
    struct header header;
    if (!bundle_is_present(bytes, room))
        return fail("it is not in this version's format");
    memcpy(&header, bytes, sizeof header);
    if (header.size < sizeof header || header.size > room)
        return fail("its length is wrong");
    if (header.checksum != checksum(bytes, header.size))
        return fail("its checksum is wrong");
    g_string_append_len(g_string_truncate(bundle, 0), bytes, (gssize)header.size);
    struct bundle_entry last = {0};
    while (bundle_next(bundle, &last))
        continue;
    return end_of(bundle, &last) == bundle->len || fail("a part of it is malformed");
}

const char *bundle_text(const GString *bundle, const char *name)
{
    for (struct bundle_entry entry = {0}; bundle_next(bundle, &entry);)
        if (g_str_equal(entry.name, name))
            return entry.data;
    return "";
}
