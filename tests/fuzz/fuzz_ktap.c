/* A host's verify.ktap: it passes only with a plan, and never with a failed check after it. */
#include <assert.h>
#include <stdlib.h>

#include "results/ktap.h"
#include "tests/fuzz/fuzz.h"
#include "util/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = g_strndup((const char *)data, size);
    char *problem = ktap_failure(text, &(struct ktap_tally){0});
    assert(problem || strstr(text, "1.."));
    free(problem);
    text_append(&text, "\nnot ok 1 planted\n");
    problem = ktap_failure(text, &(struct ktap_tally){0});
    assert(problem);
    free(problem);
    free(text);
    return 0;
}
