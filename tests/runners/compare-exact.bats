#!/usr/bin/env bats
# What `compare` makes of counts of instructions. Of the synthetic rows, getrandom's by vdso vary.

load ../common
load compare

# count RESULT CASE VALUE [STANDARD-ERROR]: sets the count of that case's rows.
count() {
    edit_cells "$1" "$2" "
se = ${4:-0}
for unit in 'instructions', 'ns':
    row.update({unit: $3, unit + '_lo': $3 - 2 * se, unit + '_hi': $3 + 2 * se})
row.update(instructions_se=se, instructions_dof=60 if se else '')"
}

@test "exact: threshold 0 finds one instruction, and every format gives it without an interval" {
    synthesize a --exact
    synthesize b --exact --added 1 --case getppid
    for format in text markdown junit; do
        run -1 vdsobench compare --threshold 0 --format $format a b
        says "600 → 601 instructions, +1 (+0.17%)"
        says "instructions are not time (page-table isolation, PTI, is ten of them"
        [[ ! $output =~ noisy|emulation|clock\ speed|[0-9]\ ns ]]
    done
    run -1 vdsobench compare --threshold 0 --format mail a b --case getppid
    says "getppid libc 600 601 +1 +0.17"
    run -1 vdsobench compare --threshold 0 --format csv a b
    says "getppid,libc,plain,native,auto,1,instructions,600,601,1,1,1,0.1666667,"
    run -1 vdsobench compare --threshold 0 --format json a b
    [ "$(jq -c '[.counts, .floor_ns, .rows[0].base_ns]' <<<"$output")" = '[{"slower":3,"same":93},null,null]' ]
    run -1 vdsobench compare --threshold 0 --relative a b
    says "getppid by libc, +0.17% in instructions"
    [[ $output != *601* ]]
    run -0 vdsobench compare --threshold 0 b a
    says "Faster: getppid by libc, 601 → 600 instructions, -1 (-0.17%)."
}

@test "exact: the floor does not apply, and a change under the margin is named" {
    synthesize a --exact
    synthesize b --exact --added 6 --case getppid
    run -1 vdsobench compare --threshold 0.9 --floor 100 a b
    says "--floor is in ns, and does not apply"
    run -0 vdsobench compare --strict --threshold 1 a b
    says "More instructions, under the margin: getppid by libc"
    says "+6 (+1.00%); --threshold 0 would fail them."
}

@test "exact: unchanged kernels pass at threshold 0, with a note of what could hide" {
    synthesize a --exact
    synthesize b --exact
    count a getpid 1000 3
    count b getpid 1002 3
    run -0 vdsobench compare --strict --threshold 0 a b
    says "passes unless it surely rose (7 rows): a rise of up to 1.8% could hide there"
    says "Same: 89 rows, to the instruction."
    [ "$(codes --threshold 0 a b)" = "unresolved not-time" ]
    [ "$(codes a b)" = not-time ]
}

@test "exact: a count that varies is judged by its interval" {
    synthesize a --exact
    synthesize b --exact
    count a getpid 1000 3
    count b getpid 1020 3
    run -1 vdsobench compare --threshold 0 a b
    says "1000 → 1020 instructions, +20 ±16"
    count b getpid 1002 3
    run -3 vdsobench compare --threshold 0.8 a b
    says "the count varies, and its interval reaches across the margin; about 7 times as many boots"
    count b getpid 1002 30
    run -3 vdsobench compare --threshold 0 a b
    says "times as many boots"
    count b getpid 1002 100
    run -3 vdsobench compare --threshold 0 a b
    says "more boots will hardly settle it; if so much is acceptable, --threshold 17 passes it"
    run -0 vdsobench compare --threshold 17 a b
    run -3 vdsobench compare --threshold 16.9 a b
    count a getpid 1000
    count b getpid 1002 3
    run -0 vdsobench compare --threshold 0 a b
    count b getpid 1008 3
    run -3 vdsobench compare --threshold 0 a b
    says "exact in BASE but varies in NEW"
}

@test "exact: boots that agree stay exact, and one that differs cannot pass" {
    boots a 1 3 --exact
    boots b 1 3 --exact
    run -0 vdsobench compare --strict --threshold 0 a b
    says "Same: 92 rows, to the instruction."
    synthesize b/3 --exact --added 1 --case getppid
    run -3 vdsobench compare --threshold 0 a b
    boots b 1 3 --exact --added 1 --case getppid
    run -1 vdsobench compare --threshold 0 a b
    says "+1 (+0.17%)"
}

@test "exact: the pairs that are advised for a varying count are those that it takes" {
    local number side
    for number in 1 2; do
        synthesize a/$number --exact \
            --meta boot.experiment=e,boot.number=$number,boot.side=base,boot.order=1
        synthesize b/$number --exact \
            --meta boot.experiment=e,boot.number=$number,boot.side=new,boot.order=2
        for side in a b; do
            count $side/$number getpid 1000 10
            count $side/$number getrandom-4 60
            count $side/$number getrandom-16 100
        done
    done
    run -3 vdsobench compare --threshold 0 a/1 b/1
    says "about 1 more pair should settle it"
    run -0 vdsobench compare --threshold 0 a b
}

@test "exact: a varying count within its margin passes, however the margin rounds" {
    synthesize a --exact
    synthesize b --exact
    count a getpid 1000.000004 25
    count b getpid 1000.000004 25
    run -0 vdsobench compare --threshold 6 a b
}

@test "exact: one pair of boots decides" {
    local pair=boot.experiment=e,boot.number=1
    synthesize a --exact --meta $pair,boot.side=base,boot.order=1
    synthesize b --exact --meta $pair,boot.side=new,boot.order=2
    run -0 vdsobench compare --strict --threshold 0 a b
    says "1 pair"
    synthesize b --exact --meta $pair,boot.side=new,boot.order=2 --added 1 --case getppid
    run -1 vdsobench compare --threshold 0 a b
    says "+1 (+0.17%)"
}

@test "exact: what every kernel entry gained is one finding, even under the margin" {
    synthesize a --exact
    synthesize b --exact --entry 11
    run -1 vdsobench compare --threshold 0 a b
    says "Kernel entry is longer"
    says "by +11 instructions (+1.83% of the median system call)."
    [[ $output != *Slower* ]]
    run -0 vdsobench compare a b
    says "system call); that is under the margin, but --threshold 0 would fail them."
    count a getpid 100
    count b getpid 111
    run -1 vdsobench compare a b
    says "that makes getpid by libc, getpid by vdso and getpid by syscall slower."
}

@test "exact: a cost is accepted in instructions or percent, and not in ns" {
    synthesize a --exact
    synthesize b --exact --entry 11
    count a getpid 1000 3
    count b getpid 1011 3
    accept() { printf 'cpu_model,changed,calls,%s\n*,*,system calls,%s\n' "$@" >costs.csv; }
    accept instructions 11
    run -0 vdsobench compare --strict --threshold 0 --accept costs.csv a b
    says "Verdict: accepted"
    accept instructions 10
    run -1 vdsobench compare --threshold 0 --accept costs.csv a b
    accept percent 3
    run -0 vdsobench compare --threshold 0 --accept costs.csv a b
    accept ns 100
    run -1 vdsobench compare --threshold 0 --accept costs.csv a b
    says "A cost in ns accepts no instructions."
    synthesize c
    synthesize d --entry 300
    accept instructions 1000
    run -1 vdsobench compare --accept costs.csv c d
}

@test "exact: unlike counts neither pass, fail nor pool" {
    synthesize a/1 --exact
    for other in boot.cpu_model=qemu64 boot.qemu=8.0.0 worker.native.sha256=ff worker.native.sha256=; do
        synthesize b --exact --added 100 --meta $other
        run -3 vdsobench compare a b
        says "Cannot pass: the counts were not made alike"
        [ "$(codes b a)" = unlike-counts ]
        [ "$(field getppid libc change a b)" = null ]
        cp -r b a/2
        run -2 vdsobench compare a a/1
        says "${other%=*}"
        rm -r a/2
    done
    synthesize timed
    run -2 vdsobench compare timed a
    says "NEW counts instructions and BASE has times"
}

@test "exact: a damaged count is refused, or keeps its row from passing" {
    synthesize a --exact
    refused() {
        synthesize b --exact
        edit_cells b getppid "$1"
        run -2 vdsobench compare a b
        says "b/summary.csv:"
        says "$2"
    }
    refused 'blank("instructions")' "instructions is empty"
    refused 'row["instructions"] = 599' "instructions"
    refused 'row["instructions_hi"] = 602' "neither exact nor a mean"
    synthesize b --exact --meta emulated=no,guest=
    run -2 vdsobench compare a b
    says "method is exact"
    synthesize b --exact
    edit_cells b getppid 'blank("instructions_")'
    run -3 vdsobench compare a b
    says "NEW has a run that lacks its count or the interval of that"
}

@test "exact: each host of a fleet is judged alone, and named if its counts moved" {
    synthesize a --exact --last 8
    synthesize b --exact --last 8
    run -0 vdsobench compare --strict --threshold 0 a b
    synthesize b --exact --first 5 --last 6 --entry 11
    synthesize b --exact --first 7 --last 7 --added 1 --case getppid
    run -1 vdsobench compare --threshold 0 a b
    says "node07: getppid is slower; at worst getppid by libc, 600 → 601 instructions, +1 (+0.17%)"
    says "node[05-06]: kernel entry is slower; +11 instructions"
    run -0 vdsobench compare a b
    says "node[05-07]: more instructions, under the margin"
    says "5 unchanged"
    [ "$(vdsobench compare --format json a b | jq '.hosts[] | select(.host == "node07").rows | length')" = 3 ]
    synthesize b --exact --first 8 --last 8 --meta boot.cpu_model=qemu64
    run -3 vdsobench compare a b
    says "node08: the counts were not made alike"
}

@test "exact: the page and its plot are in instructions" {
    synthesize a --exact
    synthesize b --exact --added 1 --case getppid
    run -1 vdsobench compare --threshold 0 -o page a b
    grep -q "600 → 601 instructions" page/index.html
    grep -rq "instructions, not time: change" page
}
