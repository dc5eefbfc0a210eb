#!/usr/bin/env bats
# The two promises: scripts written against a release keep working, and its results keep opening.
# Each folder here is one release, made by record.sh. Never record one again: a result that the
# release got wrong goes into its corrections.txt.
load ../common
load ../faults
load interface

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

check_outputs() {
    python3 "$BATS_TEST_DIRNAME/outputs.py" check "$1"
}

# keeps TOPIC: the build has every name that any release had. Prints those that are gone.
keeps() {
    "names_$1" >current
    cat "$BATS_TEST_DIRNAME"/*/interface/"$1".txt >released
    [ -s released ] && ! grep -vxFf current released
}

# Copies release 1.0.0, with only the named outputs and no corrections, to ./release.
release_with() {
    cp -r "$BATS_TEST_DIRNAME/1.0.0" release
    printf '%s\n' "$@" >wanted
    grep -wFf wanted "$BATS_TEST_DIRNAME/1.0.0/commands.txt" >release/commands.txt
    rm -r release/{outputs,statuses.txt}
    : >release/corrections.txt
    python3 "$BATS_TEST_DIRNAME/outputs.py" record release
}

# Passes the output of ./release's commands through a filter.
filter_outputs() {
    local line
    while read -r line; do echo "$line | $1"; done <release/commands.txt >filtered
    mv filtered release/commands.txt
}

@test "stored results give the data and exit statuses that each release gave" {
    for commands in "$BATS_TEST_DIRNAME"/*/commands.txt; do
        check_outputs "${commands%/*}"
    done
}

@test "every released command, flag and choice exists" {
    keeps options
}

@test "run accepts every released case, path and condition, and list has every worker" {
    keeps cases
    keeps paths
    keeps conditions
    keeps workers
}

@test "run accepts every released case of the 32-bit worker" {
    need_worker i386
    keeps cases_i386
}

@test "run writes every released file, column and key" {
    keeps files
}

@test "doctor has every released JSON key, metric and label" {
    need_seccomp
    need_symbol clock_gettime
    keeps doctor
    keeps metrics
}

@test "the playbook has every released variable" {
    keeps playbook
}

@test "the check finds a flag that is gone or has lost its value" {
    vdsobench() { command vdsobench "$@" | sed '/^ *--floor/d; s/--rate [^ ]*/--rate /'; }
    run -1 keeps options
    [ "$output" = $'report --rate with a value\ncompare --floor with a value' ]
}

@test "the check passes an added column, but not a moved column" {
    release_with compare-same.csv
    filter_outputs "sed 's/\$/,added/'"
    check_outputs release
    filter_outputs "sed 's/^/first,/'"
    run -1 check_outputs release
    [ "${lines[0]}" = "compare-same.csv | column 1 | case | first" ]
}

@test "the check passes added keys and reworded findings, but not a lost key or another type" {
    release_with compare-same.json
    filter_outputs "sed 's/\"findings\": \[/\"added\": 1, &\"More.\",/'"
    check_outputs release
    filter_outputs "sed '/\"floor_ns\"/d; s/\"format\": 1/\"format\": \"1\"/'"
    run -1 check_outputs release
    [ "$output" = 'compare-same.json | /format | 1 | "1"
compare-same.json | /floor_ns | 2 | (absent)' ]
}

@test "a changed verdict or status passes only as a correction with a reason, which then binds" {
    release_with compare-boots.xml
    cp release/commands.txt unfiltered
    filter_outputs "sed 's/type=\"slower\"/type=\"lost\"/'"
    run -1 check_outputs release
    [ "${lines[0]}" = "compare-boots.xml | exit status | 1 | 0" ]
    [[ ${lines[1]} == *"/failure/@type | slower | lost" ]]
    echo "$output" >release/corrections.txt
    run -1 check_outputs release
    [[ $output == *"no reason stands before"* ]]
    sed -i '1i Reason: these calls were lost.' release/corrections.txt
    check_outputs release
    cp unfiltered release/commands.txt
    run -1 check_outputs release
}
