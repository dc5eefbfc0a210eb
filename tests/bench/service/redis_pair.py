"""A Redis server and its load generator on one CPU, and what they use for each request."""

import os
import re
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

HOST = "127.0.0.1"
ENDLESS = 2_000_000_000
PATIENCE_S = 30


class Trouble(Exception):
    pass


@dataclass(frozen=True)
class Load:
    name: str
    command: str  # as the server's statistics name it
    clients: int
    words: tuple[str, ...]  # for redis-benchmark


class Usage(NamedTuple):
    """Of server and client, in all or for each request."""

    server_ns: float
    client_ns: float
    switches: float
    faults: float
    wall_ns: float

    @property
    def cpu_ns(self) -> float:
        return self.server_ns + self.client_ns


def find_program(name: str) -> str:
    path = shutil.which(name)
    if not path:
        raise Trouble(f"{name} is missing: run packaging/setup.sh service")
    return path


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return int(probe.getsockname()[1])


@dataclass(frozen=True)
class Stage:
    """Where the programs run."""

    build: Path
    folder: Path
    cpu: int

    def protected(self, condition: str) -> list[str]:
        return [str(self.build / "tests/bench/protect"), condition]

    def server_program(self) -> str:
        """One binary is the server and the checker of its files, as its name decides."""
        link = self.folder / "redis-server"
        if not link.exists():
            link.symlink_to(find_program("redis-check-rdb"))
        return str(link)

    @contextmanager
    def started(self, words: Sequence[str], log: Path) -> Iterator["subprocess.Popen[bytes]"]:
        with log.open("wb") as output:
            process = subprocess.Popen(["taskset", "-c", str(self.cpu), *words], cwd=self.folder,
                                       stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        try:
            yield process
        finally:
            process.kill()
            process.wait()


def last_words(log: Path) -> str:
    return "".join(log.read_text(errors="replace").strip().splitlines()[-1:])


class Server:
    def __init__(self, process: "subprocess.Popen[bytes]", port: int, log: Path) -> None:
        # Only its own word shows that no other program has taken the port meanwhile.
        deadline = time.monotonic() + PATIENCE_S
        while b"eady to accept connections" not in log.read_bytes():
            if process.poll() is not None or time.monotonic() > deadline:
                raise Trouble(f"Redis did not start: {last_words(log)}")
            time.sleep(0.005)
        self.process, self.port = process, port
        with socket.create_connection((HOST, port), PATIENCE_S) as connection:
            self.control = connection.makefile("rwb")

    def send(self, command: str) -> None:
        self.control.write(f"{command}\r\n".encode())
        self.control.flush()

    def served(self, load: Load) -> int:
        self.send("INFO commandstats")
        head = self.control.readline()
        if not head.startswith(b"$"):
            raise Trouble(f"Redis answered INFO with {head!r}")
        text = self.control.read(int(head[1:]) + len("\r\n")).decode()
        found = re.search(rf"^cmdstat_{load.command}:calls=(\d+)", text, re.M)
        return int(found[1]) if found else 0

    def client_words(self, load: Load, requests: int) -> list[str]:
        return [find_program("redis-benchmark"), "-h", HOST, "-p", str(self.port), "-q",
                "-c", str(load.clients), "-n", str(requests), *load.words]


@contextmanager
def serving(stage: Stage, launcher: Sequence[str]) -> Iterator[Server]:
    port = free_port()
    log = stage.folder / f"server-{port}.log"
    words = [*launcher, stage.server_program(), "--bind", HOST, "--port", str(port), "--save", "", "--appendonly", "no"]
    with stage.started(words, log) as process:
        server = Server(process, port, log)
        with server.control:
            yield server


def of_threads(pid: int, name: str) -> list[str]:
    return [(task / name).read_text() for task in Path(f"/proc/{pid}/task").iterdir()]


def cpu_ns(pid: int) -> int:
    return sum(int(text.split()[0]) for text in of_threads(pid, "schedstat"))


def switches(pid: int) -> int:
    return sum(int(count) for text in of_threads(pid, "status") for count in re.findall(r"ctxt_switches:\s*(\d+)", text))


def faults(pid: int) -> int:
    minor, _, major = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[7:10]
    return int(minor) + int(major)


@dataclass(frozen=True)
class Pair:
    """The client is stopped between batches, so no batch holds its start."""

    load: Load
    server: Server
    client: "subprocess.Popen[bytes]"
    log: Path

    def pause(self) -> None:
        self.client.send_signal(signal.SIGSTOP)
        event = self.client.returncode is None and os.waitid(os.P_PID, self.client.pid, os.WSTOPPED | os.WEXITED)
        if not event or event.si_code != os.CLD_STOPPED:
            raise Trouble(f"redis-benchmark ended: {last_words(self.log)}")

    def run_for(self, seconds: float) -> int:
        """Gives the ns that it came to."""
        start = time.monotonic_ns()
        self.client.send_signal(signal.SIGCONT)
        time.sleep(seconds)
        self.pause()
        return time.monotonic_ns() - start

    def warm_up(self, requests: int) -> None:
        deadline = time.monotonic() + PATIENCE_S
        while self.server.served(self.load) < requests:
            if time.monotonic() > deadline:
                raise Trouble(f"Redis serves no {self.load.name}: {last_words(self.log)}")
            self.run_for(0.02)

    def usage(self, wall_ns: int) -> Usage:
        server, client = self.server.process.pid, self.client.pid
        return Usage(cpu_ns(server), cpu_ns(client), switches(server) + switches(client),
                     faults(server) + faults(client), wall_ns)

    def batch(self, seconds: float) -> Usage:
        """For each request. It goes on where a busy machine has let it serve none."""
        first, before = self.server.served(self.load), self.usage(0)
        requests = wall_ns = 0
        while not requests:
            if wall_ns > PATIENCE_S * 1e9:
                raise Trouble(f"Redis serves no more {self.load.name}")
            wall_ns += self.run_for(seconds)
            requests = self.server.served(self.load) - first
        return Usage(*((end - start) / requests for start, end in zip(before, self.usage(wall_ns))))


@contextmanager
def paired(stage: Stage, load: Load, launcher: Sequence[str]) -> Iterator[Pair]:
    """A fresh pair, warm and paused."""
    with ExitStack() as stack:
        server = stack.enter_context(serving(stage, launcher))
        log = stage.folder / f"client-{server.port}.log"
        client = stack.enter_context(stage.started([*launcher, *server.client_words(load, ENDLESS)], log))
        pair = Pair(load, server, client, log)
        pair.warm_up(2000)
        yield pair
