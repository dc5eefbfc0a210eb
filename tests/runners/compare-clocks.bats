#!/usr/bin/env bats
# What compare makes of the clocks' readings: steps, order, and counters that trap.

load ../common
load compare

MONOTONIC=clock-gettime-monotonic

# set_cells RESULT CASE-PATTERN COLUMN=VALUE...: a + stands for a space.
set_cells() {
    edit_cells "$1" "$2" "row.update(cell.replace('+', ' ').split('=') for cell in '${*:3}'.split())"
}

# step RESULT CASE KIND NS ADVANCE
step() {
    set_cells "$1" "$2" step_kind="$3" step_ns="$4" advance_ns="$5"
}

pair() {
    synthesize a --hz 250 "$@" && synthesize b --hz 250 "$@"
}

# As release 1.0 stored it.
released() {
    synthesize "$1" --meta method.revision=1 && set_cells "$1" '*' revision=1
}

@test "clocks: a lower HZ is coarser in every format, although all calls got cheaper" {
    synthesize a --hz 300 && synthesize b --hz 250 --slowdown -0.3
    for format in text markdown mail; do
        run -1 vdsobench compare --format "$format" a b
        says "Verdict: coarser (exit status 1)"
        says "Coarser: clock-gettime-realtime-coarse by libc,"
        says "step 3.33 ms"
    done
    run -1 vdsobench compare --format junit a b
    says '<failure type="coarser"'
    says "step 3.33 ms → 4 ms"
    run -1 vdsobench compare --format csv a b
    [[ ${lines[1]} == *,coarser,3333333,repeats,0,,4000000,repeats,0,,* ]]
    [ "$(vdsobench compare --format json a b | jq -c '[.counts.coarser, .judged.by_step]')" = "[6,36]" ]
    run -1 vdsobench compare --relative --format json a b
    says "step 1.20"
    [[ $output != *333333* && $output != *" ms"* ]]
    synthesize b --hz 1000
    run -0 vdsobench compare --strict a b
}

@test "clocks: a step is coarser only where the bounds prove it" {
    pair
    while read -r status case base new; do
        echo "$case: $base to $new"
        # shellcheck disable=SC2086 # three words each
        step a "clock-gettime-$case" ${base//,/ } && step b "clock-gettime-$case" ${new//,/ }
        run "-$status" vdsobench compare --strict a b
        pair
    done <<'CASES'
1 monotonic grid,10,30 grid,100,100
1 monotonic at-most,25,25 repeats,1000,1000
1 monotonic grid,10,30 repeats,1000,1
1 monotonic grid,10,30 at-least,250000000,
0 monotonic at-most,4,25 grid,10,30
0 monotonic at-most,25,25 at-most,1500,1500
0 monotonic at-most,1500,1500 grid,1000,2000
0 monotonic at-least,1000, repeats,4000000,4000000
0 monotonic-coarse repeats,4000000,4000000 repeats,4040000,4040000
0 monotonic-coarse repeats,4000000,4000000 repeats,8000000,4000000
1 process-cputime grid,10,300 repeats,4000000,4000000
CASES
}

@test "clocks: what the load does to another task's clock proves nothing" {
    pair
    for side in a b; do set_cells $side '*-cputime' traits=asks-scheduler+own-process; done
    step b clock-gettime-thread-cputime repeats 4000000 4000000
    run -0 vdsobench compare --strict a b
    set_cells b clock-gettime-thread-cputime step_kind= step_ns= advance_ns= equal_share= backwards=
    run -0 vdsobench compare --strict a b
    step b clock-gettime-thread-cputime repeats 1000000000 1000000000
    run -1 vdsobench compare a b
}

@test "clocks: the finding stands under emulation, and beside a graver one" {
    pair --quality emulated
    step b $MONOTONIC repeats 1000 1000
    run -1 vdsobench compare a b
    says "step 10 ns → 1 µs"
    synthesize a --hz 250 && synthesize b --hz 100 --slowdown 2
    run -1 vdsobench compare a b
    says "Verdict: slower"
    says "step 4 ms → 10 ms"
    [ "$(field $MONOTONIC-coarse libc readings_verdict a b)" = coarser ]
}

@test "clocks: an odd boot convicts NEW, and one of BASE excuses no more than its share" {
    boots a 1 3 --hz 250 && boots b 1 3 --hz 250
    step b/2 $MONOTONIC repeats 1000 1000
    run -1 vdsobench compare a b
    says "→ 1 µs in 1 of 3 runs"
    step a/1 $MONOTONIC repeats 1000 1000
    run -0 vdsobench compare a b
    step b/3 $MONOTONIC repeats 1000 1000
    run -1 vdsobench compare a b
    says "in 2 of 3 runs (BASE: 1 of 3)"
}

@test "clocks: readings that now go backwards fail, but one may be somebody setting the time" {
    pair
    set_cells b clock-gettime-realtime backwards=1
    run -0 vdsobench compare --strict a b
    [ "$(codes a b)" = set-back ]
    set_cells b clock-gettime-realtime backwards=2
    run -1 vdsobench compare a b
    says "Verdict: backwards"
    pair
    set_cells b $MONOTONIC backwards=1
    run -1 vdsobench compare a b
    says "Backwards: $MONOTONIC by libc, $MONOTONIC by vdso and $MONOTONIC by syscall; backward readings 0 → 1."
    set_cells a $MONOTONIC backwards=7
    only_strict_refuses still-backwards "$MONOTONIC by libc (backward readings 7 → 1) and 2 more rows"
    edit_cells b $MONOTONIC 'row["path"] == "libc" and row.update(skew_backwards=90)'
    run -1 vdsobench compare a b
    says "backward readings between CPUs 0 → 90"
}

@test "clocks: a clock that was stuck already gets a note" {
    pair
    step a $MONOTONIC at-least 250000000 "" && step b $MONOTONIC at-least 900000000 ""
    run -0 vdsobench compare --strict a b
    says "Note: a clock stands still in BASE as in NEW: $MONOTONIC by libc"
}

@test "clocks: release 1.0 is no worse a BASE for having no steps, but excuses no broken clock" {
    released a && synthesize b --hz 100 --slowdown -0.3
    run -0 vdsobench compare --strict a b
    [ "$(codes a b)" = no-steps ]
    set_cells b $MONOTONIC backwards=1
    run -3 vdsobench compare a b
    says "a clock of NEW goes backwards, and BASE does not say whether it did: $MONOTONIC by libc (backward readings unknown → 1)"
    step b $MONOTONIC at-least 250000000 ""
    [ "$(codes a b)" = "goes-backwards stuck no-steps" ]
}

@test "clocks: a skew that neither side could measure gets a note" {
    pair
    sed -i '1a skew.note,only one CPU is allowed or named' a/meta.csv b/meta.csv
    run -0 vdsobench compare a b
    says "NEW has no bound on the skew between CPUs: only one CPU is allowed or named"
}

@test "clocks: a step or a skew that one side lacks is a caveat" {
    pair
    set_cells b $MONOTONIC skew_backwards= skew_ns_lo= skew_ns_hi=
    only_strict_refuses unwatched "NEW lacks a clock's step, order or skew, which other runs have: $MONOTONIC by libc;"
    pair
    step a gettimeofday "" "" ""
    only_strict_refuses unwatched "BASE lacks a clock's step"
}

@test "clocks: only a line with step_ns accepts a step, and it accepts nothing else" {
    accept() { printf '%s\n' cpu_model,changed,calls,ns,step_ns,reason "$@" >costs.csv; }
    synthesize a --hz 250 && synthesize b --hz 100
    accept '*,*,*,1e9,,'
    run -1 vdsobench compare --accept costs.csv a b
    accept '*,*,*-coarse,,5e6,'
    run -1 vdsobench compare --accept costs.csv a b
    says "beyond line 2 of the accepted costs"
    accept '*,*,*-coarse,,5e6,' '*,*,*-coarse,,10000000 ns,HZ=100'
    run -0 vdsobench compare --strict --accept costs.csv a b
    says "step 4 ms → 10 ms; line 3 of the accepted costs: HZ=100."
    says "apply to no row: 2."
    accept '*,*,*,,1e9,'
    synthesize b --hz 100 --slowdown 0.5 --case '*-coarse'
    run -1 vdsobench compare --accept costs.csv a b
    says "Verdict: slower"
    synthesize b --hz 100 && step b $MONOTONIC at-least 250000000 ""
    run -1 vdsobench compare --accept costs.csv a b
    accept '*,*,*,5,1e9,'
    run -2 vdsobench compare --accept costs.csv a b
}

@test "clocks: a fleet groups its hosts by the finding, and gives the worst" {
    synthesize a --last 5 --hz 250 && synthesize b --last 5 --hz 250 && synthesize b --last 2 --hz 100
    set_cells b/node03 $MONOTONIC backwards=4
    run -1 vdsobench compare a b
    says "node[01-02]: clock-gettime-realtime-coarse and 1 more case have a coarser step; at worst clock-gettime-realtime-coarse by libc, step 4 ms → 10 ms (coarser, 2 hosts"
    says "node03: $MONOTONIC goes backwards; at worst $MONOTONIC by libc, backward readings 0 → 4 (backwards, 1 host"
    says "Hosts: 1 backwards, 2 coarser, 2 same"
}

@test "clocks: a counter that now traps is a fallback, and a device's clock no system call" {
    synthesize a --last 2 --quality emulated && synthesize b --last 2 --quality emulated
    for run in {a,b}/node0?; do set_cells "$run" time traits=counter entry=user crossing=none; done
    set_cells b/node01 time crossing=fault && set_cells b/node02 time crossing=vmexit
    run -1 vdsobench compare a/node02 b/node02
    says "A counter traps: time by libc, time by vdso and time by syscall; now traps to the hypervisor."
    run -1 vdsobench compare a b
    says "node[01-02]: time now traps (fallback"

    synthesize a --last 2 && synthesize b --last 2 --slowdown 0.5 --case 'clock-gettime-*-alarm'
    for run in {a,b}/node0?; do set_cells "$run" '*-alarm' traits=device; done
    run -1 vdsobench compare a b
    says "clocks of devices are slower"
}

@test "clocks: a library that rounds time is found in real runs" {
    export ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0
    for side in a:1 b:200000; do
        ROUND_NS=${side#*:} LD_PRELOAD=$VDSOBENCH_BUILD/tests/preload/rounding_clock.so \
            vdsobench run --case $MONOTONIC --path libc --time 0.1 -o "${side%:*}"
    done
    run -1 vdsobench compare a b
    says "Coarser: $MONOTONIC by libc; step "
}
