#!/usr/bin/env bats
# What `compare` makes of wrappers, profiles, libraries, plug-ins, crossings and working sets.

load ../common
load ../report/results

SUMMARY_COLUMNS+=" cycles_mean cycles_mean_lo cycles_mean_hi"
SKIPPED="unknown - status=unavailable"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# result DIR ROWS [KEY=VALUE]...: with a plain row that passes.
result() {
    printf '%s\n' "getppid syscall kernel 200" ${2:+"$2"} | write_result "$1" "${@:3}"
}

# caveats BASE NEW CODES: the pass has exactly these, as CODE/SIDE, and --strict heeds them.
caveats() {
    run -0 vdsobench compare --format json "$1" "$2"
    [ "$(jq -r '[.objections[] | "\(.code)/\(.side // "")"] | join(" ")' <<<"$output")" = "$3" ]
    run "-$((${#3} ? 3 : 0))" vdsobench compare --strict "$1" "$2"
}

@test "asked: a condition of the user's own without a measured row is named, with its reason" {
    for condition in w ssbd+w seccomp=p.json preload=x.so working-set=1M; do
        for side in a b; do
            result $side "getppid syscall $SKIPPED condition=$condition reason=it_broke reason_code=condition" \
                condition.w.wrapper=env
        done
        result sound "getppid syscall kernel 300 condition=$condition" condition.w.wrapper=env
        result without ""
        caveats a b not-measured/
        says "each side could not measure what was asked for: $condition (it broke)"
        caveats a sound not-measured/BASE
        caveats without b not-measured/NEW
    done
}

@test "asked: so are a plug-in's case that cannot set up, and a crossing that is unproved" {
    for side in a b; do
        result $side "mine libc $SKIPPED suite=plugin reason=no_data reason_code=set-up
signal syscall $SKIPPED suite=crossings crossing=signal reason=none_came reason_code=unproved"
    done
    caveats a b not-measured/
    says "mine (no data), signal (none came)"
}

@test "asked: a denied call, and what the machine lacks, are plain skips" {
    for side in a b; do
        result $side "getppid syscall kernel 300 condition=seccomp=p.json
getcpu syscall $SKIPPED condition=seccomp=p.json reason=denied reason_code=condition
getppid syscall $SKIPPED condition=ssbd reason=forced_off reason_code=condition
mine vdso $SKIPPED suite=plugin reason=absent reason_code=no-symbol
verw inline $SKIPPED suite=crossings reason=absent reason_code=not-in-kernel"
    done
    caveats a b ""
}

@test "asked: another wrapper, profile, library or plug-in is a caveat, and does not pool" {
    local rows="mine libc user 9 suite=plugin" condition key
    for condition in w seccomp=p.json preload=x.so; do
        rows+=$'\n'"getppid syscall kernel 300 condition=$condition"
    done
    for key in condition.w.wrapper{,.sha256} condition.{seccomp=p.json,preload=x.so}.sha256 plugin.m.so.sha256; do
        for side in two/a:one two/b:other same:one; do
            result "${side%:*}" "$rows" "KEY=${side#*:}"
            sed -i "s/^KEY,/$key,/" "${side%:*}/meta.csv"
        done
        result unsaid "$rows"
        caveats two/a same ""
        caveats two/a two/b other-code/
        caveats two/a unsaid other-code/
        run -2 vdsobench compare two same
    done
    result two/b "$rows" plugin.renamed.so.sha256=other
    caveats two/a two/b other-code/
    says "m.so, renamed.so"
    run -2 vdsobench compare two same
    result two/b "$rows" plugin.renamed.so.sha256=one
    caveats two/a two/b ""
}

@test "asked: a wrapper's digest tells commands apart, and is not shown" {
    for side in a b; do
        vdsobench run --method fixed --case getppid --path libc --under "w=env  'PIN=$side'" -o $side
    done
    digest=$(printf 'env\0PIN=a\0' | sha256sum | cut -c1-64)
    grep -qx "condition.w.wrapper.sha256,$digest" a/meta.csv
    run vdsobench compare --format json a b
    jq -e 'any(.objections[]; .code == "other-code")' <<<"$output"
    says '"command 2"'
    never_says "${digest:0:8}"
    run -0 vdsobench report --full a b
    never_says "${digest:0:8}"
}

@test "asked: an ok row whose count no run would accept is refused" {
    for row in fault:0:2 fault:0.949:2 fault:0.95:0 signal:1.05:0 signal:1.06:2 switch:0:2 switch:1.3:0 switch:2:2; do
        IFS=: read -r crossing count expected <<<"$row"
        result a "x syscall kernel 2000 suite=crossings crossing=$crossing crossings_per_call=$count"
        run "-$expected" vdsobench compare a a
    done
    says "crossings_per_call is 2"
    result a "x syscall kernel 600000 suite=crossings crossing=switch crossings_per_call=2"
    run -0 vdsobench compare a a
}

@test "asked: a crossing needs its count and the same boundary, and is not judged by an unknown entry" {
    crossing_rows | write_result a
    crossing_rows | write_result b
    caveats a b ""
    says "Judged: 12 of 12 rows by cost and 10 by entry."
    crossing_rows | sed '/^page-fault/s/crossings_per_call=1//' | write_result b
    caveats a b uncounted/
    caveats b a uncounted/
    crossing_rows | sed 's/crossing=vmexit/crossing=none/' | write_result b
    caveats a b other-crossing/
}

@test "asked: a noisy cost amid work is no bound, so it neither passes nor convicts" {
    local row="getppid syscall kernel"
    result quiet "$row 2000 condition=working-set=1M"
    result noisy "$row 100 condition=working-set=1M quality=noisy"
    run -3 vdsobench compare quiet noisy
    says "NEW was noisy"
    says "≈100"
    never_says "≤"
    run -3 vdsobench compare noisy quiet
    says "BASE was noisy"
    result some/1 "$row 2000 condition=working-set=1M"
    result some/2 "$row 100 condition=working-set=1M quality=noisy"
    run -3 vdsobench compare --strict quiet some
    says "noisy runs were left out"
}
