"""Ways to make a side worse, to remove or damage its evidence, and to make it contradict itself."""

import json
import shutil
from collections.abc import Callable
from fnmatch import fnmatch
from pathlib import Path
from random import Random

from worlds import Row, edit_rows, read_meta, runs_in, set_meta, write_doctor

# It gets a side's folder.
Harm = Callable[[Path, Random], None]

CASES = ["*", "getpid", "gettimeofday", "clock-gettime-*", "get*"]


def some_runs(side: Path, dice: Random) -> list[Path]:
    runs = runs_in(side)
    return dice.sample(runs, dice.choice([1, len(runs), dice.randint(1, len(runs))]))


def edit_some(runs: list[Path], dice: Random, edit: Callable[[Row], Row | None]) -> None:
    cases = dice.choice(CASES)
    for run in runs:
        edit_rows(run, lambda row: edit(row) if fnmatch(row["case"], cases) and row["status"] == "ok" else {})


def figures(row: Row, *prefixes: str) -> list[str]:
    return [name for name in row if name.startswith(prefixes) and row[name]]


def scaled(row: Row, factor: float, *prefixes: str) -> Row:
    names = [name for name in figures(row, *prefixes) if not name.endswith("_dof")]
    return {name: f"{float(row[name]) * factor:.7g}" for name in names}


def blank(row: Row, *prefixes: str) -> Row:
    return dict.fromkeys(figures(row, *prefixes), "")


def unmeasured(row: Row, status: str, code: str) -> Row:
    cells = blank(row, "ns", "cycles", "stall", "quality", "calls_per_s")
    cells |= blank(row, "step_", "advance_ns", "equal_share", "backwards", "skew_")
    return cells | {"status": status, "reason": "planted", "reason_code": code, "entry": "unknown"}


def noisy(row: Row) -> Row:
    return {"quality": "noisy"} if row["quality"] == "quiet" else {}


def dearer(side: Path, dice: Random) -> None:
    factor = dice.choice([1.01, 1.05, 1.3, 5])
    edit_some(runs_in(side), dice, lambda row: scaled(row, factor, "ns", "cycles"))


def stalling(side: Path, dice: Random) -> None:
    factor = dice.choice([1.05, 2])
    edit_some(runs_in(side), dice, lambda row: scaled(row, factor, "ns_mean", "cycles_mean"))


def slower_clock(side: Path, dice: Random) -> None:
    for run in runs_in(side):
        edit_rows(run, lambda row: scaled(row, 2, "ns"))


def dearer_boots(side: Path, dice: Random) -> None:
    factor = dice.choice([1.3, 5])
    edit_some(some_runs(side, dice), dice, lambda row: scaled(row, factor, "ns", "cycles"))


def dearer_and_noisy(side: Path, dice: Random) -> None:
    factor = dice.choice([1.3, 5])
    edit_some(some_runs(side, dice), dice, lambda row: scaled(row, factor, "ns", "cycles") | noisy(row))


def entering(side: Path, dice: Random) -> None:
    edit_some(some_runs(side, dice), dice, lambda row: {"entry": "kernel"})


def edit_clocks(runs: list[Path], column: str, edit: Callable[[Row], Row]) -> None:
    for run in runs:
        edit_rows(run, lambda row: edit(row) if row[column] else {})


def coarser(side: Path, dice: Random) -> None:
    factor = dice.choice([10, 100])
    edit_clocks(runs_in(side), "step_ns", lambda row: scaled(row, factor, "step_ns", "advance_ns"))


def coarser_boots(side: Path, dice: Random) -> None:
    edit_clocks(some_runs(side, dice), "step_ns", lambda row: scaled(row, 10, "step_ns", "advance_ns"))


def stuck(side: Path, dice: Random) -> None:
    cells = {"step_kind": "at-least", "step_ns": "250000000", "advance_ns": "", "equal_share": "1"}
    edit_clocks(some_runs(side, dice), "step_ns", lambda row: cells)


def going_back(side: Path, dice: Random) -> None:
    count = dice.choice(["1", "40"])
    edit_clocks(some_runs(side, dice), "backwards", lambda row: {"backwards": count})


def skewed(side: Path, dice: Random) -> None:
    cells = {"skew_backwards": "900", "skew_ns_lo": "950", "skew_ns_hi": "1050"}
    edit_clocks(some_runs(side, dice), "skew_backwards", lambda row: cells)


def unwatched(side: Path, dice: Random) -> None:
    prefixes = dice.choice([("step_",), ("step_", "advance_ns", "equal_share", "backwards"), ("skew_",)])
    edit_clocks(some_runs(side, dice), "case", lambda row: blank(row, *prefixes))


def failing(side: Path, dice: Random) -> None:
    edit_some(some_runs(side, dice), dice, lambda row: unmeasured(row, "failed", "worker-fault"))


def unavailable(side: Path, dice: Random) -> None:
    edit_some(some_runs(side, dice), dice, lambda row: unmeasured(row, "unavailable", "placement"))


def failed_check(side: Path, dice: Random) -> None:
    run = dice.choice(runs_in(side))
    (dice.choice([run, run.parent]) / "verify.ktap").write_text("1..2\nok 1 order\nnot ok 2 errors\n")


def panic(side: Path, dice: Random) -> None:
    """The last boot that was asked for gave no result."""
    folder = dice.choice(runs_in(side)).parent
    runs = runs_in(folder)
    for run in runs:
        set_meta(run, "boot.count", str(len(runs) + 1))
    (folder / f"{len(runs) + 1}.console.log").write_text("Kernel panic - not syncing\n")


def fell_to_hpet(side: Path, dice: Random) -> None:
    set_meta(dice.choice(runs_in(side)), "clocksource.after", "hpet")


def changed_entry(side: Path, dice: Random) -> None:
    set_meta(dice.choice(runs_in(side)), "entry.changed_rows", "12")


def oopsed(side: Path, dice: Random) -> None:
    set_meta(dice.choice(runs_in(side)), "kernel.tainted", "128")


def traced(side: Path, dice: Random) -> None:
    set_meta(dice.choice(runs_in(side)), "process.traced", "yes")


def diagnosed(side: Path, dice: Random) -> None:
    write_doctor(dice.choice(runs_in(side)), "clocksource")


def made_noisy(side: Path, dice: Random) -> None:
    edit_some(some_runs(side, dice), dice, noisy)


def rows_removed(side: Path, dice: Random) -> None:
    edit_some(some_runs(side, dice), dice, lambda row: None)


def entry_unknown(side: Path, dice: Random) -> None:
    edit_some(some_runs(side, dice), dice, lambda row: {"entry": "unknown"})


def figures_removed(side: Path, dice: Random) -> None:
    prefixes = dice.choice(
        [
            ("cycles",),
            ("ns_mean", "cycles_mean", "stall"),
            ("cycles_mean",),
            ("ns_lo", "ns_hi", "ns_se", "cycles_lo", "cycles_hi", "cycles_se"),
            ("ns", "cycles", "quality"),
            ("workers",),
            ("width_floor",),
            ("gap_share",),
            ("revision",),
            ("suite", "crossing", "traits"),
        ]
    )
    edit_some(some_runs(side, dice), dice, lambda row: blank(row, *prefixes))


def key_removed(side: Path, dice: Random) -> None:
    runs = some_runs(side, dice)
    key = dice.choice(sorted(read_meta(runs[0])))
    for run in runs:
        set_meta(run, key, None)


def file_removed(side: Path, dice: Random) -> None:
    dice.choice(sorted(path for path in side.rglob("*") if path.is_file())).unlink()


def file_cut(side: Path, dice: Random) -> None:
    path = dice.choice(sorted(path for path in side.rglob("*") if path.is_file()))
    data = path.read_bytes()
    ends = [at + 1 for at, byte in enumerate(data[:-1]) if byte == ord("\n")]
    path.write_bytes(data[: dice.choice([0, dice.randrange(len(data)), dice.choice(ends or [0])])])


def boot_removed(side: Path, dice: Random) -> None:
    run = dice.choice(runs_in(side))
    shutil.rmtree(run)
    if dice.random() < 0.5:
        run.mkdir()


def boot_replaced(side: Path, dice: Random) -> None:
    """By a copy of another result, of either side."""
    run = dice.choice(runs_in(side))
    others = [other for other in runs_in(side.parent) if other != run]
    shutil.copytree(dice.choice(others), run, dirs_exist_ok=True)


def edit_one(side: Path, dice: Random, edit: Callable[[Row], Row]) -> None:
    edit_rows(dice.choice(runs_in(side)), lambda row: edit(row) if row["case"] == "getpid" else {})


def outside_interval(side: Path, dice: Random) -> None:
    name = dice.choice(["ns", "cycles", "ns_mean", "cycles_mean"])
    edit_one(side, dice, lambda row: {name: dice.choice(["1", "4"]), f"{name}_lo": "2", f"{name}_hi": "3"})


def ok_without_time(side: Path, dice: Random) -> None:
    edit_one(side, dice, lambda row: blank(row, "ns", "cycles", "calls_per_s"))


def ok_without_crossing(side: Path, dice: Random) -> None:
    edit_one(side, dice, lambda row: {"crossings_per_call": dice.choice(["0", "2"])})


def other_revision(side: Path, dice: Random) -> None:
    edit_one(side, dice, lambda row: {"revision": "1"})


def miscounted(side: Path, dice: Random) -> None:
    set_meta(dice.choice(runs_in(side)), "rows", dice.choice(["95", "97"]))


def fast_with_fault(side: Path, dice: Random) -> None:
    findings = [{"id": "clocksource", "severity": "fault"}]
    (dice.choice(runs_in(side)) / "doctor.json").write_text(json.dumps({"verdict": "fast", "findings": findings}))


# These keep exit 1, too. A dear or noisy boot can widen a side's interval, and turn 1 into 3.
SURE_WORSENINGS: list[Harm] = [dearer, stalling, slower_clock, entering, failing, failed_check, panic]
SURE_WORSENINGS += [unavailable, fell_to_hpet, changed_entry, oopsed, diagnosed]
# Each of these is exit 1 by itself, whatever the costs say.
CLOCK_FAULTS: list[Harm] = [coarser, coarser_boots, stuck, going_back, skewed]
SURE_WORSENINGS += CLOCK_FAULTS
WORSENINGS = [*SURE_WORSENINGS, dearer_boots, dearer_and_noisy, traced]
DAMAGES: list[Harm] = [made_noisy, failing, unavailable, rows_removed, entry_unknown, figures_removed]
DAMAGES += [key_removed, file_removed, file_cut, boot_removed, boot_replaced, unwatched]
CONTRADICTIONS: list[Harm] = [outside_interval, ok_without_time, other_revision, miscounted, fast_with_fault]
CONTRADICTIONS += [ok_without_crossing]
