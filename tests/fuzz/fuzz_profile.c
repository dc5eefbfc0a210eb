/* A seccomp profile: a program that loads stays within itself, and a refusal names the file. */
#include <assert.h>

#include "harness/profile/profile.h"

#include "tests/fuzz/fuzz.h"
#include "util/fail.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *path = put_scratch_file("profile", data, size);
    struct profile profile;
    if (profile_read(path, &profile)) {
        const struct sock_fprog *program = &profile.program;
        assert(program->len > 0 && program->len <= BPF_MAXINSNS);
        assert(program->filter[program->len - 1].code == (BPF_RET | BPF_K));
        assert(profile.is_json || memcmp(program->filter, data, size) == 0);
    } else {
        assert(strstr(fail_message(), path));
    }
    profile_free(&profile);
    return 0;
}
