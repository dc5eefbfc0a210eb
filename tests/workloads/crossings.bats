#!/usr/bin/env bats
# The crossings suite: its rows, their proof, and every kind of run. switch.bats has the partners.
load crossings

CONTROLS='getpid getppid invalid-syscall'
COUNTED='page-fault signal switch-threads switch-processes switch-sockets'
DEEP='futex-wake read-zero fstat'
INSTRUCTIONS='cpuid verw rdrand'
SUITE="$CONTROLS $COUNTED $DEEP $INSTRUCTIONS"

# all_proved [FILTER]: no row failed, and those that are counted are proved.
all_proved() {
    [ "$(summary status=failed reason)" = "no such line" ] && proved "${1:-} case=[ps]*"
}

@test "the suite has its rows, each with its crossing, and counts those that can be counted" {
    quick --suite crossings
    [ "$(summary '' case)" = "$SUITE" ]
    [ "$(summary suite=calls case)" = "$CONTROLS" ]
    [ "$(summary crossing=fault case)" = page-fault ]
    [ "$(summary crossing=signal case)" = signal ]
    [ "$(summary crossing=switch case)" = "switch-threads switch-processes switch-sockets" ]
    [ "$(summary path=inline case)" = "page-fault $INSTRUCTIONS" ]
    [ "$(summary 'crossings_per_call=?*' case)" = "$COUNTED" ]
    all_proved
    cp r/summary.csv first.csv
    vdsobench summarize r
    cmp first.csv r/summary.csv
}

@test "the deep calls are seen to enter the kernel on every path, and a fault is not said to stay out" {
    need_seccomp
    quick --case "${DEEP// /,},page-fault" --path libc,syscall,inline
    [ "$(summary 'status=ok entry=kernel crossing=syscall' case)" = "$DEEP" ]
    [ "$(summary 'status=ok entry=[!k]*' case)" = page-fault ]
    [ "$(summary case=page-fault entry)" = unknown ]
}

@test "cpuid is a VM exit in a guest only, and the other instructions cross nothing" {
    [ "$(uname -m)" = x86_64 ] || skip "not x86"
    quick --case "${INSTRUCTIONS// /,}"
    grep -qw hypervisor /proc/cpuinfo && crossing=vmexit || crossing=none
    [ "$(summary 'case=cpuid status=ok' crossing)" = "$crossing" ]
    [ "$(summary 'case=verw status=ok' crossing)" = none ]
    grep -qw rdrand /proc/cpuinfo && code=none || code=not-in-kernel
    [ "$(summary case=rdrand reason_code)" = "$code" ]
}

@test "pages that are not dropped are never timed, and the row says why" {
    planted keep-pages quick --case page-fault,getppid
    never_timed page-fault '0.00 page faults were counted for each call, not one'
    [ "$(summary case=getppid status)" = ok ]
    grep -q 'unavailable: 0.00 page faults were counted' table
}

@test "nor are they if half are dropped, and the count is stored" {
    planted keep-half quick --case page-fault,getppid
    never_timed page-fault '0.50 page faults were counted for each call, not one'
    [ "$(summary case=page-fault crossings_per_call)" = 0.5 ]
}

@test "nor is a signal that reaches no handler" {
    planted lose-signal quick --case signal,getppid
    never_timed signal '0.00 signals were counted for each call, not one'
}

@test "a count that goes wrong after the first probe fails the row" {
    CROSSING_FAULT_LATE=1 planted keep-half quick --case page-fault,getppid
    [ "$(summary case=page-fault status/reason_code/ns)" = failed/unproved/ ]
    [[ $(summary case=page-fault reason) == 'it worked at first, then 0.50 page faults'* ]]
}

@test "a sandbox that denies madvise or tgkill costs those rows" {
    need_seccomp
    refuse_calls errno madvise,tgkill vdsobench run -o r --time 0.05 --case page-fault,signal,getppid
    [ "$(summary status=unavailable case)" = "page-fault signal" ]
    [ "$(summary 'reason=*not?permitted*' case)" = "page-fault signal" ]
}

@test "dropping the pages is outside the timing" {
    # Each loop of 300 has a drop amid it, which takes 100 ms: 333,333 ns for each call.
    CROSSING_FAULT_LATE=1 planted dear-drop vdsobench run -o r --case page-fault \
        --method fixed --iterations 300 --repeats 2 --events faults
    [ "$(query samples '' calls)" = 300 ]
    within 0 333333 "$(summary '' ns)"
}

@test "a loop's preparation is outside the counters" {
    quick --worker "$BUILD/tests/families/preparing-worker" --case prepared,page-fault \
        --events faults --condition working-set=4K
    counted prepared faults 0 0
    counted page-fault faults 1 1
}

@test "a loop of any length takes its faults in the same few pages" {
    # Untouched pages for 100,000 faults would take 400 MB of address space.
    ! ldd "$BUILD/vdsobench" | grep -q libasan || skip "the sanitizers need all the address space"
    vdsobench run -o r --case page-fault --method fixed --iterations 100000 --repeats 1 \
        --under 'small=prlimit --as=67108864'
    proved condition=small
    [ "$(query samples '' calls)" = 100000 ]
}

# rows_of OPTION...
rows_of() {
    vdsobench run -o "rows$#" --time 0.01 --events faults "$@" &>/dev/null
    tail -n +2 "rows$#/summary.csv" | cut -d, -f1,2
}

@test "the default run has the rows of release 1.0, and the crossings add just their own" {
    rows_of >default
    tail -n +2 "$ROOT/results/reference/xeon-skylake-kvm/summary.csv" | cut -d, -f1,2 >released
    [ "$(uname -m)" != x86_64 ] || grep -v 'aux[1-7]' default | diff released -
    rows_of --suite calls,crossings >both
    [ "$(grep -vxFf default both | cut -d, -f1 | uniq | xargs)" = "$COUNTED $DEEP $INSTRUCTIONS" ]
    grep -xFf default both | cmp - default
}

@test "--suite takes a list, and refuses what it does not know" {
    rejects "unknown suite 'plugin'; choose from: calls, crossings, clocks, all" --suite calls,plugin
    rejects "unknown suite 'cross*'" --suite 'cross*'
    quick --suite crossings,calls --case 'tim?,sig*'
    [ "$(summary '' case)" = "time signal" ]
    [[ $(meta command) == *'--suite crossings,calls'* ]]
}

@test "a glob matches within the chosen suites, and a name in any" {
    rejects "(a glob matches only the chosen suites: add --suite crossings)" --case 'switch*'
    rejects "add --suite calls)" --suite crossings --case 'clock-*'
    quick --suite crossings --case 'get*,time,*-fault'
    [ "$(summary '' case)" = "time getpid getppid page-fault" ]
}

@test "list shows each case with its paths" {
    run -0 vdsobench list
    for case in $COUNTED $DEEP $INSTRUCTIONS; do
        grep -Eq "^  $case +(libc|syscall|inline)" <<<"$output"
    done
}

@test "verify checks a case that is named, in every worker" {
    for worker in native static musl i386; do
        [ $worker = native ] || need_worker $worker
        run -0 vdsobench verify --worker $worker --case "${COUNTED// /,},${DEEP// /,},${INSTRUCTIONS// /,}"
        [ "$(grep -cE '^ok .* crossing # [01]\.[0-9]+ for each call$' <<<"$output")" -eq 5 ]
        [ "$(grep -cE '^ok .* result( # SKIP (only|this CPU).*)?$' <<<"$output")" -eq 13 ]
    done
}

@test "verify fails a wrong count" {
    run -1 planted keep-half vdsobench verify --case page-fault
    [ "${lines[3]}" = "not ok 2 page-fault inline crossing # 0.50 page faults were counted for each call, not one" ]
}

@test "the fixed method measures the suite" {
    vdsobench run -o r --suite crossings --method fixed --iterations 600 --repeats 2
    [ "$(summary '' case)" = "$SUITE" ]
    [ "$(query samples '' calls)" = 600 ]
    all_proved
}

@test "single calls are timed" {
    quick --case page-fault,signal,switch-processes --latency
    all_proved
    [ "$(summary 'latency_p50=[1-9]* first_call_ns=[1-9]*' case)" = "page-fault signal switch-processes" ]
}

@test "two threads each have their own pages, signals and partner" {
    quick --suite crossings --threads 2
    [ "$(summary '' reason_code)" != placement ] || skip "$(summary '' reason)"
    all_proved
}

@test "the other workers measure the suite" {
    for worker in static musl i386; do
        need_worker $worker
        rm -rf r
        quick --suite crossings --worker $worker
        all_proved
        [ "$(summary 'status=unavailable case=[!crv]*' case)" = "no such line" ]
    done
}

@test "under each condition the rows are proved and priced, or all are unavailable" {
    quick --suite crossings --path syscall,inline --case '[psf]*' --condition all,working-set=64K
    all_proved status=ok
    [ "$(summary 'status=ok added_ns=' condition)" = plain ]
    [[ $(summary status=ok condition) == *working-set=64K ]]
    summary '' condition/status | xargs -n1 | cut -d/ -f1 | sort | uniq -d >mixed
    [ ! -s mixed ]
}

@test "amid a working set the counters still find one switch for each call" {
    quick --case switch-processes --condition working-set=64K --events cs
    counted 'switch-processes condition=work*' cs 0.75 1.4
}

in_gvisor() {
    runsc --rootless --network=none --platform=ptrace --ignore-cgroups --root runsc 'do' \
        "$BUILD/vdsobench" "$@"
}

@test "gVisor counts no faults or switches, so they are neither timed nor failed there" {
    ! ldd "$BUILD/vdsobench" | grep -q libasan || skip "the sanitizers do not run in gVisor"
    in_gvisor --version || skip "runsc cannot run the build here"
    run -0 in_gvisor verify --case "${COUNTED// /,}"
    [ "$(grep -c 'crossing # SKIP this kernel does not count' <<<"$output")" -eq 4 ]
    run -0 in_gvisor run -o /tmp/r --time 0.05 --case page-fault,signal
    grep -E '^signal .* counted 1.00 ' <<<"$output"
    grep 'unavailable: this kernel does not count page faults' <<<"$output"
}

@test "a case or option that a run leaves out is named, and so is the suite that was meant" {
    rejects "write --suite crossings" --case crossings
    quick --case getppid,page-fault,'sched-*' --path syscall
    grep -q 'lack of any path of --path: page-fault$' messages
    (($(nproc) > 1)) || skip "only one CPU is allowed"
    rm -r r
    quick --case getppid --threads 2 --latency
    grep -q -- '--latency times only rows with one thread' messages
}

@test "list shows the suite of a case, and that getrandom takes any size" {
    run -0 vdsobench list
    [[ $output == *empty-loop*getrandom-N*'--suite crossings:'*page-fault* ]]
}
