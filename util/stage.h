/*
 * A stage is a hidden, private folder in which files are written before they are moved into place.
 * Its process holds a lock on it, so a stage without one is the leftover of a killed command.
 * Functions that return false have set fail_message().
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define STAGE_PREFIX ".vdsobench-partial-"

/* `g_auto(auto_stage) stage = {0}` closes itself. */
typedef struct stage {
    char *files; /* where to write; it is made as any new folder beside the stage would be */
    char *path;
    int lock;
    unsigned deferred;
} auto_stage;

/*
 * Opens a stage in `folder`, and clears the leftovers that it finds of its kind. Stages of one
 * `name` take turns; with NULL there may be many at once. Interrupts are deferred while it is open.
 */
bool stage_open(struct stage *stage, const char *folder, const char *name);
/* Moves a file into `folder`. It takes the mode, owner and ACL of a regular file that it replaces.
 */
bool stage_move(const struct stage *stage, const char *name, const char *folder);
/* Removes it with what is left in it, and then dies of an interrupt that it deferred. */
void stage_close(struct stage *stage);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(auto_stage, stage_close)
