"""Takes the measurements. Each round has every part, in shuffled order, so that all meet the same weather."""

import hashlib
import json
import platform
import random
import shutil
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import clocks
import crossings
import planted_clocks
import plants
import working_sets
from bias import BIAS_ROWS
from crossing_peers import measure_peers
from load import on_every_cpu
from rig import Rig, allowed_cpus, perf_bench
from store import Run, read_run, step_name

BESIDE_IDLE = ("idle", "bursts", "bias", "peers")  # the parts that are set against the idle runs
PARTS = (*BESIDE_IDLE, "plants", "crossings", "working-sets", "clocks")
BURST_SHARE = 0.3
ALONE_S, LOOP_S, LOOP_PROCESSES = 0.5, 0.08, 6
FIXED_EVERY = 3  # rounds: where a system call costs a microsecond, the fixed method takes a minute
SIZING_ATTEMPTS = 4

Step = Callable[[Path], object]  # makes the file or folder that it is given


def take(path: Path, step: Step) -> Path:
    """A step gets its name when it is finished, so one that was cut off is not read, and is taken again."""
    if not path.exists():
        scratch = path.parent / "unfinished"
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir(parents=True)
        step(scratch / path.name)
        (scratch / path.name).rename(path)
        scratch.rmdir()
    return path


def as_json(measure: Callable[[], object]) -> Step:
    return lambda file: file.write_text(json.dumps(measure()))


def as_run(rig: Rig, *options: str, work: plants.Work | None = None) -> Step:
    return lambda result: rig.run(result, *options, planted=None if work is None else plants.spelled(work))


def require_same_binary(rig: Rig, folder: Path) -> None:
    programs = [rig.vdsobench, *rig.vdsobench.parent.glob("vdsobench-worker")]
    digest = hashlib.sha256(b"".join(program.read_bytes() for program in programs)).hexdigest()
    if json.loads(take(folder / "binary.json", as_json(lambda: digest)).read_text()) != digest:
        raise SystemExit(f"{folder} was measured by another binary: choose a new folder, or 0 rounds to analyse it")


def sizing_runs(rig: Rig, folder: Path, work: plants.Work) -> list[Run]:
    """Tries until each row was quiet once, since a sibling would inflate the costs that size the work."""
    runs: list[Run] = []
    for attempt in range(SIZING_ATTEMPTS):
        runs.append(read_run(take(folder / f"control-{attempt}", as_run(rig, work=work))))
        with_cycles = [run for run in runs if run.meta["cycles.source"]]
        if all(any(run.is_quiet(name) for run in with_cycles) for name in work):
            return runs
    print("some rows were never quiet, so their plants may be too large", file=sys.stderr)
    return runs


def plant_steps(rig: Rig, folder: Path, survey: Run) -> dict[str, Step]:
    controls = sizing_runs(rig, folder / "sizing", plants.control_work(survey))
    return {"control": as_run(rig, work=plants.control_work(controls[0])),
            "syscalls": as_run(rig, work=plants.syscall_work(controls)),
            "rare": as_run(rig, work=plants.rare_work(controls))}


def loop_processes(rig: Rig, row: str) -> list[list[list[float]]]:
    cpus = allowed_cpus()
    return [rig.long_loop(row, cpus[index % len(cpus)], LOOP_S) for index in range(LOOP_PROCESSES)]


def bias_steps(rig: Rig, survey: Run) -> dict[str, Step]:
    steps: dict[str, Step] = {}
    for row in filter(survey.rows.__contains__, BIAS_ROWS):
        case, path = row.split()
        steps[step_name("alone", row)] = as_run(rig, "--case", case, "--path", path, "--time", str(ALONE_S))
        steps[step_name("loops", row) + ".json"] = as_json(partial(loop_processes, rig, row))
    return steps


def crossing_steps(rig: Rig, index: int) -> dict[str, Step]:
    return {"crossings": as_run(rig, "--suite", "crossings"),
            "ibpb": as_run(rig, "--suite", "crossings", "--case", "switch-*", "--condition", "ibpb", "--time", "3"),
            "crossing-peers.json": as_json(partial(measure_peers, index)),
            **{step_name("loops", row) + ".json": as_json(partial(loop_processes, rig, row))
               for row in [*crossings.LOOP_ROWS, crossings.PIPE_PASS]}}


def working_set_steps(rig: Rig, index: int) -> dict[str, Step]:
    cpu = allowed_cpus()[index % len(allowed_cpus())]
    cases = ",".join([working_sets.CONTROL, *working_sets.CALLS])
    return {"working-sets": as_run(rig, "--case", cases, "--path", "libc", "--condition", working_sets.conditions(),
                                   "--time", "15"),
            "evicting": as_run(rig, "--worker", str(rig.build / "tests/families/evicting-worker"), "--case", "evict-*",
                               "--condition", working_sets.EVICTED_SET, "--time", "3"),
            "refill.json": as_json(lambda: {lines: rig.refill(lines, cpu) for lines in working_sets.EVICTED_LINES})}


def beside_bursts(step: Step, seed: str) -> Step:
    def take_step(path: Path) -> None:
        with on_every_cpu(BURST_SHARE, seed):
            step(path)
    return take_step


def clock_steps(rig: Rig, index: int) -> dict[str, Step]:
    suite, skews = as_run(rig, "--suite", "clocks"), as_json(partial(planted_clocks.measure_skews, rig))
    idle, busy = (as_json(partial(planted_clocks.measure_steps, rig, f"{load} {index}")) for load in ("idle", "busy"))
    loop_rows = [row for row in clocks.LOOP_ROWS if platform.machine() == "x86_64" or not row.endswith("inline")]
    return {"clocks": suite, "clocks-bursts": beside_bursts(suite, f"clocks {index}"),
            "planted-steps.json": idle, "planted-steps-bursts.json": beside_bursts(busy, f"steps {index}"),
            "planted-skews.json": skews, "planted-skews-bursts.json": beside_bursts(skews, f"skews {index}"),
            **{step_name("loops", row) + ".json": as_json(partial(loop_processes, rig, row)) for row in loop_rows}}


def run_overloaded(rig: Rig, result: Path) -> None:
    with on_every_cpu(1, "first"), on_every_cpu(1, "second"):
        rig.run(result, "--case", "getppid", "--path", "libc", "--time", "2")
        as_json(partial(perf_bench, "--loop", "3000000"))(result / "perf.json")


def round_steps(rig: Rig, parts: list[str], index: int) -> dict[str, Step]:
    steps = {"idle": as_run(rig)} if set(parts) & set(BESIDE_IDLE) else {}
    steps |= crossing_steps(rig, index) if "crossings" in parts else {}
    steps |= working_set_steps(rig, index) if "working-sets" in parts else {}
    steps |= clock_steps(rig, index) if "clocks" in parts else {}
    if "bursts" in parts:
        steps["bursts"] = beside_bursts(as_run(rig), f"bursts {index}")
        steps |= {"overloaded": partial(run_overloaded, rig)} if index == 0 else {}
    if "peers" in parts:
        steps |= {"google.json": as_json(rig.google_benchmark), "perf.json": as_json(perf_bench)}
        steps |= {"fixed": as_run(rig, "--method", "fixed")} if index % FIXED_EVERY == 0 else {}
    return steps


def collect(rig: Rig, folder: Path, parts: list[str], rounds: int) -> None:
    require_same_binary(rig, folder)
    start = time.monotonic()
    survey = read_run(take(folder / "sizing/survey", as_run(rig, "--time", "0.5")))
    always = plant_steps(rig, folder, survey) if "plants" in parts else {}
    always |= bias_steps(rig, survey) if "bias" in parts else {}
    for index in range(rounds):
        print(f"{folder}: round {index + 1} of {rounds}, after {(time.monotonic() - start) / 60:.0f} min",
              file=sys.stderr)
        steps = list((always | round_steps(rig, parts, index)).items())
        random.Random(index).shuffle(steps)
        for name, step in steps:
            take(folder / f"{index:03}" / name, step)
