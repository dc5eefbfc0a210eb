"""Turns a folder of measurements into the tables of METHODOLOGY.md. It times nothing."""

import math
from dataclasses import astuple
from pathlib import Path

import bias
import clocks
import crossings
import detection
import identical
import peers
import steadiness
import working_sets
from findings import figure, percent, section, share
from rig import Rig
from store import Run, finite, middle, series

SERIES = {"idle": "idle", "bursts": "beside bursts", "control": "nothing planted",
          "syscalls": "system calls slowed", "rare": "rare costs planted", "alone-*": "one row alone",
          "fixed": "`--method fixed`", "crossings": "`--suite crossings`", "working-sets": "working sets",
          "clocks": "`--suite clocks`", "clocks-bursts": "the same beside bursts"}
MACHINE_KEYS = ("cpu.model", "cpu.id", "cpu.topology", "hypervisor", "kernel.release", "libc")


def machine(runs: list[Run]) -> str:
    meta = runs[0].meta
    return (f"vdsobench {meta.get('tool.version', '-')}, method revision {meta.get('method.revision', '-')}. "
            f"Boots: {len({run.meta.get('boot_hash') for run in runs})}.\n"
            + "; ".join(meta[key] for key in MACHINE_KEYS if meta.get(key)) + ".")


def series_line(title: str, runs: list[Run]) -> list[str]:
    seconds = finite([run.meta for run in runs], "duration_s")
    noisy = sum(any(row["quality"] == "noisy" for row in run.rows.values()) for run in runs)
    return [title, str(len(runs)), figure(middle(seconds), ".1f", " s"),
            figure(max(seconds, default=math.nan), ".1f", " s"), f"{noisy} ({percent(share(noisy, len(runs)), '.0f')})"]


def analyse(rig: Rig, folder: Path) -> str:
    taken = {title: runs for step, title in SERIES.items() if (runs := series(folder, step))}
    if not taken:
        raise SystemExit(f"{folder} holds no finished run")
    parts = [peers.analyse(folder), bias.analyse(folder), steadiness.analyse(folder),
             identical.analyse(rig, folder), detection.analyse(rig, folder), crossings.analyse(folder),
             working_sets.analyse(folder), clocks.analyse(rig, folder)]
    targets = section("Targets", machine([run for runs in taken.values() for run in runs]),
                      ["Target", "Measured", "Must reach", "Goal", "Met", "Counts"],
                      [list(astuple(target)) for part in parts for target in part.targets])
    lengths = section("Runs", "How long the runs of each series took.",
                      ["Series", "Runs", "Median", "Longest", "With a noisy row"],
                      [series_line(title, runs) for title, runs in taken.items()])
    return "\n\n".join([targets, *(text for part in parts for text in part.sections), lengths])
