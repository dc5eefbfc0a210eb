# Plants faults for the tests of doctor, verify and inspect.

# with_fault NAME COMMAND...: the faults are those of preload/faulty_vdso.c.
with_fault() {
    ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0 VDSO_FAULT=$1 \
        LD_PRELOAD=$BUILD/tests/preload/faulty_vdso.so "${@:2}"
}

need_symbol() {
    vdsobench inspect | grep -Eq "^__(vdso|kernel)_$1 " || skip "the vDSO has no $1"
}

need_seccomp() {
    refuse_calls errno acct true || skip "no seccomp filters here"
}

# in_time_namespace COMMAND...
in_time_namespace() {
    unshare --user --map-root-user --time --fork --monotonic 1000 --boottime 2000 "$@"
}

need_time_namespace() {
    in_time_namespace true || skip "no time namespaces here"
}

need_worker() {
    [ -x "$BUILD/vdsobench-worker-$1" ] || skip "the $1 worker is not built"
    "$BUILD/vdsobench-worker-$1" 2>&1 </dev/null | grep -q vdsobench || skip "it cannot run here"
}
