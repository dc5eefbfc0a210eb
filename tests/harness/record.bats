#!/usr/bin/env bats
# What a run records of tracers, namespaces and rseq, with the real ones.

load run

ONE_ROW=(--time 0.05 --case getppid --path syscall)

# measure COMMAND...: a run under the command.
measure() {
    # LeakSanitizer cannot work under a tracer.
    ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0 "$@" vdsobench run -o r "${ONE_ROW[@]}" >table
}

need_strace() {
    strace -f -o /dev/null true || skip "strace cannot trace here"
}

need_namespaces() {
    unshare -Urpf --mount-proc true || skip "no user and PID namespaces here"
}

need_no_tracer() {
    grep -q '^TracerPid:.0$' /proc/self/status || skip "the tests are traced"
}

@test "a run under strace -f says so, and passes on neither side" {
    need_strace
    need_no_tracer
    measure env
    [ "$(meta process.traced)" = no ]
    run ! grep -i traced table
    mv r plain
    measure strace -f -o /dev/null
    [ "$(meta process.traced)" = yes ]
    grep 'The run was traced' table
    run ! vdsobench compare r plain
    [[ $output == *"traced: yes → no"*"Cannot pass: BASE ran under a tracer"* ]]
    run ! vdsobench compare plain r
    [[ $output == *"Cannot pass: NEW ran under a tracer"* ]]
}

@test "a tracer of the driver alone leaves the workers untraced" {
    need_strace
    measure strace -o /dev/null
    [ "$(meta process.traced)" = no ]
}

@test "a tracer outside the PID namespace is found, although TracerPid hides it" {
    need_strace
    need_namespaces
    local hidden=(strace -f -o /dev/null unshare -Urpf --mount-proc)
    "${hidden[@]}" grep '^TracerPid:.0$' /proc/self/status
    measure "${hidden[@]}"
    [ "$(meta process.traced)" = yes ]
}

@test "user and PID namespaces are named" {
    need_namespaces
    measure unshare -Urpf --mount-proc
    [ "$(meta process.namespaces)" = "user pid" ]
}

@test "a filter that kills for a socket does not end the run" {
    need_seccomp
    measure refuse_calls kill socket
    [ "$(meta kernel.audit_rules)" = "no such line" ]
}

@test "a libc that does not register rseq is recorded" {
    measure env GLIBC_TUNABLES=glibc.pthread.rseq=0
    [ "$(meta worker.native.rseq)" = no ]
}
