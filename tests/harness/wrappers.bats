#!/usr/bin/env bats
# --under and preload=FILE: workers that start through a wrapper, or with a library.
# shellcheck disable=SC2016 # for the wrappers' shells
load run

LIBRARY=$BUILD/tests/preload/misbehaving.so
export ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0:handle_sigill=0
# A wrapper that notes its id, and then waits as one that hangs.
LINGER='echo $$ >>ids; exec sleep 60'

need_namespaces() {
    unshare -U -pf true || skip "the kernel forbids user namespaces"
}

one_row() {
    quick --case getppid --path libc "$@"
}

# documented PAGE WORD: runs the page's block of commands that has the word, in less time.
documented() {
    awk -v word="$2" '/^```/ { if (block ~ word) printf "%s", block; block = ""; on = !on; next }
        on { block = block $0 "\n" }' "$ROOT/docs/$1" >commands
    [ -s commands ]
    bash -ec 'vdsobench() { command vdsobench "$@" --time 0.05 -o r; }; . ./commands' >table 2>messages
    cat messages
}

# measured CONDITION...
measured() {
    for condition; do
        summary "condition=$condition" reason
        [ "$(summary "condition=$condition" status)" = ok ]
        [ "$(summary "condition=$condition ns=" case)" = "no such line" ]
    done
}

# explained CONDITION GLOB [STATUS]
explained() {
    summary "condition=$1" reason
    # shellcheck disable=SC2053 # it is a glob
    [[ $(summary "condition=$1" reason) == $2 ]]
    [ "$(summary "condition=$1" status)" = "${3:-unavailable}" ]
}

# none_left COUNT: so many processes noted their ids, and are gone.
none_left() {
    [ "$(wc -l <ids)" -eq "$1" ]
    run ! ps -p "$(paste -sd, ids)"
}

@test "the reference's wrappers are measured, with their entry, and paired with plain" {
    need_namespaces
    documented reference/wrappers.md bwrap
    measured plain boxed unshared traced filtered boxed+seccomp-args
    [ "$(summary case=getppid entry)" = kernel ]
    [ "$(summary 'case=clock*' entry)" = "$(summary 'case=clock* condition=plain' entry)" ]
    [ "$(summary added_ns= condition)" = plain ]
    [ "$(meta condition.traced.wrapper)" = 'strace -f -o ...' ]
    [ "$(meta method.lost_workers)" = 0 ]
}

@test "so are the guide's, and a traced condition is no traced run" {
    need_namespaces
    documented guides/pricing-mitigations.md --under
    measured plain boxed traced
    [ "$(meta process.traced)" = no ]
    run vdsobench compare r r --format json
    jq -e '[.objections[].code] | index("traced") == null' <<<"$output"
}

@test "gVisor stays for its workers, pinned, and after its vDSO has calibrated" {
    ! ldd "$BUILD/vdsobench" | grep -q libasan || skip "the sanitizers do not run in gVisor"
    runsc --rootless --network=none --platform=ptrace --ignore-cgroups --root runsc 'do' \
        "$BUILD/vdsobench" --version || skip "runsc cannot run the build here"
    read -ra cpus < <(allowed_cpus)
    taskset -pc "${cpus[-1]}" "$BASHPID"
    documented reference/wrappers.md runsc
    measured gvisor
    grep "'gvisor' takes .* so it stays" messages
    [ "$(summary 'condition=gvisor case=clock*' entry)" = user ]
    [ "$(summary 'condition=gvisor case=getppid' entry)" = kernel ]
    [ "$(query samples "row=$(query rows 'condition=gvisor case=getppid' row)" cpu)" = "${cpus[-1]}" ]
    [[ $(meta counters.note) != *'no PMU'*'no PMU'* ]]
    rm -r r
    taskset -pc "$(IFS=,; echo "${cpus[*]}")" "$BASHPID"
    quick --case clock-gettime-monotonic --path libc \
        --under "gvisor=runsc --rootless --network=none --platform=ptrace --ignore-cgroups --root runsc do"
    [[ $(summary condition=gvisor status/step_kind) == ok/?* ]]
}

@test "a tracer sees the calls, is kept off the terminal, and may finish" {
    one_row --under 'loud=strace' --under 'counted=strace -c -A -o counts'
    measured loud counted
    run ! grep -F 'getppid(' table messages
    grep -E ' [0-9]{3,} +getppid$' counts
}

@test "standard input and output are all that a worker needs, and a crash still finds its row" {
    printf '#!/bin/sh\necho banner\ncat | "$1" 3<&- 5<&- | cat\necho goodbye\n' >piped
    chmod +x piped
    MISBEHAVE=crash quick --case getpid,getppid --path libc --under piped=./piped \
        --under "bare=sh -c '\$0 3<&- 5<&- >/dev/null; exit'" --condition "bare+preload=$LIBRARY"
    measured piped bare
    [ "$(summary 'condition=bare+* case=getpid' status)" = ok ]
    [ "$(summary 'condition=bare+* case=getppid' status)" = failed ]
    [[ $(summary 'condition=bare+* case=getppid' reason) == 'the worker died: '* ]]
}

@test "a wrapper may leave the channel non-blocking" {
    echo 'import os, sys; os.set_blocking(0, False); os.execv(sys.argv[1], sys.argv[1:])' >eager.py
    quick --case getppid --path libc --under 'eager=python3 eager.py'
    measured eager
}

@test "a slow wrapper stays, unless its tracer would lose the workers" {
    read -r cpu _ < <(allowed_cpus)
    one_row --cpu "$cpu" --under "slow=sh -c 'echo >>starts; sleep 0.11; \$0 && echo >>ends'" \
        --under "lone=sh -c 'sleep 0.11; strace -c -A -o counts \$0'"
    measured slow lone
    [[ $(wc -l <starts) -eq 2 && $(wc -l <ends) -eq 2 ]]
    grep "'lone' takes .* does not follow a child" messages
    (($(grep -c ' getppid$' counts) >= 5))
}

@test "each way in which a wrapper fails has its reason, and plain goes on" {
    printf 'no program' >junk
    chmod +x junk
    one_row --under "error=sh -c 'echo one >&2; echo /home/a b/c.conf: two, three >&2; exit 3'" \
        --under "closed=sh -c '\$0 <&-'" --under never=true --under 'detached=setsid -f' \
        --under "behind=sh -c '\$0 &'" --under "late=sh -c '\$0; exit 4'" --under junk=./junk \
        --under "litter=sh -c 'setsid sleep 60 & echo \$! >ids; exec \$0'"
    measured plain
    explained error 'the wrapper exited with 3: c.conf: two, three'
    explained closed "the wrapper lost the worker's channel*"
    explained never '*never started the worker'
    explained detached '*in the background'
    explained behind '*in the background'
    explained late 'after the worker was done, the wrapper exited with 4'
    explained junk 'the wrapper cannot be started: Exec format error'
    explained litter 'the wrapper left a process behind (sleep)*'
    none_left 1
}

@test "a sandbox that hides the worker is explained without its path" {
    need_namespaces
    one_row --under "blind=bwrap --ro-bind / / --tmpfs '$BUILD'"
    explained blind "the wrapper cannot see the worker's file*"
    run ! grep -rF "$BUILD" r
}

@test "a wrapper that changes the affinity is explained, and not overruled" {
    (($(nproc) > 1)) || skip "one CPU"
    read -r first second _ < <(allowed_cpus)
    one_row --cpu "$first,$second" --under "moved=taskset -c $first" \
        --under "wide=taskset -c $first,$second"
    measured "moved cpu=$first"
    explained "moved cpu=$second" "the wrapper moved the worker from CPU $second to CPU $first;*"
    explained wide "the wrapper widened the worker's affinity*"
    [ "$(meta method.lost_workers)" = 0 ]
}

@test "a wrapper that hangs, before its worker or after, is waited for once and ended" {
    mkdir after
    (cd after && one_row --under "after=sh -c '\$0; $LINGER'" --condition after+seccomp-args) &
    one_row --under "before=sh -c 'trap \"\" TERM; $LINGER'" --condition before+seccomp-args
    wait $!
    explained 'before*' 'the wrapper hung: no worker answered within 10 s'
    measured plain
    none_left 1
    cd after
    explained 'after*' 'the wrapper hung: it did not end within 5 s*'
    none_left 1
}

@test "an interrupted or killed run ends what the wrapper started, and nothing else" {
    for signal in INT KILL; do
        : >ids
        # The driver inherits a child that is not its own.
        sh -c 'sleep 60 >/dev/null 2>&1 3>&- & echo $! >other; exec "$@"' sh \
            vdsobench run -o "r$signal" --case getppid \
            --under "w=sh -c 'setsid sleep 60 & echo \$! >>ids; $LINGER'" &
        timeout 20 sh -c 'until [ "$(wc -l <ids)" -eq 2 ]; do sleep 0.02; done'
        kill -"$signal" $!
        run wait $!
        timeout 20 sh -c 'while ps -p "$(paste -sd, ids)"; do sleep 0.02; done'
        kill "$(cat other)"
    done
}

@test "a bad name, command or library is refused before anything runs" {
    for name in plain all ssbd preload Big a+b a.b '' 1st "$(printf 'a%.0s' {1..33})"; do
        rejects "--under cannot name a condition '$name'" --under "$name=env"
    done
    rejects 'takes NAME=COMMAND' --under strace
    rejects 'the command is empty' --under 'a= '
    rejects 'within quotes' --under "a=sh -c 'x"
    rejects "cannot find a program 'no-such'" --under 'a=no-such -f'
    rejects "two wrappers are named 'a'" --under a=env --under a=nice
    rejects 'a condition has one wrapper' --under a=env --under b=nice --condition a+b
    rejects 'missing.so: No such file' --condition preload=missing.so
    rejects 'not a regular file' --condition preload=.
    echo one >x.so
    mkdir other && echo two >other/x.so
    rejects 'would both be named preload=x.so' --condition preload=x.so,preload=other/x.so
    rejects 'would both be named preload=x.so' --condition preload=x.so,preload=other/x.so+ssbd
    run -2 vdsobench boot --kernel none -o r -- --under a=env
    [[ $output == *'--under cannot work in a guest'* ]]
}

@test "a result keeps a command's program and options, and none of its values" {
    one_row --under "e=$(command -v env) -uhunter2 --unset=hunter2 KEY=hunter2,x nice -n 1"
    measured e
    [ "$(meta condition.e.wrapper)" = 'env -u... --unset=... ... -n ...' ]
    [[ $(meta command) == *" --under 'e=env -u... --unset=... ... -n ...'" ]]
    run ! grep -r hunter2 r
}

@test "only its condition's workers get a library, whatever its path, beside those of LD_PRELOAD" {
    mkdir 'a b:$c'
    cp "$LIBRARY" 'a b:$c/Lib++.so'
    cp "$LIBRARY" bare.so
    cp "$BUILD/tests/preload/planted_work.so" other.so
    MISBEHAVE=cached LD_PRELOAD=$PWD/other.so one_row \
        --condition 'preload=a b:$c/Lib++.so,preload=bare.so,preload=other.so'
    [ "$(summary entry=user condition)" = 'preload=Lib++.so preload=bare.so' ]
    [ "$(summary entry=kernel condition)" = plain ]
    explained preload=other.so 'the worker has this library loaded anyway'
    [ "$(meta condition.preload=Lib++.so.sha256)  -" = "$(sha256sum <"$LIBRARY")" ]
    vdsobench report r --format json >read.json
    grep -qF '"condition.preload=Lib++.so.sha256"' read.json
    grep -qF '"preload=Lib++.so"' read.json
}

@test "a library and no-rseq reach a worker whose wrapper clears the environment" {
    need_namespaces
    local box="bwrap --ro-bind / / --clearenv --setenv MISBEHAVE cached"
    one_row --under "box=$box --setenv ASAN_OPTIONS $ASAN_OPTIONS" \
        --condition "preload=$LIBRARY+box,box+no-rseq,no-rseq"
    [ "$(summary entry=user condition)" = box+preload=misbehaving.so ]
    [ "$(summary condition=box+no-rseq status)" = "$(summary condition=no-rseq status)" ]
}

@test "a library that is not loaded is explained, and one that crashes costs its own rows" {
    printf '%100s\n' text >text.so
    python3 -c 'import sys; b = bytearray(sys.stdin.buffer.read()); b[4] ^= 3; sys.stdout.buffer.write(b)' \
        <"$LIBRARY" >class.so
    MISBEHAVE=crash one_row --condition "preload=text.so,preload=class.so,preload=$LIBRARY"
    measured plain
    explained preload=text.so 'the loader did not preload the library: invalid ELF header'
    explained preload=class.so 'the loader did not preload the library: wrong ELF class*'
    explained preload=misbehaving.so 'the worker died: *' failed
    need_worker static
    rm -r r
    one_row --worker static --condition "preload=$LIBRARY"
    explained 'preload=*' 'a static worker has no loader*'
}
