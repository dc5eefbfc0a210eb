#!/bin/bash
# Usage: bisect.sh ARCHIVE FOLDER
# Makes a tiny kernel's history in FOLDER/linux, and bisects it by the commands of
# docs/guides/bisecting.md, read from there. Fails unless git names the culprit.
set -euo pipefail
here=$(realpath "$(dirname "$0")")
archive=${1:?usage: bisect.sh ARCHIVE FOLDER} folder=${2:?usage: bisect.sh ARCHIVE FOLDER}
# The kernel's build would take the variables of the make that started this, and git the user's hooks.
unset MAKEFLAGS MAKELEVEL
export GIT_CONFIG_GLOBAL=/dev/null GIT_PAGER=cat

# guide_block NUMBER   That shell block of the guide.
guide_block() {
    awk -v wanted="$1" '/^```sh$/ { on = ++blocks == wanted; next } /^```/ { on = 0 } on' \
        "$here/../../docs/guides/bisecting.md"
}

# expect WHAT WANTED FOUND
expect() {
    if [[ $2 != "$3" ]]; then
        echo "FAILED: $1: expected '$2', found '$3'" >&2
        exit 1
    fi
    echo "ok: $1"
}

# counts RESULT...   A line for each result, with the bounds of every row's instructions.
counts() {
    python3 - "$@" <<'PYTHON'
import csv, sys
for result in sys.argv[1:]:
    rows = csv.DictReader(open(f"{result}/summary.csv", newline=""))
    print(*(f"{r['case']}/{r['path']}={r['instructions_lo']}..{r['instructions_hi']}" for r in rows))
PYTHON
}

mkdir -p "$folder"
exec 9>"$folder/lock"
flock 9
"$here/tree.sh" "$archive" "$folder/linux"
cd "$folder/linux"
"$here/commits.sh"
rm -rf ../steps
guide_block 2 >../step.sh
echo "Building the good kernel in $PWD; the first build takes minutes."
bash -ec "$(guide_block 1)"
bash -ec "$(guide_block 3)"
# git ends its last line with no newline.
echo

expect "git names the culprit" "# first bad commit: [$(git rev-parse culprit)]" \
    "$(git bisect log | grep -o '^# first bad commit: [^ ]*')"
expect "only the commit that panics is skipped" "git bisect skip $(git rev-parse panics)" \
    "$(git bisect log | grep '^git bisect skip')"
expect "the counts of all boots differ only by the culprit" 2 \
    "$(counts ../steps/*/{base,new}/*/ | sort -u | wc -l)"
