#include "report/render/seal.h"

#include "util/file.h"
#include "util/text.h"

#define OPENING "vdsobench wrote %s with SHA-256 "

enum { PNG_END_SIZE = 12 };

static bool is_png(const char *name)
{
    return g_str_has_suffix(name, ".png");
}

static uint32_t png_crc(const char *bytes, size_t size)
{
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < size; i++) {
        crc ^= (uint8_t)bytes[i];
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return ~crc;
}

/* A chunk is the length of its data, its type, the data, and a CRC of the last two. */
static GString *png_comment(const char *text)
{
    static const char head[] = "tEXtComment";
    GString *chunk = g_string_append(g_string_new_len(head, sizeof head), text);
    const uint32_t length = GUINT32_TO_BE((uint32_t)(chunk->len - strlen("tEXt")));
    const uint32_t crc = GUINT32_TO_BE(png_crc(chunk->str, chunk->len));
    g_string_prepend_len(chunk, (const char *)&length, sizeof length);
    return g_string_append_len(chunk, (const char *)&crc, sizeof crc);
}

static const char *sum_of(const char *bytes, size_t size)
{
    g_autofree char *sum =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)bytes, size);
    return text_intern(sum);
}

/* Its length depends on the name alone. */
static GString *seal_of(const char *name, const char *bytes, size_t size)
{
    const char *text = text_of(OPENING "%s", name, sum_of(bytes, size));
    if (g_str_has_suffix(name, ".gp") || g_str_has_suffix(name, ".dat"))
        return g_string_new(text_of("# %s\n", text));
    return is_png(name) ? png_comment(text) : g_string_new(text_of("<!-- %s -->\n", text));
}

/* The bytes that follow a seal: it goes last, but before the chunk that ends a PNG. */
static size_t tail_size(const char *name, size_t size)
{
    return is_png(name) ? MIN(size, PNG_END_SIZE) : 0;
}

bool seal_file(const char *path)
{
    const char *name = file_base_name(path);
    size_t size;
    g_autofree char *bytes = file_read(path, SEAL_LARGEST_FILE, &size);
    if (!bytes)
        return false;
    g_autoptr(GString) seal = seal_of(name, bytes, size);
    g_autoptr(GString) sealed = g_string_new_len(bytes, (gssize)size);
    g_string_insert_len(sealed, (gssize)(size - tail_size(name, size)), seal->str,
                        (gssize)seal->len);
    return file_write(path, sealed->str, sealed->len);
}

static bool is_intact(const char *name, const char *bytes, size_t size)
{
    g_autoptr(GString) any = seal_of(name, "", 0);
    const size_t end = size - tail_size(name, size);
    if (end < any->len)
        return false;
    const size_t start = end - any->len;
    g_autoptr(GString) rest = g_string_new_len(bytes, (gssize)start);
    g_string_append_len(rest, bytes + end, (gssize)(size - end));
    g_autoptr(GString) seal = seal_of(name, rest->str, rest->len);
    return memcmp(bytes + start, seal->str, seal->len) == 0;
}

enum seal seal_check(const char *name, const char *bytes, size_t size)
{
    const char *opening = text_of(OPENING, name);
    if (!memmem(bytes, size, opening, strlen(opening)))
        return SEAL_NONE;
    return is_intact(name, bytes, size) ? SEAL_INTACT : SEAL_BROKEN;
}

static const char *note_of(const char *name, const char *bytes, size_t size)
{
    return text_of("# gnuplot drew %s with SHA-256 %s\n", name, sum_of(bytes, size));
}

bool seal_note_drawn(const char *script_path, const char *image_path)
{
    size_t size;
    g_autofree char *image = file_read(image_path, SEAL_LARGEST_FILE, &size);
    g_autofree char *script = image ? file_read(script_path, SEAL_LARGEST_FILE, NULL) : NULL;
    if (script)
        text_append(&script, "%s", note_of(file_base_name(image_path), image, size));
    return script && file_write(script_path, script, strlen(script));
}

bool seal_is_drawn_by(const char *script, const char *name, const char *bytes, size_t size)
{
    return strstr(script, note_of(name, bytes, size));
}
