#!/usr/bin/env python3
"""Usage: properties.py PROPERTY FIRST_SEED LAST_SEED

Checks one rule of `compare` on seeded worlds. A world that breaks it stays in the folder SEED.
"""

import json
import re
import shutil
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random

from formats import check_agreement, compare
from harms import CLOCK_FAULTS, CONTRADICTIONS, DAMAGES, SURE_WORSENINGS, WORSENINGS, Harm, unwatched
from worlds import write_world

# A rule gets a world, and yields once for each case in which it had something to check.
Rule = Callable[[Path, Random], Iterator[str]]


def harmed(world: Path, harm: Harm, side: str, dice: Random) -> Path:
    copy = world.with_name("harmed")
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(world, copy)
    harm(copy / side, dice)
    print(f"  {harm.__name__} in {side}")
    return copy


def check_no_new_pass(before: tuple[int, int], after: Path) -> None:
    """The statuses are without and with --strict. A documented pass has its caveat."""
    if before[1] != 0:
        assert compare(after, "--strict")[0] != 0
    status, text = compare(after)
    if before[0] != 0 and status == 0:
        assert "Caveat" in text and "--strict would exit 3" in " ".join(text.split())


def statuses(world: Path) -> tuple[int, int]:
    return compare(world)[0], compare(world, "--strict")[0]


def worsening(world: Path, dice: Random) -> Iterator[str]:
    before = statuses(world)
    for harm in dice.sample(WORSENINGS, 4) if before[1] else []:
        after = harmed(world, harm, "new", dice)
        check_no_new_pass(before, after)
        status = compare(after)[0]
        assert status != 0 or before[0] == 0
        assert status == 1 or before[0] != 1 or harm not in SURE_WORSENINGS
        yield harm.__name__


def damage(world: Path, dice: Random) -> Iterator[str]:
    before = statuses(world)
    for harm in dice.sample(DAMAGES, 4) if before[1] else []:
        check_no_new_pass(before, harmed(world, harm, dice.choice(["base", "new"]), dice))
        yield harm.__name__


def clocks(world: Path, dice: Random) -> Iterator[str]:
    harm = dice.choice(CLOCK_FAULTS)
    after = harmed(world, harm, "new", dice)
    status, text = compare(after)
    assert status == 1 and re.search("coarser|backwards", text, re.IGNORECASE)
    check_agreement(after, [], with_page=False)
    side = dice.choice(["base", "new"])
    unwatched(after / side, dice)
    check_no_new_pass((1, 1), after)
    yield harm.__name__


def faster(world: Path, dice: Random) -> Iterator[str]:
    status, text = compare(harmed(world, dice.choice(WORSENINGS), "new", dice), "--format", "json")
    data = json.loads(text) if status != 2 else {"hosts": []}
    for row in (row for host in data.get("hosts", [data]) for row in host["rows"]):
        if row["verdict"] == "faster" and row["change"] is not None:
            assert max(row["change"], row["mean_change_pct"] or 0, row["new_ns"] - row["base_ns"]) <= 0, row
            yield "faster"


def agreement(world: Path, dice: Random) -> Iterator[str]:
    if dice.random() < 0.7:
        world = harmed(world, dice.choice(WORSENINGS + DAMAGES), dice.choice(["base", "new"]), dice)
    options = dice.choice(["", "--strict", "--expect-reboot", "--strict --relative"]).split()
    check_agreement(world, options, with_page=dice.random() < 0.3)
    yield "formats"


def contradiction(world: Path, dice: Random) -> Iterator[str]:
    harm = dice.choice(CONTRADICTIONS)
    assert compare(harmed(world, harm, dice.choice(["base", "new"]), dice))[0] == 2
    yield harm.__name__


RULES: list[Rule] = [worsening, damage, clocks, faster, agreement, contradiction]


def main(name: str, first: str, last: str) -> None:
    rule = next(rule for rule in RULES if rule.__name__ == name)
    checked: list[str] = []
    for seed in range(int(first), int(last) + 1):
        print(f"seed {seed}")
        dice = Random(f"{name} {seed}")
        world = Path(str(seed), "world").absolute()
        write_world(world, dice)
        checked += rule(world, dice)
        shutil.rmtree(world.parent)
    print(f"{len(checked)} cases of {len(set(checked))} kinds")


if __name__ == "__main__":
    main(*sys.argv[1:])
