"""Rounds of short batches under each condition, and the estimates that they give."""

import ctypes
import ctypes.util
import math
import random
import statistics
from collections.abc import Callable, Sequence
from contextlib import ExitStack

from prediction import Estimate
from redis_pair import Load, Stage, Usage, paired

BATCHES, BATCH_S = 12, 0.04

Round = dict[str, list[Usage]]  # by condition; batches with the same index ran one after another
Quantity = Callable[[Usage], float]


def take_round(stage: Stage, load: Load, conditions: Sequence[str]) -> Round:
    """Each has fresh processes, since their place in memory changes their speed."""
    batches: Round = {condition: [] for condition in conditions}
    with ExitStack() as stack:
        pairs = [(condition, stack.enter_context(paired(stage, load, stage.protected(condition))))
                 for condition in random.sample(conditions, len(conditions))]
        for _ in range(BATCHES):
            for condition, pair in random.sample(pairs, len(pairs)):
                batches[condition].append(pair.batch(BATCH_S))
    return batches


def student_quantile(share: float, freedom: int) -> float:
    function = ctypes.CDLL(ctypes.util.find_library("gsl")).gsl_cdf_tdist_Pinv
    function.restype = ctypes.c_double
    return float(function(ctypes.c_double(share), ctypes.c_double(freedom)))


def mean_of(values: Sequence[float]) -> Estimate:
    mean = statistics.fmean(values)
    half = student_quantile(0.975, len(values) - 1) * statistics.stdev(values) / math.sqrt(len(values))
    return Estimate(mean, mean - half, mean + half)


def level(rounds: Sequence[Round], condition: str, of: Quantity) -> float:
    return statistics.fmean(statistics.median(map(of, each[condition])) for each in rounds)


def added(rounds: Sequence[Round], condition: str, of: Quantity) -> Estimate:
    """The mean over the rounds of the median difference between neighbouring batches."""
    return mean_of([statistics.median(of(under) - of(plain) for under, plain in zip(each[condition], each["plain"]))
                    for each in rounds])
