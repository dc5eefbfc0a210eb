/* The files that ship with the driver, found from its own path. NULL has set fail_message(). */
#pragma once

const char *companion_own_path(void);
/* A program or library: beside the driver in the build tree, or in ../libexec/vdsobench. */
char *companion_find(const char *name);
