#!/usr/bin/env bats
# The precision benchmark's analysis, on made-up results, and the programs that it measures with.
load ../common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    PLANTED=$BUILD/tests/preload/planted_work.so
}

bench() {
    python3 -B "$ROOT/tests/bench/precision/main.py" "$BUILD" folder "$@"
}

# row FOLDER CYCLES [QUALITY [WIDTH_FLOOR]]: a result of one row, whose interval is 3 cycles each way.
row() {
    mkdir -p "folder/$1"
    printf 'key,value\ncycles.multiply,3\n' >"folder/$1/meta.csv"
    cat >"folder/$1/summary.csv" <<END
case,path,status,entry,quality,width_floor,cycles,cycles_lo,cycles_hi
getppid,libc,ok,kernel,${3:-quiet},${4:-36},$2,$(($2 - 3)),$(($2 + 3))
END
}

# targets_of MODULE: the targets of an analysis that needs no `compare`.
targets_of() {
    PYTHONPATH=$ROOT/tests/bench/precision python3 -B -c "import pathlib, $1
for t in $1.analyse(pathlib.Path('folder')).targets: print(t.name, t.measured, t.met, t.counts, sep=' | ')"
}

@test "coverage, width and spread leave a noisy result out" {
    row 000/idle 996
    row 001/idle 1002
    row 002/idle 1002
    row 003/idle 2000 noisy
    run -0 targets_of steadiness
    [[ $output == *'cycles that hold the mean: kernel | 66.7% | **no** | 2 of 3 intervals'* ]]
    [[ $output == *'half-width of cycles: kernel | 0.299% | yes |'* ]]
    [[ $output == *'spread of cycles: kernel | 0.346% | **no** |'* ]]
}

@test "bias rests on a free core alone" {
    row 000/idle 1020
    row 000/alone-getppid-libc 1000
    row 001/alone-getppid-libc 1400 quiet 50
    row 002/alone-getppid-libc 1400 noisy
    jq -n '[[(range(10) | [339, 12]), (range(30) | [500, 20])]]' >folder/000/loops-getppid-libc.json
    run -0 targets_of bias
    [[ ${lines[0]} == *'alone: the worst | +2.00%, +20.0 cycles | **no** | 0 of 1 rows'* ]]
    [[ ${lines[1]} == *'loop: the worst | +0.29%, +3.0 cycles | yes, and the goal | 1 of 1 rows'* ]]
}

@test "verdicts are counted by pair, and a rare cost by its own row" {
    for round in 000 001; do
        synthesize folder/$round/idle
        synthesize folder/$round/control
        synthesize folder/$round/bursts --case getppid --slowdown 0.5
        synthesize folder/$round/syscalls --entry 200
        synthesize folder/$round/rare --case getppid --slowdown 0.5
    done
    synthesize folder/002/unfinished/idle
    run -0 bench --rounds 0
    [[ $output == *'| identical runs that exit 0: idle | 100.0% |'*'| 2 of 2 pairs; 1 of 1 disjoint |'* ]]
    [[ $output == *'| idle, then beside bursts | 4 | 0 (0.0%) | 4 (100.0%) |'* ]]
    [[ $output == *'| beside bursts, then idle | 4 | 4 (100.0%) | 0 (0.0%) |'* ]]
    grep -q 'that exit 1 | 33.33% .* \*\*no\*\* | 4 of 12 pairs' <<<"$output"
    grep -q 'all system calls 2% slower.* | 100.0% found' <<<"$output"
    grep -q 'of getppid libc: .* | 100.0% .slower., 0.0% pass' <<<"$output"
    grep -q 'of getpid libc: .* | 0.0% .slower., 100.0% pass' <<<"$output"
}

# rows FOLDER: a result with the lines on standard input.
rows() {
    row "$1" 0
    cat <(echo case,path,condition,suite,status,quality,ns,cycles,added_ns,added_ns_lo,added_ns_hi) - \
        >"folder/$1/summary.csv"
}

@test "a crossing is set against a peer's long runs for spread, and its short ones for level" {
    rows 000/crossings <<<switch-processes,syscall,plain,crossings,ok,quiet,1000,2997
    rows 001/crossings <<<switch-processes,syscall,plain,crossings,ok,quiet,1000,3003
    jq -n '{"`perf bench sched pipe`": {long: [990], short: [1100, 1100]}}' >folder/000/crossing-peers.json
    jq -n '{"`perf bench sched pipe`": {long: [1010], short: [1100, 5000]}}' >folder/001/crossing-peers.json
    run -0 targets_of crossings
    [[ $output == *'the worst crossing | 0.141% | yes, and the goal |'* ]]
    [[ $output == *'over that of our cycles | 10.0× | yes |'* ]]
    [[ $output == *'on a free core | -9.1% | **no** |'* ]]
    [[ $output == *'a switch of process | - | unknown |'* ]]
}

@test "a working set's controls fail where the empty loop adds, or an eviction is misjudged" {
    rows 000/working-sets <<<empty-loop,libc,working-set=1M,calls,ok,quiet,0,0,0,-1,1
    rows 001/working-sets <<<empty-loop,libc,working-set=1M,calls,ok,quiet,2,6,2,1,3
    rows 000/evicting <<'END'
evict-4,libc,working-set=256K,calls,ok,quiet,0,0,600,590,610
evict-16,libc,working-set=256K,calls,ok,quiet,0,0,2020,2000,2040
END
    echo '{"4": 500, "16": 2000, "64": 8000}' >folder/000/refill.json
    run -0 targets_of working_sets
    [[ ${lines[0]} == *'| 50.0% | **no** |'* && ${lines[1]} == *'| +20.0% | **no** |'* ]]
    [[ ${lines[2]} == *'| +1.0% | yes, and the goal |'* && ${lines[3]} == *'| - | unknown |'* ]]
}

@test "a planted step or skew counts only if it was found, and a bound is no step" {
    mkdir -p folder/000
    jq -n '[["grid", 100], ["at-most", 100], ["repeats", 102], ["repeats", 100.5]] |
        map({ns: 100, row: {step_kind: .[0], step_ns: (.[1] | tostring)}})' >folder/000/planted-steps.json
    jq -n '[[0, 0, 60, false], [0, 0, 60, true], [-1000, 900, 1100, true], [1000, 0, 900, true]] |
        map({ns: .[0], row: {skew_ns_lo: "\(.[1])", skew_ns_hi: "\(.[2])"}, verify_failed: .[3]})' \
        >folder/000/planted-skews-bursts.json
    PYTHONPATH=$ROOT/tests/bench/precision run -0 python3 -B -c "import pathlib, clocks
print(*(t.counts for t in clocks.truth_targets(pathlib.Path('folder'))), sep=', ')"
    [ "$output" = '0 of 0 runs, 2 of 4 runs, 1 of 2 runs, 1 of 2 runs, 3 of 4 runs' ]
}

@test "an empty folder, an unknown part and another binary's folder are refused" {
    run -1 bench --rounds 0
    [[ $output == *'holds no finished run' ]]
    run -2 bench --parts idle,plant
    mkdir folder
    echo '"0123"' >folder/binary.json
    run -1 bench
    [[ $output == *'measured by another binary'* ]]
}

@test "planted work leaves the calls' answers right, and a bad list is refused" {
    export ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0
    LD_PRELOAD=$PLANTED PLANTED_WORK='getppid/libc=9,9,9,9 getrandom-16/syscall=9,9,9,9' \
        vdsobench run -o result --case getppid,getrandom-16 --path libc,syscall --time 0.2
    [ "$(grep -c ',ok,' result/summary.csv)" = 4 ]
    run -2 env LD_PRELOAD="$PLANTED" PLANTED_WORK=getppid/libc=9,9 true
    [[ $output == *"expected ',' and a number"* ]]
}

@test "long_loop times one known call" {
    run -0 long_loop getppid libc 0.01
    [[ -z $output || ${lines[0]} =~ ^[0-9.]+\ [0-9.]+$ ]]
    run -0 long_loop switch-processes syscall 0.01
    run -0 long_loop page-fault inline 0.01
    run -2 long_loop getppid vdso 0.01
    run -2 long_loop getppid libc soon
}
