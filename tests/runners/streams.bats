#!/usr/bin/env bats
# Closed pipes and closed streams cost no result, page or verdict.
# shellcheck disable=SC2016,SC2154 # the mocks expand their commands; `run` sets stderr
load nothing-lost
load images

# unread STREAMS COMMAND...: those streams, such as 1 or 12, are a pipe whose reader has left.
unread() {
    python3 -c '
import os, signal, sys
reader, writer = os.pipe()
os.close(reader)
for stream in sys.argv[1]:
    os.dup2(writer, int(stream))
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
os.execvp(sys.argv[2], sys.argv[2:])' "$@"
}

@test "a run whose reader has left stores its result, and says where" {
    unread 12 vdsobench run -o a --time 0.01 --condition ssbd --case getppid
    vdsobench report a
    run -0 unread 1 vdsobench run -o b "${QUICK[@]}"
    [ "${lines[-1]}" = "vdsobench: the result is in b" ]
}

@test "compare writes its page and keeps its verdict" {
    for format in text json; do
        run -1 unread 1 vdsobench compare fast slow --format $format -o $format
        [ -z "$output" ]
        [ -s $format/index.html ]
    done
    run -2 unread 12 vdsobench compare fast absent
}

@test "report stays quiet in every format" {
    for format in text markdown mail csv json vdsotest go lava; do
        run -0 unread 1 vdsobench report fast slow --full --format $format
        [ -z "$output" ]
    done
}

@test "doctor keeps its verdict, and verify, which stops, claims none" {
    FAULT_IN_LIBC=1 run -1 with_fault no-vdso vdsobench doctor
    FAULT_IN_LIBC=1 run -1 with_fault no-vdso unread 12 vdsobench doctor
    run -141 unread 1 vdsobench verify --time 600
    [ -z "$output" ]
}

@test "every boot is stored" {
    [[ $(uname -m) == @(x86_64|aarch64) ]] || skip "guests are x86-64 or arm64"
    VDSOBENCH_GUEST=tcg vdsobench run -o guest "${QUICK[@]}"
    fake_kernel >vmlinuz
    RESULT=guest unread 12 vdsobench boot --accel tcg --kernel vmlinuz --boots 2 -o out \
        --qemu "$BATS_TEST_DIRNAME/mock-qemu.sh"
    diff -r -x meta.csv guest out/2
    vdsobench report out/2
}

@test "a child inherits neither SIGPIPE nor SIGXFSZ as ignored" {
    AFTER_PLOTS='trap -p PIPE XFSZ >ignored' env --ignore-signal=PIPE vdsobench report fast -o page
    [ -e ignored ]
    [ ! -s ignored ]
}

@test "no file takes the place of a closed stream" {
    printf '#!/bin/sh\necho from the worker >&2\nexec vdsobench-worker\n' >chatty
    chmod +x chatty
    vdsobench run -o a "${QUICK[@]}" --worker ./chatty >/dev/null 2>&-
    cp a/summary.csv stored.csv
    vdsobench summarize a <&- >&- 2>&-
    cmp stored.csv a/summary.csv
    run -2 bash -c 'vdsobench run -o b "$@" >&-' - "${QUICK[@]}"
    [[ $output == *"cannot write to standard output"* ]]
    vdsobench summarize b
}

@test "a full disk is still a failure" {
    run -2 bash -c 'vdsobench report fast >/dev/full'
    [[ $output == *"cannot write to standard output: No space left"* ]]
}
