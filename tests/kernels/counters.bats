#!/usr/bin/env bats
# Software events for an ordinary user of Debian's kernel, and under an unstable scheduler clock.

load guests

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    make -s -C "$ROOT" custom-worker BUILD="$BUILD" FAMILIES=tests/families/unprivileged.c \
        CUSTOM_WORKER="$PWD/worker"
    local as_user=(--smp 1 -- --time 0.05 --case getppid --path syscall --worker ./worker
        --events 'faults,cs')
    start_guest default --kernel "$KERNEL_6_12" "${as_user[@]}"
    start_guest advised --kernel "$KERNEL_6_12" \
        --append 'sysctl.kernel.perf_event_paranoid=1 without_perfmon=1' "${as_user[@]}"
    start_guest unstable --kernel "$KERNEL_6_1" --append 'tsc=unstable nohpet isolcpus=1' --smp 2 \
        -- --time 0.2 --cpu auto,1 --case 'clock-gettime-*-coarse,getp*' --events faults,cs,migrations
    wait
}

@test "at Debian's default level CAP_PERFMON counts nothing, and the note says what does" {
    exited default 0
    [[ -z $(column default/1/counters.csv per_call) ]]
    [[ $(meta default counters.note) == 'faults, cs not counted: '*'is 3'*'set it to 1'* ]]
}

@test "that advice works" {
    exited advised 0
    all_are 2 '[0-9.e-]+' advised/1/counters.csv per_call scope=both
    [[ -z $(meta advised counters.note) ]]
}

@test "software events are counted although the scheduler's clock stands still" {
    exited unstable 0
    all_are 60 1 unstable/1/counters.csv running_share
    [[ -z $(meta unstable counters.note) ]]
}

@test "an isolated CPU is measured when it is named, and only then" {
    local cpu rows
    for cpu in auto=0 1=1; do
        rows=$(column unstable/1/rows.csv row "cpu=${cpu%=*}" | paste -sd'|')
        [[ $(column unstable/1/samples.csv cpu "row=$rows" | sort -u) == "${cpu#*=}" ]]
    done
}
