"""Seeded pairs of folders for `compare`, and the means to edit their files."""

import csv
import json
import subprocess
from collections.abc import Callable
from pathlib import Path
from random import Random

Row = dict[str, str]

# Options of `synthesize` for both sides, and for NEW alone.
KINDS = [""] * 8 + ["--quality fixed", "--quality emulated", "--hpet", "--old-kernel"]
CHANGES = [
    "",
    "",
    "--entry 20",
    "--entry 350",
    "--entry -100",
    "--slowdown 0.05 --case getpid",
    "--slowdown 0.3 --case getpid",
    "--slowdown 0.08",
    "--slowdown -0.2 --clock -0.4",
    "--slowdown -0.1 --stall 0.3 --case gettimeofday",
    "--clock -0.5",
    "--hpet",
    "--old-kernel",
    "--hz 100",
    "--hz 100 --entry -100",
]


def read_csv(path: Path) -> list[Row]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def write_csv(path: Path, names: list[str], rows: list[Row]) -> None:
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, names, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def read_meta(run: Path) -> Row:
    return {line["key"]: line["value"] for line in read_csv(run / "meta.csv")}


def set_meta(run: Path, key: str, value: str | None) -> None:
    """None removes the key."""
    lines = [{"key": key, "value": value}] if value is not None else []
    lines += [line for line in read_csv(run / "meta.csv") if line["key"] != key]
    write_csv(run / "meta.csv", ["key", "value"], lines)


def edit_rows(run: Path, edit: Callable[[Row], Row | None]) -> None:
    """`edit` gives the cells to change, or None to remove the row."""
    rows = read_csv(run / "summary.csv")
    kept = [row | cells for row in rows if (cells := edit(row)) is not None]
    write_csv(run / "summary.csv", list(rows[0]), kept)
    set_meta(run, "rows", str(len(kept)))


def runs_in(folder: Path) -> list[Path]:
    return sorted(path.parent for path in folder.rglob("meta.csv"))


def write_doctor(run: Path, fault: str | None) -> None:
    findings = [{"id": fault, "severity": "fault"}] if fault else []
    verdict = "slow" if fault else "fast"
    (run / "doctor.json").write_text(json.dumps({"verdict": verdict, "findings": findings}))


def write_boots(folder: Path, options: str, host: str, dice: Random) -> None:
    """As `boot --verify --doctor` leaves them."""
    count = dice.choice([1, 1, 2] if host else [1, 1, 2, 3, 5])
    for number in range(1, count + 1):
        run = folder / host / str(number)
        meta = f"host={host},boot.number={number},boot.count={count}"
        seed = str(dice.randrange(1, 10**9))
        subprocess.run(["synthesize", run, "--seed", seed, "--meta", meta, *options.split()], check=True)
        (run / "verify.ktap").write_text("KTAP version 1\n1..2\nok 1 order\nok 2 errors\n")
        write_doctor(run, "clocksource" if "--hpet" in options else None)


def write_world(root: Path, dice: Random) -> None:
    """Writes root/base and root/new: boots of one machine, or of four hosts."""
    noise = f"--run-noise {dice.choice([0.001, 0.004])} --boot-noise {dice.choice([0, 0.002, 0.01])}"
    kind = f"{dice.choice(KINDS)} {noise} --hz 250"
    change = dice.choice(CHANGES)
    hosts = dice.choice([[""], [""], [""], ["node1", "node2", "node3", "node4"]])
    changed = dice.choice([hosts, hosts[:1]])
    for host in hosts:
        write_boots(root / "base", kind, host, dice)
        write_boots(root / "new", f"{kind} {change if host in changed else ''}", host, dice)
