"""What `compare` says of planted slowdowns, and how large they really came out."""

import math
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from statistics import mean

from findings import Findings, Target, met, percent, section, share
from pairs import Judged, among, between, cells, exits
from plants import CAUSES, RARE_PLANTS, Rare, kernel_rows, reachable_kernel_rows
from rig import Comparison, Rig
from store import Run, finite, middle, quiet_rows, series

ORDER = (1, 3, 0)
STRICT = ("--threshold", "1")
# What the comparison would exit with, if this row were its only one.
EXIT_OF_ROW = {"slower": 1, "fallback": 1, "lost": 1, "inconclusive": 3, "missing": 3}

Line = tuple[Target, list[str]]


def rise(controls: list[Run], planted: list[Run], name: str, column: str,
         centre: Callable[[list[float]], float]) -> float:
    before, after = (finite(quiet_rows(runs, name), column) for runs in (controls, planted))
    return 100 * (centre(after) / centre(before) - 1) if before and after else math.nan


def syscall_line(rig: Rig, controls: list[Run], planted: list[Run]) -> Line:
    judged = between(rig, controls, planted, *STRICT)
    every, disjoint = exits(judged.every), exits(judged.disjoint)
    names = reachable_kernel_rows(controls[0])
    rises = [value for name in names if math.isfinite(value := rise(controls, planted, name, "cycles", middle))]
    size = percent(middle(rises), "+.2f")
    extremes = " to ".join(percent(pick(rises, default=math.nan), "+.1f") for pick in (min, max))
    found = share(every[1], every.total())
    target = Target("all system calls 2% slower, at `--threshold 1`", f"{percent(found)} found", "90% found",
                    "a rise of 0.5% (not tried)", met(found >= 90, False),
                    f"{every[1]:,} of {every.total():,} pairs; {disjoint[1]} of {disjoint.total()} disjoint; "
                    f"the rise measured {size}")
    return target, ["2% in every system call, at `--threshold 1`",
                    f"{len(names)} of the {len(kernel_rows(controls[0]))} in the kernel",
                    f"{size} ({extremes})", *cells(every, disjoint, ORDER)]


def row_exits(comparisons: list[Comparison], name: str) -> Counter[int]:
    return Counter(EXIT_OF_ROW.get(comparison.verdicts[name], 0) for comparison in comparisons)


def rare_line(plant: Rare, judged: Judged, size: float) -> Line:
    every, disjoint = row_exits(judged.every, plant.row), row_exits(judged.disjoint, plant.row)
    found, passed = (share(every[status], every.total()) for status in (1, 0))
    target = Target(f"+10% on the mean of {plant.row}: {CAUSES[plant.kind]}",
                    f"{percent(found)} `slower`, {percent(passed)} pass", "80% `slower`, no pass", "always `slower`",
                    met(found >= 80 and not passed, found == 100),
                    f"{every[1]:,} and {every[0]:,} of {every.total():,} pairs; "
                    f"{disjoint[1]} and {disjoint[0]} of {disjoint.total()} disjoint")
    return target, [CAUSES[plant.kind], plant.row, percent(size, "+.1f"), *cells(every, disjoint, ORDER)]


def rare_lines(rig: Rig, controls: list[Run], planted: list[Run]) -> list[Line]:
    judged = between(rig, controls, planted)
    return [rare_line(plant, judged, rise(controls, planted, plant.row, "cycles_mean", mean))
            for plant in RARE_PLANTS if plant.row in controls[0].rows]


def analyse(rig: Rig, folder: Path) -> Findings:
    controls, syscalls, rare = (series(folder, step) for step in ("control", "syscalls", "rare"))
    lines = [syscall_line(rig, controls, syscalls)] if controls and syscalls else []
    lines += rare_lines(rig, controls, rare) if controls and rare else []
    if not lines:
        return Findings()
    unplanted = among(rig, controls, *STRICT)
    nothing = ["nothing, at `--threshold 1`", "all", "-", *cells(exits(unplanted.every), exits(unplanted.disjoint), ORDER)]
    note = ("Each control run against each planted run, under one preloaded library; the disjoint pairs are those of one\n"
            "round. The library cannot reach the system calls that the vDSO makes. The rare costs are sized to add 10%\n"
            "to the mean. They share a run, and each is judged by its own row. A measured rise is that of `cycles` in\n"
            "the median row, or for a rare cost that of `cycles_mean`, which shows only what the runs caught.")
    headings = ["Planted", "Rows", "Measured rise", "Pairs", "`slower`", "`inconclusive`", "Pass", "Disjoint, likewise"]
    return Findings([target for target, _ in lines],
                    [section("Planted slowdowns", note, headings, [nothing, *(row for _, row in lines)])])
