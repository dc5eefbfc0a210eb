#!/bin/bash
# Usage: run.sh FOLDER OPTIONS NAME...
# Runs each FOLDER/fuzz_NAME from its seeds with libFuzzer's OPTIONS, and prints TAP.
set -uo pipefail
folder=$1
read -ra options <<<"$2"
shift 2

echo "1..$#"
status=0
for name; do
    # A fresh corpus, so that a seeded run repeats; an input that fails stays beside the log.
    work=$folder/$name
    rm -rf "$work/corpus" && mkdir -p "$work/corpus" || exit 2
    if "$folder/fuzz_$name" -max_len=4096 -timeout=20 -artifact_prefix="$work/" "${options[@]}" \
        "$work/corpus" "$(dirname "$0")/seeds/$name" >"$work/log" 2>&1; then
        echo "ok - fuzz $name: $(tail -n 1 "$work/log")"
    else
        tail -n 40 "$work/log" | sed 's/^/# /'
        echo "not ok - fuzz $name"
        status=1
    fi
done
exit "$status"
