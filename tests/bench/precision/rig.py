"""Starts the programs under comparison."""

import json
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path


def output(command: list[str], environment: dict[str, str] | None = None, fine: tuple[int, ...] = (0,)) -> str:
    try:
        done = subprocess.run(command, env=os.environ | (environment or {}), stdin=subprocess.DEVNULL,
                              capture_output=True, text=True, check=False)
    except OSError as error:
        raise SystemExit(f"cannot start {command[0]}: {error.strerror}") from error
    if done.returncode not in fine:
        raise SystemExit(f"{' '.join(command)} ended with status {done.returncode}:\n{done.stderr}")
    return done.stdout


def allowed_cpus() -> list[int]:
    return sorted(os.sched_getaffinity(0))


@dataclass(frozen=True)
class Comparison:
    status: int
    verdicts: dict[str, str]  # by "case path"


@dataclass(frozen=True)
class Rig:
    build: Path
    vdsobench: Path
    keep_samples: bool

    def run(self, result: Path, *options: str, planted: str | None = None) -> None:
        preload = str(self.build / "tests/preload/planted_work.so")
        environment = {} if planted is None else {"LD_PRELOAD": preload, "PLANTED_WORK": planted}
        output([str(self.vdsobench), "run", "-o", str(result), *options], environment)
        if not self.keep_samples:
            (result / "samples.csv").unlink(missing_ok=True)

    def compare(self, base: Path, new: Path, *options: str) -> Comparison:
        command = [str(self.vdsobench), "compare", str(base), str(new), "--format", "json", *options]
        report = json.loads(output(command, fine=(0, 1, 3)))
        return Comparison(report["exit_status"],
                          {f"{row['case']} {row['path']}": row["verdict"] for row in report["rows"]})

    def long_loop(self, row: str, cpu: int, seconds: float) -> list[list[float]]:
        """The cost and the width of each loop of one process, in multiplies."""
        program = str(self.build / "tests/tools/long_loop")
        lines = output(["taskset", "-c", str(cpu), program, *row.split(), str(seconds)]).splitlines()
        return [[float(word) for word in line.split()] for line in lines]

    def refill(self, lines: int, cpu: int) -> float:
        return float(output(["taskset", "-c", str(cpu), str(self.build / "tests/tools/refill"), str(lines)]))

    def google_benchmark(self) -> dict[str, float]:
        """The median ns of nine interleaved repetitions, in about five seconds."""
        report = json.loads(output([
            str(self.build / "tests/bench/peer"), "--benchmark_format=json",
            "--benchmark_enable_random_interleaving=true", "--benchmark_repetitions=9",
            "--benchmark_min_time=0.05"]))
        return {run["run_name"]: run["real_time"] for run in report["benchmarks"]
                if run.get("aggregate_name") == "median"}


def figure_of(command: list[str], unit: str) -> float:
    """The number that a program prints before `unit`."""
    found = re.search(rf"([\d.]+) {unit}", output(command))
    if not found:
        raise SystemExit(f"{' '.join(command)} printed no {unit}")
    return float(found[1])


def perf_bench(*options: str) -> dict[str, float]:
    return {"getppid libc": 1000 * figure_of(["perf", "bench", "syscall", "basic", *options], "usecs/op")}
