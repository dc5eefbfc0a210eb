#!/usr/bin/env bats
# What changes on the machine between the start of a run and its end.
load run
load ../report/results

# changing HOW: a run under preload/changing_clock.c. No clocksource affects the coarse clock.
changing() {
    need_symbol clock_gettime
    need_seccomp
    ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0 CLOCK_CHANGE=$1 \
        LD_PRELOAD=$BUILD/tests/preload/changing_clock.so \
        quick --case "${2:-clock-gettime-monotonic-coarse}" --path libc,vdso --time 0.5
}

counts_as_kernel() {
    [ "$(summary path=libc entry) $(summary path=libc crossing)" = "kernel syscall" ]
    [ "$(summary path=vdso entry) $(summary path=vdso crossing)" = "user none" ]
    [ "$(meta entry.changed_rows)" = 1 ]
    output=$(<table)
    says "1 row began or ceased to enter the kernel during the run."
}

@test "a steady run records that no entry changed, and the kernel's taints" {
    quick --case 'clock-gettime-monotonic*,getrandom-16,getppid'
    [ "$(meta entry.changed_rows)" = 0 ]
    [ "$(meta kernel.tainted)" = "$(cat /proc/sys/kernel/tainted)" ]
    run ! grep -q 'during the run' table
}

@test "a call that begins to enter the kernel counts as entering it, and summarize agrees" {
    changing begins
    counts_as_kernel
    cp -r r before
    rm r/summary.csv
    vdsobench summarize r
    diff -r before r
    run -0 vdsobench report r
    says "1 row began or ceased"
}

@test "a call that ceases to enter the kernel counts as entering it" {
    changing ceases
    counts_as_kernel
}

@test "a call that fails only at the last probe fails its row" {
    changing breaks clock-gettime-monotonic
    [ "$(summary path=libc status)" = failed ]
    [[ $(summary path=libc reason) == "it worked at first, then "* ]]
    [ "$(summary path=vdso status)" = ok ]
}
