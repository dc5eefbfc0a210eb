#!/usr/bin/env bats
# The commands under seccomp filters, in gVisor, and with little or odd sysfs.
load run

# What systemd's SystemCallFilter=~@resources kills for.
RESOURCES=ioprio_set,mbind,migrate_pages,move_pages,sched_setaffinity,sched_setattr,sched_setparam
RESOURCES+=,sched_setscheduler,set_mempolicy,setpriority,setrlimit

need_plain_build() {
    ! ldd "$BUILD/vdsobench" | grep -q libasan || skip "the sanitizers make system calls of their own"
}

need_two_cpus() {
    (($(nproc) > 1)) || skip "only one CPU is allowed"
}

denials() {
    need_seccomp
    need_plain_build
    strace -o /dev/null true || skip "strace cannot trace here"
    python3 "$BATS_TEST_DIRNAME/denials.py" "$@"
}

# in_gvisor COMMAND...: what it writes stays in the sandbox.
in_gvisor() {
    runsc --rootless --network=none --platform=ptrace --ignore-cgroups --root "$PWD/runsc" 'do' "$@"
}

need_gvisor() {
    need_plain_build
    in_gvisor "$BUILD/vdsobench" --version || skip "runsc cannot run the build here"
}

@test "each call that doctor makes, denied in each way, gives its answer or is named" {
    denials doctor
}

@test "so for run" {
    denials run
}

@test "so for verify and list" {
    denials verify
    denials list
}

@test "so for compare and report, where the denial is an error" {
    denials compare
    denials report
}

@test "where binding kills, doctor answers as it does outside" {
    need_seccomp
    run refuse_calls errno acct vdsobench doctor
    local usual=$output
    run "-$status" refuse_calls kill "$RESOURCES" vdsobench doctor
    [ "$output" = "$usual" ]
}

@test "there run goes on unpinned, says so, and leaves out the rows that need pinning" {
    need_seccomp
    need_two_cpus
    for way in errno kill; do
        rm -rf r
        refuse_calls "$way" "$RESOURCES" vdsobench run -o r --time 0.05 --threads 1,2 \
            --case getppid,switch-threads >table 2>messages
        grep 'the workers run unpinned, since a seccomp filter .* sched_setaffinity' messages
        grep '^Unpinned' table
        [ "$(meta cpu.pinned)" = no ]
        [ "$(summary 'case=getppid threads=1' status)" = ok ]
        [ "$(summary 'threads=2' reason_code)" = placement ]
        [ "$(summary 'case=switch-threads' status)" = unavailable ]
    done
}

@test "an affinity of one CPU pins it all the same, and another CPU is refused" {
    need_seccomp
    need_two_cpus
    read -r first second _ < <(allowed_cpus)
    local sandbox=(taskset -c "$second" refuse_calls kill "$RESOURCES" vdsobench run --time 0.05)
    "${sandbox[@]}" -o r --case getppid --cpu "auto,$second"
    [[ $(meta cpu.pinned) == yes && $(query samples '' cpu) == "$second" ]]
    run -2 "${sandbox[@]}" -o other --case getppid --cpu "$first"
    [[ $output == *"--cpu $first needs pinning, but a seccomp filter kills for sched_setaffinity" ]]
}

@test "without prctl, run measures and says why it cannot observe entry" {
    need_seccomp
    need_plain_build
    refuse_calls errno prctl vdsobench run -o r --time 0.05 --case getppid 2>messages
    [[ $(summary '' status) == ok && $(summary '' entry) == unknown ]]
    grep 'cannot be observed, since a seccomp filter denies prctl (Operation not permitted)' messages
}

@test "a filter that kills for perf_event_open costs the counters alone, with a note" {
    need_seccomp
    refuse_calls kill perf_event_open vdsobench run -o r --time 0.05 --case getppid
    [[ $(summary '' status) == ok && $(meta method.lost_workers) == 0 ]]
    [[ $(meta counters.note) == *'not counted: a seccomp filter kills for perf_event_open' ]]
}

@test "a filter against setting limits is no obstacle, or is named if it kills" {
    need_seccomp
    need_plain_build
    run refuse_calls errno acct vdsobench doctor
    run "-$status" refuse_calls errno limits vdsobench doctor
    run -0 refuse_calls errno limits vdsobench verify --time 0.01 --case time
    grep -Ex 'ok [0-9]+ time libc result' <<<"$output"
    run -2 refuse_calls kill limits vdsobench doctor
    [[ $output == *'kills for prlimit64, which this command cannot do without' ]]
}

@test "an allow-list made from a trace is enough" {
    need_seccomp
    need_plain_build
    strace -o /dev/null true || skip "strace cannot trace here"
    for command in doctor 'run -o r --time 0.05 --case getppid'; do
        read -ra words <<<"$command"
        run strace -f -o trace vdsobench "${words[@]}"
        rm -rf r
        run "-$status" refuse_calls allow "$(sed -En 's/^[0-9]+ +([a-z_0-9]+)\(.*/\1/p' trace |
            sort -u | paste -sd,),waitid" vdsobench "${words[@]}"
    done
}

@test "in gVisor's first second doctor finds no fault" {
    need_gvisor
    run -0 --separate-stderr in_gvisor "$BUILD/vdsobench" doctor --format json
    jq -e '.verdict == "fast" and .host.sandbox == "gvisor"' <<<"$output"
}

@test "in gVisor run measures unpinned" {
    need_gvisor
    # shellcheck disable=SC2016 # for the shell in the sandbox
    run -0 in_gvisor sh -c '"$0" run -o /tmp/r --time 0.05 --case gettimeofday && cat /tmp/r/[ms][eu]*.csv' \
        "$BUILD/vdsobench"
    [[ $output == *'the workers run unpinned, since gVisor'* && $output == *'cpu.pinned,no'* ]]
    [[ $output == *'entry.changed_rows,0'* && $output == *'nothing was counted: '* ]]
    quick --case getppid
    grep -Fx "cpu.id,$(meta cpu.id)" <<<"$output"
    grep '^gettimeofday,vdso,.*,ok,.*user' <<<"$output"
}

@test "the driver never leaves its affinity, and doctor binds nothing" {
    need_two_cpus
    strace -o /dev/null true || skip "strace cannot trace here"
    export ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0
    read -r cpu _ < <(allowed_cpus)
    taskset -c "$cpu" strace -f -qq -e sched_setaffinity -e signal=none -o trace \
        vdsobench run -o r --time 0.05 --case getppid
    [ "$(grep -o '\[.*\]' trace | sort -u)" = "[$cpu]" ]
    run strace -f -qq -e sched_setaffinity -e signal=none -o trace vdsobench doctor
    [[ $output == *'fast path'* && ! -s trace ]]
}

@test "--cpu takes a CPU outside the affinity" {
    need_two_cpus
    read -r first second _ < <(allowed_cpus)
    taskset -c "$first" vdsobench run -o r --time 0.05 --case getppid --cpu "$second"
    [ "$(query samples '' cpu)" = "$second" ]
}

@test "without a topology, and with cores that differ in top clock alone, threads are measured" {
    need_two_cpus
    for cpu in $(allowed_cpus); do
        mkdir -p "root/sys/devices/system/cpu/cpu$cpu/cpufreq"
        echo $((5352000 + cpu % 8 * 160000)) >"root/sys/devices/system/cpu/cpu$cpu/cpufreq/cpuinfo_max_freq"
    done
    HWLOC_FSROOT=$PWD/root quick --case getppid --threads 2 --cpu kinds
    [[ $(summary '' status) == ok && $(summary '' cpu) == kind0 && $(meta cpu.pinned) == yes ]]
    grep 'each CPU is taken for a core of its own' messages
}
