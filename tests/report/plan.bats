#!/usr/bin/env bats
# `plan`: which boots price a machine's mitigations, and which of them a folder has.
load ../common
load results
load hosts

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# boot DIR KEY=VALUE...
boot() {
    echo "getppid syscall kernel 100" | write_result "$@"
}

# The boots of the plan, one a line, as NAME: OPTIONS.
boots_of() {
    vdsobench plan "$@" --format json | jq -r '.plans[].boots[] | "\(.name): \(.add)"'
}

# Its mitigations, as TITLE: HOW IT IS PRICED.
mitigations_of() {
    vdsobench plan "$@" --format json |
        jq -r '.plans[].mitigations[] | "\(.title): \(.against // .priced_by)"'
}

@test "Skylake: buffer clearing goes together, and IBRS is set against a boot without what goes with it" {
    boot r "${SKYLAKE[@]}"
    diff <(boots_of r) - <<EOF
defaults: 
all-off: mitigations=off randomize_kstack_offset=off audit=0
no-pti: pti=off
no-buffer-clearing: mds=off tsx_async_abort=off mmio_stale_data=off reg_file_data_sampling=off
no-bhi: spectre_bhi=off
no-spectre-v2-user: spectre_v2_user=off
control-spectre-v2: spectre_bhi=off spectre_v2_user=off
no-spectre-v2: spectre_bhi=off spectre_v2_user=off spectre_v2=off
no-swapgs: nospectre_v1
no-srbds: srbds=off
no-stack-randomisation: randomize_kstack_offset=off
no-audit: audit=0
EOF
    diff <(mitigations_of r | grep -v ': defaults$') - <<EOF
IBRS + RSB filling: control-spectre-v2
opt-in SSBD: condition
GDS: not-measured
L1TF flush: not-measured
VMSCAPE: not-measured
Spectre v1: no-switch
PTE inversion: no-switch
EOF
    run -0 vdsobench plan r
    says "MDS + MMIO: these can only go together."
    says "have no switch of their own. spectre_v2=off also changes BHI loop and opt-in IBPB + opt-in STIBP"
    says "audit: sysfs does not list it; mitigations=off leaves it on."
    [ "$(widest_line)" -le 100 ]
}

@test "in a guest, what microcode does gets no boot" {
    boot r "${SKYLAKE[@]}" hypervisor=KVM "mitigation.srbds=Unknown: Dependent on hypervisor status"
    run -0 vdsobench plan r
    says "SRBDS: no boot, since srbds=off does nothing in a guest"
    says "GDS: no boot, since gather_data_sampling=off does nothing in a guest"
    never_says no-srbds
}

@test "Zen 2: Safe RET runs without its microcode, and Retbleed's thunk forces STIBP" {
    boot r "${ZEN2[@]}"
    diff <(boots_of r) - <<EOF
defaults: 
all-off: mitigations=off
no-spectre-v2-user: spectre_v2_user=off
no-retbleed: spectre_v2_user=off retbleed=off
no-srso: spec_rstack_overflow=microcode
no-spectre-v2: spectre_v2_user=off spectre_v2=off
no-swapgs: nospectre_v1
EOF
    boot r "${ZEN2[@]}" "mitigation.spectre_v2=Mitigation: Retpolines; IBPB: conditional; STIBP: disabled"
    boots_of r | grep -x 'no-retbleed: retbleed=off'
}

@test "arm64: KASLR may force KPTI unseen, and mitigations=off does not end it" {
    boot r "${CORTEX_A72[@]}"
    diff <(boots_of r) - <<EOF
defaults: 
all-off: mitigations=off kpti=0
no-kpti: kpti=0
no-bhb: nospectre_bhb
no-spectre-v2: nospectre_bhb nospectre_v2
EOF
    run -0 vdsobench plan r
    says "KPTI: sysfs does not list it, and whether it is on is not recorded"
}

@test "the wordings of kernels old and new are known, with what each has on" {
    local file text title
    while IFS='|' read -r file text title; do
        boot r "${BARE[@]}" "mitigation.$file=$text"
        echo "$file: $text"
        [ "$(vdsobench plan r --format json | jq -r '[.plans[].mitigations[].title] | join("/")')" = "$title" ]
    done <<EOF
spectre_v2|Mitigation: Full generic retpoline, IBPB, IBRS_FW|always-on IBPB/retpolines
spectre_v2|Mitigation: Full AMD retpoline, IBPB: conditional, STIBP: forced, RSB filling|opt-in IBPB + always-on STIBP/LFENCE + RSB filling
spectre_v2|Mitigation: Enhanced IBRS, IBPB|always-on IBPB/eIBRS
spectre_v2|Mitigation: Retpolines, IBPB: conditional, IBRS_FW, STIBP: disabled, RSB filling, PBRSB-eIBRS: Not affected|opt-in IBPB/retpolines + RSB filling
spectre_v2|Mitigation: Enhanced / Automatic IBRS, IBPB: conditional, STIBP: always-on, RSB filling, PBRSB-eIBRS: Not affected|opt-in IBPB + always-on STIBP/eIBRS + RSB filling
spectre_v2|Mitigation: IBRS (kernel), IBPB|always-on IBPB/IBRS
spectre_v2|Mitigation: Enhanced / Automatic IBRS + Retpolines; PBRSB-eIBRS: SW sequence; BHI: Retpoline|retpolines + eIBRS
spectre_v2|Mitigation: Enhanced / Automatic IBRS; BHI: BHI_DIS_S - vulnerable module loaded|BHI_DIS_S/eIBRS
spectre_v2|Vulnerable, IBPB: disabled, STIBP: disabled, PBRSB-eIBRS: Vulnerable|
spectre_v2|Vulnerable; BHI: Vulnerable, KVM: SW loop|
spectre_v1|Mitigation: Load fences, usercopy/swapgs barriers and __user pointer sanitization|swapgs barriers/Spectre v1
spectre_v1|${V1_OFF#*=}|Spectre v1
mds|Vulnerable: Clear CPU buffers attempted, no microcode; SMT Host state unknown|MDS
mds|Vulnerable; SMT vulnerable|
mmio_stale_data|Unknown: No mitigations|
reg_file_data_sampling|Mitigation: Clear Register File|RFDS
reg_file_data_sampling|Vulnerable: No microcode|
tsa|Mitigation: Clear CPU buffers: user/kernel boundary|TSA
tsa|Mitigation: Clear CPU buffers: VM|
retbleed|Mitigation: Stuffing|call depth tracking
retbleed|Mitigation: Enhanced IBRS|
spec_rstack_overflow|Mitigation: safe RET, no microcode|SRSO
spec_rstack_overflow|Vulnerable: Microcode, no safe RET|
spec_rstack_overflow|Mitigation: IBPB on VMEXIT only|
spec_store_bypass|Mitigation: Speculative Store Bypass disabled|SSBD
spec_store_bypass|Mitigation: Speculative Store Bypass disabled via prctl and seccomp|SSBD under seccomp
indirect_target_selection|Mitigation: Aligned branch/return thunks|ITS
indirect_target_selection|Mitigation: Vulnerable, KVM: Not affected|
indirect_target_selection|Mitigation: Retpolines, Stuffing RSB|call depth tracking
itlb_multihit|KVM: Mitigation: Split huge pages|iTLB multihit
itlb_multihit|KVM: Mitigation: VMX unsupported|
itlb_multihit|Processor vulnerable|
old_microcode|Vulnerable|
EOF
}

@test "a mitigation that it does not know is named as such, in a new file or in a known one" {
    boot r "${SMALL[@]}" "mitigation.novel=Mitigation: Flush all, twice" \
        "mitigation.spectre_v2=Mitigation: Retpolines; XYZ: SW sequence"
    run -0 vdsobench plan r
    says "novel: Flush all, twice: vdsobench does not know this mitigation"
    says "spectre_v2: XYZ: SW sequence: vdsobench does not know this mitigation"
    boot two/1 "${ZEN2[@]}" "mitigation.retbleed=Mitigation: untrained return thunk; XYZ"
    boot two/2 "${ZEN2[@]}" "mitigation.retbleed=Mitigation: untrained return thunk; XYZ"
    vdsobench plan two --format json | jq -e '.plans[0].boots[0].boots == 2'
    boot r "${SMALL[@]}" arch=ppc64le "mitigation.meltdown=Mitigation: RFI Flush"
    mitigations_of r | grep -x 'meltdown: RFI Flush: unknown'
    run -1 grep pti=off <(boots_of r)
}

@test "options that steer a mitigation give way, and SMT stays as it is" {
    boot r "${SMALL[@]}" "kernel.options=mitigations=auto,nosmt pti=on preempt=full" cpu.smt=off
    vdsobench plan r --format json | jq -e '[.plans[].boots[1, 2] | .add, .remove] ==
        ["mitigations=off nosmt", "mitigations=auto,nosmt pti=on", "pti=off nosmt", "pti=on"]'
    boot r "${SMALL[@]}" kernel.options=mitigations=auto,nosmt cpu.smt=on
    boots_of r | grep -x 'all-off: mitigations=off'
    boot r "${ZEN2[@]}" kernel.options=spectre_v2=on
    run -0 vdsobench plan r
    says "For no-spectre-v2-user, also remove spectre_v2=on"
    boot r "${CORTEX_A72[@]}" "$OPT_IN" kernel.options=ssbd=force-on
    boots_of r | grep -x 'no-ssbd: ssbd=kernel'
}

@test "a folder's boots are counted by what they did, and the missing ones named" {
    boot boots/1 "${SMALL[@]}"
    boot boots/2 "${SMALL[@]}" label=again
    boot boots/3 "${SMALL[@]}" boot_hash=boots/1
    boot boots/4 "${SMALL[@]}" "${NO_PTI[@]}" kernel.options=nopti
    boot boots/5 "${SMALL[@]}" kernel.options=spectre_bhi=off
    boot boots/6 "${SMALL[@]}" "${NOTHING[@]}" cpu.microcode=2
    boot boots/7 "${SMALL[@]}" "${NO_V2[@]}" kernel.release=6.13
    run -0 vdsobench plan boots/[1-6]
    says "defaults 2 - the whole cost all-off 1 mitigations=off the total no-pti 1 pti=off PTI no-bhi failed"
    says "no-bhi was booted, but BHI loop stayed on."
    says "Still missing: no-spectre-v2."
    vdsobench plan boots --format json |
        jq -e '[.plans[0].boots[] | select(.missing).name] == ["no-spectre-v2"] and (.plans | length) == 2'
    boot boots/5 "${SMALL[@]}" "${NO_BHI[@]}"
    boot boots/7 "${SMALL[@]}" "${NO_V2[@]}"
    run -0 vdsobench plan boots
    says "No boot is missing"
    says "Fewer than 3 boots give a poor interval: defaults, all-off"
}

@test "a boot that has something off already is not taken for the defaults in silence" {
    boot r "${SMALL[@]}" "${NO_PTI[@]}"
    run -0 vdsobench plan r
    says "booted with pti=off, so the plan lacks what that switches off"
    boot r "${SMALL[@]}" kernel.options=mitigations=auto,no_user_kernel
    run -0 vdsobench plan r
    says "booted with mitigations=auto,no_user_kernel, so"
    boot r "${SMALL[@]}" "${NOTHING[@]}"
    run -0 vdsobench plan r
    says "booted with mitigations=off"
    says "Nothing is on that a boot could switch off."
}

@test "this host's plan is that of a result of it" {
    [ -d /sys/devices/system/cpu/vulnerabilities ] || skip "this kernel does not list its mitigations"
    vdsobench run --case getppid --method fixed --iterations 10 -o r
    diff <(boots_of) <(boots_of r)
    diff <(mitigations_of) <(mitigations_of r)
}

@test "it knows every mitigation of the references, and refuses results that record none" {
    run -0 mitigations_of "$ROOT"/results/reference{,-bills}
    says "MDS + TAA + MMIO: defaults"
    never_says unknown
    run -0 vdsobench plan "$ROOT/results/reference-bills/nehalem-sweep"
    says "No boot is missing"
    run -2 vdsobench plan "$ROOT/results/reference/thunderx2-stock"
    says "no result there records its mitigations"
}
