/* The mitigations that a result had on, and what separates one result's from another's. */
#pragma once

#include "results/mitigations/catalogue.h"
#include "util/strings.h"

/* Its text is interned. */
struct active {
    const struct mitigation *rule; /* NULL for one that the catalogue lacks */
    const char *name;              /* the rule's, or else "sysfs:FILE" */
    const char *title;             /* its parts' labels, or else the kernel's words */
    size_t parts;
    bool unlisted; /* sysfs does not show it */
    bool assumed;  /* nor does the result record whether it was on */
};

/* `g_auto(auto_posture)` frees it. */
typedef struct posture {
    const struct result *result;
    struct active *items; /* in the catalogue's order */
    size_t count;
} auto_posture;

/* From one posture to another. `g_auto(auto_posture_change)` frees it. */
typedef struct posture_change {
    struct strings removed, added; /* titles; one that changed its form is in both */
    struct strings others;         /* settings and boot options that no mitigation explains */
    const struct active *only;     /* of the first posture, if its removal is all that changed */
    bool is_of_mitigations;        /* some differ, or boot options that steer them */
} auto_posture_change;

struct posture posture_of(const struct result *result);
void posture_free(struct posture *posture);
/* Whether the result records sysfs's list at all. */
bool posture_is_recorded(const struct result *result);
/* NULL if it is off. */
const struct active *posture_find(const struct posture *posture, const char *name);
/* Its boot options that switch something off, sorted; or "". */
const char *posture_already_off(const struct posture *posture);
bool posture_is_of_guest(const struct posture *posture);
/* Whether it is microcode's, and the machine a guest. */
bool posture_host_decides(const struct posture *posture, const struct mitigation *rule);
/* Whether a boot can price it on that machine. */
bool posture_can_switch(const struct posture *posture, const struct active *active);

struct posture_change posture_change(const struct posture *from, const struct posture *to);
void posture_change_free(struct posture_change *change);

#define EACH_ACTIVE(each, posture)                                                                 \
    for (const struct active *(each) = (posture)->items;                                           \
         (each) != (posture)->items + (posture)->count; (each)++)

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(auto_posture, posture_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(auto_posture_change, posture_change_free)
