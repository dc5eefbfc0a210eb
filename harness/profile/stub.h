/* The start that runc gives a filter: calls newer than all that the profile names get ENOSYS. */
#pragma once

#include <glib.h>

/* Fills the empty `code`. `filter` is libseccomp's, and `names` is the set of the named calls. */
void stub_write(void *filter, GHashTable *names, GByteArray *code);
