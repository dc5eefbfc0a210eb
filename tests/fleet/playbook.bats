#!/usr/bin/env bats
# The installed playbook against real SSH servers.
load ../common
load ../ordinary_user
load hosts

setup_file() {
    make_work_folder
    prepare_hosts
    for host in node1 node2 node3; do start_host $host; done
    make -s -C "$ROOT" BUILD="$BUILD" install PREFIX="$BATS_FILE_TMPDIR/a prefix"
    export PLAYBOOK="$BATS_FILE_TMPDIR/a prefix/share/vdsobench/ansible/measure.yml"
}

teardown_file() {
    stop_hosts
    rm -rf "$WORK"
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir group_vars
    cat >group_vars/all.yml <<'END'
vdsobench_run_options: --time 0.3 --case 'clock-gettime-monotonic,getpp*'
vdsobench_verify_options: --time 0.2 --case clock-gettime-monotonic
END
}

# Ends with status 99 if Ansible warned, or left a file in its temporary folder.
play() {
    ansible-playbook -i hosts.ini "$@" </dev/null 2>&1 | tee "$BATS_TEST_TMPDIR/log"
    local status=${PIPESTATUS[0]}
    if grep -q 'WARNING\]' "$BATS_TEST_TMPDIR/log" || find "$ANSIBLE_LOCAL_TEMP" -mindepth 1 | grep .; then
        return 99
    fi
    return "$status"
}

measure() {
    play "$PLAYBOOK" -e "vdsobench_phase='$1'" "${@:2}"
}

names_in() {
    find "$1" -mindepth 1 -maxdepth 1 -printf '%f\n' | sort | paste -sd' '
}

nothing_left_on() {
    [ -z "$(find "$WORK/$1/tmp" "$WORK/$1/.ansible/tmp" -mindepth 1)" ]
}

copy_build() {
    mkdir "$1"
    cp "$BUILD"/vdsobench-* "$1"
}

RESULT='counters.csv doctor.json meta.csv summary.csv verify.ktap'

@test "a host that is down is recorded, compare names it, and a rerun measures it alone" {
    for host in node1 node2 node3; do inventory_line $host; done >hosts.ini
    run -0 measure before
    [ "$(names_in before)" = 'node1 node2 node3' ]

    stop_host node2
    run -2 measure after
    for host in node1 node3; do
        [ "$(names_in after/$host)" = "$RESULT" ]
        grep -qx "host,$host" after/$host/meta.csv
        grep -q '^ *ok ' after/$host/verify.ktap
        [ "$(jq -r .host.linkage after/$host/doctor.json)" = dynamic ]
        nothing_left_on $host
    done
    [ "$(names_in after/node2)" = failed.txt ]
    [[ $(head -n 1 after/node2/failed.txt) == 'unreachable: '*'Connection refused'* ]]
    run ! vdsobench compare before after --threshold 1000 --floor 10000
    [[ $output == *'node2: missing'*unreachable* ]]

    start_host node2
    for host in node1 node2 node3; do inventory_line $host; done >hosts.ini
    cp -r after/node1 kept
    visits=$(logins node1)
    run -0 measure after
    [ "$(names_in after)" = 'node1 node2 node3' ]
    [ "$(names_in after/node2)" = "$RESULT" ]
    [ "$(logins node1)" = "$visits" ]
    diff -r kept after/node1

    run -0 vdsobench compare before after --threshold 1000 --floor 10000
    run -1 vdsobench compare before after --threshold 1000 --floor 10000 --expect-reboot
    [[ $output == *'node[1-3]: not rebooted'* ]]
}

@test "hosts that fail or hang are recorded and cleaned up, and stop no other" {
    {
        inventory_line node1 "vdsobench_run_options='--case no-such-case'"
        inventory_line node2 "vdsobench_run_options='--time 60'" vdsobench_timeout=5
        inventory_line node3
    } >hosts.ini
    run -2 measure phase
    [[ $(head -n 1 phase/node1/failed.txt) == 'failed: vdsobench run ended with status 2'*no-such-case* ]]
    [[ $(head -n 1 phase/node2/failed.txt) == 'failed: vdsobench '*' did not end within 5 s' ]]
    [ "$(names_in phase/node1)" = failed.txt ]
    [ "$(names_in phase/node3)" = "$RESULT" ]
    nothing_left_on node1
    nothing_left_on node2
}

# shellcheck disable=SC2016 # it must stay text
@test "raw samples come on request, with the host's own libc, into a folder of any name" {
    inventory_line node1 >hosts.ini
    run -0 measure 'new kernel/$(6.12)' -e vdsobench_samples=true
    cd 'new kernel/$(6.12)'
    grep -qx 'worker.native.linkage,dynamic' node1/meta.csv
    grep -qxF 'label,$(6.12)' node1/meta.csv
    cp node1/summary.csv fetched.csv
    vdsobench summarize node1
    cmp fetched.csv node1/summary.csv
}

@test "the guide's upgrade play leaves alone a host that has no baseline" {
    {
        inventory_line node1
        inventory_line node2 "vdsobench_run_options='--case no-such-case'"
    } >hosts.ini
    ln -s "$(dirname "$PLAYBOOK")" installed
    # The guide's play, with a marker in place of its upgrade and reboot.
    awk '/^```yaml/ { on = 1; next } /^```/ && on { exit } on' "$ROOT/docs/guides/gating-upgrades.md" |
        sed -e "s,/usr/local/share/vdsobench/ansible,installed," -e '/become: true/d' \
            -e '/^  tasks:/,/^$/c\  gather_facts: false\n  tasks: [raw: ": >upgraded", ]\n' >upgrade.yml
    ANSIBLE_SSH_USETTY=0 run -2 play upgrade.yml
    [ -e "$WORK/node1/upgraded" ]
    [ ! -e "$WORK/node2/upgraded" ]
    [ "$(names_in before/node2)" = failed.txt ]
    [ "$(names_in after)" = node1 ]
}

@test "a root login measures as nobody" {
    ((EUID == 0)) || skip "needs root"
    copy_build programs
    mv programs/vdsobench-static programs/vdsobench-driver
    printf '#!/bin/sh\nid -u >>%s/users\nexec ./vdsobench-driver "$@"\n' "$WORK" >programs/vdsobench-static
    chmod +x programs/vdsobench-static
    echo 'here ansible_connection=local vdsobench_programs=programs' >hosts.ini
    run -0 measure phase
    [ "$(names_in phase/here)" = "$RESULT" ]
    [ "$(sort -u "$WORK/users")" = 65534 ]
}

@test "a missing phase or build is named before any host is visited" {
    inventory_line node1 >hosts.ini
    visits=$(logins node1 || true)
    run -2 measure ''
    [[ $output == *vdsobench_phase=before* ]]
    run -2 measure phase -e vdsobench_programs=nowhere
    [[ $output == *'There is no vdsobench-static in'*nowhere* ]]
    [ "$(logins node1)" = "$visits" ]
}

# A build whose driver is a 32-bit program, which starts the real one. Its only worker is i386.
make_i686_build() {
    mkdir "$1"
    cp "$BUILD/vdsobench-static" "$1/vdsobench-driver"
    cp "$BUILD/vdsobench-worker-i386" "$1/vdsobench-worker"
    echo 'int main(int count, char **words) { return execv("vdsobench-driver", words); }' |
        $(command -v i686-linux-gnu-gcc || echo gcc -m32) -include unistd.h -xc - -static \
            -o "$1/vdsobench-static"
}

@test "each host takes the build for its architecture, and one that has none says so" {
    [ "$(uname -m)" = x86_64 ] || skip "needs x86-64"
    start_host narrow setarch i686
    { inventory_line node1 && inventory_line narrow; } >hosts.ini
    run -2 measure phase
    [[ $(<phase/narrow/failed.txt) == 'failed: this host is i686, and the programs are for x86_64: add'* ]]
    nothing_left_on narrow

    make_i686_build 'a build'
    run -0 measure mixed -e "{vdsobench_programs: ['a build', '$BUILD']}"
    grep -qx 'worker.native.linkage,dynamic' mixed/node1/meta.csv
    grep -qx 'worker.native.linkage,static' mixed/narrow/meta.csv
}

@test "a libc that is too old or has no loader leaves the static worker; a driver that cannot start is named" {
    for host in old-libc no-loader no-worker unknown-cpu; do copy_build $host; done
    sed -i 's/GLIBC_2\.\([0-9][0-9]\)/GLIBC_9.\1/g' {old-libc,no-worker}/vdsobench-worker
    rm no-worker/vdsobench-worker-static
    sed -i 's,/ld-linux,/ld-other,' no-loader/vdsobench-worker
    printf '\xfe\xfe' | dd of=unknown-cpu/vdsobench-static bs=1 seek=18 conv=notrunc status=none
    for host in old-libc no-loader no-worker unknown-cpu; do
        inventory_line node1 vdsobench_programs=$host | sed "s/^node1/$host/"
    done >hosts.ini
    run -2 measure phase
    for host in old-libc no-loader; do
        [ "$(names_in phase/$host)" = "$RESULT" ]
        grep -q '^worker.note,.*static' phase/$host/meta.csv
    done
    grep -q 'GLIBC_9' phase/no-worker/failed.txt
    [[ $(<phase/unknown-cpu/failed.txt) == "failed: vdsobench cannot start on $(uname -srm);"*'Exec format error' ]]
}

# shellcheck disable=SC2016 # for the inner shell
@test "a noexec temporary folder is passed over, and a host that has no other says so" {
    as_user unshare -Urm true || skip "no user namespaces"
    # Mounts the folders before -- noexec, then runs the rest. HOME, which holds sshd, keeps its mount.
    noexec=(unshare --map-current-user --keep-caps --mount sh -ec '
        mount --bind "$HOME" "$HOME"
        while [ "$1" != -- ]; do mount --rbind "$1" "$1"; mount -o remount,bind,noexec "$1"; shift; done
        exec setpriv --inh-caps=-all --ambient-caps=-all "$@"' sh)
    start_host hardened "${noexec[@]}" "$WORK/hardened" --
    start_host locked "${noexec[@]}" "$WORK/locked" /tmp /var/tmp /dev/shm --
    { inventory_line hardened && inventory_line locked; } >hosts.ini
    run -2 measure phase
    [ "$(names_in phase/hardened)" = "$RESULT" ]
    [[ $(<phase/locked/failed.txt) == 'failed: no temporary folder lets programs run'*noexec* ]]
    nothing_left_on locked
}
