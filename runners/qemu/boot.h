/* One boot of a guest into a folder: its answer becomes a result, or its absence a console log. */
#pragma once

#include "results/result.h"
#include "runners/qemu/guest.h"

#define BOOT_LOG_SUFFIX ".console.log"
/* The meta key that lists the guest's commands that exited with 1, if any did. */
#define BOOT_FINDINGS "boot.findings"

enum boot_outcome {
    BOOT_STORED,
    BOOT_GUEST_FAILED, /* it panicked, hung, or gave no usable answer */
    BOOT_HOST_FAILED,  /* QEMU did, or the result cannot be stored */
    BOOT_INTERRUPTED,
};

/* `g_auto(auto_boot)` frees it. */
typedef struct boot {
    /* The caller sets these. */
    const struct guest *guest;
    FILE *initramfs;
    const char *target;            /* a new or empty folder */
    const char *name;              /* for messages; it starts with "boot N" */
    const struct meta_entry *meta; /* for the result; ended by a NULL key */
    double timeout_s;

    enum boot_outcome outcome;
    FILE *console;
    GString *answer;
    struct result result; /* once it is stored */
    double seconds;
} auto_boot;

/* Whether it stored a result. If not, fail_message() and `outcome` say why. */
bool boot_once(struct boot *boot);
/*
 * After a failure, saves the console with the cause in fail_message(), and adds the log's name to
 * that. An earlier log of that name goes. False if it wrote none.
 */
bool boot_save_log(const struct boot *boot, const char *log);
/* Where the log of a boot into `target` goes, unless it is set aside. */
const char *boot_log_of(const char *target);
/* boot_once(), whose outcome replaces an earlier log there: with a new one, or with none. */
bool boot_or_log(struct boot *boot);
void boot_free(struct boot *boot);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(auto_boot, boot_free)
