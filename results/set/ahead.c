#include "results/set/ahead.h"

enum { BATCH_GROUPS = 64 };

static void *load_queued(void *queue)
{
    for (struct result *result; (result = g_async_queue_try_pop(queue));)
        if (!store_load_rows(result, LOAD_SUMMARY))
            result_drop_rows(result);
    return NULL;
}

static void start_batch(struct ahead *ahead, size_t first)
{
    const struct partition *partition = ahead->partition;
    ahead->queue = g_async_queue_new();
    for (size_t at = first; at < MIN(first + BATCH_GROUPS, partition->count); at++) {
        const struct subset *group = &partition->groups[at];
        for (size_t i = 0; i < group->count; i++)
            if (!group->results[i]->absence && !group->results[i]->row_count)
                g_async_queue_push(ahead->queue, (void *)group->results[i]);
    }
    for (size_t i = 0; i < AHEAD_HELPERS && i + 1 < g_get_num_processors(); i++)
        ahead->helpers[i] = g_thread_try_new("load", load_queued, ahead->queue, NULL);
}

/* The caller loads what is left, which is everything where no thread could start. */
void ahead_finish(struct ahead *ahead)
{
    if (!ahead->queue)
        return;
    load_queued(ahead->queue);
    for (size_t i = 0; i < AHEAD_HELPERS; i++)
        g_clear_pointer(&ahead->helpers[i], g_thread_join);
    g_clear_pointer(&ahead->queue, g_async_queue_unref);
}

struct subset ahead_take(struct ahead *ahead)
{
    if (!ahead->taken)
        start_batch(ahead, 0);
    if (ahead->taken % BATCH_GROUPS == 0) {
        ahead_finish(ahead);
        start_batch(ahead, ahead->taken + BATCH_GROUPS);
    }
    return ahead->partition->groups[ahead->taken++];
}
