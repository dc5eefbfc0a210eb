# Small results with round figures, so that the right report can be worked out by hand.

SUMMARY_COLUMNS="case path condition worker cpu threads status reason ns ns_lo ns_hi cycles cycles_lo
cycles_hi ns_mean ns_mean_lo ns_mean_hi ns_all ns_min ns_p05 ns_p25 ns_p75 ns_p95 quiet_share batches
resolution_ns calls_per_s added_ns added_ns_lo added_ns_hi added_cycles added_cycles_lo added_cycles_hi
added_pct added_pct_lo added_pct_hi added_ns_all latency_p50 latency_p90 latency_p99 latency_p999
latency_max latency_calls first_call_ns ns_wall taken_share gap_share suite crossing
crossings_per_call step_ns step_kind advance_ns equal_share backwards skew_ns_lo skew_ns_hi
skew_backwards instructions instructions_lo instructions_hi traits reason_code quality entry"

# write_result DIR [KEY=VALUE]... <ROWS
# A row is "CASE PATH ENTRY NS [COLUMN=VALUE]...", with _ for a space in a reason or condition. Its interval is
# 1% and the clock runs at $GHZ (3). $SCALE multiplies every time and count.
write_result() {
    local folder=$1 setting value
    shift
    mkdir -p "$folder"
    awk -v columns="${SUMMARY_COLUMNS//$'\n'/ }" -v ghz="${GHZ:-3}" -v scale="${SCALE:-1}" \
        -v quality="${QUALITY:-quiet}" -v OFMT=%.12g -v CONVFMT=%.12g \
        -f "$ROOT/tests/report/summary.awk" >"$folder/summary.csv"
    local -A meta=([method]=adaptive [cpu.model]="Test CPU" [kernel.release]=6.12.0
        [command]="vdsobench run --seed 7" [boot_hash]=$folder)
    for setting; do meta[${setting%%=*}]=${setting#*=}; done
    {
        echo key,value
        printf '%s\n' "${!meta[@]}" | sort | while read -r setting; do
            value=${meta[$setting]}
            printf '%s,"%s"\n' "$setting" "${value//\"/\"\"}"
        done
        echo "rows,$(($(wc -l <"$folder/summary.csv") - 1))"
        echo format,1
    } >"$folder/meta.csv"
}

# usual_rows [NS]: a machine on the fast path, whose minimal system call takes NS.
usual_rows() {
    local entry=${1:-200}
    cat <<EOF
clock-gettime-monotonic libc user 25 resolution_ns=1
clock-gettime-monotonic vdso user 24 resolution_ns=1
clock-gettime-monotonic syscall kernel $((entry + 50)) resolution_ns=1
clock-gettime-monotonic-coarse libc user 4 resolution_ns=4000000
clock-gettime-thread-cputime libc kernel 500
clock-gettime-thread-cputime vdso kernel 500
clock-gettime-realtime-alarm libc unknown - status=unavailable reason=no_RTC
clock-gettime-realtime-alarm vdso unknown - status=unavailable reason=no_RTC
getcpu libc kernel 150
getcpu vdso unknown - status=unavailable reason=no_symbol
getcpu syscall kernel 150
getrandom-4 libc kernel 300
getrandom-4 vdso user 20
getrandom-256 libc kernel 900
getrandom-256 vdso user 800
getppid syscall kernel $entry
empty-loop libc user 0.3
EOF
}

# Rows of every kind that the run options add.
extra_rows() {
    cat <<EOF
getppid syscall kernel 260 condition=seccomp-args added=60 margin=2 added_pct=30 ns_all=275
clock-gettime-monotonic libc user 25.5 condition=seccomp-args added=0.5 margin=0.6 added_pct=2
getppid syscall kernel 201 condition=ssbd added=1 margin=4 added_pct=0.5
getppid syscall unknown - condition=stibp status=unavailable reason=forced_off
getppid int80 kernel 7000
getppid syscall kernel 400 worker=i386
getppid syscall kernel 200 cpu=1
getppid syscall kernel 250 threads=4 calls_per_s=16000000
time libc user 2 latency_p50=30 latency_p90=40 latency_p99=50 latency_p999=90 latency_max=7000 first_call_ns=1500
EOF
}

# crossing_rows [ENTRY_NS [SWITCH_NS]]: what --suite crossings gives. Each crossing pays the entry once.
crossing_rows() {
    local entry=${1:-200} suite=suite=crossings once=crossings_per_call=1
    cat <<EOF
getppid syscall kernel $entry
invalid-syscall syscall kernel $((entry - 50))
page-fault inline unknown $((entry + 400)) $suite crossing=fault $once
signal syscall kernel $((entry + 1800)) $suite crossing=signal $once
switch-threads syscall kernel $((entry + 1400)) $suite crossing=switch $once
switch-processes syscall kernel ${2:-$((entry + 2200))} $suite crossing=switch $once traits=other-process
futex-wake syscall kernel $((entry + 50)) $suite crossing=syscall
read-zero libc kernel $((entry + 100)) $suite crossing=syscall
read-zero syscall kernel $((entry + 100)) $suite crossing=syscall
fstat syscall kernel $((entry + 300)) $suite crossing=syscall traits=deep
cpuid inline unknown 1000 $suite crossing=vmexit
verw inline user 20 $suite crossing=none
EOF
}

# under CONDITION CASE PATH PLAIN_NS ADDED MARGIN [COLUMN=VALUE]...
under() {
    awk -v rest="${*:7}" "BEGIN { print \"$2 $3 kernel\", $4 + $5, \"condition=$1 added=$5 margin=$6\",
        \"added_pct=\" 100 * $5 / $4, rest }"
}

# write_counts DIR [KEY=VALUE]... <ROWS: an exact result. A count with varies=MARGIN has an interval.
write_counts() {
    QUALITY=exact write_result "$1" method=exact emulated=yes boot.cpu_model=max boot.qemu=7.2.0 \
        worker.native.sha256=00ff "${@:2}"
}

# Whether $output has the text, however it was wrapped and padded.
says() {
    # shellcheck disable=SC2154 # bats sets it
    [[ $(tr -s ' \n' ' ' <<<"$output") == *"$1"* ]] || {
        echo "missing: $1"
        return 1
    }
}

never_says() {
    ! says "$1" >/dev/null || {
        echo "unwanted: $1"
        return 1
    }
}

widest_line() {
    LC_ALL=C.UTF-8 wc -L <<<"$output"
}

# The meta of a machine whose one mitigation is PTI: with its defaults, and with that off in two ways.
# shellcheck disable=SC2034 # for the tests that load this file
{
    PTI_ON=("mitigation.meltdown=Mitigation: PTI")
    PTI_OFF=(mitigation.meltdown=Vulnerable kernel.options=pti=off)
    ALL_OFF=(mitigation.meltdown=Vulnerable kernel.options=mitigations=off)
}
