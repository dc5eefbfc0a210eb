/*
 * What the host and the guest's init say to each other, as the names of entries in two bundles.
 *
 * The job is a file in the initramfs. The answer goes into the memory of QEMU's ivshmem device,
 * which init maps through sysfs: that takes no driver, and megabytes of samples cross at once.
 */
#pragma once

#define JOB_FILE "/.vdsobench-job"
#define JOB_DRIVER "driver"
#define JOB_FOLDER "folder"     /* the working directory */
#define JOB_VARIABLE "variable" /* NAME=VALUE; may repeat */
#define JOB_ARGUMENT "argument" /* of `run`; may repeat */
#define JOB_CHECK "check"       /* "doctor" or "verify"; may repeat */
#define JOB_COUNTS "exact"      /* "yes" if the run counts instructions */

#define ANSWER_FILE "file/"        /* and the name of a file of the result */
#define ANSWER_OUTPUT "output"     /* what `run` printed */
#define ANSWER_MESSAGES "messages" /* a command's standard error; may repeat */
#define ANSWER_FINDING "finding"   /* a command that exited with 1; may repeat */
#define ANSWER_TROUBLE "trouble"   /* why there is no result */

/* Where `run` writes in the guest. */
#define GUEST_RESULT "/.vdsobench-result"
