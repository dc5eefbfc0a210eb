/* A plain series: boots of one guest, which nothing judges. */
#pragma once

#include "runners/qemu/guest.h"

/* Boots `count` times, and writes `folder`/1, `folder`/2 and so on. */
enum exit_status boots_run(const struct guest *guest, unsigned count, const char *folder);
