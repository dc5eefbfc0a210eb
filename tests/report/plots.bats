#!/usr/bin/env bats
# What a plot says by itself, and its script and data.
load ../common
load results

# shellcheck disable=SC2016 # the backquotes must stay text
LABELS=('`touch ran` "1" @a' "#x_y^z &#x; ]]> %s {/:Bold <b> '';\\" $'two\nlines\t\e[1m \\101 日本')
BLUE='#0072b2' GREEN='#009e73' RED='#d55e00'

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    usual_rows | write_result one "cpu.model=Test CPU @ 2.50GHz" hypervisor=KVM "libc=glibc 2.36"
    usual_rows 300 | sed '/^clock-gettime-monotonic \(libc\|vdso\)/s/user 2/kernel 52/' |
        write_result next "cpu.model=Test CPU @ 2.50GHz" hypervisor=KVM "libc=glibc 2.36" kernel.release=6.13.0
    vdsobench report one -o page >/dev/null
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp -r "$BATS_FILE_TMPDIR"/* .
}

# Where scripts and data are all that a test reads.
without_drawing() {
    mkdir bin && ln -s "$ROOT/tests/runners/mock-gnuplot.sh" bin/gnuplot
    PATH=$PWD/bin:$PATH
}

# shown SVG: the texts that it draws, each after a |, in $output.
shown() {
    output=$(xmllint --xpath '//*[local-name()="text"]' "$1" |
        sed $'s/<[^>]*>//g; s/\xe2\x81\xa0//g; s/&lt;/</g; s/&gt;/>/g; s/&amp;/\\&/g' | tr '\n' '|')
    output="|$output"
}

# heading SCRIPT: its title, subtitle, legend and notes, likewise.
heading() {
    output="|$(sed -n 's/^set label [0-9]* "\(.*\)" at screen.*/\1/p' "$1" | tr '\n' '|')"
}

# look_of PLOT SERIES: its colour and point type.
look_of() {
    local index
    index=$(sed -n "s/^# index \([0-9]*\): \"$2\"$/\1/p" "$1.dat")
    sed -n "s/^set style line $((${index:?} + 1)) lc rgb '\(.*\)' pt \([0-9]*\) .*/\1 \2/p" "$1.gp"
}

# redraws PLOT: whether gnuplot alone draws the same, but for the checksums and the SVG's description.
# In the C locale gnuplot warns of its degree sign.
redraws() {
    rm -rf own && mkdir own && cp "$1".{gp,dat} own
    [ -z "$(cd own && LC_ALL=C.UTF-8 gnuplot -d ./*.gp 2>&1)" ]
    local bare='/^<!-- vdsobench wrote/d; s/<title>[^<]*<.title>//; s/<desc>[^<]*<.desc>//'
    diff <(sed "$bare" "$1.svg") <(sed "$bare" own/*.svg)
    cmp -n $(($(stat -c %s own/*.png) - 12)) "$1.png" own/*.png
}

# narrow PAGE NUMBER: writes the page's rendition for a phone of that plot to narrow.svg.
narrow() {
    grep -o 'srcset="[^"]*' "$1/index.html" | sed -n "$2s/.*base64,//p" | base64 -d >narrow.svg
}

@test "the bar chart names the machine, has the table's figures, and marks needless kernel entry" {
    shown page/plot-bars.svg
    says "|Cost per call by libc, vDSO and system call|"
    says "|Test CPU, KVM guest, Linux 6.12.0, glibc 2.36|"
    says "|25.00 ±0.25|4.00 ±0.04|500 ±5 *|150.0 ±1.5 *|300 ±3 *|900 ±9 *|"
    says "|250.0 ±2.5|150.0 ±1.5|200.0 ±2.0|"
    says "|* entered the kernel, although called through libc or the vDSO|"
    grep -q '^set xrange \[0:' page/plot-bars.gp
    run -1 grep logscale page/plot-bars.gp
}

@test "a call that always enters the kernel has no mark, and a bound has its sign" {
    without_drawing
    printf '%s\n' "getppid libc kernel 200" "getppid syscall kernel 190.01 quality=noisy" | write_result r
    vdsobench report r -o page
    run -1 grep 'entered the kernel' page/plot-bars.gp
    output=$(<page/plot-bars.dat)
    says '0 200 198 202 - "200.0 ±2.0"'
    says '1 190.01 190.01 190.01 upper "≤191"'
}

@test "of many cases the bars show the headlines, and points have marks but no values" {
    without_drawing
    "$BUILD/tests/tools/synthesize" many --hpet
    vdsobench report many -o page
    output=$(sed -n '/the names of the rows/,$p' page/plot-bars.dat)
    says '0 "clock-gettime-monotonic" 1 "clock-gettime-monotonic-coarse" 2 "getcpu" 3 "getrandom-16" 4 "getppid" #'
    [ "$(awk '/^ / && /# "clock-gettime-monotonic"/ { print $6 }' page/plot-cost.dat | xargs -d'\n')" = '"*" "*" ""' ]
}

@test "a choice of rows leaves plots that make sense, and the title goes to the first" {
    without_drawing
    vdsobench report one --case getcpu --title 'Where am I?' -o page
    heading page/plot-bars.gp
    says "|Where am I?|Cost of getcpu by libc and system call|Test CPU, KVM guest"
    [ "$(echo page/*.svg)" = "page/plot-bars.svg page/plot-cost.svg page/plot-spread.svg" ]
    for i in {1..13}; do usual_rows | write_result "set/$i" "kernel.release=6.$i"; done
    vdsobench report set --case getcpu --path libc -o page
    heading page/plot-getcpu.gp
    says "|Cost of getcpu by result and path|13 results: Test CPU, 13 kernels (Linux 6.1 to 6.13)|libc|"
}

@test "a subtitle says what results share, and what tells them apart" {
    without_drawing
    vdsobench report one next -o page
    heading page/plot-getppid.gp
    says "|Test CPU, KVM guest, glibc 2.36|one: Linux 6.12.0|next: Linux 6.13.0|"
    usual_rows | write_result on "${PTI_ON[@]}"
    usual_rows 100 | write_result off "${PTI_OFF[@]}"
    vdsobench report on off -o page
    heading page/plot-getppid.gp
    says "|Test CPU, Linux 6.12.0|on: booted without the others' options|off: booted with pti=off|"
    heading page/plot-mitigations.gp
    says "|2 results: Test CPU, Linux 6.12.0, 2 sets of boot options|"
}

@test "and what is known of an import, and that counts are QEMU's" {
    without_drawing
    echo 'getcpu: vdso: 23 nsec/call' >post.txt
    vdsobench import post.txt -o imported
    vdsobench report imported -o page
    heading page/plot-bars.gp
    says "|unknown CPU, unknown kernel, imported from vdsotest|"
    echo "getppid syscall kernel 350" | write_counts exact
    vdsobench report exact -o page
    heading page/plot-bars.gp
    says "|QEMU CPU max, Linux 6.12.0, instructions counted by QEMU 7.2.0|"
    grep -q ' "350" ' page/plot-bars.dat
}

@test "compare's plot names both sides, and the side that entered the kernel" {
    run -1 vdsobench compare one next --case 'clock-gettime-monotonic,getppid' -o page
    shown page/plot-changes.svg
    says "|Test CPU, KVM guest, glibc 2.36|BASE (one): Linux 6.12.0|NEW (next): Linux 6.13.0|"
    says "|clock-gettime-monotonic (* in NEW)|"
    [[ $output =~ \|\+2000%\ ±[0-9]+\ \*\| && $output =~ \|\+50(\.0)?%\ ±[0-9.]+\| ]]
    redraws page/plot-changes
}

@test "a path has one colour and shape in every command, and nothing else has them" {
    without_drawing
    usual_rows | tac | write_result reversed
    run vdsobench compare reversed reversed -o changes
    vdsobench report one --path syscall -o alone
    vdsobench report one next -o both
    for plot in page/plot-{bars,cost,spread} changes/plot-changes both/plot-clock-gettime-monotonic; do
        [ "$(for path in libc vdso syscall; do look_of "$plot" $path; done | xargs)" = "$BLUE 7 $GREEN 9 $RED 5" ]
    done
    [ "$(look_of alone/plot-cost syscall)" = "$RED 5" ]
    [ "$(look_of both/plot-getrandom 'one, vdso') $(look_of both/plot-getrandom 'next, vdso')" = "$GREEN 9 $GREEN 8" ]
    usual_rows | write_result libc && usual_rows | write_result vdso
    vdsobench report libc vdso -o named
    run -1 grep -E "$BLUE|$GREEN|$RED|pt [579] " named/plot-cost-libc.gp
}

@test "a trend names its machine and kernels, and marks the results that entered the kernel" {
    local night flags
    for night in {1..6}; do
        flags=(--meta "date=2025-10-0${night}T00:00:00Z" --meta "kernel.release=6.$night")
        ((night < 4)) || flags+=(--hpet)
        "$BUILD/tests/tools/synthesize" "nights/$night" "${flags[@]}"
    done
    (without_drawing && vdsobench history nights -o trends) || true
    plot=$(grep -l '"clock-gettime-monotonic by libc over 6 results"' trends/*.gp)
    heading "$plot"
    says "|Synthetic CPU, 6 kernels (Linux 6.1 to 6.6), glibc 2.36, clocksource hpet or tsc|"
    [ "$(awk '/^ / && /# "2025/ { printf "%d", $6 ~ /\*/ }' "${plot%.gp}.dat")" = 000111 ]
    [ "$(look_of "${plot%.gp}" 'typical cost')" = "$BLUE 7" ]
}

@test "an SVG has its own title and description, which is its alternative text too" {
    [ "$(xmllint --xpath '//*[local-name()="title"]/text()' page/plot-getrandom.svg)" = "Cost of getrandom by size" ]
    output=$(xmllint --xpath 'string(/*/*[local-name()="desc"])' page/plot-bars.svg)
    says "Linux 6.12.0, glibc 2.36. Values: ns per call. clock-gettime-monotonic: libc 25.0, vdso 24.0, syscall 250."
    says "getcpu: libc 150 (in the kernel), syscall 150."
    grep -qF "![$output](plot-bars.svg)" page/report.md
    grep -qF "alt=\"$output\"" page/index.html
}

@test "gnuplot redraws each plot from its script and data, and follows an edit of either" {
    for script in page/*.gp; do
        redraws "${script%.gp}"
        (($(wc -l <"$script") < 70))
    done
    sed -i "s/$BLUE/#123456/" own/plot-spread.gp
    sed -i 's/"getppid"$/"my call"/' own/plot-spread.dat
    (cd own && gnuplot -d plot-spread.gp)
    grep -q 'rgb( *18, *52, *86)' own/plot-spread.svg
    grep -q '>my call<' own/plot-spread.svg
}

@test "so it does a stack, a scatter and a trend, which have their values too" {
    echo "getppid syscall kernel 200" | write_result on "${PTI_ON[@]}"
    echo "getppid syscall kernel 150" | write_result off "${PTI_OFF[@]}"
    vdsobench report on off -o bill
    redraws bill/plot-mitigations
    shown bill/plot-mitigations.svg
    says "|25.0 ±1.3|"
    echo "times libc kernel 300 suite=clocks traits=seconds step_ns=1e7 step_kind=at-most" | write_result r
    vdsobench report r -o clocks
    redraws clocks/plot-clocks
    shown clocks/plot-clocks.svg
    says "|times: 300 ns *|"
    for night in 1 2 3; do
        echo "getppid syscall kernel 20$night" | write_result nights/$night date=2025-10-0${night}T00:00:00Z
    done
    vdsobench history nights -o trends
    redraws trends/plot-trend-1-1
    shown trends/plot-trend-1-1.svg
    says "|603|606|609|"
}

@test "odd labels stay text in the title, the legend, the rows and the data" {
    for i in 0 1 2; do usual_rows | write_result "odd/$i" "label=${LABELS[i]}" "kernel.release=$i${LABELS[i]}"; done
    vdsobench report odd --case getppid --title "${LABELS[0]}${LABELS[1]}" -o page
    for plot in bars cost-syscall; do
        redraws page/plot-$plot
        shown own/plot-$plot.svg
        says "|${LABELS[0]}|"
        says "|${LABELS[1]}|"
        says '|two\nlines\t\x1b[1m \101 日本|'
        says "|${LABELS[1]}: Linux 1${LABELS[1]}|"
    done
    [ "$(xmllint --xpath 'string(/*/*[local-name()="title"])' page/plot-bars.svg)" = "${LABELS[0]}${LABELS[1]}" ]
    [ -z "$(find . -name ran)" ]
}

@test "long names that differ in the middle are wrapped whole, in rows, legends and subtitles" {
    local start="Results of perf bench syscall on the test board" end="the patch applied, with the default config" word svg
    for word in with without; do
        echo "getppid libc kernel 200" | write_result "long/$word" "label=$start $word $end" "kernel.release=6.${#word}"
    done
    vdsobench report long -o page
    narrow page 1
    for svg in page/plot-{bars,cost-libc}.svg narrow.svg; do
        shown "$svg"
        output=${output//|/ }
        for word in with without; do
            says "$start $word $end: Linux 6.${#word}"
            says "$start $word $end "
        done
    done
}

@test "names too long even to wrap stay distinct" {
    without_drawing
    local filler i
    filler=$(printf 'word %.0s' {1..200})
    for i in 1 2; do echo "getppid libc kernel 200" | write_result "long/$i" "label=$filler$i $filler"; done
    vdsobench report long -o page
    [ "$(sed -n '/the names of the rows/,$s/^ .*"\(.*….*\)"$/\1/p' page/plot-bars.dat | sort -u | wc -l)" = 2 ]
}

@test "the page has each plot for a phone too, with the same texts, and the folder does not" {
    narrow page 1
    grep -q 'viewBox="0 0 370 ' narrow.svg
    shown narrow.svg
    says "|clock-gettime-monotonic-coarse|"
    says "|25.00 ±0.25|4.00 ±0.04|500 ±5 *|150.0 ±1.5 *|300 ±3 *|900 ±9 *|"
    [ "$(grep -c 'srcset=' page/index.html) $(find page -type f | wc -l)" = "4 18" ]
}

@test "a stack gives every part's figure and interval, and the whole as the table does" {
    without_drawing
    echo "getppid syscall kernel 6849 varies=300" | write_counts on "${PTI_ON[@]}"
    echo "getppid syscall kernel 6813 varies=400" | write_counts off "${PTI_OFF[@]}"
    vdsobench report on off -o bill
    output=$(<bill/plot-mitigations.dat)
    says '"system call, 6849 ±300 instructions"'
    # 36 ±500 of 6849, without a whisker.
    says '0 0.525624 0.525624 0.525624 - "0.5 ±7.'
}

@test "clocks that share a label keep their whole names, and a covered point grows" {
    without_drawing
    "$BUILD/tests/tools/synthesize" many --hpet --hz 250
    vdsobench report many -o page
    grep -qE '"monotonic, monotonic-raw, boottime: [0-9 to]+ ns \*"' page/plot-clocks.dat
    [ "$(awk '/"(boottime-alarm|realtime-alarm|process-cputime)/ { print $NF }' page/plot-clocks.dat | xargs)" = "2 1 0" ]
}

@test "among many results a plot tells each one's CPU, and credits only the figures that it shows" {
    without_drawing
    local i
    for i in {1..13}; do
        echo "getppid libc kernel 2$i" | write_result "set/$i" "label=r$i" "cpu.model=CPU $((i % 2))"
    done
    echo "getcpu libc user 5" | write_result theirs "cpu.model=CPU 2" "credit=A. Author, 2019"
    vdsobench report set/{1..5} theirs -o page
    heading page/plot-bars.gp
    says "|Linux 6.12.0|r1, r3 and r5: CPU 1|r2 and r4: CPU 0|theirs: CPU 2|"
    says "|Source of theirs: A. Author, 2019|"
    run -1 grep Author page/plot-getppid.gp
    vdsobench report set -o page
    output=$(<page/plot-getppid.dat)
    says '"r12, CPU 0"'
    vdsobench report theirs -o page
    heading page/plot-bars.gp
    says "|Source: A. Author, 2019|"
    echo "getcpu libc user 5" | write_result mine "cpu.model=CPU 2"
    run vdsobench compare theirs mine -o page
    heading page/plot-changes.gp
    says "|Source of BASE (theirs): A. Author, 2019|"
}

@test "a plot that repeats the bars has its files, but no place on the page" {
    without_drawing
    vdsobench report one next --case getppid -o page
    [[ -s page/plot-getppid.svg && -s page/plot-getppid.png ]]
    run -1 grep 'by result and path' page/{index.html,report.md}
    grep -qF '](plot-bars.svg)' page/report.md
    vdsobench report one next -o page
    grep -qF '](plot-getppid.svg)' page/report.md
}

@test "a plot that was only redrawn is replaced, and a restyled one is refused with advice" {
    (cd page && gnuplot -d plot-bars.gp)
    cp -r page restyled
    sed -i "s/$BLUE/black/" restyled/plot-bars.gp
    (cd restyled && gnuplot -d plot-bars.gp)
    without_drawing
    vdsobench report next -o page
    grep -q 'Linux 6.13.0' page/plot-bars.gp
    run -2 vdsobench report next -o restyled
    says "restyled/plot-bars.gp was changed after vdsobench wrote it, restyled/plot-bars.png was changed"
    says "To keep a restyled plot, move all of restyled/plot-bars.* to a folder of your own"
    mkdir mine && mv restyled/plot-bars.* mine
    vdsobench report next -o restyled
    diff -r page restyled
}

@test "under --relative no script or data gives a time away, and earlier ones go" {
    without_drawing
    SCALE=7 GHZ=2 write_result slow "cpu.model=Test CPU @ 2.50GHz" hypervisor=KVM "libc=glibc 2.36" < <(usual_rows)
    vdsobench report one --case 'get*' --relative -o page
    vdsobench report slow --case 'get*' --relative -o other
    diff -r -x index.html -x report.md page other
    run -1 grep -wE 'ns|GHz|2.50GHz' page/*.{gp,dat}
    heading page/plot-bars.gp
    says "|One unit is the cost of getppid by syscall|"
    vdsobench report one --case getppid --relative -o page
    [ "$(echo page/*.dat)" = "page/plot-bars.dat page/plot-cost.dat page/plot-spread.dat" ]
}

@test "a case that is named as a plot does not take its files" {
    without_drawing
    for i in {1..4}; do echo "bars libc user 1$i" | write_result "set/$i"; done
    vdsobench report set -o page
    grep -q boxxyerror page/plot-bars.gp
    grep -q 'Cost of bars by result and path' page/plot-bars-other.gp
}
