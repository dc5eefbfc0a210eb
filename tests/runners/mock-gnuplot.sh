#!/bin/bash
# Stands in for gnuplot: each plot that the script names is a copy of the script. Then it runs
# $AFTER_PLOTS, in the test's folder.
set -eu
sed -n "s/^set output '\(.*\)'/\1/p" "$2" | xargs -r -n 1 cp "$2"
cd "$BATS_TEST_TMPDIR"
eval "${AFTER_PLOTS:-}"
