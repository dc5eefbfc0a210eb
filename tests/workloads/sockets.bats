#!/usr/bin/env bats
# What the switch by sockets does on the network, and without one. crossings.bats has its proof.
load crossings

RUN=(vdsobench run -o r --time 0.05 --case 'getppid,switch-sockets' --path syscall)
# SIOCSIFFLAGS with IFF_UP.
RAISE_LO='import fcntl, socket, struct
fcntl.ioctl(socket.socket(), 0x8914, struct.pack("16sH22x", b"lo", 1))'

need_namespace() {
    unshare -Urn true || skip "no network namespace can be made here"
}

# only_it_is STATUS/CODE/REASON
only_it_is() {
    summary '' case/status/reason_code/reason
    [ "$(summary case=switch-sockets status/reason_code/reason)" = "$1" ]
    [ "$(summary status=ok case)" = getppid ]
}

@test "each side makes three system calls for a switch" {
    strace -o /dev/null true || skip "strace cannot run here"
    # The tracer's stops fail the proof, after some hundred round trips.
    ASAN_OPTIONS=detect_leaks=0 strace -ff -o log vdsobench verify --case switch-sockets || true
    mapfile -t sides < <(grep -lE '^epoll_p?wait\(.*, -1[,)]' log.*)
    [ ${#sides[@]} -ge 2 ]
    longest=0
    for side in "${sides[@]}"; do
        calls=$(sed -E 's/\(.*//; s/epoll_pwait/epoll_wait/' "$side" | xargs)
        [[ $calls =~ (write epoll_wait read ){200} ]] && longest=$((longest + 1))
    done
    [ "$longest" -ge 2 ]
    # Only root's strace may read the value from a worker, which is not dumpable.
    grep -Eq 'TCP_NODELAY, (\[1\]|0x.*), 4\) += 0' log.*
}

@test "it has only a connection on 127.0.0.1 while it runs, and leaves no socket behind" {
    need_namespace
    # shellcheck disable=SC2016 # for the inner shell
    planted log-sockets unshare -Urn sh -ec 'python3 -c "$0"; "$@"; cat /proc/net/tcp >left' \
        "$RAISE_LO" "${RUN[@]}"
    proved case=switch-sockets
    # The addresses of both ends, and the state: 01 is ESTABLISHED.
    [ "$(awk '$1 != "sl" { print substr($2, 1, 8), substr($3, 1, 8), $4 }' sockets | sort -u)" = "0100007F 0100007F 01" ]
    [ "$(wc -l <left)" -eq 1 ]
}

@test "a socket that connects first is not taken for the partner" {
    planted connect-first "${RUN[@]}"
    proved case=switch-sockets
}

@test "without loopback it is unavailable" {
    need_namespace
    unshare -Urn "${RUN[@]}"
    [[ $(summary case=switch-sockets status/reason) == 'unavailable/the loopback interface is down: '* ]]
    [ "$(summary status=ok case)" = getppid ]
}

@test "a call that a sandbox denies is named" {
    need_seccomp
    wait_call=epoll_pwait
    [ "$(uname -m)" != x86_64 ] || wait_call=epoll_wait
    for call in socket connect accept4 $wait_call; do
        refuse_calls errno "$call" "${RUN[@]}"
        [[ $(summary case=switch-sockets status/reason) == unavailable/*"$call failed: Operation not permitted" ]]
        rm -r r
    done
    run refuse_calls kill listen "${RUN[@]}"
    only_it_is "failed/worker-fault/the worker died: Bad system call; a seccomp filter kills for listen"
}

@test "a partner that dies fails the row, with no hang and no SIGPIPE" {
    planted kill-partner quick --case getppid,switch-sockets
    only_it_is "failed/worker-fault/the partner died"
    rm -r r
    CROSSING_FAULT_LATE=1 CROSSING_FAULT_PING=50 planted kill-partner quick --case getppid,switch-sockets
    only_it_is "failed/worker-fault/it worked at first, then the partner died"
}

@test "a partner ends with its worker, even where it cannot ask for a signal" {
    need_seccomp
    CROSSING_FAULT_LATE=1 planted leave-partner run refuse_calls errno prctl "${RUN[@]}"
    [ "$(summary status=failed case)" = switch-sockets ]
    partners_end
}
