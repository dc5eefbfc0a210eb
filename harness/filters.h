/* The seccomp programs of the conditions. Each lasts as long as the driver. */
#pragma once

#include <glib.h>
#include <linux/filter.h>
#include <stdbool.h>
#include <stdint.h>

bool filter_make_allow(struct sock_fprog *filter);
bool filter_make_args(struct sock_fprog *filter);
bool filter_make_container(struct sock_fprog *filter);

/* A filter of libseccomp's, for seccomp_release() to free. */
void *filter_start(uint32_t default_action);
/* Appends that filter's program to `code`. */
bool filter_export(void *context, GByteArray *code);
