"""How far the idle runs scatter, and whether their intervals say so. Noisy rows are upper bounds, and are left out."""

import math
from pathlib import Path
from statistics import mean

from findings import Findings, Target, at_least, at_most, percent, section, spread
from store import TINY, Row, Run, all_rows, finite, middle, number, quiet_rows, row_groups, series

UNITS = ("ns", "cycles")
Group = dict[str, list[Row]]  # by name, a row's quiet results


def holds_mean(rows: list[Row], unit: str) -> list[bool]:
    values = finite(rows, unit)
    if len(values) < 2:
        return []
    truth = mean(values)
    return [number(row, f"{unit}_lo") <= truth <= number(row, f"{unit}_hi") for row in rows if row[unit]]


def half_widths(group: Group, unit: str) -> list[float]:
    widths = [50 * (number(row, f"{unit}_hi") - number(row, f"{unit}_lo")) / number(row, unit)
              for rows in group.values() for row in rows]
    return list(filter(math.isfinite, widths))


def spreads(group: Group, unit: str) -> dict[str, float]:
    return {name: value for name, rows in group.items() if math.isfinite(value := spread(finite(rows, unit)))}


def coverage_target(title: str, group: Group, unit: str) -> Target:
    held = [each for rows in group.values() for each in holds_mean(rows, unit)]
    return at_least(f"95% intervals of {unit} that hold the mean: {title}", sum(held), len(held), 92, 95, "intervals")


def width_target(title: str, group: Group) -> Target:
    widths = half_widths(group, "cycles")
    return at_most(f"median half-width of cycles: {title}", middle(widths), 0.6, 0.2, f"{len(widths):,} intervals")


def spread_target(title: str, group: Group) -> Target:
    values = list(spreads(group, "cycles").values())
    must, goal = (2, 0.5) if title == TINY else (0.3, 0.05)
    return at_most(f"spread of cycles: {title}", middle(values), must, goal,
                   f"the median of {len(values)} rows; {sum(value > must for value in values)} over {must:g}%")


def details(title: str, group: Group, runs: list[Run]) -> list[str]:
    total = sum(len(all_rows(runs, name)) for name in group)
    of_cycles = spreads(group, "cycles")
    worst = max(of_cycles, key=of_cycles.__getitem__, default=None)
    return [title, str(len(group)), f"{total - sum(map(len, group.values())):,} of {total:,}",
            *(percent(middle(list(spreads(group, unit).values())), ".3f") for unit in UNITS),
            *(percent(middle(half_widths(group, unit)), ".3f") for unit in UNITS),
            f"{percent(of_cycles[worst], '.2f')}, {worst}" if worst else "-"]


def analyse(folder: Path) -> Findings:
    runs = series(folder, "idle")
    if len(runs) < 2:
        return Findings()
    groups = {title: {name: quiet_rows(runs, name) for name in names}
              for title, names in row_groups(runs).items() if names}
    targets = [coverage_target(title, group, unit) for unit in UNITS for title, group in groups.items()]
    targets += [width_target(title, group) for title, group in groups.items() if title != TINY]
    targets += [spread_target(title, group) for title, group in groups.items()]
    note = (f"Of {len(runs)} idle runs. A spread is the standard deviation over the mean, from run to run. Spreads and\n"
            "half-widths are the medians of a group. Noisy results are upper bounds, and are left out.")
    headings = ["Calls", "Rows", "Noisy, left out", "Spread of ns", "of cycles", "Half-width of ns", "of cycles",
                "Widest spread of cycles"]
    return Findings(targets, [section("Spread", note, headings,
                                      [details(title, group, runs) for title, group in groups.items()])])
