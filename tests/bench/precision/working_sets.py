"""Costs amid work on a working set, and their two controls: a call that does nothing, and a planted eviction."""

import json
import math
from pathlib import Path

from findings import Findings, Target, at_least, figure, met, percent, section, share
from steadiness import coverage_target
from store import Row, Run, all_rows, finite, middle, number, quiet_rows, series, steps

SIZES = ["16K", "64K", "256K", "1M", "4M", "16M", "16K:64"]
CONTROL, CALLS = "empty-loop", ["clock-gettime-monotonic", "getppid"]
EVICTED_LINES, EVICTED_SET = [4, 16, 64], "working-set=256K"
MUST_PCT, GOAL_PCT = 10, 3


def conditions() -> str:
    return ",".join(f"working-set={size}" for size in SIZES)


def adds_nothing(row: Row) -> bool:
    return number(row, "added_ns_lo") <= 0 <= number(row, "added_ns_hi")


def control_target(runs: list[Run]) -> Target:
    rows = [row for run in runs for row in run.rows.values() if row["case"] == CONTROL and row["condition"] != "plain"]
    return at_least("the empty loop adds nothing amid work", sum(map(adds_nothing, rows)), len(rows), 92, 95,
                    "intervals hold 0")


def eviction_target(folder: Path, lines: int) -> Target:
    rows = all_rows(series(folder, "evicting"), f"evict-{lines} libc {EVICTED_SET}")
    planted = middle([json.loads(file.read_text())[str(lines)] for file in steps(folder, "refill.json")])
    found = middle(finite(rows, "added_ns"))
    error, clear = 100 * (found / planted - 1), share(sum(number(row, "added_ns_lo") > 0 for row in rows), len(rows))
    return Target(f"{lines} lines evicted, against another program's timing", percent(error, "+.1f"), f"{MUST_PCT}%",
                  f"{GOAL_PCT}%", met(abs(error) <= MUST_PCT and clear == 100, abs(error) <= GOAL_PCT, math.isfinite(error)),
                  f"{figure(found, '.0f')} against {figure(planted, '.0f')} ns; "
                  f"above 0 in {percent(clear, '.0f')} of {len(rows)} runs")


def cell(runs: list[Run], name: str) -> str:
    rows = quiet_rows(runs, name)
    widths = [(number(row, "cycles_hi") - number(row, "cycles")) * number(row, "ns") / number(row, "cycles")
              for row in rows if number(row, "cycles") > 0]
    return f"{figure(middle(finite(rows, 'ns')), '.1f')} ±{figure(middle(widths), '.1f')} ({len(rows)})"


def analyse(folder: Path) -> Findings:
    runs = series(folder, "working-sets")
    if len(runs) < 2:
        return Findings()
    hot = list(dict.fromkeys(name for run in runs for name, row in run.rows.items() if row["condition"] == "plain"))
    amid = {name: quiet_rows(runs, name) for run in runs for name, row in run.rows.items()
            if row["condition"] != "plain" and row["case"] != CONTROL}
    targets = [control_target(runs), *(eviction_target(folder, lines) for lines in EVICTED_LINES),
               coverage_target("amid work", amid, "cycles")]
    lines = [[size or "hot", *(cell(runs, f"{name} working-set={size}" if size else name) for name in hot)]
             for size in ["", *SIZES]]
    note = "In ns: the median of the quiet runs, the half-width of one run's cycles, and the number of such runs."
    return Findings(targets, [section("Working sets", note, ["Working set", *hot], lines)])
