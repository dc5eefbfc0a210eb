#!/usr/bin/env bats
# The table that ranks the conditions, and the agreement of a difference's ns, cycles and percent.
load ../common
load results

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

many_conditions() {
    usual_rows
    echo "switch-processes syscall kernel 3000 suite=crossings crossing=switch crossings_per_call=1"
    echo "getppid syscall unknown - condition=stibp status=unavailable reason=forced_off"
    under ssbd getppid syscall 200 1 4
    under timens getppid syscall 200 -1 4
    under timens clock-gettime-monotonic-coarse libc 4 1 0.04
    under ibpb getppid syscall 200 5 1
    under ibpb switch-processes syscall 3000 3000 90 suite=crossings crossing=switch crossings_per_call=1
    under seccomp-allow getppid syscall 200 30 3
    under seccomp-allow getcpu libc 150 31 3
    under seccomp=My_profile.json getppid syscall 200 34 3
    under strace getppid syscall 200 20000 500
    under preload=libx.so getppid syscall 200 -40 3
}

ranking() {
    run -0 vdsobench report "$@"
    output=$(sed -n '/Conditions by what/,/^\(Nano\|## \)/p' <<<"$output")
}

@test "conditions rank on one row, dearest first, and one that shows elsewhere is seen there" {
    many_conditions | write_result r
    ranking r
    says "what they add to the typical cost of getppid by syscall"
    says "1 strace getppid by syscall +20000 ±500 +60000 ±1500 +10000 ±250 ! 1/1"
    run -0 vdsobench report r --format markdown
    [ "$(sed -n '/^| rank/,/^| - | stibp/p' <<<"$output" | cut -d'|' -f2-5 | sed "s,$,|," | tail -n +3)" = "\
 1 | strace | getppid by syscall | +20000 ±500 |
 2= | seccomp=My profile.json | getppid by syscall | +34 ±3 |
 2= | seccomp-allow | getppid by syscall | +30 ±3 |
 4 | ibpb | getppid by syscall | +5.0 ±1.0 |
  | ibpb | switch-processes by syscall | +3000 ±90 |
 - | timens | getppid by syscall | -1 ±4 |
  | timens | clock-gettime-monotonic-coarse by libc | +1.00 ±0.04 |
 - | ssbd | getppid by syscall | +1 ±4 |
 5 | preload=libx.so | getppid by syscall | -40 ±3 |
 - | stibp |  | n/a\[1\] |" ]
    says "unavailable: forced off"
}

@test "the ranking stays one table within the width of a terminal and of mail, and is on the page" {
    many_conditions | write_result r
    ranking r -o page
    [ "$(widest_line)" -le 100 ]
    [ "$(grep -c '^rank' <<<"$output")" = 1 ]
    ranking r --format mail
    [ "$(widest_line)" -le 72 ]
    [ "$(grep -c '^ rank' <<<"$output")" = 1 ]
    says "4 ibpb +5.0 +15 +2.5 ! 2/2 getppid by syscall +/-1.0 +/-3 +/-0.5"
    grep -q 'priced on' page/index.html
}

@test "every line of the ranking states one change in ns, cycles and percent" {
    many_conditions | write_result r
    run -0 vdsobench report r --format markdown
    sed -n '/^| rank/,/^$/p' <<<"$output" | tr -d '*' | awk -F'|' '
        BEGIN { plain["getppid"] = 200; plain["switch-processes"] = 3000; plain["clock-gettime-monotonic-coarse"] = 4 }
        function off(a, b) { return (a - b) ^ 2 > (0.01 * b) ^ 2 }
        $5 ~ /±/ { split($4, name, " "); lines++; wrong += off($6, 3 * $5) || off($7, 100 * $5 / plain[name[1]]) }
        END { exit wrong || lines != 9 }'
}

@test "a brief report leaves ranked rows to the ranking, unless a busy core pays otherwise" {
    many_conditions | write_result r
    run -0 vdsobench report r
    says "these are their other rows"
    says "Under seccomp-allow: case path added ns"
    says "getcpu libc +31"
    never_says "getppid syscall +"
    never_says "Under strace"
    never_says "stibp: unavailable"
    run -0 vdsobench report r --full
    says "getppid syscall +20000 ±500"
    { usual_rows && under ssbd getppid syscall 200 1 4 added_ns_all=2; } | write_result calm
    run -0 vdsobench report calm
    never_says "Each is paired"
    { usual_rows && under ssbd getppid syscall 200 1 4 added_ns_all=90; } | write_result busy
    run -0 vdsobench report busy
    says "Under ssbd:"
    says "+90"
}

@test "the plot of conditions has the row in which one shows" {
    {
        crossing_rows
        crossing_rows | while read -r name path _ ns _; do
            under ibpb "$name" "$path" "$ns" "$([ "$name" = switch-processes ] && echo 3000 || echo 1)" 2
        done
    } | write_result r
    vdsobench report r -o page
    grep -q 'switch-processes by syscall' page/plot-conditions.svg
    grep -q 'getppid by syscall' page/plot-conditions.svg
}

@test "a rank is shared along a chain of overlaps, and a noisy row gets none" {
    {
        echo "getppid syscall kernel 200"
        under a getppid syscall 200 50 3
        under b getppid syscall 200 45 3
        under c getppid syscall 200 40 3
        under d getppid syscall 200 30 3
        under e getppid syscall 200 90 3 quality=noisy
    } | write_result r
    ranking r
    [ "$(awk '$4 == "by" && $3 == "getppid" { printf "%s%s ", $1, $2 }' <<<"$output")" = "-e 1=a 1=b 1=c 4d " ]
}

@test "without a minimal system call, conditions rank on the row that most of them change" {
    {
        printf '%s\n' "getcpu libc user 10" "getcpu syscall kernel 200"
        under a getcpu libc 10 0.1 1
        under a getcpu syscall 200 20 2
        under b getcpu libc 10 0.1 1
        under b getcpu syscall 200 50 2
    } | write_result r
    ranking r
    says "1 b getcpu by syscall +50.0"
    says "2 a getcpu by syscall +20.0"
}

@test "a condition that denies the ranked row is priced on another, without a rank" {
    {
        printf '%s\n' "getcpu syscall kernel 100" "getppid syscall kernel 200"
        echo "getppid syscall unknown - condition=jail status=unavailable reason=denied"
        under jail getcpu syscall 100 90 2
        under a getppid syscall 200 20 2
    } | write_result r
    ranking r
    says "1 a getppid by syscall +20.0"
    says "- jail getppid by syscall n/a[1] 1/1 jail getcpu by syscall +90.0"
}

@test "what release 1.0 stored in disagreement is shown in agreement" {
    local stored='added_ns=-0.15 added_ns_lo=-0.26 added_ns_hi=-0.04 added_pct=0.02 added_pct_lo=-0.1 added_pct_hi=0.14'
    printf 'clock-gettime-monotonic libc user 25 %s\n' '' "condition=ssbd $stored" "condition=smt-busy $stored" |
        write_result r
    run -0 vdsobench report r
    says "ssbd clock-gettime-monotonic by libc +0.01 ±0.03 +0.02 ±0.09 +0.02 ±0.12"
    says "smt-busy clock-gettime-monotonic by libc -0.15 ±0.11 -0.5 ±0.4 -0.6 ±0.5"
    vdsobench report r --format json | jq -e '.results[0].rows[1] | .added_ns == 0.005 and .added_cycles_lo == -0.075'
}

@test "an interval that only just leaves zero out does so in every unit, also as a ratio" {
    { echo "getppid syscall kernel 200" && under a getppid syscall 200 1.4 1.39; } | write_result r
    ranking r
    says "+1.40 ±1.39 +4.20 ±4.17 +0.700 ±0.695"
    vdsobench report r --relative --format json | jq -e '.results[0].rows[1].added_ratio_lo == 0.00005'
}

@test "a price between boots that leaves zero out does so in percent too" {
    echo "getppid syscall kernel 100 cycles_lo=159 cycles_hi=441" | write_result off kernel.options=mitigations=off
    echo "getppid syscall kernel 150" | write_result pti
    run -0 vdsobench report off pti
    says "all mitigations +50 ±48 ! their share, % 33 ±32"
}

@test "rows that a condition loses are named, and so is a barrier that no switch met" {
    { usual_rows && under ibpb getppid syscall 200 5 1 &&
        echo "getcpu libc unknown - condition=ibpb status=unavailable reason=hidden" &&
        echo "getcpu vdso unknown - condition=ibpb status=unavailable reason=no_symbol"; } | write_result r
    run -0 vdsobench report r
    says "Unavailable under ibpb: getcpu by libc (hidden)."
    says "ibpb acts at a switch of process"
    many_conditions | write_result with-switch
    run -0 vdsobench report with-switch
    never_says "ibpb acts at"
}

@test "without a minimal system call, an undisturbed row prices the conditions" {
    { echo "getcpu libc kernel 150" && echo "getrandom-4 libc kernel 300" &&
        under ssbd getrandom-4 libc 300 150 5 quality=noisy && under ssbd getcpu libc 150 1 2; } | write_result r
    ranking r
    says "typical cost of getcpu by libc"
}
