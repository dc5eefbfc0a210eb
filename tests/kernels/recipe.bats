#!/usr/bin/env bats
# The recipes of docs/guides/booting.md, read from there, as they go on a host without KVM.

load guests

# recipe REGEX   Runs those of its lines that match, on the kernels $old and $new.
recipe() {
    local script
    # shellcheck disable=SC2016 # Markdown backquotes
    script=$(sed -n '/^```sh/,/^```$/{:a;/\\$/{N;s/\\\n//;ba};p}' "$ROOT/docs/guides/booting.md" |
        grep -E "$1") && bash -ec "$script"
}

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    export old=$KERNEL_6_1 new=$KERNEL_6_12
    # Where /dev/kvm opens, only an option keeps `boot` from it.
    if [[ -r /dev/kvm && -w /dev/kvm ]]; then
        mkdir bin
        # shellcheck disable=SC2016 # for the script to expand
        printf '%s\n' '#!/bin/bash' '[[ $1 != boot ]] || set -- boot --accel tcg "${@:2}"' \
            'exec "$BUILD/vdsobench" "$@"' >bin/vdsobench
        chmod +x bin/vdsobench
        PATH=$PWD/bin:$PATH
    fi
    start_job old recipe '^vdsobench boot .* -o old$'
    start_job new recipe '^vdsobench boot .* -o new$'
    start_job stack recipe '^vdsobench boot .* -o stack '
    mkdir slow
    ln -s ../old slow/old
    start_guest slow/new --kernel "$new" --append clocksource=hpet --verify
    wait
}

@test "every boot of both kernels is on tsc from start to end" {
    for side in old new; do
        exited $side 0
        run -1 grep 'slow path' $side.log
        for number in 1 2 3; do
            all_are 2 tsc $side/$number/meta.csv value 'key=clocksource\.(before|after)'
        done
    done
}

@test "a sound upgrade gives exit 3, for no other reason than emulation" {
    run -3 recipe '^vdsobench compare'
    [[ $output == *'3 boots'* && $output != *'slow path'* ]]
    [[ $(grep -E '^- (Caveat|Cannot pass)' <<<"$output") == *'under emulation are not judged'* ]]
    [[ $(grep -cE '^- (Caveat|Cannot pass)' <<<"$output") == 1 ]]
}

@test "without --strict it passes, and nothing is called faster" {
    run -0 --separate-stderr vdsobench compare old new --format csv
    echo "$output" >verdicts.csv
    [[ $(column verdicts.csv verdict | sort -u) == $'new\nskipped' ]]
    all_are 4 'getrandom-.*' verdicts.csv case verdict=new path=vdso
}

@test "a new kernel on hpet gives exit 1, and boot has said so" {
    exited slow/new 0
    grep 'boot 1: the guest is on the slow path: with the clocksource hpet' slow/new.log
    cd slow
    run -1 recipe '^vdsobench compare'
    [[ $output == *'Verdict: fallback'* ]]
}

@test "as BASE, that kernel is said to be on the slow path" {
    run -0 vdsobench compare slow/new new
    [[ $output == *'BASE is itself on the slow path'* ]]
}

@test "one exact pair finds the instructions of stack randomisation, and compare agrees" {
    exited stack 1
    grep 'Settled after 1 pair' stack.log
    # Both paths gain the same dozen or so; how many depends on Debian's build.
    added=$(grep -oP '^- Slower: getppid by .* instructions, \+\K1\d(?= )' stack.log | xargs)
    [[ -n $added && $added == "${added% *} ${added% *}" ]]
    run -1 vdsobench compare --threshold 0 stack/base stack/new
    run -0 vdsobench compare --threshold 0 stack/new stack/base
}
