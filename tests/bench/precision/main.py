"""How well do vdsobench's figures repeat, and how far can its verdicts be trusted?"""

import argparse
from pathlib import Path

from analyse import analyse
from collect import collect


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("folder", type=Path, help="for the results; one that exists is only analysed")
    parser.add_argument("--rounds", type=int, default=24)
    parser.add_argument("--busy-rounds", type=int, default=4)
    parser.add_argument("--bias-rounds", type=int, default=6)
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    if not arguments.folder.exists():
        collect(build, arguments.folder, arguments.rounds, arguments.busy_rounds, arguments.bias_rounds)
    analyse(build, arguments.folder)


if __name__ == "__main__":
    main()
