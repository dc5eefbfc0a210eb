#include "util/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "util/fail.h"
#include "util/memory.h"
#include "util/text.h"

enum { SETTING_LIMIT = 16 << 20 };

const char *file_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool file_is_regular(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

static bool is_pipe(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISFIFO(status.st_mode);
}

FILE *file_open(const char *path)
{
    if (is_pipe(path)) {
        fail_set(false, "%s is a pipe, not a regular file", path);
        return NULL;
    }
    FILE *file = fopen(path, "re");
    if (!file)
        fail_set(true, "cannot read %s", path);
    return file;
}

/* Not g_file_get_contents(), which has no limit and would read /dev/zero for ever. */
char *file_read(const char *path, size_t limit, size_t *size)
{
    g_autoptr(FILE) file = file_open(path);
    GString *bytes = g_string_new("");
    char block[BUFSIZ];
    for (size_t got; file && bytes->len <= limit && (got = fread(block, 1, sizeof block, file));)
        g_string_append_len(bytes, block, (gssize)got);
    const bool whole =
        file && (!ferror(file) || fail_errno("cannot read %s", path)) &&
        (bytes->len <= limit || fail("%s is larger than the limit of %zu bytes", path, limit));
    if (size)
        *size = bytes->len;
    return g_string_free(bytes, !whole);
}

const char *file_sha256(const char *path)
{
    g_autoptr(FILE) stream = file_open(path);
    if (!stream)
        return NULL;
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    guchar block[BUFSIZ];
    while (!feof(stream) && !ferror(stream))
        g_checksum_update(sum, block, (gssize)fread(block, 1, sizeof block, stream));
    if (!ferror(stream))
        return text_intern(g_checksum_get_string(sum));
    fail_set(true, "cannot read %s", path);
    return NULL;
}

char *file_read_setting(const char *format, ...)
{
    g_autofree char *path = TEXT_OF_ARGUMENTS(format);
    char *contents = file_read(path, SETTING_LIMIT, NULL);
    return contents ? g_strstrip(contents) : g_strdup("");
}

/* O_NONBLOCK, for the opening only, makes a pipe without a reader fail rather than wait for one. */
FILE *file_create(const char *path)
{
    const int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NONBLOCK, 0666);
    if (fd >= 0 && fcntl(fd, F_SETFL, 0) == 0)
        return memory_require(fdopen(fd, "w"));
    if (errno == ENXIO && is_pipe(path))
        fail_set(false, "%s is a pipe that nothing reads", path);
    else
        fail_set(true, "cannot create %s", path);
    if (fd >= 0)
        close(fd);
    return NULL;
}

bool file_close(FILE *file, const char *path)
{
    /* Pipes and terminals cannot be synced, and say so with EINVAL. */
    const bool written =
        (fflush(file) == 0 && !ferror(file) && (fsync(fileno(file)) == 0 || errno == EINVAL)) ||
        fail_errno("cannot write %s", path);
    if (fclose(file) != 0 && written)
        return fail_errno("cannot write %s", path);
    return written;
}

/* Unbuffered, so that a kill cannot come between two parts. */
bool file_write(const char *path, const void *bytes, size_t size)
{
    FILE *file = file_create(path);
    if (!file)
        return false;
    setvbuf(file, NULL, _IONBF, 0);
    fwrite(bytes, 1, size, file);
    if (file_close(file, path))
        return true;
    if (file_is_regular(path) && truncate(path, 0) != 0)
        fail_set(false, "%s; a part of it is left", fail_message());
    return false;
}

static bool copy_acl(const char *from, const char *to)
{
    static const char name[] = "system.posix_acl_access";
    g_autofree char *value = g_malloc(XATTR_SIZE_MAX);
    const ssize_t size = getxattr(from, name, value, XATTR_SIZE_MAX);
    if (size >= 0)
        return setxattr(to, name, value, (size_t)size, 0) == 0;
    return removexattr(to, name) == 0 || errno == ENODATA || errno == ENOTSUP;
}

bool file_copy_access(const char *from, const char *to)
{
    struct stat old, new;
    if (stat(from, &old) != 0 || stat(to, &new) != 0)
        return fail_errno("cannot read %s", from);
    mode_t mode = old.st_mode & (S_ISDIR(old.st_mode) ? 07777 : 0777);
    /* Only root can give a file away. Under another group, that group gets what others had. */
    if (chown(to, old.st_uid, old.st_gid) != 0 && chown(to, (uid_t)-1, old.st_gid) != 0)
        mode &= ~S_IRWXG | (mode & S_IRWXO) << 3;
    /* FAT and SMB give all files one mode, and may refuse to set even that. */
    return (copy_acl(from, to) && (chmod(to, mode) == 0 || (new.st_mode & 07777) == mode)) ||
           fail_errno("cannot keep the mode of %s", from);
}

int file_in_memory(void)
{
    const int fd = memfd_create("vdsobench", MFD_CLOEXEC);
    if (fd < 0)
        fail_set(true, "cannot make a file in memory with memfd_create");
    return fd;
}

FILE *file_shared(void)
{
    const int first = file_in_memory();
    if (first < 0)
        return NULL;
    /* The copy stays open across exec, and never takes the number of a closed standard stream. */
    const int copy = fcntl(first, F_DUPFD, STDERR_FILENO + 1);
    FILE *file = copy < 0 ? NULL : fdopen(copy, "r+");
    if (!file)
        fail_set(true, "cannot create a file in memory");
    close(first);
    return file;
}

const char *file_path_of(FILE *file)
{
    return text_of("/proc/self/fd/%d", fileno(file));
}
