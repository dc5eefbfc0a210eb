#!/bin/bash
# Usage: record.sh BUILD QUIET QUIET NOISY
# Records the release in BUILD (after `make test-programs workers` on x86-64) as the folder
# tests/release/VERSION. The other arguments are three default runs that it made in one boot, the
# last beside a busy task. The commands and the written inputs come from the newest folder.
set -euo pipefail
(($# == 4)) || { sed -n '2s/^# //p' "$0" >&2 && exit 2; }
here=$(cd "$(dirname "$0")" && pwd)
ROOT=$here/../..
PATH=$(realpath "$1"):$(realpath "$1")/tests/tools:$PATH
# shellcheck source=tests/release/interface.bash
source "$here/interface.bash"

release=$here/$(vdsobench --version | awk 'NR == 1 { print $2 }')
newest=$(dirname "$(printf '%s\n' "$here"/*/commands.txt | sort -V | tail -n 1)")
if [[ -e $release/outputs ]]; then
    echo "record.sh: $release is recorded already; a wrong result belongs in its corrections.txt" >&2
    exit 2
fi

# trim FOLDER PATTERN: keeps, of each result below FOLDER, meta.csv and the rows that match.
trim() {
    local summary
    find "$1" -name '*.csv' ! -name meta.csv ! -name summary.csv -delete
    find "$1" -name summary.csv | while read -r summary; do
        sed -i -nE "1p; 1!{/^($2),/p}" "$summary"
        sed -i -E "s/^rows,.*/rows,$(($(wc -l <"$summary") - 1))/; s/^(samples|latencies|counters),.*/\1,0/" \
            "${summary%/*}/meta.csv"
    done
}

make_boots() {
    local boot
    for boot in 1 2 3; do
        synthesize "boots/off/$boot" --boot-noise 0.005 --meta kernel.options=mitigations=off
        synthesize "boots/on/$boot" --boot-noise 0.005 --entry 300 "${PTI[@]}"
    done
    synthesize boots/stalls --stall 0.3 --case getppid
    synthesize boots/old --old-kernel
    trim boots 'clock-gettime-monotonic|getrandom-16,vdso|getpp?id,(libc|syscall)'
}

make_fleet() {
    synthesize fleet/before --last 8
    synthesize fleet/after --last 8
    synthesize fleet/after --last 3 --entry 300 "${PTI[@]}"
    synthesize fleet/after --first 4 --last 4 --hpet
    synthesize fleet/after --first 5 --last 5 --quality noisy
    trim fleet 'clock-gettime-monotonic|getppid,syscall'
    printf 'KTAP version 1\n1..2\nok 1 time libc result\nnot ok 2 time vdso result\n' \
        >fleet/after/node06/verify.ktap
    rm fleet/after/node07/*
    echo unreachable >fleet/after/node07/failed.txt
}

PTI=(--meta 'mitigation.meltdown=Mitigation: PTI')
mkdir -p "$release"/{inputs/runs,interface}
if [[ $newest != "$release" ]]; then
    cp "$newest/commands.txt" "$release"
    cp "$newest"/inputs/{post.txt,costs.csv} "$release/inputs"
fi
cp -r "$2" "$release/inputs/runs/quiet-1"
cp -r "$3" "$release/inputs/runs/quiet-2"
cp -r "$4" "$release/inputs/runs/noisy"

cd "$release/inputs"
trim runs 'clock-gettime-(monotonic|thread-cputime)|clock-gettime-realtime-alarm,libc|getrandom-16|getppid|empty-loop'
vdsobench run -o variants --time 4 --case getppid --path syscall --condition seccomp-args \
    --worker native,musl --threads 1,2 --latency >/dev/null
vdsobench run -o fixed --method fixed --iterations 10000 --case getppid,gettimeofday >/dev/null
trim variants '.*'
trim fixed '.*'
make_boots
make_fleet
python3 "$here/outputs.py" record "$release"
cat >"$release/corrections.txt" <<'END'
# Results that this release got wrong. Each correction is a line "Reason: ...", and below it the
# lines that the failing test printed: OUTPUT | PLACE | WRONG VALUE | RIGHT VALUE
END

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
for topic in $(compgen -A function names_); do
    (cd "$(mktemp -d -p "$scratch")" && "$topic") >"$release/interface/${topic#names_}.txt"
done
