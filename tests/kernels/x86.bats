#!/usr/bin/env bats
# What a kernel's version, clocksource and boot options do to the vDSO, and whether we see it.

load guests

setup_file() {
    # This CPU is open to Meltdown, so the kernel reports PTI.
    local common=(--cpu-model Nehalem --doctor) matrix=(-- --time 2 --suite 'calls,clocks')
    start_guest tsc --kernel "$KERNEL_6_12" --append pti=on --verify "${common[@]}" \
        "${matrix[@]}"
    start_guest old --kernel "$KERNEL_6_1" --append pti=on --verify "${common[@]}" \
        "${matrix[@]}"
    start_guest hpet --kernel "$KERNEL_6_12" --append 'clocksource=hpet pti=on' --verify \
        "${common[@]}" "${matrix[@]}" --suite all
    start_guest no-vdso --kernel "$KERNEL_6_12" --append 'pti=on vdso=0' --verify \
        "${common[@]}" "${matrix[@]}"
    start_guest acpi_pm --kernel "$KERNEL_6_1" --append 'tsc=unstable nohpet pti=on' \
        "${common[@]}" "${matrix[@]}" --suite all
    start_guest off --kernel "$KERNEL_6_12" --append mitigations=off "${common[@]}" \
        "${matrix[@]}"

    cp "$PORTS/generic/vdsobench-worker" generic
    cp "$PORTS/glibc-2.41/vdsobench-worker" glibc-2.41
    start_guest workers --kernel "$KERNEL_6_12" --append vsyscall=emulate -- --time 2 \
        --worker native,static,musl,i386,./generic,./glibc-2.41 \
        --path libc,vdso,syscall,inline,int80,vsyscall \
        --case getrandom-16,arc4random,gettimeofday,time,getcpu,getppid

    local jiffies=(--kernel "$KERNEL_6_12" --append clocksource=jiffies -- --time 0.5 --case getppid)
    start_guest jiffies "${jiffies[@]}" \
        --case 'clock-gettime-monotonic*,clock-gettime-realtime,gettimeofday,rdtsc-ordered'
    start_guest jiffies-generic "${jiffies[@]}" --worker ./generic
    wait
}

# verdicts BASE NEW STATUS   Leaves compare's rows in verdicts.csv.
verdicts() {
    run "-$3" --separate-stderr vdsobench compare "$1" "$2" --format csv
    echo "$output" >verdicts.csv
}

# falls_back BASE NAME
falls_back() {
    [[ $(meta "$2" clocksource.before) == "$2" ]]
    rows_are 12 kernel "$2" entry "case=$PRECISE" 'path=libc|vdso'
    rows_are 4 user "$2" entry "case=$COARSE" 'path=libc|vdso'
    exited "$2" 1
    grep 'doctor exited with 1' "$2.log"
    jq -r '.findings[].summary' "$2/1/doctor.json" | grep "falls back.*$2"
    verdicts "$1" "$2" 1
    all_are 12 fallback verdicts.csv verdict "case=$PRECISE" 'path=libc|vdso'
    all_are 4 skipped verdicts.csv verdict "case=$COARSE" 'path=libc|vdso'
}

@test "on tsc the precise clocks stay in user space, and doctor is content" {
    for guest in tsc old; do
        exited $guest 0
        [[ $(meta $guest clocksource.before) == tsc ]]
        rows_are 16 user $guest entry "case=$PRECISE|$COARSE" 'path=libc|vdso'
        rows_are 8 kernel $guest entry "case=$PRECISE|$COARSE" path=syscall
        rows_are 6 kernel $guest entry 'case=clock-gettime-.*-cputime.*'
    done
    [[ $(meta tsc kernel.release) == 6.12.* && $(meta old kernel.release) == 6.1.* ]]
}

@test "an emulated guest's clock runs at the host's rate, however busy the host is" {
    vdsobench run -o host/1 --case getppid --time 0.05
    for guest in tsc old off no-vdso workers; do
        awk "BEGIN { exit ($(meta $guest timer.hz) / $(meta host timer.hz) - 1) ^ 2 > 4e-4 }"
    done
}

@test "on jiffies the counter's rate is the same as on tsc" {
    exited jiffies 0
    [[ $(meta jiffies clocksource.before) == jiffies && $(meta jiffies timer) == tsc ]]
    awk "BEGIN { exit ($(meta jiffies timer.hz) / $(meta tsc timer.hz) - 1) ^ 2 > 0.003 ^ 2 }"
}

@test "on jiffies a worker without a counter refuses to measure" {
    exited jiffies-generic 2
    grep 'steps of 4 ms, too coarse to time calls: choose a finer clocksource' jiffies-generic.log
    [[ ! -e jiffies-generic/1 ]]
}

@test "on hpet they enter the kernel, doctor exits 1 and compare reports a fallback" {
    falls_back tsc hpet
}

@test "the coarse clocks step by the tick, and on jiffies so do the precise ones" {
    for guest in tsc old hpet acpi_pm; do
        steps_are 6 $guest 4000000 "case=$COARSE"
    done
    steps_are 15 jiffies 4000000 'case=clock-gettime-.*|gettimeofday'
}

@test "the advice differs on tsc, hpet, acpi_pm and jiffies" {
    advises tsc '.clocks[0] | .fit == "cost-unproved" and (.text | test("stays in user space"))'
    advises hpet '.clocks[0] | .fit == "cost-unproved" and (.text | test("enters the kernel"))'
    advises jiffies '[.clocks[].fit] == ["too-coarse", "too-coarse", "too-coarse"]'
    for guest in tsc hpet jiffies; do
        advises $guest '.clocks[0].nearest | .case == "clock-gettime-monotonic" and .path == "libc"'
        advises $guest '.counter | .safety != "safe" and .savings == []'
    done
    counter_has tsc clocksource flags-hidden guest emulated
    counter_has hpet clocksource-other
    counter_has acpi_pm clocksource-rejected
    advises acpi_pm '.counter.safety == "unsafe"'
    grep 'Which clock' hpet.log
}

@test "on acpi_pm too, where tsc=unstable overrules the default of tsc=reliable" {
    falls_back old acpi_pm
}

@test "verify passes on both kernels, on hpet and without a vDSO" {
    verified tsc 'getrandom-16 vdso' 'monotonic vdso '{order,timens-shift,seccomp,preload}
    verified old 'monotonic vdso order' 'realtime-alarm libc order'
    verified hpet 'monotonic vdso order'
    verified no-vdso 'monotonic libc order'
}

@test "no row fails in any guest" {
    for guest in tsc old hpet acpi_pm no-vdso off workers; do
        reasons=$(column $guest/1/summary.csv reason status=failed)
        echo "$guest: $reasons"
        [[ -z $reasons ]]
    done
}

@test "a result says that it describes an emulated guest, and has its raw files" {
    [[ $(meta tsc guest) == tcg && $(meta tsc emulated) == yes ]]
    [[ $(meta tsc kernel.options) == 'tsc=reliable pti=on' ]]
    rows_are 3 emulated tsc quality case=clock-gettime-monotonic
    cp -r tsc/1 rebuilt
    vdsobench summarize rebuilt
    cmp rebuilt/summary.csv tsc/1/summary.csv
}

@test "vdso=0 is diagnosed, and the run completes" {
    exited no-vdso 1
    grep 'doctor exited with 1' no-vdso.log
    jq -r '.findings[].remedy' no-vdso/1/doctor.json | grep vdso=0
    [[ $(meta no-vdso worker.native.vdso) == no ]]
    rows_are 8 unavailable no-vdso status "case=$PRECISE|$COARSE" path=vdso
    rows_are 8 kernel no-vdso entry "case=$PRECISE|$COARSE" path=libc status=ok
}

@test "going from 6.12 to 6.1 loses vDSO getrandom, and nothing else" {
    rows_are 4 user tsc entry 'case=getrandom-.*' path=vdso
    verdicts tsc old 1
    all_are 4 'getrandom-.*' verdicts.csv case verdict=lost path=vdso
    all_are 4 vdso verdicts.csv path verdict=lost
}

@test "the ALARM clocks are measured" {
    for guest in tsc old; do
        rows_are 12 kernel $guest entry 'case=clock-get.*-alarm' status=ok
        rows_are 12 '[0-9.]*[1-9][0-9.]*' $guest ns 'case=clock-get.*-alarm'
    done
}

@test "the crossings are measured and proved on both kernels, and this CPU has no rdrand" {
    for guest in hpet acpi_pm; do
        crossings_are_proved $guest
        rows_are 1 vmexit $guest crossing case=cpuid status=ok
        rows_are 1 user $guest entry case=verw status=ok
        rows_are 1 'this CPU has no rdrand.*' $guest reason case=rdrand status=unavailable
    done
}

@test "PTI against mitigations=off is among the machine's differences, and times are not judged" {
    [[ $(meta tsc mitigation.meltdown) == 'Mitigation: PTI' ]]
    [[ $(meta off mitigation.meltdown) == Vulnerable ]]
    run -0 vdsobench compare off tsc
    grep -E 'meltdown.*Vulnerable.*PTI' <<<"$output"
    [[ $output == *mitigations=off* && $output == *pti=on* ]]
    verdicts off tsc 0
    [[ $(column verdicts.csv verdict | sort -u) == skipped ]]
}

@test "libc's getrandom stays in user space with glibc 2.41" {
    exited workers 0
    [[ $(meta workers worker.glibc-2.41.libc) == 'glibc 2.41' ]]
    rows_are 2 user workers entry worker=glibc-2.41 'case=getrandom-16|arc4random' path=libc
}

@test "and enters the kernel with glibc 2.36, although the vDSO would not" {
    [[ $(meta workers worker.native.libc) == 'glibc 2.36' ]] || skip "the host has another libc"
    rows_are 2 kernel workers entry worker=native 'case=getrandom-16|arc4random' path=libc
    rows_are 1 user workers entry worker=native case=getrandom-16 path=vdso
}

@test "the static, musl and i386 workers run in a guest" {
    rows_are 3 user workers entry 'worker=static|musl|i386' case=gettimeofday path=vdso
    rows_are 3 kernel workers entry 'worker=static|musl|i386' case=getppid path=syscall
}

@test "with vsyscall=emulate the legacy page is measured, and enters the kernel" {
    rows_are 3 kernel workers entry worker=native path=vsyscall status=ok
    rows_are 2 kernel workers entry worker=native case=getppid 'path=inline|int80' status=ok
}

@test "the generic architecture fallback measures and proves entry, without an inline path" {
    rows_are 4 user workers entry worker=generic 'case=gettimeofday|getcpu' 'path=libc|vdso'
    rows_are 1 '[0-9.]*[1-9][0-9.]*' workers ns worker=generic case=getppid path=syscall
    rows_are 1 unavailable workers status worker=generic case=getppid path=inline
}
