#include "results/counts.h"

#include "results/meta.h"
#include "util/text.h"

const char *counts_unlike(const struct result *a, const struct result *b, const struct key *key)
{
    const char *const keys[] = {"arch",      "boot.cpu_model",
                                "cpu.model", "cpu.id",
                                "boot.qemu", text_of("worker.%s.sha256", key->on[AXIS_WORKER])};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (!meta_agrees(a, b, keys[i]))
            return keys[i];
    return NULL;
}
