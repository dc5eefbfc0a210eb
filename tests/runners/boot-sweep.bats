#!/usr/bin/env bats
# `boot --sweep` against a stand-in for QEMU, whose made-up kernel obeys its boot options.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # the mock expands the variables; `run` sets stderr

load ../common
load images

# The kernel has PTI, retpolines with the BHI loop, and what no boot can switch. It overlooks the
# option $IGNORED. ./boots gets a line for each boot, with its options, and then $BEFORE runs.
guest() {
    local options pti='Mitigation: PTI' v2='Mitigation: Retpolines' bhi='SW loop' stack=on entry=700
    options=$(sed -n '/^-append$/{n;s/.*panic=-1 *//p}' arguments)
    echo "${options:-none}" >>boots
    boot=$(wc -l <boots)
    eval "${BEFORE:-}"
    given() { [[ " ${options/${IGNORED:-}/} " == *\ @($1)\ * ]]; }
    given 'pti=off|mitigations=off' && pti=Vulnerable entry=$((entry - 400))
    given 'spectre_bhi=off|spectre_v2=off|mitigations=off' && bhi=Vulnerable entry=$((entry - 200))
    given 'spectre_v2=off|mitigations=off' && v2=Vulnerable entry=$((entry - 100))
    given randomize_kstack_offset=off && stack=off
    local kind=(--meta guest=kvm)
    grep -qx kvm arguments || kind=(--exact)
    RESULT=made/$$
    synthesize "$RESULT" "${kind[@]}" --seed "$boot" --entry "$entry" --meta \
        "mitigation.meltdown=$pti,mitigation.spectre_v2=$v2; BHI: $bhi,kernel.audit=off" --meta \
        "kernel.stack_randomisation=$stack,mitigation.l1tf=Mitigation: PTE Inversion" --meta \
        "mitigation.novel=Mitigation: Something new${META:+,$META}"
    answer
}

setup() {
    [[ $(uname -m) == @(x86_64|aarch64) ]] || skip "guests are x86-64 or arm64"
    cd "$BATS_TEST_TMPDIR" || return
    fake_kernel >image
    GUEST="$(declare -f guest); guest"
    export GUEST KVM_ERROR=0
    BOOT=(env "LD_PRELOAD=$BUILD/tests/preload/kvm_access.so"
        "ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0"
        vdsobench boot --qemu "$BATS_TEST_DIRNAME/mock-qemu.sh" --kernel image -o out)
}

sweep() {
    "${BOOT[@]}" --sweep "$@"
}

# says TEXT   The last `run` did, wherever its lines were broken.
says() {
    [[ $(tr -s ' \n' ' ' <<<"$output") == *"$1"* ]]
}

# meta BOOT KEY
meta() {
    sed -n "s/^$2,//p" "out/$1/meta.csv"
}

# job_has WORD   It is among run's arguments in the last guest.
job_has() {
    cpio -i --quiet --to-stdout '*vdsobench-job' <initramfs | grep -qa -- "$1"
}

ROUND='mitigations=off randomize_kstack_offset=off
none
pti=off
randomize_kstack_offset=off
spectre_bhi=off
spectre_bhi=off spectre_v2=off'

@test "under KVM the defaults give the plan, and five rounds follow it in random orders" {
    run -0 sweep
    grep -x kvm arguments
    says 'a round has 6 boots: defaults, all-off, no-pti, no-bhi, no-spectre-v2 and no-stack-randomisation'
    says 'prices PTE inversion and the unknown "novel: Something new" (`vdsobench plan out` says why)'
    says '29 boots to go for 5 rounds, which will take about'
    says 'boot 5 of no-pti: PTI went off, '
    says 'boot 2 of no-spectre-v2: BHI loop and retpolines went off, '
    says 'The dearest is PTI'
    says 'vdsobench report out -o PAGE'
    [[ $(head -1 boots) == none && $(wc -l <boots) == 30 ]]
    split -l 6 boots round-
    for round in round-*; do
        [[ $(sort "$round") == "$ROUND" ]]
    done
    # The last four agree once in 400 million times.
    (($(tail -24 boots | paste - - - - - - | sort -u | wc -l) > 1))
    id=$(sed -n 's/^experiment\t//p' out/experiment.txt)
    [[ $(meta no-pti/4 'boot\.\(sweep\|planned\|number\|count\)') == "$id"$'\nno-pti\n4\n5' ]]
    [[ $(vdsobench report out --format json | jq '.results | length') == 30 ]]
    run -1 vdsobench compare out/no-pti out/defaults
    says 'Verdict: slower'
    run -0 vdsobench compare out/defaults out/no-pti
}

@test "--exact takes one round of the crossings, and --append is in all boots that it does not undo" {
    run -0 sweep --exact --append 'pti=on  quiet'
    [[ $(wc -l <boots) == 6 && $(grep -c quiet boots) == 6 ]]
    [[ $(meta no-pti/1 kernel.options) == 'quiet pti=off' ]]
    [[ $(meta no-bhi/1 kernel.options) == 'pti=on quiet spectre_bhi=off' ]]
    job_has --suite=crossings
}

@test "an option of the plan is recorded in full, though the guest does not know it" {
    export META='mitigation.spec_rstack_overflow=Mitigation: Safe RET'
    run -1 sweep --exact -- --case getppid
    [[ $(meta no-srso/1 kernel.options) == spec_rstack_overflow=microcode ]]
    job_has getppid
    run -1 job_has --suite=crossings
}

@test "a boot that deviates is kept, named, not repeated, and gives exit 1 from then on" {
    export IGNORED=pti=off
    run -1 sweep --boots 2
    says 'boot 1 of no-pti: not as planned: PTI stayed on, '
    says 'no-pti did not go as planned: PTI stayed on'
    [[ $(echo out/no-pti/*) == out/no-pti/1 && $(wc -l <boots) == 11 ]]
    run -1 sweep --boots 2
    says 'no-pti did not go as planned: PTI stayed on'
    [[ $(wc -l <boots) == 11 ]]
}

@test "it is repeated while another is priced against it" {
    export BEFORE='[[ $options != spectre_bhi=off ]] || META=cpu.microcode=0x2'
    run -1 sweep --boots 2
    says 'no-bhi did not go as planned: microcode changed too'
    [[ -e out/no-bhi/2 ]]
}

@test "the same command goes on after a kill or a failed boot, and --boots adds rounds" {
    export BEFORE='((boot != 3)) || { kill -KILL $PPID; exit; }
        ((boot != 5)) || { echo "Kernel panic - not syncing: x"; exit; }'
    run -137 sweep --exact
    cp -r out/defaults/1 first
    run -2 sweep --exact
    says 'out holds 2 boots already'
    says '3 boots to go for 1 round'
    says 'the guest stopped without a result (Kernel panic'
    grep 'Kernel panic' out/*/1.console.log
    run -0 sweep --exact
    [[ $(wc -l <boots) == 8 && $(echo out/*/* | wc -w) == 6 ]]
    run -0 sweep --exact --boots 2
    [[ $(tail -n +9 boots | sort) == "$ROUND" ]]
    diff -r first out/defaults/1
}

@test "another design, a second writer and a boot from elsewhere are refused" {
    export SECOND="${BOOT[*]} --sweep --exact"
    export BEFORE='((boot > 1)) || $SECOND 2>second || echo $? >>second'
    sweep --exact
    [[ $(<second) == $'vdsobench: another vdsobench is writing out\n2' ]]
    cp -r out before
    while IFS='|' read -r options difference; do
        # shellcheck disable=SC2086
        run -2 "${BOOT[@]}" $options
        [[ $output == *'out holds another experiment, which differs in '*"$difference"* ]]
    done <<'END'
--sweep|--exact (it was on)
--sweep --exact --append pti=on|the boot options (it was none)
--sweep --exact --cpu-model EPYC|--cpu-model (it was max
--sweep --exact -- --case getppid|run's options
--exact --base-append pti=on|--sweep (it was on)
END
    run -2 "${BOOT[@]}" --exact
    diff -r before out
    cp -r out/no-pti/1 out/no-pti/2
    run -2 sweep --exact --boots 2
    says 'out/no-pti/2 is not that boot of this sweep'
    mkdir mine && touch mine/notes
    run -2 sweep --exact -o mine
    [[ $(ls -A mine) == notes && $(wc -l <boots) == 6 ]]
}

@test "a guest with nothing to switch says so after one boot" {
    export META='mitigation.meltdown=Not affected,mitigation.spectre_v2=Vulnerable'
    run -2 sweep --append randomize_kstack_offset=off
    says 'the guest has nothing to switch off: it has no mitigation on that a boot option can price'
    [[ $(wc -l <boots) == 1 && -e out/defaults/1/summary.csv ]]
}

@test "so does one that measured no boundary after all" {
    GUEST+='; sed -i "/^getp/d" "$RESULT/summary.csv"; sed -i /^rows,/d "$RESULT/meta.csv"; answer'
    run -2 sweep --exact
    says "the guest measured none of the bill's boundaries"
    [[ $(wc -l <boots) == 1 ]]
}

@test "plain emulation is refused before the kernel is read, with the cause and the remedy" {
    rm image
    run -2 sweep --accel tcg
    says 'since --accel is tcg: add --exact'
    KVM_ERROR=13 run -2 sweep
    says 'since /dev/kvm cannot be used (Permission denied): add --exact'
    [[ ! -e out ]]
}

@test "so are the options of a comparison, and cases that cross no boundary" {
    for option in --base-kernel=image --base-append= --threshold=1 --floor=1 --strict --accept=file; do
        run -2 sweep --exact "$option"
        says '--sweep chooses its own boots'
    done
    run -128 sweep --exact --bisect
    for options in '--case time' '--case signal,futex-wake' '--case getppid,time --path vdso' '--path vdso' '--suite clocks'; do
        # shellcheck disable=SC2086
        run -2 sweep --exact -- $options
        says "none of the bill's boundaries to price"
    done
    [[ ! -e boots && ! -e out ]]
}
