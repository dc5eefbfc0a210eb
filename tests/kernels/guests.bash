# Boots guests for a file's tests to share, and reads their results. Guest NAME leaves its results
# in NAME/, what `boot` printed in NAME.log and its exit status in NAME.status.
load ../common

: "${KERNEL_CACHE:?run these tests with make test-kernels}"
PORTS=$BUILD/ports
KERNEL_6_1=$KERNEL_CACHE/vmlinuz-6.1-amd64
KERNEL_6_12=$KERNEL_CACHE/vmlinuz-6.12-amd64
PRECISE='clock-gettime-(realtime|monotonic|monotonic-raw|boottime|tai)|gettimeofday'
COARSE='clock-gettime-(realtime|monotonic)-coarse'
export PORTS KERNEL_6_1 KERNEL_6_12 PRECISE COARSE

DRIVER=(vdsobench)
ARM64_LIBC=$(dirname "$(aarch64-linux-gnu-gcc -print-file-name=libc.so.6)")
# shellcheck disable=SC2034 # for the files that load this one
ARM64=(--kernel "$KERNEL_CACHE/vmlinuz-6.12-arm64" --programs "$PORTS/arm64"
    --library-path "$ARM64_LIBC,$KERNEL_CACHE/libraries-arm64/usr/lib/aarch64-linux-gnu")

setup() {
    cd "$BATS_FILE_TMPDIR" || return
}

# start_job NAME COMMAND...   Runs in the background, one job per core; `wait` for all.
start_job() {
    cd "$BATS_FILE_TMPDIR" || return
    while (($(jobs -rp | wc -l) >= $(nproc))); do
        wait -n
    done
    {
        local status=0
        "${@:2}" >"$1.log" 2>&1 || status=$?
        echo "$status" >"$1.status"
    } 3>&- &
}

# start_guest NAME BOOT-OPTION...
start_guest() {
    start_job "$1" "${DRIVER[@]}" boot --accel tcg --timeout 900 -o "$1" "${@:2}"
}

# exited NAME STATUS
exited() {
    cat "$1.log"
    [[ $(<"$1.status") == "$2" ]]
}

# column FILE COLUMN [COLUMN=REGEX]...   Prints the column of the CSV lines that match.
column() {
    python3 - "$@" <<'PYTHON'
import csv, re, sys
file, column, *filters = sys.argv[1:]
for line in csv.DictReader(open(file, newline="")):
    if all(re.fullmatch(f.split("=", 1)[1], line[f.split("=", 1)[0]]) for f in filters):
        print(line[column])
PYTHON
}

# all_are COUNT REGEX FILE COLUMN [COLUMN=REGEX]...   So many lines match, and all have that value.
all_are() {
    local values
    values=$(column "${@:3}")
    echo "${*:3}: ${values//$'\n'/ }"
    [[ $(grep -c '' <<<"$values") == "$1" && $(grep -cEx -- "$2" <<<"$values") == "$1" ]]
}

# rows_are COUNT REGEX NAME COLUMN [COLUMN=REGEX]...   The same, in a guest's summary.
rows_are() {
    all_are "$1" "$2" "$3/1/summary.csv" "${@:4}"
}

# meta NAME KEY
meta() {
    column "$1/1/meta.csv" value "key=$2"
}

# verified NAME [REGEX]...   No check failed, and for each REGEX one passed and was not skipped.
verified() {
    local report=$1/1/verify.ktap pattern
    [[ $(head -1 "$report") == 'KTAP version 1' ]]
    if grep -B3 '^ *not ok' "$report"; then
        return 1
    fi
    for pattern in "${@:2}"; do
        grep -v '# SKIP' "$report" | grep -E "^ *ok [0-9]+ .*$pattern"
    done
}

# crossings_are_proved NAME   Those that every architecture has.
crossings_are_proved() {
    rows_are 5 '[0-9.]*[1-9][0-9.]*' "$1" ns 'case=page-fault|signal|switch-.*' status=ok
    rows_are 2 '1|1\.0[0-4].*' "$1" crossings_per_call 'case=page-fault|signal'
    rows_are 3 '0\.9[5-9].*|1|1\.[0-4].*' "$1" crossings_per_call 'case=switch-.*'
    rows_are 3 kernel "$1" entry 'case=futex-wake|read-zero|fstat' path=syscall status=ok
    rows_are 2 kernel "$1" entry 'case=read-zero|fstat' path=libc status=ok
}

# steps_are COUNT NAME NS [COLUMN=REGEX]...   So many rows repeat their readings, and step within 1%.
steps_are() {
    rows_are "$1" repeats "$2" step_kind "${@:4}"
    column "$2/1/summary.csv" step_ns "${@:4}" |
        awk -v ns="$3" '{ print } ($1 / ns - 1) ^ 2 > 0.01 ^ 2 { wrong = 1 } END { exit wrong }'
}

# advises NAME JQ-CONDITION
advises() {
    [[ $(vdsobench report "$1/1" --format json | jq ".results[0].advice | debug | $2") == true ]]
}

# counter_has NAME REASON...
counter_has() {
    local reason
    for reason in "${@:2}"; do
        advises "$1" "any(.counter.reasons[]; .id == \"$reason\")"
    done
}
