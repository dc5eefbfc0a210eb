# What kernels show in /sys/devices/system/cpu/vulnerabilities, as meta for write_result.
# shellcheck disable=SC2034 # for the tests that load this file

V1="mitigation.spectre_v1=Mitigation: usercopy/swapgs barriers and __user pointer sanitization"
V1_OFF="mitigation.spectre_v1=Vulnerable: __user pointer sanitization and usercopy barriers only; no swapgs barriers"
OPT_IN="mitigation.spec_store_bypass=Mitigation: Speculative Store Bypass disabled via prctl"
BARE=(arch=x86_64 kernel.stack_randomisation=off kernel.audit=off machine.virtual=no)

# A Skylake server with SMT, on bare metal.
SKYLAKE=(
    "${BARE[@]}" "$V1" "$OPT_IN" kernel.stack_randomisation=on kernel.audit=on
    "mitigation.meltdown=Mitigation: PTI"
    "mitigation.mds=Mitigation: Clear CPU buffers; SMT vulnerable"
    "mitigation.tsx_async_abort=Mitigation: TSX disabled"
    "mitigation.mmio_stale_data=Mitigation: Clear CPU buffers; SMT vulnerable"
    "mitigation.retbleed=Mitigation: IBRS"
    "mitigation.spectre_v2=Mitigation: IBRS; IBPB: conditional; STIBP: conditional; RSB filling; PBRSB-eIBRS: Not affected; BHI: SW loop, KVM: SW loop"
    "mitigation.srbds=Mitigation: Microcode"
    "mitigation.gather_data_sampling=Mitigation: Microcode"
    "mitigation.l1tf=Mitigation: PTE Inversion; VMX: conditional cache flushes, SMT vulnerable"
    "mitigation.itlb_multihit=KVM: Mitigation: VMX disabled"
    "mitigation.vmscape=Mitigation: IBPB before exit to userspace"
)

ZEN2=(
    "${BARE[@]}" "$V1" "$OPT_IN" "mitigation.meltdown=Not affected"
    "mitigation.retbleed=Mitigation: untrained return thunk; SMT enabled with STIBP protection"
    "mitigation.spec_rstack_overflow=Vulnerable: Safe RET, no microcode"
    "mitigation.spectre_v2=Mitigation: Retpolines; IBPB: conditional; STIBP: always-on; RSB filling; PBRSB-eIBRS: Not affected; BHI: Not affected"
)

CORTEX_A72=(
    "${BARE[@]}" arch=aarch64 "mitigation.meltdown=Not affected"
    "mitigation.spectre_v1=Mitigation: __user pointer sanitization"
    "mitigation.spectre_v2=Mitigation: Branch predictor hardening, BHB"
    mitigation.spec_store_bypass=Vulnerable
)

# A machine with three mitigations, and what each option leaves of them.
SMALL=(
    "${BARE[@]}" "mitigation.meltdown=Mitigation: PTI"
    "mitigation.spectre_v2=Mitigation: Retpolines; RSB filling; BHI: SW loop, KVM: SW loop"
)
NO_PTI=(kernel.options=pti=off mitigation.meltdown=Vulnerable)
NO_BHI=(kernel.options=spectre_bhi=off "mitigation.spectre_v2=Mitigation: Retpolines; RSB filling; BHI: Vulnerable")
NO_V2=("kernel.options=spectre_bhi=off spectre_v2=off" "mitigation.spectre_v2=Vulnerable; BHI: Vulnerable")
NOTHING=("${NO_PTI[@]}" "${NO_V2[@]}" kernel.options=mitigations=off)
