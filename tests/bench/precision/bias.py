"""A row in the default matrix, against the same row alone and against another program's plain loops."""

import json
import math
from bisect import bisect_right
from dataclasses import dataclass
from pathlib import Path
from statistics import median, quantiles

from findings import Findings, Target, figure, met, percent, section
from store import Run, finite, middle, number, quiet_rows, series, step_name, steps

BIAS_ROWS = ["clock-gettime-monotonic-coarse libc", "clock-gettime-monotonic-coarse vdso",
             "clock-getres-monotonic vdso", "getcpu vdso", "time vdso", "clock-gettime-monotonic libc",
             "getrandom-16 vdso", "getppid libc", "getppid syscall", "clock-gettime-thread-cputime libc"]
MUST_PCT, GOAL_PCT = 1, 0.3
SAME_WIDTH = 0.03
FEWEST_LOOPS = 10
LEAST_FREE_SHARE = 0.01

Process = list[list[float]]  # the cost and the width of each loop, in multiplies


@dataclass(frozen=True)
class Gap:
    row: str
    matrix: list[float]
    other: list[float]

    def cycles(self) -> float:
        return middle(self.matrix) - middle(self.other)

    def pct(self) -> float:
        return 100 * self.cycles() / middle(self.other)

    def excess(self, allowed_pct: float) -> float:
        """Over 1 beyond both the allowed share and one cycle."""
        return min(abs(self.pct()) / allowed_pct, abs(self.cycles()))

    def __str__(self) -> str:
        return f"{percent(self.pct(), '+.2f')} ({figure(self.cycles(), '+.1f')})" if self.matrix and self.other else "-"


def cycles_at_floor(runs: list[Run], name: str, floor: float) -> list[float]:
    return finite([row for row in quiet_rows(runs, name)
                   if abs(number(row, "width_floor") / floor - 1) < SAME_WIDTH], "cycles")


def free_width(processes: list[Process]) -> float:
    """The middle of the lowest cluster of widths. The loops find it themselves, to stay independent."""
    widths = sorted(width for process in processes for _, width in process)
    for first, lowest in enumerate(widths):
        end = bisect_right(widths, lowest * (1 + SAME_WIDTH / 3))
        if end - first >= LEAST_FREE_SHARE * len(widths):
            return median(widths[first:bisect_right(widths, lowest * (1 + SAME_WIDTH))])
    return math.nan


def loop_cycles(processes: list[Process], floor: float, multiply: float) -> list[float]:
    free = [[cost for cost, width in process if abs(width / floor - 1) < SAME_WIDTH] for process in processes]
    return [multiply * median(costs) for costs in free if len(costs) >= FEWEST_LOOPS]


def read_processes(folder: Path, name: str) -> list[Process]:
    return [process for file in steps(folder, step_name("loops", name) + ".json")
            for process in json.loads(file.read_text())]


def free_loop_cycles(folder: Path, runs: list[Run], names: list[str]) -> dict[str, list[float]]:
    processes = {name: read_processes(folder, name) for name in names}
    floor = free_width([process for each in processes.values() for process in each])
    multiply = middle(finite([run.meta for run in runs], "cycles.multiply"))
    return {name: loop_cycles(each, floor, multiply) for name, each in processes.items()}


def target(against: str, gaps: list[Gap]) -> Target:
    known = [gap for gap in gaps if math.isfinite(gap.cycles())]
    within = sum(gap.excess(MUST_PCT) <= 1 for gap in known)
    worst = max(known, key=lambda gap: gap.excess(MUST_PCT), default=None)
    verdict = met(within == len(known), all(gap.excess(GOAL_PCT) <= 1 for gap in known),
                  within < len(known) or len(known) == len(gaps))
    return Target(f"a row in the matrix against {against}: the worst",
                  f"{worst.pct():+.2f}%, {worst.cycles():+.1f} cycles" if worst else "-",
                  f"{MUST_PCT}%, or one cycle", f"{GOAL_PCT}%, or one cycle", verdict,
                  f"{within} of {len(known)} rows within" + (f"; the worst is {worst.row}" if worst else "")
                  + (f"; {len(gaps) - len(known)} never on a free core" if len(known) < len(gaps) else ""))


def described(values: list[float]) -> str:
    if len(values) < 2:
        return f"{figure(middle(values), '.1f')} ({len(values)})"
    low, centre, high = quantiles(values, method="inclusive")
    return f"{centre:.1f} ({low:.1f} to {high:.1f}; {len(values)})"


def analyse(folder: Path) -> Findings:
    idle = series(folder, "idle")
    processes = {name: found for name in BIAS_ROWS if (found := read_processes(folder, name))}
    if not idle or not processes:
        return Findings()
    floor = middle([width for name in processes for width in finite(quiet_rows(idle, name), "width_floor")])
    multiply = middle(finite([run.meta for run in idle], "cycles.multiply"))
    loop_floor = free_width([process for each in processes.values() for process in each])
    alone, loops = [], []
    for name, each in processes.items():
        matrix = cycles_at_floor(idle, name, floor)
        alone.append(Gap(name, matrix, cycles_at_floor(series(folder, step_name("alone", name)), name, floor)))
        loops.append(Gap(name, matrix, loop_cycles(each, loop_floor, multiply)))
    note = ("Cycles on a free core: the median, with its quartiles and the number of runs or processes. The width's\n"
            f"floor was {figure(floor, '.1f')} cycles in the matrix, and {figure(loop_floor * multiply, '.1f')} "
            "beside the plain loops.")
    headings = ["Row", "In the matrix", "Alone", "Plain loops", "Matrix less alone", "Matrix less loops"]
    rows = [[a.row, described(a.matrix), described(a.other), described(b.other), str(a), str(b)]
            for a, b in zip(alone, loops)]
    return Findings([target("the same row alone", alone), target("a plain loop", loops)],
                    [section("Bias", note, headings, rows)])
