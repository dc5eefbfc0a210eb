#!/usr/bin/env bats
# Several results: side by side, and how boots pool.
load ../common
load results

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

@test "--baseline takes a boot option or a folder" {
    usual_rows 900 | write_result boots/all "${PTI_ON[@]}"
    usual_rows 100 | write_result boots/off "${ALL_OFF[@]}"
    usual_rows 400 | write_result boots/some "${PTI_OFF[@]}"
    run -0 vdsobench report boots
    says "off (baseline)"
    run -0 vdsobench report boots --baseline boots/all
    says "all (baseline)"
    run -0 vdsobench report boots --baseline pti=off
    says "some (baseline)"
}

@test "boots of one state pool, and their scatter makes the interval" {
    local boot
    for boot in 90 100 110; do usual_rows $boot | write_result off/$boot "${ALL_OFF[@]}"; done
    for boot in 100 110 120; do usual_rows $boot | write_result pti/$boot "${PTI_ON[@]}"; done
    run -0 vdsobench report off pti off/90
    # Each mean has the error 10 ÷ √3 = 5.8. Three rows of like cost lend it 3 degrees of freedom
    # beside its own 2, so t is 2.57; for the difference it is 2.23, at 10, and the error √2 times.
    says "with the defaults (3 boots)"
    says "whole cost 110 ±15 PTI +10 ±19"
    says "make no clear change"
    never_says "unmeasured"
}

@test "runs of one boot count as one" {
    usual_rows 100 | write_result off/1 "${ALL_OFF[@]}" boot_hash=a
    usual_rows 100 | write_result off/2 "${ALL_OFF[@]}" boot_hash=a
    usual_rows 400 | write_result pti "${PTI_ON[@]}"
    usual_rows 400 | write_result pti2 "${PTI_ON[@]}"
    run -0 vdsobench report off pti pti2
    says "A side has only one boot."
}

@test "a slower clock is neither the price of a mitigation nor a changed row" {
    echo "getppid syscall kernel 200" | GHZ=3 write_result off "${ALL_OFF[@]}"
    echo "getppid syscall kernel 240" | GHZ=2.5 write_result pti "${PTI_ON[@]}"
    run -0 vdsobench report off pti
    says "Clock speed: it differs by up to 20%"
    says "make no clear change to a system call: 0 ±4 ns"
    says "no clear difference beyond that of the clock speed"
    never_says "≠"
}

@test "another kernel counts as a second change, and rewording as none" {
    usual_rows 100 | write_result off "${ALL_OFF[@]}" "mitigation.spectre_v2=Enhanced IBRS, IBPB"
    usual_rows 400 | write_result pti "${PTI_ON[@]}" "mitigation.spectre_v2=Enhanced / Automatic IBRS; IBPB" \
        kernel.release=6.13.0
    run -0 vdsobench report off pti --full
    says "differ in their mitigations, but also in their kernel, so no bill"
    never_says "The bill"
    says "meltdown Vulnerable Mitigation: PTI ≠"
    output=${output##*What all the results share}
    says spectre_v2
}

@test "what differs is what two results record differently, though the baseline be silent" {
    local name
    usual_rows | write_result r/a
    usual_rows | write_result r/b cpu.microcode=0x1 kernel.audit=on
    usual_rows | write_result r/c cpu.microcode=0x2 kernel.audit=on
    run -0 vdsobench report r --full
    says "-- microcode not recorded 0x1 0x2 Not recorded, and so not compared: 2 settings of a. What only some"
    says "-- audit on b and c What all the results share"
    for name in d e f g; do usual_rows | write_result r/$name cpu.microcode=0x2 kernel.audit=on; done
    usual_rows | write_result r/h cpu.microcode=0x2 kernel.release=6.13.0
    run -0 vdsobench report r --full
    says "kernel 6.12.0 all but h kernel 6.13.0 ≠ h microcode 0x1 b microcode 0x2 all but a and b ≠ differs"
    says "not compared: 2 settings of a; 1 setting of h."
}

@test "columns bear the results' names, and in plain text their numbers where the names do not fit" {
    local name
    for name in a b c d; do usual_rows | write_result short/$name; done
    for name in a b c d; do usual_rows | write_result long/randomize_kstack_offset=$name; done
    run -0 vdsobench report short
    says "case path a b c d -"
    run -0 vdsobench report long
    says "case path #1 #2 #3 #4 -"
    run -0 vdsobench report long --format markdown
    says "| case | path | randomize_kstack_offset=a | randomize_kstack_offset=b |"
}

@test "emulated boots, and those of another method, are not priced" {
    usual_rows 100 | QUALITY=emulated write_result off "${ALL_OFF[@]}" emulated=yes
    usual_rows 400 | QUALITY=emulated write_result pti "${PTI_ON[@]}" emulated=yes
    run -0 vdsobench report off pti
    says "Emulated times price no mitigation"
    never_says "The bill"
    never_says "×"
    usual_rows 100 | write_result real "${ALL_OFF[@]}"
    usual_rows 400 | QUALITY=fixed write_result fixed "${PTI_ON[@]}" method=fixed
    run -0 vdsobench report real fixed
    says "but also in their method"
}

@test "mail puts the changed rows first" {
    usual_rows 200 | write_result before
    usual_rows 300 | write_result after
    run -0 vdsobench report before after --format mail --full
    says "= clock-gettime-monotonic syscall 250 350 1.40x != getppid syscall 200 300 1.50x != clock"
}

@test "--reference adds the shipped results with their credit" {
    usual_rows | write_result mine
    run -0 vdsobench report mine --reference
    says "#1 mine (baseline)"
    says "Xeon 5120T stock"
    says "linux-arm-kernel, 2019"
    [ "$(widest_line)" -le 100 ]
}

@test "an installed program finds the references relative to itself" {
    mkdir -p prefix/bin
    cp "$BUILD/vdsobench" prefix/bin/
    usual_rows | write_result mine
    run -2 prefix/bin/vdsobench report mine --reference
    says "cannot find the reference results"
    usual_rows | write_result prefix/share/vdsobench/reference/one label=shipped
    run -0 prefix/bin/vdsobench report mine --reference
    says "#2 shipped"
}

@test "a noisy run spoils no quiet one, and alone prices nothing that a sibling could explain" {
    usual_rows 100 | write_result off/1 "${ALL_OFF[@]}"
    usual_rows 150 | QUALITY=noisy write_result off/2 "${ALL_OFF[@]}"
    usual_rows 130 | write_result pti "${PTI_ON[@]}"
    run -0 vdsobench report off pti
    says "the mitigations add 30.0 ±1.7 ns"
    usual_rows 130 | QUALITY=noisy write_result pti "${PTI_ON[@]}"
    run -0 vdsobench report off pti
    says "disturbed runs leave open"
    usual_rows 400 | QUALITY=noisy write_result pti "${PTI_ON[@]}"
    run -0 vdsobench report off pti
    says "the mitigations add ≤300 ns"
}

@test "a noisy row and a quiet one give their speed-up by all batches" {
    write_result r <<EOF
getppid libc kernel 1300 quality=noisy ns_all=1300
getppid syscall kernel 1000 ns_all=1300
EOF
    run -0 vdsobench report r
    says "≈1.0×"
}

@test "results of two revisions are said to be, and the revision alone marks no row" {
    echo "time vdso user 1.96" | write_result old
    echo "time vdso user 1.38" | write_result new method.revision=2
    run -0 vdsobench report old new
    says "these results come from revisions 1 and 2 of the method"
    never_says "rows differ"
    run -0 vdsobench report old
    never_says "Revisions"
    mkdir both && mv old new both
    run -2 vdsobench compare both both/new
    says "method.revision is '1', not '2'"
}

@test "a mean that stalls in one of two results is pointed out" {
    echo "getppid libc kernel 150" | write_result plain
    echo "getppid libc kernel 150 ns_mean=450 ns_mean_lo=440 ns_mean_hi=460" | write_result stalling
    run -0 vdsobench report plain stalling
    says "Rare stalls lift the mean of getppid by libc in stalling to 450"
}
