/* The seccomp programs of the conditions. Each lasts as long as the driver. */
#pragma once

#include <linux/filter.h>
#include <stdbool.h>

bool filter_make_allow(struct sock_fprog *filter);
bool filter_make_args(struct sock_fprog *filter);
bool filter_make_container(struct sock_fprog *filter);
