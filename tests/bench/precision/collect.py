"""Takes the measurements, alternating the tools so that all meet the same weather."""

import json
import math
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from rig import Rig, is_quiet, multiply_cycles, number


@dataclass(frozen=True)
class Plant:
    target: str
    row: str
    control: str  # a row that shares its host noise and gets no work
    period: int
    share: float
    threshold: float


PLANTS = [
    Plant("getppid", "getppid libc", "getppid syscall", 1, 0.02, 1),
    Plant("getpid", "getpid libc", "getpid syscall", 1, 0.005, 0.25),
    Plant("monotonic", "clock-gettime-monotonic libc", "clock-gettime-monotonic vdso", 5000, 0.5, 5),
    Plant("getrandom", "getrandom-16 libc", "getrandom-16 syscall", 5000, 0.5, 5),
    Plant("realtime", "clock-gettime-realtime libc", "clock-gettime-realtime vdso", 5000, 0.1, 5),
]
BIAS_CASES = ["clock-gettime-monotonic", "clock-gettime-monotonic-coarse", "getppid"]
FIXED_EVERY = 3  # rounds: where a system call costs a microsecond, the fixed method takes a minute
BATCH_LENGTHS_US = ["5", "60", "240"]
NO_WORK = " ".join(f"{plant.target}:{plant.period}:0" for plant in PLANTS)


def quiet_cycles(rig: Rig, folder: Path, work: str) -> tuple[dict[str, float], float]:
    """Tries until a run is quiet, since a sibling would inflate the costs that size the work."""
    for attempt in range(20):
        result = folder / str(attempt)
        rows = rig.run(result, planted=work)
        if is_quiet(rows) and math.isfinite(multiply_cycles(result)):
            return {name: number(row, "cycles") for name, row in rows.items()}, multiply_cycles(result)
    raise SystemExit("no run in twenty was quiet, so the planted work cannot be sized")


def size_work(rig: Rig, folder: Path) -> str:
    def spelled(cycles: dict[Plant, float]) -> str:
        return " ".join(f"{plant.target}:{plant.period}:{cycles[plant] / multiply:.0f}" for plant in PLANTS)

    base, multiply = quiet_cycles(rig, folder / "no work", NO_WORK)
    wanted = {plant: base[plant.row] * plant.share * plant.period for plant in PLANTS}
    # The start of a short chain overlaps the call's own work, so what is missing is added.
    tried, _ = quiet_cycles(rig, folder / "first guess", spelled(wanted))
    for plant in PLANTS:
        if plant.period == 1:
            gained = tried[plant.row] * base[plant.control] / tried[plant.control] - base[plant.row]
            wanted[plant] += wanted[plant] - gained
    return spelled(wanted)


def take_round(rig: Rig, folder: Path, work: str, with_fixed: bool) -> None:
    rig.run(folder / "plain")
    peers = {"Google Benchmark": rig.google_benchmark(), "perf bench syscall": rig.perf_bench()}
    if with_fixed:
        peers["--method fixed"] = rig.fixed_method(folder / "fixed")
    rig.run(folder / "base", planted=NO_WORK)
    rig.run(folder / "planted", planted=work)
    (folder / "peers.json").write_text(json.dumps(peers))


def take_rounds(rig: Rig, folder: Path, rounds: int, work: str, busy_cpu: int | None = None) -> None:
    spin = ["taskset", "-c", str(busy_cpu), "sh", "-c", "while :; do :; done"]
    busy = subprocess.Popen(spin) if busy_cpu is not None else None
    try:
        for index in range(rounds):
            print(f"{folder.name}: round {index + 1} of {rounds}", file=sys.stderr)
            take_round(rig, folder / f"{index:03}", work, index % FIXED_EVERY == 0)
    finally:
        if busy:
            busy.kill()
            busy.wait()


def take_bias_round(rig: Rig, folder: Path) -> None:
    rows = rig.run(folder / "whole matrix", "--time", "2")
    width = number(rows["empty-loop libc"], "width_floor") / multiply_cycles(folder / "whole matrix")
    for length in BATCH_LENGTHS_US:
        rig.run(folder / f"batches of {length} us", "--time", "2", "--batch", length)
    for case in BIAS_CASES:
        rig.run(folder / f"alone {case}", "--time", "0.7", "--case", case, "--path", "libc")
    loops = rig.output([str(rig.build / "tests/tools/long_loop"), "2", str(width)])
    (folder / "long-loops.txt").write_text(loops)


def collect(build: Path, folder: Path, rounds: int, busy_rounds: int, bias_rounds: int) -> None:
    cpus = sorted(os.sched_getaffinity(0))
    work = size_work(Rig(build), folder / "sizing")
    take_rounds(Rig(build), folder / "idle", rounds, work)
    take_rounds(Rig(build, cpus[-1]), folder / "busy-same-cpu", busy_rounds, work, cpus[-1])
    if len(cpus) > 1:
        take_rounds(Rig(build, cpus[-1]), folder / "busy-other-cpu", busy_rounds, work, cpus[0])
    for index in range(bias_rounds):
        print(f"bias: round {index + 1} of {bias_rounds}", file=sys.stderr)
        take_bias_round(Rig(build), folder / "bias" / f"{index:03}")
