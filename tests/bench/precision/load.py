"""Other work for the CPUs. As a program, `load.py CPU BUSY_SHARE SEED` works until its input ends."""

import os
import random
import select
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from rig import allowed_cpus

SHORTEST_S, LONGEST_S = 0.02, 0.4
MEMORY_BYTES = 4 << 20


def kinds_of_work(dice: random.Random) -> list[Callable[[], object]]:
    """Each takes a millisecond or less."""
    memory = bytearray(MEMORY_BYTES)
    files = sorted(Path(__file__).parent.glob("*.py"))
    return [lambda: sum(i * i for i in range(5000)),
            memory.reverse,
            lambda: dice.choice(files).read_bytes().count(b"def")]


def work_in_bursts(busy_share: float, dice: random.Random) -> None:
    def length_s() -> float:
        return float(SHORTEST_S * (LONGEST_S / SHORTEST_S) ** dice.random())

    kinds = kinds_of_work(random.Random(dice.random()))
    print("ready", flush=True)
    while not select.select([sys.stdin], [], [], length_s() * (1 / busy_share - 1))[0]:
        work, end = dice.choice(kinds), time.monotonic() + length_s()
        while time.monotonic() < end:
            work()


@contextmanager
def on_every_cpu(busy_share: float, seed: str) -> Iterator[None]:
    """The processes end when their pipes close, so none outlives a benchmark that is killed."""
    with ExitStack() as stack:
        for cpu in allowed_cpus():
            command = [sys.executable, "-B", __file__, str(cpu), str(busy_share), f"{seed} {cpu}"]
            process = stack.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
            stack.callback(process.kill)
            if not (process.stdout and process.stdout.readline()):
                raise SystemExit(f"the work on CPU {cpu} did not start")
        yield


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.sched_setaffinity(0, {int(sys.argv[1])})
    work_in_bursts(float(sys.argv[2]), random.Random(sys.argv[3]))
