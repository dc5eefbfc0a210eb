#!/usr/bin/env bats
# The main job: what a run measures, proves, records and refuses.
load run

@test "the default run has the whole matrix, and every row is measured or says why not" {
    quick
    [ "$(meta rows)" -ge 90 ]
    [ "$(summary 'case=clock-gettime-* path=libc' case | wc -w)" -ge 11 ]
    [ "$(summary 'status=failed' case)" = "no such line" ]
    [ "$(summary 'status=ok ns=' case)" = "no such line" ]
    [ "$(summary 'status=ok ns=0' case)" = "no such line" ]
    [ "$(summary 'status=unavailable reason=' case)" = "no such line" ]
    [ "$(summary 'status=unavailable ns=?*' case)" = "no such line" ]
    [ "$(summary 'case=getppid' path)" = "libc syscall" ]
    [ "$(summary 'case=getrandom-* path=vdso' case)" = "getrandom-4 getrandom-16 getrandom-256 getrandom-4096" ]
    [ "$(summary 'case=time path=libc' resolution_ns)" = 1000000000 ]
    [ "$(LC_ALL=C.UTF-8 wc -L <table)" -le 100 ]
}

@test "entry is observed: by the vDSO, a CPU-time clock enters the kernel and a coarse one does not" {
    need_seccomp
    need_symbol clock_gettime
    quick --case 'clock-gettime-*,empty-loop'
    [ "$(summary 'case=*cputime' entry)" = kernel ]
    [ "$(summary 'case=*coarse path=vdso' entry)" = user ]
    [ "$(summary 'status=ok path=syscall' entry)" = kernel ]
    [ "$(summary 'case=empty-loop' entry)" = user ]
}

@test "warm vDSO getrandom stays in user space, whatever libc does" {
    need_seccomp
    need_symbol getrandom
    quick --case 'getrandom-*' --path vdso
    [ "$(summary '' entry)" = user ]
}

@test "entry follows the call, not its name, and the preloaded library is recorded" {
    need_seccomp
    misbehaving cached 0 quick --case getppid
    [ "$(summary 'path=libc' entry)" = user ]
    [ "$(summary 'path=syscall' entry)" = kernel ]
    [[ $(meta process.preload) == *misbehaving.so ]]
}

@test "where no filter can be installed, entry is unknown and the timing goes on" {
    need_seccomp
    refuse_calls errno filters vdsobench run -o r --time 0.05 --case getppid,empty-loop
    [ "$(summary '' entry)" = unknown ]
    [ "$(summary '' status)" = ok ]
    [ "$(meta process.seccomp)" = filter ]
}

@test "summarize rebuilds the summary byte for byte, in any locale" {
    quick --case 'getppid,time' --condition seccomp-args --latency
    mv r/summary.csv original
    LC_ALL=de_DE.UTF-8 vdsobench summarize r
    cmp original r/summary.csv
}

@test "the fixed method has the classic cases, keeps the fastest repeat and says how long it takes" {
    vdsobench run -o r --method fixed --iterations 1000 2>messages
    grep -q 'will take about' messages
    [ "$(summary '' case)" = "clock-gettime-monotonic clock-gettime-monotonic-coarse getpid getppid" ]
    [ "$(summary 'status=ok' batches)" = 5 ]
    [ "$(summary 'status=ok' quality)" = fixed ] || [ "$(meta emulated)" = yes ]
    [ "$(summary 'status=ok' ns)" = "$(summary 'status=ok' ns_min)" ]
    [ "$(summary 'status=ok' ns_lo)" = "" ]
    [ "$(query samples '' calls)" = 1000 ]
    # Rotated: the second repeat starts with another row than the first.
    [ "$(query samples 'process=0' row)" != "$(query samples "process=$(($(meta samples) / 5))" row)" ]
}

@test "the seed decides the order of the rows" {
    order() {
        rm -rf r
        quick --seed "$1" --case 'clock-getres-*'
        query samples process=0 row
    }
    [ "$(order 1)" = "$(order 1)" ]
    [ "$(order 1)" != "$(order 2)" ]
}

@test "workers stay inside the affinity that the run was given" {
    cpu=$(allowed_cpus | awk '{ print $NF }')
    taskset -c "$cpu" vdsobench run -o r --time 0.05 --case getpid
    [ "$(query samples '' cpu)" = "$cpu" ]
    [ "$(meta cpu.used)" = "$cpu" ]
}

@test "a made-up topology is refused, since nothing would be pinned" {
    HWLOC_SYNTHETIC='core:4 pu:2' rejects 'hwloc describes another machine'
}

@test "a result names no host, user or path, and its command repeats it" {
    cp "$BUILD/vdsobench-worker" mine
    quick --case 'getp*' --worker "$PWD/mine" --label "it's mine"
    [ "$(meta command)" = "vdsobench run --time 0.05 --case 'getp*' --worker ./mine" ]
    [ "$(meta label)" = "it's mine" ]
    [ "$(meta host)" = "" ]
    [ "$(meta kernel.release)" = "$(uname -r)" ]
    [ "$(summary '' worker)" = mine ]
    run ! grep -rF -e "$PWD" -e "$ROOT" -e "$(cat /proc/sys/kernel/random/boot_id)" r
}

@test "a counter is a count or empty, and what is missing is explained once" {
    quick --case getppid
    [ "$(query counters 'path=libc' event)" = "cycles instructions branch-misses context-switches migrations faults" ]
    [ "$(query counters 'path=libc event=instructions' scope)" = "user kernel" ]
    [ "$(query counters 'event=instructions per_call=0' event)" = "no such line" ]
    if [ "$(query counters 'per_call=' event)" != "no such line" ]; then
        [ "$(grep -c 'not counted' messages)" -eq 1 ]
    fi
}

@test "a software event is counted per call, and one that only the kernel sees is never 0 for user space" {
    quick --case getppid --path libc --events task-clock,cs:u
    [ "$(query counters 'event=cs:u' per_call)" = "" ]
    [ "$(query counters 'event=task-clock' per_call)" != "" ] || skip "perf_event_open is not permitted"
    [ "$(query counters 'event=task-clock' scope)" = both ]
    [ "$(query counters 'event=task-clock' running_share)" = 1 ]
}

@test "without permission to count, the run goes on" {
    need_seccomp
    refuse_calls errno perf_event_open vdsobench run -o r --time 0.05 --case getppid 2>messages
    [ "$(query counters '' per_call)" = "" ]
    [ "$(summary '' status)" = ok ]
    [ "$(grep -c 'not counted: a seccomp filter denies perf_event_open (Op' messages)" -eq 1 ]
}

@test "a mistyped name gets one line with the valid choices" {
    rejects "unknown option '--caes' for run; choose from: --output" --caes time
    rejects "unknown option '--cas'" --cas time
    rejects "no case matches 'getcpux'; choose from: clock-" --case getcpux
    rejects "unknown path 'vsdo'; choose from: libc, vdso" --path vsdo
    rejects "CPU '99999' is not one that this process may use; choose from: " --cpu 99999
    rejects "unknown event 'cylces'" --events cylces
    rejects "unknown condition 'ssdb'; choose from: plain, seccomp-allow" --condition timens+ssdb
    rejects "unknown worker 'muls'; choose from: native" --worker muls
    rejects "unknown --method 'fast'; choose from: adaptive, fixed" --method fast
    rejects "unknown path 'a\\nb'" --path $'a\nb'
}

@test "instructions are counted only where the counter counts them, and with nothing that times" {
    rejects 'needs a CPU counter that counts instructions' --method exact --case getppid
    VDSOBENCH_GUEST=tcg rejects 'this one does not' --method exact --case getppid
    rejects "do not apply to an exact count" --method exact --time 1
    rejects "do not apply to an exact count" --method exact --latency
    rejects "a cache miss is no instruction" --method exact --condition working-set=1M
}

@test "values that make no sense are refused" {
    rejects "--time takes a number from 0.01" --time 5s
    rejects "--time takes a number" --time nan
    rejects "--time needs a value" --time
    rejects "--threads takes whole numbers" --threads 0
    rejects "need --method fixed" --iterations 5
    rejects "are for --method adaptive" --method fixed --time 1
    rejects "two seccomp filters" --condition seccomp-allow+seccomp-args
    rejects "no chosen case has a chosen path" --case getpid --path vdso
    rejects "unexpected argument 'extra'" extra
    rejects "cannot use the worker /bin/true" --worker /bin/true
}

@test "list shows what a run would find" {
    run -0 vdsobench list
    grep -Eq '^  getppid +libc syscall' <<<"$output"
    grep -Eq '^  native +available: ' <<<"$output"
    grep -q '^  smt-busy' <<<"$output"
}
