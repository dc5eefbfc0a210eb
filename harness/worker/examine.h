/* A quick look at rows that work: whether their time is the kernel's, and whether they are slow. */
#pragma once

void examine_job(void);
