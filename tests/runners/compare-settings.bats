#!/usr/bin/env bats
# What `compare` makes of tracers, pinning, steal, and settings that only some results record.

load ../common
load compare

@test "settings: a traced side never passes, however good its figures" {
    synthesize slow --entry 5000 --meta process.traced=yes
    synthesize plain
    run -3 vdsobench compare slow plain
    says "Cannot pass: BASE ran under a tracer"
    run -1 vdsobench compare plain slow
    says "Cannot pass: NEW ran under a tracer"
    synthesize also --entry 5000 --meta process.traced=yes
    run -3 vdsobench compare --format json slow also
    [ "$(jq -c '[.objections[] | select(.code == "traced") | .side] | sort' <<<"$output")" = '["BASE","NEW"]' ]
}

@test "settings: what slows every system call comes first, and a configuration by its difference" {
    synthesize a --meta 'kernel.release=1,kernel.audit=off,kernel.config=RSEQ HZ=250 KASAN'
    synthesize b --meta 'kernel.release=2,kernel.audit=on,kernel.config=RSEQ HZ=1000,cpu.pinned=no'
    run -0 vdsobench compare a b
    says "machine - pinned: yes → no - audit: off → on - kernel: 1 → 2 - kernel configuration: now with HZ=1000; no longer with HZ=250, KASAN"
}

@test "settings: an unpinned run is noted with its reason, and does not pool with a pinned one" {
    synthesize a/1
    synthesize b --meta 'cpu.pinned=no,cpu.pinning_note=sched_setaffinity is denied'
    run -0 vdsobench compare a b
    says "Note: NEW ran unpinned: sched_setaffinity is denied."
    synthesize a/2 --meta cpu.pinned=no
    run -2 vdsobench compare a b
    says "cpu.pinned is 'no', not 'yes'"
}

@test "settings: a result that lacks one pools, but does not join two that differ in it" {
    for boot in 1 2 3 4; do synthesize a/$boot; done
    synthesize a/2 --meta kernel.audit=off
    synthesize b --meta kernel.audit=on
    run -0 vdsobench compare a b
    says "BASE has 4 boots"
    says "audit: off → on"
    run -0 vdsobench compare a/1 b
    says "No setting that both sides record."
    synthesize a/3 --meta kernel.audit=on
    run -2 vdsobench compare a b
    says "kernel.audit is 'on', not 'off'"
}

@test "settings: steal is named when it clearly differs, and is no change" {
    synthesize a/1 --meta cpu.steal_share=0,duration_s=5
    synthesize a/2 --meta cpu.steal_share=0.02,duration_s=5
    synthesize b --meta cpu.steal_share=0.2,duration_s=5
    run -0 vdsobench compare a b
    says "Note: the host stole more of the CPU's time in NEW: steal 1% → 20%."
    says "No setting that both sides record."
    for little in cpu.steal_share=0.04,duration_s=5 cpu.steal_share=0.2,duration_s=0.1 duration_s=5; do
        synthesize b --meta $little
        run -0 vdsobench compare b a
        [[ $output != *steal* ]]
    done
}

@test "settings: hosts that cannot read one stay in the group of those that can" {
    synthesize before --last 6 --meta kernel.audit=off,kernel.config=A
    synthesize after --last 4 --entry 300 --meta kernel.audit=on,kernel.config=B
    synthesize after --first 5 --last 6 --entry 300
    run -1 vdsobench compare before after
    says "node[01-06]: kernel entry is slower; +"
    says "audit: off → on, on node[01-04]"
}

@test "settings: one that changed on some hosts only is their group's cause" {
    synthesize before --last 6 --meta kernel.audit=off
    synthesize after --last 2 --entry 300 --meta kernel.audit=on
    synthesize after --first 3 --last 4 --meta kernel.audit=off
    synthesize after --first 5 --last 6
    run -1 vdsobench compare before after
    says "node[01-02]: kernel entry is slower; changed: audit"
    says "4 unchanged"
}

@test "settings: a traced host fails alone, and is no peer of the others" {
    synthesize before --last 3 && synthesize after --last 3
    synthesize before --last 1 --entry 5000 --meta process.traced=yes
    run -3 vdsobench compare before after
    says "node01: BASE ran under a tracer"
    says "2 unchanged"
    [[ $output != *"serve as repeats"* ]]
}
