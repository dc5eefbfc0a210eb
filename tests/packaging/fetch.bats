#!/usr/bin/env bats
# How the playbook stores what a host sent: whole or not at all.
load ../common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir sent
    for name in meta.csv summary.csv verify.ktap doctor.json stray; do seq 1000 >sent/$name; done
    tar -cz -C sent . | base64 | sed 's/^/vdsobench:/' >reply
}

store() {
    sh "$ROOT/runners/ansible/roles/vdsobench/files/store.sh" phase/host "$1"
}

@test "a result replaces a failure, without login messages or unknown files" {
    store failure <<<'unreachable: no route'
    [ "$(cat phase/host/failed.txt)" = 'unreachable: no route' ]
    { echo Welcome; sed 's/$/\r/' reply; } | store result
    rm sent/stray
    diff -r sent phase/host
    [ "$(ls -A phase)" = host ]
}

@test "a transfer that was cut short is a failure, not half a result" {
    run -2 store result < <(head -n -1 reply)
    [ "$(ls -A phase/host)" = failed.txt ]
}

@test "an existing result is never replaced" {
    store result <reply
    run ! store failure <<<'failed: later'
    cmp sent/summary.csv phase/host/summary.csv
    [ ! -e phase/host/failed.txt ]
    [ "$(ls -A phase)" = host ]
}
