#!/usr/bin/env bats
# Workers for CPUs that take the generic fallback. QEMU's user mode has no seccomp, so nothing can
# be proved of entry there.

load guests

# emulate ARCHITECTURE PROGRAM   Writes ./ARCHITECTURE-worker.
emulate() {
    printf '#!/bin/sh\nexec qemu-%s "%s" "$@"\n' "$1" "$2" >"$1-worker"
    chmod +x "$1-worker"
}

# measures ARCHITECTURE
measures() {
    emulate "$1" "$PORTS/$1/vdsobench-worker"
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

# A worker whose getauxval() gives it powerpc_vdso.S as its vDSO.
link_with_vdso() {
    local cc=powerpc64le-linux-gnu-gcc objects=$PORTS/ppc64le/obj
    $cc -shared -nostdlib "$BATS_TEST_DIRNAME/powerpc_vdso.S" -o vdso.so
    $cc -static -pthread -Wl,--wrap=getauxval "$objects"/{workloads{,/*},harness/worker}/*.o \
        -o with-vdso -xc - <<'END'
#include <sys/auxv.h>
__asm__(".pushsection .text; .balign 4096; image: .incbin \"vdso.so\"; .balign 4; .popsection");
extern const char image[];
unsigned long __real_getauxval(unsigned long type);
unsigned long __wrap_getauxval(unsigned long type)
{
    return type == AT_SYSINFO_EHDR ? (unsigned long)image : __real_getauxval(type);
}
END
    emulate ppc64le "$PWD/with-vdso"
}

@test "an error of powerpc's vDSO is an error, even where it equals the right result" {
    link_with_vdso
    vdsobench run -o errors/1 --time 1 --worker ./ppc64le-worker --path vdso \
        --case clock-gettime-monotonic,time,getcpu,getrandom-16
    rows_are 2 ok errors status 'case=clock-gettime-monotonic|time'
    rows_are 1 'getcpu failed: Function not implemented' errors reason case=getcpu
    rows_are 1 'getrandom failed: Device or resource busy' errors reason case=getrandom-16
}
