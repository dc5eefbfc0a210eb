#!/usr/bin/env bats
# Workers for CPUs that take the generic fallback. QEMU's user mode has no seccomp, so nothing can
# be proved of entry there.

load guests

# measures ARCHITECTURE
measures() {
    printf '#!/bin/sh\nexec qemu-%s "%s" "$@"\n' "$1" "$PORTS/$1/vdsobench-worker" >"$1-worker"
    chmod +x "$1-worker"
    vdsobench run -o "$1/1" --time 1 --worker "./$1-worker" --path libc,syscall \
        --case clock-gettime-monotonic,getrandom-16,getppid
    rows_are 6 '[0-9.]*[1-9][0-9.]*' "$1" ns status=ok
    rows_are 6 unknown "$1" entry
}

@test "the riscv64 worker builds and measures" {
    measures riscv64
}

@test "the ppc64le worker builds and measures" {
    measures ppc64le
}
