#!/usr/bin/env bats
# The clocks suite in a report: its table, the agreement between CPUs, the advice and the plot.
load ../common
load results

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

FINE='resolution_ns=1 step_ns=10 step_kind=grid advance_ns=20 equal_share=0 backwards=0'
TICK='resolution_ns=4e6 step_ns=4e6 step_kind=repeats advance_ns=4e6 equal_share=0.9999 backwards=0'
AGREES='skew_ns_lo=0 skew_ns_hi=100 skew_backwards=0'
COUNTER='suite=clocks crossing=none traits=counter'
SOUND=(arch=x86_64 machine.virtual=no 'cpu.tsc_flags=tsc constant_tsc nonstop_tsc'
    'cpu.topology=1 package, 2 cores, 2 threads' 'clocksource.available=tsc hpet'
    clocksource.before=tsc clocksource.after=tsc)
PAIR=rdtsc-ordered,inline,plain,native,auto,1

# host DIR [KEY=VALUE]...: sound bare metal. $EDIT is a sed script for its rows, and $MORE more rows.
host() {
    sed -E "${EDIT:-};/^$/d" <<EOF | write_result "$1" "${SOUND[@]}" "${@:2}"
clock-gettime-monotonic libc user 25 $FINE $AGREES
clock-gettime-monotonic vdso user 24 $FINE
clock-gettime-monotonic syscall kernel 250 $FINE step_kind=at-most step_ns=240
clock-gettime-monotonic-coarse libc user 5 $TICK
clock-gettime-monotonic-raw libc user 24 $FINE
clock-gettime-realtime libc user 10 $FINE
clock-gettime-thread-cputime libc kernel 11 $FINE step_kind=at-most step_ns=9
clock-gettime-ptp0 libc kernel 12 $FINE suite=clocks traits=precise-time,device
rdtsc inline user 7 $FINE $COUNTER
rdtsc-ordered inline user 15 $FINE $AGREES $COUNTER,headline
cntvct inline unknown - status=unavailable reason=only_arm64 reason_code=no-path $COUNTER
${MORE:-}
EOF
    echo "$PAIR,0,1,0,-100,100,5000,0,0" | offsets "$1"
}

offsets() {
    {
        echo case,path,condition,worker,cpu,threads,first_cpu,second_cpu,offset_ns,offset_ns_lo,offset_ns_hi,readings,backwards,back_ns
        cat
    } >"$1/offsets.csv"
}

# advice_is DIR JQ-FILTER EXPECTED
advice_is() {
    local found
    found=$(vdsobench report "$1" --format json | jq -r "[.results[0].advice | $2] | join(\" \")")
    echo "$2: $found"
    [ "$found" = "$3" ]
}

# chooses DIR FOR-1-MS FOR-1-US FOR-100-NS: a clock without its prefix, or why there is none.
chooses() {
    advice_is "$1" '.clocks[] | .chosen.case // .fit | ltrimstr("clock-gettime-")' "${*:2}"
}

# judged SAFETY REASONS [KEY=VALUE]...: the reasons are those against it.
judged() {
    host r "${@:3}"
    advice_is r '.counter | .safety, (.reasons[] | select(.allows != "safe") | .id)' "$1${2:+ $2}"
}

@test "the clocks have one table, which tells a step from a cost, within every width" {
    MORE='getppid syscall kernel 200' EDIT='/^clock-gettime-realtime/s/$/ backwards=12/' host r
    run -0 vdsobench report r
    says "clock-gettime-monotonic 25.0 24.0 250 1 ns 10 ns 20 ns 0%"
    says "4 ms 4 ms 4 ms >99%"
    says "1 ns ≤9 ns"
    says "0% 12 clock-gettime-thread"
    says "rdtsc 7.00 i - -"
    says "getppid 200"
    never_says cntvct
    never_says "disturbed calls"
    [ "$(grep -c '^clock-gettime-monotonic ' <<<"$output")" = 1 ]
    [ "$(grep -c '^case .*inline' <<<"$output")" = 0 ]
    [ "$(widest_line)" -le 100 ]
    run -0 vdsobench report r --format mail
    [ "$(widest_line)" -le 72 ]
}

@test "a path or a condition with another step gets its own line, and a finding" {
    EDIT='1s/$/ step_ns=1e6 step_kind=repeats/;/-raw/d' host r
    run -0 vdsobench report r
    says "monotonic 25.0 - - 1.0% 1 ns 1 ms"
    says "monotonic - 24.0 250 1.0% 1 ns 10 ns"
    says "by libc has a step of 1 ms, but by vdso one of 10 ns."
    says "But clock-gettime-monotonic by vdso resolves it"
    chooses r monotonic too-coarse too-coarse
    MORE="clock-gettime-monotonic libc user 26 $FINE step_ns=1e6 condition=timens" host r
    run -0 vdsobench report r
    says "(timens) has a step of 1 ms, but clock-gettime-monotonic by libc one of 10 ns."
    grep -E '26\.0 .* 1 +ms' <<<"$output"
    chooses r monotonic monotonic monotonic
}

@test "no advice and no saving rest on the system call alone, or on a coarse clock" {
    EDIT='/ libc /d;/ vdso /d' host r
    chooses r no-clock no-clock no-clock
    advice_is r '.counter.savings | length' 0
    EDIT='/^clock/s/$/ step_ns= step_kind=/' host r
    chooses r step-unproved step-unproved step-unproved
    advice_is r '.clocks[2].nearest.case, .counter.savings[0].against.case' \
        'clock-gettime-monotonic clock-gettime-monotonic'
    run -0 vdsobench report r
    says "no step: the clock was not watched"
}

@test "a default run shows the observed step, and gives no advice" {
    EDIT='/suite=clocks/d;s/skew_[a-z_]*=[0-9]*//g;/coarse/s/$/ step_ns=8e6/' host r
    rm r/offsets.csv
    run -0 vdsobench report r
    says "resolution step"
    says "4 ms 8 ms"
    says "advances only every 8 ms"
    never_says "Which clock"
    advice_is r type null
}

@test "backward readings, a stuck clock and disagreement are findings in every kind of report" {
    usual_rows | write_result sound
    usual_rows | sed -e "1s/$/ $FINE skew_ns_lo=900 skew_ns_hi=1100 skew_backwards=7/" \
        -e "2s/$/ $FINE backwards=3/" -e "4s/$/ $TICK step_kind=at-least step_ns=5e7/" |
        write_result r label=bad
    for options in '' --relative sound '--format mail'; do
        # shellcheck disable=SC2086
        run -0 vdsobench report r $options
        says "by vdso went backwards on one CPU"
        says "coarse by libc is stuck"
        says "by libc disagrees between CPUs"
    done
    run -0 vdsobench report r
    says "by ≥900 ns: 7 readings went backwards"
    never_says "The coarse clock costs"
    echo "time libc user 2 resolution_ns=1e9 step_kind=at-least step_ns=5e7" | write_result brief
    run -0 vdsobench report brief
    never_says stuck
}

@test "a thousand pairs take a few lines of a screen, and all are in the full report" {
    EDIT='/^rdtsc-ordered/s/$/ skew_ns_lo=900 skew_ns_hi=1100 skew_backwards=9/' host r
    awk -v pair=$PAIR 'BEGIN { for (i = 1; i <= 1000; i++)
        if (i % 100) print pair ",0," i ",0,-100,100,5000,0,0"
        else print pair ",0," i "," i "," i - 50 "," i + 50 ",5000,1," i - 50 }' | offsets r
    run -0 vdsobench report r
    says "disagrees in 10 of 1000 pairs"
    says "by up to ns ----------------------- --- ----- --------- -------- ---- ----------- rdtsc-ordered by inline 0 1000 +1000 ±50 5000 1 950"
    [ "$(grep -c ' 5000 ' <<<"$output")" = 4 ]
    run -0 vdsobench report r --full
    [ "$(grep -c ' 5000 ' <<<"$output")" = 1000 ]
    EDIT='s/skew_[a-z_]*=[0-9]*//g' host r 'skew.note=only one CPU is allowed'
    rm r/offsets.csv
    run -0 vdsobench report r
    says "Not measured: only one CPU is allowed."
}

@test "the advice is the cheapest clock of elapsed time, and the headline one within the noise" {
    host r
    chooses r monotonic monotonic monotonic
    EDIT='/-raw/s/user 24/user 18/' host r
    chooses r monotonic-raw monotonic-raw monotonic-raw
    EDIT='/coarse/s/$/ step_ns=1009000/' host r
    chooses r monotonic-coarse monotonic monotonic
    EDIT='/coarse/s/$/ step_ns=1011000/' host r
    chooses r monotonic monotonic monotonic
}

@test "a clock that is slow, coarse, unwatched or went backwards resolves nothing" {
    EDIT='/monotonic(-raw)? /s/(user|kernel) [0-9]+/kernel 1400/' host r
    chooses r monotonic too-slow too-slow
    run -0 vdsobench report r
    says "For 1 µs and 100 ns: none. Each reading of clock-gettime-monotonic by libc enters the kernel and takes 1.4 µs."
    EDIT='/monotonic/s/$/ step_ns=4e6 step_kind=repeats/' host r
    chooses r too-coarse too-coarse too-coarse
    EDIT='/monotonic(-raw)? /s/$/ step_ns= step_kind=/' host r
    chooses r step-unproved step-unproved step-unproved
    EDIT='/monotonic(-raw)? /s/$/ step_ns=150 step_kind=at-most/' host r
    chooses r monotonic monotonic step-unproved
    EDIT='2s/$/ backwards=1/' host r
    chooses r monotonic-raw monotonic-raw monotonic-raw
    EDIT='1s/$/ skew_backwards=1/' host r
    chooses r backwards backwards backwards
    EDIT='/monotonic(-raw)? /d' host r
    chooses r no-clock no-clock no-clock
}

@test "a noisy cost is an upper bound, and an emulated one nothing" {
    QUALITY=noisy SCALE=5 host r
    chooses r monotonic monotonic cost-unproved
    run -0 vdsobench report r
    says "another clock may be cheaper"
    says "rdtsc-ordered saves ≈50 ns"
    QUALITY=emulated host r emulated=yes
    chooses r cost-unproved cost-unproved cost-unproved
    advice_is r '.counter | .safety, (.savings | length)' 'not-shown 0'
    run -0 vdsobench report r
    says "stays in user space; the time that a reading takes is unknown under emulation"
}

@test "the counter's saving has the uncertainty of both costs" {
    host r
    run -0 vdsobench report r
    says "rdtsc-ordered saves 10.00 ±0.30 ns and the unordered rdtsc saves 18.00 ±0.26 ns."
    advice_is r '.counter.savings[] | .counter.case, .ns' 'rdtsc-ordered 10 rdtsc 18'
    EDIT='/^rdtsc-ordered/s/user 15/user 25/;/^rdtsc /s/user 7/user 1025/' host r
    run -0 vdsobench report r
    says "saves nothing that shows and the unordered rdtsc costs 1000 ±11 ns more"
}

@test "the counter is safe only if the host's record earns it" {
    judged safe ''
    judged safe '' arch=aarch64 cpu.tsc_flags= clocksource.{before,after,available}=arch_sys_counter
    judged unsafe flags-absent 'cpu.tsc_flags=tsc constant_tsc nonstop_tsc_s3'
    judged not-shown flags-hidden cpu.tsc_flags=tsc machine.virtual=yes
    judged not-shown flags-unknown cpu.tsc_flags=
    judged not-shown clocksource-other clocksource.{before,after}=hpet
    judged not-shown clocksource-paravirtual clocksource.{before,after}=kvm-clock
    judged not-shown clocksource-unknown clocksource.after=
    judged unsafe clocksource-rejected clocksource.{before,after,available}=hpet
    judged unsafe clocksource-left clocksource.after=hpet
    judged not-shown 'flags-unknown clocksource-unknown sandbox' machine.sandbox=gvisor
    judged not-shown skew-partial 'cpu.topology=2 cores, 4 threads, 2 core kinds'
}

@test "in a guest, or what may be one, safe comes with a proviso" {
    for virtual in yes unknown no; do
        judged safe '' machine.virtual=$virtual
        run -0 vdsobench report r
        if [ $virtual = no ]; then never_says migration; else says "rate must survive a migration."; fi
    done
}

@test "the counter is safe only if its own readings earn it" {
    EDIT='/^rdtsc-o/s/$/ skew_ns_hi=1001/' judged not-shown skew-wide
    EDIT='/^rdtsc-o/s/$/ skew_ns_hi=/' judged not-shown skew-unmeasured
    EDIT='/^rdtsc-o/s/$/ skew_ns_lo=1/' judged unsafe cpus-disagree
    EDIT='/^rdtsc-o/s/$/ step_ns= step_kind= backwards=/' judged not-shown unwatched
    EDIT='/^rdtsc /s/$/ backwards=1/' judged unsafe backwards
    EDIT='/^rdtsc /s/$/ step_kind=at-least step_ns=5e7/' judged unsafe stuck
    EDIT='/^rdtsc /s/$/ crossing=vmexit/' judged unsafe traps
    EDIT='1s/$/ backwards=1/' judged not-shown clock-faulty
    EDIT="/^rdtsc/s/user.*suite/unknown - status=unavailable reason_code=condition suite/" \
        judged unsafe forbidden
}

@test "--relative withholds the choice and every time, and keeps the verdict" {
    host r
    run -0 vdsobench report r --relative --full
    says "is withheld"
    says "The raw counter is safe here"
    [[ ! $output =~ [0-9]\ (ns|µs|ms) ]]
    run -0 vdsobench report r --relative --format json
    jq -e '.results[0].advice | .clocks == [] and .counter.savings == [] and
        (tostring | test("[0-9] ns") | not)' <<<"$output"
}

@test "several results each get their own advice" {
    host fast label=fast
    EDIT='/monotonic(-raw)? /s/(user|kernel) [0-9]+/kernel 400/' \
        host slow label=slow clocksource.{before,after,available}=hpet
    run -0 vdsobench report fast slow
    says "fast clock-gettime-monotonic clock-gettime-monotonic clock-gettime-monotonic safe"
    says "slow clock-gettime-monotonic clock-gettime-monotonic none unsafe"
    run -0 vdsobench report fast slow --full
    says "Which clock: slow"
}

@test "the plot names every clock, marks the intervals, and draws a bound as an arrow" {
    host r
    vdsobench report r -o page >/dev/null
    for text in monotonic-raw thread-cputime ptp0 rdtsc-ordered 'within '{'1 ms','1 µs','100 ns'}; do
        grep -qF "$text" page/plot-clocks.svg
    done
    grep -q 'Which clock' page/index.html
    grep -q 'Which clock' page/report.md
    EDIT='/cputime/s/at-most/grid/' host r
    vdsobench report r -o exact >/dev/null
    run ! cmp -s page/plot-clocks.png exact/plot-clocks.png
}
