#!/usr/bin/env bats
# run, import and summarize: beside a rival, when they are stopped, and in a folder that exists.
load nothing-lost
load ../ordinary_user

label_of() {
    sed -n 's/^label,//p' "$1/meta.csv"
}

# Gives a file an ACL by which user 12345 may read it and its group may not.
grant_by_acl() {
    python3 -c '
import os, struct, sys
entries = [(1, 7, -1), (2, 4, 12345), (4, 0, -1), (16, 4, -1), (32, 0, -1)]
value = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
os.setxattr(sys.argv[2], "system.posix_acl_" + sys.argv[1], value)' "$@" || skip "no ACLs here"
}

acl_of() {
    python3 -c 'import os, sys; print(os.getxattr(sys.argv[1], "system.posix_acl_access"))' "$1"
}

@test "two runs that chose one default name both keep their result" {
    for point in socketpair fsync rename; do
        mkdir $point && cd $point
        second=$((EPOCHSECONDS - 1)) # time() lags by up to a tick
        stopped_at $point vdsobench run "${QUICK[@]}" --label first
        # Takes every name that the run can have chosen, as a run of the same second would.
        for ((; second <= EPOCHSECONDS; second++)); do
            cp -r ../fast "$(printf 'vdsobench-%(%Y%m%d-%H%M%S)T' $second)"
        done
        ends_with 0
        [ "$(label_of "$(sed -n 's/.*the result is in //p' messages)")" = first ]
        for other in vdsobench-????????-??????; do diff -r ../fast "$other"; done
        [ -z "$(hidden_files)" ]
        cd ..
    done
}

@test "of two runs with one -o, the later to finish says where its result is" {
    for point in socketpair fsync; do
        mkdir -m 700 old-$point
        for folder in new-$point old-$point; do
            stopped_at $point vdsobench run "${QUICK[@]}" --label loser -o "$folder"
            vdsobench run "${QUICK[@]}" --label winner -o "$folder"
            ends_with 2
            [ "$(tail -n 1 messages)" = "vdsobench: $folder is not empty; the files are in $folder-2" ]
            [ "$(label_of "$folder") $(label_of "$folder-2")" = "winner loser" ]
            vdsobench summarize "$folder-2"
        done
        [ "$(stat -c %a old-$point-2)" = 700 ]
    done
    [ -z "$(hidden_files)" ]
}

@test "two runs that fill one folder at the same moment do not mix their files" {
    mkdir a
    stopped_at rename vdsobench run "${QUICK[@]}" --label winner -o a
    vdsobench run "${QUICK[@]}" --label loser -o a/ 2>waiting 3>&- &
    wait_until grep -q 'waiting for' waiting
    ends_with 0
    ends_with 2 $!
    [ "$(label_of a) $(label_of a-2)" = "winner loser" ]
}

@test "the files of an import that lost its folder are kept out of the tree, and never cleared" {
    stopped_at fsync vdsobench import post.txt --label loser -o out
    vdsobench import post.txt --label winner -o out
    ends_with 2
    vdsobench import post.txt -o later
    [ "$(label_of "$(sed -n 's/.*the files are in //p' messages)/1")" = loser ]
    [ "$(ls -A out)" = 1 ]
}

@test "a folder that exists stays itself, and its files are never outside it" {
    for command in "run ${QUICK[*]}" "import post.txt"; do
        mkdir -p parent/out
        if ((EUID == 0)); then chgrp 12345 parent/out; fi
        chmod 2750 parent/out
        before=$(stat -c '%i %a %g' parent/out)
        # shellcheck disable=SC2086 # several words
        stopped_at fsync vdsobench $command -o parent/out
        [ "$(ls -A parent)" = out ]
        ends_with 0
        [ "$(stat -c '%i %a %g' parent/out)" = "$before" ]
        [ "$(find parent/out -printf '%G\n' | sort -u)" = "${before##* }" ]
        rm -r parent
    done
}

@test "new files inherit the folder's default ACL, and a replaced one keeps its own" {
    mkdir out
    grant_by_acl default out
    touch out/expected
    expected=$(acl_of out/expected)
    rm out/expected
    vdsobench run "${QUICK[@]}" -o out
    [ "$(acl_of out/summary.csv)" = "$expected" ]
    vdsobench run "${QUICK[@]}" -o r
    grant_by_acl access r/summary.csv
    expected=$(acl_of r/summary.csv)
    vdsobench summarize r
    [ "$(acl_of r/summary.csv)" = "$expected" ]
}

@test "the current folder can take a result" {
    mkdir here && cd here
    vdsobench run "${QUICK[@]}" -o .
    vdsobench summarize .
}

@test "an ordinary user needs to write in the folder, and not in its parent" {
    make_work_folder
    cp "$BUILD/vdsobench" post.txt "$WORK"
    mkdir -p "$WORK"/closed/{open,shut}
    hand_over "$WORK"
    chmod 555 "$WORK"/closed{,/shut}
    run as_user "$WORK/vdsobench" import "$WORK/post.txt" -o "$WORK/closed/open"
    opened=$status
    run as_user "$WORK/vdsobench" import "$WORK/post.txt" -o "$WORK/closed/shut"
    chmod -R u+w "$WORK" && rm -r "$WORK"
    [[ $opened == 0 && $status == 2 && $output == *"cannot write in"*"shut: Permission denied" ]]
}

@test "an interrupt while files are written leaves none that is partial" {
    vdsobench run "${QUICK[@]}" -o r
    before=$(state_of r)
    for signal in INT TERM HUP; do
        for command in "run ${QUICK[*]} -o out" "import post.txt -o out" "summarize r"; do
            # shellcheck disable=SC2086 # several words
            stopped_at fsync vdsobench $command
            dies_of $signal
            [[ ! -e out && -z $(hidden_files) && $(state_of r) == "$before" ]]
        done
    done
}

@test "what a killed command left is private, and the next one clears it" {
    vdsobench run "${QUICK[@]}" -o r
    mkdir empty
    for command in "run ${QUICK[*]} -o "{new,empty} "import post.txt -o out" "summarize r"; do
        # shellcheck disable=SC2086 # several words
        stopped_at fsync vdsobench $command
        dies_of KILL
        [ "$(stat -c %a "$(hidden_files)")" = 700 ]
        # shellcheck disable=SC2086
        vdsobench $command
        [ -z "$(hidden_files)" ]
    done
}

@test "what may be alive, another host's or a whole result of release 1.0 is not cleared" {
    vdsobench run "${QUICK[@]}" -o r
    cp -r fast .vdsobench-partial-Ab12Cd
    mkdir .vdsobench-partial-00000000-00000000
    touch r/.vdsobench-partial-$$.csv
    before=$(hidden_files | sort)
    # No process has an id this high.
    touch r/.vdsobench-partial-4194305.csv
    vdsobench summarize r
    vdsobench import post.txt -o out
    [ "$(hidden_files | sort)" = "$before" ]
}

@test "summarize restores an edited summary with its mode, and replaces a link or a pipe" {
    vdsobench run "${QUICK[@]}" -o r
    cp r/summary.csv stored.csv
    echo edited >r/summary.csv
    hand_over r/summary.csv
    chmod 640 r/summary.csv
    before=$(stat -c '%a %u %g' r/summary.csv)
    vdsobench summarize r
    cmp stored.csv r/summary.csv
    [ "$(stat -c '%a %u %g' r/summary.csv)" = "$before" ]
    echo mine >linked.csv
    for make in "ln -s ../linked.csv" "ln -s /dev/null" "mkfifo -m 666"; do
        rm r/summary.csv && $make r/summary.csv
        timeout 60 vdsobench summarize r
        [ "$(stat -c '%F %a' r/summary.csv)" = "regular file 644" ]
    done
    [ "$(cat linked.csv)" = mine ]
}
