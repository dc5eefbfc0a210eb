#include "runners/qemu/archive.h"

#include <sys/stat.h>

#include "util/file.h"

enum { FILE_LIMIT = 1 << 30 };

/* Zeros follow, up to a multiple of 4 in the file. */
static void put_padded(FILE *file, const char *bytes, size_t size)
{
    fwrite(bytes ?: "", 1, size, file);
    fwrite("\0\0\0", 1, -ftell(file) & 3, file);
}

static void put_member(struct archive *archive, const char *name, struct archive_member member)
{
    /* Inode, mode, owner, group, links, time, size, device, special device, name size, check. */
    fprintf(archive->file, "070701%08zX%08X%08X%08X%08X%08X%08zX%08X%08X%08X%08X%08zX%08X",
            archive->paths.count, member.mode, 0, 0, 1, 0, member.size, 0, 0, member.major,
            member.minor, strlen(name) + 1, 0);
    put_padded(archive->file, name, strlen(name) + 1);
    put_padded(archive->file, member.bytes, member.size);
}

void archive_add(struct archive *archive, const char *path, struct archive_member member)
{
    const char *name = path + strspn(path, "/");
    if (!*name || strings_contain(&archive->paths, path))
        return;
    g_autofree char *parent = g_strndup(path, (size_t)(file_base_name(path) - path) - 1);
    archive_add(archive, parent, (struct archive_member){.mode = S_IFDIR | 0755});
    strings_add(&archive->paths, path);
    put_member(archive, name, member);
}

bool archive_add_copy(struct archive *archive, const char *path, const char *source)
{
    if (strings_contain(&archive->paths, path))
        return true;
    size_t size;
    g_autofree char *bytes = file_read(source, FILE_LIMIT, &size);
    if (!bytes)
        return false;
    archive_add(archive, path, (struct archive_member){S_IFREG | 0755, 0, 0, bytes, size});
    if (archive->digests) {
        g_autofree char *sum =
            g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)bytes, size);
        strings_add_printf(archive->digests, "%s %s", sum, file_base_name(source));
    }
    return true;
}

void archive_finish(struct archive *archive)
{
    put_member(archive, "TRAILER!!!", (struct archive_member){0});
    strings_free(&archive->paths);
}
