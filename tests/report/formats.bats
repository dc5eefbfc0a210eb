#!/usr/bin/env bats
# The printed formats, --relative, and users' text in all of them.
load ../common
load results

# shellcheck disable=SC2016 # the backquotes must stay text
ODD=$'=a"b\' `touch ran` <script>_x_|\n\e[2J'

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

everything() {
    { usual_rows "${ENTRY:-200}" && extra_rows; } | write_result "$@"
}

@test "mail is ASCII in 72 columns, and no line looks like a patch" {
    everything a "label=--- née" "command=vdsobench run $(printf -- '--case getppid %.0s' {1..9})"
    everything b "label=$(printf -- '---%.0s' {1..60})" "cpu.model=diff --git"
    local results
    for results in a b "a b"; do
        # shellcheck disable=SC2086 # one result or two
        run -0 vdsobench report $results --format mail --full
        [ "$(widest_line)" -le 72 ]
        run -1 env LC_ALL=C grep -E '^(---|diff -|#)|[^ -~]| $' <<<"$output"
    done
}

@test "CSV and JSON hold the same values, with nothing for the unknown" {
    everything r label=mine
    vdsobench report r --format csv >r.csv
    vdsobench report r --format json >r.json
    jq -r '.results[0] | .result as $name | .rows | (["result"] + (.[0] | keys_unsorted)),
        (.[] | [$name] + map(numbers + 0 // . // "" | tostring)) | join(",")' r.json |
        diff - <(sed -E 's/(,[^,]*){4}$//' r.csv)
    jq -e '.results[0].rows | [.[0].ns, .[0].ns_hi, .[6].ns, .[6].reason] == [25, 25.25, null, "no RTC"]' r.json
}

@test "vdsotest's lines come in its order and spelling" {
    (usual_rows && echo "sched-getcpu libc user 3") | write_result r
    vdsobench report r --format vdsotest | diff - <(
        cat <<EOF
clock-gettime-monotonic: syscall: 250 nsec/call
clock-gettime-monotonic:    libc: 25 nsec/call
clock-gettime-monotonic:    vdso: 24 nsec/call
clock-gettime-monotonic-coarse: syscall: not tested
clock-gettime-monotonic-coarse:    libc: 4 nsec/call
clock-gettime-monotonic-coarse:    vdso: not tested
getcpu: syscall: 150 nsec/call
getcpu:    libc: 3 nsec/call
getcpu:    vdso: not tested
Note: vDSO version of getcpu not found
EOF
    )
    echo "getppid libc kernel 200" | write_result other
    run -2 vdsobench report other --format vdsotest
}

@test "vdsotest's getcpu by libc is sched_getcpu, and never getcpu" {
    usual_rows | write_result r
    run -0 vdsobench report r --format vdsotest
    [[ $output == *'getcpu:    libc: not tested'* ]]
    echo "sched-getcpu libc user 3" | write_result alone
    run -0 vdsobench report alone --format vdsotest
    [[ ${#lines[@]} == 3 && ${lines[1]} == 'getcpu:    libc: 3 nsec/call' ]]
}

@test "what vdsotest format prints of two results, import reads back" {
    vdsobench report "$ROOT"/results/reference/xeon-5120t* --format vdsotest >printed
    vdsobench import printed -o again
    vdsobench report again --format vdsotest | diff - printed
}

@test "--relative shows the same bytes for a machine that is slower in every figure" {
    local scale format
    for scale in 1 4; do
        mkdir "$scale"
        SCALE=$scale everything "$scale/off" kernel.options=mitigations=off boot_hash=1 \
            timer.hz=$((scale * 1000)) timer.cost_ns=$scale timer.step_ns=$scale duration_s=$scale
        SCALE=$scale ENTRY=320 everything "$scale/on" mitigation.meltdown=PTI boot_hash=2
        printf '%s\n' case,path,condition,worker,cpu,threads,event,per_call,running_share,scope \
            "getppid,syscall,plain,native,auto,1,L1D_MISS,$scale,1,both" >"$scale/off/counters.csv"
        for format in text markdown mail csv json; do
            vdsobench report "$scale/off" --relative --full --format $format
            vdsobench report "$scale" --relative --full --format $format
        done >"printed$scale"
        vdsobench report "$scale/off" --relative -o "pages$scale/one"
        vdsobench report "$scale" --relative -o "pages$scale/two"
    done
    diff printed1 printed4
    diff -r pages1 pages4
    run -0 vdsobench report 1/off --relative --format csv
    says "ratio,ratio_lo,ratio_hi"
    says "clock-gettime-monotonic,libc,plain,native,auto,1,ok,,0.125,"
    says "empty-loop,libc,plain,native,auto,1,unavailable"
    never_says ",ns"
}

@test "--relative refuses what would give the times away" {
    everything r
    run -2 vdsobench report r --relative --reference
    says "published results"
    run -2 vdsobench report r --relative --rate 1000
    says "--rate"
    run -2 vdsobench report r --relative --format vdsotest
    says "vdsotest"
}

@test "an odd label stays text on a terminal, in Markdown, CSV and JSON" {
    everything r "label=$ODD"
    run -0 vdsobench report r
    # shellcheck disable=SC2016
    says '=a"b'\'' `touch ran` <script>_x_|\n\x1b[2J'
    run -0 vdsobench report r --format markdown
    # shellcheck disable=SC2016
    says '\`touch ran\` &lt;script&gt;\_x\_\|\\n\\x1b\[2J'
    run -0 vdsobench report r --format csv
    says "\"'=a\"\"b"
    never_says $'\e'
    vdsobench report r --format json | jq -j '.results[0].result' | cmp - <(printf %s "$ODD")
}

@test "a folder name that is not UTF-8 is escaped in every format" {
    everything $'odd\e\xff' boot_hash=1
    everything other
    local format
    for format in text markdown mail csv json vdsotest; do
        vdsobench report $'odd\e\xff' other --format $format >printed
        iconv -f UTF-8 -t UTF-8 printed >/dev/null
        grep -qF 'xff' printed
        run -1 grep $'\e' printed
    done
}
