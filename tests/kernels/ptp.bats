#!/usr/bin/env bats
# Real PTP clocks: that of an emulated e1000e, and the kernel's virtual clocks on top of it.

load guests

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    printf '#define MODULE "%s"\n#include "tests/kernels/e1000e.c"\n' \
        "$KERNEL_6_1.boot/e1000e.ko" >e1000e.c
    make -s -C "$ROOT" custom-worker BUILD="$BUILD" FAMILIES="$PWD/e1000e.c" \
        CUSTOM_WORKER="$PWD/worker"
    start_guest nic --kernel "$KERNEL_6_1" --smp 1 --qemu-args '-device e1000e,romfile=' -- \
        --time 0.2 --worker ./worker,i386 --suite clocks --path libc,vdso,syscall,inline \
        --case 'clock-gettime-ptp*,clock-gettime-ptp1'
    wait
}

@test "the card's clock and a virtual one are timed on every path, in 64 and 32 bits" {
    exited nic 0
    rows_are 16 '[0-9.]*[1-9][0-9.]*' nic ns 'case=.*ptp[02]' status=ok entry=kernel resolution_ns=1
}

@test "a clock without a node, and a node without a clock, say so" {
    rows_are 8 'the kernel has this clock, but /dev/ptp1 is missing here' nic reason 'case=.*ptp1'
    rows_are 8 'this machine has no PTP clock /dev/ptp3' nic reason 'case=.*ptp3'
}

@test "their step is watched, although QEMU 7.2 lets the card's clock stand" {
    rows_are 16 '[a-z-]+' nic step_kind 'case=.*ptp[02]'
}
