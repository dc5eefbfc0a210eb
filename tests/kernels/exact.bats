#!/usr/bin/env bats
# Counts of instructions. The guests run beside each other, so each has a busy neighbour.

load guests

STEADY='getppid|clock-gettime-monotonic|page-fault'

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    cc -O2 -shared -fPIC -I"$BATS_TEST_DIRNAME/../../workloads/plugin" -o no_ops.so \
        "$BATS_TEST_DIRNAME/no_ops.c"
    local cases=${STEADY//|/,},signal,switch-threads,switch-sockets name
    local x86=(--exact --kernel "$KERNEL_6_12" --cpu-model Nehalem)
    local counted=(-- --plugin no_ops.so --case "$cases,no-ops-*")
    for name in first second; do
        start_guest "$name" "${x86[@]}" "${counted[@]}"
        start_guest "arm64-$name" --exact "${ARM64[@]}" -- --case "$cases"
    done
    wait
}

# count NAME CASE [PATH]
count() {
    column "$1/1/summary.csv" instructions "case=$2" "path=${3:-libc}"
}

# repeats NAME NAME CASES COUNT   So many rows are exact in one boot, and the same in the other.
repeats() {
    local filters=("case=$3" status=ok) values end
    values=$(column "$1/1/summary.csv" instructions "${filters[@]}")
    echo "$values"
    [[ $(grep -cE '^[1-9]' <<<"$values") == "$4" ]]
    for end in "$1/1/summary.csv instructions_"{lo,hi} "$2/1/summary.csv instructions"{,_lo,_hi}; do
        # shellcheck disable=SC2086 # a file and a column
        [[ $(column $end "${filters[@]}") == "$values" ]]
    done
    vdsobench compare --threshold 0 "$1" "$2"
}

# varies NAME CASE PATH
varies() {
    local filters=("case=$2" "path=$3")
    awk -v lo="$(column "$1/1/summary.csv" instructions_lo "${filters[@]}")" \
        -v hi="$(column "$1/1/summary.csv" instructions_hi "${filters[@]}")" \
        'BEGIN { print lo, hi; exit !(0 < lo && lo < hi) }'
}

@test "calls, faults and signals count the same in two boots" {
    exited first 0
    repeats first second "$STEADY|signal" 7
}

@test "so do calls and faults on arm64" {
    exited arm64-first 0
    repeats arm64-first arm64-second "$STEADY" 6
}

@test "one more instruction counts as one" {
    (($(count first no-ops-101) - $(count first no-ops-100) == 1))
    (($(count first no-ops-100) >= 100 && $(count first no-ops-100) < 110))
}

@test "a switch, and work that does not recur with the loops, get an interval" {
    varies first switch-threads syscall
    varies arm64-first switch-threads syscall
    varies first switch-sockets syscall
    varies arm64-first switch-sockets syscall
    varies first no-ops-rare libc
    # It adds 10 a call to the no-ops, and fewer than 20 for counting its calls.
    awk "BEGIN { added = $(count first no-ops-rare) - $(count first no-ops-100); exit !(added > 10 && added < 30) }"
}

@test "the samples give the counts again" {
    cp -r first/1 again
    rm again/summary.csv
    vdsobench summarize again
    cmp first/1/summary.csv again/summary.csv
}
