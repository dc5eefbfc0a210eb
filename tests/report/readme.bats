#!/usr/bin/env bats
# The README's output is today's. readme/ has the real results that its measuring commands gave.
load ../common

@test "each line that the README quotes is one that its command prints" {
    cp -r "$BATS_TEST_DIRNAME/readme" "$BATS_TEST_TMPDIR/here"
    cd "$BATS_TEST_TMPDIR/here"
    local line quoted=0
    # shellcheck disable=SC2016 # Markdown backquotes
    while IFS= read -r line; do
        case $line in
        '$ vdsobench run '* | '$ vdsobench boot '* | '```'* | ...) ;;
        '$ '*) sh -c "${line#$ }" >printed || true ;;
        *)
            grep -qxF -e "$line" printed || { echo "not printed: $line" && false; }
            quoted=$((quoted + 1))
            ;;
        esac
    done < <(sed -n '/^```console/,/^```$/p' "$ROOT/README.md")
    ((quoted >= 15))
}
