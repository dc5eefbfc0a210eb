"""Other tools on the same calls: ns against ns."""

import json
from pathlib import Path

from findings import Findings, figure, percent, section, spread
from store import Run, middle, number, row_groups, series, steps

Timings = dict[Path, dict[str, float]]  # by round, the ns of each row


def of_runs(runs: list[Run]) -> Timings:
    """With the noisy rows, since no other tool can leave its disturbed figures out."""
    return {run.path.parent: {name: number(row, "ns") for name, row in run.rows.items()} for run in runs}


def of_files(files: list[Path]) -> Timings:
    return {file.parent: json.loads(file.read_text()) for file in files}


def values(timings: Timings, name: str) -> list[float]:
    return [rows[name] for rows in timings.values() if name in rows]


def spread_lines(title: str, peer: Timings, own: Timings, groups: dict[str, list[str]]) -> list[list[str]]:
    rounds = [each for each in peer if each in own]
    sides = [{each: side[each] for each in rounds} for side in (peer, own)]
    shared = {group: [name for name in names if all(len(values(side, name)) > 1 for side in sides)]
              for group, names in groups.items()}
    return [[title, group, str(len(names)), str(len(rounds)),
             *(percent(middle([spread(values(side, name)) for name in names]), ".2f") for side in sides)]
            for group, names in shared.items() if names]


def peer_sections(folder: Path) -> list[str]:
    idle = series(folder, "idle")
    peers = {"`perf bench syscall basic`": of_files(steps(folder, "perf.json")),
             "Google Benchmark": of_files(steps(folder, "google.json")),
             "`--method fixed`": of_runs(series(folder, "fixed"))}
    if not idle or not any(peers.values()):
        return []
    own, groups = of_runs(idle), row_groups(idle)
    spreads = [line for title, peer in peers.items() for line in spread_lines(title, peer, own, groups)]
    names = [name for names in groups.values() for name in names if any(values(peer, name) for peer in peers.values())]
    medians = [[name, *(figure(middle(values(side, name)), ".1f") for side in (own, *peers.values()))] for name in names]
    return [section("Peers", "The spread of ns from run to run, on the same rows in the same rounds, noisy ones included;\n"
                    "the median of a group. Google Benchmark gives the median of nine interleaved repetitions.",
                    ["Peer", "Calls", "Rows", "Runs", "Its spread", "A default run's"], spreads),
            section("Peers' figures", "In ns; the median of the runs.", ["Row", "Default run", *peers], medians)]


def overload_section(run: Run) -> str:
    name, perf_ns = json.loads((run.path / "perf.json").read_text()).popitem()
    row = run.rows.get(name, {})
    return section("Every CPU overloaded", "One short run beside two busy processes on each CPU, in ns.",
                   ["Row", "`quality`", "`ns`", "`ns_wall`", "`perf bench syscall basic`"],
                   [[name, row.get("quality", "-"),
                     *(figure(ns, ".0f") for ns in (number(row, "ns"), number(row, "ns_wall"), perf_ns))]])


def analyse(folder: Path) -> Findings:
    return Findings([], peer_sections(folder) + [overload_section(run) for run in series(folder, "overloaded")])
