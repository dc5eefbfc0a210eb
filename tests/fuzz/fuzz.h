/* Shared by the libFuzzer targets, which are tests/fuzz/fuzz_*.c. */
#pragma once

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A folder of this process's own, which is removed at exit. */
const char *scratch_folder(void);
/* Writes a file there. The path holds until the next call. */
const char *put_scratch_file(const char *name, const void *data, size_t size);
