#!/usr/bin/env bats
# --help, the man pages, the completion and the docs agree.
load ../common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    # shellcheck disable=SC1091 # made by the build
    source "$BUILD/manual/completion.bash"
    _vdsobench_table | grep . >table
    mapfile -t COMMANDS < <(vdsobench --help | awk '/^  [a-z]/ { print $1 }')
    PAGES=("$ROOT"/*.md "$ROOT"/docs/*.md "$ROOT"/docs/*/*.md)
}

unknown_in() {
    awk -f "$BATS_TEST_DIRNAME/mentions.awk" table "$@"
}

# Prints what Tab offers for the last of these words.
offers() {
    COMP_WORDS=(vdsobench "$@")
    COMP_CWORD=$#
    _vdsobench || true
    echo "${COMPREPLY[*]}"
}

words() {
    tr -cs 'A-Za-z0-9-' '\n' | sort -u
}

@test "every command has a man page that holds all of its --help and formats without warnings" {
    ((${#COMMANDS[@]} >= 10))
    for command in "${COMMANDS[@]}"; do
        groff -man -Tascii -P-cbou -rLL=2000n -ww "$BUILD/manual/vdsobench-$command.1" >page 2>warnings
        [ ! -s warnings ]
        vdsobench "$command" --help >help
        grep -A1 '^Examples:' help | grep -q "vdsobench "
        run -0 comm -23 <(grep -vE '^(Usage|Options|Examples):' help | words) <(words <page)
        [ -z "$output" ]
        grep -qF "vdsobench\\-$command" "$BUILD/manual/vdsobench.1"
    done
}

@test "the docs and the examples of --help name only commands and options that exist" {
    for command in "${COMMANDS[@]}"; do
        echo '```'
        vdsobench "$command" --help | sed '1,/^Examples:/d' | grep '^  [^ ]'
        echo '```'
    done >examples.md
    run -0 unknown_in "${PAGES[@]}" examples.md
    [ -z "$output" ]
}

@test "that check finds what does not exist" {
    cat >page.md <<'END'
`--tiem`, `doctor --threshold 1`, `run --time 1` and `tar --gzip`.
```
$ vdsobench mesure
build/vdsobench boot --kernel k --append "a --b" -- --time 1 \
    --boots 2 | sort --reverse
```
END
    run -0 unknown_in page.md
    [ "$output" = 'page.md:1: no option --tiem
page.md:1: no option --threshold of doctor
page.md:3: no command mesure
page.md:5: no option --boots of run' ]
}

# shellcheck disable=SC2016 # Markdown backquotes
@test "the docs name only make targets and playbook variables that exist" {
    { make -C "$ROOT" -pq clean || true; } | sed -n 's/^\([a-z][a-z-]*\):.*/\1/p' | sort -u >targets
    grep -ohE '(^|`|\$ |sudo )(make|\./bootstrap) [a-z][a-z-]*(`|$|  | [A-Z]+=)' "${PAGES[@]}" |
        sed -E 's/.*(make|bootstrap) ([a-z-]+).*/\2/' | sort -u >named
    [ -s named ]
    run -0 comm -23 named targets
    [ -z "$output" ]

    grep -ohE '\<vdsobench_[a-z_]+' "$ROOT"/docs/{guides/gating-upgrades,reference/playbook}.md |
        sort -u >named
    cat "$ROOT"/runners/ansible/{measure.yml,roles/vdsobench/defaults/main.yml} |
        grep -oE '\<vdsobench_[a-z_]+' | sort -u | diff named -
}

@test "Tab completes commands, options, choices and paths" {
    mkdir before
    touch before.txt
    [ "$(offers doc)" = doctor ]
    [ "$(offers help ver)" = verify ]
    [ "$(offers compare --thr)" = --threshold ]
    [ "$(offers doctor --format p)" = prometheus ]
    [ "$(offers doctor --format = j)" = json ]
    [ "$(offers run --case time,getpp)" = time,getppid ]
    [ "$(offers run -o be)" = before ]
    [ "$(offers run --label be)" = '' ]
    [ "$(offers import before.)" = before.txt ]
    [ "$(offers boot --kernel k -- --lat)" = --latency ]
}

@test "the Debian package has the program's version" {
    [[ $(head -n 1 "$ROOT/debian/changelog") == "vdsobench ($(vdsobench --version | cut -d' ' -f2)) "* ]]
}
