/* The wrappers of --under: their names and commands, and what a result says of them. */
#pragma once

#include "results/result.h"
#include "util/strings.h"

struct wrapper {
    const char *name;
    struct strings command; /* its first word is the program's path */
    const char *outline;    /* as wrapper_outline() gives the command */
    const char *sha256;     /* of all its words as they were given */

    /* What the run has learnt of it. */
    bool has_worked;   /* the latest time */
    bool is_announced; /* as slow */
    const char *hang;  /* once it hung, the reason for any further rows */
    double start_s;    /* the least that it has added to a worker; 0 at first */
    bool lets_go;      /* of a child of the worker, so that it cannot stay for later workers */
};

/* Beside a worker's life, which is about 20 ms. */
static inline bool wrapper_is_slow(const struct wrapper *wrapper)
{
    return wrapper->start_s > 0.1;
}

typedef struct wrappers {
    struct wrapper *items;
    size_t count;
} auto_wrappers;

/* Of words NAME=COMMAND. False has set fail_message(). The list needs freeing either way. */
bool wrappers_parse(const struct strings *words, struct wrappers *wrappers);
void wrappers_free(struct wrappers *wrappers);
/* The one whose name is the first `length` bytes of `text`, or NULL. */
struct wrapper *wrappers_find(const struct wrappers *wrappers, const char *text, size_t length);
/*
 * A valid NAME=COMMAND, with only the program's base name and the names of options. The other
 * words may be paths or secrets.
 */
const char *wrapper_outline(const char *word);
void wrappers_record(const struct wrappers *wrappers, struct result *result);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(auto_wrappers, wrappers_free)
