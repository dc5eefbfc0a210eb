#!/usr/bin/env bats
# A pipe in place of a file is read where that makes sense, and otherwise refused at once.
load nothing-lost
load images

# refuses MESSAGE ARGUMENT...
refuses() {
    run -2 timeout 20 vdsobench "${@:2}"
    says "$1"
}

@test "a pipe is no worker and no folder" {
    mkfifo -m 755 pipe
    refuses "./pipe" run --worker ./pipe -o out
    refuses "./pipe" doctor --worker ./pipe
    refuses "./pipe" verify --worker ./pipe
    refuses "pipe: Not a directory" run -o pipe
    refuses "pipe: Not a directory" import post.txt -o pipe
    refuses "pipe: Not a directory" report fast -o pipe
    refuses "pipe is not a folder" summarize pipe
}

@test "a pipe is no program for a guest" {
    [[ $(uname -m) == @(x86_64|aarch64) ]] || skip "guests are x86-64 or arm64"
    mkdir programs && mkfifo -m 755 programs/vdsobench
    fake_kernel >vmlinuz
    boot=(boot --accel tcg --kernel vmlinuz --qemu "$BATS_TEST_DIRNAME/mock-qemu.sh" -o out)
    refuses "programs/vdsobench is a pipe" "${boot[@]}" --programs programs
    refuses "programs/vdsobench" "${boot[@]}" -- --worker programs/vdsobench
}

@test "imported text and accepted costs may come from a pipe" {
    vdsobench import <(cat post.txt) -o named
    vdsobench import - -o piped < <(cat post.txt)
    cmp {named,piped}/1/summary.csv
    run -1 vdsobench compare fast slow
    run -0 vdsobench compare fast slow --accept <(printf 'cpu_model,changed,calls,ns\n*,*,*,1000\n')
}

@test "a dump goes into a pipe that is read, and refuses one that is not" {
    grep -qF '[vdso]' /proc/self/maps || skip "no vDSO here"
    vdsobench inspect --dump whole
    { vdsobench inspect --dump /dev/fd/4 4>&1 >/dev/null; } | cmp - whole
    mkfifo pipe
    refuses "pipe is a pipe that nothing reads" inspect --dump pipe
}

@test "a dump is whole or empty, so that it can be repeated" {
    grep -qF '[vdso]' /proc/self/maps || skip "no vDSO here"
    vdsobench inspect --dump whole
    for signal in INT TERM HUP; do
        stopped_at fwrite vdsobench inspect --dump $signal
        dies_of $signal
        cmp whole $signal
    done
    stopped_at fwrite vdsobench inspect --dump again
    dies_of KILL
    run -2 bash -c 'ulimit -f 1; vdsobench inspect --dump again'
    says "File too large"
    vdsobench inspect --dump again
    cmp whole again
}
