/* The mitigations that vdsobench knows: how a result shows each, and what switches it off. */
#pragma once

#include "results/result.h"

/* What can price a mitigation. */
enum lever {
    LEVER_BOOT,    /* a boot with its options */
    LEVER_PROCESS, /* a condition, since only a process that asks for it pays */
    LEVER_UNSEEN,  /* nothing: no case runs the code that pays */
    LEVER_NONE,    /* nothing: it is compiled in */
};

enum in_use { IN_USE_NO, IN_USE_ASSUMED, IN_USE_YES };

/* One of the things that its options switch off together. */
struct mitigation_part {
    const char *clause; /* a pattern for "FILE: CLAUSE" of sysfs, in any letter case */
    const char *label;
};

enum { MOST_PARTS = 8 };

struct mitigation {
    const char *name;
    const char *arch; /* a pattern; NULL for any */
    struct mitigation_part parts[MOST_PARTS];
    const char *off; /* the boot options that switch it off */
    enum lever lever;
    bool is_microcode;   /* so in a guest, its host decides */
    bool outlasts;       /* mitigations=off may leave it on */
    const char *options; /* a pattern for the names of all options that steer it */
    /* The rest may be NULL. */
    const char *forced_by; /* another's option that overrides `off` */
    const char *takes;     /* a pattern for the labels of others that `off` changes too */
    const char *brings;    /* a pattern for the meta keys that change with it */
    const char *overlaps;  /* the name of one that keeps much of its code running */
    const char *paid;      /* for one that no boot prices: where, or by whom */
    /* Where sysfs does not list it, whether it is on. It then has its first part's label. */
    enum in_use (*unlisted)(const struct result *result);
};

/* Ended by a NULL name. */
extern const struct mitigation catalogue[];

#define ALL_OFF "mitigations=off"

bool catalogue_applies(const struct mitigation *mitigation, const struct result *result);
/* Whether the clause says that nothing is done, or nothing that a call pays for. */
bool catalogue_is_idle(const char *clause);
/* Whether the boot option steers this mitigation; for NULL, any or all of them. */
bool catalogue_steers(const struct mitigation *mitigation, const char *option);
/* Whether it is a word of some mitigation's `off`. */
bool catalogue_lists(const char *option);
/* The same in any spelling, or ALL_OFF. */
bool catalogue_switches_off(const char *option);
/* Whether the option also weakens a mitigation of this title, although sysfs does not show it. */
bool catalogue_weakens(const char *option, const char *title);
/* Whether these unknown words stand in place of a file's usual ones. */
bool catalogue_is_mask(const char *words);
