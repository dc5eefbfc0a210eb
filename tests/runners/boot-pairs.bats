#!/usr/bin/env bats
# `boot` with a base, and --bisect, against a stand-in for QEMU that answers with made-up results.
# shellcheck disable=SC2016,SC2154 # the mock expands a kernel's commands; `run` sets stderr

load ../common
load images

# A kernel's last line says what its guest does: `counts` answers with a result, by synthesize's
# options. ./boots gets a line for each boot, with its boot options.
export GUEST='kernel=$(sed -n "/^-kernel$/{n;p}" arguments)
    sed -n "/^-append$/{n;s/.*panic=-1 *//p}" arguments >>boots
    boot=$(wc -l <boots) RESULT=made/$$
    seed=$(((boot + 1) / 2))$(tail -1 "$kernel" | wc -c)
    counts() { synthesize $RESULT --exact --seed $seed --meta guest=tcg "$@" && answer; }
    eval "$(tail -1 "$kernel")"'

# kernel NAME COMMANDS
kernel() {
    { cat image && printf '\n%s\n' "$2"; } >"$1"
}

setup() {
    [[ $(uname -m) == @(x86_64|aarch64) ]] || skip "guests are x86-64 or arm64"
    cd "$BATS_TEST_TMPDIR" || return
    mkdir tmp
    export TMPDIR=$PWD/tmp
    fake_kernel >image
    BOOT=(vdsobench boot --exact --qemu "$BATS_TEST_DIRNAME/mock-qemu.sh"
        --base-kernel old --kernel new)
}

pairs() {
    "${BOOT[@]}" -o out "$@"
}

bisect() {
    "${BOOT[@]}" --bisect "$@"
}

# Kernels some of whose counts scatter too much for a few pairs to settle them.
unsettled() {
    kernel old "${1:-true}; counts --run-noise 0.1"
    kernel new "${1:-true}; counts --run-noise 0.1 # new"
}

# meta BOOT KEY
meta() {
    sed -n "s/^$2,//p" "out/$1/meta.csv"
}

# says TEXT   The last `run` did, wherever its lines were broken.
says() {
    [[ $(tr -s ' \n' ' ' <<<"$output") == *"$1"* ]]
}

@test "pairs are booted in either order, a line each, up to the limit" {
    unsettled
    run -3 --separate-stderr pairs --threshold 0.1 --append new --base-append base
    [[ $(grep -cE '^vdsobench: boot [0-9]+ of (BASE: old|NEW: new), ' <<<"$stderr") == 40 ]]
    [[ $(wc -l <<<"$stderr") == 43 ]]
    says 'Stopped unsettled at the limit of --boots, after 20 pairs'
    # Either side comes first in all 20 once in half a million times.
    [[ $(paste - - <boots | sort -u) == $'base\tnew\nnew\tbase' ]]
    number=0
    while read -r first second; do
        number=$((number + 1))
        [[ $(meta "$first/$number" boot.order) == 1 && $(meta "$second/$number" boot.order) == 2 ]]
    done < <(paste - - <boots)
    id=$(sed -n 's/^experiment\t//p' out/experiment.txt)
    [[ $(meta new/7 'boot\.\(experiment\|side\|number\|count\)') == "$id"$'\nnew\n7\n20' ]]
    [[ $(meta base/7 boot.kernel_sha256) == "$(sha256sum <old | cut -c-64)" ]]
    [[ ${output//$'\n '/} =~ 'the most variable by '(9|1[0-3])\. ]]
}

@test "it stops once the verdict is settled, with the status that compare gives" {
    kernel old counts
    while read -r status verdict change options; do
        kernel new "counts --run-noise 0.01 --case getrandom-* --$change"
        # shellcheck disable=SC2086
        run "-$status" pairs --boots 40 $options
        says "Verdict: $verdict"
        [[ $output == *'Settled after'* && ! -e out/new/40 ]]
        # shellcheck disable=SC2086
        run "-$status" vdsobench compare $options out/base out/new
        rm -r out
    done <<'END'
1 slower slowdown=0.2
0 same slowdown=0.2 --threshold 50
1 fallback hpet
END
}

@test "one exact pair finds one instruction" {
    kernel old counts
    kernel new 'counts --case getppid --added 1'
    run -1 pairs --threshold 0
    says 'Settled after 1 pair'
    [[ $(wc -l <boots) == 2 ]]
}

@test "--base-append alone compares options on one kernel, and --append alone is for both" {
    kernel new counts
    run -0 "${BOOT[@]/#old/new}" -o both --append a=1
    run -0 "${BOOT[@]:0:5}" -o out --kernel new --append pti=on --base-append ''
    [[ $(head -2 boots) == $'a=1\na=1' && $(tail -2 boots | sort) == $'\npti=on' ]]
}

@test "the same command goes on after any signal, and sets a lone boot aside" {
    for signal in INT KILL; do
        rm -rf out boots
        unsettled "if ((boot == 4)); then kill -$signal \$PPID; exec sleep 600; fi"
        run "-$((128 + $(kill -l $signal)))" pairs --boots 2
        cp -r out/base/1 "first-$signal"
        run -3 pairs --boots 2
        says 'out holds 1 pair already'
        says 'Not judged, from interrupted pairs: out/aside/'
        diff -r "first-$signal" out/base/1
        [[ $(wc -l <boots) == 6 && $(echo out/*/*) == out/aside/*-2\ out/base/[1]*out/new/2 ]]
    done
}

@test "a finished experiment boots no more, unless --boots is raised" {
    unsettled
    run -3 pairs --boots 1
    run -3 pairs --boots 1
    [[ $(wc -l <boots) == 2 ]]
    run -3 pairs --boots 2
    [[ $(wc -l <boots) == 4 && $(meta new/2 boot.experiment) == "$(meta base/1 boot.experiment)" ]]
}

@test "another experiment is refused, by what differs, and nothing is touched" {
    unsettled
    run -3 pairs --boots 1
    cp -r out before
    kernel rebuilt counts
    while IFS='|' read -r options difference; do
        # shellcheck disable=SC2086
        run -2 pairs $options
        says "out holds another experiment, which differs in $difference"
    done <<'END'
--kernel rebuilt|NEW's kernel
--base-append pti=on|BASE's boot options (it was none)
--memory 512|--memory (it was 1024)
-- --case getppid|run's options
END
    diff -r before out
    mkdir mine && touch mine/notes
    run -2 pairs -o mine
    [[ $output == *'mine is not empty'* && $(ls -A mine) == notes ]]
}

@test "so is a boot from elsewhere, and a second command on the folder" {
    export SECOND="${BOOT[*]} -o out"
    unsettled '((boot > 1)) || $SECOND 2>second || echo $? >>second'
    run -3 pairs --boots 1
    [[ $(<second) == $'vdsobench: another vdsobench is writing out\n2' ]]
    sed -i 's/^boot.experiment,/&0/' out/new/1/meta.csv
    run -2 pairs
    says 'out/new/1 is no boot of this experiment'
}

@test "a failed boot gives exit 2; NEW's keeps the experiment from passing, and BASE's does not" {
    flaky='if [[ ! -e failed ]]; then touch failed; echo "Kernel panic - not syncing: x"; else counts; fi'
    kernel old counts && kernel new "$flaky"
    run -2 pairs
    says 'boot 1 of NEW: the guest stopped without a result (Kernel panic'
    run -3 pairs
    says 1.console.log
    rm -r out failed
    kernel old "$flaky" && kernel new counts
    run -2 pairs
    run -0 pairs
    says out/aside/base-1.console.log
}

@test "options that need a base are refused without one" {
    kernel new counts
    for option in --threshold=1 --floor=1 --strict --accept=file; do
        run -2 "${BOOT[@]:0:5}" --kernel new -o out "$option"
        says 'need --base-kernel or --base-append'
    done
    [[ ! -e boots && ! -e out ]]
}

@test "--bisect gives 0 for good, 1 for bad, and 125 for what cannot be judged" {
    kernel old counts
    while IFS='|' read -r status commands message; do
        kernel new "$commands"
        run "-$status" bisect --threshold 2 --boots 4
        says "$message"
        [[ -z $(ls -A tmp) ]]
    done <<'END'
0|counts --case getppid --added 1|Verdict: same
1|counts --case getppid --added 50|Verdict: slower
1|counts --hpet|Verdict: fallback
125|counts --run-noise 0.1|NEW cannot be judged; exit status 125 skips
END
}

@test "a candidate that panics or hangs is skipped, and its log is kept" {
    kernel old counts
    kernel new 'echo "Kernel panic - not syncing: x"'
    run -125 bisect
    grep 'Kernel panic' tmp/*/new/1.console.log
    kernel new 'exec sleep 600'
    run -125 bisect --timeout 3 -o out
    grep hung "out/$(sha256sum <new | cut -c-12)/new/1.console.log"
}

@test "a mistake in the command stops the bisection before any boot" {
    kernel old counts && kernel new counts
    for mistake in --treshold=1 --threshold=x --boots --kernel=absent --base-kernel=absent \
        --accept=absent --qemu=./absent --smp=2 '-- --case getpud' '-o image'; do
        # shellcheck disable=SC2086
        run -128 bisect $mistake
    done
    run -128 vdsobench boot --wrong --bisect
    run -128 vdsobench bot --bisect
    run -128 "${BOOT[@]}" --bisec
    run -128 "${BOOT[@]}" -- --bisect
    run -128 "${BOOT[@]:0:5}" --bisect --kernel new
    says '--bisect needs --base-kernel'
    run -128 "${BOOT[@]/--exact/--accel=tcg}" --bisect
    says 'add --exact'
    [[ ! -e boots && -z $(ls -A tmp) ]]
}

@test "so does a base that does not boot or cannot pass, a failure of QEMU, and an interrupt" {
    kernel old true && kernel new true
    run -128 bisect
    says 'boot 1 of BASE: the guest stopped'
    kernel old 'counts; : >report; answer file/verify.ktap report' && kernel new counts
    run -128 bisect
    says 'no commit could be good: BASE itself cannot pass'
    kernel old counts && kernel new 'exit 1'
    run -128 bisect
    says 'mock-qemu.sh exited with 1'
    kernel new 'kill -INT $PPID; exec sleep 600'
    run -130 bisect
}

@test "the verdict line has the status that git gets" {
    kernel old counts && kernel new 'counts --run-noise 0.1'
    run -125 bisect --threshold 2 --boots 1
    says 'Verdict: inconclusive (exit status 125)'
    kernel old 'counts; : >report; answer file/verify.ktap report' && kernel new counts
    run -128 bisect
    says '(exit status 128)'
    kernel old 'counts; printf "KTAP version 1\n1..1\nok 1 a\n" >report; answer file/verify.ktap report'
    run -3 pairs --strict
    says '; cannot be settled'
}

@test "every appended option is recorded once, shown as a change, and repeated" {
    kernel old 'counts --meta kernel.options=tsc=reliable'
    kernel new 'counts --meta "kernel.options=tsc=reliable pti=on"'
    run -0 pairs --base-append '' --append 'slub_debug=F  pti=on foo=1'
    [[ $(meta base/1 kernel.options) == tsc=reliable ]]
    [[ $(meta new/1 kernel.options) == 'tsc=reliable slub_debug=F pti=on foo=1' ]]
    says 'boot options: tsc=reliable → tsc=reliable slub_debug=F pti=on foo=1' ||
        says 'boot options: tsc=reliable -> tsc=reliable slub_debug=F pti=on foo=1'
    echo 'command,vdsobench run --method exact --time 1' >line
    sed -i -e '/^command,/d' -e '1r line' out/*/1/meta.csv
    vdsobench compare out/base out/new -o page
    grep -x 'vdsobench boot --exact --kernel [^ ]* --cpu-model [^ ]* -o BASE -- --time 1' page/report.md
    grep -F -- "--append 'slub_debug=F pti=on foo=1' -o NEW -- --time 1" page/report.md
}

@test "an appended option's long value is not recorded, unless the guest knows the option" {
    kernel new 'counts --meta kernel.options=spectre_v2=retpoline'
    "${BOOT[@]:0:5}" --kernel new -o out --append 'spectre_v2=retpoline root=/dev/secret /home/me quiet'
    [[ $(meta 1 kernel.options) == 'spectre_v2=retpoline root=#'????' #'????' quiet' ]]
}

@test "boots that differ in any appended option do not pool" {
    kernel new counts
    for option in foo=1 foo=2; do
        "${BOOT[@]:0:5}" --kernel new -o "both/$option" --append $option
    done
    run -2 vdsobench compare both both/foo=1
    says "kernel.options is 'foo=2', not 'foo=1'"
}

@test "report passes over boots that were set aside, and takes BASE as its baseline" {
    kernel old counts && kernel new 'counts --case getppid --added 1'
    run -0 pairs --base-append '' --append mitigations=off
    mkdir out/aside
    cp -r out/new/1 out/aside/new-1
    run -0 vdsobench report out
    says 'in 2 results'
    says 'base/1 (baseline)'
    says 'booted with mitigations=off +1'
    vdsobench report out/aside/new-1
    rm out/experiment.txt
    run -0 vdsobench report out
    says 'in 3 results'
}
