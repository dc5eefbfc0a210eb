#!/usr/bin/env python3
"""Usage: structure.py ROOT CASE...

Checks the rules of docs/internals.md on the C files under ROOT, and prints each breach.
"""

import graphlib
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

STORED_CODES = ("workloads/traits.h", "workloads/reason.h")
STATISTICS = ("util/", "results/stats/")
# What the files of a folder may include. The first folder that matches holds.
MAY_INCLUDE = {
    "util/": ("util/",),
    "workloads/": ("workloads/",),
    "harness/worker/": ("workloads/", "harness/worker/", "util/random.h"),
    "harness/": ("util/", "workloads/", "harness/", "results/"),
    "results/stats/": STATISTICS,
    "results/": ("util/", "results/", *STORED_CODES),
    "report/": ("util/", "results/", "report/", *STORED_CODES),
    "runners/": ("util/", "workloads/", "harness/", "results/", "report/", "runners/"),
}
LIBC_ALONE = ("workloads/", "harness/worker/")
LIBRARY_HEADER = re.compile(r"glib|gsl/|hwloc|jansson|csv\.h|seccomp\.h|perfmon/|g?(lib)?elf\.h")
MAY_NAME_CASES = ("workloads/", "results/import/", "results/legacy.c", "report/render/vdsotest.c",
                  "harness/sandbox_calls.c")
# Not meant as a case: the option --time, the name of a crossing, and an example command in the help.
HOMONYMS = {"time": ("runners/cli/",), "signal": ("results/columns.c", "report/pages/run/crossings.c")}
EXAMPLE = re.compile(r"vdsobench \w+ .*--case")
# A build includes only one of these headers, so they define the same names.
ALTERNATIVES = "workloads/arch/"
# Entry points, whose names the C library sets.
FOREIGN_NAMES = {"main", "clock_gettime"}

TOKEN = re.compile(r"""/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""", re.S)
FUNCTION = re.compile(r"^(\w[^;{}()=#]*?)\b([a-z]\w*)\((?:(?!\n\n)[^;{}])*\)\n\{", re.M)
DEFINITION = re.compile(r"\b(?:struct|enum|union) (\w+) \{|^#define (\w+)", re.M)
ENUM_BODY = re.compile(r"\benum (?:\w+ )?\{([^}]*)\}")


@dataclass(frozen=True)
class Source:
    path: str
    code: str  # without comments, and with empty literals
    strings: list[str]
    includes: list[str]
    system_includes: list[str]


def read(root: Path, file: Path) -> Source:
    text = file.read_text()
    plain = re.sub(r"^#include .*|__attribute__\(\(.*?\)\)+", "", text, flags=re.M)
    return Source(
        path=str(file.relative_to(root)),
        code=TOKEN.sub(lambda token: "" if token[0][0] == "/" else '""', plain),
        strings=[token[1:-1] for token in TOKEN.findall(plain) if token[0] == '"'],
        includes=re.findall(r'^#include "(.*)"', text, re.M),
        system_includes=re.findall(r"^#include <(.*)>", text, re.M),
    )


def check_direction(source: Source) -> Iterator[str]:
    folder = next(folder for folder in MAY_INCLUDE if source.path.startswith(folder))
    for header in source.includes:
        if not header.startswith(MAY_INCLUDE[folder]):
            yield f"{source.path}: {folder} may not include {header}"
    for header in source.system_includes:
        if folder in LIBC_ALONE and LIBRARY_HEADER.match(header) and header != "elf.h":
            yield f"{source.path}: {folder} needs libc alone, not {header}"


def check_circles(sources: list[Source]) -> Iterator[str]:
    uses: dict[str, set[str]] = defaultdict(set)
    for source in sources:
        module = source.path[:-2]
        uses[module] |= {header[:-2] for header in source.includes} - {module}
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as error:
        yield "a circle of includes: " + " -> ".join(reversed(error.args[1]))


def check_functions(source: Source, header: Source | None) -> Iterator[str]:
    path = Path(source.path)
    prefixes = (path.stem.removesuffix("s"), path.stem.removesuffix("s") + "s", path.parent.name)
    for qualifiers, name in FUNCTION.findall(source.code):
        if name in FOREIGN_NAMES or (path.suffix == ".c" and "static" in qualifiers.split()):
            continue
        if not any(name == prefix or name.startswith(prefix + "_") for prefix in prefixes):
            yield f"{path}: {name}() lacks the prefix {path.stem}_"
        if not header or not re.search(rf"\b{name}\(", header.code):
            yield f"{path}: {name}() is not declared in its own header"


def defined_names(source: Source) -> set[str]:
    names = {tag or macro for tag, macro in DEFINITION.findall(source.code)}
    for body in ENUM_BODY.findall(source.code):
        names.update(re.findall(r"(?:^|,)\s*([A-Z]\w*)", body))
    names.update(re.findall(r"(?:^static const double|,) ([A-Z][A-Z_]+) = ", source.code, re.M))
    return names


def check_one_meaning(sources: list[Source]) -> Iterator[str]:
    places: dict[str, list[str]] = defaultdict(list)
    for source in sources:
        if not source.path.startswith(ALTERNATIVES):
            for name in defined_names(source):
                places[name].append(source.path)
    for name, paths in sorted(places.items()):
        if len(paths) > 1 and any(path.endswith(".h") for path in paths):
            yield f"{name} is defined in {' and '.join(paths)}"


def check_case_names(source: Source, cases: list[str]) -> Iterator[str]:
    """A name without a hyphen is also a word or a function, so it counts only as a whole string."""
    if source.path.startswith(MAY_NAME_CASES):
        return
    for string in source.strings:
        if source.path.startswith(HOMONYMS.get(string, ())):
            continue
        words = set() if EXAMPLE.search(string) else set(re.findall(r"\w+(?:-\w+)+", string))
        for name in sorted((words | {string}).intersection(cases)):
            yield f"{source.path}: names the case {name}; ask its traits"


def breaches(root: Path, cases: list[str]) -> Iterator[str]:
    files = {file for folder in MAY_INCLUDE for file in (root / folder).rglob("*.[ch]")}
    sources = [read(root, file) for file in sorted(files)]
    by_path = {source.path: source for source in sources}
    for source in sources:
        yield from check_direction(source)
        yield from check_functions(source, by_path.get(source.path[:-1] + "h"))
        yield from check_case_names(source, cases)
    yield from check_circles(sources)
    yield from check_one_meaning(sources)


def main() -> int:
    if len(sys.argv) < 3:
        print(__doc__, file=sys.stderr)
        return 2
    found = list(breaches(Path(sys.argv[1]), sys.argv[2:]))
    for breach in found:
        print(breach)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
