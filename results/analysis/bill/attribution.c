#include "results/analysis/bill/attribution.h"

#include "results/analysis/bill/across.h"
#include "util/memory.h"
#include "util/text.h"

/* Two states whose records differ in one mitigation and in nothing else. */
struct proof {
    const struct active *active;
    const struct booted *with, *without;
};

struct attribution {
    struct bill *bill;
    struct proof *found;
    size_t count;
};

struct party attribution_party(const struct booted *state)
{
    return (struct party){state->results, state->name};
}

/* A mitigation can cost more or less beside others, so the pair nearest the defaults wins. */
static bool is_better(const struct setup *setup, const struct proof *a, const struct proof *b)
{
    const int order = (b->with == setup->defaults || b->without == setup->defaults) -
                              (a->with == setup->defaults || a->without == setup->defaults)
                          ?: (int)b->with->posture.count - (int)a->with->posture.count;
    return order ? order < 0
                 : MIN(a->with->boots, a->without->boots) > MIN(b->with->boots, b->without->boots);
}

static struct proof *proof_for(const struct attribution *attribution, const char *title)
{
    for (size_t i = 0; i < attribution->count; i++)
        if (attribution->found[i].active->title == title)
            return &attribution->found[i];
    return NULL;
}

static void try_pair(struct attribution *attribution, const struct booted *with,
                     const struct booted *without)
{
    if (with->posture.count <= without->posture.count)
        return;
    g_auto(auto_posture_change) change = posture_change(&with->posture, &without->posture);
    if (!change.only)
        return;
    const struct proof proof = {change.only, with, without};
    struct proof *earlier = proof_for(attribution, change.only->title);
    if (!earlier)
        *APPEND(attribution->found, attribution->count) = proof;
    else if (is_better(attribution->bill->setup, &proof, earlier))
        *earlier = proof;
}

/* Whether the defaults have it, and the total too if there is one. */
static bool is_billed(const struct setup *setup, const struct active *active)
{
    const struct active *own = posture_find(&setup->defaults->posture, active->name);
    if (!own || own->title != active->title || !setup->all_off)
        return own && own->title == active->title;
    g_auto(auto_posture_change) total =
        posture_change(&setup->defaults->posture, &setup->all_off->posture);
    return strings_contain(&total.removed, active->title);
}

/* Two states that both have something that the defaults lack give a price under that. */
static enum bill_kind kind_of(const struct setup *setup, const struct proof *proof)
{
    g_auto(auto_posture_change) apart =
        posture_change(&setup->defaults->posture, &proof->with->posture);
    return is_billed(setup, proof->active) && !apart.added.count && !apart.others.count
               ? LINE_MITIGATION
               : LINE_EXTRA;
}

static void add_mitigations(const struct attribution *attribution, enum bill_kind kind)
{
    struct bill *bill = attribution->bill;
    for (const struct proof *proof = attribution->found;
         proof < attribution->found + attribution->count; proof++)
        if (kind_of(bill->setup, proof) == kind)
            across_price(bill, line_add(bill, kind, proof->active->name, proof->active->title),
                         attribution_party(proof->with), attribution_party(proof->without));
}

static void add_total(const struct attribution *attribution)
{
    struct bill *bill = attribution->bill;
    const struct setup *setup = bill->setup;
    across_price(bill, line_add(bill, LINE_TOTAL, "total", "all mitigations"), bill->reference,
                 attribution_party(setup->all_off));
    EACH_ACTIVE (active, &setup->defaults->posture)
        if (posture_can_switch(&setup->defaults->posture, active) && !is_billed(setup, active)) {
            strings_add_printf(&bill->left_on, "%s%s", active->title,
                               active->assumed ? " (if on)" : "");
            bill->is_total_short |= !active->assumed;
        }
    if (line_find(bill, LINE_MITIGATION))
        across_find_remainder(bill, line_add(bill, LINE_REMAINDER, "remainder", "remainder"));
}

static bool is_used(const struct attribution *attribution, const struct booted *state)
{
    const struct setup *setup = attribution->bill->setup;
    bool used = state == setup->defaults || state == setup->all_off;
    for (size_t i = 0; i < attribution->count; i++)
        used |= attribution->found[i].with == state || attribution->found[i].without == state;
    return used;
}

static void add_unattributed(struct bill *bill, const struct booted *state)
{
    const bool by_options = state->name != bill->setup->defaults->name;
    const char *name = by_options ? state->name : state->posture.result->name;
    struct bill_line *line =
        line_add(bill, LINE_UNATTRIBUTED, name,
                 text_of("%s %s", by_options ? "booted with" : "result", name));
    line->change = posture_change(&bill->setup->defaults->posture, &state->posture);
    across_price(bill, line, attribution_party(state), bill->reference);
}

/* One that may never have been on is named only if its option is part of the total. */
static void list_unpriced(const struct attribution *attribution)
{
    const struct setup *setup = attribution->bill->setup;
    const struct posture *defaults = &setup->defaults->posture;
    EACH_ACTIVE (active, defaults) {
        const struct proof *proof = proof_for(attribution, active->title);
        if ((!active->rule || posture_can_switch(defaults, active)) && is_billed(setup, active) &&
            (setup->all_off || !active->assumed) &&
            !(proof && kind_of(setup, proof) == LINE_MITIGATION))
            strings_add(&attribution->bill->unpriced, active->title);
    }
}

void attribution_add_lines(struct bill *bill)
{
    const struct setup *setup = bill->setup;
    struct attribution attribution = {.bill = bill};
    for (size_t without = 0; without < setup->count; without++)
        for (size_t with = 0; with < setup->count; with++)
            try_pair(&attribution, &setup->states[with], &setup->states[without]);
    add_mitigations(&attribution, LINE_MITIGATION);
    if (setup->all_off)
        add_total(&attribution);
    add_mitigations(&attribution, LINE_EXTRA);
    for (size_t i = 0; i < setup->count; i++)
        if (!is_used(&attribution, &setup->states[i]))
            add_unattributed(bill, &setup->states[i]);
    list_unpriced(&attribution);
    g_free(attribution.found);
}
