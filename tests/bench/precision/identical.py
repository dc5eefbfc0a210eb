"""What `compare` says of runs between which nothing changed."""

from collections import Counter
from pathlib import Path

from findings import Findings, Target, at_least, met, percent, section, share
from pairs import Judged, among, between, cells, exits
from rig import Rig
from store import series

IDLE, BURSTS = "idle", "beside bursts"
PASS_TARGETS = {IDLE: (98, 99.9), BURSTS: (90, 99)}


def pass_target(title: str, judged: Judged, must: float, goal: float) -> Target:
    return at_least(f"identical runs that exit 0: {title}", exits(judged.every)[0], len(judged.every), must, goal,
                    f"pairs; {exits(judged.disjoint)[0]} of {len(judged.disjoint)} disjoint")


def alarm_target(found: list[Judged]) -> Target:
    counts = exits([comparison for judged in found for comparison in judged.every])
    alarms, total = counts[1], counts.total()
    # No alarm in a few pairs shows nothing about a rate far below one in that many.
    verdict = met(500 * alarms <= total, total >= 10000 * max(alarms, 1), alarms > 0 or total >= 500)
    return Target("identical runs that exit 1", percent(share(alarms, total), ".2f"), "1 in 500", "1 in 10,000",
                  verdict, f"{alarms:,} of {total:,} pairs; {counts[3]:,} ({percent(share(counts[3], total))}) exit 3")


def commonest_failure(judged: Judged) -> str:
    rows = Counter(f"{name} `{verdict}`" for comparison in judged.every
                   for name, verdict in comparison.verdicts.items() if verdict in ("slower", "inconclusive"))
    return "".join(f"{text} ({count})" for text, count in rows.most_common(1)) or "-"


def analyse(rig: Rig, folder: Path) -> Findings:
    idle, bursts = series(folder, "idle"), series(folder, "bursts")
    found = {IDLE: among(rig, idle), BURSTS: among(rig, bursts),
             "idle, then beside bursts": between(rig, idle, bursts),
             "beside bursts, then idle": between(rig, bursts, idle)}
    found = {title: judged for title, judged in found.items() if judged.every}
    if not found:
        return Findings()
    targets = [pass_target(title, found[title], *limits) for title, limits in PASS_TARGETS.items() if title in found]
    note = ("Every ordered pair, so pairs share runs; the disjoint ones are neighbours that share none. The bursts\n"
            "keep every CPU busy for about 30% of the time, in spells of 20 to 400 ms.")
    headings = ["Identical runs", "Pairs", "Exit 0", "Exit 1", "Exit 3", "Disjoint: 0 / 1 / 3", "Commonest cause"]
    rows = [[title, *cells(exits(judged.every), exits(judged.disjoint), (0, 1, 3)), commonest_failure(judged)]
            for title, judged in found.items()]
    return Findings([*targets, alarm_target(list(found.values()))], [section("Verdicts", note, headings, rows)])
