#!/usr/bin/env bats
# The rules of the gate, on seeded pairs of folders that are made worse or damaged at random.

load ../common
load compare

# holds PROPERTY WORLDS CASES KINDS: it holds, and met at least so many cases of so many kinds.
holds() {
    run -0 python3 -B "$BATS_TEST_DIRNAME/gate/properties.py" "$1" 1 "$2"
    read -r cases _ _ kinds _ <<<"${lines[-1]}"
    [[ $cases -ge $3 && $kinds -ge $4 ]]
}

@test "property: making NEW worse never improves the exit status" {
    holds worsening 40 100 14
}

@test "property: removing or damaging evidence on either side never earns a pass" {
    holds damage 60 150 11
}

@test "property: a clock that got coarser or goes backwards is exit 1, in every format" {
    holds clocks 15 15 5
}

@test "property: a row whose cost rose is never faster" {
    holds faster 60 100 1
}

@test "property: text, Markdown, mail, CSV, JSON, JUnit and the page agree" {
    holds agreement 40 40 1
}

@test "property: a result that contradicts itself is exit 2" {
    holds contradiction 30 30 5
}
