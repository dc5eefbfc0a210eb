"""Starts the programs under comparison, and reads what they leave behind."""

import csv
import json
import math
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

Row = dict[str, str]
Summary = dict[str, Row]  # by "case path"


def number(row: Row, column: str) -> float:
    return float(row[column] or math.nan)


def by_name(lines: list[str]) -> Summary:
    return {f"{row['case']} {row['path']}": row for row in csv.DictReader(lines)}


def read_summary(result: Path) -> Summary:
    rows = by_name((result / "summary.csv").read_text().splitlines())
    return {name: row for name, row in rows.items() if row["status"] == "ok"}


def read_meta(result: Path) -> dict[str, str]:
    lines = (result / "meta.csv").read_text().splitlines()
    return {row["key"]: row["value"] for row in csv.DictReader(lines)}


def multiply_cycles(result: Path) -> float:
    return float(read_meta(result).get("cycles.multiply", math.nan))


def is_quiet(summary: Summary) -> bool:
    return all(row["quality"] == "quiet" for row in summary.values())


@dataclass(frozen=True)
class Rig:
    build: Path
    cpu: int | None = None  # the one CPU that everything is confined to

    def output(self, command: list[str], environment: dict[str, str] | None = None) -> str:
        confined = [] if self.cpu is None else ["taskset", "-c", str(self.cpu)]
        done = subprocess.run(confined + command, env=os.environ | (environment or {}),
                              capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise SystemExit(f"{' '.join(command)} failed:\n{done.stderr}")
        return done.stdout

    def run(self, result: Path, *options: str, planted: str | None = None) -> Summary:
        preload = str(self.build / "tests/preload/planted_work.so")
        environment = {} if planted is None else {"LD_PRELOAD": preload, "PLANTED_WORK": planted}
        self.output([str(self.build / "vdsobench"), "run", "-o", str(result), *options], environment)
        return read_summary(result)

    def compare(self, base: Path, new: Path, threshold: float) -> tuple[int, Summary]:
        # The floor would hide a change of under 2 ns, whatever the threshold.
        tighter = ["--threshold", str(threshold), "--floor", "0"] if threshold < 1 else ["--threshold", str(threshold)]
        command = [str(self.build / "vdsobench"), "compare", str(base), str(new), "--format", "csv"]
        done = subprocess.run(command + tighter, capture_output=True, text=True, check=False)
        if done.returncode not in (0, 1, 3):
            raise SystemExit(done.stderr)
        return done.returncode, by_name(done.stdout.splitlines())

    def google_benchmark(self) -> dict[str, float]:
        """The median of nine interleaved repetitions, in about five seconds."""
        report = json.loads(self.output([
            str(self.build / "tests/bench/peer"), "--benchmark_format=json",
            "--benchmark_enable_random_interleaving=true", "--benchmark_repetitions=9",
            "--benchmark_min_time=0.05"]))
        return {run["run_name"]: run["real_time"] for run in report["benchmarks"]
                if run.get("aggregate_name") == "median"}

    def perf_bench(self) -> dict[str, float]:
        found = re.search(r"([\d.]+) usecs/op", self.output(["perf", "bench", "syscall", "basic"]))
        if not found:
            raise SystemExit("perf bench syscall printed no usecs/op")
        return {"getppid libc": 1000 * float(found[1])}

    def fixed_method(self, result: Path) -> dict[str, float]:
        rows = self.run(result, "--method", "fixed")
        return {name: number(row, "ns") for name, row in rows.items()}
