#!/usr/bin/env bats
# Plug-ins as users build them. Their sources are here, or in tests/workloads/plugins/.
# shellcheck disable=SC2030,SC2031 # each test exports its own faults
load ../harness/run

HEADERS=$ROOT/workloads/plugin

compile() {
    cc -O2 -D_GNU_SOURCE -shared -fPIC -I"$HEADERS" "$@"
}

setup_file() {
    compile "$BATS_TEST_DIRNAME/plugins/faulty.c" -o "$BATS_FILE_TMPDIR/faulty.so"
    export FAULTY=$BATS_FILE_TMPDIR/faulty.so
}

# plugin FILE [OPTION...]: builds it from standard input, which follows the usual includes.
plugin() {
    { printf '#include <%s.h>\n' pthread stdlib string sys/syscall unistd vdsobench && cat; } |
        compile "${@:2}" -xc - -o "$1"
}

# one_call FILE CASE EXPRESSION
one_call() {
    plugin "$1" <<<"VDSOBENCH_LOOP(loop, $3) VDSOBENCH_CASES({\"$2\", loop})"
}

# Probes as any run does, and then times one short loop of each row.
quickest() {
    rm -rf r
    vdsobench run -o r --method fixed --iterations 10 --repeats 1 --events task-clock "$@" \
        >table 2>messages
}

# costs_its_row CASE REASON OPTION...: beside it, a built-in row is measured.
costs_its_row() {
    quickest --case 'getpid,faulty' --path libc "${@:3}"
    cat r/summary.csv
    [ "$(cut -d, -f1,7 r/summary.csv | xargs)" = "case,status getpid,ok $1,failed" ]
    grep "^$1,.*,plugin," r/summary.csv | grep -qF -- "$2"
    grep -qF -- "$2" messages
    run ! grep -r -e "$BATS_RUN_TMPDIR" -e 'my folder' r
}

@test "the guide's commands work as given, from an installed copy and from a checkout" {
    make -s -C "$ROOT" --assume-old=shipped install BUILD="$BUILD" DESTDIR="$PWD" PREFIX=/usr
    block() {
        awk -v fence="\`\`\`$1" '$0 == fence { on = ++n == '"$2"'; next } /^```/ { on = 0 } on' \
            "$ROOT/docs/guides/timing-your-own-calls.md"
    }
    block c 1 >mine.c
    (($(wc -l <mine.c) <= 15))
    # CPATH stands for the compiler's own search of /usr/include.
    block sh 1 | sed 's/vdsobench run/& --time 0.05 -o r/' >commands
    CPATH=$PWD/usr/include PATH=$PWD/usr/bin:$PATH run -0 sh -e commands
    grep -E '^getuid +(≤)?[0-9]' <<<"$output"
    [ "$(summary '' case)" = "getpid getppid invalid-syscall empty-loop getuid sched-yield" ]
    [ "$(summary '' status)" = ok ]
    rm mine.so
    ln -s "$ROOT/workloads" .
    block sh 2 | sh -e
    cc -O2 -shared -fPIC -Iusr/include usr/share/vdsobench/skeleton.c -o skeleton.so
    run -0 vdsobench list --plugin mine.so --plugin skeleton.so
    [[ $(xargs -0 <<<"$output" | tr -s ' \n' ' ') == *"plug-ins: getuid libc syscall sched-yield libc my-read-1 libc syscall my-read-4096 libc syscall Paths:"* ]]
}

@test "the header is clean as C99, C11 and C++, and works hidden and unoptimised" {
    cat >mine.c <<'END'
#include <unistd.h>
#include <vdsobench.h>
VDSOBENCH_LOOP(loop, getuid())
VDSOBENCH_CASES({NAME, loop})
END
    flags=(-Wall -Wextra -pedantic -Wshadow -Wconversion -Werror -O0 -fvisibility=hidden -shared -fPIC -I"$HEADERS")
    built=()
    for way in cc:c:c99 cc:c:c11 c++:c++:c++11 c++:c++:c++20 clang:c:c99 clang:c++:c++17; do
        IFS=: read -r compiler language standard <<<"$way"
        command -v "$compiler" || continue
        name=way-${#built[@]}
        "$compiler" -x "$language" -std="$standard" "${flags[@]}" -DNAME="\"$name\"" mine.c -o "$name.so"
        built+=(--plugin "$name.so")
    done
    cc -std=c99 "${flags[@]}" "$HEADERS/skeleton.c" -o skeleton.so
    quickest --case 'way-*' "${built[@]}"
    [ "$(summary '' case | wc -w)" -eq $((${#built[@]} / 2)) ]
    [ "$(summary '' status)" = ok ]
}

@test "a plug-in with the released layout loads, with each field in its place" {
    cc -O2 -shared -fPIC "$BATS_TEST_DIRNAME/plugins/released.c" -o released.so
    quickest --plugin released.so --case 'released*' --path all
    [ "$(summary 'status=ok' path)" = "libc vdso" ]
    [ "$(summary 'path=syscall' reason)" = "released failed: No such file or directory" ]
    [ "$(summary 'path=inline' reason)" = "released failed: Operation not permitted" ]
    [ "$(summary 'case=released-second' reason)" = "the vDSO has no absent" ]
}

@test "its rows get entry, conditions, counters, latency, a report and a verdict" {
    need_seccomp
    mkdir 'my folder'
    one_call 'my folder/Enters Here.so' enters 'getuid()'
    one_call stays.so stays 'rand()'
    quick --plugin "$PWD/my folder/Enters Here.so,stays.so" --case 'enters,st*' --latency \
        --condition seccomp-args --events task-clock
    [ "$(summary '' case)" = "enters stays" ]
    [ "$(summary '' suite)" = plugin ]
    [ "$(summary 'case=enters' entry)" = kernel ]
    [ "$(summary 'case=stays' entry)" = user ]
    [ "$(summary 'condition=seccomp-args' status)" = ok ]
    [ "$(summary 'case=enters condition=plain' first_call_ns)" != "" ]
    [ "$(query counters '' case)" = "enters stays" ]
    [ "$(meta plugin.stays.so.sha256)  stays.so" = "$(sha256sum stays.so)" ]
    [ "$(meta plugin.enters_here.so.sha256)" != "no such line" ]
    [[ $(meta command) == *" --plugin 'Enters Here.so,stays.so' "* ]]
    run ! grep -r 'my folder' r
    vdsobench report r | grep -q '^enters '

    mv r base
    one_call stays.so stays 'getuid()'
    quick --plugin stays.so --case stays
    run -1 vdsobench compare base r
    grep -E '^stays .*fallback' <<<"$output"
    [[ $output == *plugin.stays.so.sha256* ]]
}

@test "only the workers of its own rows load it, and each thread sets up its own state" {
    threads=$(($(allowed_cpus | wc -w) > 1 ? 2 : 1))
    PLUGIN_LOG=$PWD/log quickest --plugin "$FAULTY" --case getpid
    # To list its cases.
    [ "$(wc -l <log)" -eq 1 ]
    rm -r r log
    PLUGIN_LOG=$PWD/log quick --plugin "$FAULTY" --case getpid,faulty --path libc --threads $threads
    [ "$(summary '' status)" = ok ]
    [ -z "$(comm -12 <(query samples row=0 process | xargs -n1 | sort) \
        <(query samples row=1 process | xargs -n1 | sort))" ]
    diff <(sed -n 's/^set_up //p' log | sort -u) <(sed -n 's/^before_batch //p' log | sort -u)
    [ "$(awk '$1 == "tear_down" { print $2 == $3 }' log | sort -u | wc -l)" -eq $threads ]
}

@test "a crash, an exit or a closed descriptor costs its row, and the reason says where" {
    for place in constructor set_up before_batch loop tear_down; do
        row=faulty where="in the plug-in's $place"
        [ $place != constructor ] || row=faulty.so where="while loading the plug-in"
        export PLUGIN_PLACE=$place
        PLUGIN_FAULT=crash costs_its_row $row "the worker died: Aborted, $where" --plugin "$FAULTY"
        [[ $place == @(constructor|loop) ]] || continue
        PLUGIN_FAULT='exit' costs_its_row $row "exited early, with status 0, $where" --plugin "$FAULTY"
        PLUGIN_FAULT=close costs_its_row $row "descriptors were closed, $where" --plugin "$FAULTY"
    done
    PLUGIN_FAULT=replace costs_its_row faulty "descriptors were closed, in the plug-in's tear_down" \
        --plugin "$FAULTY"
}

@test "endless output is a hang, and one line of it is shown" {
    PLUGIN_PLACE=constructor PLUGIN_FAULT=flood costs_its_row faulty.so \
        "s, while loading the plug-in" --plugin "$FAULTY"
    [[ $(summary case=faulty.so reason) == "the worker hung for "* ]]
    [ "$(grep -c 'faulty.so printed: to standard error$' messages)" -eq 1 ]
    run ! grep 'to standard output' table messages
}

@test "a file that cannot be loaded leaves one failed row with the cause, and no folder" {
    mkdir 'my folder'
    file="$PWD/my folder/bad.so"
    plugin "$file" <<<'const struct vdsobench_descriptor vdsobench_plugin = {2, 1};'
    costs_its_row bad.so "has interface version 2, and this vdsobench 1" --plugin "$file"
    plugin "$file" <<<'int nothing;'
    costs_its_row bad.so "has no symbol vdsobench_plugin" --plugin "$file"
    one_call "$file" faulty '({ extern int absent(void); absent(); })'
    costs_its_row bad.so "plug-in: bad.so: undefined symbol: absent" --plugin "$file"
    # The other ELF class.
    printf '\1' | dd of="$file" bs=1 seek=4 conv=notrunc status=none
    costs_its_row bad.so "bad.so: wrong ELF class" --plugin "$file"
    cp "$HEADERS/skeleton.c" "$file"
    costs_its_row bad.so "bad.so: invalid ELF header; build it with cc -O2 -shared" --plugin "$file"
    compile -c "$HEADERS/skeleton.c" -o "$file"
    costs_its_row bad.so "; build it with cc -O2 -shared -fPIC" --plugin "$file"
    cp "$FAULTY" "$file"
    PLUGIN_PLACE=constructor PLUGIN_FAULT=grow PLUGIN_FILE=$file costs_its_row faulty \
        "file changed during the run" --plugin "$file"
}

@test "a static worker costs only the plug-in's rows for that worker" {
    need_worker static
    quickest --plugin "$FAULTY" --case faulty,getpid --path libc --worker native,static
    [ "$(summary 'status=ok worker=native' case)" = "getpid faulty" ]
    [ "$(summary 'status=ok worker=static' case)" = getpid ]
    [ "$(summary 'case=faulty.so' reason)" = "a static worker cannot load plug-ins" ]
}

@test "compare passes no result whose plug-in did not load, whichever path was asked for" {
    need_seccomp
    # As under emulation, so that no verdict depends on a time.
    export VDSOBENCH_GUEST=tcg
    for name in base new broken broken-too; do
        [[ $name != broken* ]] || export PLUGIN_PLACE=constructor PLUGIN_FAULT=crash
        quick --plugin "$FAULTY" --case faulty,getpid --path syscall,libc --events task-clock
        mv r $name
    done
    grep -q '^faulty.so,syscall,.*,failed,' broken/summary.csv
    run -0 vdsobench compare base new
    run vdsobench compare base broken
    ((status == 1 || status == 3))
    run vdsobench compare broken broken-too
    ((status == 1 || status == 3))
}

@test "a name that is odd or taken costs its own row" {
    one_call first.so shared 'getuid()'
    plugin names.so <<END
VDSOBENCH_LOOP(loop, getuid())
VDSOBENCH_CASES({"good", loop}, {"good", loop}, {"getpid", loop}, {"getrandom-99", loop},
    {"shared", loop}, {0, loop}, {"$(printf 'a%.0s' {1..64})", loop}, {"Upper", loop}, {"a,b", loop},
    {"a*\"\033\377", loop}, {"idle"}, {"getrandom-nonblock", loop})
END
    quickest --plugin first.so,names.so --case '*o[on]*,shared' --path libc
    [ "$(summary 'suite=plugin status=ok' case)" = "shared good getrandom-nonblock" ]
    for expected in "2 'good' is taken" "3 'getpid' is taken" "4 'getrandom-99' is taken" \
        "5 taken by another plug-in" "6 is empty" "7 longer than 63" "8 'Upper' must start" \
        "9 'a,b' must" '10 a*""\x1b\xff' "11 'idle' has no loop"; do
        grep "^names.so:${expected%% *},.*,failed," r/summary.csv | grep -F "${expected#* }"
    done
    vdsobench report r >/dev/null
}

@test "a failing call, an emptied loop and a loop that ignores its count get no figure" {
    plugin bad.so <<'END'
static unsigned made;
static uint32_t once(const struct vdsobench_call *call, uint32_t count) { getuid(); return count; }
static uint32_t fixed(const struct vdsobench_call *call, uint32_t count) { usleep(500); return count; }
static uint32_t miscounts(const struct vdsobench_call *call, uint32_t count) { return count + 1; }
static const char *mute(struct vdsobench_call *call) { return ""; }
VDSOBENCH_LOOP(fails, close(-1))
VDSOBENCH_LOOP(negative, -EINVAL)
VDSOBENCH_LOOP(silent, -1)
VDSOBENCH_LOOP(seldom, ++made == 1000 ? close(-1) : rand())
VDSOBENCH_LOOP(folded, strlen("abc"))
VDSOBENCH_LOOP(hoisted, pthread_self() != 0)
VDSOBENCH_CASES({"x-fails", fails}, {"x-negative", negative}, {"x-silent", silent},
    {"x-seldom", seldom}, {"x-folded", folded}, {"x-hoisted", hoisted}, {"x-once", once},
    {"x-fixed", fixed}, {"x-miscounts", miscounts}, {"x-mute", fails, .set_up = mute})
END
    PLUGIN_REASON='no "device", sorry' quickest --plugin "bad.so,$FAULTY" --case 'x-*,faulty,getpid'
    [ "$(summary 'status=ok' case)" = getpid ]
    [ "$(summary 'suite=plugin' ns)" = "" ]
    for expected in "x-fails failed: Bad file" "x-negative failed: Invalid argument" \
        "x-silent set no errno" "x-seldom worked at first" "x-folded compiler removed" \
        "x-hoisted compiler removed" "x-once its loop" "x-fixed as long for no calls" \
        "x-miscounts miscounted" "x-mute empty reason" 'faulty no ""device"", sorry'; do
        grep "^${expected%% *}," r/summary.csv | grep -F "${expected#* }"
    done
}

@test "a call that fails in the entry probe's child is not taken to stay in user space" {
    need_seccomp
    plugin shy.so <<'END'
static pid_t owner;
static const char *claim(struct vdsobench_call *call) { owner = owner ?: getpid(); return NULL; }
VDSOBENCH_LOOP(loop, owner == getpid() ? 0 : -EBUSY)
VDSOBENCH_CASES({"shy", loop, .set_up = claim})
END
    quickest --plugin shy.so --case shy
    [ "$(summary status=ok entry)" = unknown ]
}

@test "a bare name is a file, and a missing one stops the run before it starts" {
    rejects "cannot read libc.so.6: No such file" --plugin libc.so.6
    rejects "the plug-in . is not a regular file" --plugin .
    mkdir other
    one_call other/faulty.so other 'getuid()'
    rejects "two plug-ins are named 'faulty.so'" --plugin "$FAULTY,other/faulty.so"
    run -2 vdsobench list --plugin absent.so
}

@test "-1 is a failure in an unsigned of 32 bits, and data in a narrower one" {
    plugin sizes.so <<'END'
static struct { unsigned bits : 3; } field;
VDSOBENCH_LOOP(wide, (unsigned)close(-1))
VDSOBENCH_LOOP(narrow, (uint16_t)close(-1))
VDSOBENCH_LOOP(low_half, 0xffffffffULL + (close(-1) + 1))
VDSOBENCH_LOOP(pointer, (close(-1), &field))
VDSOBENCH_LOOP(bits, close(-1), field.bits)
VDSOBENCH_CASES({"x-wide", wide}, {"x-narrow", narrow}, {"x-low", low_half},
    {"x-pointer", pointer}, {"x-bits", bits})
END
    quickest --plugin sizes.so --case 'x-*'
    [ "$(summary status=ok case)" = "x-narrow x-low x-pointer x-bits" ]
    [ "$(summary case=x-wide reason)" = "x-wide failed: Bad file descriptor" ]
}

@test "a call enters the kernel if any of eight does, before the timing and after it" {
    need_seccomp
    plugin some.so <<'END'
static unsigned made;
VDSOBENCH_LOOP(one_in, ++made % call->argument ? rand() : getppid())
VDSOBENCH_LOOP(all_but, ++made % call->argument ? getppid() : rand())
VDSOBENCH_CASES({"x-1", one_in, .argument = 1}, {"x-2", one_in, .argument = 2},
    {"x-4", one_in, .argument = 4}, {"x-5", one_in, .argument = 5},
    {"x-most", all_but, .argument = 8}, {"x-rare", one_in, .argument = 100})
END
    quickest --plugin some.so --case 'x-*'
    [ "$(summary entry=user case)/$(summary entry=kernel case)" = "x-rare/x-1 x-2 x-4 x-5 x-most" ]
    [ "$(meta entry.changed_rows)" = 0 ]
}

@test "a call of over 100 ms is refused" {
    one_call slow.so faulty 'usleep(101000)'
    costs_its_row faulty " ms, and may take at most 100 ms" --plugin slow.so
}

@test "a slow call's overrun is announced before the timing" {
    # Only the second set-up of a process, which is for the sizing, makes it slow.
    plugin slow.so <<'END'
static int set_ups;
static const char *count(struct vdsobench_call *call) { set_ups++; return NULL; }
static pid_t owner;
static __attribute__((constructor)) void load(void) { owner = getpid(); }
VDSOBENCH_LOOP(loop, set_ups == 2 && getpid() == owner ? usleep(40000) : getuid())
VDSOBENCH_CASES({"slow", loop, .set_up = count})
END
    run -0 vdsobench run -o r --time 0.05 --plugin slow.so --case slow,getpid
    [[ $output == *"will overrun its time, and take about "*" s: one call of slow by libc takes"* ]]
}

@test "a wrapper that hides the file is told to bind its folder" {
    bwrap --ro-bind / / true || skip "bubblewrap does not work here"
    quickest --plugin "$FAULTY" --case faulty \
        --under "boxed=bwrap --ro-bind / / --dev /dev --tmpfs $BATS_FILE_TMPDIR"
    [ "$(summary status=ok condition)" = plain ]
    [[ $(summary condition=boxed reason) == *"faulty.so: "*"must bind its folder" ]]
}

@test "a call that sleeps has no cycles, and keeps its time as run" {
    plugin nap.so <<'END'
VDSOBENCH_LOOP(nap, usleep(200))
VDSOBENCH_LOOP(busy, getuid())
VDSOBENCH_CASES({"nap", nap}, {"busy", busy})
END
    quick --plugin nap.so --case nap,busy
    [ "$(summary 'traits=*sleeps*' case)" = nap ]
    [ "$(summary case=nap cycles)/$(summary case=nap status)" = /ok ]
    [[ $(summary case=nap gap_share) == 0 || $(meta emulated) == yes ]]
}
