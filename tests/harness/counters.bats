#!/usr/bin/env bats
# Counters under PMU drivers that this machine lacks. tests/kernels/ has those of real kernels.
load run

# on_pmu NAME EVENTS: with the fixed method, which sets no cycles of its own against the mock's.
on_pmu() {
    [ -e /proc/sys/kernel/perf_event_paranoid ] || skip "libpfm4 finds no perf events here"
    ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0 PMU=$1 \
        LD_PRELOAD=$BUILD/tests/preload/mock_pmu.so vdsobench run -o r --method fixed \
        --iterations 10 --case getppid --path libc --events "$2"
}

all_counted() {
    [[ $(query counters '' per_call) =~ ^[0-9] && $(query counters per_call= event) == 'no such line' ]]
    [ "$(meta counters.note)" = "" ]
}

@test "a PMU that refuses exclude_guest counts" {
    on_pmu usual cycles,instructions
    all_counted
}

@test "so does Apple's, which demands it" {
    on_pmu apple cycles,instructions
    all_counted
}

@test "so does Arm's on a chip with two, which takes no PMU type before Linux 6.6" {
    for pmu in 8=0-8191 9=8192; do
        mkdir -p "root/sys/bus/event_source/devices/pmu${pmu%=*}"
        echo "${pmu%=*}" >"root/sys/bus/event_source/devices/pmu${pmu%=*}/type"
        echo "${pmu#*=}" >"root/sys/bus/event_source/devices/pmu${pmu%=*}/cpus"
    done
    HWLOC_FSROOT=$PWD/root on_pmu old-arm perf::cycles,perf::instructions
    all_counted
}

@test "an event is counted although the scheduler's clock stands still" {
    on_pmu unstable-clock faults,perf::instructions
    all_counted
    [ "$(query counters '' running_share)" = 1 ]
}

@test "a counter that never moves is empty, and the note says so" {
    on_pmu dead perf::instructions,perf::branch-misses,faults
    [ "$(query counters 'event=perf::*' per_call)" = "" ]
    [ "$(query counters 'event=faults' per_call)" = 0 ]
    [[ $(meta counters.note) == 'perf::instructions, perf::branch-misses not counted: the counter stays at 0'* ]]
}

@test "one that is never scheduled is told from that" {
    on_pmu busy perf::instructions
    [[ $(meta counters.note) == *'no counter was free'* ]]
}

@test "without the kernel's share, counts are labelled" {
    on_pmu paranoid perf::instructions,cs
    [ "$(query counters 'event=perf::instructions' scope)" = user ]
    [ "$(query counters 'event=cs' per_call)" = "" ]
}
