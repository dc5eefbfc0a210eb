#!/usr/bin/env bats
# The bill, on results with round figures: each cost has an interval of 1%.
load ../common
load results
load hosts

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# rows CALL DEEP FAULT SWITCH
rows() {
    cat <<EOF
getppid syscall kernel $1
fstat syscall kernel $2 suite=crossings crossing=syscall traits=deep
page-fault inline unknown $3 suite=crossings crossing=fault
switch-threads syscall kernel 9999 suite=crossings crossing=switch
switch-processes syscall kernel $4 suite=crossings crossing=switch traits=other-process
EOF
}

# sweep DIR [KEY=VALUE]...: PTI costs 200 at each entry, BHI 50 at each call, and retpolines at depth.
sweep() {
    local same=("${SMALL[@]}" "${@:2}")
    rows 400 700 1000 3000 | write_result "$1/defaults" "${same[@]}"
    rows 200 500 800 2600 | write_result "$1/no-pti" "${same[@]}" "${NO_PTI[@]}"
    rows 350 650 1000 2900 | write_result "$1/no-bhi" "${same[@]}" "${NO_BHI[@]}"
    rows 350 550 1000 2400 | write_result "$1/no-v2" "${same[@]}" "${NO_V2[@]}"
    rows 100 300 800 1900 | write_result "$1/off" "${same[@]}" "${NOTHING[@]}"
}

# figures FIELD BOUNDARY REPORT-ARGUMENTS...: NAME=VALUE of each line, to two decimals.
figures() {
    vdsobench report "${@:3}" --format json | jq -r --arg field "$1" --arg at "$2" '[.bill[] |
        select(.boundary == $at) | "\(.name)=\(.[$field] | if . then . * 100 | round / 100 else . end)"] |
        join(" ")'
}

is() {
    [ "$1" = "$2" ] || {
        echo "got $1"
        return 1
    }
}

RATES=syscalls=200000,switches=40000,faults=10000

@test "each mitigation is priced by the pair that differs in it alone, and the rest is the remainder" {
    sweep boots
    is "$(figures value syscall boots)" "whole=400 pti=200 spectre-v2=0 bhi=50 remainder=50 total=300"
    is "$(figures value deep-call boots)" "whole=700 pti=200 spectre-v2=100 bhi=50 remainder=50 total=400"
    is "$(figures value fault boots)" "whole=1000 pti=200 spectre-v2=0 bhi=0 remainder=0 total=200"
    is "$(figures value switch boots)" "whole=3000 pti=400 spectre-v2=500 bhi=100 remainder=100 total=1100"
    is "$(figures pct syscall boots)" "whole=null pti=50 spectre-v2=0 bhi=12.5 remainder=12.5 total=75"
    run -0 vdsobench report boots
    says "retpolines + RSB filling: the boots with spectre_bhi=off, less those with spectre_bhi=off spectre_v2=off."
    says "add 300 ±5 ns to a system call, which is 75.0 ±1.1% of the whole. The dearest is PTI, at 200 ±5 ns."
    never_says "no single mitigation"
    [ "$(widest_line)" -le 100 ]
}

@test "the remainder's interval counts each state once, by its weight" {
    sweep boots
    # It is no-pti + no-v2 - defaults - off, since no-bhi cancels: √(2² + 3.5² + 4² + 1²) is 5.77,
    # and 5.84 at the 100 degrees of freedom that a sum is given at most.
    is "$(figures value_hi syscall boots | grep -o 'remainder=[^ ]*')" remainder=55.84
}

@test "an option that takes two mitigations prices neither, and the remainder says what it holds" {
    sweep boots
    rm -r boots/no-bhi
    is "$(figures value syscall boots)" \
        "whole=400 pti=200 remainder=100 total=300 spectre_bhi=off spectre_v2=off=-50"
    run -0 vdsobench report boots
    says "prices no single mitigation. Against the defaults, BHI loop and retpolines + RSB filling went off."
    says "and those of BHI loop and retpolines + RSB filling, which no pair of boots prices"
    says "The dearest of those priced is PTI"
}

@test "whatever else differs in the record keeps a cost from being attributed" {
    local other words known=(cpu.microcode=1 libc=glibc cpu.smt=on cpu.governor=performance
        kernel.audit_rules=0 clocksource.before=tsc "process.indirect_branch=conditional enabled")
    rows 400 700 1000 3000 | write_result defaults "${SMALL[@]}" "${known[@]}"
    while IFS='|' read -r other words; do
        rows 200 500 800 2600 | write_result other "${SMALL[@]}" "${known[@]}" "${NO_PTI[@]}" "$other"
        run -0 vdsobench report defaults other
        says "$words"
        never_says "PTI +"
    done <<EOF
cpu.microcode=2|PTI went off; microcode changed too
libc=musl|libc changed too
cpu.smt=off|SMT changed too
cpu.governor=powersave|governor changed too
kernel.audit_rules=40|audit rules changed too
clocksource.before=hpet|clocksource changed too
process.indirect_branch=conditional disabled|indirect branch changed too
process.seccomp=filter|seccomp changed too
kernel.options=pti=off init_on_alloc=0|init_on_alloc=0 changed too
kernel.audit=on|PTI went off; audit came on
mitigation.novel=Mitigation: Flush|PTI went off; novel: Flush came on
mitigation.meltdown=Mitigation: PTI|no mitigation differs
kernel.release=6.13|but also in their kernel
machine_hash=ff|but also in their machine
EOF
}

@test "a mitigation that the defaults lack, or that mitigations=off leaves on, is no part of the total" {
    sweep boots kernel.stack_randomisation=on
    rows 670 970 1000 3540 | write_result boots/audit "${SMALL[@]}" kernel.stack_randomisation=on \
        kernel.options=audit=1 kernel.audit=on
    rows 390 690 1000 2980 | write_result boots/stack "${SMALL[@]}" kernel.options=randomize_kstack_offset=off
    is "$(figures value syscall boots)" \
        "whole=400 pti=200 spectre-v2=0 bhi=50 remainder=50 total=300 audit=270 stack-randomisation=10"
    run -0 vdsobench report boots
    says "extra: audit +270"
    says "The dearest is PTI, at 200 ±5 ns. The total leaves out stack randomisation."
    sweep other cpu.model=Other
    is "$(figures rank syscall boots other | grep -Eo 'total=[^ ]*' | xargs)" "total=null total=null"
}

@test "without a boot that has all off there is no total, and none is made up" {
    sweep boots
    rows 100 300 800 1900 | write_result boots/off "${SMALL[@]}" kernel.options=mitigations=off
    is "$(figures value syscall boots)" "whole=400 pti=200 spectre-v2=0 bhi=50 mitigations=off=-300"
    run -0 vdsobench report boots
    says "There is no total"
}

@test "a cost at no boundary is named where it shows" {
    { rows 400 700 1000 3000 && echo "rdrand inline user 900 suite=crossings crossing=none"; } |
        write_result on "${SMALL[@]}" "mitigation.srbds=Mitigation: Microcode"
    { rows 400 700 1000 3000 && echo "rdrand inline user 100 suite=crossings crossing=none"; } |
        write_result off "${SMALL[@]}" mitigation.srbds=Vulnerable kernel.options=srbds=off
    run -0 vdsobench report on off
    says "SRBDS shows more in rdrand by inline: +800 ±10 ns."
    is "$(figures value none on off)" srbds=800
}

@test "results that are no experiment get no bill" {
    rows 400 700 1000 3000 | write_result a "${SMALL[@]}"
    local other
    for other in kernel.release=6.13 cpu.model=Other host=b label=b kernel.options=preempt=full; do
        rows 200 500 800 2600 | write_result b "${SMALL[@]}" $other
        run -0 vdsobench report a b --full -o page
        never_says "bill"
        [ ! -e page/plot-mitigations.svg ]
        vdsobench report a b --format json | jq -e '.bill == []'
    done
    run -2 vdsobench report a b --format bill-csv
    says "these results give no bill"
}

@test "a service pays for a switch's system calls once" {
    sweep boots
    # PTI: 200,000 × 200 + 40,000 × (400 - 2 × 200) + 10,000 × 200 ns are 4.2% of a second.
    is "$(figures value service boots --rate $RATES)" \
        "whole=17.8 pti=4.2 spectre-v2=2 bhi=1 remainder=1 total=8.2"
    is "$(figures by_switches service boots --rate $RATES)" \
        "whole=8.8 pti=0 spectre-v2=2 bhi=0 remainder=0 total=2"
    # The 120,000 calls that no switch includes cost retpolines 100 ns more each.
    is "$(figures if_deep service boots --rate $RATES)" \
        "whole=21.4 pti=4.2 spectre-v2=3.2 bhi=1 remainder=1 total=9.4"
    is "$(figures value service boots --rate 500000)" \
        "whole=20 pti=10 bhi=2.5 spectre-v2=0 remainder=2.5 total=15"
}

@test "a rate makes no change of one that does not count" {
    { echo "getppid syscall kernel 400" && under ssbd getppid syscall 400 2 0.2 && under ibpb getppid syscall 400 8 0.2; } |
        write_result r
    is "$(figures clear service r --rate 100000)" "whole=null ibpb=1 ssbd=0"
}

conditions() {
    rows 400 700 1000 3000
    under ibpb getppid syscall 400 10 1
    under ibpb switch-processes syscall 3000 "${1:-5100}" 50 suite=crossings crossing=switch traits=other-process
    under ibpb page-fault inline 1000 10 1 suite=crossings crossing=fault
    echo "getppid syscall unknown - condition=stibp status=unavailable reason=forced_off"
}

@test "conditions stand in the bill of the defaults, and their runs pool" {
    sweep boots
    conditions | write_result boots/defaults "${SMALL[@]}"
    is "$(figures value service boots --rate $RATES | grep -o 'ibpb.*')" ibpb=20.53
    run -0 vdsobench report boots
    says "under ibpb +10.0 ±1.0 ! - +10.0 ±1.0 ! +5100 ±50 !"
    says "stibp is unavailable: forced off."
    conditions 5400 | write_result boots/again "${SMALL[@]}"
    conditions 9000 | QUALITY=noisy write_result boots/noisy "${SMALL[@]}"
    # The mean of two runs has the error 150, and t is 12.7.
    is "$(figures value switch boots | grep -o 'ibpb=[^ ]*')" ibpb=5250
    is "$(figures value_hi switch boots | grep -o 'ibpb=[0-9]*')" ibpb=7155
}

@test "a switch by sockets prices the service's switches, less its three system calls" {
    local sockets="suite=crossings crossing=switch traits=other-process,sockets"
    { conditions && echo "switch-sockets syscall kernel 8000 $sockets" &&
        under ibpb switch-sockets syscall 8000 13030 99 "$sockets"; } | write_result r
    is "$(figures value switch r)" "whole=3000 ibpb=5100 stibp=null"
    is "$(figures value service r --rate switches=10000)" "whole=6.8 ibpb=13"
    # Without their calls the switches add 5,080 ns at 3,000 between them, and 13,000 at 8,000.
    local cpus share
    while read -r cpus share; do
        is "$(figures value service r --rate switches=10000 --rate "cpus=$cpus")" "whole=6.8 ibpb=$share"
    done <<EOF
0.01 5.08
0.055 9.04
0.08 13
0.105 16.96
0.9 20.92
EOF
    run -0 vdsobench report r --rate switches=10000,cpus=0.9
    says "followed part of the way to the service's 90"
    run -2 vdsobench report r --rate syscalls=5,cpus=1
    says "both it and switches must be above 0"
}

@test "--rate prices two plain results, and one by itself" {
    rows 400 700 1000 3000 | write_result old
    rows 500 800 1000 3200 | write_result new kernel.release=6.13
    is "$(figures value service old new --rate $RATES)" "whole=17.8 new=2"
    is "$(figures value service old new --rate $RATES --baseline new)" "whole=19.8 old=-2"
    rows 1 2 3 4 | write_counts exact kernel.options=mitigations=off
    is "$(figures value service exact old new --rate $RATES)" "whole=17.8 new=2"
    rows 500 800 1000 3200 | write_result twin
    is "$(figures value service old twin --rate $RATES)" "whole=17.8 twin=2"
    run -0 vdsobench report old new --rate $RATES
    says "against old, new adds 2.0"
    run -0 vdsobench report old --rate 1e6
    says "1000000 system calls a second take 40.0 ±0.4% of a core"
}

@test "a rate that cannot be priced is never dropped in silence" {
    usual_rows | write_result calls
    run -0 vdsobench report calls --rate $RATES
    says "These shares leave out the switches and faults"
    says "of a core (without the switches and faults)"
    vdsobench report calls --rate $RATES --format bill-csv | grep -q 'leaves out the switches and faults'
    rows 400 700 1000 3000 | write_result all
    run -0 vdsobench report all calls --rate $RATES
    says "calls leaves out the switches and faults"
    run -0 vdsobench report calls --rate switches=5
    says "--rate prices nothing"
    run -0 vdsobench report calls --rate 5 --format csv
    says "--rate has no place in this format"
    usual_rows | QUALITY=emulated write_result tcg emulated=yes
    run -0 vdsobench report tcg --rate 5
    says "--rate does not apply to emulated results"
    run -2 vdsobench report calls --rate calls=5
}

@test "--rate takes the output of perf stat" {
    rows 400 700 1000 3000 | write_result r
    cat >perf.txt <<EOF
 Performance counter stats for process id '812':

         2,000,000      raw_syscalls:sys_enter
           400,000      context-switches
           100,000      page-faults

      10.000000000 seconds time elapsed
EOF
    is "$(figures value service r --rate perf.txt)" whole=17.8
    is "$(figures value service r --rate - <perf.txt)" whole=17.8
}

@test "working sets give a range, of those whose figures are sure" {
    amid() {
        echo "getppid syscall kernel $2 condition=$1 ${*:3}"
    }
    { rows 400 700 1000 3000 && under ssbd getppid syscall 400 20 1 && amid working-set=64K 600 &&
        amid ssbd+working-set=64K 700 && amid working-set=1M 1000 &&
        amid working-set=64M 5000 ns_lo=1000 ns_hi=9000 cycles_lo=3000 cycles_hi=27000; } |
        write_result on "${SMALL[@]}"
    { rows 200 500 800 2600 && amid working-set=64K 300 && amid working-set=1M 400; } |
        write_result off "${SMALL[@]}" "${NO_PTI[@]}"
    is "$(figures amid_work_least service on off --rate 100000)" "whole=4 pti=2 ssbd=0.2"
    is "$(figures amid_work_most service on off --rate 100000)" "whole=10 pti=6 ssbd=1"
    run -0 vdsobench report on off --rate 100000
    says "+2.00 to +6.00"
}

@test "machines are ranked by the whole cost and by the mitigations' share, where intervals allow" {
    sweep old cpu.model=Old
    rows 300 600 900 2800 | write_result young/on "${SMALL[@]}" cpu.model=Young
    rows 30 300 600 2000 | write_result young/off "${SMALL[@]}" "${NOTHING[@]}" cpu.model=Young
    rows 401 600 900 2800 | write_result twin/on "${SMALL[@]}" cpu.model=Twin
    rows 391 600 900 2800 | write_result twin/off "${SMALL[@]}" "${NOTHING[@]}" cpu.model=Twin
    is "$(figures rank syscall old young twin | grep -Eo '(whole|total)=[^ ]*' | xargs)" \
        "whole=2 total=2 whole=1 total=3 whole=2 total=1"
    run -0 vdsobench report old young twin
    says "system call Old 400 ±4 =2 +300 ±5 ! 75.0 ±1.1 2"
    says "The whole cost of a system call is lowest on Young. The mitigations' share of it is lowest on Twin."
    rows 300 600 900 2800 | QUALITY=noisy write_result young/on "${SMALL[@]}" cpu.model=Young
    is "$(figures rank syscall old young | grep -Eo 'whole=[^ ]*' | xargs)" "whole=null whole=null"
}

@test "the CSV, the JSON and the page have the same bill, and --relative gives no time away" {
    sweep boots
    vdsobench report boots --rate $RATES --format bill-csv -o page >bill.csv
    vdsobench report boots --rate $RATES --format json >bill.json
    python3 - <<EOF
import csv, json
lines, records = list(csv.DictReader(open("bill.csv"))), json.load(open("bill.json"))["bill"]
assert len(lines) == len(records) == 6 * 5
for line, record in zip(lines, records):
    assert list(line) == list(record)
    for name, value in record.items():
        assert (line[name] or None) == value or float(line[name]) == value, name
EOF
    grep -q 'download="bill.csv"' page/index.html
    grep -q 'retpolines + RSB filling' page/plot-mitigations.svg
    grep -q 'switches' page/plot-service.svg
    is "$(figures value syscall boots --relative)" "whole=4 pti=2 spectre-v2=0 bhi=0.5 remainder=0.5 total=3"
    vdsobench report boots --relative --format json | jq -e '.bill | all(.cycles == null and .unit == "units")'
}

@test "a mitigation that another hides is not passed off as free" {
    local alone="mitigation.spectre_v2=Mitigation: Retpolines"
    rows 400 700 1000 3000 | write_result on "${ZEN2[@]}" "$alone"
    rows 400 700 1000 3000 | write_result off "${ZEN2[@]}" "$alone" kernel.options=retbleed=off \
        mitigation.retbleed=Vulnerable
    run -0 vdsobench report on off
    says "Retbleed thunk and SRSO share code"
}

@test "the guide's bills are those of the references, which stay out of a user's report" {
    local command shown=0
    # A command that is followed by a block of its output.
    while read -r command; do
        run -0 bash -c "$command"
        awk -v command="$command" '$0 == command { fences = 1 } fences && /^```/ { fences++; next }
            fences == 3 && NF' "$ROOT/docs/guides/pricing-mitigations.md" >quoted
        [ "$(wc -l <quoted)" -ge 5 ]
        while read -r command; do says "$(tr -s ' ' <<<"$command")"; done <quoted
        shown=$((shown + 1))
    done < <(grep '^vdsobench report --reference' "$ROOT/docs/guides/pricing-mitigations.md")
    [ $shown = 2 ]
    usual_rows | write_result mine
    run -0 vdsobench report mine --reference
    never_says "The bill"
}

@test "an option that may do more than sysfs shows prices nothing" {
    local masked="mitigation.spectre_v2=Vulnerable: eIBRS with unprivileged eBPF"
    rows 400 700 1000 3000 | write_result a/on "${SMALL[@]}" "$masked"
    rows 200 500 800 2600 | write_result a/off "${SMALL[@]}" "${NO_PTI[@]}" "$masked" \
        "kernel.options=pti=off spectre_bhi=off"
    run -0 vdsobench report a
    says "PTI went off; spectre_bhi=off changed too"
    run -0 vdsobench plan a
    says "set kernel.unprivileged_bpf_disabled=1"
    local always="mitigation.spectre_v2=Mitigation: Retpolines; IBPB: always-on"
    rows 400 700 1000 9000 | write_result b/on "${ZEN2[@]}" "$always"
    rows 300 500 800 2600 | write_result b/off "${ZEN2[@]}" "$always" \
        kernel.options=spec_rstack_overflow=off mitigation.spec_rstack_overflow=Vulnerable
    run -0 vdsobench report b
    says "SRSO went off; spec_rstack_overflow=off changed too"
}

@test "a lower bound that is above zero counts for the service, and may be the dearest" {
    sweep boots
    rows 200 500 800 2600 | QUALITY=noisy write_result boots/no-pti "${SMALL[@]}" "${NO_PTI[@]}"
    rows 100 300 800 1900 | QUALITY=noisy write_result boots/off "${SMALL[@]}" "${NOTHING[@]}"
    run -0 vdsobench report boots --rate 100000
    says "the mitigations add ≥3.00% of a core"
    says "The dearest is PTI, at ≥2.00% of a core"
}

@test "a stray run with the defaults' options does not displace the sweep's own" {
    sweep boots cpu.governor=performance
    local boot
    for boot in 0 1; do rows 800 900 1000 3000 | write_result boots/$boot "${SMALL[@]}" cpu.governor=powersave; done
    is "$(figures value syscall boots)" "whole=400 pti=200 spectre-v2=0 bhi=50 remainder=50 total=300 0=400"
}

@test "a CPU with only its defaults is ranked, and one without them is not" {
    sweep old cpu.model=Old
    rows 90 600 900 2800 | write_result young "${SMALL[@]}" cpu.model=Young
    sweep part cpu.model=Part
    rm -r part/{defaults,no-bhi,no-v2}
    run -0 vdsobench report old young part --format bill
    says "The whole cost of a system call is lowest on Young."
    says "Part is not ranked against Old: their defaults were booted with other mitigations off."
    says "Even the fullest of these boots has pti=off"
}

@test "a clock speed that the figures leave out is named, as are a cpus that is unused or too low" {
    rows 400 700 1000 3000 | write_result old
    rows 600 1050 1500 4500 | GHZ=2 write_result new kernel.release=6.13
    run -0 vdsobench report old new --format bill --rate $RATES,cpus=0.1
    says "new: the clock speed differs by -33%"
    says "cpus is not used"
    says "would take more than the CPUs that were given"
}

@test "a price whose interval holds zero is not marked, although compare goes by the cheapest boot" {
    local boot
    for boot in 1000 1001 9000; do
        echo "getppid syscall kernel $boot" | write_result on/$boot "${SMALL[@]}"
    done
    for boot in 400 401 402; do
        echo "getppid syscall kernel $boot" | write_result off/$boot "${SMALL[@]}" "${NO_PTI[@]}"
    done
    run -1 vdsobench compare off on
    is "$(figures clear syscall on off)" "whole=null pti=0"
}
