#!/usr/bin/env bats
# The working-set condition, as far as counts can show it. `make bench` has its timed controls.
load run

# faults_per_call CASE CONDITION
faults_per_call() {
    query counters "case=$1 condition=$2" per_call
}

@test "between two calls the work loads from every page, and the count is of one call" {
    [ "$(getconf PAGESIZE)" -eq 4096 ] || skip "pages are not of 4 KiB"
    quick --worker "$BUILD/tests/families/evicting-worker" --case 'unmap-*,empty-loop' \
        --condition working-set=160K,working-set=160K:64 --events page-faults
    [ "$(summary '' status)" = ok ]
    [ "$(faults_per_call unmap-3 plain)" != "" ] || skip "page faults cannot be counted"
    [ "$(faults_per_call unmap-3 plain)" = 0 ]
    [ "$(faults_per_call unmap-3 'working-set=*')" = 3 ]
    [ "$(faults_per_call unmap-40 'working-set=*')" = 40 ]
    [ "$(faults_per_call empty-loop 'working-set=*')" = 0 ]
}

@test "each batch also times the work alone, and summarize gives the same figures" {
    quick --case getppid,empty-loop --path libc --condition working-set=64K
    [ "$(query samples 'row=[01]' work_ns)" = 0 ]
    [ "$(query samples 'row=[23] work_ns=0' row)" = "no such line" ]
    [ "$(summary 'condition=working-set=64K added_ns=' case)" = "no such line" ]
    [ "$(summary 'condition=working-set=64K' ns_min)" = "" ]
    cp r/summary.csv stored.csv
    vdsobench summarize r
    cmp stored.csv r/summary.csv
}

@test "a size has one name, however it is spelt" {
    quick --case empty-loop --condition \
        working-set=1024k,working-set=1MiB,working-set=1048576:4K,working-set=0.5MB,working-set=16kb:64B
    [ "$(summary '' condition)" = "plain working-set=1M working-set=512K working-set=16K:64" ]
}

@test "a size or stride that cannot be used is refused, with what can" {
    rejects "as working-set=SIZE" --condition working-set
    rejects "as working-set=SIZE" --condition working-set=
    for size in big 1X -4K 1e6 1M: 1Mi 4K:64:2; do
        rejects "give a size such as 256K or 1M" --condition "working-set=$size"
    done
    for size in 0 1000 5K 65M 1G; do
        rejects "a multiple of 4K, from 4K to 64M" --condition "working-set=$size"
    done
    rejects "from 4K to 1M at this stride" --condition working-set=2M:64
    for stride in 0 32 96 8K; do
        rejects "a power of two from 64 to 4K" --condition "working-set=1M:$stride"
    done
    rejects "separate conditions with commas" --condition working-set=4K+working-set=8K
    rejects "working-set=1M needs --method adaptive" --condition working-set=1M --method fixed
    rejects "write the condition 'ssbd=1' as ssbd" --condition ssbd=1
}

@test "a batch of getrandom holds whole cycles of its buffer, however long the work" {
    quick --case getrandom-16 --path libc --condition working-set=4M
    [ $(($(query samples row=1 calls) % 24)) -eq 0 ]
}

@test "a wrong result amid the work fails the row" {
    quick --worker "$BUILD/tests/families/evicting-worker" --case wrong-amid-work \
        --condition working-set=64K
    [ "$(summary '' status)" = "ok failed" ]
    [[ $(summary status=failed reason) == *"its result is wrong" ]]
}

@test "it joins other conditions, threads, latency and every worker" {
    for worker in native static musl i386; do
        [ $worker = native ] || need_worker $worker
        rm -rf r
        quick --case getppid --path libc --worker $worker --threads 1,2 --latency \
            --condition working-set=16K+seccomp-args
        [ "$(summary 'status=failed' case)" = "no such line" ]
        [ "$(summary 'threads=1 latency_p50=?*' condition)" = "plain seccomp-args seccomp-args+working-set=16K" ]
    done
}

@test "several sizes give a table in order of size, and a plot with a curve for each path" {
    quick --case clock-gettime-monotonic,empty-loop \
        --condition working-set=1M,working-set=16K,working-set=8K:64
    grep -Eq '^case +path +hot loop +16K +1M$' table
    grep -q '^Cost per call under working-set=SIZE:64, in ns' table
    run -1 grep -q 'As run.*working-set' table
    vdsobench report r -o page
    [ "$(echo page/plot-working-set*.svg)" = page/plot-working-set-clock-gettime-monotonic.svg ]
    for text in libc vdso syscall 'working set in KiB' '>1024<'; do
        grep -q "$text" page/plot-working-set-clock-gettime-monotonic.svg
    done
}

@test "what is joined with a working set is also measured in a hot loop, where stalls show" {
    quick --case getppid --path libc --condition no-rseq+working-set=16K
    [ "$(summary '' condition)" = "plain no-rseq no-rseq+working-set=16K" ]
    rm -r r
    rejects "as working-set=64K" --condition working-set=16K,64K
}
