#!/bin/sh
# Usage: store.sh FOLDER result|failure
# On the controller: makes FOLDER, whole or not at all, from what measure.sh printed or from the
# reason why it did not. It replaces an earlier failure, and nothing else.
set -eu
folder=$1 kind=$2
mkdir -p "$(dirname "$folder")"
work=$(mktemp -d "$(dirname "$folder")/.vdsobench-partial-XXXXXX")
trap 'rm -rf "$work"' EXIT
trap 'exit 2' HUP INT TERM
mkdir "$work/host"

# Only the contents of known names are taken from a host: no paths, links or modes.
unpack() {
    tr -d '\r' | sed -n 's/^.*vdsobench://p' | base64 -d >"$work/archive" || return
    tar -tzf "$work/archive" >"$work/names" || return
    for name in meta.csv summary.csv counters.csv offsets.csv verify.ktap doctor.json \
        rows.csv samples.csv latencies.csv; do
        if grep -qxF "./$name" "$work/names"; then
            tar -xzOf "$work/archive" "./$name" >"$work/host/$name" || return
        fi
    done
    for name in meta.csv summary.csv verify.ktap doctor.json; do
        [ -s "$work/host/$name" ] || return
    done
}

status=0
if [ "$kind" = failure ]; then
    tr -d '\r' >"$work/host/failed.txt"
elif ! unpack; then
    rm -f "$work"/host/*
    echo "failed: the fetched files are incomplete" | tee "$work/host/failed.txt" >&2
    status=2
fi

rm -f "$folder/failed.txt"
mv -T "$work/host" "$folder"
exit $status
