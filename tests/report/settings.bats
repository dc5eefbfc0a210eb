#!/usr/bin/env bats
# What a report says of tracers, pinning, hypervisors, and settings that only some results record.
load ../common
load results

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

@test "a traced result says so in every format" {
    usual_rows | write_result r process.traced=yes
    for format in text markdown mail; do
        run -0 vdsobench report --format $format r
        says "Traced: a tracer"
        says "The run was traced"
    done
    for format in csv vdsotest; do
        run -0 vdsobench report --format $format r
        says "cannot say that the run was traced"
    done
}

@test "an unpinned result says so, and why" {
    usual_rows | write_result r cpu.pinned=no "cpu.pinning_note=sched_setaffinity is denied"
    for ratios in "" --relative; do
        run -0 vdsobench report $ratios r
        says "Unpinned: the workers"
        says "The run was unpinned: sched_setaffinity is denied."
    done
    usual_rows | write_result r cpu.pinned=yes
    run -0 vdsobench report r
    never_says npinned
}

@test "a machine that may be a guest is called neither guest nor bare" {
    usual_rows | write_result r arch=aarch64 hypervisor=unknown machine.virtual=unknown
    usual_rows | write_result old arch=aarch64
    run -0 vdsobench report r
    says "hypervisor unknown, Linux"
    never_says guest
    usual_rows | write_result r arch=aarch64 "hypervisor=Amazon EC2" machine.virtual=yes
    run -0 vdsobench report --full old r
    says "Not recorded, and so not compared: 1 setting of old."
    says "hypervisor Amazon EC2 r"
    never_says "Amazon EC2 ≠"
}

@test "a boot option and the settings that it brings are one change in the bill" {
    usual_rows 100 | write_result off "${PTI_ON[@]}" kernel.options=audit=0 kernel.audit=off process.audit=no
    usual_rows 150 | write_result on "${PTI_ON[@]}" kernel.options=audit=1 kernel.audit=on process.audit=yes
    run -0 vdsobench report off on
    says "whole cost 150.0 ±1.5 audit +50.0 ±1.9 !"
}

@test "a setting that changed by itself is a further change, and one that is not recorded is none" {
    usual_rows 100 | write_result off "${PTI_OFF[@]}" kernel.audit=off
    usual_rows 400 | write_result pti "${PTI_ON[@]}" kernel.audit=on
    run -0 vdsobench report off pti
    says "pti=off prices no single mitigation. Against the defaults, PTI and audit went off."
    usual_rows 400 | write_result pti "${PTI_ON[@]}" kernel.lsm=bpf
    run -0 vdsobench report --full off pti
    says "Not recorded, and so not compared: 1 setting each of off and pti."
    says "audit off off"
    never_says "off ≠"
    says "PTI +300 ±5 !"
}
