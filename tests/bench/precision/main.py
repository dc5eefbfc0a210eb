"""How right and how steady are vdsobench's figures, and how far can its verdicts be trusted?"""

import argparse
import signal
import sys
from pathlib import Path

from analyse import analyse
from collect import PARTS, collect
from rig import Rig


def part_list(text: str) -> list[str]:
    if unknown := set(text.split(",")) - set(PARTS):
        raise argparse.ArgumentTypeError(f"no part {min(unknown)!r}; there are {', '.join(PARTS)}")
    return text.split(",")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build that has the benchmark's own programs")
    parser.add_argument("folder", type=Path, help="for the results; one that exists is continued")
    parser.add_argument("--parts", type=part_list, default=list(PARTS), help=f"to collect, of {','.join(PARTS)}")
    parser.add_argument("--rounds", type=int, default=30, help="in the folder at the end; 0 only analyses it")
    parser.add_argument("--vdsobench", type=Path, help="the binary under test (default: the build's)")
    parser.add_argument("--keep-samples", action="store_true", help="do not delete each run's samples.csv")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    program = arguments.vdsobench or arguments.build / "vdsobench"
    if not program.is_file():
        raise SystemExit(f"{program} is no program")
    rig = Rig(arguments.build.resolve(), program.resolve(), arguments.keep_samples)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        if arguments.rounds > 0:
            collect(rig, arguments.folder, arguments.parts, arguments.rounds)
    except KeyboardInterrupt:
        print(f"interrupted; analysing what {arguments.folder} holds", file=sys.stderr)
    print(analyse(rig, arguments.folder))


if __name__ == "__main__":
    main()
