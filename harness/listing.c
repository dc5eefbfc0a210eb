#include "harness/listing.h"

#include "harness/workers.h"
#include "util/memory.h"
#include "util/text.h"

enum { TIMEOUT_S = 30 };

static bool receive_case(void *context, const struct reply *reply)
{
    struct listing *listing = context;
    const struct wire_case *listed = reply->items;
    for (int path = 0; path < PATH_COUNT; path++)
        if (listed->traits[path].suite > SUITE_CROSSINGS ||
            listed->traits[path].crossing > CROSSING_VMEXIT)
            return false;
    if (!*listed->name || !listed->operations_per_pass || listed->name[WIRE_NAME_SIZE - 1] ||
        listed->opt_in_word[WIRE_NAME_SIZE - 1] || listed->listed_as[WIRE_TEXT_SIZE - 1])
        return false;
    *APPEND(listing->cases, listing->count) = *listed;
    return true;
}

bool listing_ask(const char *program, struct listing *listing)
{
    const struct launch launch = {.program = program,
                                  .head.job = JOB_LIST,
                                  .mute = true,
                                  .timeout_s = TIMEOUT_S,
                                  .receive = receive_case,
                                  .context = listing};
    struct ending ending;
    return launch_worker(&launch, &ending) && launch_ended_well(program, &ending);
}

static bool ask_own(const char *word, struct listing *listing)
{
    g_autofree char *program = worker_find(word);
    return program && listing_ask(program, listing);
}

bool listing_of_worker(const char *word, const char *programs, struct listing *listing)
{
    if (text_index(worker_names, word) < 0)
        return ask_own(word, listing);
    g_autofree char *file = worker_file_name(word);
    g_autofree char *program = programs ? g_build_filename(programs, file, NULL) : NULL;
    if (program && listing_ask(program, listing))
        return true;
    for (const char *const *name = worker_names; *name; name++)
        if (ask_own(*name, listing))
            return true;
    return false;
}

void listing_free(struct listing *listing)
{
    g_free(listing->cases);
}
