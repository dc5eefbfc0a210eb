"""Prints the figures that METHODOLOGY.md states."""

import json
import math
from collections import Counter
from itertools import combinations, product
from pathlib import Path
from statistics import mean, median, stdev

from collect import BATCH_LENGTHS_US, BIAS_CASES, PLANTS, Plant
from rig import Rig, Summary, is_quiet, multiply_cycles, number, read_meta, read_summary

TINY_CYCLES = 50
Pair = tuple[Path, Path]


def spread(values: list[float]) -> float:
    return 100 * stdev(values) / mean(values) if len(values) > 1 else math.nan


def column(runs: list[Summary], name: str, heading: str) -> list[float]:
    return [number(run[name], heading) for run in runs]


def row_groups(runs: list[Summary]) -> dict[str, list[str]]:
    large = [name for name in runs[0] if min(column(runs, name, "cycles")) > TINY_CYCLES]
    return {"over 50 cycles": large,
            "  in user space": [name for name in large if runs[0][name]["entry"] == "user"],
            "  in the kernel": [name for name in large if runs[0][name]["entry"] != "user"],
            "tiny": [name for name in runs[0] if name not in large]}


def coverage(runs: list[Summary], names: list[str], unit: str) -> float:
    truths = {name: mean(column(runs, name, unit)) for name in names}
    return 100 * mean(number(run[name], f"{unit}_lo") <= truths[name] <= number(run[name], f"{unit}_hi")
                      for run in runs for name in names)


def half_width(runs: list[Summary], names: list[str]) -> float:
    return median(100 * (number(run[name], "cycles_hi") / number(run[name], "cycles") - 1)
                  for run in runs for name in names)


def print_spreads(title: str, runs: list[Summary]) -> None:
    print(f"\n{title + f' ({len(runs)})':<24}spread of cycles, of ns; intervals that hold the mean; half-width")
    for group, names in row_groups(runs).items() if len(runs) > 1 else []:
        if names:
            cycles, ns = (median(spread(column(runs, name, unit)) for name in names) for unit in ("cycles", "ns"))
            print(f"  {group:<18}{len(names):3} rows {cycles:7.2f}% {ns:6.2f}%   cycles "
                  f"{coverage(runs, names, 'cycles'):3.0f}%, ns {coverage(runs, names, 'ns'):3.0f}%"
                  f"   {half_width(runs, names):.2f}%")


def print_peers(title: str, rounds: list[Path], groups: dict[str, list[str]]) -> None:
    peers = [json.loads((folder / "peers.json").read_text()) for folder in rounds]
    print(f"\nPeers' spread of ns, {title} ({len(rounds)})")
    for peer in sorted({peer for each in peers for peer in each}):
        taken = [each[peer] for each in peers if peer in each]
        spreads = {name: spread([each[name] for each in taken]) for name in taken[0]}
        cells = [f"{group.strip()} {median(found):.2f}%" for group, names in groups.items()
                 if (found := [spreads[name] for name in names if name in spreads])]
        print(f"  {peer:<20}{len(taken):3} runs: {', '.join(cells)}")


def shares(counts: Counter[str]) -> str:
    total = sum(counts.values())
    return f"{total:4} pairs: " + ", ".join(f"{key} {counts[key]} ({100 * counts[key] / total:.1f}%)" for key in sorted(counts))


def print_identical(rig: Rig, title: str, pairs: list[Pair], quiet: set[Path]) -> None:
    exits = {pair: f"exit {rig.compare(*pair, 5)[0]}" for pair in pairs}
    print(f"  {title:<34}{shares(Counter(exits.values()))}")
    print(f"  {'  both quiet':<34}{shares(Counter(exits[pair] for pair in pairs if quiet >= set(pair)))}")


def planted_size(plant: Plant, bases: list[Path], planted: list[Path]) -> float:
    """As realised: against a control row of the same run, so that the host's state cancels."""
    def level(results: list[Path]) -> float:
        ratios = [number(run[plant.row], "cycles") / number(run[plant.control], "cycles")
                  for run in map(read_summary, results) if run[plant.row]["quality"] == "quiet"]
        return median(ratios) if ratios else math.nan
    return 100 * (level(planted) / level(bases) - 1)


def print_planted(rig: Rig, rounds: list[Path], quiet: set[Path]) -> None:
    bases, planted = ([folder / name for folder in rounds] for name in ("base", "planted"))
    pairs = list(product(bases, planted))
    verdicts = {threshold: {pair: rig.compare(*pair, threshold)[1] for pair in pairs}
                for threshold in {plant.threshold for plant in PLANTS}}
    print("\nPlanted work, each base against each planted run")
    for plant in PLANTS:
        found = {pair: rows[plant.row]["verdict"] for pair, rows in verdicts[plant.threshold].items()}
        size = (f"in every call (measured {planted_size(plant, bases, planted):.2f}%)" if plant.period == 1
                else f"by a stall on one call in {plant.period}")
        print(f"  {plant.row}: {100 * plant.share:g}% {size}, --threshold {plant.threshold:g}")
        print(f"    all        {shares(Counter(found.values()))}")
        print(f"    both quiet {shares(Counter(found[pair] for pair in pairs if quiet >= set(pair)))}")


def print_scenario(rig: Rig, rounds: list[Path], idle: list[Path], quiet: set[Path]) -> None:
    plain = [folder / "plain" for folder in rounds]
    runs = [read_summary(result) for result in plain]
    print(f"\n== {rounds[0].parent.name}: {len(rounds)} rounds")
    print_spreads("All runs", runs)
    print_spreads("Quiet runs", [run for run in runs if is_quiet(run)])
    print_peers("all rounds", rounds, row_groups(runs))
    print_peers("rounds with a quiet run", [result.parent for result in plain if result in quiet], row_groups(runs))
    print("\nIdentical runs")
    series = [plain, [folder / "base" for folder in rounds]]
    print_identical(rig, "every pair, sharing runs", [pair for each in series for pair in combinations(each, 2)], quiet)
    print_identical(rig, "neighbours, sharing none", [pair for each in series for pair in zip(each[::2], each[1::2])], quiet)
    if rounds != idle:
        print_identical(rig, "each against each idle run", list(product((folder / "plain" for folder in idle), plain)), quiet)
    print_planted(rig, rounds, quiet)


def quiet_cycles(results: list[Path], case: str) -> list[float]:
    rows = [read_summary(result)[f"{case} libc"] for result in results]
    return [number(row, "cycles") for row in rows if row["quality"] == "quiet"]


def long_loop_cycles(rounds: list[Path], case: str) -> list[float]:
    costs = [multiply_cycles(folder / "whole matrix") * float(line.split()[1]) for folder in rounds
             for line in (folder / "long-loops.txt").read_text().splitlines() if line.split()[0] == case]
    return [cost for cost in costs if math.isfinite(cost)]


def print_bias(rounds: list[Path]) -> None:
    print(f"\n== bias: cycles by libc, median of the quiet runs in {len(rounds)} rounds")
    for case in BIAS_CASES:
        ways = ["whole matrix", *(f"batches of {length} us" for length in BATCH_LENGTHS_US), f"alone {case}"]
        found = {way.removesuffix(case): quiet_cycles([folder / way for folder in rounds], case) for way in ways}
        found["plain loops of 2 ms"] = long_loop_cycles(rounds, case)
        print(case)
        for way, values in found.items():
            print(f"  {way:<22}{median(values) if values else math.nan:9.2f}  ({len(values)} runs)")


def rounds_in(folder: Path) -> list[Path]:
    return sorted(path.parent for path in folder.glob("*/peers.json"))


def analyse(build: Path, folder: Path) -> None:
    meta = read_meta(folder / "sizing/no work/0")
    print(", ".join(meta[key] for key in ("cpu.model", "cpu.id", "hypervisor", "kernel.release", "libc")))
    quiet = {path.parent for path in folder.glob("*/*/*/summary.csv") if is_quiet(read_summary(path.parent))}
    for scenario in ("idle", "busy-same-cpu", "busy-other-cpu"):
        if rounds := rounds_in(folder / scenario):
            print_scenario(Rig(build), rounds, rounds_in(folder / "idle"), quiet)
    if rounds := sorted(path.parent for path in folder.glob("bias/*/long-loops.txt")):
        print_bias(rounds)
