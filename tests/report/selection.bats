#!/usr/bin/env bats
# Choosing rows, titles and units in report and compare, and the mail that fits one screen.
load ../common
load results

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

rows_of() {
    jq -r '[(.rows // .results[0].rows)[] | "\(.case)/\(.path)"] | join(" ")' <<<"$output"
}

fits_a_screen() {
    (($(wc -l <<<"$output") <= 24 && $(widest_line) <= 72))
}

@test "report shows the chosen rows alone, under the title, in each format and on the page" {
    usual_rows | write_result r
    run -0 vdsobench report r --case 'getrandom-*,getcpu' --path libc --format json
    [ "$(rows_of)" = "getcpu/libc getrandom-4/libc getrandom-256/libc" ]
    local format
    for format in text markdown mail csv go lava; do
        run -0 vdsobench report r --case 'getrandom-*' --title "Random <bytes>" --format $format --full
        says getrandom-256
        never_says clock-gettime
        never_says getppid
    done
    run -0 vdsobench report r --case 'getrandom-*' --title "Random <bytes>" -o page
    [ "${lines[0]}" = "Random <bytes>" ]
    grep -qF '<h1>Random &lt;bytes&gt;</h1>' page/index.html
    run -1 grep -l 'clock-gettime\|getppid' page/*
}

@test "a choice of rows changes no figure of a report" {
    synthesize a --run-noise 0.01 && synthesize b --run-noise 0.01 --entry 55
    local options
    for options in "" --relative; do
        vdsobench report a b $options --format csv | grep -E '^[ab],(getpid|getppid),' >whole
        vdsobench report a b $options --case 'getp*id' --format csv | sed 1d | diff whole -
        vdsobench report a b $options --format csv | grep -E '^[ab],(time|getpid),vdso,' >whole
        vdsobench report a b $options --case time,getpid --path vdso --format csv | sed 1d | diff whole -
    done
    crossing_rows | write_result c
    run -0 vdsobench report c --case invalid-syscall,signal,futex-wake
    says "Against getppid by syscall, a signal with its handler costs 10.0× as much"
    run -0 vdsobench report c --case getppid,futex-wake
    says "as invalid-syscall prices them, are at most 60% of futex-wake"
}

@test "a choice of paths keeps the speed-up, and the reason for a star" {
    usual_rows | write_result r "worker.native.libc=glibc 2.36"
    run -0 vdsobench report r --path vdso,syscall --case clock-gettime-monotonic
    says "Speed-up is syscall ÷ vdso."
    says " 10.4× "
    run -0 vdsobench report r --path libc --case getrandom-4
    says "libc enters the kernel for getrandom-4, which the vDSO serves in user space: glibc uses"
}

@test "a result without the chosen rows, and counters of rows left out, do no harm" {
    usual_rows | write_result a
    echo "getppid syscall kernel 300" | write_result b
    run -0 vdsobench report b a --case getrandom-4 --full -o page
    says "getrandom-4 vdso 20.0"
    usual_rows | write_result c counters=2
    {
        echo case,path,condition,worker,cpu,threads,event,per_call,running_share,scope
        printf '%s,plain,native,auto,1,faults,%s,1,both\n' getcpu,libc 1 getppid,syscall 2
    } >c/counters.csv
    run -0 vdsobench report c --case getppid --format json
    [ "$(jq -c '[.results[].counters[] | .case, .per_call]' <<<"$output")" = '["getppid",2]' ]
}

@test "each pattern must choose a row" {
    usual_rows | write_result r
    local command
    for command in "report r" "compare r r"; do
        # shellcheck disable=SC2086 # a command and its operands
        {
            run -2 vdsobench $command --case getppid,getpdi
            says "no case matches 'getpdi'; choose from: clock-gettime-monotonic,"
            run -2 vdsobench $command --case getppid --path vdso
            says "no path matches 'vdso' with --case getppid; choose from: syscall"
            run -2 vdsobench $command --case getppid,getcpu --path libc
            says "no case matches 'getppid' with --path libc"
        }
    done
    run -2 vdsobench report r --case getppid --rate 1000
    says "do not go with --rate"
}

@test "compare's verdict is of the chosen rows, and every format says so and what it leaves out" {
    synthesize a && synthesize b --slowdown 0.3 --case getpid
    run -1 vdsobench compare a b --case 'getp*'
    local format
    for format in text markdown mail junit; do
        run -0 vdsobench compare a b --case getppid --path libc --format $format
        says "same (exit status 0) for --case getppid --path libc only."
        says "Rows that were not selected, and do not count: 3 slower, 92 same."
    done
    run -0 vdsobench compare a b --case getppid --format json -o page
    [ "$(jq -c .selection <<<"$output")" = '{"cases":["getppid"],"paths":[],"other_rows":{"slower":3,"same":90}}' ]
    [ "$(rows_of)" = "getppid/libc getppid/vdso getppid/syscall" ]
    grep -qF 'class="notice">Verdict: same (exit status 0) for --case getppid only' page/index.html
    grep -qF 'vdsobench compare --case getppid a b' page/index.html
}

@test "a choice made after a look does not narrow a row's bounds" {
    synthesize a --run-noise 0.01 && synthesize b --run-noise 0.01 --slowdown 0.2 --case getpid
    run -1 vdsobench compare a b --format csv
    grep '^getpid,' <<<"$output" >whole
    run -1 --separate-stderr vdsobench compare a b --format csv --case getpid
    sed 1d <<<"$output" | diff whole -
    # shellcheck disable=SC2154 # bats sets it
    [[ $stderr == *"slower (exit status 1) for --case getpid only."* ]]
}

@test "no choice of rows hides what is wrong with the machine, or passes on nothing" {
    synthesize a && synthesize b --hpet
    run -1 vdsobench compare a b --case getppid
    says "Cannot pass: NEW has left the fast path"
    usual_rows | write_result c
    usual_rows | write_result d
    run -3 vdsobench compare c d --case clock-gettime-realtime-alarm
    says "no row was judged"
    run -3 vdsobench compare c d --case 'clock-*-alarm,getppid' --format mail
    says "Cannot pass: no row was judged: neither side measured one of 'clock-*-alarm'"
    run -0 vdsobench compare c d --case 'clock-*' --format mail
    says "Not shown: 2 skipped"
}

@test "a fleet's verdict follows the choice, and says so" {
    synthesize a --last 4 && synthesize b --last 4 --slowdown 0.3 --case getpid
    run -1 vdsobench compare a b
    run -0 vdsobench compare a b --case 'clock-*'
    says "for --case 'clock-*' only. Hosts: 4 same."
    says "do not count: 12 slower,"
}

@test "--changed lists what changed, sums up the rest, and leaves the verdict" {
    synthesize a && synthesize b --slowdown 0.3 --case getpid
    run -1 vdsobench compare a b --changed --title "My patch"
    says "My patch a (BASE) → b (NEW)"
    says "getpid libc slower"
    says "Not shown: 93 same"
    never_says getppid
    run -1 vdsobench compare a b --changed --format json
    [ "$(rows_of)" = "getpid/libc getpid/vdso getpid/syscall" ]
    synthesize c
    run -0 vdsobench compare a c --changed --format markdown
    says "No row changed: 96 same"
    never_says "|"
    run -2 vdsobench compare a b --changed --format junit
}

@test "--unit shows another unit, and says which one decided" {
    synthesize a --run-noise 0 && synthesize b --run-noise 0 --entry 120 --clock -0.25
    run -1 vdsobench compare a b --unit ns --case getppid -o page
    grep -qF '>cycles: change in percent<' page/plot-changes.svg
    says "ns % cycles % BASE ns NEW ns"
    says "getppid syscall slower +60 +20.0"
    says "200 → 320 ns, +20.0"
    says "% in cycles"
    run -1 vdsobench compare a b --unit cycles
    says "change % BASE cycles NEW cycles"
    [ "$(vdsobench compare a b --unit ns --format csv)" = "$(vdsobench compare a b --format csv)" ]
    synthesize other --entry 120 --meta cpu.model=Other
    run -1 vdsobench compare a other --unit cycles
    says "cycles % ns % BASE cycles NEW cycles"
    says "Judged in ns, because the CPUs differ"
}

@test "--unit is refused where there is no such cost" {
    synthesize a --exact && synthesize b --exact
    run -2 vdsobench compare a b --unit ns
    says "instructions are not time"
    echo "getppid: syscall: 100 nsec/call" | sed s/getppid/getcpu/ >post
    vdsobench import post -o posted
    usual_rows | write_result r
    run -2 vdsobench compare posted r --unit cycles
    says "BASE has no cycles"
    run -2 vdsobench compare r r --unit ns --relative
}

@test "compare's mail names the machine and the boots, and fits a screen however much changed" {
    local boot
    for boot in 1 2 3; do
        synthesize a/$boot
        synthesize b/$boot --meta kernel.release=6.13.0,cpu.microcode=0x2 --slowdown -0.4 --case 'getrandom-*'
    done
    run -0 vdsobench compare a b --format mail
    fits_a_screen
    says "Synthetic CPU, glibc 2.36, clocksource tsc BASE: Linux 6.12.0, 3.00 GHz, 3 boots NEW: Linux 6.13.0, 3.00 GHz, 3 boots"
    says "Rows with the verdict faster, in cycles per call: case path BASE NEW change %"
    says " faster, 84 same (margin: 5% or 2 ns)."
    says "the 95% interval, over the boots"
    synthesize c --hpet --entry 350
    run -1 vdsobench compare a/1 c --format mail
    fits_a_screen
    says "clocksource tsc -> hpet"
}

@test "a mail with one loss among many gains shows the loss, and of no change the headline rows" {
    synthesize a && synthesize b --entry -200 --slowdown 0.2 --case gettimeofday && synthesize c
    run -1 vdsobench compare a b --format mail
    fits_a_screen
    says "gettimeofday libc slower"
    says " faster "
    run -0 vdsobench compare a c --format mail
    fits_a_screen
    says "case path BASE NEW change %"
    says "getppid libc 600 600"
    run -0 vdsobench compare a c --format mail --case '*'
    [ "$(grep -c ' +/-[0-9]' <<<"$output")" -eq 96 ]
}

@test "a mail of counts gives its table to the rows that fail, before those under the margin" {
    printf '%s\n' "a syscall kernel 20" "b syscall kernel 1000" {c,d,e,f,g,h,i,j,k,l}" libc user 100" | write_counts a
    printf '%s\n' "a syscall kernel 22" "b syscall kernel 1001" {c,d,e,f,g,h,i,j,k,l}" libc user 100" | write_counts b
    run -1 vdsobench compare a b --format mail
    says "a syscall 20 22 +2"
    says "Not shown: 11 same"
}

@test "a mail keeps every objection and warning" {
    synthesize a && synthesize b --meta process.traced=yes,kernel.tainted=512
    run -3 vdsobench compare a b --format mail
    says "Cannot pass: NEW ran under a tracer"
    says "Caveat: NEW's kernel has logged a warning"
    echo "getcpu: syscall: 200 nsec/call" >post
    vdsobench import post -o posted --credit "a list"
    run -0 vdsobench compare posted a --format mail
    says "Imported rows have no interval"
    says "Source of BASE: a list"
    says "BASE: imported NEW:"
    never_says "95% interval"
    run -0 vdsobench compare posted a --format mail --title "From: me"
    [ "${lines[0]}" = " From: me" ]
}

@test "report's mail of two results fits a screen too" {
    synthesize a && synthesize b --entry 350 --meta kernel.release=6.13.0
    run -0 vdsobench report a b --format mail
    fits_a_screen
    says "Synthetic CPU, glibc 2.36, clocksource tsc; 2 boots measured"
    says "No. 2, b: Linux 6.13.0"
    says "Not shown: 90 rows, of which 45 differ."
    synthesize c --slowdown 2 --case clock-gettime-tai
    run -0 vdsobench report a b c --format mail
    fits_a_screen
    says "clock-gettime-tai syscall 230 347 != 690 !="
}
