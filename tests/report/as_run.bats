#!/usr/bin/env bats
# What the calls really took, beside their undisturbed figures, and why.
load ../common
load results

# Of 500 ns, half is taken and a tenth of the rest is gaps. That leaves 225, of which 210 are the mean.
DISTURBED="getppid syscall kernel 200 ns_mean=210 ns_mean_hi=215 ns_wall=500 taken_share=0.5 gap_share=0.1"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

@test "the time as run shows from 5% above the figure" {
    echo "getppid syscall kernel 200 ns_wall=209 taken_share=0.04 gap_share=0" | write_result r
    run -0 vdsobench report r
    never_says "s run"
    echo "getppid syscall kernel 200 ns_wall=212 taken_share=0 gap_share=0" | write_result r
    run -0 vdsobench report r
    says "± as run"
    says "getppid 200 1.0% +6%"
    says "6% of that time went to a busy sibling thread or a lower clock speed. A plain loop"
}

@test "a plain loop is said to agree with the time as run, but not beside a rival task" {
    echo "getppid syscall kernel 200 ns_wall=250 taken_share=0.04 gap_share=0" | write_result r
    run -0 vdsobench report r
    says "measures about the time as run"
    echo "getppid syscall kernel 200 ns_wall=250 taken_share=0.06 gap_share=0" | write_result r
    run -0 vdsobench report r
    says "can lose still more to that task"
    never_says "measures about"
}

@test "each cause has its size, the largest first, in every format for people" {
    echo "$DISTURBED" | write_result r cpu.steal_share=0.2
    local format
    for format in text markdown mail; do
        run -0 vdsobench report r --format $format
        says "+150%"
        says "As run, getppid by syscall took 500 ns, against 200 undisturbed: 35% of that time went to \
another task, 20% to steal by the host, 3% to a busy sibling thread or a lower clock speed and 2% to rare stalls or dear processes."
        says "perf bench"
    done
    run -0 vdsobench report r --full
    says "ns as run"
    vdsobench report r -o page
    grep -qF '<td class="number">+150%' page/index.html
}

@test "gaps are interrupts without steal, and may be steal if that is unknown" {
    echo "$DISTURBED" | write_result r cpu.steal_share=0
    run -0 vdsobench report r
    says "50% of that time went to another task, 5% to interrupts, 3%"
    echo "$DISTURBED" | write_result r
    run -0 vdsobench report r
    says "another task or steal, 5% to interrupts or steal"
}

@test "a line shows its most disturbed path, and the finding prefers kernel entry" {
    local rows=$'time libc user 2 ns_wall=2.4\ntime vdso user 2 ns_wall=3'
    printf '%s\n' "$rows" "getppid syscall kernel 200 ns_wall=220" | write_result r
    run -0 vdsobench report r
    says "time 2.00 2.00 - 1.0% +50%"
    says "As run, getppid by syscall took 220 ns"
    printf '%s\n' "$rows" "getppid syscall kernel 200 ns_wall=200" | write_result r
    run -0 vdsobench report r
    says "As run, time by vdso took 3 ns"
    never_says "perf bench"
}

@test "a disturbed CPU shows beside a free one, and a wanted sibling is no cause" {
    printf '%s\n' "getppid syscall kernel 200 ns_wall=200" "$DISTURBED cpu=1" | write_result r
    run -0 vdsobench report r
    says "auto CPU 1 as run"
    says "As run, getppid by syscall (CPU 1) took 500 ns"
    echo "getppid syscall kernel 200 ns_wall=250 condition=smt-busy" | write_result r
    run -0 vdsobench report r
    says "20% of that time went to a slower core."
}

@test "beside a bound the excess is a lower bound" {
    echo "$DISTURBED" | QUALITY=noisy write_result r
    run -0 vdsobench report r
    says "getppid ≤200 ≥+150%"
    says "took 500 ns, against ≤200 as its figure"
}

@test "a result of release 1.0 gets a rough time, and an emulated one none" {
    echo "getppid syscall kernel 200 ns_all=240 taken_share=0.2" | write_result r
    run -0 vdsobench report r
    says "1.0% ≈+50%"
    says "took ≈300 ns, against 200 undisturbed: 20% of that time went to another task or steal and 13% to a busy"
    echo "$DISTURBED" | QUALITY=emulated write_result r emulated=yes
    run -0 vdsobench report r
    never_says "s run"
}

@test "among several results, the first three disturbed ones are named" {
    usual_rows | write_result all/a
    local name
    for name in b c d e; do echo "$DISTURBED" | write_result all/$name; done
    run -0 vdsobench report all
    never_says "As run in a"
    says "As run in d, getppid by syscall took 500 ns"
    says "took longer as run: 1."
}

@test "--relative keeps the causes and gives no time away" {
    local scale format
    for scale in 1 4; do
        echo "$DISTURBED" | SCALE=$scale write_result r cpu.steal_share=0.2
        for format in text csv json; do vdsobench report r --relative --full --format $format; done >printed$scale
    done
    diff printed1 printed4
    output=$(<printed1)
    says "took 2.5 units, against 1.00 undisturbed: 35% of that time went to another task, 20% to steal"
}

@test "the widest usual table keeps to one piece of 100 columns" {
    write_result r <<EOF
clock-gettime-monotonic-coarse libc user 0.308 ns_wall=1 ns_hi=0.4 resolution_ns=4000000
clock-gettime-monotonic-coarse vdso user 1.56
clock-gettime-monotonic-coarse syscall kernel 201
getrandom-4096 libc kernel 10700 quality=noisy ns_wall=30000
getrandom-4096 vdso kernel 12300 quality=noisy
getrandom-4096 syscall kernel 10200 quality=noisy
EOF
    run -0 vdsobench report r
    says "syscall ± as run speed-up resolution"
    [ "$(widest_line)" -le 100 ]
}

# fixed "COLUMN=VALUE..." [KEY=VALUE]...
fixed() {
    echo "getppid syscall kernel 200 $1" | QUALITY=fixed write_result r method=fixed "${@:2}"
    run -0 vdsobench report r
}

@test "the fixed method warns when it lost the CPU, and only then" {
    fixed quiet_share=1 cpu.steal_share=0.01
    never_says "Lost the CPU"
    never_says "Steal"
    fixed quiet_share=
    never_says "Lost the CPU"
    fixed "quiet_share=0.6 ns_mean=260"
    says "Lost the CPU: another task or the host took it during some loops."
    says "took 260 ns, against 200 in its fastest loop: 40% of its loops lost the CPU."
    never_says "≤"
    fixed "quiet_share=0 ns_mean=260"
    says "during every loop of some rows"
    never_says "during some loops"
    says "getppid ≤200 ≥+30%"
    fixed "quiet_share=1 ns_mean=260" cpu.steal_share=0.2
    says "Steal: the host took the CPU"
    says "the host stole 20% of the time."
}

@test "of two paths with one excess, digits that storing drops do not choose" {
    write_result r <<EOF
time libc user 10 ns_wall=15
time vdso user 10 ns_wall=15.00001 quality=noisy
EOF
    run -0 vdsobench report r
    says " +50%"
    never_says "≥+50%"
}
