/* Files. Functions that return false, NULL or -1 have set fail_message(), unless noted. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

/* `g_autoptr(FILE)` is for reading: it ignores an error in closing. */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

/* Points into `path`, past its last slash. */
const char *file_base_name(const char *path);
/* Follows links, and sets no message. */
bool file_is_regular(const char *path);

/* Opens it for reading. A pipe is refused, since opening one can wait for ever. */
FILE *file_open(const char *path);
/* The whole file with a terminator after it; `size` may be NULL. More than `limit` is an error. */
char *file_read(const char *path, size_t limit, size_t *size);
/* The SHA-256 of its contents in hexadecimal, interned. */
const char *file_sha256(const char *path);
/* A trimmed /proc or /sys file; "" when it cannot be read, since any of them may be absent. */
char *file_read_setting(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* A pipe must have a reader already. */
FILE *file_create(const char *path);
/* Flushes, syncs and closes, and reports any write that failed since file_create(). */
bool file_close(FILE *file, const char *path);
/* Creates, writes and closes. A write that fails leaves the file empty. */
bool file_write(const char *path, const void *bytes, size_t size);
/* Gives `to` the mode and ACL of `from`, and its owner and group as far as this user may. */
bool file_copy_access(const char *from, const char *to);
/* The descriptor of a nameless file in memory, closed on exec. */
int file_in_memory(void);
/* Such a file that child processes inherit, so that they can open it by file_path_of(). */
FILE *file_shared(void);
const char *file_path_of(FILE *file);
