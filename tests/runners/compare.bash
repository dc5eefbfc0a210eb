# Shared by the tests of compare.

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# says TEXT: the last output holds TEXT, however its lines were wrapped.
says() {
    # shellcheck disable=SC2154 # bats sets it
    [[ $(tr -s ' \n' ' ' <<<"$output") == *"$1"* ]] || { echo "it does not say '$1'"; return 1; }
}

# field CASE PATH KEY ARGUMENT...: a value of one row of the comparison.
field() {
    vdsobench compare --format json "${@:4}" |
        jq -r --arg case "$1" --arg path "$2" ".rows[] | select(.case == \$case and .path == \$path).$3"
}

# edit_rows RESULT SED-SCRIPT: changes summary.csv, and keeps the row count in meta.csv true.
edit_rows() {
    sed -i "$2" "$1/summary.csv"
    sed -i "s/^rows,.*/rows,$(($(wc -l <"$1/summary.csv") - 1))/" "$1/meta.csv"
}

# boots FOLDER FIRST LAST OPTION...
boots() {
    for i in $(seq "$2" "$3"); do synthesize "$1/$i" "${@:4}"; done
}

codes() {
    vdsobench compare --format json "$@" | jq -r '[(.hosts // [.])[].objections[].code] | join(" ")'
}

# only_strict_refuses CODES TEXT: a and b pass with that caveat, and not under --strict.
only_strict_refuses() {
    run -0 vdsobench compare a b
    says "$2"
    says "--strict would exit 3"
    [ "$(codes a b)" = "$1" ]
    run -3 vdsobench compare --strict a b
    says "$2"
}

# edit_cells RESULT CASE-PATTERN PYTHON: runs the statement on each such row, as `row`.
edit_cells() {
    python3 -S - "$@" <<'PYTHON'
import csv, fnmatch, sys
path = sys.argv[1] + "/summary.csv"
rows = list(csv.DictReader(open(path)))
for row in rows:
    def blank(*prefixes):
        row.update({name: "" for name in row if name.startswith(prefixes)})
    if fnmatch.fnmatch(row["case"], sys.argv[2]):
        exec(sys.argv[3])
writer = csv.DictWriter(open(path, "w"), rows[0])
writer.writeheader()
writer.writerows(rows)
PYTHON
}
