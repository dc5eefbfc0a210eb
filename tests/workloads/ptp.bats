#!/usr/bin/env bats
# The PTP clocks, on the devices of preload/mock_ptp.c. tests/kernels/ptp.bats has real ones.
load ../harness/run

setup() {
    [[ $(uname -m) == @(x86_64|aarch64) ]] || skip "the mock knows x86-64 and arm64"
    cd "$BATS_TEST_TMPDIR" || return
}

# with DEVICES COMMAND...
with() {
    ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0 MOCK_PTP=$1 \
        LD_PRELOAD=$BUILD/tests/preload/mock_ptp.so "${@:2}"
}

# measure DEVICES OPTION...: every device and another case, which must come to no harm.
measure() {
    with "$1" quick --suite clocks --case 'clock-gettime-ptp*,getppid' "${@:2}"
    cat messages table
    [ "$(summary case=getppid status)" = ok ]
}

# device N GLOB: the status, code and reason that all its rows have.
device() {
    local found
    found=$(summary "case=clock-gettime-ptp$1" status/reason_code/reason)
    echo "$found"
    # shellcheck disable=SC2053
    [[ $found == $2 && $found != *' ok/'* ]]
}

# met WORD: how often a device was opened while it behaved so.
met() {
    grep -c " $1 " opened
}

@test "each device is timed on four paths, read-only, whatever the gaps in their numbers" {
    measure '0=fine 2=fine 200=fine' --path libc,vdso,syscall,inline
    [ "$(summary 'case=*ptp*' case)" = "$(echo clock-gettime-ptp{0,2,200})" ]
    [ "$(summary case=*ptp2 path)" = 'libc vdso syscall inline' ]
    [ "$(summary 'case=*ptp*' status/entry/resolution_ns/suite)" = ok/kernel/8/clocks ]
    [ "$(summary 'case=*ptp*' traits)" = 'precise-time kernel-only optional settable device' ]
    [ "$(summary 'case=*ptp* ns=' case)" = 'no such line' ]
    [ "$(summary 'case=*ptp* step_kind=' case)" = 'no such line' ]
    [ "$(cut -d' ' -f3 opened | sort -u)" = r ]
    [ "$(sort -u looked)" = list ]
}

@test "ptp0 has rows without a device, and any other when it is named" {
    measure '70000=fine' --case clock-gettime-ptp70000,clock-gettime-ptp5 --path libc
    [ "$(summary 'case=*ptp*' case)" = "$(echo clock-gettime-ptp{0,5,70000})" ]
    device 0 'unavailable/not-in-kernel/this machine has no PTP clock /dev/ptp0'
    device 5 'unavailable/not-in-kernel/this machine has no PTP clock /dev/ptp5'
    device 70000 ok/none/
    rm -r r
    for number in 01 N 1x 1048576; do
        rejects 'takes the number of a /dev/ptpN' --case "clock-gettime-ptp$number"
    done
}

@test "a device that cannot be read says why" {
    measure '0=forbidden 1=nodeless 2=no-clock 3=removed 4=unsupported 5=throttled'
    device 0 'unavailable/set-up/no permission to read /dev/ptp0: run as root, or chmod o+r it'
    device 1 'unavailable/set-up/the kernel has this clock, but /dev/ptp1 is missing here'
    device 2 'unavailable/*no clock (EINVAL)'
    device 3 'unavailable/*removed (ENODEV)'
    device 4 'unavailable/* (EOPNOTSUPP)'
    device 5 'unavailable/*limits their rate (EBUSY)'
}

@test "a read that writes no time fails" {
    measure 0=silent
    device 0 'failed/worker-fault/*its result is wrong'
}

@test "one refusal amid other reads fails the row, in the timing and in the watch" {
    for job in time watch; do
        MOCK_PTP_JOB=$job measure 0=refuses-once --path libc,inline
        device 0 'failed/worker-fault/it worked at first, then * (EBUSY)'
        rm -r r
    done
}

@test "a read that sleeps has no cycles" {
    measure '0=sleeps 1=fine' --path libc
    [[ $(summary case=*ptp0 status/traits/cycles) == ok/*sleeps*/ ]]
    [[ $(summary case=*ptp1 traits) != *sleeps* ]]
}

@test "a slow device is tried once for all paths and conditions" {
    measure '0=slow 1=fine' --condition plain,seccomp-allow
    device 0 'unavailable/too-slow/a read takes *.* ms, and a device is timed only up to 0.2 ms'
    device 1 ok/none/
    [ "$(met slow)" = 1 ]
}

@test "a device that blocks, in a read or in open, costs two workers" {
    measure '0=blocks 1=blocks-in-open 2=fine' --condition plain,seccomp-allow
    device 0 'failed/worker-fault/the device held its worker for *.* s'
    device 1 'failed/worker-fault/the device held its worker for *.* s'
    device 2 ok/none/
    [ "$(met blocks)/$(met blocks-in-open)" = 2/2 ]
}

@test "a device that blocks, slows down or turns erratic only later is given up too" {
    MOCK_PTP_JOB='time' measure '0=blocks 1=slow 2=erratic' --condition plain,seccomp-allow
    device 0 'failed/worker-fault/the device held its worker for *.* s'
    device 1 'failed/@(*held its worker*|too-slow/it worked at first, then a read takes *)'
    device 2 'failed/*'
    (($(met blocks) == 2 && $(met slow) <= 2))
}

@test "a device that turns too slow fails, although its workers end in time" {
    measure 0=fades
    device 0 'failed/@(too-slow/it worked at first, then a read takes *|*held its worker*)'
}

@test "list waits neither for a worker that cannot be killed, nor leaves it its output" {
    touch hold
    run with '0=unkillable 1=slow 2=fine' vdsobench list
    [ ! -e untraced ] || { rm hold && skip "ptrace is not permitted"; }
    [ ! -e released ]
    rm hold
    [ "$status" = 0 ]
    grep 'ptp0 .*the device held its worker for .* s; process [0-9]* cannot be killed' <<<"$output"
    grep 'ptp1 .*unavailable: a read takes' <<<"$output"
    grep 'ptp2  *libc vdso syscall inline$' <<<"$output"
    [ "$(met unkillable)" = 1 ]
}
