#!/usr/bin/env bats
# Conditions, extra paths, other workers, threads, CPUs and latency.
load run

need_condition() {
    [ "$(summary "condition=$1" status)" != unavailable ] || skip "$(summary "condition=$1" reason)"
}

@test "every condition is priced against plain, or says why it cannot be" {
    quick --case getppid --path libc --condition all
    [ "$(summary '' condition)" = "plain seccomp-allow seccomp-args seccomp-container ssbd stibp ibpb timens no-rseq smt-busy" ]
    [ "$(summary 'status=failed' condition)" = "no such line" ]
    [ "$(summary 'status=unavailable reason=' condition)" = "no such line" ]
    [ "$(summary 'status=ok added_ns=' condition)" = plain ]
}

@test "a combination has one name, whatever the order of its parts" {
    quick --case getppid --path libc --condition ssbd+seccomp-args,seccomp-args+ssbd
    [ "$(summary '' condition)" = "plain seccomp-args+ssbd" ]
}

# seen_under CONDITION: what the kernel says of the workers that make the calls.
seen_under() {
    ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0 STATE_LOG=$PWD/seen \
        LD_PRELOAD=$BUILD/tests/preload/state_log.so quick --case getppid --path libc --condition "$1"
    need_condition "$1"
    own=$(readlink /proc/self/ns/time | tr -dc 0-9)
    sed -E "s/time=${own:-0} /time=own /; s/time=[0-9]+/time=other/" seen | sort -u >states
    [ "$(wc -l <states)" -eq 2 ]
}

@test "seccomp-args puts a filter on the worker, and no mitigation with it" {
    seen_under seccomp-args
    [ "$(cut -d' ' -f1 states | sort -u | wc -l)" -eq 2 ]
    [ "$(cut -d' ' -f2- states | sort -u | wc -l)" -eq 1 ]
}

@test "ssbd turns store bypass off in the worker" {
    seen_under ssbd
    grep -q 'bypass=5 ' states
    grep -q 'bypass=3 ' states
}

@test "timens moves the worker to another time namespace" {
    seen_under timens
    [ "$(grep -c time=other states)" -eq 1 ]
}

@test "no-rseq reaches glibc" {
    seen_under no-rseq
    [ "$(grep -c 'rseq=0$' states)" -eq 1 ]
}

@test "a condition that would change nothing is unavailable" {
    need_seccomp
    GLIBC_TUNABLES=glibc.pthread.rseq=0 refuse_calls errno acct \
        vdsobench run -o r --time 0.05 --case getppid --condition seccomp-allow,no-rseq
    [[ $(summary 'condition=seccomp-allow' reason) == *"already has a seccomp filter"* ]]
    [[ $(summary 'condition=no-rseq' reason) == *"does not use rseq"* ]]
}

@test "a condition that is refused is unavailable, with the kernel's reason" {
    need_seccomp
    refuse_calls errno unshare vdsobench run -o r --time 0.05 --case getppid --condition timens
    [ "$(summary 'condition=timens' status)" = unavailable ]
    [[ $(summary 'condition=timens' reason) == *"denies unshare (Operation not permitted)"* ]]
    [ "$(summary 'condition=plain' status)" = ok ]
}

@test "a run inside a time namespace records its offsets" {
    need_time_namespace
    in_time_namespace vdsobench run -o r --time 0.05 --case time --condition timens
    [ "$(meta process.timens)" = "monotonic +1000 s, boottime +2000 s" ]
    [[ $(summary 'condition=timens' reason) == *"already in a time namespace"* ]]
}

@test "the container's filter lets every case and path through" {
    quick --path all --condition seccomp-container
    need_condition seccomp-container
    [ "$(summary 'condition=plain status=ok' case)" = "$(summary 'condition=sec* status=ok' case)" ]
    [ "$(summary 'condition=plain status=ok' path)" = "$(summary 'condition=sec* status=ok' path)" ]
}

@test "the legacy entries have their own cases, and are measured or unavailable" {
    quick --path inline,int80,vsyscall
    [ "$(summary 'path=int80' case)" = "getpid getppid invalid-syscall" ]
    [ "$(summary 'path=vsyscall' case)" = "gettimeofday time getcpu" ]
    [ "$(summary 'status=failed' case)" = "no such line" ]
    [ "$(summary 'entry=user' case)" = "no such line" ]
}

@test "each worker records its own libc and linkage" {
    need_worker static
    need_worker musl
    quick --case getcpu,arc4random --worker native,static,musl
    [ "$(meta worker.native.linkage)" = dynamic ]
    [ "$(meta worker.static.linkage)" = static ]
    [ "$(meta worker.musl.libc)" = musl ]
    [ "$(meta libc)" = "$(getconf GNU_LIBC_VERSION)" ]
    [ "$(summary 'worker=musl case=arc4random' reason)" = "this libc has no arc4random" ]
    [ "$(summary 'path=syscall' status)" = ok ]
}

@test "only a 32-bit worker has the time64 cases" {
    need_worker i386
    quick --case 'clock-gettime*-monotonic' --worker native,i386
    [ "$(summary 'worker=i386' case)" = "clock-gettime-monotonic clock-gettime64-monotonic" ]
    [ "$(summary 'worker=native' case)" = clock-gettime-monotonic ]
    [ "$(summary 'path=libc' status)" = ok ]
    [ "$(meta worker.i386.bits)" = 32 ]
}

@test "threads run on CPUs of their own, and more than there are is unavailable" {
    cpus=$(allowed_cpus | wc -w)
    ((cpus > 1)) || skip "one CPU"
    quick --case getrandom-16 --threads "2,$((cpus + 1))"
    [ "$(query samples 'process=0' cpu | wc -w)" -eq 2 ]
    [ "$(summary 'threads=2 path=syscall' status)" = ok ]
    [ "$(summary "threads=$((cpus + 1))" status)" = unavailable ]
    awk -v ns="$(summary 'threads=2 path=syscall' ns)" \
        -v rate="$(summary 'threads=2 path=syscall' calls_per_s)" \
        'BEGIN { exit !(ns * rate > 1.9999e9 && ns * rate < 2.0001e9) }'
}

@test "--cpu gives each CPU rows of its own, and runs them there" {
    read -r first second _ < <(allowed_cpus)
    [ -n "$second" ] || skip "one CPU"
    quick --case getpid --path libc --cpu "$second,$first,kinds"
    [[ $(summary '' cpu) == "$second $first kind"* ]]
    [ "$(query samples row=0 cpu)" = "$second" ]
    [ "$(query samples row=1 cpu)" = "$first" ]
}

@test "--latency gives ordered quantiles and the first call" {
    quick --case getppid --path libc --latency
    for column in latency_p50 latency_p90 latency_p99 latency_p999 latency_max; do
        summary '' "$column"
    done >quantiles
    [ "$(grep -c '^[0-9]' quantiles)" -eq 5 ]
    sort -gc quantiles
    [ "$(summary '' latency_calls)" -ge 1000 ]
    [ "$(summary '' first_call_ns)" != "" ]
    [ "$(meta timer.step_ns)" != "" ]
}
