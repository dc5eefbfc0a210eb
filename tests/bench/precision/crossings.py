"""The crossings suite: its spread and intervals, its level against other programs, and where IBPB shows."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from statistics import quantiles

import bias
from crossing_peers import PEERS, Peer
from findings import Findings, Target, at_least, at_most, figure, met, percent, section, share, spread
from steadiness import UNITS, Group, coverage_target, half_widths, holds_mean, spreads
from store import Run, all_rows, finite, middle, number, quiet_rows, series, steps

LOOP_ROWS = ["page-fault inline", "signal syscall", "switch-processes syscall", "futex-wake syscall",
             "read-zero libc", "fstat libc"]
PIPE_PASS = "pipe-pass libc"
MUST_RATIO, GOAL_RATIO = 5, 30
# The ns of two programs differ by the clock speeds that they met, and a peer's include the timer's interrupts.
MUST_LEVEL_PCT, GOAL_LEVEL_PCT = 5, 2
IBPB_SHOWS_PCT, IBPB_HIDES_PCT = 10, 1


@dataclass(frozen=True)
class Match:
    peer: Peer
    peer_spread: float
    cycles_spread: float
    ns_spread: float
    peer_ns: float
    own_ns: float

    def ratio(self) -> float:
        return self.peer_spread / self.cycles_spread if self.cycles_spread else math.inf

    def level_pct(self) -> float:
        return 100 * (self.own_ns / self.peer_ns - 1)


def lowest_tenth(values: list[float]) -> float:
    return quantiles(values, n=10, method="inclusive")[0] if len(values) > 1 else math.nan


def match(peer: Peer, timings: list[dict[str, list[float]]], runs: list[Run], pipe_pass_cycles: float) -> Match:
    """The spreads include noisy rows, since no peer can leave its disturbed figures out."""
    rows, quiet = all_rows(runs, peer.row), quiet_rows(runs, peer.row)
    own_ns = lowest_tenth(finite(quiet, "ns"))
    lacking_ns = pipe_pass_cycles / 2 * own_ns / middle(finite(quiet, "cycles")) if peer.lacks_pipe_pass else 0
    return Match(peer, spread([ns for each in timings for ns in each["long"]]), spread(finite(rows, "cycles")),
                 spread(finite(rows, "ns")), lowest_tenth([ns for each in timings for ns in each["short"]]) + lacking_ns,
                 own_ns)


def match_targets(each: Match) -> list[Target]:
    ratio, level = each.ratio(), each.level_pct()
    return [Target(f"spread of {each.peer.title} over that of our cycles", figure(ratio, ".1f", "×"), f"{MUST_RATIO}×",
                   f"{GOAL_RATIO}×", met(ratio >= MUST_RATIO, ratio >= GOAL_RATIO, not math.isnan(ratio)),
                   f"{percent(each.peer_spread, '.2f')}; ours {percent(each.cycles_spread, '.2f')}, "
                   f"and {percent(each.ns_spread, '.2f')} in ns"),
            Target(f"level against {each.peer.title} on a free core", percent(level, "+.1f"), f"{MUST_LEVEL_PCT}%",
                   f"{GOAL_LEVEL_PCT}%",
                   met(abs(level) <= MUST_LEVEL_PCT, abs(level) <= GOAL_LEVEL_PCT, math.isfinite(level)),
                   f"{figure(each.own_ns, '.0f')} against {figure(each.peer_ns, '.0f')} ns, at the lowest tenth of each")]


def peer_targets(folder: Path, runs: list[Run], pipe_pass_cycles: float) -> list[Target]:
    rounds = [json.loads(file.read_text()) for file in steps(folder, "crossing-peers.json")]
    return [target for peer in PEERS if (timings := [each[peer.title] for each in rounds if peer.title in each])
            for target in match_targets(match(peer, timings, runs, pipe_pass_cycles))]


def ibpb_targets(runs: list[Run]) -> list[Target]:
    across, within = (all_rows(runs, f"switch-{kind} syscall ibpb") for kind in ("processes", "threads"))
    shown = sum(number(row, "added_pct_lo") > IBPB_SHOWS_PCT for row in across)
    hidden = sum(abs(number(row, "added_pct")) < IBPB_HIDES_PCT for row in within)
    return [at_least(title, count, len(rows), 95, 100, f"runs; {figure(middle(finite(rows, 'added_ns')), '+.0f')} ns, "
                     f"{percent(middle(finite(rows, 'added_pct')), '+.2f')}")
            for title, count, rows in [(f"`ibpb` adds over {IBPB_SHOWS_PCT}% to a switch of process", shown, across),
                                       (f"and under {IBPB_HIDES_PCT}% to a switch of thread", hidden, within)]]


def row_line(name: str, group: Group, runs: list[Run], loops: list[float]) -> list[str]:
    rows = group[name]
    held = holds_mean(rows, "cycles")
    return [name, f"{len(rows)} of {len(all_rows(runs, name))}", *(figure(middle(finite(rows, unit)), ".1f") for unit in UNITS),
            percent(spread(finite(rows, "cycles")), ".2f"), percent(middle(half_widths({name: rows}, "cycles")), ".2f"),
            percent(share(sum(held), len(held)), ".0f"), str(bias.Gap(name, finite(rows, "cycles"), loops))]


def analyse(folder: Path) -> Findings:
    runs = series(folder, "crossings")
    if len(runs) < 2:
        return Findings()
    names = dict.fromkeys(name for run in runs for name, row in run.rows.items() if row["suite"] == "crossings")
    group = {name: quiet_rows(runs, name) for name in names}
    of_cycles, loops = spreads(group, "cycles"), bias.free_loop_cycles(folder, runs, [*LOOP_ROWS, PIPE_PASS])
    worst = max(of_cycles, key=of_cycles.__getitem__, default="")
    targets = [at_most("spread of cycles: the worst crossing", of_cycles.get(worst, math.nan), 1, 0.2,
                       f"{worst}; the median of {len(of_cycles)} rows is {percent(middle(list(of_cycles.values())), '.2f')}"),
               *(coverage_target("crossings", group, unit) for unit in UNITS),
               *peer_targets(folder, runs, middle(loops[PIPE_PASS])), *ibpb_targets(series(folder, "ibpb"))]
    headings = ["Row", "Quiet runs", "ns", "cycles", "Spread of cycles", "Half-width", "Intervals that hold the mean",
                "Less another program's plain loops"]
    return Findings(targets, [section("Crossings", f"The medians of {len(runs)} runs.", headings,
                                      [row_line(name, group, runs, loops.get(name, [])) for name in names])])
