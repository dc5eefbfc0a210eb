#!/usr/bin/env bats
# Workers that are killed, stopped or moved from outside. Only a fault that repeats is a row's.
load run

ROW_JOBS=(probe time latency count)

# meddling WHAT JOB COMMAND...: as preload/meddling.c says. WHAT may be a signal's name.
meddling() {
    rm -rf r struck-*
    echo "$1 in $2"
    ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0:handle_segv=0 MEDDLE_JOB=$2 \
        MEDDLE=$(kill -l "$1" 2>/dev/null || echo "$1") \
        LD_PRELOAD=$BUILD/tests/preload/meddling.so "${@:3}"
}

# meddled WHAT JOB [OPTION]...
meddled() {
    meddling "$1" "$2" quick --case getppid,getpid --path libc --latency "${@:3}"
    cat messages
}

# lost COUNT CAUSE: so many workers were lost, and no row and no phase's figures with them.
lost() {
    [ "$(meta method.lost_workers)" = "$1" ]
    grep -q "$1 worker.* lost, and started again.*$2" messages
    [ "$(summary '' status)" = ok ]
    [ "$(summary '' entry)" = kernel ]
    [ "$(summary latency_p50= case)" = "no such line" ]
    [ "$(summary first_call_ns= case)" = "no such line" ]
    [ "$(grep -c '^getppid,.*,faults,' r/counters.csv)" = 1 ]
    [ "$(grep -c '^getpid,.*,faults,' r/counters.csv)" = 1 ]
}

# in_each WHAT CAUSE JOB...
in_each() {
    for job in "${@:3}"; do
        meddled "$1" "$job"
        [[ $job == multiply && $(meta emulated) == yes ]] || lost 1 "$2"
    done
}

@test "an undisturbed run records that it lost no worker" {
    quick --case getppid
    [ "$(meta method.lost_workers)" = 0 ]
    run ! grep -q lost messages
}

@test "one SIGTERM costs nothing, in any phase" {
    in_each TERM Terminated describe list multiply "${ROW_JOBS[@]}"
}

@test "one SIGKILL between rows costs nothing" {
    MEDDLE_AT=reply in_each KILL Killed "${ROW_JOBS[@]}"
}

@test "a crash signal that another process sent is no crash" {
    in_each SEGV Killed describe time
    in_each ABRT Killed probe
}

@test "a worker that stays stopped is replaced, in any phase" {
    in_each STOP stopped describe list multiply "${ROW_JOBS[@]}"
}

@test "what a paused worker measured is thrown away, in any phase" {
    in_each pause stopped describe list multiply "${ROW_JOBS[@]}"
}

@test "a worker that is moved off its CPU is replaced" {
    (($(nproc) > 1)) || skip "one CPU"
    in_each move "moved off CPU" time latency count
}

@test "Ctrl-Z costs one worker, and takes nothing from the time to measure" {
    meddled ctrl-z time --time 2
    lost 1 stopped
    # The pause is 4 s, and at least 1.3 s of the 2 are for measuring.
    awk -v seconds="$(meta duration_s)" 'BEGIN { exit !(seconds >= 5.2) }'
}

@test "the fixed method makes up for a lost loop" {
    meddling TERM time \
        vdsobench run -o r --method fixed --case getppid --path libc --iterations 1000 --repeats 3
    [ "$(meta method.lost_workers)" = 1 ]
    [ "$(summary '' batches)" = 3 ]
}

@test "two kills in a row's call are pardoned, and a third fails that row alone" {
    MEDDLE_TIMES=2 meddled TERM time
    lost 2 Terminated
    MEDDLE_TIMES=3 meddled TERM time
    [ "$(summary case=getppid reason)" = "the worker died: Terminated" ]
    [ "$(summary case=getpid status)" = ok ]
}

@test "stops that never cease fail the row that they strike" {
    MEDDLE_TIMES=99 meddled STOP time
    [ "$(summary case=getppid reason)" = "the worker was stopped" ]
    [ "$(summary case=getpid status)" = ok ]
}

@test "kills that never cease end the run, or cost it the cycles" {
    MEDDLE_TIMES=99 meddled TERM multiply
    [ "$(meta cycles.source)" = "" ]
    [ "$(summary '' status)" = ok ]
    MEDDLE_TIMES=99 meddling TERM list rejects "died: Terminated"
}

@test "one crash or wrong answer of the call's own is never pardoned" {
    for how in crash wrong exit; do
        rm -rf r probed once
        misbehaving $how once quick --case getppid,getpid --path libc
        [ "$(summary case=getppid status)" = failed ]
        [ "$(summary case=getpid status)" = ok ]
    done
}

@test "one hang is pardoned" {
    misbehaving hang once quick --case getppid,getpid --path libc --latency
    lost 1 hung
}
