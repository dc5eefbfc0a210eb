"""Measures what IBPB and a seccomp filter add to a request of Redis, beside what vdsobench predicts.

Server and client share one CPU, and both are under the condition. A miss is a result: only trouble
gives the exit status 2.
"""

import argparse
import csv
import math
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from prediction import Estimate, predict, refusal, rows_of, time_crossings
from redis_pair import Load, Stage, Trouble, Usage, find_program
from request_calls import Calls, count_calls
from service_rounds import BATCH_S, BATCHES, Round, added, level, take_round

CONDITIONS = ["ibpb", "seccomp-args"]
LIMITS_PCT = (30, 10)
SCRIPT = "redis.call('set', KEYS[1], ARGV[1]) return cjson.encode({redis.call('get', KEYS[1]), #ARGV[1]})"
LOADS = {
    "get": Load("GET", "get", 1, ("-t", "get")),
    "set": Load("SET", "set", 1, ("-t", "set")),
    # So few members that the set has its size after the warm-up, and so many that it is a skip list.
    "zadd": Load("ZADD", "zadd", 1, ("-r", "300", "zadd", "set", "__rand_int__", "member:__rand_int__")),
    "eval": Load("EVAL", "eval", 1, ("eval", SCRIPT, "1", "key", "value")),
    "incr": Load("INCR", "incr", 1, ("-t", "incr")),
    "hset": Load("HSET", "hset", 1, ("-r", "1000", "hset", "hash", "field:__rand_int__", "value")),
    "xadd": Load("XADD", "xadd", 1, ("xadd", "stream", "maxlen", "100", "*", "field", "value")),
    "set-16k": Load("SET, 16 kB", "set", 1, ("-d", "16000", "-t", "set")),
    "get-4": Load("GET, 4 clients", "get", 4, ("-t", "get")),
    "get-50": Load("GET, 50 clients", "get", 50, ("-t", "get")),
}


@dataclass
class Trial:
    load: Load
    calls: Calls
    rounds: list[Round] = field(default_factory=list)

    def rates(self, condition: str) -> dict[str, float]:
        """For each request. The system calls are always those of plain runs."""
        return {"syscalls": self.calls.total, "switches": level(self.rounds, condition, lambda use: use.switches),
                "faults": level(self.rounds, condition, lambda use: use.faults)}

    def cpus(self) -> dict[str, float]:
        """The seconds of CPU time for each request, from plain runs alone."""
        return {"cpus": level(self.rounds, "plain", lambda use: use.cpu_ns) / 1e9}


def print_table(title: str, headings: Sequence[str], lines: Iterable[Sequence[str]]) -> None:
    print(f"\n## {title}\n")
    for cells in (headings, ["---"] * len(headings), *lines):
        print("|", " | ".join(cells), "|")


def shown(ns: Estimate) -> str:
    return f"{ns.value:+,.0f}" + (f" ±{(ns.hi - ns.lo) / 2:,.0f}" if math.isfinite(ns.hi - ns.lo) else "")


def verdict(predicted: Estimate, measured: Estimate, limit_pct: float) -> str:
    """With a question mark if the intervals allow the other answer."""
    low, high = 1 - limit_pct / 100, 1 + limit_pct / 100
    if low * measured.value <= predicted.value <= high * measured.value:
        return "yes" if low * measured.hi <= predicted.lo and predicted.hi <= high * measured.lo else "yes?"
    return "no" if predicted.hi < low * measured.lo or predicted.lo > high * measured.hi else "no?"


def judged(predicted: Estimate | None, measured: Estimate) -> list[str]:
    """The prediction, its error, and a verdict for each limit."""
    if not predicted or measured.lo <= 0:
        return [shown(predicted) if predicted else "none", *["-"] * (1 + len(LIMITS_PCT))]
    return [shown(predicted), f"{100 * (predicted.value / measured.value - 1):+.0f}%",
            *(verdict(predicted, measured, limit) for limit in LIMITS_PCT)]


def print_predictions(stage: Stage, trials: list[Trial], conditions: list[str], whole: Path, pipes: Path) -> None:
    def line(condition: str, trial: Trial) -> list[str]:
        measured = added(trial.rounds, condition, lambda use: use.cpu_ns)
        plain = trial.rates("plain")
        first, *others = (judged(predict(stage, result, rates).get(condition), measured) for result, rates in (
            (whole, plain | trial.cpus()), (whole, trial.rates(condition) | trial.cpus()), (whole, plain), (pipes, plain)))
        return [f"`{condition}`", trial.load.name, shown(measured), *first, *(cells[1] for cells in others)]

    print_table("Added CPU time for each request, in ns",
                ["Condition", "Load", "Measured", "Predicted", "Error", *(f"Within {limit}%" for limit in LIMITS_PCT),
                 "At the condition's switches", "Without `cpus`", "By pipes alone"],
                [line(condition, trial) for condition in conditions for trial in trials])
    print("\n± is the 95% interval. ?: the intervals allow the other answer. -: no added time was shown, or none predicted."
          "\nThe last three columns are the errors of other predictions.")


def print_requests(trials: list[Trial], conditions: list[str]) -> None:
    def line(trial: Trial, condition: str) -> list[str]:
        rounds = trial.rounds
        return [trial.load.name, f"`{condition}`", f"{level(rounds, condition, lambda use: use.server_ns):,.0f}",
                f"{level(rounds, condition, lambda use: use.client_ns):,.0f}",
                f"{level(rounds, condition, lambda use: use.switches):.3f}",
                f"{level(rounds, condition, lambda use: use.faults):.3f}",
                f"{level(rounds, condition, lambda use: use.cpu_ns / use.wall_ns):.0%}"]

    print_table("One request", ["Load", "Condition", "Server's ns", "Client's ns", "Switches", "Faults", "Share of the CPU"],
                (line(trial, condition) for trial in trials for condition in ("plain", *conditions)))
    print("\nA share well under 100% means that other work had the CPU, or that the"
          "\nkernel charges the network's softirqs to no task, so that the measured times lack them.")
    print_table("Its system calls", ["Load", "All", "Other than waits", "Waits", "Waits under strace"],
                ([trial.load.name, *(f"{count:.2f}" for count in (trial.calls.total, *trial.calls))] for trial in trials))


def print_setting(stage: Stage, rounds: int, whole: Path) -> None:
    with (whole / "meta.csv").open(newline="", encoding="utf-8") as file:
        meta = {row["key"]: row["value"] for row in csv.DictReader(file)}
    version = subprocess.check_output([find_program("redis-benchmark"), "--version"], text=True).split()[1]
    print(f"# Redis {version} on {meta['cpu.model']}, Linux {meta['kernel.release']}\n\n"
          f"Server and client on CPU {stage.cpu}; {rounds} rounds of {BATCHES} batches of {BATCH_S * 1000:.0f} ms.")
    if any(row["quality"] == "noisy" for row in rows_of(whole)):
        print("Some of vdsobench's rows were noisy, so the predictions are rough.")


def store_batches(trials: list[Trial], path: Path) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("load", "round", "condition", *Usage._fields), *(
            (trial.load.name, number, condition, *batch) for trial in trials for number, each in enumerate(trial.rounds)
            for condition, batches in each.items() for batch in batches)])


def tell(text: str) -> None:
    print(f"bench-service: {text}", file=sys.stderr, flush=True)


def measure(stage: Stage, options: argparse.Namespace, results: Path) -> None:
    tell("counting system calls")
    trials = [Trial(load, count_calls(stage, load)) for load in options.loads]
    tell("timing the crossings")
    whole, pipes = time_crossings(stage, results, CONDITIONS, options.time)
    print_setting(stage, options.rounds, whole)
    conditions = [condition for condition in CONDITIONS if not refusal(whole, condition)]
    for condition in CONDITIONS:
        if condition not in conditions:
            print(f"`{condition}` is left out: {refusal(whole, condition)}.")
    if not conditions:
        return
    for number in range(options.rounds):
        tell(f"round {number + 1} of {options.rounds}")
        for trial in trials:
            trial.rounds.append(take_round(stage, trial.load, ["plain", *conditions]))
    store_batches(trials, results / "batches.csv")
    print_predictions(stage, trials, conditions, whole, pipes)
    print_requests(trials, conditions)


def parse_options() -> argparse.Namespace:
    def loads(text: str) -> list[Load]:
        if not set(text.split(",")) <= set(LOADS):
            raise argparse.ArgumentTypeError(f"choose from {','.join(LOADS)}")
        return [LOADS[name] for name in text.split(",")]

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--rounds", type=int, default=24)
    parser.add_argument("--loads", type=loads, default=list(LOADS.values()), help=f"of {','.join(LOADS)}")
    parser.add_argument("--time", type=float, help="seconds for each run of vdsobench")
    parser.add_argument("--keep", type=Path, help="a new folder for vdsobench's results and the batches")
    options = parser.parse_args()
    if options.rounds < 2:
        parser.error("an interval takes at least 2 rounds")
    return options


def main() -> int:
    options = parse_options()
    *others, cpu = sorted(os.sched_getaffinity(0))
    try:
        if options.keep:
            options.keep.mkdir(parents=True)
        os.sched_setaffinity(0, others or [cpu])
        with tempfile.TemporaryDirectory() as folder:
            measure(Stage(options.build.absolute(), Path(folder), cpu), options, options.keep or Path(folder))
    except (Trouble, OSError, subprocess.SubprocessError) as error:
        tell(str(error))
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
