"""Runs a release's commands.txt, and compares what scripts read with what the release printed.

Usage: outputs.py record|check RELEASE-FOLDER     (with vdsobench on PATH)

Every output is reduced to facts, each a place and its value. The build under test must give every
fact of the release. It may give more, which is how added columns and keys pass.
"""
import csv
import io
import json
import math
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from xml.etree import ElementTree

Facts = Iterator[tuple[str, str]]

ROOT = Path(__file__).resolve().parents[2]
# These hold sentences for people: they must exist, and their wording is free.
PROSE = {"note", "findings", "cause", "detail", "reason"}
# These name a row, so that its facts keep their places when a correction reorders the rows.
ROW_NAME = ("result", "host", "key", "case", "path", "condition", "worker", "cpu", "threads", "event")
# One in the last of the seven digits that a figure has, which rounding may change between CPUs.
TOLERANCE = 1.01e-6
ABSENT = "(absent)"


def lines_of(file: Path) -> list[str]:
    return [line for line in file.read_text().splitlines() if line and not line.startswith("#")]


def row_name(row: Mapping[str, object]) -> str:
    names = [str(row[column]) for column in ROW_NAME if row.get(column)]
    # A line about a whole host has no case, and a host may have several such lines.
    if "case" in row and not row["case"]:
        names.append(str(row["verdict"]))
    return ",".join(names)


def csv_facts(text: str) -> Facts:
    reader = csv.DictReader(io.StringIO(text))
    for position, column in enumerate(reader.fieldnames or (), 1):
        yield f"column {position}", column
    rows = list(reader)
    if reader.fieldnames != ["key", "value"]:
        yield "lines", str(len(rows))
    for row in rows:
        for column, cell in row.items():
            yield f"{row_name(row)}/{column}", "(text)" if column in PROSE else cell


def value_facts(place: str, value: object) -> Facts:
    if isinstance(value, dict):
        for key, member in value.items():
            if key in PROSE:
                yield f"{place}/{key}", "(list)" if isinstance(member, list) else "(text)"
            else:
                yield from value_facts(f"{place}/{key}", member)
    elif isinstance(value, list):
        yield f"{place}/length", str(len(value))
        for index, item in enumerate(value):
            name = row_name(item) if isinstance(item, dict) else ""
            yield from value_facts(f"{place}/{name or index}", item)
    else:
        yield place, json.dumps(value)


def json_facts(text: str) -> Facts:
    return value_facts("", json.loads(text))


def element_facts(parent: str, element: ElementTree.Element) -> Facts:
    # The test case of an objection to a host is named by a sentence.
    about_host = element.get("classname") == "vdsobench.host"
    name = element[0].get("type") if about_host else element.get("name")
    place = f"{parent}/{element.tag}" + (f"[{name}]" if element.tag == "testcase" else "")
    # A suite's own output is for people; a test case's one child gives its result.
    children = [child for child in element if (element.tag, child.tag) != ("testsuite", "system-out")]
    yield f"{place}/children", str(len(children))
    for key, value in element.attrib.items():
        is_prose = key == "message" or (about_host and key == "name")
        yield f"{place}/@{key}", "(text)" if is_prose else value
    for child in element:
        yield from element_facts(place, child)


def junit_facts(text: str) -> Facts:
    return element_facts("", ElementTree.fromstring(text))


def vdsotest_facts(text: str) -> Facts:
    figures = re.findall(r"^(\S+: +\w+): (.*)$", text, re.MULTILINE)
    yield "lines", str(len(figures))
    yield from figures


READERS: dict[str, Callable[[str], Facts]] = {
    ".csv": csv_facts,
    ".json": json_facts,
    ".xml": junit_facts,
    ".txt": vdsotest_facts,
}


def facts_of(name: str, status: str, text: str) -> dict[str, str]:
    facts = {"exit status": status}
    try:
        for place, value in READERS[Path(name).suffix](text) if text else ():
            while place in facts:
                place += "'"
            facts[place] = value
    except (ValueError, ElementTree.ParseError) as error:
        print(f"{name} is malformed: {error}", file=sys.stderr)
    return facts


def run_commands(release: Path) -> Iterator[tuple[str, str, str]]:
    """Gives the name, exit status and output of each command."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "inputs")
        shutil.copytree(release / "inputs", folder)
        shutil.copytree(ROOT / "tests/results/version-1", folder / "version-1")
        shutil.copytree(ROOT / "results/reference", folder / "reference")
        for line in lines_of(release / "commands.txt"):
            name, command = line.split(maxsplit=1)
            ended = subprocess.run(command, shell=True, cwd=folder, stdout=subprocess.PIPE,
                                   encoding="utf-8", check=False)
            yield name, str(ended.returncode), ended.stdout


def record(release: Path) -> int:
    (release / "outputs").mkdir()
    with open(release / "statuses.txt", "x", encoding="utf-8") as statuses:
        for name, status, text in run_commands(release):
            print(name, status, file=statuses)
            (release / "outputs" / name).write_text(text, encoding="utf-8")
    return 0


def released_facts(release: Path) -> dict[str, dict[str, str]]:
    facts = {}
    for line in lines_of(release / "statuses.txt"):
        name, status = line.split()
        facts[name] = facts_of(name, status, (release / "outputs" / name).read_text("utf-8"))
    return facts


def apply_corrections(facts: dict[str, dict[str, str]], file: Path) -> None:
    has_reason = False
    for line in lines_of(file):
        if line.startswith("Reason: "):
            has_reason = True
            continue
        name, place, wrong, right = (field.strip() for field in line.split("|"))
        if not has_reason:
            sys.exit(f"{file}: no reason stands before: {line}")
        if facts.get(name, {}).get(place) != wrong:
            sys.exit(f"{file}: the release did not say this: {line}")
        facts[name][place] = right


def same(released: str, now: str) -> bool:
    if all(re.fullmatch(r"-?\d+\.\d+(e[-+]?\d+)?", value) for value in (released, now)):
        return math.isclose(float(released), float(now), rel_tol=TOLERANCE)
    return released == now


def check(release: Path) -> int:
    """Prints each difference in the form of a line of corrections.txt."""
    released = released_facts(release)
    apply_corrections(released, release / "corrections.txt")
    current = {name: facts_of(name, status, text) for name, status, text in run_commands(release)}
    differences = 0
    for name, facts in released.items():
        for place, value in facts.items():
            now = current.get(name, {}).get(place, ABSENT)
            if not same(value, now):
                print(name, place, value, now, sep=" | ")
                differences += 1
    return 1 if differences else 0


if __name__ == "__main__":
    ACTIONS = {"record": record, "check": check}
    if len(sys.argv) != 3 or sys.argv[1] not in ACTIONS:
        sys.exit(__doc__)
    sys.exit(ACTIONS[sys.argv[1]](Path(sys.argv[2])))
