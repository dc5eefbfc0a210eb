#!/usr/bin/env python3
"""Usage: links.py PATH...

Follows every relative link of these Markdown pages, or of those below these folders, and prints
each one whose file or heading is absent.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

FENCED = re.compile(r"^```.*?^```", re.M | re.S)
LINK = re.compile(r"""\]\(([^)\s]+)\)|<img src="([^"]+)\"""")


def prose(page: Path) -> str:
    return FENCED.sub("", page.read_text(encoding="utf-8"))


def anchors(page: Path) -> Iterator[str]:
    """As GitHub makes them: in lower case, without punctuation, and numbered when repeated."""
    seen: Counter[str] = Counter()
    for heading in re.findall(r"^#+ (.*)", prose(page), re.M):
        anchor = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
        seen[anchor] += 1


def broken_links(page: Path) -> Iterator[str]:
    for match in LINK.finditer(prose(page)):
        link = match[1] or match[2]
        if re.match(r"[a-z]+:", link):
            continue
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists():
            yield f"{page}: no file for {link}"
        elif anchor and anchor not in anchors(target):
            yield f"{page}: no heading for {link}"


def main() -> int:
    pages = [
        page
        for path in map(Path, sys.argv[1:])
        for page in (sorted(path.rglob("*.md")) if path.is_dir() else [path])
    ]
    if not pages:
        print(__doc__, file=sys.stderr)
        return 2
    broken = [line for page in pages for line in broken_links(page)]
    for line in broken:
        print(line)
    return 1 if broken else 0


if __name__ == "__main__":
    sys.exit(main())
