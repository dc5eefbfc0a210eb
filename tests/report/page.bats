#!/usr/bin/env bats
# What `report -o` writes, and how a browser shows it.
load ../common
load results

# shellcheck disable=SC2016 # the backquotes must stay text
LABELS=('`touch ran` "1" @a' '<script>document.title=1</script>' "x_y^z &#x; ]]> %s ''\\" $'two\nlines \e[1m 日本')

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    { usual_rows && extra_rows; } | write_result one label=mine
    local i
    for i in {0..11}; do
        usual_rows $((200 + 50 * i)) | write_result "twelve/$i" "label=${LABELS[i]:-boot $i}" "mitigation.mds=state $i"
    done
    vdsobench report one -o page >/dev/null
    vdsobench report twelve -o page12 >/dev/null
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp -r "$BATS_FILE_TMPDIR"/{one,twelve,page,page12} .
}

# probe PAGE [FLAG]...: what probe.js finds in the page, as JSON in $output.
probe() {
    local browser page=$1 flags=()
    shift
    browser=$(command -v chromium || command -v chromium-browser) || skip "no Chromium"
    ((EUID)) || flags=(--no-sandbox)
    { cat "$page" && echo "<script>" && cat "$BATS_TEST_DIRNAME/probe.js" && echo "</script>"; } >probed.html
    HOME=$PWD timeout 60 "$browser" --headless --disable-gpu --disable-quic --no-first-run \
        --disable-background-networking --disable-component-update --disable-sync \
        --user-data-dir="$PWD/profile" "${flags[@]}" "$@" --dump-dom "file://$PWD/probed.html" >dom 2>log
    output=$(sed -n 's/.*data-probe="\([^"]*\)".*/\1/p' dom | base64 -d)
    [ -n "$output" ]
}

found() {
    [ "$(jq -c "$1" <<<"$output")" = "$2" ] || {
        echo "$1 is not $2 in $output"
        return 1
    }
}

@test "each plot is a sound SVG and a PNG, and report.md links it" {
    local name
    for name in cost getrandom spread conditions conditions-cycles conditions-percent workers cpus \
        threads throughput latency; do
        xmllint --noout "page/plot-$name.svg"
        [ "$(head -c 4 "page/plot-$name.png" | tail -c 3)" = PNG ]
        grep -qF "](plot-$name.svg)" page/report.md
    done
    grep -qF '>clock-gettime-monotonic-coarse<' page/plot-cost.svg
    grep -qF 'ns per call' page/plot-cost.svg
    [ -z "$(find page -mindepth 1 -name '.*')" ]
}

@test "the page needs no other file, holds the CSV, and has its parts in order" {
    run -1 grep -E '(src|href)="[^d#]|url\(|@import' page/index.html
    sed -n 's/.*download="report.csv" href="[^,]*,\([^"]*\)".*/\1/p' page/index.html | base64 -d >held.csv
    vdsobench report one --format csv | cmp - held.csv
    output=$(sed -n 's/^<h2[^>]*>\(.*\)<.h2>/\1;/p' page/index.html)
    says "Findings; Plots; Cost per call; Conditions; Workers; CPUs; Threads; Latency; Machine and mitigations; Quality; Method and data;"
    grep -qF '<code>vdsobench run --seed 7</code>' page/index.html
    grep -qF '>25.00<small> ±0.25</small></td>' page/index.html
}

@test "the same input gives the same bytes, wherever it lies" {
    mv one moved
    TZ=Asia/Tokyo LC_ALL=C vdsobench report moved -o again
    diff -r page again
}

@test "labels show as typed in plots, and never run" {
    xmllint --noout page12/*.svg
    output=$(xmllint --xpath 'string(/)' page12/plot-getppid.svg | sed $'s/\xe2\x81\xa0//g')
    says "${LABELS[0]}"
    says "${LABELS[1]}"
    says "${LABELS[2]}"
    says 'two\nlines \x1b[1m 日本'
    [ -z "$(find "$BATS_FILE_TMPDIR" -name ran)" ]
}

@test "a report replaces an earlier one with its plots, and nobody else's file" {
    echo mine >page/plot-notes.svg
    echo "getppid libc kernel 200" | write_result small
    vdsobench report small -o page
    [ ! -e page/plot-latency.png ]
    [ "$(cat page/plot-notes.svg)" = mine ]
    mkdir site && echo home >site/index.html
    run -2 vdsobench report small -o site
    says "site/index.html was not written by vdsobench"
    [ "$(cat site/*)" = home ]
}

@test "without a working gnuplot, -o says so and keeps the earlier report" {
    run -2 env PATH=/nonexistent "$BUILD/vdsobench" report twelve -o page
    says "plots need gnuplot"
    mkdir bin && printf '#!/bin/sh\necho no such terminal; exit 1\n' >bin/gnuplot && chmod +x bin/gnuplot
    run -2 env PATH="$PWD/bin" "$BUILD/vdsobench" report twelve -o page
    says "gnuplot failed: no such terminal"
    diff -r page "$BATS_FILE_TMPDIR/page"
    run -0 env PATH=/nonexistent "$BUILD/vdsobench" report one
}

@test "a result with nothing timed, or with zeros, still gives a page" {
    echo "time libc unknown - status=unavailable reason=none" | write_result none
    printf '%s\n' "getrandom-4 libc user 0" "getrandom-16 libc user 0" "getppid libc kernel 0" | write_result zero
    vdsobench report none -o a
    vdsobench report zero -o b
    vdsobench report none zero one -o c
    run -1 grep -wiE 'nan|inf' {a,b,c}/report.md
}

@test "in a browser the tables sort by value and filter, and the plots load" {
    probe page/index.html
    found .brokenImages 0
    found .sorted '["empty-loop","time","clock-gettime-monotonic-coarse"]'
    found .reversed '"getrandom-256"'
    found .filtered '["getrandom-4","getrandom-256"]'
    found .dark false
}

@test "on a phone in dark mode twelve results keep to the screen, and no label runs" {
    probe page12/index.html --window-size=375,800 --blink-settings=preferredColorScheme=0
    found .brokenImages 0
    found .overflows false
    found .dark true
    found .title '"Cost of Linux calls in 12 results"'
    found .closedInPrint 0
}
