#!/usr/bin/env bats
# A disturbed figure prints as a bound, and so does all that is built on it.
load ../common
load results

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

@test "a noisy result has no interval in any format for people" {
    { usual_rows 1971 && extra_rows; } | QUALITY=noisy write_result r
    run -0 vdsobench report r --full
    says "getppid - - ≤1980"
    says "costs ≤1980 ns (noisy), or ≤5920 cycles"
    says "getppid syscall kernel ≤1980 ≤5920 ≤1980"
    says "clock-gettime-monotonic ≤25.0 ≤24.0 ≤2030 - ≈81× 1 ns"
    says "getppid syscall ≈+590 ≈+1800 ≈+30 ! ≤260"
    says "getppid syscall ≥0.507 ≥16.0"
    says "≤ an upper bound"
    never_says "±"
    run -0 vdsobench report r --full --format mail
    says "costs <=1980 ns"
    says "~81x"
    never_says "+/-"
    never_says '\u'
    vdsobench report r -o page
    grep -qF '<td class="number">≤1980' page/index.html
    run -1 grep ± page/index.html page/report.md
}

@test "a bound does not widen its line's ±, and lines up with figures" {
    write_result r <<EOF
time libc user 1980 quality=noisy ns_lo=660 ns_hi=2080
time vdso user 30
getcpu libc user 20
EOF
    run -0 vdsobench report r
    says "time ≤1980 30.0 1.0%"
    [[ $output == *$'\ntime    ≤1980  '*$'\ngetcpu     20.0 '* ]]
    run -0 vdsobench report r --format mail
    [[ $output == *$'\n time    <=1980  '*$'\n getcpu      20.0 '* ]]
}

@test "what a condition adds to a noisy plain row is rough" {
    write_result r <<EOF
getppid syscall kernel 200 quality=noisy
getppid syscall kernel 260 condition=ssbd added=60 margin=2 added_pct=30
EOF
    run -0 vdsobench report r
    says "- ssbd getppid by syscall ≈+60 ≈+180 ≈+30 !"
}

@test "between results, a ratio and a price are bounded from the noisy side" {
    local base new sign
    while read -r base new sign; do
        echo "getppid syscall kernel 100" | QUALITY=$base write_result off kernel.options=mitigations=off
        echo "getppid syscall kernel 500" | QUALITY=$new write_result pti
        run -0 vdsobench report off pti
        says "all mitigations $sign+400"
        says "${sign}400 ns"
        says "500 ${sign}5.0×" || says "500 ±5 ${sign}5.0×"
    done <<EOF
quiet noisy ≤
noisy quiet ≥
noisy noisy ≈
EOF
}

@test "in units of an upper bound, a figure is a lower bound" {
    write_result r <<EOF
getppid syscall kernel 200 quality=noisy
time libc user 20
time vdso user 40 quality=noisy
EOF
    run -0 vdsobench report r --relative
    says "That is an upper bound"
    says "time ≥0.100 ≈0.20"
    never_says "±"
}

@test "a plot says when it has bounds, and draws no interval for them" {
    local hi
    for hi in 210 400; do
        echo "getppid syscall kernel 200 quality=noisy ns_lo=66 ns_hi=$hi" | write_result r
        vdsobench report r -o page$hi
    done
    cmp page{210,400}/plot-cost.svg
    grep -q "arrows: bounds" page210/plot-cost.svg
}

@test "--relative gives no time away through a bound" {
    local scale format
    for scale in 1 4; do
        { usual_rows && extra_rows; } | SCALE=$scale QUALITY=noisy write_result r
        usual_rows 900 | SCALE=$scale write_result quiet
        for format in text mail csv json; do
            vdsobench report r --relative --full --format $format
            vdsobench report quiet r --relative --full --format $format
        done >printed$scale
    done
    diff printed1 printed4
}
