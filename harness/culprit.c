#include "harness/culprit.h"

#include "util/text.h"

static const char *const places[STAGE_LIMIT] = {
    [STAGE_LOADING] = "while loading the plug-in",
    [STAGE_SET_UP] = "in the plug-in's set_up",
    [STAGE_BEFORE_BATCH] = "in the plug-in's before_batch",
    [STAGE_CALLS] = "in the plug-in's loop",
    [STAGE_TEAR_DOWN] = "in the plug-in's tear_down",
};

void culprit_explain(const struct wire_progress *progress, struct ending *ending)
{
    char *text = ending->text;
    if (progress->cut_off)
        g_strlcpy(text, "the worker's descriptors were closed", WIRE_TEXT_SIZE);
    if (progress->stage < STAGE_LIMIT && places[progress->stage])
        g_strlcat(text, text_of(", %s", places[progress->stage]), WIRE_TEXT_SIZE);
    if (ending->kind == ENDED_HUNG && progress->stage == STAGE_CALLS)
        g_strlcat(text, text_of("; one call may take at most %d ms", LONGEST_CALL_MS),
                  WIRE_TEXT_SIZE);
}
