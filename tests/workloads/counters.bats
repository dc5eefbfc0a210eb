#!/usr/bin/env bats
# The raw counters, and a counter that PR_SET_TSC forbids or that traps.
load ../harness/run

FORBIDDEN="PR_SET_TSC forbids reading the CPU's counter"
DIED="the worker died of reading the CPU's counter, which PR_SET_TSC forbids"
IN_WORKERS=$BUILD/tests/preload/forbidden_counter.so
FOR_HEIRS=$BUILD/tests/preload/forbidden_heirs.so

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    [ "$(uname -m)" = x86_64 ] || skip "these need x86-64"
}

# The sanitizer's runtime reads the counter itself.
need_prctl() {
    ! ldd "$BUILD/vdsobench" | grep -q libasan || skip "AddressSanitizer needs the counter"
    run env LD_PRELOAD="$FOR_HEIRS" env /bin/true
    [ "$status" -eq 139 ] || skip "PR_SET_TSC has no effect here, or the loader reads no counter"
}

need_vdso_to_read_it() {
    grep -qxE 'tsc|kvm-clock' /sys/devices/system/clocksource/*/current_clocksource ||
        skip "the vDSO does not read the counter"
}

few() {
    vdsobench run -o r --method fixed --iterations 20 --repeats 1 "$@" >table 2>messages
}

@test "each counter has one row, in user space, and the other architecture's are unavailable" {
    need_seccomp
    few --case 'rdtsc,rdtscp,rdtsc-ordered,cntvct,cntvct-ordered'
    [ "$(summary 'case=rdtsc*' case/path/status/entry/crossing)" = \
        "$(echo rdtsc{,p,-ordered}/inline/ok/user/none)" ]
    [ "$(summary 'case=cntvct*' status/reason_code/reason)" = \
        "unavailable/no-path/only arm64 has this counter" ]
}

@test "a 32-bit worker reads the counters" {
    [ -x "$BUILD/vdsobench-worker-i386" ] || skip "no i386 worker"
    few --case rdtsc,rdtscp,rdtsc-ordered --worker i386
    [ "$(summary '' status/backwards)" = ok/0 ]
    vdsobench verify --worker i386 --case rdtsc,rdtscp,rdtsc-ordered | grep -Eq 'pass:[34] fail:0'
}

@test "a CPU without rdtscp is not asked for it" {
    command -v qemu-x86_64 >/dev/null || skip "no qemu-x86_64"
    [ -x "$BUILD/vdsobench-worker-static" ] || skip "no static worker"
    qemu-x86_64 -cpu qemu64,-rdtscp "$BUILD/vdsobench-worker-static" verify 0 '' rdtsc rdtscp >ktap
    grep -qx 'ok 1 rdtsc inline result' ktap
    grep -qx 'ok 2 rdtscp inline result # SKIP this CPU has no rdtscp' ktap
}

@test "a forbidden counter is unavailable, and the system call times the other rows" {
    need_prctl
    LD_PRELOAD=$IN_WORKERS few --case rdtsc,rdtscp,rdtsc-ordered,clock-gettime-monotonic-coarse
    [ "$(summary 'case=rdtsc*' status/reason_code/reason)" = "unavailable/condition/$FORBIDDEN" ]
    [ "$(summary 'case=clock*' status)" = ok ]
    [ "$(meta timer)" = monotonic-raw-syscall ]
}

@test "a call that dies of the forbidden counter says so" {
    need_prctl
    need_vdso_to_read_it
    LD_PRELOAD=$IN_WORKERS run few --case clock-gettime-monotonic
    [ "$(summary 'path=[lv]*' status/reason)" = "failed/$DIED" ]
    [ "$(summary path=syscall status)" = ok ]
    LD_PRELOAD=$IN_WORKERS run -1 vdsobench verify --time 0.01 --case rdtsc,timespec-get
    [[ $output == *"timespec-get libc result # crashed: Segmentation fault; $FORBIDDEN"* ]]
    [[ $output == *"rdtsc inline result # SKIP $FORBIDDEN"* ]]
}

@test "a counter that is forbidden amid the work is named too" {
    need_prctl
    COUNTER=late LD_PRELOAD=$IN_WORKERS run few --case getppid --path libc
    [ "$(summary '' status/reason)" = "failed/$DIED" ]
}

@test "where the workers inherit the ban, the static one takes over" {
    need_prctl
    [ -x "$BUILD/vdsobench-worker-static" ] || skip "no static worker"
    grep -q '^Seccomp:.0' /proc/self/status || skip "under a filter, the driver uses the vDSO"
    LD_PRELOAD=$FOR_HEIRS few --case rdtsc,getppid
    [[ $(meta worker.note) == *"Segmentation fault; $FORBIDDEN"* ]]
    [ "$(summary 'path=[is]*' case/status)" = "getppid/ok rdtsc/unavailable" ]
}

@test "the static driver starts under the ban" {
    need_prctl
    [ -x "$BUILD/vdsobench-static" ] || skip "no static driver"
    LD_PRELOAD=$FOR_HEIRS env "$BUILD/vdsobench-static" --version
}

@test "a library that forbids the timer's counter is refused, even if it answers" {
    need_prctl
    for how in forbidden answered; do
        rm -rf r
        COUNTER=$how few --case rdtsc,getppid --condition "preload=$IN_WORKERS"
        [ "$(meta timer)" = tsc ] || skip "the counter is not the timer"
        [ "$(summary 'condition=preload*' status/reason_code/reason)" = \
            "unavailable/condition/$FORBIDDEN, which times the calls" ]
        [ "$(summary condition=plain status)" = ok ]
    done
}

@test "a wrapper that forbids the counter is refused, although the dynamic worker never starts" {
    need_prctl
    [ -x "$BUILD/vdsobench-worker-static" ] || skip "no static worker"
    few --case rdtsc --worker native,static --under "ban=env LD_PRELOAD=$FOR_HEIRS env"
    [ "$(meta timer)" = tsc ] || skip "the counter is not the timer"
    [ "$(summary condition=ban status/reason_code)" = unavailable/condition ]
    [[ $(summary 'condition=ban worker=native' reason) == "$FORBIDDEN, which glibc's loader"* ]]
    [ "$(summary 'condition=ban worker=static' reason)" = "$FORBIDDEN, which times the calls" ]
}

@test "a read that a handler answers is a fault" {
    need_prctl
    COUNTER=answered LD_PRELOAD=$IN_WORKERS few --case rdtsc
    [ "$(summary '' status/crossing)" = ok/fault ]
    [ "$(meta timer)" = monotonic-raw-syscall ]
}

@test "a handler that hides the ban shows by its return" {
    need_prctl
    need_seccomp
    COUNTER=hidden LD_PRELOAD=$IN_WORKERS few --case rdtsc
    [ "$(summary '' status/crossing)" = ok/fault ]
}

# The handler's return is a system call, so the probe must be kept from seeing it.
@test "a trap that only its cost shows is a VM exit" {
    need_prctl
    need_seccomp
    COUNTER=hidden LD_PRELOAD=$IN_WORKERS refuse_calls errno filters \
        vdsobench run -o r --method fixed --iterations 20 --repeats 1 --case rdtsc
    [ "$(summary '' status/crossing)" = ok/vmexit ]
}
