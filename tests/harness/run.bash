# For the tests of `run`. Each test works in its own folder, and a run's result is `r`.
load ../common
load ../faults

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# quick OPTION...: a short run, whose table goes to the file `table` and messages to `messages`.
quick() {
    vdsobench run -o r --time 0.05 "$@" >table 2>messages
}

# query FILE FILTER COLUMN: the column's distinct values, in the lines of r/FILE.csv that match
# every NAME=GLOB of the filter. COLUMN may be several, joined by /.
query() {
    python3 -c '
import csv, fnmatch, sys
file, filter, column = sys.argv[1:]
tests = [test.split("=", 1) for test in filter.split()]
rows = csv.DictReader(open(f"r/{file}.csv"))
rows = [row for row in rows if all(fnmatch.fnmatchcase(row[k], v) for k, v in tests)]
found = ["/".join(row[name] for name in column.split("/")) for row in rows]
print(*dict.fromkeys(found) or ["no such line"])' "$@"
}

summary() {
    query summary "$@"
}

meta() {
    query meta "key=$1" value
}

allowed_cpus() {
    python3 -c 'import os; print(*sorted(os.sched_getaffinity(0)))'
}

# rejects MESSAGE OPTION...: exit 2, with one line that holds the message, and no result.
rejects() {
    local status=0
    vdsobench run -o r "${@:2}" >table 2>messages || status=$?
    cat messages
    [ "$status" -eq 2 ] && [ "$(wc -l <messages)" -eq 1 ] && grep -qF -- "$1" messages &&
        [ ! -e r ] && [ ! -s table ]
}

# misbehaving HOW AFTER COMMAND...
misbehaving() {
    ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0:handle_sigill=0 MISBEHAVE=$1 \
        MISBEHAVE_AFTER=$2 LD_PRELOAD=$BUILD/tests/preload/misbehaving.so "${@:3}"
}
