#!/usr/bin/env bats
# `compare` on trees of hosts, laid out as the playbook fetches them.

load ../common
load compare

fleet() {
    synthesize before --last "$1"
    synthesize after --last "$@"
}

@test "fleet: hosts group by verdict, cause and CPU model" {
    fleet 47
    synthesize after --first 3 --last 7 --hpet
    for phase in before after; do synthesize $phase --first 48 --last 49 --meta cpu.model=Other; done
    rm -r after/node12
    run -1 vdsobench compare before after
    says "node[03-07]: clock-gettime-monotonic and 5 more cases fall back, tsc → hpet"
    says "node12: missing"
    says "2 unchanged (Other) - 41 unchanged (Synthetic CPU)"
    [ "${#lines[@]}" -lt 28 ]
}

@test "fleet: only a host that passes on all rows and without a caveat may be upgraded" {
    synthesize before --last 8 --old-kernel --meta kernel.release=6.1.0
    synthesize after --last 6 --meta kernel.release=6.12.0
    synthesize after --first 2 --last 2 --hpet --meta kernel.release=6.12.0
    synthesize after --first 7 --last 7 --meta kernel.release=6.1.0
    local format
    for format in text mail; do
        run -1 vdsobench compare before after --format $format
        says "- Do not upgrade: node02 (1 host fails: 1 fallback) - Do not upgrade yet: node08 (1 host is undecided: 1 missing)"
        says "- Check first: node07 (1 host passes only with caveats, so not by --strict: 1 with new calls)"
        says "- May be upgraded: node[01,03-06] (5 hosts pass: 5 with new calls)"
    done
    run -1 vdsobench compare before after --strict
    says "Do not upgrade yet: node[07-08] (2 hosts are undecided: 1 missing, 1 inconclusive) - May be upgraded: node[01,03-06] ("
    run -1 vdsobench compare before after --case getppid
    says "- Judge the other rows first: node[01,03-06] (5 hosts pass on the selected rows: 5 unchanged) - No host is cleared"
    run -0 vdsobench compare before before
    says "Check first: node[01-08] ("
    [[ $output != *"May be upgraded"* ]]
    run -0 vdsobench compare before/node01 after/node01
    [[ $output != *upgraded* ]]
}

@test "fleet: a host without a result never passes, on either side" {
    fleet 4
    run -0 vdsobench compare before after
    rm after/node02/*
    run -3 vdsobench compare before after
    says "node02: missing from NEW; its folder holds no result"
    printf 'unreachable: no route\nmore\n' >after/node02/failed.txt
    run -3 vdsobench compare before after
    says "missing from NEW; unreachable: no route (missing"
    run -3 vdsobench compare after before
    says "node02: missing from BASE"
    run -3 vdsobench compare after after
    rm -r after/node0[134]
    run -3 vdsobench compare before after
    says "Hosts: 4 missing"
}

@test "fleet: trees of one host are still paired by name" {
    synthesize before --last 1 && synthesize after --first 2 --last 2
    run -2 vdsobench compare before after
    says "no host in common"
    run -0 vdsobench compare before/node01 after/node02
}

@test "fleet: a damaged or nameless result is exit 2" {
    fleet 3
    synthesize after/extra
    run -2 vdsobench compare before after
    says "mixes results"
    rm -r after/extra after/node01/meta.csv
    mkdir after/node09 && echo down >after/node09/failed.txt
    run -2 vdsobench compare before after
    says "after/node01 is an incomplete result"
}

@test "fleet: threads change neither the output nor which error is told" {
    fleet 70
    synthesize after --first 16 --last 18 --hpet
    rm -r before/node32 after/node49
    run -1 vdsobench compare --format csv before after
    local threaded=$output
    cpu=$(taskset -cp $$ | grep -o '[0-9]*$')
    run -1 taskset -c "$cpu" vdsobench compare --format csv before after
    [ "$output" = "$threaded" ]
    sed -i '$d' after/node51/summary.csv before/node52/summary.csv after/node70/summary.csv
    run -2 vdsobench compare before after
    says "after/node51/summary.csv"
    says "the file is cut short"
    [ "${#lines[@]}" -eq 1 ]
}

@test "fleet: a failed or unfinished verify never passes" {
    for hosts in 1 4; do
        fleet $hosts
        printf 'KTAP version 1\n1..2\nok 1 a\nok 2 b\n' >after/node01/verify.ktap
        run -0 vdsobench compare before after
        sed -i '$d' after/node01/verify.ktap
        run -1 vdsobench compare before after
        says "ends after 1 of 2 checks"
        echo 'not ok 2 getcpu' >>after/node01/verify.ktap
        run -1 vdsobench compare before after
        says "not ok 2 getcpu"
        run -1 vdsobench compare --format csv after before
        says "verify failed in BASE"
    done
}

@test "fleet: --expect-reboot fails a host that is in the same boot" {
    fleet 4
    run -0 vdsobench compare --expect-reboot before after
    cp before/node03/* after/node03
    run -0 vdsobench compare before after
    run -1 vdsobench compare --expect-reboot before after
    says "node03: not rebooted"
    synthesize after --first 3 --last 3 --meta boot_hash=
    run -1 vdsobench compare --expect-reboot before after
    says "no boot is recorded"
}

accept() {
    printf '%s\n' cpu_model,changed,calls,ns,percent,reason "$@" >costs.csv
}

@test "fleet: an accepted cost passes, and hides nothing else" {
    pti=(--meta 'mitigation.meltdown=Mitigation: PTI')
    fleet 8 --entry 300 "${pti[@]}"
    run -1 vdsobench compare before after
    accept 'synthetic*,meltdown,system calls,120,,PTI'
    run -0 vdsobench compare --accept costs.csv before after
    says "Hosts: 8 accepted"
    [ "$(field getpid libc note --accept costs.csv before/node01 after/node01)" = "line 2 of the accepted costs: PTI" ]

    synthesize after --last 1 --entry 450 "${pti[@]}"
    synthesize after --first 2 --last 2 --entry 300 --slowdown 0.3 --case gettimeofday "${pti[@]}"
    synthesize after --first 3 --last 3 --entry 300
    synthesize after --first 4 --last 4 --entry 300 --hpet "${pti[@]}"
    run -1 vdsobench compare --accept costs.csv before after
    says "Hosts: 1 fallback, 3 slower, 4 accepted"
}

@test "fleet: accepted costs apply to what they name, and do not add up" {
    synthesize a && synthesize b --slowdown 0.2 --case getpid
    accept '*,*,getpid,,25,'
    run -0 vdsobench compare --accept costs.csv a b
    accept '*,*,getpid/libc,,25,'
    run -1 vdsobench compare --accept costs.csv a b
    says "2 slower, 1 accepted"
    accept '*,*,getpid,,15,' '*,*,get*,30,,'
    run -1 vdsobench compare --accept costs.csv a b
    accept 'Other,*,getpid,,25,'
    run -1 vdsobench compare --accept costs.csv a b
    says "apply to no row: 2."
}

@test "fleet: the accepted costs may come from a spreadsheet, but not be vague" {
    synthesize a && synthesize b --entry 300
    printf '\xef\xbb\xbfSigned off\r\nNS;Calls;CPU model;Changed\r\n120,5;System calls;Synthetic CPU;*\r\n' >costs.csv
    run -0 vdsobench compare --accept costs.csv a b
    accept $'*,*,system\xc2\xa0calls,,60%,'
    run -0 vdsobench compare --accept costs.csv a b
    accept '*,*,system calls,,,'
    run -2 vdsobench compare --accept costs.csv a b
    says "costs.csv:2: give the accepted cost"
    accept ',*,system calls,120,,'
    run -2 vdsobench compare --accept costs.csv a b
    says "cpu_model is empty"
    accept '*,*,system calls,-1,,'
    run -2 vdsobench compare --accept costs.csv a b
    sed -i s/cpu_model/cpu_modle/ costs.csv
    run -2 vdsobench compare --accept costs.csv a b
    says 'no column "cpu_model"'
}

@test "fleet: JSON, JUnit and the page name every host" {
    fleet 6
    synthesize after --last 2 --entry 350
    mkdir 'after/<x&y>' && printf '\xff\e[1m "down"\n' >'after/<x&y>/failed.txt'
    run -1 vdsobench compare --format json before after
    jq -e '[.groups[] | [.verdict, .ranges]] ==
        [["slower", "node[01-02]"], ["missing", "<x&y>"], ["same", "node[03-06]"]]' <<<"$output"
    jq -e '(.hosts | length) == 7 and (.hosts[0].entry_shift.change - 350 | fabs) < 2' <<<"$output"
    run -1 vdsobench compare --format junit before after
    [ "$(xmllint --xpath 'concat(count(//testcase), count(//failure), //error/../@name)' - <<<"$output")" = '72<x&y>' ]
    command -v gnuplot >/dev/null || skip "the page needs gnuplot"
    run -1 vdsobench compare -o page before after
    grep -q 'node06' page/index.html
    grep -q 'slower: node\[01-02\]' page/plot-changes.svg
}
