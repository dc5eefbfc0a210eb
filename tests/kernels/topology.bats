#!/usr/bin/env bats
# Pinning and getcpu on two NUMA nodes, each a socket of two cores with two hyperthreads.

load guests

setup_file() {
    local numa node
    for node in 0 1; do
        numa+=" -object memory-backend-ram,id=m$node,size=512M"
        numa+=" -numa node,nodeid=$node,cpus=$((node * 4))-$((node * 4 + 3)),memdev=m$node"
    done
    local machine=(--kernel "$KERNEL_6_12" --append vsyscall=none --cpu-model Nehalem
        --smp '8,sockets=2,cores=2,threads=2' --memory 1024 --qemu-args "$numa")
    start_guest cpus "${machine[@]}" --verify -- --time 2 --cpu 0,3,6 --condition plain,smt-busy \
        --case getcpu,sched-getcpu --path libc,vdso,syscall,vsyscall
    start_guest threads "${machine[@]}" -- --time 3 --threads 1,4,8 --case getcpu --path vdso
    wait
}

# cpus_of NAME [COLUMN=REGEX]...   The CPUs that really ran the batches of those rows.
cpus_of() {
    local rows
    rows=$(column "$1/1/rows.csv" row "${@:2}" | paste -sd'|')
    column "$1/1/samples.csv" cpu "row=$rows" | sort -nu | paste -sd' '
}

@test "the topology is recorded" {
    exited cpus 0
    [[ $(meta cpus cpu.topology) == '2 packages, 2 NUMA nodes, 4 cores, 8 threads' ]]
    [[ $(meta cpus cpu.smt) == on ]]
}

@test "a named CPU runs all of its rows' batches" {
    for cpu in 0 3 6; do
        [[ $(cpus_of cpus cpu=$cpu) == "$cpu" ]]
        rows_are 3 ok cpus status cpu=$cpu case=getcpu condition=plain 'path=libc|vdso|syscall'
    done
}

@test "getcpu gives the right CPU and node everywhere, and clocks survive migrations" {
    verified cpus 'getcpu '{libc,vdso,syscall}' location # CPUs visited: 8' \
        'monotonic vdso migration'
    # A skip too, since the host may not run two of the CPUs at one time.
    grep -E '^ok [0-9]+ clock-gettime-monotonic vdso skew # .* 28$' cpus/1/verify.ktap
}

@test "smt-busy is measured beside a sibling hyperthread" {
    rows_are 3 ok cpus status condition=smt-busy case=getcpu path=vdso
    rows_are 3 '-?[0-9.]+' cpus added_ns condition=smt-busy case=getcpu path=vdso
}

@test "four threads get a core each, and eight get every CPU" {
    exited threads 0
    rows_are 3 ok threads status
    [[ $(cpus_of threads threads=8) == '0 1 2 3 4 5 6 7' ]]
    [[ $(cpus_of threads threads=4) == [01]' '[23]' '[45]' '[67] ]]
}

@test "without the legacy page, vsyscall is unavailable and the run goes on" {
    rows_are 3 unavailable cpus status case=getcpu path=vsyscall condition=plain
    rows_are 3 '.*vsyscall.*' cpus reason case=getcpu path=vsyscall condition=plain
}
