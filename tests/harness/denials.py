"""Usage: denials.py COMMAND

Denies each system call that COMMAND makes, in each way. Every outcome must be the answer that it
gives under a harmless filter, or name the call. Prints the outcomes that are neither.
"""
import csv
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

Outcome = tuple[int, object, str]

WAYS = ("errno", "enosys", "kill")
HARMLESS = ["refuse_calls", "errno", "acct"]
STORED = str(Path(__file__).parents[1] / "results/version-1")
# Only a child can find out that a call kills, so these kill the driver with no word.
TO_TRY_A_CALL = {"clone", "wait4"}
# No child can try this one, since it does not return.
UNTRIABLE = {"rt_sigreturn"}
# strace's name for the invalid system call, which libseccomp cannot deny by name.
NAMELESS = re.compile("syscall_0x")


def doctor_answer(printed: str, _folder: Path) -> object:
    found = json.loads(printed)
    return found["verdict"], found["host"]


def read_csv(path: Path) -> list[dict[str, str]]:
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def run_answer(_printed: str, folder: Path) -> object:
    facts = re.compile(r"arch|kernel\.release|libc|timer|cpu\.(model|topology|pinned)|mitigation\..*")
    return (
        [(r["case"], r["path"], r["condition"], r["status"], r["entry"], bool(r["ns"]))
         for r in read_csv(folder / "r/summary.csv")],
        [line for line in read_csv(folder / "r/meta.csv") if facts.fullmatch(line["key"])],
        {r["event"] for r in read_csv(folder / "r/counters.csv") if r["per_call"]},
    )


def verify_answer(printed: str, _folder: Path) -> object:
    return re.findall(r"^(ok|not ok) \d+ (\S+ \S+ \S+)( # SKIP)?", printed, re.M)


def as_printed(printed: str, _folder: Path) -> object:
    return printed


COMMANDS: dict[str, tuple[str, Callable[[str, Path], object]]] = {
    "doctor": ("doctor --format json", doctor_answer),
    "list": ("list", as_printed),
    "run": ("run -o r --method fixed --iterations 50 --repeats 1 --events task-clock --threads 1,2"
            " --condition plain,timens,seccomp-args --case getppid,getrandom-16,switch-threads",
            run_answer),
    "verify": ("verify --time 0.01 --case clock-gettime-monotonic,getcpu,getrandom-16", verify_answer),
    "compare": (f"compare {STORED} {STORED} --format json", as_printed),
    "report": (f"report {STORED} --format csv", as_printed),
}
# These start no child, and so cannot try a call that kills.
OFFLINE = {"compare", "report"}
# verify fails a call that it checks and that is denied.
UNDER_TEST = {("verify", call) for call in ("clock_gettime", "getcpu", "getrandom")}


def outcome(command: str, wrapper: list[str]) -> Outcome:
    """The exit status, the answer if there is one, and all that was said."""
    words, answer_of = COMMANDS[command]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        done = subprocess.run([*wrapper, "vdsobench", *words.split()], cwd=folder, text=True,
                              capture_output=True, timeout=60, check=False)
        answered = done.returncode in (0, 1, 3)
        said = done.stderr + (done.stdout if command != "doctor" else "")
        if answered and command == "run":
            said += " ".join(row["reason"] for row in read_csv(folder / "r/summary.csv"))
        return done.returncode, answer_of(done.stdout, folder) if answered else None, said


def trace(command: str, wrapper: list[str]) -> str:
    with tempfile.NamedTemporaryFile("r") as log:
        outcome(command, [*wrapper, "strace", "-f", "-qq", "-o", log.name])
        return log.read()


def calls_in(text: str) -> set[str]:
    return {call for call in re.findall(r"^\d+ +(\w+)\(", text, re.M) if not NAMELESS.match(call)}


def can_speak(way: str, call: str) -> bool:
    """Whether the loader gets the program started, and it can print."""
    done = subprocess.run(["refuse_calls", way, call, "vdsobench", "--version"], timeout=60,
                          capture_output=True, check=False)
    return done.returncode == 0 and bool(done.stdout)


def complaint(command: str, way: str, call: str, usual: Outcome) -> str:
    status, answer, said = outcome(command, ["refuse_calls", way, call])
    named = re.search(rf"(kills for|denies) ([^;\n]*[ ,])?{call}\b|\b{call}( failed)?:", said)
    accuses = status == 1 and usual[0] != 1 and (command, call) not in UNDER_TEST
    if (status, answer) == usual[:2] or (named and not accuses):
        return ""
    return f"{command}, {call} by {way}: status {status}: {said[:300]!r}"


def main() -> bool:
    command = sys.argv[1]
    usual = outcome(command, HARMLESS)
    assert usual[1], usual
    calls = calls_in(trace(command, [])) - UNTRIABLE
    # What the loader and libc call before the driver has tried anything.
    early = calls_in(trace("doctor", HARMLESS).split(" clone(")[0]) | TO_TRY_A_CALL
    table = [(way, call) for call in sorted(calls) for way in WAYS
             if (call not in early | {"write", "exit_group"} and command not in OFFLINE)
             or (way != "kill" and can_speak(way, call))]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        complaints = pool.map(lambda row: complaint(command, row[0], row[1], usual), table)
        found = [text for text in complaints if text]
    print(*found, f"{len(table)} denials of {len(calls)} calls, {len(found)} unexplained", sep="\n")
    return bool(found) or len(table) < len(calls)


sys.exit(main())
