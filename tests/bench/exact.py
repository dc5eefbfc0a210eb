#!/usr/bin/env python3
"""Usage: exact.py BUILD KERNEL-CACHE [FOLDER]

Shows how well `boot --exact` repeats, and what some boot options add. Each guest boots BOOTS times,
half of them beside a busy process on every CPU. A FOLDER that exists is continued.
"""

import csv
import itertools
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

BOOTS = int(os.environ.get("BOOTS", "6"))
BUILD, CACHE = Path(sys.argv[1]).absolute(), Path(sys.argv[2]).absolute()
OPTIONS = ("pti=off", "mitigations=off", "randomize_kstack_offset=off", "audit=1")
SHOWN = (("getppid", "syscall"), ("clock-gettime-monotonic", "vdso"), ("page-fault", "inline"))

Key = tuple[str, str]
Count = tuple[float, float, float]  # the value and its interval


def x86(version: str) -> list[str]:
    return ["--kernel", f"{CACHE}/vmlinuz-{version}-amd64", "--cpu-model", "Nehalem"]


def arm64() -> list[str]:
    libc = subprocess.check_output(["aarch64-linux-gnu-gcc", "-print-file-name=libc.so.6"], text=True)
    libraries = f"{Path(libc.strip()).parent},{CACHE}/libraries-arm64/usr/lib/aarch64-linux-gnu"
    programs = ["--programs", f"{BUILD}/ports/arm64", "--library-path", libraries]
    return ["--kernel", f"{CACHE}/vmlinuz-6.12-arm64", *programs]


def boot(out: Path, options: list[str], rows: str = "--suite=all", busy: bool = False) -> Path:
    """Gives the result, and leaves the seconds that it took beside it."""
    if not (out / "1").exists():
        rivals = [subprocess.Popen(["sha256sum", "/dev/zero"]) for _ in os.sched_getaffinity(0) if busy]
        start = time.monotonic()
        try:
            command = [f"{BUILD}/vdsobench", "boot", "--exact", "-o", str(out), *options, "--", rows]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        finally:
            for rival in rivals:
                rival.kill()
                rival.wait()
        out.with_suffix(".seconds").write_text(f"{time.monotonic() - start:.0f}")
    return out / "1"


def counts(result: Path) -> dict[Key, Count]:
    with (result / "summary.csv").open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["instructions"]]
    return {
        (row["case"], row["path"]): (
            float(row["instructions"]),
            float(row["instructions_lo"]),
            float(row["instructions_hi"]),
        )
        for row in rows
    }


def passes(base: Path, new: Path) -> bool:
    command = [f"{BUILD}/vdsobench", "compare", "--threshold", "0", str(base), str(new)]
    return subprocess.run(command, check=False, stdout=subprocess.DEVNULL).returncode == 0


def show_repeats(folder: Path, name: str, options: list[str]) -> None:
    seconds = boot(folder / f"{name}-default", options, "--suite=calls").parent.with_suffix(".seconds").read_text()
    results = [boot(folder / f"{name}-{i}", options, busy=i % 2 == 1) for i in range(BOOTS)]
    rows: dict[Key, list[Count]] = defaultdict(list)
    for result in results:
        for key, count in counts(result).items():
            rows[key].append(count)
    exact = {key for key, seen in rows.items() if any(lo == hi for _, lo, hi in seen)}
    broken = sorted(key for key in exact if len(set(rows[key])) > 1)
    varying = [seen for key, seen in rows.items() if key not in exact]
    held = [lo <= statistics.fmean(count[0] for count in seen) <= hi for seen in varying for _, lo, hi in seen]
    passed = [passes(base, new) for base, new in itertools.permutations(results, 2)]
    print(f"{name}: the default matrix takes {seconds} s a boot")
    print(f"  rows called exact: {len(exact)} of {len(rows)}; not the same in all {BOOTS} boots: {len(broken)}")
    for key in broken:
        print("   ", *key, *(f"{value:g}{'' if lo == hi else '~'}" for value, lo, hi in rows[key]))
    print(f"  intervals of the others that hold the mean of the boots: {sum(held)} of {len(held)}")
    print(f"  pairs of boots that pass at --threshold 0: {sum(passed)} of {len(passed)}", flush=True)


def show_counts(name: str, result: Path) -> None:
    found = counts(result)
    print(f"{name:36}", *(f"{found[key][0]:>32g}" for key in SHOWN), flush=True)


def main(folder: Path) -> None:
    guests = {"x86-6_1": x86("6.1"), "x86-6_12": x86("6.12"), "arm64-6_12": arm64()}
    folder.mkdir(parents=True, exist_ok=True)
    for name, options in guests.items():
        show_repeats(folder, name, options)
    print(f"\n{'':36}", *(f"{' by '.join(key):>32}" for key in SHOWN))
    for name in guests:
        show_counts(name, folder / f"{name}-0/1")
    cases = f"--case={','.join(case for case, _ in SHOWN)}"
    for option in OPTIONS:
        show_counts(f"x86-6_12 {option}", boot(folder / option, [*x86("6.12"), "--append", option], cases))


with tempfile.TemporaryDirectory() as scratch:
    main(Path(sys.argv[3] if len(sys.argv) > 3 else scratch))
