"""What vdsobench says that a condition adds to a request."""

import csv
import io
import subprocess
from pathlib import Path
from typing import NamedTuple

from redis_pair import Stage, Trouble

# A report gives a share of a core, for rates in a second. Any number of requests would do.
REQUESTS_PER_S = 1000
NS_PER_PERCENT = 1e9 / 100 / REQUESTS_PER_S


class Estimate(NamedTuple):
    """With its 95% interval, whose ends are NaN if there is none."""

    value: float
    lo: float
    hi: float


def vdsobench(stage: Stage, *words: str) -> str:
    done = subprocess.run([str(stage.build / "vdsobench"), *words], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise Trouble(f"vdsobench {words[0]} ended with {done.returncode}: {done.stderr.strip()}")
    return done.stdout


def rows_of(result: Path) -> list[dict[str, str]]:
    with (result / "summary.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def time_crossings(stage: Stage, folder: Path, conditions: list[str], seconds: float | None) -> tuple[Path, Path]:
    """Gives a result of the whole suite, and one without the switch by sockets."""
    whole, pipes = folder / "crossings", folder / "pipes"
    run = ["run", "--suite", "crossings", "--condition", ",".join(conditions), "--cpu", str(stage.cpu),
           *(["--time", str(seconds)] if seconds else [])]
    vdsobench(stage, *run, "-o", str(whole))
    for row in rows_of(whole):
        if (row["case"], row["condition"]) == ("switch-sockets", "plain") and row["status"] != "ok":
            raise Trouble(f"switch-sockets is {row['status']}: {row['reason']}")
    others = dict.fromkeys(row["case"] for row in rows_of(whole) if row["case"] != "switch-sockets")
    vdsobench(stage, *run, "--case", ",".join(others), "-o", str(pipes))
    return whole, pipes


def refusal(result: Path, condition: str) -> str:
    """Why the run could not apply the condition; empty if it could."""
    rows = [row for row in rows_of(result) if row["condition"] == condition]
    return "" if any(row["status"] == "ok" for row in rows) else rows[0]["reason"]


def predict(stage: Stage, result: Path, per_request: dict[str, float]) -> dict[str, Estimate]:
    """The ns for each request, by condition."""
    rates = ",".join(f"{name}={count * REQUESTS_PER_S:.6f}" for name, count in per_request.items())
    bill = vdsobench(stage, "report", str(result), "--rate", rates, "--format", "bill-csv")
    return {row["name"]: Estimate(*(float(row[column] or "nan") * NS_PER_PERCENT
                                    for column in ("value", "value_lo", "value_hi")))
            for row in csv.DictReader(io.StringIO(bill))
            if (row["kind"], row["boundary"], row["unit"]) == ("condition", "service", "%") and row["value"]}
