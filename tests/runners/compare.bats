#!/usr/bin/env bats
# `compare` on two results, or on boots of two configurations, whose truth is known.

load ../common
load compare

@test "compare: equal costs pass, and it says what that rests on" {
    synthesize a && synthesize b
    run -0 vdsobench compare a b
    says "Same: 96 rows, within 5% or 2 ns"
    says "Judged in cycles."
    says "boot-to-boot variation is unmeasured"
}

@test "compare: real runs with a condition are matched row by row" {
    vdsobench run -o a --time 0.3 --case getppid,time --condition seccomp-args >/dev/null
    run vdsobench compare --format csv --threshold 1000 --floor 100000 a a
    [ "$status" = 0 ]
    [ "${#lines[@]}" = "$(wc -l <a/summary.csv)" ]
    says "getppid,syscall,seccomp-args,native,auto,1,"
}

@test "compare: a dearer kernel entry is one finding, beside what changed on the machine" {
    synthesize a
    synthesize b --entry 350 --meta 'mitigation.meltdown=Mitigation: PTI,mitigation.tsa=Not affected'
    sed -i 's|Enhanced IBRS, |Enhanced / Automatic IBRS; |' b/meta.csv
    run -1 vdsobench compare a b
    says "Kernel entry costs more: 52 of the 52 calls that enter the kernel changed alike, by +350 cycles"
    says "meltdown: Not affected → Mitigation: PTI - tsa: (none) → Not affected Findings"
    [[ $output != *Slower:* && ${lines[3]} == *slower* ]]
    run -0 vdsobench compare b a
    says "Kernel entry costs less"
}

@test "compare: a slowdown of every call is not blamed on kernel entry" {
    synthesize a && synthesize b --slowdown 0.3
    run -1 vdsobench compare a b
    [[ $output != *"Kernel entry"* ]]
}

@test "compare: fallback and lost fail whatever the margin" {
    synthesize a && synthesize hpet --hpet && synthesize old --old-kernel
    run -1 vdsobench compare --threshold 1000000 a hpet
    says "Rows: 12 fallback, 84 same"
    says "clocksource tsc → hpet"
    run -1 vdsobench compare --threshold 1000000 a old
    says "unavailable: the vDSO has no getrandom"
    run -0 vdsobench compare old a
    says "Rows: 4 new, 92 same"
    [ "$(field gettimeofday vdso verdict --threshold 1000000 hpet a)" = faster ]
}

@test "compare: cycles are the unit where they are sound, so clock speed is no regression" {
    synthesize a && synthesize slow --clock -0.2
    run -0 vdsobench compare a slow
    says "The clock speed changed by -20.0%, from 3.00 to 2.40 GHz"
    synthesize other --clock -0.2 --meta cpu.model=Other
    run -1 vdsobench compare a other
    says "Judged in ns, because the CPUs differ"
    synthesize hpet --hpet
    [ "$(field gettimeofday syscall unit hpet hpet)" = ns ]
    [ "$(field clock-gettime-monotonic-coarse syscall unit hpet hpet)" = cycles ]
}

@test "compare: a stall that only the mean shows is slower" {
    synthesize a && synthesize b --stall 0.5 --case gettimeofday
    run -1 vdsobench compare a b
    says "by the mean: rare calls stall"
    says "Rows: 3 slower, 93 same"
}

@test "compare: noise in NEW passes what is under the margin, and convicts only of a great change" {
    synthesize a
    for flaw in '--quality noisy' '--floor 0.2'; do
        read -ra options <<<"$flaw"
        synthesize b "${options[@]}"
        run -0 vdsobench compare a b
        run -3 vdsobench compare b a
        [[ $(field getpid libc note b a) == BASE* ]]
        synthesize b "${options[@]}" --slowdown 0.4
        run -3 vdsobench compare a b
        says "measure it again on a quieter core"
        [[ $(field getpid libc note a b) == NEW* ]]
        synthesize b "${options[@]}" --slowdown 3
        run -1 vdsobench compare a b
    done
}

@test "compare: a row that NEW calls ok but did not time is missing" {
    synthesize a && synthesize b
    python3 -c '
import csv
rows = list(csv.DictReader(open("b/summary.csv")))
rows[0].update({name: "" for name in rows[0] if name.startswith(("ns", "cycles", "quality"))})
writer = csv.DictWriter(open("b/summary.csv", "w"), rows[0])
writer.writeheader()
writer.writerows(rows)'
    run -3 vdsobench compare a b
    says "1 missing"
}

@test "compare: the threshold that an inconclusive row suggests does settle it" {
    synthesize a && synthesize b --slowdown 0.05 --case getpid
    run -3 vdsobench compare a b
    threshold=$(tr -s ' \n' ' ' <<<"$output" | grep -oP -- '--threshold \K[0-9.]+')
    run -0 vdsobench compare --threshold "$threshold" a b
}

@test "compare: a change at the margin gets no forecast of the time that settles it" {
    synthesize a && synthesize b --slowdown 0.05 --case getpid
    run -3 vdsobench compare a b
    says "too near the margin for more runs to settle"
    for i in 1 2 3; do
        synthesize base/$i --boot-noise 0.002
        synthesize new/$i --boot-noise 0.002 --slowdown 0.05 --case getpid
    done
    run -3 vdsobench compare base new
    says "too near the margin for more boots to settle"
}

@test "compare: a row that NEW left out does not pass, except beside an import" {
    synthesize a && synthesize b && synthesize imported --quality imported
    edit_rows b '/^getpid,/d'
    run -3 vdsobench compare a b
    says "Missing from NEW: getpid by libc"
    run -0 vdsobench compare imported b
    says "3 missing"
}

@test "compare: rows without an interval go by threshold and floor alone" {
    synthesize a --quality imported && synthesize b --quality imported --slowdown 0.2
    run -0 vdsobench compare a b
    says "judged by the threshold (25%) and the floor (2 ns) alone"
    run -1 vdsobench compare --threshold 10 a b
    synthesize c --quality fixed && synthesize d --quality fixed --slowdown 0.2
    run -1 vdsobench compare c d
    says "Fixed-method rows have no interval"
    [ "$(field getpid libc change_lo c d)" = null ]
}

@test "compare: emulated results are judged by entry and availability only" {
    synthesize a --quality emulated && synthesize b --quality emulated --slowdown 9
    run -0 vdsobench compare a b
    says "only entry and availability are judged"
    [ "$(field getpid libc new a b)" = null ]
    synthesize c --quality emulated --hpet
    run -1 vdsobench compare a c
    says "Rows: 12 fallback, 84 skipped"
}

@test "compare: boots pool, runs of one boot count once, and one bad boot fails" {
    for i in 1 2 3; do synthesize a/$i && synthesize b/$i --meta boot_hash=one; done
    run -0 vdsobench compare a b
    says "BASE has 3 boots and NEW has 1 boot (3 runs)"
    synthesize b/4 --hpet
    run -1 vdsobench compare a b
    says "in 1 of 4 runs"
}

@test "compare: what cannot be compared is exit 2, with the cause" {
    synthesize a && synthesize fixed --quality fixed && mkdir empty
    run -2 vdsobench compare a empty
    says "no result in empty"
    run -2 vdsobench compare nowhere a
    says nowhere
    run -2 vdsobench compare a fixed
    says "method 'adaptive' and NEW by 'fixed'"
    run -2 vdsobench compare --threshold -1 a a
    says --threshold
    synthesize other && edit_rows other 's/,plain,/,ssbd,/'
    run -2 vdsobench compare a other
    says "no measured row in common"
    synthesize mixed/1 && synthesize mixed/2 && synthesize mixed/3 --old-kernel
    run -2 vdsobench compare mixed a
    says "mixed/1 and 1 more; mixed/3 (kernel.release is '6.1.0', not '6.12.0')"
    synthesize imports/1 --quality imported && synthesize imports/2 --quality imported
    run -2 vdsobench compare a imports
    says "NEW mixes results"
    sed -i '$d' other/summary.csv
    run -2 vdsobench compare a other
    says other/summary.csv
}

@test "compare: CSV and JSON hold the same values, and JUnit the same verdicts" {
    synthesize a && synthesize b --hpet --old-kernel --slowdown 0.05 --case getpid
    for format in csv json junit; do
        run -1 vdsobench compare --format $format a b
        echo "$output" >out.$format
    done
    python3 - <<'PYTHON'
import collections, csv, json, xml.etree.ElementTree as xml
lines, data = list(csv.DictReader(open("out.csv"))), json.load(open("out.json"))
assert len(lines) == len(data["rows"]) == 96 and data["exit_status"] == 1
for line, row in zip(lines, data["rows"]):
    assert list(line)[:len(row)] == list(row)
    for key, value in row.items():
        assert (None if value is None and not line[key] else type(value)(line[key])) == value
assert data["counts"] == collections.Counter(line["verdict"] for line in lines)
suite = xml.parse("out.junit").find("testsuite")
assert len(suite.findall("*/failure")) == int(suite.get("failures")) == 12 + 4 + 6
assert len(suite.findall("*/error")) == int(suite.get("errors")) == data["counts"]["inconclusive"]
PYTHON
}

@test "compare: mail is ASCII in 72 columns, with the changed rows first" {
    synthesize a --label '--- é' && synthesize b --hpet --entry 350
    run -1 vdsobench compare --format mail a b
    echo "$output" >mail
    [[ $(grep -m1 -A1 '^ ===' mail) == *" fallback "* ]]
    run -1 env LC_ALL=C grep -P '^---|.{73}|[^ -~]' mail
}

@test "compare: --relative shows no absolute figure in any format" {
    synthesize a --run-noise 0 --entry 7177 && synthesize b --run-noise 0 --entry 8288 --clock 0.1
    # getpid costs 7777 cycles or 2592 ns, and gains 1111 cycles.
    secrets='\b(7777|8888|1111|2592|370|GHz)\b'
    for format in text markdown mail csv json junit; do
        vdsobench compare --format $format a b | grep -qE "$secrets"
        run -1 vdsobench compare --relative --format $format a b
        says 14.
        run -1 grep -E "$secrets" <<<"$output"
    done
}

@test "compare: a label stays text in every format" {
    label=$'=1+1 <script>"x"</script> & | `id` \e[31m\nnext'
    synthesize a --label "$label" --meta 'host==cmd()' && synthesize b --meta 'host==cmd()'
    for format in text markdown mail csv json junit; do
        vdsobench compare --format $format a b >out.$format
        run -1 grep -F $'\e' out.$format
    done
    xmllint --xpath 'string(//testsuite/@name)' out.junit | grep -F '<script>"x"</script> & |'
    jq -r .base.label out.json | grep -F '<script>"x"</script> & |'
    grep -q ",'=cmd()," out.csv
    run -1 grep -E '(^|[^\\])<script>' out.markdown
}

@test "compare: -o writes a page with a plot, the same bytes each time" {
    command -v gnuplot >/dev/null || skip "needs gnuplot"
    synthesize a --label '<script>alert(1)' && synthesize b --entry 350
    run -1 vdsobench compare -o one a b
    run -1 vdsobench compare -o two "$PWD/a" "$PWD/b/"
    diff -r one two
    [[ -s one/plot-changes.png && -s one/plot-changes.svg ]]
    grep -q "Kernel entry costs more" one/index.html
    grep -q "vdsobench compare a b" one/report.md
    run -1 grep -F '<script>alert' one/index.html
}
