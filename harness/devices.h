/*
 * Keeps a device that is slow, or that blocks, from stalling the run. Its rows have workers of
 * their own, under short limits, and what one of them finds out spares the others.
 */
#pragma once

#include "harness/session.h"

bool device_is_read_by(const struct session *session, uint32_t row);
/* Sets the limits of a launch whose one row reads a device. */
void device_limit(const struct session_group *group, double usual_timeout_s, struct launch *launch);
/* The count of pardons that the rows of this row's device share. */
unsigned *device_pardons(const struct session *session, uint32_t row);
/* Gives the row's status and reason to the other rows of its device that are still ok. */
void device_write_off(const struct session_group *group, uint32_t row);
/* Writes the device off if even the fastest of a visit's batches was too slow. */
void device_check_pace(const struct session_group *group, const struct wire_batch *batches,
                       size_t count);
