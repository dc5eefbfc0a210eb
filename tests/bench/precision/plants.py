"""The slowdowns that are planted, and their sizes as tests/preload/planted_work.c takes them."""

import math
from dataclasses import dataclass

from store import Run, all_rows, finite, middle, quiet_rows

SYSCALL_RISE = 0.02
RARE_RISE = 0.1
# In control and plant alike: the first links of a chain overlap its fences and its loop's exit.
BASE_MULTIPLIES = 16
ALWAYS, UNLUCKY, PERIODIC, AT_RANDOM = range(4)
ONE_IN = {UNLUCKY: 10, PERIODIC: 5000, AT_RANDOM: 5000}
CAUSES = {UNLUCKY: "one process in ten pays double", PERIODIC: "a stall every 5,000 calls",
          AT_RANDOM: "a stall in 5,000 calls, at random"}

Work = dict[str, list[int]]  # by row, the multiplies of each kind


@dataclass(frozen=True)
class Rare:
    row: str
    kind: int


RARE_PLANTS = [
    Rare("clock-gettime-monotonic libc", UNLUCKY), Rare("getppid libc", UNLUCKY),
    Rare("clock-gettime-realtime libc", PERIODIC), Rare("getpid libc", PERIODIC),
    Rare("clock-gettime-boottime libc", AT_RANDOM), Rare("getcpu syscall", AT_RANDOM),
]


def kernel_rows(run: Run) -> list[str]:
    return [name for name, row in run.rows.items() if row["entry"] == "kernel"]


def reachable_kernel_rows(run: Run) -> list[str]:
    """No preload stands between a program and the vDSO's own system calls."""
    return [name for name in kernel_rows(run) if not name.endswith(" vdso")]


def control_work(run: Run) -> Work:
    chained = reachable_kernel_rows(run) + [plant.row for plant in RARE_PLANTS if plant.kind == UNLUCKY]
    return ({plant.row: [0, 0, 0, 0] for plant in RARE_PLANTS}
            | {name: [BASE_MULTIPLIES, 0, 0, 0] for name in chained})


def multiplies(controls: list[Run], name: str, share: float) -> int:
    cycles = min(finite(quiet_rows(controls, name) or all_rows(controls, name), "cycles"), default=math.nan)
    size = share * cycles / middle(finite([run.meta for run in controls], "cycles.multiply"))
    if not math.isfinite(size):
        raise SystemExit(f"the control runs give no cycles for {name}, so its plant cannot be sized")
    return round(size)


def syscall_work(controls: list[Run]) -> Work:
    work = control_work(controls[0])
    for name in reachable_kernel_rows(controls[0]):
        work[name][ALWAYS] += multiplies(controls, name, SYSCALL_RISE)
    return work


def rare_work(controls: list[Run]) -> Work:
    work = control_work(controls[0])
    for plant in RARE_PLANTS:
        work[plant.row][plant.kind] = multiplies(controls, plant.row, RARE_RISE * ONE_IN[plant.kind])
    return work


def spelled(work: Work) -> str:
    return " ".join(f"{name.replace(' ', '/')}={','.join(map(str, sizes))}" for name, sizes in work.items())
