#!/usr/bin/env bats
# What `report` shows of results that have no real times: emulated ones, and exact ones.
load ../common
load results

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

OFF=(kernel.options=mitigations=off)
AUDIT=(kernel.options=audit=1)

# Multiplies each row's times, and what is made from them, by a factor of its own.
distort_times() {
    awk -F, -v OFS=, '
        NR == 1 { for (i = 1; i <= NF; i++) time[i] = $i ~ /^(added_|ns|cycles|latency_[pm]|first_call|calls_per)/ }
        NR > 1 { for (i = 1; i <= NF; i++) if (time[i] && $i != "") $i *= 2 + (NR * 7 + seed) % 11 }
        { print }' seed="$2" "$1/summary.csv" >distorted
    mv distorted "$1/summary.csv"
}

all_for_people() {
    vdsobench report "$1" --full
    vdsobench report "$1" --format mail
    vdsobench report "$@" --full --format markdown
}

@test "nothing for people depends on an emulated time, and CSV and JSON keep it" {
    { usual_rows && extra_rows && crossing_rows | tail -n +2; } >rows
    QUALITY=emulated write_result tcg "${OFF[@]}" emulated=yes <rows
    QUALITY=emulated write_result tcg-audit "${AUDIT[@]}" emulated=yes <rows
    write_counts exact "${OFF[@]}" <rows
    write_counts exact-audit "${AUDIT[@]}" <rows
    vdsobench report tcg --format csv | grep ',getppid,syscall,plain,native,auto,1,.*,200,'
    vdsobench report tcg --format json | jq -e '.results[0].rows[0].ns == 25'
    { all_for_people tcg tcg-audit && all_for_people exact exact-audit; } >before
    local name seed=0
    for name in tcg tcg-audit exact exact-audit; do distort_times $name $((seed++)); done
    vdsobench report tcg --format json | jq -e '.results[0].rows[0].ns == 125'
    { all_for_people tcg tcg-audit && all_for_people exact exact-audit; } | diff before -
}

@test "an emulated result says where each call runs, and has no plot" {
    usual_rows | QUALITY=emulated write_result r emulated=yes
    run -0 vdsobench report r -o page
    says "clock-gettime-monotonic user user kernel"
    run -1 compgen -G 'page/plot-*'
}

@test "counts have all their digits, and one that varies says so" {
    write_counts r <<ROWS
getppid syscall kernel 349
getrandom-4096 syscall kernel 70123
getrandom-16 vdso user 98.166667
getcpu syscall kernel 400.001
time syscall kernel 812.4 varies=3
ROWS
    run -0 vdsobench report r -o page
    says "instructions are not time"
    says "getrandom-4096 - 70123"
    says "getrandom-16 98.17"
    says "getcpu - 400.001"
    says "time - 812 ±3 v"
    says "v the count varies"
    says "getppid by syscall, costs 349 instructions."
    never_says " ns"
    grep -q 'instructions are not time' page/index.html
    grep -q 'instructions per call, not time' page/plot-cost.svg
}

@test "conditions are ranked by the instructions that they add, down to one" {
    write_counts r <<ROWS
getppid syscall kernel 349
getppid syscall kernel 349 condition=ssbd
getppid syscall kernel 350 condition=stibp
getppid syscall kernel 523.5 condition=seccomp-args
ROWS
    run -0 vdsobench report r
    says "1 seccomp-args getppid by syscall +174.50 +50 ! 1/1"
    says "2 stibp getppid by syscall +1 +0.287 ! 1/1"
    says "- ssbd getppid by syscall 0 0 0/1"
}

@test "a state is priced in instructions, at entry and in the crossings" {
    crossing_rows 350 | write_counts off "${ALL_OFF[@]}"
    crossing_rows 351 2600 | write_counts pti "${PTI_ON[@]}"
    run -0 vdsobench report off pti -o page
    grep -q page-fault page/plot-crossings.svg
    [[ $(<page/plot-crossings.svg) != *cpuid* ]]
    says "item system call deep call fault switch -"
    says "PTI +1 +1 +1 +50 remainder 0 0 0 0 all mitigations +1 +1 +1 +50"
    says "the mitigations add 1 instruction to a system call"
    says "the mitigations add 50 instructions to a switch"
    says "getppid syscall 350 351 +1 ≠"
    never_says "of a core"
    never_says "×"
}

@test "unlike counts are shown, but not set against each other" {
    usual_rows 200 | write_counts off "${OFF[@]}"
    local setting
    for setting in boot.cpu_model=Skylake boot.qemu=10.0.0 worker.native.sha256=11ee; do
        usual_rows 277 | write_counts audit "${AUDIT[@]}" $setting
        run -0 vdsobench report off audit --full
        says "Unlike counts: those of #2 are not set or plotted against those of #1"
        says "getppid syscall 200 277 empty-loop"
        never_says "+77"
        never_says "77 more"
        never_says "mitigations add"
    done
    vdsobench report off audit -o page
    grep -qw off page/plot-getppid.svg
    run -1 grep -lw audit page/plot-*.svg
}

@test "counts and times share no ratio and no plot" {
    usual_rows 200 | write_result real
    usual_rows 350 | write_counts exact
    run -0 vdsobench report real exact -o page
    says "real, ns exact, instructions"
    never_says "×"
    run -1 grep -w exact page/plot-getppid.svg
    run -1 grep -w real page/plot-getppid-instructions.svg
    run -2 vdsobench report real exact --relative
    says "--relative does not go with exact results"
    run -2 vdsobench report exact --format vdsotest
}

@test "an emulated result is no baseline for counts, unless it is asked for" {
    usual_rows | QUALITY=emulated write_result tcg emulated=yes "${OFF[@]}"
    usual_rows 200 | write_counts plain
    usual_rows 201 | write_counts audit "${AUDIT[@]}"
    run -0 vdsobench report tcg plain audit
    says "plain (baseline)"
    says "booted with audit=1 +1"
    run -0 vdsobench report tcg plain audit --baseline tcg
    says "tcg (baseline)"
}

@test "emulated results are not described as if they had costs" {
    usual_rows | QUALITY=emulated write_result a emulated=yes
    usual_rows | sed 's/ user / kernel /' |
        QUALITY=emulated write_result b emulated=yes "${AUDIT[@]}" kernel.release=9.9
    run -0 vdsobench report a b --full
    never_says "The bill"
    never_says "95% interval"
    run -0 vdsobench report a b
    never_says "≠"
}

@test "an exact result is repeated by boot, with the user's options" {
    local common=(guest=tcg kernel.release=6.1 "command=vdsobench run --case getppid --method exact")
    usual_rows 200 | write_counts a "${common[@]}" kernel.options=tsc=reliable clocksource.before=tsc
    usual_rows 201 | write_counts b "${common[@]}" "kernel.options=tsc=reliable clocksource=hpet" \
        clocksource.before=hpet
    usual_rows 200 | write_counts other "${common[@]}" kernel.options=tsc=reliable cpu.model=Other
    run -0 vdsobench report a b other --full --rate 5
    says "vdsobench boot --exact --kernel vmlinuz-6.1 --cpu-model max -o DIR -- --case getppid"
    says "--cpu-model max --append clocksource=hpet -o DIR --"
    never_says "--method exact"
    says "--rate does not apply to exact results"
}
