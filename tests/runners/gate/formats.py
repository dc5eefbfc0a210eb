"""Runs `compare`, and reads its verdict back from each format."""

import csv
import html
import io
import json
import re
import subprocess
import xml.etree.ElementTree as xml
from pathlib import Path
from typing import Any

EXIT_OF = dict.fromkeys(["verify-failed", "fallback", "lost", "slower", "backwards", "coarser", "not-rebooted"], 1)
EXIT_OF |= dict.fromkeys(["missing", "inconclusive"], 3)


def compare(root: Path, *options: str) -> tuple[int, str]:
    done = subprocess.run(["vdsobench", "compare", "base", "new", *options], cwd=root, capture_output=True, text=True)
    assert done.returncode in (0, 1, 2, 3), done.stderr
    assert bool(done.stdout) != (done.returncode == 2), done.stderr
    return done.returncode, done.stdout


def gravest(statuses: list[int]) -> int:
    return 1 if 1 in statuses else max(statuses, default=0)


def verdict_line(text: str) -> tuple[str, int, int, int, int]:
    pattern = r"Verdict: (\S+) \(exit status (\d)\)\. .*? Judged: (\d+) of (\d+) rows? by cost and (\d+) by entry"
    found = re.search(pattern, " ".join(text.replace("\\", "").split()))
    assert found, text
    return found[1], int(found[2]), int(found[3]), int(found[4]), int(found[5])


def check_junit(text: str, data: dict[str, Any], line: tuple[str, int, int, int, int]) -> None:
    suite = xml.fromstring(text)[0]
    failures, errors = suite.findall("*/failure"), suite.findall("*/error")
    assert (len(failures), len(errors)) == (int(suite.attrib["failures"]), int(suite.attrib["errors"]))
    assert gravest([1] * len(failures) + [3] * len(errors)) == data["exit_status"]
    assert data["exit_status"] == 0 or data["verdict"] in [case.attrib["type"] for case in failures + errors]
    assert verdict_line(suite.findtext("system-out", "")) == line


def check_agreement(root: Path, options: list[str], with_page: bool) -> None:
    """Every format has the same exit status, verdict and amount judged."""
    outputs = {name: compare(root, *options, "--format", name) for name in "json junit csv text markdown mail".split()}
    status = outputs["json"][0]
    assert {own for own, _ in outputs.values()} == {status}
    if status == 2:
        return
    data = json.loads(outputs["json"][1])
    judged = data["judged"]
    line = (data["verdict"], status, judged["by_cost"], judged["rows"], judged["by_entry"])
    assert data["exit_status"] == EXIT_OF.get(data["verdict"], 0) == status
    for name in ("text", "markdown", "mail"):
        assert verdict_line(outputs[name][1]) == line, name
    check_junit(outputs["junit"][1], data, line)
    lines = csv.DictReader(io.StringIO(outputs["csv"][1]))
    assert gravest([EXIT_OF.get(row["verdict"], 0) for row in lines]) == status
    if with_page:
        assert compare(root, *options, "-o", "page")[0] == status
        page = (root / "page" / "index.html").read_text()
        assert verdict_line(html.unescape(re.sub("<[^>]*>", " ", page))) == line
