#!/usr/bin/env bats
# --format go and lava: lines for other systems' dashboards.
load ../common
load results

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

every_kind() {
    cat <<ROWS
getrandom-16 libc user 61.6
getppid syscall kernel 260 condition=working-set=1M
getppid syscall kernel 400 worker=i386 threads=4
getcpu libc kernel 900 quality=noisy
getcpu vdso unknown - status=unavailable reason=no_symbol
time libc unknown - status=failed reason=crashed
ROWS
}

@test "go: a line for each figure, and none for a bound" {
    every_kind | write_result r arch=x86_64
    run -0 --separate-stderr vdsobench report r --format go
    diff - <(echo "$output") <<LINES
arch: x86_64
cpu: Test CPU
method: adaptive
# result, Linux 6.12.0
BenchmarkCall/case=getrandom-16/path=libc 1 61.6 ns/op
BenchmarkCall/case=getppid/condition=working-set%3D1M/path=syscall 1 260 ns/op
BenchmarkCall/case=getppid/worker=i386/threads=4/path=syscall 1 400 ns/op
# disturbed: case=getcpu/path=libc
# failed: case=time/path=libc
LINES
    # shellcheck disable=SC2154 # bats sets it
    [[ $stderr == *"1 row: a disturbed time is only a bound"*"1 row: measuring failed"* ]]
}

@test "lava: a line for each row, with its outcome" {
    every_kind | write_result r
    vdsobench report r --format lava >printed
    diff - printed <<LINES
getrandom-16.libc pass 61.6 ns
getppid.condition-working-set_3D1M.syscall pass 260 ns
getppid.worker-i386.threads-4.syscall pass 400 ns
getcpu.libc skip
getcpu.vdso skip
time.libc fail
LINES
}

@test "go: counts name what makes them unlike, and only those that repeat are called exact" {
    echo "getppid syscall kernel 1234567.25" | write_counts r
    run -0 vdsobench report r --format go
    says "Unit instructions/op assume=exact"
    says "qemu: 7.2.0 qemu-cpu: max workers: native=00ff"
    says "path=syscall 1 1234567.25 instructions/op"
    echo "getppid syscall kernel 349 varies=2" | write_counts r
    run -0 vdsobench report r --format go
    says "path=syscall 1 349 mean-instructions/op"
}

@test "boots repeat a name in go, and are numbered in lava" {
    echo "getppid syscall kernel 200" | write_result boots/1
    echo "getppid syscall kernel 202" | write_result boots/2
    [[ $(vdsobench report boots --format go | grep -c '^BenchmarkCall/case=getppid/path=syscall ') == 2 ]]
    run -0 vdsobench report boots --format lava
    [[ $output == $'getppid.syscall pass 200 ns\ngetppid.run-2.syscall pass 202 ns' ]]
}

@test "results that do not pool are kept apart" {
    echo "getppid syscall kernel 200" | write_result a
    echo "getppid syscall kernel 300" | write_result b kernel.options=audit=1
    run -0 vdsobench report a b --format go
    [[ $output == *"state: default"*" 200 ns/op"*"state: audit=1"*" 300 ns/op" ]]
    run -2 vdsobench report a b --format lava
    says "cannot tell 2 configurations apart"
}

@test "an emulated time reaches no dashboard" {
    echo "getppid syscall kernel 200" | QUALITY=emulated write_result r emulated=yes
    run -2 vdsobench report r --format go
    says "emulated times mean nothing"
    [[ $(vdsobench report r --format lava) == "getppid.syscall pass" ]]
}

@test "a user's text neither ends a name in -NUMBER nor forges a line" {
    echo "getppid way-2 kernel 200" | write_result r label=$'x\nBenchmarkForged 1 5 ns/op'
    run -0 vdsobench report r --format go
    [[ $(grep 'ns/op' <<<"$output") == "BenchmarkCall/case=getppid/path=way%2D2 1 200 ns/op" ]]
    run -2 vdsobench report r --format go --relative
    says "--relative does not go with --format go"
}
