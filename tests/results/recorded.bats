#!/usr/bin/env bats
# Real runs, from samples to verdict. recorded/README.md says what each one is.
load ../common

# Leaves each run as it was stored in stored/, and with a summary by this build in replayed/.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    cp -r "$BATS_TEST_DIRNAME/recorded" stored
    cp -r stored replayed
    local packed
    for packed in replayed/*/samples-by-column.xz; do
        python3 -c '
import lzma, sys
for line in zip(*(column.strip().split(",") for column in lzma.open(sys.argv[1], "rt"))):
    print(",".join(line))' "$packed" >"${packed%/*}/samples.csv"
        vdsobench summarize "${packed%/*}"
    done
}

setup() {
    cd "$BATS_FILE_TMPDIR" || return
}

judge() {
    run --separate-stderr vdsobench compare "$@" --format json
}

# row_is CASE CONDITION: of the latest comparison.
row_is() {
    jq -e --arg case "$1" ".rows[] | select(.case == \$case) | $2" <<<"$output"
}

pass_both_ways() {
    run -0 vdsobench compare "$1" "$2"
    run -0 vdsobench compare "$2" "$1"
}

@test "identical runs of 1.0 in an idle guest pass, as stored and from their samples" {
    pass_both_ways stored/zen3-idle-{first,second}
    pass_both_ways replayed/zen3-idle-{first,second}
}

@test "the false alarm of 1.0 beside light work is none, as stored and from its samples" {
    for folder in stored replayed; do
        judge "$folder"/zen3-busy-{first,second}
        [[ $status == [03] ]]
        run -0 vdsobench compare "$folder"/zen3-busy-{second,first}
    done
}

@test "identical runs pass, and agree on a precise clock to a tenth of a percent" {
    pass_both_ways replayed/zen5-{first,second}
    judge replayed/zen5-{first,second}
    row_is clock-gettime-realtime '.unit == "cycles" and (.change_pct | fabs) < 0.1'
}

@test "one process in ten that pays double is convicted by the mean" {
    judge replayed/zen5-{first,planted}
    [ "$status" -eq 1 ]
    row_is clock-gettime-monotonic \
        '.verdict == "slower" and .change_pct < 3 and .mean_change_pct_lo < 10 and .mean_change_pct_hi > 10'
}

@test "a stall in 5,000 calls is convicted by the mean, and leaves the typical cost" {
    judge replayed/zen5-{first,planted}
    row_is clock-gettime-realtime \
        '.verdict == "slower" and (.change_pct | fabs) < 0.1 and (.mean_change_pct - 10 | fabs) < 1'
}

@test "twelve more multiplies read as 36 cycles, and rows without a plant stay the same" {
    judge replayed/zen5-{first,planted}
    row_is clock-gettime-boottime '.verdict == "slower" and (.change - 36 | fabs) < 0.3'
    row_is clock-gettime-monotonic-coarse '.verdict == "same"'
    row_is getppid '.verdict == "same"'
}

@test "a speed-up passes" {
    judge replayed/zen5-{planted,second}
    [ "$status" -eq 0 ]
    row_is clock-gettime-boottime '.verdict == "faster"'
}

@test "an upgrade from 1.0 is no regression, and the output names the revisions" {
    for new in first second; do
        run -0 vdsobench compare stored/zen5-release-1.0 "replayed/zen5-$new"
        [[ $output == *"revision differs: 1 in BASE, 2 in NEW"* ]]
    done
}

@test "a baseline of 1.0 still convicts beyond what its revision explains, and passes no plant" {
    judge stored/zen5-release-1.0 replayed/zen5-planted
    [ "$status" -eq 1 ]
    row_is clock-gettime-boottime '.verdict == "slower"'
    for case in clock-gettime-monotonic clock-gettime-realtime; do
        row_is "$case" '.verdict == "slower" or .verdict == "inconclusive"'
    done
}

@test "a row says that a mean of 1.0 is unsure only where that let it pass" {
    judge stored/zen3-idle-{second,first} --threshold 3
    row_is getrandom-16 '.verdict == "same" and (.note | contains("release 1.0"))'
    row_is getppid '.verdict == "same" and .note == null'
    judge replayed/zen5-{first,planted}
    row_is clock-gettime-boottime '.verdict == "slower" and (.note // "" | contains("release 1.0") | not)'
}
