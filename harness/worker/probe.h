/* Finds out whether each row works, whether it enters the kernel, and roughly what it costs. */
#pragma once

void probe_job(void);
