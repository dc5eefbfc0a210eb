#include "report/pages/history/referral.h"

#include "results/meta.h"
#include "util/text.h"

enum { FEWEST_IN_SERIES = 6 };

/* A series keeps its machine and boot options, while its label, kernel or day moves on. */
static bool has_series(const struct view *view)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL),
                          lengths = g_hash_table_new(NULL, NULL);
    EACH_RUN (run, view) {
        const struct result *result = run->result;
        void *series =
            (void *)text_of("%s\n%s\n%s", meta_get(result, "host"), meta_get(result, "cpu.model"),
                            meta_get(result, "kernel.options"));
        const char *member = text_of("%s\n%s\n%s\n%.10s", (char *)series, meta_get(result, "label"),
                                     meta_get(result, "kernel.release"), meta_get(result, "date"));
        if (meta_is_imported(result) || !g_hash_table_add(seen, (void *)member))
            continue;
        const size_t length = GPOINTER_TO_SIZE(g_hash_table_lookup(lengths, series)) + 1;
        if (length == FEWEST_IN_SERIES)
            return true;
        g_hash_table_insert(lengths, series, GSIZE_TO_POINTER(length));
    }
    return false;
}

void referral_add(struct draft *draft)
{
    if (has_series(draft->view))
        document_item(&draft->doc,
                      "These results look like a series over time. "
                      "To learn when a cost moved, use 'vdsobench history' on their folder.")
            ->mark = MARK_NOTICE;
}
