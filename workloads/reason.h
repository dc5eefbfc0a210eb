/* Why a row has no figures, for programs. The reason in words, beside it, is for people alone. */
#pragma once

enum reason {
    REASON_UNKNOWN,
    REASON_NONE, /* the row is ok */

    /* From the workload. */
    REASON_NO_VDSO,       /* the process has no vDSO */
    REASON_NO_SYMBOL,     /* the vDSO lacks the function */
    REASON_NO_PATH,       /* the architecture or the kernel lacks this way to call */
    REASON_NOT_IN_LIBC,   /* the libc lacks the function */
    REASON_NOT_IN_KERNEL, /* the kernel or the machine lacks what the call asks for */
    REASON_CALL_ERROR,    /* the call returned an error that nothing explains */
    REASON_SET_UP,        /* the workload could not set up its state */

    /* From the harness. */
    REASON_CONDITION,    /* the condition cannot be applied, or would change nothing */
    REASON_PLACEMENT,    /* the threads cannot be placed as asked */
    REASON_WORKER_FAULT, /* the worker crashed or hung, or the call's result was wrong */

    /* From an importer, and from a report. */
    REASON_NOT_TESTED,
    REASON_WITHHELD,

    REASON_UNPROVED, /* the kernel did not count one of the declared crossings for each call */
    REASON_TOO_SLOW, /* a read of the device takes too long for a run to time it */
};
