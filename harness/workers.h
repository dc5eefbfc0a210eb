/* The worker programs: one source, built against different libcs and ABIs. */
#pragma once

/* The names that --worker knows, ended by NULL. */
extern const char *const worker_names[];

/* The program for one of those names or for a path; NULL sets fail_message(). */
char *worker_find(const char *name);
/* The name of a shipped worker's file. */
char *worker_file_name(const char *name);
/*
 * A portable build's dynamic worker may not start on a host with an older libc, or another one.
 * Gives the program that then takes the named worker's place, or NULL.
 */
char *worker_find_fallback(const char *name);
