#!/usr/bin/env bats
# What CSV and JSON add to a result's own columns, and the guide's recipes for them.
load ../common
load results

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# block LANGUAGE N: that block of the guide.
block() {
    awk -v fence="\`\`\`$1" -v wanted="$2" '$0 == fence { on = ++n == wanted; next } /^```/ { on = 0 } on' \
        "$ROOT/docs/guides/analysing.md"
}

# cells RESULT CASE PATH CONDITION COLUMN... <CSV
cells() {
    python3 -S -c '
import csv, sys
for line in csv.DictReader(sys.stdin):
    if [line[name] for name in ("result", "case", "path", "condition")] == sys.argv[1:5]:
        print(*(line[name] or "-" for name in sys.argv[5:]))' "$@"
}

two_results() {
    usual_rows 200 | write_result stock date=2026-01-02T03:04:05Z
    usual_rows 300 | write_result patched kernel.release=6.13.0 "cpu.model=Other, CPU"
}

@test "a line has its speed-up, its ratios, and its result's date, kernel and CPU" {
    two_results
    vdsobench report stock patched --format csv >r.csv
    [ "$(cells stock clock-gettime-monotonic libc plain speed_up entry_ratio differs date kernel cpu_model clock_ghz <r.csv)" = \
        "10 0.125 - 2026-01-02T03:04:05Z 6.12.0 Test CPU 3" ]
    [ "$(cells patched getppid syscall plain speed_up baseline_ratio differs kernel cpu_model <r.csv)" = "- 1.5 1 6.13.0 Other, CPU" ]
    [ "$(cells patched clock-gettime-monotonic libc plain speed_up baseline_ratio differs <r.csv)" = "14 1 0" ]
    vdsobench report stock patched --format json |
        jq -e '.baseline == "stock" and (.results[1] | .kernel == "6.13.0" and .rows[0].speed_up_lo < 14 and .rows[0].speed_up_hi > 14)'
    vdsobench report stock --relative --format csv >r.csv
    [ "$(cells '' clock-gettime-monotonic libc plain speed_up clock_ghz <r.csv)" = "10 -" ]
}

@test "a figure that rests on a bound says so, and has no interval" {
    usual_rows | QUALITY=noisy write_result r
    [ "$(vdsobench report r --format csv | cells '' clock-gettime-monotonic libc plain bound speed_up speed_up_lo)" = "upper 10 -" ]
    usual_rows | QUALITY=emulated write_result e emulated=yes
    [ "$(vdsobench report e --format csv | cells '' clock-gettime-monotonic libc plain speed_up entry_ratio as_run_pct)" = "- - -" ]
}

@test "a condition's line has its rank and whether its change counts, in time or in instructions" {
    { usual_rows && extra_rows && echo "getpid syscall kernel 200 ns_wall=250"; } | write_result r
    vdsobench report r --format csv >r.csv
    [ "$(cells '' getppid syscall seccomp-args added_clear rank <r.csv)" = "1 1" ]
    [ "$(cells '' getppid syscall ssbd added_clear rank <r.csv)" = "0 -" ]
    [ "$(cells '' getpid syscall plain as_run_pct added_clear <r.csv)" = "25 -" ]
    printf '%s\n' "getppid syscall kernel 350" "getppid syscall kernel 420 condition=seccomp-args" | write_counts a
    echo "getppid syscall kernel 360" | write_counts b
    vdsobench report a b --format csv >r.csv
    [ "$(cells a getppid syscall seccomp-args added_instructions <r.csv)" = 70 ]
    [ "$(cells b getppid syscall plain baseline_added_instructions baseline_ratio <r.csv)" = "10 -" ]
}

@test "compare's data have each side's date, kernel, CPU and cycles" {
    two_results
    vdsobench compare stock patched --case getppid --format csv >c.csv || true
    [ "$(tail -1 c.csv | grep -o ',600,900,.*')" = ',600,900,2026-01-02T03:04:05Z,6.12.0,Test CPU,,6.13.0,"Other, CPU"' ]
    [[ $(head -1 c.csv) == *,base_cycles,new_cycles,base_date,base_kernel,base_cpu_model,new_date,new_kernel,new_cpu_model ]]
    run -1 vdsobench compare stock patched --format json
    jq -e '[.base.date, .new.kernel, .new.cpu_model] == ["2026-01-02T03:04:05Z", "6.13.0", "Other, CPU"]' <<<"$output"
}

@test "the guide's lines of pandas and gnuplot give the figures" {
    two_results
    { block sh 1 && block sh 2; } | sh -e
    block python 1 >table.py
    run -0 /usr/bin/python3 table.py
    says "result patched stock patched stock"
    says "clock-gettime-monotonic 24.0 24.0 14.6 10.4"
    block gnuplot 1 >bars.gp
    run -0 gnuplot bars.gp
    [ -z "$output" ]
    output=$(xmllint --xpath 'string(/)' getppid.svg | tr -d '\t')
    says "stock patched"
    sed 's/^set terminal.*/set table/; /^set output/d' bars.gp | gnuplot >points 2>/dev/null
    output=$(cat points)
    says '0 200 198 202'
    says '1 300 297 303'
}

@test "the guide's lines for the raw batches run, and by the fixed method the fastest loop counts" {
    vdsobench run --case getppid --path syscall --method fixed --iterations 2000 -o stock >/dev/null
    block python 2 >batches.py
    cat >>batches.py <<'END'
figure = pd.read_csv("stock/summary.csv").ns[0]
assert 0 < batches.counted.sum() < len(batches)
assert ((batches.ns / figure - 1).abs().lt(1e-6) == (batches.counted == 1)).all()
END
    run -0 /usr/bin/python3 batches.py
    says "getppid syscall plain 0"
}
