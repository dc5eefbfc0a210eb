# Loaded by every .bats file: puts the build under test first on PATH.
bats_require_minimum_version 1.5.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=${VDSOBENCH_BUILD:-$ROOT/build}
PATH=$BUILD:$BUILD/tests/tools:$PATH
export ROOT BUILD PATH
