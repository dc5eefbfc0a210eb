/* What `boot` says on standard error as its boots finish. All the text is interned. */
#pragma once

#include "runners/qemu/boot.h"

/* "under KVM", and for other guests what their results are good for. */
const char *commentary_accel(const struct guest *guest);
/* The kernel's file name, and its boot options if it has any. */
const char *commentary_kernel(const struct guest *guest);
/*
 * A stored boot in one line: `subject` or else its kernel, how long it took, a cost, and its
 * commands' findings.
 */
const char *commentary_line(const struct boot *boot, const char *subject);
/* Passes on the guest's messages after `prefix`, but for those in `said`, to which it adds them. */
void commentary_pass_on(const struct boot *boot, const char *prefix, struct strings *said);
