#!/usr/bin/env bats
# The test runner's closing line, which CI believes.
load ../common

# totals_of TAP STATUS: runs a test program that prints TAP and exits so.
totals_of() {
    printf '#!/bin/sh\nprintf "%s"\nexit %d\n' "$1" "$2" >"$BATS_TEST_TMPDIR/program"
    chmod +x "$BATS_TEST_TMPDIR/program"
    "$ROOT/tests/run.sh" "$BATS_TEST_TMPDIR/program" | tail -n 1
    return "${PIPESTATUS[0]}"
}

@test "a skip is neither a pass nor a failure, as bats or cmocka prints it" {
    run -0 totals_of '1..3\nok 1 a\nok 2 b # skip no PMU\nnot ok 3 # SKIP c\n' 0
    [ "$output" = '1 passed, 0 failed, 2 skipped' ]
}

@test "a failed test counts once" {
    run -1 totals_of '1..2\nok 1 a\nnot ok 2 b\n' 1
    [ "$output" = '1 passed, 1 failed, 0 skipped' ]
}

@test "a bad exit status, an early exit and silence are failures" {
    run -1 totals_of '1..1\nok 1 a\n' 23
    [ "$output" = '1 passed, 1 failed, 0 skipped' ]
    run -1 totals_of '1..2\nok 1 a\n' 0
    [ "$output" = '1 passed, 1 failed, 0 skipped' ]
    run -1 totals_of '' 0
    [ "$output" = '0 passed, 1 failed, 0 skipped' ]
}
