#!/usr/bin/env bats
# The condition seccomp=FILE. test_profile.c has what the rules mean, and their errors.
load run

setup() {
    grep -q '^Seccomp:.0' /proc/self/status || skip "this process has a seccomp filter already"
    cd "$BATS_TEST_TMPDIR" || return
}

# deny CALL,... ACTION [MORE]: p.json, which allows all else.
deny() {
    echo "{\"defaultAction\": \"SCMP_ACT_ALLOW\", \"syscalls\":
        [{\"names\": [\"${1//,/\", \"}\"], \"action\": \"SCMP_ACT_$2\"${3:+, $3}}]}" >p.json
}

export_bpf() {
    python3 "$BATS_TEST_DIRNAME/export_bpf.py" "$@"
}

# priced OPTION...: a run under p.json, in which no row fails.
priced() {
    rm -rf r
    vdsobench run -o r --method fixed --iterations 20 --repeats 1 --condition seccomp=p.json "$@" \
        >table 2>messages
    [ "$(summary status=failed case)" = "no such line" ]
}

under() {
    summary "condition=seccomp=* $1" "$2"
}

@test "the documented profile is priced against plain, and recorded without its folder" {
    mkdir 'my secrets'
    # shellcheck disable=SC2016 # a fence, and no command
    sed -n '/^```json$/,/^```$/{/^```/!p}' "$ROOT/docs/reference/profiles.md" >'my secrets/a+b.json'
    vdsobench run -o r --time 0.05 --case getppid --path libc \
        --condition "seccomp=$PWD/my secrets/a+b.json+no-rseq,seccomp=$PWD/my secrets/a+b.json"
    [ "$(summary 'status=ok added_ns=?* condition=*json' condition)" = seccomp=a+b.json ]
    [ "$(meta condition.seccomp=a+b.json.sha256)  -" = "$(sha256sum <'my secrets/a+b.json')" ]
    [[ $(meta command) == *'seccomp=a+b.json+no-rseq,seccomp=a+b.json'* ]]
    run -1 grep -r secrets r
}

@test "exported BPF is installed as it is, in the workers that time" {
    export_bpf bpf native 50001 getpid >p.bpf
    ASAN_OPTIONS=detect_leaks=0 strace -f -qq -e trace=seccomp -o trace \
        vdsobench run -o r --time 0.05 --case 'getp*' --path libc --condition seccomp=p.bpf
    length=$(($(wc -c <p.bpf) / 8))
    [ "$(meta condition.seccomp=p.bpf.instructions)" = $length ]
    # Two probe, one counts, and three or more time.
    [ "$(grep -c "SPEC_ALLOW, {len=$length," trace)" -ge 6 ]
    [ "$(under status=ok case)" = getppid ]
    [ "$(under case=getpid reason)" = "the profile denies getpid (errno 1, Operation not permitted)" ]
}

@test "a denied call is never timed, however it is denied, and the other rows go on" {
    for way in 'ERRNO/"errnoRet": 0/errno 0, a false success' 'KILL//kill' 'KILL_PROCESS//kill' TRAP//trap; do
        IFS=/ read -r action more verdict <<<"$way"
        deny getppid "$action" "$more"
        priced --case 'getp*'
        [ "$(under status=ok case)" = getpid ]
        [ "$(under case=getppid status)/$(under case=getppid entry)" = unavailable/unknown ]
        [ "$(under case=getppid reason)" = "the profile denies getppid ($verdict)" ]
    done
}

@test "a rule on an argument costs only the rows that match, by any path that falls back" {
    deny clock_gettime ERRNO '"args": [{"index": 0, "value": 2, "op": "SCMP_CMP_EQ"}]'
    priced --case 'clock-gettime-*-cputime'
    [ "$(under status=ok case)" = clock-gettime-thread-cputime ]
    [ "$(under 'reason=*clock_gettime*' path)" = "libc vdso syscall" ]
}

@test "an allow-list of the documented needs is enough, and its ENOSYS is no invalid call" {
    needs=$(sed -n 's/^| every worker |//p' "$ROOT/docs/reference/profiles.md" | tr -d '` |')
    deny "$needs,getppid" ALLOW
    sed -i '1s/SCMP_ACT_ALLOW/SCMP_ACT_KILL_PROCESS/' p.json
    [ -x "$BUILD/vdsobench-worker-static" ] || skip "no static worker"
    priced --case getppid,invalid-syscall,empty-loop --worker static --latency
    [ "$(under status=ok case)/$(under status=ok entry)" = "getppid empty-loop/kernel user" ]
    [[ $(under case=invalid-syscall reason) == *'system call 9999 (errno 38'* ]]
}

@test "all the calls that the worker needs and is denied are named" {
    deny write,getrusage ERRNO '"errnoRet": 0'
    priced --case getppid
    [[ $(under '' reason) == *'the worker itself needs: write (errno 0'*'), getrusage (errno 0'* ]]
    [ "$(summary status=ok condition)" = plain ]
}

@test "entry and resolution are known under a profile that kills for their probes" {
    deny prctl,seccomp,clone,wait4,getpid,clock_getres,perf_event_open KILL_PROCESS
    priced --case getppid,clock-gettime-monotonic-coarse --path libc --events task-clock
    [ "$(under status=ok entry)" = "$(summary condition=plain entry)" ]
    [ "$(under status=ok resolution_ns)" = "$(summary condition=plain resolution_ns)" ]
    [ "$(under case=getppid entry)" = kernel ]
    grep -q 'nothing is counted under seccomp=p.json, which denies perf_event_open (kill)' messages
}

@test "set-up may fall back from clone3 to clone, and a denial of both is named" {
    deny clone3 ERRNO '"errno": "ENOSYS"'
    priced --case switch-threads
    [ "$(under '' status)" = "$(summary condition=plain status)" ]
    [ "$(under '' status)" = ok ] || skip "no partner threads here"
    deny clone3,clone KILL
    priced --case switch-threads,getppid --threads 1,2
    [ "$(under status=ok case)/$(under status=ok threads)" = getppid/1 ]
    [[ $(under 'threads=1 case=switch*' reason) == *' denies clone'*'(kill), which the set-up needs' ]]
}

@test "a case that starts a thread needs futex, whether or not its join waits" {
    deny futex ERRNO
    priced --case switch-threads,switch-processes
    [ "$(summary condition=plain status)" = ok ] || skip "no partners here"
    [ "$(under status=ok case)" = switch-processes ]
    [[ $(under case=switch-threads reason) == *'denies futex (errno 1'*'which the set-up needs' ]]
}

# uid_plugin EXPRESSION: p.so, with the case uid.
uid_plugin() {
    cc -O2 -shared -fPIC -I"$ROOT/workloads/plugin" -include unistd.h -include vdsobench.h -xc - \
        -o p.so <<<"static int made; VDSOBENCH_LOOP(loop, $1) VDSOBENCH_CASES({\"uid\", loop})"
}

@test "a denial that keeps a plug-in from loading is named, and one that does not is no obstacle" {
    uid_plugin 'getuid()'
    for action in ERRNO KILL; do
        deny openat $action
        priced --plugin p.so --case uid,getppid
        [ "$(under status=ok case)" = getppid ]
        [[ $(under case=uid reason) == *'denies openat ('*'), which loading the plug-in needs' ]]
    done
    deny getrandom ERRNO
    priced --plugin p.so --case uid
    [ "$(under '' status)" = ok ]
}

@test "a kill for a call that the trial missed is put down to the profile" {
    uid_plugin '++made == 100 ? getuid() : getppid()'
    deny getuid KILL_PROCESS
    vdsobench run -o r --method fixed --iterations 200 --repeats 1 --plugin p.so --case uid \
        --condition seccomp=p.json
    [[ $(under status=failed reason) == "the profile killed the worker "*"in the plug-in's loop" ]]
}

@test "32-bit calls need their architecture in the profile" {
    [ -x "$BUILD/vdsobench-worker-i386" ] || skip "no i386 worker"
    deny mount ERRNO
    priced --case getppid --worker native,i386 --path libc,int80
    [ "$(summary 'condition=plain worker=native' status)" = ok ] || skip "this kernel has no 32-bit entry"
    [[ $(under 'worker=i386 path=libc' reason) == *'does it lack SCMP_ARCH_X86?' ]]
    [ "$(under 'worker=native path=int80' reason)" = "the profile denies getppid on x86 (kill)" ]
    sed -i '1s/{/{"architectures": ["SCMP_ARCH_X86"],/' p.json
    priced --case getppid --worker native,i386 --path libc,int80
    [ "$(under 'status=ok path=libc' worker)/$(under status=ok path)" = "native i386/libc int80" ]
}

@test "a file that is no usable profile is refused before anything runs" {
    export_bpf bpf native 50001 getpid >whole
    head -c -3 whole >p && rejects "p: its $(wc -c <p) bytes end within" --condition seccomp=p
    head -c -8 whole >p && rejects "the program is truncated" --condition seccomp=p
    for _ in $(seq 600); do echo whole; done | xargs cat >p
    rejects "the kernel takes at most 4096" --condition seccomp=p
    export_bpf bpf ppc64le 50001 getpid >p && rejects "is for SCMP_ARCH_PPC64LE" --condition seccomp=p
    export_bpf bpf native 7fc00000 getpid >p && rejects "SECCOMP_RET_USER_NOTIF" --condition seccomp=p
    export_bpf pfc native 50001 getpid >p && rejects "p is libseccomp's pseudo" --condition seccomp=p
    echo 'defaultAction: SCMP_ACT_LOG' >p && rejects "p is YAML" --condition seccomp=p
    : >p && rejects "p is empty" --condition seccomp=p
    rejects "neither JSON nor" --condition "seccomp=$BUILD/vdsobench-preload.so"
    rejects "cannot read absent" --condition seccomp=absent
    deny read NOTIFY
    rejects "p.json: syscalls[0] (read): the action SCMP_ACT_NOTIFY" --condition seccomp=p.json
    rejects "has two seccomp filters" --condition seccomp=whole+seccomp-args
    mkdir other && cp whole other
    rejects "would both be named seccomp=whole" --condition seccomp=whole+ssbd,seccomp=other/whole
}

@test "JSON as Windows saves it gives the same rules, and an unknown call is announced once" {
    deny getppid,getpppid TRAP
    sed 's/$/\r/' p.json | iconv -t UTF-16 >saved && mv saved p.json
    priced --case getppid --condition seccomp=p.json+no-rseq
    [ "$(under 'condition=*json' reason)" = "the profile denies getppid (trap)" ]
    [ "$(grep -c "seccomp=p.json: left out.*: 'getpppid'$" messages)" = 1 ]
}

@test "compare shows that a name held another profile, and not that only one side had it" {
    for side in a b c; do synthesize $side; done
    sed -i '$i condition.seccomp=p.json.sha256,aaaa' a/meta.csv
    sed -i '$i condition.seccomp=p.json.sha256,bbbb' b/meta.csv
    vdsobench compare a b | grep -F 'condition.seccomp=p.json.sha256: aaaa → bbbb'
    run -0 vdsobench compare a c
    [[ $output != *sha256* ]]
}
