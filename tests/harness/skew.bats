#!/usr/bin/env bats
# run and verify find a planted skew between two CPUs, accuse no sound clock, and say what they missed.
load run

MONOTONIC=clock-gettime-monotonic

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    read -r FIRST SECOND _ < <(allowed_cpus)
    [ -n "$SECOND" ] || skip "only one CPU is allowed"
    export SKEW_BASE_CPU=$FIRST ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0
    SKEWED=$BUILD/tests/preload/skewed_clock.so
}

# clocks OPTION...: a short run on the two CPUs.
clocks() {
    rm -rf r
    taskset -c "$FIRST,$SECOND" vdsobench run -o r --suite clocks --time 0.01 --events faults "$@" \
        >table 2>messages
}

check() {
    run --separate-stderr taskset -c "$FIRST,$SECOND" vdsobench verify --time 0.01 "$@"
    echo "$output"
}

has() {
    grep -Eq "$1" <<<"$output"
}

# holds FILE FILTER COLUMNS CONDITION: awk's condition holds for those columns of the one such line.
holds() {
    query "$1" "$2" "$3" | tee /dev/stderr | awk -F/ "!/ / && !/\/\/|^\/|\/$/ && ($4) { found = 1 } END { exit !found }"
}

# is_found FILTER NS: the pair's bounds hold that offset and leave out 0, and so do the row's.
is_found() {
    holds offsets "$1" offset_ns_lo/offset_ns_hi/backwards "\$1 <= $2 && $2 <= \$2 && \$1 * \$2 > 0 && \$3 > 0"
    holds summary "$1" skew_ns_lo/skew_ns_hi/skew_backwards "\$1 > 0 && \$1 <= 1000 && \$2 >= 1000 && \$3 > 0"
}

is_sound() {
    holds offsets "$1" offset_ns_lo/offset_ns_hi/backwards/back_ns "\$1 < 0 && \$2 > 0 && \$3 == 0 && \$4 == 0"
    holds summary "$1" skew_ns_lo/skew_ns_hi/skew_backwards "\$1 == 0 && \$2 > 0 && \$3 == 0"
}

@test "run finds 1 µs of either sign, under the condition that has it alone" {
    for ns in 1000 -1000; do
        SKEW_NS=$ns clocks --case $MONOTONIC --path libc --condition "preload=$SKEWED"
        is_found 'condition=preload*' $ns
        is_sound condition=plain
        [ "$(query offsets '' first_cpu/second_cpu) $(meta offsets)" = "$FIRST/$SECOND 2" ]
    done
}

@test "verify finds it by libc and in the vDSO, where migration misses it" {
    need_symbol clock_gettime
    SKEW_NS=1000 LD_PRELOAD=$SKEWED check --case $MONOTONIC
    [ "$status" -eq 1 ]
    has "^not ok [0-9]+ $MONOTONIC libc skew # CPU $FIRST is behind CPU $SECOND: .* up to [0-9]{1,3} ns"
    has "^ok [0-9]+ $MONOTONIC libc migration$"
    has "^ok [0-9]+ $MONOTONIC vdso skew # each pair of CPUs agrees within [0-9]+ ns; pairs: 1$"
    SKEW_NS=-1000 with_fault small-skew check --case $MONOTONIC
    has "^not ok [0-9]+ $MONOTONIC vdso skew # CPU $SECOND is behind CPU $FIRST"
    has "^ok [0-9]+ $MONOTONIC vdso migration$"
}

@test "both find it in a counter, in ns" {
    [[ $(uname -m) == @(x86_64|aarch64) ]] || skip "no counter is known here"
    local worker=$BUILD/tests/families/skewed-worker
    SKEW_NS=-1000 clocks --worker "$worker" --case skewed-counter
    is_found '' -1000
    SKEW_NS=1000 check --worker "$worker" --case skewed-counter
    has "^not ok 1 skewed-counter inline skew # CPU $FIRST is behind CPU $SECOND: .* up to [0-9]{1,3} ns"
}

@test "a coarse clock is not accused, and its step widens the bound" {
    SKEW_STEP_NS=1000000 clocks --case $MONOTONIC --path libc --condition "preload=$SKEWED"
    is_sound 'condition=preload*'
    holds summary 'condition=preload*' skew_ns_hi "\$1 >= 1000000"
    SKEW_STEP_NS=10000000 LD_PRELOAD=$SKEWED check --case $MONOTONIC
    has "^ok [0-9]+ $MONOTONIC libc skew # .* within [0-9]{8,} ns"
}

@test "only the clocks suite measures it: once for each clock, worker and fitting condition" {
    quick --case $MONOTONIC --path vdso
    [ ! -e r/offsets.csv ]
    [ "$(meta offsets) $(meta skew.note)" = "no such line no such line" ]
    clocks --case "$MONOTONIC,$MONOTONIC-raw" --path vdso,syscall --cpu "$FIRST,$SECOND" --threads 2,1 \
        --condition seccomp-args
    [ "$(query offsets '' case/path/condition/cpu/threads)" = "$MONOTONIC/vdso/plain/$FIRST/1" ]
    [ "$(query summary 'skew_backwards=?*' case/path/condition/cpu/threads)" = "$MONOTONIC/vdso/plain/$FIRST/1" ]
    check --case "$MONOTONIC*"
    [ "$(awk '$5 == "skew" { print $3, $4 }' <<<"$output" | paste -sd,)" = "$MONOTONIC libc,$MONOTONIC vdso" ]
}

@test "one CPU is not measured, and the note says why" {
    clocks --case $MONOTONIC --path libc --cpu "$SECOND"
    [ "$(meta skew.note)" = "only one CPU is allowed or named" ]
    [ ! -e r/offsets.csv ]
    run -0 taskset -c "$FIRST" vdsobench verify --time 0.01 --case $MONOTONIC
    has 'libc skew # SKIP only one CPU'
}

@test "nor is a run whose sandbox denies pinning or threads" {
    need_seccomp
    for call in sched_setaffinity clone3; do
        rm -rf r
        refuse_calls errno $call vdsobench run -o r --suite clocks --time 0.01 --case $MONOTONIC --path libc
        [[ $(meta skew.note) == *"denies $call"* && ! -e r/offsets.csv ]]
    done
}

@test "a pair whose threads lost their CPUs is unmeasured, and no pass" {
    SKEW_FAULT=moved clocks --case $MONOTONIC --path libc --condition "preload=$SKEWED"
    [ "$(query offsets 'condition=preload*' offset_ns_hi/readings)" = /0 ]
    [ "$(summary 'condition=preload*' status/skew_ns_lo/skew_ns_hi/skew_backwards)" = ok/// ]
    [[ $(meta skew.note) == *"has no bound: CPUs $FIRST and $SECOND exchanged no readings"* ]]
    SKEW_FAULT=moved LD_PRELOAD=$SKEWED check --case $MONOTONIC
    has "libc skew # SKIP CPUs $FIRST and $SECOND exchanged no readings"
}

@test "a fault in the exchange is told, and costs no timing" {
    for fault in crash:died 'error:an error'; do
        SKEW_FAULT=${fault%:*} clocks --case $MONOTONIC --path libc --condition "preload=$SKEWED"
        [[ $(summary 'condition=preload*' status/ns/skew_backwards) == ok/[0-9]*/ ]]
        [[ $(meta skew.note) == *"was not measured: "*"${fault#*:}"* ]]
        grep -q "keeps its timing, but its skew between CPUs was not measured" messages
    done
}

@test "a worker chooses its own pairs where the driver gave none, or nonsense" {
    for pairs in '' 0:0 x; do
        VDSOBENCH_CPU_PAIRS=$pairs run -0 taskset -c "$FIRST,$SECOND" "$BUILD/vdsobench-worker" verify 0.01 '' $MONOTONIC
        has 'libc skew # each pair .* pairs: 1$'
    done
    VDSOBENCH_CPU_PAIRS=$FIRST:$SECOND,$FIRST:8000 run -0 "$BUILD/vdsobench-worker" verify 0.01 '' $MONOTONIC
    has "libc skew # SKIP CPUs $FIRST and 8000 exchanged no readings"
}

@test "summarize keeps the offsets, JSON gives them, and --relative hides them" {
    SKEW_NS=1000 clocks --case $MONOTONIC --path libc --condition "preload=$SKEWED"
    cp -r r before
    vdsobench summarize r
    diff -r before r
    [ "$(vdsobench report r --format json | jq -c '[.results[0].offsets[] | [.second_cpu, .offset_ns_lo > 0]]')" = \
        "[[$SECOND,false],[$SECOND,true]]" ]
    vdsobench report r --format json --relative >relative
    [ "$(jq -c '.results[0].offsets' relative)" = '[]' ]
    run -1 grep -E 'skew_|offset_' relative
}

@test "verify does not blame an offset for a clock that slips on every CPU" {
    ROUND_SLIP=50 LD_PRELOAD=$BUILD/tests/preload/rounding_clock.so check --case "$MONOTONIC"
    has "^not ok [0-9]+ $MONOTONIC libc skew # .* no steady offset explains"
    [[ $output != *'is behind CPU'* ]]
}
