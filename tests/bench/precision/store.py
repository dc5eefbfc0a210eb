"""Reads a benchmark's folder, which holds ROUND/STEP for each step that was finished."""

import csv
import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import median

Row = dict[str, str]
TINY_CYCLES = 50
KERNEL, USER, TINY = "kernel", "user, over 50 cycles", "tiny"


def number(row: Row, column: str) -> float:
    return float(row.get(column) or math.nan)


@dataclass(frozen=True, eq=False)
class Run:
    path: Path
    meta: dict[str, str]
    rows: dict[str, Row]  # those that are ok, by "case path", and " condition" unless it is plain

    def is_quiet(self, name: str) -> bool:
        return name in self.rows and self.rows[name]["quality"] == "quiet"

    def multiply_cycles(self) -> float:
        return number(self.meta, "cycles.multiply")


def read_csv(file: Path) -> list[Row]:
    with file.open(newline="") as lines:
        return list(csv.DictReader(lines))


def row_name(row: Row) -> str:
    return f"{row['case']} {row['path']} {row.get('condition', 'plain')}".removesuffix(" plain")


@cache
def read_run(path: Path) -> Run:
    rows = [row for row in read_csv(path / "summary.csv") if row["status"] == "ok"]
    return Run(path, {row["key"]: row["value"] for row in read_csv(path / "meta.csv")},
               {row_name(row): row for row in rows})


def step_name(kind: str, row: str) -> str:
    return f"{kind}-{row.replace(' ', '-')}"


def steps(folder: Path, step: str) -> list[Path]:
    return sorted(folder.glob(f"[0-9]*/{step}"))


def series(folder: Path, step: str) -> list[Run]:
    return [read_run(path) for path in steps(folder, step)]


def finite(rows: list[Row], column: str) -> list[float]:
    return [value for row in rows if math.isfinite(value := number(row, column))]


def quiet_rows(runs: list[Run], name: str) -> list[Row]:
    return [run.rows[name] for run in runs if run.is_quiet(name)]


def all_rows(runs: list[Run], name: str) -> list[Row]:
    return [run.rows[name] for run in runs if name in run.rows]


def middle(values: list[float]) -> float:
    return median(values) if values else math.nan


def row_groups(runs: list[Run]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {KERNEL: [], USER: [], TINY: []}
    for name in dict.fromkeys(name for run in runs for name in run.rows):
        rows = quiet_rows(runs, name) or all_rows(runs, name)
        in_user_space = TINY if middle(finite(rows, "cycles")) <= TINY_CYCLES else USER
        groups[KERNEL if rows[0]["entry"] == "kernel" else in_user_space].append(name)
    return groups
