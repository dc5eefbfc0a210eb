#!/usr/bin/env bats
# The crossings suite and the rows of plug-ins: how they are shown, and that neither is kernel entry.
load ../common
load results

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# own_rows [NS]: a plug-in with more system calls than usual_rows has.
own_rows() {
    local i
    for i in {1..12}; do echo "own-$i syscall kernel ${1:-300} suite=plugin"; done
}

@test "the table of crossings gives each its boundary, proof and ratio, within every width" {
    crossing_rows | write_result r
    run -0 vdsobench report r
    says "page-fault inline fault counted 1.00 600 ±6 1800 ±18 3.00×"
    says "cpuid inline VM exit inferred"
    says "verw inline none no trap"
    says "fstat syscall syscall trapped"
    says "a call is one context switch"
    never_says "Speed-up"
    never_says "preempt"
    [ "$(widest_line)" -le 100 ]
    run -0 vdsobench report r --format mail --full
    [ "$(widest_line)" -le 72 ]
    run -0 vdsobench report r --relative --full
    says "page-fault inline fault counted 1.00 3.00"
    never_says "1800"
}

@test "the findings set the crossings against a system call and each other" {
    crossing_rows | write_result r
    run -0 vdsobench report r
    says "Against getppid by syscall, a fault (page-fault) costs 3.00× as much, a VM exit (cpuid) 5.00×, a context switch (switch-threads) 8.0× and a signal with its handler 10.0×."
    says "switch-processes costs 1.50× as much as switch-threads."
    says "as invalid-syscall prices them, are at most 60% of futex-wake, 50% of read-zero and 30% of fstat."
    crossing_rows 200 1601 | grep switch | write_result alone
    run -0 vdsobench report alone
    says "a context switch (switch-threads) costs 1600 ±16 ns."
    says "switch-threads and switch-processes are not clearly different."
    never_says "Against"
}

@test "each switch is set against the next cheaper one" {
    {
        crossing_rows
        echo "switch-sockets syscall kernel 7200 suite=crossings crossing=switch crossings_per_call=1"
    } | write_result r
    run -0 vdsobench report r
    says "switch-processes costs 1.50× as much as switch-threads."
    says "switch-sockets costs 3.00× as much as switch-processes."
}

@test "a crossing that was not observed is not quoted as one, and a noisy one only roughly" {
    crossing_rows | sed '/^page-fault/s/crossings_per_call=1//; /^switch/s/$/ quality=noisy/' | write_result r
    run -0 vdsobench report r
    says "page-fault inline fault unproved"
    says "The crossing could not be observed for page-fault."
    never_says "a fault (page-fault)"
    says "(switch-threads) ≈8.0×"
    never_says "as much as switch-threads"
}

@test "beside the calls, the crossings have a table and a plot of their own" {
    { usual_rows && crossing_rows | grep suite; } | write_result r
    run -0 vdsobench report r -o page
    says "Crossings Cost per call"
    [ "$(grep -c '^page-fault' <<<"$output")" = 1 ]
    grep -q page-fault page/plot-crossings.svg
    run -1 grep -q page-fault page/plot-cost.svg
}

@test "a rise in any one crossing fails compare, and is no rise of kernel entry" {
    crossing_rows | write_result base
    for name in page-fault signal switch-processes fstat cpuid verw; do
        crossing_rows | awk -v name=$name '$1 == name { $4 *= 1.3 } 1' | write_result $name
        run -1 vdsobench compare base $name
        says "Slower: $name by"
        says "1 slower"
    done
    { usual_rows && crossing_rows | grep suite; } | write_result before
    { usual_rows && crossing_rows 500 | grep suite; } | grep -v '^getcpu\|^getrandom' | write_result after
    run -1 vdsobench compare before after --format json
    jq -e '.entry_shift == null and .counts.slower == 8' <<<"$output"
}

@test "a cost accepted for system calls excuses a plug-in's, but no crossing" {
    printf 'cpu_model,changed,calls,ns\n*,*,system calls,400\n' >accepted.csv
    { crossing_rows && own_rows; } | write_result base
    { crossing_rows 400 && own_rows 500; } | write_result new
    run -1 vdsobench compare base new --accept accepted.csv --format json
    jq -e '[.rows[] | select(.verdict == "accepted").case] | length == 14 and all(test("own|getppid|invalid"))' <<<"$output"
}

@test "a fleet names crossings and plug-ins apart, and keeps them out of its medians" {
    for host in a b c; do { crossing_rows && own_rows; } | write_result before/$host host=$host; done
    { crossing_rows && own_rows; } | write_result after/a host=a
    { crossing_rows | grep -v suite && crossing_rows 500 | grep suite && own_rows; } | write_result after/b host=b
    { crossing_rows && own_rows 600; } | write_result after/c host=c
    run -1 vdsobench compare before after
    says "b: crossings are slower"
    says "c: calls of plug-ins are slower"
    never_says "kernel entry"
    run -1 vdsobench compare before after --format json
    jq -e '.hosts | all(.kernel_change_pct == 0 and .user_change_pct == null)' <<<"$output"
}

@test "a mitigation that spares the system call is named by the boundary that pays most" {
    crossing_rows | write_result off "${ALL_OFF[@]}"
    crossing_rows 200 5400 | write_result on "${PTI_ON[@]}"
    run -0 vdsobench report off on
    says "make no clear change to a system call: 0"
    says "add 3000 ±60 ns to a switch, which is 55.6 ±1.1% of the whole. The dearest is PTI"
    run -0 vdsobench report off on --relative --format mail
    says "add 15.00 +/-0.30 units to a switch"
    never_says "3000"
    [ "$(widest_line)" -le 72 ]
}

@test "the findings begin with the user's own calls" {
    { usual_rows && own_rows; } | write_result r
    run -0 vdsobench report r
    says "Findings - own-1 by syscall enters the kernel and costs 300 ±3 ns, 1.50× as much as getppid by syscall."
    says "Cases of plug-ins that only the table has: 8 more."
}
