#!/usr/bin/env bats
# The docs' links, paths, columns and example hold, in a checkout and when installed.
# shellcheck disable=SC2016 # Markdown backquotes
load ../common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    PAGES=("$ROOT"/*.md "$ROOT"/docs/*.md "$ROOT"/docs/*/*.md "$ROOT/results/reference/README.md")
    FORMAT=$ROOT/docs/reference/result-format.md
}

links() {
    python3 "$BATS_TEST_DIRNAME/links.py" "$@"
}

# Installs the build under test as it is, below ./staged/usr.
install_build() {
    make -s -C "$ROOT" --assume-old=shipped install BUILD="$BUILD" DESTDIR="$PWD/staged" PREFIX=/usr
}

# absent_from FOLDER: prints the paths of standard input that it lacks. No input is an error.
absent_from() {
    local path count=0
    while read -r path; do
        [ -e "$1/$path" ] || echo "$path"
        count=$((count + 1))
    done
    ((count))
}

# code_block LANGUAGE: the first such block of CONTRIBUTING.md.
code_block() {
    awk -v fence="\`\`\`$1" '$0 == fence { on = 1; next } on && /^```/ { exit } on' \
        "$ROOT/CONTRIBUTING.md"
}

@test "every link of the checkout's pages leads to a file and a heading" {
    links "${PAGES[@]}"
}

@test "so does every link of the installed pages, and the man page's files are there" {
    install_build
    [ -s staged/usr/share/doc/vdsobench/docs/reference/result-format.md ]
    links staged
    sed -n '/^\.SH FILES/,/^\.SH EXAMPLES/s/^\.I //p' staged/usr/share/man/man1/vdsobench.1 >files
    run -0 absent_from staged/usr <files
    [ -z "$output" ]
}

@test "that check finds a compressed page, a lost image and a renamed heading" {
    install_build
    cd staged/usr/share/doc/vdsobench
    gzip docs/glossary.md
    rm docs/images/bars.png
    sed -i 's/^## Measured precision/## Precision/' METHODOLOGY.md
    run -1 links README.md
    [ "$output" = 'README.md: no file for docs/images/bars.png
README.md: no heading for METHODOLOGY.md#measured-precision
README.md: no file for docs/glossary.md' ]
}

@test "the index lists every page" {
    cd "$ROOT/docs"
    for page in *.md */*.md; do
        [ "$page" = README.md ] || grep -qF "]($page)" README.md
    done
}

@test "the source paths in the docs exist, and so do the pages that the code cites" {
    folders='\.ci|debian|harness|packaging|report|results|runners|tests|util|workloads'
    # A user's own runs make results/local/ and a report's folder.
    grep -ohE "(^|[\` ])($folders)/[A-Za-z0-9_./-]*" "${PAGES[@]}" | tr -d '` ' |
        grep -vxE 'results/local/|report/index\.html' >paths
    grep -rIohE '\<docs/[a-z/-]+\.md' "$ROOT"/{.ci,harness,packaging,report,results,runners,util,workloads} >>paths
    run -0 absent_from "$ROOT" <paths
    [ -z "$output" ]
}

@test "the result format names every column that run writes" {
    vdsobench run --time 0.2 --case getppid --latency -o result
    for column in $(head -qn 1 result/{summary,rows,counters,samples,latencies}.csv | tr , ' '); do
        case $column in
        *_se | *_dof) grep -F "\`NAME_${column##*_}\`" "$FORMAT" | grep -qF "\`${column%_*}\`" ;;
        added_*_lo | added_*_hi) grep -F "\`${column%_*}\`" "$FORMAT" | grep -qF "\`_${column##*_}\`" ;;
        *) grep -qF "\`$column\`" "$FORMAT" ;;
        esac || { echo "undocumented: $column" && false; }
    done
    grep -q '^method\.revision,' result/meta.csv
    grep -qF '`method.revision`' "$FORMAT"
}

@test "the result format has exactly the words that each column of codes may hold" {
    vdsobench run --time 0.2 --case getppid -o result
    mv result/summary.csv sound.csv
    for column in suite crossing traits reason_code; do
        # The reader lists the words when it meets another.
        awk -F, -v OFS=, -v name=$column \
            'NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) at = i } NR == 2 { $at = "x" } 1' \
            sound.csv >result/summary.csv
        run -2 vdsobench report result
        [[ $output == *"$column is \"x\": expected one of "* ]]
        sed -En "/^\| \`$column\` \| [A-Z]/,/^\$/s/^\| \`([a-z0-9-]+)\` \| [^A-Z].*/\1/p" "$FORMAT" >documented
        tr -s ', ' '\n' <<<"${output##*expected one of }" | diff - documented
    done
}

@test "the workload of CONTRIBUTING.md builds and runs by the commands given there" {
    mkdir build
    ln -s "$ROOT"/{Makefile,harness,util,workloads} .
    ln -s "$BUILD/vdsobench" build
    code_block c >zero.c
    code_block sh >commands
    # Without the settings of the make that runs the tests.
    run -0 env -u BUILD -u CFLAGS -u LDFLAGS MAKEFLAGS="-s -j$(nproc)" WERROR=1 sh -e commands
    grep -E '^read-zero-64 +libc +syscall .* [0-9]' <<<"$output"
}
