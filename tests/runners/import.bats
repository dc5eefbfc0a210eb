#!/usr/bin/env bats
# `import` as its user meets it. The figures are made up; test_import.c covers the forms of text.
load ../common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cat >post.txt <<'END'
> Patched:
> clock-gettime-tai: syscall: 310 nsec/call
> clock-gettime-tai:    vdso: 20 nsec/call
>
> Stock:
> clock-gettime-tai: syscall: 305 nsec/call
> clock-gettime-tai:    vdso: 320 nsec/call
END
}

# Prints a summary's column, by name, on one line.
column() {
    awk -F, -v name="$2" 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) c = i; next }
                          { printf "%s;", $c }' "$1/summary.csv"
}

@test "each block becomes a numbered result, without raw files" {
    run -0 --separate-stderr vdsobench import post.txt -o out
    [ "$output" = $'out/1  2 rows from vdsotest  Patched\nout/2  2 rows from vdsotest  Stock' ]
    [ "$(echo out/*/*)" = "out/1/meta.csv out/1/summary.csv out/2/meta.csv out/2/summary.csv" ]
    [ "$(column out/1 ns)" = "310;20;" ]
    [ "$(column out/2 ns)" = "305;320;" ]
    [ "$(column out/2 ns_lo)$(column out/2 entry)" = ";;unknown;unknown;" ]
    grep -qx method,imported out/1/meta.csv
}

@test "vdsotest's getcpu by libc is sched-getcpu, also where release 1.0 stored it as getcpu" {
    printf 'getcpu: syscall: 300 nsec/call\ngetcpu:    libc: 3 nsec/call\n' >post.txt
    vdsobench import post.txt -o out
    [ "$(column out/1 case)" = "getcpu;sched-getcpu;" ]
    vdsobench report out/1 --format csv >expected
    # That release's columns end with the entry.
    last=$(head -1 out/1/summary.csv | tr , '\n' | grep -nx entry)
    cut -d, -f"1-${last%:*}" out/1/summary.csv | sed s/^sched-// >released
    mv released out/1/summary.csv
    [ "$(column out/1 case)" = "getcpu;getcpu;" ]
    vdsobench report out/1 --format csv | diff - expected
}

@test "standard input and the options that describe the machine" {
    vdsobench import - -o out --label Board --credit 'A list, 2024' --cpu-model Chip \
        --arch ppc64 --kernel-release 6.1 <post.txt
    for line in 'label,Board: Stock' 'credit,"A list, 2024"' cpu.model,Chip arch,ppc64 \
        kernel.release,6.1; do
        grep -qxF "$line" out/2/meta.csv
    done
}

@test "a heading never runs, in a spreadsheet or on the terminal" {
    printf '=1+1 \033[2J:\ngetcpu: vdso: 9 nsec/call\n' >post.txt
    run -0 vdsobench import post.txt -o out
    [ "$output" = 'out/1  1 row from vdsotest  =1+1 \x1b[2J' ]
    grep -qxF "label,'=1+1 \\x1b[2J" out/1/meta.csv
}

@test "ambiguous text names its line, and nothing is written" {
    echo 'getcpu: vdso: 1.250 nsec/call' >>post.txt
    run -2 vdsobench import post.txt -o out
    [[ $output == *"post.txt:8: the point in 1.250 may mark decimals or thousands"* ]]
    [ "$(ls -A)" = post.txt ]
}

@test "what is not read is said on standard error" {
    echo 'getcpu: vdso: -12%' >>post.txt
    vdsobench import post.txt -o out 2>errors
    grep -q 'post.txt:8: not read: it holds a percentage' errors
    [ "$(column out/2 ns)" = "305;320;" ]
}

@test "an existing result is never overwritten" {
    vdsobench import post.txt -o out --label first
    run -2 vdsobench import post.txt -o out --label second
    [[ $output == *"out is not empty"* ]]
    grep -q first out/1/meta.csv
}

@test "a failed write leaves nothing behind" {
    run -2 bash -c "trap '' XFSZ; ulimit -f 0; vdsobench import post.txt -o out 2>&1 | cat; \
                    exit \${PIPESTATUS[0]}"
    [[ $output == *"cannot write"* ]]
    [ "$(ls -A)" = post.txt ]
}

@test "missing, binary and oversized input is refused" {
    run -2 vdsobench import post.txt
    [[ $output == *"needs -o DIR"* ]]
    run -2 vdsobench import absent.txt -o out
    [[ $output == *"cannot read absent.txt"* ]]
    run -2 vdsobench import . -o out
    [[ $output == *"Is a directory"* ]]
    run -2 vdsobench import /dev/zero -o out
    [[ $output == *"not text"* ]]
    truncate -s 17M post.txt
    run -2 vdsobench import post.txt -o out
    [[ $output == *"limit of 16 MiB"* ]]
}

@test "perf's own output is read, where perf works" {
    perf bench syscall basic --loop 1000 >perf.txt 2>&1 || skip "no perf bench syscall here"
    vdsobench import perf.txt -o out
    [ "$(column out/1 case)" = "getppid;" ]
    [ "$(column out/1 ns)" = "$(awk '/usecs/ { printf "%.7g;", $1 * 1000 }' perf.txt)" ]
}

@test "a row that the second kernel lacks is lost" {
    printf '%s\n' Old: 'getcpu: syscall: 659 nsec/call' 'getcpu: vdso: 63 nsec/call' \
        New: 'getcpu: syscall: 662 nsec/call' 'getcpu: vdso: not available' >post.txt
    vdsobench import post.txt -o out
    run -1 vdsobench compare out/1 out/2 --format csv
    [[ $output == *$'\n'getcpu,vdso,*,lost* ]]
}

@test "a round trip of perf on one CPU is two switches, and elsewhere is not taken for any" {
    printf '%s\n' '# Executed 1000 pipe operations between two threads' '3.0 usecs/op' >post.txt
    vdsobench import post.txt -o free 2>errors
    grep -q 'post.txt:2: read as perf-pipe-threads.* two CPUs' errors
    { echo '$ taskset -c 1 perf bench sched pipe -T' && cat post.txt; } | vdsobench import - -o one
    [ "$(column one/1 case)$(column one/1 crossing)$(column one/1 ns)" = "switch-threads;switch;1500;" ]
}

@test "a neutral label comes with its reason and its remedy" {
    printf '%s\n' 'getcpu: vdso: 63 nsec/call' before 'getcpu: vdso: 20 nsec/call' after >post.txt
    vdsobench import post.txt -o out 2>errors
    grep -qxF 'label,"post.txt, line 3"' out/2/meta.csv
    grep -q 'post.txt:3: labelled by its line, since "before" may be about the figures above it: .*"Before:"' errors
}

@test "a heading that comes again asks for the machine's name, and that mends it" {
    printf '%s\n' '> Old:' '> getcpu: vdso: 63 nsec/call' 'Mine differs.' '' Old: \
        'getcpu: vdso: 20 nsec/call' >post.txt
    run -0 vdsobench import post.txt -o out
    [[ $output == *'same heading: name the machine'*'"Board B:"'* ]]
    sed -i '5i Board B:' post.txt
    run -0 vdsobench import post.txt -o named
    [ "$output" = $'named/1  1 row from vdsotest  Old\nnamed/2  1 row from vdsotest  Board B: Old' ]
}

@test "what report prints for LAVA comes back as the same rows" {
    recorded=$BATS_TEST_DIRNAME/../release/1.0.0/inputs/variants
    vdsobench report "$recorded" --format lava >lines.txt
    grep -q 'condition-.*worker-musl.*threads-2.* pass ' lines.txt
    vdsobench import lines.txt -o out
    vdsobench report out/1 --format lava | diff - lines.txt
}

@test "every encoding of a mail gives the same results" {
    vdsobench import post.txt -o plain
    for encoding in quoted-printable base64 8bit; do
        python3 -c 'import email.message, sys
mail = email.message.EmailMessage()
mail.set_content("Voil\xe0.\n\n" + sys.stdin.read(), charset="latin-1", cte=sys.argv[1])
mail.add_alternative("<pre>getcpu: vdso: 1 nsec/call</pre>", subtype="html")
sys.stdout.buffer.write(mail.as_bytes())' "$encoding" <post.txt >mail.eml
        run -0 vdsobench import mail.eml -o "$encoding"
        [ "${#lines[@]}" -eq 2 ]
        diff -r plain "$encoding"
    done
}
