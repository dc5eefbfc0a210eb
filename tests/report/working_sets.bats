#!/usr/bin/env bats
# Rows under working-set=SIZE, whose cost is a difference that may lie near zero.
load ../common
load results

SUMMARY_COLUMNS+=" cycles_mean cycles_mean_lo cycles_mean_hi"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# amid SIZE CASE PATH NS HALF_WIDTH [COLUMN=VALUE]...
amid() {
    awk -v row="$2 $3" -v rest="condition=working-set=$1" -v ns="$4" -v half="$5" -v more="${*:6}" '
        function figure(name, scale) {
            printf " %s=%g %s_lo=%g %s_hi=%g", name, ns * scale, name,
                (ns > half ? ns - half : 0) * scale, name, (ns + half) * scale
        }
        BEGIN {
            printf "%s %s %s %s", row, row ~ /syscall/ ? "kernel" : "user", ns, rest
            figure("ns", 1); figure("ns_mean", 1); figure("cycles", 3); figure("cycles_mean", 3)
            print "", more
        }'
}

# sized_rows [ADDED]: in no order of size.
sized_rows() {
    local size ns=300
    usual_rows
    for size in 1M 16K 4M 256K 64K 16M 32K 2M 8M 512K 128K 32M; do
        under "working-set=$size" getppid syscall 200 $((ns + ${1:-0})) 5
        ns=$((ns + 10))
    done
}

@test "sizes stand in one table and one curve, smallest first, and not among the conditions" {
    { sized_rows && under ibpb getppid syscall 200 5 1; } | write_result r
    run -0 vdsobench report r --full -o page
    says "hot loop 16K 32K 64K"
    says "getppid syscall 16K +310 ±5"
    says "Under ibpb:"
    never_says "Under working-set"
    [ "$(widest_line)" -le 100 ]
    run -1 grep -q working-set page/plot-conditions.svg
    # The path that joins the twelve points runs from left to right.
    tr -d '\n\t' <page/plot-working-set-getppid.svg | grep -oE "M[0-9.,]+( ?L[0-9.,]+ ?){11}" |
        head -1 | grep -oE '[ML][0-9.]+' | cut -c2- >places
    [ "$(wc -l <places)" = 12 ]
    sort -nc places
    run -0 vdsobench report r --format mail --full
    [ "$(widest_line)" -le 72 ]
}

@test "a rise amid work fails compare, but is no rise of kernel entry and no price of a boot" {
    sized_rows | write_result base kernel.options=mitigations=off
    sized_rows 300 | write_result new
    run -1 vdsobench compare base new --format json
    jq -e '.entry_shift == null and .counts.slower == 12' <<<"$output"
    run -0 vdsobench report base new
    says "make no clear change to a system call"
    never_says "shows more in"
    sized_rows | grep working-set=1M | write_result bare kernel.options=pti=on
    run -0 vdsobench report bare
    never_says "A simple system call"
}

@test "a fleet keeps calls amid work out of its medians" {
    for host in a b; do
        { sized_rows && under working-set=1M getcpu syscall 150 300 5; } | write_result before/$host host=$host
    done
    { sized_rows && under working-set=1M getcpu syscall 150 300 5; } | write_result after/a host=a
    { sized_rows 300 && under working-set=1M getcpu syscall 150 900 5; } | write_result after/b host=b
    run -1 vdsobench compare before after --format json
    jq -e '.hosts | all(.kernel_change_pct == 0)' <<<"$output"
    says "calls amid work are slower"
}

@test "a change from a cost near zero has no percent and no ratio, and can still fail" {
    { usual_rows && amid 1M getcpu libc 0.2 0.7; } | write_result base
    { usual_rows && amid 1M getcpu libc 50 1; } | write_result new
    run -1 vdsobench compare base new
    says "Slower: getcpu by libc (working-set=1M), 0.2 → 50 ns."
    says "because a cost amid work is near zero in BASE"
    run -1 vdsobench compare base new --format json
    jq -e '.rows[0] | .change == 49.8 and .change_pct == null and .mean_change_pct == null' <<<"$output"
    run -1 vdsobench compare base new --relative -o page
    says "Slower: getcpu by libc (working-set=1M)."
    run -0 vdsobench report base new
    [[ $(grep '^getcpu.*working-set' <<<"$output") != *×* ]]
    { usual_rows && amid 1M getcpu libc 25 1; } | write_result sure
    run -1 vdsobench compare sure new
    says "75 → 150 cycles, +100"
}

@test "cycles that are near zero do not widen the floor" {
    { usual_rows && amid 1M getcpu libc 0.001 0.7 cycles=0.9 cycles_lo=0 cycles_hi=3; } | write_result base
    { usual_rows && amid 1M getcpu libc 50 1; } | write_result new
    run -1 vdsobench compare base new
}

@test "what work adds to the empty loop is shown without a percent" {
    { echo "empty-loop libc user 0.3" && under working-set=1M empty-loop libc 0.3 3 0.5; } | write_result r
    run -0 vdsobench report r --full
    says "empty-loop by libc +3.0 ±0.5 ! +9.0 ±1.5"
    never_says "+1000"
    never_says "Costs range"
}

@test "a noisy cost amid work is rough, and no change" {
    { usual_rows && under working-set=1M getppid syscall 200 300 5 quality=noisy; } | write_result r
    run -0 vdsobench report r
    says "≈500"
    never_says "≤"
    never_says "stands well clear"
}

@test "the hot loop of a joined working set is that of the other conditions" {
    { usual_rows && under traced getppid syscall 200 9000 50 &&
        under traced+working-set=1M getppid syscall 200 9500 50; } | write_result r
    run -0 vdsobench report r
    says "getppid syscall 9200 9700"
}

@test "four cases are plotted, whether or not they are headlines" {
    for size in 16K 1M; do
        for row in "getppid syscall" "getcpu libc" "getrandom-4 libc" "getrandom-256 libc" "time libc"; do
            under working-set=$size "${row% *}" "${row#* }" 200 50 5
        done
    done | cat <(usual_rows) - | write_result r
    vdsobench report r -o page
    plots=(page/plot-working-set-*.svg)
    [ ${#plots[@]} = 4 ]
}
