#!/usr/bin/env bats
# `compare` prints a disturbed cost as a bound, and so the change that is built on it.
load ../common
load results

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# side DIR QUALITY NS [COLUMN=VALUE]...
side() {
    local method=adaptive
    [ "$2" != fixed ] || method=fixed
    echo "getppid syscall kernel ${*:3}" | QUALITY=$2 write_result "$1" method=$method
}

@test "the noisy side decides which way a change is bounded" {
    local base new code line ratio format
    while IFS='|' read -r base new code line ratio; do
        side base "$base" 200 && side new "$new" 247
        run -"$code" vdsobench compare base new
        says "$line"
        says "In 1 row, a cost rests on disturbed calls"
        run -"$code" vdsobench compare base new --relative
        says "${line%% *} $ratio"
        never_says 247
        for format in text markdown mail junit; do
            run -"$code" vdsobench compare base new --format $format
            never_says "±"
            never_says "+/-"
        done
    done <<EOF
quiet|noisy|3|≤+24 200.0 ≤247|≤1.24
noisy|quiet|1|≥+23 ≤200 247.0|≥1.23
noisy|noisy|3|≈+24 ≤200 ≤247|≈1.2
EOF
}

@test "a verdict beside a bound gives the change that noise cannot explain" {
    side cheap quiet 200 && side dear noisy 1200
    run -1 vdsobench compare cheap dear
    says "200 → ≤1200 ns, ≤+500% (+93% after allowing for noise)"
    run -0 vdsobench compare dear cheap
    says "≤1200 → 200 ns, ≥-84% (-15% after allowing for noise)"
}

@test "a quiet run beside a noisy one makes the side a figure" {
    side base quiet 200 && side new/1 noisy 400 && side new/2 quiet 200
    run -0 vdsobench compare base new
    never_says "≤"
}

@test "the fixed method is a bound when a run lost the CPU in every loop" {
    side base fixed 200 && side new/1 fixed 200
    run -0 vdsobench compare base new
    never_says "≤"
    never_says "lost the CPU"
    side new/2 fixed 600 quiet_share=0
    run -3 vdsobench compare base new
    says "≤+100 200 ≤400"
    says "The fixed method lost the CPU in every loop of 1 row"
}

@test "the fixed method's mean is judged only if every loop kept the CPU" {
    side base fixed 200 "ns_mean=200 quiet_share=1"
    side kept fixed 200 "ns_mean=300 quiet_share=1"
    side lost fixed 200 "ns_mean=300 quiet_share=0.6"
    run -1 vdsobench compare base kept
    run -0 vdsobench compare base lost
}

@test "the page and its plot show bounds, and CSV keeps bare numbers" {
    side base quiet 200 && side new noisy 247
    run -3 vdsobench compare base new -o page --format csv
    says ",200,247,47,"
    never_says "≤"
    grep -qF '≤247' page/index.html
    grep -q "arrows: bounds" page/plot-changes.svg
}

@test "a shift of kernel entry is a bound when its calls are, on one host or many" {
    local host
    for host in a b; do
        synthesize base/$host --meta host=$host
        synthesize new/$host --meta host=$host --quality noisy --entry 3000
    done
    run -1 vdsobench compare base/a new/a
    says "changed alike, by ≤+1"
    run -1 vdsobench compare base new -o page
    says "kernel entry is slower; ≤+1"
    grep -qF '<td class="number">≤+' page/index.html
    grep -q "arrows: bounds" page/plot-changes.svg
}

@test "a table that is too wide loses the costs of both sides, or of neither" {
    for length in 34 38 42 46 50 54; do
        printf "%0${length}d libc kernel 200\n" 0 | write_result r
        run -0 vdsobench compare r r
        [ "$(grep -c 'BASE cycles' <<<"$output")" = "$(grep -c 'NEW cycles' <<<"$output")" ]
    done
    never_says "BASE cycles"
}
