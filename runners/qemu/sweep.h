/* A sweep: the boots that price a guest's mitigations, in rounds. */
#pragma once

#include "harness/request.h"
#include "runners/qemu/guest.h"

/* Adds the default cases to the guest's arguments, and refuses cases that leave the bill empty. */
bool sweep_choose_cases(struct guest *guest, const struct run_request *request);
/* Refuses a settled guest whose figures would price nothing. */
bool sweep_check_accel(const struct guest *guest);
/* Starts or continues it in `folder`, and prints the bill. */
enum exit_status sweep_run(const struct guest *guest, unsigned rounds, const char *folder);
