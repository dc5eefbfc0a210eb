/* The rows that --case and --path choose. */
#pragma once

#include "results/set/load.h"
#include "util/strings.h"

/* An empty list takes all. Zeroed means every row. */
struct selection {
    struct strings cases, paths; /* globs */
};

static inline bool selection_is_made(const struct selection *selection)
{
    return selection->cases.count || selection->paths.count;
}

bool selection_takes(const struct selection *selection, const struct key *key);
/*
 * Fails unless each glob takes one of the rows, so that a misspelt one cannot go unnoticed. False
 * has set fail_message().
 */
bool selection_check(const struct selection *selection, const struct keys *rows);
/* A glob that takes none of the rows, or NULL. */
const char *selection_unmet(const struct selection *selection, const struct keys *rows);
/* As typed in a shell: "--case 'getrandom-*' --path libc,vdso". Interned; "" if none is made. */
const char *selection_options(const struct selection *selection);

/*
 * Leaves the set's results with the chosen rows, and gives them as they were. Those borrow all but
 * their rows, counters and offsets.
 */
struct set selection_narrow(const struct selection *selection, struct set *set);
void selection_free_whole(struct set *whole);
