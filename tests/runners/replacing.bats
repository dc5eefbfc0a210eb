#!/usr/bin/env bats
# report -o and compare -o replace only what vdsobench wrote and nobody has changed.
# shellcheck disable=SC2016 # the mock expands $AFTER_PLOTS
load nothing-lost
load ../ordinary_user

# refused MESSAGE [COMMAND...]: exit 2, and `page` is as it was.
refused() {
    local before command=("${@:2}")
    before=$(state_of page)
    (($# > 1)) || command=(report slow)
    run -2 timeout 60 vdsobench "${command[@]}" -o page
    says "$1"
    says "away, or choose another folder"
    [ "$(state_of page)" = "$before" ]
}

# is_page_of ARGUMENT...: `page` holds just what that report writes into a new folder.
is_page_of() {
    rm -rf expected
    vdsobench report "$@" -o expected >/dev/null
    diff -r expected page
}

# A page as release 1.0 wrote it: the same files, without checksums.
write_old_page() {
    { usual_rows && extra_rows; } | write_result wide
    vdsobench report wide -o "$1" >/dev/null
    sed -i '/^<!-- vdsobench wrote/d' "$1"/*.{html,md,svg}
    rm "$1"/*.{gp,dat}
    for png in "$1"/*.png; do echo "old ${png##*/}" >"$png"; done
}

@test "a file, link, pipe or folder of the user's under a report's name is refused" {
    echo mine >mine
    for name in index.html report.md plot-cost.{svg,png,gp,dat}; do
        for make in "cp mine" touch "ln -s ../mine" "ln -s absent" mkfifo mkdir; do
            mkdir page && $make "page/$name"
            refused "page/$name was not written by vdsobench"
            rm -r page
        done
    done
    [ "$(cat mine)" = mine ]
}

@test "an edited file is refused by both commands, wherever the edit is" {
    for name in index.html report.md plot-cost.{svg,png,gp,dat}; do
        for edit in '1s/^./_/' '$a more'; do
            vdsobench report fast -o page
            sed -i "$edit" "page/$name"
            refused "page/$name was changed after vdsobench wrote it"
            refused "page/$name was changed" compare fast slow
            rm -r page
        done
    done
}

@test "so is a page without its checksum, a link to one of ours, and an edit while gnuplot runs" {
    vdsobench report fast -o page
    mv page/index.html . && ln -s ../index.html page
    sed -i '$d' page/report.md
    refused "page/index.html was not written by vdsobench, page/report.md was not"
    rm page/{index.html,report.md}
    vdsobench report fast -o page
    AFTER_PLOTS='echo late >>page/report.md' run -2 vdsobench report slow -o page
    [ "$(tail -n 1 page/report.md)" = late ]
}

@test "stale plots go even from a copied folder without its pages; the user's own stay" {
    { usual_rows && extra_rows; } | write_result wide
    vdsobench report wide -o first
    mkdir page && cp first/plot-* page
    echo mine >page/plot-mine.svg
    cp page/plot-cost.svg page/plot-saved.svg
    vdsobench report fast --relative -o page
    cmp first/plot-cost.svg page/plot-saved.svg
    rm page/plot-{mine,saved}.svg
    is_page_of fast --relative
}

@test "an edited plot with absolute times is not left beside a relative report" {
    { usual_rows && extra_rows; } | write_result wide
    vdsobench report wide -o page
    sed -i 1d page/plot-latency.svg
    refused "page/plot-latency.svg was changed" report fast --relative
}

@test "a page of release 1.0 is replaced, and kept whole outside the folder" {
    write_old_page page
    echo '![mine](plot-mine.svg)' >>page/report.md
    echo mine >page/plot-mine.svg
    cp -r page before
    echo unlinked >page/plot-notes.svg
    run -0 vdsobench report fast --relative -o page/
    kept=$(echo page.old-*)
    says "its files are kept in $(realpath "$kept")"
    diff -r before "$kept"
    [ "$(stat -c %a "$kept")" = 700 ]
    rm page/plot-notes.svg
    is_page_of fast --relative
    vdsobench report slow -o page
    [ "$(echo page.old-*)" = "$kept" ]
}

@test "its plots are known by index.html alone, and a user's page beside them is still refused" {
    write_old_page page
    echo mine >page/report.md
    refused "page/report.md was not written"
    [ -z "$(find . -name 'page.old-*')" ]
    rm page/report.md
    vdsobench report fast --relative -o page
    is_page_of fast --relative
}

@test "where nothing can be made beside it, it is kept in the user's data folder" {
    make_work_folder
    cp -r "$BUILD/vdsobench" fast "$WORK"
    cp -rL bin "$WORK"
    write_old_page "$WORK/closed/page"
    cp -r "$WORK/closed/page" before
    hand_over "$WORK"
    chmod 555 "$WORK/closed"
    run as_user env BATS_TEST_TMPDIR=/ PATH="$WORK/bin:/usr/bin:/bin" "$WORK/vdsobench" \
        report "$WORK/fast" -o "$WORK/closed/page"
    chmod 755 "$WORK/closed" && mv "$WORK" work
    [ "$status" -eq 0 ]
    diff -r before work/.local/share/vdsobench/report.old-*
}

@test "replaced files keep their mode, and the stage is private" {
    vdsobench report fast -o page
    chmod 600 page/index.html && chmod 664 page/plot-cost.png
    AFTER_PLOTS='stat -c %a page/.vdsobench-* >staged' vdsobench report slow -o page
    is_page_of slow
    [ "$(stat -c %a page/{index.html,plot-cost.png,report.md} | xargs) $(<staged)" = "600 664 644 700" ]
}

@test "two reports into one folder take turns" {
    { usual_rows && extra_rows; } | write_result wide
    stopped_at rename vdsobench report wide -o page
    vdsobench report fast --relative -o page >/dev/null 2>waiting 3>&- &
    wait_until grep -q 'waiting for' waiting
    ends_with 0
    ends_with 0 $!
    is_page_of fast --relative
}

@test "Ctrl-C ends the wait for a turn, and leaves the other report alone" {
    stopped_at rename vdsobench report fast -o page
    first=$pid
    env --default-signal vdsobench report slow -o page 2>waiting 3>&- &
    pid=$!
    wait_until grep -q 'waiting for' waiting
    wait_until grep -q '^State:.S' /proc/$pid/status
    dies_of INT
    ends_with 0 "$first"
    is_page_of fast
}

# drawing COMMAND...: starts it, and returns while its gnuplot hangs. Sets `pid`.
drawing() {
    rm -f gnuplot.pid
    AFTER_PLOTS='echo $$ >gnuplot.pid; exec sleep 600' env --default-signal "$@" >/dev/null 3>&- &
    pid=$!
    wait_until test -s gnuplot.pid
    wait_until grep -q '^State:.S' /proc/$pid/status
}

@test "an interrupt stops gnuplot, and leaves the earlier report and nothing else" {
    vdsobench report fast -o page
    for signal in INT TERM HUP; do
        for command in report compare; do
            drawing vdsobench $command fast slow -o page
            dies_of $signal
            [ ! -e "/proc/$(<gnuplot.pid)" ]
            is_page_of fast
        done
    done
}

@test "under nohup a hang-up does not stop a report" {
    AFTER_PLOTS='kill -HUP $PPID' nohup vdsobench report fast -o page
    is_page_of fast
}

@test "the next report clears what a killed one left, of release 1.0 too" {
    drawing vdsobench report slow -o page
    dies_of KILL
    wait_until has_ended "$(<gnuplot.pid)"
    [ -n "$(hidden_files)" ]
    mkdir page/.report-{Ab12Cd,backup,drafts}
    touch page/.report-Ab12Cd/{.script,.messages,plot-cost.svg} page/.report-backup/index.html \
        page/.report-drafts/{.script,notes}
    vdsobench report fast --relative -o page
    rm -r page/.report-{backup,drafts}
    is_page_of fast --relative
}

@test "a PNG with its checksum is a sound one" {
    PATH=${PATH#*:} vdsobench report fast -o page
    python3 -c '
import struct, zlib
rest, kinds = open("page/plot-cost.png", "rb").read()[8:], []
while rest:
    end = 8 + struct.unpack(">I", rest[:4])[0]
    assert struct.pack(">I", zlib.crc32(rest[4:end])) == rest[end:end + 4]
    kinds.append(rest[4:8])
    rest = rest[end + 4:]
assert kinds[-2:] == [b"tEXt", b"IEND"]'
}
