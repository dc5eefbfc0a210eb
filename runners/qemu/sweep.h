/* A sweep: the boots that price a guest's mitigations, in rounds. */
#pragma once

#include "runners/qemu/guest.h"

/* Refuses a settled guest whose figures would price nothing. */
bool sweep_check_accel(const struct guest *guest);
/* Starts or continues it in `folder`, and prints the bill. */
enum exit_status sweep_run(const struct guest *guest, unsigned rounds, const char *folder);
