# For the tests that a command destroys nothing. Each works in its own folder, which has the results
# `fast` and `slow`, the text `post.txt`, and a stand-in for gnuplot.
# shellcheck disable=SC2034 # the tests use the variables
load ../common
load ../faults
load ../report/results

QUICK=(--time 0.01 --case getppid --path syscall)

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    umask 022
    usual_rows 200 | write_result fast
    usual_rows 777 | write_result slow
    echo 'getcpu: vdso: 23 nsec/call' >post.txt
    mkdir bin
    ln -s "$ROOT/tests/runners/mock-gnuplot.sh" bin/gnuplot
    PATH=$PWD/bin:$PATH
}

teardown() {
    local job
    for job in $(jobs -p); do kill -KILL "$job" 2>/dev/null || true; done
}

# wait_until COMMAND...
wait_until() {
    for _ in {1..3000}; do
        "$@" && return
        sleep 0.01
    done
    return 1
}

is_stopped() {
    grep -qs '^State:.T' "/proc/$1/status"
}

has_ended() {
    ! grep -qs '^State:.[^Z]' "/proc/$1/status"
}

# stopped_at FUNCTION COMMAND...: starts the command, and returns once it has stopped itself before
# its first call of that function. Sets `pid`; standard error goes to the file `messages`.
stopped_at() {
    ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0 env --default-signal STOP_AT="$1" \
        LD_PRELOAD="$BUILD/tests/preload/stop_at.so" "${@:2}" >/dev/null 2>messages 3>&- &
    pid=$!
    wait_until is_stopped $pid
}

# ends_with STATUS [PID]: lets the stopped command go on, and checks how it ends.
ends_with() {
    local status=0
    kill -CONT "${2:-$pid}" 2>/dev/null || true
    wait_until has_ended "${2:-$pid}"
    wait "${2:-$pid}" || status=$?
    [ "$status" -eq "$1" ]
}

# dies_of SIGNAL
dies_of() {
    kill -s "$1" "$pid"
    ends_with $((128 + $(kill -l "$1")))
}

hidden_files() {
    find . -mindepth 1 -name '.*'
}

# Every name, mode, link and content below a folder.
state_of() {
    (cd "$1" && find . -printf '%p %y %m %l\n' | sort && find . -type f -exec cksum {} + | sort)
}
