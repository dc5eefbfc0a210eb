#!/usr/bin/env bats
# Workers that die, runs that are stopped, and folders that cannot take a result.
load run

# costs_one_row HOW AFTER STATUS REASON
costs_one_row() {
    misbehaving "$1" "$2" quick --case getppid,getpid
    [ "$(summary 'case=getppid path=libc' status)" = "$3" ]
    [[ $(summary 'case=getppid path=libc' reason) == *"$4"* ]]
    [ "$(summary 'case=getppid path=libc' ns)" = "" ]
    [ "$(summary 'path=syscall' status)" = ok ]
    [ "$(summary 'case=getpid' status)" = ok ]
}

@test "a crash costs its row" { costs_one_row crash 0 failed "the worker died"; }
@test "a crash in the midst of timing costs its row" { costs_one_row crash probe failed "the worker died"; }
@test "a hang costs its row" { costs_one_row hang 0 failed "hung"; }
@test "an exit costs its row" { costs_one_row exit 0 failed "exited early"; }
@test "repeated kills cost their row" { costs_one_row kill 0 failed "Killed"; }
@test "a wrong answer is not timed" { costs_one_row wrong 0 failed "result is wrong"; }
@test "an error return is not timed" { costs_one_row error 0 unavailable "Operation not permitted"; }
@test "an error that starts late is not timed" { costs_one_row error 1 failed "it worked at first"; }

@test "an existing result is left alone, and an empty folder is used" {
    mkdir r
    quick --case getpid
    cp -r r before
    run -2 vdsobench run -o r --case getpid
    [[ $output == *"r is not empty"* ]]
    diff -r before r
}

@test "without -o, each run gets a new folder" {
    vdsobench run --time 0.01 --case getpid
    vdsobench run --time 0.01 --case getpid
    [ "$(find . -name summary.csv -path './vdsobench-*' | wc -l)" -eq 2 ]
}

@test "a write that fails leaves no result, and the table is still printed" {
    mkdir out
    run -2 bash -c 'ulimit -f 4; exec vdsobench run -o out/r --time 0.05 --case getpid'
    [[ $output == *getpid*"cannot write"*"File too large"* ]]
    [ -z "$(ls -A out)" ]
}

# stop_with SIGNAL: signals a run whose worker hangs, and sets `status` and `worker`.
stop_with() {
    mkdir out
    misbehaving hang 0 exec env --default-signal=INT vdsobench run -o out/r --case getppid \
        --path libc 2>messages 3>&- &
    local driver=$!
    until worker=$(pgrep -P "$driver" -r S -f vdsobench-worker); do
        kill -0 "$driver"
    done
    kill "-$1" "$driver"
    status=0
    wait "$driver" || status=$?
}

is_gone() {
    for _ in {1..100}; do
        grep -qs '^State:.[^Z]' "/proc/$1/status" || return 0
        sleep 0.1
    done
    return 1
}

@test "Ctrl-C leaves no result and no worker" {
    stop_with INT
    [ "$status" -eq 130 ]
    [ "$(cat messages)" = "vdsobench: interrupted" ]
    [ ! -e "/proc/$worker" ]
    [ -z "$(ls -A out)" ]
}

@test "a run that is killed leaves no result and no worker" {
    stop_with KILL
    is_gone "$worker"
    [ -z "$(ls -A out)" ]
}

@test "progress is shown on a terminal only" {
    quick --case getpid --time 0.6
    run ! grep -q $'\r' messages
    TERM=xterm python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' \
        vdsobench run --case getpid --time 1 </dev/null >screen
    grep -Eq '(Probing|Measuring) \[' screen
}

@test "some failed rows are a warning" {
    misbehaving crash 0 quick --case getppid --path libc,syscall
    grep -q '^vdsobench: 1 of 2 rows failed, namely getppid by libc: the worker died' messages
}

@test "failed rows without a measured one are stored and printed, and give exit 2" {
    run -2 misbehaving crash 0 quick --case getppid --path libc,vdso
    [ "$(summary path=libc status)" = failed ]
    grep -q getppid table
    grep -q 'the result is in r$' messages
    [[ $(tail -n 1 messages) == *"nothing was measured: 1 of "*"by libc: the worker died"* ]]
}

@test "rows that are only unavailable are no failure" {
    misbehaving error 0 quick --case getppid --path libc
    [ "$(summary case=getppid status)" = unavailable ]
    run ! grep -q failed messages
}
