"""perf bench and stress-ng on the work of the crossings suite, each pinned to one CPU."""

import platform
from dataclasses import dataclass

from rig import allowed_cpus, figure_of

SHORT_RUNS = 12


@dataclass(frozen=True)
class Peer:
    title: str
    row: str
    command: str  # the number of operations follows
    unit: str
    ns_per_unit: float  # for one of the row's calls
    operations: int  # that take some tens of ms, which a spell with a free core can hold
    lacks_pipe_pass: bool = False

    def measure(self, cpu: int, operations: int) -> float:
        command = ["taskset", "-c", str(cpu), *self.command.split(), str(operations)]
        return self.ns_per_unit * figure_of(command, self.unit)


STRESS = "stress-ng --stdout --metrics-brief --temp-path /tmp"
# A round trip of perf is two switches. So is what stress-ng 0.15 calls one: a byte through a pipe with one slot,
# which takes one write and one read where a round trip takes two of each.
PEERS = [
    Peer("`perf bench sched pipe`", "switch-processes syscall", "perf bench sched pipe --loop", "usecs/op", 500, 5000),
    Peer("`perf bench sched pipe -T`", "switch-threads syscall", "perf bench sched pipe -T --loop", "usecs/op", 500,
         5000),
    Peer("`stress-ng --switch`", "switch-processes syscall", f"{STRESS} --switch 1 --switch-method pipe --switch-ops",
         "nanosecs per context switch", 0.5, 5000, lacks_pipe_pass=True),
    Peer("`stress-ng --x86cpuid`", "cpuid inline", f"{STRESS} --x86cpuid 1 --x86cpuid-ops", "nanosecs per cpuid", 1,
         1024),
]
LONG_RUN = 50  # times a short one: some seconds, which is longer than the suite spends on a row


def measure_peers(index: int) -> dict[str, dict[str, list[float]]]:
    """By title: one long run, as people quote it, and short ones on each CPU in turn."""
    cpus = allowed_cpus()
    return {peer.title: {"long": [peer.measure(cpus[index % len(cpus)], LONG_RUN * peer.operations)],
                         "short": [peer.measure(cpus[run % len(cpus)], peer.operations) for run in range(SHORT_RUNS)]}
            for peer in PEERS if "x86" not in peer.command or platform.machine() == "x86_64"}
