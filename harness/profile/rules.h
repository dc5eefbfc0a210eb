/* Compiles a JSON profile as Docker and runc do between them. */
#pragma once

#include <linux/filter.h>

#include "harness/profile/syntax.h"

/*
 * `root` is a profile, or an OCI config.json that holds one. The caller frees the program. False
 * has set fail_message(), which names the rule.
 */
bool rules_compile(json_t *root, struct sock_fprog *program, struct strings *notes);
