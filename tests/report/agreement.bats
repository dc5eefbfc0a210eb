#!/usr/bin/env bats
# `report` and `compare` judge by one statistic, and ask traits rather than names.
load ../common
load results

SUMMARY_COLUMNS+=" width_floor bytes"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# boots DIR "NS..." KEY=VALUE...: a boot for each cost of kernel entry.
boots() {
    local ns
    for ns in $2; do
        echo "getppid syscall kernel $ns" | write_result "$1/$ns" "${@:3}"
    done
}

@test "two boots a side that compare calls 50% slower are a change in report too" {
    boots base "1000 1030" "${ALL_OFF[@]}"
    boots new "1500 1540" "${PTI_ON[@]}"
    run -1 vdsobench compare base new
    says "Slower: getppid by syscall"
    run -0 vdsobench report base new
    says "the mitigations add 510 ±120 ns to a system call"
    never_says "no clear change"
}

@test "report prices a state exactly when compare does, with one boot or several, noisy or not" {
    local base new entry quality bound verdict verdicts=
    for base in 1 2 4; do for new in 1 3; do for entry in 0 8 20 60 -60; do for quality in quiet noisy; do
        rm -rf base new
        for ((i = 0; i < base; i++)); do
            synthesize "base/$i" --run-noise 0.003 --boot-noise 0.01 \
                --meta kernel.options=mitigations=off,mitigation.spectre_v2=Vulnerable
        done
        for ((i = 0; i < new; i++)); do
            synthesize "new/$i" --run-noise 0.003 --boot-noise 0.01 --entry "$entry" --quality "$quality"
        done
        # A price is of the typical cost, so a verdict by the mean alone is none.
        verdict=$(vdsobench compare base new --threshold 1 --floor 0 --format json |
            jq -r '.rows[] | select(.case == "getppid" and .path == "syscall") |
                if .note // "" | startswith("by the mean") then "mean" else .verdict end')
        verdicts+=" $verdict"
        run -0 vdsobench report base new
        echo "$base against $new boots, $entry cycles, $quality: $verdict"
        [ $quality = noisy ] && bound=≤ || bound=
        case $verdict in
        slower) says "the mitigations add $bound" && never_says "add $bound-" ;;
        faster) says "the mitigations add $bound-" ;;
        *) says "make no clear change to a system call" || says "leave open what the mitigations add" ;;
        esac
    done; done; done; done
    [[ $verdicts == *slower* && $verdicts == *faster* && $verdicts == *inconclusive* ]]
}

@test "report marks the rows that compare calls slower or faster, and no others" {
    synthesize base --run-noise 0.005
    synthesize new --run-noise 0.005 --slowdown 0.075
    vdsobench compare base new --format json |
        jq -r '.rows[] | select(.verdict == "slower") | "\(.case) \(.path)"' | sort >slower
    vdsobench report base new | awk '/× ≠/ { print $1, $2 }' | sort | diff slower -
    (($(wc -l <slower) > 10 && $(wc -l <slower) < 86))
}

@test "the range of costs is judged against the baseline, and over all boots" {
    boots base "1000 1200" kernel.options=mitigations=off
    boots new "1300 1500" kernel.options=pti=on
    run -3 vdsobench compare base new
    run -0 vdsobench report base new
    says "costs from 1000 ±10 ns in 1000 to 1500 ±15 ns in 1500: no clear difference."
    boots lower "938" kernel.options=pti=on
    run -0 vdsobench compare base/1000 lower
    run -0 vdsobench report base/1000 lower
    never_says "as much"
}

@test "a doubt that keeps compare from a verdict is named, and not put down to the clock" {
    echo "getppid syscall kernel 500 width_floor=43" | write_result base kernel.options=mitigations=off
    echo "getppid syscall kernel 1000 width_floor=46" | write_result new
    run -3 vdsobench compare base new
    run -0 vdsobench report base new
    says "no clear difference, since a run never had its core to itself"
    says "disturbed runs leave open what the mitigations add to a system call: ≤500 ns"
    never_says "that of the clock speed"
}

@test "results that share neither a clock nor a control still get a finding" {
    local ns
    for ns in 1000 1030 1500 1540; do
        echo "own-call syscall kernel $ns" | write_result "r/$ns" "label=$((ns / 500))"
    done
    run -0 vdsobench report r
    says "own-call by syscall costs from 1000 ±10 ns"
    says "which is 1.54× as much"
}

@test "a condition's change counts from 1% and two half-widths, or three under the floor" {
    write_result r <<END
getppid syscall kernel 200
getppid syscall kernel 205 condition=clear added=5 margin=2.4 added_pct=2.5
getppid syscall kernel 205 condition=wide added=5 margin=2.6 added_pct=2.5
getppid syscall kernel 202 condition=small added=1.8 margin=0.1 added_pct=0.9
time libc user 20
time libc user 21 condition=tiny added=1 margin=0.4 added_pct=5
time libc user 21 condition=sure added=1 margin=0.3 added_pct=5
END
    run -0 vdsobench report r
    [ "$(awk '$NF ~ /^[01]\/1$/ { print $2, $NF }' <<<"$output" | sort | xargs)" = \
        "clear 1/1 small 0/1 sure 1/1 tiny 0/1 wide 0/1" ]
}

@test "a noisy run still says that the system call is dearer, but not by what noise could explain" {
    printf 'clock-gettime-monotonic %s\n' 'libc user 40' 'syscall kernel 1600' | QUALITY=noisy write_result far
    run -0 vdsobench report far
    says "the system call costs ≈40× as much"
    printf 'clock-gettime-monotonic %s\n' 'libc user 40' 'syscall kernel 100' | QUALITY=noisy write_result near
    run -0 vdsobench report near
    says "not clearly different from the system call"
}

@test "a case of any name prices kernel entry if its traits say so" {
    echo "own-call syscall kernel 100 suite=crossings traits=minimal" | write_result base kernel.options=mitigations=off
    echo "own-call syscall kernel 300 suite=crossings traits=minimal" | write_result new
    run -0 vdsobench report base new
    says "system call: own-call"
    sed -i s/minimal// {base,new}/summary.csv
    run -0 vdsobench report base new
    never_says "The bill"
}

@test "a case's name cannot choose where its plot is written" {
    printf '%s libc user 10 suite=calls bytes=%s\n' "../it's-4" 4 "../it's-16" 16 | write_result r
    vdsobench report r -o page
    [ -s page/plot----it-s.svg ]
    [ "$(ls)" = $'page\nr' ]
}
