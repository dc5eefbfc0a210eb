/* Seccomp programs as bytes, which seccomp_export_bpf() writes and bubblewrap takes. */
#pragma once

#include <linux/filter.h>
#include <stdbool.h>
#include <stddef.h>

/*
 * Copies the program, which the caller frees. Fails, naming the instruction, for one that the
 * kernel would reject, that is for another architecture, or whose verdicts cannot be honoured.
 */
bool bpf_take(const void *bytes, size_t size, struct sock_fprog *program);
