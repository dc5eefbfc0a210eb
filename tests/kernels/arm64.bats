#!/usr/bin/env bats
# A cross build on arm64. With -icount QEMU's PMU counts instructions exactly, which tests the
# hardware-counter code on hosts that have no PMU.

load guests
load ../runners/images

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    start_guest arm64 "${ARM64[@]}" --doctor --verify -- --time 2 --latency \
        --path libc,vdso,syscall,inline --suite all
    # Debian ships a bare Image, so the second guest's is packed here.
    zstd -1 <"$KERNEL_CACHE/vmlinuz-6.12-arm64" >Image.zst
    as_zboot Image.zst >vmlinuz.efi
    start_guest pmu "${ARM64[@]}" --kernel vmlinuz.efi --cpu-model cortex-a57 --smp 1 \
        --qemu-args '-icount shift=0' -- --time 0.2 --path libc,vdso,syscall,inline \
        --case getppid,clock-gettime-monotonic,page-fault,switch-threads,switch-processes,rdrand
    wait
}

# counted CASE PATH EVENT SCOPE LEAST MOST
counted() {
    local count
    count=$(column pmu/1/counters.csv per_call "case=$1" "path=$2" "event=$3" "scope=$4")
    echo "$*: $count"
    [[ $count ]] && awk "BEGIN { exit !($count >= $5 && $count <= $6) }"
}

@test "run, doctor and verify pass on arm64" {
    exited arm64 0
    [[ $(meta arm64 arch) == aarch64 ]]
    [[ -z $(column arm64/1/summary.csv reason status=failed) ]]
    verified arm64 'monotonic vdso '{order,timens-shift,seccomp,preload} 'getrandom-16 vdso' \
        'getcpu libc location'
}

@test "the guest knows its hypervisor, although arm64 has no CPUID" {
    [[ $(meta arm64 hypervisor) == QEMU && $(meta arm64 machine.virtual) == yes ]]
}

@test "its vDSO has the clocks and getrandom, and no getcpu" {
    rows_are 12 user arm64 entry "case=$PRECISE|$COARSE|getrandom-.*" path=vdso
    rows_are 1 unavailable arm64 status case=getcpu path=vdso
    rows_are 3 kernel arm64 entry case=getcpu 'path=libc|syscall|inline'
}

@test "the crossings are measured and proved, and x86's instructions say that they are absent" {
    crossings_are_proved arm64
    rows_are 2 'only x86 has this instruction' arm64 reason 'case=cpuid|verw' reason_code=no-path
}

@test "the coarse clocks step by the tick, and the counter by whole periods" {
    steps_are 8 arm64 4000000 "case=$COARSE"
    rows_are 2 'repeats|grid|at-most' arm64 step_kind 'case=cntvct.*'
    vdsobench report arm64/1 --format json | jq -e '.results[0].rows |
        map(select((.case | test("^cntvct")) and .step_kind != "at-most") | .step_ns / .resolution_ns) |
        debug | all(. > 0.99 and (. - round | fabs) < 0.01 * .)'
}

@test "the advice is of arm64's own counter, which needs no flags" {
    advises arm64 '.clocks[0] | .nearest.case == "clock-gettime-monotonic" and (.text | test("user space"))'
    counter_has arm64 architectural clocksource emulated
    advises arm64 '.counter | .safety != "safe" and all(.reasons[]; .id | test("^flags") | not)'
    run -0 vdsobench report arm64/1
    [[ $output == *cntvct-ordered* && $output == *arch_sys_counter* && $output != *rdtsc* ]]
}

@test "rdrand is RNDR, where the CPU has that" {
    rows_are 1 user arm64 entry case=rdrand status=ok
    rows_are 1 'this CPU has no RNDR.*' pmu reason case=rdrand status=unavailable
}

@test "an EFI zboot image boots" {
    exited pmu 0
    grep '1 boot of vmlinuz.efi' pmu.log
    [[ $(meta pmu kernel.release) == "$(meta arm64 kernel.release)" ]]
}

@test "a system call takes kernel instructions, and a vDSO call next to none" {
    exited pmu 0
    counted getppid syscall instructions kernel 100 5000
    counted clock-gettime-monotonic syscall instructions kernel 100 5000
    counted clock-gettime-monotonic vdso instructions kernel -2 2
    counted clock-gettime-monotonic libc instructions kernel -2 2
}

@test "user instructions and cycles are counted apart from the kernel's" {
    counted getppid syscall instructions user 5 40
    counted clock-gettime-monotonic vdso instructions user 30 200
    counted getppid syscall cycles kernel 100 5000
    counted clock-gettime-monotonic vdso cycles kernel -2 2
}

@test "a fault is the kernel's work, and a switch's counts include the partner's" {
    counted page-fault inline instructions user 1 30
    counted page-fault inline instructions kernel 300 10000
    # A read and a write take about 70, and the caller makes half of them.
    counted switch-threads syscall instructions user 50 130
    counted switch-processes syscall instructions user 50 130
}

@test "an event that the PMU lacks is empty, never 0" {
    [[ -z $(column pmu/1/counters.csv per_call event=branch-misses) ]]
    [[ $(meta pmu counters.note) == *branch-misses* ]]
}

@test "foreign programs without their libraries are refused before booting" {
    run -2 vdsobench boot --accel tcg --kernel "$KERNEL_CACHE/vmlinuz-6.12-arm64" \
        --programs "$PORTS/arm64" -o unused
    [[ $output == *'ld-linux-aarch64.so.1 is in no folder of --library-path' ]]
}
