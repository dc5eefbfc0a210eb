#!/usr/bin/env bats
# A kernel that gives up its clocksource in the middle of a run.

load guests

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    # Both workers have one name, so that compare pairs their rows.
    mkdir plain demoting
    cp "$BUILD/vdsobench-worker" plain/worker
    make -s -C "$ROOT" custom-worker BUILD="$BUILD" FAMILIES=tests/families/demoting.c \
        CUSTOM_WORKER="$PWD/demoting/worker"
    local common=(--kernel "$KERNEL_6_12" -- --time 1 --path 'libc,vdso'
        --case 'clock-gettime-monotonic,clock-gettime-monotonic-coarse')
    start_guest steady "${common[@]}" --worker plain/worker
    start_guest fallen "${common[@]}" --worker demoting/worker
    wait
}

@test "on a steady clocksource no entry changes" {
    exited steady 0
    rows_are 4 user steady entry
    [[ $(meta steady entry.changed_rows) == 0 && $(meta steady kernel.tainted) == 0 ]]
    vdsobench report steady/1 | grep 'stays in user space'
}

@test "after a fall to hpet the precise clock counts as entering the kernel" {
    exited fallen 0
    [[ $(meta fallen clocksource.before) == tsc && $(meta fallen clocksource.after) == hpet ]]
    rows_are 2 kernel fallen entry case=clock-gettime-monotonic
    rows_are 2 user fallen entry case=clock-gettime-monotonic-coarse
    [[ $(meta fallen entry.changed_rows) == 2 ]]
}

@test "a taint that came during the run is recorded" {
    [[ $(meta fallen kernel.tainted) == 512 ]]
}

@test "the findings name the fall, and compare fails it" {
    run -0 vdsobench report fallen/1
    [[ $output == *"The clocksource changed from tsc to hpet during the run."* ]]
    [[ $output == *"2 rows began or ceased to enter the kernel"* ]]
    [[ $output != *"stays in user space"* ]]
    run -1 vdsobench compare steady fallen
    [[ $output == *fallback* ]]
}
