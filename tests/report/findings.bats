#!/usr/bin/env bats
# The findings on kernel entry, and signs and tables that would tell a reader nothing.
load ../common
load results

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

@test "the cost of entry stands with the cheapest call and the active mitigations" {
    printf '%s\n' "getppid syscall kernel 200" "getpid syscall kernel 180" "invalid-syscall syscall kernel 120" |
        write_result r "${PTI_ON[@]}" "mitigation.spectre_v2=Mitigation: IBRS" "mitigation.l1tf=Mitigation: PTE Inversion" \
            mitigation.mds=Vulnerable process.seccomp=filter
    run -0 vdsobench report r
    says "A simple system call, getppid by syscall, costs 200.0 ±2.0 ns, or 600 ±6 cycles. The cheapest, invalid-syscall, \
costs 120.0 ±1.2 ns. Active mitigations: PTI and IBRS. A seccomp filter runs on every system call too."
    never_says minimal
    usual_rows | write_result off "${ALL_OFF[@]}"
    run -0 vdsobench report off
    says "cycles. Active mitigations: none."
    usual_rows | write_result unknown
    run -0 vdsobench report unknown
    never_says mitigations
}

@test "between machines, the cost of entry stands with each one's mitigations" {
    usual_rows 200 | write_result a mitigation.meltdown="Not affected"
    usual_rows 600 | write_result b "${PTI_ON[@]}" cpu.model=Other
    run -0 vdsobench report a b
    says "which is 3.00× as much. Active mitigations in a: none. In b: PTI."
}

@test "the findings say why libc passes the vDSO's getrandom by, where the result tells" {
    local meta why
    while IFS='|' read -r meta why; do
        IFS=, read -ra meta <<<"$meta"
        usual_rows | write_result r "${meta[@]/#/worker.native.}"
        run -0 vdsobench report r
        says "getrandom-256, which the vDSO serves in user space$why"
    done <<END
libc=glibc 2.36|: glibc uses the vDSO's getrandom from 2.41 on, and this is 2.36.
libc=glibc 2.41,linkage=static|: glibc uses the vDSO's getrandom only when it is linked dynamically.
libc=musl 1.2.5|: musl 1.2.5 does not use the vDSO's getrandom.
libc=glibc 2.41,linkage=dynamic|. -
END
    never_says "slower way"
    usual_rows | sed 's/vdso user 800/vdso user 1200/' | write_result r
    run -0 vdsobench report r
    says "For getrandom-256 the vDSO is the slower way."
}

@test "two results read from the baseline to the other, also when the cost fell" {
    usual_rows 475 | write_result before
    usual_rows 455 | write_result near
    usual_rows 238 | write_result half
    run -0 vdsobench report before near
    says "getppid by syscall costs 475 ±5 ns in before and 455 ±5 ns in near: no clear difference."
    run -0 vdsobench report before half
    says "costs 475 ±5 ns in before and 238.0 ±2.4 ns in half, which is 0.50× as much."
    echo "getppid syscall kernel 360" | write_counts long
    echo "getppid syscall kernel 350" | write_counts short
    run -0 vdsobench report long short
    says "360 instructions in long and 350 instructions in short, which is 10 fewer."
}

@test "a star marks only calls that could have stayed in user space" {
    { usual_rows && echo "getpid libc kernel 180"; } | write_result r
    run -0 vdsobench report r
    grep -E '^getpid +180 ' <<<"$output" | grep -vF '*'
    grep -E '^clock-gettime-thread-cputime +500 +\*' <<<"$output"
    says "getpid enters the kernel on every path, by design."
}

@test "events that never happened get a line, and no table of zeros" {
    usual_rows | write_result r counters=4
    {
        echo case,path,condition,worker,cpu,threads,event,per_call,running_share,scope
        printf '%s,plain,native,auto,1,%s,1,both\n' getppid,syscall faults,0 getppid,syscall migrations,0 \
            getcpu,libc faults,0.5 getcpu,libc migrations,0
    } >r/counters.csv
    run -0 vdsobench report r --full
    says "case path faults ------ ---- ------ getcpu libc 0.5 Left out: 1 row with none of these events."
    says "Counted, and 0 in every row: migrations."
    sed -i s/0.5/0/ r/counters.csv
    run -0 vdsobench report r --full
    says "Counters Counted, and 0 in every row: faults and migrations."
}

@test "the clock speeds' spread is from the slowest result to the fastest, wherever the baseline is" {
    usual_rows | GHZ=3.1 write_result a
    usual_rows | GHZ=3 write_result b
    usual_rows | GHZ=3.3 write_result c
    run -0 vdsobench report a b c
    says "it differs by up to 10% between results"
}

@test "a shift of kernel entry is counted among all system calls, also those judged in ns" {
    synthesize a && synthesize b --entry 150 --hpet
    run -1 vdsobench compare a b
    says "40 of the 52 calls that enter the kernel changed alike"
}
