# Counting of TAP output, shared by tests/run.sh and .ci/run.

# Prints "PASSED FAILED SKIPPED" for the named logs. Older cmocka prints a skip as "not ok".
count_tap() {
    awk '/^(not )?ok( |$)/ { if (tolower($0) ~ /# skip/) skipped++; else if (/^ok/) passed++; else failed++ }
         END { print passed + 0, failed + 0, skipped + 0 }' "$@"
}

# Prints the closing line for the named logs; succeeds if something passed and nothing failed.
close_tap() {
    local passed failed skipped
    read -r passed failed skipped < <(count_tap "$@")
    echo "$passed passed, $failed failed, $skipped skipped"
    ((passed > 0 && failed == 0))
}
