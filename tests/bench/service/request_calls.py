"""The system calls of a request, of server and client together, in plain runs of their own.

strace slows both, so that with many clients each wait finds other numbers of requests ready. The
other calls belong to a request, however it is batched. So strace counts those, and the waits are
counted at full speed, by a preloaded library.
"""

import re
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from redis_pair import Load, Stage, Trouble, find_program, last_words, paired, serving

WAITS = ("epoll_wait", "epoll_pwait")
FEW, MANY = 500, 2500
PATIENCE_S = 120


class Calls(NamedTuple):
    others: float
    waits: float
    traced_waits: float

    @property
    def total(self) -> float:
        return self.others + self.waits


def read_summary(path: Path) -> Counter[str]:
    lines = re.findall(r"^ *(\d+) +(\w+)$", path.read_text(), re.M)
    if not lines:
        raise Trouble(f"strace counted nothing: {last_words(path)}")
    return Counter({name: int(count) for count, name in lines if name != "total"})


def trace(stage: Stage, load: Load, requests: int) -> Counter[str]:
    def traced(summary: Path) -> list[str]:
        plain = stage.protected("plain")
        return [*plain, find_program("strace"), "-f", "-c", "-U", "calls,name", "-o", str(summary), *plain]

    of_server, of_client, log = (stage.folder / name for name in ("server.calls", "client.calls", "traced.log"))
    with serving(stage, traced(of_server)) as server:
        with stage.started([*traced(of_client), *server.client_words(load, requests)], log) as client:
            if client.wait(PATIENCE_S) != 0:
                raise Trouble(f"redis-benchmark failed under strace: {last_words(log)}")
        server.send("SHUTDOWN NOSAVE")
        server.process.wait(PATIENCE_S)
    return read_summary(of_server) + read_summary(of_client)


def count_waits(stage: Stage, load: Load, seconds: float) -> float:
    counter = stage.folder / "waits"
    counter.write_bytes(bytes(8))
    launcher = [*stage.protected("plain"), "env", f"COUNT_WAITS={counter}",
                f"LD_PRELOAD={stage.build}/tests/preload/count_waits.so"]
    with paired(stage, load, launcher) as pair:
        def counts() -> tuple[int, int]:
            return pair.server.served(load), int.from_bytes(counter.read_bytes(), sys.byteorder)

        before = counts()
        pair.batch(seconds)
        requests, waits = (end - start for start, end in zip(before, counts()))
    if not waits:
        raise Trouble("this Redis does not call libc's epoll_wait")
    return waits / requests


def count_calls(stage: Stage, load: Load) -> Calls:
    """The difference of two traces holds nothing of the programs' start and end."""
    counts = trace(stage, load, MANY)
    counts.subtract(trace(stage, load, FEW))
    waits = sum(counts[name] for name in WAITS)
    return Calls((sum(counts.values()) - waits) / (MANY - FEW), count_waits(stage, load, 1), waits / (MANY - FEW))
