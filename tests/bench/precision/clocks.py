"""The clocks suite: its costs, and its steps and skews against planted ones."""

import json
import math
from pathlib import Path
from typing import Any

import bias
from findings import Findings, Target, at_least, at_most, figure, percent, section, spread
from pairs import among, between, exits
from planted_clocks import CLOCK, SKEWS_NS
from rig import Rig
from steadiness import UNITS, coverage_target, spreads
from store import Row, Run, all_rows, finite, middle, number, quiet_rows, series, steps

LOOP_ROWS = ["rdtsc inline", "rdtscp inline", "rdtsc-ordered inline", "timespec-get libc", "clock libc", "times libc",
             "getrusage libc"]
STEP_TOLERANCE = 0.01
Trial = dict[str, Any]


def is_step(row: Row, truth: float) -> bool:
    return row["step_kind"] in ("repeats", "grid") and abs(number(row, "step_ns") / truth - 1) <= STEP_TOLERANCE


def is_accused(row: Row) -> bool:
    return any(number(row, column) > 0 for column in ("backwards", "skew_backwards", "skew_ns_lo"))


def trials(folder: Path, kind: str) -> list[Trial]:
    return [trial for file in steps(folder, f"planted-{kind}*.json") for trial in json.loads(file.read_text())]


def step_targets(folder: Path, runs: list[Run]) -> list[Target]:
    coarse, rounded = all_rows(runs, "clock-gettime-monotonic-coarse libc"), trials(folder, "steps")
    return [at_least("the coarse clock's step is its tick, within 1%",
                     sum(is_step(row, number(row, "resolution_ns")) for row in coarse), len(coarse), 99, 100, "runs"),
            at_least("a planted step is found, within 1%", sum(is_step(each["row"], each["ns"]) for each in rounded),
                     len(rounded), 99, 100, "runs")]


def skew_targets(folder: Path, runs: list[Run]) -> list[Target]:
    skewed = trials(folder, "skews")
    sound, planted = ([each for each in skewed if abs(each["ns"]) == ns] for ns in (0, SKEWS_NS[-1]))
    cleared = [not any(map(is_accused, run.rows.values())) for run in runs]
    cleared += [not is_accused(each["row"]) and not each["verify_failed"] for each in sound]
    bounded = [each for each in skewed if each["row"]["skew_ns_hi"]]
    held = sum(number(each["row"], "skew_ns_lo") <= abs(each["ns"]) <= number(each["row"], "skew_ns_hi") for each in bounded)
    return [at_least("a sound machine is not accused", sum(cleared), len(cleared), 100, 100, "runs"),
            at_least("a planted skew of 1 µs is found by `run` and by `verify`",
                     sum(is_accused(each["row"]) and each["verify_failed"] for each in planted), len(planted), 100, 100, "runs"),
            at_least("the bounds of a skew hold it", held, len(bounded), 100, 100, "runs")]


def skew_line(ns: int, skewed: list[Trial]) -> list[str]:
    chosen = [each for each in skewed if abs(each["ns"]) == ns]
    rows = [each["row"] for each in chosen]
    return [str(ns), str(len(chosen)), str(sum(map(is_accused, rows))), str(sum(each["verify_failed"] for each in chosen)),
            *(figure(middle(finite(rows, column)), ".0f") for column in ("skew_ns_lo", "skew_ns_hi"))]


def step_text(rows: list[Row]) -> str:
    kinds = [row["step_kind"] for row in rows]
    values = sorted(finite(rows, "step_ns"))
    counts = ", ".join(f"{kinds.count(kind)} {kind or 'unknown'}" for kind in dict.fromkeys(kinds))
    return f"{values[0]:.4g} to {values[-1]:.4g} ({counts})" if values else "-"


def row_line(name: str, idle: list[Run], runs: list[Run], loops: list[float]) -> list[str]:
    quiet, rows = quiet_rows(idle, name), all_rows(runs, name)
    return [name, figure(middle(finite(quiet, "ns")), ".1f"), percent(spread(finite(quiet, "cycles")), ".2f"),
            str(bias.Gap(name, finite(quiet, "cycles"), loops)), figure(middle(finite(rows, "resolution_ns")), ".4g"),
            step_text(rows), figure(middle(finite(rows, "advance_ns")), ".4g"),
            figure(middle(finite(rows, "equal_share")), ".3f"), figure(middle(finite(rows, "skew_ns_hi")), ".0f")]


def cost_targets(idle: list[Run]) -> list[Target]:
    names = dict.fromkeys(name for run in idle for name, row in run.rows.items() if row["suite"] == "clocks")
    group = {name: quiet_rows(idle, name) for name in names}
    of_cycles = spreads(group, "cycles")
    worst = max(of_cycles, key=of_cycles.__getitem__, default="")
    return [at_most("spread of cycles: the worst of the further clocks", of_cycles.get(worst, math.nan), 1, 0.2,
                    f"{worst}; the median of {len(of_cycles)} rows is {percent(middle(list(of_cycles.values())), '.2f')}"),
            *(coverage_target("the further clocks", group, unit) for unit in UNITS)]


def verdict_targets(rig: Rig, idle: list[Run], busy: list[Run]) -> list[Target]:
    quiet = exits(among(rig, idle).every)
    every = quiet + exits(between(rig, idle, busy).every + between(rig, busy, idle).every)
    return [at_least("identical runs of the clocks that exit 0: idle", quiet[0], quiet.total(), 98, 99.9, "pairs"),
            at_least("and that do not exit 1, also beside bursts", every.total() - every[1], every.total(), 99.8, 99.99, "pairs")]


def truth_targets(folder: Path) -> list[Target]:
    runs = series(folder, "clocks*")
    return [*step_targets(folder, runs), *skew_targets(folder, runs)]


def analyse(rig: Rig, folder: Path) -> Findings:
    idle, busy = series(folder, "clocks"), series(folder, "clocks-bursts")
    if len(idle) < 2:
        return Findings()
    loops = bias.free_loop_cycles(folder, idle, LOOP_ROWS)
    headings = ["Row", "ns", "Spread of cycles", "Less another program's plain loops", "Claimed", "Step", "Smallest advance",
                "Equal", "Skew at most"]
    note = f"Costs are the medians of {len(idle)} idle runs; the rest is also of {len(busy)} beside bursts. Times are in ns."
    return Findings([*truth_targets(folder), *cost_targets(idle), *verdict_targets(rig, idle, busy)], [
        section("Clocks", note, headings, [row_line(name, idle, idle + busy, loops.get(name, [])) for name in idle[0].rows]),
        section("Planted skews", f"In {CLOCK} by libc, of both signs; half of the runs are beside bursts.",
                ["ns", "Runs", "Found by `run`", "by `verify`", "Median lower bound", "upper"],
                [skew_line(ns, trials(folder, "skews")) for ns in SKEWS_NS])])
