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

# found KEY FILTER JSON: what the browser saw at the steps whose keys match the regular expression.
found() {
    local seen=$BATS_FILE_TMPDIR/seen.json values
    [ -e "$seen" ] || browse
    values=$(jq -c --arg key "^($1)\$" "[to_entries[] | select(.key | test(\$key)).value | $2] | unique[]" "$seen")
    [ "$values" = "$3" ] || {
        echo "$1: $2 is $values, and not $3"
        return 1
    }
}

# Starts the browser once, for all the tests that ask what it saw.
browse() {
    local browser night
    browser=$(command -v chromium || command -v chromium-browser) || skip "no Chromium"
    synthesize before --last 12 --old-kernel
    synthesize after --last 11
    synthesize after --first 3 --last 4 --hpet
    synthesize after --first 10 --last 10 --entry 350
    run -1 vdsobench compare before after -o fleet
    run -1 vdsobench compare before/node03 after/node03 -o pair
    for night in 1 2 3 4 5 6 7 8; do
        synthesize "nights/$night" --exact --meta "date=2025-01-0${night}T00:00:00Z" --case getppid \
            --added $((night > 6 ? 50 : night > 3 ? 0 : 100))
    done
    run -0 vdsobench history nights -o history
    HOME=$PWD timeout 300 python3 "$BATS_TEST_DIRNAME/browser.py" "$browser" >seen.json
    mv seen.json "$BATS_FILE_TMPDIR"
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
    run -1 grep -E '(src|srcset|href)="[^d#]|url\(|@import' page/index.html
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

@test "findings have no backticks, which a page would show as they are" {
    run -1 grep -rnE --include='*.c' '^[^/]*"[^"]*`' "$ROOT/report/pages" "$ROOT/results/store"
}

@test "in a browser every page keeps to the screen, light or dark, and no label runs" {
    found '.* 390' '[.width, .dark]' '[390,true]'
    found '.* 1280' '[.width, .dark]' '[1280,false]'
    found '.* (390|1280)' '[.overflows, .brokenImages]' '[false,0]'
    found 'page12 390' .title '"Cost of Linux calls in 12 results"'
    found errors . '[]'
}

@test "in a browser figures end where their headings do, and their signs stay in their cells" {
    found '.* (390|1280)|page12 (print|without scripts)' '[.misaligned, .spilt]' '[[],[]]'
    found 'page12 1280' '.headings[-2:]' '["boot 10","boot 11"]'
}

@test "in a browser the labels stay in view, and what is out of view is counted" {
    found '.* (390|1280)' '[.lostLabels, .unhinted]' '[[],[]]'
    found 'page12 390' '.hint | test("^[0-9]+ more columns →")' true
    found 'page12 390' '.hint | capture("(?<n>[0-9]+)").n | tonumber' "$(jq '."page12 390".hiddenColumns' "$BATS_FILE_TMPDIR/seen.json")"
}

@test "in a browser a plot is whole, its labels can be read, and its alternative text tells more than its title" {
    found '.* (390|1280)' '[.clippedPlots, .smallestLabel >= 10]' '[0,true]'
    found 'page 390' '[.descriptions[] | select(startswith("Cost by case and path") and length > 40)] | length' 1
}

@test "in a browser figures sort by value, and verdicts by gravity" {
    found 'page sorted' '[.up[:3], .down[0]]' '[["empty-loop","time","clock-gettime-monotonic-coarse"],"getrandom-256"]'
    found 'fleet sorted' '[.first, .up, (.down | reverse)][]' '["fallback","slower","missing","new"]'
    found 'pair sorted' '[.first, .up, (.down | reverse)][]' '["fallback","slower","new","same"]'
    found 'history sorted' '[.first, .up, (.down | reverse)][]' '["slower","faster"]'
}

@test "in a browser the filter knows C's names, and counts its rows" {
    found 'pair filtered' '."clock_gettime" | [.names[] | startswith("clock-gettime-")] | unique' '[true]'
    found 'pair filtered' '.CLOCK_MONOTONIC.names | sort' '["clock-getres-monotonic","clock-gettime-monotonic"]'
    found 'pair filtered' '."clock_gettime(CLOCK_MONOTONIC, &ts)" | [.names, .status]' '[["clock-gettime-monotonic"],"3 of 96 rows"]'
    found 'pair filtered' '.CLOCK_THREAD_CPUTIME_ID.names | sort' '["clock-getres-thread-cputime","clock-gettime-thread-cputime"]'
    found 'pair filtered' '."getrandom-4 by vdso" | [.names, .status]' '[["getrandom-4"],"1 of 96 rows"]'
    found 'pair filtered' '."nothing(" | [.names, .status]' '[[],"None of the 96 rows matches."]'
    found 'pair filtered' '."".status' '"96 rows"'
}

@test "in a browser the filter takes hosts as the findings write them" {
    found 'fleet filtered' '."node[01-02,05-09,11]:".names' '["node01","node02","node05","node06","node07","node08","node09","node11"]'
    found 'fleet filtered' '."node[9-10], db1, node12".names' '["node10","node12"]'
    found 'fleet filtered' '."node03 node10".names' '["node03","node10"]'
    found 'fleet filtered' '."node[03-10] slower".names' '["node10"]'
    found 'fleet filtered' '."node[03-04] and 5 more".status' '"2 of 12 rows, without those of “and 5 more”"'
}

@test "in a browser the filter holds after Back, and paper has every row and column" {
    found 'fleet back' '[.query, .names]' '["node[05-06]",["node05","node06"]]'
    found 'fleet print' '[.rows, .overflows]' '[12,false]'
    found 'page12 print' '[.overflows, .closed, (.headings | length)]' '[false,0,14]'
    found 'page12 without scripts' '[.overflows, .controls, (.headings | length)]' '[false,0,14]'
}
