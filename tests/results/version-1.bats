#!/usr/bin/env bats
# A result that release 1.0.0 stored opens, whole, in every later one. Never regenerate it.
load ../common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp -r "$BATS_TEST_DIRNAME/version-1" stored
}

@test "every value of a version-1 result comes back, but the added ns and cycles, which are restated" {
    vdsobench report stored --format json >shown.json
    python3 - <<'END'
import csv, json, re
shown = json.load(open("shown.json"))["results"][0]

def same(text, value):
    if isinstance(value, (int, float)):
        return float(text) == value
    return text.removeprefix("'") == (value or "")

for file, key in ("summary", "rows"), ("counters", "counters"):
    stored = list(csv.DictReader(open(f"stored/{file}.csv")))
    assert len(stored) == len(shown[key]) > 10
    for line, row in zip(stored, shown[key]):
        kept = [column for column in line if not re.fullmatch("added_(ns|cycles)(_lo|_hi)?", column)]
        assert all(same(line[column], row[column]) for column in kept), (line, row)
for line in csv.DictReader(open("stored/meta.csv")):
    assert same(line["value"], shown["meta"][line["key"]]), line
END
}

@test "its raw files can be summarized again, and compared with the stored summary" {
    cp -r stored rebuilt
    rm rebuilt/summary.csv
    vdsobench summarize rebuilt
    run vdsobench compare stored rebuilt --format json
    [[ $status == [03] ]]
    [ "$(jq .rows_judged <<<"$output")" -eq 10 ]
    # The run was noisy, and its stored intervals are over 40% wide.
    [ "$(jq '[.rows[].change_pct | numbers | fabs] | max < 15' <<<"$output")" = true ]
}
