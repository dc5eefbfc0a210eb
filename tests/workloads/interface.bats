#!/usr/bin/env bats
# The stock driver with workers that have other families, which are in tests/families/.
load ../harness/run

EXTRA=$BUILD/tests/families/extra-worker
FAULTY=$BUILD/tests/families/faulty-worker

extra() {
    WORKLOAD_LOG=$PWD/log quick --worker "$EXTRA" "$@"
}

# logged CASE OPERATION: the process and thread of each, sorted.
logged() {
    sed -n "s/^$1 $2 //p" log | sort
}

@test "a bare instruction is measured on its own path, with its crossing, and never as user" {
    extra --case extra-bare,getppid
    [ "$(summary 'case=extra-bare' path)" = inline ]
    [ "$(summary 'case=getppid' path)" = "libc syscall" ]
    [ "$(summary 'case=extra-bare' status)" = ok ]
    [ "$(summary 'case=extra-bare' suite)" = crossings ]
    [ "$(summary 'case=extra-bare' crossing)" = vmexit ]
    [ "$(summary 'case=extra-bare' entry)" = unknown ]
}

@test "a case that declares no crossing gets it from the entry probe, which its set-up does not fool" {
    need_seccomp
    extra --case extra-stateful,getppid
    [ "$(summary 'case=getppid' crossing)" = syscall ]
    [ "$(summary 'case=extra-stateful' entry)" = user ]
    [ "$(summary 'case=extra-stateful' crossing)" = none ]
    [ "$(summary 'case=extra-stateful' traits)" = optional ]
    [ "$(summary 'case=extra-stateful' bytes)" = 7 ]
    [ "$(summary '' reason_code)" = none ]
    [ "$(meta method.revision)" -ge 1 ]
}

@test "a glob and the default take the calls suite only, and a worker has rows for its own cases" {
    extra --case 'extra-*,getpid' --worker native
    [ "$(summary 'worker=extra-worker' case)" = "getpid extra-stateful extra-alone extra-unready" ]
    [ "$(summary 'worker=native' case)" = getpid ]
    rm -r r
    extra
    [ "$(summary 'case=extra-*' case)" = "extra-stateful extra-alone extra-unready" ]
    rm -r r
    rejects "no case matches 'extra-b*'; choose from: clock-" --worker "$EXTRA" --case 'extra-b*'
    grep -q ', extra-bare, ' messages
    rejects "no case matches 'extra-bare'" --case extra-bare
}

# The loop aborts unless it was prepared on the thread that was set up, so `ok` shows that it was.
honours_operations() {
    extra --case extra-stateful "$@"
    [ "$(summary '' status)" = ok ]
    diff <(logged extra-stateful set-up) <(logged extra-stateful before-batch)
    # All but the entry probes' children, of which each group has at most two, are torn down.
    [ -z "$(comm -13 <(logged extra-stateful set-up) <(logged extra-stateful tear-down))" ]
    [ "$(comm -23 <(logged extra-stateful set-up) <(logged extra-stateful tear-down) | wc -l)" -le 2 ]
}

@test "probing, timing, single calls and counting each set up, prepare and tear down" {
    honours_operations --latency --events task-clock
    [ "$(summary '' first_call_ns)" != "" ]
}

@test "each of several threads has a state of its own" {
    (($(allowed_cpus | wc -w) > 1)) || skip "one CPU"
    honours_operations --threads 2
    logged extra-stateful tear-down | awk '$1 != $2 { found = 1 } END { exit !found }'
}

@test "the fixed method and verify set up and tear down too" {
    WORKLOAD_LOG=$PWD/log vdsobench run -o r --worker "$EXTRA" --case extra-stateful \
        --method fixed --iterations 100 --repeats 3 --events task-clock
    [ "$(summary '' status)" = ok ]
    # Two probes, three repeats and the count.
    [ "$(logged extra-stateful tear-down | wc -l)" -eq 6 ]
    rm log
    WORKLOAD_LOG=$PWD/log run -0 vdsobench verify --worker "$EXTRA" --case extra-stateful
    [ "${lines[2]}" = "ok 1 extra-stateful libc result" ]
    [ "$(cut -d' ' -f2 log | xargs)" = "set-up before-batch tear-down" ]
}

@test "a row that needs its own process shares none, in any job" {
    extra --case extra-stateful,extra-alone --latency
    [ "$(summary '' status)" = ok ]
    [ "$(summary 'case=extra-alone' traits)" = own-process ]
    [ "$(logged extra-alone set-up | wc -l)" -ge 10 ]
    [ -z "$(comm -12 <(logged extra-alone set-up) <(logged extra-stateful set-up))" ]
    [ -z "$(comm -12 <(query samples row=0 process | xargs -n1 | sort) \
        <(query samples row=1 process | xargs -n1 | sort))" ]
}

@test "an obstacle costs its row, and is stored with its code" {
    extra --case extra-unready,extra-partnerless,extra-explained,extra-unexplained,getpid
    [ "$(summary 'case=getpid' status)" = ok ]
    [ "$(summary 'case=extra-*' status)" = unavailable ]
    [ "$(summary 'case=extra-unready' reason)" = "the device is missing" ]
    [ "$(summary 'case=extra-unready' reason_code)" = set-up ]
    [ -z "$(logged extra-unready tear-down)" ]
    [ "$(summary 'case=extra-partnerless' reason_code)" = set-up ]
    [ "$(summary 'case=extra-explained' reason_code)" = not-in-kernel ]
    [ "$(summary 'case=extra-unexplained' reason_code)" = call-error ]
    [[ $(summary 'case=extra-unexplained' reason) == "extra-unexplained failed: "* ]]
}

@test "the harness gives its own reasons their codes" {
    need_seccomp
    refuse_calls errno unshare vdsobench run -o r --time 0.05 --case getppid --condition timens \
        --threads 1,4096
    [ "$(summary 'condition=timens threads=1' reason_code)" = condition ]
    [ "$(summary 'threads=4096' reason_code)" = placement ]
    rm -r r
    run -2 misbehaving crash 0 quick --case getppid --path libc
    [ "$(summary '' reason_code)" = worker-fault ]
}

@test "calls count operations, where a pass of the loop makes two" {
    vdsobench run -o r --worker "$EXTRA" --case extra-pair --method fixed --iterations 1001
    [ "$(query samples '' calls)" = 1002 ]
}

@test "only musl's time() by libc reads the clocksource" {
    need_worker musl
    quick --case time --worker native,musl
    [ "$(summary 'worker=musl path=libc' traits)" = "seconds reads-clocksource settable" ]
    [ "$(summary 'worker=musl path=syscall' traits)" = "seconds settable" ]
    [ "$(summary 'worker=native' traits)" = "seconds settable" ]
}

@test "the further AUX clocks of a kernel without them are measured only when asked for" {
    [ ! -e /sys/kernel/time/aux_clocks ] || skip "this kernel has AUX clocks"
    quick --case 'clock-gettime-a*,clock-getres-aux[12]' --path syscall
    [ "$(summary '' case)" = "clock-gettime-aux0 clock-getres-aux1 clock-getres-aux2" ]
}

@test "a family of another version, or with a name that is taken or no suite, is refused" {
    FAMILY_FAULT=version rejects "written for another WORKLOAD_VERSION" --worker "$FAULTY"
    FAMILY_FAULT=name rejects "its case 'getpid' is too long or taken" --worker "$FAULTY"
    FAMILY_FAULT=suite rejects "its case 'faulty' names no suite" --worker "$FAULTY"
    FAMILY_FAULT=version run -2 vdsobench verify --worker "$FAULTY"
    [[ $output == *"written for another WORKLOAD_VERSION"* ]]
}

@test "a worker tells a driver of protocol 1 to rebuild it" {
    python3 -c 'import struct, sys; sys.stdout.buffer.write(struct.pack("=II64x", 0x76647362, 1))' >plan
    (exec "$BUILD/vdsobench-worker" 3<plan 4>reply) || true
    grep -aq 'and the driver 1: rebuild it' reply
    # The kind of a fault, as that driver numbers it.
    [ "$(od -An -j4 -N4 -tu4 reply | xargs)" = 6 ]
}

@test "boot asks the named worker for its cases before it looks at the kernel" {
    run -2 vdsobench boot --kernel absent -o out -- --case extra-bare
    [[ $output == *"no case matches 'extra-bare'"* ]]
    run -2 vdsobench boot --kernel absent -o out -- --case extra-bare --worker "$EXTRA"
    [[ $output == *"cannot read the kernel"* ]]
    run -2 vdsobench boot --kernel absent -o out -- --case extra-bar --worker "$EXTRA"
    [[ $output == *"no case matches 'extra-bar'"* ]]
    # A worker that cannot run here may have any case.
    run -2 vdsobench boot --kernel absent -o out -- --case extra-bar --worker /bin/true
    [[ $output == *"cannot read the kernel"* ]]
}
