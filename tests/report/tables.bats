#!/usr/bin/env bats
# What `report` says of one result, and what it refrains from saying.
load ../common
load results

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

@test "a case is one line: paths, interval, speed-up and resolution" {
    usual_rows | write_result r
    run -0 vdsobench report r
    says "Test CPU running at 3.00 GHz, Linux 6.12.0"
    says "case libc vdso syscall ± speed-up resolution"
    says "clock-gettime-monotonic 25.0 24.0 250 1.0% 10.0× 1 ns"
    says "clock-gettime-monotonic-coarse 4.00 - - 1.0% 4 ms"
    says "getrandom-4 300 * 20.0 -"
    says "getppid - - 200 1.0%"
}

@test "a reason is given once, and a failed row is a finding" {
    { usual_rows && echo "time libc unknown - status=failed reason=the_worker_crashed"; } | write_result r
    run -0 vdsobench report r
    says "clock-gettime-realtime-alarm n/a[1] n/a[1]"
    [ "$(grep -c 'no RTC' <<<"$output")" = 1 ]
    says "time failed[3]"
    says "[3] failed: the worker crashed"
    says "Measuring failed for time by libc."
}

@test "the findings come last and follow the data" {
    usual_rows | write_result r
    run -0 vdsobench report r
    output=${output##*Findings}
    says "stays in user space and costs 25.00 ±0.25 ns; the system call costs 10.0× as much."
    says "libc enters the kernel for getrandom-4 and getrandom-256, which the vDSO serves"
    says "getppid by syscall, costs 200.0 ±2.0 ns, or 600 ±6 cycles."
    says "advances only every 4 ms"
    never_says "falls back"
    never_says "stalls"
}

@test "a fallback is a finding, and a difference inside the interval is not" {
    write_result r clocksource.before=hpet clocksource.after=hpet <<EOF
clock-gettime-monotonic libc kernel 1000
clock-gettime-monotonic vdso kernel 1000
clock-gettime-monotonic syscall kernel 1015
EOF
    run -0 vdsobench report r
    says "enters the kernel and costs 1000 ±10 ns, not clearly different from the system call."
    says "falls back to a system call for clock-gettime-monotonic, on the clocksource hpet"
}

@test "a run whose clocksource changed never says that a clock stays in user space" {
    usual_rows | sed '1s/user/kernel/' | write_result unused clocksource.before=tsc \
        clocksource.after=hpet
    run -0 vdsobench report unused
    says "libc enters the kernel for getrandom-4 and getrandom-256, which the vDSO serves"
    usual_rows | write_result old clocksource.before=tsc clocksource.after=hpet
    run -0 vdsobench report old
    says "The clocksource changed from tsc to hpet during the run. Kernel entry was probed only before"
    says "clock-gettime-monotonic by libc costs 25.00"
    never_says "stays in user space"
    run -0 vdsobench report old unused
    says "to hpet during the run in old."
}

@test "a fallback is not blamed on the clocksource that a run ended with" {
    echo "clock-gettime-monotonic vdso kernel 1000" |
        write_result r clocksource.before=hpet clocksource.after=tsc entry.changed_rows=1
    run -0 vdsobench report r
    says "1 row began or ceased to enter the kernel during the run."
    says "falls back to a system call for clock-gettime-monotonic;"
    never_says "probed only before"
}

@test "the change from tsc-early to tsc is none" {
    usual_rows | write_result r clocksource.before=tsc-early clocksource.after=tsc
    run -0 vdsobench report r
    says "stays in user space"
    never_says "changed"
}

@test "rare stalls are pointed out" {
    echo "time libc user 30 ns_mean=45 ns_mean_lo=44 ns_mean_hi=46" | write_result r
    run -0 vdsobench report r
    says "Rare stalls lift the mean of time by libc to 45.0 ±1.0 ns"
}

@test "emulated times give no speed-up and no finding" {
    { usual_rows && extra_rows; } | QUALITY=emulated write_result r emulated=yes
    run -0 vdsobench report r
    says "Emulated: the times mean nothing"
    never_says "×"
    never_says "!"
    output=${output##*Findings}
    says "clock-gettime-monotonic by libc stays in user space."
    never_says " ns"
}

@test "noisy rows and the fixed method are said plainly" {
    usual_rows | QUALITY=noisy write_result noisy
    run -0 vdsobench report noisy
    says "Noisy: too few batches"
    says "costs ≤25.0 ns (noisy)"
    printf '%s\n' "time libc user 2 quality=noisy" "time vdso unknown 3" | write_result partly
    run -0 vdsobench report partly
    says "Noisy: 1 of 2 rows"
    says "time ≤2.00 3.00 ?"
    usual_rows | QUALITY=fixed write_result fixed method=fixed
    run -0 vdsobench report fixed
    says "Fixed method: each figure is the fastest"
    never_says "±"
}

@test "conditions show what they add, and only a clear change is one" {
    { usual_rows && extra_rows; } | write_result r
    run -0 vdsobench report r --full
    says "added ns added cycles added % ns ns all"
    says "getppid syscall +60.0 ±2.0 +180 ±6 +30.0 ±1.0 ! 260 275"
    says "clock-gettime-monotonic libc +0.5 ±0.6 +1.5 ±1.8 +2.0 ±2.4 25.5"
    says "stibp: unavailable: forced off"
}

@test "extra paths, workers, CPUs, threads and latency each have their table" {
    { usual_rows && extra_rows; } |
        write_result r timer=tsc timer.cost_ns=22 timer.step_ns=10 worker.i386.bits=32
    run -0 vdsobench report r
    says "syscall int80"
    says "i386: 32-bit"
    says "getppid syscall 200.0 ±2.0 400 ±4"
    says "auto CPU 1"
    says "1 thread 4 threads"
    says "getppid syscall 5 16"
    says "timer's own cost of 22 ns, and the timer (tsc) moves in steps of 10 ns"
    says "time libc 30 40 50 90 7000 1500"
    says "No difference in cost per call between CPUs stands out."
    [ "$(widest_line)" -le 100 ]
}

@test "counters are labelled user-only or multiplexed, and a missing one is not 0" {
    usual_rows | write_result r counters.note="no PMU here"
    cat >r/counters.csv <<EOF
case,path,condition,worker,cpu,threads,event,per_call,running_share,scope
getppid,syscall,plain,native,auto,1,cycles,40,1,user
getppid,syscall,plain,native,auto,1,cycles,560,1,kernel
getppid,syscall,plain,native,auto,1,L1D_MISS,3,0.5,user
getcpu,libc,plain,native,auto,1,cycles,41,1,user
getcpu,libc,plain,native,auto,1,cycles,,,kernel
EOF
    run -0 vdsobench report r
    says "L1D_MISS (user only)"
    never_says "cycles (user)"
    run -0 vdsobench report r --full
    says "cycles (user) cycles (kernel) L1D_MISS (user only)"
    says "getcpu libc 41 - - getppid syscall 40 560 3 m"
    says "m multiplexed"
    says "no PMU here"
}

@test "a throughput without a time is shown as neither 0 nor nan" {
    printf '%s\n' "getrandom-4 vdso unknown 21" "getrandom-4 vdso unknown - threads=256 calls_per_s=9e7 quality=imported" |
        QUALITY=imported write_result r method=imported
    run -0 vdsobench report r --full
    says "getrandom-4 vdso 47.6 90"
    never_says nan
}

@test "a real run ends with the table that report prints, in one piece" {
    vdsobench run --time 0.3 -o r >printed
    run -0 vdsobench report r
    [ "$output" = "$(cat printed)" ]
    [ "$(grep -c '^case ' printed)" = 1 ]
    [ "$(widest_line)" -le 100 ]
}

@test "colour appears on a terminal only, and NO_COLOR holds" {
    usual_rows | write_result r
    run -0 env -u NO_COLOR TERM=xterm script -qec "vdsobench report r" /dev/null
    says $'\e[33m'
    run -0 env NO_COLOR=1 TERM=xterm script -qec "vdsobench report r" /dev/null
    never_says $'\e'
    run -0 vdsobench report r
    never_says $'\e'
}

@test "bad input is exit 2 with its cause" {
    usual_rows | write_result r label=mine
    run -2 vdsobench report
    says "needs RESULT"
    run -2 vdsobench report absent
    says absent
    run -2 vdsobench report r --format pdf
    says "unknown --format 'pdf'; choose from: text, markdown, mail, csv, json, vdsotest, go, lava"
    run -2 vdsobench report r --baseline theirs
    says "unknown --baseline 'theirs'"
    says mine
}
