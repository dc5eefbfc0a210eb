#!/usr/bin/env bats
# `boot --sweep --exact` on an Intel, an AMD and an Arm model.

load guests

setup_file() {
    local cases=(-- --case 'getppid,page-fault,clock-gettime-monotonic' --path 'libc,inline')
    start_guest intel --sweep --exact --kernel "$KERNEL_6_12" --cpu-model Nehalem "${cases[@]}"
    start_guest amd --sweep --exact --kernel "$KERNEL_6_12" --cpu-model EPYC-Rome "${cases[@]}"
    start_guest arm --sweep --exact "${ARM64[@]}" --cpu-model cortex-a57 "${cases[@]}"
    wait
}

# went_off SWEEP BOOT REGEX
went_off() {
    grep -E "^vdsobench: boot 1 of $2: $3 went off, " "$1.log"
}

# saves SWEEP BOOT CASE PATH   The instructions that the defaults take beyond that boot.
saves() {
    local boot counts=()
    for boot in defaults "$2"; do
        counts+=("$(column "$1/$boot/1/summary.csv" instructions "case=$3" "path=$4")")
    done
    awk "BEGIN { printf \"%.0f\", ${counts[0]} - ${counts[1]} }"
}

@test "on Intel's model each boot switches off what it is for" {
    exited intel 0
    went_off intel no-pti PTI
    went_off intel no-buffer-clearing MDS
    went_off intel no-spectre-v2 '(ITS and )?retpolines \+ RSB filling'
    went_off intel all-off 'PTI, MDS, .*retpolines.* and stack randomisation.*'
    [[ $(meta intel/no-pti mitigation.meltdown) == Vulnerable ]]
    [[ $(meta intel/no-pti mitigation.mds) == *'Clear CPU buffers'* ]]
}

@test "PTI adds ten instructions to a system call, stack randomisation eleven, and none to the vDSO" {
    [[ $(saves intel no-pti getppid libc) == 10 ]]
    [[ $(saves intel no-stack-randomisation getppid libc) == 11 ]]
    grep -E '^PTI +\+10 ' intel.log
    [[ $(saves intel all-off clock-gettime-monotonic libc) == 0 ]]
}

@test "on AMD's model Retbleed and SRSO go off one at a time" {
    exited amd 0
    went_off amd no-retbleed 'Retbleed thunk'
    went_off amd no-srso SRSO
    [[ ! -e amd/no-pti && $(meta amd/no-srso mitigation.retbleed) == *'return thunk'* ]]
    (($(saves amd no-srso getppid libc) > 0))
    [[ $(saves amd no-stack-randomisation getppid libc) == 11 ]]
}

@test "on arm64 KPTI is priced, though KASLR brings it and sysfs does not show it" {
    exited arm 0
    [[ $(meta arm/defaults mitigation.meltdown) == 'Not affected' ]]
    went_off arm no-kpti 'KPTI \(if on\)'
    (($(saves arm no-kpti page-fault inline) > 20))
    (($(saves arm all-off page-fault inline) > 20))
}
