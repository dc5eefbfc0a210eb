#!/bin/bash
# Usage: run.sh TEST...
# Runs cmocka programs and .bats files, shows their TAP, and ends with the totals.
set -uo pipefail
# shellcheck source=tests/tap.bash
source "$(dirname "$0")/tap.bash"

logs=$(mktemp -d) || exit 2
trap 'rm -rf "$logs"' EXIT
touch "$logs/all"

start() {
    case $1 in
    *.bats) bats --tap --print-output-on-failure "$1" ;;
    *) CMOCKA_MESSAGE_OUTPUT=TAP "$1" ;;
    esac
}

# A crash, a leak or an early exit is a failure even though no test reported one.
check_ending() {
    local test=$1 status=$2 passed failed skipped planned
    read -r passed failed skipped < <(count_tap "$logs/one")
    planned=$(awk -F'[.][.]' '/^1[.][.][0-9]+$/ { n += $2 } END { print n + 0 }' "$logs/one")
    if ((failed == 0 && (status != 0 || planned == 0 || planned != passed + skipped))); then
        echo "not ok - $test ended with status $status after $((passed + skipped)) of $planned tests"
    fi
}

for test; do
    echo "# $test"
    start "$test" 2>&1 </dev/null | tee "$logs/one"
    check_ending "$test" "${PIPESTATUS[0]}" | tee "$logs/ending"
    cat "$logs/one" "$logs/ending" >>"$logs/all"
done
grep '^not ok' "$logs/all" | grep -iv '# skip' | sed 's/^not ok[ 0-9-]*/FAILED: /'
close_tap "$logs/all"
