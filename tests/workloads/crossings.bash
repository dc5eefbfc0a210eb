# For the tests of the crossings suite.
load ../harness/run

# planted FAULT COMMAND...: the faults are those of preload/crossing_faults.c.
planted() {
    ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0 CROSSING_FAULT=$1 \
        LD_PRELOAD=$BUILD/tests/preload/crossing_faults.so "${@:2}"
}

# within LEAST MOST VALUE
within() {
    echo "$*"
    [[ $3 =~ ^[0-9.]+$ ]] && awk "BEGIN { exit !($3 >= $1 && $3 <= $2) }"
}

# proved FILTER: those rows have a figure, and one crossing was counted for each call.
proved() {
    local found
    found=$(summary "$1" status/ns/crossings_per_call/reason)
    echo "$1: $found"
    [[ "$found " =~ ^(ok/[0-9][0-9.e+]*/(0\.9[5-9][0-9]?|1|1\.0[0-9]+)/\ )+$ ]]
}

# counted CASE EVENT LEAST MOST
counted() {
    local count
    count=$(query counters "case=$1 event=$2" per_call)
    [ -n "$count" ] || skip "$2 cannot be counted"
    within "$3" "$4" "$count"
}

# never_timed CASE PATTERN: the row has no samples, and its reason matches.
never_timed() {
    local found
    found=$(summary "case=$1" status/reason_code/ns/reason)
    echo "$1: $found"
    [[ $found == unavailable/unproved//$2 ]] &&
        run -1 grep -q "^$(query rows "case=$1" row)," r/samples.csv
}

is_running() {
    grep -qs '^State:.[^ZX]' "/proc/$1/status"
}

# partners_end: none of those that a planted fault has logged lives on.
partners_end() {
    local partner survivors=0
    [ -s partners ]
    while read -r partner _; do
        for _ in {1..100}; do
            is_running "$partner" || continue 2
            sleep 0.05
        done
        kill -KILL "$partner"
        survivors=$((survivors + 1))
    done <partners
    [ "$survivors" -eq 0 ]
}
