#!/usr/bin/env bats
# The observed step of real clocks whose truth is known. These are values, and no timings.
load run

ROUNDING=$BUILD/tests/preload/rounding_clock.so
MONOTONIC=(--case clock-gettime-monotonic --path 'libc,syscall')
# A reader that loses its CPU at every tick gets a bound.
IS_TICK='abs(step / claimed - 1) < 0.01 if kind == "repeats" else kind == "at-most" and step > 0.99 * claimed'

# rounded OPTION...: a run whose condition preloads the library.
rounded() {
    ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0 \
        quick --condition "preload=$ROUNDING" "$@"
}

# holds FILTER EXPRESSION: the Python is true of each ok row that matches, and there is one.
holds() {
    local found row
    found=$(summary "status=ok $1" step_kind/step_ns/advance_ns/equal_share/backwards/resolution_ns)
    echo "$1: $found"
    for row in $found; do
        python3 -c '
import sys
kind, *figures = sys.argv[1].split("/")
step, advance, equal, backwards, claimed = (float(figure or "nan") for figure in figures)
sys.exit(not eval(sys.argv[2]))' "$row" "$2"
    done
}

@test "the coarse clocks step by the tick that they claim, on every path" {
    quick --case 'clock-gettime-*-coarse'
    holds '' "$IS_TICK"
    holds '' 'equal > 0.9 and advance > 0 and backwards == 0'
}

@test "the clocks suite waits for whole seconds, and the default run does not" {
    quick --suite clocks --case time
    holds '' 'kind == "repeats" and step == 1e9'
    rm -r r
    quick --case time,gettimeofday,clock-getres-monotonic,getppid --path libc
    [ "$(summary 'case=[tc]*' step_ns/step_kind/equal_share/backwards)" = /// ]
    [ "$(summary case=getppid step_ns/step_kind/equal_share/backwards)" = /// ]
    holds case=gettimeofday 'step >= 1000 and step % 1000 < 1'
}

@test "a library that rounds time shows in the step of libc alone" {
    for ns in 20000 300000; do
        rm -rf r
        ROUND_NS=$ns rounded "${MONOTONIC[@]}"
        holds 'path=libc condition=preload*' \
            "kind == 'repeats' and step == advance == $ns and equal > 0.5 and claimed == 1"
        holds path=syscall "step < $ns"
        holds condition=plain "step < $ns"
    done
}

@test "readings that are kept unique do not hide the step" {
    ROUND_NS=200000 ROUND_UNIQUE=1 rounded "${MONOTONIC[@]}"
    holds 'path=libc condition=preload*' '1.8e5 < step <= 2e5 and advance == 1 and equal == 0'
}

@test "a clock that stands still gets a lower bound, and the run ends" {
    ROUND_NS=9000000000000000000 rounded "${MONOTONIC[@]}"
    holds 'path=libc condition=preload*' 'kind == "at-least" and step > 1e6 and equal == 1'
}

@test "readings that go backwards are counted, and summarize keeps all of it" {
    ROUND_SLIP=100 rounded "${MONOTONIC[@]}"
    holds 'path=libc condition=preload*' 'backwards >= 10'
    holds path=syscall 'backwards == 0'
    cp r/summary.csv before
    vdsobench summarize r
    cmp before r/summary.csv
}

@test "a slip is seen even if it is rarer than the readings that give the step" {
    ROUND_SLIP=5000 rounded "${MONOTONIC[@]}"
    holds 'path=libc condition=preload*' 'backwards >= 1'
}

@test "another task's clock that is frozen is stuck, however busy the machine" {
    (($(nproc) > 1)) || skip "only one CPU"
    ROUND_NS=9000000000000000000 ROUND_CLOCK=-1 rounded --case clock-gettime-other-thread --path libc
    holds 'condition=preload*' 'kind == "at-least"'
}

@test "the counter's step is in ns, and it claims one tick" {
    quick --suite clocks --case '*-ordered'
    holds '' "abs(claimed * $(meta timer.hz) / 1e9 - 1) < 0.01 and step > 0.99 * claimed"
}

@test "every worker's layout of time gives the same step" {
    local workers=native name
    for name in musl i386; do
        [[ -x $BUILD/vdsobench-worker-$name ]] && workers+=,$name
    done
    quick --worker $workers --case 'clock-gettime*-monotonic-coarse' --path libc,syscall
    holds '' "$IS_TICK"
}

@test "rows that cannot differ in their step are not watched again" {
    need_seccomp
    quick --case clock-gettime-monotonic --path libc --condition seccomp-allow
    holds condition=plain 'step > 0'
    [ "$(summary condition=seccomp-allow status/step_kind)" = ok/ ]
}

@test "another task's clock has a step only while that task keeps a CPU" {
    local others=(--suite clocks --case 'clock-gettime-other-*' --path libc) cpus
    quick "${others[@]}"
    [ "$(summary '' status)" = ok ]
    [[ $(summary 'case=*thread' step_kind) == '' ]] || holds 'case=*thread' 'step < 1e6 and equal < 0.5'
    [[ $(summary 'case=*process' step_kind) == '' ]] || holds 'case=*process' 'step <= 1.1e7'
    rm -r r
    read -ra cpus < <(allowed_cpus)
    taskset -pc "${cpus[0]}" "$BASHPID"
    quick "${others[@]}"
    [ "$(summary '' status/step_kind/equal_share)" = ok// ]
}

@test "a clock that does not keep time has no step" {
    for pct in 1 5000; do
        rm -rf r
        ROUND_NS=100000 ROUND_PACE_PCT=$pct rounded "${MONOTONIC[@]}"
        [ "$(summary 'path=libc condition=preload*' status/step_kind/step_ns/backwards)" = ok///0 ]
        holds path=syscall 'step > 0'
    done
}

@test "a run that has no row with one thread watches its clocks all the same" {
    (($(nproc) > 1)) || skip "only one CPU"
    quick --case clock-gettime-monotonic-coarse --path libc --threads 2
    holds threads=2 "$IS_TICK"
}
