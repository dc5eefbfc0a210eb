"""Short runs of a clock whose step, or whose skew between CPUs, a preloaded library sets."""

import random
import tempfile
from pathlib import Path

from rig import Rig, allowed_cpus, output
from store import Row, read_run

CLOCK = "clock-gettime-monotonic"
FINEST_STEP_NS, COARSEST_STEP_NS, STEPS_A_ROUND = 20, 20e6, 4
SKEWS_NS = [0, 100, 300, 1000]


def preloading(rig: Rig, library: str, **settings: int) -> dict[str, str]:
    return {"LD_PRELOAD": str(rig.build / "tests/preload" / library)} | {key: str(value) for key, value in settings.items()}


def short_run(rig: Rig, environment: dict[str, str]) -> Row:
    with tempfile.TemporaryDirectory() as result:
        output([str(rig.vdsobench), "run", "-o", result, "--suite", "clocks", "--case", CLOCK, "--path", "libc",
                "--time", "0.05"], environment)
        return read_run(Path(result)).rows[f"{CLOCK} libc"]


def measure_steps(rig: Rig, seed: str) -> list[dict[str, object]]:
    dice = random.Random(seed)
    planted = [round(FINEST_STEP_NS * (COARSEST_STEP_NS / FINEST_STEP_NS) ** dice.random()) for _ in range(STEPS_A_ROUND)]
    return [{"ns": ns, "row": short_run(rig, preloading(rig, "rounding_clock.so", ROUND_NS=ns))} for ns in planted]


def measure_skew(rig: Rig, ns: int) -> dict[str, object]:
    environment = preloading(rig, "skewed_clock.so", SKEW_NS=ns, SKEW_BASE_CPU=allowed_cpus()[0])
    report = output([str(rig.vdsobench), "verify", "--case", CLOCK, "--time", "0.1"], environment, fine=(0, 1))
    failed = any(line.startswith("not ok") and " libc skew" in line for line in report.splitlines())
    return {"ns": ns, "row": short_run(rig, environment), "verify_failed": failed}


def measure_skews(rig: Rig) -> list[dict[str, object]]:
    return [measure_skew(rig, sign * ns) for ns in SKEWS_NS for sign in (1, -1)]
