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
