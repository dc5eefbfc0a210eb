#!/usr/bin/env bats
# `boot` itself on real kernels: from an installed copy without root, and when the guest goes wrong.

load guests

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    local quick=(--smp 1 -- --time 0.5 --case getppid)
    start_guest hang --kernel "$KERNEL_6_1" --timeout 30 \
        --append 'rdinit=/absent root=/dev/absent rootwait' "${quick[@]}"
    # From the second boot on, the kernel finds no init.
    cat >qemu <<'END'
#!/bin/bash
[[ ! -e panic/1 ]] || set -- "${@/panic=-1/panic=-1 rdinit=/absent}"
exec qemu-system-x86_64 "$@"
END
    chmod +x qemu
    start_guest panic --kernel "$KERNEL_6_1" --qemu ./qemu --boots 3 "${quick[@]}"
    # The library that crashes getppid() gets into the guest under the name of verify's.
    mkdir programs
    cp "$BUILD"/vdsobench{,-init,-worker} programs
    cp "$BUILD/tests/preload/misbehaving.so" programs/vdsobench-preload.so
    start_guest no-row --kernel "$KERNEL_6_1" --programs programs \
        --append "MISBEHAVE=crash LD_PRELOAD=programs/vdsobench-preload.so" "${quick[@]}" --path libc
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

# failed NAME NUMBER PATTERN   That boot ended the command, and left its console and the cause.
failed() {
    local log=$1/$2.console.log cause
    exited "$1" 2
    grep 'Linux version 6\.1\.' "$log"
    cause=$(tail -1 "$log")
    [[ $cause == "vdsobench: boot $2: "$3 && $(tail -1 "$1.log") == "$cause; "*"$log" ]]
    [[ $(ls -A "$1") == "$(seq $(($2 - 1)) && echo "${log#*/}")" ]]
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

@test "a panic in the second boot gives exit 2 and the console log, and compare sees it" {
    failed panic 2 '*Kernel panic*Unable to mount root*'
    run -3 vdsobench compare panic/1 panic
    [[ $output == *'Cannot pass'*'boot 2: the guest stopped'*2.console.log* ]]
}

@test "a hang is logged too" {
    failed hang 1 '*hung*'
}

@test "so is a run whose rows all failed, with its table" {
    failed no-row 1 '*run exited with 2*nothing was measured*getppid by libc*'
    grep '^getppid ' no-row/1.console.log
}

@test "an option that only the guest can judge comes back as run's own message" {
    failed no-cpu 1 '*run exited with 2*CPU*5*'
}

@test "a real kernel that is cut short or damaged is refused before booting" {
    for kernel in "$KERNEL_6_1" "$KERNEL_6_12" "$KERNEL_CACHE/vmlinuz-6.12-arm64"; do
        head -c -100000 "$kernel" >short
        run -2 vdsobench boot --timeout 1 --kernel short -o unused
        [[ $output == *'cannot boot short: it is cut short'* ]]
    done
    cp "$KERNEL_6_1" damaged
    echo damage | dd of=damaged bs=1 seek=3000000 conv=notrunc
    run -2 vdsobench boot --timeout 1 --kernel damaged -o unused
    [[ $output == *'cannot boot damaged: its xz data is damaged'* ]]
}
