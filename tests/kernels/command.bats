#!/usr/bin/env bats
# `boot` itself on real kernels: from an installed copy without root, and when the guest goes wrong.

load guests

setup_file() {
    local quick=(--smp 1 -- --time 0.5 --case getppid)
    start_guest hang --kernel "$KERNEL_6_1" --timeout 30 \
        --append 'rdinit=/absent root=/dev/absent rootwait' "${quick[@]}"
    start_guest panic --kernel "$KERNEL_6_1" --append rdinit=/absent "${quick[@]}"
    start_guest no-cpu --kernel "$KERNEL_6_1" "${quick[@]}" --cpu 5

    # Another user may not be able to reach bats' folders, the checkout or the cache.
    OPEN=$(mktemp -d)
    export OPEN
    chmod 777 "$OPEN"
    make -s -C "$ROOT" install BUILD="$BUILD" PREFIX="$OPEN/prefix"
    cp "$KERNEL_6_1" "$OPEN/vmlinuz"
    DRIVER=(env -C "$OPEN" "$OPEN/prefix/bin/vdsobench")
    ((EUID)) || DRIVER=(setpriv --reuid=nobody --regid=nogroup --clear-groups "${DRIVER[@]}")
    start_guest installed --kernel vmlinuz --boots 2 "${quick[@]}"
    wait
}

teardown_file() {
    rm -rf "$OPEN"
}

@test "an installed copy boots twice without root, and compare pools the boots" {
    exited installed 0
    cd "$OPEN/installed"
    [[ $(column 1/meta.csv value key=boot_hash) != $(column 2/meta.csv value key=boot_hash) ]]
    run -0 vdsobench compare . .
    [[ $output == *'2 boots'* ]]
}

@test "a result names no path of the host" {
    [[ -s $OPEN/installed/1/meta.csv ]]
    run -1 grep -r "${OPEN##*/}" "$OPEN/installed"
}

@test "a panic gives exit 2 and the console log" {
    exited panic 2
    [[ $(tail -1 panic.log) == *'Kernel panic'*'Unable to mount root'*panic/1.console.log ]]
    grep 'Linux version 6\.1\.' panic/1.console.log
    [[ $(ls -A panic) == 1.console.log ]]
}

@test "so does a hang" {
    exited hang 2
    [[ $(tail -1 hang.log) == *hung*hang/1.console.log ]]
    grep 'Linux version 6\.1\.' hang/1.console.log
    [[ $(ls -A hang) == 1.console.log ]]
}

@test "an option that only the guest can judge comes back as run's own message" {
    exited no-cpu 2
    [[ $(tail -1 no-cpu.log) == *'run exited with 2'*CPU*5* && ! -e no-cpu/1 ]]
}
