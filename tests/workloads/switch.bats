#!/usr/bin/env bats
# The switches, which need a partner, and the condition that prices a switch of process.
load crossings

BOTH=switch-threads,switch-processes
SPECTRE_V2=/sys/devices/system/cpu/vulnerabilities/spectre_v2

@test "a call is half a round trip, and the counters cover the partner" {
    quick --case $BOTH --events context-switches
    proved ''
    grep -q "For switch-threads and switch-processes, a call is one context switch" table
    run -1 grep -q "Speed-up" table
    # The caller's own are half of them.
    counted switch-threads context-switches 0.9 1.4
    counted switch-processes context-switches 0.9 1.4
}

@test "the entry probe starts a partner of its own" {
    need_seccomp
    quick --case $BOTH
    [ "$(summary '' entry)" = kernel ]
}

@test "it shares no worker with another row" {
    quick --case getppid,$BOTH --path syscall
    [ -z "$(cut -d, -f1,2 r/samples.csv | sort -u | cut -d, -f2 | sort | uniq -d)" ]
}

@test "the partner's time is no preemption" {
    vdsobench run -o r --case $BOTH --method fixed --iterations 400 --repeats 40
    [ "$(query samples '' calls)" = 400 ]
    [ "$(query samples 'preempted=0 row=0' row) $(query samples 'preempted=0 row=1' row)" = "0 1" ]
}

@test "a round trip with further switches is never timed" {
    planted sleep quick --case $BOTH,getppid
    never_timed switch-threads '[1-9].?? context switches were counted for each call, not one'
    never_timed switch-processes '[1-9].?? context switches were counted for each call, not one'
}

@test "nor is one that a tracer interrupts" {
    strace -o /dev/null true || skip "strace cannot run here"
    quick --case switch-processes,page-fault --under 'traced=strace -f -o /dev/null'
    never_timed 'switch-processes condition=traced' '* context switches were counted for each call, not one'
    proved case=page-fault
}

# only_the_partner_row_failed REASON
only_the_partner_row_failed() {
    [ "$(summary 'status=failed reason_code=worker-fault ns=' case)" = switch-processes ]
    [ "$(summary status=failed reason)" = "$1" ]
    [ "$(summary status=ok case)" = "getppid switch-threads" ]
}

@test "a partner that dies at the first call fails its row, and no other" {
    planted kill-partner quick --case getppid,$BOTH
    only_the_partner_row_failed "the partner died"
}

@test "so does one that dies amid the timing" {
    CROSSING_FAULT_LATE=1 CROSSING_FAULT_PING=150 planted kill-partner quick --case getppid,$BOTH
    only_the_partner_row_failed "it worked at first, then the partner died"
}

@test "and one that dies amid the counting" {
    planted kill-counted-partner quick --case getppid,$BOTH --events faults
    counted switch-threads faults 0 1
    only_the_partner_row_failed "it worked at first, then the partner died"
}

@test "a dead partner fails verify" {
    run -1 planted kill-partner vdsobench verify --case switch-processes
    [[ ${lines[2]} == 'not ok 1 switch-processes syscall result'* ]]
}

@test "a partner dies with its worker, even while it is stopped" {
    CROSSING_FAULT_LATE=1 planted kill-worker quick --case getppid,switch-processes
    [ "$(summary status=failed case)" = switch-processes ]
    partners_end
}

@test "ibpb reaches the partner process" {
    planted log-partner quick --case switch-processes --condition ibpb
    [ "$(summary condition=ibpb reason_code)" != condition ] || skip "$(summary condition=ibpb reason)"
    proved ''
    [ "$(cut -f2 partners | sort -u | xargs)" = "conditional disabled conditional enabled" ]
}

# where_kernel_says WORDING: prints why the driver refuses ibpb, and why stibp. "-" if it does not.
where_kernel_says() {
    echo "$1" >wording
    rm -rf r
    # shellcheck disable=SC2016 # for the inner shell
    unshare -Urm sh -ec 'mount --bind wording "$0"; exec "$@"' $SPECTRE_V2 \
        vdsobench run -o r --time 0.02 --case getppid --path syscall --condition ibpb,stibp &>/dev/null
    for condition in ibpb stibp; do
        grep ",$condition," r/rows.csv | grep -Eo '(the kernel (does|has [IS])|[A-Z]+ is always)[^",]*' ||
            echo -
    done | paste -sd/
}

@test "ibpb follows what the kernel says of IBPB, and stibp what it says of STIBP" {
    unshare -Urm mount --bind /dev/null $SPECTRE_V2 || skip "sysfs cannot be covered here"
    no_ibpb='the kernel does not say that it switches IBPB per process'
    no_stibp='the kernel does not switch STIBP per process on this CPU'
    while IFS='|' read -r wording refusals; do
        run -0 where_kernel_says "$wording"
        echo "$wording: $output"
        [ "$output" = "$refusals" ]
    done <<END
Mitigation: Retpolines; IBPB: conditional; IBRS_FW; STIBP: conditional; RSB filling|-/-
Mitigation: Retpolines; IBPB: conditional; STIBP: disabled; RSB filling|-/the kernel has STIBP disabled
Mitigation: Retpolines, IBPB: conditional, STIBP: always-on, RSB filling|-/STIBP is always on here
Mitigation: Retpolines, IBPB: conditional, STIBP: forced|-/STIBP is always on here
Mitigation: Enhanced / Automatic IBRS; IBPB: conditional; BHI: BHI_DIS_S|-/$no_stibp
Mitigation: Retpolines; IBPB: always-on; STIBP: conditional|IBPB is always on here/-
Vulnerable; IBPB: disabled; STIBP: conditional|the kernel has IBPB disabled/-
Mitigation: Retpolines; STIBP: conditional; RSB filling|$no_ibpb/-
Mitigation: CSV2, BHB|$no_ibpb/$no_stibp
END
}

@test "a switch is timed only once an earlier run's perf events have left the scheduler" {
    vdsobench run -o r --time 1 --case switch-threads
    [ "$(meta emulated)" = no ] || skip "emulated times mean nothing"
    read -r first _ < <(query samples '' start_us)
    ((first >= 1100000))
}
