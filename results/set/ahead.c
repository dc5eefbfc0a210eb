#include "results/set/ahead.h"

/* More would mostly wait for the work that is not shared. */
enum { MOST_HELPERS = 3 };

static void *load_queued(void *queue)
{
    for (struct result *result; (result = g_async_queue_try_pop(queue));)
        if (!store_load_rows(result, LOAD_SUMMARY))
            result_drop_rows(result);
    return NULL;
}

void ahead_load(const struct subset *groups, size_t count)
{
    g_autoptr(GAsyncQueue) queue = g_async_queue_new();
    for (const struct subset *group = groups; group < groups + count; group++)
        for (size_t i = 0; i < group->count; i++)
            if (!group->results[i]->absence && !group->results[i]->row_count)
                g_async_queue_push(queue, (void *)group->results[i]);
    GThread *helpers[MOST_HELPERS] = {0};
    for (size_t i = 0; i < MOST_HELPERS && i + 1 < g_get_num_processors(); i++)
        helpers[i] = g_thread_try_new("load", load_queued, queue, NULL);
    load_queued(queue);
    for (size_t i = 0; i < MOST_HELPERS; i++)
        if (helpers[i])
            g_thread_join(helpers[i]);
}
