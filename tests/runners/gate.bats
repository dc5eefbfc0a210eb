#!/usr/bin/env bats
# A pass needs evidence: what blocks it, what is a caveat, and the advice that settles a doubt.

load ../common
load compare

fail_rows() {
    edit_cells "$1" "$2" 'blank("ns", "cycles", "quality", "stall", "calls_per_s")
row.update(status="failed", reason="moved off CPU 1", reason_code="worker-fault", entry="unknown")'
}

@test "gate: a sound pair passes under --strict, and the verdict says how much was judged" {
    synthesize a && synthesize b
    run -0 vdsobench compare --strict a b
    says "Verdict: same (exit status 0)."
    says "Judged: 96 of 96 rows by cost and 96 by entry."
    [ "$(codes a b)" = "" ]
}

@test "gate: a row that BASE failed to measure is not new" {
    synthesize a && synthesize b
    fail_rows a getpid
    run -3 vdsobench compare a b
    says "BASE failed to measure it (moved off CPU 1)"
    says "Judged: 93 of 96 rows"
    fail_rows a '*'
    run -3 vdsobench compare a b
    says "Judged: 0 of 96 rows"
    fail_rows b '*'
    run -2 vdsobench compare a b
}

@test "gate: a boot or run that left only its trace blocks the pass, on either side" {
    boots a 1 3 && boots b 1 1 && boots b 3 3
    run -0 vdsobench compare a b
    echo '[ 1.2] Kernel panic - not syncing: Attempted to kill init!' >b/2.console.log
    run -3 vdsobench compare a b
    says "a run or boot of NEW gave no result: Kernel panic - not syncing: Attempted to kill init!; see 2.console.log"
    run -3 vdsobench compare b a
    says "boot of BASE gave no result"
    printf 'Booting\0\377\n' >b/2.console.log
    run -3 vdsobench compare a b
    says "only its log is left; see 2.console.log"
    rm b/2.console.log && ln -s /nowhere b/boot2
    run -3 vdsobench compare a b
    says "the folder boot2 holds no result"
    rm b/boot2 && mkdir b/2
    run -3 vdsobench compare a b
    says "the folder 2 holds no result"
    echo 'ssh timed out' >b/2/failed.txt
    run -3 vdsobench compare a b
    says "ssh timed out"
}

@test "gate: noisy boots are not dropped in silence" {
    boots a 1 5 && boots b 1 1 && boots b 2 5 --quality noisy --slowdown 4
    run -1 vdsobench compare a b
    boots b 2 5 --quality noisy --slowdown 0.3
    run -3 vdsobench compare a b
    says "NEW was noisy in most of its boots"
    [ "$(field getpid libc base_boots a b),$(field getpid libc new_boots a b)" = 5,1 ]
}

@test "gate: one quiet boot of three on each side is no verdict on boots" {
    for side in a b; do boots $side 1 1 && boots $side 2 3 --quality noisy; done
    run -3 vdsobench compare a b
    says "noisy in most of its boots"
}

@test "gate: a noisy boot among quiet ones is a caveat, unless it passes by itself" {
    boots a 1 4 && boots b 1 3 && boots b 4 4 --quality noisy
    run -0 vdsobench compare --strict a b
    boots b 4 4 --quality noisy --slowdown 0.3
    only_strict_refuses noisy-runs "noisy runs were left out, and could hide a rise"
}

@test "gate: one very dear boot does not excuse the others" {
    boots a 1 3 && boots b 1 3 --slowdown 0.3
    run -1 vdsobench compare a b
    boots b 3 3 --slowdown 9
    run -1 vdsobench compare a b
    says "74 slower"
    [[ $output =~ getpid\ +libc\ +slower\ +≥\ ?\+2[89] ]]
    says "NEW's boots differ widely, and even the cheapest is slower"
    boots b 1 1
    run -3 vdsobench compare a b
}

@test "gate: a failed verify counts at every level of a tree" {
    for side in a b; do for host in one two; do boots $side/$host 1 2 --meta host=$host; done; done
    run -0 vdsobench compare --strict a b
    for folder in b b/one b/one/2 a/two; do
        printf '1..1\nnot ok 1 order\n' >$folder/verify.ktap
        run -1 vdsobench compare a b
        says "not ok 1 order"
        rm $folder/verify.ktap
    done
}

@test "gate: a machine that changed during a run never passes" {
    synthesize a && synthesize b --meta clocksource.after=hpet
    run -1 vdsobench compare a b
    says "NEW has left the fast path: the clocksource fell to hpet"
    [[ $output != *"none fell back"* ]]
    run -3 vdsobench compare b a
    says "the machine changed during a run of BASE: clocksource tsc → hpet"
    synthesize b --meta entry.changed_rows=2
    run -3 vdsobench compare a b
    says "some calls began or ceased to enter the kernel"
    synthesize b --meta clocksource.before=tsc-early
    run -0 vdsobench compare --strict a b
}

@test "gate: a fault in doctor.json counts" {
    synthesize a && synthesize b
    echo '{"verdict": "slow", "findings": [{"id": "seccomp", "severity": "fault"}]}' >b/doctor.json
    run -3 vdsobench compare a b
    says "BASE does not say whether it was: doctor.json reports seccomp"
    echo '{"verdict": "fast", "findings": []}' >a/doctor.json
    run -1 vdsobench compare a b
    says "NEW has left the fast path"
    truncate -s 30 b/doctor.json
    run -2 vdsobench compare a b
    says "b/doctor.json:2: the JSON is damaged or cut short"
}

@test "gate: it always says when BASE is on the slow path" {
    synthesize a --hpet && synthesize b
    run -0 vdsobench compare --strict a b
    says "Note: BASE is itself on the slow path: the clocksource is hpet"
    synthesize b --hpet
    only_strict_refuses still-slow "BASE is itself on the slow path, like NEW, so a fallback cannot show"
}

@test "gate: entry that only one side observed cannot hide a fallback" {
    synthesize a && synthesize b
    edit_cells b gettimeofday 'row["entry"] = "unknown"'
    run -3 vdsobench compare a b
    says "NEW did not observe kernel entry"
    edit_cells a gettimeofday 'row["entry"] = "unknown"'
    only_strict_refuses entry-unknown "a fallback shows only as time (3 rows)"
}

@test "gate: a side without the figures that the other has is inconclusive" {
    synthesize a && synthesize b
    edit_cells b getpid 'blank("ns_mean", "cycles_mean", "stall")'
    run -3 vdsobench compare a b
    says "NEW lacks intervals, means or workers that other runs have"
}

@test "caveat: times skipped under emulation" {
    synthesize a --quality emulated && synthesize b --quality emulated
    only_strict_refuses emulated "Judged: 0 of 96 rows by cost and 96 by entry"
}

@test "caveat: rows that BASE did not select, but not calls that it lacks" {
    synthesize a --old-kernel && synthesize b
    run -0 vdsobench compare --strict a b
    edit_rows a '/^getpid,/d'
    only_strict_refuses not-in-base "BASE did not measure all that NEW did (3 rows)"
}

@test "caveat: one result on both sides, even as a copy" {
    synthesize a && cp -r a b
    only_strict_refuses same-result "one result is on both sides"
}

@test "caveat: a halved clock speed" {
    synthesize a && synthesize b --clock -0.5
    only_strict_refuses clock-fell "calls that pass in cycles are slower in ns"
}

@test "caveat: a host on its old kernel while its peers moved on" {
    synthesize a --last 4 --meta kernel.release=6.11.0
    synthesize b --last 4 --meta kernel.release=6.11.0
    run -0 vdsobench compare --strict a b
    synthesize b --last 3
    only_strict_refuses old-kernel "node04: still on an old kernel, while other hosts moved on"
    says "check what the host booted"
}

@test "caveat: only a host that neither moved with the fleet nor is where it went" {
    while IFS='|' read -r moves expected; do
        rm -rf a b && host=0
        for move in $moves; do
            host=$((host + 1))
            synthesize a/h$host --meta host=h$host --meta "kernel.release=6.${move%:*}"
            synthesize b/h$host --meta host=h$host --meta "kernel.release=6.${move#*:}"
        done
        [ "$(vdsobench compare --format json a b |
            jq -r '[.hosts[] | select(.objections[].code == "old-kernel").host] | join(" ")')" = "$expected" ]
    done <<'TABLE'
12:13 12:13 12:9|h3
12:13 9:12 12:12|h3
12:13 13:13 14:13|
13:12 13:12 13:13|h3
13:12 13:12 13:12|
TABLE
}

@test "caveat: a reboot that changed nothing, and one that was another machine" {
    synthesize a && synthesize b
    run -0 vdsobench compare --expect-reboot a b
    run -3 vdsobench compare --strict --expect-reboot a b
    says "rebooted into the same kernel and options: 6.12.0"
    for change in kernel.release=6.13.0 kernel.options=mitigations=off cpu.microcode=0x99; do
        synthesize b --meta $change
        run -0 vdsobench compare --strict --expect-reboot a b
    done
    synthesize b --meta kernel.release=6.13.0 --meta host=other --meta machine_hash=99
    [ "$(codes --expect-reboot a b)" = other-machine ]
}

@test "caveat: a boot that is gone from one side" {
    boots a 1 3 && boots b 1 2
    only_strict_refuses fewer-boots "NEW lacks boots that the other side has"
    run -3 vdsobench compare --strict b a
    says "BASE lacks boots"
}

@test "caveat: checks that verify skipped in NEW" {
    synthesize a && synthesize b
    printf '1..2\nok 1 order\nok 2 errors\n' | tee a/verify.ktap >b/verify.ktap
    run -0 vdsobench compare --strict a b
    sed -i '3s/$/ # SKIP no vDSO/' b/verify.ktap
    only_strict_refuses fewer-checks "verify left out checks in NEW: it passed 1, and in BASE 2"
    sed -i '2s/$/ # SKIP no vDSO/' b/verify.ktap && cp b/verify.ktap a/
    only_strict_refuses fewer-checks "it skipped them all"
}

@test "gate: a host's folder that is a broken link or another's copy shows, and lost+found does not" {
    synthesize a --last 3 && synthesize b --last 3 && mkdir b/lost+found
    run -0 vdsobench compare --strict a b
    for side in a b; do cp $side/node02/* $side/node03/; done
    only_strict_refuses "copies copies" "copies of a result in NEW count once"
    for side in a b; do rm -r $side/node03 && ln -s /nowhere $side/node03; done
    run -3 vdsobench compare a b
    says "node03: missing from"
}

@test "gate: a fleet's line tells the details of two objections apart" {
    synthesize a --last 2 && synthesize b --last 2 --meta kernel.release=6.13.0
    synthesize b --last 1 --meta kernel.tainted=128
    run -3 vdsobench compare --strict a b
    says "old-kernel: 6.12.0; tainted: taint flags 128; check what the host booted; read its log"
}

@test "caveat: each other sign in the meta" {
    synthesize a --meta date=2026-02-01T00:00:00Z
    while IFS='|' read -r meta code text; do
        synthesize b --meta "$meta"
        only_strict_refuses "$code" "$text"
    done <<'TABLE'
cpu.model=Other|other-cpu|the CPUs differ
worker.note=static|other-worker|the static worker stood in for NEW
boot.count=3|fewer-boots|NEW lacks boots that the other side has, or that were asked for (2 boots)
clocksource.after=|unrecorded|NEW lacks records that other runs have: clocksource.after
kernel.tainted=|unrecorded|NEW lacks records that other runs have: kernel.tainted
kernel.tainted=4224|tainted|a warning, an oops or a lockup: taint flags 128
TABLE
    synthesize b --meta date=2026-01-01T00:00:00Z
    run -3 vdsobench compare --strict --expect-reboot a b
    says "NEW was measured before BASE"
}

@test "gate: copies of one result are one run" {
    boots a 1 3 && boots b 1 1 && cp -r b/1 b/2 && cp -r b/1 b/3
    run -0 vdsobench compare a b
    says "copies of a result in NEW count once (2 duplicates)"
    [ "$(field getpid libc new_boots a b)" = 1 ]
}

@test "advice: it names every side that was noisy" {
    synthesize a --quality noisy && synthesize b --quality noisy
    run -3 vdsobench compare a b
    says "each side was noisy"
    synthesize b
    run -3 vdsobench compare a b
    says "BASE was noisy"
}

@test "advice: wide intervals ask for more boots, which settle them, and never for a huge threshold" {
    boots a 1 3 --boot-noise 0.02 && boots b 1 3 --boot-noise 0.02
    run -3 vdsobench compare a b
    [[ $output != *--threshold* ]]
    times=$(tr -s ' \n' ' ' <<<"$output" | grep -oP 'about \K[0-9]+(?= times as many boots)' | sort -n | tail -1)
    boots a 4 $((3 * times)) --boot-noise 0.02 && boots b 4 $((3 * times)) --boot-noise 0.02
    run -0 vdsobench compare a b
    rm -r a b && boots a 1 2 --boot-noise 0.2 && boots b 1 2 --boot-noise 0.2
    run -3 vdsobench compare a b
    says "measure on a quieter machine"
    [[ $output != *--threshold* ]]
}
