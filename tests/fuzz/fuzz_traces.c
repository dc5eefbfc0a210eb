/* The files beside a result: whatever they hold, each leaves its mark or is refused by name. */
#include <assert.h>

#include "results/store/traces.h"

#include "tests/fuzz/fuzz.h"
#include "util/fail.h"

static bool read_as(const char *name, const uint8_t *data, size_t size, struct traces *traces)
{
    const char *path = put_scratch_file(name, data, size);
    struct found_folder folder = {.path = (char *)scratch_folder()};
    strings_add(&folder.names, name);
    *traces = (struct traces){0};
    const bool read = traces_read(&folder, traces);
    assert(read || strstr(fail_message(), path));
    strings_free(&folder.names);
    return read;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct traces traces;
    const bool logged = read_as("2.console.log", data, size, &traces);
    assert(logged && traces.failure);
    if (read_as("failed.txt", data, size, &traces))
        assert(traces.failure);
    if (read_as("doctor.json", data, size, &traces))
        assert(traces.diagnosed);
    return 0;
}
