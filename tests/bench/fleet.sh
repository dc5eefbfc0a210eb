#!/bin/bash
# Usage: fleet.sh BUILD HOSTS...
# Times `compare` on generated trees, in which a tenth of the hosts pay more for kernel entry and
# three fall back. Needs GNU time, and about 70 MB of temporary space for each 1,000 hosts.
set -euo pipefail

build=$(realpath "$1")
shift
[[ -x /usr/bin/time ]] || { echo "fleet.sh needs GNU time (the package \"time\")" >&2; exit 2; }
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

synthesize() {
    "$build/tests/tools/synthesize" --boot-noise 0.01 "$@"
}

printf '%6s  %-6s  %7s  %11s  %7s  %s\n' hosts format seconds 'CPU seconds' 'peak MB' 'lines printed'
for hosts; do
    rm -rf before after
    synthesize before --old-kernel --last "$hosts"
    synthesize after --last 3 --hpet
    synthesize after --first 4 --last $((hosts / 10 + 3)) --entry 350
    synthesize after --first $((hosts / 10 + 4)) --last "$hosts"
    sync --file-system .
    for format in text json junit; do
        status=0
        /usr/bin/time -q -f '%e %U %S %M' -o usage \
            "$build/vdsobench" compare --format "$format" before after >output || status=$?
        ((status == 1)) || { echo "compare exited with $status, not 1" >&2; exit 1; }
        read -r seconds user system kilobytes <usage
        printf '%6d  %-6s  %7s  %11s  %7d  %d\n' "$hosts" "$format" "$seconds" \
            "$(awk "BEGIN { print $user + $system }")" \
            $((kilobytes * 1024 / 1000000)) "$(wc -l <output)"
    done
done
