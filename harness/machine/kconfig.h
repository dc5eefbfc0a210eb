/* The kernel's build configuration, as far as it bears on kernel entry. */
#pragma once

#include "results/result.h"

/* The listed options that the text of a .config sets, without CONFIG_ and =y. Allocated. */
char *kconfig_select(const char *config);
/* Whether system calls randomise the kernel's stack: "on", "off", or "" if that cannot be told. */
const char *kconfig_stack_randomisation(const char *config, const char *boot_options);
/* Needs the record of the kernel. */
void kconfig_record(struct result *result);
