#!/usr/bin/env python3
"""Measures `history` on series of recorded runs, with and without a planted step.

A series is a stretch of consecutive runs, which keeps their drift, or a random draw of them. Series
share runs, so they are not independent. Exits 1 if a target is missed.
"""
import argparse
import csv
import datetime
import io
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Row = dict[str, str]
Key = tuple[str, str]

SIDE = 10
STEP = 0.03
LONG_SERIES = 60
MANY_RESULTS = 1000
DEFAULT_RUNS = 130
# A cheaper call needs a step of 1 ns, which is more than 3%.
LEAST_NS = 15


def key_of(row: Row) -> Key:
    return row["case"], row["path"]


@dataclass
class Run:
    meta: list[list[str]]
    rows: list[Row]
    summary: str

    @staticmethod
    def load(folder: Path) -> "Run":
        summary = (folder / "summary.csv").read_text()
        meta = list(csv.reader(io.StringIO((folder / "meta.csv").read_text())))
        return Run(meta, list(csv.DictReader(io.StringIO(summary))), summary)

    def planted(self, keys: set[Key], share: float) -> "Run":
        out = io.StringIO()
        writer = csv.DictWriter(out, list(self.rows[0]), lineterminator="\n")
        writer.writeheader()
        for row in self.rows:
            writer.writerow(scaled(row, 1 + share) if key_of(row) in keys else row)
        return Run(self.meta, self.rows, out.getvalue())

    def write(self, folder: Path, date: datetime.datetime) -> None:
        folder.mkdir()
        (folder / "summary.csv").write_text(self.summary)
        own = {"date": date.strftime("%Y-%m-%dT%H:%M:%SZ"), "label": date.strftime("build-%Y%m%d")}
        with open(folder / "meta.csv", "w", newline="") as out:
            csv.writer(out, lineterminator="\n").writerows(
                [key, own.get(key, value)] for key, value in self.meta)


def scaled(row: Row, factor: float) -> Row:
    def is_cost(column: str) -> bool:
        return column.split("_")[0] in ("ns", "cycles") and not column.endswith("dof")

    return {column: f"{float(cell) * factor:.7g}" if cell and is_cost(column) else cell
            for column, cell in row.items()}


@dataclass
class Bench:
    program: str
    runs: list[Run]
    trials: int
    scratch: Path
    random: random.Random

    def history(self, series: list[Run]) -> tuple[Any, float]:
        """What `history` prints for these runs as nights 0, 1, ..., and the seconds it takes."""
        folder = self.scratch / "series"
        folder.mkdir()
        for night, run in enumerate(series):
            run.write(folder / f"{night:04}",
                      datetime.datetime(2026, 1, 1, 2) + datetime.timedelta(days=night))
        started = time.monotonic()
        done = subprocess.run([self.program, "history", "--format", "json", folder],
                              stdout=subprocess.PIPE, check=False)
        seconds = time.monotonic() - started
        shutil.rmtree(folder)
        if done.returncode not in (0, 1, 3):
            sys.exit(f"history ended with status {done.returncode}")
        return json.loads(done.stdout), seconds

    def stretches(self, length: int) -> Iterator[list[Run]]:
        """Evenly spread over the recording; each comes more than once if there are too few."""
        starts = len(self.runs) - length + 1
        for trial in range(self.trials):
            start = trial * starts // self.trials
            yield self.runs[start:start + length]

    def distinct_stretches(self, length: int) -> Iterator[list[Run]]:
        return (self.runs[start:start + length] for start in range(len(self.runs) - length + 1))

    def draws(self, length: int) -> Iterator[list[Run]]:
        return (self.random.sample(self.runs, length) for _ in range(self.trials))


def rows_where(runs: list[Run], test: Callable[[float, str], bool]) -> list[Key]:
    """The rows that most runs timed undisturbed, and whose median ns and entry pass the test."""
    timed: dict[Key, list[Row]] = {}
    for run in runs:
        for row in run.rows:
            if row["status"] == "ok" and row["ns"] and row["quality"] != "noisy":
                timed.setdefault(key_of(row), []).append(row)
    return [key for key, rows in timed.items() if 2 * len(rows) > len(runs)
            and test(statistics.median(float(row["ns"]) for row in rows), rows[0]["entry"])]


def is_placed(bench: Bench, series: list[Run], keys: set[Key]) -> bool:
    """Whether a planted row rises within one result of the place, and none has another step."""
    output, _ = bench.history(series[:SIDE] + [run.planted(keys, STEP) for run in series[SIDE:]])
    steps = [step for step in output["steps"] if key_of(step) in keys]
    return bool(steps) and all(step["verdict"] == "slower" and abs(int(step["result"]) - SIDE) <= 1
                               for step in steps)


def report(what: str, found: str, target: str = "", met: bool = True) -> bool:
    print(f"| {what} | {found} | {target}{'' if met else ', **missed**'} |", flush=True)
    return met


def share_of(count: int, total: int) -> str:
    return f"{count} of {total} ({100 * count / total:.1f}%)"


def measure_placing(bench: Bench) -> bool:
    calls = rows_where(bench.runs, lambda _, entry: entry == "kernel")
    users = rows_where(bench.runs, lambda ns, entry: entry != "kernel" and ns >= LEAST_NS)
    small = rows_where(bench.runs, lambda ns, entry: entry != "kernel" and ns < LEAST_NS)
    plants = [("one system call", calls, False), ("all system calls", calls, True),
              (f"one call in user space, of {LEAST_NS} ns or more", users, False),
              (f"one call of less than {LEAST_NS} ns", small, False)]
    met = True
    for name, keys, together in plants:
        if not keys:
            continue
        placed = 0
        for series in bench.stretches(2 * SIDE):
            chosen = keys if together else [bench.random.choice(keys)]
            placed += is_placed(bench, series, set(chosen))
        sought = keys is not small
        met &= report(f"+{STEP:.0%} placed, in {name} ({len(keys)} rows)",
                      share_of(placed, bench.trials), "90%" if sought else "under the floor",
                      not sought or placed >= 0.9 * bench.trials)
    return met


def measure_false_steps(bench: Bench) -> bool:
    met = True
    for length in (2 * SIDE, LONG_SERIES):
        for name, source in (("consecutive", bench.distinct_stretches), ("drawn", bench.draws)):
            if length > len(bench.runs):
                continue
            outputs = [bench.history(series)[0] for series in source(length)]
            false = [output["findings"][0] for output in outputs if output["steps"]]
            met &= report(f"a false step in {length} {name} runs",
                          share_of(len(false), len(outputs)), "1%",
                          len(false) <= len(outputs) / 100)
            statuses = Counter(output["exit_status"] for output in outputs)
            report("their exit status 0, 1 and 3", ", ".join(str(statuses[s]) for s in (0, 1, 3)))
            for finding in false[:3]:
                print(f"    {finding}", file=sys.stderr)
    return met


def measure_gate(bench: Bench) -> None:
    keys = rows_where(bench.runs, lambda ns, _: ns >= 2 * LEAST_NS)
    statuses = Counter(
        bench.history(series[:-1] + [series[-1].planted({bench.random.choice(keys)}, 0.11)])
        [0]["exit_status"] for series in bench.stretches(2 * SIDE))
    report(f"exit status 0, 1 and 3, with +11% in one of the newest's {len(keys)} rows of "
           f"{2 * LEAST_NS} ns or more", ", ".join(str(statuses[s]) for s in (0, 1, 3)))


def measure_time(bench: Bench) -> bool:
    keys = set(rows_where(bench.runs, lambda _, entry: entry == "kernel"))
    levels = bench.runs, [run.planted(keys, 0.11) for run in bench.runs]
    before = os.times()
    _, seconds = bench.history([bench.random.choice(levels[night // 100 % 2])
                                for night in range(MANY_RESULTS)])
    cpu = sum(os.times()[2:4]) - sum(before[2:4])
    return report(f"{MANY_RESULTS} results, with a step every 100",
                  f"{seconds:.2f} s, with {cpu:.2f} s of CPU", "5 s", seconds < 5)


def folders_in(runs: Path) -> list[Path]:
    return sorted((path.parent for path in runs.glob("*/summary.csv")),
                  key=lambda folder: (len(folder.name), folder.name))


def record(program: str, runs: Path, wanted: int) -> None:
    runs.mkdir(parents=True, exist_ok=True)
    number = 0
    while len(folders_in(runs)) < wanted:
        number += 1
        if not (runs / f"{number:03}").exists():
            print(f"recording run {number} of {wanted}", file=sys.stderr)
            subprocess.run([program, "run", "--no-samples", "-o", runs / f"{number:03}"],
                           stdout=subprocess.DEVNULL, check=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("runs", type=Path)
    parser.add_argument("--record", type=int, default=0)
    parser.add_argument("--trials", type=int, default=200)
    options = parser.parse_args()
    record(options.program, options.runs,
           options.record or (0 if folders_in(options.runs) else DEFAULT_RUNS))
    runs = [Run.load(folder) for folder in folders_in(options.runs)]
    if len(runs) < 2 * SIDE:
        parser.error(f"{options.runs} has {len(runs)} runs, and a series needs {2 * SIDE}")
    noisy = sum(row["quality"] == "noisy" for run in runs for row in run.rows)
    timed = sum(row["status"] == "ok" for run in runs for row in run.rows)
    print(f"{len(runs)} runs on {dict(runs[0].meta).get('cpu.model')}, with {noisy / timed:.1%} of "
          f"their rows noisy; load now {os.getloadavg()[0]:.1f}.\n\n"
          "| Measure | Found | Target |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.program, runs, options.trials, Path(scratch), random.Random(1))
        met = [measure_placing(bench), measure_false_steps(bench), measure_time(bench)]
        measure_gate(bench)
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
