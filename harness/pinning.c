#include "harness/pinning.h"

#include "harness/sandbox.h"
#include "harness/worker/surroundings.h"
#include "results/meta.h"
#include "util/fail.h"
#include "util/notify.h"
#include "util/text.h"

/* A security module can refuse the call too, so it is also tried for real. */
static const char *why_unbound(const struct session *session, uint32_t cpu)
{
    const char *denial = sandbox_denial(USE_PINNING, BY_ANY_WAY);
    if (denial || topology_bind(&session->topology, (int)cpu))
        return denial;
    return text_intern(fail_message());
}

static bool is_confined(const struct session *session, const char *name)
{
    uint64_t cpu;
    return hwloc_bitmap_weight(session->topology.allowed) == 1 &&
           (!text_to_uint64(name, &cpu) ||
            hwloc_bitmap_isset(session->topology.allowed, (unsigned)cpu));
}

static bool check_choices(const struct session *session, const char *cause)
{
    for (size_t i = 0; i < session->cpus.count; i++) {
        const char *name = session->cpus.items[i];
        if (!g_str_equal(name, key_usual_on(AXIS_CPU)) &&
            (session->unpinned || !is_confined(session, name)))
            return fail("--cpu %s needs pinning, but %s", name, cause);
    }
    return true;
}

static void record(const struct session *session, bool is_gvisor)
{
    meta_set(session->result, "cpu.pinned", "%s", session->unpinned ? "no" : "yes");
    if (!session->unpinned)
        return;
    meta_set(session->result, "cpu.pinning_note", "%s", session->unpinned);
    if (session->timing)
        notify("the workers run unpinned, since %s%s", session->unpinned,
               is_gvisor ? "" : "; to pin them, start the sandbox with an affinity of one CPU");
}

static void warn_of_flat_topology(void)
{
    notify("each CPU is taken for a core of its own, since %s",
           sandbox_denial(USE_TOPOLOGY, BY_ERROR) ?: "/sys shows no topology");
}

bool pinning_choose(struct session *session, uint32_t cpu)
{
    /* With a made-up topology, hwloc reports success and binds nothing. */
    if (!hwloc_topology_is_thissystem(session->topology.hwloc))
        return fail("cannot pin workers, since hwloc describes another machine: unset "
                    "HWLOC_SYNTHETIC, HWLOC_XMLFILE and HWLOC_FSROOT");
    const bool is_gvisor = meta_is(session->result, "machine.sandbox", "gvisor");
    const char *cause = is_gvisor ? GVISOR_UNTIED : why_unbound(session, cpu);
    session->binds = !cause;
    /* A process that may use one CPU only stays there without being bound. */
    if (is_gvisor || !is_confined(session, key_usual_on(AXIS_CPU)))
        session->unpinned = cause;
    if (cause && !check_choices(session, cause))
        return false;
    record(session, is_gvisor);
    if (session->timing && session->topology.is_flat && !session->unpinned)
        warn_of_flat_topology();
    return true;
}

const struct topology *pinning_topology(const struct session *session)
{
    return session->binds ? &session->topology : NULL;
}
