#!/usr/bin/env bats
# doctor on this machine, with real faults planted. tests/results/test_diagnosis.c has other hosts.
load ../common
load ../faults

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    need_seccomp
    need_symbol clock_gettime
}

holds() {
    jq --exit-status "def call(name): .calls[] | select(.case == name);
        def finding(name): .findings[] | select(.id == name); $1" <<<"$output"
}

DOCTOR=(vdsobench doctor --format json)

@test "the three formats and the exit status agree" {
    run --separate-stderr "${DOCTOR[@]}"
    holds '.format == 1 and .host.vdso and .host.kernel == "'"$(uname -r)"'"'
    holds 'call("clock-gettime-monotonic-coarse") | .state == "fast" and .syscall.entry == "kernel"'
    holds 'call("clock-gettime-thread-cputime") | .state == "by-design" and .vdso.entry == "kernel"'
    local expected=$status fast=1 words="is on the fast path."
    if holds '.verdict == "slow"'; then fast=0 words="is NOT on the fast path"; fi
    [ "$expected" -eq $((1 - fast)) ]
    run -"$expected" vdsobench doctor
    [[ ${lines[-1]} == "This host $words"* && $(wc -L <<<"$output") -le 100 ]]
    run -"$expected" vdsobench doctor --format prometheus
    grep -Fx "vdsobench_fast_path{worker=\"native\"} $fast" <<<"$output"
    grep -Fx 'vdsobench_call_enters_kernel{worker="native",case="clock-gettime-thread-cputime",path="vdso"} 1' <<<"$output"
}

@test "other libcs and ABIs are no fault where the native one has none" {
    vdsobench doctor >/dev/null || skip "this host is off the fast path"
    need_worker static
    run -0 "${DOCTOR[@]}" --worker static
    holds '.host.linkage == "static"'
    need_worker musl
    run -0 "${DOCTOR[@]}" --worker musl
    holds 'call("clock-getres-monotonic") | .state == "unused-by-libc" and .severity == "advice"'
    need_worker i386
    run -0 "${DOCTOR[@]}" --worker i386
    holds 'call("clock-gettime64-monotonic-coarse").state == "fast"'
}

@test "a vDSO that falls back" {
    FAULT_IN_LIBC=1 run -1 with_fault falls-back "${DOCTOR[@]}"
    holds 'call("clock-gettime-monotonic") | .state == "falls-back" and .finding == "vdso-fallback"'
}

@test "no vDSO, and a missing symbol" {
    FAULT_IN_LIBC=1 run -1 with_fault no-vdso "${DOCTOR[@]}"
    holds '(.host.vdso | not) and call("clock-gettime-monotonic").state == "no-vdso"'
    FAULT_IN_LIBC=1 run -1 with_fault no-symbols "${DOCTOR[@]}"
    holds '.host.vdso and call("clock-gettime-monotonic").state == "symbol-missing"'
}

@test "an interposer that makes system calls is named as the cause" {
    FAULT_IN_LIBC=1 run -1 with_fault unused "${DOCTOR[@]}"
    holds 'call("clock-gettime-monotonic-coarse").state == "unused-by-libc"'
    holds 'finding("libc-bypass").remedy | contains("faulty_vdso.so")'
    holds 'finding("interposer").severity == "warning"'
}

@test "a vDSO that crashes" {
    run -1 with_fault crash "${DOCTOR[@]}"
    holds 'call("clock-gettime-tai") | .state == "fails" and .vdso.status == "failed"'
}

@test "a vDSO whose time is off" {
    run -1 with_fault ahead "${DOCTOR[@]}"
    holds 'call("clock-gettime-monotonic-coarse") | .state == "wrong-time" and .severity == "fault"'
    holds 'finding("wrong-time").summary | test("vDSO .* up to (0.99.|1.000) s ahead")'
    run -1 with_fault behind "${DOCTOR[@]}"
    holds 'finding("wrong-time").cases | contains(["gettimeofday"])'
}

# Both figures are CPU time, and the plant is 16 times the limit in multiplies.
@test "a read that stays in user space, but takes microseconds" {
    "${DOCTOR[@]}" | jq -e '.host.sandbox == null' && ! grep -q TCG /proc/cpuinfo || skip "times mean nothing here"
    run -1 with_fault dawdles "${DOCTOR[@]}"
    holds 'call("clock-gettime-monotonic-coarse") | .state == "slow" and .vdso.entry == "user"'
    holds 'finding("slow-read").cases | index("time") == null'
}

@test "a filter that denies the fallback, by an error or by killing, is a warning" {
    vdsobench doctor >/dev/null || skip "this host is off the fast path"
    for action in errno kill; do
        # AddressSanitizer's allocator would ask the kernel for the time, and be killed.
        ASAN_OPTIONS=allocator_release_to_os_interval_ms=-1 \
            run -0 refuse_calls $action clock_gettime,clock_getres "${DOCTOR[@]}"
        holds 'finding("seccomp") | .severity == "warning" and any(.cases[]; . == "clock-getres-tai")'
        holds 'call("clock-gettime-monotonic") | .state == "fast" and .syscall.status != "ok"'
    done
    run -0 refuse_calls errno acct "${DOCTOR[@]}"
    holds '.host.seccomp and ([finding("seccomp")] == [])'
}

@test "a filter that denies one clock costs the quick look, and is no fault" {
    vdsobench doctor >/dev/null || skip "this host is off the fast path"
    for action in errno kill; do
        for clock in 0 3 5 11; do
            run -0 refuse_calls $action clock=$clock "${DOCTOR[@]}"
            holds 'finding("seccomp") and call("gettimeofday").state == "fast"'
        done
    done
    run -1 with_fault ahead refuse_calls kill clock=0,clock=3 "${DOCTOR[@]}"
    holds 'call("clock-gettime-tai").state == "wrong-time"'
}

@test "a library that fakes the time of syscall() does not turn the vDSO's wrong" {
    vdsobench doctor >/dev/null || skip "this host is off the fast path"
    [[ $(uname -m) == @(x86_64|aarch64) ]] || skip "there is no bare system call to ask"
    run -0 with_fault faked-syscall "${DOCTOR[@]}"
}

@test "where no filter can be installed the answer is unknown" {
    run -3 refuse_calls errno filters "${DOCTOR[@]}"
    holds '.verdict == "unknown" and call("gettimeofday").state == "unknown"'
    run -3 refuse_calls errno filters vdsobench doctor --format prometheus
    [[ $output != *"vdsobench_fast_path{"* ]]
}

@test "a time namespace is shown with its offsets" {
    need_time_namespace
    run in_time_namespace "${DOCTOR[@]}"
    holds 'finding("time-namespace").summary | contains("monotonic +1000 s, boottime +2000 s")'
}

@test "a worker's name stays text in JSON and in metrics" {
    cp "$BUILD/vdsobench-worker" $'a"b\\c\xff'
    run "${DOCTOR[@]}" --worker $'./a"b\\c\xff'
    holds '.host.worker == "a\"b\\c\\xff"'
    run vdsobench doctor --format prometheus --worker $'./a"b\\c\xff'
    grep -F 'vdsobench_host_info{worker="a\"b\\c\\xff",' <<<"$output"
    [ "$(grep -Evc '^# (HELP|TYPE) |^[a-z_]+\{([a-z]+="([^"\\]|\\["\\])*",?)+\} [0-9]+$' <<<"$output")" -eq 0 ]
}

@test "bad options are named" {
    for option in --format=xml --worker=nosuch; do
        run -2 vdsobench doctor "$option"
        [[ $output == *"${option#*=}"*"choose from"* ]]
    done
}
