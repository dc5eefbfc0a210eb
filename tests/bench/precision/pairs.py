"""Chooses pairs of runs, and has `compare` judge them."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import product

from findings import percent, share
from rig import Comparison, Rig, allowed_cpus
from store import Run

Pair = tuple[Run, Run]


@dataclass(frozen=True)
class Judged:
    every: list[Comparison]
    disjoint: list[Comparison]  # of those, some that share no run, and so are independent


def judge(rig: Rig, every: list[Pair], disjoint: list[Pair], options: tuple[str, ...]) -> Judged:
    with ThreadPoolExecutor(len(allowed_cpus())) as pool:
        found = dict(zip(every, pool.map(lambda pair: rig.compare(pair[0].path, pair[1].path, *options), every)))
    return Judged(list(found.values()), [found[pair] for pair in disjoint])


def among(rig: Rig, runs: list[Run], *options: str) -> Judged:
    every = [(base, new) for base, new in product(runs, runs) if base is not new]
    return judge(rig, every, list(zip(runs[::2], runs[1::2])), options)


def between(rig: Rig, bases: list[Run], news: list[Run], *options: str) -> Judged:
    every = list(product(bases, news))
    return judge(rig, every, [(base, new) for base, new in every if base.path.parent == new.path.parent], options)


def exits(comparisons: list[Comparison]) -> Counter[int]:
    return Counter(comparison.status for comparison in comparisons)


def cells(every: Counter[int], disjoint: Counter[int], order: tuple[int, ...]) -> list[str]:
    total = every.total()
    return [f"{total:,}", *(f"{every[status]:,} ({percent(share(every[status], total))})" for status in order),
            " / ".join(str(disjoint[status]) for status in order)]
