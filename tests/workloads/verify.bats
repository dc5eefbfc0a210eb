#!/usr/bin/env bats
# verify passes on a sound machine, and each kind of check fails on a fault planted for it.
# shellcheck disable=SC2154  # bats sets $stderr
load ../common
load ../faults

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

has() {
    grep -Eq "$1" <<<"$output" || { echo "no line matches: $1" && false; }
}

# plant FAULT CASE: runs verify on that case, which must fail.
plant() {
    need_symbol clock_gettime
    run --separate-stderr with_fault "$1" vdsobench verify --time 0.01 --case "$2"
    echo "$output"
    [ "$status" -eq 1 ] || unless_skipped "${3:-no check}"
    [ "$status" -eq 1 ]
}

unless_skipped() {
    local line
    line=$(grep -E "^ok [0-9]+ $1 # SKIP" <<<"$output") || return 0
    skip "${line#* # SKIP }"
}

# catches FAULT CASE CHECK WORDS: that check fails on the vDSO path, and the other paths pass.
catches() {
    plant "$1" "$2" "$2 vdso $3"
    unless_skipped "$2 vdso $3"
    has "^not ok [0-9]+ $2 vdso $3 # .*$4"
    [ "$(grep -Ec '^not ok [0-9]+ [^ ]+ (libc|syscall) ' <<<"$output")" -eq 0 ]
}

# The plan is met, in order, and every SKIP has a reason.
is_whole_ktap() {
    [ "${lines[0]}" = "KTAP version 1" ]
    [ "$(sed -En 's/^(not )?ok ([0-9]+) .*/\2/p' <<<"$output")" = "$(seq "${lines[1]#1..}")" ]
    [ "$(grep -Ec '# SKIP *$' <<<"$output")" -eq 0 ]
    has "^# Totals: pass:[0-9]+ fail:$(grep -c '^not ok' <<<"$output") skip:$(grep -c '# SKIP' <<<"$output")$"
}

@test "this machine passes, and the documented checks are those that run" {
    run -0 --separate-stderr vdsobench verify --time 0.1
    is_whole_ktap
    has '^ok [0-9]+ clock-gettime-monotonic libc order$'
    [ -z "$stderr" ]
    output+=$'\n'$(vdsobench verify --time 0.1 --case signal,clock-gettime-other-thread)
    # shellcheck disable=SC2016  # the backquotes are Markdown
    diff <(awk '/^ok/ { print $5 }' <<<"$output" | sort -u) \
        <(sed -En '/^\| Check /,/^$/s/^\| `([a-z0-9-]+)` .*/\1/p' "$ROOT/docs/reference/verify.md" | sort)
}

@test "the static and musl workers pass, and skip preloading" {
    for worker in static musl; do
        need_worker $worker
        run -0 vdsobench verify --time 0.01 --worker $worker --case '*-monotonic,*time,get*-16,*cpu'
        is_whole_ktap
        has 'libc preload # SKIP this worker is static'
    done
}

@test "the i386 worker passes with both widths of time" {
    need_worker i386
    run -0 vdsobench verify --time 0.01 --worker i386 --case '*-monotonic,gettimeofday,time'
    has '^ok [0-9]+ clock-gettime-monotonic libc order$'
    has '^ok [0-9]+ clock-gettime64-monotonic libc order$'
}

@test "the fake vDSO passes while no fault is planted" {
    run -0 with_fault none vdsobench verify --time 0.01 --case '*-realtime,*-monotonic,time,get*u,*-16'
}

@test "order: a clock that is behind or ahead" {
    catches behind clock-gettime-monotonic order "between the kernel's"
    catches ahead clock-gettime-tai order "between the kernel's"
    catches behind gettimeofday order "between the kernel's"
    catches behind time order "between the kernel's"
}

@test "order: the libc path is judged too" {
    FAULT_IN_LIBC=1 plant behind clock-gettime-boottime
    has '^not ok [0-9]+ clock-gettime-boottime libc order'
}

@test "result: nanoseconds that are not normalised" {
    catches no-carry clock-gettime-realtime result impossible
    has 'vdso order # .* not normalised'
}

@test "result: a clock that the kernel lacks is answered" {
    run -0 vdsobench verify --time 0.01 --case clock-gettime-realtime-alarm
    grep -q 'vdso result # refused' <<<"$output" || skip "the ALARM clocks work here"
    catches hides-errors clock-gettime-realtime-alarm result "where the system call returns"
}

@test "forwards: a rare slip" {
    catches slip clock-gettime-monotonic-raw forwards "went back"
}

@test "migration: CPUs that disagree, though each runs forwards" {
    catches cpu-skew clock-gettime-monotonic migration "went back"
    has '^ok [0-9]+ clock-gettime-monotonic vdso forwards$'
}

@test "a step of the wall clock is no fault, but a step on one path alone is" {
    need_symbol clock_gettime
    FAULT_IN_LIBC=1 run -0 with_fault step vdsobench verify --time 0.01 --case clock-gettime-realtime
    has '^ok [0-9]+ clock-gettime-realtime vdso order # steps of the wall clock.*: 1$'
    has '^ok [0-9]+ clock-gettime-realtime libc forwards # steps of the wall clock.*: 1$'
    catches lone-step clock-gettime-realtime order "between the kernel's"
    has '^not ok [0-9]+ clock-gettime-realtime vdso forwards'
}

@test "resolution, timezone, stored and symbol-version" {
    catches version gettimeofday symbol-version "LINUX_9"
    catches timezone gettimeofday timezone "time zone"
    catches resolution clock-getres-monotonic resolution "where the kernel gave"
    catches unstored time stored "but stored -1"
}

@test "location: the wrong CPU, and the wrong node" {
    catches wrong-cpu getcpu location "gave CPU"
    catches wrong-node getcpu location "gave CPU"
}

@test "fill: one byte too few at one length and alignment, and one too many" {
    catches short getrandom-16 fill "never wrote byte 12 of 13 at alignment 7"
    catches overrun getrandom-4 fill "wrote outside 1 bytes"
}

@test "fork and threads: a generator that repeats itself" {
    catches same-seed getrandom-4 fork "twice among a parent and its children"
    has '^not ok [0-9]+ getrandom-4 vdso threads # .* twice among threads'
}

@test "flags and state" {
    catches ignores-flags getrandom-16 flags "flags 0x40000000"
    catches straddles getrandom-16 state "straddles"
}

@test "chacha20: one wrong bit" {
    catches cipher getrandom-16 chacha20 "is not ChaCha20"
}

@test "pointers: NULL is accepted, and an ignored argument is used" {
    catches accepts-null clock-gettime-monotonic pointers "NULL\) gave 0, not a fault"
    catches uses-cache getcpu pointers "gave SIGSEGV, not success"
}

@test "clock-ids: an id that wraps round" {
    catches wraps-ids clock-gettime-monotonic clock-ids "clock id 32 gave 0"
}

@test "timens-shift: a monotonic clock that stays, and a wall clock that moves" {
    catches timens-offset clock-gettime-monotonic timens-shift "a shift of 86400.999999999 s"
    catches timens-offset clock-gettime-realtime timens-shift "a shift of 0.000000000 s"
}

@test "timens-entry: a fallback inside the namespace only" {
    catches timens-fallback clock-gettime-monotonic-coarse timens-entry "inside a time namespace"
}

@test "offsets add up when verify itself is in a time namespace" {
    need_time_namespace
    run -0 in_time_namespace vdsobench verify --time 0.01 --case clock-gettime-boottime
    has '^ok [0-9]+ clock-gettime-boottime libc timens-shift$'
}

@test "seccomp: a denied call that claims success" {
    catches hides-errors clock-gettime-thread-cputime seccomp "needs the kernel, yet returned 0"
}

@test "preload: a vDSO path that goes through libc" {
    catches through-libc clock-gettime-monotonic preload "changed this path"
    has '^ok [0-9]+ clock-gettime-monotonic libc preload$'
}

@test "preload works from a folder with a space and a colon, and is skipped without its library" {
    mkdir 'a b:c'
    cp "$BUILD"/vdsobench{,-worker} 'a b:c'
    run -0 'a b:c/vdsobench' verify --time 0.01 --case clock-gettime-tai
    has 'libc preload # SKIP vdsobench-preload.so is not installed'
    cp "$BUILD/vdsobench-preload.so" 'a b:c'
    run -0 'a b:c/vdsobench' verify --time 0.01 --case clock-gettime-tai
    has '^ok [0-9]+ clock-gettime-tai libc preload$'
}

@test "a crash fails its check, the run goes on, and no core file is left" {
    ulimit -c "$(ulimit -Hc)"
    catches crash clock-gettime-monotonic order "crashed: Aborted"
    is_whole_ktap
    [ -z "$(find . -name 'core*')" ]
}

@test "a hang fails its check, and the run goes on" {
    catches hang clock-gettime-monotonic result "hung"
    is_whole_ktap
    has 'vdso order # SKIP this call hung'
    has '^ok [0-9]+ clock-gettime-monotonic syscall order$'
}

@test "without a vDSO its checks are skipped" {
    run -0 with_fault no-vdso vdsobench verify --time 0.01 --case clock-gettime-monotonic
    has 'vdso order # SKIP this process has no vDSO'
}

@test "a sandbox that refuses or kills a system call fails it" {
    need_seccomp
    run -1 refuse_calls errno clock_getres vdsobench verify --time 0.01 --case clock-getres-tai
    has '^not ok [0-9]+ clock-getres-tai syscall result # returned "Operation not permitted"'
    run -1 refuse_calls kill clock_getres vdsobench verify --time 0.01 --case 'clock-getres-[at]*'
    has '^not ok [0-9]+ clock-getres-tai syscall result # a seccomp filter kills for '
    has '^# a seccomp filter kills for clock_getres$'
}

@test "a check that a sandbox kills for another call than its own is a skip" {
    need_seccomp
    run -0 refuse_calls kill sched_setaffinity vdsobench verify --time 0.01 --case sched-getcpu
    has 'libc location # SKIP a seccomp filter kills for '
    has '^# a seccomp filter kills for sched_setaffinity$'
}

@test "one CPU and no namespaces are skips with their reasons" {
    need_seccomp
    cpu=$(sed -En 's/^Cpus_allowed_list:\s*([0-9]+).*/\1/p' /proc/self/status)
    run -0 taskset -c "$cpu" refuse_calls errno unshare vdsobench verify --time 0.01 --case time
    has 'libc migration # SKIP only one CPU'
    has 'libc timens-shift # SKIP cannot create a time namespace: Operation not permitted'
}

@test "bad options are named" {
    for option in --case=nosuch --case=getpid --time=0 --worker=nosuch --worker=/no/such; do
        run -2 --separate-stderr vdsobench verify "$option"
        [[ $stderr == *"${option#*=}"* && -z $output ]]
    done
}

@test "cases that the worker lacks are no pass" {
    [ "$(getconf LONG_BIT)" -eq 64 ] || skip "a 32-bit worker has every case"
    run -2 vdsobench verify --case 'clock-gettime64-*'
    has 'none of the selected cases'
}

@test "a worker that is none, or stops early, is no pass" {
    printf '#!/bin/sh\n' >silent
    printf '#!/bin/sh\necho 1..2; echo ok 1 a\n' >early
    echo text >text
    chmod +x silent early text
    run -2 vdsobench verify --worker ./silent
    has 'printed no plan'
    run -2 vdsobench verify --worker ./early
    has 'ended after 1 of 2 checks'
    run -2 vdsobench verify --worker ./text
    has 'cannot start ./text: Exec format error'
}

@test "the static worker stands in for a dynamic one that cannot start, and says so" {
    need_worker static
    cp "$BUILD"/vdsobench{,-worker-static} .
    printf '#!/no/such/loader\n' >vdsobench-worker
    chmod +x vdsobench-worker
    run -0 --separate-stderr ./vdsobench verify --time 0.01 --case time
    is_whole_ktap
    has "^# the dynamic worker cannot run here"
}
