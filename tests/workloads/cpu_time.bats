#!/usr/bin/env bats
# The clocks that only their own suite has: those of CPU time, and timespec_get.
load ../harness/run

OTHERS=clock-gettime-other-thread,clock-gettime-other-process
ALL=$OTHERS,timespec-get,clock,times,getrusage

few() {
    "${LAUNCHER[@]}" vdsobench run -o r --method fixed --iterations 20 --repeats 1 "$@" >table \
        2>messages
}

# planted FAULT COMMAND...: the faults are those of preload/faulty_usage.c.
planted() {
    ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0 USAGE_FAULT=$1 \
        LD_PRELOAD=$BUILD/tests/preload/faulty_usage.so "${@:2}"
}

@test "each has its paths, its entry and the resolution that it claims" {
    need_seccomp
    few --case $ALL --path all
    [ "$(summary '' status)" = ok ]
    [ "$(summary 'case=*other*' path/entry)" = "$(echo {libc,vdso,syscall,inline}/kernel)" ]
    [ "$(summary case=times path/resolution_ns)" = "$(echo {libc,syscall,inline}/10000000)" ]
    [ "$(summary case=getrusage path/resolution_ns)" = "$(echo {libc,syscall,inline}/1000)" ]
    [ "$(summary case=clock path/entry/resolution_ns)" = libc/kernel/1000 ]
    [ "$(summary case=timespec-get path)" = libc ]
}

@test "doctor and a default verify leave them out" {
    vdsobench verify --time 0.01 --case 'clock-gettime-[o-p]*,time*' >said
    vdsobench doctor >>said || true
    grep -q process-cputime said
    run -1 grep -E 'other-|timespec-get|getrusage' said
}

@test "every worker passes their checks" {
    for worker in native musl i386; do
        [[ $worker == native || -x $BUILD/vdsobench-worker-$worker ]] || continue
        vdsobench verify --time 0.01 --worker $worker --case $ALL
    done
}

@test "verify finds a wrong reading of each" {
    run -1 planted wrong vdsobench verify --time 0.01 --case $ALL
    for name in ${ALL//,/ }; do
        grep -E "^not ok [0-9]+ $name libc order # read " <<<"$output"
    done
    grep -E '^not ok .*other-process libc owner # advanced .* while its owner slept' <<<"$output"
    run -1 grep -E '^not ok .* (syscall|vdso) ' <<<"$output"
}

@test "times may return what looks like an error" {
    planted wrap few --case times --path libc
    [ "$(summary '' status)" = ok ]
}

@test "a denied times is an error on every path, although glibc hides it" {
    need_seccomp
    LAUNCHER=(refuse_calls errno times)
    few --case times,getppid --path libc,syscall,inline
    [ "$(summary case=times status/reason)" = "unavailable/times failed: Operation not permitted" ]
}

@test "a clock's owner shares no worker with another row, and is not left behind" {
    run -0 python3 -c '
import ctypes, os, subprocess, sys
ctypes.CDLL(None).prctl(36, 1, 0, 0, 0)  # PR_SET_CHILD_SUBREAPER
subprocess.run(sys.argv[1:], check=True)
try:
    sys.exit(f"an orphan: {os.waitpid(-1, os.WNOHANG)}")
except ChildProcessError:
    pass' vdsobench run -o r --time 0.05 --case $OTHERS,clock-gettime-process-cputime --path syscall
    [ -z "$(cut -d, -f1,2 r/samples.csv | sort -u | cut -d, -f2 | sort | uniq -d)" ]
}

@test "each of two threads has an owner, also in a container's filter" {
    need_seccomp
    [ "$(allowed_cpus | wc -w)" -ge 2 ] || skip "only one CPU"
    few --case $OTHERS --path libc --threads 2 --condition seccomp-container
    [ "$(summary '' status)" = ok ]
}
