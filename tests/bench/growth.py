#!/usr/bin/env python3
"""Usage: growth.py BUILD [COMMAND...]

Gives the CPU time of `compare` on inputs of one shape at two sizes, the second ten times the first.
Linear growth is a ratio of about 10, and quadratic growth one of about 100. Each COMMAND, such as
"report", replaces `compare` in its formats.
"""

import csv
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

SIZE = 2000
COMMANDS = [f"compare --format {name}" for name in ("text", "mail", "json", "junit")]
BUILD = Path(sys.argv[1]).absolute()


def synthesize(result: Path, *options: str) -> None:
    subprocess.run([BUILD / "tests/tools/synthesize", result, *options], check=True)


def add_meta(result: Path, lines: dict[str, str]) -> None:
    with (result / "meta.csv").open() as file:
        header, *old = csv.reader(file)
    with (result / "meta.csv").open("w") as file:
        csv.writer(file).writerows([header, *lines.items(), *(line for line in old if line[0] not in lines)])


def with_rows(result: Path, count: int, *options: str) -> None:
    """The usual rows of seeded runs, each run under new case names."""
    rows: list[list[str]] = []
    while len(rows) < count:
        synthesize(result, "--seed", str(len(rows) + sum(map(ord, f"{result.parent.name}{result.name}"))), *options)
        with (result / "summary.csv").open() as file:
            header, *usual = csv.reader(file)
        rows += [[f"{row[0]}-{len(rows)}", *row[1:]] for row in usual]
    with (result / "summary.csv").open("w") as file:
        csv.writer(file).writerows([header, *rows[:count]])
    add_meta(result, {"rows": str(count)})


def near_margin(side: Path, size: int) -> None:
    with_rows(side, size, "--slowdown", "0.05" if side.name == "new" else "0")


def dearer_entry(side: Path, size: int) -> None:
    with_rows(side, size, "--entry", "350" if side.name == "new" else "0")


def missing_rows(side: Path, size: int) -> None:
    with_rows(side, size // 2 if side.name == "new" else size)


def pooled_rows(side: Path, size: int) -> None:
    for boot in "123":
        with_rows(side / boot, size, "--boot-noise", "0.01")


def boots(side: Path, size: int) -> None:
    for boot in range(size // 20):
        synthesize(side / str(boot), "--boot-noise", "0.01")


def meta_keys(side: Path, size: int) -> None:
    synthesize(side)
    add_meta(side, {f"mitigation.m{i}": side.name for i in range(size)})


def meta_keys_of_hosts(side: Path, size: int) -> None:
    synthesize(side, "--last", "4", "--entry", "350" if side.name == "new" else "0")
    for host in side.iterdir():
        add_meta(host, {f"mitigation.m{i}": side.name for i in range(size)})


def cpu_seconds(command: str, folder: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    words = [str(BUILD / "vdsobench"), *command.split(), "base", "new"]
    done = subprocess.run(words, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode not in (0, 1, 3):
        sys.exit(f"{command} exited with {done.returncode}: {done.stderr}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def worst_seconds(shape: Callable[[Path, int], None], size: int) -> float:
    """Of the dearest command, at the best of three."""
    with tempfile.TemporaryDirectory() as folder:
        for side in ("base", "new"):
            shape(Path(folder, side), size)
        return max(min(cpu_seconds(command, folder) for _ in range(3)) for command in sys.argv[2:] or COMMANDS)


def main() -> None:
    print(f"{'shape':20}{SIZE:8}{10 * SIZE:8}{'ratio':>7}")
    for shape in (near_margin, dearer_entry, missing_rows, pooled_rows, boots, meta_keys, meta_keys_of_hosts):
        small, large = worst_seconds(shape, SIZE), worst_seconds(shape, 10 * SIZE)
        print(f"{shape.__name__.replace('_', ' '):20}{small:8.3f}{large:8.3f}{large / small:7.1f}", flush=True)


if __name__ == "__main__":
    main()
