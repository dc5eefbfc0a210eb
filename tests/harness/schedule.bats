#!/usr/bin/env bats
# How a run visits its rows, how long it goes on, and what it does on unlike cores.
load run

teardown() {
    # shellcheck disable=SC2086 # a list of process ids
    [ -z "${started:-}" ] || kill $started 2>/dev/null || true
}

need_real_times() {
    [ "$(meta emulated)" = no ] || skip "emulated"
}

need_cycles() {
    [ "$(meta cycles.source)" = witness ] || skip "the multiply was no whole number of cycles"
}

# Keeps one CPU busy, and names it in $cpu.
start_rival() {
    read -r cpu _ < <(allowed_cpus)
    taskset -c "$cpu" sh -c 'while :; do :; done' 3>&- &
    started=$!
}

# with_visits CODE: runs Python with `visits`, a list of (process, case, samples) in time order.
with_visits() {
    python3 -c '
import csv, itertools, statistics, sys
rows = list(csv.DictReader(open("r/rows.csv")))
runs = itertools.groupby(csv.DictReader(open("r/samples.csv")), lambda s: (s["process"], s["row"]))
visits = [(process, rows[int(row)]["case"], list(samples)) for (process, row), samples in runs]
exec(sys.argv[1])' "$1"
}

@test "a row's batches follow each other, and a tiny call has its worker to itself" {
    quick --case getppid,getpid,empty-loop --path libc
    need_real_times
    with_visits '
assert min(len(samples) for _, _, samples in visits) >= 8
cases = {}
for process, case, _ in visits:
    cases.setdefault(process, []).append(case)
assert {tuple(sorted(c)) for c in cases.values()} == {("empty-loop",), ("getpid", "getppid")}'
}

@test "a dear call too gets visits of a whole stall period" {
    quick --case 'getp*,getrandom-256,clock-get*-*cputime' --time 2
    need_real_times
    with_visits '
assert max(sum(int(s["calls"]) for s in samples) for _, case, samples in visits if case == "getrandom-256") >= 5000'
}

@test "a run whose rows lack undisturbed samples goes on, and says so" {
    quick --case empty-loop
    need_real_times
    start_rival
    "$BUILD/vdsobench" run -o long --cpu "$cpu" --case clock-gettime-thread-cputime --path libc \
        2>waiting 3>&- &
    started+=" $!"
    while kill -0 $! && ! grep -q 'going on' waiting; do sleep 0.2; done
    grep -Eq '1 row needs more undisturbed samples: going on for up to 2[0-9] s more' waiting
}

@test "a CPU-time clock beside a rival task is noisy, and the time taken is recorded" {
    start_rival
    quick --cpu "$cpu" --case clock-gettime-thread-cputime --path libc --time 1
    need_real_times
    [ "$(summary '' quality)" = noisy ]
    [ "$(meta method.unsettled_rows)" = 1 ]
    grep -q 'compare may find 1 row inconclusive' messages
    [ "$(query samples preempted=0 taken_ns)" = 0 ]
    [ "$(query samples 'preempted=1 taken_ns=0' row)" = "no such line" ]
    awk -v taken="$(summary '' taken_share)" -v ns="$(summary '' ns_min)" \
        -v wall="$(summary '' ns_wall)" 'BEGIN { exit !(taken > 0.1 && wall >= ns / (1 - taken)) }'
}

@test "the fixed method records the loops that lost the CPU" {
    start_rival
    vdsobench run -o r --method fixed --cpu "$cpu" --case getppid --path libc --repeats 2 \
        --iterations 1000000
    [ "$(summary '' quiet_share)" = 0 ]
}

@test "--precision ends at --time, and says which intervals are still too wide" {
    quick --case empty-loop --precision 0.2
    need_real_times
    local unit=ns
    if [ -n "$(meta cycles.source)" ]; then
        unit=cycles
        grep -q 'report --full has those of cycles' messages
    fi
    grep -qF "1 interval is wider than 0.2% in $unit (empty-loop by libc)" messages
    [[ $(meta command) == *"--precision 0.2"* ]]
    rm -r r
    rejects "--precision takes a number from 0.2" --precision 0.01
    rejects "are for --method adaptive" --method fixed --precision 1
}

@test "--no-samples leaves out samples.csv alone, and the result still compares" {
    quick --case getppid --no-samples
    [ "$(cd r && echo *)" = "counters.csv latencies.csv meta.csv rows.csv summary.csv" ]
    [ "$(meta samples)" = 0 ]
    [ "$(summary '' batches)" != "" ]
    run vdsobench compare r r
    [[ $status == [03] ]]
    run -2 vdsobench summarize r
    [[ $output == *"no samples.csv"*"--no-samples"* ]]
    [ "$(echo .vdsobench*)" = '.vdsobench*' ]
}

@test "each worker's clock witness is scaled by its own multiply" {
    read -r cpu _ < <(allowed_cpus)
    quick --case getpid --path libc --cpu "$cpu" --worker "native,$BUILD/tests/slow-multiply-worker"
    need_cycles
    [ "$(meta "worker.slow-multiply-worker.multiply_cpu$cpu")" -eq $(($(meta cycles.multiply) + 2)) ]
    # Scaled by the other's multiply, a cycle would be at least 40% longer.
    with_visits '
cycle = [statistics.median(float(s["cycle_ns_after"]) for _, _, samples in visits for s in samples
                           if s["row"] == row) for row in "01"]
assert 0.8 < cycle[1] / cycle[0] < 1.25, cycle'
}

@test "a multiply that measures otherwise after the timing leaves the run without cycles" {
    # The plan's third word is its job, and job 2 is the timing.
    cat >fickle <<END
#!/usr/bin/env python3
import os, socket, struct
plan = socket.socket(fileno=3)
if struct.unpack("3I", plan.recv(12, socket.MSG_PEEK))[2] == 2:
    open("timed", "w").close()
worker = "$BUILD/" + ("vdsobench-worker" if os.path.exists("timed") else "tests/slow-multiply-worker")
os.execv(worker, [worker])
END
    chmod +x fickle
    quick --case getpid --path libc --worker ./fickle
    [ "$(meta cycles.multiply)" != "no such line" ] || skip "the multiply was no whole number of cycles"
    grep -q 'there are no cycles: on CPU .* before the timing' messages
    [ -z "$(meta cycles.source)" ]
    [ -z "$(summary case=getpid cycles)" ]
    [ -n "$(summary case=getpid ns)" ]
}

@test "each CPU's multiply is measured" {
    read -r first second _ < <(allowed_cpus)
    [ -n "$second" ] || skip "one CPU"
    cat >hybrid <<END
#!/bin/sh
grep -qx 'Cpus_allowed_list:.$second' /proc/self/status && exec "$BUILD/tests/slow-multiply-worker"
exec "$BUILD/vdsobench-worker"
END
    chmod +x hybrid
    quick --case getpid --path libc --cpu "$first,$second" --worker ./hybrid
    need_cycles
    [ "$(meta "worker.hybrid.multiply_cpu$first")" = "no such line" ]
    [ "$(meta "worker.hybrid.multiply_cpu$second")" -eq $(($(meta cycles.multiply) + 2)) ]
}

@test "a run of thousands of rows says how long it will take, long before its probes end" {
    cat >slow <<END
#!/bin/sh
grep -q 'will take' messages && exec kill \$PPID
echo >>launches
sleep 0.4
exec "$BUILD/vdsobench-worker"
END
    chmod +x slow
    run -143 quick --worker ./slow --condition all --threads 1,2,3
    grep -Eq '^vdsobench: [0-9]{4} rows will take about [0-9]+ (s|min)$' messages
    # The description, the list, and at most a second of probes.
    [ "$(wc -l <launches)" -le 5 ]
}

@test "a small run makes no forecast" {
    quick --case getppid
    run ! grep -q 'will take' messages
}
