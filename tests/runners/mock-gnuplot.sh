#!/bin/bash
# Stands in for gnuplot: the images of each script are copies of its data. Then it runs
# $AFTER_PLOTS, in the test's folder.
set -eu
for script; do
    [[ $script == *.gp ]] || continue
    tee "${script%.gp}.svg" <"${script%.gp}.dat" >"${script%.gp}.png"
done
cd "$BATS_TEST_TMPDIR"
eval "${AFTER_PLOTS:-}"
