/* Picks the publishable facts out of the kernel's text files. Each result is allocated. */
#pragma once

#include "util/strings.h"

/* The value of the first "name : value" line, as in /proc/cpuinfo; "" if there is none. */
char *parse_field(const char *text, const char *name);
/* The options that bear on cost; the rest can hold disk ids, addresses and secrets. */
char *parse_boot_options(const char *command_line);
/* The values that the boot options give to `name`, in order and without quotes. */
struct strings parse_option_values(const char *options, const char *name);
/* The compiler in /proc/version, without the builder's user and host. */
char *parse_kernel_compiler(const char *version);
/* The words of `text` that match one of the NULL-terminated globs; * matches no slash. */
char *parse_matching_words(const char *text, const char *const *patterns);
/* The mode in an AppArmor label, without the profile, whose name can be a path; "" if none. */
char *parse_apparmor_mode(const char *label);
