"""What each analysis gives back, and how that is written as Markdown."""

import math
from dataclasses import dataclass, field
from statistics import mean, stdev


@dataclass(frozen=True)
class Target:
    name: str
    measured: str
    must: str
    goal: str
    met: str
    counts: str


@dataclass(frozen=True)
class Findings:
    targets: list[Target] = field(default_factory=list)
    sections: list[str] = field(default_factory=list)


def met(must: bool, goal: bool, known: bool = True) -> str:
    return "unknown" if not known else "**no**" if not must else "yes, and the goal" if goal else "yes"


def share(count: int, total: int) -> float:
    return 100 * count / total if total else math.nan


def spread(values: list[float]) -> float:
    return 100 * stdev(values) / mean(values) if len(values) > 1 else math.nan


def figure(value: float, form: str, unit: str = "") -> str:
    return f"{value:{form}}{unit}" if math.isfinite(value) else "-"


def percent(value: float, form: str = ".1f") -> str:
    return figure(value, form, "%")


def at_least(name: str, count: int, total: int, must: float, goal: float, of: str) -> Target:
    value = share(count, total)
    return Target(name, percent(value), f"{must:g}%", f"{goal:g}%", met(value >= must, value >= goal, total > 0),
                  f"{count:,} of {total:,} {of}")


def at_most(name: str, value: float, must: float, goal: float, counts: str) -> Target:
    return Target(name, percent(value, ".3f"), f"{must:g}%", f"{goal:g}%",
                  met(value <= must, value <= goal, math.isfinite(value)), counts)


def section(title: str, note: str, headings: list[str], rows: list[list[str]]) -> str:
    lines = [f"| {' | '.join(cells)} |" for cells in [headings, *rows]]
    lines.insert(1, "|---" * len(headings) + "|")
    return f"### {title}\n\n{note}\n\n" + "\n".join(lines)
